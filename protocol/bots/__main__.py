"""What `bot=FILE:FUNCTION` starts, with the file and the function as its arguments."""

import os
import sys
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import NoReturn

from tilefish.engine.errors import InputError, quoted, suggestion
from tilefish.protocol import pipes
from tilefish.protocol.bots.serving import serve_bot
from tilefish.protocol.bots.session import ending_on_failure


def main(path: str, function: str) -> NoReturn:
    pipes.keep_private()
    with ending_on_failure():
        names = vars(_import(os.path.abspath(path)))
        if not callable(names.get(function)):
            raise InputError(f"{path} has no function {quoted(function)}{suggestion(function, names)}")
        serve_bot(names[function], f"{os.path.basename(path)}:{function}", choose_setup=names.get("choose_setup"))


def _import(path: str) -> ModuleType:
    """As a script would run, with its folder on the path; but not as `__main__`."""
    sys.argv[:] = [path]
    sys.path.insert(0, os.path.dirname(path))
    name = os.path.splitext(os.path.basename(path))[0]
    module = ModuleType(f"{name}_bot" if name in sys.modules else name)
    module.__file__, sys.modules[module.__name__] = path, module
    SourceFileLoader(module.__name__, path).exec_module(module)
    return module


if __name__ == "__main__":
    main(*sys.argv[1:])
