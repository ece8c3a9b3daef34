"""What the start-up hook does with and without the variable."""

import os
import subprocess
import sys
from pathlib import Path


def run(script, value):
    variables = os.environ | {"VORTEX_AS_CUDA": value, "CUDA_HOME": "/elsewhere"}
    command = [sys.executable, "-c", script]
    return subprocess.run(command, env=variables, capture_output=True, text=True, check=False)


def test_without_the_variable_nothing_changes():
    script = """
import os, sys, torch
print(torch.cuda.is_available(), "torch_vortex" in sys.modules, os.environ["CUDA_HOME"])
"""
    assert run(script, "0").stdout == "False False /elsewhere\n"


def test_the_toolkit_is_ours_before_torch_is_imported():
    script = """
import os, shutil, sys
print(shutil.which("nvcc"), os.environ["CUDA_HOME"], "torch" in sys.modules, sep="\\n")
"""
    nvcc, home, has_torch = run(script, "1").stdout.splitlines()
    assert Path(nvcc) == Path(home, "bin/nvcc") and Path(nvcc).resolve().name == "vxcc"
    assert has_torch == "False"


def test_another_value_is_refused():
    result = run("print('ran')", "yes")
    assert (result.returncode, result.stdout) == (1, "")
    assert "VORTEX_AS_CUDA is 'yes', but must be 0 or 1" in result.stderr


def test_libraries_opened_by_name_are_ours():
    script = """
import ctypes, triton
major, minor, version = ctypes.c_int(), ctypes.c_int(), ctypes.c_int()
ctypes.CDLL("libnvrtc.so.12").nvrtcVersion(ctypes.byref(major), ctypes.byref(minor))
ctypes.CDLL("libcuda.so.1").cuDriverGetVersion(ctypes.byref(version))
print(major.value, minor.value, version.value, ctypes.CDLL("libcublas.so").cublasLtGetVersion())
"""
    assert run(script, "1").stdout == "12 9 12090 120900\n"
