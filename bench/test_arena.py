"""The manager's own cost. Times are CPU seconds, so that a busy machine does not bend the ratios."""

import json
import resource
import subprocess
import sys
import time
from itertools import cycle, islice
from random import Random

import psutil
import pytest

from tilefish.arena.books.generator import play_at_random
from tilefish.arena.engines.move_limits import MoveLimits
from tilefish.arena.engines.players import Player
from tilefish.arena.run import Run
from tilefish.arena.settings import Adjudication, Settings
from tilefish.engine import GAMES, Board
from tilefish.protocol.client.session import own_command, position_command

TILEFISH = [sys.executable, "-c", "from tilefish.cli.main import main; main()"]


def cpu_seconds():
    """Of this process, and of the children that have ended."""
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def one_node_match(game, games, options=(), **settings):
    players = tuple(Player(name, options=options) for name in "ab")
    return Settings(Board(game).game, players, games, MoveLimits(nodes=1), **settings)


def bare_loop(game, requests):
    """Sends `position` and `go`, waits for `bestmove`, and does nothing else: even the lines are made beforehand."""
    pipe = subprocess.PIPE
    engines = {name: subprocess.Popen([*own_command(), "--game", game], stdin=pipe, stdout=pipe) for name in "ab"}
    for name, request in requests:
        engine = engines[name]
        engine.stdin.write(request)
        engine.stdin.flush()
        while not engine.stdout.readline().startswith(b"bestmove"):
            pass
    for engine in engines.values():
        engine.communicate()


def requests_of(game, records):
    for record in records:
        board = Board(game, record.fen)
        for move in record.moves:
            name = record.white if board.turn == "w" else record.black
            yield name, f"{position_command(record.fen, board.moves)}\ngo nodes 1\n".encode()
            board.push(move)


@pytest.mark.parametrize("game", GAMES)
def test_a_match_against_a_bare_loop(benchmark, game, size, figure):
    records = []
    start = cpu_seconds()
    benchmark.pedantic(Run(one_node_match(game, size(100, 2))).play, (records.append,))
    managed = cpu_seconds() - start
    requests = list(requests_of(game, records))
    start = cpu_seconds()
    bare_loop(game, requests)
    ratio, seconds = managed / (cpu_seconds() - start), managed / len(requests)
    ours, bare = (f"{1e6 * seconds / share:.0f} µs a ply" for share in (1, ratio))
    work, cell = f"a match at `--nodes 1`, {game}", (game, "manager", f"{ratio:.2f}x")
    figure(work, ours, f"a bare loop {bare}", f"{ratio:.2f}x", "1.5x at most", ratio <= 1.5, cell)


@pytest.mark.long
@pytest.mark.timeout(1800)
def test_ten_times_the_games_cost_no_more_each(benchmark, tmp_path, figure):
    """The games are cut short, so that what is done once a game weighs as much as it can."""
    settings = one_node_match("iro", 20_000, (("Hash", "1"),), adjudication=Adjudication(max_plies=4))
    run, marks = Run(settings, out=str(tmp_path)), {}

    def mark(_):
        if run.standings.games in (200, 2000, 18_200, 20_000):
            marks[run.standings.games] = time.process_time(), psutil.Process().memory_info().rss

    benchmark.pedantic(run.play, (mark,))
    slowdown = (marks[20_000][0] - marks[18_200][0]) / (marks[2000][0] - marks[200][0])
    growth = marks[20_000][1] - marks[2000][1]
    # Against a manager of its own, which is smaller than pytest.
    alone = "import psutil, tilefish.cli.commands.match; print(psutil.Process().memory_info().rss)"
    share = growth / int(subprocess.check_output([sys.executable, "-c", alone]))
    benchmark.extra_info.update(slowdown=slowdown, memory_growth=share)
    change = f"time a game {slowdown - 1:+.0%}, memory {share:+.0%}"
    figure("the manager, from game 2,000 to 20,000", change, target="under +20%", met=slowdown < 1.2 and share < 0.2)


@pytest.mark.long
@pytest.mark.parametrize("kind", ["epd", "pgn"])
def test_a_book_of_a_million_lines(benchmark, tmp_path, kind, figure):
    rng, entries = Random(1), []
    for _ in range(1000):
        board, replay, texts = Board("chess"), Board("chess"), []
        play_at_random(board, 16, rng)
        for ply, move in enumerate(board.moves):
            texts.append(f"{ply // 2 + 1}. " * (ply % 2 == 0) + board.game.write_record_move(replay, move))
            replay.push(move)
        tags = [f'[{name} "?"]' for name in ("Event", "Site", "Date", "Round", "White", "Black", "Result")]
        entries += [board.fen()] if kind == "epd" else [*tags, "", " ".join(texts) + " *", ""]
    (tmp_path / "book").write_text("\n".join(islice(cycle(entries), 1_000_000)))
    command = [*TILEFISH, "match", "chess", "--book", tmp_path / "book", "--games=2", "--nodes=1", "--json"]
    start = cpu_seconds()
    output = benchmark.pedantic(subprocess.check_output, (command,))
    seconds = cpu_seconds() - start
    assert json.loads(output)["games"] == 2
    work = f"a two-game match from a million lines of {kind.upper()}"
    figure(work, f"{seconds:.1f} s", target="10 s", met=seconds < 10)
