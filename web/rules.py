"""A game's rules as the page shows them."""

import re
from pathlib import Path

from markdown_it import MarkdownIt

from tilefish.engine.board import Board
from tilefish.engine.files.reading import read_package_text
from tilefish.engine.view import drawing_of, view_of
from tilefish.engine.view.rules_page import rules_page
from tilefish.web.fields import Answer, Fields

COMMON_RULES = Path(__file__).with_name("common_rules.md")
_LINK = re.compile(r"\[([^]]+)\]\(([^)]+)\)")


def rules(request: Fields) -> Answer:
    """The manual is not served, so the common rules are added to a page that links to them. Other links are words."""
    game, page = request.game, rules_page(request.game)
    if "docs/rules.md" in page:
        page += f"\n{read_package_text(COMMON_RULES)}"
    page = _LINK.sub(lambda link: f"[{link[1]}](#common)" if link[2].endswith("docs/rules.md") else link[1], page)
    return {"page": MarkdownIt("js-default").render(page), "pieces": _pieces(Board(game))}


def _pieces(board: Board) -> object:
    """One of each kind of piece that has a diagram."""
    editor = drawing_of(board.game).editor
    pieces = editor.pieces(board.game).values() if editor else view_of(board).pieces
    return list({piece.name: piece for piece in pieces if piece.diagram and not piece.side}.values())
