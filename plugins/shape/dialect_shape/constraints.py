"""The ops that compare shapes, and those that make code depend on the outcome."""

from dialect_shape.types import Extents, Shape, WitnessType
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, Operands, Result, Results
from dialecta.ir import BoolAttr, Region, StringAttr, Type


class _OnShapes(ext.Operation, dialect=Shape, traits=[ext.Commutative], format="$shapes attr-dict `:` type($shapes)"):
    shapes: Operands[Extents]


class ShapeEqOp(_OnShapes, name="shape_eq", traits=[ext.Pure]):
    """Whether the shapes are equal."""

    result: Result[ext.I1] = ext.result(infer_type=True)


class IsBroadcastableOp(_OnShapes, name="is_broadcastable"):
    """Whether the shapes broadcast to one."""

    result: Result[ext.I1] = ext.result(infer_type=True)


class CstrEqOp(_OnShapes, name="cstr_eq"):
    """Checks that the shapes are equal."""

    result: Result[WitnessType] = ext.result(infer_type=True)


class CstrBroadcastableOp(_OnShapes, name="cstr_broadcastable"):
    """Checks that the shapes broadcast to one."""

    result: Result[WitnessType] = ext.result(infer_type=True)

    def verify_signature(self) -> None:
        if len(self.shapes) < 2:
            raise self.error("required at least 2 input shapes")


class _GivesWitness(ext.Operation, dialect=Shape):
    result: Result[WitnessType] = ext.result(infer_type=True)


class CstrRequireOp(_GivesWitness, name="cstr_require", format="$pred `,` $msg attr-dict"):
    """Checks a condition."""

    pred: Operand[ext.I1]
    msg: Attr[StringAttr]


class ConstWitnessOp(
    _GivesWitness, name="const_witness", traits=[ext.ConstantLike, ext.Pure], format="$passing attr-dict"
):
    """A check whose outcome is known."""

    passing: Attr[BoolAttr]


class AssumingAllOp(_GivesWitness, name="assuming_all", traits=[ext.Commutative, ext.Pure], format="$inputs attr-dict"):
    """Stands for all of these checks."""

    inputs: Operands[WitnessType]

    def verify_signature(self) -> None:
        if not self.inputs:
            raise self.error("no operands specified")


class Terminator(
    ext.Operation,
    dialect=Shape,
    traits=[ext.Pure, ext.ReturnLike, ext.IsTerminator],
    format="attr-dict ($operands^ `:` type($operands))?",
):
    operands_: Operands[Type]


class AssumingYieldOp(Terminator, name="assuming_yield", traits=[ext.HasParent("shape.assuming")]):
    """Gives the results of `shape.assuming`."""

    def verify_invariants(self) -> None:
        if self.parent is not None and self.operands.types != self.parent.results.types:
            raise self.error("must yield the types of the results of its parent")


class AssumingOp(
    ext.Operation,
    dialect=Shape,
    name="assuming",
    traits=[ext.ImplicitTerminator(AssumingYieldOp), ext.RecursiveMemoryEffects],
):
    """Runs its region, which relies on a check."""

    results_: Results[Type]
    witness: Operand[WitnessType]
    doRegion: Region = ext.region(blocks=1)

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        state.operands = [parser.resolve(parser.parse_operand(), WitnessType.get(context=parser.context))]
        state.types = parser.parse_optional_arrow_types()
        state.regions.append(region := parser.parse_region())
        cls.complete_region(region, state.location)
        state.attributes.update(parser.parse_attribute_dict())

    def print_custom(self, printer: ext.OpPrinter) -> None:
        printer.print(" ", self.witness, f" -> ({printer.list_text(self.results.types)}) " if self.results else " ")
        printer.print_region(self.doRegion, terminators=bool(self.results))
        printer.print_attribute_dict(self.discardable_attributes)
