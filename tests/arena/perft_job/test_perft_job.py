"""`tilefish perft --out` and `--scheduler`."""

import json
import os
import pkgutil
import socket
import subprocess
import sys
from pathlib import Path
from random import Random

import psutil
import pytest
from arena_support import started, tilefish, wait_for
from systems import press_ctrl_c

from tilefish.engine import Board
from tilefish.engine.files.writing import locked_folder

ROSTER = Path(__file__).parents[2] / "engine/perft/lopsided.toml"
LOOPBACK = "127.0.0.1"
CHESS_7 = 3_195_901_860
LONG = ["perft", "chess", 7, "--json"]  # 400 branches, and a second or two
ENDLESS = ["perft", "chess", 8]  # longer than a test looks on
SHORT = ["perft", "chess", 5, "--json", "--divide"]


def records(folder):
    path = Path(folder, "branches.jsonl")
    return [json.loads(line) for line in path.read_text().split("\n")[:-1]] if path.exists() else []


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def interrupted_at(folder, lines):
    """Makes the folder of a short job that was stopped after that many branches, and returns its journal."""
    tilefish(*SHORT, "--out", folder)
    journal = folder / "branches.jsonl"
    journal.write_bytes(b"".join(journal.read_bytes().splitlines(keepends=True)[:lines]))
    return journal


@pytest.fixture(scope="module")
def divided():
    return tilefish(*SHORT).json["moves"]


@pytest.mark.parametrize(
    "arguments",
    [
        ["linkit", 7, "--hash=8", "--threads=2"],
        ["iro", 1],
        ["sitrang", 3, "--threads=1"],
        ["gryphon", 4, "--roster", ROSTER, "--moves", "e2e4"],
        ["gryphon", 3, "--setups", "TLIQKILT:T2", "EFOUKOFE"],
        ["chess", 3, "--moves", "f2f3 e7e5 g2g4 d8h4"],
        ["chess", 9, "--fen", "7k/8/8/8/8/5q2/7r/K7 b - - 0 1", "--moves", "f3b3"],
    ],
)
def test_a_job_prints_what_a_count_does_and_again_when_finished(arguments, tmp_path):
    expected = tilefish("perft", *arguments, "--divide", "--json").json
    first, again = (tilefish("perft", *arguments, "--divide", "--json", "--out", tmp_path).json for _ in range(2))
    assert first | {"seconds": 0} == again | {"seconds": 0} == expected | {"seconds": 0}


def test_a_finished_folder_is_neither_split_nor_written_to(tmp_path, monkeypatch, divided):
    tilefish(*SHORT, "--out", tmp_path)
    before = contents(tmp_path)
    monkeypatch.setattr("tilefish.arena.perft_job.job.Frontier", None)
    same_position = ["--moves", "g1f3 g8f6 f3g1 f6g8"]
    assert tilefish(*SHORT, "--out", tmp_path, same_position, "--hash=1").json["moves"] == divided
    assert contents(tmp_path) == before


def test_kills_at_random_moments_lose_nothing(tmp_path):
    rng, kept = Random(15), []
    for threads in (1, 2, 2):
        wanted = len(kept) + rng.randrange(1, 60)
        with started(*LONG, "--out", tmp_path, "--threads", threads) as process:
            wait_for(lambda wanted=wanted: len(records(tmp_path)) >= wanted)
            process.kill()
        assert records(tmp_path)[: len(kept)] == kept
        kept = records(tmp_path)
    assert tilefish(*LONG, "--out", tmp_path, "--hash=16").json["nodes"] == CHESS_7
    lines = [record["moves"] for record in records(tmp_path)]
    assert len(lines) == len(set(lines)) == 400 + 20


def test_a_journal_that_is_cut_anywhere_is_carried_on(tmp_path, divided):
    journal = interrupted_at(tmp_path, 19)
    whole, rng = journal.read_bytes(), Random(15)
    for cut in (b"", whole[:-1], whole[:200] + bytes(99), *(whole[: rng.randrange(len(whole))] for _ in range(10))):
        journal.write_bytes(cut)
        result = tilefish(*SHORT, "--out", tmp_path)
        assert (result.json["moves"], result.err) == (divided, "")
        assert len(records(tmp_path)) == 20


