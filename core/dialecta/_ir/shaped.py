"""Vectors, tensors and memrefs."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

from dialecta._ir.affine_map import AffineMap, AffineMapAttr
from dialecta._ir.ambient import resolve_context
from dialecta._ir.attributes import Attribute, DialectAttribute, DictAttr, IntegerAttr, StringAttr
from dialecta._ir.casters import casting_accessors
from dialecta._ir.strides import strides_then_offset
from dialecta._ir.types import ComplexType, DialectType, FloatType, IndexType, IntegerType, OpaqueType, Type, expect
from dialecta._ir.uniqued import intern, intern_own

if TYPE_CHECKING:
    from dialecta._ir.context import Context
    from dialecta._ir.locations import Location

_S = TypeVar("_S", bound="ShapedType")

DYNAMIC = -(1 << 63)
"""A size, stride or offset that is only known at run time."""

_SCALARS = (IntegerType, IndexType, FloatType)


def _checked(kind: type[_S], loc: Location | None, shape: Iterable[int] | None, element_type: Type, *rest: Any) -> _S:
    sizes = None if shape is None else tuple(map(operator.index, shape))
    element_type = element_type._raw if isinstance(element_type, Type) else expect(element_type, Type)
    try:
        if rest.count(None) == len(rest):
            return intern_own(kind, element_type._context, (sizes, element_type, *rest))
        return intern(kind, element_type._context, sizes, element_type, *rest)
    except ValueError as error:
        raise element_type._context._invalid("type", str(error), loc) from None


@casting_accessors(only_types=["element_type"])
class ShapedType(Type):
    """A vector, tensor or memref. What needs its rank raises `ValueError` if it has none."""

    __slots__ = ("_element_type", "_shape")
    _fields: ClassVar[tuple[str, ...]] = ("_shape", "_element_type")
    _shape: tuple[int, ...] | None
    _element_type: Type

    @property
    def element_type(self) -> Type:
        return self._element_type

    @property
    def has_rank(self) -> bool:
        return self._shape is not None

    def _sizes(self) -> tuple[int, ...]:
        if self._shape is None:
            raise ValueError("calling this method requires that the type has a rank.")
        return self._shape

    @property
    def shape(self) -> list[int]:
        """The size of each dimension, with `DYNAMIC` for one that is known only at run time."""
        return list(self._sizes())

    @property
    def rank(self) -> int:
        return len(self._sizes())

    @property
    def has_static_shape(self) -> bool:
        """Whether it has a rank and no dynamic size."""
        return self._shape is not None and DYNAMIC not in self._shape

    @property
    def num_elements(self) -> int:
        """The product of the sizes. Raises `ValueError` unless the shape is static."""
        if not self.has_static_shape:
            raise ValueError(f"{self} has no static shape")
        return math.prod(self._sizes())

    @property
    def num_dynamic_dims(self) -> int:
        return self._sizes().count(DYNAMIC)

    def get_dim_size(self, dim: int) -> int:
        return self._sizes()[dim]

    def is_dynamic_dim(self, dim: int) -> bool:
        return self._sizes()[dim] == DYNAMIC

    def is_static_dim(self, dim: int) -> bool:
        return self._sizes()[dim] != DYNAMIC

    @staticmethod
    def is_dynamic_size(dim_size: int) -> bool:
        return dim_size == DYNAMIC

    @staticmethod
    def is_static_size(dim_size: int) -> bool:
        return dim_size != DYNAMIC

    @staticmethod
    def get_dynamic_size() -> int:
        """`DYNAMIC`, the number that stands for `?`."""
        return DYNAMIC

    is_dynamic_stride_or_offset = is_dynamic_size
    is_static_stride_or_offset = is_static_size
    get_dynamic_stride_or_offset = get_dynamic_size

    def with_element_type(self, element_type: Type) -> Self:
        """The same container of other elements."""
        made: Self = _checked(self._definition, None, self._shape, element_type, *self._params[2:])
        return made


def _has_negative_size(shape: tuple[int, ...] | None) -> bool:
    return bool(shape and min(shape) < 0 and any(size < 0 and size != DYNAMIC for size in shape))


def _allows_element(element_type: Type, container: str) -> bool:
    return container in getattr(element_type._definition, "element_of", ())


@casting_accessors(types=["get"])
class VectorType(ShapedType):
    """`vector<4x[8]xf32>`: a value of static shape. A size in brackets is scaled by a factor known at run time."""

    __slots__ = ("_scalable",)
    _fields = (*ShapedType._fields, "_scalable")
    type_name = "builtin.vector"
    _scalable: tuple[bool, ...]

    @staticmethod
    def get(
        shape: Sequence[int],
        element_type: Type,
        *,
        scalable: Sequence[bool] | None = None,
        scalable_dims: Sequence[int] | None = None,
        loc: Location | None = None,
        context: Context | None = None,
    ) -> VectorType:
        """Scalable dimensions are given as a flag for each in `scalable`, or by position in `scalable_dims`."""
        if scalable is not None and scalable_dims is not None:
            raise ValueError("'scalable' and 'scalable_dims' kwargs are mutually exclusive.")
        if scalable is None:
            if not all(0 <= dim < len(shape) for dim in scalable_dims or ()):
                raise ValueError("Scalable dimension index out of bounds.")
            scalable = [dim in (scalable_dims or ()) for dim in range(len(shape))]
        if len(scalable) != len(shape):
            raise ValueError("Expected len(scalable) == len(shape).")
        return _checked(VectorType, loc, shape, element_type, tuple(map(bool, scalable)))

    get_unchecked = get

    def _derive(self) -> None:
        element = self._element_type
        if not isinstance(element, _SCALARS) and not _allows_element(element, "vector"):
            raise ValueError("failed to verify 'elementType': VectorElementTypeInterface instance")
        if any(size <= 0 for size in self._sizes()):
            sizes = ", ".join(map(str, self._sizes()))
            raise ValueError(f"vector types must have positive constant sizes but got {sizes}")

    @property
    def scalable(self) -> bool:
        """Whether any dimension is scalable."""
        return any(self._scalable)

    @property
    def scalable_dims(self) -> list[bool]:
        """For each dimension, whether it is scalable."""
        return list(self._scalable)


_TENSOR_ELEMENTS = (FloatType, IntegerType, IndexType, ComplexType, VectorType, OpaqueType, DialectType)


class TensorType(ShapedType):
    """A ranked or unranked tensor."""

    __slots__ = ()

    def _derive(self) -> None:
        if _has_negative_size(self._shape):
            raise ValueError("invalid tensor dimension size")
        if not isinstance(self._element_type, _TENSOR_ELEMENTS):
            raise ValueError(f"invalid tensor element type: '{self._element_type}'")


@casting_accessors(types=["get", "encoding"])
class RankedTensorType(TensorType):
    """`tensor<4x?xf32>`, with an optional attribute as its encoding."""

    __slots__ = ("_encoding",)
    _fields = (*ShapedType._fields, "_encoding")
    type_name = "builtin.tensor"
    _encoding: Attribute | None

    @staticmethod
    def get(
        shape: Iterable[int],
        element_type: Type,
        encoding: Attribute | None = None,
        loc: Location | None = None,
        context: Context | None = None,
    ) -> RankedTensorType:
        return _checked(RankedTensorType, loc, shape, element_type, None if encoding is None else encoding._raw)

    get_unchecked = get

    @property
    def encoding(self) -> Attribute | None:
        return self._encoding


class UnrankedTensorType(TensorType):
    """`tensor<*xf32>`"""

    __slots__ = ()
    type_name = "builtin.unranked_tensor"

    @staticmethod
    def get(element_type: Type, loc: Location | None = None, context: Context | None = None) -> UnrankedTensorType:
        return _checked(UnrankedTensorType, loc, None, element_type)

    get_unchecked = get


class StridedLayoutAttr(Attribute):
    """A memref's layout, counted in elements: `strided<[8, 1], offset: ?>`."""

    __slots__ = _fields = ("offset", "_strides")
    attr_name = "builtin.strided_layout"
    offset: int
    _strides: tuple[int, ...]

    @staticmethod
    def get(offset: int, strides: Iterable[int], context: Context | None = None) -> StridedLayoutAttr:
        return intern(StridedLayoutAttr, resolve_context(context), offset, tuple(strides))

    @staticmethod
    def get_fully_dynamic(rank: int, context: Context | None = None) -> StridedLayoutAttr:
        """The layout whose offset and strides are all dynamic."""
        return StridedLayoutAttr.get(DYNAMIC, [DYNAMIC] * rank, context)

    @property
    def strides(self) -> list[int]:
        return list(self._strides)


