"""Fourier transforms in O(n log n) steps: Stockham's for a power of two, and Bluestein's for any other length."""

import math
from collections.abc import Callable, Sequence

import dialect_arith as arith
import dialect_stablehlo as hlo
from dialect_arith.terms import Term
from dialect_math.terms import cos, sin
from dialect_stablehlo.lowering.elementwise import converted
from dialect_stablehlo.lowering.loops import repeat
from dialect_stablehlo.lowering.rules import Rewriter, lowering
from dialect_stablehlo.lowering.scalars import conjugate, from_index, from_parts, imag, real
from dialect_stablehlo.lowering.tensors import (
    Size,
    empty,
    generic,
    index,
    loop_index,
    mapped,
    number,
    rank,
    read,
    replaced,
    sizes,
    sliced,
    smaller,
    splat,
    static,
    tabulated,
    window,
)
from dialect_stablehlo.shapes import element_of, real_part
from dialecta.ir import DYNAMIC, F64Type, Type, Value
from dialecta.rewrite import PatternGroup

FOURIER = PatternGroup("stablehlo-fft-to-linalg")


def _root(power: Term, order: int, sign: int, element: Type) -> Term:
    """exp(sign * 2πi * power / order), computed in double precision."""
    angle = from_index(power, F64Type.get()) * (sign * math.tau / order)
    return from_parts(*[part(angle).resized(real_part(element)) for part in (cos, sin)])


def _product(x: Term, y: Term) -> Term:
    a, b, c, d = real(x), imag(x), real(y), imag(y)
    return from_parts(a * c - b * d, a * d + b * c)


def _scaled(x: Term, factor: float) -> Term:
    return from_parts(real(x) * factor, imag(x) * factor)


def _halves(shape: Sequence[Size], element: Type, body: Callable[[list[Term]], Term]) -> list[Value]:
    """The real and the imaginary parts of what `tabulated` would give. Loops over these can be vectorized."""

    def both(*unused: Term) -> list[Term]:
        z = body([loop_index(loop) for loop in range(len(shape))])
        return [real(z), imag(z)]

    return generic([], [empty(shape, real_part(element)) for _ in range(2)], both)


def _read_halves(halves: Sequence[Value], position: Sequence[Size]) -> Term:
    return from_parts(*[read(half, position) for half in halves])


def _stockham(value: Value, axis: int, length: int, sign: int) -> Value:
    """Each round joins pairs of transforms into ones of twice the length, and leaves them in order.

    Meanwhile the axis comes first, so that vectors can run along the other dimensions and share a root.
    """
    shape, element, rounds = sizes(value), element_of(value), length.bit_length() - 1
    if not rounds:
        return value
    turned = [shape[axis], *replaced(shape, axis)]
    roots = _halves([length], element, lambda at: _root(at[0], length, sign, element))

    def double(round: Term, *halves: Value) -> list[Value]:
        below, rest = (index(1) << round) - 1, rounds - 1 - round

        def butterfly(*unused: Term) -> list[Term]:
            at, *others = [loop_index(loop) for loop in range(len(shape))]
            first = ((at >> 1) & ~below) | (at & below)
            even, (a, b) = ([read(half, [place, *others]) for half in halves] for place in (first, first + length // 2))
            c, d = (read(half, [(at << rest) & (length - 1)]) for half in roots)
            return [even[0] + (a * c - b * d), even[1] + (a * d + b * c)]

        return generic([], [empty(turned, real_part(element)) for _ in halves], butterfly)

    start = _halves(turned, element, lambda at: read(value, [*at[1 : axis + 1], at[0], *at[axis + 1 :]]))
    end = repeat(0, rounds, start, double)
    return tabulated(shape, element, lambda at: _read_halves(end, [at[axis], *replaced(at, axis)]))


def _bluestein(value: Value, axis: int, length: int, sign: int) -> Value:
    """Since 2jk = j² + k² - (k - j)², the transform is a convolution with a chirp, at any length that is enough."""
    shape, element, size = sizes(value), element_of(value), 1 << (2 * length - 2).bit_length()
    chirp = tabulated([length], element, lambda at: _root(at[0] * at[0] % (2 * length), 2 * length, sign, element))
    grown = replaced(shape, axis, size)

    def weighted(position: list[Term]) -> Term:
        at = smaller(position[axis], length - 1)
        term = _product(read(value, replaced(position, axis, at)), read(chirp, [at]))
        return (position[axis] < length).choose(term, number(element, 0))

    def wrapped(position: list[Term]) -> Term:
        distance = position[0].apply(arith.MinSIOp, size - position[0])
        term = _scaled(conjugate(read(chirp, [smaller(distance, length - 1)])), 1 / size)
        return (distance < length).choose(term, number(element, 0))

    signal = _stockham(tabulated(grown, element, weighted), axis, size, -1)
    kernel = _stockham(tabulated([size], element, wrapped), 0, size, -1)
    spectrum = tabulated(grown, element, lambda at: _product(read(signal, at), read(kernel, [at[axis]])))
    convolved = _stockham(spectrum, axis, size, 1)
    return tabulated(shape, element, lambda at: _product(read(convolved, at), read(chirp, [at[axis]])))


def _transformed(value: Value, axis: int, length: int, sign: int) -> Value:
    return (_bluestein if length & (length - 1) else _stockham)(value, axis, length, sign)


def _with_mirror_half(value: Value, length: int) -> Value:
    """The whole spectrum of real data along the last dimension."""

    def element(position: list[Term]) -> Term:
        *outer, at = position
        term = read(value, [*outer, smaller(at, length - at)])
        return (at > length // 2).choose(conjugate(term), term)

    return tabulated([*sizes(value)[:-1], length], element_of(value), element)


@lowering(FOURIER)
def fft(op: hlo.FftOp, new: hlo.FftOp, rewriter: Rewriter) -> Value:
    kind, value, count = hlo.FftTypeAttr(op.fft_type).value, new.operands[0], len(op.fft_length)
    lengths = list(op.fft_length) if kind.endswith("RFFT") else static(sizes(value))[-count:]
    if DYNAMIC in lengths:
        raise op.error("cannot be lowered to linalg unless the dimensions that it transforms are static")
    sign, last, element = 1 if kind[0] == "I" else -1, rank(value) - 1, element_of(op.result)
    if 0 in lengths:
        return splat(number(element, 0), [*sizes(value)[:-count], *op.result.type.shape[-count:]])
    if kind == "RFFT":
        value = _transformed(converted(value, element_of(value), element), last, lengths[-1], sign)
        value = sliced(value, window([0] * rank(value), [*sizes(value)[:-1], lengths[-1] // 2 + 1]))
    for axis, length in enumerate(lengths[:-1], last + 1 - count):
        value = _transformed(value, axis, length, sign)
    if kind != "RFFT":
        whole = _with_mirror_half(value, lengths[-1]) if kind == "IRFFT" else value
        value = _transformed(whole, last, lengths[-1], sign)
    if sign < 0:
        return value
    factor = 1 / math.prod(lengths)
    return mapped([value], element, lambda z: real(z) * factor if kind == "IRFFT" else _scaled(z, factor))
