"""Lets TileLang's autotuner stop at the first configuration that runs and passes its check."""

import functools
from typing import Any

from tilelang.autotuner.tuner import AutoTuner
from tvm.target import Target
from vxcc import timing

from tilelang_vortex.target import is_vortex

_FAILURE = "Auto-tuning failed"


def _configurations(tuner: AutoTuner) -> list[dict[str, Any]]:
    if not callable(tuner.configs):
        return list(tuner.configs)
    args, kwargs = tuner._kernel_parameters
    return list(tuner.configs(*args, **dict(kwargs)))


def adapt() -> None:
    run = AutoTuner.run

    @functools.wraps(run)
    def run_in_turn(
        tuner: AutoTuner,
        warmup: int = 25,
        rep: int = 100,
        timeout: int = 0,
        *args: Any,
        **kwargs: Any,
    ) -> Any:
        target = tuner.compile_args.target
        if isinstance(target, Target) and not is_vortex(target):
            return run(tuner, warmup, rep, timeout, *args, **kwargs)
        # A time limit that suits a GPU would end every trial.
        tune = functools.partial(run, tuner, warmup, rep, 0, *args, **kwargs)
        if timing.measures_configurations():
            return tune()
        given, configurations = tuner.configs, _configurations(tuner)
        try:
            for configuration in configurations[:-1]:
                tuner.configs = [configuration]
                try:
                    return tune()
                except RuntimeError as error:
                    if not str(error).startswith(_FAILURE):
                        raise
            tuner.configs = configurations[-1:]
            return tune()
        finally:
            tuner.configs = given

    AutoTuner.run = run_in_turn
