"""Collectives and DistributedDataParallel, between two processes on this host."""

import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize(("device", "backend"), [("vortex", "gloo"), ("cuda", "nccl")])
def test_two_ranks_match_one_process(device, backend):
    script = Path(__file__).parent / "Inputs/two_ranks.py"
    launcher = [sys.executable, "-m", "torch.distributed.run", "--standalone"]
    options = ["--local-addr=127.0.0.1", "--nproc-per-node=2"]
    variables = {"VORTEX_AS_CUDA": str(int(device == "cuda")), "GLOO_SOCKET_IFNAME": "lo"}
    output = subprocess.check_output(
        [*launcher, *options, script, device, backend],
        env=os.environ | variables,
        text=True,
        timeout=300,
    )
    assert "rank 0 agrees" in output and "rank 1 agrees" in output
