import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def dist(tmp_path_factory):
    """What scripts/package writes."""
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([Path(__file__).parents[4] / "scripts/package", folder], check=True)
    return folder
