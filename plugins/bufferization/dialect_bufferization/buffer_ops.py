"""Ops that keep track of who must free a buffer."""

from collections.abc import Sequence
from typing import Annotated

from dialect_bufferization.dialect import Bufferization
from dialect_memref import fold_memref_casts
from dialecta.dialects import ext
from dialecta.dialects.ext import EffectKind, Operand, Operands, Result, Results
from dialecta.ir import BaseMemRefType, IntegerType, Type


class CloneOp(
    ext.Operation, dialect=Bufferization, name="clone", format="$input attr-dict `:` type($input) `to` type($output)"
):
    """A buffer with the same elements, to be freed on its own. Neither buffer may be written to afterwards."""

    output: Result[Annotated[BaseMemRefType, EffectKind.WRITE, EffectKind.ALLOCATE]]
    input: Operand[Annotated[BaseMemRefType, EffectKind.READ]]

    def fold(self) -> ext.Folded:
        return fold_memref_casts(self)


class DeallocOp(
    ext.Operation,
    dialect=Bufferization,
    name="dealloc",
    format="""
        (` ` `(` $memrefs^ `:` type($memrefs) `)` `if` ` ` `(` $conditions `)`)?
        (`retain` ` ` `(` $retained^ `:` type($retained) `)`)? attr-dict
    """,
):
    """Frees each memref whose condition holds, unless it aliases a retained one, whose result then says so."""

    memrefs: Operands[BaseMemRefType]
    conditions: Operands[ext.I1]
    retained: Operands[BaseMemRefType]
    updatedConditions: Results[ext.I1] = ext.result(infer_type=True)

    def infer_result_types(self) -> Sequence[Type]:
        return [IntegerType.get_signless(1, self.context)] * len(self.retained)

    def verify_signature(self) -> None:
        if len(self.memrefs) != len(self.conditions):
            raise self.error("must have the same number of conditions as memrefs to deallocate")
        if len(self.retained) != len(self.updatedConditions):
            raise self.error("must have the same number of updated conditions (results) as retained operands")
