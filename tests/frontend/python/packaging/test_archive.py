"""The archive works wherever it is unpacked, and asks little of the machine."""

import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[4] / "examples"
EXPECTED = (EXAMPLES / "saxpy.expected").read_text()
OF_THE_MACHINE = re.compile(r"lib(c|dl|gcc_s|m|pthread|rt)\.so\.\d|ld-linux.*")


def unpack(dist, folder):
    folder.mkdir()
    (archive,) = dist.glob("*.tar.gz")
    subprocess.run(["tar", "xf", archive, "--strip-components=1"], cwd=folder, check=True)
    return folder


@pytest.fixture(scope="module")
def root(dist, tmp_path_factory):
    return unpack(dist, tmp_path_factory.mktemp("archive") / "mon café")


def run(*command, folder, **variables):
    """With none of the checkout's tools at hand."""
    environment = {"PATH": "/usr/bin:/bin", "VXCC_CACHE_DIR": str(folder / "cache"), **variables}
    result = subprocess.run(
        command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True, check=True
    )
    return result.stdout


def assert_translates(program, folder):
    variables = {"VORTEX_SIMX_TRANSLATE_AFTER": "1", "VORTEX_SIMX_LOG": "log"}
    assert run(program, folder=folder, **variables) == EXPECTED
    assert re.search(r"^ran .*: [1-9]\d* of", (folder / "log").read_text(), re.MULTILINE)


def headers_of_binaries(root):
    for file in root.rglob("*"):
        if file.is_file() and not file.is_symlink():
            with file.open("rb") as stream:
                if stream.read(4) == b"\x7fELF":
                    yield file, run("readelf", "--dynamic", "--version-info", file, folder=root)


def test_size(dist):
    (archive,) = dist.glob("*.tar.gz")
    assert archive.stat().st_size <= 200e6


def test_binaries_need_only_an_old_c_library(root):
    own = {file.name for folder in ("lib", "lib/llvm/lib") for file in (root / folder).iterdir()}
    binaries = dict(headers_of_binaries(root))
    assert root / "lib/libsimx.so" in binaries
    for file, headers in binaries.items():
        assert max(map(int, re.findall(r"GLIBC_2\.(\d+)", headers)), default=0) <= 28, file
        for needed in re.findall(r"Shared library: \[(.*)\]", headers):
            assert needed in own or OF_THE_MACHINE.fullmatch(needed), file
        for folders in re.findall(r"Library r\w*path: \[(.*)\]", headers):
            assert all(folder.startswith("$ORIGIN") for folder in folders.split(":")), file


@pytest.mark.parametrize(
    "name", ["vortex", "simx", "rtlsim", "upstream", "vxcheck", "vxgdb", "vxprof"]
)
def test_library_shares_no_cxx_with_the_program(root, name):
    symbols = run("nm", "--dynamic", f"lib/lib{name}.so", folder=root)
    assert not re.findall(r" [A-Z] _Z\S+", symbols)


def test_wheel_has_the_same_binaries(dist, root):
    (wheel,) = dist.glob("*-py3-none-manylinux_2_28_*.whl")
    names = set(zipfile.ZipFile(wheel).namelist())
    for file, _ in headers_of_binaries(root):
        assert f"vxcc/home/{file.relative_to(root)}" in names


@pytest.mark.parametrize("package", ["clang-22", "libllvm22", "lld", "libxml2-16", "verilator"])
def test_licence(root, package):
    files = (root / "share/doc/vxcc/licenses" / package).rglob("*")
    assert any(file.is_file() and file.stat().st_size > 500 for file in files)


def test_loader_names_no_folder_of_the_build(root):
    loader = (root / "lib/libvortex.a").read_bytes()
    assert b"$ORIGIN/vxcc-lib\0" in loader
    assert not re.findall(rb"/[ -~]*/lib\0", loader)


def test_both_backends(root, tmp_path):
    run(root / "bin/vxcc", EXAMPLES / "saxpy.cu", "-o", "app", folder=tmp_path)
    assert_translates("./app", tmp_path)
    assert run("./app", folder=tmp_path, VORTEX_DRIVER="rtlsim") == EXPECTED


def test_cccl_comes_too(root, tmp_path):
    (tmp_path / "a.cu").write_text("#include <cuda/std/array>\ncuda::std::array<int, 2> pair;\n")
    assert str(root) in run(root / "bin/vxcc", "-M", "a.cu", folder=tmp_path).replace("\\ ", " ")


def test_program_is_deployed_with_one_folder(dist, tmp_path):
    root = unpack(dist, tmp_path / "installation")
    (tmp_path / "deployed").mkdir()
    run(root / "bin/vxcc", EXAMPLES / "saxpy.cu", "-o", "deployed/app", folder=tmp_path)
    (root / "lib").rename(tmp_path / "deployed/vxcc-lib")
    shutil.rmtree(root)

    assert_translates("deployed/app", tmp_path)
    (tmp_path / "deployed/vxcc-lib/libsimx.so").unlink()
    with pytest.raises(subprocess.CalledProcessError):
        run("deployed/app", folder=tmp_path)


def test_debugger_says_what_it_lacks(root):
    result = subprocess.run(
        [root / "bin/vxgdb"], env={"PATH": str(root)}, capture_output=True, text=True, check=False
    )
    assert result.returncode != 0
    assert "vxgdb: error: gdb-multiarch is not on the PATH" in result.stderr
    assert "sudo apt install gdb-multiarch" in result.stderr


def test_other_libraries_suit_the_cxx_library_of_gcc_8(root):
    exported = run("nm", "--dynamic", "lib/llvm/lib/libstdc++.so.6", folder=root)
    later = {
        name
        for name, family, release in re.findall(
            r"(\S+)@@(GLIBCXX_3\.4|CXXABI_1\.3)\.(\d+)", exported
        )
        if int(release) > {"GLIBCXX_3.4": 25, "CXXABI_1.3": 11}[family]
    }
    assert later
    symbols = run("nm", "lib/libvortex.a", "lib/libvxops.a", folder=root)
    defined = set(re.findall(r" [TW] (\S+)", symbols))
    assert not later & set(re.findall(r" U (\S+)", symbols)) - defined
    shared = run("nm", "--dynamic", "lib/libvxops.so", "lib/vxcc/clang-plugin.so", folder=root)
    assert not later & set(re.findall(r" U ([^@\s]+)", shared))
