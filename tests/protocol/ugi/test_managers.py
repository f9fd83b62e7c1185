"""What real managers and GUIs need. Each test stands for a fault that engines have had."""

import itertools
import time

import pytest
from engine_pipe import ERROR, EnginePipe, answers, converse, info_fields
from systems import WINE, behind_launcher, press_ctrl_c

from tilefish.engine import GAMES, Board
from tilefish.protocol.pipes import MAX_LINE_BYTES
from tilefish.protocol.ugi.positions import Positions

START = Board("chess").fen()
MATE_IN_ONE = "position fen 6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"
SHUFFLE = "g1f3 g8f6 f3g1 f6g8 "


@pytest.fixture
def engine():
    with EnginePipe("--game", "chess") as engine:
        yield engine


def cpu_seconds(engine):
    return sum(behind_launcher(engine.process).cpu_times()[:2])


def test_lines_are_whole_while_two_threads_write(engine):
    engine.send("setoption name MultiPV value 20", "go infinite")
    lines = []
    while sum(line.startswith("info") for line in lines) < 100:
        lines += engine.sync()
    for line in lines:
        Board("chess").extend(info_fields(line)["pv"])


def test_untidy_input_reads_like_clean_input():
    script = b"\xef\xbb\xbfposition \t startpos  moves\tE2E4 \r\n\r\n\n \t\r\n  query   fen \r\nisready"
    assert converse(script, "--game", "chess") == converse(
        "position startpos moves e2e4\nquery fen\nisready\n", "--game", "chess"
    )


def test_a_carriage_return_alone_ends_a_line_and_keywords_have_any_case(engine):
    engine.send_bytes(b"POSITION StartPos MOVES e2e4\rGo Depth 1 SearchMoves A7A6\r")
    assert answers(engine.until("bestmove")) == ["bestmove a7a6"]


def test_a_command_behind_unknown_words_is_obeyed(engine):
    assert engine.sync("joho a d position startpos moves e2e4") == [f"{ERROR}unknown command 'joho'"]
    assert engine.query("p1turn") == "false"
    engine.send("joho quit")
    assert engine.exit_status() == 0


@pytest.mark.parametrize("junk", [b"\xff\xfe\x80", b"a\x00b\x1b\xe2\x80\xa8c", b"x" * 2**20, b"x" * 2 * MAX_LINE_BYTES])
def test_junk_gets_one_short_line(junk):
    error, ready = converse(junk + b"\nisready\n")
    assert (error.startswith(ERROR), len(error) < 200, ready) == (True, True, "readyok")


def test_a_line_of_a_megabyte_works(engine):
    assert engine.sync("position startpos moves" + " " * 2**20 + "e2e4") == []
    assert engine.query("p1turn") == "false"


def test_whatever_is_wrong_gets_one_line_that_names_the_cause(engine):
    for command, causes in {
        "postion startpos": ["'postion'", "did you mean 'position'"],
        "setoption name Thread value 2": ["'Thread'", "did you mean 'Threads'"],
        "setoption name Threads value 0": ["Threads", "from 1 to"],
        "setoption name Hash value lots": ["Hash", "'lots'"],
        "setoption name Hash value " + "9" * 5000: ["Hash"],
        "setoption name Skill Level": ["Skill Level", "needs a value"],
        "setoption name Ponder value maybe": ["true or false"],
        "setoption name Search value minimax": ["alphabeta or mcts"],
        "setoption name Game value go": ["unknown game"],
        "setoption name Roster value /no/such\x0bfile\0": ["cannot read /no/such file"],
        "setoption Hash 3": ["name NAME value VALUE"],
        "position": ["startpos"],
        "position startpos e2e4": ["'startpos e2e4'"],
        "position fen 8/8 w - - 0 1": ["8 ranks"],
        "position setups a b": ["no setups"],
        "position startpos moves e2e4 e7e5 e4e5": ["ply 3", "illegal move 'e4e5'"],
        "position startpos moves e2e4 castle": ["ply 2", "'castle'"],
    }.items():
        (error,) = engine.sync(command)
        assert error.startswith(ERROR)
        assert all(cause in error for cause in causes), error
    engine.send("position startpos")
    assert engine.best("depth 2") in Board("chess").legal_moves


