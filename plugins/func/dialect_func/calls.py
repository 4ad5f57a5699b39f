"""Direct and indirect calls."""

from collections.abc import Sequence
from typing import Annotated, Any

from dialect_func.functions import Func, FuncOp
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, Operands, Results, TypeFrom, pattern
from dialecta.ir import FlatSymbolRefAttr, FunctionType, Location, SymbolRefAttr, Type, Value


class CallOp(
    ext.Operation,
    ext.CallOpInterface,
    ext.Inlinable,
    dialect=Func,
    name="call",
    format="$callee `(` $operands `)` attr-dict `:` functional-type($operands, results)",
):
    """Calls a function by its name."""

    results_: Results[Type]
    callee: Attr[FlatSymbolRefAttr]
    operands_: Operands[Type]
    arg_attrs: Attr[ext.DictArrayAttr | None] = ext.attribute(default=None)
    res_attrs: Attr[ext.DictArrayAttr | None] = ext.attribute(default=None)
    no_inline: bool = False

    def __init__(
        self,
        calleeOrResults: FuncOp | Sequence[Type],
        argumentsOrCallee: Sequence[ext.ValueLike] | FlatSymbolRefAttr | str,
        arguments: Sequence[ext.ValueLike] | None = None,
        *,
        loc: Location | None = None,
        ip: ext.Where = None,
        **attributes: Any,
    ) -> None:
        """`CallOp(function, arguments)`, or `CallOp(result_types, name, arguments)`."""
        if not isinstance(calleeOrResults, FuncOp):
            if not isinstance(argumentsOrCallee, str | FlatSymbolRefAttr):
                raise ValueError("a call with result types takes the function's name, and then its arguments")
            self.build(calleeOrResults, argumentsOrCallee, arguments, loc=loc, ip=ip, **attributes)
        elif arguments is not None or isinstance(argumentsOrCallee, str | FlatSymbolRefAttr):
            raise ValueError("a call to a FuncOp takes the list of its arguments, and nothing else")
        else:
            function = calleeOrResults
            self.build(function.result_types, function.sym_name.value, argumentsOrCallee, loc=loc, ip=ip, **attributes)

    @property
    def call_target(self) -> SymbolRefAttr:
        return self.callee

    @property
    def call_arguments(self) -> Sequence[Value]:
        return self.operands

    def allows_call(self) -> bool:
        return not self.no_inline

    def verify_symbol_uses(self) -> None:
        function = self.resolve_callee()
        if not isinstance(function, FuncOp):
            raise self.error(f"'{self.callee.value}' does not reference a valid function")
        given, returned = self.operands.types, self.results.types
        if given == list(function.argument_types) and returned == list(function.result_types):
            return
        if len(given) != len(function.argument_types):
            raise self.error("incorrect number of operands for callee")
        for index, (actual, expected) in enumerate(zip(given, function.argument_types, strict=True)):
            if actual is not expected:
                raise self.error(
                    f"operand type mismatch: expected operand type '{expected}', but provided '{actual}' "
                    f"for operand number {index}"
                )
        if len(returned) != len(function.result_types):
            raise self.error("incorrect number of results for callee")
        for index, (actual, expected) in enumerate(zip(returned, function.result_types, strict=True)):
            if actual is not expected:
                error = self.error(f"result type mismatch at index {index}")
                for label, types in (("      op", returned), ("function", function.result_types)):
                    error.note(f"{label} result types: " + ", ".join([f"'{type}'" for type in types]))
                raise error


_inputs = TypeFrom("callee", lambda callee: callee.inputs, "callee input types match argument types")
_results = TypeFrom("callee", lambda callee: callee.results, "callee result types match result types")


class CallIndirectOp(
    ext.Operation,
    ext.CallOpInterface,
    dialect=Func,
    name="call_indirect",
    format="$callee `(` $callee_operands `)` attr-dict `:` type($callee)",
):
    """Calls a function that is a value."""

    results_: Results[Annotated[Type, _results]]
    callee: Operand[FunctionType]
    callee_operands: Operands[Annotated[Type, _inputs]]
    arg_attrs: Attr[ext.DictArrayAttr | None] = ext.attribute(default=None)
    res_attrs: Attr[ext.DictArrayAttr | None] = ext.attribute(default=None)

    @property
    def call_target(self) -> Value:
        return self.callee

    @property
    def call_arguments(self) -> Sequence[Value]:
        return self.callee_operands


@pattern
def call_of_constant(op: CallIndirectOp, callee: FlatSymbolRefAttr) -> CallOp:
    """call_indirect(constant @f) → call @f"""
    return CallOp(op.results.types, callee, op.callee_operands)
