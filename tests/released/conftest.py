import sys
from pathlib import Path

import pytest

# The support modules lie here, so that nothing outside this folder can change what these tests do.
sys.path.append(str(Path(__file__).parent))
pytest.register_assert_rewrite("released_support")


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
