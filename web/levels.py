"""How hard an engine tries against a person. A level is its `Skill Level`, and sets its time too."""

EASY_LEVEL = 3
HINT_MS = 700
SETUP_MS = 400


def thinking_ms(level: int) -> int:
    return 100 + 5 * level * level
