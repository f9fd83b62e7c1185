"""Damaged input is used, or refused with an InputError. TILEFISH_SOAK lengthens the run."""

import gzip
import json
import os
from collections import Counter
from random import Random

import pytest
from arena_support import match, unruly

from tilefish.arena.books.book import Book
from tilefish.arena.config import read_config
from tilefish.arena.players import named_apart, parse_player
from tilefish.arena.records.results import read_standings
from tilefish.engine import Board, InputError
from tilefish.protocol.client import parse_info, parse_option

ROUNDS = 300 * int(os.environ.get("TILEFISH_SOAK", "1"))
SPLINTERS = [*"{}()[];\"\\'=*-/.,:#%$ \n\r\t\0é", "1-0", "--", "null", "1e999", "-1", "9" * 5000, "[]", "{}", "true"]
CHESS = Board("chess").game
EPD = 'r3k2r/8/8/8/8/8/8/R3K2R w kq - bm O-O; hmvc 3; id "a";\n# b\n4k3/8/8/8/8/8/4P3/4K3 w - - 0 1\n'
PGN = '[White "a"]\n[Black "b"]\n[Result "1-0"]\n\n1. e4 {a} e5 $1 (1... c5) 2. Nf3 ; b\n1-0\n' * 2
CONFIG = 'games = 2\nsprt = [0, 5]\n[[engine]]\nname = "a"\ncmd = ["b", "c"]\noption.Hash = 1\n'
SPEC = "name='a b' cmd='./c d' args='e f' dir=. tc=40/1:30+0.5 nodes=5 option.Hash=1 proto=uci restart=on timemargin=1"


def damaged(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 5])):
        start, other = rng.randrange(len(data) + 1), rng.randrange(len(data) + 1)
        pieces = [b"", rng.randbytes(1), data[other : other + 20], rng.choice(SPLINTERS).encode()]
        data[start : start + rng.choice([0, 1, 1, 8])] = rng.choice(pieces)
    return bytes(data)


def fuzz(sample, use):
    rng, outcomes = Random(1), Counter()
    for _ in range(ROUNDS):
        try:
            use(damaged(sample, rng))
            outcomes["used"] += 1
        except InputError as error:
            assert 0 < len(str(error)) < 1000  # noqa: PT017
            outcomes["refused"] += 1
    assert len(outcomes) == 2


def through_file(path, read):
    def use(data):
        path.write_bytes(data)
        read(str(path))

    return use


def rate(path):
    json.dumps(read_standings(path, None, lambda message: None).as_json(), allow_nan=False)


@pytest.mark.parametrize(
    "sample", [EPD.encode(), PGN.encode(), PGN.encode("utf-16"), gzip.compress(EPD.encode(), mtime=0)], ids=range(4)
)
def test_books(tmp_path, sample):
    def read(path):
        opening = next(Book(path, CHESS, 16, lambda message: None).openings(0, 1))
        Board(CHESS, opening.fen).extend(opening.moves)

    fuzz(sample, through_file(tmp_path / "book", read))


def test_pgn_results(tmp_path):
    fuzz(PGN.encode(), through_file(tmp_path / "games.pgn", rate))


@pytest.mark.parametrize("name", ["games.jsonl", "run.json"])
def test_run_folders(tmp_path, name):
    match(unruly("a"), unruly("b"), "--max-plies", 2, "--sprt", "0,5", "--out", tmp_path)
    fuzz((tmp_path / name).read_bytes(), through_file(tmp_path / name, rate))


def test_configs(tmp_path):
    fuzz(
        CONFIG.encode(), through_file(tmp_path / "a.toml", lambda path: read_config(path, ["games", "sprt", "engine"]))
    )


def test_engine_descriptions():
    fuzz(SPEC.encode(), lambda data: named_apart([parse_player(os.fsdecode(data).replace("name", "arg"))]))


def test_what_engines_say():
    rng, scores = Random(1), set()
    for _ in range(ROUNDS):
        parse_option(damaged(b"option name A b type spin default 1 min 0 max 9", rng).decode(errors="replace"))
        scores.add(parse_info(damaged(b"info depth 3 score cp 25 nodes 9 pv a", rng).decode(errors="replace")).score)
    assert {None, (25, None)} <= scores
