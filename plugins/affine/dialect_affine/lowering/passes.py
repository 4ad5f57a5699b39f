"""`--lower-affine`"""

from dialect_affine.lowering.indices import INDEX_PATTERNS
from dialect_affine.lowering.memory import MEMORY_PATTERNS
from dialect_affine.lowering.structures import STRUCTURE_PATTERNS
from dialecta.ir import Context, Operation
from dialecta.passmanager import ConversionPass
from dialecta.rewrite import DialectConversionFoldingMode


class _LowerStructures(ConversionPass):
    """They go first, while the ops that compute their bounds can still be composed into them."""

    groups = (STRUCTURE_PATTERNS,)
    legal = (Operation,)
    illegal = tuple([made.root for made in STRUCTURE_PATTERNS])
    folding_mode = DialectConversionFoldingMode.NEVER


class LowerAffine(ConversionPass, name="lower-affine"):
    """Lower affine ops to arith, memref and scf ops"""

    title = "LowerAffinePass"
    dependent_dialects = ("arith", "memref", "scf")
    groups = (INDEX_PATTERNS, MEMORY_PATTERNS)
    legal = ("arith", "memref", "scf", "vector")
    illegal = tuple([made.root for group in groups for made in group])

    def initialize(self, context: Context) -> None:
        super().initialize(context)
        self._structures = _LowerStructures()
        self._structures.initialize(context)

    def run(self, op: Operation) -> None:
        self._structures.run(op)
        super().run(op)
