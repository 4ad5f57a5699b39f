"""The passes that turn one kind of loop into another."""

from collections.abc import Callable
from typing import Any, ClassVar

from dialect_scf import ForallOp, ForOp, ParallelOp
from dialect_scf.conversions import for_to_while, forall_to_parallel, make_sequential
from dialecta.ir import Operation
from dialecta.passmanager import Pass


class _LoopConversion(Pass):
    dependent_dialects = ("arith", "scf")
    kind: ClassVar[type[Operation]]
    convert: ClassVar[Callable[[Any], object]]

    def run(self, op: Operation) -> None:
        for loop in [loop for loop in op.walk(op_class=self.kind) if loop != op]:
            try:
                type(self).convert(loop)
            except ValueError as error:
                raise loop.error(str(error), prefix=False) from None


class SCFForallToFor(_LoopConversion, name="scf-forall-to-for"):
    """Replace each scf.forall with a nest of scf.for loops"""

    title = "SCFForallToForLoop"
    kind, convert = ForallOp, make_sequential


class SCFForallToParallel(_LoopConversion, name="scf-forall-to-parallel"):
    """Replace each scf.forall with an scf.parallel"""

    title = "SCFForallToParallelLoop"
    kind, convert = ForallOp, forall_to_parallel


class SCFParallelForToNestedFors(_LoopConversion, name="scf-parallel-for-to-nested-fors"):
    """Replace each scf.parallel with a nest of scf.for loops"""

    kind, convert = ParallelOp, make_sequential


class SCFForToWhile(_LoopConversion, name="scf-for-to-while"):
    """Replace each scf.for with an scf.while"""

    title = "SCFForToWhileLoop"
    kind, convert = ForOp, for_to_while
