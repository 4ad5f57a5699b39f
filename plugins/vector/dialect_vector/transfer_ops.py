"""Reads and writes of n-dimensional vectors, which may be permuted, masked, or partly out of bounds."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated

from dialect_shaping import DestinationStyleOpInterface
from dialect_tensor import KeepsCastOperands
from dialect_vector.dialect import FoldedByRules, MaskableOpInterface
from dialect_vector.layout_ops import bit_width
from dialect_vector.shapes import UNIT, AnyVector, Dim, Index, Mask, Tensor, dims_of, mask_type, rank_of
from dialecta.dialects import ext
from dialecta.dialects.ext import (
    Attr,
    Effect,
    EffectKind,
    Operand,
    Operands,
    OperationState,
    OpParser,
    OpPrinter,
    OptionalOperand,
    OptionalResult,
    Result,
)
from dialecta.ir import (
    AffineConstantExpr,
    AffineDimExpr,
    AffineMap,
    AffineMapAttr,
    ArrayAttr,
    BoolAttr,
    DenseI32ArrayAttr,
    IndexType,
    MemRefType,
    MLIRError,
    RankedTensorType,
    ShapedType,
    Type,
    Value,
    VectorType,
)

_Shaped = Annotated[ShapedType, ext.shaped_of(ext.any_type)]


def default_permutation_map(base: ShapedType, vector: VectorType) -> AffineMap:
    """The map of a transfer along the last dimensions of `base`."""
    rank = vector.rank - rank_of(base.element_type)
    if not 0 <= rank <= base.rank:
        raise ValueError("expected a custom permutation_map when rank(source) != rank(destination)")
    return AffineMap.get_minor_identity(base.rank, rank, base.context)


def base_dims_of(map: AffineMap) -> list[int | None]:
    """For each dimension of the vector, the one of the base that it runs along; None where it is a broadcast."""
    return [result.position if isinstance(result, AffineDimExpr) else None for result in map.results]


def transfer_mask_type(vector: VectorType, map: AffineMap) -> VectorType:
    """A mask is in the order of the base's dimensions, and leaves out broadcasts."""
    by_base_dim = dict(zip(base_dims_of(map), dims_of(vector), strict=False))
    ordered = sorted([dim for dim in by_base_dim if dim is not None])
    return mask_type([by_base_dim[dim] for dim in ordered] or [UNIT], vector)


