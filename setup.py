"""Compiles every .pyx under engine/. On x86-64 each has several builds; core/simd.py picks one at run time."""

import os
import platform
import shutil
from collections.abc import Iterator
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup

LAYERS = ["arena", "cli", "engine", "envs", "protocol", "training", "web"]
BUILD = Path("build")
DEBUG = os.environ.get("TILEFISH_DEBUG") == "1"
X86 = platform.machine().lower() in ("x86_64", "amd64")

FLAGS = ["-O1", "-g", "-UNDEBUG"] if DEBUG else ["-O3", "-g0", "-DNDEBUG", "-DCYTHON_WITHOUT_ASSERTIONS"]
# Without fused multiply-adds both builds round alike, and so search alike.
FLAGS += ["-ffp-contract=off", "-fno-math-errno", "-fno-strict-aliasing", "-Wno-psabi", "-Wno-unused-function"]
# Python's own flags have this and NDEBUG, but a CFLAGS in the environment replaces them.
FLAGS += ["-fwrapv"]
FLAGS += ["-march=x86-64-v2"] if X86 else []
AVX2_FLAGS = ["-mavx2", "-mbmi", "-mbmi2", "-mlzcnt"]
PEXT_FLAGS = [*AVX2_FLAGS, "-DTILEFISH_PEXT"]


def mirror_declarations() -> str:
    """Cython finds `cimport tilefish.engine…` by path, so lay the .pxd files out under that name."""
    root = BUILD / "pxd"
    shutil.rmtree(root, ignore_errors=True)
    for source in [*Path("engine").rglob("*.pxd"), *Path("engine").rglob("__init__.py")]:
        copy = root / "tilefish" / source
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(source, copy)
    return str(root)


def portable_extension(source: Path) -> Extension:
    return Extension(
        ".".join(["tilefish", *source.with_suffix("").parts]),
        [str(source)],
        include_dirs=["engine/core"],
        depends=[str(header) for header in Path("engine").rglob("*.h")],
        extra_compile_args=FLAGS,
    )


def twin(extension: Extension, suffix: str, flags: list[str]) -> Extension:
    """The same C under a second name, so that the two object files do not collide."""
    generated = Path(extension.sources[0])
    copy = shutil.copy2(generated, generated.with_stem(generated.stem + suffix))
    return Extension(
        extension.name + suffix,
        [str(copy)],
        include_dirs=extension.include_dirs,
        depends=extension.depends,
        extra_compile_args=FLAGS + flags,
    )


def x86_twins(extension: Extension) -> Iterator[Extension]:
    yield twin(extension, "_avx2", AVX2_FLAGS)
    if b"TF_USES_PEXT" in Path(extension.sources[0]).read_bytes():
        yield twin(extension, "_pext", PEXT_FLAGS)


extensions = cythonize(
    [portable_extension(source) for source in sorted(Path("engine").rglob("*.pyx"))],
    build_dir=str(BUILD / ("debug" if DEBUG else "release")),
    include_path=[mirror_declarations()],
    compiler_directives={
        "language_level": 3,
        "boundscheck": DEBUG,
        "initializedcheck": DEBUG,
        "wraparound": False,
        "cdivision": True,
        "auto_pickle": False,
        "binding": False,
    },
)

setup(
    packages=[
        f"tilefish.{package}" for package in find_packages(include=[*LAYERS, *(f"{layer}.*" for layer in LAYERS)])
    ],
    ext_modules=extensions + [each for extension in extensions if X86 for each in x86_twins(extension)],
    options={"build_ext": {"parallel": os.cpu_count()}},
)
