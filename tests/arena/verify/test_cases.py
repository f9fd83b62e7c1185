"""The rule cases are legal, say what Tilefish does, and leave no sentence of the rules out."""

import re
import tomllib
from pathlib import Path

import pytest

from tilefish.arena.verify.cases import images, read_cases
from tilefish.engine import Board
from tilefish.engine.view.rules_page import rules_page

COMMON_RULES = Path(__file__).parents[3] / "docs" / "rules.md"
GAMES = ["iro", "linkit", "sitrang", "gryphon", "chess"]
CLOCKED = [name for name in GAMES if name != "linkit"]
EXCHANGED = {"1-0": "0-1", "0-1": "1-0", "w": "b", "b": "w"}

# Sentences without a case of their own, by the start of each. verify sends only legal, canonical positions and moves,
# so what an engine refuses or forgives is not its business.
ABOUT_INPUT = {
    "common": ["On input the move counters"],
    "iro": ["It may not have a piece twice"],
    "linkit": ["In a FEN the tiles", "The cells of a choice must"],
    "sitrang": ["Each side has one King", "Only Dragons stand", "A stuck unit stands"],
    "gryphon": [
        "One that lacks",
        "Input may name",
        "Left out on input",
        "Each side has one King",
        "Only faction",
        "Each of checks is",
        "An en-passant square is",
    ],
    "chess": ["The two counters may", "Each side has one King", "No pawn stands", "One that lacks", "Input may name"],
}
# These decide a setup's legality, which the manager judges, or its position, which `position setups` compares.
ABOUT_SETUPS = {
    "common": ["A setup is", "It is one token", "Neither player sees", "Two setups make", "startpos is"],
    "iro": ["| who gets which tiles", "| the order of the setup"],
    "linkit": [],
    "sitrang": ["| how many tiles", "| how many units", '| "contiguous"'],
    "gryphon": ["| how far a set", "| what limits upgrades", "| whether a player sees"],
    "chess": [],
}
# Every position that is sent, and every answer to `query fen`, is written so.
ABOUT_NOTATION = {
    "common": [
        "Players.",
        "Black is",
        "Squares.",
        "LinkIt has its own",
        "Board fields",
        "A position",
        "Output is",
        "A move is",
        "Both stop at",
        "move starts at",
    ],
    "iro": ["FEN:", "The colours field"],
    "linkit": ["FEN:", "tiles: the", "- for no tiles", "corner:", "The cells are sorted"],
    "sitrang": ["FEN:", "stuck lists"],
    "gryphon": ["FEN:"],
    "chess": ["FEN:"],
}
NOTHING_TO_DECIDE = {
    "common": [
        "One page a game",
        "Each is exact",
        "Each but chess's",
        "| iro",
        "| linkit",
        "| sitrang",
        "| gryphon",
        "| chess",
        "Sitrang and Gryphon Chess are",
        "A ply is one",
        "Perft at depth",
        "Depth 0 is",
    ],
    "iro": ["Iro was designed", "The notation"],
    "linkit": ["LinkIt! was designed", "The notation", "After every step:"],
    "sitrang": ["Sitrang is a square-board", "The notation", "A battle on", "Charge (units"],
    "gryphon": [
        "Gryphon Chess is chess",
        "Its public description",
        "The factions' pieces",
        "It is not Cute Chess",
        "To keep the two apart",
        "The notation",
        "A roster file",
        "There are two rosters",
        "This is classic",
        "Chess960",
    ],
    "chess": ["Chess960"],
}
WHOLE_SECTIONS = ("Setup", "Sets", "Records", "The even roster")