def test_a_malformed_go_gets_its_error_and_no_move(engine):
    malformed = ["depth", "depth x", "dept 3", "nodes -1", "movetime 1e3", "searchmoves", "searchmoves e2e5 depth 1"]
    for words in [*malformed, "perft", "perft -1", "perft 3 4", "setup p3", "setup movetime"]:
        error, best = engine.go(words)
        assert (error.startswith(ERROR), best) == (True, "bestmove 0000"), words


def test_a_malformed_go_answers_in_its_turn():
    first, error, second = answers(converse("go nodes 20000\ngo depth x\n"))
    assert (first != "bestmove 0000", error.startswith(ERROR), second) == (True, True, "bestmove 0000")


@pytest.mark.parametrize("bad", ["startpos moves e2e4 c7c5 g1f3 c5c3", "startpos moves d2d5", "fen junk", "nonsense"])
def test_a_refused_position_changes_nothing_but_ends_the_game(engine, bad):
    good = "position startpos moves e2e4 e7e5"
    engine.send(good)
    fen = engine.query("fen")
    assert len(engine.sync(f"position {bad}")) == 1
    assert engine.go("depth 1") == engine.go("infinite") == ["bestmove 0000"]
    assert [engine.query(what) for what in ("gameover", "result", "fen")] == ["true", "none", fen]
    assert engine.sync(f"{good} g1f3") == []
    assert engine.query("gameover") == "false"
    assert engine.best("depth 1") != "0000"


@pytest.mark.parametrize("query", ["", "colour", "fen please"])
def test_an_unknown_query_gets_a_response(query):
    error, response = converse(f"query {query}\n")
    assert (error.startswith(ERROR), response) == (True, "response error")


def test_a_ponder_move_is_named_only_when_asked_for(engine):
    assert len(engine.go("depth 4")[-1].split()) == 2
    engine.send("setoption name Ponder value true", "ucinewgame")
    _, move, word, reply = engine.go("depth 4")[-1].split()
    assert word == "ponder"
    Board("chess").extend([move, reply])


def test_no_ponder_move_when_the_same_player_moves_again():
    with EnginePipe("--game", "linkit") as engine:
        engine.send("setoption name Ponder value true", "position startpos moves N@50,50 N@49,50")
        *_, info, best = engine.go("depth 4 searchmoves S@50,51")
        assert (len(info_fields(info)["pv"]) > 1, best) == (True, "bestmove S@50,51")


def test_stop_applies_to_every_go_before_it_and_to_none_after(engine):
    lines = answers(engine.sync("stop", "go infinite", "go depth 99", "go ponder movetime 5", "stop"))
    assert [line.split()[0] for line in lines] == ["bestmove"] * 3
    assert info_fields(engine.go("depth 5")[-2])["depth"] == 5


def test_isready_overtakes_a_running_search_but_not_a_stopped_one(engine):
    assert answers(engine.sync("go infinite", "setoption name Hash value 2")) == []
    (best,) = answers(engine.sync("stop", "go infinite"))
    assert best.startswith("bestmove")


def test_queries_answer_during_a_search_and_other_commands_wait(engine):
    engine.send("go infinite", "position startpos moves e2e4", "setoption name MultiPV value 2", "help", "go depth 2")
    assert answers(engine.sync("query p1turn")) == ["response false"]
    engine.send("stop")
    *infos, white = engine.until("bestmove")
    assert {info_fields(line)["multipv"] for line in infos} == {1}
    assert white.split()[1] in Board("chess").legal_moves
    lines = engine.until("bestmove")
    assert lines[0].startswith("ugi")
    Board("chess").extend(["e2e4", lines[-1].split()[1]])


