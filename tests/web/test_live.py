"""The page that follows a run, by `serve --run` and by `--watch`."""

import json
import os
import re
import shutil
import signal
from pathlib import Path
from types import SimpleNamespace

import pytest
from arena_support import is_running, journal, started, tilefish, unruly, wait_for
from board_page import expect
from board_server import Server
from screens import SERIOUS_FAULTS, assert_fits, shown_pieces, true_pieces
from systems import behind_launcher, press_ctrl_c

from tilefish.arena.game_record import GameInPlay
from tilefish.arena.records import live
from tilefish.engine import Board
from tilefish.engine.errors import InputError
from tilefish.engine.games import find_game
from tilefish.web.live import state
from tilefish.web.live.state import LiveRun

HOSTILE = "<img src=x onerror=alert(1)>"
BRIEF = ["--games", 2, "--max-plies", 2]


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    folder = tmp_path_factory.mktemp("league")
    assert tilefish("tournament", "iro", *map(unruly, "abc"), BRIEF, "--out", folder).status == 0
    return folder


@pytest.fixture
def folder(league, tmp_path):
    return shutil.copytree(league, tmp_path / "run")


def server_of(process):
    return next(
        child for child in behind_launcher(process).children() if "tilefish.web.live.watcher" in child.cmdline()
    )


def test_serve_follows_a_run_from_before_it_begins_until_it_is_stopped(visit, axe, tmp_path):
    folder = tmp_path / "run"
    folder.mkdir()
    # White falls silent at its second move of the third game, with that game on the board.
    players = unruly(HOSTILE, "hang", "after=5", "score=cp 150") + unruly("b", "score=cp -70")
    flags = ["--max-plies", 4, "--tc", "3600+0", "--sprt", "0,5", "--out", folder]
    with Server(tmp_path / "data", "--run", str(folder)) as server:
        page = visit(server).page
        page.goto(server.url)
        page.get_by_role("link", name=str(folder)).click()
        expect(page.locator("#stage")).to_have_text("The run has not begun.")
        with started("match", "chess", players, flags) as process:
            card = page.locator('.in-play[data-game="3"]')
            expect(card.locator(".who small")).to_have_text(["+0.70", "+1.50"])
            expect(card.locator(".who b")).to_have_text(["b", HOSTILE])
            expect(card.locator(".near .clock.running")).to_have_text(re.compile("^59:"))
            (game,) = live.games_in_play(folder)
            board = Board("chess", game.fen)
            board.extend(game.moves)
            assert shown_pieces(card) == true_pieces(board)
            expect(page.locator("h1")).to_have_text(f"{HOSTILE} against b")
            expect(page.locator("#progress")).to_contain_text("Chess, 2 games")
            assert len(page.locator("#sprt polyline").get_attribute("points").split()) == 3
            page.evaluate(axe)
            assert page.evaluate(SERIOUS_FAULTS) == []
            assert_fits(page, ["h1"])
            press_ctrl_c(process)
            expect(page.locator("#stage")).to_have_text("Not being played just now.")
        assert page.locator(".in-play, img").count() == 0
        page.get_by_role("link", name="Replay game 2").click()
        expect(page.locator(".moves button")).to_have_count(len(journal(folder)[1]["moves"]))
        assert "index must be" in json.loads(server.get("runs/1/replay?index=x"))["fault"]
        assert "place in the list" in json.loads(server.get("runs/1/replay?index=2"))["fault"]


def test_watch_opens_the_page_shows_the_end_and_leaves_nothing(visit, tmp_path):
    scratch, opened, log = tmp_path / "scratch", tmp_path / "opened", tmp_path / "log"
    scratch.mkdir()
    variables = os.environ | {"TMPDIR": str(scratch), "BROWSER": f"sh -c 'echo %s | tee {opened}'"}
    players = unruly("a", "hangs-once", f"log={log}") + unruly("b", "illegal=0000") + unruly("c", "illegal=0000")
    flags = ["--format", "knockout", "--games", 2, "--tc", "3600+0", "--watch", "--json"]
    with started("tournament", "linkit", players, flags, env=variables) as process:
        wait_for(lambda: opened.exists() and opened.read_text().endswith("\n"))
        url, server = opened.read_text().strip(), server_of(process)
        assert process.stderr.readline() == f"The run is at {url}\n"
        assert server.nice() == 19
        page = visit(SimpleNamespace(url=url)).page
        page.goto(url)
        expect(page.locator("#progress")).to_contain_text("round 2 of 2")
        expect(page.locator(".in-play .who b").last).to_have_text("a")
        wait_for(lambda: " hanging" in log.read_text())
        os.kill(int(re.search(r"(\d+) hanging", log.read_text())[1]), signal.SIGKILL)
        expect(page.locator("#stage")).to_have_text("Finished.")
        winner = next(each["name"] for each in json.loads(process.communicate()[0])["players"] if each["rank"] == 1)
    expect(page.locator("#champion")).to_have_text(f"{winner} wins.")
    assert (process.returncode, is_running(server.pid), os.listdir(scratch)) == (0, False, [])


