"""Chooses between the two builds of the compiled modules: portable, or AVX2 and BMI2."""

import os
import sys
from collections.abc import Sequence
from importlib.machinery import EXTENSION_SUFFIXES, ExtensionFileLoader, ModuleSpec
from types import ModuleType

from tilefish.engine.core.cpu import runs_avx2_well

ENABLED = runs_avx2_well() and os.environ.get("TILEFISH_SIMD", "").strip().lower() != "off"


class Avx2Finder:
    """Loads `NAME_avx2.so` as the module `NAME`, so that no importer or `cimport` knows of the choice."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if not (path and name.startswith("tilefish.engine.")):
            return None
        twin = os.path.join(path[0], f"{name.rpartition('.')[2]}_avx2{EXTENSION_SUFFIXES[0]}")
        if not os.path.exists(twin):
            return None
        spec = ModuleSpec(name, ExtensionFileLoader(name, twin), origin=twin)
        spec.has_location = True
        return spec


def install() -> None:
    if ENABLED:
        sys.meta_path.insert(0, Avx2Finder)
