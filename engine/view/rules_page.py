"""A game's rules, for the browser and the terminal."""

from pathlib import Path

from tilefish.engine.game import Game


def rules_page(game: Game) -> str:
    """In Markdown. Games that share a folder each have a page under their own name."""
    pages = (Path(game.data_file(name)) for name in (f"{game.name}.md", "rules.md"))
    return next((page.read_text(encoding="utf-8") for page in pages if page.exists()), f"{game.title}: {game.summary}.")
