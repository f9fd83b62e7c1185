"""Each command and option, through a real engine process."""

import random
import re
import subprocess
from pathlib import Path

import pytest
from engine_pipe import ENGINE, ERROR, EnginePipe, answers, converse, info_fields

from tilefish.engine import GAMES, Board
from tilefish.engine.games import find_game
from tilefish.engine.search.tuning import RANGES

MATE_IN_TWO = "2r3k1/5ppp/8/8/8/8/4R3/4R1K1 w - - 0 1"
FOOLS_MATE = "f2f3 e7e5 g2g4 d8h4"


def options_of(lines):
    return dict(re.fullmatch(r"option name (.+) type (.+)", line).groups() for line in lines if line[:7] == "option ")


@pytest.mark.parametrize(("greeting", "game"), [("ugi", "iro"), ("uci", "chess")])
def test_the_greeting_lists_the_options_and_picks_the_game(greeting, game):
    lines = converse(f"{greeting}\nquery fen\n")
    assert lines[0].startswith("id name Tilefish ")
    assert lines[1].startswith("id author ")
    assert lines[-2:] == [f"{greeting}ok", f"response {Board(game).fen()}"]
    options = options_of(lines)
    assert options["Game"] == f"combo default {game} " + " ".join(f"var {name}" for name in GAMES)
    assert "var gryphonchess" in options["UCI_Variant"]
    assert options.pop("Clear Hash") == "button"
    assert {name: kind.split()[2] for name, kind in options.items()} == {
        **{"Game": game, "UCI_Variant": game, "Search": "alphabeta", "Threads": "1", "Hash": "16", "MultiPV": "1"},
        **{"Ponder": "false", "Move Overhead": "10", "Seed": "0", "Skill Level": "20"},
        **{"UCI_LimitStrength": "false", "UCI_Elo": "1350", "UCI_ShowWDL": "false", "Show Move Stats": "false"},
        **{"Roster": "<empty>", "EvalFile": "<empty>"},
    }


def test_a_chosen_game_outlasts_the_greeting_and_only_the_first_greeting_counts():
    def game_after(script, *arguments):
        fen = converse(script + "query fen\n", *arguments)[-1].removeprefix("response ")
        return next(name for name in GAMES if Board(name).fen() == fen)

    assert game_after("") == "iro"
    assert game_after("uci\n", "--game", "SITRANG") == "sitrang"
    assert game_after("setoption name Game value iro\nuci\n") == "iro"
    assert game_after("ugi\nuci\n") == "iro"
    assert game_after("uci\nsetoption name uci_variant value Gryphon\n") == "gryphon"
    assert game_after("setoption NAME game VALUE gryphonchess\n") == "gryphon"


def test_the_manuals_exchange_holds():
    page = (Path(__file__).parents[3] / "docs/protocol.md").read_text()
    exchange = re.findall("^    (.+)", page[page.index("## One whole") : page.index("## Commands")], re.MULTILINE)
    lines = converse("".join(f"{line[2:]}\n" for line in exchange if line.startswith("> ")))
    fixed = [line for line in exchange if not line.startswith(("> ", "...", "id name", "info", "bestmove"))]
    assert [line for line in lines if line in fixed or line.startswith(ERROR)] == fixed


def test_every_default_can_be_set_again():
    with EnginePipe() as engine:
        for name, kind in options_of(engine.sync("uci")).items():
            assert engine.sync(f"setoption name {name} value {''.join(kind.split()[2:3])}") == []


def test_the_searches_parameters_are_listed_for_tuning_with_the_game_s_values(monkeypatch):
    monkeypatch.setenv("TILEFISH_TUNING", "1")
    options, tuning = options_of(converse("ugi\n", "--game", "linkit")), find_game("linkit").tuning
    for name, limits in RANGES.items():
        assert options[name] == f"spin default {getattr(tuning, name)} min {limits.least} max {limits.most}"


def test_a_parameter_that_is_not_listed_can_be_set_within_its_range():
    def nodes_with(value):
        assert engine.sync(f"setoption name futility value {value}", "uginewgame") == []
        return info_fields(engine.go("depth 7")[-2])["nodes"]

    with EnginePipe("--game", "chess") as engine:
        usual = info_fields(engine.go("depth 7")[-2])["nodes"]
        assert nodes_with(RANGES["futility"].least) < usual / 2
        assert nodes_with(find_game("chess").tuning.futility) == usual
        assert engine.sync("setoption name futility value 0")[0].startswith(ERROR)