def sentences(page):
    """Its sentences, list items and table rows, without markup, headings and examples."""
    text = COMMON_RULES.read_text(encoding="utf-8") if page == "common" else rules_page(Board(page).game)
    text = re.sub(rf"^## ({'|'.join(WHOLE_SECTIONS)})\n.*?(?=^## |\Z)", "", text, flags=re.M | re.S)
    text = re.sub(r"^(#.*|    .*|\|.*\n\| ---.*)$", "", text, flags=re.M)
    text = re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", re.sub(r"[*`]", "", text))
    found = []
    for block in re.split(r"\n(?:\n|- |\d\. |(?=\|))", text):
        block = " ".join(block.split()).removeprefix("- ")
        block = re.sub(r"^\d\. ", "", block)
        parts = [block] if block.startswith("|") else re.split(r"(?<=[a-zA-Z0-9)]\.)(?<!^\w{4}\.) (?=\S)", block)
        for part in parts:
            is_behind_a_title = found and re.fullmatch(r"\w+\.", found[-1]) and found[-1] != part
            found += [f"{found.pop()} {part}" if is_behind_a_title else part]
    return [
        sentence
        for sentence in found
        if sentence and not re.fullmatch(r"startpos:|The game is drawn at once", sentence)
    ]


def quotations(name):
    path = Path(Board(name).game.data_file(f"{name}.cases.toml"))
    return [text for rule in tomllib.loads(path.read_text(encoding="utf-8"))["rule"] for text in rule.get("covers", [])]


@pytest.mark.parametrize("name", GAMES)
def test_each_case_is_legal_and_its_claims_hold(name):
    game = Board(name).game
    cases = read_cases(game)
    assert cases
    for case in cases:
        board = Board(game, case.fen, warn=pytest.fail)
        assert case.claims, case
        for ply in range(len(case.moves) + 1):
            for claim in (claim for claimed, claim in case.claims if claimed == ply):
                mark, text = claim[0], claim[1:]
                if mark == "=":
                    assert text in (board.turn, board.result()), (claim, case)
                else:
                    assert (text in board.legal_moves) == (mark == "+"), (claim, case)
            if ply < len(case.moves):
                assert board.result() == "*", case
                board.push(case.moves[ply])


@pytest.mark.parametrize("name", GAMES)
def test_each_case_is_played_alike_by_both_players(name):
    game = Board(name).game
    for case in read_cases(game):
        courses = {}
        for image in images(game, case):
            board = Board(game, image.fen, warn=pytest.fail)
            first = board.turn
            board.extend(image.moves)
            outcome = [word if first == "w" else EXCHANGED.get(word, word) for word in (board.turn, board.result())]
            courses[first, image.fen] = (*outcome, len(board.legal_moves))
        assert {first for first, _ in courses} == {"w", "b"}, case
        assert len(set(courses.values())) == 1, case


@pytest.mark.parametrize("page", ["common", *GAMES])
def test_each_sentence_of_the_rules_has_a_case_or_a_reason_for_none(page):
    excuses = [start for kind in (ABOUT_INPUT, ABOUT_SETUPS, ABOUT_NOTATION, NOTHING_TO_DECIDE) for start in kind[page]]
    quoted = [text for name in (GAMES if page == "common" else [page]) for text in quotations(name)]
    found = sentences(page)
    covered = [sentence for sentence in found if any(text in sentence for text in quoted)]
    assert [sentence for sentence in found if sentence not in covered and not sentence.startswith(tuple(excuses))] == []
    assert [start for start in excuses if not any(sentence.startswith(start) for sentence in found)] == []


@pytest.mark.parametrize("name", GAMES)
def test_each_quotation_is_from_the_rules(name):
    found = sentences(name) + sentences("common")
    assert [text for text in quotations(name) if not any(text in sentence for sentence in found)] == []


@pytest.mark.parametrize("name", CLOCKED)
def test_each_game_with_draws_has_cases_for_the_common_ones(name):
    game, endings = Board(name).game, set()
    for case in read_cases(game):
        board = Board(game, case.fen)
        board.extend(case.moves)
        if board.result() != "*":
            endings.add(game.ending(board) if board.result() == "1/2-1/2" else " 99 " in case.fen and "a late win")
    assert endings >= {"threefold repetition", "100 plies without progress", "a late win"}
