"""The results in what was kept: a run's folder, a journal, or anyone's PGN."""

import os
import unicodedata
from collections.abc import Callable, Iterable, Iterator

from tilefish.arena.engines.players import MAX_NAME_LENGTH
from tilefish.arena.game_record import GameRecord
from tilefish.arena.outcomes import Outcome, pair_of
from tilefish.arena.pgn.reader import MAX_PGN_BYTES, MAX_PGN_LINES, PgnGame, parse_game, split_games
from tilefish.arena.pgn.terminations import termination_of
from tilefish.arena.records.journal import read_journal
from tilefish.arena.records.stored_run import JOURNAL, RUN, read_run
from tilefish.arena.settings import MAX_PLAYERS
from tilefish.engine.errors import InputError
from tilefish.engine.files.lines import in_file, numbered_lines
from tilefish.engine.files.printable import printable
from tilefish.engine.game import Warn

LEAST_PAIRED_SHARE = 0.9  # below it, figures from pairs would leave too many games out
NAMELESS = {"", "?"}
CONFLICTS_SHOWN = 5


class Source:
    """A file is read at once, and a run each time that its games are asked for."""

    def __init__(self, path: str, warn: Warn, progress: Callable[[int], None]) -> None:
        if os.path.basename(path) in (RUN, JOURNAL):
            beside = os.path.dirname(path) or "."
            path = beside if os.path.exists(path) and os.path.exists(os.path.join(beside, RUN)) else path
        self.path, self.run = path, read_run(path) if os.path.isdir(path) else None
        self.is_bare_journal = path.lower().endswith(".jsonl") and os.path.isfile(path)
        self.pgn_outcomes = [] if self.run or self.is_bare_journal else _read_pgn(path, warn, progress)
        self._outcomes = [outcome for _, outcome in self.pgn_outcomes]
        if self.is_bare_journal:
            self._outcomes = sorted(game.outcome() for game in read_journal(path))
        players = (name for game in self._outcomes for name in (game.white, game.black))
        self.names = dict.fromkeys(self.run.names if self.run else players).keys()
        if not self.names:
            raise InputError(f"{path} holds no finished game between two named players")
        check_players(path, len(self.names))

    def outcomes(self) -> Iterable[Outcome]:
        """Those of a run's withdrawn engines too."""
        return (game.outcome() for game in self.run.games(self.path)) if self.run else self._outcomes


def are_mostly_paired(games: int, single_games: int) -> bool:
    return single_games <= max((1 - LEAST_PAIRED_SHARE) * games, 1)


def check_players(path: str, players: int) -> None:
    if players > MAX_PLAYERS:
        raise InputError(f"{path} has more than the limit of {MAX_PLAYERS:,} players")


class _Names(dict[str, str]):
    """Each player's name, by how the file writes it. One player too many is refused at once, however long the file."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._players: set[str] = set()

    def __missing__(self, written: str) -> str:
        name = self[written] = unicodedata.normalize("NFC", printable(written[:MAX_NAME_LENGTH]))
        self._players |= {name} - NAMELESS
        check_players(self._path, len(self._players))
        return name


def _read_pgn(path: str, warn: Warn, progress: Callable[[int], None]) -> list[tuple[int, Outcome]]:
    """The games that count, each after its place in the file."""
    entries: list[tuple[int, str, int, Outcome]] = []
    names, left_out, conflicts = _Names(path), 0, 0
    for place, (game, text) in enumerate(pgn_games(path)):
        progress(place)
        white, black = (names[game.tags.get(side, "")] for side in ("white", "black"))
        if game.result == "*" or white == black or {white, black} & NAMELESS:
            left_out += 1
            continue
        if game.closing_result not in ("*", game.result) and (conflicts := conflicts + 1) <= CONFLICTS_SHOWN:
            warn(
                f"{path}, line {game.line}: game {place + 1:,}, {white} against {black}, has the "
                f"Result tag {game.result} but its moves end in {game.closing_result}; the tag is counted"
            )
        fen, stated = game.tags.get("fen", ""), game.tags.get("gamenumber", "")
        moves = [move for _, move in game.moves]
        termination = termination_of(game.tags, text)
        record = GameRecord(0, white, black, fen if moves else str(game.line), moves, game.result, termination)
        if stated.isascii() and stated.isdigit() and len(stated) < 20:
            entries.append((int(stated), f"pair {pair_of(int(stated))}", place, record.outcome()))
        else:
            # fastchess gives both games of a pair one Round; other managers only give them one opening.
            bond = fen or f"round {game.tags.get('round', '?').strip('?-') or game.line}"
            entries.append((0, bond, place, record.outcome()))
    if conflicts > CONFLICTS_SHOWN:
        warn(f"{path}: {conflicts:,} games in all have two different results")
    if left_out and entries:
        warn(f"{path}: left out {left_out:,} of its games, for want of a result or of two named players")
    entries.sort(key=lambda entry: entry[0])
    numbered = _numbered([(bond, outcome) for _, bond, _, outcome in entries])
    return [(entry[2], outcome) for entry, outcome in zip(entries, numbered, strict=True)]


def pgn_games(path: str) -> Iterator[tuple[PgnGame, str]]:
    """Each game and its text."""
    try:
        for line, text in split_games(numbered_lines(path, MAX_PGN_BYTES, MAX_PGN_LINES)):
            yield parse_game(line, text), text
    except InputError as error:
        raise in_file(path, error) from None


def _numbered(entries: list[tuple[str, Outcome]]) -> list[Outcome]:
    """Two games with one bond and the colours reversed get the numbers of a pair."""
    waiting: dict[tuple[str, str, str], list[int]] = {}
    numbers = []
    for index, (bond, game) in enumerate(entries):
        if partners := waiting.get((bond, game.black, game.white)):
            numbers.append(partners.pop() + 1)
        else:
            numbers.append(2 * index + 1)
            waiting.setdefault((bond, game.white, game.black), []).append(numbers[-1])
    if not are_mostly_paired(len(entries), sum(map(len, waiting.values()))):
        numbers = [2 * index + 1 for index in range(len(entries))]
    return [game._replace(number=number) for number, (_, game) in zip(numbers, entries, strict=True)]
