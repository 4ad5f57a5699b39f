"""Reductions over extents, and libraries of functions that give the shapes of ops' results."""

from dialect_shape.constraints import Terminator
from dialect_shape.types import Extents, Shape, ShapeType, SizeType
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, Operands, Results
from dialecta.ir import DictAttr, IndexType, Region, StringAttr, Type


class YieldOp(Terminator, name="yield", traits=[ext.HasParent("shape.reduce", "shape.function_library")]):
    """Gives what a reduction carries to its next extent."""

    def verify_invariants(self) -> None:
        expected = [] if self.parent is None else self.parent.results.types
        if len(expected) != len(self.operands):
            raise self.error("number of operands does not match number of results of its parent")
        if expected != self.operands.types:
            raise self.error("types mismatch between yield op and its parent")


class ReduceOp(
    ext.Operation,
    dialect=Shape,
    name="reduce",
    traits=[ext.ImplicitTerminator(YieldOp)],
):
    """Runs its region for each extent. That takes the extent's position, the extent, and the carried values."""

    result: Results[Type]  # type: ignore[assignment]
    shape: Operand[Extents]
    initVals: Operands[Type]
    region: Region = ext.region(blocks=1)

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        operands = parser.parse_operands("()")
        parser.expect(":")
        shape = parser.parse_type()
        state.types = parser.parse_optional_arrow_types()
        state.operands = parser.resolve_all(operands, [shape, *state.types])
        state.regions.append(parser.parse_region())
        state.attributes.update(parser.parse_attribute_dict())

    def print_custom(self, printer: ext.OpPrinter) -> None:
        printer.print(f"({printer.names(self.operands)}) : ", self.shape.type)
        printer.print_optional_arrow_types(self.results.types)
        printer.write(" ")
        printer.print_region(self.region)
        printer.print_attribute_dict(self.discardable_attributes)

    def verify_invariants(self) -> None:
        types, index = self.region.entry.arguments.types, IndexType.get(self.context)
        extent = SizeType.get(context=self.context) if ShapeType.isinstance(self.shape.type) else index
        if len(types) != len(self.initVals) + 2:
            raise self.error(f"ReduceOp body is expected to have {len(self.initVals) + 2} arguments")
        for number, (type, expected) in enumerate(zip(types, [index, extent, *self.initVals.types], strict=True)):
            if type != expected:
                raise self.error(f"argument {number} of ReduceOp body is expected to be of type '{expected}'")


class FunctionLibraryOp(
    ext.Operation,
    dialect=Shape,
    name="function_library",
    traits=[
        *(ext.AffineScope, ext.IsolatedFromAbove, ext.NoRegionArguments, ext.IsSymbolTable),
        *(ext.Symbol, ext.NoTerminator, ext.SingleBlock),
    ],
    format="$sym_name attr-dict-with-keyword $body `mapping` $mapping",
):
    """Holds functions, and maps the names of ops to them."""

    default_dialect = "shape"

    sym_name: Attr[ext.SymbolNameAttr]
    sym_visibility: Attr[StringAttr | None] = ext.attribute(default=None, kw_only=True)
    mapping: Attr[DictAttr]
    body: Region = ext.region()


class FuncOp(
    ext.Operation,
    ext.FunctionOpInterface,
    dialect=Shape,
    name="func",
    traits=[ext.AffineScope, ext.AutomaticAllocationScope, ext.IsolatedFromAbove, ext.Symbol],
):
    """A function from the operands of an op to the shapes of its results."""

    default_dialect = "shape"

    sym_name: Attr[ext.SymbolNameAttr]
    function_type: Attr[ext.FunctionTypeAttr]
    arg_attrs: Attr[ext.DictArrayAttr | None] = ext.attribute(default=None, kw_only=True)
    res_attrs: Attr[ext.DictArrayAttr | None] = ext.attribute(default=None, kw_only=True)
    sym_visibility: Attr[StringAttr | None] = ext.attribute(default=None, kw_only=True)
    body: Region = ext.region()

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        ext.parse_function(parser, state)

    def print_custom(self, printer: ext.OpPrinter) -> None:
        ext.print_function(printer, self)


class ReturnOp(Terminator, name="return", traits=[ext.HasParent("shape.func")]):
    """Gives the results of `shape.func`."""
