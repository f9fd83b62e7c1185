"""`tilefish match` beside fastchess, on games so quick that the manager's cost shows."""

import re
import sys
from pathlib import Path
from random import Random
from statistics import median

import commands
import pytest
from pages import MANAGERS

from tilefish.arena.books.generator import play_at_random
from tilefish.engine import Board

OPENING_PLIES = 8
OPTIONS = ["depth=1", "option.Threads=1", "option.Hash=16"]


def opening(seed):
    board = Board("chess")
    play_at_random(board, OPENING_PLIES, Random(seed))
    return board.fen()


def by_tilefish(engine, book, games, at_once):
    """The finished command, and the first player's wins, draws and losses."""
    command = [Path(sys.executable).with_name("tilefish"), "match", "chess", "--each", " ".join(OPTIONS)]
    command += [f"--engine=name={name} cmd='{engine}'" for name in "ab"]
    finished = commands.run([*command, f"--book={book}", f"--games={games}", f"--concurrency={at_once}"])
    return finished, re.search(r"\+(\d+) =(\d+) -(\d+)", finished.output).groups()


def by_fastchess(fastchess, engine, book, games, at_once):
    command = [fastchess, "-each", *OPTIONS, "-openings", f"file={book}", "format=epd", "order=sequential"]
    command += [word for name in "ab" for word in ("-engine", f"name={name}", f"cmd={engine}")]
    command += ["-rounds", str(games // 2), "-repeat", "-concurrency", str(at_once), "-force-concurrency"]
    # It saves its state in the current folder, at the end and else every few games.
    finished = commands.run([*command, "-autosaveinterval", "0"], folder=book.parent)
    wins, losses, draws = re.findall(r"Wins: (\d+), Losses: (\d+), Draws: (\d+)", finished.output)[-1]
    return finished, (wins, draws, losses)


@pytest.mark.needs("fastchess")
@pytest.mark.parametrize(("at_once", "work"), list(enumerate(MANAGERS, 1)), ids=["one", "two"])
def test_stockfish_against_itself(at_once, work, request, peer, rounds, size, tmp_path, figure, versions):
    fastchess, games, book = request.config.getoption("fastchess"), size(100, 2), tmp_path / "book.epd"
    versions["fastchess"] = commands.run([fastchess, "-version"]).output.strip()
    book.write_text("".join(f"{opening(seed)}\n" for seed in range(games // 2)))
    match = peer("stockfish"), book, games, at_once
    timings = []
    for _ in range(rounds):
        (ours, score), (theirs, their_score) = by_tilefish(*match), by_fastchess(fastchess, *match)
        assert score == their_score, "the managers played different games"
        timings.append((ours.seconds, ours.seconds / theirs.seconds, ours.cpu_seconds / theirs.cpu_seconds))
    seconds, ratio, cpu_ratio = map(median, zip(*timings, strict=True))
    taken, ratios = f"{games} games in {seconds:.1f} s", f"{ratio:.2f}x its time, {cpu_ratio:.2f}x its CPU time"
    cell = work, "result", f"{taken}: {ratios}"
    figure(f"Stockfish at depth 1, {work}", taken, "fastchess", ratios, "1x its time at most", ratio <= 1, cell)
