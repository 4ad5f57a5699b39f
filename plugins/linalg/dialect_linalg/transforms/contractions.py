"""Other forms of matmuls and convolutions."""

import math
import re
from collections.abc import Sequence
from typing import Any

from dialect_linalg.bodies import multiply_add
from dialect_linalg.contraction_ops import BatchMatmulOp, MatmulOp, is_multiply_add
from dialect_linalg.dimension_ops import transposed
from dialect_linalg.einsum import EinsumOp, WindowedOp
from dialect_linalg.enums import IteratorType
from dialect_linalg.generic_op import GenericOp
from dialect_linalg.indexing import maps_attribute, permuted, plain_loops, projection
from dialect_linalg.named_ops import FillOp, NamedOp, PointwiseOp
from dialect_linalg.named_table import TABLE_OPS
from dialect_linalg.structured import StructuredOp
from dialect_linalg.transforms.accesses import Access, build_generic
from dialect_linalg.transforms.specialization import NamedForm, named_form
from dialect_linalg.values import collapsed, expanded, new_like, sizes_of
from dialect_shaping import Slice, with_shape
from dialect_tensor import ExtractSliceOp, InsertSliceOp
from dialecta.ir import (
    AffineExpr,
    AffineMap,
    DenseElementsAttr,
    FloatAttr,
    IntegerAttr,
    IntegerType,
    Operation,
    Value,
    VectorType,
)
from dialecta.rewrite import BeforeOp, DominanceInfo, NoMatchError, PatternGroup, Rewritten, pattern

ADD_INTO_DEST = PatternGroup("fold add into dest")

_TO_MATMUL = tuple([TABLE_OPS[f"Conv2D{layout}Op"] for layout in ("NhwcHwcf", "NhwcFhwc", "NchwFchw")])
_CHANNELS_FIRST = {TABLE_OPS[f"Conv2DNhwcFhwc{q}Op"]: TABLE_OPS[f"Conv2DNhwcHwcf{q}Op"] for q in ("", "Q")}


def transpose_matmul(op: Operation, *, rhs: bool = False) -> NamedOp:
    """Transposes one input of a matmul or a batch_matmul on tensors, and makes up for that in its map."""
    if not isinstance(op, MatmulOp | BatchMatmulOp) or not op.has_pure_tensor_semantics:
        raise NoMatchError("only matmul ops with tensors are supported")
    inputs, maps = list(op.inputs), op.maps()
    if maps != op.einsum.maps(op.context):
        raise NoMatchError("only matmul ops with non-extended semantics are supported")
    rank = maps[rhs].n_results
    swap = [*range(rank - 2), rank - 1, rank - 2]
    with BeforeOp(op):
        inputs[rhs], maps[rhs] = transposed(inputs[rhs], swap), maps[rhs].get_submap(swap)
        new = op.complete(inputs, op.outputs, indexing_maps=maps_attribute(maps, op.context), cast=op.cast)
    op.replace_with(new)
    return new


def transpose_conv2d(op: Operation) -> NamedOp:
    """conv_2d_nhwc_fhwc(x, filter) → conv_2d_nhwc_hwcf(x, transpose(filter)). A memref filter is allocated anew."""
    if not isinstance(op, WindowedOp) or type(op) not in _CHANNELS_FIRST:
        raise NoMatchError("expected linalg.conv_2d_nhwc_fhwc or its quantized form")
    image, filter, *zero_points = op.inputs
    with BeforeOp(op):
        inputs = [image, transposed(filter, [1, 2, 3, 0]), *zero_points]
        new = _CHANNELS_FIRST[type(op)].complete(inputs, op.outputs, strides=op.strides, dilations=op.dilations)
    op.replace_with(new)
    return new


def _convolution_in(op: StructuredOp) -> tuple[type[EinsumOp], dict[str, list[int]]]:
    """The named op that `op` is or spells out, with its strides and dilations."""
    form = named_form(op) if isinstance(op, GenericOp) else NamedForm(type(op), [], {})  # type: ignore[arg-type]
    if form is None or not issubclass(form.kind, EinsumOp) or not op.has_pure_tensor_semantics:
        raise NoMatchError("expected a convolution or a pooling on tensors")
    return form.kind, op.steps if isinstance(op, WindowedOp) else form.attributes


