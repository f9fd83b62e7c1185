"""LinkIt's descriptor."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tilefish.engine.game import Game, Warn
from tilefish.engine.games.linkit import notation
from tilefish.engine.games.linkit.position import MOVE_FEATURES, LinkItPosition
from tilefish.engine.games.linkit.weights import Weights
from tilefish.engine.search.tuning import Tuning
from tilefish.engine.search.wdl import WdlModel

if TYPE_CHECKING:
    from tilefish.engine.board import Board
    from tilefish.engine.learning.spaces import Spaces
    from tilefish.engine.network.features import FeatureSet
    from tilefish.engine.symmetry import Symmetries
    from tilefish.engine.view.model import Drawing
    from tilefish.engine.view.svg import Artwork
    from tilefish.engine.view.xboard import Mapping


class LinkIt(Game):
    """LinkIt!, in which a player may have several plies in a row, and wins differ in width."""

    name = "linkit"
    title = "LinkIt!"
    summary = "tiles that point, on a table with no edge, by Tyler Mills"
    start_fen = notation.START_FEN
    mate_counts_both_players = True
    usual_plies = 58
    bench_opening = (
        "E@50,50 S@51,50 S@51,49 W@51,48 N@52,48 E@52,49 E@53,49 S@54,49 E@54,48 "
        "N@55,48 N@50,48 S@50,49 N@55,49 W@53,50 W@51,51 N@52,51 N~54,49 N@52,50"
    )
    tuning = Tuning(
        win_scale=400,
        aspiration=57,
        futility=140,
        late_moves=14,
        reduction=51,
        rating_weight=11,
        quiescence_plies=5,
        exploration=67,
        leaf_window=245,
        reverse_futility_margin=109,
        improving_margin=12,
        razoring_margin=222,
        null_move_margin=289,
        probcut_margin=170,
        futility_margin=241,
        futility_ply_margin=78,
        noisy_exchange_margin=115,
        quiet_exchange_margin=37,
        delta_margin=154,
        singular_margin=34,
        double_extension_margin=23,
        late_move_growth=156,
        null_move_reduction=394,
        base_reduction=93,
        cut_node_reduction=137,
        worsening_reduction=125,
        minor_reduction=185,
        noisy_tt_move_reduction=25,
        cutoffs_reduction=115,
        pv_relief=-28,
        former_pv_relief=99,
        forced_relief=62,
        threat_relief=70,
        noisy_relief=148,
        killer_relief=19,
        history_relief=109,
        history_bonus=231,
        history_penalty=266,
        history_pruning=3078,
        refutation_bonus=47,
        evaluation_bonus=8,
        capture_history=143,
        correction=79,
        clock_damping=41,
        exploration_growth=9,
        unrest_exploration=70,
        doubt=58,
    )
    wdl = WdlModel(0.1, -0.12, 1.02, -10.61, 1.24, 0.0, -0.04)
    weights = Weights()
    move_features = MOVE_FEATURES

    read_move = staticmethod(notation.parse_move)
    write_move = staticmethod(notation.format_move)

    def read_fen(self, fen: str, warn: Warn) -> LinkItPosition:
        return LinkItPosition(notation.parse_fen(fen), self.weights)

    def write_fen(self, position: LinkItPosition) -> str:
        return notation.format_fen(position.layout())

    def pieces(self, position: LinkItPosition) -> dict[str, str]:
        return {notation.format_cell(cell): letter for cell, letter in sorted(position.layout().tiles.items())}

    def read_cell(self, text: str) -> str | None:
        cell = notation.parse_cell(text)
        return cell and notation.format_cell(cell)

    def ending(self, board: Board) -> str:
        white = sum(tile.isupper() for tile in notation.parse_fen(board.fen()).tiles.values())
        fewer, more = sorted((white, notation.ALL_TILES - white))
        return f"{more} tiles against {fewer}"

    def feature_sets(self) -> tuple[FeatureSet, ...]:
        from tilefish.engine.games.linkit.network.feature_sets import VERSION_1

        return (VERSION_1,)

    def drawing(self) -> Drawing:
        from tilefish.engine.games.linkit.view import DRAWING

        return DRAWING

    def xboard_mapping(self, board: Board) -> Mapping:
        from tilefish.engine.games.linkit.xboard import LinkItMapping

        return LinkItMapping(board)

    def spaces(self) -> Spaces:
        from tilefish.engine.learning.spaces import Spaces

        return Spaces((23, notation.ALL_TILES, 1), 21 * notation.ALL_TILES)

    def artwork(self) -> Artwork:
        from tilefish.engine.games.linkit.art import ARTWORK

        return ARTWORK

    def symmetries(self) -> Symmetries:
        from tilefish.engine.games.linkit.symmetry import SYMMETRIES

        return SYMMETRIES
