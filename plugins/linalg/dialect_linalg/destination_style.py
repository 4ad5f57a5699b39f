"""Rewrites that give an op a destination, or a better one. This module needs dialect-bufferization."""

import itertools

import dialect_tensor as tensor
from dialect_bufferization import AllocTensorOp
from dialect_bufferization.one_shot import empty_sources
from dialect_linalg.enums import IteratorType
from dialect_linalg.generic_op import GenericOp
from dialect_linalg.named_ops import CopyOp, FillOp
from dialect_linalg.structured import IndexOp
from dialect_linalg.transforms.accesses import Access, build_generic
from dialect_linalg.values import padding_of, sizes_of
from dialect_shaping import Slice, index_value
from dialect_tensor.padded_sizes import padded_sizes
from dialecta.ir import AffineMap, InsertionPoint, Operation, OpOperand, Region, ShapedType, Value
from dialecta.rewrite import BeforeOp, DominanceInfo


def inline_element(body: Region) -> Value:
    """Moves the body of a `tensor.generate` or a `pad` to the end of a structured op's. Returns what it yielded."""
    block, end = body.entry, body.entry.terminator
    block.merge_into(InsertionPoint.current.block, [IndexOp(loop).result for loop in range(len(block.arguments))])
    element = end.operands[0]
    end.erase()
    return element


def _generate_into(body: Region, target: Value) -> Operation:
    return build_generic(
        [], [Access(target, AffineMap.get_identity(ShapedType(target.type).rank))], lambda _: inline_element(body)
    )


def fill_with_padding(op: tensor.PadOp, target: Value) -> Operation:
    """Builds an op that sets each element of a tensor or a buffer as the pad would. It may take the pad's body."""
    value = padding_of(op)
    return _generate_into(op.region, target) if value is None else FillOp.complete([value], [target])


def _pad_into_empty(op: tensor.PadOp) -> Operation:
    type, sizes = op.result.type, padded_sizes(op)
    if op.nofold and not op.padded_dims:  # it is there to make a copy
        made = AllocTensorOp(type, [size for size in sizes if not isinstance(size, int)])
        return CopyOp.complete([op.source], [made])
    filled = fill_with_padding(op, tensor.EmptyOp(sizes, type.element_type, type.encoding).result)
    return tensor.InsertSliceOp.of_slice(op.source, filled.results[0], Slice.at(op.mixed_low, sizes_of(op.source)))


def _insert_elements(op: tensor.FromElementsOp) -> Operation:
    type = op.result.type
    last: Operation = tensor.EmptyOp(type.shape, type.element_type, type.encoding)
    numbers = [index_value(number) for number in range(max(type.shape, default=0) if op.elements else 0)]
    for element, at in zip(op.elements, itertools.product(*[numbers[:size] for size in type.shape]), strict=True):
        last = tensor.InsertOp(element, last, at)
    return last


def rewrite_in_destination_passing_style(op: tensor.FromElementsOp | tensor.GenerateOp | tensor.PadOp) -> Operation:
    """Replaces the op with ops that write to an empty tensor, and returns the last of them."""
    with BeforeOp(op):
        if isinstance(op, tensor.GenerateOp):
            type = op.result.type
            made = _generate_into(op.body, tensor.EmptyOp(op.mixed_sizes, type.element_type, type.encoding).result)
        else:
            made = _pad_into_empty(op) if isinstance(op, tensor.PadOp) else _insert_elements(op)
    op.replace_with(made)
    return made


def eliminate_empty_inputs(root: Operation) -> None:
    """Where an input of a parallel `generic` starts empty, lets it start as an output that the op only overwrites.

    The op then finds the input's elements in that output.
    """
    dominance = DominanceInfo()
    for use, empties in empty_sources(root).items():
        op = use.owner
        if not isinstance(op, GenericOp) or (position := _unread_output(op, use)) is None:
            continue
        source, output = use.value, op.operands[position]
        has_its_sizes = ShapedType(source.type).has_static_shape or all(empties.values())
        if has_its_sizes and all(
            empty.type is output.type and dominance.properly_dominates(output, empty.owner)  # type: ignore[arg-type]
            for empty in empties
        ):
            for empty in empties:
                empty.replace_all_uses_with(output)
            op.operands[position] = use.value
            use.set(next(iter(empties)) if len(empties) == 1 and all(empties.values()) else output)
            op.body.arguments[use.operand_number].replace_all_uses_with(op.body.arguments[position])


def _unread_output(op: GenericOp, use: OpOperand) -> int | None:
    """The position of an output whose elements match those of this input, one for one."""
    maps, number = op.maps(), use.operand_number
    if number in op.init_positions or IteratorType.reduction in op.iterators() or not maps[number].is_permutation:
        return None
    for position in op.init_positions:
        if not op.reads_operand(position) and (op.operands[position].type, maps[position]) == (
            use.value.type,
            maps[number],
        ):
            return position
    return None
