"""What the engine tells XBoard about itself."""

from collections.abc import Iterable

from tilefish.engine.version import VERSION
from tilefish.protocol.options import Option, find_option

FEATURES = (
    "ping=1 setboard=1 playother=1 usermove=1 highlight=1 analyze=1 memory=1 smp=1 reuse=1 "
    "sigint=0 sigterm=0 colors=0 draw=0 nps=0 name=0"
)
# The others have commands of their own.
OFFERED_OPTIONS = ("Search", "MultiPV", "Move Overhead", "Seed", "Skill Level", "Roster", "EvalFile")
START_OPTION = "Position"


def feature_lines(variants: Iterable[str]) -> list[str]:
    listed = ",".join(sorted(variants, key=lambda variant: variant != "normal"))
    options = [*(_declare(find_option(name)) for name in OFFERED_OPTIONS), f"{START_OPTION} -string "]
    return [
        f'feature done=0 myname="Tilefish {VERSION}" variants="{listed}" {FEATURES}',
        *(f'feature option="{option}"' for option in options),
        "feature done=1",
    ]


def _declare(option: Option) -> str:
    if option.kind == "spin":
        return f"{option.name} -spin {option.default} {option.least} {option.most}"
    if option.kind == "combo":
        choices = (f"*{choice}" if choice == option.default else choice for choice in option.choices)
        return f"{option.name} -combo {' /// '.join(choices)}"
    return f"{option.name} -file "