def drop_unit_window(op: StructuredOp) -> NamedOp:
    """Makes a 2-D convolution or pooling a 1-D one, where its window and its output are both one row or one column."""
    kind, steps = _convolution_in(op)
    einsum, lower = (
        kind.einsum,
        TABLE_OPS.get(re.sub(r"(?<!t)([Hh])w", _without_height, kind.__name__.replace("2D", "1D"))),
    )
    if len(einsum.windows) != 2 or lower is None:
        raise NoMatchError("the op has no 1-D form")
    operands: list[Value[Any]] = list(op.operands)
    filter, output = [dict(zip(einsum.words[at], operands[at].type.shape, strict=True)) for at in (1, -1)]
    letter = next((letter for letter in einsum.windows if output[letter] == filter[letter.lower()] == 1), None)
    if letter is None:
        raise NoMatchError("no window has size 1 in both the filter and the output")
    kept = 1 - einsum.windows.index(letter)
    with BeforeOp(op):
        slices = []
        for value, word in zip(operands, einsum.words, strict=True):
            at, sizes, shape = word.upper().index(letter), sizes_of(value), value.type.shape
            whole = Slice.whole([*sizes[:at], 1, *sizes[at + 1 :]])
            slices.append(ExtractSliceOp.of_slice(value, whole, with_shape(value.type, shape[:at] + shape[at + 1 :])))
        one_step = VectorType.get([1], IntegerType.get_signless(64))
        kept_steps = {name: DenseElementsAttr.from_words(one_step, [numbers[kept]]) for name, numbers in steps.items()}
        new = lower.complete(slices[:-1], slices[-1:], **kept_steps)
        op.replace_with(InsertSliceOp.of_slice(new.results[0], operands[-1], slices[-1].slice))
    return new


def _without_height(match: re.Match[str]) -> str:
    return "W" if match[1] == "H" else "w"


def _copied(value: Value[Any], map: AffineMap, shape: Sequence[int]) -> Value:
    """A new tensor whose element at each point is that of `value` at the point's image."""
    output = Access(new_like(value, shape), AffineMap.get_identity(len(shape)))
    return build_generic([Access(value, map)], [output], lambda element, _: element).results[0]


