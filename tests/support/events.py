"""The commands of a Swiss and a knockout whose games are quick, and the same every time."""

FIELDS = {"swiss": (33, "--rounds=3", "--games=2"), "knockout": (13, "--games=6")}


def event(form):
    players, *flags = FIELDS[form]
    engines = [f"--engine=name=e{place} nodes={20 + 13 * place % 33}" for place in range(players)]
    return ["tournament", "iro", f"--format={form}", *engines, "--each=option.Hash=1", *flags, "--keep-going", "--json"]