class TransferOp(FoldedByRules, DestinationStyleOpInterface, MaskableOpInterface, KeepsCastOperands):
    """What a read and a write share. They declare these fields themselves, because their orders differ."""

    if TYPE_CHECKING:

        @property
        def base(self) -> Value[ShapedType]: ...
        @property
        def indices(self) -> Sequence[Value]: ...
        @property
        def mask(self) -> Value[VectorType] | None: ...
        @property
        def permutation_map(self) -> AffineMapAttr: ...
        @property
        def in_bounds(self) -> ArrayAttr: ...

    prints_from_signature = True

    @property
    def vector_type(self) -> VectorType:
        raise NotImplementedError

    @property
    def base_dims(self) -> list[int | None]:
        map = self.permutation_map
        return map.context.cached((base_dims_of, map), lambda: base_dims_of(map.value)).copy()

    @property
    def in_bounds_flags(self) -> list[bool]:
        flags = self.in_bounds
        return flags.context.cached((BoolAttr, flags), lambda: [BoolAttr(flag).value for flag in flags]).copy()

    @property
    def is_minor_identity(self) -> bool:
        """Whether the vector runs along the last dimensions of the base, in order."""
        map = self.permutation_map.value
        return self.base_dims == list(range(map.n_dims - map.n_results, map.n_dims))

    @property
    def is_masked(self) -> bool:
        return self.mask is not None or self.masking_op is not None

    @property
    def keeps_cast_operands(self) -> bool:
        """A `vector.mask` has no room for the cast of a result."""
        return self.masking_op is not None

    @property
    def accessed_sizes(self) -> list[Dim]:
        """How far the transfer reaches in each dimension of the base."""
        reached = dict(zip(self.base_dims, dims_of(self.vector_type), strict=False))
        return [reached.get(dim, UNIT) for dim in range(self.base.type.rank)]

    def expected_mask_type(self) -> VectorType:
        return transfer_mask_type(self.vector_type, self.permutation_map.value)

    def is_speculatable(self) -> bool:
        """A dimension that is not declared in bounds is checked at run time, but only at its upper end."""
        if not self.has_pure_tensor_semantics:
            return False
        checked = {dim for dim, is_inside in zip(self.base_dims, self.in_bounds_flags, strict=True) if not is_inside}
        for dim, (index, extent, reach) in enumerate(
            zip(self.indices, self.base.type.shape, self.accessed_sizes, strict=True)
        ):
            start = ext.constant_index(index)
            if (
                start is None
                or start < 0
                or (dim not in checked and (reach.is_scalable or start + reach.size > extent))
            ):
                return False
        return True

    def _effects_on_memref(self, kind: EffectKind) -> list[Effect]:
        return [Effect(kind, self.base)] if isinstance(self.base.type, MemRefType) else []

    def _print_rest(self, printer: OpPrinter, first: Type, second: Type) -> None:
        if self.mask is not None:
            printer.print(", ", self.mask)
        elided = ["operandSegmentSizes"]
        elided += ["permutation_map"] * self.is_minor_identity + ["in_bounds"] * (not any(self.in_bounds_flags))
        printer.print_attribute_dict(dict(self.attributes.items()), elided)
        printer.print(" : ", first, ", ", second)

    def _verify_index_count(self) -> None:
        base = self.base.type
        if not isinstance(base, MemRefType | RankedTensorType):
            raise self.error("requires source to be a memref or ranked tensor type")
        if len(self.indices) != base.rank:
            raise self.error(f"requires {base.rank} indices")

    def _verify_transfer(self) -> None:
        if "masked" in self.attributes:
            raise self.error("masked attribute has been removed. Use in_bounds instead.")
        map = self.permutation_map.value
        self._verify_vector_type(map)
        if map.n_symbols:
            raise self.error("requires permutation_map without symbols")
        if map.n_inputs != self.base.type.rank:
            raise self.error("requires a permutation_map with input dims of the same rank as the source type")
        if self.mask is not None and self.mask.type is not (expected := self.expected_mask_type()):
            raise self.error(
                f"inferred mask type ('{expected}') and mask operand type ('{self.mask.type}') don't match"
            )
        if len(self.in_bounds) != map.n_results:
            raise self.error(
                "expects the in_bounds attr of same rank as permutation_map results: "
                f"{self.permutation_map} vs inBounds of size: {len(self.in_bounds)}"
            )

    def _verify_vector_type(self, map: AffineMap) -> None:
        vector, element = self.vector_type, self.base.type.element_type
        unit = _minor_bits(element)
        if unit and _minor_bits(vector) % unit:
            part = "minor 1-D vector of the source" if isinstance(element, VectorType) else "source element type"
            raise self.error(
                "requires the bitwidth of the minor 1-D vector to be an integral multiple of the bitwidth of the "
                + part
            )
        if rank_of(element) > vector.rank:
            raise self.error("requires source vector element and vector result ranks to match.")
        if map.n_results != vector.rank - rank_of(element):
            raise self.error("requires a permutation_map with result dims of the same rank as the vector type")
        if isinstance(element, VectorType) and self.mask is not None:
            raise self.error("does not support masks with vector element type")

    def _verify_permutation(self) -> None:
        results = self.permutation_map.value.results
        for number, result in enumerate(results):
            if not (isinstance(result, AffineDimExpr) or (isinstance(result, AffineConstantExpr) and not result.value)):
                raise self.error(
                    "requires a projected permutation_map (at most one dim or the zero constant can appear in each "
                    "result)"
                )
            if isinstance(result, AffineDimExpr) and result in results[:number]:
                raise self.error("requires a permutation_map that is a permutation (found one dim used more than once)")


def _minor_bits(type: Type) -> int:
    return bit_width(type.element_type) * (type.shape or [1])[-1] if isinstance(type, VectorType) else bit_width(type)


def _parse_rest(
    parser: OpParser, state: OperationState, *, is_read: bool
) -> tuple[ShapedType, VectorType, list[Value]]:
    """Reads from the mask on, and fills in default attributes. Gives the two types, and the mask if there is one."""
    mask = parser.parse_operand() if parser.accept(",") else None
    attributes, context = state.attributes, parser.context
    attributes.update(parser.parse_attribute_dict())
    start, types = parser.position, parser.parse_colon_types()
    if len(types) != 2:
        raise parser.error("requires two types", start)
    base, vector = types if is_read else reversed(types)
    if not isinstance(base, MemRefType | RankedTensorType) and (is_read or isinstance(vector, VectorType)):
        raise parser.error("requires memref or ranked tensor type", start)
    if not isinstance(vector, VectorType) or not isinstance(base, ShapedType):
        raise parser.error("requires vector type", start)
    if "permutation_map" not in attributes:
        attributes["permutation_map"] = AffineMapAttr.get(parser.checked(start, default_permutation_map, base, vector))
    map = attributes["permutation_map"]
    if not isinstance(map, AffineMapAttr):
        raise parser.error("expected an affine map for permutation_map", state.position)
    attributes.setdefault("in_bounds", ArrayAttr.get([BoolAttr.get(False, context)] * map.value.n_results, context))
    if mask is None:
        return base, vector, []
    if isinstance(base.element_type, VectorType):
        raise parser.error("does not support masks with vector element type", start)
    if vector.rank != map.value.n_results:
        raise parser.error("expected the same rank for the vector and the results of the permutation map", start)
    return base, vector, [parser.resolve(mask, transfer_mask_type(vector, map.value))]


