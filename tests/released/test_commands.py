"""The command line: its flags, and the commands that need no other engine."""

import gzip
import re
import shlex
import shutil
import signal
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from released_support import (
    CHESS,
    CORSAIRS,
    GAMES,
    MATE_IN_ONE,
    MATED,
    ROSTER,
    STORED,
    assert_includes,
    command_line,
    environment,
    is_score,
    posix_only,
    refused,
    running,
    stored_json,
    tilefish,
    tilefish_json,
)

from tilefish.engine import Board, __version__

STARTS = stored_json("answers/games.json")
POSITION = "fen setups moves roster"
SPRT = "sprt sprt-model alpha beta"
PLAY = "engine games random-plies tc movetime nodes depth time-margin timeout seed roster concurrency out scheduler log"
ADJUDICATION = "win-score win-plies draw-score draw-plies draw-after max-plies"
CONTEST = f"{PLAY} {SPRT} {ADJUDICATION} each config book book-plies setup-mode json"
FLAGS = {
    "analyse": f"{POSITION} depth nodes movetime search multipv threads hash seed eval-file json",
    "balance": f"{PLAY} side json",
    "bench": "json",
    "book": "count setup-mode random-plies nodes max-score seed check book-plies roster json",
    "engine": "game",
    "export": f"{POSITION} json",
    "games": "json",
    "match": CONTEST,
    "perft": f"{POSITION} divide threads hash plain suite max-nodes json",
    "play": f"{POSITION} level side save setup seed",
    "serve": "port engine run roster data-dir no-browser",
    "setup": "roster seed side movetime check json",
    "stats": f"{SPRT} pentanomial wdl json",
    "tournament": f"{CONTEST} format",
    "train": "out generations games nodes epochs hidden match-games match-nodes cores start seed roster json",
    "tune": "games nodes cores seed",
    "verify": f"{POSITION} engine protocol seconds games depth suite seed timeout log json",
    "xboard": f"{POSITION} level side watch tc",
}


def test_help_lists_every_flag():
    def unlisted(command):
        listed = re.findall(r"--([a-z-]+)", tilefish(command, "--help").stdout)
        return [f"{command} --{flag}" for flag in FLAGS[command].split() if flag not in listed]

    with ThreadPoolExecutor(3) as pool:
        assert [flag for flags in pool.map(unlisted, FLAGS) for flag in flags] == []


def test_the_program_lists_its_commands_and_version():
    assert set(re.findall(r"\w+", tilefish("-h").stdout)) >= FLAGS.keys()
    script = shutil.which("tilefish", path=environment()["PATH"])
    assert __version__ in subprocess.check_output([script, "--version"], text=True)


@pytest.mark.parametrize("line", ["nonsense", "perft nonsense 1", "perft chess 1 --moves e2e5"])
def test_bad_input_exits_with_2(line):
    refused(line)


@posix_only
@pytest.mark.parametrize("status", [130, 141])
def test_ctrl_c_and_a_closed_output(status):
    with running(command_line("book iro --count 100000 --nodes 10 --max-score 5000")) as process:
        process.stdout.readline()
        if status == 130:
            process.send_signal(signal.SIGINT)
        else:
            process.stdout.close()
        assert process.wait() == status


def test_games():
    listed = {game["name"]: game for game in tilefish_json("games")["games"]}
    for name in GAMES:
        assert listed[name]["startpos"] == STARTS[name]["startpos"]
        assert listed[name]["title"]
        assert listed[name]["summary"]
    one = tilefish_json("games SITRANG")
    assert "Trebuchet" in one["rules"]
    assert_includes(one, {key: listed["sitrang"][key] for key in ("name", "title", "summary", "startpos")})


