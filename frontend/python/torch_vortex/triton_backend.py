"""Triton's backend for this device. It builds on this package, so it is known here only as Triton
knows it: as a plug-in with the device's name.
"""

import importlib.metadata
import importlib.util
import os

_NAME = "vortex"


def reveal() -> None:
    """Loads the backend where Triton is told to overlook plug-ins. It then registers itself."""
    if os.environ.get("TRITON_BACKENDS_IN_TREE") == "1" and importlib.util.find_spec("triton"):
        for plug_in in importlib.metadata.entry_points(group="triton.backends", name=_NAME):
            plug_in.load()


def is_active() -> bool:
    """Whether Triton is installed, and runs its kernels on this device."""
    if not importlib.util.find_spec("triton"):
        return False
    from triton.backends import backends

    return _NAME in backends and backends[_NAME].driver.is_active()
