import pytest

from tilefish.engine import GAMES, InputError
from tilefish.engine.games import find_game
from tilefish.engine.perft.suites import builtin_suite, read_suite

FEN = "- 50,50 w - -"


def read(tmp_path, data):
    path = tmp_path / "suite.epd"
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_suite(path, find_game("linkit"))


@pytest.mark.parametrize(
    "saved",
    [
        f"{FEN} ;D1 4 ;D3 1536",
        f"\ufeff{FEN} ;D1 4 ;D3 1536\r\n\r\n",
        f"# start\r{FEN};d3\t1,536;d1  4; // checked\r",
        f'{FEN} D1 4; D3 1536; id "start";\n\x1a',
        f"startpos ; depth 1: 4 ; perft 3 = 1_536  # by hand\n{';' * 2}\n",
        f"{FEN} ;D1\xa04 ;D3 1536\n".encode("utf-16"),
        f"# caf\xe9\n{FEN} ;D1 4 ;D3 1536\n".encode("cp1252"),
        f"{FEN}; D1 4; D3 1536\0\r\n\0",
        f'{FEN} id "a; D2 1 # b"; D1 4; D3 1536',
        f"{FEN} my_op 1 D1 4 D3 1536",
        f"LinkIt counts, 2024\n{FEN} ;D1 4 ;D3 1536",
    ],
)
def test_a_suite_reads_the_same_however_it_was_saved(tmp_path, saved):
    assert [entry[:2] for entry in read(tmp_path, saved)] == [(FEN, {1: 4, 3: 1536})]


@pytest.mark.parametrize(
    "saved",
    [
        f"{FEN},4,64\n{FEN},4\n",
        f'fen,one,two\n"{FEN}", "4", "64"\n"{FEN}",4,\n',
        f"# blocks\nid one\nepd {FEN}\nperft 1 4\nperft 2 64\n\nid two\nepd {FEN}\nperft 1 4\n",
    ],
)
def test_the_layouts_of_public_suites(tmp_path, saved):
    assert [entry[:2] for entry in read(tmp_path, saved)] == [(FEN, {1: 4, 2: 64}), (FEN, {1: 4})]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"{FEN} ;D1", "written like 'D2 400'"),
        (f"{FEN} ;D1 4 ;D2 6x4", "written like 'D2 400'"),
        (f"{FEN} ;D1 4 ;D3 1.536", "written like 'D2 400'"),
        (f"{FEN} ;D1 4 ;64", "written like 'D2 400'"),
        (f"{FEN} ;D1 4 ;D1 5", "two different counts"),
        (f"{FEN} ;D999 4", "depth must be from"),
        (FEN, "no counts"),
        (f"epd {FEN}\nid next", "no counts"),
        (f"{FEN} D1 4x; D2 64", "written like 'D2 400'"),
        ("- 50,50 x - - ;D1 4", "side to move"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_line(tmp_path, line, cause):
    with pytest.raises(InputError, match=rf"suite\.epd, line 3: .*{cause}"):
        read(tmp_path, f"# first\n{FEN} ;D1 4\n{line}\n")


def test_an_empty_or_missing_suite_is_refused(tmp_path):
    with pytest.raises(InputError, match="holds no positions"):
        read(tmp_path, "# nothing\n")
    with pytest.raises(InputError, match="cannot read"):
        read_suite(tmp_path / "absent", find_game("iro"))


@pytest.mark.parametrize("game", GAMES)
def test_each_game_has_a_suite_that_opens_with_its_start(game):
    assert builtin_suite(find_game(game))[0].fen == find_game(game).start_fen