@pytest.mark.parametrize("arguments", [["--game", "ir0"], ["--game"], ["iro"]])
def test_bad_arguments_exit_with_two(arguments):
    done = subprocess.run([*ENGINE, *arguments], capture_output=True, text=True, input="")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)


def test_setting_the_game_sets_startpos():
    lines = converse("uci\nposition startpos moves e2e4\nsetoption name Game value chess\nquery fen\n")
    assert lines[-1] == f"response {Board('chess').fen()}"


@pytest.mark.parametrize("game", GAMES)
def test_positions_and_queries_follow_a_game_forwards_and_back(game):
    rng = random.Random(1)
    board = Board(game)
    with EnginePipe("--game", game) as engine:
        for _ in range(150):
            for _ in range(min(board.ply, rng.choice([0, 0, 0, 0, 0, 1, 3]))):
                board.pop()
            for _ in range(rng.choice([0, 1, 1, 2])):
                if board.legal_moves:
                    board.push(rng.choice(board.legal_moves))
            root = rng.choice(["startpos"] * 9 + [f"fen {board.root_fen}"])
            assert engine.sync(f"position {root} moves {' '.join(board.moves)}") == []
            assert engine.query("fen") == board.fen()
            assert engine.query("moves").split() == board.legal_moves
            assert engine.query("p1turn") == str(board.turn == "w").lower()
            assert engine.query("gameover") == str(board.result() != "*").lower()


@pytest.mark.parametrize(
    ("moves", "result"),
    [("", "none"), (FOOLS_MATE, "p2win"), ("e2e4 f7f6 d2d4 g7g5 d1h5", "p1win"), ("g1f3 g8f6 f3g1 f6g8 " * 2, "draw")],
)
def test_query_result(moves, result):
    assert converse(f"position startpos moves {moves}\nquery result\n", "--game", "chess") == [f"response {result}"]


@pytest.mark.parametrize("algorithm", ["alphabeta", "mcts"])
@pytest.mark.parametrize("game", GAMES)
def test_go_reports_legal_lines_and_then_one_move(game, algorithm):
    setup = f"setoption name Search value {algorithm}\nsetoption name MultiPV value 3\n"
    *infos, best = converse(f"{setup}go nodes 3000\n", "--game", game)
    reports = [info_fields(line) for line in infos]
    for report in reports:
        assert {"depth", "seldepth", "multipv", "cp", "nodes", "nps", "hashfull", "time"} <= report.keys()
        Board(game).extend(report["pv"])
    assert [report["multipv"] for report in reports[-3:]] == [1, 2, 3]
    assert len({report["pv"][0] for report in reports[-3:]}) == 3
    assert best == f"bestmove {reports[-3]['pv'][0]}"


def test_go_mate_and_searchmoves():
    with EnginePipe("--game", "chess") as engine:
        engine.send(f"position fen {MATE_IN_TWO}")
        *_, info, best = engine.go("mate 2")
        assert (info_fields(info)["mate"], best) == (2, "bestmove e2e8")
        assert engine.best("searchmoves G1H1 g1f1 depth 4") in ("g1h1", "g1f1")
        engine.send(f"position startpos moves {FOOLS_MATE}")
        assert engine.best("depth 3") == "0000"


@pytest.mark.parametrize("clocks", ["wtime 99999999 btime 50 binc 0", "p1time 99999999 p2time 50", "wtime 99999999"])
def test_the_movers_own_clock_counts(clocks):
    with EnginePipe("--game", "chess") as engine:
        engine.send("position startpos moves e2e4")
        assert engine.best(clocks) != "0000"


@pytest.mark.parametrize("algorithm", ["alphabeta", "mcts"])
def test_a_new_game_repeats_a_search(algorithm):
    def search(engine):
        report = info_fields(engine.go("nodes 1000")[-2])
        return report["nodes"], report["cp"], report["pv"]

    with EnginePipe() as engine:
        engine.send(f"setoption name Search value {algorithm}", "setoption name Seed value 7")
        first = search(engine)
        engine.send("uginewgame")
        assert search(engine) == first


@pytest.mark.parametrize("game", GAMES)
def test_go_setup(game):
    with EnginePipe("--game", game) as engine:
        tokens = []
        for seed, side in enumerate(["", "p1", "p2", "p2"]):
            engine.send(f"setoption name Seed value {seed}", f"go setup {side} movetime 20")
            tokens.append(engine.until("bestsetup")[-1].split()[1])
        if find_game(game).default_setups is None:
            assert tokens == ["-"] * 4
            return
        assert len(set(tokens)) > 1
        assert engine.sync(f"position setups {tokens[0]} {tokens[2]}") == []
        assert engine.query("fen") == Board.from_setups(game, tokens[0], tokens[2]).fen()


