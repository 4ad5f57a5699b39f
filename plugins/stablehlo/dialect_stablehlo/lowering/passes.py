"""`--stablehlo-legalize-to-linalg`"""

from collections.abc import Sequence

import dialect_stablehlo as hlo
import dialect_tensor as tensor
from dialect_arith.terms import Term
from dialect_chlo.lowering.passes import CHLO_TO_LINALG
from dialect_stablehlo.lowering.calls import CALLS, is_shape_assertion
from dialect_stablehlo.lowering.contractions import CONTRACTIONS
from dialect_stablehlo.lowering.control_flow import CONTROL_FLOW
from dialect_stablehlo.lowering.elementwise import ELEMENTWISE
from dialect_stablehlo.lowering.fourier import FOURIER
from dialect_stablehlo.lowering.indexing import INDEXING
from dialect_stablehlo.lowering.matrices import MATRICES
from dialect_stablehlo.lowering.movement import MOVEMENT
from dialect_stablehlo.lowering.normalization import NORMALIZATION
from dialect_stablehlo.lowering.random import RANDOM
from dialect_stablehlo.lowering.reductions import REDUCTIONS
from dialect_stablehlo.lowering.rules import lowered_type
from dialect_stablehlo.lowering.sorting import SORTING
from dialect_stablehlo.lowering.tensors import filled, sizes
from dialecta.ir import Context, Operation, WalkOrder
from dialecta.passmanager import ConversionPass, option
from dialecta.rewrite import (
    BeforeOp,
    DialectConversionFoldingMode,
    PatternGroup,
    TypeConverter,
    is_trivially_dead,
    populate_function_conversions,
)

TO_LINALG = PatternGroup(
    "stablehlo-to-linalg",
    ELEMENTWISE,
    MOVEMENT,
    CONTRACTIONS,
    REDUCTIONS,
    CONTROL_FLOW,
    INDEXING,
    SORTING,
    FOURIER,
    MATRICES,
    NORMALIZATION,
    RANDOM,
    CALLS,
)


def remove_splats(root: Operation) -> None:
    """Ends a lowering by `TO_LINALG`. A splat that is needed as a tensor becomes a fill, and what is unused goes."""
    for read in list(root.walk(op_class=tensor.ExtractOp)):
        if isinstance(splat := read.operands[0].owner, tensor.SplatOp):
            read.replace_with(splat.operands[0])
    for op in reversed(list(root.walk(walk_order=WalkOrder.PRE_ORDER))[1:]):
        if is_trivially_dead(op):
            op.erase()
        elif isinstance(op, tensor.SplatOp):
            with BeforeOp(op):
                op.replace_with(filled(Term(op.operands[0]), sizes(op.result)))


class LegalizeToLinalg(ConversionPass, name="stablehlo-legalize-to-linalg"):
    """Lower StableHLO and CHLO to linalg on tensors, scf and scalar ops, with signless integers"""

    dependent_dialects = ("arith", "cf", "complex", "func", "linalg", "math", "memref", "scf", "stablehlo", "tensor")
    groups = (TO_LINALG, CHLO_TO_LINALG, populate_function_conversions)
    legal, illegal = (Operation,), ("chlo", "stablehlo")
    folding_mode = DialectConversionFoldingMode.NEVER

    custom_calls: Sequence[str] = option(default=(), help="The targets of custom calls that will be bound")

    def type_converter(self, context: Context) -> TypeConverter:
        converter = TypeConverter(leaves_casts=True)
        converter.add_conversion(lowered_type)
        return converter

    def run(self, op: Operation) -> None:
        for call in op.walk(op_class=hlo.CustomCallOp):
            if (name := call.call_target_name.value) not in self.custom_calls and not is_shape_assertion(call):
                raise call.error(
                    f"calls '{name}', which is not bound; give compile_module a function for it in custom_calls"
                )
        super().run(op)
        remove_splats(op)
