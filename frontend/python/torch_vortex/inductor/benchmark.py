"""How Inductor times its candidates."""

from collections.abc import Callable
from typing import Any

import triton.testing


def benchmark(benchmarker: Any, call: Callable[[], Any], **settings: Any) -> Any:
    """A simulator's times hardly vary, so a few runs will do."""
    return triton.testing.do_bench(call, rep=5, return_mode="min")
