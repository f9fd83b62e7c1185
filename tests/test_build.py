"""The build refuses a Python that it cannot serve, and gives each system's compiler only flags that it takes."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from systems import not_on_windows

pytestmark = not_on_windows("the build is tested where it is made")

ROOT = Path(__file__).parents[1]
OLDEST = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["requires-python"].removeprefix(">=")
INTEL = "-Xarch_x86_64"


def old_python(path):
    """This Python, but for the version that it gives."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!{sys.executable}\nimport sys\nsys.version_info = (3, 9, 18)\nexec(sys.argv[2])\n")
    path.chmod(0o755)
    return path


@pytest.fixture
def make(system_program, tmp_path):
    for name in ("Makefile", "wheels.mk", "pyproject.toml", "setup.py"):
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


def build_for(target, folder, first="pass"):
    """Builds one small module, with a compiler that only prints its arguments."""
    (folder / "engine").mkdir()
    (folder / "engine/small.pyx").touch()
    program = f"import runpy, sys; {first}; runpy.run_path({str(ROOT / 'setup.py')!r})"
    variables = os.environ | {"_PYTHON_HOST_PLATFORM": target, "CC": "echo", "LDSHARED": "true", "CFLAGS": "-w"}
    command = [sys.executable, "-c", program, "--quiet", "build_ext", "--parallel=1"]
    return subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("target", "flags"),
    [
        ("linux-aarch64", [""]),
        ("macosx-11.0-arm64", [""]),
        ("linux-x86_64", ["-march=x86-64-v2", "-march=x86-64-v2 -mavx2"]),
        ("win-amd64", ["-march=x86-64-v2", "-march=x86-64-v2 -mavx2"]),
        ("macosx-11.0-universal2", [f"{INTEL} -march=x86-64-v2", f"{INTEL} -march=x86-64-v2 {INTEL} -mavx2"]),
    ],
)
def test_the_target_decides_the_processor_s_flags(tmp_path, target, flags):
    compilations = [line for line in build_for(target, tmp_path).stdout.splitlines() if " -c " in line]
    assert [" ".join(re.findall(rf"(?:{INTEL} )?-m(?:arch|avx)\S+", line)) for line in compilations] == flags


def test_a_32_bit_python_is_refused_by_name(tmp_path):
    done = build_for("linux-i686", tmp_path, "sys.maxsize = 2**31 - 1")
    assert (done.returncode, done.stderr) == (1, "Tilefish needs a 64-bit Python, but this one is 32-bit\n")
