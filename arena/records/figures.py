"""Figures in words, the same for the terminal and the report."""

from collections.abc import Sequence

from tilefish.arena.statistics.elo import estimate
from tilefish.arena.statistics.sprt import Sprt
from tilefish.arena.statistics.standings import Standings, Tally

UNDEFINED = "n/a"
ENDINGS = {
    "rules": "by the rules",
    "adjudication": "by adjudication",
    "time": "on time",
    "illegal": "by an illegal move or setup",
    "crash": "by a crash",
    "hang": "by a hang",
    "unknown": "for an unknown reason",
}
VERDICTS = {"H0": "H0 accepted", "H1": "H1 accepted", None: "undecided"}


def signed(value: float | None, error: float | None = None) -> str:
    if value is None:
        return UNDEFINED
    return f"{round(value, 1) + 0.0:+.1f}" + ("" if error is None else f" ± {error:.1f}")


def percent(share: float | None, error: float | None = None) -> str:
    if share is None:
        return UNDEFINED
    return f"{share:.1%}" + ("" if error is None else f" ± {100 * error:.1f}")


def points(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def record(tally: Tally) -> str:
    return f"+{tally.wins} ={tally.draws} -{tally.losses}"


def match_figures(counts: Sequence[int], sprt: Sprt | None) -> dict[str, str]:
    found = estimate(counts)
    figures = {
        "Score": percent(found.score, found.score_error),
        "Elo": signed(found.elo, found.elo_error),
        "nElo": signed(found.nelo, found.nelo_error),
        "LOS": percent(found.los),
    }
    if len(counts) == 5:
        figures["Pairs"] = f"{', '.join(map(str, counts))} (LL, LD, WL+DD, WD, WW)"
    if sprt:
        llr, (lower, upper) = sprt.llr(counts), sprt.bounds
        hypotheses = f"{sprt.elo0:g} against {sprt.elo1:g} {sprt.model} Elo"
        figures["SPRT"] = f"{VERDICTS[sprt.verdict(llr)]}: LLR {llr:.2f} ({lower:.2f}, {upper:.2f}), {hypotheses}"
    return figures


def run_figures(standings: Standings) -> dict[str, str]:
    if not standings.games:
        return {}
    endings = [f"{count:,} {ENDINGS[reason]}" for reason, count in standings.terminations.most_common()]
    return {
        "Games": f"{standings.games:,}, of {standings.plies / standings.games:.0f} plies on average",
        "White": f"{percent(standings.white.score)} ({record(standings.white)})",
        "Ended": ", ".join(endings),
    } | leniency(standings)


def leniency(standings: Standings) -> dict[str, str]:
    """What the referee forgave or had played again, if anything."""
    overruns = ", ".join(f"{count:,} by {name}" for name, count in standings.overruns.most_common())
    figures = {"Overruns": f"{standings.overruns.total():,} forgiven: {overruns}"} if overruns else {}
    return figures | ({"Replays": f"{standings.replays:,}, of interrupted games"} if standings.replays else {})


def forfeits(standings: Standings) -> list[str]:
    return [f"{name} lost {count:,} {ENDINGS[reason]}" for (name, reason), count in standings.forfeits.most_common()]
