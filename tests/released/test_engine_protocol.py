"""The engine's commands and options, in each dialect."""

import re
import shutil
import subprocess

import pytest
from released_support import (
    CHESS,
    CORSAIRS,
    ENGINE,
    GAMES,
    MATE_IN_ONE,
    MATED,
    ROSTER,
    STORED,
    complaints,
    conversation,
    environment,
    stored_json,
    tilefish,
)

from tilefish.engine import Board

STARTS = stored_json("answers/games.json")
CHESS_MOVES = STARTS["chess"]["legal_moves"]
SPINS = {
    "Threads": (1, 1, 256),
    "Hash": (16, 1, 1_048_576),
    "MultiPV": (1, 1, 512),
    "Move Overhead": (10, 0, 5000),
    "Seed": (0, 0, 2_147_483_647),
    "Skill Level": (20, 0, 20),
}


@pytest.fixture(scope="module")
def shared_engine():
    with conversation() as engine:
        engine.until("ugiok", "ugi")
        yield engine


@pytest.fixture
def engine(shared_engine):
    """At the start of a game of chess, with the usual options."""
    usual = {name: spin[0] for name, spin in SPINS.items()}
    usual |= {"Search": "alphabeta", "Ponder": "false", "Roster": "<empty>", "EvalFile": "<empty>", "Game": "chess"}
    settings = [f"setoption name {name} value {value}" for name, value in usual.items()]
    shared_engine.until("readyok", "stop", *settings, "uginewgame", "isready")
    return shared_engine


def scored(said):
    return [line for line in said if line.startswith("info") and " score " in line and " pv " in line]


@pytest.mark.parametrize(("greeting", "game"), [("ugi", "iro"), ("uci", "chess")])
def test_the_greeting(greeting, game):
    with conversation() as engine:
        said = engine.until(f"{greeting}ok", greeting)
        assert engine.query("fen") == STARTS[game]["startpos"]
        engine.send("quit")
        assert engine.process.wait() == 0
    assert [line for line in said if line.startswith("id name Tilefish")]
    assert [line for line in said if line.startswith("id author ")]
    options = dict(re.findall(r"^option name (.*) type (.*)", "\n".join(said), re.MULTILINE))
    for name, (default, least, most) in SPINS.items():
        found = re.fullmatch(r"spin default (\d+) min (\d+) max (\d+)", options[name])
        assert (int(found[1]), int(found[2]) <= least, int(found[3]) >= most) == (default, True, True), name
    variants = ["iro", "linkit", "sitrang", "gryphonchess", "chess"]
    combos = {"Game": (game, GAMES), "UCI_Variant": (game, variants), "Search": ("alphabeta", ["alphabeta", "mcts"])}
    for name, (default, choices) in combos.items():
        start, *offered = options[name].split(" var ")
        assert start == f"combo default {default}"
        assert set(offered) >= set(choices)
    assert options["Ponder"] == "check default false"
    assert options["Roster"] == options["EvalFile"] == "string default <empty>"


def test_each_way_to_start_it_finishes_a_search_at_the_end_of_input():
    script = shutil.which("tilefish-engine", path=environment()["PATH"])
    typed = "\tgo  depth 2\r\n"
    outputs = [
        subprocess.check_output([*start, "--game", "sitrang"], input=typed, text=True) for start in (ENGINE, [script])
    ]
    for output in [*outputs, tilefish("engine --game sitrang", typed=typed).stdout]:
        word, move = output.splitlines()[-1].split()
        assert word == "bestmove"
        assert move in STARTS["sitrang"]["legal_moves"]


@pytest.mark.parametrize("game", GAMES)
def test_positions_queries_and_perft(engine, game):
    played, start = stored_json("answers/boards.json")[game], STARTS[game]
    assert engine.query("fen", f"setoption name Game value {game}") == start["startpos"]
    *branches, blank, total = engine.until("Nodes searched", "go perft 3")
    counts = dict(line.split(": ") for line in branches if not line.startswith("info"))
    assert (sorted(counts), blank, total) == (start["legal_moves"], "", f"Nodes searched: {start['perft_3']}")
    assert sum(map(int, counts.values())) == start["perft_3"]
    for place in ("startpos", f"fen {start['startpos']}"):
        assert (
            engine.query("fen", "position startpos", f"position {place} moves {' '.join(played['moves'])}")
            == played["fen"]
        )
    assert sorted(engine.query("moves").split()) == played["legal_moves"]
    assert engine.query("p1turn") == str(played["turn"] == "w").lower()
    assert (engine.query("gameover"), engine.query("result")) == ("false", "none")


