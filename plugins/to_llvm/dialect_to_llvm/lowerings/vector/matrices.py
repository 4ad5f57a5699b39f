"""Products and transposes of matrices become LLVM's matrix intrinsics.

Those take columns one after another and a vector has rows, so to them every matrix is its own transpose.
"""

import dialect_llvm as llvm
from dialect_vector import CombiningKind, CombiningKindAttr, ContractionOp, TransposeOp
from dialect_vector.combining import combine
from dialect_vector.lowering.building import reorder, reshape
from dialect_vector.lowering.contractions import matrix_factors, widened
from dialect_vector.lowering.transposes import swapped_sizes
from dialect_vector.shapes import Dim, dims_of, vector_type
from dialecta.ir import IndexType, Value, VectorType
from dialecta.rewrite import PatternGroup, pattern

MATRIX_PRODUCTS = PatternGroup("contractions-to-matrix-intrinsics")
MATRIX_TRANSPOSES = PatternGroup("transposes-to-matrix-intrinsics")


def _flattened(matrix: Value) -> Value:
    return reshape(matrix, [Dim(VectorType(matrix.type).num_elements)])


@pattern(group=MATRIX_PRODUCTS, benefit=2)
def multiply_matrices(op: ContractionOp) -> Value | None:
    (lhs, lhs_loops, rows), (rhs, rhs_loops, columns) = matrix_factors(op)
    type, reduced, extents = VectorType(op.acc.type), op.reduced_loops, op.loop_extents()
    if not columns or op.masking_op or any(dim.is_scalable for dim in extents.values()):
        return None
    if CombiningKindAttr(op.kind).value is not CombiningKind.ADD or isinstance(type.element_type, IndexType):
        return None
    lhs, rhs = (
        reorder(widened(lhs, type), lhs_loops, rows + reduced),
        reorder(widened(rhs, type), rhs_loops, reduced + columns),
    )
    flat, sizes = (
        vector_type([Dim(type.num_elements)], type.element_type),
        [extents[loop].size for loop in columns + reduced + rows],
    )
    product = llvm.MatrixMultiplyOp(flat, _flattened(rhs), _flattened(lhs), *sizes).res
    return combine(op.kind, op.acc, reshape(product, dims_of(type)))


@pattern(group=MATRIX_TRANSPOSES, benefit=3)
def transpose_matrix(op: TransposeOp) -> Value | None:
    if (sizes := swapped_sizes(op)) is None or isinstance(op.result.type.element_type, IndexType):
        return None
    flat = _flattened(op.vector)
    return reshape(llvm.MatrixTransposeOp(flat.type, flat, sizes[1], sizes[0]).res, dims_of(op.result.type))
