"""Translates a kernel's IR into the body of a C function that runs one program of its grid."""

from dataclasses import dataclass

from . import collectives, control, dot, elementwise, environment, fusion, memory, shapes
from .elements import Element
from .tensors import Scalar
from .translator import Translator
from .ttir import Operation

_HANDLERS = {
    name: handler
    for module in (collectives, control, dot, elementwise, environment, memory, shapes)
    for name, handler in module.HANDLERS.items()
}


@dataclass(frozen=True)
class Program:
    """The body also refers to `program`, a vx_program, and to `tiles`, its memory."""

    parameters: list[tuple[Element, str]]
    body: list[str]
    tile_bytes: int
    definitions: list[str]


def translate(module: Operation) -> Program:
    translator = Translator(module, _HANDLERS, fusion.worth_storing(module, elementwise.HANDLERS))
    (kernel,) = (f for f in translator.functions.values() if f.string("sym_visibility") == "public")
    region = kernel.regions[0]
    parameters = [
        (argument.type.element, translator.code.name(argument.name))
        for argument in region[0].arguments
    ]
    translator.run(region, [Scalar(*parameter) for parameter in parameters])
    body, tile_bytes = translator.code.finish("tiles")
    return Program(parameters, body, tile_bytes, list(translator.definitions.values()))
