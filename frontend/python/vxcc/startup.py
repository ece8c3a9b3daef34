"""Runs as every Python starts, through vxcc.pth, and waits for VORTEX_AS_CUDA=1.

A script may set the variable itself, so each later import looks at it again. Until it is set,
nothing else of ours is loaded, and this module imports only what the interpreter already has.
"""

import os
import sys

_VARIABLE = "VORTEX_AS_CUDA"


def is_requested() -> bool:
    """Whether `cuda` is to mean Vortex."""
    value = os.environ.get(_VARIABLE) or "0"
    if value not in ("0", "1"):
        raise ValueError(f"{_VARIABLE} is {value!r}, but must be 0 or 1")
    return value == "1"


class _Trigger:
    """An importer that finds nothing of its own."""

    has_fired = False

    def fire_if_requested(self) -> bool:
        if self.has_fired or os.environ.get(_VARIABLE, "") in ("", "0"):
            return False
        self.has_fired = True
        try:
            from vxcc import as_cuda

            if is_requested():
                as_cuda.activate()
        except (ValueError, RuntimeError, OSError) as error:
            # The import that is under way has nothing to do with it, and may be one that is caught.
            print(f"vxcc: error: `cuda` cannot mean Vortex: {error}", file=sys.stderr, flush=True)
            os._exit(1)
        return True

    def find_spec(self, name: str, path: object = None, target: object = None) -> object:
        if path is not None or not self.fire_if_requested():
            return None
        import importlib.util

        # The search begins again, for the sake of the importers that have just been added.
        return importlib.util.find_spec(name)


def install() -> None:
    # In a virtual environment, Python reads each .pth file twice.
    if not any(isinstance(finder, _Trigger) for finder in sys.meta_path):
        trigger = _Trigger()
        sys.meta_path.insert(0, trigger)  # type: ignore[arg-type]
        trigger.fire_if_requested()
