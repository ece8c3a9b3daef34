"""Gives stock TileLang the target "vortex". `import torch_vortex` sets it up.

To TileLang's passes Vortex is an sm_80, so they emit CUDA. vxcc builds that and TileLang's own host
wrapper into a shared library, which TileLang's Cython launcher calls with `vortex` tensors.
"""

import functools
import warnings

from vxcc import versions
from vxcc.import_hook import call_once_imported


@functools.cache
def install() -> None:
    """Sets TileLang up, now or when it is imported, which takes seconds that others need not pay."""
    call_once_imported("tilelang", _set_up)


def _set_up() -> None:
    try:
        versions.require("tilelang")
    except versions.VersionError as error:
        # TileLang's other targets still work, so its import goes through.
        warnings.warn(f'TileLang has no target "vortex". {error}', RuntimeWarning, stacklevel=2)
        return

    from tilelang_vortex import launcher, profiler, target, tuner

    target.register()
    launcher.adapt()
    if target.is_default():
        profiler.adapt()
        tuner.adapt()
