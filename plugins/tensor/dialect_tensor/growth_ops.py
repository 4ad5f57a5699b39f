"""Ops that make a larger tensor: padding and concatenation."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

from dialect_arith import AddIOp
from dialect_shaping import (
    ReifyRankedShapedTypeOpInterface,
    fold_indices,
    index_value,
    may_be_equal,
    static_indices,
    static_sum,
)
from dialect_tensor.dialect import Index, Ranked, TensorOp, YieldOp
from dialect_tensor.query_ops import size_of
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Folded, Operand, Operands, Pure, Result
from dialecta.ir import (
    DYNAMIC,
    DenseI64ArrayAttr,
    IndexType,
    InsertionPoint,
    Operation,
    RankedTensorType,
    Region,
    Type,
    Value,
)
from dialecta.rewrite import folded


def _sum(terms: Iterable[ext.Index]) -> Value:
    first, *rest = map(index_value, terms)
    for term in rest:
        first = folded(AddIOp(first, term))[0]
    return first


def padded_shape(shape: Sequence[int], low: Iterable[ext.Index], high: Iterable[ext.Index]) -> list[int]:
    return [static_sum(terms) for terms in zip(shape, static_indices(low), static_indices(high), strict=True)]


class PadOp(
    TensorOp,
    ReifyRankedShapedTypeOpInterface,
    name="pad",
    traits=[Pure, ext.RecursivelySpeculatable, ext.ImplicitTerminator(YieldOp)],
    format="$source (`nofold` $nofold^)? `low` `` custom<DynamicIndexList>($low, $static_low) "
    "`high` `` custom<DynamicIndexList>($high, $static_high) $region attr-dict `:` type($source) `to` type($result)",
    directives=[ext.DynamicIndexList],
):
    """A tensor with more elements at both ends of each dimension, which the region computes from their indices."""

    result: Result[Ranked]
    source: Operand[Ranked]
    low: Operands[Index]
    high: Operands[Index]
    static_low: Attr[DenseI64ArrayAttr]
    static_high: Attr[DenseI64ArrayAttr]
    nofold: bool = False
    region: Region = ext.region(blocks=1)

    @classmethod
    def of_amounts(
        cls, type: Type, source: Value, low: Iterable[Any], high: Iterable[Any], *, nofold: bool = False
    ) -> Self:
        """Builds the op from lists of numbers and values, with an empty region."""
        (static_low, dynamic_low), (static_high, dynamic_high) = map(ext.split_indices, (low, high))
        return cls(type, source, dynamic_low, dynamic_high, static_low, static_high, nofold)

    def is_speculatable(self) -> bool:
        """The source must fit in the result."""
        amounts = [*self.static_low.values, *self.static_high.values]
        return min(amounts, default=0) >= 0 and self.has_static_shapes()

    def yield_everywhere(self, value: Value) -> Self:
        """Fills the empty region, so that all of the padding is `value`."""
        block = self.region.blocks.append(*[IndexType.get(self.context)] * self.result.type.rank)
        YieldOp(value, loc=self.location, ip=InsertionPoint(block))
        return self

    @property
    def mixed_low(self) -> list[ext.Index]:
        return ext.merge_indices(self.static_low, self.low)

    @property
    def mixed_high(self) -> list[ext.Index]:
        return ext.merge_indices(self.static_high, self.high)

    @property
    def padded_dims(self) -> set[int]:
        """The dimensions whose padding is not known to be zero."""
        amounts = zip(fold_indices(self.mixed_low), fold_indices(self.mixed_high), strict=True)
        return {dim for dim, pair in enumerate(amounts) if pair != (0, 0)}

    @property
    def uniform_value(self) -> Value | None:
        """The value of all of the padding, if the region yields a constant or a value from outside."""
        value = self.region.entry.terminator.operands[0]
        return value if value.constant is not None or not self.region.defines(value) else None

    def result_names(self) -> Sequence[str]:
        return ["padded"]

    def reify_result_shapes(self) -> Sequence[Sequence[ext.Index]]:
        amounts = enumerate(zip(self.result.type.shape, self.mixed_low, self.mixed_high, strict=True))
        return [
            [
                _sum([size_of(self.source, dim), low, high]) if size == DYNAMIC else size
                for dim, (size, low, high) in amounts
            ]
        ]

    def verify_signature(self) -> None:
        source, result = self.source.type, self.result.type
        if not len(self.static_low) == len(self.static_high) == source.rank:
            raise self.error(
                f"failed to infer expectedType from sourceType '{source}', specified resultType is '{result}'",
                prefix=False,
            )
        ext.verify_index_list(self, "low padding", source.rank, self.static_low.values, self.low)
        ext.verify_index_list(self, "high padding", source.rank, self.static_high.values, self.high)
        shape = padded_shape(source.shape, self.static_low, self.static_high)
        if result.rank != source.rank or any(
            size not in (DYNAMIC, given) for size, given in zip(shape, result.shape, strict=True)
        ):
            sizes = "".join(["?x" if size == DYNAMIC else f"{size}x" for size in shape])
            raise self.error(
                f"specified type '{result}' does not match the inferred type 'tensor<{sizes}{source.element_type}>'",
                prefix=False,
            )

    def verify_region_invariants(self) -> None:
        block, type = self.region.entry, self.result.type
        if len(block.arguments) != type.rank:
            raise self.error(f"expected the block to have {type.rank} arguments", prefix=False)
        for number, argument in enumerate(block.arguments.types, 1):
            if not isinstance(argument, IndexType):
                raise self.error(f"expected block argument {number} to be an index")
        if block.terminator.operands.types != [type.element_type]:
            raise self.error("expected yield type to match shape element type")

    def fold(self) -> Folded:
        """pad(x) → x, if the types show that nothing is added"""
        type = self.result.type
        is_shifted = any(DYNAMIC < amount < 0 for amount in (*self.static_low, *self.static_high))
        return (
            self.source
            if self.source.type is type and type.has_static_shape and not (self.nofold or is_shifted)
            else None
        )


class ConcatOp(
    TensorOp,
    ReifyRankedShapedTypeOpInterface,
    name="concat",
    traits=[Pure],
    format="`dim` `(` $dim `)` $inputs attr-dict `:` functional-type(operands, results)",
):
    """Tensors joined along one dimension."""

    result: Result[Ranked]
    dim: Attr[ext.I64Attr]
    inputs: Operands[Ranked]

    @property
    def inferred_shape(self) -> list[int]:
        """All that the inputs' types say about the result's shape."""
        columns = zip(*[value.type.shape for value in self.inputs], strict=True)
        return [static_sum(sizes) if dim == self.dim.value else max(sizes) for dim, sizes in enumerate(columns)]

    def result_names(self) -> Sequence[str]:
        return ["concat"]

    def is_speculatable(self) -> bool:
        return self.has_static_shapes()

    def reify_result_shapes(self) -> Sequence[Sequence[ext.Index]]:
        def size(dim: int) -> Value:
            return _sum([size_of(value, dim) for value in (self.inputs if dim == self.dim.value else self.inputs[:1])])

        return [[size(dim) if static == DYNAMIC else static for dim, static in enumerate(self.result.type.shape)]]

    def verify_signature(self) -> None:
        types, result = [value.type for value in self.inputs], self.result.type
        if not types:
            raise self.error("requires at least one input")
        if any(type.rank != result.rank for type in types):
            raise self.error("rank of concatenated inputs must match result rank")
        if any(type.element_type != result.element_type for type in types):
            raise self.error("inputs and result element type must match")
        if not 0 <= self.dim.value < result.rank:
            raise self.error("concatenation dim must be less than the tensor rank")
        shape = self.inferred_shape
        for dim, size in enumerate(shape):
            if dim != self.dim.value and not all(may_be_equal(type.shape[dim], size) for type in types):
                raise self.error(f"static concatenation size mismatch along non-concatenated dimension {dim}")
        if not all(map(may_be_equal, shape, result.shape)):
            inferred = RankedTensorType.get(shape, result.element_type)
            raise self.error(f"result type '{result}'does not match inferred shape '{inferred}' static sizes")

    def fold(self) -> Folded:
        return self.inputs[0] if self.inputs.types == [self.result.type] else None


def padding_of(op: PadOp) -> Value | None:
    """The value of all of the padding, for use outside the pad. None if it varies."""
    value = op.uniform_value
    if value is not None and isinstance(value.owner, Operation) and op.region.defines(value):
        return value.owner.clone().result
    return value
