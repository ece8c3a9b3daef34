"""Times PyTorch's load_inline after a change to the kernel, beside nvcc on the same CUDA source.

Each load has a process of its own, as when a script is edited and run again.
"""

import argparse
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SCRIPT = """
import sys, torch
from torch.utils import cpp_extension
source = '''
__global__ void scale(float *x) { x[threadIdx.x] *= FACTOR; }
void run(torch::Tensor x) { scale<<<1, x.numel()>>>(x.data_ptr<float>()); }
'''.replace("FACTOR", sys.argv[1])
module = cpp_extension.load_inline("scale", "void run(torch::Tensor);", source, functions="run")
x = torch.ones(3, device="cuda")
module.run(x)
assert x.tolist() == [int(sys.argv[1])] * 3
"""
STOCK_INCLUDES = "from torch.utils.cpp_extension import *; print(*include_paths(), sep='\\n')"


def measure(name: str, command: list[str], **variables: str) -> float:
    """Prints a command's wall and processor seconds, and returns the latter."""
    start, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, env=os.environ | variables)
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"| {name} | {wall:.1f} | {cpu:.1f} |", flush=True)
    return cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nvcc", default=shutil.which("nvcc"), help="the peer")
    nvcc = parser.parse_args().nvcc
    if not nvcc:
        parser.error("there is no nvcc on the path to compare with; name one with --nvcc")
    folders = subprocess.check_output([sys.executable, "-c", STOCK_INCLUDES], text=True)

    print("| Step | Wall, s | CPU, s |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        load = [sys.executable, "-c", SCRIPT]
        settings = {"VORTEX_AS_CUDA": "1", "TORCH_EXTENSIONS_DIR": scratch}
        measure("The script's first run", [*load, "2"], **settings)
        ours = measure("The script, with its kernel changed", [*load, "3"], **settings)
        flags = ["-arch=sm_80", "-std=c++20", "--expt-relaxed-constexpr", "-w", "-c"]
        flags += [f"-I{folder}" for folder in folders.splitlines()]
        source = Path(scratch, "scale/cuda.cu")
        theirs = measure(
            "nvcc on that kernel alone", [nvcc, *flags, str(source), "-o", f"{source}.o"]
        )
    print(f"\nThe changed script takes {ours / theirs:.2f} of nvcc's CPU time.")


if __name__ == "__main__":
    main()
