"""Functions, their returns, and references to them."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Sequence
from typing import Any

from dialecta import ir
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operands, Result
from dialecta.ir import (
    ArrayAttr,
    Attribute,
    Block,
    BlockArgumentList,
    DictAttr,
    FlatSymbolRefAttr,
    FunctionType,
    InsertionPoint,
    Location,
    Region,
    StringAttr,
    SymbolTable,
    Type,
    Value,
)


class Func(ext.Dialect, name="func"):
    """Functions and calls."""

    allows_inlining = True

    @classmethod
    def build_branch(cls, target: Block, operands: Sequence[Value]) -> ir.Operation | None:
        if not target.context.is_registered_operation("cf.br"):
            return None
        return ir.Operation.create("cf.br", operands=operands, successors=[target])

    @classmethod
    def materialize_constant(cls, value: Attribute, type: Type) -> ir.Operation | None:
        is_function = isinstance(value, FlatSymbolRefAttr) and isinstance(type, FunctionType)
        return ConstantOp(type, value) if is_function else None


class _ReturnedError(ValueError, AssertionError):
    """Programs for upstream catch the second."""


class FuncOp(
    ext.Operation,
    ext.FunctionOpInterface,
    ext.Inlinable,
    dialect=Func,
    name="func",
    traits=[ext.AffineScope, ext.AutomaticAllocationScope, ext.IsolatedFromAbove, ext.Symbol],
):
    """A named function, or the declaration of one."""

    default_dialect = "func"

    sym_name: Attr[ext.SymbolNameAttr]
    function_type: Attr[ext.FunctionTypeAttr]
    sym_visibility: Attr[StringAttr | None] = ext.attribute(default=None)
    arg_attrs_: Attr[ext.DictArrayAttr | None] = ext.attribute(default=None)
    res_attrs: Attr[ext.DictArrayAttr | None] = ext.attribute(default=None)
    no_inline: bool = False
    body: Region = ext.region()

    def __init__(
        self,
        name: str,
        type: FunctionType | tuple[Sequence[Type], Sequence[Type]],
        *,
        visibility: str | None = None,
        body_builder: Callable[[FuncOp], object] | None = None,
        loc: Location | None = None,
        ip: ext.Where = None,
    ) -> None:
        if isinstance(type, tuple):
            type = FunctionType.get(*type, context=None if loc is None else loc.context)
        self.build(str(name), type, visibility, loc=loc, ip=ip)
        if body_builder is not None:
            with InsertionPoint(self.add_entry_block()):
                body_builder(self)

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        ext.parse_function(parser, state)

    def print_custom(self, printer: ext.OpPrinter) -> None:
        ext.print_function(printer, self)

    def allows_call(self) -> bool:
        return not self.no_inline

    @property
    def name(self) -> StringAttr:  # type: ignore[override]
        return self.sym_name

    @property
    def type(self) -> FunctionType:
        return FunctionType(self.function_type.value)

    @property
    def visibility(self) -> StringAttr:
        return StringAttr(self.attributes["sym_visibility"])

    @property
    def is_external(self) -> bool:
        return self.is_declaration

    @property
    def entry_block(self) -> Block:
        if self.is_declaration:
            raise IndexError("External function does not have a body")
        return self.body.entry

    @property
    def arguments(self) -> BlockArgumentList:
        return self.entry_block.arguments

    @property
    def arg_attrs(self) -> ArrayAttr:
        """A dictionary for each argument, even if the op stores none."""
        if self.arg_attrs_ is not None:
            return self.arg_attrs_
        return ArrayAttr.get([DictAttr.get({}, self.context)] * len(self.argument_types), self.context)

    @arg_attrs.setter
    def arg_attrs(self, attributes: ArrayAttr | Sequence[DictAttr] | None) -> None:
        self.arg_attrs_ = attributes

    @property
    def result_attrs(self) -> ArrayAttr:
        return ArrayAttr(self.attributes["res_attrs"])

    @result_attrs.setter
    def result_attrs(self, attributes: ArrayAttr | Sequence[DictAttr]) -> None:
        self.res_attrs = attributes

    @classmethod
    def from_py_func(
        cls, *inputs: Type, results: Sequence[Type] | None = None, name: str | None = None
    ) -> Callable[[Callable[..., Any]], Any]:
        """Decorates a Python function that builds a body from its arguments, and gives a function that calls it.

        With no `results`, what it returns is returned. It is passed the op if it has a parameter `func_op`.
        """

        def define(body: Callable[..., Any]) -> Any:
            function = cls(name or body.__name__, (inputs, results or ()))
            parameters = inspect.signature(body).parameters.values()
            wants_op = any(item.name == "func_op" or item.kind is item.VAR_KEYWORD for item in parameters)
            with InsertionPoint(function.add_entry_block()):
                returned = body(*function.arguments, **({"func_op": function} if wants_op else {}))
                if results is None:
                    values = [returned] if isinstance(returned, Value) else () if returned is None else returned
                    function.function_type = FunctionType.get(inputs, ReturnOp(values).operands.types)
                elif returned is not None:
                    raise _ReturnedError(
                        "Capturing a python function with explicit `results=` requires that the wrapped function "
                        "returns None."
                    )

            @functools.wraps(body)
            def call(*arguments: Value) -> Any:
                callee = {"callee": FlatSymbolRefAttr.get(function.sym_name.value)}
                made = ir.Operation.create("func.call", function.result_types, arguments, callee).results
                return made[0] if len(made) == 1 else made

            vars(call)["func_op"] = function
            return call

        return define


class ReturnOp(
    ext.Operation,
    dialect=Func,
    name="return",
    traits=[ext.Pure, ext.HasParent(FuncOp), ext.ReturnLike],
    format="attr-dict ($operands^ `:` type($operands))?",
):
    """Ends a function with its results."""

    operands_: Operands[Type]

    def verify_invariants(self) -> None:
        function = self.parent_of_type(FuncOp)
        assert function is not None
        name, given, declared = function.sym_name.value, self.operands.types, function.result_types
        if len(given) != len(declared):
            raise self.error(f"has {len(given)} operands, but enclosing function (@{name}) returns {len(declared)}")
        for index, (actual, expected) in enumerate(zip(given, declared, strict=True)):
            if actual is not expected:
                raise self.error(
                    f"type of return operand {index} ('{actual}') doesn't match function result type ('{expected}') "
                    f"in function @{name}",
                    prefix=False,
                )


class ConstantOp(
    ext.Operation,
    dialect=Func,
    name="constant",
    traits=[ext.ConstantLike, ext.Pure],
    format="attr-dict $value `:` type($result)",
):
    """A function as a value."""

    result: Result[Type]
    value: Attr[FlatSymbolRefAttr]

    @property
    def type(self) -> Type:
        return self.result.type

    def result_names(self) -> Sequence[str]:
        return ["f"]

    def verify_symbol_uses(self) -> None:
        function = SymbolTable.lookup_nearest(self, self.value)
        if not isinstance(function, FuncOp):
            raise self.error(f"reference to undefined function '{self.value.value}'")
        if function.type is not self.result.type:
            raise self.error("reference to function with mismatched type")