def test_the_server_and_the_temporary_folder_do_not_outlive_a_killed_run(tmp_path):
    variables = os.environ | {"TMPDIR": str(tmp_path), "BROWSER": "true"}
    with started("match", "linkit", unruly("a", "hang"), unruly("b"), "--watch", env=variables) as process:
        wait_for(lambda: any(tmp_path.glob("*/report.html")))
        server = server_of(process)
    wait_for(lambda: not is_running(server.pid))
    assert os.listdir(tmp_path) == []


def test_a_folder_that_is_no_run_is_refused(tmp_path):
    (tmp_path / "notes.txt").touch()
    result = tilefish("serve", "--run", tmp_path, "--no-browser")
    assert (result.status, "run.json" in result.err) == (2, True)


def test_a_tab_is_told_only_what_is_new_and_a_finished_folder_is_left_alone(folder):
    files, path = sorted(os.listdir(folder)), folder / "games.jsonl"
    text, run = path.read_text(), LiveRun(str(folder), find_game)
    path.write_text(text[:-20])
    first = run.state("", 0, "")
    assert (first["stage"], len(first["rows"]), first["standings"]["progress"]) == ("stopped", 5, "Iro, 5 of 6 games")
    held = first["reading"], 5, first["standings"]["stamp"]
    assert run.state(*held) == {"stage": "stopped", "reading": held[0], "rows": [], "boards": [], "playing": 0}
    path.write_text(text)
    last = run.state(*held)
    assert (last["stage"], [row.number for row in last["rows"]], "about" in last) == ("finished", [6], False)
    assert sorted(os.listdir(folder)) == files


def test_an_amended_or_replaced_run_is_read_afresh(folder):
    run = LiveRun(str(folder), find_game)
    first = run.state("", 0, "")
    tilefish("tournament", "iro", *map(unruly, "ab"), BRIEF, "--out", folder, "--amend")
    amended = run.state(first["reading"], 6, "")
    assert (len(amended["rows"]), amended["standings"]["heading"]) == (2, "a against b")
    assert "c was withdrawn, which leaves out 4 games" in amended["standings"]["tables"]
    (folder / "games.jsonl").write_text("")
    assert run.state(amended["reading"], 2, "")["reading"] not in (first["reading"], amended["reading"])


def test_a_damaged_journal_is_named_until_it_is_put_right(folder):
    path, run = Path(folder, "games.jsonl"), LiveRun(str(folder), find_game)
    text = path.read_text()
    path.write_text(text + "rubbish\n")
    for _ in range(2):
        with pytest.raises(InputError, match=r"games\.jsonl, line 7: it is not a JSON object"):
            run.state("", 0, "")
    path.write_text(text)
    assert len(run.state("", 0, "")["rows"]) == 6


def test_a_crowd_of_games_is_cut_short_and_a_killed_run_is_seen_to_have_stopped(folder, monkeypatch):
    (folder / ".lock").touch()
    run, fen = LiveRun(str(folder), find_game), Board("iro").fen()
    run.state("", 0, "")
    games = [GameInPlay(number, 1, "a", "b", fen, [], clocks=(0.1, 5)) for number in range(7, 27)]
    live.Broadcast(str(folder)).update(lambda: games)
    told = run.state("", 0, "")
    assert (told["stage"], told["playing"], len(told["boards"])) == ("playing", 20, state.MAX_BOARDS)
    assert told["boards"][0]["clocks"] == [None, 5000]
    monkeypatch.setattr(live, "STALE_SECONDS", 0)
    assert run.state("", 0, "")["stage"] == "finished"
