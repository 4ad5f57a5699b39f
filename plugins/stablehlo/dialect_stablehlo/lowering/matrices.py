"""Cholesky factors and triangular systems, by substitution in each matrix of a batch."""

from collections.abc import Callable

import dialect_stablehlo as hlo
from dialect_arith.terms import Term
from dialect_math.terms import sqrt
from dialect_stablehlo.lowering.loops import map_slices, repeat
from dialect_stablehlo.lowering.rules import Rewriter, lowering
from dialect_stablehlo.lowering.scalars import compute, conjugate, convert, is_complex, real
from dialect_stablehlo.lowering.tensors import Size, empty, filled, number, read, sizes, written
from dialect_stablehlo.shapes import element_of
from dialecta.ir import Value
from dialecta.rewrite import PatternGroup

MATRICES = PatternGroup("stablehlo-matrices-to-scf")


def _less_products(start: Term, count: Size, factors: Callable[[Term], tuple[Term, Term]]) -> Term:
    def step(at: Term, rest: Term) -> list[Term]:
        return [compute(hlo.SubtractOp, rest, compute(hlo.MulOp, *factors(at)))]

    rest: Term = repeat(0, count, [start], step)[0]
    return rest


@lowering(MATRICES)
def cholesky(op: hlo.CholeskyOp, new: hlo.CholeskyOp, rewriter: Rewriter) -> Value:
    """The other triangle is zero. A matrix that is not positive definite gives NaN from its first bad pivot on."""
    shape, element = sizes(new.a), element_of(op.result)

    def at(row: Term, column: Term) -> list[Term]:
        return [row, column] if op.lower.value else [column, row]

    def factor(matrix: Value, zeros: Value) -> list[Value]:
        def remainder(result: Value, row: Term, column: Term) -> Term:
            def factors(k: Term) -> tuple[Term, Term]:
                return read(result, at(row, k)), conjugate(read(result, at(column, k)))

            return _less_products(read(matrix, at(row, column)), column, factors)

        def find_row(row: Term, result: Value) -> list[Value]:
            def find_element(column: Term, result: Value) -> list[Value]:
                quotient = compute(hlo.DivOp, remainder(result, row, column), read(result, [column, column]))
                return [written(quotient, result, at(row, column))]

            (result,) = repeat(0, row, [result], find_element)
            square = remainder(result, row, row)
            root = sqrt(real(square) if is_complex(square) else square)
            return [written(convert(root, root.value.type, element), result, [row, row])]

        return repeat(0, shape[-1], [zeros], find_row)

    return map_slices([new.a], [filled(number(element, 0), shape)], [len(shape) - 2, len(shape) - 1], factor)[0]


@lowering(MATRICES)
def triangular_solve(op: hlo.TriangularSolveOp, new: hlo.TriangularSolveOp, rewriter: Rewriter) -> Value:
    """x a = b is solved as aᵀ xᵀ = bᵀ, and an upper system as a lower one whose unknowns count backward."""
    shape, size, mode = sizes(new.b), sizes(new.a)[-1], hlo.TransposeAttr(op.transpose_a).value
    is_left = op.left_side.value
    is_transposed = (mode != "NO_TRANSPOSE") == is_left

    def turn(step: Term) -> Term:
        return step if op.lower.value != is_transposed else size - 1 - step

    def solve(matrix: Value, given: Value, unknowns: Value) -> list[Value]:
        def coefficient(row: Term, column: Term) -> Term:
            found = read(matrix, [column, row] if is_transposed else [row, column])
            return conjugate(found) if mode == "ADJOINT" else found

        def solve_system(system: Term, unknowns: Value) -> list[Value]:
            def at(row: Term) -> list[Term]:
                return [row, system] if is_left else [system, row]

            def substitute(step: Term, unknowns: Value) -> list[Value]:
                row = turn(step)
                rest = _less_products(
                    read(given, at(row)), step, lambda k: (coefficient(row, turn(k)), read(unknowns, at(turn(k))))
                )
                found = rest if op.unit_diagonal.value else compute(hlo.DivOp, rest, coefficient(row, row))
                return [written(found, unknowns, at(row))]

            return repeat(0, size, [unknowns], substitute)

        return repeat(0, shape[-1 if is_left else -2], [unknowns], solve_system)

    return map_slices([new.a, new.b], [empty(shape, element_of(new.b))], [len(shape) - 2, len(shape) - 1], solve)[0]
