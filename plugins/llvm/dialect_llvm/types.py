"""The types that LLVM has and the builtin dialect lacks."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Container, Iterable, Sequence
from typing import Any, ClassVar, NamedTuple

from dialect_llvm.dialect import LLVM
from dialecta.dialects import ext
from dialecta.ir import Context, Location, Type, VectorType
from dialecta.rewrite import Nesting


class _Depth(threading.local):
    def __init__(self) -> None:
        self.nesting = Nesting()


_depth = _Depth()


def parse_inner(parser: ext.AttributeParser) -> Type:
    """A type inside another, where this dialect's types need no prefix."""
    mnemonic = parser.parse_optional_keyword(_BY_MNEMONIC)
    if mnemonic is None:
        return parser.parse_type()
    nesting = _depth.nesting
    with contextlib.nullcontext() if nesting.depth else nesting:
        nesting.enter()
        type: Type = parser.checked(parser.position, _BY_MNEMONIC[mnemonic].parse_custom, parser, None)
        nesting.leave()
    return type


def inner_text(printer: ext.AttributePrinter, *types: Type) -> str:
    return ", ".join(
        [printer.text(type).removeprefix("" if PPCFP128Type.isinstance(type) else "!llvm.") for type in types]
    )


def _is_one_of(type: Type, *kinds: type[Type]) -> bool:
    return any(kind.isinstance(type) for kind in kinds)


class VoidType(ext.Type, dialect=LLVM, name="void"):
    """What a function returns when it returns nothing."""


class TokenType(ext.Type, dialect=LLVM, name="token"):
    """A value whose origin must stay visible."""

    summary = "LLVM token type"


class LabelType(ext.Type, dialect=LLVM, name="label"):
    """The type of a block."""


class MetadataType(ext.Type, dialect=LLVM, name="metadata"):
    """The type of metadata that is passed to an intrinsic."""


class X86AMXType(ext.Type, dialect=LLVM, name="x86_amx"):
    """A tile register."""


class PPCFP128Type(ext.Type, dialect=LLVM, name="ppc_fp128"):
    """A float that is the sum of two doubles."""

    element_of = ("vector", "memref")


class PointerType(ext.Type, dialect=LLVM, name="ptr", format="(`<` $address_space^ `>`)?"):
    """An address."""

    summary = "LLVM pointer type"
    element_of = ("vector",)

    address_space: int = 0

    def verify(self) -> None:
        if not 0 <= self.address_space < 1 << 32:
            raise ValueError("integer value too large")


class ArrayType(ext.Type, dialect=LLVM, name="array"):
    """A fixed number of elements of one type."""

    element_type: Type
    num_elements: int

    def verify(self) -> None:
        if _is_one_of(self.element_type, VoidType, LabelType, MetadataType, FunctionType, TokenType):
            raise ValueError(f"invalid array element type: '{self.element_type}'")
        if not 0 <= self.num_elements < 1 << 64:
            raise ValueError("integer value too large")

    @classmethod
    def parse_custom(cls, parser: ext.AttributeParser, type: Type | None) -> ArrayType:
        parser.expect("<")
        count = parser.parse_integer(None)
        parser.expect("x")
        element = parse_inner(parser)
        parser.expect(">")
        return cls.get(element, count)

    def print_custom(self, printer: ext.AttributePrinter) -> None:
        printer.write(f"<{self.num_elements} x {inner_text(printer, self.element_type)}>")


