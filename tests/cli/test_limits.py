"""Past a limit of docs/limits.md, a real process refuses by name, in less memory than the input would take."""

import gzip
import subprocess
import sys

import pytest
from arena_support import TILEFISH, flat, unruly, zipped

resource = pytest.importorskip("resource", reason="only Linux enforces a cap on address space")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on address space")

MEMORY = 256 << 20
MATCH = ["match", "chess", "--nodes=1", "--book"]
FEN_LINE = b"4k3/8/8/8/8/8/4P3/4K3 w - - 0 1 # ".ljust(1023, b"-") + b"\n"


def packed(mebibyte, times):
    return gzip.compress(mebibyte, 1) * times


def many_players():
    games = "".join(f'[White "a"]\n[Black "b{number}"]\n1-0\n' for number in range(1000))
    return (games + "[never read").encode()


def capped(*arguments, limit=(resource.RLIMIT_AS, (MEMORY, MEMORY)), **options):
    command = [*TILEFISH, *flat(arguments)]
    return subprocess.run(
        command, capture_output=True, text=True, preexec_fn=lambda: resource.setrlimit(*limit), **options
    )


FILES = {
    "a book's bytes": (MATCH, lambda: packed(FEN_LINE * 1024, 1025), "limit of 1,073,741,824 bytes"),
    "a book's lines": (MATCH, lambda: zipped(b"x\n" * 20_000_001), "limit of 20,000,000 lines"),
    "a line": (MATCH, lambda: packed(b"x" * (1 << 20), 300), "line 1 is longer than the limit of 1,048,576"),
    "a PGN file's lines": (["stats"], lambda: packed(b"\n" * (1 << 20), 300), "limit of 100,000,000 lines"),
    "a game": (["stats"], lambda: gzip.compress(b"{") + packed(FEN_LINE * 1024, 300), "limit of 4,194,304 characters"),
    "players": (["stats"], many_players, "limit of 1,000 players"),
    "a config's key": (["match", "iro", "--config"], lambda: b"a." * 400_000 + b"a = 1", "nested too deeply"),
}


@pytest.mark.parametrize(("command", "make", "cause"), FILES.values(), ids=FILES)
def test_a_file_past_a_limit(tmp_path, command, make, cause):
    (tmp_path / "input").write_bytes(make())
    ended = capped(command, tmp_path / "input")
    assert (ended.returncode, ended.stderr.count("\n")) == (2, 1)
    assert str(tmp_path / "input") in ended.stderr
    assert cause in ended.stderr


@pytest.fixture
def huge(tmp_path):
    """Twice the memory that there is, in a file that takes no room."""
    with open(tmp_path / "huge.jsonl", "wb") as file:
        file.truncate(2 * MEMORY)
    return tmp_path / "huge.jsonl"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (["perft", "iro", "--suite"], "limit of 16,777,216 bytes"),
        (["match", "iro", "--config"], "limit of 1,048,576 bytes"),
        (["perft", "gryphon", "1", "--roster"], "larger than the limit"),
        (["analyse", "iro", "--eval-file"], "larger than the limit"),
        (["stats"], "line 1 is longer than the limit of 16,777,216 bytes"),
        (MATCH, "is not text"),
    ],
    ids=["suite", "config", "roster", "network", "journal", "book"],
)
def test_a_huge_file(huge, command, cause):
    ended = capped(command, huge)
    assert ended.returncode == 2
    assert cause in ended.stderr


def test_a_table_that_memory_cannot_hold():
    ended = capped("perft", "iro", "3", "--hash=512")
    assert (ended.returncode, ended.stdout) == (2, "")
    assert "cannot allocate 512 MB" in ended.stderr


def test_running_out_of_memory_within_the_limits_is_said_plainly(tmp_path):
    (tmp_path / "book").write_bytes(packed(FEN_LINE * 1024, 300))
    ended = capped(MATCH, tmp_path / "book")
    assert (ended.returncode, ended.stderr) == (1, "error: out of memory\n")


def test_a_run_takes_the_open_files_that_it_needs_or_says_that_it_cannot():
    match = [
        "match",
        "linkit",
        *unruly("a"),
        *unruly("b"),
        "--games=2",
        "--nodes=1",
        "--max-plies=1",
        "--concurrency=2",
    ]
    assert capped(match, limit=(resource.RLIMIT_NOFILE, (12, 1024))).returncode == 0
    ended = capped(match, limit=(resource.RLIMIT_NOFILE, (12, 12)))
    assert ended.returncode == 2
    assert "lower --concurrency" in ended.stderr