def test_a_damaged_line_is_counted_again(tmp_path, divided):
    journal = interrupted_at(tmp_path, 10)
    lines = journal.read_text().splitlines(keepends=True)
    lines[2], lines[5] = lines[2].replace('"nodes": ', '"nodes": 1'), "[]\n"
    journal.write_text("".join(lines))
    result = tilefish(*SHORT, "--out", tmp_path)
    assert result.json["moves"] == divided
    assert "line 3 and 1 more: damaged" in result.err


def test_another_job_s_journal_is_not_believed(tmp_path, divided):
    tilefish("perft", "chess", 4, "--out", tmp_path / "other")
    interrupted_at(tmp_path / "ours", 0).write_bytes((tmp_path / "other/branches.jsonl").read_bytes())
    assert tilefish(*SHORT, "--out", tmp_path / "ours").json["moves"] == divided


def test_progress_tells_the_time_left(tmp_path, monkeypatch):
    interrupted_at(tmp_path, 18)
    monkeypatch.setattr("tilefish.cli.output.SECONDS_BETWEEN_LINES", 0)
    lines = tilefish(*SHORT, "--out", tmp_path).err.splitlines()
    assert (lines[0], lines[-1]) == ("perft 5: 18 of 20", "perft 5: 20 of 20  about 0:00:00 left")


def test_ctrl_c_says_how_to_carry_on(tmp_path):
    with started(*ENDLESS, "--out", tmp_path, "--threads=1") as process:
        wait_for(lambda: records(tmp_path))
        assert "in use by another run" in tilefish(*ENDLESS, "--out", tmp_path).err
        press_ctrl_c(process)
        out, err = process.communicate(timeout=60)
    assert (process.returncode, out) == (130, "")
    assert err.endswith(f"stopped: the finished branches are kept in {tmp_path}; the same command carries on\n")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["chess", 2], "the game was 'gryphon' and is now 'chess'"),
        (["gryphon", 3], "the depth was 2 and is now 3"),
        (["gryphon", 2, "--moves", "e2e4"], "the position was efoukofe/"),
        (["gryphon", 2, "--roster", ROSTER], "other rules"),
    ],
)
def test_another_job_s_folder_is_refused(arguments, cause, tmp_path):
    tilefish("perft", "gryphon", 2, "--out", tmp_path)
    before = contents(tmp_path)
    result = tilefish("perft", *arguments, "--out", tmp_path)
    assert (result.status, result.out, contents(tmp_path)) == (2, "", before)
    assert cause in result.err


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"version": 2}', "has format version 2, but this Tilefish reads only 1"),
        ('{"version": 1, "depth": "5"}', "is damaged"),
        ("", "is damaged"),
        (None, "holds a branches.jsonl but no perft.json"),
    ],
)
def test_a_folder_that_cannot_be_read_is_refused(text, cause, tmp_path):
    interrupted_at(tmp_path, 3)
    (tmp_path / "perft.json").unlink()
    if text is not None:
        (tmp_path / "perft.json").write_text(text)
    before = contents(tmp_path)
    result = tilefish(*SHORT, "--out", tmp_path)
    assert (result.status, contents(tmp_path)) == (2, before)
    assert cause in result.err


