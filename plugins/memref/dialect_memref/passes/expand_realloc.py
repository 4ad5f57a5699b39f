"""Spells `memref.realloc` out."""

import dialect_scf as scf
from dialect_arith import CmpIOp, CmpIPredicate
from dialect_memref import AllocOp, CopyOp, DeallocOp, DimOp, ReallocOp, ReinterpretCastOp, subview_of
from dialect_shaping import Slice, index_value
from dialecta.dialects.ext import Index
from dialecta.ir import InsertionPoint, Operation, Value
from dialecta.passmanager import Pass, option
from dialecta.rewrite import BeforeOp


def expand_realloc(op: ReallocOp, *, emit_dealloc: bool = True) -> Value:
    """Builds a larger copy of the buffer if it must grow, and otherwise a view of its start."""
    source, type, given = op.source, op.result.type, op.dynamicResultSize
    old: Index = source.type.shape[0] if source.type.has_static_shape else DimOp(source, index_value(0)).result
    new: Index = type.shape[0] if given is None else given
    choice = scf.IfOp(CmpIOp(CmpIPredicate.ult, index_value(old), index_value(new)), [type], has_else=True)
    with InsertionPoint(choice.then_block):
        larger = AllocOp(type, [] if given is None else [given], [], alignment=op.alignment).memref
        # With two static sizes, a copy that can never run may not fit.
        fitting = min(old, new) if isinstance(old, int) and isinstance(new, int) else old
        part = source if fitting == old else subview_of(source, Slice([0], [fitting], [1]))
        CopyOp(part, subview_of(larger, Slice([0], [fitting], [1])))
        if emit_dealloc:
            DeallocOp(source)
        scf.YieldOp([larger])
    with InsertionPoint(choice.elseRegion.entry):
        scf.YieldOp([ReinterpretCastOp(type, source, **Slice([0], [new], [1]).fields())])
    return choice.results[0]


class ExpandReallocPass(Pass, name="expand-realloc"):
    """Makes each `memref.realloc` a conditional allocation and copy."""

    dependent_dialects = ("arith", "memref", "scf")
    emit_deallocs: bool = option(default=True, help="Frees the old buffer once it has been copied")

    def run(self, op: Operation) -> None:
        for realloc in list(op.walk(op_class=ReallocOp)):
            with BeforeOp(realloc):
                realloc.replace_with(expand_realloc(realloc, emit_dealloc=self.emit_deallocs))