@pytest.mark.parametrize("option", ["Game", "UCI_Variant", "uci_variant"])
@pytest.mark.parametrize("name", ["gryphon", "gryphonchess"])
def test_both_options_take_both_names(engine, option, name):
    assert engine.query("fen", f"SetOption name {option} value {name}") == STARTS["gryphon"]["startpos"]


@pytest.mark.parametrize(
    ("position", "result"),
    [
        (f"fen {MATED}", "p1win"),
        ("startpos moves f2f3 e7e5 g2g4 d8h4", "p2win"),
        ("startpos moves" + " g1f3 g8f6 f3g1 f6g8" * 2, "draw"),
    ],
)
def test_results(engine, position, result):
    assert (engine.query("result", f"position {position}"), engine.query("gameover")) == (result, "true")


def test_setups(engine):
    start = STARTS["gryphon"]
    assert engine.until("bestsetup", "go setup")[-1] == "bestsetup -"
    engine.send("setoption name Game value gryphon")
    place = f"position setups {' '.join(start['setups'])}"
    assert engine.query("fen", place) == start["setups_fen"]
    assert engine.query("p1turn", f"{place} moves e2e4") == "false"
    chosen = [engine.until("bestsetup", f"go setup {side} movetime 5")[-1].split()[1] for side in ("p1", "p2")]
    assert Board.from_setups("gryphon", *chosen).legal_moves


@pytest.mark.parametrize("algorithm", ["alphabeta", "mcts"])
@pytest.mark.parametrize(
    "limits",
    [
        "depth 2",
        "depth 0",
        "nodes 1",
        "movetime 0",
        "movetime 10",
        "p1time 100 p2time 100 p1inc 1 p2inc 1 movestogo 10",
        "wtime 100 btime 100 winc 1 binc 1",
        "wtime -5 btime 100",
        "btime 100",
    ],
)
def test_each_limit_gives_a_legal_move(engine, algorithm, limits):
    said = engine.until("bestmove", f"setoption name Search value {algorithm}", f"go {limits}")
    assert not complaints(said)
    assert said[-1].removeprefix("bestmove ") in CHESS_MOVES


def test_info_lines(engine):
    said = engine.until("bestmove", "setoption name MultiPV value 3", "go depth 3")
    last = scored(said)[-3:]
    for rank, line in enumerate(last, 1):
        for field in ("depth 3", r"seldepth \d+", f"multipv {rank}", r"score cp -?\d+"):
            assert re.search(f" {field} ", line)
        assert all(re.search(rf" {field} \d+ ", line) for field in ("nodes", "nps", "hashfull", "time"))
        Board("chess").extend(line.partition(" pv ")[2].split())
    assert last[0].partition(" pv ")[2].split()[0] == said[-1].split()[1]


def test_mate_searchmoves_and_no_move(engine):
    said = engine.until("bestmove", f"position fen {MATE_IN_ONE}", "go mate 1")
    assert " score mate 1 " in scored(said)[-1]
    assert said[-1] == "bestmove a1a8"
    assert engine.best_move("go depth 2 searchmoves a1a2 e1e2") in ("a1a2", "e1e2")
    assert engine.best_move(f"position fen {MATED}", "go depth 1") == "0000"


@pytest.mark.parametrize(("go", "release"), [("infinite", "stop"), ("", "stop"), ("ponder depth 1", "ponderhit")])
def test_a_search_that_waits(engine, go, release):
    said = engine.until("readyok", f"go {go}", "isready") + engine.until("response true", "query p1turn")
    assert not [line for line in said if line.startswith("bestmove")]
    assert engine.best_move(release) in CHESS_MOVES


def test_ponder_names_the_reply(engine):
    _, move, word, reply = engine.until("bestmove", "setoption name Ponder value true", "go depth 5")[-1].split()
    assert word == "ponder"
    Board("chess").extend([move, reply])


@pytest.mark.parametrize("setting", ["Threads value 2", "Hash value 1", "Move Overhead value 0", "skill level value 0"])
def test_an_option_is_taken(engine, setting):
    said = engine.until("bestmove", f"setoption name {setting}", "go nodes 300")
    assert not complaints(said)
    assert said[-1].split()[1] in CHESS_MOVES


@pytest.mark.parametrize("new_game", ["uginewgame", "ucinewgame"])
def test_the_same_seed_gives_the_same_search_in_a_new_game(engine, new_game):
    def searched():
        said = engine.until("bestmove", "setoption name Seed value 7", new_game, "position startpos", "go depth 5")
        return re.search(r" nodes \d+", scored(said)[-1])[0], said[-1]

    assert searched() == searched()


