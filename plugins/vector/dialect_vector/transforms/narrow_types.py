"""Conversions of integers narrower than a byte become shifts and masks of whole bytes. Lanes are little-endian."""

import itertools
from collections.abc import Callable, Sequence

import dialect_arith as arith
from dialect_vector.layout_ops import BitCastOp, DeinterleaveOp, InterleaveOp, ShuffleOp, TransposeOp
from dialect_vector.lowering.building import filled
from dialect_vector.shapes import dims_of, vector_type
from dialecta.ir import DenseElementsAttr, IntegerType, Operation, Type, Value, VectorType
from dialecta.rewrite import PatternGroup, folded, pattern

REWRITE_NARROW_TYPES = PatternGroup("rewrite-narrow-types")


def _width(type: Type) -> int:
    """That of the lanes of a vector of signless integers, and 0 for any other type."""
    element = type.element_type if isinstance(type, VectorType) and type.rank else None
    return element.width if isinstance(element, IntegerType) and element.is_signless else 0


def _with_width(type: Type, width: int) -> VectorType:
    return VectorType(type).with_element_type(IntegerType.get_signless(width))


def _resized(vector: Value, width: int, extend: Callable[..., Operation] = arith.ExtUIOp) -> Value:
    if _width(vector.type) == width:
        return vector
    return (extend if _width(vector.type) < width else arith.TruncIOp)(_with_width(vector.type, width), vector).result


def _with_number(kind: Callable[..., Operation], vector: Value, number: int) -> Value:
    return folded(kind(vector, filled(vector.type, number)))[0]


def _fills_bytes(type: Type) -> bool:
    return _width(type) in (2, 4) and dims_of(type)[-1].size * _width(type) % 8 == 0


def _unpacked(narrow: Value, *, is_signed: bool) -> Value:
    """The lanes of 2 or 4 bits, each extended to a byte."""
    width, (*outer, last) = _width(narrow.type), dims_of(narrow.type)
    type = vector_type([*outer, last._replace(size=last.size * width // 8)], IntegerType.get_signless(8))
    packed = BitCastOp(type, narrow).result

    def field(start: int) -> Value:
        if is_signed:
            return _with_number(arith.ShRSIOp, _with_number(arith.ShLIOp, packed, 8 - width - start), 8 - width)
        low = _with_number(arith.ShRUIOp, packed, start)
        return low if start + width == 8 else _with_number(arith.AndIOp, low, (1 << width) - 1)

    fields = list(map(field, range(0, 8, width)))
    while half := len(fields) // 2:
        fields = [InterleaveOp(fields[number], fields[number + half]).result for number in range(half)]
    return fields[0]


@pattern(group=REWRITE_NARROW_TYPES, benefit=3)
def extend_through_bytes(op: arith.ExtSIOp | arith.ExtUIOp | arith.SIToFPOp | arith.UIToFPOp) -> Value | None:
    narrow, type = op.operands[0], op.result.type
    if not _fills_bytes(narrow.type) or _width(type) % 8:
        return None
    octets = _unpacked(narrow, is_signed=isinstance(op, arith.ExtSIOp | arith.SIToFPOp))
    return octets if octets.type is type else op.__class__(type, octets).result


@pattern(group=REWRITE_NARROW_TYPES)
def truncate_through_bytes(op: arith.TruncIOp) -> Operation | None:
    wide, type = op.operands[0], op.result.type
    if _width(type) != 4 or not _fills_bytes(type) or _width(wide.type) % 8:
        return None
    low, high = DeinterleaveOp(_resized(wide, 8)).results
    return BitCastOp(type, arith.OrIOp(_with_number(arith.AndIOp, low, 15), _with_number(arith.ShLIOp, high, 4)))


@pattern(group=REWRITE_NARROW_TYPES)
def transpose_bytes(op: TransposeOp) -> Operation | None:
    if not 0 < _width(op.vector.type) < 8:
        return None
    octets = TransposeOp.by(_resized(op.vector, 8, arith.ExtSIOp), list(op.permutation))
    return arith.TruncIOp(op.result.type, octets)


def _recut(op: BitCastOp, source: Value) -> Value | None:
    """The lanes of a bitcast, each in a lane of the type of `source`, whose low bits are the bitcast's operand."""
    old, new, type = _width(op.source.type), _width(op.result.type), op.result.type
    if not old or not new or type.rank != 1 or type.scalable or new > _width(source.type) or _width(source.type) % 8:
        return None
    pieces = []  # for each new lane, its runs of bits: the old lane, where the run begins in that, and its length
    for start in range(0, type.num_elements * new, new):
        cuts = [start, *range(start - start % old + old, start + new, old), start + new]
        pieces.append([(*divmod(cut, old), end - cut) for cut, end in itertools.pairwise(cuts)])
    wide, total, done = _with_width(type, _width(source.type)), None, [0] * len(pieces)

    def with_lanes(kind: Callable[..., Operation], vector: Value, lanes: Sequence[int]) -> Value:
        return folded(kind(vector, arith.ConstantOp(None, DenseElementsAttr.from_words(wide, lanes))))[0]

    for runs in itertools.zip_longest(*pieces, fillvalue=(0, 0, 0)):
        lanes, starts, lengths = zip(*runs, strict=True)
        masks = [(1 << length) - 1 << start for start, length in zip(starts, lengths, strict=True)]
        bits = with_lanes(arith.AndIOp, ShuffleOp(source, source, lanes).vector, masks)
        # A lane that is complete has no bits here, and may not be shifted by its whole width.
        moved = with_lanes(arith.ShLIOp, with_lanes(arith.ShRUIOp, bits, starts), [at % _width(wide) for at in done])
        total, done = (
            moved if total is None else arith.OrIOp(total, moved).result,
            list(map(int.__add__, done, lengths)),
        )
    return total


@pattern(group=REWRITE_NARROW_TYPES)
def bitcast_of_truncation(op: BitCastOp, source: arith.TruncIOp) -> Value | None:
    """bitcast(trunci(x)) → shuffles, masks and shifts of x"""
    lanes = None if _width(op.result.type) % 8 else _recut(op, source.operands[0])
    return None if lanes is None else _resized(lanes, _width(op.result.type))


@pattern(group=REWRITE_NARROW_TYPES)
def extension_of_bitcast(op: arith.ExtUIOp | arith.ExtSIOp) -> Value | None:
    """ext(bitcast(x)) → shuffles, masks and shifts of x"""
    cast, width = op.operands[0].owner, _width(op.result.type)
    if not isinstance(cast, BitCastOp) or width % 8 or (lanes := _recut(cast, cast.source)) is None:
        return None
    if isinstance(op, arith.ExtUIOp):
        return _resized(lanes, width)
    spare = _width(lanes.type) - _width(cast.result.type)
    return _resized(_with_number(arith.ShRSIOp, _with_number(arith.ShLIOp, lanes, spare), spare), width, arith.ExtSIOp)
