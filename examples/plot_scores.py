"""Can an engine's scores be trusted? Plots the points that each player went on to make, against what it reported.

python examples/plot_scores.py RUN_OR_PGN [PICTURE]
"""

import sys
from collections import defaultdict
from statistics import fmean

from matplotlib.figure import Figure

from tilefish.arena import read_games

WHITE_POINTS = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}
BAND, WIDEST = 100, 600


def points_by_score(path: str) -> dict[str, dict[int, list[float]]]:
    """By player and band of scores, the points of the games in which it reported such a score."""
    found: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for game in read_games(path):
        if game.result == "*":
            continue
        board, white = game.board(0), WHITE_POINTS[game.result]
        for move, score in zip(game.moves, game.scores, strict=True):
            player, points = (game.white, white) if board.turn == "w" else (game.black, 1 - white)
            if score and score.cp is not None and abs(score.cp) <= WIDEST:
                found[player][BAND * round(score.cp / BAND)].append(points)
            board.push(move)
    return found


def main(path: str, picture: str = "scores.png") -> None:
    figure = Figure()
    axes = figure.subplots()
    for player, bands in points_by_score(path).items():
        scores = sorted(bands)
        axes.plot(scores, [fmean(bands[score]) for score in scores], marker="o", label=player.replace("$", r"\$"))
        print(f"{player}: {sum(map(len, bands.values())):,} scores")
    axes.set(xlabel="the score that it reported", ylabel="the points that it made", ylim=(-0.05, 1.05))
    axes.grid()
    axes.legend()
    figure.savefig(picture)


if __name__ == "__main__":
    main(*sys.argv[1:])