def test_perft():
    found = tilefish_json("perft chess 3 --moves 'e2e4 c7c5' --divide --threads 2 --hash 1 --fen", CHESS)
    board = Board("chess")
    board.extend(["e2e4", "c7c5"])
    assert sorted(found["moves"]) == sorted(board.legal_moves)
    assert found["nodes"] == sum(found["moves"].values()) == board.perft(3)
    assert found["seconds"] >= 0
    released = stored_json("answers/boards.json")["roster"]
    line = "perft gryphon 3 --plain --setups RCBMKBCR:C2M3 RCBQKBCR --roster"
    assert tilefish_json(line, ROSTER, "--moves", " ".join(released["moves"]))["nodes"] == released["perft_3"]


def test_perft_suites():
    found = tilefish_json("perft gryphon --suite --max-nodes 10000")
    assert (found["failures"], found["positions"] > 0, found["checked"] > 0) == ([], True, True)
    text = f'# a comment\nstartpos ;D1 20 ;D3 8,902 ;D4 197281 ;id "start"\n{MATE_IN_ONE} ;D1 99\n'
    Path("mine.epd").write_text(text, "utf-16")
    found = tilefish_json("perft chess --suite mine.epd --max-nodes 10000", status=1)
    failure = {"fen": MATE_IN_ONE, "depth": 1, "expected": 99, "got": 15}
    assert_includes(found, {"positions": 2, "checked": 3, "failures": [failure]})
    assert found["seconds"] >= 0


def test_analyse():
    line = "analyse chess --depth 3 --multipv 2 --threads 1 --hash 1 --seed 4 --eval-file"
    found = tilefish_json(line, STORED / "networks/chess.tfnet", "--fen", MATE_IN_ONE)
    best = {"score": {"mate": 1}, "pv": ["a1a8"]}
    assert_includes(found, best | {"bestmove": "a1a8", "fen": MATE_IN_ONE, "result": "*"})
    first, second = found["lines"]
    assert_includes(first, best)
    assert is_score(second["score"])
    assert 1 <= found["depth"] <= 3
    assert min(found["nodes"], found["seconds"]) > 0


def test_analyse_other_positions():
    line = "analyse gryphon --search mcts --nodes 200 --movetime 5000 --setups RCBMKBCR RNBQKBNR --moves e2e4 --roster"
    found = tilefish_json(line, ROSTER)
    board = Board.from_setups("gryphon", "RCBMKBCR", "RNBQKBNR", roster=ROSTER)
    board.push("e2e4")
    assert found["fen"] == board.fen()
    assert found["bestmove"] in board.legal_moves
    assert_includes(tilefish_json("analyse chess --depth 1 --fen", MATED), {"bestmove": None, "result": "1-0"})


def test_no_color_turns_colour_off():
    assert "\x1b[" in tilefish("analyse iro --depth 1", FORCE_COLOR="1").stdout
    assert "\x1b[" not in tilefish("analyse iro --depth 1", FORCE_COLOR="1", NO_COLOR="1").stdout


def test_setup():
    setup = tilefish("setup gryphon --seed 7 --side black --roster", ROSTER).stdout.strip()
    assert tilefish_json("setup gryphon --seed 7 --side black --roster", ROSTER)["setup"] == setup
    assert Board.from_setups("gryphon", "RNBQKBNR", setup, roster=ROSTER).legal_moves
    setup = tilefish_json("setup sitrang --movetime 5")["setup"]
    assert Board.from_setups("sitrang", setup, setup).legal_moves
    assert tilefish("setup gryphon --check TLBGKINR:T2L2G3").stdout.strip() == "TLBGKINR:G3L2T2"
    refused("setup gryphon --check KKKKKKKK")


def test_book():
    line = "book gryphon --count 3 --setup-mode random --random-plies 2 --nodes 50 --max-score 900 --seed 3 --roster"
    fens = tilefish(line, ROSTER).stdout.splitlines()
    assert len({Board("gryphon", fen, roster=ROSTER).fen() for fen in fens}) == 3
    assert tilefish_json(line, ROSTER)["openings"] == fens


