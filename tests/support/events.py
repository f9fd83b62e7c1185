"""The commands of a Swiss and a knockout whose games are quick, and the same every time."""

import os

IS_SOAK = os.environ.get("TILEFISH_SOAK", "1") != "1"  # every resumption starts each player again
FIELDS = {"swiss": (33 if IS_SOAK else 11, "--rounds=3", "--games=2"), "knockout": (13 if IS_SOAK else 9, "--games=4")}
KILLS = 20 if IS_SOAK else 6


def event(form):
    players, *flags = FIELDS[form]
    engines = [f"--engine=name=e{place} nodes={20 + 13 * place % 33}" for place in range(players)]
    return ["tournament", "iro", f"--format={form}", *engines, "--each=option.Hash=1", *flags, "--keep-going", "--json"]
