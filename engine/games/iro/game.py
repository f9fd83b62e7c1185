"""Iro's descriptor."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tilefish.engine.game import Game, Warn
from tilefish.engine.games.iro import notation, setups
from tilefish.engine.games.iro.position import MOVE_FEATURES, IroPosition
from tilefish.engine.games.iro.weights import Weights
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


class Iro(Game):
    """Iro, whose players each lay half of the board."""

    name = "iro"
    title = "Iro"
    summary = "a race on coloured squares, by Khanat Sadomwattana"
    default_setups = (setups.DEFAULT, setups.DEFAULT)
    usual_plies = 70
    bench_opening = "d2b3 d8b6 f1e3 e8e6 b2c3 e7d6 e2d3 b8e7 e1b2 b7c6 f2d4 a7b4 c2b4 f7d4 a2d4 e6b3 b2b3 e7b4"
    tuning = Tuning(
        aspiration=20,
        futility=137,
        late_moves=11,
        reduction=67,
        rating_weight=12,
        quiescence_moves=1,
        reverse_futility_margin=55,
        improving_margin=75,
        razoring_margin=291,
        null_move_margin=232,
        probcut_margin=295,
        futility_margin=159,
        futility_ply_margin=126,
        noisy_exchange_margin=90,
        quiet_exchange_margin=42,
        delta_margin=383,
        singular_margin=22,
        double_extension_margin=40,
        deeper_margin=84,
        late_move_growth=119,
        null_move_reduction=362,
        base_reduction=68,
        cut_node_reduction=164,
        worsening_reduction=89,
        minor_reduction=168,
        noisy_tt_move_reduction=62,
        cutoffs_reduction=48,
        pv_relief=76,
        former_pv_relief=72,
        forced_relief=116,
        threat_relief=100,
        noisy_relief=149,
        killer_relief=99,
        history_relief=143,
        history_bonus=173,
        history_penalty=284,
        history_pruning=2630,
        refutation_bonus=98,
        evaluation_bonus=814,
        capture_history=329,
        correction=88,
        clock_damping=38,
        exploration=71,
        leaf_window=131,
        root_exploration=138,
        exploration_growth=3,
        unrest_exploration=63,
        decided_exploration=52,
        fpu_reduction=2,
        fpu_growth=4,
        untried_loss=26,
        minimax_weight=45,
        value_scale=64,
        policy_temperature=146,
        uniform_share=2,
        tt_move_bonus=105,
        leaf_depth=2,
        doubt=51,
    )
    wdl = WdlModel(0.91, 1.02, 0.91, -11.68, 1.18, -0.69, -0.2)
    weights = Weights()
    move_features = MOVE_FEATURES

    read_move = staticmethod(notation.parse_move)
    write_move = staticmethod(notation.format_move)
    join_setups = staticmethod(setups.join_setups)

    def read_fen(self, fen: str, warn: Warn) -> IroPosition:
        return IroPosition(notation.parse_fen(fen), self.weights)

    def write_fen(self, position: IroPosition) -> str:
        return notation.format_fen(position.layout())

    def pieces(self, position: IroPosition) -> dict[str, str]:
        return by_square_name(position.layout().pieces)

    def terrain(self, position: IroPosition) -> dict[str, str]:
        return by_square_name(position.layout().colours)

    def reserve(self, position: IroPosition) -> list[str]:
        in_play = position.layout().pieces.values()
        return [letter for letter in notation.LETTERS + notation.LETTERS.lower() if letter not in in_play]

    def ending(self, board: Board) -> str:
        if board.legal_moves:
            return super().ending(board)
        layout = notation.parse_fen(board.fen())
        return "the back rank reached" if notation.squares_of(layout, layout.side) else "the last piece captured"

    def check_setup(self, token: str) -> str:
        return str(setups.parse_setup(token))

    def random_setup(self, rng: Random) -> str:
        return str(setups.random_setup(rng))

    def vary_setup(self, token: str, rng: Random) -> str:
        return str(setups.vary_setup(setups.parse_setup(token), rng))

    def mirror_setup(self, token: str) -> str:
        from tilefish.engine.symmetry import Symmetry

        return Symmetry(left_right=True).setup(token)

    def feature_sets(self) -> tuple[FeatureSet, ...]:
        from tilefish.engine.games.iro.network.feature_sets import VERSION_1

        return (VERSION_1,)

    def drawing(self) -> Drawing:
        from tilefish.engine.games.iro.view import DRAWING

        return DRAWING

    def xboard_mapping(self, board: Board) -> Mapping:
        from tilefish.engine.games.iro.xboard import IroMapping

        return IroMapping(board)

    def spaces(self) -> Spaces:
        from tilefish.engine.learning.spaces import Spaces

        return Spaces((38, notation.RANKS, notation.FILES), (48 + 16) * 48)

    def artwork(self) -> Artwork:
        from tilefish.engine.games.iro.art import ARTWORK

        return ARTWORK

    def symmetries(self) -> Symmetries:
        from tilefish.engine.games.iro.symmetry import SYMMETRIES

        return SYMMETRIES
