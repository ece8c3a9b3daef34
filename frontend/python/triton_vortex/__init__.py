"""Triton's backend for Vortex.

Triton finds this package through its entry point, so a program need not import it. Importing it
registers the backend where entry points do not reach: under TRITON_BACKENDS_IN_TREE=1, or when the
package is only on PYTHONPATH.

Every `import triton` loads these modules, also in programs that never use Vortex. So none of them
touches the toolchain, the device or torch until it is used.
"""

import importlib


def _register() -> None:
    # Triton comes first: its search for backends must not meet a half-imported module of ours.
    discovery = importlib.import_module("triton.backends")
    is_searching = not hasattr(discovery, "backends")
    if is_searching or "vortex" in discovery.backends:
        return
    from .compiler import VortexBackend
    from .driver import VortexDriver

    discovery.backends["vortex"] = discovery.Backend(VortexBackend, VortexDriver)


_register()
