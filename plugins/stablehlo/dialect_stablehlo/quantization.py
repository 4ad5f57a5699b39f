"""How the quantized types of an op's operands and its result must agree."""

import math
from collections.abc import Sequence

from dialect_quant import ScaledType
from dialect_stablehlo.shapes import element_of, expressed, is_quantized, quantized_axis, require, shape_of, stored
from dialecta.ir import Type, Value


def check_sum(lhs: Type, rhs: Type, result: Type) -> None:
    """These are element types. The result has scales along the axis of each operand that has some."""
    elements = lhs, rhs, result
    if not any(map(is_quantized, elements)):
        return
    require(
        all(map(is_quantized, elements)), "expects  all operands and results to be either quantized or non-quantized"
    )
    for kind, part in (("storage", stored), ("expressed", expressed)):
        require(len(set(map(part, elements))) == 1, f"mismatched operands and result quantization {kind} types")
    axis = quantized_axis(result)
    if quantized_axis(lhs) is None and quantized_axis(rhs) is None:
        require(axis is None, "result per_axis quantized but none from rhs and lhs are per_axis quantized")
        return
    require(axis is not None, "result is not per_axis quantized but lhs or rhs are")
    for name, operand in (("lhs", lhs), ("rhs", rhs)):
        require(
            quantized_axis(operand) in (None, axis),
            f"quantization_dimension of {name} and result are not same '{operand}' vs '{result}'",
        )


def check_product(lhs: Type, rhs: Type, result: Type) -> None:
    """These are element types. Either all are quantized, or none, or only `rhs`, which holds the weights."""
    if not any(map(is_quantized, (lhs, rhs, result))):
        return
    require(
        is_quantized(rhs) and is_quantized(lhs) == is_quantized(result),
        "rhs should be quantized for quantized operations and is_quantized(lhs)=is_quantized(result) should hold",
    )
    is_one_float = expressed(lhs) is expressed(rhs) is expressed(result)
    if not is_quantized(lhs):
        require(is_one_float, "mismatched rhs quantization expressed type and lhs and result element type")
        return
    require(stored(lhs) is stored(rhs), "mismatched lhs and rhs quantization storage types")
    require(is_one_float, "mismatched lhs, rhs and result quantization expressed types")
    require(
        quantized_axis(rhs) is not None or quantized_axis(result) is None,
        "mismatched rhs and result quantization granularity",
    )


def check_contracted_weights(rhs: Type, summed: Sequence[int]) -> None:
    if is_quantized(rhs):
        axis = quantized_axis(rhs)
        noun = "Zero point" if axis is None else "Zero points"
        require(not any(ScaledType(rhs).zero_points), f"{noun} of rhs should be 0")
        require(axis not in summed, "Quantization dimension of rhs should not be in the contracting dimension of rhs")


def _check_same_scales(operand: Value, result: Value) -> tuple[int, int] | None:
    """For two tensors whose elements fit. Gives their quantized dimensions, if they have them."""
    if not is_quantized(element_of(operand)):
        return None
    before, after = ScaledType(element_of(operand)), ScaledType(element_of(result))
    source, target = before.quantized_dimension, after.quantized_dimension
    what = "scale and zero_point" if source is None else "scales and zero_points"
    require(
        (before.scales, before.zero_points) == (after.scales, after.zero_points),
        f"expect same quantization {what} but got '{operand.type}' vs '{result.type}'",
    )
    return None if source is None or target is None else (source, target)


def transposed(element: Type, permutation: Sequence[int]) -> Type:
    """The element type of a tensor whose dimensions are permuted."""
    axis = quantized_axis(element)
    return element if axis is None else ScaledType(element).along(list(permutation).index(axis))


def check_transposed(operand: Value, permutation: Sequence[int], result: Value) -> None:
    if axes := _check_same_scales(operand, result):
        source, target = axes
        require(
            permutation[target] == source,
            f"operand quantization_dimension {source} is not same as permutation[{target}] = {permutation[target]}",
        )


def check_reshaped(operand: Value, result: Value) -> None:
    """Each element keeps its index along the quantized dimension."""
    if not (axes := _check_same_scales(operand, result)):
        return
    (source, target), before, after = axes, shape_of(operand), shape_of(result)
    require(
        before[source].fits(after[target]),
        f"expect same quantization dimension size for operand and result '{operand.type}' and '{result.type}'",
    )
    leading = before[:source], after[:target]
    if all(dim.size is not None for dims in leading for dim in dims):
        given, made = [math.prod([dim.size or 0 for dim in dims]) for dims in leading]
        require(
            given == made,
            "product of dimensions before quantization dimension must match between operand and result "
            f"for {given} and {made}",
        )


def check_broadcast(operand: Value, axes: Sequence[int], result: Value) -> None:
    source, target = quantized_axis(element_of(operand)), quantized_axis(element_of(result))
    if source is None:
        _check_same_scales(operand, result)
        return
    require(
        axes[source] == target,
        f"result quantization_dimension {target} not same as broadcast_dimensions[{source}] = {axes[source]}",
    )
    if shape_of(operand)[source].size != 1:
        return
    before, after = ScaledType(element_of(operand)), ScaledType(element_of(result))
    only_scale, only_zero = before.scales[0], before.zero_points[0]
    for index, (scale, zero) in enumerate(zip(after.scales, after.zero_points, strict=True)):
        require(
            scale == only_scale,
            f"mismatch result scale {index} ({scale:e}) and operand scale 0 ({only_scale:e})",
        )
        require(
            zero == only_zero, f"mismatch result zero_point {index} ({zero}) and operand zero_point 0 ({only_zero})"
        )
