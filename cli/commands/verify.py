from collections.abc import Callable
from contextlib import ExitStack, closing
from typing import Any

import click

from tilefish.arena.books.book import Opening
from tilefish.arena.engines.log import TrafficLog
from tilefish.arena.engines.players import named_apart, parse_player
from tilefish.arena.engines.pool import start_engine
from tilefish.arena.flags import MAX_GAMES, Flags
from tilefish.arena.verify.cases import read_cases
from tilefish.arena.verify.comparison import Difference
from tilefish.arena.verify.gaps import gaps
from tilefish.arena.verify.protocol_check import ProtocolCheck
from tilefish.arena.verify.rules_check import RulesCheck
from tilefish.arena.verify.subject import Subject
from tilefish.cli import options
from tilefish.cli.columns import labelled
from tilefish.cli.output import FAILED, Progress, print_json, wants_colour, warn
from tilefish.cli.param_types import SECONDS, whole
from tilefish.engine.errors import InputError
from tilefish.engine.game import Game
from tilefish.engine.perft.counting import MAX_DEPTH
from tilefish.engine.perft.suites import builtin_suite, read_suite
from tilefish.engine.view import draw_text
from tilefish.protocol.client.session import Client

RULES_FLAGS = ("seconds", "games", "depth", "suite", "fen", "setups", "moves", "seed")


@click.command("verify")
@options.game_argument
@click.option("--engine", required=True, metavar="SPEC", help="The engine to check, such as 'cmd=./engine'.")
@click.option("--protocol", is_flag=True, help="Check how it speaks UGI or UCI, instead of its rules.")
@click.option(
    "--seconds", type=SECONDS, metavar="S", help="How long to compare.  [default: 15, or what the cases need]"
)
@whole("--games", 0, MAX_GAMES, "At most so many random games.")
@whole("--depth", 1, MAX_DEPTH, "The deepest perft.", 8)
@click.option("--suite", metavar="FILE", help="Start from a suite's positions, instead of the built-in ones.")
@options.position_options
@options.rules_file_option
@whole("--seed", -(2**63), 2**64, "Varies the random games.", 0)
@click.option("--timeout", type=SECONDS, default=10.0, metavar="SECONDS", show_default=True, help="For each answer.")
@click.option("--log", metavar="FILE", help="Add all that the engine hears and says to a file.")
@options.json_option
@click.pass_context
def command(ctx: click.Context, /, game: Game, engine: str, protocol: bool, log: str | None, **flags: Any) -> None:
    """Check another engine's moves, counts, FENs, turns and results against Tilefish's.

    It needs 'go perft' or 'query moves'. A difference is followed down to one position.

    \b
    Example:
      tilefish verify chess --engine cmd=stockfish
      tilefish verify iro --engine "cmd='python my_engine.py'" --protocol
    """
    (player,) = named_apart([parse_player(engine)])
    with ExitStack() as stack:
        traffic = None if log is None else stack.enter_context(closing(TrafficLog(log)))

        def start() -> Client:
            listener = traffic.for_process(player.name) if traffic else None
            return start_engine(player, game, flags["timeout"], listener)

        if protocol:
            options.refuse_given("does not go with --protocol", *RULES_FLAGS)
            player.command()  # a program that is not there is bad input, not a failed check
        is_sound = (_check_protocol if protocol else _check_rules)(game, start, flags)
        if traffic:
            traffic.check()
    if not is_sound:
        ctx.exit(FAILED)


def _check_protocol(game: Game, start: Callable[[], Client], flags: Flags) -> bool:
    steps = []
    for step in ProtocolCheck(game, start, flags["timeout"]).steps():
        steps.append(step)
        if not flags["as_json"]:
            mark = "ok  " if step.problem is None else "FAIL" if step.required else "warn"
            click.echo(f"{mark}  {step.name}" + (f": {step.problem}" if step.problem else ""))
    failures = sum(step.required and step.problem is not None for step in steps)
    if flags["as_json"]:
        print_json({"ok": not failures, "steps": [step.as_json() for step in steps]})
    else:
        click.echo(f"{failures} of {len(steps)} steps failed." if failures else "Every required step passed.")
    return not failures


def _check_rules(game: Game, start: Callable[[], Client], flags: Flags) -> bool:
    has_position = flags["fen"] is not None or flags["setups"] or flags["moves"]
    if has_position and flags["suite"] is not None:
        raise InputError("give --suite or a position, not both")
    if flags["suite"] is not None:
        roots = [Opening(entry.fen) for entry in read_suite(flags["suite"], game, warn)]
    else:
        board = options.make_board(game, flags["fen"], flags["setups"], flags["moves"])
        roots = [Opening(board.root_fen, tuple(board.moves))]
    is_own_choice = not has_position and flags["suite"] is None
    is_built_in = is_own_choice and game.rules_file is None  # the built-in suite and cases have the built-in pieces
    if is_built_in:
        roots += [Opening(entry.fen) for entry in builtin_suite(game)]
    cases = read_cases(game)
    with closing(Subject(game, start, flags["timeout"])) as subject, Progress("seconds") as progress:
        check = RulesCheck(subject, roots, cases if is_built_in else [], is_own_choice, flags["seed"], flags["depth"])
        difference = check.run(flags["seconds"], flags["games"], progress.update)
    used = ["go perft"] * subject.has_perft + [f"query {question}" for question in sorted(subject.queries)]
    why_left = "a difference ended the check" if difference else "the time was up; leave out --seconds to try them all"
    if not is_built_in:
        why_left = "they are left out when you give a position, a suite or a roster"
    unchecked = gaps(subject, check, len(cases), why_left)
    if flags["as_json"]:
        work = {"positions": check.positions, "games": check.games, "nodes": check.nodes, "used": used}
        reach = {"cases": check.cases_done, "unchecked": [gap._asdict() for gap in unchecked]}
        print_json({"ok": not difference} | work | reach | (difference.as_json() if difference else {}))
    elif difference:
        _show(difference)
    else:
        click.echo(
            f"No difference in {check.positions:,} positions, {check.games:,} random games and {check.nodes:,} "
            f"counted nodes, through {', '.join(used)}."
        )
        if cases and check.cases_done == len(cases):
            click.echo(f"All {len(cases):,} rule cases were played, for both players.")
        if unchecked:
            click.echo("\n".join(["", "Not checked:", *(f"  {line}" for line in labelled(dict(unchecked)))]))
    return not difference


def _show(difference: Difference) -> None:
    board = difference.board
    click.echo(f"The engine differs from Tilefish here: {difference.message}\n")
    click.echo(draw_text(board, wants_colour()), color=True)
    texts = {
        "From": board.root_fen if board.ply else "",
        "Moves": " ".join(board.moves),
        "FEN": board.fen(),
        "Missing": " ".join(difference.missing),
        "Extra": " ".join(difference.extra),
        "Repeated": " ".join(difference.duplicates),
        "Hint": difference.hint,
        "Rule": difference.rule and f"this case is about: {difference.rule}",
    }
    click.echo("\n".join(["", *labelled({label: text for label, text in texts.items() if text})]))
