"""The descriptors of chess and of Gryphon Chess."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from tilefish.engine.errors import IllegalMoveError, quoted
from tilefish.engine.files import StrPath
from tilefish.engine.game import Warn
from tilefish.engine.games import find_game, named_rules
from tilefish.engine.games.gryphon import notation, san, setups
from tilefish.engine.games.gryphon.evaluation.weights import CHESS, GRYPHON
from tilefish.engine.games.gryphon.family import ChessFamily, position_of
from tilefish.engine.games.gryphon.position import GryphonPosition
from tilefish.engine.games.gryphon.roster import NO_FACTIONS, Roster
from tilefish.engine.search.tuning import Tuning
from tilefish.engine.search.wdl import WdlModel

if TYPE_CHECKING:
    from random import Random

    from tilefish.engine.board import Board
    from tilefish.engine.network.features import FeatureSet
    from tilefish.engine.piece_values import PieceValues
    from tilefish.engine.view.model import Collection, Drawing
    from tilefish.engine.view.xboard import Mapping

EVEN = "even"


class Chess(ChessFamily):
    """Standard chess, with SAN in its records."""

    name = "chess"
    title = "Chess"
    summary = "Plain chess: Gryphon's standard set without its extra wins"
    protocol = "uci"
    standard_pgn = True
    usual_plies = 120
    bench_opening = "e2e3 e7e6 b1c3 d7d5 f1e2 b8c6 d2d4 f8e7 c1d2 g8f6 g1f3 c8d7 e1g1 e8g8 a2a3 f6e4 f3e5 e4c3"
    tuning = Tuning(
        win_scale=170,
        aspiration=19,
        futility=105,
        late_moves=6,
        reduction=42,
        rating_weight=11,
        quiescence_plies=14,
        reverse_futility_margin=75,
        improving_margin=81,
        razoring_margin=278,
        null_move_margin=186,
        probcut_margin=141,
        futility_margin=148,
        futility_ply_margin=139,
        noisy_exchange_margin=125,
        quiet_exchange_margin=70,
        delta_margin=236,
        singular_margin=43,
        double_extension_margin=30,
        deeper_margin=118,
        late_move_growth=139,
        null_move_reduction=379,
        base_reduction=78,
        cut_node_reduction=113,
        worsening_reduction=127,
        minor_reduction=183,
        noisy_tt_move_reduction=65,
        cutoffs_reduction=108,
        pv_relief=34,
        former_pv_relief=65,
        forced_relief=39,
        threat_relief=20,
        noisy_relief=171,
        killer_relief=112,
        history_relief=134,
        history_bonus=308,
        history_penalty=236,
        history_pruning=2527,
        refutation_bonus=95,
        evaluation_bonus=547,
        capture_history=208,
        correction=93,
        clock_damping=39,
    )
    wdl = WdlModel(0.5, -0.34, 0.84, -0.34, -1.73, 0.59, 0.46)
    weights = CHESS
    roster = NO_FACTIONS
    extra_wins = False

    @property
    def start_fen(self) -> str:
        return "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"

    def read_fen(self, fen: str, warn: Warn) -> GryphonPosition:
        return self.build_position(notation.parse_fen(fen, self.roster.letters, chess=True), warn)

    def write_record_move(self, board: Board, move: str) -> str:
        return san.write_san(position_of(board), board.parse_move(move))

    def read_record_move(self, board: Board, text: str) -> str:
        move = san.read_san(position_of(board), text)
        if move is None:
            raise IllegalMoveError(f"illegal move {quoted(text)} in {board.fen()}")
        return move

    def feature_sets(self) -> tuple[FeatureSet, ...]:
        from tilefish.engine.games.gryphon.network.feature_sets import version_1

        return (version_1(self.roster, self.extra_wins),)

    def drawing(self) -> Drawing:
        from tilefish.engine.games.gryphon.view.drawing import CHESS_DRAWING

        return CHESS_DRAWING

    def xboard_mapping(self, board: Board) -> Mapping:
        from tilefish.engine.games.gryphon.view.xboard import ChessMapping

        return ChessMapping(board)


class Gryphon(ChessFamily):
    """Gryphon Chess under one roster: a built-in one, or a user's."""

    name = "gryphon"
    title = "Gryphon Chess"
    summary = "Chess with factions, pieces that upgrade, custom sets and three more ways to win"
    free_play_roster = EVEN
    usual_plies = 70
    setup_mixing = 0.15  # sets are few and differ much, so the best would always be chosen
    bench_opening = "b1b3 f8g6 e2e4 g8e6 d2d4 c8b6 c1e3 b8d6 g1g3 g6f4 f1d3 b6c4 e4e5 c4d2 e3d2 f4d2 e1f1 d6f4"
    tuning = Tuning(
        win_scale=330,
        aspiration=40,
        futility=341,
        late_moves=5,
        reduction=80,
        rating_weight=25,
        quiescence_plies=21,
        quiescence_moves=4,
        exploration=81,
        leaf_window=148,
        reverse_futility_margin=46,
        improving_margin=0,
        razoring_margin=372,
        null_move_margin=28,
        probcut_margin=130,
        futility_margin=91,
        futility_ply_margin=50,
        noisy_exchange_margin=120,
        quiet_exchange_margin=68,
        delta_margin=403,
        singular_margin=25,
        double_extension_margin=14,
        deeper_margin=190,
        late_move_growth=172,
        null_move_reduction=426,
        base_reduction=95,
        cut_node_reduction=126,
        worsening_reduction=141,
        minor_reduction=-31,
        noisy_tt_move_reduction=59,
        cutoffs_reduction=0,
        pv_relief=49,
        former_pv_relief=164,
        forced_relief=116,
        threat_relief=127,
        noisy_relief=123,
        killer_relief=-15,
        history_relief=239,
        history_bonus=206,
        history_penalty=322,
        history_pruning=2105,
        refutation_bonus=202,
        evaluation_bonus=570,
        capture_history=303,
        correction=121,
        clock_damping=54,
        exploration_growth=5,
        unrest_exploration=25,
        fpu_reduction=-4,
    )
    wdl = WdlModel(0.46, 0.25, 0.94, -3.6, -1.92, 5.58, 2.41)
    weights = GRYPHON
    extra_wins = True

    def __init__(self, roster: Roster | None = None, rules_file: str | None = None) -> None:
        self.rules_file = rules_file
        self.roster = roster or _load_roster(self.data_file("roster.toml"), is_shipped=True)
        white, black = (self.roster.factions * 2)[:2]
        self.default_setups = setups.full_set(white).token, setups.full_set(black).token

    def __reduce__(self) -> tuple[Any, ...]:
        if self.roster_name and self is named_rules(self.roster_name):  # whose path differs from machine to machine
            return named_rules, (self.roster_name,)
        return Gryphon, (self.roster, self.rules_file)

    def with_rules_file(self, path: StrPath) -> Gryphon:
        return Gryphon(_load_roster(path), os.fsdecode(path))

    @cached_property
    def fingerprint(self) -> str:
        return f"{self.name}-{self.roster.digest()}"

    @cached_property
    def roster_name(self) -> str | None:
        return EVEN if not self._is_classic and self.fingerprint == named_rules(EVEN).fingerprint else None

    def trained_file(self, name: str) -> str | None:
        if self.roster_name:
            return self.data_file(os.path.join(self.roster_name, name))
        return self.data_file(name) if self._is_classic else None

    def read_fen(self, fen: str, warn: Warn) -> GryphonPosition:
        layout = notation.parse_fen(fen, self.roster.letters)
        checks = layout.checks or (notation.SIEGE_CHECKS, notation.SIEGE_CHECKS)
        return self.build_position(layout._replace(checks=checks), warn)

    def check_setup(self, token: str) -> str:
        return setups.check_set(setups.parse_set(token), self.roster).token

    def join_setups(self, white: str, black: str) -> str:
        return setups.join_sets(setups.parse_set(white), setups.parse_set(black))

    def random_setup(self, rng: Random) -> str:
        return setups.random_set(self.roster, rng).token

    def sensible_setups(self, rng: Random) -> Iterator[str]:
        while True:
            yield rng.choice(self._valuable_sets).token

    def balance_sides(self) -> dict[str, str]:
        full_sets = {faction.name: setups.full_set(faction).token for faction in self.roster.factions}
        return {"Standard": setups.STANDARD_RANK} | full_sets

    def faction_setups(self) -> dict[str, list[str]]:
        factions, budget = self.roster
        return {each.name: [chosen.token for chosen in setups.finished_sets(each, budget)] for each in factions}

    def piece_values(self) -> PieceValues:
        from tilefish.engine.games.gryphon.roster.values import values_of

        return values_of(self.roster)

    def feature_sets(self) -> tuple[FeatureSet, ...]:
        from tilefish.engine.games.gryphon.network.feature_sets import version_1

        return (version_1(self.roster, self.extra_wins),)

    def drawing(self) -> Drawing:
        from tilefish.engine.games.gryphon.view.drawing import GRYPHON_DRAWING

        return GRYPHON_DRAWING

    def xboard_mapping(self, board: Board) -> Mapping:
        from tilefish.engine.games.gryphon.view.xboard import GryphonMapping

        return GryphonMapping(board)

    def collection(self) -> Collection:
        from tilefish.engine.games.gryphon.view.collection import COLLECTION

        return COLLECTION

    @property
    def _is_classic(self) -> bool:
        return self.fingerprint == find_game(self.name).fingerprint

    @cached_property
    def _valuable_sets(self) -> list[setups.Set]:
        return setups.valuable_sets(self.roster)


def _load_roster(path: StrPath, is_shipped: bool = False) -> Roster:
    """Chess starts sooner without a TOML reader."""
    from tilefish.engine.games.gryphon.roster.reading import load_roster

    return load_roster(path, is_shipped)