class TransferReadOp(TransferOp, name="transfer_read"):
    """Reads a vector from a tensor or a memref. Lanes that are masked off or out of bounds get `padding`."""

    vector: Result[AnyVector]
    base: Operand[_Shaped]
    indices: Operands[Index]
    permutation_map: Attr[AffineMapAttr]
    padding: Operand[Type]
    in_bounds: Attr[ext.BoolArrayAttr]
    mask: OptionalOperand[Mask] = ext.operand(default=None)

    supports_passthru = True

    @property
    def vector_type(self) -> VectorType:
        return self.vector.type

    @property
    def init_positions(self) -> range:
        return range(0)

    def effects(self) -> Iterable[Effect]:
        return self._effects_on_memref(EffectKind.READ)

    @classmethod
    def parse_custom(cls, parser: OpParser, state: OperationState) -> None:
        source, indices = parser.parse_operand(), parser.parse_operands("[]")
        parser.expect(",")
        padding = parser.parse_operand()
        base, vector, mask = _parse_rest(parser, state, is_read=True)
        state.operands += [parser.resolve(source, base), *parser.resolve_all(indices, IndexType.get(parser.context))]
        state.operands += [parser.resolve(padding, base.element_type), *mask]
        state.attributes["operandSegmentSizes"] = DenseI32ArrayAttr.get([1, len(indices), 1, len(mask)], parser.context)
        state.types.append(vector)

    def print_custom(self, printer: OpPrinter) -> None:
        printer.print(" ", self.base, "[", printer.names(self.indices), "], ", self.padding)
        self._print_rest(printer, self.base.type, self.vector.type)

    def verify_signature(self) -> None:
        self._verify_index_count()
        self._verify_transfer()
        element, padding = self.base.type.element_type, self.padding.type
        if isinstance(element, VectorType):
            if padding is not element:
                raise self.error("requires source element type and padding type to match.")
        elif not _can_be_vector_element(padding):
            raise self.error("requires valid padding vector elemental type")
        elif padding != element:
            raise self.error("requires formal padding and source of the same elemental type")
        self._verify_permutation()


def _can_be_vector_element(type: Type) -> bool:
    try:
        VectorType.get([], type)
    except (ValueError, MLIRError):
        return False
    return True


class TransferWriteOp(TransferOp, name="transfer_write"):
    """Writes a vector to a memref, or gives a tensor with it written. Lanes that are out of bounds are dropped."""

    result: OptionalResult[Tensor]  # type: ignore[assignment]
    valueToStore: Operand[AnyVector]
    base: Operand[_Shaped]
    indices: Operands[Index]
    permutation_map: Attr[AffineMapAttr]
    in_bounds: Attr[ext.BoolArrayAttr]
    mask: OptionalOperand[Mask] = ext.operand(default=None)

    @property
    def vector_type(self) -> VectorType:
        return self.valueToStore.type

    @property
    def init_positions(self) -> range:
        return range(1, 2)

    def effects(self) -> Iterable[Effect]:
        return self._effects_on_memref(EffectKind.WRITE)

    @classmethod
    def parse_custom(cls, parser: OpParser, state: OperationState) -> None:
        stored = parser.parse_operand()
        parser.expect(",")
        target, indices = parser.parse_operand(), parser.parse_operands("[]")
        base, vector, mask = _parse_rest(parser, state, is_read=False)
        state.operands += [parser.resolve(stored, vector), parser.resolve(target, base)]
        state.operands += [*parser.resolve_all(indices, IndexType.get(parser.context)), *mask]
        state.attributes["operandSegmentSizes"] = DenseI32ArrayAttr.get([1, 1, len(indices), len(mask)], parser.context)
        if isinstance(base, RankedTensorType):
            state.types.append(base)

    def print_custom(self, printer: OpPrinter) -> None:
        printer.print(" ", self.valueToStore, ", ", self.base, "[", printer.names(self.indices), "]")
        self._print_rest(printer, self.valueToStore.type, self.base.type)

    def verify_signature(self) -> None:
        self._verify_index_count()
        if any(isinstance(x, AffineConstantExpr) and not x.value for x in self.permutation_map.value.results):
            raise self.error("should not have broadcast dimensions")
        self._verify_transfer()
        self._verify_permutation()
