"""How Triton's and TileLang's benchmarks and autotuners spend a simulator's time."""

import os
import time
from collections.abc import Callable
from typing import Any

_VARIABLE = "VORTEX_AUTOTUNE"
_SLOW_SECONDS = 0.001


def _is_simx() -> bool:
    return (os.environ.get("VORTEX_DRIVER") or "simx") == "simx"


def measures_configurations() -> bool:
    """Whether an autotuner times every configuration. simx's times say little about a device's."""
    mode = os.environ.get(_VARIABLE) or ("first" if _is_simx() else "measure")
    if mode not in ("first", "measure"):
        raise ValueError(f"{_VARIABLE} is {mode!r}, but must be first or measure")
    return mode == "measure"


def sample(
    call: Callable[[], object], device: Any, budget_ms: float, prepare: Callable[[], object]
) -> list[float]:
    """The device's times, in milliseconds, for calls after a first, which may compile.

    A slow call is timed once on simx, and three times on a device that has caches to fill. A quick
    one is timed until the budget has passed on the host's clock.
    `device` is a module like torch.cuda.
    """
    call()
    device.synchronize()
    times: list[float] = []
    fewest = 1 if _is_simx() else 3
    began = time.perf_counter()
    while True:
        prepare()
        start, end = device.Event(enable_timing=True), device.Event(enable_timing=True)
        start.record()
        call()
        end.record()
        device.synchronize()
        times.append(start.elapsed_time(end))
        spent = time.perf_counter() - began
        is_slow = spent >= len(times) * _SLOW_SECONDS
        if len(times) >= fewest and (is_slow or spent * 1000 >= budget_ms):
            return times
