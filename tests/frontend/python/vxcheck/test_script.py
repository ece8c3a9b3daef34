"""vxcheck on a Python program."""

import json
import subprocess
import sys
from pathlib import Path

from vxcc import toolchain

SCRIPT = Path(__file__).parent / "Inputs/script.py"


def test_reports_the_planted_bugs_and_no_others(tmp_path):
    report = tmp_path / "report.json"
    command = [toolchain.program("vxcheck"), f"--json={report}", sys.executable, SCRIPT]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (run.returncode, run.stdout) == (1, "[1.0, 1.0, 1.0, 1.0, 1.0]\n"), run.stderr

    lines = enumerate(SCRIPT.read_text().splitlines(), 1)
    planted = [(number, line.split("# BUG: ")[1]) for number, line in lines if "# BUG: " in line]
    findings = json.loads(report.read_text())["findings"]
    assert [(finding["line"], finding["kind"]) for finding in findings] == planted
    assert {finding["file"] for finding in findings} == {str(SCRIPT)}

    source = SCRIPT.read_text().splitlines()
    overrun = findings[0]
    assert source[overrun["launches"][0]["line"] - 1].startswith("forget_mask[")
    assert source[overrun["events"][-1]["line"] - 1].startswith("x = torch.zeros(5)")
