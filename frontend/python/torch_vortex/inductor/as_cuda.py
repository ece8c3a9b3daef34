"""Inductor knows `cuda` already. This turns off what needs NVIDIA's driver, or much time."""

from typing import Any

from torch._inductor import compile_fx, config
from torch._inductor.runtime import benchmarking
from vxcc import timing

from .benchmark import benchmark


def _without_graph(model: Any, *arguments: Any, **options: Any) -> Any:
    """mode="reduce-overhead" asks for a CUDA graph, which would change no result."""
    return model


def register() -> None:
    config.use_static_cuda_launcher = False
    compile_fx.cudagraphify = _without_graph
    type(benchmarking.benchmarker).benchmark_gpu = benchmark
    if not timing.measures_configurations():
        config.triton.autotune_pointwise = False
        config.dynamic_scale_rblock = False
        config.shape_padding = False
