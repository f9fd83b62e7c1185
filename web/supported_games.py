"""Which of the server's engines play which games."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from tilefish.arena.engines.players import Player
from tilefish.arena.engines.pool import SHORTEST_START_TIMEOUT
from tilefish.arena.engines.variants import CannotPlay, check_game, learn_variants
from tilefish.engine.game import Game
from tilefish.protocol.client.session import Client, EngineError, EngineSilent, WrongProtocol


def unplayed_games(players: Sequence[Player], games: Mapping[str, Game]) -> dict[str, set[str]]:
    """For each engine's name, the games that it is known not to play. Each is started to ask it."""
    with ThreadPoolExecutor() as threads:
        found = threads.map(lambda player: _unplayed_by(player, list(games.values())), players)
        return {player.name: names for player, names in zip(players, found, strict=True)}


def _unplayed_by(player: Player, games: list[Game]) -> set[str]:
    unplayed: set[str] = set()
    unanswered: set[str] = set()
    for protocol in sorted({player.protocol or game.protocol for game in games}):
        spoken = [game for game in games if (player.protocol or game.protocol) == protocol]
        # Any other failure is shown in the page, with its cause, when the engine is chosen.
        with suppress(EngineError), Client(player.command(), protocol, player.folder) as engine:
            try:
                engine.greet(SHORTEST_START_TIMEOUT)
            except (WrongProtocol, EngineSilent) as error:
                (unplayed if isinstance(error, WrongProtocol) else unanswered).update(game.name for game in spoken)
                continue
            learn_variants(engine, player, SHORTEST_START_TIMEOUT)
            for game in spoken:
                try:
                    check_game(engine, player, game)
                except CannotPlay:
                    unplayed.add(game.name)
    # One that answers no greeting at all may only be slow to start.
    return unplayed | unanswered if len(unanswered) < len(games) else unplayed
