import os
import shutil
from importlib import import_module
from importlib.util import find_spec

import pytest
from hypothesis import HealthCheck, settings
from systems import WINE, heed_signals

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

heed_signals()


def missing(name):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")


@pytest.fixture(scope="session")
def system_program():
    """Finds a program by any of its names. Without it a test is skipped, but fails in CI, which installs them all."""

    def find(*names):
        search_path = os.environ.get("PATH", "") + os.pathsep + "/usr/games"
        for name in names:
            if path := shutil.which(name, path=search_path):
                return path
        missing(names[0])

    return find


@pytest.fixture(scope="session")
def python_package():
    """Imports a package that `make test` does not install, on the same terms."""

    def find(name):
        if WINE and name == "playwright":
            pytest.skip("Playwright's driver does not start under Wine")
        return import_module(name) if find_spec(name) else missing(name)

    return find


@pytest.fixture(scope="session")
def soak():
    """How many times longer than usual the fuzzing and endurance tests run."""
    return int(os.environ.get("TILEFISH_SOAK", "1"))
