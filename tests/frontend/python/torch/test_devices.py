"""Several devices. Their number is fixed at import, so the checks run in a process of their own."""

import os
import subprocess
import sys
from pathlib import Path


def test_two_devices():
    script = Path(__file__).parent / "Inputs/two_devices.py"
    subprocess.run(
        [sys.executable, script], env=os.environ | {"VORTEX_DEVICES": "2"}, timeout=600, check=True
    )
