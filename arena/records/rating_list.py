"""What `stats --out` writes for several runs and files: the report, the standings and all their games."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from tilefish.arena.game_record import GameRecord
from tilefish.arena.outcomes import Outcome
from tilefish.arena.pgn.reader import PgnGame, tag_of, tokens
from tilefish.arena.pgn.writer import write_game
from tilefish.arena.records.played_games import PlayedGame, from_pgn, from_record, rules_of_run, rules_under
from tilefish.arena.records.report import write_report
from tilefish.arena.records.report.conditions import conditions_of
from tilefish.arena.records.sources import Source, pgn_games
from tilefish.arena.records.standings_csv import render_standings
from tilefish.arena.records.stored_results import StoredResults
from tilefish.arena.records.stored_run import JOURNAL, PGN, REPORT, RUN, STANDINGS
from tilefish.arena.statistics.standings import Standings
from tilefish.engine.board import Board
from tilefish.engine.errors import InputError
from tilefish.engine.files.writing import locked_folder, replace_file

USUAL_PGN_GAME = "chess"  # of one with no Variant tag
SOURCES_DESCRIBED = 50


def publish(
    folder: str, results: StoredResults, standings: Standings, rules_file: str | None, progress: Callable[[int], None]
) -> None:
    """It replaces an earlier list, and nothing else."""
    games = _Games(results, rules_file)
    with locked_folder(folder):
        _refuse_to_overwrite(folder, results.sources)
        write_report(os.path.join(folder, REPORT), standings, games.played(progress), _conditions(results))
        replace_file(os.path.join(folder, STANDINGS), [render_standings(standings)])
        replace_file(os.path.join(folder, PGN), games.texts())


@dataclass(frozen=True)
class _Unplayable(PlayedGame):
    """Its result counts, though our rules cannot follow it."""

    fault: str = ""

    def board(self, ply: int | None = None) -> Board:
        raise InputError(self.fault)


class _Games:
    """Those that count, source by source."""

    def __init__(self, results: StoredResults, rules_file: str | None) -> None:
        self._results, self._rules_of = results, rules_under(rules_file)
        self._rules = {each: rules_of_run(each.path, each.run, rules_file) for each in results.sources if each.run}
        for source in results.sources:
            if source.is_bare_journal:
                raise InputError(f"--out needs the {RUN} beside {source.path}, which says what game was played")
            if not os.path.isfile(source.path) and not source.run:
                raise InputError(f"--out reads {source.path} again, so it must be a file and not a pipe")

    def played(self, progress: Callable[[int], None]) -> Iterator[PlayedGame]:
        for count, game in enumerate(game for source in self._results.sources for game in self._played(source)):
            progress(count)
            yield game

    def texts(self) -> Iterator[str]:
        """Other people's games stay as they were written, but for the number that says which make a pair."""
        for source, before in self._results.numbers_before.items():
            if not source.run:
                yield from (_renumbered(text, before + outcome.number) for outcome, _, text in self._written(source))
                continue
            tags = source.run.tags
            for record in self._records(source):
                try:
                    yield write_game(self._rules[source], tags, record._replace(number=before + record.number))
                except InputError as error:
                    raise InputError(f"{os.path.join(source.path, JOURNAL)}, game {record.number}: {error}") from None

    def _played(self, source: Source) -> Iterator[PlayedGame]:
        yield from (from_record(self._rules[source], record) for record in self._records(source))
        for outcome, record, text in self._written(source):
            try:
                game = from_pgn(record, text, USUAL_PGN_GAME, self._rules_of, lambda message: None)
            except InputError as error:
                moves = [move for _, move in record.moves]
                game = _Unplayable("", "", moves, outcome.result, termination=outcome.termination, fault=str(error))
            yield replace(game, white=outcome.white, black=outcome.black)

    def _records(self, source: Source) -> Iterator[GameRecord]:
        records = source.run.games(source.path) if source.run else ()
        return (record for record in records if self._results.counts(source, record))

    def _written(self, source: Source) -> Iterator[tuple[Outcome, PgnGame, str]]:
        counted = {place: outcome for place, outcome in source.pgn_outcomes if self._results.counts(source, outcome)}
        for place, (record, text) in enumerate(pgn_games(source.path) if counted else ()):
            if place in counted:
                yield counted[place], record, text


def _renumbered(text: str, number: int) -> str:
    tags = [token for token in tokens(text) if token["tag"]]
    kept = "".join(f"{tag[0]}\n" for tag in tags if tag_of(tag)[0].lower() != "gamenumber")
    return f'{kept}[GameNumber "{number}"]\n\n{text[tags[-1].end() :].strip()}\n\n'


def _conditions(results: StoredResults) -> dict[str, str]:
    conditions = {"Left out": ", ".join(sorted(results.excluded))} if results.excluded else {}
    for number, source in enumerate(results.sources, 1):
        label = f"Source {number}" if len(results.sources) > 1 else "Source"
        conditions[label] = os.path.basename(os.path.abspath(source.path))
        if source.run and number <= SOURCES_DESCRIBED:
            conditions |= {f"{label}: {key}": text for key, text in conditions_of(source.run.settings).items()}
    return conditions


def _refuse_to_overwrite(folder: str, sources: list[Source]) -> None:
    held = {name for name in (RUN, JOURNAL, PGN, REPORT, STANDINGS) if os.path.exists(os.path.join(folder, name))}
    if held & {RUN, JOURNAL}:
        raise InputError(f"{folder} holds a run; choose another --out")
    if PGN in held and any(os.path.samefile(os.path.join(folder, PGN), source.path) for source in sources):
        raise InputError(f"--out would replace {os.path.join(folder, PGN)}, which is being read; choose another")
    if held and not {REPORT, STANDINGS} <= held:
        raise InputError(f"{folder} holds a {min(held)} that is not of a rating list; choose another --out")