def _digits(number: AffineExpr, sizes: Sequence[int]) -> list[AffineExpr]:
    digits = []
    for position in range(len(sizes)):
        stride = math.prod(sizes[position + 1 :])
        digits.append(number // stride)
        number %= stride
    return digits


def _convolve_as_matmul(op: WindowedOp, size: dict[str, int]) -> tuple[Value, Value]:
    (image, filter, output), (_, filter_word, output_word) = op.operands, op.einsum.words
    window = filter_word.replace("f", "")
    is_channels_last = output_word.endswith("f")
    rows = ["n", "HW", window] if is_channels_last else ["n", window, "HW"]
    filter_rows = [window, "f"] if filter_word.endswith("f") else ["f", window]
    output_rows = ["n", "HW", "f"] if is_channels_last else ["n", "f", "HW"]
    loops = [*output_rows, window]

    def groups(parts: Sequence[str]) -> list[list[int]]:
        return [["".join(parts).index(letter) for letter in part] for part in parts]

    def access(value: Value, parts: Sequence[str]) -> Access:
        return Access(value, projection(len(loops), map(loops.index, parts), op.context))

    index: dict[str, AffineExpr] = {}
    for dimension, part in enumerate(rows):
        index.update(zip(part, _digits(AffineExpr.get_dim(dimension), [size[letter] for letter in part]), strict=True))
    unfolded = op.maps()[0].compose(AffineMap.get(3, 0, [index.get(letter, index["n"]) for letter in op.einsum.loops]))
    weights = access(collapsed(filter, groups(filter_rows)), filter_rows)
    init = access(collapsed(output, groups(output_rows)), output_rows)
    columns = access(_copied(image, unfolded, [math.prod([size[letter] for letter in part]) for part in rows]), rows)
    inputs = [columns, weights] if is_channels_last else [weights, columns]
    product = build_generic(inputs, [init], multiply_add, [IteratorType(part == window) for part in loops])
    return columns.value, expanded(product.results[0], groups(output_rows), sizes_of(output))


def _convolve_as_matvec(op: WindowedOp, size: dict[str, int]) -> tuple[Value, Value]:
    def reordered(value: Value[Any], old: str, new: str) -> Value:
        shape = permuted(value.type.shape, list(map(old.index, new)))
        return _copied(value, projection(len(old), map(new.index, old), op.context), shape)

    image, filter, output = map(reordered, op.operands, op.einsum.words, ["ncHW", "chw", "ncHW"])
    loops = projection(6, map("ncHWhw".index, op.einsum.loops), op.context)
    columns = _copied(image, op.maps()[0].compose(loops).get_submap([0, 3, 1, 2]), [size[x] for x in "ncHWhw"])
    inputs = [collapsed(columns, [[0, 1], [2, 3], [4, 5]]), collapsed(filter, [[0], [1, 2]])]
    product = TABLE_OPS["BatchMatvecOp"].complete(inputs, [collapsed(output, [[0, 1], [2, 3]])])
    return columns, reordered(expanded(product.results[0], [[0, 1], [2, 3]], sizes_of(output)), "ncHW", "nHWc")


def convert_to_img2col(op: Operation) -> tuple[Operation, Operation]:
    """Copies each window of a 2-D convolution to a row of a matrix, and multiplies that with the filter.

    Returns the op that makes the matrix, and the one that gives the result.
    """
    is_depthwise = isinstance(op, TABLE_OPS["DepthwiseConv2DNhwcHwcOp"])
    if not isinstance(op, WindowedOp) or not (is_depthwise or isinstance(op, _TO_MATMUL)) or not op.results:
        raise NoMatchError("expected a 2-D convolution on tensors")
    size = dict(zip(op.einsum.loops, op.static_loop_sizes(), strict=True))
    if not all(value.type.has_static_shape for value in op.operands) or 0 in size.values():  # type: ignore[attr-defined]
        raise NoMatchError("expected static shapes that are not empty")
    if is_depthwise and size["n"] != 1:
        raise NoMatchError("expected a batch of one image")
    with BeforeOp(op):
        columns, result = (_convolve_as_matvec if is_depthwise else _convolve_as_matmul)(op, size)
    op.replace_with(result)
    assert isinstance(columns.owner, Operation) and isinstance(result.owner, Operation)
    return columns.owner, result.owner


def _is_zero(value: Value) -> bool:
    number = value.owner.value.constant if isinstance(value.owner, FillOp) else value.constant
    if isinstance(number, DenseElementsAttr) and number.is_splat:
        number = number.get_splat_value()
    return isinstance(number, IntegerAttr | FloatAttr) and number.value == 0


@pattern(group=ADD_INTO_DEST)
def fold_add_into_dest(op: PointwiseOp) -> Rewritten:
    """add(x, contraction(outs: zeros)) → contraction(outs: x), where x is there before the contraction"""
    if not isinstance(op, TABLE_OPS["AddOp"]) or not op.results or len(set(op.operands.types)) != 1:
        return None
    for product, other in (op.inputs, op.inputs[::-1]):
        contraction = product.owner
        if (
            not isinstance(contraction, StructuredOp)
            or not product.has_one_use
            or not is_multiply_add(contraction.body)
        ):
            continue
        maps, end = contraction.maps(), contraction.body.terminator
        is_direct = end.operands[0].owner in contraction.body.arguments[-1].users  # the sum goes through no cast
        is_ordered = plain_loops(maps[-1]) == sorted(plain_loops(maps[-1]))
        if is_direct and is_ordered and all(map.is_projected_permutation for map in maps):
            if _is_zero(contraction.operands[-1]) and DominanceInfo().properly_dominates(other, contraction):
                contraction.op_operands[-1].set(other)
                return product
    return None
