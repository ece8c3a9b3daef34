"""What only a process of its own shows: faults, Ctrl-C, fork, exit and the first import."""

import concurrent.futures
import os
import subprocess
import sys
import textwrap

import pytest
import torch
from torch_vortex import build
from vxcc import toolchain

PRELUDE = """
import ctypes, os, signal, sys, threading
import torch, torch_vortex, vxcc.libvortex
kernels = vxcc.libvortex.load_client(sys.argv[1])
def launch(name, address=0):
    kernels[name](*map(ctypes.c_void_p, [torch.vortex.current_raw_stream(), address]))
"""


@pytest.fixture
def run(kernels_library):
    def run_script(script, **environment):
        command = [sys.executable, "-c", PRELUDE + textwrap.dedent(script), kernels_library]
        return subprocess.run(
            command,
            env=os.environ | environment,
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
        )

    return run_script


def test_a_fault_is_an_exception(run):
    result = run("""
        x = torch.ones(3, device="vortex")
        launch("store", 8)
        for call in (torch.vortex.synchronize, x.cpu, x.exp, x.exp_):
            try:
                call()
            except torch.AcceleratorError as error:
                print(*str(error).splitlines())
    """)
    messages = result.stdout.splitlines()
    assert result.returncode == 0 and len(messages) == 4, result.stderr
    assert all("cudaErrorIllegalAddress" in line and "storeOne" in line for line in messages)


def test_ctrl_c_ends_waits_and_the_process(run):
    result = run("""
        signal.signal(signal.SIGINT, signal.default_int_handler)
        def interrupt_soon():
            threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGINT]).start()

        x = torch.ones(1, device="vortex")
        flag = torch.zeros(1, dtype=torch.int32, pin_memory=True)
        launch("hold", flag.data_ptr())
        for wait in (torch.vortex.synchronize, torch.vortex.current_stream().synchronize, x.item):
            try:
                interrupt_soon()
                wait()
            except KeyboardInterrupt:
                print("interrupted")
        flag.fill_(1)
        print((x + 1).item(), flush=True)

        launch("hold", flag.zero_().data_ptr())
        interrupt_soon()
        try:
            x.item()
        finally:
            sys.exit(7)
    """)
    assert result.stdout.split() == ["interrupted"] * 3 + ["2.0"], result.stderr
    assert result.returncode == 7 and "holdUntilSet" in result.stderr


def test_fork_and_exit(run):
    script = """
        def in_child():
            if os.fork() == 0:
                try:
                    print(torch.ones(2, device="vortex").sum().item(), flush=True)
                except torch.AcceleratorError as error:
                    print("spawn" in str(error), flush=True)
                sys.exit()
            print(os.wait()[1], flush=True)

        torch.manual_seed(torch.vortex.is_available())
        in_child()
        x = torch.ones(2, device="vortex").lgamma()
        in_child()
        loader = torch.utils.data.DataLoader(range(4), 4, num_workers=1, pin_memory=True)
        print(*[batch.is_pinned() for batch in loader], flush=True)
        launch("hello")
    """
    result = run(script, TORCH_VORTEX_FALLBACK="list", PYTHONWARNINGS="ignore")
    assert result.stdout.splitlines() == ["2.0", "0", "True", "0", "True", "hello from the device"]
    assert result.stderr.startswith("torch_vortex: aten::lgamma.out runs on the CPU")
    assert result.returncode == 0 and len(result.stderr.splitlines()) == 1


def test_rtlsim(run):
    script = """
        for length in (0, 1, 7, 65):
            x = torch.randn(length, dtype=torch.complex64)
            print(torch.equal(x.to("vortex").conj_physical().cpu(), x.conj()))
    """
    result = run(script, VORTEX_DRIVER="rtlsim", TORCH_VORTEX_FALLBACK="forbid")
    assert result.stdout.split() == ["True"] * 4, result.stderr


@pytest.fixture
def sources(tmp_path, monkeypatch):
    """Points the build at two tiny files and an empty cache."""
    folder, cache = tmp_path / "sourcé files", tmp_path / "cache folder"
    folder.mkdir(), cache.mkdir()
    (folder / "A.cpp").write_text("int a() { return 1; }")
    (folder / "B.cpp").write_text("int b() { return 2; }")
    monkeypatch.setattr(build, "_SOURCES", folder)
    monkeypatch.setattr(toolchain, "cache_folder", lambda name: cache)
    return folder


def test_the_cache_follows_sources_and_pytorch(sources, monkeypatch):
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        (first,) = set(pool.map(lambda _: build.native_library(), range(4)))
    (sources / "B.cpp").write_text("int b() { return 3; }")
    second = build.native_library()
    assert second != first and len(list(first.parent.glob("*.o"))) == 3
    monkeypatch.setattr(torch, "__version__", "99.0")
    assert build.native_library() not in (first, second)


def test_a_failed_build_says_why_and_leaves_no_library(sources):
    (sources / "B.cpp").write_text("#error no such luck")
    with pytest.raises(
        ImportError, match=r"(?s)cannot build its library for PyTorch.*no such luck"
    ):
        build.native_library()
    assert not [*sources.parent.glob("*/*.so"), *sources.parent.glob("*/partial-*")]