def _memory_space(space: Attribute | None) -> Attribute | None:
    """Zero is the default memory space, which is stored as None."""
    return None if space is None or (isinstance(space, IntegerAttr) and not space.value) else space._raw


@casting_accessors(types=["memory_space"])
class BaseMemRefType(ShapedType):
    """A ranked or unranked memref."""

    __slots__ = ("_memory_space",)
    _fields = (*ShapedType._fields, "_memory_space")
    _memory_space: Attribute | None

    def _derive(self) -> None:
        element = self._element_type
        if not isinstance(element, (*_SCALARS, ComplexType, VectorType, BaseMemRefType)) and not _allows_element(
            element, "memref"
        ):
            raise ValueError("invalid memref element type")
        if _has_negative_size(self._shape):
            raise ValueError("invalid memref size")
        if not isinstance(self._memory_space, IntegerAttr | StringAttr | DictAttr | DialectAttribute | None):
            raise ValueError("unsupported memory space Attribute")

    @property
    def memory_space(self) -> Attribute | None:
        """None for the default space."""
        return self._memory_space


@casting_accessors(types=["get", "layout"])
class MemRefType(BaseMemRefType):
    """`memref<4x?xf32>`: a reference to memory, with an optional layout and memory space."""

    __slots__ = ("_layout",)
    _fields = (*BaseMemRefType._fields, "_layout")
    type_name = "builtin.memref"
    _layout: Attribute | None  # None for the identity

    @staticmethod
    def get(
        shape: Sequence[int],
        element_type: Type,
        layout: Attribute | None = None,
        memory_space: Attribute | None = None,
        loc: Location | None = None,
        context: Context | None = None,
    ) -> MemRefType:
        """`layout` is an `AffineMapAttr` or a `StridedLayoutAttr`; None is the row-major one."""
        if isinstance(layout, AffineMapAttr) and layout.value.is_identity and layout.value.n_dims == len(shape):
            layout = None
        layout = None if layout is None else layout._raw
        return _checked(MemRefType, loc, shape, element_type, _memory_space(memory_space), layout)

    get_unchecked = get

    def _derive(self) -> None:
        layout = self._layout
        if isinstance(layout, AffineMapAttr):
            if layout.value.n_dims != self.rank:
                raise ValueError(
                    f"memref layout mismatch between rank and affine map: {self.rank} != {layout.value.n_dims}"
                )
        elif isinstance(layout, StridedLayoutAttr):
            if len(layout._strides) != self.rank:
                raise ValueError("expected the number of strides to match the rank")
        elif layout is not None:
            raise ValueError("a memref layout must be an affine map or a strided layout")
        super()._derive()

    @property
    def has_identity_layout(self) -> bool:
        """Whether it has the default layout, which is contiguous and row-major."""
        return self._layout is None

    @property
    def layout(self) -> Attribute:
        """The layout, which is the identity map by default."""
        return self._layout or AffineMapAttr.get(AffineMap.get_identity(self.rank, self._context))

    @property
    def affine_map(self) -> AffineMap:
        """The layout as a map, with a symbol for each dynamic stride or offset."""
        layout = self.layout
        if isinstance(layout, StridedLayoutAttr):
            return AffineMap.get_strided(layout._strides, layout.offset, DYNAMIC, self._context)
        return AffineMapAttr(layout).value

    def get_strides_and_offset(self) -> tuple[list[int], int]:
        """The strides and the offset, in elements. Raises `RuntimeError` if the layout is not strided."""
        if self._layout is None:
            return _row_major_strides(self.shape), 0
        if isinstance(self._layout, StridedLayoutAttr):
            return self._layout.strides, self._layout.offset
        found = strides_then_offset(self.affine_map)
        if found is None:
            raise RuntimeError("Failed to extract strides and offset from memref.")
        *strides, offset = [DYNAMIC if number is None else number for number in found]
        return strides, offset


