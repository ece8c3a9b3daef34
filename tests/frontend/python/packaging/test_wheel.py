"""A wheel of this checkout works far from it, in a Python that has only the front ends."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[4] / "examples"


@pytest.fixture(scope="module")
def environment(dist, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    pip = [sys.executable, "-m", "pip", "--quiet"]
    venv = folder / "mon café"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    install = ["--python", venv / "bin/python", "install", "--no-deps", *dist.glob("*.whl")]
    subprocess.run([*pip, *install], check=True)
    # This brings in PyTorch and the rest, but not the editable install, which is itself a .pth.
    (packages,) = venv.glob("lib/python*/site-packages")
    (packages / "front-ends.pth").write_text(sysconfig.get_path("purelib"))
    return venv


def run(*command, folder, **variables):
    result = subprocess.run(
        command, cwd=folder, env={**os.environ, **variables}, stdout=subprocess.PIPE, check=True
    )
    return result.stdout.decode()


def test_package_uses_its_own_toolchain(environment, tmp_path):
    script = "from vxcc import toolchain; print(toolchain.root())"
    root = run(environment / "bin/python", "-c", script, folder=tmp_path)
    assert Path(root.strip()).is_relative_to(environment)


@pytest.mark.parametrize(
    ("example", "driver"),
    [("triton_softmax.py", "simx"), ("triton_softmax.py", "rtlsim"), ("tilelang_gemm.py", "simx")],
)
def test_example(environment, tmp_path, example, driver):
    script = EXAMPLES / "python" / example
    output = run(environment / "bin/python", script, folder=tmp_path, VORTEX_DRIVER=driver)
    assert "matches the CPU" in output


@pytest.mark.parametrize("target", ["vortex", "rv64gcv"])
def test_vxtriton(environment, tmp_path, target):
    options = ["--signature", "*fp32, *fp32, i32, 512", "--target", target]
    script = EXAMPLES / "python/triton_softmax.py"
    run(environment / "bin/vxtriton", script, *options, folder=tmp_path)
    assert "softmax(" in (tmp_path / "softmax.h").read_text()


@pytest.mark.parametrize("compiler", ["bin/vxcc", "lib/*/site-packages/vxcc/home/cuda/bin/nvcc"])
def test_cuda_compiler_comes_too(environment, tmp_path, compiler):
    run(*environment.glob(compiler), EXAMPLES / "saxpy.cu", "-o", "saxpy", folder=tmp_path)
    assert run("./saxpy", folder=tmp_path) == (EXAMPLES / "saxpy.expected").read_text()
