"""Keeps do_bench and the autotuner from spending hours on a simulator. Other devices keep Triton's."""

import functools
import importlib
import math
from collections.abc import Callable, Sequence
from typing import Any

from vxcc import timing

from . import selection


def _on_vortex(ours: Callable[..., Any], stock: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(stock)
    def either(*args: Any, **kwargs: Any) -> Any:
        return (ours if selection.is_chosen() else stock)(*args, **kwargs)

    return either


def _do_bench_without_warmup(
    fn: Callable[[], Any],
    rep: float = 20,
    grad_to_none: Sequence[Any] | None = None,
    quantiles: Sequence[float] | None = None,
    return_mode: str = "mean",
) -> Any:
    from triton import runtime, testing

    def forget_gradients() -> None:
        for tensor in grad_to_none or ():
            tensor.grad = None

    assert return_mode in ("min", "max", "mean", "median", "all")
    times = timing.sample(fn, runtime.driver.active.get_device_interface(), rep, forget_gradients)
    return testing._summarize_statistics(times, quantiles, return_mode)


def _do_bench(
    fn: Callable[[], Any], warmup: float = 25, rep: float = 100, *args: Any, **kwargs: Any
) -> Any:
    return _do_bench_without_warmup(fn, rep, *args, **kwargs)


def _takes_first(tuner: Any) -> bool:
    """Giving the autotuner a do_bench of one's own also asks it to measure."""
    timer = tuner._do_bench
    has_own_timer = timer and not getattr(timer, "__module__", "").startswith("triton.")
    return selection.is_chosen() and not has_own_timer and not timing.measures_configurations()


def _can_run(tuner: Any, config: Any, kwargs: dict[str, Any]) -> bool:
    """Compiles and loads the kernel, but does not launch it."""
    from triton.compiler.errors import CompileTimeAssertionFailure
    from triton.runtime.errors import OutOfResources, PTXASError

    options = {**kwargs, **config.all_kwargs(), "warmup": True}
    if config.pre_hook:
        config.pre_hook({**tuner.nargs, **options})
    try:
        if kernel := tuner.fn.run(*tuner.nargs.values(), **options):
            kernel._init_handles()
    except (CompileTimeAssertionFailure, OutOfResources, PTXASError):
        return False
    return True


def _adapt_autotuner(autotuner: Any) -> None:
    prune, bench = autotuner.prune_configs, autotuner._bench

    def prune_to_first(tuner: Any, kwargs: dict[str, Any]) -> Any:
        configs = prune(tuner, kwargs)
        if not _takes_first(tuner):
            return configs
        # If none can run, launching the first raises its error.
        return [next((each for each in configs if _can_run(tuner, each, kwargs)), configs[0])]

    def bench_if_asked(tuner: Any, *args: Any, **kwargs: Any) -> Any:
        return [math.nan] * 3 if _takes_first(tuner) else bench(tuner, *args, **kwargs)

    autotuner.prune_configs, autotuner._bench = prune_to_first, bench_if_asked


def adapt() -> None:
    testing: Any = importlib.import_module("triton.testing")
    testing.do_bench = _on_vortex(_do_bench, testing.do_bench)
    testing.do_bench_cudagraph = _on_vortex(_do_bench_without_warmup, testing.do_bench_cudagraph)
    _adapt_autotuner(importlib.import_module("triton.runtime.autotuner").Autotuner)
