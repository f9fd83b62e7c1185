"""A slow UGI engine, written from the rules pages alone, in which one wrong rule at a time can be planted.

    python tests/support/slow_engine GAME [FAULT]

Each game's module has a `Position`, made from a FEN, with `side`, `moves()`, `after(move)` and `winner()`.
The faults are data, in faults/GAME.toml; planting.py describes them.
"""
