"""Text in columns."""

from collections.abc import Mapping, Sequence


def columns(rows: Sequence[Sequence[object]], left: int) -> list[str]:
    """Lines of a table in which only the column `left` is set to the left."""
    from rich.cells import cell_len

    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]

    def padded(index: int, cell: str) -> str:
        padding = " " * (widths[index] - cell_len(cell))
        return cell + padding if index == left else padding + cell

    return ["  ".join(padded(*entry) for entry in enumerate(row)).rstrip() for row in cells]


def labelled(texts: Mapping[str, str]) -> list[str]:
    width = max(map(len, texts), default=0)
    return [f"{label:<{width}}  {text}" for label, text in texts.items()]
