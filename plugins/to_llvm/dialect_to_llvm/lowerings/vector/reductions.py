"""`vector.reduction`, by itself and under a mask."""

from collections.abc import Callable

import dialect_arith as arith
import dialect_llvm as llvm
from dialect_llvm import FastmathFlags, FastmathFlagsAttr, ICmpPredicate as ICmp
from dialect_to_llvm import emit
from dialect_to_llvm.lowerings.elementwise import flags_of, require_native_floats
from dialect_to_llvm.type_converter import converter_of
from dialect_vector import CombiningKind as Kind, CombiningKindAttr, MaskOp, ReductionOp, VectorScaleOp
from dialect_vector.combining import neutral_element
from dialecta.ir import FloatType, IntegerType, Operation, Type, Value, VectorType
from dialecta.rewrite import ConversionPatternRewriter as Rewriter, PatternGroup, conversion

PATTERNS = PatternGroup("vector-reductions-to-llvm")

Build = Callable[..., Operation]


def _choosing(predicate: ICmp) -> Build:
    return lambda lhs, rhs: llvm.SelectOp(llvm.ICmpOp(predicate, lhs, rhs), lhs, rhs)


# For each kind: the reduction, how its result joins the accumulator, and the reduction under a mask.
_INTEGERS: dict[Kind, tuple[Build, Build | None, Build | None]] = {
    Kind.ADD: (llvm.vector_reduce_add, llvm.AddOp, llvm.VPReduceAddOp),
    Kind.MUL: (llvm.vector_reduce_mul, llvm.MulOp, llvm.VPReduceMulOp),
    Kind.AND: (llvm.vector_reduce_and, llvm.AndOp, llvm.VPReduceAndOp),
    Kind.OR: (llvm.vector_reduce_or, llvm.OrOp, llvm.VPReduceOrOp),
    Kind.XOR: (llvm.vector_reduce_xor, llvm.XOrOp, llvm.VPReduceXorOp),
    Kind.MINUI: (llvm.vector_reduce_umin, _choosing(ICmp.ule), llvm.VPReduceUMinOp),
    Kind.MINSI: (llvm.vector_reduce_smin, _choosing(ICmp.sle), llvm.VPReduceSMinOp),
    Kind.MAXUI: (llvm.vector_reduce_umax, _choosing(ICmp.uge), llvm.VPReduceUMaxOp),
    Kind.MAXSI: (llvm.vector_reduce_smax, _choosing(ICmp.sge), llvm.VPReduceSMaxOp),
}
_FLOATS: dict[Kind, tuple[Build, Build | None, Build | None]] = {
    Kind.ADD: (llvm.vector_reduce_fadd, None, llvm.VPReduceFAddOp),
    Kind.MUL: (llvm.vector_reduce_fmul, None, llvm.VPReduceFMulOp),
    Kind.MINNUMF: (llvm.vector_reduce_fmin, llvm.MinNumOp, llvm.VPReduceFMinOp),
    Kind.MAXNUMF: (llvm.vector_reduce_fmax, llvm.MaxNumOp, llvm.VPReduceFMaxOp),
    Kind.MINIMUMF: (llvm.vector_reduce_fminimum, llvm.MinimumOp, None),
    Kind.MAXIMUMF: (llvm.vector_reduce_fmaximum, llvm.MaximumOp, None),
}


def _start(kind: Kind, type: Type, acc: Value | None) -> Value:
    return emit.number(type, neutral_element(kind, type)) if acc is None else acc


def _reduce(kind: Kind, row: Value, acc: Value | None, flags: FastmathFlags) -> Value:
    type = VectorType(row.type).element_type
    if not isinstance(type, FloatType):
        reduce, join, _ = _INTEGERS[kind]
        total = reduce(type, row).result
        return total if acc is None or join is None else join(acc, total).result
    (reduce, join, _), attribute = _FLOATS[kind], FastmathFlagsAttr.get(flags)
    if join is None:
        return reduce(type, _start(kind, type, acc), row, fastmathFlags=attribute).result
    total = reduce(type, row, fastmathFlags=attribute).result
    return total if acc is None else join(total, acc).result


@conversion(PATTERNS)
def lower_reduction(op: ReductionOp, adaptor: ReductionOp, rewriter: Rewriter) -> Value | None:
    if op.masking_op is not None:
        return None
    require_native_floats(op)
    flags = FastmathFlagsAttr(flags_of(op)["fastmathFlags"]).value
    if converter_of(rewriter).options.reassociate_reductions:
        flags |= FastmathFlags.reassoc
    return _reduce(CombiningKindAttr(op.kind).value, adaptor.vector, adaptor.acc, flags)


def _length(type: VectorType) -> Value:
    i32 = IntegerType.get_signless(32)
    length = emit.number(i32, type.num_elements)
    return arith.MulIOp(length, arith.IndexCastOp(i32, VectorScaleOp())).result if type.scalable else length


@conversion(PATTERNS)
def lower_masked_reduction(op: MaskOp, adaptor: MaskOp, rewriter: Rewriter) -> Value | None:
    if not isinstance(reduction := op.masked_op, ReductionOp):
        return None
    require_native_floats(reduction)
    kind, type = CombiningKindAttr(reduction.kind).value, rewriter.convert_type(reduction.dest.type)
    row, acc = rewriter.converted(reduction.vector)[0], reduction.acc and rewriter.converted(reduction.acc)[0]
    reduce = (_FLOATS if isinstance(type, FloatType) else _INTEGERS)[kind][2]
    if reduce is not None:
        return reduce(type, _start(kind, type, acc), row, adaptor.mask, _length(reduction.vector.type)).result
    selected = llvm.SelectOp(adaptor.mask, row, emit.number(row.type, neutral_element(kind, type))).res
    return _reduce(kind, selected, acc, FastmathFlags.none)
