"""The counter-based generators ThreeFry and Philox, with the bits and the states that XLA gives."""

import math
import os
from collections.abc import Sequence

import dialect_arith as arith
import dialect_memref as memref
import dialect_stablehlo as hlo
import dialect_tensor as tensor
from dialect_arith import CmpIPredicate
from dialect_arith.terms import Term
from dialect_math.terms import cos, log1p, sqrt
from dialect_stablehlo.lowering.calls import declare
from dialect_stablehlo.lowering.elementwise import from_bits, joined
from dialect_stablehlo.lowering.movement import result_sizes
from dialect_stablehlo.lowering.rules import Rewriter, lowered_element, lowering
from dialect_stablehlo.lowering.scalars import from_index
from dialect_stablehlo.lowering.tensors import (
    Size,
    empty,
    generic,
    index,
    loop_index,
    number,
    read,
    replaced,
    scalar_in,
    sizes,
    static,
    tabulated,
)
from dialect_stablehlo.shapes import bit_width
from dialecta.ir import DYNAMIC, DenseElementsAttr, F64Type, IntegerType, MemRefType, RankedTensorType, Value
from dialecta.rewrite import PatternGroup

RANDOM = PatternGroup("stablehlo-random-to-linalg")

_ROTATIONS = (13, 15, 26, 6), (17, 29, 16, 24)


def _integer(width: int) -> IntegerType:
    return IntegerType.get_signless(width)


def _halves(word: Term) -> list[Term]:
    return [word.resized(_integer(32)), (word >> 32).resized(_integer(32))]


def _three_fry(key: Term, counter: Term) -> list[Term]:
    """ThreeFry-2x32 with 20 rounds."""
    keys = _halves(key)
    keys.append(keys[0] ^ keys[1] ^ 0x1BD11BDA)
    x, y = (half + part for half, part in zip(_halves(counter), keys, strict=False))
    for step in range(1, 6):
        for rotation in _ROTATIONS[(step - 1) % 2]:
            x += y
            y = ((y << rotation) | (y >> 32 - rotation)) ^ x
        x, y = x + keys[step % 3], y + keys[(step + 1) % 3] + step
    return [x, y]


def _philox(key: Term, low: Term, high: Term) -> list[Term]:
    """Philox-4x32 with 10 rounds."""
    (first_key, second_key), (a, b, c, d) = _halves(key), [*_halves(low), *_halves(high)]
    for _ in range(10):
        a_low, a_high = _halves(a.resized(_integer(64)) * 0xD2511F53)
        c_low, c_high = _halves(c.resized(_integer(64)) * 0xCD9E8D57)
        a, b, c, d = c_high ^ b ^ first_key, c_low, a_high ^ d ^ second_key, a_low
        first_key, second_key = first_key + 0x9E3779B9, second_key + 0xBB67AE85
    return [a, b, c, d]


def _advanced(counter: Sequence[Term], steps: Term | int) -> list[Term]:
    """A counter of one word of 64 bits, or of two."""
    low = counter[0] + steps
    return [low, *[high + low.compare(CmpIPredicate.ult, counter[0]).resized(_integer(64)) for high in counter[1:]]]


def _row_major(position: Sequence[Size], shape: Sequence[Size]) -> Term:
    flat = index(position[0] if position else 0)
    for at, size in zip(position[1:], shape[1:], strict=True):
        flat = flat * size + at
    return flat


def _three_fry_axis(shape: Sequence[int]) -> int:
    """The two words of a counter go to neighbours along the first even dimension, or else the first longest."""
    return next((axis for axis, size in enumerate(shape) if size % 2 == 0), shape.index(max(shape)))


def _state_words(state: Value) -> list[Term]:
    words = [read(state, [at]) for at in range(static(sizes(state))[0])]
    return words if words[0].width == 64 else [joined(words[at : at + 2]) for at in range(0, len(words), 2)]


