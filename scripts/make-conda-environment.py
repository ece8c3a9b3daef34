"""make-conda-environment.py REQUIREMENTS FOLDER: installs conda-forge packages, without conda.

scripts/conda-python runs this. VXCC_CONDA_CHANNEL names a mirror of the channel.
"""

import asyncio
import os
import sys
from pathlib import Path

import rattler


async def install(requirements: Path, folder: Path) -> None:
    lines = requirements.read_text().splitlines()
    records = await rattler.solve(
        sources=[os.environ.get("VXCC_CONDA_CHANNEL", "conda-forge")],
        specs=[line for line in lines if line and not line.startswith("#")],
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, folder, show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    asyncio.run(install(Path(sys.argv[1]), Path(sys.argv[2]).absolute()))
    # rattler's threads can abort an interpreter that is shutting down.
    os._exit(0)
