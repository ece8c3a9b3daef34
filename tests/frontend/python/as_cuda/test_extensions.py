"""torch.utils.cpp_extension, with vxcc for nvcc."""

import ctypes
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from torch.utils.cpp_extension import load_inline

INPUTS = Path(__file__).parent / "Inputs"
DECLARATIONS = """
torch::Tensor total(torch::Tensor x, int64_t threads);
int64_t currentStream();
double sumOfSizes(torch::Tensor x);
"""
SETUP = """
from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CUDAExtension
setup(ext_modules=[CUDAExtension("stable", ["stable.cu"])], cmdclass={"build_ext": BuildExtension})
"""


@pytest.fixture(scope="module")
def extension(tmp_path_factory):
    return load_inline(
        "extension",
        DECLARATIONS,
        (INPUTS / "operators.cu").read_text(),
        functions=["total", "currentStream", "sumOfSizes"],
        build_directory=str(tmp_path_factory.mktemp("extension")),
    )


@pytest.mark.parametrize("dtype", [torch.half, torch.bfloat16, torch.float, torch.double])
def test_dispatch_by_dtype_and_by_device(extension, dtype):
    x = torch.arange(20, dtype=dtype, device="cuda")[::2]
    assert extension.total(x, 32).item() == torch.ops.extension.total(x).item() == 90


def test_streams_and_cublas(extension):
    stream = torch.cuda.Stream()
    with torch.cuda.stream(stream):
        assert extension.currentStream() == stream.cuda_stream
        assert extension.sumOfSizes(torch.tensor([1.0, -2.0], device="cuda")) == 3


def test_checks_raise(extension):
    with pytest.raises(RuntimeError, match="x must be a CUDA tensor"):
        extension.total(torch.ones(3), 32)
    with pytest.raises(torch.AcceleratorError, match="CUDA error: invalid"):
        extension.total(torch.ones(3, device="cuda"), 4096)
    assert extension.total(torch.ones(3, device="cuda"), 32).item() == 3


def test_setup_py(tmp_path):
    shutil.copy(INPUTS / "stable.cu", tmp_path)
    (tmp_path / "setup.py").write_text(SETUP)
    subprocess.run([sys.executable, "setup.py", "build_ext", "--inplace"], cwd=tmp_path, check=True)
    number_cells = ctypes.CDLL(*tmp_path.glob("stable*.so")).numberCells
    number_cells.argtypes, number_cells.restype = [ctypes.c_void_p, ctypes.c_int], ctypes.c_void_p
    stream = torch.cuda.Stream()
    with torch.cuda.stream(stream):
        cells = torch.zeros(4, dtype=torch.int32, device="cuda")
        assert number_cells(cells.data_ptr(), 4) == stream.cuda_stream
        assert cells.tolist() == [0, 1, 2, 3]
