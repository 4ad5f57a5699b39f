"""`--chlo-legalize-to-stablehlo`, and the patterns that take CHLO's functions straight to linalg."""

from functools import partial

from dialect_arith.terms import Term
from dialect_chlo.lowering.functions import EXPANSIONS, FUNCTIONS, evaluate
from dialect_chlo.lowering.selection import SELECTION
from dialect_chlo.lowering.structured import STRUCTURED, as_results, require_ranks
from dialect_stablehlo.lowering.formulas import TensorBuilder
from dialect_stablehlo.lowering.rules import Rewriter, lowered_element, lowering_of
from dialect_stablehlo.lowering.tensors import mapped
from dialecta.ir import Operation, Value
from dialecta.passmanager import ConversionPass
from dialecta.rewrite import Pattern, PatternGroup


def expand_function(op: Operation) -> list[Value]:
    require_ranks(op)
    builder = TensorBuilder(op.operands[0], EXPANSIONS)
    return as_results(op, evaluate(op, *[Term(value, builder) for value in op.operands]).value)


def function_to_generic(op: Operation, new: Operation, rewriter: Rewriter) -> Value:
    return mapped(new.operands, lowered_element(op.result), partial(evaluate, op))


TO_STABLEHLO = PatternGroup(
    "chlo-to-stablehlo", STRUCTURED, [Pattern("expand", op, expand_function) for op in FUNCTIONS]
)
CHLO_TO_LINALG = PatternGroup(
    "chlo-to-linalg", SELECTION, STRUCTURED, [lowering_of(op, function_to_generic) for op in FUNCTIONS]
)
"""Each function becomes one generic. The ops of `STRUCTURED` become StableHLO's, whose patterns are needed too."""


class LegalizeToStableHLO(ConversionPass, name="chlo-legalize-to-stablehlo"):
    """Rewrite CHLO's ops as StableHLO's"""

    dependent_dialects = ("stablehlo",)
    groups = (TO_STABLEHLO,)
    legal, illegal = (Operation,), ("chlo",)