def test_checking_packed_books():
    with zipfile.ZipFile("book.zip", "w") as archive:
        archive.writestr("book.epd", f"# début\n{CHESS}\n{MATED}\n".encode("latin-1"))
    assert_includes(tilefish_json("book chess --check book.zip"), {"checked": 2, "playable": 1})
    Path("book.pgn.gz").write_bytes(gzip.compress(b'[Result "0-1"]\n\n1. f3 (1. e4) e5 2. g4 Qh4# 0-1\n'))
    assert_includes(tilefish_json("book chess --check book.pgn.gz --book-plies 2"), {"checked": 1, "playable": 1})


@pytest.mark.parametrize(("counts", "figures"), stored_json("answers/counts.json").items())
def test_stats_from_counts(counts, figures):
    assert_includes(tilefish_json(f"stats {counts}"), figures)


def test_export():
    found = tilefish_json("export fairy-stockfish --setups TLIQKILT:T2 EFOUKOFE --moves e2e4")
    assert found["variant"] == "gryphonchess"
    assert "efoukofe/pppppppp/8/8/4P3/8/PPPP1PPP/TLIQKILT b" in found["definition"]
    written = tilefish("export fairy-stockfish --roster", ROSTER, "--fen", CORSAIRS).stdout
    assert "[gryphonchess" in written
    assert "c:NmW" in written
    refused("export fairy-stockfish --setups TLIGKILT EFOUKOFE")


def test_two_people_play_in_the_terminal():
    words = [
        "help",
        "rules",
        "board",
        "flip",
        "moves",
        "g1",
        "moves b2",
        "hint",
        "Nf3",
        "undo",
        "f2f4",
        "history",
        "fen",
    ]
    line = "play chess --side both --moves 'e2e4 e7e5' --save games.pgn --fen"
    said = tilefish(line, CHESS, typed="\n".join([*words, "resign\n"])).stdout
    assert "rnbqkbnr/pppp1ppp/8/4p3/4PP2/8/PPPP2PP/RNBQKBNR b KQkq - 0 2" in said
    assert "Bb5" in said
    assert re.search(r"1\. e4 e5 2\. f4 .*1-0", Path("games.pgn").read_text(), re.DOTALL)


@pytest.mark.parametrize("start", ["--setup RCBMKBCR", "--setups RNBQKBNR RCBMKBCR"])
def test_the_engine_plays_in_the_terminal(start):
    said = tilefish(
        f"play gryphon --level 0 --side black --seed 1 {start} --roster", ROSTER, typed="fen\nquit\n"
    ).stdout
    assert re.search(r"rcbmkbcr/pppppppp/\S+ b ", said)


@posix_only
def test_xboard_is_started_with_the_game_s_settings(tmp_path):
    """A script in XBoard's place prints its arguments, and the settings in any file that `@` names."""
    script = tmp_path / "xboard"
    script.write_text('#!/bin/sh\nfor word; do case $word in @*) cat "${word#@}";; *) echo "$word";; esac; done\n')
    script.chmod(0o755)
    path = f"{tmp_path}:{environment()['PATH']}"
    line = "xboard gryphon --setups RCBMKBCR RNBQKBNR --moves 'e2e4 e7e5' --side black --level 8 --tc 300+3"
    given = tilefish(f"{line} --roster {shlex.quote(str(ROSTER))} -- -saveGameFile games.pgn", PATH=path).stdout
    position = "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RCBMKBCR"
    for part in (position, str(ROSTER), "MachineWhite", "Skill Level=8", "5:00", "-saveGameFile"):
        assert part in given
    assert "TwoMachines" in tilefish("xboard chess --watch --fen", MATE_IN_ONE, PATH=path).stdout


@pytest.mark.parametrize("part", ["evaluation", "search"])
def test_tune_prints_numbers(part):
    assert len(re.findall(r"\d+", tilefish(f"tune iro {part} --games 4 --nodes 30 --cores 1 --seed 1").stdout)) > 4
