"""Sitrang's descriptor."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

from tilefish.engine.files import StrPath
from tilefish.engine.game import Game, Warn, digest_of
from tilefish.engine.games.sitrang import notation, setups
from tilefish.engine.games.sitrang.position import MOVE_FEATURES, SitrangPosition
from tilefish.engine.games.sitrang.units import BUILT_IN
from tilefish.engine.games.sitrang.weights import Weights
from tilefish.engine.notation import by_square_name
from tilefish.engine.search.tuning import Tuning
from tilefish.engine.search.wdl import WdlModel

if TYPE_CHECKING:
    from random import Random

    from tilefish.engine.board import Board
    from tilefish.engine.learning.spaces import Spaces
    from tilefish.engine.network.features import FeatureSet
    from tilefish.engine.symmetry import Symmetries
    from tilefish.engine.view.model import Drawing
    from tilefish.engine.view.svg import Artwork
    from tilefish.engine.view.xboard import Mapping


class Sitrang(Game):
    """Sitrang, whose players each lay a homeland, under the built-in roster or a user's."""

    name = "sitrang"
    title = "Sitrang"
    summary = "a battle on terrain that the players lay, after Cyvasse"
    default_setups = (setups.DEFAULT, setups.DEFAULT)
    usual_plies = 110
    bench_opening = "c3c4 f6e5 b2a2 e5d5 c4d5 g7h7 d5e5 f8g7 b3b1 g7e5 c1b2 g7f6 f3e4 c6b5 b2b3 b7a7 b3b5 b6c6"
    tuning = Tuning(
        aspiration=30,
        futility=155,
        late_moves=6,
        reduction=60,
        rating_weight=31,
        quiescence_moves=3,
        reverse_futility_margin=69,
        improving_margin=74,
        razoring_margin=364,
        null_move_margin=163,
        probcut_margin=151,
        futility_margin=98,
        futility_ply_margin=138,
        noisy_exchange_margin=98,
        quiet_exchange_margin=78,
        delta_margin=218,
        double_extension_margin=39,
        deeper_margin=48,
        late_move_growth=74,
        null_move_reduction=346,
        cut_node_reduction=139,
        worsening_reduction=103,
        minor_reduction=120,
        noisy_tt_move_reduction=81,
        cutoffs_reduction=41,
        pv_relief=14,
        former_pv_relief=91,
        forced_relief=60,
        threat_relief=94,
        noisy_relief=88,
        killer_relief=71,
        history_relief=147,
        history_bonus=225,
        history_penalty=388,
        history_pruning=1540,
        refutation_bonus=116,
        evaluation_bonus=37,
        capture_history=154,
        correction=139,
        clock_damping=49,
    )
    wdl = WdlModel(-0.04, -0.91, 0.8, 0.69, -1.04, 0.5, 0.25)
    weights = Weights()
    roster = BUILT_IN
    move_features = MOVE_FEATURES

    read_move = staticmethod(notation.parse_move)
    write_move = staticmethod(notation.format_move)

    def with_rules_file(self, path: StrPath) -> Sitrang:
        from tilefish.engine.games.sitrang.roster import load_roster

        game = Sitrang()
        game.rules_file = os.fsdecode(path)
        game.roster, game.weights = load_roster(path)
        game.default_setups = (str(setups.default_setup(game.roster)),) * 2
        return game

    @property
    def fingerprint(self) -> str:
        """The units' values count too, since the searches order moves by them."""
        rules = self.roster, self.weights.values
        return self.name if rules == (BUILT_IN, Weights().values) else f"{self.name}-{digest_of(rules)}"

    def trained_file(self, name: str) -> str | None:
        return self.data_file(name) if self.roster == BUILT_IN else None

    def read_fen(self, fen: str, warn: Warn) -> SitrangPosition:
        return SitrangPosition(notation.parse_fen(fen), self.roster.army, self.weights)

    def write_fen(self, position: SitrangPosition) -> str:
        return notation.format_fen(position.layout())

    def pieces(self, position: SitrangPosition) -> dict[str, str]:
        return by_square_name(position.layout().units)

    def terrain(self, position: SitrangPosition) -> dict[str, str]:
        return by_square_name(position.layout().terrain)

    def ending(self, board: Board) -> str:
        return super().ending(board) if board.legal_moves else "the King captured"

    def check_setup(self, token: str) -> str:
        return str(setups.parse_setup(token, self.roster))

    def join_setups(self, white: str, black: str) -> str:
        return setups.join_setups(white, black, self.roster)

    def random_setup(self, rng: Random) -> str:
        return str(setups.random_setup(self.roster, rng))

    def vary_setup(self, token: str, rng: Random) -> str:
        return str(setups.vary_setup(setups.parse_setup(token, self.roster), self.roster, rng))

    def mirror_setup(self, token: str) -> str:
        from tilefish.engine.symmetry import Symmetry

        return Symmetry(left_right=True).setup(token)

    def sensible_setups(self, rng: Random) -> Iterator[str]:
        while True:
            yield str(setups.sensible_setup(self.roster, rng))

    def feature_sets(self) -> tuple[FeatureSet, ...]:
        from tilefish.engine.games.sitrang.network.feature_sets import VERSION_1

        return (VERSION_1,)

    def drawing(self) -> Drawing:
        from tilefish.engine.games.sitrang.view import drawing_for

        return drawing_for(self.roster)

    def xboard_mapping(self, board: Board) -> Mapping:
        from tilefish.engine.games.sitrang.xboard import SitrangMapping

        return SitrangMapping(board)

    def spaces(self) -> Spaces:
        from tilefish.engine.learning.spaces import Spaces

        return Spaces((27, 8, 8), notation.PASS + 1)

    def artwork(self) -> Artwork:
        from tilefish.engine.games.sitrang.art import ARTWORK

        return ARTWORK

    def symmetries(self) -> Symmetries:
        from tilefish.engine.games.sitrang.symmetry import SYMMETRIES

        return SYMMETRIES
