"""Which evaluation plays a game: a user's network, the shipped one, or the hand-written evaluation."""

from __future__ import annotations

import os
from functools import cache
from typing import TYPE_CHECKING

from tilefish.engine.errors import InputError
from tilefish.engine.files import StrPath
from tilefish.engine.game import Game
from tilefish.engine.network.evaluator import Evaluator
from tilefish.engine.network.inference import Network
from tilefish.engine.network.tfnet import read_network

if TYPE_CHECKING:
    from tilefish.engine.network.format1.inference import CorrectingNetwork

HAND_WRITTEN = "none"  # as the path of a network: use no network


class EvalFile:
    """What that option stands for. None is the shipped evaluation."""

    def __init__(self, path: StrPath | None) -> None:
        self._hand_written = path == HAND_WRITTEN
        self._network = None if path is None or self._hand_written else read_network(path)

    def check(self, game: Game) -> None:
        """Raises InputError if the user's network was trained for other rules."""
        if self._network and (reason := mismatch(self._network, game)):
            raise InputError(reason)

    def network(self, game: Game, algorithm: str = "alphabeta") -> Network | CorrectingNetwork | None:
        """None is the hand-written evaluation. A game that the file cannot serve gets its shipped evaluation."""
        if self._network and not mismatch(self._network, game):
            return self._network
        return None if self._hand_written or algorithm in game.algorithms_without_network else shipped_network(game)

    def evaluator(self, game: Game, algorithm: str = "alphabeta") -> Evaluator:
        """A new one, for one thread."""
        network = self.network(game, algorithm)
        return network.evaluator() if network else Evaluator()


def mismatch(network: Network | CorrectingNetwork, game: Game) -> str | None:
    """Why the network cannot serve the game, if it cannot."""
    if network.fingerprint != game.fingerprint:
        return f"the network was trained for {network.fingerprint!r}, not for {game.fingerprint!r}"
    if isinstance(network, Network):
        shape = network.shape
        known = next((each for each in game.feature_sets() if each.version == shape.feature_version), None)
        if known is None:
            return f"the network has version {shape.feature_version} of {game.name}'s features, which is unknown here"
        fits = (shape.features, shape.views, shape.buckets) == (known.features, known.views, known.buckets)
        if policy := network.policy:
            if not 1 <= policy.version <= len(game.move_features):
                return f"the network's policy has version {policy.version} of {game.name}'s features, unknown here"
            fits &= policy.features == game.move_features[policy.version - 1]
    else:
        position = game.read_fen(game.start_fen, print)
        fits = (network.board_planes, network.fact_planes) == (position.board_planes, position.fact_planes)
    return None if fits else f"the network's inputs are not those of {game.name}"


def shipped_network(game: Game) -> Network | CorrectingNetwork | None:
    path = game.trained_file(f"{game.name}.tfnet")
    network = _read_if_present(path) if path else None
    return network if network and not mismatch(network, game) else None


@cache
def _read_if_present(path: str) -> Network | CorrectingNetwork | None:
    return read_network(path) if os.path.exists(path) else None
