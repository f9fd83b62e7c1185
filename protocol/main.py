"""The `tilefish-engine` program. Managers start it thousands of times, so it imports as little as it can."""

import gc
import sys
from typing import NoReturn

from tilefish.protocol.system import exit_on_ctrl_c

BAD_INPUT = 2
USAGE = """\
Usage: tilefish-engine [--game NAME]

  Speaks UGI, UCI or XBoard's protocol on standard input and output, as the first
  greeting (ugi, uci or xboard) says. Type 'help' for the commands.

  Example:
    echo 'go depth 5' | tilefish-engine"""


def _game_from(arguments: list[str]) -> str | None:
    from tilefish.engine.errors import InputError
    from tilefish.engine.games import canonical_name

    match [part for argument in arguments for part in argument.split("=", 1)]:
        case []:
            return None
        case ["--game", name]:
            return canonical_name(name)
    raise InputError(f"the only option is '--game NAME', not {' '.join(arguments)!r}")


def main() -> NoReturn:
    exit_on_ctrl_c()
    gc.disable()  # until start-up is over; it makes no garbage
    from tilefish.engine.errors import InputError
    from tilefish.engine.version import VERSION
    from tilefish.protocol.command_loop import serve

    arguments = sys.argv[1:]
    if arguments in (["--help"], ["-h"], ["--version"]):
        print(f"Tilefish {VERSION}" if arguments == ["--version"] else USAGE)
        sys.exit(0)
    try:
        game_name = _game_from(arguments)
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
    serve(game_name)


if __name__ == "__main__":
    main()
