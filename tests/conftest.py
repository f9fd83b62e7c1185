import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def system_program():
    """Finds a program by any of its names. Without it a test is skipped, but fails in CI, which installs them all."""

    def find(*names):
        search_path = os.environ.get("PATH", "") + os.pathsep + "/usr/games"
        for name in names:
            if path := shutil.which(name, path=search_path):
                return path
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")

    return find
