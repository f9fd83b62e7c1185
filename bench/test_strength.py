"""Both searches against the release and against outside engines, on one thread and at equal time."""

from copy import copy
from itertools import islice

import pytest
from matches import outsider
from pages import OWN_GAMES

from tilefish.arena.books.generator import OpeningGenerator
from tilefish.engine import GAMES
from tilefish.engine.games import find_game

RELEASE_TARGETS = {"iro": 0.65, "linkit": 0.65, "sitrang": 0.62, "gryphon": 0.75, "chess": 0.8}


@pytest.fixture(params=[20, pytest.param(200, marks=pytest.mark.long)])
def against(request, match, size):
    """The longer time confirms the shorter, in a quarter of the games."""
    milliseconds, games = request.param, request.config.getoption("match_games")
    games = games or (400 if request.config.getoption("long") else 100)
    games = size(games if milliseconds == 20 else max(games // 8 * 2, 2), 2)

    def play(game, name, command, protocol, target, words="", share=1, book=None, search="alphabeta"):
        rival = outsider(command, protocol, f"movetime={milliseconds} {words}")
        settings = {"setup_mode": "default", "book": book(games // 2)} if book else {}
        ours = f"option.Search={search} movetime={share * milliseconds:g}"
        times = f"{milliseconds} ms" if share == 1 else f"{share * milliseconds:g} ms to {milliseconds}"
        column = name if times == "20 ms" else f"{name}, {times}"
        match(f"{search} against {name}, {times}", game, ours, rival, games, target, column, **settings)

    return play


@pytest.mark.needs("release")
@pytest.mark.parametrize("game", GAMES)
def test_against_the_release(game, against, builds):
    against(game, "the release", [str(builds[1])], "ugi", RELEASE_TARGETS[game])


@pytest.mark.long
@pytest.mark.needs("release")
@pytest.mark.parametrize("game", GAMES)
def test_with_a_tenth_of_the_release_s_time(game, against, builds):
    against(game, "the release", [str(builds[1])], "ugi", 0.5, share=0.1)


@pytest.mark.needs("release")
@pytest.mark.parametrize("game", GAMES)
def test_mcts_against_the_release_s_mcts(game, against, builds):
    against(game, "the release's MCTS", [str(builds[1])], "ugi", 0.8, "option.Search=mcts", search="mcts")


@pytest.mark.needs("release")
@pytest.mark.parametrize("game", OWN_GAMES)
def test_mcts_against_the_release_s_alphabeta(game, against, builds):
    against(game, "the release's alpha-beta", [str(builds[1])], "ugi", 0.35, search="mcts")


@pytest.mark.parametrize("game", GAMES)
def test_mcts_against_alphabeta(game, against, builds):
    against(game, "today's alpha-beta", [str(builds[0])], "ugi", 0, search="mcts")


def test_against_ethereal(against, peer):
    against("chess", "Ethereal", [peer("ethereal-chess")], "uci", 0.7)


def test_against_stockfish(against, peer):
    against("chess", "Stockfish", [peer("stockfish")], "uci", 0.25, "option.'Use NNUE'=false")


def test_against_fairy_stockfish(against, peer, fairy_variants, tmp_path):
    def book(openings):
        standard, path = copy(find_game("gryphon")), tmp_path / "standard.fen"
        standard.default_setups = ("RNBQKBNR", "RNBQKBNR")
        path.write_text("\n".join(board.fen() for board in islice(OpeningGenerator(standard, 2026), openings)))
        return str(path)

    against("gryphon", "Fairy-Stockfish", [peer("fairy-stockfish"), "load", fairy_variants], "uci", 0.92, book=book)
