"""The passes that leave only structured ops and slices for bufferization."""

from dialect_linalg.transforms import decomposition
from dialect_linalg.transforms.relayouts import LOWER_RELAYOUTS
from dialect_tensor.transforms.creation import DECOMPOSE_CONCAT
from dialecta.ir import Context, Operation
from dialecta.passmanager import GreedyPass, Pass, option
from dialecta.rewrite import FrozenRewritePatternSet, PatternGroup, walk_and_apply_patterns


class ConvertElementwiseToLinalg(Pass, name="convert-elementwise-to-linalg"):
    """Turn arith, math and other element-wise ops on ranked tensors into linalg.generic"""

    title = "ConvertElementwiseToLinalgPass"
    dependent_dialects = ("linalg",)

    def run(self, op: Operation) -> None:
        walk_and_apply_patterns(op, FrozenRewritePatternSet.of(decomposition.ELEMENTWISE_TO_LINALG, op.context))


class ConvertTensorToLinalg(Pass, name="convert-tensor-to-linalg"):
    """Turn tensor.pad into an insertion into a filled tensor"""

    title = "ConvertTensorToLinalgPass"
    dependent_dialects = ("linalg",)

    def run(self, op: Operation) -> None:
        walk_and_apply_patterns(op, FrozenRewritePatternSet.of(decomposition.DECOMPOSE_PAD, op.context))


class DecomposeOps(GreedyPass, name="linalg-decompose-ops"):
    """Turn softmax, pack, unpack, concat, gather, scatter and bitcast into ops that can be bufferized and lowered"""

    dependent_dialects = ("linalg", "scf")

    on_memrefs: bool = option(default=False, help="Decompose softmax on memrefs instead, with a temporary buffer")

    def pattern_groups(self, context: Context) -> list[PatternGroup]:
        if self.on_memrefs:
            return [decomposition.DECOMPOSE_BUFFER_SOFTMAX]
        return [decomposition.DECOMPOSE_SOFTMAX, decomposition.DECOMPOSE_INDEXING, LOWER_RELAYOUTS, DECOMPOSE_CONCAT]