def test_go_perft():
    lines = converse("setoption name Threads value 2\ngo perft 4\ngo perft 0\nquit\n", "--game", "chess")
    counts = dict(line.split(": ") for line in lines[:20])
    assert (sorted(counts), counts["e2e4"]) == (sorted(Board("chess").legal_moves), "13160")
    assert lines[20:] == ["", "Nodes searched: 197281", "", "Nodes searched: 1"]


def test_stop_ends_perft_with_no_total():
    with EnginePipe() as engine:
        assert engine.sync("go perft 30") == []
        assert engine.sync("stop") == []
        assert engine.best("depth 1") != "0000"


@pytest.mark.parametrize("game", GAMES)
def test_commands_for_people(game):
    lines = converse("d\neval\nhelp\n", "--game", game)
    assert f"Fen: {Board(game).fen()}" in lines
    assert any(re.fullmatch(r"info string eval cp -?\d+", line) for line in lines)
    assert any(line.startswith("go perft") for line in lines)
    assert not any(line != line.rstrip() or "\x1b" in line or ERROR in line for line in lines)


def test_quit_waits_for_bench():
    *rows, total = converse("bench\nquit\n")
    assert int(total.split()[0]) == sum(int(row.split()[5]) for row in rows) > 0


def test_a_corrected_fen_gets_one_warning():
    fen = "4k3/8/8/8/8/8/4P3/4K3 w K - 0 1"
    lines = converse(f"position fen {fen}\nposition fen {fen} moves e2e4\n", "--game", "chess")
    assert len(lines) == 1
    assert lines[0].startswith("info string warning: ")


def test_a_roster_replaces_the_built_in_one_whichever_is_set_first(tmp_path):
    with open(find_game("gryphon").data_file("roster.toml")) as file:
        text = file.read()
    path = tmp_path / "my  own value roster.toml"
    path.write_text(text.replace('"WD"', '"N"'))
    own = f"response {' '.join(Board('gryphon', roster=path).legal_moves)}"
    built_in = f"response {' '.join(Board('gryphon').legal_moves)}"
    assert own != built_in
    roster, game = f"setoption name Roster value {path}\n", "setoption name Game value gryphon\n"
    assert converse(f"{roster}{game}query moves\n") == [own]
    lines = converse(f"{game}{roster}{roster[:-2]}\nquery moves\nsetoption name Roster value <empty>\nquery moves\n")
    assert lines[0].startswith(f"{ERROR}cannot read")
    assert lines[1:] == [own, built_in]


def test_a_damaged_network_is_refused_and_the_search_goes_on(tmp_path):
    path = tmp_path / "net"
    path.write_text("not a network")
    error, best = answers(converse(f"setoption name EvalFile value {path}\ngo depth 2\n"))
    assert error.startswith(ERROR)
    assert str(path) in error
    assert best.split()[1] in Board("iro").legal_moves


def test_start_up_imports_nothing_heavy_and_only_the_game_that_is_played():
    done = subprocess.run(
        [ENGINE[0], "-v", *ENGINE[1:]], input="uci\nisready\ngo depth 1\n", text=True, capture_output=True
    )
    imported = set(re.findall(r"^import '([\w.]+)'", done.stderr, re.MULTILINE))
    assert "tilefish.engine.games.gryphon.game" in imported
    heavy = {"click", "rich", "numpy", "dataclasses", "importlib.metadata", "inspect", "logging", "argparse", "tomllib"}
    assert not imported & (heavy | {"subprocess", "json", "tilefish.protocol.cecp", "tilefish.engine.games.iro"})


@pytest.mark.parametrize("game", GAMES)
def test_start_up_loads_no_openssl_and_compiles_no_annotation(game):
    """Each costs 3 ms. A NamedTuple compiles its annotations under `from __future__ import annotations`."""
    program = "import sys, typing; sys.modules['hashlib'] = None\n"
    if game != "gryphon":  # tomllib has such a NamedTuple
        program += "typing.ForwardRef.__init__ = None\n"
    program += "from tilefish.protocol.main import main; main()"
    command = [ENGINE[0], "-P", "-c", program, "--game", game]
    done = subprocess.run(command, input="ugi\nisready\ngo depth 1\n", text=True, capture_output=True)
    assert "bestmove" in done.stdout
    assert "error" not in (done.stdout + done.stderr).lower()
