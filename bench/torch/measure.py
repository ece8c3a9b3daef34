"""measure.py CLOCK PATIENCE [NAME...]: the workloads and their timing, as compare.py starts it."""

import functools
import math
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

import torch
import torch_vortex  # noqa: F401
from resnet import resnet50
from torch import Tensor

Work = Callable[[], Tensor]

_LENGTH = 2**22
_LEAST_RUNS = 3
_CPU_PATIENCE = 1.0
#: A run counts as progress if it takes less than this share of the best time before it.
_PROGRESS = 0.95
#: Of the result's largest element.
_TOLERANCE = 1e-4


def product(device: str) -> Work:
    a, b = torch.randn(2, 1024, 1024).to(device)
    return lambda: a @ b


def addition(device: str) -> Work:
    a, b = torch.randn(2, _LENGTH).to(device)
    return lambda: a + b


def running_sum(device: str) -> Work:
    x = torch.randn(_LENGTH).to(device)
    return lambda: x.cumsum(0)


def selection(device: str) -> Work:
    x = torch.randn(_LENGTH).to(device)
    mask = x > 0
    return lambda: x[mask]


def inference(device: str) -> Work:
    return functools.partial(resnet50().eval().to(device), torch.randn(1, 3, 224, 224).to(device))


class Workload(NamedTuple):
    name: str
    prepare: Callable[[str], Work]
    target: float  # The least speed to aim for, as a share of the CPU's.


_WORKLOADS = [
    Workload("SGEMM at 1024", product, 0.3),
    Workload(f"Addition of {_LENGTH:,} floats", addition, 0.5),
    Workload(f"`cumsum` of {_LENGTH:,} floats", running_sum, 0.1),
    Workload(f"`x[mask]`, half of {_LENGTH:,} floats", selection, 0.1),
    Workload("ResNet-50 on one image", inference, 0.15),
]


def settled(
    workload: Workload, device: str, clock: Callable[[], float], patience: float
) -> tuple[float, Tensor]:
    """The best time, and the result. simx translates in the background, so early runs are slow."""
    torch.manual_seed(0)
    work = workload.prepare(device)
    best, runs, last_progress = math.inf, 0, time.monotonic()
    while runs < _LEAST_RUNS or time.monotonic() - last_progress < patience:
        start = clock()
        result = work()
        if device == "vortex":
            torch.accelerator.synchronize()
        seconds = clock() - start
        if seconds < _PROGRESS * best:
            last_progress = time.monotonic()
        best, runs = min(best, seconds), runs + 1
    return best, result.cpu()


def main(clock_name: str, patience: str, *names: str) -> None:
    clock = time.process_time if clock_name == "cpu" else time.perf_counter
    chosen = [w for w in _WORKLOADS if any(n.lower() in w.name.lower() for n in names or [""])]
    if not chosen:
        sys.exit(f"bench/torch/run: no workload's name contains {' or '.join(names)}")

    torch.set_grad_enabled(False)
    torch.vortex.fallback("forbid")
    capability = torch.backends.cpu.get_cpu_capability()
    print(f"Threads: {torch.get_num_threads()}. PyTorch: {capability}. Clock: {clock_name}.\n")
    print("| Workload | CPU, ms | Vortex, ms | Vortex's speed / CPU's | Target |")
    print("|---|--:|--:|--:|--:|")
    for workload in chosen:
        theirs, expected = settled(workload, "cpu", clock, _CPU_PATIENCE)
        ours, actual = settled(workload, "vortex", clock, float(patience))
        margin = _TOLERANCE * expected.abs().max().item()
        torch.testing.assert_close(actual, expected, rtol=0, atol=margin)
        figures = f"{theirs * 1e3:.2f} | {ours * 1e3:.2f} | {theirs / ours:.3f}"
        print(f"| {workload.name} | {figures} | {workload.target} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
