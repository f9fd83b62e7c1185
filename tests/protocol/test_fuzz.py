"""Damaged lines are used or refused by name: by the engine in each dialect, and by the client of other engines."""

import random
import sys

import pytest
from engine_pipe import ERROR, converse
from mangling import mangle, mangle_words

from tilefish.engine import GAMES, Board
from tilefish.engine.view.xboard import mapping_for
from tilefish.protocol.cecp.moves import write_legs
from tilefish.protocol.client.session import Client, EngineCrashed, parse_info

REPLIES = [
    *("id name Some One", "option name Hash type spin default 1 min 1 max 9", "option name Ponder type check"),
    *("option name Game type combo default iro var iro var linkit", "uciok", "readyok", "info string error: no"),
    *("info depth 3 multipv 1 score cp 25 nodes 9 pv e2e4", "info score mate -2", "bestmove e2e4 ponder e7e5"),
]


def random_game(name, rng):
    board = Board(name)
    while board.legal_moves and rng.random() < 0.9:
        board.push(rng.choice(board.legal_moves))
    return board


@pytest.mark.parametrize("game", GAMES)
def test_damaged_ugi_lines_are_used_or_refused(game, soak):
    rng = random.Random(game)
    script = []
    for _ in range(200 * soak):
        board = random_game(game, rng)
        line = rng.choice(
            [
                f"position startpos moves {' '.join(board.moves)}",
                f"position fen {board.fen()}",
                f"position setups {' '.join(board.game.default_setups or 'ab')}",
                f"position fen {mangle(board.fen(), rng, board.fen())}",
                f"go depth 2 nodes 99 searchmoves {' '.join(board.legal_moves[:2])}",
                *("go wtime 9 btime 9 winc 1 movestogo 2 mate 1 ponder", "go setup p2 movetime 1", "go perft 1"),
                *(
                    "setoption name MultiPV value 3",
                    "setoption name Skill Level value 5",
                    "setoption name Roster value",
                ),
                *("setoption name Search value mcts", "setoption name Search value alphabeta", "query moves", "eval"),
            ]
        )
        script += [mangle_words(line, rng), "stop"]
    lines = converse("\n".join([*script, "position startpos", "go depth 1", ""]), "--game", game)
    starts = ("info depth", "info string", "bestmove", "bestsetup", "response", "Nodes searched")
    assert [line for line in lines if line and not line.startswith(starts) and not line.endswith(": 1")] == []
    assert [line for line in lines if line.startswith(f"{ERROR}internal")] == []
    assert lines[-1].split()[1] in Board(game).legal_moves


@pytest.mark.parametrize("game", [name for name in GAMES if mapping_for(Board(name))])
def test_damaged_cecp_lines_are_used_or_refused(game, soak):
    """A game goes on among them, so that legal moves, clicks and positions are damaged too."""
    rng = random.Random(game)
    script = ["xboard"]
    for _ in range(10 * soak):
        mapping = mapping_for(Board(game))
        script += ["new", f"variant {mapping.variant}", "force", "sd 1"]
        while rng.random() < 0.8 and (forms := mapping.forms()):
            move = rng.choice(list(forms))
            form = forms[move][0]
            clicks = [f"{verb} {square}" for square in form.path for verb in ("put", "lift")][1:-1]
            script += [mangle_words(line, rng) for line in clicks]
            script.append(rng.choice([f"usermove {''.join(write_legs(form))}"] * 5 + [mangle(move, rng, move)]))
            mapping.push(move)
        fen = mapping.fen()
        lines = [
            *(f"setboard {fen}", f"setboard {mangle(fen, rng, fen)}", f"variant {mapping.variant}"),
            *(f"option Position={mapping.board.fen()}", "option MultiPV=2", "option Search=mcts", "option Seed=1"),
            *("usermove b2b3", "usermove N@f6", "usermove b2i1,i1b2p", "usermove @@@@", "lift b2", "put b3"),
            *("level 40 0:30 1.5", "st 1", "sd 2", "time 100", "memory 1", "ping 1", "ping 2", "random", "computer"),
            *("go", "playother", "force", "undo", "remove", "analyze", "exit", "hint", "hard", "post", "?", "bk"),
        ]
        script += [mangle_words(line, rng) for line in rng.choices(lines, k=12)] + ["option Position=", "force"]
    lines = converse("\n".join([*script, "new", "ping end", "quit", ""]))
    assert [line for line in lines if "internal error" in line] == []
    assert lines[-1] == "pong end"


def test_damaged_replies_are_used_or_passed_over(tmp_path, soak):
    rng, scores, infos = random.Random(0), set(), []
    said = (mangle_words(line, rng) for line in rng.choices(REPLIES, k=2000 * soak))
    (tmp_path / "said").write_bytes("\n".join(said).encode().replace("é".encode(), b"\xe9"))
    cat = "import sys; sys.stdout.buffer.write(open(sys.argv[1], 'rb').read())"
    with Client([sys.executable, "-S", "-c", cat, str(tmp_path / "said")], "uci") as engine:
        try:
            while True:
                engine.greet()
                engine.await_ready()
                scores.add(parse_info(engine.await_move(60, infos.append).info_line).score)
        except EngineCrashed as error:
            ending = str(error)
    assert ending == "exited with status 0"
    assert {None, (25, None), (None, -2)} <= scores <= {None, *(info.score for info in infos)}
    assert engine.options["hash"].name.lower() == "hash"
