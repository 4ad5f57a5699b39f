"""Batch normalization, for inference and for training, and its gradient."""

import math
from collections.abc import Callable, Sequence

import dialect_math
import dialect_stablehlo as hlo
from dialect_arith.terms import Term
from dialect_stablehlo.lowering.rules import Rewriter, lowering
from dialect_stablehlo.lowering.scalars import from_index, widened
from dialect_stablehlo.lowering.tensors import (
    Size,
    Subscripts,
    filled,
    generic,
    index,
    mapped,
    number,
    pointwise,
    rank,
    sizes,
)
from dialect_stablehlo.shapes import bit_width, element_of
from dialecta.ir import F32Type, Value
from dialecta.rewrite import PatternGroup

NORMALIZATION = PatternGroup("stablehlo-batch-norm-to-linalg")


class _Batch:
    """Computes, in at least single precision, with whole tensors and with vectors that have an element per feature."""

    def __init__(self, op: hlo.BatchNormInferenceOp | hlo.BatchNormTrainingOp | hlo.BatchNormGradOp, x: Value) -> None:
        self._shape, self._axis, self._epsilon = sizes(x), op.feature_index.value, op.epsilon.value
        self._element = element_of(x)
        self._wide = self._element if bit_width(self._element) >= 32 else F32Type.get()
        self._others = [axis for axis in range(rank(x)) if axis != self._axis]
        count: Size = math.prod([self._shape[axis] for axis in self._others])
        self.count = from_index(index(count), self._wide)

    def _inputs(self, values: Sequence[Value]) -> list[tuple[Value, Subscripts]]:
        return [(value, [self._axis] if rank(value) == 1 else range(len(self._shape))) for value in values]

    def narrowed(self, value: Value) -> Value:
        return (
            value if self._wide is self._element else mapped([value], self._element, lambda x: x.resized(self._element))
        )

    def total(self, values: Sequence[Value], term: Callable[..., Term]) -> Value:
        start = filled(number(self._wide, 0), [self._shape[self._axis]])
        return generic(self._inputs(values), [start], lambda *xs: xs[-1] + term(*map(widened, xs[:-1])), self._others)[
            0
        ]

    def mean(self, values: Sequence[Value], term: Callable[..., Term]) -> Value:
        return mapped([self.total(values, term)], self._wide, lambda total: total / self.count)

    def inverse_deviation(self, variance: Value) -> Value:
        return mapped([variance], self._wide, lambda v: (widened(v) + self._epsilon).apply(dialect_math.RsqrtOp))

    def each(self, values: Sequence[Value], term: Callable[..., Term]) -> Value:
        def compute(*xs: Term) -> Term:
            return term(*map(widened, xs)).resized(self._element)

        return pointwise(self._inputs(values), self._shape, self._element, compute)

    def normalized(self, x: Value, scale: Value, offset: Value, mean: Value, variance: Value) -> Value:
        operands = [x, scale, offset, mean, self.inverse_deviation(variance)]
        return self.each(operands, lambda x, scale, offset, mean, inverse: (x - mean) * inverse * scale + offset)


@lowering(NORMALIZATION)
def inference(op: hlo.BatchNormInferenceOp, new: hlo.BatchNormInferenceOp, rewriter: Rewriter) -> Value:
    return _Batch(op, new.operand).normalized(*new.operands)


@lowering(NORMALIZATION)
def training(op: hlo.BatchNormTrainingOp, new: hlo.BatchNormTrainingOp, rewriter: Rewriter) -> list[Value]:
    batch = _Batch(op, new.operand)
    mean = batch.mean([new.operand], lambda x: x)
    variance = batch.mean([new.operand, mean], lambda x, mean: (x - mean) * (x - mean))
    output = batch.normalized(new.operand, new.scale, new.offset, mean, variance)
    return [output, batch.narrowed(mean), batch.narrowed(variance)]


@lowering(NORMALIZATION)
def gradient(op: hlo.BatchNormGradOp, new: hlo.BatchNormGradOp, rewriter: Rewriter) -> list[Value]:
    batch = _Batch(op, new.operand)
    given = [new.grad_output, new.operand, new.mean, batch.inverse_deviation(new.variance)]
    by_scale = batch.total(given, lambda dy, x, mean, inverse: dy * (x - mean) * inverse)
    by_offset = batch.total([new.grad_output], lambda dy: dy)

    def by_operand(dy: Term, x: Term, mean: Term, inverse: Term, scale: Term, by_scale: Term, by_offset: Term) -> Term:
        return scale * inverse * (dy - (by_offset + (x - mean) * inverse * by_scale) / batch.count)

    output = batch.each([*given, new.scale, by_scale, by_offset], by_operand)
    return [output, batch.narrowed(by_scale), batch.narrowed(by_offset)]
