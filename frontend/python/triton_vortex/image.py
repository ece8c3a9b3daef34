"""Runs vxcc, to turn a kernel's LLVM IR into an image."""

import subprocess
import tempfile
from pathlib import Path

from triton.runtime.errors import PTXASError
from vxcc import toolchain


class VxccError(PTXASError):
    """vxcc refused a kernel. The autotuner skips a configuration that raises the base class."""

    def __str__(self) -> str:
        return str(self.error_message)


def build(ir: str, kernel_name: str) -> bytes:
    with tempfile.TemporaryDirectory(prefix="triton-vortex-") as folder:
        output = Path(folder, "kernel.vxbin")
        flags = ["--device-only", toolchain.target_flag(), "-lineinfo", "-x", "ir", "-"]
        result = subprocess.run(
            [toolchain.program("vxcc"), *flags, "-o", output],
            input=ir.encode(),
            capture_output=True,
            check=False,
        )
        if result.returncode != 0:
            message = result.stderr.decode(errors="replace").rstrip()
            reason = message or f"vxcc ended with status {result.returncode}"
            raise VxccError(f"cannot compile '{kernel_name}' for Vortex:\n{reason}")
        return output.read_bytes()