@lowering(RANDOM)
def rng_bit_generator(op: hlo.RngBitGeneratorOp, new: hlo.RngBitGeneratorOp, rewriter: Rewriter) -> list[Value]:
    """One generic makes the numbers of each counter, and another deals them out. The default algorithm is Philox."""
    is_three_fry = hlo.RngAlgorithmAttr(op.rng_algorithm).value == "THREE_FRY"
    state_type, element, shape = (
        RankedTensorType(new.initial_state.type),
        lowered_element(op.output),
        op.output.type.shape,
    )
    if state_type not in [
        RankedTensorType.get([count * 64 // bits], _integer(bits)) for count in (2, 3) for bits in (32, 64)
    ]:
        raise op.error("expects a state of 128 or 192 bits, as a vector of integers of 32 or 64 bits")
    if DYNAMIC in shape or bit_width(element) > 64:
        raise op.error("expects an output of a static shape, whose elements have at most 64 bits")
    key, *rest = _state_words(new.initial_state)
    counter = rest[:1] if is_three_fry else [*rest, key][:2]
    is_wide = bit_width(element) == 64
    yielded = (2 if is_three_fry else 4) // (1 + is_wide)
    axis = _three_fry_axis(shape) if is_three_fry and shape else None
    grid = [-(-math.prod(shape) // yielded)] if axis is None else replaced(shape, axis, -(-shape[axis] // yielded))

    def generate(*_: Term) -> list[Term]:
        steps = from_index(_row_major([loop_index(loop) for loop in range(len(grid))], grid), _integer(64))
        words = (_three_fry if is_three_fry else _philox)(key, *_advanced(counter, steps))
        numbers = [joined(words[at : at + 2]) for at in range(0, len(words), 2)] if is_wide else words
        return [from_bits(bits, element) for bits in numbers]

    streams = generic([], [empty(grid, element) for _ in range(yielded)], generate)

    def deal(position: list[Term]) -> Term:
        turn = _row_major(position, shape) if axis is None else position[axis]
        at = [turn // yielded] if axis is None else replaced(position, axis, turn // yielded)
        chosen = read(streams[0], at)
        for which, stream in enumerate(streams[1:], 1):
            chosen = (turn % yielded).equals(which).choose(read(stream, at), chosen)
        return chosen

    moved = _advanced(counter, math.prod(grid))[: len(rest)]
    state = [key, *moved, *rest[len(moved) :]]
    pieces = state if state_type.element_type is _integer(64) else [half for word in state for half in _halves(word)]
    return [
        tensor.FromElementsOp(state_type, [piece.value for piece in pieces]).result,
        tabulated(shape, element, deal),
    ]


def _fraction(bits: Term, precision: int) -> Term:
    """A double from 0 to just below 1, with this many binary digits."""
    return (bits >> 64 - precision).cast(arith.UIToFPOp, F64Type.get()) * 2.0**-precision


@lowering(RANDOM)
def rng(op: hlo.RngOp, new: hlo.RngOp, rewriter: Rewriter) -> Value:
    """Philox, keyed by a global that counts the op's executions from a random start."""
    shape, element, word = result_sizes(op, new, 2), lowered_element(op.result), _integer(64)
    a, b, type = scalar_in(new.a), scalar_in(new.b), MemRefType.get([], word)
    is_normal = hlo.RngDistributionAttr(op.rng_distribution).value == "NORMAL"
    if is_normal and not a.is_float:
        raise op.error("draws only floats from a normal distribution")
    start = DenseElementsAttr.from_bytes(RankedTensorType.get([], word), os.urandom(8))
    name = declare(memref.GlobalOp("rng_state", type, sym_visibility="private", initial_value=start, ip=False), op)
    key = memref.AtomicRMWOp(arith.AtomicRMWKind.addi, number(word, 1).value, memref.GetGlobalOp(type, name).result, [])

    def draw(position: list[Term]) -> Term:
        words = _philox(Term(key.result), from_index(_row_major(position, shape), word), number(word, 0))
        first, second = joined(words[:2]), joined(words[2:])
        if not a.is_float:
            span = (b - a).resized(word)
            return a + (first % span.apply(arith.MaxUIOp, 1)).resized(element)
        wide_a, wide_b = a.resized(F64Type.get()), b.resized(F64Type.get())
        if is_normal:
            deviate = sqrt(log1p(-_fraction(first, 53)) * -2) * cos(_fraction(second, 53) * math.tau)
            return (wide_a + wide_b * deviate).resized(element)
        drawn = (wide_a + (wide_b - wide_a) * _fraction(first, a.format.precision)).resized(element)
        return (drawn < b).choose(drawn, a)

    return tabulated(shape, element, draw)
