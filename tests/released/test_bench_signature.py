"""Only a commit that means to change a search or an evaluation may edit bench_signature.json."""

import json

from released_support import HERE, conversation, tilefish_json

SIGNATURE = json.loads((HERE / "bench_signature.json").read_text())


def test_the_command_and_the_engine_count_the_signed_nodes():
    """They run side by side, since each takes several seconds."""
    with conversation() as engine:
        engine.send("bench", "quit")
        found = tilefish_json("bench")
        nodes, unit, speed, rate = engine.process.stdout.read().split()[-4:]
    counts = {}
    for row in found["searches"]:
        counts.setdefault(row["game"], {})[row["search"]] = row["nodes"]
    assert counts == SIGNATURE
    assert found["nodes"] == int(nodes) == sum(row["nodes"] for row in found["searches"])
    assert all(row["seconds"] > 0 for row in [found, *found["searches"]])
    assert (unit, int(speed) > 0, rate) == ("nodes", True, "nps")


def test_one_game_alone():
    assert {row["search"]: row["nodes"] for row in tilefish_json("bench chess")["searches"]} == SIGNATURE["chess"]
