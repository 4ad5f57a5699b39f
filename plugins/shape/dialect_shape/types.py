"""Shapes and sizes. Unlike tensors of extents and indices, these may hold an error."""

from typing import Annotated

from dialecta.dialects import ext
from dialecta.dialects.ext import Constraint
from dialecta.ir import IndexType, RankedTensorType, Type


class Shape(ext.Dialect, name="shape"):
    """Computes with the shapes of values, and states what a program assumes of them."""

    allows_inlining = allows_unknown_operations = True


class ShapeType(ext.Type, dialect=Shape, name="shape"):
    """A list of extents, which may be unknown or an error."""


class SizeType(ext.Type, dialect=Shape, name="size"):
    """A number that is not negative, which may be unknown or an error."""


class ValueShapeType(ext.Type, dialect=Shape, name="value_shape"):
    """A value together with its shape."""


class WitnessType(ext.Type, dialect=Shape, name="witness"):
    """Stands for a constraint having been checked."""


def is_extent_tensor(type: Type) -> bool:
    return isinstance(type, RankedTensorType) and type.rank == 1 and isinstance(type.element_type, IndexType)


def may_hold_error(type: Type) -> bool:
    return ShapeType.isinstance(type) or SizeType.isinstance(type) or ValueShapeType.isinstance(type)


_extents = Constraint("shape or extent tensor", lambda type: ShapeType.isinstance(type) or is_extent_tensor(type))
_size = Constraint("size or index", lambda type: SizeType.isinstance(type) or isinstance(type, IndexType))
Extents = Annotated[Type, _extents]
SizeOrIndex = Annotated[Type, _size]
ExtentsOrSize = Annotated[Type, (_extents | _size).described("any shape or size")]
ShapeOrSize = Annotated[
    Type, Constraint("shape or size", lambda type: ShapeType.isinstance(type) or SizeType.isinstance(type))
]
