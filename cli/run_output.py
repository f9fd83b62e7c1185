"""Shows a run while it plays, and its standings afterwards."""

from __future__ import annotations

import sys
import time
from collections import Counter
from collections.abc import Callable
from datetime import timedelta
from typing import TYPE_CHECKING, Self

import click

from tilefish.arena.flags import Flags, make_run
from tilefish.arena.game_record import GameRecord
from tilefish.arena.pairing.knockout import Knockout
from tilefish.arena.records import figures
from tilefish.arena.run import Run
from tilefish.arena.settings import Settings
from tilefish.arena.statistics.ranking import Row
from tilefish.arena.statistics.standings import Standings
from tilefish.cli.columns import columns, labelled
from tilefish.cli.output import FAILED, SECONDS_BETWEEN_LINES, print_json, warn
from tilefish.engine.errors import RunError

if TYPE_CHECKING:
    from rich.live import Live

SECONDS_BETWEEN_TABLES = 0.5
FORFEITS_SHOWN = 3  # of each kind; the journal has them all
WIDEST_CROSSTABLE = 12
SHORT_TIEBREAKS = {"Sonneborn-Berger": "SB"}


def conditions_of(settings: Settings) -> dict[str, str]:
    """What was played, for a summary."""
    return {"Game": settings.game.title, "Limits": settings.limits_in_words}


def standings_lines(standings: Standings, crosstable: bool = True, settings: Settings | None = None) -> list[str]:
    names, conditions = standings.names, conditions_of(settings) if settings else {}
    if len(names) == 2:
        heading = f"{names[0]} against {names[1]}: {figures.record(standings.total(0))}"
        texts = figures.match_figures(standings.counts, standings.sprt) | figures.run_figures(standings)
        if standings.anchor:
            rated = (f"{names[row.place]} {_rating(standings, row)}" for row in standings.table())
            texts = {"Ratings": ", ".join(rated)} | texts
        return [heading, *labelled(conditions | texts), *figures.forfeits(standings)]
    rankings = standings.rankings()
    lines = _bracket_lines(standings, standings.event) if isinstance(standings.event, Knockout) and crosstable else []
    for group, ranking in enumerate(rankings, 1):
        lines += [f"Group {group}"] * (len(rankings) > 1) + [*_ranking_lines(standings, ranking, crosstable), ""]
    return [*lines, *labelled(conditions | figures.run_figures(standings)), *figures.forfeits(standings)]


def _bracket_lines(standings: Standings, event: Knockout) -> list[str]:
    names, lines = standings.names, []
    for number, meetings in enumerate(event.rounds, 1):
        lines.append("Final" if number == event.total_rounds else f"Round {number}")
        for meeting in meetings:
            if meeting.second is None:
                lines.append(f"  {names[meeting.first]} has a bye")
                continue
            score = "-".join(map(figures.points, meeting.points))
            note = ", the higher seed wins" * (meeting.winner is not None and meeting.leader is None)
            lines.append(f"  {names[meeting.first]} {score} {names[meeting.second]}{note}")
    return [*lines, ""]


def _ranking_lines(standings: Standings, ranking: list[Row], crosstable: bool) -> list[str]:
    opponents = [row.place for row in ranking] if crosstable and len(ranking) <= WIDEST_CROSSTABLE else []
    merit = ["Points", SHORT_TIEBREAKS.get(standings.tiebreak_name, standings.tiebreak_name)] * standings.by_points
    rows: list[list[object]] = [["#", "Engine", *merit, "Elo", "Games", "Won", "Drawn", "Lost", "Score"]]
    rows[0] += [f"v {rank}" for rank in range(1, len(opponents) + 1)]
    for row in ranking:
        place, total = row.place, standings.total(row.place)
        tallies = [standings.between(place, opponent) for opponent in opponents]
        merit = [figures.points(row.points), figures.points(row.tiebreak)] * standings.by_points
        rows.append([row.rank, standings.names[place], *merit, _rating(standings, row), total.games, *total[::-1]])
        rows[-1] += [figures.percent(total.score), *(f"{tally.score:.0%}" if tally.games else "." for tally in tallies)]
    return columns(rows, left=1)