class FunctionType(ext.Type, dialect=LLVM, name="func"):
    """The type of a function, which has one result or is void."""

    return_type: Type
    inputs: Sequence[Type]
    is_var_arg: bool = False

    def verify(self) -> None:
        if _is_one_of(self.return_type, FunctionType, MetadataType, LabelType):
            raise ValueError(f"invalid function result type: '{self.return_type}'")
        for type in self.inputs:
            if _is_one_of(type, VoidType, FunctionType):
                raise ValueError(f"invalid function argument type: '{type}'")

    @property
    def num_inputs(self) -> int:
        return len(self.inputs)

    @property
    def results(self) -> Sequence[Type]:
        """The types of a call's results: none for void."""
        return () if VoidType.isinstance(self.return_type) else (self.return_type,)

    @classmethod
    def parse_custom(cls, parser: ext.AttributeParser, type: Type | None) -> FunctionType:
        parser.expect("<")
        result = parse_inner(parser)
        inputs = parser.parse_list(lambda: None if parser.accept("...") else parse_inner(parser), "()")
        if None in inputs[:-1]:
            raise ValueError("expected '...' to come last")
        parser.expect(">")
        return cls.get(result, [type for type in inputs if type is not None], None in inputs)

    def print_custom(self, printer: ext.AttributePrinter) -> None:
        inputs = [inner_text(printer, type) for type in self.inputs] + ["..."] * self.is_var_arg
        printer.write(f"<{inner_text(printer, self.return_type)} ({', '.join(inputs)})>")


class _Layout(NamedTuple):
    body: tuple[Type, ...] | None
    packed: bool


class StructType(ext.Type, dialect=LLVM, name="struct"):
    """A record. A literal one is its fields; an identified one is its name, and is given its fields once."""

    summary = "LLVM structure type"

    name: str | None = None
    literal_body: Sequence[Type] = ()
    literal_packed: bool = False

    def verify(self) -> None:
        _verify_fields(self.literal_body)

    @classmethod
    def get_literal(
        cls,
        elements: Iterable[Type],
        *,
        packed: bool = False,
        loc: Location | None = None,
        context: Context | None = None,
    ) -> StructType:
        """A struct with no name, which equals any other with the same elements."""
        return cls.get(None, tuple(elements), packed, context=context if loc is None else loc.context)

    @classmethod
    def get_identified(cls, name: str, *, context: Context | None = None) -> StructType:
        """The struct of this name, whose elements `set_body` can give later."""
        return cls.get(name, context=context)

    @classmethod
    def get_opaque(cls, name: str, context: Context | None = None) -> StructType:
        """The struct of this name, declared to have no known elements."""
        struct = cls.get(name, context=context)
        if not struct._settle(_Layout(None, False)):
            raise ValueError("redeclaring defined struct as opaque")
        return struct

    @classmethod
    def new_identified(
        cls, name: str, elements: Iterable[Type], *, packed: bool = False, context: Context | None = None
    ) -> StructType:
        """A struct of this name, with a number after it if the name is taken."""
        elements, count = tuple(elements), 0
        struct = cls.get(name, context=context or (elements[0].context if elements else None))
        while struct._state():
            count += 1
            struct = cls.get(f"{name}.{count}", context=struct.context)
        struct.set_body(elements, packed=packed)
        return struct

    def set_body(self, elements: Iterable[Type], *, packed: bool = False) -> None:
        """Gives a named struct its elements."""
        if self.name is None:
            raise ValueError("a literal struct cannot be changed")
        body = tuple(elements)
        if not self._state() and self in types_within(body):
            raise ValueError("a struct cannot contain itself")
        self._define(body, packed)

    def _define(self, elements: Sequence[Type], packed: bool) -> None:
        body = tuple(self.get_literal(elements, context=self.context).literal_body)
        if not self._settle(_Layout(body, packed)):
            raise ValueError("identified type already used with a different body")

    def _state(self) -> dict[str, _Layout]:
        """A cast gives one object for each type, for as long as its context lives. That object keeps the body."""
        state: dict[str, _Layout] = vars(StructType(self)).setdefault("_identified", {})
        return state

    def _settle(self, layout: _Layout) -> bool:
        return self._state().setdefault("layout", layout) == layout

    def _layout(self) -> _Layout:
        if self.name is None:
            return _Layout(tuple(self.literal_body), self.literal_packed)
        return self._state().get("layout", _Layout(None, False))

    @property
    def body(self) -> list[Type] | None:
        """None for an opaque struct."""
        body = self._layout().body
        return None if body is None else list(body)

    @property
    def fields(self) -> Sequence[Type]:
        """The body, or nothing."""
        return self.literal_body or self._layout().body or ()

    @property
    def packed(self) -> bool:
        return self._layout().packed

    @property
    def opaque(self) -> bool:
        return self._layout().body is None

    @classmethod
    def parse_custom(cls, parser: ext.AttributeParser, type: Type | None) -> StructType:
        parser.expect("<")
        name = parser.parse_optional_string()
        if name is not None:
            if parser.peek(">"):
                raise parser.error("a named struct needs its body, and cannot contain itself")
            parser.expect(",")
        if parser.accept("opaque"):
            if name is None:
                raise ValueError("only identified structs can be opaque")
            parser.expect(">")
            return cls.get_opaque(name, parser.context)
        packed, body = parser.accept("packed"), parser.parse_list(lambda: parse_inner(parser), "()")
        parser.expect(">")
        if name is None:
            return cls.get_literal(body, packed=packed, context=parser.context)
        struct = cls.get_identified(name, context=parser.context)
        struct._define(body, packed)  # no cycle can arise, since each mention of a name in the text settles it
        return struct

    def print_custom(self, printer: ext.AttributePrinter) -> None:
        printer.write("<")
        if self.name is not None:
            printer.print_string(self.name)
            printer.write(", ")
        printer.write("opaque>" if self.opaque else f"{'packed ' * self.packed}({inner_text(printer, *self.fields)})>")


