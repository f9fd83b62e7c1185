"""Self-play through the protocol that holds each `info` line to what it says."""

from collections import Counter
from random import Random

from engine_pipe import EnginePipe, info_fields
from random_play import has_won, play_on, random_start


def rank(info):
    """Orders scores as a GUI does."""
    if "cp" in info:
        return 0, info["cp"]
    return (1 if info["mate"] > 0 else -1), -info["mate"]


def check_line(board, info):
    """Says what kind of line it is."""
    end, plies = board.copy(), len(info["pv"])
    end.extend(info["pv"])
    if "cp" in info:
        assert info["bound"] != "upperbound"
        return "bounded estimates" if info["bound"] else "estimates"
    if info["bound"]:
        return "bounded mates"
    winner = board.turn if info["mate"] > 0 else "wb".replace(board.turn, "")
    assert has_won(end, winner)
    assert abs(info["mate"]) == (plies if board.game.name == "linkit" else (plies + 1) // 2)
    return "shown mates"


def check_search(board, lines):
    *infos, best = lines
    reports, kinds = [], Counter()
    for info in map(info_fields, infos):
        reports += [[]] * (info["multipv"] == 1)
        reports[-1] = [*reports[-1], info]
        kinds[check_line(board, info)] += 1
    for report in reports:
        assert [info["multipv"] for info in report] == list(range(1, len(report) + 1))
        assert len({info["pv"][0] for info in report}) == len(report)
        assert report == sorted(report, key=rank, reverse=True)
    assert best.split()[1] == reports[-1][0]["pv"][0]
    return kinds


def play_and_check(name, algorithm, limits, games, threads=(1,), longest=120):
    """Counts the lines by kind. Each move has one of the `limits`. More games are played until one shows a mate."""
    rng, kinds = Random(0), Counter()
    with EnginePipe("--game", name) as engine:
        engine.send(f"setoption name Search value {algorithm}")
        for played in range(games + 20):
            if played >= games and kinds["shown mates"]:
                break
            board = play_on(random_start(name, rng), rng, 6)
            while board.result() == "*" and board.ply < longest:
                engine.send(
                    f"setoption name MultiPV value {rng.choice([1, 1, 4])}",
                    f"setoption name Threads value {rng.choice(threads)}",
                    f"position fen {board.root_fen} moves {' '.join(board.moves)}",
                )
                lines = engine.go(rng.choice(limits))
                try:
                    kinds += check_search(board, lines)
                except AssertionError as error:
                    error.add_note("\n".join([board.fen(), *lines]))
                    raise
                board.push(lines[-1].split()[1])
    return kinds
