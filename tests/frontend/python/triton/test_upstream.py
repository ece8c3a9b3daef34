"""With upstream's driver chosen, kernels are compiled for upstream. The strict driver runs them."""

import os
import subprocess
import sys

import pytest
from vxcc import toolchain

SCRIPT = """\
import ctypes
import triton
import triton.language as tl
import triton_vortex
from vxcc import libvortex

@triton.jit
def add_product(total):
    at = tl.arange(0, 16)
    tile = (at[:, None] + at[None, :] + tl.program_id(0)).to(tl.float16)
    tl.atomic_add(total, tl.sum(tl.dot(tile, tile)))

class Pointer(ctypes.c_void_p):
    dtype = tl.float32

    def data_ptr(self):
        return self.value

cuda, total = libvortex.load(), Pointer()
assert cuda.cudaMallocManaged(ctypes.byref(total), ctypes.c_size_t(4), 1) == 0
result = ctypes.c_float.from_address(total.value)
result.value = 0
add_product[(2,)](total, num_warps=2)
assert cuda.cudaDeviceSynchronize() == 0
print(result.value)
"""

SIZE = range(16)
TOTAL = sum(sum(k + i + block for i in SIZE) ** 2 for k in SIZE for block in (0, 1))


def run(folder, target):
    driver = toolchain.root() / "tests/runtime/upstream/libvortex-strict.so"
    script = folder / "script.py"
    script.write_text(SCRIPT)
    settings = {"VORTEX_DRIVER": f"upstream:{driver}", "VXCC_VORTEX": target}
    return subprocess.run(
        [sys.executable, script],
        env=os.environ | settings,
        capture_output=True,
        text=True,
        check=False,
    )


@pytest.mark.parametrize("target", ["", "upstream+tensor"])
def test_halves_and_float_atomics(tmp_path, target):
    result = run(tmp_path, target)
    assert result.stdout == f"{TOTAL}.0\n", result.stderr


def test_a_native_kernel_is_refused(tmp_path):
    assert "compile it with --vortex=upstream" in run(tmp_path, "native").stderr