@pytest.mark.parametrize(
    ("words", "release"), [("infinite", "stop"), ("", "stop"), ("ponder", "stop"), ("ponder wtime 9000", "ponderhit")]
)
@pytest.mark.skipif(WINE, reason="Wine does not tell another process's CPU time")
def test_a_solved_search_holds_its_move_without_spinning(engine, words, release):
    engine.send(MATE_IN_ONE, f"go {words}")
    while "mate 1" not in engine.line():
        pass
    for _ in range(20):
        before = cpu_seconds(engine)
        time.sleep(0.25)
        if cpu_seconds(engine) - before < 0.02:
            break
    else:
        pytest.fail("the engine never came to rest")
    assert answers(engine.sync()) == []
    engine.send(release)
    assert engine.until("bestmove")[-1] == "bestmove a1a8"


def test_ponderhit_starts_the_clock_but_does_not_end_infinite(engine):
    engine.send("go ponder movetime 10")
    time.sleep(0.1)
    assert answers(engine.sync()) == []
    engine.send("ponderhit")
    engine.until("bestmove")
    engine.send(MATE_IN_ONE, "go infinite", "ponderhit")
    time.sleep(0.1)
    assert answers(engine.sync()) == []


@pytest.mark.parametrize("game", GAMES)
def test_the_smallest_limits_give_a_legal_move(game):
    limits = ["wtime 0 btime 0", "p1time -500 p2time 10 p1inc -1", "movetime 0", "nodes 1", "nodes 0", "depth 0"]
    largest = f"depth {10**25} nodes {10**25} wtime {10**25} movestogo {10**25} movetime 1"
    with EnginePipe("--game", game) as engine:
        for algorithm, limit in itertools.product(["alphabeta", "mcts"], [*limits, largest]):
            engine.send(f"setoption name Search value {algorithm}")
            assert engine.best(limit) in Board(game).legal_moves, (algorithm, limit)


def test_the_end_of_input_finishes_a_bounded_search_and_stops_the_others():
    lines = converse("go infinite\ngo ponder wtime 99999999\ngo\ngo depth 7\n", "--game", "chess")
    assert len(answers(lines)) == 4
    assert info_fields(lines[-2])["depth"] == 7


def test_quit_stops_a_search(engine):
    engine.send("go depth 99", "quit")
    engine.until("bestmove")
    assert engine.exit_status() == 0


@pytest.mark.parametrize("work", ["", "go infinite", "go perft 30"])
def test_a_closed_output_ends_the_engine(engine, work):
    engine.sync(work)
    engine.process.stdout.close()
    assert engine.exit_status() == 0


@pytest.mark.parametrize("work", ["", "go infinite", "go perft 30", "go perft 30\nisready\nquit"])
def test_ctrl_c_ends_the_engine(engine, work):
    engine.sync(work)
    press_ctrl_c(engine.process)
    assert engine.exit_status() == 130


def test_a_game_may_be_any_length_and_go_on_after_a_draw(engine):
    assert engine.sync(f"position startpos moves {SHUFFLE * 5000}") == []
    assert engine.query("fen") == START.replace("0 1", "20000 10001")
    assert engine.query("result") == "draw"
    assert engine.best("depth 3") in Board("chess").legal_moves


def test_moves_after_a_win_are_illegal(engine):
    (error,) = engine.sync(f"{MATE_IN_ONE} moves a1a8 g8h8")
    assert "ply 2" in error


def test_a_repeated_game_is_not_played_again(monkeypatch):
    positions = Positions(Board("chess").game, print)
    words = f"startpos moves {SHUFFLE * 50}".split()
    positions.set(words, board_in_use=False)
    played = []
    monkeypatch.setattr(Board, "push", lambda board, move, push=Board.push: (played.append(move), push(board, move)))
    for ending in [[], ["e2e4"], ["e2e4"], ["e2e4", "e7e5"], ["d2d4"]]:
        positions.set(words + ending, board_in_use=False)
    assert played == ["e2e4", "e7e5", "d2d4"]


def test_a_hash_that_cannot_be_had_leaves_the_old_table(engine):
    fresh = info_fields(engine.go("depth 8")[-2])["nodes"]
    (error,) = engine.sync("setoption name Hash value 1048576")
    assert error.startswith(f"{ERROR}cannot allocate")
    assert info_fields(engine.go("depth 8")[-2])["nodes"] < fresh
