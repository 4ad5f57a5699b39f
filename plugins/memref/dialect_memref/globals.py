"""Buffers that live as long as the program."""

from typing import Annotated

from dialect_memref.dialect import Alignment, MemRef
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Result
from dialecta.ir import (
    Attribute,
    ElementsAttr,
    FlatSymbolRefAttr,
    MemRefType,
    RankedTensorType,
    StringAttr,
    SymbolTable,
    TypeAttr,
    UnitAttr,
)

_memref_type = ext.type_attr_of(ext.memref_of(ext.any_type)).described("memref type attribute")
_static = ext.Constraint("statically shaped memref of any type values", lambda type: type.has_static_shape)


class TypeAndInitialValue(ext.Directive):
    """`memref<2xf32>`, which `= uninitialized` or `= dense<0.0>` may follow."""

    @staticmethod
    def parse(parser: ext.OpParser) -> tuple[Attribute, Attribute | None]:
        start, type = parser.position, parser.parse_type()
        if not isinstance(type, MemRefType) or not type.has_static_shape:
            raise parser.error(f"type should be static shaped memref, but got '{type}'", start)
        if not parser.accept("="):
            return TypeAttr.get(type), None
        if parser.accept("uninitialized"):
            return TypeAttr.get(type), UnitAttr.get(parser.context)
        value = parser.parse_attribute(parser.checked(start, RankedTensorType.get, type.shape, type.element_type))
        if not isinstance(value, ElementsAttr):
            raise parser.error("initial value should be a unit or elements attribute", start)
        return TypeAttr.get(type), value

    @staticmethod
    def print(printer: ext.OpPrinter, op: "GlobalOp", type: TypeAttr, value: Attribute | None) -> None:
        printer.print(type.value)
        if value is not None:
            printer.write(" = " + ("uninitialized" if isinstance(value, UnitAttr) else printer.untyped_text(value)))


class GlobalOp(
    ext.Operation,
    dialect=MemRef,
    name="global",
    traits=[ext.Symbol],
    directives=[TypeAndInitialValue],
    format="($sym_visibility^)? (`constant` $constant^)? $sym_name `:` "
    "custom<TypeAndInitialValue>($type, $initial_value) attr-dict",
):
    """Defines a named buffer, or with no initial value declares one. A unit attribute leaves it uninitialized."""

    sym_name: Attr[ext.SymbolNameAttr]
    type_: Attr[Annotated[TypeAttr, _memref_type]]
    sym_visibility: Attr[StringAttr | None] = ext.attribute(default=None, kw_only=True)
    initial_value: Attr[Attribute | None] = ext.attribute(default=None, kw_only=True)
    constant: bool = ext.attribute(default=False, kw_only=True)
    alignment: Attr[Alignment | None] = ext.attribute(default=None, kw_only=True)

    def verify_signature(self) -> None:
        type, value = MemRefType(self.type_.value), self.initial_value
        if not type.has_static_shape:
            raise self.error(f"type should be static shaped memref, but got '{type}'")
        if value is None or isinstance(value, UnitAttr):
            return
        if not isinstance(value, ElementsAttr):
            raise self.error(f"initial value should be a unit or elements attribute, but got {value}")
        if value.type.element_type != type.element_type:
            raise self.error(
                f"initial value element expected to be of type '{type.element_type}', "
                f"but was of type '{value.type.element_type}'"
            )
        if value.type.shape != type.shape:
            expected, found = (", ".join(map(str, shape)) for shape in (type.shape, value.type.shape))
            raise self.error(f"initial value shape expected to be {expected} but was {found}")


class GetGlobalOp(
    ext.Operation, dialect=MemRef, name="get_global", traits=[ext.Pure], format="$name `:` type($result) attr-dict"
):
    """The buffer of a `global`."""

    result: Result[Annotated[MemRefType, _static]]
    name: Attr[FlatSymbolRefAttr]  # type: ignore[assignment]

    def verify_symbol_uses(self) -> None:
        found, name = SymbolTable.lookup_nearest(self, self.name), self.name.value
        if not isinstance(found, GlobalOp):
            raise self.error(f"'{name}' does not reference a valid global memref")
        if found.type_.value is not self.result.type:
            raise self.error(
                f"result type '{self.result.type}' does not match type '{found.type_.value}' "
                f"of the global memref @{name}"
            )
