"""Finding the toolchain and the cache, and the check of other packages' versions."""

import os
import subprocess
import sys
import warnings
from pathlib import Path

import pytest
from vxcc import toolchain, versions

CHECKOUT = Path(__file__).parents[4]


def evaluate(expression, **variables):
    script = f"from vxcc import toolchain; print({expression})"
    environment = {**os.environ, **{name: str(value) for name, value in variables.items()}}
    return subprocess.run(
        [sys.executable, "-c", script], env=environment, capture_output=True, text=True, check=False
    )


@pytest.fixture
def home(tmp_path):
    folder = tmp_path / "mon café"
    (folder / "bin").mkdir(parents=True)
    (folder / "bin/vxcc").write_text("one")
    (folder / "lib/vxcc").mkdir(parents=True)
    (folder / "lib/llvm").symlink_to(toolchain.library("llvm"))
    return folder


def test_editable_install_uses_its_build_folder():
    assert toolchain.root() == CHECKOUT.resolve() / "build"


def test_home_variable_wins(home):
    assert evaluate("toolchain.root()", VXCC_HOME=home).stdout == f"{home}\n"


def test_wrong_home_is_named(tmp_path):
    error = evaluate("toolchain.root()", VXCC_HOME=tmp_path).stderr
    assert f"VXCC_HOME is '{tmp_path}', which has no bin/vxcc" in error


def test_missing_llvm_says_what_to_install(tmp_path):
    error = evaluate("toolchain.llvm_program('clang')", VXCC_LLVM_ROOT=tmp_path).stderr
    assert "set VXCC_LLVM_ROOT to an LLVM 22" in error


def test_fingerprint_follows_the_target():
    settings = [{}, {"VORTEX_DRIVER": "upstream:any.so"}, {"VXCC_VORTEX": "upstream+tensor"}]
    assert len({evaluate("toolchain.fingerprint()", **each).stdout for each in settings}) == 3


def test_fingerprint_follows_the_compiler(home):
    def fingerprint():
        return evaluate("toolchain.fingerprint()", VXCC_HOME=home).stdout

    first = fingerprint()
    assert first == fingerprint()
    (home / "lib/vxcc/device.bc").write_text("new")
    second = fingerprint()
    (home / "bin/vxcc").write_text("another")
    assert len({first, second, fingerprint()}) == 3


@pytest.mark.parametrize("cache", ["", "/dev/null/cache"])
def test_cache_that_is_off_or_unwritable_lasts_until_exit(cache):
    expression = "(folder := toolchain.cache_folder('test')).is_dir(), folder"
    existed, folder = evaluate(expression, VXCC_CACHE_DIR=cache).stdout.split(maxsplit=1)
    assert existed == "True"
    assert not Path(folder.strip()).exists()


@pytest.mark.parametrize("package", versions.SUPPORT)
def test_pinned_version_is_installed_and_counts_as_tested(package):
    with warnings.catch_warnings(action="error"):
        pinned = versions.check(package, versions.SUPPORT[package].pinned)
        assert versions.require(package) == pinned


def test_old_version_is_refused():
    with pytest.raises(ImportError, match="needs triton 3.6 or later, but this is 3.1.0: pip"):
        versions.check("triton", "3.1.0")


def test_new_version_gets_a_warning():
    with pytest.warns(RuntimeWarning, match="not been tested with torch 9.0.0a0"):
        assert versions.check("torch", "9.0.0a0+git1234") == (9, 0, 0)
