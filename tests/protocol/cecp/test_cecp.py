"""XBoard's protocol, spoken to a real engine process. test_xboard.py has XBoard itself."""

import random
import re
import sys

import pytest
from engine_pipe import EnginePipe, converse

from tilefish.engine import Board
from tilefish.engine.view.xboard import read_field
from tilefish.protocol.cecp.time_control import TimeControl


class Gui(EnginePipe):
    pings = 0

    def ask(self, *lines):
        """What the engine says before its pong."""
        self.pings += 1
        self.send(*lines, f"ping {self.pings}")
        return self.until(f"pong {self.pings}")[:-1]


@pytest.fixture
def gui():
    with Gui() as gui:
        gui.send("xboard", "new", "sd 3")
        yield gui


def test_features(gui):
    lines = gui.ask("protover 2", "accepted ping")
    assert all(line.startswith("feature ") for line in lines)
    assert 'variants="normal,iro,linkit,sitrang,gryphon"' in lines[0]
    assert {"highlight=1", "usermove=1", "setboard=1", "ping=1", "sigint=0", "sigterm=0"} <= set(lines[0].split())
    assert 'feature option="Search -combo *alphabeta /// mcts"' in lines
    assert lines[-1] == "feature done=1"


def test_the_engine_answers_a_move_before_a_ping_and_thinks_aloud_when_asked(gui):
    (reply,) = gui.ask("usermove e2e4")
    *thoughts, second = gui.ask("post", "g1f3")
    board = Board("chess")
    board.extend(["e2e4", reply.removeprefix("move "), "g1f3"])
    depth, _, _, nodes, *pv = thoughts[-1].split()
    assert (depth, int(nodes) > 0, second) == ("3", True, f"move {pv[0]}")
    board.extend(pv)


def test_force_undo_remove_and_playother(gui):
    assert gui.ask("force", "usermove e2e4", "usermove e7e5", "usermove g1f3", "undo", "remove") == []
    assert gui.ask("undo") == ["Error (command not legal now): undo"]
    assert gui.ask("playother", "usermove e7e5") == ["Illegal move: e7e5"]
    assert gui.ask("usermove e2e4")[0].startswith("move ")


def test_move_now_plays_and_force_does_not(gui):
    gui.send("new", "st 1000", "go")
    assert gui.ask("force") == []
    gui.send("go")
    assert gui.ask("?")[0].startswith("move ")


def test_the_clock_bounds_a_move(gui):
    assert gui.ask("new", "level 0 600:00 0", "time 5", "otim 9999999", "go")[0].startswith("move ")


def test_a_result_is_claimed_for_either_side(gui):
    fen = "setboard 6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"
    assert gui.ask("force", fen, "go") == ["move a1a8", "1-0 {White wins: checkmate}"]
    assert gui.ask("new", fen, "usermove a1a8") == ["1-0 {White wins: checkmate}"]


def test_analysis_follows_the_board(gui):
    gui.send("force", "setboard 6k1/5ppp/8/8/8/8/8/R3K3 b - - 0 1", "analyze", ".", "usermove g8h8")
    while " 100001 " not in (line := gui.line()):
        assert line.split()[0].isdigit()
    assert line.endswith(" a1a8")
    assert not [line for line in gui.ask("exit") if line.startswith("move")]


def test_pondering_and_hints_make_no_move(gui):
    (reply,) = gui.ask("hard", "usermove e2e4")
    assert gui.ask() == []
    (hint,) = gui.ask("hint")
    Board("chess").extend(["e2e4", reply.removeprefix("move "), hint.removeprefix("Hint: ")])
    assert len(gui.ask("usermove g1f3")) == 1


def test_errors(gui):
    assert gui.ask("nps 100") == ["Error (unknown command): nps 100"]
    assert gui.ask("st soon") == ["Error (needs seconds): st soon"]
    assert gui.ask("level 1 2 3 4") == ["Error (needs moves, minutes and an increment): level 1 2 3 4"]
    for command in ["option Seed=x", "option Colour=1", "cores 0", "variant atomic"]:
        (error,) = gui.ask(command)
        assert error.startswith("tellusererror ")
    error, refusal = gui.ask("new", "setboard 8/8/8/8/8/8/8/8 w - - 0 1", "usermove e2e4")
    assert (error.startswith("tellusererror Illegal position"), refusal) == (True, "Illegal move: e2e4")


def test_nothing_is_searched_while_the_position_is_illegal(gui):
    (error,) = gui.ask("setboard 6k1/5ppp/8/8/8/8/8/R3K3 b - - 0 1", "setboard 8/8/8/8/8/8/8/8 b - - 0 1")
    assert error.startswith("tellusererror Illegal position")
    assert gui.ask("easy", "cores 1", "hint", "analyze") == []
    gui.send("setboard 6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1")
    assert gui.line().endswith(" a1a8")


