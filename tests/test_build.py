"""The Makefile refuses a Python that is too old, before it has made anything."""

import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
OLDEST = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["requires-python"].removeprefix(">=")


def old_python(path):
    """This Python, but for the version that it gives."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!{sys.executable}\nimport sys\nsys.version_info = (3, 9, 18)\nexec(sys.argv[2])\n")
    path.chmod(0o755)
    return path


@pytest.fixture
def make(system_program, tmp_path):
    for name in ("Makefile", "pyproject.toml", "setup.py"):
        shutil.copy(ROOT / name, tmp_path)
    command = system_program("make")
    return lambda *words: subprocess.run([command, *words], cwd=tmp_path, capture_output=True, text=True)


@pytest.mark.parametrize("target", ["demo", "test", "play"])
def test_an_old_python_is_refused_at_once(make, tmp_path, target):
    done = make(target, f"PYTHON={old_python(tmp_path / 'python3.9')}")
    assert done.returncode != 0
    assert f"needs Python {OLDEST} or later, but" in done.stderr
    assert "is 3.9" in done.stderr
    assert not (tmp_path / ".venv").exists()


def test_an_environment_with_an_old_python_is_named_and_can_be_removed(make, tmp_path):
    old_python(tmp_path / ".venv/bin/python")
    assert "make clean" in make("demo").stderr
    (tmp_path / "engine").mkdir()
    assert make("clean").returncode == 0
    assert not (tmp_path / ".venv").exists()
