"""Networks of format 1, and the folder of the training that made one."""

import shutil
from pathlib import Path

import pytest
from released_support import ROSTER, STORED, assert_includes, complaints, conversation, stored_json, tilefish_json

NETWORKS = stored_json("answers/networks.json")


def scores(engine, network, fens):
    engine.send(f"setoption name EvalFile value {network}")
    return {fen: engine.evaluation(f"position fen {fen}") for fen in fens}


@pytest.mark.parametrize("name", NETWORKS)
def test_a_network_gives_exactly_the_same_scores(name):
    released = NETWORKS[name]
    with conversation("--game", released["game"]) as engine:
        if released["roster"]:
            engine.send(f"setoption name Roster value {STORED / released['roster']}")
        assert scores(engine, STORED / name, released["scores"]) == released["scores"]
        for algorithm in ("alphabeta", "mcts"):
            engine.send(f"setoption name Search value {algorithm}", "position startpos")
            assert engine.best_move("go nodes 200") in engine.query("moves").split()


@pytest.mark.parametrize("build", ["off", "avx2", "pext"])
def test_every_build_gives_them_and_a_copy_of_the_roster_keeps_its_network(build):
    name = "networks/gryphon.tfnet"
    with conversation("--game", "gryphon", TILEFISH_SIMD=build) as engine:
        engine.send(f"setoption name Roster value {STORED / 'built-in-roster.toml'}")
        assert scores(engine, STORED / name, NETWORKS[name]["scores"]) == NETWORKS[name]["scores"]


def test_a_training_folder_carries_on(python_package):
    python_package("torch")
    folder = Path(shutil.copytree(STORED / "training", "training"))
    (first,) = stored_json("training/training.json")["generations"]
    found = tilefish_json(
        "train gryphon --out training --generations 2 --games 2 --nodes 60 --epochs 1 --hidden 32 --match-games 2"
        " --match-nodes 50 --start none --cores 1 --seed 1 --roster",
        ROSTER,
    )
    earlier, later = found["generations"]
    assert_includes(earlier, first)
    assert later.keys() >= first.keys()
    assert later["number"] == 2
    assert later["positions"] > first["positions"] / 2, "two games cannot give so many without the forty stored ones"
    assert (folder / "generation-1.tfnet").read_bytes() == (STORED / "training/generation-1.tfnet").read_bytes()
    best = folder / f"generation-{2 if later['kept'] else 1}.tfnet"
    assert Path(found["network"]).samefile(folder / "best.tfnet")
    assert (folder / "best.tfnet").read_bytes() == best.read_bytes()
    with conversation("--game", "gryphon") as engine:
        engine.send(
            f"setoption name Roster value {ROSTER}", "setoption name EvalFile value training/generation-2.tfnet"
        )
        said = engine.until("bestmove", "go nodes 100")
        assert not complaints(said)
        assert said[-1].split()[1] in engine.query("moves").split()
