"""The target Vortex: the Triton backend makes the image, and this wraps it in a launcher in C."""

from typing import Any

import triton
from triton.runtime.errors import PTXASError
from triton_vortex.compiler import TARGET

from . import c_text
from .errors import UserError
from .request import Outputs, Request
from .signature import NARROW_FLOATS
from .source import errors_located

_MAX_THREADS = 1024
_MAX_SHARED_BYTES = 163 * 1024
_BYTES_A_LINE = 24


def build(request: Request) -> Outputs:
    kernel = _compile(request)
    if request.emit == "ttir":
        return {".ttir": kernel.asm["ttir"].encode()}
    if request.emit == "llvm":
        return {".ll": kernel.asm["llir"].encode()}
    _check_launchable(kernel.metadata)
    header = _header(request, kernel.metadata)
    image = kernel.kernel
    launcher = _launcher(request, header, image)
    return {".vxbin": image, ".c": launcher.encode(), ".h": header.encode()}


def _compile(request: Request) -> Any:
    warps = request.num_warps
    if warps.bit_count() != 1 or not 0 < warps * TARGET.warp_size <= _MAX_THREADS:
        raise UserError(f"--num-warps is {warps}, but must be 1, 2, 4, 8, 16 or 32")
    options = {
        "num_warps": warps,
        "num_stages": request.num_stages,
        "debug": request.debug,
        "enable_fp_fusion": request.fp_fusion,
    }
    try:
        with errors_located():
            return triton.compile(request.signature.source(), target=TARGET, options=options)
    except (PTXASError, RuntimeError) as error:
        raise UserError(str(error)) from None


def _check_launchable(metadata: Any) -> None:
    if metadata.shared > _MAX_SHARED_BYTES:
        raise UserError(
            f"the kernel needs {metadata.shared} bytes of shared memory, "
            f"but a block can have {_MAX_SHARED_BYTES}",
            note="smaller tiles need less",
        )
    if metadata.global_scratch_size or metadata.profile_scratch_size:
        raise UserError("the kernel needs scratch memory, which a launcher in C does not provide")


def _parameters(request: Request) -> str:
    declarations = ["CUstream stream", *(f"int64_t {name}" for name in request.grid.parameters)]
    for parameter in request.signature.parameters:
        address = f"CUdeviceptr {parameter.c_name}"
        declarations.append(address if parameter.is_pointer else parameter.declaration())
    return ", ".join(declarations)


def _header(request: Request, metadata: Any) -> str:
    return c_text.fill(
        "vortex.h.in",
        description=request.description(),
        name=request.name,
        parameters=_parameters(request),
        entry=c_text.string_literal(metadata.name),
        threads=metadata.num_warps * TARGET.warp_size,
        shared_bytes=metadata.shared,
    )


def _launcher(request: Request, header: str, image: bytes) -> str:
    conversions, addresses, hints = "", [], []
    for parameter in request.signature.parameters:
        variable = parameter.c_name
        if parameter.is_multiple_of_16:
            hints.append(f"{variable} % 16 == 0")
        if parameter.is_narrow_float:
            variable = f"vx_bits_of_{variable}"
            bits = NARROW_FLOATS[parameter.element]
            conversions += f"  {bits} {variable} = {parameter.value()};\n"
        addresses.append(f"&{variable}")

    rows = (image[start : start + _BYTES_A_LINE] for start in range(0, len(image), _BYTES_A_LINE))
    return c_text.fill(
        "vortex.c.in",
        header=header,
        support=c_text.support("grid.h", *(["floats.h"] if conversions else [])),
        image="\n".join("  " + "".join(f"{byte}," for byte in row) for row in rows),
        name=request.name,
        parameters=_parameters(request),
        hints_hold=" && ".join(hints) or "true",
        grid=", ".join(request.grid.sizes),
        conversions=conversions,
        addresses=", ".join([*addresses, "&vx_no_scratch", "&vx_no_scratch"]),
    )
