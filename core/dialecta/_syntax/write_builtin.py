"""The text of each builtin type, attribute and location."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from dialecta._ir import attributes, elements, locations, shaped, types
from dialecta._ir.affine import AffineExpr
from dialecta._ir.affine_map import AffineMap, AffineMapAttr, IntegerSet, IntegerSetAttr
from dialecta._ir.dense_arrays import DenseArrayAttr
from dialecta._ir.uniqued import Uniqued
from dialecta._support.float_text import format_float
from dialecta._support.integers import to_literal
from dialecta._support.strings import quote, quote_if_needed
from dialecta._syntax import write_affine, write_elements

if TYPE_CHECKING:
    from dialecta._syntax.attribute_printer import AttributePrinter

LOCATION_ALIAS = "loc"
_LONGEST_INLINE_TUPLE = 16
_quoted_file_name = functools.lru_cache(maxsize=256)(quote)
_SIGN_PREFIXES = {types.Signedness.SIGNLESS: "i", types.Signedness.SIGNED: "si", types.Signedness.UNSIGNED: "ui"}


def alias_name(item: Uniqued) -> str | None:
    """The name under which `item` is defined once at the top of a file, if it has one."""
    if isinstance(item, locations.Location):
        return LOCATION_ALIAS
    if isinstance(item, (AffineMapAttr, IntegerSetAttr)):
        return "map" if isinstance(item, AffineMapAttr) else "set"
    if isinstance(item, attributes.DistinctAttr):
        return None if isinstance(item._referenced, attributes.UnitAttr) else "distinct"
    if isinstance(item, types.TupleType):
        return "tuple" if len(item._types) > _LONGEST_INLINE_TUPLE else None
    name: str | None = item._definition._alias(item) if hasattr(item._definition, "_alias") else None
    return name


def shows_type(attribute: attributes.Attribute) -> bool:
    type = attribute._type
    return type is not None and not isinstance(type, types.NoneType) and not isinstance(attribute, attributes.BoolAttr)


def size_text(size: int) -> str:
    return "?" if size == shaped.DYNAMIC else str(size)


def _shaped(printer: AttributePrinter, keyword: str, type: shaped.ShapedType, *extras: str | None) -> str:
    sizes = ["*"] if type._shape is None else [size_text(size) for size in type._shape]
    if isinstance(type, shaped.VectorType):
        sizes = [f"[{size}]" if scalable else size for size, scalable in zip(sizes, type._scalable, strict=True)]
    return f"{keyword}<{', '.join(['x'.join([*sizes, printer.text(type._element_type)]), *filter(None, extras)])}>"


def _tensor(printer: AttributePrinter, type: shaped.RankedTensorType) -> str:
    printer.text(type._element_type)  # aliases are numbered in the order in which they are met
    return _shaped(printer, "tensor", type, None if type._encoding is None else printer.text(type._encoding))


def _memref(printer: AttributePrinter, type: shaped.BaseMemRefType) -> str:
    printer.text(type._element_type)
    parts = (type._layout if isinstance(type, shaped.MemRefType) else None, type._memory_space)
    return _shaped(printer, "memref", type, *[_brief(printer, part) for part in parts if part is not None])


def _brief(printer: AttributePrinter, attribute: attributes.Attribute) -> str:
    """Without the type where that is the default, as in an array."""
    type = attribute._type
    if isinstance(attribute, attributes.IntegerAttr | attributes.FloatAttr):
        is_i64 = isinstance(type, types.IntegerType) and type.is_signless and type.width == 64
        if is_i64 or (isinstance(type, types.F64Type) and not printer.untyped_text(attribute).startswith("0x")):
            return printer.untyped_text(attribute)
    return printer.text(attribute)


def _integer(printer: AttributePrinter, attribute: attributes.IntegerAttr) -> str:
    return to_literal(attribute.value)


def _strided(printer: AttributePrinter, layout: shaped.StridedLayoutAttr) -> str:
    offset = f", offset: {size_text(layout.offset)}" if layout.offset else ""
    return f"strided<[{', '.join(map(size_text, layout._strides))}]{offset}>"


def _distinct(printer: AttributePrinter, attribute: attributes.DistinctAttr) -> str:
    printer._require_order()
    number = printer._distinct_numbers.setdefault(attribute, len(printer._distinct_numbers))
    referenced = attribute._referenced
    return f"distinct[{number}]<{'' if isinstance(referenced, attributes.UnitAttr) else printer.text(referenced)}>"


def _file_location(printer: AttributePrinter, loc: locations.FileLineColLoc) -> str:
    name = loc.filename if printer.options.pretty_debug_info else _quoted_file_name(loc.filename)
    text = f"{name}:{loc.start_line}:{loc.start_col}"
    if loc.end_line != loc.start_line:
        return f"{text} to {loc.end_line}:{loc.end_col}"
    return text if loc.end_col == loc.start_col else f"{text} to :{loc.end_col}"


def _name_location(printer: AttributePrinter, loc: locations.NameLoc) -> str:
    child = loc.child_loc
    return quote(loc.name_str) + ("" if isinstance(child, locations.UnknownLoc) else f"({printer.text(child)})")


def _call_site(printer: AttributePrinter, loc: locations.CallSiteLoc) -> str:
    callee, caller = printer.text(loc.callee), printer.text(loc.caller)
    if not printer.options.pretty_debug_info:
        return f"callsite({callee} at {caller})"
    is_one_line = isinstance(loc.callee, locations.NameLoc) and isinstance(loc.caller, locations.FileLineColLoc)
    return callee + ("" if is_one_line else "\n") + " at " + caller


def _fused(printer: AttributePrinter, loc: locations.FusedLoc) -> str:
    metadata = "" if loc.metadata is None else f"<{printer.text(loc.metadata)}>"
    return f"{'' if printer.options.pretty_debug_info else 'fused'}{metadata}[{printer.list_text(loc._locations)}]"


_SPELLERS: dict[type, Callable[[AttributePrinter, Any], str]] = {
    types.NoneType: lambda p, t: "none",
    types.IndexType: lambda p, t: "index",
    types.IntegerType: lambda p, t: f"{_SIGN_PREFIXES[t.signedness]}{t.width}",
    types.FloatType: lambda p, t: str(t.format.name),
    types.ComplexType: lambda p, t: f"complex<{p.text(t.element_type)}>",
    types.TupleType: lambda p, t: f"tuple<{p.list_text(t._types)}>",
    types.FunctionType: lambda p, t: p.functional_type_text(t._inputs, t._results),
    types.OpaqueType: lambda p, t: p._dialect_text(t, t.data, t.dialect_namespace),
    shaped.VectorType: lambda p, t: _shaped(p, "vector", t),
    shaped.UnrankedTensorType: lambda p, t: _shaped(p, "tensor", t),
    shaped.RankedTensorType: _tensor,
    shaped.BaseMemRefType: _memref,
    shaped.StridedLayoutAttr: _strided,
    attributes.UnitAttr: lambda p, a: "unit",
    attributes.BoolAttr: lambda p, a: "true" if a.value else "false",
    attributes.IntegerAttr: _integer,
    attributes.FloatAttr: lambda p, a: format_float(a._type.format, a.bits),
    attributes.StringAttr: lambda p, a: quote(a.value),
    attributes.TypeAttr: lambda p, a: p.text(a._value),
    attributes.SymbolRefAttr: lambda p, a: "::".join(["@" + quote_if_needed(name) for name in a.path]),
    attributes.ArrayAttr: lambda p, a: f"[{', '.join([_brief(p, element) for element in a._elements])}]",
    attributes.DictAttr: lambda p, a: p.entries_text(a._entries),
    attributes.OpaqueAttr: lambda p, a: p._dialect_text(a, a._text, a.dialect_namespace),
    attributes.DistinctAttr: _distinct,
    DenseArrayAttr: write_elements.dense_array_text,
    elements.DenseElementsAttr: write_elements.dense_text,
    elements.SparseElementsAttr: write_elements.sparse_text,
    elements.DenseResourceElementsAttr: write_elements.resource_text,
    AffineExpr: lambda p, e: write_affine.expression_text(e),
    AffineMap: lambda p, m: write_affine.map_text(m),
    IntegerSet: lambda p, s: write_affine.set_text(s),
    AffineMapAttr: lambda p, a: f"affine_map<{write_affine.map_text(a.value)}>",
    IntegerSetAttr: lambda p, a: f"affine_set<{write_affine.set_text(a.value)}>",
    locations.LocationAttr: lambda p, a: p.location_text(a.value, allow_alias=False),
    locations.UnknownLoc: lambda p, _: "[unknown]" if p.options.pretty_debug_info else "unknown",
    locations.FileLineColLoc: _file_location,
    locations.NameLoc: _name_location,
    locations.CallSiteLoc: _call_site,
    locations.FusedLoc: _fused,
}


def spell(printer: AttributePrinter, item: Uniqued) -> str:
    kind = type(item)
    if kind not in _SPELLERS:
        _SPELLERS[kind] = next(_SPELLERS[base] for base in kind.__mro__ if base in _SPELLERS)
    return _SPELLERS[kind](printer, item)