def _row_major_strides(shape: Sequence[int]) -> list[int]:
    """The strides of contiguous storage. A dynamic or zero size makes the strides before it dynamic."""
    strides, running = [], 1
    for size in reversed(shape):
        strides.append(running)
        running = DYNAMIC if running == DYNAMIC or size <= 0 else running * size
    return strides[::-1]


class UnrankedMemRefType(BaseMemRefType):
    """`memref<*xf32>`"""

    __slots__ = ()
    type_name = "builtin.unranked_memref"

    @staticmethod
    def get(
        element_type: Type,
        memory_space: Attribute | None = None,
        loc: Location | None = None,
        context: Context | None = None,
    ) -> UnrankedMemRefType:
        return _checked(UnrankedMemRefType, loc, None, element_type, _memory_space(memory_space))

    get_unchecked = get


def element_type_or_self(type: Type) -> Type:
    """The type of the elements of a shaped type; any other type itself."""
    return type._element_type if isinstance(type, ShapedType) else type


def with_element_type(type: Type, element_type: Type) -> Type:
    """`element_type` in the container that `type` has, if any."""
    return type.with_element_type(element_type) if isinstance(type, ShapedType) else element_type


def shapes_are_compatible(types: Sequence[Type]) -> bool:
    """Whether none of the types is shaped, or all are and could have one shape at run time."""
    shaped = [type for type in types if isinstance(type, ShapedType)]
    if len(shaped) != len(types):
        return not shaped
    if len({isinstance(type, VectorType) and type.scalable for type in shaped}) > 1:
        return False
    shapes = [type._shape for type in shaped if type._shape is not None]
    if len({len(shape) for shape in shapes}) > 1:
        return False
    return all(len(set(sizes) - {DYNAMIC}) <= 1 for sizes in zip(*shapes, strict=True))
