"""`--convert-linalg-to-loops`, and its forms for parallel and for affine loops"""

from collections.abc import Iterable

from dialect_affine import AffineApplyOp
from dialect_linalg.transforms.loops import TO_AFFINE_LOOPS, TO_LOOPS, TO_PARALLEL_LOOPS
from dialect_memref import DimOp
from dialect_tensor.patterns.casts import TENSOR_DIMS
from dialecta.ir import Context
from dialecta.passmanager import GreedyPass
from dialecta.rewrite import Pattern, canonicalization_patterns


class _ToLoops(GreedyPass):
    dependent_dialects = ("affine", "linalg", "scf")

    def pattern_groups(self, context: Context) -> list[Iterable[Pattern]]:
        return [*self.groups, canonicalization_patterns(context, AffineApplyOp, DimOp), TENSOR_DIMS]


class ConvertLinalgToLoops(_ToLoops, name="convert-linalg-to-loops"):
    """Lower the operations from the linalg dialect into loops"""

    title = "ConvertLinalgToLoopsPass"
    groups = (TO_LOOPS,)


class ConvertLinalgToParallelLoops(_ToLoops, name="convert-linalg-to-parallel-loops"):
    """Lower structured ops on memrefs to scf.parallel, with scf.for for their reductions"""

    title = "ConvertLinalgToParallelLoopsPass"
    groups = (TO_PARALLEL_LOOPS,)


class ConvertLinalgToAffineLoops(_ToLoops, name="convert-linalg-to-affine-loops"):
    """Lower structured ops on memrefs to affine loops, loads and stores"""

    title = "ConvertLinalgToAffineLoopsPass"
    groups = (TO_AFFINE_LOOPS,)
