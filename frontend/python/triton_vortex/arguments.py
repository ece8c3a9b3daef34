"""How the arguments of a Triton call become the parameters of its kernel.

A constant has no parameter, a tuple has those of its elements, and a tensor descriptor is taken
apart into its address, shape and strides.
"""

import re
import struct
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

# A type in a signature: a name such as "*fp32", "i64" or "constexpr", or a tuple of types.
ArgumentType = str | tuple["ArgumentType", ...]
Getter = Callable[[Any], Any]


class Scalar(NamedTuple):
    c_type: str
    struct_code: str
    convert: Callable[[Any], Any] | None = None


def _saturating(code: str) -> Callable[[float], float]:
    """Where a C cast gives infinity, struct raises an error."""

    def convert(value: float) -> float:
        try:
            struct.pack(code, value)
        except OverflowError:
            return value * float("inf")
        return value

    return convert


_to_half = _saturating("=e")
_to_float = _saturating("=f")


def _to_bfloat_bits(value: float) -> int:
    """Truncates, as Triton's other backends do."""
    return int.from_bytes(struct.pack(">f", _to_float(value))[:2], "big")


POINTER = Scalar("void *", "P")

# C has no 16-bit floats, so they travel as their bits.
SCALARS = {
    "i1": Scalar("int8_t", "?"),
    "i8": Scalar("int8_t", "b"),
    "i16": Scalar("int16_t", "h"),
    "i32": Scalar("int32_t", "i"),
    "i64": Scalar("int64_t", "q"),
    "u1": Scalar("uint8_t", "?"),
    "u8": Scalar("uint8_t", "B"),
    "u16": Scalar("uint16_t", "H"),
    "u32": Scalar("uint32_t", "I"),
    "u64": Scalar("uint64_t", "Q"),
    "fp16": Scalar("uint16_t", "e", _to_half),
    "bf16": Scalar("uint16_t", "H", _to_bfloat_bits),
    "fp32": Scalar("float", "f", _to_float),
    "fp64": Scalar("double", "d"),
}
# A kernel compiled from a file of IR has MLIR's names.
SCALARS |= {f"f{bits}": SCALARS[f"fp{bits}"] for bits in (16, 32, 64)}
C_TYPES = {name: scalar.c_type for name, scalar in SCALARS.items()}


def representation(type_name: str) -> Scalar:
    if type_name.startswith("*"):
        return POINTER
    if type_name not in SCALARS:
        raise TypeError(f"a kernel on Vortex cannot take an argument of type '{type_name}'")
    return SCALARS[type_name]


class Parameter(NamedTuple):
    type_name: str
    position: int  # Of the argument that it comes from.
    get: Getter  # Picks its value out of all the arguments.


def then(first: Getter, second: Getter) -> Getter:
    return lambda value: second(first(value))


def _descriptor_fields(type_name: str) -> Iterator[tuple[str, Getter]]:
    from triton.tools.tensor_descriptor import TensorDescriptor

    match = re.match(r"tensordesc<(?P<element>\w+)\[(?P<block>[^]]*)\]", type_name)
    if not match:
        raise TypeError(f"a kernel on Vortex cannot take an argument of type '{type_name}'")
    axes = range(match["block"].count(",") + 1)
    sizes = [then(lambda descriptor: descriptor.shape, itemgetter(axis)) for axis in axes]
    strides = [then(lambda descriptor: descriptor.strides, itemgetter(axis)) for axis in axes]

    yield f"*{match['element']}", lambda descriptor: descriptor.base
    yield from (("i64", get) for get in sizes + strides)
    yield "i1", lambda descriptor: descriptor.padding == "nan"
    if hasattr(TensorDescriptor, "round_f32_to_tf32"):
        yield "i1", lambda descriptor: descriptor.round_f32_to_tf32
    # The kernel's own view of `shape` and `strides` has parameters of its own.
    yield from (("i32", get) for get in sizes)
    yield from (("i64", get) for get in strides)


def _leaves(argument_type: ArgumentType, get: Getter) -> Iterator[tuple[str, Getter]]:
    if not isinstance(argument_type, str):
        for index, element in enumerate(argument_type):
            yield from _leaves(element, then(get, itemgetter(index)))
    elif argument_type.startswith("tensordesc"):
        for type_name, get_field in _descriptor_fields(argument_type):
            yield type_name, then(get, get_field)
    elif argument_type != "constexpr":
        yield argument_type, get


def parameters(signature: Iterable[ArgumentType]) -> Sequence[Parameter]:
    """Those that come from the arguments. Two pointers to scratch memory follow in every kernel."""
    return [
        Parameter(type_name, position, get)
        for position, argument_type in enumerate(signature)
        for type_name, get in _leaves(argument_type, itemgetter(position))
    ]


def parameter_types(signature: Iterable[ArgumentType]) -> list[str]:
    return [parameter.type_name for parameter in parameters(signature)]
