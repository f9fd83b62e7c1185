"""Where the files that draw a board in a browser are: those that all games share, and each game's own."""

from pathlib import Path

from tilefish.engine.game import Game

SHARED = Path(__file__).with_name("web")


def own_artwork(game: Game) -> Path | None:
    """The game's `web` folder. Games that share one each have a folder in it, under their own name."""
    own = Path(game.data_file("web"))
    return next((folder for folder in (own / game.name, own) if any(map(Path.is_file, folder.glob("*")))), None)
