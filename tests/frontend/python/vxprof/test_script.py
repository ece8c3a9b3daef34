"""vxprof on a Python script, which loads libvortex and its kernels as it goes."""

import json
import subprocess
import sys

from vxcc import toolchain

SCRIPT = """\
import torch, torch_vortex, triton, triton.language as tl

@triton.jit
def row_sums(out, rows, WIDTH: tl.constexpr):
    row = tl.load(rows + tl.program_id(0) * WIDTH + tl.arange(0, WIDTH))
    tl.store(out + tl.program_id(0), tl.sum(row))

rows = torch.ones(8, 128).to("vortex")
out = torch.empty(8, device="vortex")
row_sums[(8,)](out, rows, WIDTH=128)
print((out + out).cpu().tolist())
"""


def test_triton_and_torch_kernels_are_profiled(tmp_path):
    script, report = tmp_path / "script.py", tmp_path / "profile.json"
    script.write_text(SCRIPT)
    command = [toolchain.program("vxprof"), "--json", report, sys.executable, script]
    output = subprocess.check_output(command, text=True)
    assert output.startswith(str([256.0] * 8))

    profile = json.loads(report.read_text())
    kernels = {kernel["name"]: kernel for kernel in profile["kernels"]}
    row_sums = kernels.pop("row_sums")
    assert [kernel["memory"]["global"]["store"]["bytes"] for kernel in kernels.values()] == [8 * 4]
    assert profile["copies"]["host to device"]["bytes"] == 8 * 128 * 4

    lines = {(line["file"], line["line"]): line for line in row_sums["lines"] if "file" in line}
    # tl.sum is put down to the script, and not to Triton's own source.
    assert {file for file, _ in lines} == {str(script)}
    assert lines[str(script), 6]["mix"]["warp"] > 0
    assert lines[str(script), 5]["memory"]["global"]["load"]["transactions"] == 8 * 128 * 4 // 64
