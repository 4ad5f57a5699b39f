"""What folds of elementwise ops share. Other dialects use these too."""

from collections.abc import Callable
from typing import Any

from dialect_arith.dialect import scalar_or_splat
from dialect_ub import is_poison
from dialecta.ir import Attribute, DenseElementsAttr, FloatAttr, FloatType, IntegerAttr, ShapedType, Type, Value

_NUMBERS = IntegerAttr | FloatAttr


def scalar(constant: Attribute | None) -> Attribute | None:
    """The constant itself, or the one element of a splat."""
    if isinstance(constant, DenseElementsAttr):
        return constant.get_splat_value() if constant.is_splat else None
    return constant


def int_of(constant: Attribute | None) -> int | None:
    """The signed value of an integer constant or splat. All ones is -1, and so is `true`."""
    if not isinstance(constant, IntegerAttr):
        constant = scalar(constant)
    return constant.signed if isinstance(constant, IntegerAttr) else None


def is_one(constant: Attribute | None) -> bool:
    if not isinstance(constant, IntegerAttr):
        constant = scalar(constant)
    return isinstance(constant, IntegerAttr) and constant.signed == (1 if constant.width > 1 else -1)


def float_of(constant: Attribute | None) -> FloatAttr | None:
    constant = scalar(constant)
    return constant if isinstance(constant, FloatAttr) else None


def constant_like(value: Value, number: int) -> Attribute | None:
    """`number` in the type of `value`, unless that has a dynamic shape."""
    type = value.type
    return None if isinstance(type, ShapedType) and not type.has_static_shape else scalar_or_splat(type, number)


def fold_elementwise(type: Type, compute: Callable[..., int | None], *constants: Attribute | None) -> Attribute | None:
    """The constant of `type` that an elementwise op gives. Poison gives poison.

    `compute` takes an `IntegerAttr` or `FloatAttr` for each operand, and returns an integer or the bits of a float;
    or None, and then there is no fold.
    """
    if not isinstance(type, ShapedType):
        for constant in constants:
            if not isinstance(constant, _NUMBERS):
                return next(filter(is_poison, constants), None)
        word = compute(*constants)
        if word is None:
            return None
        return FloatAttr.from_bits(type, word) if isinstance(type, FloatType) else IntegerAttr.get(type, word)
    dense = [constant for constant in constants if isinstance(constant, DenseElementsAttr)]
    if len(dense) != len(constants) or not type.has_static_shape:
        return next(filter(is_poison, constants), None)
    is_splat = all(constant.is_splat for constant in dense)
    columns: list[Any] = [[constant.get_splat_value()] if is_splat else constant.elements() for constant in dense]
    words = [compute(*elements) for elements in zip(*columns, strict=True)]
    return None if None in words else DenseElementsAttr.from_words(type, words)  # type: ignore[arg-type]
