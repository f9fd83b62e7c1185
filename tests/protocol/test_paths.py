"""A GUI may name a file with blanks and accents, in UTF-8 or in the system's code page."""

import shutil

import pytest
from engine_pipe import EnginePipe
from systems import windows_only

from tilefish.engine import Board


@pytest.mark.parametrize("encoding", ["utf-8", pytest.param("mbcs", marks=windows_only)])
def test_a_roster_is_found(tmp_path, encoding):
    path = tmp_path / "Zoë's own roster.toml"
    with EnginePipe("--game", "gryphon") as engine:
        engine.send_bytes(f"setoption name Roster value {path}\n".encode(encoding))
        assert "cannot read" in engine.sync()[0]
        shutil.copy(Board("gryphon").game.data_file("roster.toml"), path)
        engine.send_bytes(f"setoption name Roster value {path}\n".encode(encoding))
        assert engine.sync() == []
