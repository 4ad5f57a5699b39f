"""Dimensions that may be dynamic or bounded, and when two types may describe the same value."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from dialect_quant import ScaledType
from dialect_stablehlo.attribute_kinds import list_text
from dialect_stablehlo.dialect import DYNAMIC, TypeExtensions
from dialecta.ir import (
    ComplexType,
    DenseIntElementsAttr,
    FloatType,
    IntegerAttr,
    IntegerType,
    RankedTensorType,
    ShapedType,
    TensorType,
    TupleType,
    Type,
    Value,
)


def require(condition: object, problem: str) -> None:
    if not condition:
        raise ValueError(problem)


class Dim(NamedTuple):
    """The size of a dimension, or None and perhaps the greatest size that it may have."""

    size: int | None = None
    bound: int | None = None

    def __str__(self) -> str:
        return "?" if self.size is None else str(self.size)

    def holds(self, size: int) -> bool:
        """Whether the dimension may be at least this long."""
        return self.size is None or size <= self.size

    def fits(self, other: "Dim") -> bool:
        if self.size is None:
            return other.size is None or self.bound is None or other.size <= self.bound
        return other.fits(self) if other.size is None else self.size == other.size

    def refined(self, other: "Dim") -> "Dim":
        """All that is known of a dimension that is both of these."""
        if self.size is not None or other.size is not None:
            return other if self.size is None else self
        return Dim(None, min([bound for bound in (self.bound, other.bound) if bound is not None], default=None))

    def map(self, change: Callable[[int], int]) -> "Dim":
        return Dim(*[None if number is None else change(number) for number in self])


Shape = list[Dim]


def static(sizes: Iterable[int]) -> Shape:
    return [Dim(None if size == DYNAMIC else size) for size in sizes]


def _type_of(item: Value | Type) -> Type:
    return item.type if isinstance(item, Value) else item


def shape_of(item: Value | Type) -> Shape:
    type = RankedTensorType(_type_of(item))
    shape, encoding = static(type.shape), type.encoding
    if encoding is None or not TypeExtensions.isinstance(encoding):
        return shape
    bounds = static(TypeExtensions(encoding).bounds)
    require(len(bounds) == len(shape), f"Bounds length is {len(bounds)}, expected to be equal to rank({len(shape)})")
    for axis, (dim, bound) in enumerate(zip(shape, bounds, strict=True)):
        require(None in (dim.size, bound.size), f"Static dimension {axis} cannot have a bound")
    return [Dim(dim.size, bound.size) for dim, bound in zip(shape, bounds, strict=True)]


def element_of(item: Value | Type) -> Type:
    return ShapedType(_type_of(item)).element_type


def tensor(shape: Sequence[Dim], element: Type) -> RankedTensorType:
    require(all(0 <= (dim.size or 0) < 1 << 63 for dim in shape), f"{list_text(shape)} is not a valid shape")
    bounds = [DYNAMIC if dim.bound is None else dim.bound for dim in shape]
    encoding = TypeExtensions.get(bounds, context=element.context) if set(bounds) - {DYNAMIC} else None
    return RankedTensorType.get([DYNAMIC if dim.size is None else dim.size for dim in shape], element, encoding)


def shapes_fit(first: Sequence[Dim], second: Sequence[Dim]) -> bool:
    return len(first) == len(second) and all(map(Dim.fits, first, second))


def common_shape(items: Iterable[Value | Type], problem: str) -> Shape:
    shape, *others = map(shape_of, items)
    for other in others:
        require(shapes_fit(shape, other), problem)
        shape = list(map(Dim.refined, shape, other))
    return shape


def without(shape: Sequence[Dim], axes: Iterable[int]) -> Shape:
    dropped = set(axes)
    return [dim for axis, dim in enumerate(shape) if axis not in dropped]


def is_quantized(element: Type) -> bool:
    return ScaledType.isinstance(element)


def quantized_axis(element: Type) -> int | None:
    """The dimension along which scales and zero points vary, if there is one."""
    return ScaledType(element).quantized_dimension if is_quantized(element) else None


def expressed(element: Type) -> Type:
    """The float that a quantized type stands for; any other type itself."""
    return ScaledType(element).expressed_type if is_quantized(element) else element


def stored(element: Type) -> Type:
    return ScaledType(element).storage_type if is_quantized(element) else element


def real_part(element: Type) -> Type:
    return element.element_type if isinstance(element, ComplexType) else element


def bit_width(element: Type) -> int:
    scalar = real_part(stored(element))
    width = scalar.width if isinstance(scalar, IntegerType | FloatType) else 64
    return 2 * width if isinstance(element, ComplexType) else width


def _without_scales(element: Type) -> object:
    if not is_quantized(element):
        return element
    type = ScaledType(element)
    limits = type.storage_type_min, type.storage_type_max
    return type.storage_type, limits, type.expressed_type, type.quantized_dimension is None


def elements_fit(first: Type, second: Type) -> bool:
    """Quantized types may differ in their scales and zero points, and in the dimension that those follow."""
    return first is second or _without_scales(first) == _without_scales(second)


def check_same_elements(*values: Value) -> None:
    require(
        all(elements_fit(element_of(values[0]), element_of(value)) for value in values[1:]),
        "requires compatible element types for all operands and results",
    )


def check_identical_elements(**values: Value) -> None:
    require(
        len(set(map(element_of, values.values()))) == 1,
        f"failed to verify that all of {{{', '.join(values)}}} have same element type",
    )


def elements_fit_loosely(first: Type, second: Type) -> bool:
    """Floats may differ in their precision too."""
    if isinstance(first, ComplexType) and isinstance(second, ComplexType):
        return True
    return (isinstance(first, FloatType) and isinstance(second, FloatType)) or elements_fit(first, second)


def types_fit(first: Type, second: Type) -> bool:
    pending = [(first, second)]
    while pending:
        one, other = pending.pop()
        if one is other:
            continue
        if isinstance(one, TupleType) and isinstance(other, TupleType) and one.num_types == other.num_types:
            pending += zip(members(one), members(other), strict=True)
        elif not (isinstance(one, TensorType) and isinstance(other, TensorType)):
            return False
        elif not elements_fit(one.element_type, other.element_type):
            return False
        elif one.has_rank and other.has_rank and not shapes_fit(shape_of(one), shape_of(other)):
            return False
    return True


def all_types_fit(first: Sequence[Type], second: Sequence[Type]) -> bool:
    return len(first) == len(second) and all(map(types_fit, first, second))


def members(type: TupleType) -> list[Type]:
    return [type.get_type(index) for index in range(type.num_types)]


def leaves(type: Type) -> Iterator[Type]:
    """What nested tuples hold. A tuple that occurs many times is opened once."""
    pending, seen = [type], set()
    while pending:
        part = pending.pop()
        if not isinstance(part, TupleType):
            yield part
        elif part not in seen:
            seen.add(part)
            pending += members(part)


def types_text(types: Iterable[Type]) -> str:
    return ", ".join([f"'{type}'" for type in types])


def check_axis(name: str, axis: int, rank: int) -> None:
    require(0 <= axis < rank, f"{name} {axis} is out of range [0, {rank})")


def check_axes(name: str, axes: Sequence[int], rank: int, *, is_sorted: bool = False) -> None:
    for axis in axes:
        require(0 <= axis < rank, f"Expects each element of {name} to be in range [0, {rank}) but got {axis}.")
    require(len(set(axes)) == len(axes), f"has duplicated dimension in {name}: {list_text(axes)}")
    require(not is_sorted or list(axes) == sorted(axes), f"Expects {name} to be sorted; got: {list_text(axes)}.")


def check_length(name: str, items: Sequence[object], rank: int) -> None:
    require(len(items) == rank, f"{name} has {len(items)} elements, but {rank} are needed")


def check_shape(what: str, expected: Sequence[Dim], actual: Value | Type) -> None:
    if not shapes_fit(expected, shape_of(actual)):
        raise ValueError(
            f"inferred shape '{list_text(expected)}' is incompatible with {what} of operation '{_type_of(actual)}'"
        )


def integers_in(attribute: DenseIntElementsAttr) -> list[int]:
    require(ShapedType(attribute.type).num_elements <= 1 << 20, f"'{attribute.type}' has too many elements")
    return [IntegerAttr(element).value for element in attribute.elements()]


def constant_integers(value: Value) -> list[int] | None:
    constant = value.constant
    return integers_in(constant) if isinstance(constant, DenseIntElementsAttr) else None
