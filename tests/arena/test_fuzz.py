"""Damaged input is used, or refused with an InputError."""

import gzip
import json
import os
import shutil
from collections import Counter
from random import Random

import pytest
from arena_support import match, tilefish, unruly, zipped
from damage import damaged, damaged_json

from tilefish.arena.books.book import Book
from tilefish.arena.engines.move_limits import MoveLimits, TimeControl
from tilefish.arena.engines.players import named_apart, parse_player
from tilefish.arena.play.clocks import Clock
from tilefish.arena.play.executors import LocalExecutor
from tilefish.arena.records.stored_results import StoredResults
from tilefish.arena.run import Run
from tilefish.engine import GAMES, Board, InputError
from tilefish.engine.errors import RunError
from tilefish.engine.perft.suites import read_suite
from tilefish.protocol.client.session import parse_info, parse_option

ROUNDS = 300
CHESS = Board("chess").game
EPD = 'r3k2r/8/8/8/8/8/8/R3K2R w kq - bm O-O; hmvc 3; id "a";\n# b\n4k3/8/8/8/8/8/4P3/4K3 w - - 0 1\n'
PGN = '[White "a"]\n[Black "b"]\n[Result "1-0"]\n\n1. e4 {a} e5 $1 (1... c5) 2. Nf3 ; b\n1-0\n' * 2
CONFIG = """game = "iro"
games = 2
sprt = [0, 5]
alpha = 0.1
tc = "1+0.1"
json = true
[[engine]]
name = "a"
cmd = ["b", "c"]
option.Hash = 1
"""
SPEC = "arg='a b' cmd='./c d' args='e f' dir=. tc=40/1:30+0.5 nodes=5 option.Hash=1 proto=uci restart=on timemargin=1"


@pytest.fixture
def fuzz(soak):
    def fuzz(sample, use, damage=damaged, rounds=ROUNDS):
        rng, outcomes = Random(1), Counter()
        for _ in range(rounds * soak):
            try:
                use(damage(sample, rng))
                outcomes["used"] += 1
            except InputError as error:
                assert 0 < len(str(error)) < 1000  # noqa: PT017
                outcomes["refused"] += 1
        assert len(outcomes) == 2

    return fuzz


def through_file(path, read):
    def use(data):
        path.write_bytes(data)
        try:
            read(str(path))
        except InputError as error:
            assert str(path) in str(error)  # noqa: PT017
            raise

    return use


def command(*arguments):
    result = tilefish(*arguments)
    if result.status == 2:
        raise InputError(result.err)


def rate(path):
    json.dumps(StoredResults([path], (), lambda message: None).standings().as_json(), allow_nan=False)


def open_book(game):
    return lambda path: next(Book(path, game, 16, lambda message: None).openings(0, 1)).board(game)


def stop(*_):
    raise RunError("far enough")


@pytest.mark.parametrize(
    "sample",
    [EPD.encode(), PGN.encode(), PGN.encode("utf-16"), gzip.compress(EPD.encode(), mtime=0), zipped(EPD)],
    ids=["epd", "pgn", "utf-16", "gzip", "zip"],
)
def test_books(fuzz, tmp_path, sample):
    fuzz(sample, through_file(tmp_path / "book", open_book(CHESS)))


@pytest.mark.parametrize("game", GAMES)
def test_each_games_pgn(fuzz, tmp_path, game):
    board = Board(game)
    for _ in range(12):
        board.push(max(board.legal_moves))
    sample = f'[Variant "{game}"]\n[FEN "{board.root_fen}"]\n1. {" ".join(board.moves)} *'
    fuzz(sample.encode(), through_file(tmp_path / "book", open_book(board.game)))


@pytest.mark.parametrize("game", GAMES)
def test_suites(fuzz, tmp_path, game):
    board = Board(game)
    sample = f'# a\nstartpos ;D1 4 ;depth 3: 1,536 // b\n{board.fen()} D1 20; id "c";\n'
    fuzz(sample.encode(), through_file(tmp_path / "suite", lambda path: read_suite(path, board.game)))


def test_pgn_results(fuzz, tmp_path):
    tags = '[GameNumber "1"]\n[Round "1"]\n[Termination "time forfeit"]\n'
    fuzz((tags + PGN).encode(), through_file(tmp_path / "games.pgn", rate))


@pytest.mark.parametrize("name", ["games.jsonl", "run.json", "openings.epd"])
def test_run_folders_are_rated_and_carried_on(fuzz, tmp_path, monkeypatch, name):
    flags = [*unruly("a"), *unruly("b"), "--nodes=1", "--max-plies=2", "--sprt=0,5"]
    match(flags, "--out", tmp_path / "sound")
    monkeypatch.setattr(LocalExecutor, "check_engines", lambda executor, places: None)
    monkeypatch.setattr(LocalExecutor, "submit", stop)
    monkeypatch.setattr("tilefish.arena.records.identity._digest", lambda path: None)
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    run = json.loads((tmp_path / "sound" / "run.json").read_text())
    (tmp_path / "sound" / "run.json").write_text(json.dumps(run | {"files": {}}))

    def use(data):
        folder = shutil.copytree(tmp_path / "sound", tmp_path / "run", dirs_exist_ok=True)
        (folder / name).write_bytes(data)
        if name == "games.jsonl":
            (folder / "games.pgn").unlink()  # so that the journal's moves are replayed
        command("stats", folder, "--json")
        command("match", "linkit", flags, "--games=4", "--json", "--out", folder)

    sample = (tmp_path / "sound" / name).read_bytes()
    fuzz(sample, use, damaged_json if "json" in name else damaged, rounds=80)


def test_configs(fuzz, tmp_path, monkeypatch):
    monkeypatch.setattr(Run, "play", stop)

    def use(data):
        (tmp_path / "a.toml").write_bytes(data)
        command("match", "iro", "--config", tmp_path / "a.toml")

    fuzz(CONFIG.encode(), use)


def test_engine_descriptions(fuzz):
    fuzz(SPEC.encode(), lambda data: named_apart([parse_player(data.decode(errors="surrogateescape"))]))


def test_time_controls(fuzz):
    def use(data):
        clock = Clock(MoveLimits(TimeControl.parse(data.decode(errors="surrogateescape"))))
        clock.charge(0.5)
        assert all(word.isdigit() for word in clock.go_words(0, clock, "ugi").split()[1::2])

    fuzz(b"40/1:30.5+0.25", use)


@pytest.mark.parametrize("flag", ["--pentanomial=3,40,900,44,5", "--sprt=-1.5,5", "--alpha=0.05"])
def test_counts_and_bounds(fuzz, flag):
    name, value = flag.split("=")

    def use(data):
        sound = ["--pentanomial=1,2,3,4,5", "--sprt=0,5"]
        command("stats", sound, f"{name}={data.decode(errors='surrogateescape')}")

    fuzz(value.encode(), use)


def test_what_engines_say(soak):
    rng, scores = Random(1), set()
    for _ in range(ROUNDS * soak):
        parse_option(damaged(b"option name A b type spin default 1 min 0 max 9", rng).decode(errors="replace"))
        scores.add(parse_info(damaged(b"info depth 3 score cp 25 nodes 9 pv a", rng).decode(errors="replace")).score)
    assert {None, (25, None)} <= scores
