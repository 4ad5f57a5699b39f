"""Named ways to make an attribute from a Python value."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Collection
from typing import Any, TypeVar

from dialecta._ir import dense_arrays
from dialecta._ir.affine_map import AffineMapAttr, IntegerSetAttr
from dialecta._ir.attributes import (
    ArrayAttr,
    Attribute,
    BoolAttr,
    DictAttr,
    FlatSymbolRefAttr,
    FloatAttr,
    IntegerAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
    UnitAttr,
)
from dialecta._ir.elements import DenseElementsAttr
from dialecta._ir.late import late
from dialecta._ir.types import IndexType, IntegerType, Signedness

Builder = Callable[..., Attribute | None]
_B = TypeVar("_B", bound=Builder)

REGISTERED: dict[str, Builder] = {}
"""What users have registered. Op builders prefer these for the fields of that kind."""


@functools.cache
def kind_parts(kind: str) -> tuple[str, str]:
    """The dialect that a kind names, if any, and the rest of its name without the usual endings.

    Upstream's kinds are names from TableGen, such as "Arith_FastMathAttr" for arith's `FastMathFlagsAttr`.
    """
    dialect, _, name = kind.rpartition(".")[2].rpartition("_")
    return dialect.lower().replace("_", ""), re.sub("(?<=.)(flags)?(enum)?(attr)?(interface)?$", "", name.lower())


def registered_builder(dialect: str, names: Collection[str]) -> Builder | None:
    """The newest builder for an attribute of `dialect` that has one of `names`."""
    kinds = {(prefix, kind_parts(name)[1]) for prefix in ("", dialect.replace("_", "")) for name in names}
    for kind, builder in reversed(REGISTERED.items()):
        if kind_parts(kind) in kinds:
            return builder
    return None


def _integer(width: int, signedness: Signedness) -> Builder:
    return lambda value, context: IntegerAttr.get(IntegerType.get(width, signedness, context), value)


def _array(element: Builder, kind: Any = ArrayAttr) -> Builder:
    return lambda items, context: kind.get(
        [item if isinstance(item, Attribute) else element(item, context) for item in items], context=context
    )


@functools.cache
def standard_builders() -> dict[str, Builder]:
    table: dict[str, Builder] = {
        "AffineMapAttr": lambda value, context: AffineMapAttr.get(value),
        "IntegerSetAttr": lambda value, context: IntegerSetAttr.get(value),
        "IndexAttr": lambda value, context: IntegerAttr.get(IndexType.get(context), value),
        "SymbolRefAttr": lambda value, context: SymbolRefAttr.get(
            [value] if isinstance(value, str) else value, context
        ),
        "UnitAttr": lambda value, context: UnitAttr.get(context) if value else None,
        "ArrayAttr": ArrayAttr.get,
        "BoolAttr": BoolAttr.get,
        "DictionaryAttr": DictAttr.get,
        "F32Attr": FloatAttr.get_f32,
        "F64Attr": FloatAttr.get_f64,
        "FlatSymbolRefAttr": FlatSymbolRefAttr.get,
        "MemRefTypeAttr": TypeAttr.get,
        "StrAttr": StringAttr.get,
        "SymbolNameAttr": StringAttr.get,
        "TypeAttr": TypeAttr.get,
    }
    for prefix, signedness in zip(("I", "SI", "UI"), Signedness, strict=True):
        table |= {f"{prefix}{width}Attr": _integer(width, signedness) for width in (1, 8, 16, 32, 64)}
    for name in ("Bool", "I8", "I16", "I32", "I64", "F32", "F64"):
        table[f"Dense{name}ArrayAttr"] = getattr(dense_arrays, f"Dense{name}ArrayAttr").get
    for name in ("AffineMap", "Bool", "F32", "F64", "FlatSymbolRef", "I32", "I64", "Str", "SymbolRef", "Type"):
        table[f"{name}ArrayAttr"] = _array(table[f"{name}Attr"])
    for name in ("F64", "I32", "I64", "Index"):
        table[f"{name}ElementsAttr"] = _array(table[f"{name}Attr"], DenseElementsAttr)
    table["DictArrayAttr"], table["I64SmallVectorArrayAttr"] = _array(DictAttr.get), table["I64ArrayAttr"]
    table["IndexListArrayAttr"] = _array(table["I64ArrayAttr"])
    return table


def _find(kind: str) -> Builder | None:
    return REGISTERED.get(kind) or standard_builders().get(kind) or late.dialect_attribute_builder(kind)


class AttrBuilder:
    """The functions that turn Python values into attributes, by the name of a kind such as "I32Attr"."""

    @staticmethod
    def contains(attribute_kind: str) -> bool:
        """The enumerations of a dialect count once its module has been imported."""
        return _find(attribute_kind) is not None

    @staticmethod
    def get(attribute_kind: str) -> Builder:
        """The builder, which takes `(value, context)`. Raises `KeyError` if there is none."""
        if (builder := _find(attribute_kind)) is None:
            raise KeyError(attribute_kind)
        return builder

    @staticmethod
    def insert(attribute_kind: str, attr_builder: Builder, replace: bool = False, allow_existing: bool = False) -> None:
        """Registers a builder. One that exists gives way with `replace`, and is kept with `allow_existing`."""
        if replace or not (attribute_kind in REGISTERED or attribute_kind in standard_builders()):
            REGISTERED.pop(attribute_kind, None)  # so that it is the newest
            REGISTERED[attribute_kind] = attr_builder
        elif not allow_existing:
            raise RuntimeError(f"Attribute builder for '{attribute_kind}' is already registered")


def register_attribute_builder(kind: str, replace: bool = False, allow_existing: bool = False) -> Callable[[_B], _B]:
    """Decorates `(value, context)`. `kind` is one of upstream's, such as "I32Attr", or a class's name."""

    def register(builder: _B) -> _B:
        AttrBuilder.insert(kind, builder, replace, allow_existing)
        return builder

    return register