def _rating(standings: Standings, row: Row) -> str:
    """One from the mean has its sign."""
    return figures.signed(*row.rating).removeprefix("+" if standings.anchor else "")


def show_standings(standings: Standings, as_json: bool, settings: Settings | None = None) -> None:
    if as_json:
        print_json(standings.as_json())
    else:
        click.echo("\n".join(standings_lines(standings, settings=settings)))
    for warning in standings.warnings():
        warn(warning)


class RunProgress:
    """A live table on a terminal, an occasional plain line otherwise."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._live: Live | None = None
        self._start = self._last_shown = time.perf_counter()
        self._forfeits: Counter[str] = Counter()

    def __enter__(self) -> Self:
        if sys.stderr.isatty():
            from rich.console import Console
            from rich.live import Live

            console = Console(stderr=True, markup=False, emoji=False, highlight=False)
            self._live = Live(console=console, auto_refresh=False, transient=True, redirect_stdout=False)
            self._live.start()
            self._live.update("Playing the first game...", refresh=True)
            self._last_shown -= SECONDS_BETWEEN_TABLES
        return self

    def __exit__(self, *_: object) -> None:
        if self._live:
            self._live.stop()

    def on_game(self, game: GameRecord) -> None:
        """Warns of the first few forfeits of each kind, and shows the standings if that is due."""
        if game.is_forfeit and self._forfeits[game.termination] < FORFEITS_SHOWN:
            self._forfeits[game.termination] += 1
            warn(f"game {game.number}, {game.white} against {game.black}: {game.reason}")
        if time.perf_counter() - self._last_shown < (SECONDS_BETWEEN_TABLES if self._live else SECONDS_BETWEEN_LINES):
            return
        standings = self._run.standings
        if self._live:
            from rich.console import Group
            from rich.progress_bar import ProgressBar

            table = "\n".join([*standings_lines(standings, crosstable=False), "", self._games_and_eta()])
            bar = ProgressBar(self._run.total_games, standings.games, width=60)
            self._live.update(Group(table, bar) if self._run.settings.games else table, refresh=True)
        else:
            score = [figures.record(standings.total(0))] if len(standings.names) == 2 else []
            llr = [f"LLR {standings.llr:.2f}"] if standings.sprt else []
            print(", ".join([self._games_and_eta(), *score, *llr]), file=sys.stderr, flush=True)
        self._last_shown = time.perf_counter()

    def _games_and_eta(self) -> str:
        standings, total = self._run.standings, self._run.total_games
        guesses = [total - standings.games] if total else []
        if standings.sprt and (llr := standings.llr) and abs(llr) > 0.5:
            # If the LLR keeps its drift.
            guesses.append(round(standings.games * (standings.sprt.bounds[llr > 0] / llr - 1)))
        text = f"{standings.games:,} of {total:,} games" if total else f"{standings.games:,} games"
        if standings.event:
            text = f"round {len(standings.event.rounds)} of {standings.event.total_rounds}, {text}"
        if not guesses:
            return text
        seconds_a_game = (time.perf_counter() - self._start) / (standings.games - self._run.resumed_games)
        return f"{text}, about {timedelta(seconds=round(max(min(guesses), 0) * seconds_a_game))} left"


def play_and_show(
    settings: Settings,
    flags: Flags,
    show: Callable[[Standings, bool, Settings], None] = show_standings,
    on_count: Callable[[GameRecord], None] = lambda game: None,
) -> None:
    """What was played is shown after Ctrl-C or a failure too."""
    run = make_run(settings, flags, warn)
    run.on_count = on_count
    try:
        with RunProgress(run) as progress:
            run.play(progress.on_game)
    except (KeyboardInterrupt, RunError):
        if run.standings.games:
            show(run.standings, flags["as_json"], run.settings)
        raise
    show(run.standings, flags["as_json"], run.settings)
    if settings.sprt and run.standings.verdict != "H1":
        click.get_current_context().exit(FAILED)
