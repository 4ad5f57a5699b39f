"""What kind of computation a structured op is, by its maps and its body, whatever its name."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from dialect_linalg.enums import IteratorType
from dialect_linalg.indexing import loops_in
from dialect_linalg.structured import IndexOp, StructuredOp
from dialecta.dialects import ext
from dialecta.ir import (
    AffineAddExpr,
    AffineConstantExpr,
    AffineDimExpr,
    AffineExpr,
    AffineMap,
    AffineMulExpr,
    Operation,
    ShapedType,
    Value,
)
from dialecta.rewrite import is_effect_free


class ContractionDims(NamedTuple):
    """The loops of `C[batch, m, n] += A[batch, m, k] * B[batch, k, n]`."""

    batch: list[int]
    m: list[int]
    n: list[int]
    k: list[int]


class ConvolutionDims(NamedTuple):
    """The loops of a convolution, then the stride of each image loop and the dilation of each filter loop."""

    batch: list[int]
    output_image: list[int]
    output_channel: list[int]
    filter_loop: list[int]
    input_channel: list[int]
    depth: list[int]
    strides: list[int]
    dilations: list[int]


def _loops_used_once(map: AffineMap) -> set[int]:
    counts = Counter([loop for expr in map.results for loop in loops_in(expr)])
    return {loop for loop, count in counts.items() if count == 1}


def _plain_loops(map: AffineMap) -> set[int]:
    """Those that alone index one dimension, and no other."""
    return {expr.position for expr in map.results if isinstance(expr, AffineDimExpr)} & _loops_used_once(map)


def _reduction_loops(op: StructuredOp) -> set[int]:
    return {loop for loop, kind in enumerate(op.iterators()) if kind == IteratorType.reduction}


def contraction_dims(op: StructuredOp) -> ContractionDims | None:
    """None unless the op has two inputs and one output. The body is not looked at."""
    if len(op.operands) != 3 or len(op.init_positions) != 1:
        return None
    return contraction_dims_of(op.maps(), _reduction_loops(op))


def contraction_dims_of(maps: Sequence[AffineMap], reduced: set[int]) -> ContractionDims:
    """From the maps of the two inputs and of the output, and the loops that are reductions."""
    lhs, rhs, out = map(_plain_loops, maps)
    out -= reduced
    return ContractionDims(*map(sorted, (lhs & rhs & out, (lhs & out) - rhs, (rhs & out) - lhs, lhs & rhs & reduced)))


def _scaled_loop(expr: AffineExpr) -> tuple[int, int] | None:
    if (
        isinstance(expr, AffineMulExpr)
        and isinstance(expr.lhs, AffineDimExpr)
        and isinstance(expr.rhs, AffineConstantExpr)
    ):
        return expr.lhs.position, expr.rhs.value
    return (expr.position, 1) if isinstance(expr, AffineDimExpr) else None


def convolution_dims(op: StructuredOp) -> ConvolutionDims | None:
    """None unless a window slides over the first of two inputs. The body is not looked at."""
    if len(op.operands) != 3 or len(op.init_positions) != 1:
        return None
    maps, reduced = op.maps(), _reduction_loops(op)
    scales: dict[int, int] = {}
    for expr in maps[0].results:
        terms = [_scaled_loop(side) for side in (expr.lhs, expr.rhs)] if isinstance(expr, AffineAddExpr) else [None]
        if None not in terms and loops_in(expr) <= _loops_used_once(maps[0]):
            scales.update(filter(None, terms))
    image, kernel, out = map(_plain_loops, maps)
    out -= reduced
    sliding, window = sorted(out & scales.keys()), sorted(kernel & reduced & scales.keys())
    if not sliding:
        return None
    return ConvolutionDims(
        batch=sorted((image & out) - kernel),
        output_image=sliding,
        output_channel=sorted((kernel & out) - image),
        filter_loop=window,
        input_channel=sorted(image & kernel & reduced),
        depth=sorted(image & kernel & out),
        strides=[scales[loop] for loop in sliding],
        dilations=[scales[loop] for loop in window],
    )


def combiner_of(op: StructuredOp, output: int) -> Operation | None:
    """The one binary op that folds a new value into the element of that output, if the body has no other use for it."""
    if not 0 <= output < len(op.init_positions):
        return None
    total, yielded = op.body.arguments[op.init_positions[output]], op.body.terminator.operands[output]
    combiner = yielded.owner
    if not isinstance(combiner, Operation) or not (total.has_one_use and yielded.has_one_use):
        return None
    return combiner if len(combiner.operands) == 2 and total in combiner.operands and is_effect_free(combiner) else None


def _before_unary_ops(value: Value) -> Value:
    while isinstance(op := value.owner, Operation) and len(op.operands) == 1 and is_effect_free(op):
        value = op.operands[0]
    return value


def contraction_body(op: StructuredOp) -> tuple[Operation, Operation] | None:
    """The product and the sum of a body that is `sum(out, product(a, b))`, with any unary ops between them."""
    arguments, yielded = op.body.arguments, op.body.terminator.operands
    if len(arguments) != 3 or len(yielded) != 1:
        return None
    total = _before_unary_ops(yielded[0]).owner
    if not isinstance(total, Operation) or len(total.operands) != 2:
        return None
    added = [value for value in map(_before_unary_ops, total.operands) if value is not arguments[2]]
    product = added[0].owner if len(added) == 1 else None
    if not isinstance(product, Operation) or len(product.operands) != 2:
        return None
    return (product, total) if set(map(_before_unary_ops, product.operands)) == set(arguments[:2]) else None


def is_elementwise(op: StructuredOp) -> bool:
    """Whether each iteration computes one element of the outputs from scalars, and inputs are at most broadcast."""
    maps = op.maps()
    if _reduction_loops(op) or not all(maps[position].is_permutation for position in op.init_positions):
        return False
    subscripts = [[expr for expr in map.results if not isinstance(expr, AffineConstantExpr)] for map in maps]
    return all(len(exprs) == len(_plain_loops(map)) for exprs, map in zip(subscripts, maps, strict=True)) and all(
        (isinstance(inner, IndexOp) or inner.has_trait(ext.Elementwise) or inner.has_trait(ext.ConstantLike))
        and not any(isinstance(type, ShapedType) for type in inner.results.types)
        for inner in op.body.operations[:-1]
    )