def test_a_locked_folder_and_a_file_are_refused(tmp_path):
    (tmp_path / "file").touch()
    assert "is not a folder" in tilefish(*SHORT, "--out", tmp_path / "file").err
    with locked_folder(tmp_path):
        assert "in use by another run" in tilefish(*SHORT, "--out", tmp_path).err


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("3 --plain --out x", "--out merges lines"),
        ("--suite --out x", "does not go with --suite"),
        ("0 --out x", "at depth 0"),
        ("3 --threads 2 --scheduler nowhere", "--threads does not go with --scheduler"),
        ("3 --hash 1048576 --out x", "cannot allocate"),
    ],
)
def test_flags_that_do_not_go_together(flags, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = tilefish("perft", "chess", flags.split())
    assert (result.status, list(tmp_path.glob("*/*"))) == (2, [])
    assert cause in result.err


def test_the_engine_starts_without_any_of_it():
    code = "import sys, tilefish.protocol.main, tilefish.engine as e; e.Board('linkit').perft(2); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    ours = ("perft_job", "perft.branches", "perft.merged", "perft.transpositions", "shapes")
    assert "tilefish.engine.perft.counting" in loaded
    assert [name for name in loaded if name.endswith(ours)] == []


@pytest.fixture(scope="module")
def client(python_package):
    """Of two workers, which are started again when they are killed."""
    distributed = python_package("distributed")
    where = {"host": LOOPBACK, "dashboard_address": f"{LOOPBACK}:0", "scheduler_kwargs": {"dashboard": False}}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, silence_logs=50, **where) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


def on_cluster(client):
    return ["--scheduler", client.scheduler.address]


def test_a_roster_reaches_the_workers_without_its_file(client, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # where the workers are not
    Path("here.toml").write_bytes(ROSTER.read_bytes())
    result = tilefish("perft", "gryphon", 4, "--roster=here.toml", "--json", on_cluster(client))
    assert result.json["nodes"] == Board("gryphon", roster=ROSTER).perft(4)


def test_a_worker_with_other_rules_or_files_is_refused(client, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("tilefish.arena.perft_job.worker.SIGNATURE_DEPTH", 3)
        assert "its compiled rules differ" in tilefish(*SHORT, on_cluster(client)).err
    for module in ("play.connection", "perft_job.worker"):  # when the workers are polled, and in a task
        with monkeypatch.context() as patch:
            patch.setattr(f"tilefish.arena.{module}.BUILD", "another")
            result = tilefish(*SHORT, on_cluster(client))
        assert (result.status, result.out) == (1, "")
        assert "has another version of Tilefish" in result.err


def test_a_table_that_a_worker_has_no_room_for(client):
    result = tilefish(*SHORT, "--hash=1048576", on_cluster(client))
    assert result.status == 2
    assert "on the Dask worker" in result.err
    assert "cannot allocate" in result.err


def test_a_worker_keeps_one_table_until_ctrl_c(client, tmp_path):
    def tables():
        name = "tilefish.arena.perft_job.worker:_tables._leases"
        return client.run(lambda: {job: id(lease.held.perft) for job, lease in pkgutil.resolve_name(name).items()})

    with started(*ENDLESS, "--hash=16", "--out", tmp_path, on_cluster(client)) as process:
        wait_for(lambda: records(tmp_path) and all(tables().values()))
        first, done = tables(), len(records(tmp_path))
        wait_for(lambda: len(records(tmp_path)) > done + 4)
        assert tables() == first
        press_ctrl_c(process)
        _, err = process.communicate(timeout=60)
    assert (process.returncode, "Traceback" in err) == (130, False)
    wait_for(lambda: not any(tables().values()))


def test_a_lost_worker_costs_only_its_branches(client, tmp_path):
    victim, wanted = min(client.run(os.getpid).values()), Random(15).randrange(20, 100)
    with started(*LONG, "--hash=16", "--out", tmp_path, on_cluster(client)) as process:
        wait_for(lambda: len(records(tmp_path)) >= wanted)
        psutil.Process(victim).kill()
        out, err = process.communicate(timeout=120)
    assert (json.loads(out)["nodes"], "Traceback" in err) == (CHESS_7, False)
    assert len(records(tmp_path)) == 400 + 20


def test_no_scheduler_at_the_address(python_package, monkeypatch):
    python_package("distributed")
    monkeypatch.setattr("tilefish.arena.play.cluster.CONNECT_SECONDS", 0.3)
    with socket.socket() as unused:
        unused.bind((LOOPBACK, 0))
        result = tilefish(*SHORT, "--scheduler", f"tcp://{LOOPBACK}:{unused.getsockname()[1]}")
    assert result.status == 2
    assert "no Dask scheduler answers" in result.err
