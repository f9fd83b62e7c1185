import json
import subprocess
import sys

import pyffish

from tilefish.engine import Board


def export(*arguments):
    command = [sys.executable, "-c", "from tilefish.cli.main import main; main()", "export", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def test_the_variant_starts_from_the_position():
    arguments = ("fairy-stockfish", "--setups", "TLIQKILT:T2", "EFOUKOFE", "--moves", "e2e4")
    definition = export(*arguments).stdout
    pyffish.load_variant_config(definition)
    board = Board.from_setups("gryphon", "TLIQKILT:T2", "EFOUKOFE")
    board.push("e2e4")
    moves = pyffish.legal_moves("gryphonchess", pyffish.start_fen("gryphonchess"), [])
    assert sorted(moves) == sorted(board.legal_moves)
    assert json.loads(export(*arguments, "--json").stdout) == {"variant": "gryphonchess", "definition": definition}


def test_the_default_sets_are_refused_for_their_gryphon():
    result = export("fairy-stockfish")
    assert (result.returncode, result.stdout) == (2, "")
    assert "Gryphon's bent flight" in result.stderr
