"""The `tilefish` program: finds the command, and turns what goes wrong into a line and an exit status."""

import inspect
import os
import pkgutil
import re
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn, TypeVar

import click

from tilefish.cli import commands, system
from tilefish.cli.other_managers import OURS
from tilefish.cli.output import BAD_INPUT, BROKEN_PIPE, FAILED, INTERRUPTED, complain
from tilefish.engine.errors import InputError, RunError, quoted, suggestion
from tilefish.engine.version import VERSION

C = TypeVar("C", bound=click.Command)

PATH_METAVARS = ("FILE", "[FILE]", "[FILE]...", "DIR")


def _with_example_last(command: C) -> C:
    """A docstring ends with an example, which click would print above the options."""
    found = re.search(r"\n\n\x08\nExamples?:", text := inspect.cleandoc(command.help or ""))
    if found and not command.epilog:
        command.help, command.epilog = text[: found.start()], text[found.start() + 2 :]
    return command


def _with_paths_expanded(command: C) -> C:
    """A shell leaves the `~` of `--out=~/run` alone, and never sees one in `--config`."""
    for parameter in command.params:
        if parameter.metavar in PATH_METAVARS and parameter.type is click.STRING:
            parameter.type = click.types.FuncParamType(os.path.expanduser)
    return command


class Commands(click.Group):
    """Each file of `commands` that defines `command` is one, and is imported only when it is wanted."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        """From the files' names, without importing them."""
        return sorted(module.name for module in pkgutil.iter_modules(commands.__path__) if module.name[0] != "_")

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """Imports the command's file; None if there is none."""
        if cmd_name not in self.list_commands(ctx):
            return None
        command = getattr(import_module(f"{commands.__name__}.{cmd_name}"), "command", None)
        return command and _with_paths_expanded(_with_example_last(command))

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Other managers have no commands, so their users may begin with a flag."""
        if args and args[0].startswith("-") and args[0].lstrip("-") in OURS:
            raise InputError(
                f"a command comes first, as in 'tilefish match chess'; then use {OURS[args[0].lstrip('-')]}"
            )
        return super().parse_args(ctx, args)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """Matches in any letter case, and suggests the nearest name for an unknown one."""
        command = self.get_command(ctx, args[0].lower())
        if command is None and not ctx.resilient_parsing:
            ctx.fail(f"unknown command {quoted(args[0])}{suggestion(args[0], self.list_commands(ctx))}")
        return args[0].lower(), command, args[1:]

    def invoke(self, ctx: click.Context) -> Any:
        """Gives Ctrl-C and a closed pipe a shell's exit statuses, where click would exit with 1."""
        try:
            result = super().invoke(ctx)
            sys.stdout.flush()
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)
        except OSError as error:
            if not system.is_closed_pipe(error):
                raise
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(BROKEN_PIPE)
        return result


@_with_example_last
@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(VERSION, message="Tilefish %(version)s")
def tilefish() -> None:
    """An engine, a referee and a board for Iro, LinkIt!, Sitrang, Gryphon Chess and chess.

    \b
    Example:
      tilefish match iro
    """


def run(arguments: Sequence[str] | None = None) -> int:
    """Runs a command line and returns its exit status. A command sets one by `ctx.exit` or `sys.exit`."""
    try:
        status = tilefish.main(arguments, prog_name="tilefish", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return 0
    except click.UsageError as error:
        hint = f"\nTry '{error.ctx.command_path} --help'." if error.ctx else ""
        return _complain(error.format_message() + hint, BAD_INPUT)
    except click.ClickException as error:
        return _complain(error.format_message(), error.exit_code)
    except InputError as error:
        return _complain(str(error), BAD_INPUT)
    except RunError as error:
        return _complain(str(error), FAILED)
    except MemoryError:
        return _complain("out of memory", FAILED)
    except OSError as error:
        return _complain(f"{error.filename}: {error.strerror}" if error.filename else str(error), FAILED)
    except (KeyboardInterrupt, click.Abort):
        return INTERRUPTED
    return status if isinstance(status, int) else 0


def _complain(message: str, status: int) -> int:
    complain("error", message)
    return status


def main() -> NoReturn:
    system.prepare_terminal()
    sys.exit(run())
