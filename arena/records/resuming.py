"""Whether a command may carry on the run that a folder holds, and what the folder holds then."""

from dataclasses import replace
from typing import Any

from tilefish.arena.pairing import EVENT_FORMATS
from tilefish.arena.records import identity
from tilefish.arena.records.stored_run import StoredRun
from tilefish.arena.settings import Settings
from tilefish.engine.errors import InputError, quoted
from tilefish.engine.game import Warn
from tilefish.engine.version import VERSION

CHANGES_SHOWN = 4
LONGEST_CHANGE = 200


class Resumption:
    """Making one raises InputError, which names the changes, unless `run` can take the place of the stored one."""

    def __init__(self, path: str, stored: StoredRun, settings: Settings, amend: bool, warn: Warn) -> None:
        self._path = path
        wanted, now = identity.describe(settings), identity.digests(settings)
        names = [player.name for player in settings.players]
        known = {engine["name"]: engine for engine in (*stored.settings["engines"], *stored.withdrawn)}
        self.is_amended = amend and names != stored.names
        self.newcomers = [name for name in names if name not in known]
        self.run = replace(stored, settings=wanted, tilefish=VERSION)
        if self.is_amended:
            self.run.withdrawn = [engine for name, engine in known.items() if name not in names]
            self.run.first_pairings = stored.pairings
        self._check_settings(stored, wanted, known)

        # A new version replaces Tilefish's own files, and a newcomer brings its own.
        replaced = identity.own_labels(settings) if stored.tilefish != VERSION else []
        brought = [label for label in now if identity.owner(label, self.newcomers)]
        brought += [identity.OWN_ENGINE] * (self.is_amended and identity.OWN_ENGINE not in stored.files)
        self.run.files = {label: digest for label, digest in stored.files.items() if label not in replaced}
        self.run.files |= {label: now[label] for label in (*replaced, *brought) if label in now}
        self.gone = self._check_files(now, names if settings.keep_going else [])
        if stored.tilefish != VERSION:
            changed = "the referee and Tilefish's own engine" if identity.OWN_ENGINE in now else "the referee"
            warn(
                f"the run in {path} was played by Tilefish {quoted(stored.tilefish)} and goes on with {VERSION!r}: "
                f"{changed} may have changed, so its results mix the two. Choose another --out to keep them apart"
            )

    def _check_settings(self, stored: StoredRun, wanted: dict[str, Any], known: dict[str, dict[str, Any]]) -> None:
        before, names = stored.settings, self.run.names
        if self.is_amended:
            before = before | {"engines": [known.get(engine["name"], engine) for engine in wanted["engines"]]}
            if before["format"] == "gauntlet" and names[0] != stored.names[0]:
                self._refuse([f"a gauntlet keeps its first engine, {stored.names[0]!r}"])
        can_amend = names != stored.names and before["format"] not in EVENT_FORMATS and not wanted["sprt"]
        hint = "; to add engines or leave some out, give --amend" if can_amend and not self.is_amended else ""
        self._refuse(identity.differences(before, wanted), hint)

    def _check_files(self, now: dict[str, str], excused: list[str]) -> dict[str, str]:
        """Returns which file is missing, in words, by each excused player who has lost one."""
        withdrawn = [engine["name"] for engine in self.run.withdrawn]
        changes, gone = [], {}
        for label, digest in self.run.files.items():
            is_missing = label not in now
            if is_missing and (name := identity.owner(label, excused)):
                gone[name] = f"has lost {label.partition(' of engine ')[0]}"
            elif is_missing and withdrawn and (label == identity.OWN_ENGINE or identity.owner(label, withdrawn)):
                continue
            elif now.get(label) != digest:
                changes.append(f"{label} has changed")
        self._refuse(changes)
        return gone

    def _refuse(self, changes: list[str], hint: str = "") -> None:
        if changes:
            listed = "; ".join(map(_shortened, changes[:CHANGES_SHOWN]))
            raise InputError(
                f"cannot carry on the run in {self._path}: {listed}. Undo that, or choose another --out{hint}"
            )


def _shortened(change: str) -> str:
    half = LONGEST_CHANGE // 2
    return change if len(change) <= LONGEST_CHANGE else f"{change[:half]}...{change[-half:]}"
