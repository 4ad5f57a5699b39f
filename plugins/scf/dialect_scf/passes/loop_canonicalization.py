"""`--scf-for-loop-canonicalization`"""

from dialect_affine import AffineMaxOp, AffineMinOp
from dialect_affine.extrema import simplify_extremum
from dialect_scf import ForOp
from dialect_shaping import ShapedDimOpInterface
from dialect_shaping.value_bounds import Facts, Size
from dialecta.dialects.ext import constant_index
from dialecta.ir import BlockArgument, OpResult, ShapedType
from dialecta.passmanager import GreedyPass
from dialecta.rewrite import PatternGroup, pattern

LOOP_CANONICALIZATION = PatternGroup("scf-for-loop-canonicalization")


@pattern(group=LOOP_CANONICALIZATION)
def extremum_within_bounds(op: AffineMinOp | AffineMaxOp) -> bool:
    """for i in 0..8 step 4: min(4, 8 - i) → 4"""
    return simplify_extremum(op)


@pattern(group=LOOP_CANONICALIZATION)
def dim_of_carried_value(op: ShapedDimOpInterface) -> bool:
    """dim(a result or a carried value of a loop that keeps that size) → dim(its initial value)"""
    value, type = op.shaped_value, op.shaped_value.type
    loop = value.owner if isinstance(value, OpResult) else BlockArgument(value).owner.owner.opview
    if not isinstance(loop, ForOp) or not isinstance(type, ShapedType) or not type.has_rank:
        return False
    position = value.result_number if isinstance(value, OpResult) else BlockArgument(value).arg_number - 1
    carried, yielded = loop.inner_iter_args[position], loop.body.terminator.operands[position]
    asked = constant_index(op.dimension)
    for dimension in [at for at in range(type.rank) if asked in (None, at)]:
        if not Facts().follows(Size(yielded, dimension), Size(carried, dimension), given=[Size(carried, dimension)]):
            return False
    op.this_op.replace_uses_of_with(value, loop.initArgs[position])
    return True


class SCFForLoopCanonicalization(GreedyPass, name="scf-for-loop-canonicalization"):
    """Simplify affine.min, affine.max and the sizes of carried tensors with what is known of the loops around them"""

    dependent_dialects = ("affine", "arith")
    groups = (LOOP_CANONICALIZATION,)
