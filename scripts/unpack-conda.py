"""unpack-conda.py SUBDIR/PACKAGE SHA256 FOLDER: unpacks one pinned package of conda-forge.

scripts/conda-python runs this. VXCC_CONDA_CHANNEL names a mirror of the channel.
"""

import asyncio
import os
import sys
from pathlib import Path

import rattler
from rattler.package_streaming import download_and_extract


async def unpack(package: str, checksum: str, folder: Path) -> None:
    channel = rattler.Channel(os.environ.get("VXCC_CONDA_CHANNEL", "conda-forge"))
    url = f"{channel.base_url.rstrip('/')}/{package}.conda"
    print(f"Fetching {package}", file=sys.stderr)
    found, _ = await download_and_extract(rattler.Client(), url, folder)
    if found.hex() != checksum:
        sys.exit(f"{url} has the wrong checksum")


if __name__ == "__main__":
    asyncio.run(unpack(sys.argv[1], sys.argv[2], Path(sys.argv[3])))
    # rattler's threads can abort an interpreter that is shutting down.
    os._exit(0)