def test_a_level_counts_its_moves_from_where_it_is_given_and_may_have_a_suffix():
    clock = TimeControl()
    clock.level("20 22:30+5 1.5", moves_made=45)
    limits = clock.limits(47, overhead=0, used=0)
    assert (limits.moves_to_go, limits.clock, limits.increment) == (18, 1_350_000, 1500)


def test_a_draw_that_the_move_brings_is_claimed_before_it_against_an_engine(gui):
    script = ["force", "setboard 7k/8/8/8/8/8/8/K5q1 w - - 99 80", "go"]
    offer, move, result = gui.ask("computer", *script)
    assert gui.ask("new", "sd 3", *script) == [move, result]
    assert (offer, move[:7], result) == ("offer draw", "move a1", "1/2-1/2 {Draw: 100 plies without progress}")


def test_random_toggles_and_new_turns_it_off(gui):
    def first_moves(*commands):
        return {gui.ask(*commands, "variant iro", "sd 1", "go")[-1] for _ in range(12)}

    gui.ask("option Skill Level=0")
    assert len(first_moves("new", "random")) > 1
    assert len(first_moves("random", "new") | first_moves("new", "random", "random")) == 1
    assert len(first_moves("option Seed=5", "new", "random")) == 1


def test_a_search_that_fails_holds_back_no_pong():
    broken = "from tilefish.protocol import engine_state, main; del engine_state.SearchManager.run; main.main()"
    with Gui(command=[sys.executable, "-c", broken]) as gui:
        assert [line.split(":")[0] for line in gui.ask("xboard", "go") + gui.ask()] == ["tellusererror internal error"]


def test_the_end_of_input_lets_a_move_finish():
    assert converse("xboard\nnew\nhard\nsd 5\ngo\n")[0].startswith("move ")


def test_gryphons_pieces_are_described_at_their_levels(gui):
    fen = Board.from_setups("gryphon", "TLIGKILT:T2", "TLIGKILT").fen()
    lines = gui.ask(f"option Position={fen}", "variant gryphon")
    assert {"piece G& FyafsF", "piece T mFR", "piece t mFR4"} <= set(lines)


def test_lift_marks_where_a_piece_can_go(gui):
    gui.ask("variant gryphon", "force")
    assert gui.ask("lift e2") == ["highlight 8/8/8/8/4Y3/4Y3/8/8"]
    gui.ask("setboard 3nk3/2P4p/8/8/8/8/8/4K3 w - - 0 1")
    assert gui.ask("lift c7", "put d8") == ["highlight 2MM4/8/8/8/8/8/8/8", "choice QRBN", "choice QRBN"]


def test_a_redraw_in_force_mode_hands_the_engine_black(gui):
    gui.ask("variant linkit", "force", "usermove N@g7", "usermove N@f7")
    gui.send("usermove S@g8")
    assert gui.line().startswith("telluser ")
    assert gui.line().startswith("setboard 12/12/12/12/6S5/5nN5/12/")
    gui.until("setup")
    gui.send("usermove N@h7")
    assert gui.line().startswith(("move", "setboard"))


def test_linkit_refuses_two_engines(gui):
    assert gui.ask("variant linkit", "computer")[-1].startswith("tellusererror XBoard cannot show")


@pytest.mark.parametrize("seed", range(2))
def test_a_whole_game_of_linkit_by_following_the_marks(gui, seed):
    rng = random.Random(seed)

    def marks(*lines):
        return list(read_field(next(line for line in gui.ask(*lines) if line[:9] == "highlight").split()[1]))

    gui.ask("variant linkit", "sd 1")
    said, cues = [], []
    while not any(line[:3] in ("1-0", "0-1") for line in said):
        if targets := marks("lift n1"):
            move = f"{rng.choice('NESW')}@{rng.choice(targets)}"
        else:
            move = (cue := rng.choice(cues)) + rng.choice(marks(f"lift {cue}"))
        gui.send(f"usermove {move}")
        said = gui.until("move", "setup", "1-0", "0-1", "Illegal")
        assert not said[-1].startswith("Illegal")
        if said[0].startswith("setboard"):
            gui.ask("result * {Engine aborts game}", "force")
            cues = list(read_field(gui.line().split()[1]))
        said += gui.ask()
    result = next(line for line in said if line[:3] in ("1-0", "0-1"))
    assert sum(map(int, re.findall(r"\d+", result[3:]))) == 49
