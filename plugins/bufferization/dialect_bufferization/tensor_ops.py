"""Ops that say where a tensor's buffer begins, ends or must be."""

from collections.abc import Sequence

from dialect_bufferization.dialect import Bufferization
from dialect_memref import verify_dynamic_sizes
from dialect_shaping import (
    DestinationStyleOpInterface,
    ReifyRankedShapedTypeOpInterface,
    are_compatible_shapes,
    dynamic_position,
    index_value,
)
from dialect_tensor import DimOp, sizes_of
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Index, Operand, Operands, OptionalOperand, OptionalResult, Result
from dialecta.ir import (
    DYNAMIC,
    Attribute,
    BaseMemRefType,
    DenseI32ArrayAttr,
    IndexType,
    Operation,
    ShapedType,
    TensorType,
    Value,
)


class AllocTensorOp(ext.Operation, ReifyRankedShapedTypeOpInterface, dialect=Bufferization, name="alloc_tensor"):
    """A tensor that will have a buffer of its own. Its elements are those of `copy`, or undefined."""

    prints_from_signature = True
    result: Result[TensorType]
    dynamic_sizes: Operands[IndexType]
    copy: OptionalOperand[TensorType] = ext.operand(default=None, kw_only=True)
    size_hint: OptionalOperand[IndexType] = ext.operand(default=None, kw_only=True)
    memory_space: Attr[Attribute | None] = ext.attribute(default=None, kw_only=True)

    def dynamic_size(self, dimension: int) -> Value:
        """For a copy, this builds the size."""
        if self.copy is not None:
            return DimOp(self.copy, index_value(dimension)).result
        return self.dynamic_sizes[dynamic_position(self.result.type.shape, dimension)]

    def reify_result_shapes(self) -> Sequence[Sequence[Index]] | None:
        type = self.result.type
        if not type.has_rank:
            return None
        return [[self.dynamic_size(each) if size == DYNAMIC else size for each, size in enumerate(type.shape)]]

    def verify_signature(self) -> None:
        if self.copy is None:
            if not self.result.type.has_rank:
                raise self.error("needs a ranked result type, or a tensor to copy")
            verify_dynamic_sizes(self, self.result.type, len(self.dynamic_sizes))
        elif self.dynamic_sizes:
            raise self.error("dynamic sizes not needed when copying a tensor", prefix=False)
        elif self.copy.type is not self.result.type:
            raise self.error("expected that `copy` and return type match", prefix=False)

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        sizes, copy, hint = parser.parse_operands("()"), [], []
        if parser.accept("copy"):
            parser.expect("(")
            copy.append(parser.parse_operand())
            parser.expect(")")
        if parser.accept("size_hint"):
            parser.expect("=")
            hint.append(parser.parse_operand())
        state.attributes.update(parser.parse_attribute_dict())
        parser.expect(":")
        type, index = parser.parse_type_of(TensorType), IndexType.get(parser.context)
        state.types.append(type)
        state.operands += parser.resolve_all(sizes, index) + parser.resolve_all(copy, type)
        state.operands += parser.resolve_all(hint, index)
        state.attributes["operandSegmentSizes"] = DenseI32ArrayAttr.get(map(len, (sizes, copy, hint)), parser.context)

    def print_custom(self, printer: ext.OpPrinter) -> None:
        printer.write(f"({printer.names(self.dynamic_sizes)})")
        if self.copy is not None:
            printer.print(" copy(", self.copy, ")")
        if self.size_hint is not None:
            printer.print(" size_hint=", self.size_hint)
        printer.print_attribute_dict(dict(self.attributes.items()), ["operandSegmentSizes"])
        printer.print(" : ", self.result.type)


class DeallocTensorOp(
    ext.Operation, dialect=Bufferization, name="dealloc_tensor", format="$tensor attr-dict `:` type($tensor)"
):
    """Frees the buffer that will hold a tensor."""

    tensor: Operand[TensorType]


class _ResultFitsDestination(ext.OpTrait):
    """A trait, so that it speaks before the general checks on destination-style ops."""

    def verify_signature(self, op: Operation) -> None:
        dest, results = op.operands[1].type, op.results.types
        if isinstance(dest, BaseMemRefType):
            if results:
                raise op.error("memref 'dest' implies zero results")
        elif not isinstance(dest, TensorType):
            raise op.error("'dest' must be a tensor or a memref")
        elif not results:
            raise op.error("tensor 'dest' implies exactly one tensor result")
        elif results != [dest]:
            raise op.error("result and 'dest' types must match")


class MaterializeInDestinationOp(
    ext.Operation,
    DestinationStyleOpInterface,
    ReifyRankedShapedTypeOpInterface,
    dialect=Bufferization,
    name="materialize_in_destination",
    traits=[_ResultFitsDestination],
    format="$source `in` (`restrict` $restrict^)? (`writable` $writable^)? $dest attr-dict "
    "`:` functional-type(operands, results)",
):
    """Puts the elements of a tensor in a memref, or in the buffer that will hold another tensor."""

    result: OptionalResult[TensorType]  # type: ignore[assignment]
    source: Operand[TensorType]
    dest: Operand[ShapedType]
    restrict: bool = ext.attribute(default=False, kw_only=True)
    writable: bool = ext.attribute(default=False, kw_only=True)

    @property
    def init_positions(self) -> range:
        return range(1, 2)

    def effects(self) -> list[ext.Effect]:
        return [ext.Effect(ext.EffectKind.WRITE, self.dest)] if self.result is None else []

    def reify_result_shapes(self) -> Sequence[Sequence[Index]] | None:
        if self.result is None:
            return []
        return [sizes_of(self.dest)] if self.dest.type.has_rank else None

    def verify_signature(self) -> None:
        source, dest = self.source.type, self.dest.type
        is_buffer = isinstance(dest, BaseMemRefType)
        if source.element_type != dest.element_type:
            raise self.error("failed to verify that all of {source, dest} have same element type")
        if self.restrict and not is_buffer:
            raise self.error("'restrict' is valid only for memref destinations")
        if self.writable != is_buffer:
            raise self.error("'writable' must be specified if and only if the destination is of memref type")
        if source.has_rank and dest.has_rank and source.rank != dest.rank:
            raise self.error("rank mismatch between source and destination shape")
        if source.has_rank != dest.has_rank or (dest.has_rank and not are_compatible_shapes(source.shape, dest.shape)):
            raise self.error("source/destination shapes are incompatible")
