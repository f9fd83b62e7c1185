"""Points those who come from fastchess or cutechess-cli to our flags."""

import re
from itertools import takewhile

import click

from tilefish.cli.system import command_line
from tilefish.engine.errors import InputError, quoted

WITH_WORDS = ("--engine", "--each")
OURS = {
    "engine": '--engine "name=new cmd=./new", with its words in quotes',
    "each": '--each "tc=10+0.1 option.Hash=16", with its words in quotes',
    "rounds": "--games, which counts the games of each pairing: twice as many as their rounds",
    "games": "--games, which counts all the games of each pairing",
    "repeat": "no flag: every opening is played with both colours",
    "recover": "no flag: an engine that has crashed is restarted; see also --keep-going",
    "openings": "--book FILE, with --book-plies and --seed",
    "pgnout": "--out DIR, which holds games.pgn",
    "epdout": "--out DIR; games.jsonl has each game's moves",
    "sprt": "--sprt ELO0,ELO1, with --alpha, --beta and --sprt-model",
    "resign": "--win-score CP, with --win-plies",
    "draw": "--draw-score CP, with --draw-plies and --draw-after",
    "maxmoves": "--max-plies, which counts both players' moves",
    "tournament": "'tilefish tournament GAME --format FORMAT'",
    "variant": "the game's name, as in 'tilefish match chess'",
    "srand": "--seed",
    "use-affinity": "--affinity",
    "debug": "--log FILE",
    "log": "--log FILE",
    "config": "--config FILE, in TOML; the same command with --out DIR resumes a run",
    "autosaveinterval": "--out DIR, which keeps every game as it ends",
    "ratinginterval": "no flag: the standings are shown as they change",
    "report": "no flag: a match's figures always rest on pairs",
    "concurrency": "--concurrency",
}

_KEY_AND_VALUE = re.compile(r"[A-Za-z][^=\s]*=")


class ContestCommand(click.Command):
    """One that people may give another manager's flags."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """If the command line is refused for one of their habits, the error says so."""
        typed = list(args)
        try:
            return super().parse_args(ctx, args)
        except (click.UsageError, InputError) as error:
            flags = {flag for parameter in self.get_params(ctx) for flag in parameter.opts}
            if hint := _their_flag(typed, flags) if isinstance(error, click.NoSuchOption) else _loose_words(typed):
                raise InputError(hint) from None
            raise


def _their_flag(typed: list[str], our_flags: set[str]) -> str | None:
    for flag in (word.partition("=")[0] for word in typed):
        if flag.startswith("-") and flag not in our_flags and (ours := OURS.get(flag.lstrip("-"))):
            return f"{flag} is a flag of fastchess or cutechess-cli; use {ours}"
    return None


def _loose_words(typed: list[str]) -> str | None:
    """For KEY=VALUE words that follow a flag one by one."""
    for place, flag in enumerate(typed):
        words = list(takewhile(_KEY_AND_VALUE.match, typed[place + 1 :]))
        if flag in WITH_WORDS and len(words) > 1:
            return f"{flag} takes all its words in one pair of quotes: {flag} {command_line([' '.join(words)])}"
        if flag == "--sprt" and words:
            return f"{quoted(words[0])} is how fastchess and cutechess-cli have it; use {OURS['sprt']}"
    return None
