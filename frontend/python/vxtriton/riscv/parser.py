"""Reads Triton's IR in MLIR's generic form, in which all operations share one syntax:

    %r:2 = "name"(%a, %b)[^next] <{property = 1}> ({region}) {attribute} : (T, T) -> (T, T) loc(L)

Attributes stay text until someone asks for them.
"""

import re
from collections import ChainMap
from collections.abc import Callable, Iterator
from typing import TypeVar

from ..errors import Place, UserError
from .elements import BY_IR_NAME, I32
from .ttir import Block, Operation, Region, Type, Value, unquote

_TOKEN = re.compile(r'//[^\n]*|"(?:[^"\\]|\\.)*"|->|[%^#!@]?[\w.$+-]+(?:#\d+)?|\S')
_OPENERS, _CLOSERS = ("(", "[", "{", "<"), (")", "]", "}", ">")
_Item = TypeVar("_Item")


def parse(text: str, is_users_file: Callable[[str], bool]) -> Operation:
    """Returns the module. An operation's place is its innermost one in a file of the user's."""
    return _Parser(text, is_users_file).module()


class _Parser:
    def __init__(self, text: str, is_users_file: Callable[[str], bool]) -> None:
        alias = re.compile(r"^(#\w+) = (.*)$", re.MULTILINE)
        self.aliases: dict[str, str] = dict(alias.findall(text))
        self.is_users_file = is_users_file
        tokens = _TOKEN.findall(alias.sub("", text))
        self.tokens: list[str] = [token for token in tokens if not token.startswith("//")]
        self.position = 0
        self.values: ChainMap[str, Value] = ChainMap()
        self.used_early: dict[str, Value] = {}

    def module(self) -> Operation:
        return self.operation(None, {})

    def peek(self) -> str:
        return self.tokens[self.position]

    def take(self) -> str:
        self.position += 1
        return self.tokens[self.position - 1]

    def accept(self, token: str) -> bool:
        found = self.peek() == token
        self.position += found
        return found

    def expect(self, token: str) -> None:
        if not self.accept(token):
            near = " ".join(self.tokens[self.position : self.position + 8])
            raise UserError(f"cannot read this Triton's IR: expected '{token}' at '{near}'")

    def items(self, opener: str, item: Callable[[], _Item]) -> list[_Item]:
        """A list in brackets, which may be absent."""
        found = []
        if self.accept(opener):
            while not self.accept(_CLOSERS[_OPENERS.index(opener)]):
                found.append(item())
                self.accept(",")
        return found

    def group(self) -> str:
        """One token, or the text from a bracket to its partner."""
        text = self.take()
        if text in _OPENERS:
            while self.peek() not in _CLOSERS:
                text += self.group()
            text += self.take()
        return text

    def operation(self, parent: Operation | None, blocks: dict[str, Block]) -> Operation:
        result_names = self.result_names()
        if not self.peek().startswith('"'):
            self.expect('"')
        operation = Operation(unquote(self.take()), parent)
        operation.operands = self.items("(", lambda: self.use(self.take(), operation))
        operation.successors = self.items("[", lambda: blocks.setdefault(self.take(), Block()))
        if self.accept("<"):
            operation.attributes.update(self.items("{", self.attribute))
            self.expect(">")
        operation.regions = self.items("(", lambda: self.region(operation))
        operation.attributes.update(self.items("{", self.attribute))
        self.expect(":")
        self.group()
        self.expect("->")
        types = self.items("(", self.type) if self.peek() == "(" else [self.type()]
        operation.place = self.location()
        for name, type_text in zip(result_names, types, strict=True):
            operation.results.append(self.define(name, type_text, operation.place))
            operation.results[-1].definer = operation
        return operation

    def result_names(self) -> list[str]:
        names = []
        while self.peek().startswith("%"):
            name = self.take()
            if self.accept(":"):
                names += [f"{name}#{number}" for number in range(int(self.take()))]
            else:
                names.append(name)
            self.take()
        return names

    def attribute(self) -> tuple[str, str]:
        name, text = self.take(), ""
        if self.accept("="):
            while self.peek() not in (",", "}"):
                text += self.group()
        return name, text

    def region(self, parent: Operation) -> Region:
        self.values = self.values.new_child()
        blocks: dict[str, Block] = {}
        region: Region = []
        self.expect("{")
        while not self.accept("}"):
            if self.peek().startswith("^"):
                region.append(blocks.setdefault(self.take(), Block()))
                region[-1].arguments = self.items("(", self.block_argument)
                self.expect(":")
                continue
            region = region or [Block()]
            region[-1].operations.append(self.operation(parent, blocks))
        self.values = self.values.parents
        return region

    def block_argument(self) -> Value:
        name = self.take()
        self.expect(":")
        return self.define(name, self.type(), self.location())

    def use(self, name: str, user: Operation) -> Value:
        # Blocks need not be printed in the order in which they run.
        value = self.values.get(name) or self.used_early.setdefault(name, Value(name, Type(I32)))
        value.users.append(user)
        return value

    def define(self, name: str, type_text: str, place: Place | None) -> Value:
        value = self.used_early.pop(name, None) or Value(name, Type(I32))
        value.type = _parse_type(type_text, place)
        self.values[name] = value
        return value

    def type(self) -> str:
        name = self.take()
        return name + self.group() if self.peek() == "<" else name

    def location(self) -> Place | None:
        if not self.accept("loc"):
            return None
        places = self.places(self.group())
        return next((place for place in places if self.is_users_file(place.file)), None)

    def places(self, location: str) -> Iterator[Place]:
        """The places in a location, from the innermost call outwards."""
        for match in re.finditer(r'#loc\d*|("(?:[^"\\]|\\.)*")(?::(\d+):\d+)?', location):
            if match[2]:
                yield Place(unquote(match[1]), int(match[2]))
            elif not match[1]:
                yield from self.places(self.aliases[match[0]])


def _parse_type(text: str, place: Place | None) -> Type:
    if tensor := re.fullmatch(r"tensor<((?:\d+x)*)(.*)>", text):
        shape = tuple(int(size) for size in tensor[1].split("x")[:-1])
        return Type(_parse_type(tensor[2], place).element, shape)
    if pointer := re.fullmatch(r"!tt\.ptr<(.*?)(,\d+)?>", text):
        pointee = _parse_type(pointer[1], place)
        if not pointee.shape:
            return Type(pointee.element.pointer())
    if text in BY_IR_NAME:
        return Type(BY_IR_NAME[text])
    raise UserError(f"the type {text} is not supported on RISC-V", place)
