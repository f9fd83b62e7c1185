"""What GUIs and bots ask of a UCI engine, through a real engine process."""

import re

import pytest
from engine_pipe import ENGINE, ERROR, EnginePipe, info_fields

from tilefish.engine import GAMES, Board
from tilefish.engine.search.skill import LEVELS_BY_ELO


def wdl_of(line):
    return tuple(map(int, re.search(r" wdl (\d+) (\d+) (\d+) ", line).groups()))


@pytest.fixture(scope="module")
def shared_engine():
    with EnginePipe() as engine:
        engine.sync("uci")
        yield engine


@pytest.fixture
def engine(shared_engine):
    usual = {"Game": "chess", "Search": "alphabeta", "MultiPV": 1, "Skill Level": 20}
    usual |= dict.fromkeys(["UCI_ShowWDL", "UCI_LimitStrength", "Show Move Stats"], "false")
    settings = [f"setoption name {name} value {value}" for name, value in usual.items()]
    assert shared_engine.sync(*settings, "ucinewgame") == []
    return shared_engine


@pytest.mark.parametrize("search", ["alphabeta", "mcts"])
@pytest.mark.parametrize("game", GAMES)
def test_the_chances_come_on_request_and_follow_the_score(engine, game, search):
    engine.sync(f"setoption name Game value {game}", f"setoption name Search value {search}")
    assert not any(" wdl " in line for line in engine.go("depth 2"))
    engine.sync("setoption name UCI_ShowWDL value true", "setoption name MultiPV value 4")
    chances = [wdl_of(line) for line in engine.go("depth 3")[-5:-1]]
    assert {sum(each) for each in chances} == {1000}
    expected = [win - loss for win, _, loss in chances]
    assert expected == sorted(expected, reverse=True)
    assert game != "linkit" or max(draw for _, draw, _ in chances) <= 1


@pytest.mark.parametrize(
    ("fen", "chances"),
    [
        ("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", (1000, 0, 0)),
        ("k7/8/1K6/8/8/8/8/7R b - - 0 1", (0, 0, 1000)),
        ("R5k1/5ppp/8/8/8/8/8/4K3 b - - 0 1", (0, 0, 1000)),
        ("k7/8/1Q6/8/8/8/8/4K3 b - - 0 1", (0, 1000, 0)),
    ],
    ids=["mating", "being mated", "mated", "stalemated"],
)
def test_a_proven_end_is_certain(engine, fen, chances):
    engine.sync("setoption name UCI_ShowWDL value true", f"position fen {fen}")
    assert wdl_of(engine.go("depth 4")[-2]) == chances


def test_a_queen_ahead_is_nearly_won_and_a_bare_ending_is_likelier_drawn_than_the_start(engine):
    def chances(position):
        engine.sync("setoption name UCI_ShowWDL value true", f"position {position}")
        return wdl_of(engine.go("depth 6")[-2])

    assert chances("fen rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1")[0] > 900
    assert chances("fen 3rk3/8/8/8/8/8/8/4KR2 w - - 60 90")[1] > 800 > chances("startpos")[1]


def test_an_elo_counts_only_with_limit_strength_and_then_overrides_the_skill_level(engine):
    def nodes():
        return info_fields(engine.go("nodes 300000")[-2])["nodes"]

    engine.sync(f"setoption name UCI_Elo value {min(LEVELS_BY_ELO)}")
    assert nodes() == 300_000
    engine.sync("setoption name UCI_LimitStrength value true", "setoption name Skill Level value 0")
    counts = []
    for elo in (*range(min(LEVELS_BY_ELO), max(LEVELS_BY_ELO), 170), max(LEVELS_BY_ELO)):
        assert engine.sync(f"setoption name UCI_Elo value {elo}") == []
        counts.append(nodes())
    assert [40, *counts, 300_000] == sorted({40, *counts, 300_000})
    assert "UCI_Elo" in engine.sync(f"setoption name UCI_Elo value {max(LEVELS_BY_ELO) + 1}")[0]


def test_clear_hash_makes_the_next_search_a_first_one(engine):
    def nodes():
        return info_fields(engine.go("depth 8")[-2])["nodes"]

    first = nodes()
    assert nodes() != first
    assert engine.sync("setoption name Clear Hash") == []
    assert nodes() == first


def test_options_that_come_unasked_are_taken_but_not_offered(engine):
    unasked = {"UCI_AnalyseMode": "true", "UCI_Opponent": "GM 2800 human A. N. Other", "UCI_Chess960": "false"}
    unasked |= dict.fromkeys(["UCI_ShowCurrLine", "UCI_ShowRefutations", "OwnBook"], "false")
    assert engine.sync(*(f"setoption name {name} value {value}" for name, value in unasked.items())) == []
    assert not any(name in line for name in unasked for line in engine.sync("uci"))
    assert engine.sync("setoption name UCI_Chess960 value true") == [
        f"{ERROR}UCI_Chess960 is not supported, so it can only be false"
    ]
    assert engine.sync("setoption name SyzygyPath value syzygy")[0].startswith(f"{ERROR}unknown option 'SyzygyPath'")


def test_only_a_long_search_names_the_move_that_it_is_on(engine):
    assert not any("currmove" in line for line in engine.go("movetime 200"))
    engine.send("go infinite")
    named = []
    while len(named) < 3:
        named += re.findall(r"^info depth \d+ currmove (\w+) currmovenumber (\d+)$", engine.line())
    engine.send("stop")
    assert " pv " in engine.until("bestmove")[-2]
    assert named[0][1] == "1"
    assert {move for move, _ in named} <= set(Board("chess").legal_moves)


@pytest.mark.parametrize("game", GAMES)
def test_mcts_shows_what_it_knows_of_each_move(engine, game):
    def stats():
        said = engine.go("nodes 150")
        pattern = r"^info string move (\S+) visits (\d+) prior (\S+)(?: value (\S+))?$"
        return re.findall(pattern, "\n".join(said), re.MULTILINE), said

    engine.sync(f"setoption name Game value {game}", "setoption name Search value mcts")
    assert stats()[0] == []
    engine.sync("setoption name Show Move Stats value true")
    rows, said = stats()
    assert sorted(move for move, *_ in rows) == sorted(Board(game).legal_moves)
    visits = [int(row[1]) for row in rows]
    assert (sum(visits), visits) == (150, sorted(visits, reverse=True))
    assert sum(float(row[2]) for row in rows) == pytest.approx(1, abs=0.02)
    assert all(-1 <= float(value) <= 1 if int(count) else not value for _, count, _, value in rows)

    board = Board(game)
    board.push(said[-1].split()[1])
    engine.sync(f"position startpos moves {board.moves[0]}")
    assert sorted(move for move, *_ in stats()[0]) == sorted(board.legal_moves), "the tree's root was an inner node"


def test_python_chess_sets_what_a_bot_sets_and_reads_the_chances(python_package):
    chess, chess_engine = python_package("chess"), python_package("chess.engine")
    with chess_engine.SimpleEngine.popen_uci(ENGINE) as engine:
        engine.configure({"UCI_ShowWDL": True, "UCI_LimitStrength": True, "UCI_Elo": 1800, "Clear Hash": None})
        info = engine.analyse(chess.Board(), chess_engine.Limit(time=5))
    assert info["wdl"].relative.total() == 1000
    assert info["nodes"] < 20_000
