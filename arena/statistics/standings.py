"""The running count of a match or tournament. Adding a game takes constant time, and a few bytes."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from tilefish.arena.outcomes import FORFEITS, TERMINATIONS, UNKNOWN, WHITE_POINTS, Outcome, pair_of
from tilefish.arena.pairing.event import Event
from tilefish.arena.statistics.elo import Estimate, estimate
from tilefish.arena.statistics.groups import connected_groups
from tilefish.arena.statistics.ranking import USUAL_TIEBREAK, Row, merits
from tilefish.arena.statistics.sprt import Sprt

if TYPE_CHECKING:
    from tilefish.arena.statistics.ratings import Rating

PATH_POINTS = 400


class Tally(NamedTuple):
    """One player's games, in the order of the counts that `elo` takes."""

    losses: int
    draws: int
    wins: int

    @property
    def games(self) -> int:
        """Wins, draws and losses together."""
        return sum(self)

    @property
    def points(self) -> float:
        """One for a win, and a half for a draw."""
        return self.wins + self.draws / 2

    @property
    def score(self) -> float | None:
        """The share of the points, from 0 to 1; None with no games."""
        return self.points / self.games if self.games else None

    def as_json(self) -> dict[str, int]:
        """The form that `--json` has in `players` and `crosstable`."""
        return {"wins": self.wins, "draws": self.draws, "losses": self.losses}


class Pairing:
    """For the one of the two players who was named first."""

    def __init__(self) -> None:
        self.games = [0] * 3
        self.pairs = [0] * 5
        self.unpaired = [0] * 3


