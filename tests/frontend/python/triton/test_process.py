"""Whole programs: the choice of backend, output, faults and Ctrl-C."""

import os
import re
import signal
import subprocess
import sys
import textwrap

import pytest

PRELUDE = """\
import triton
import triton.language as tl
"""

SQUARES = """
import torch
import torch_vortex

@triton.jit
def square(x):
    index = tl.arange(0, 64)
    tl.store(x + index, tl.load(x + index) * index + tl.sum(index))

x = torch.arange(64).to(triton.runtime.driver.active.get_active_torch_device())
square[(1,)](x)
print(x.device, x[63].item())
"""


@pytest.fixture
def start(tmp_path):
    def start_program(text, **variables):
        script = tmp_path / "a café.py"
        script.write_text(PRELUDE + textwrap.dedent(text))
        environment = {**os.environ, "TRITON_DEFAULT_BACKEND": "vortex", **variables}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.Popen([sys.executable, script], env=environment, text=True, **pipes)

    return start_program


@pytest.fixture
def run(start):
    return lambda text, **variables: start(text, **variables).communicate(timeout=600)[0]


def test_rtlsim_runs_and_benchmarks(run):
    timing = """
runs = triton.testing.do_bench(lambda: square[(1,)](x), return_mode="all")
print(2 <= len(runs) <= 10, 0 < min(runs) < 0.1)
"""
    assert run(SQUARES + timing, VORTEX_DRIVER="rtlsim") == "vortex:0 5985\nTrue True\n"


def test_settings_that_overlook_other_backends(run):
    output = run(SQUARES, TRITON_BACKENDS_IN_TREE="1", TRITON_STORE_BINARY_ONLY="1")
    assert output == "vortex:0 5985\n"


def test_the_choice_of_backend(run):
    output = run("""
        import os
        import torch
        from triton.backends import backends

        for has_gpu, wanted in [(False, ""), (False, "nvidia"), (True, ""), (True, "vortex")]:
            torch.cuda.is_available = lambda: has_gpu
            os.environ["TRITON_DEFAULT_BACKEND"] = wanted
            print(backends["vortex"].driver.is_active())
        print(triton.runtime.driver.active.get_current_target().backend)
    """)
    assert output.split() == ["True", "False", "False", "True", "vortex"]


def test_printing_needs_no_torch_and_no_wait(run):
    output = run("""
        import sys

        @triton.jit
        def show(value):
            tl.device_print("value", value + tl.arange(0, 2))

        show[(1,)](1.5, num_warps=1)
        assert "torch_vortex" not in sys.modules
    """)
    lines = {f"pid (0, 0, 0) idx ({i}) value: {i + 1.5:f}" for i in range(2)}
    assert set(output.splitlines()) == lines


def test_a_failed_assertion_raises(run):
    output = run("""
        import torch, torch_vortex
        @triton.jit(debug=True)
        def check(x):
            tl.device_assert(tl.load(x) > 0, "x must be positive")

        check[(1,)](torch.zeros(1, device="vortex"))
        torch.vortex.synchronize()
    """)
    assert re.search(r"a café.py:7.*x must be positive", output)
    assert re.search(r"Error: .*device-side assert", output)


def test_a_fault_names_the_python_line(run):
    output = run("""
        import torch, torch_vortex
        @triton.jit
        def stray(x, offset):
            tl.store(x + offset, 1.0)

        x = torch.zeros(1, device="vortex")
        stray[(1,)](x, 2**40)
        x.cpu()
    """)
    assert re.search(r"illegal address in kernel 'stray'.* at .*a café.py:7", output)
    assert re.search(r"Error: .*illegal memory access", output)


def test_ctrl_c_ends_an_endless_kernel(start):
    process = start("""
        import torch, torch_vortex
        @triton.jit
        def spin(flag):
            while tl.load(flag, volatile=True) == 0:
                pass

        spin[(1,)](torch.zeros(1, device="vortex"))
        print("launched", flush=True)
        torch.vortex.synchronize()
    """)
    try:
        assert process.stdout.readline() == "launched\n"
        process.send_signal(signal.SIGINT)
        assert "KeyboardInterrupt" in process.communicate(timeout=60)[0]
    finally:
        process.kill()