def test_stop_ends_a_count_with_no_total(engine):
    said = engine.until("bestmove", "go perft 12", "stop", "go depth 1")
    assert not [line for line in said if line.startswith("Nodes searched")]


def test_roster(engine):
    assert engine.query("fen", "setoption name Game value gryphon", f"setoption name Roster value {ROSTER}") == CORSAIRS
    assert engine.query("fen", "setoption name Roster value <empty>") == STARTS["gryphon"]["startpos"]


def test_eval_file(engine):
    engine.send("setoption name EvalFile value none")
    assert engine.evaluation(f"position fen {CHESS.replace('q', '1', 1)}") > 300
    said = engine.until("bestmove", f"setoption name EvalFile value {STORED / 'networks/iro.tfnet'}", "go depth 1")
    assert complaints(said)
    assert said[-1] != "bestmove 0000"


def test_commands_for_people_and_ignored_ones(engine):
    assert engine.until("readyok", "debug on", "register later", "isready") == ["readyok"]
    said = "\n".join(engine.until("info string eval", "d", "help", "eval"))
    assert CHESS in said
    assert "setoption" in said


@pytest.mark.parametrize(
    ("lines", "answer"),
    [
        (["nonsense", "isready"], "readyok"),
        (["nonsense isready"], "readyok"),
        (["setoption name No Such Option value 1", "isready"], "readyok"),
        (["setoption name Threads value many", "isready"], "readyok"),
        (["go dpeth 3"], "bestmove 0000"),
        (["query nonsense"], "response error"),
        (["position startpos moves e2e5", "go depth 1"], "bestmove 0000"),
    ],
)
def test_a_mistake_gets_one_error_and_its_answer(engine, lines, answer):
    said = engine.until(answer.split()[0], *lines)
    assert (len(complaints(said)), said[-1]) == (1, answer)


def test_a_refused_position_and_a_corrected_one(engine):
    engine.send("position fen nonsense")
    assert [engine.query(question) for question in ("gameover", "result", "fen")] == ["true", "none", CHESS]
    said = engine.until("response", f"position fen {MATE_IN_ONE.replace(' w - ', ' w K ')}", "query fen")
    assert said[0].startswith("info string warning:")
    assert said[-1] == f"response {MATE_IN_ONE}"


def test_xboard_s_protocol():
    def assert_taken(*lines):
        said = engine.until("pong 1", *lines, "ping 1")
        assert not [line for line in said if line.startswith(("Error", "Illegal", "tellusererror"))]
        return said

    with conversation() as engine:
        features = " ".join(engine.until("feature done=1", "xboard", "protover 2"))
        variants = re.search(r'variants="(.*?)"', features)[1].split(",")
        assert set(variants) >= {"normal", "iro", "linkit", "sitrang", "gryphon"}
        options = {"Search", "MultiPV", "Move Overhead", "Seed", "Skill Level", "Roster", "EvalFile", "Position"}
        assert set(re.findall(r'option="(.*?) -', features)) >= options
        assert_taken("accepted ping", "memory 2", "cores 1", "option Skill Level=20", "new", "random", "hard", "easy")
        assert_taken("computer", "level 0 5 0", "time 30000", "otim 30000", "st 10", "sd 2", "post", "nopost")
        Board("chess").extend(["e2e4", engine.until("move ", "usermove e2e4")[-1].split()[1]])
        assert_taken("force", "remove", "usermove d2d4", "undo", "playother", "force", "?", "bk", "result * {over}")
        assert engine.until("Illegal move", "usermove e2e5")
        assert engine.until("Hint:", f"setboard {MATE_IN_ONE}", "hint")[-1] == "Hint: a1a8"
        assert "a8" in engine.until("1 ", "post", "analyze")[-1]
        assert engine.until("move ", "exit", "go")[-1] == "move a1a8"
        assert engine.until("1-0")
        for variant in ("iro", "linkit", "sitrang", "gryphon"):
            assert [line for line in assert_taken("new", f"variant {variant}") if line.startswith("setup ")]
        said = assert_taken(f"option Position={STARTS['gryphon']['setups_fen']}", "new", "variant gryphon", "lift e2")
        assert "TLBGKINR" in " ".join(said)
        assert [line for line in said if line.startswith("highlight ")]
        engine.send("quit")
        assert engine.process.wait() == 0