class Standings:
    """Running totals of a run's games. A player is known by its place in `names`."""

    def __init__(self, names: Sequence[str], sprt: Sprt | None = None, event: Event | None = None) -> None:
        self.names = list(names)
        self.sprt, self.event = sprt, event
        self.by_points = True  # else it is a rating list, and each group is ranked by Elo
        self.anchor: tuple[int, float] | None = None  # a place and its Elo; set before the ratings are asked for
        self.games = self.plies = 0
        self.terminations: Counter[str] = Counter()
        self.forfeits: Counter[tuple[str, str]] = Counter()  # by player and termination
        self.overruns: Counter[str] = Counter()  # moves that were late but forgiven, by player
        self.replays = 0
        self._white = [0] * 3
        self._totals = [[0] * 3 for _ in names]
        self._ratings: tuple[int, list[Rating]] | None = None  # and the number of games that they rest on
        self._places = {name: place for place, name in enumerate(names)}
        self._pairings: defaultdict[tuple[int, int], Pairing] = defaultdict(Pairing)
        self._waiting: dict[int, tuple[tuple[int, int], int]] = {}  # the halves of unfinished pairs
        self._distinct: set[int] = set()
        self._path: list[tuple[int, tuple[int, ...]]] = []
        self._path_stride = 1
        self._llr: tuple[list[int], float] = ([], 0.0)

    def add(self, game: Outcome) -> None:
        """A pair is counted once both its games are in, in whichever order they come. Others' games are left out."""
        if game.white not in self._places or game.black not in self._places:
            return
        white, black, points = self._places[game.white], self._places[game.black], WHITE_POINTS[game.result]
        if self.event:
            self.event.add(game.number, white, black, points / 2)
        self.games += 1
        self.plies += game.plies
        self._white[points] += 1
        self._totals[white][points] += 1
        self._totals[black][2 - points] += 1
        self.terminations[game.termination] += 1
        if game.termination in FORFEITS and points != 1:  # other managers may score a loss on time as a draw
            self.forfeits[game.black if points else game.white, game.termination] += 1
        if game.overruns:
            self.overruns += Counter(dict(zip((game.white, game.black), game.overruns, strict=True)))
        self.replays += game.replays
        self._distinct.add(game.fingerprint)
        key, points = ((white, black), points) if white < black else ((black, white), 2 - points)
        pairing = self._pairings[key]
        pairing.games[points] += 1
        partner = self._waiting.pop(pair_of(game.number), None)
        if partner and partner[0] == key:
            pairing.unpaired[partner[1]] -= 1
            pairing.pairs[partner[1] + points] += 1
        else:
            pairing.unpaired[points] += 1
            self._waiting[pair_of(game.number)] = key, points
        if self.sprt and self.games % self._path_stride == 0:
            self._path.append((self.games, tuple(self.counts)))
            if len(self._path) == PATH_POINTS:
                self._path, self._path_stride = self._path[1::2], 2 * self._path_stride

    @property
    def distinct_games(self) -> int:
        """How many differ in their players, start or moves."""
        return len(self._distinct)

    @property
    def single_games(self) -> int:
        """Those that are not one of a pair."""
        return sum(sum(pairing.unpaired) for pairing in self._pairings.values())

    @property
    def white(self) -> Tally:
        """All games, from the side of whoever had White."""
        return Tally(*self._white)

    def between(self, player: int, opponent: int) -> Tally:
        """The player's games against that opponent, with either colour."""
        pairing = self._pairings.get((min(player, opponent), max(player, opponent)))
        counts = pairing.games if pairing else [0] * 3
        return Tally(*(counts if player < opponent else reversed(counts)))

    def total(self, player: int) -> Tally:
        """The player's games against everyone."""
        return Tally(*self._totals[player])

    def pairs_of(self, player: int) -> list[int]:
        """The pentanomial counts against everyone."""
        rows = [
            pairing.pairs if key[0] == player else pairing.pairs[::-1]
            for key, pairing in self._pairings.items()
            if player in key
        ]
        return [sum(column) for column in zip([0] * 5, *rows, strict=True)]

    @property
    def counts(self) -> list[int]:
        """What a match's figures rest on: the first player's pairs, or its games if none are paired."""
        pairs = self.pairs_of(0)
        return pairs if any(pairs) else list(self.total(0))

    @property
    def estimate(self) -> Estimate:
        """The first player's score and Elo, from `counts`."""
        return estimate(self.counts)

    @property
    def llr(self) -> float | None:
        """The SPRT's log-likelihood ratio so far; None without an SPRT."""
        if not self.sprt:
            return None
        if (counts := self.counts) != self._llr[0]:
            self._llr = counts, self.sprt.llr(counts)
        return self._llr[1]

    @property
    def verdict(self) -> str | None:
        """`H0` or `H1` if the SPRT has decided. Later games can undo it."""
        return self.sprt.verdict(self.llr or 0) if self.sprt else None

    def llr_path(self) -> list[tuple[int, float]]:
        """The LLR by the number of games, at no more than `PATH_POINTS` places."""
        assert self.sprt
        earlier = [(games, self.sprt.llr(counts)) for games, counts in self._path if games < self.games]
        return [(0, 0.0), *earlier, (self.games, self.llr or 0)]

    def ratings(self) -> "list[Rating]":
        """By place. They are fitted again only when games have been added."""
        from tilefish.arena.statistics.ratings import fit_ratings  # numpy is slow to import

        if not self._ratings or self._ratings[0] != self.games:
            tallies = {key: (pairing.pairs, pairing.unpaired) for key, pairing in self._pairings.items()}
            self._ratings = self.games, fit_ratings(len(self.names), tallies, self.anchor)
        return self._ratings[1]

    def groups(self) -> list[list[int]]:
        """The places of the players whom games connect. A player with no games is in no group."""
        return connected_groups(self._pairings)

    @property
    def tiebreak_name(self) -> str:
        """Of the first tie-break, which `Row.tiebreak` gives."""
        return self.event.tiebreak_name if self.event else USUAL_TIEBREAK

    def rankings(self) -> list[list[Row]]:
        """The best first: one list by points, or else one for each group by Elo. The order given settles ties."""
        ratings, places = self.ratings(), range(len(self.names))
        won = {(a, b): self.between(a, b).points for pairing in self._pairings for a, b in (pairing, pairing[::-1])}
        merit = merits(len(places), won, self.event)
        if self.by_points:
            groups = [sorted(places, key=merit.__getitem__, reverse=True)]
        else:
            groups = [sorted(group, key=lambda place: -round(ratings[place].elo or 0, 6)) for group in self.groups()]
            groups = groups or [[]]
            groups[-1] += [place for place in places if not any(self._totals[place])]
        return [
            [Row(place, rank, merit[place].points, merit[place].tiebreak, ratings[place]) for rank, place in ranked]
            for ranked in (enumerate(group, 1) for group in groups)
        ]

    def table(self) -> list[Row]:
        """The rankings, one after another."""
        return [row for ranking in self.rankings() for row in ranking]

    def warnings(self) -> list[str]:
        """Why the figures say less than they seem to."""
        found, groups = [self.repetition_warning()], self.groups()
        if len(groups) > 1:
            found.append(
                f"the players fall into {len(groups):,} groups that no game connects, "
                "so ratings compare only within a group"
            )
        if len(self.names) > 2 and any(self.ratings()[group[0]].elo is None for group in groups):
            found.append("the fit of the ratings did not converge, so those that it concerns are left out")
        return [warning for warning in found if warning]

    def repetition_warning(self) -> str | None:
        """None unless some game repeats another move for move."""
        repeats = self.games - self.distinct_games
        if not repeats:
            return None
        return (
            f"{repeats:,} of the {self.games:,} games repeat an earlier one move for move, "
            "so the error bars are too narrow; use more openings"
        )

    def as_json(self) -> dict[str, Any]:
        """The summary that `--json` prints; docs/matches.md lists its keys."""
        summary = {
            "games": self.games,
            "players": [self._player_json(row) for row in sorted(self.table())],
            "groups": [[self.names[place] for place in group] for group in self.groups()],
            "crosstable": self._crosstable(),
            "distinct_games": self.distinct_games,
            "overruns": {name: self.overruns[name] for name in self.names if self.overruns[name]},
            "replays": self.replays,
            "terminations": {kind: count for kind in (*TERMINATIONS, UNKNOWN) if (count := self.terminations[kind])},
        }
        return summary | match_json(self.counts, self.sprt) if len(self.names) == 2 else summary

    def _player_json(self, row: Row) -> dict[str, Any]:
        return {
            "name": self.names[row.place],
            **self.total(row.place).as_json(),
            "rating": row.rating.elo,
            "rating_error": row.rating.error,
            "points": row.points,
            "rank": row.rank,
            "tiebreak": row.tiebreak,
        }

    def _crosstable(self) -> list[list[dict[str, int] | None]]:
        unplayed: dict[str, int] | None = Tally(0, 0, 0).as_json()
        table = [[unplayed] * len(self.names) for _ in self.names]
        for place, row in enumerate(table):
            row[place] = None
        for a, b in self._pairings:
            table[a][b], table[b][a] = self.between(a, b).as_json(), self.between(b, a).as_json()
        return table


def match_json(counts: Sequence[int], sprt: Sprt | None) -> dict[str, Any]:
    figures: dict[str, Any] = {"pentanomial": list(counts) if len(counts) == 5 else None, **estimate(counts)._asdict()}
    if sprt:
        llr = sprt.llr(counts)
        figures |= {"llr": llr, "verdict": sprt.verdict(llr)}
    return figures