def _verify_fields(fields: Sequence[Type]) -> None:
    for type in fields:
        if _is_one_of(type, VoidType, LabelType, MetadataType, FunctionType, TokenType):
            raise ValueError(f"invalid LLVM structure element type: '{type}'")


class TargetExtType(ext.Type, dialect=LLVM, name="target"):
    """A type that only a target understands."""

    _IN_MEMORY: ClassVar = ("spirv.", "aarch64.svcount")

    ext_type_name: str
    type_params: Sequence[Type] = ()
    int_params: Sequence[int] = ()

    @property
    def supports_memory_ops(self) -> bool:
        return self.ext_type_name.startswith(self._IN_MEMORY)

    @property
    def has_zero(self) -> bool:
        return self.ext_type_name.startswith("spirv.")

    @classmethod
    def parse_custom(cls, parser: ext.AttributeParser, type: Type | None) -> TargetExtType:
        parser.expect("<")
        name, types, numbers = parser.parse_string(), list[Type](), list[int]()
        while parser.accept(","):
            if numbers or parser.next_character.isdigit():
                numbers.append(ext.to_unsigned(parser.parse_integer(32), 32))
            else:
                types.append(parse_inner(parser))
        parser.expect(">")
        return cls.get(name, types, numbers, context=parser.context)

    def print_custom(self, printer: ext.AttributePrinter) -> None:
        printer.write("<")
        printer.print_string(self.ext_type_name)
        printer.write("".join([f", {item}" for item in (*map(printer.text, self.type_params), *self.int_params)]) + ">")


_BY_MNEMONIC: dict[str, Any] = {
    kind.mnemonic: kind
    for kind in (VoidType, TokenType, LabelType, MetadataType, X86AMXType, PPCFP128Type)
    + (PointerType, ArrayType, FunctionType, StructType, TargetExtType)
}


def parts_of(type: Type) -> Sequence[Type]:
    """The types directly inside a type."""
    if StructType.isinstance(type):
        return StructType(type).fields
    if ArrayType.isinstance(type):
        return [ArrayType(type).element_type]
    if FunctionType.isinstance(type):
        return [FunctionType(type).return_type, *FunctionType(type).inputs]
    if TargetExtType.isinstance(type):
        return TargetExtType(type).type_params
    return [type.element_type] if isinstance(type, VectorType) else ()


def types_within(roots: Iterable[Type], known: Container[Type] = ()) -> list[Type]:
    """`roots` and all that they hold, each once, and after its parts. Those that are `known` are left out."""
    done: dict[Type, None] = {}
    pending = [(root, False) for root in roots]
    while pending:
        type, is_ready = pending.pop()
        if is_ready:
            done[type] = None
        elif type not in done and type not in known:
            pending += [(type, True), *[(part, False) for part in parts_of(type)]]
    return list(done)
