"""Other people's text, made safe to show."""

import re

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\ud800-\udfff]")


def printable(text: str) -> str:
    """Without line ends, terminal codes, or bytes that no encoding can write."""
    return _UNPRINTABLE.sub("\ufffd", text)


def printable_lines(text: str) -> str:
    """The same, with its line feeds kept."""
    return "\n".join(map(printable, text.split("\n")))


def escaped_lines(text: str) -> str:
    """With what cannot be shown spelt out, as `\\x1b`, so that a message still tells which file is meant."""
    return "\n".join(_UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], line) for line in text.split("\n"))
