"""Compiles every .pyx under engine/. On x86-64 each has several builds; core/simd.py picks one at run time."""

import os
import shutil
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup

LAYERS = ["arena", "cli", "engine", "envs", "protocol", "training", "web"]
BUILD = Path("build")
DEBUG = os.environ.get("TILEFISH_DEBUG") == "1"
# What is built for, which need not be this machine: win-amd64, linux-aarch64, macosx-11.0-universal2.
TARGET = sysconfig.get_platform()
WINDOWS = TARGET.startswith("win")
UNIVERSAL = TARGET.endswith("universal2")
X86 = UNIVERSAL or TARGET.endswith(("x86_64", "amd64"))

if sys.maxsize < 2**32:
    sys.exit("Tilefish needs a 64-bit Python, but this one is 32-bit")


def for_x86(*flags: str) -> list[str]:
    """A universal build for macOS hands its flags to the compiler for ARM too, unless they are marked."""
    return [word for flag in flags if X86 for word in (["-Xarch_x86_64", flag] if UNIVERSAL else [flag])]


FLAGS = ["-O1", "-g", "-UNDEBUG"] if DEBUG else ["-O3", "-g0", "-DNDEBUG", "-DCYTHON_WITHOUT_ASSERTIONS"]
# Without fused multiply-adds both builds round alike, and so search alike.
FLAGS += ["-ffp-contract=off", "-fno-math-errno", "-fno-strict-aliasing", "-Wno-psabi", "-Wno-unused-function"]
# Python's own flags have this and NDEBUG, but a CFLAGS in the environment replaces them.
FLAGS += ["-fwrapv"]
# MinGW's GCC spills AVX2 registers to a stack that it has not aligned for them.
FLAGS += ["-DMS_WIN64=", "-Wa,-muse-unaligned-vector-move"] if WINDOWS else []
FLAGS += for_x86("-march=x86-64-v2")
AVX2_FLAGS = for_x86("-mavx2", "-mbmi", "-mbmi2", "-mlzcnt")
PEXT_FLAGS = [*AVX2_FLAGS, *for_x86("-DTILEFISH_PEXT")]
LINK_FLAGS = ["-static-libgcc"] if WINDOWS else []


def mirror_declarations() -> str:
    """Cython finds `cimport tilefish.engine…` by path, so lay the .pxd files out under that name."""
    root = BUILD / "pxd"
    shutil.rmtree(root, ignore_errors=True)
    for source in [*Path("engine").rglob("*.pxd"), *Path("engine").rglob("__init__.py")]:
        copy = root / "tilefish" / source
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(source, copy)
    return str(root)


def module(name: str, source: str | Path, flags: list[str]) -> Extension:
    return Extension(
        name,
        [str(source)],
        include_dirs=["engine/core"],
        depends=[str(header) for header in sorted(Path("engine").rglob("*.h"))],
        extra_compile_args=FLAGS + flags,
        extra_link_args=LINK_FLAGS,
    )


def twin(extension: Extension, suffix: str, flags: list[str]) -> Extension:
    """The same C under a second name, so that the two object files do not collide."""
    generated = Path(extension.sources[0])
    return module(extension.name + suffix, shutil.copy2(generated, generated.with_stem(generated.stem + suffix)), flags)


def x86_twins(extension: Extension) -> Iterator[Extension]:
    yield twin(extension, "_avx2", AVX2_FLAGS)
    if b"TF_USES_PEXT" in Path(extension.sources[0]).read_bytes():
        yield twin(extension, "_pext", PEXT_FLAGS)


extensions = cythonize(
    [
        module(".".join(["tilefish", *source.with_suffix("").parts]), source, [])
        for source in sorted(Path("engine").rglob("*.pyx"))
    ],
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
    # Microsoft's compiler has none of the vector types and builtins that the kernels are written in.
    options={"build_ext": {"parallel": os.cpu_count()} | ({"compiler": "mingw32"} if sys.platform == "win32" else {})},
)
