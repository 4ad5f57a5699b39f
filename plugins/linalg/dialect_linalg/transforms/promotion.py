"""Gives the subviews that a structured op works on contiguous buffers of their own."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from dialect_arith import MulIOp
from dialect_linalg.indexing import loops_in, plain_loops
from dialect_linalg.named_ops import CopyOp, FillOp
from dialect_linalg.structured import StructuredOp
from dialect_linalg.transforms.padding_values import build_padding, harmless_paddings
from dialect_memref import AllocaOp, AllocOp, DeallocOp, SubViewOp, ViewOp, subview_of
from dialect_shaping import Slice, fold_index, index_value
from dialect_shaping.value_bounds import constant_range
from dialecta.dialects.ext import Index, split_indices
from dialecta.ir import Attribute, ComplexType, FloatType, InsertionPoint, IntegerType, MemRefType, Type, Value
from dialecta.rewrite import BeforeOp, NoMatchError, folded, is_effect_free


class BufferOptions(NamedTuple):
    """How the new buffers are allocated. By default, each has the greatest size that its subview can have."""

    has_exact_size: bool = False
    is_on_stack: bool = False
    memory_space: Attribute | None = None
    alignment: int | None = None


def _byte_count(type: Type) -> int | None:
    if isinstance(type, ComplexType):
        return (part := _byte_count(type.element_type)) and 2 * part
    return 1 << (max(type.width - 1, 0) // 8).bit_length() if isinstance(type, IntegerType | FloatType) else None


def _allocate(sizes: Sequence[Index], element: Type, options: BufferOptions) -> tuple[Value, Value[Any]]:
    """The allocation, which is of bytes where the size of an element is the same everywhere, and its view."""

    def allocate(sizes: Sequence[Index], element: Type) -> Value:
        shape, dynamic = split_indices(sizes)
        type = MemRefType.get(shape, element, memory_space=options.memory_space)
        return (AllocaOp if options.is_on_stack else AllocOp)(type, dynamic, [], alignment=options.alignment).memref

    if (width := _byte_count(element)) is None:
        return (buffer := allocate(sizes, element)), buffer
    total = index_value(1)
    for factor in (*sizes, width):
        total = folded(MulIOp(total, index_value(factor)))[0]
    buffer, (shape, dynamic) = allocate([fold_index(total)], IntegerType.get_signless(8)), split_indices(sizes)
    type = MemRefType.get(shape, element, memory_space=options.memory_space)
    return buffer, ViewOp(type, buffer, index_value(0), dynamic).result


def _capacity(size: Index) -> Index:
    bound = constant_range(size)[1]
    return size if bound is None else max(bound, 0)


def _full_tile_paddings(
    op: StructuredOp, sizes: Mapping[int, Sequence[Index]], capacities: Mapping[int, Sequence[Index]]
) -> dict[int, Attribute]:
    """For the operands in `capacities`, if the op computes the same on all of their buffers. Otherwise empty."""
    maps, grown = op.maps(), dict[int, Index]()
    for position, capacity in capacities.items():
        for expr, size, room in zip(maps[position].results, sizes[position], capacity, strict=True):
            grown.update(dict.fromkeys(loops_in(expr) if size != room else (), room))
    for position, map in enumerate(maps):
        for dimension, expr in enumerate(map.results):
            for loop in loops_in(expr) & grown.keys():
                is_plain = plain_loops(map.get_submap([dimension])) == [loop]
                if position not in capacities or not is_plain or capacities[position][dimension] != grown[loop]:
                    return {}
    try:
        return harmless_paddings(op, grown, capacities) if capacities else {}
    except NoMatchError:
        return {}


def promote(
    op: StructuredOp,
    positions: Collection[int] | None = None,
    full_tiles: Collection[int] = (),
    options: BufferOptions = BufferOptions(),
) -> StructuredOp:
    """Copies the operands at `positions` that are subviews, or all that are, to new buffers, and the outputs back.

    For those in `full_tiles` the op works on the whole buffer, which is padded, unless that would change its result.
    """
    if not op.has_pure_buffer_semantics:
        raise NoMatchError("expected an op on memrefs")
    sizes = {
        position: [fold_index(size) for at, size in enumerate(view.slice.sizes) if at not in view.dropped_dims]
        for position, operand in enumerate(op.operands)
        if isinstance(view := operand.owner, SubViewOp) and (positions is None or position in positions)
    }
    if not sizes:
        raise NoMatchError("none of the operands to promote is a subview")
    if not all(map(is_effect_free, op.body.operations)):
        raise NoMatchError("the body has effects, which might touch the operands")
    if options.alignment is not None and (options.alignment <= 0 or options.alignment.bit_count() != 1):
        raise NoMatchError("the alignment must be a power of two")
    capacities = {at: exact if options.has_exact_size else list(map(_capacity, exact)) for at, exact in sizes.items()}
    paddings = _full_tile_paddings(op, sizes, {at: room for at, room in capacities.items() if at in full_tiles})
    originals, buffers, parts = list(op.operands), [], {}
    with BeforeOp(op):
        for position, exact in sizes.items():
            element = MemRefType(originals[position].type).element_type
            buffer, whole = _allocate(capacities[position], element, options)
            buffers.append(buffer)
            parts[position] = subview_of(whole, Slice.whole(exact)).result
            if position in paddings:
                FillOp.complete([build_padding(paddings[position], element)], [whole])
            CopyOp.complete([originals[position]], [parts[position]])
            op.operands[position] = whole if position in paddings else parts[position]
    with InsertionPoint.after(op), op.location:
        for position in [position for position in sizes if position in op.init_positions]:
            CopyOp.complete([parts[position]], [originals[position]])
        for buffer in () if options.is_on_stack else buffers:
            DeallocOp(buffer)
    return op
