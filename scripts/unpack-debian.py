"""unpack-debian.py LIST FOLDER: unpacks packages of Debian 12 into a folder, with neither root nor apt.

VXCC_DEBIAN_MIRROR names a mirror of the archive.
"""

import hashlib
import lzma
import os
import platform
import re
import subprocess
import sys
import tempfile
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

MIRROR = os.environ.get("VXCC_DEBIAN_MIRROR", "https://deb.debian.org/debian")
ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}
CMAKE = Path(__file__).resolve().parents[1] / "build/toolchain/build/bin/cmake"

Package = dict[str, str]


def download(path: str) -> bytes:
    try:
        with urllib.request.urlopen(f"{MIRROR}/{path}", timeout=120) as reply:
            return bytes(reply.read())
    except OSError as error:
        sys.exit(f"cannot download {MIRROR}/{path}: {error}")


def names_in(relations: str) -> list[str]:
    """Of alternatives this takes the first."""
    return re.findall(r"(?:^|, )([\w.+-]+)", relations)


def read_index() -> dict[str, Package]:
    index = download(f"dists/bookworm/main/binary-{ARCHITECTURES[platform.machine()]}/Packages.xz")
    field = re.compile(r"^(Package|Depends|Provides|Filename|SHA256): (.*)", re.MULTILINE)
    entries = lzma.decompress(index).decode().strip().split("\n\n")
    packages = [dict(field.findall(entry)) for entry in entries]
    providers = {name: each for each in packages for name in names_in(each.get("Provides", ""))}
    return providers | {package["Package"]: package for package in packages}


def with_dependencies(name: str, index: dict[str, Package]) -> set[str]:
    found: set[str] = set()
    waiting = [name]
    while waiting:
        package = index[waiting.pop()]
        if package["Package"] not in found:
            found.add(package["Package"])
            waiting += names_in(package.get("Depends", ""))
    return found


def unpack(package: Package, folder: Path) -> None:
    archive = download(package["Filename"])
    if hashlib.sha256(archive).hexdigest() != package["SHA256"]:
        sys.exit(f"{package['Filename']} has the wrong checksum")
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "archive").write_bytes(archive)
        subprocess.run([CMAKE, "-E", "tar", "xf", "archive"], cwd=scratch, check=True)
        (files,) = Path(scratch).glob("data.tar*")
        subprocess.run([CMAKE, "-E", "tar", "xf", files], cwd=folder, check=True)


def main() -> None:
    lines, folder = Path(sys.argv[1]).read_text().splitlines(), Path(sys.argv[2])
    index = read_index()
    names: set[str] = set()
    for line in lines:
        if line and not line.startswith("#"):
            names |= with_dependencies(line[1:], index) if line.startswith("+") else {line}
    folder.mkdir(parents=True)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda name: unpack(index[name], folder), sorted(names)))


if __name__ == "__main__":
    main()
