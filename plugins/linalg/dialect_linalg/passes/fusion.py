"""The passes that move the work of producers into their consumers."""

from dialect_affine import AffineApplyOp
from dialect_linalg.generic_op import GenericOp
from dialect_linalg.patterns.structured import ANY_STRUCTURED_OP
from dialect_linalg.transforms import operands
from dialect_linalg.transforms.fusion import fusion_patterns
from dialect_linalg.transforms.reshaping import expansion_patterns
from dialect_tensor import CollapseShapeOp, ExpandShapeOp
from dialecta.ir import Context
from dialecta.passmanager import GreedyPass
from dialecta.rewrite import PatternGroup, canonicalization_patterns

_FUSION = PatternGroup(
    "fuse elementwise ops",
    operands.UNUSED_OPERANDS,
    operands.UNIFORM_INPUTS,
    operands.FRESH_OUTPUTS,
    fusion_patterns(),
    expansion_patterns(),
)


class FuseElementwiseOps(GreedyPass, name="linalg-fuse-elementwise-ops"):
    """Fuse element-wise generics on tensors into their consumers, through reshapes, constants and fills"""

    title = "LinalgElementwiseOpFusionPass"
    dependent_dialects = ("linalg",)

    def pattern_groups(self, context: Context) -> list[PatternGroup]:
        cleanups = canonicalization_patterns(context, AffineApplyOp, GenericOp, ExpandShapeOp, CollapseShapeOp)
        return [_FUSION, cleanups, ANY_STRUCTURED_OP]


class InlineScalarOperands(GreedyPass, name="linalg-inline-scalar-operands"):
    """Move the inputs of which every iteration reads one element into the body of their generic"""

    title = "LinalgInlineScalarOperandsPass"
    dependent_dialects = ("linalg",)
    groups = (operands.SCALAR_INPUTS,)


class FoldIntoElementwise(GreedyPass, name="linalg-fold-into-elementwise"):
    """Fold transposes into the maps of linalg.elementwise"""

    title = "LinalgFoldIntoElementwisePass"
    dependent_dialects = ("linalg",)
    groups = (operands.INTO_ELEMENTWISE,)
