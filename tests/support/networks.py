"""Networks that a test has made."""

from tilefish.engine.search.manager import SearchManager


def searcher_with(data, tmp_path, algorithm="alphabeta"):
    path, searcher = tmp_path / "my.tfnet", SearchManager(1)
    path.write_bytes(data)
    searcher.load_network(path)
    searcher.algorithm = algorithm
    return searcher
