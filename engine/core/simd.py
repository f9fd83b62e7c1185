"""Chooses among the builds of the compiled modules: portable, with AVX2 and BMI2, or with PEXT as well."""

import os
import sys
from collections.abc import Sequence
from importlib.machinery import EXTENSION_SUFFIXES, ExtensionFileLoader, ModuleSpec
from types import ModuleType

from tilefish.engine.core.cpu import has_avx2, has_fast_pext

# Only the modules that look up sliders' attacks are built with PEXT.
SUFFIXES = {"off": (), "avx2": ("_avx2",), "pext": ("_pext", "_avx2")}


def choose_build(wish: str) -> str:
    if not has_avx2():
        return "off"
    if wish in SUFFIXES:
        return wish
    return "pext" if has_fast_pext() else "avx2"


BUILD = choose_build(os.environ.get("TILEFISH_SIMD", "").strip().lower())


class TwinFinder:
    """Loads `NAME_avx2.so` or the like as the module `NAME`, so that no importer or `cimport` knows of the choice."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        """The chosen build of a compiled module; None leaves the module to Python's own finders."""
        if not (path and name.startswith("tilefish.engine.")):
            return None
        for suffix in SUFFIXES[BUILD]:
            twin = os.path.join(path[0], name.rpartition(".")[2] + suffix + EXTENSION_SUFFIXES[0])
            if os.path.exists(twin):
                spec = ModuleSpec(name, ExtensionFileLoader(name, twin), origin=twin)
                spec.has_location = True
                return spec
        return None


def install() -> None:
    sys.meta_path.insert(0, TwinFinder)
