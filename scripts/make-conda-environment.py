"""make-conda-environment.py REQUIREMENTS FOLDER: installs conda-forge packages, without conda.

Each line of REQUIREMENTS is a package's specification, in which {platform} stands for this host's,
such as linux-64. A line that starts with ! names packages that the solution must do without, and
one that starts with - names packages to leave out although something asks for them.

scripts/conda-python runs this. VXCC_CONDA_CHANNEL names a mirror of the channel.
"""

import asyncio
import json
import os
import runpy
import shlex
import shutil
import sys
from fnmatch import fnmatch
from pathlib import Path

import rattler
from rattler.exceptions import GatewayError, InstallerError, SolverError


def keep_licences(folder: Path) -> None:
    """A package's licence is not among the files that it installs."""
    for entry in folder.glob("conda-meta/*.json"):
        record = json.loads(entry.read_text("utf-8"))
        kept = folder / "licenses" / record["name"]
        texts = Path(record["extracted_package_dir"], "info/licenses")
        kept.mkdir(parents=True, exist_ok=True)
        if texts.is_dir():
            shutil.copytree(texts, kept, dirs_exist_ok=True)
        (kept / "PACKAGE").write_text(f"conda-forge's {entry.stem}: {record.get('license')}\n")


def quote_compiler_flags(folder: Path) -> None:
    """Python keeps the commands that build extensions, with its folder in them as it is."""
    for file in {file.resolve() for file in folder.glob("lib/python*/_sysconfigdata_*.py")}:
        settings = runpy.run_path(str(file))["build_time_vars"]
        for name, value in settings.items():
            if isinstance(value, str) and name.endswith(("CC", "CXX", "FLAGS", "SHARED", "OPT")):
                settings[name] = value.replace(str(folder), shlex.quote(str(folder)))
        file.unlink()
        file.write_text(f"build_time_vars = {settings!r}\n", "utf-8")


async def install(requirements: Path, folder: Path) -> None:
    text = requirements.read_text().format(platform=rattler.Platform.current())
    lines = [line for line in text.splitlines() if line and not line.startswith("#")]

    def names_after(mark: str) -> list[str]:
        return [name for line in lines if line.startswith(mark) for name in line.split()[1:]]

    records = await rattler.solve(
        sources=[os.environ.get("VXCC_CONDA_CHANNEL", "conda-forge")],
        specs=[line for line in lines if not line.startswith(("!", "-"))],
        constraints=[f"{name} <0a0" for name in names_after("!")],
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    wanted = [
        record
        for record in records
        if not any(fnmatch(record.name.normalized, pattern) for pattern in names_after("-"))
    ]
    await rattler.install(wanted, folder, show_progress=sys.stderr.isatty())
    keep_licences(folder)
    quote_compiler_flags(folder)


if __name__ == "__main__":
    try:
        asyncio.run(install(Path(sys.argv[1]), Path(sys.argv[2]).absolute()))
    except (GatewayError, InstallerError, SolverError) as error:
        sys.exit(f"cannot get the packages of {sys.argv[1]} from conda-forge: {error}")
    # rattler's threads can abort an interpreter that is shutting down.
    os._exit(0)
