"""`--stablehlo-flatten-tuples` and `--stablehlo-legalize-composite-to-call`"""

import itertools
from collections.abc import Sequence

import dialect_func as func
import dialect_stablehlo as hlo
from dialect_stablehlo.shapes import leaves, members
from dialecta.ir import Context, Operation, TupleType, Type, Value
from dialecta.passmanager import ConversionPass
from dialecta.rewrite import (
    ConversionPatternRewriter,
    ConversionTarget,
    PatternGroup,
    RewritePatternSet,
    TypeConverter,
    conversion,
    pattern,
    populate_function_conversions,
)

Groups = list[list[Value]]

FLATTENING = PatternGroup("stablehlo-flatten-tuples")
COMPOSITES = PatternGroup("stablehlo-composites-to-calls")


def _tensors_in(type: Type) -> list[Type]:
    """Ops run in the order of the text, so nothing needs a token."""
    if hlo.FutureType.isinstance(type):
        return list(hlo.FutureType(type).types)
    return [leaf for leaf in leaves(type) if not hlo.TokenType.isinstance(leaf)]


def retyped(
    op: Operation, operands: Sequence[Value], types: Sequence[Type], rewriter: ConversionPatternRewriter
) -> Operation:
    """The same op on other operands. It takes the regions, whose arguments are converted."""
    attributes = dict(op.attributes.items())
    if isinstance(op, hlo.CustomCallOp):  # these count operands and results as they were
        for name in ("operand_layouts", "result_layouts", "output_operand_aliases"):
            attributes.pop(name, None)
    new = Operation.create(op.OPERATION_NAME, types, operands, attributes, regions=len(op.regions))
    for old, region in zip(op.regions, new.regions, strict=True):
        old.move_blocks_to(region)
        rewriter.convert_region_types(region)
    return new


def _flat(groups: Groups) -> list[Value]:
    return [value for group in groups for value in group]


def _grouped(values: Sequence[Value], types: Sequence[Type]) -> Groups:
    remaining = iter(values)
    return [list(itertools.islice(remaining, len(_tensors_in(type)))) for type in types]


@conversion(FLATTENING, one_to_many=True)
def pass_on(
    op: hlo.TupleOp | hlo.AfterAllOp | hlo.CreateTokenOp | hlo.OptimizationBarrierOp | hlo.AsyncDoneOp,
    operands: Groups,
    rewriter: ConversionPatternRewriter,
) -> bool:
    rewriter.replace_op_with_multiple(op, _grouped(_flat(operands), op.results.types))
    return True


@conversion(FLATTENING, one_to_many=True)
def member(op: hlo.GetTupleElementOp, operands: Groups, rewriter: ConversionPatternRewriter) -> bool:
    groups = _grouped(operands[0], members(TupleType(op.operand.type)))
    rewriter.replace_op_with_multiple(op, [groups[op.index.value]])
    return True


@conversion(FLATTENING, one_to_many=True)
def run_at_once(op: hlo.AsyncStartOp, operands: Groups, rewriter: ConversionPatternRewriter) -> bool:
    end = op.body.entry.terminator
    op.body.entry.inline_before(op, _flat(operands))
    results = list(end.operands)
    end.erase()
    rewriter.replace_op_with_multiple(op, [results])
    return True


@conversion(FLATTENING, one_to_many=True)
def flatten(
    op: hlo.WhileOp | hlo.IfOp | hlo.CaseOp | hlo.ReturnOp | hlo.CustomCallOp,
    operands: Groups,
    rewriter: ConversionPatternRewriter,
) -> bool:
    new = retyped(op, _flat(operands), [leaf for type in op.results.types for leaf in _tensors_in(type)], rewriter)
    rewriter.replace_op_with_multiple(op, _grouped(list(new.results), op.results.types))
    return True


def legal_by_types(converter: TypeConverter, target: ConversionTarget, patterns: RewritePatternSet) -> None:
    target.add_dynamically_legal_dialect("stablehlo", converter.is_legal)


class FlattenTuples(ConversionPass, name="stablehlo-flatten-tuples"):
    """Replace tuples and futures by their tensors, and drop tokens and optimization barriers"""

    groups = (FLATTENING, legal_by_types, populate_function_conversions)
    illegal = (hlo.OptimizationBarrierOp,)

    def type_converter(self, context: Context) -> TypeConverter:
        converter = TypeConverter()
        converter.add_conversion(_tensors_in)
        return converter


@pattern(group=COMPOSITES)
def call_decomposition(op: hlo.CompositeOp) -> Operation:
    return func.CallOp(list(op.results.types), op.decomposition.value, list(op.inputs))


class CompositesToCalls(ConversionPass, name="stablehlo-legalize-composite-to-call"):
    """Replace each composite by a call of its decomposition"""

    dependent_dialects = ("func",)
    groups = (COMPOSITES,)
    legal, illegal = (Operation,), (hlo.CompositeOp,)
