"""Running a pass from a script."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from dialect_transform.base import Produced, TransformOp, check_outside_of
from dialect_transform.dialect import Transform
from dialect_transform.handles import OpHandle, Param
from dialect_transform.state import TransformState
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, Operands, Result
from dialecta.ir import (
    ArrayAttr,
    Attribute,
    BoolAttr,
    Context,
    DictAttr,
    FloatAttr,
    IntegerAttr,
    IntegerType,
    Location,
    MLIRError,
    Operation,
    StringAttr,
    Type,
    Value,
)
from dialecta.passmanager import PassManager
from dialecta.rewrite import Nesting


class ParamOperandAttr(ext.Attribute, dialect=Transform, name="param_operand", format="`<` `index` `=` $index `>`"):
    """Among the options of a pass, stands for the operand with this index."""

    index: IntegerAttr


def _add_operand(operand: Any, operands: list[Any], context: Context) -> Attribute:
    operands.append(operand)
    return ParamOperandAttr.get(IntegerAttr.get(IntegerType.get_signless(64, context), len(operands) - 1))


def _leaves(value: Attribute) -> list[Attribute]:
    """The value itself, or what it holds if it is an array."""
    leaves, pending = [], [value]
    while pending:
        item = pending.pop()
        if isinstance(item, ArrayAttr):
            pending += reversed(list(item))
        else:
            leaves.append(item)
    return leaves


class PassOptions(ext.Directive):
    """`{"name" = value, ...}`, where a value is an attribute, an operand, or a list of values."""

    @staticmethod
    def parse(parser: ext.OpParser) -> tuple[dict[str, Attribute], list[ext.UnresolvedOperand]]:
        options: dict[str, Attribute] = {}
        operands: list[ext.UnresolvedOperand] = []

        def value() -> Attribute:
            if parser.peek("["):
                nesting.enter()
                items = parser.parse_list(value, "[]", where=" in options dictionary")
                nesting.leave()
                return ArrayAttr.get(items, parser.context)
            if operand := parser.parse_optional_operand():
                return _add_operand(operand, operands, parser.context)
            attribute = parser.parse_optional_attribute()
            if attribute is None:
                raise parser.error("expected a valid attribute or operand as value")
            if ParamOperandAttr.isinstance(attribute):
                raise parser.error(
                    "the param_operand attribute is a marker reserved for indicating a value will be passed via "
                    "params and is only used in the generic print format"
                )
            return attribute

        def entry() -> None:
            key = parser.parse_optional_keyword() or parser.parse_optional_string()
            if not key:
                raise parser.error("expected key to either be an identifier or a string")
            if key in options:
                raise parser.error("duplicate keys found in options dictionary")
            if not parser.accept("="):
                raise parser.error("expected '=' after key in key-value pair")
            options[key] = value()

        with Nesting() as nesting:
            parser.parse_list(entry, "{}", where=" in options dictionary")
        return options, operands

    @staticmethod
    def print(printer: ext.OpPrinter, op: Operation, options: DictAttr, operands: Sequence[Value]) -> None:
        def value(item: Attribute) -> None:
            if isinstance(item, ArrayAttr):
                nesting.enter()
                printer.write("[")
                printer.print_list(item, value)
                printer.write("]")
                nesting.leave()
            else:
                is_operand = ParamOperandAttr.isinstance(item)
                printer.print(operands[ParamOperandAttr(item).index.value] if is_operand else item)

        def entry(pair: tuple[str, Attribute]) -> None:
            printer.print_string(pair[0])
            printer.write(" = ")
            value(pair[1])

        with Nesting() as nesting:
            printer.write("{")
            printer.print_list(options.items(), entry)
            printer.write("}")


class ApplyRegisteredPassOp(
    TransformOp,
    name="apply_registered_pass",
    format="$pass_name (`with` `options` `=` custom<PassOptions>($options, $dynamic_options)^)? `to` $target "
    "attr-dict `:` functional-type(operands, results)",
    directives=[PassOptions],
):
    """Runs a pass or a named pipeline on each target."""

    consumes = ("target",)

    result: Result[OpHandle]
    target: Operand[OpHandle]
    pass_name: Attr[StringAttr]
    dynamic_options: Operands[Param]
    options: Attr[DictAttr] = ext.attribute(default=lambda context: DictAttr.get({}, context))

    def __init__(
        self,
        result: Type,
        target: ext.ValueLike,
        pass_name: str | StringAttr,
        *,
        options: Mapping[str | StringAttr, Any] | None = None,
        loc: Location | None = None,
        ip: ext.Where = None,
    ) -> None:
        """An option is an attribute, a parameter handle, a Python bool, int or str, or a list of them."""
        operands: list[Value] = []
        context = result.context

        def convert(value: Any) -> Attribute:
            if isinstance(value, Value | Operation):
                return _add_operand(ext.as_value(value), operands, context)
            if isinstance(value, Attribute):
                return value
            if isinstance(value, bool):
                return BoolAttr.get(value, context)
            if isinstance(value, int):
                return IntegerAttr.get(IntegerType.get_signless(64, context), value)
            if isinstance(value, str):
                return StringAttr.get(value, context)
            if isinstance(value, Sequence):
                return ArrayAttr.get([convert(item) for item in value], context)
            raise TypeError(f"Unsupported option type: {type(value)}")

        entries = {key if isinstance(key, str) else key.value: convert(value) for key, value in (options or {}).items()}
        self.build(result, target, pass_name, operands, entries, loc=loc, ip=ip)

    def verify_signature(self) -> None:
        leaves = [leaf for _, value in self.options.items() for leaf in _leaves(value)]
        count, used = len(self.dynamic_options), set[int]()
        for index in [ParamOperandAttr(leaf).index.value for leaf in leaves if ParamOperandAttr.isinstance(leaf)]:
            if not 0 <= index < count:
                raise self.error(
                    f"dynamic option index {index} is out of bounds for the number of dynamic options: {count}"
                )
            if index in used:
                raise self.error(f"dynamic option index {index} is already used in options")
            used.add(index)
        if len(used) != count:
            raise self.error("a param operand does not have a corresponding param_operand attr in the options dict")

    def _option_text(self, value: Attribute, state: TransformState) -> str:
        leaves = []
        for leaf in _leaves(value):
            if ParamOperandAttr.isinstance(leaf):
                params = state.params(self.dynamic_options[ParamOperandAttr(leaf).index.value])
                leaves += [inner for param in params for inner in _leaves(param)]
            else:
                leaves.append(leaf)
        return ",".join([str(leaf.value) if isinstance(leaf, StringAttr) else _untyped(leaf) for leaf in leaves])

    def _manager(self, state: TransformState) -> PassManager:
        name, manager = self.pass_name.value, PassManager(context=self.context)
        options = " ".join([f"{key}={self._option_text(value, state)}" for key, value in self.options.items()])
        unknown = self.definite(f"unknown pass or pass pipeline: {name}")
        if not re.fullmatch(r"[\w.-]+", name):
            raise unknown
        try:
            manager.add(f"{name}{{{options}}}" if options else name)
        except ValueError as error:
            if f"error: '{name}' does not refer to a registered pass" in str(error):
                reason = self.context.dialects["builtin"].explain_missing_pass(name)
                raise (
                    self.definite(f"unknown pass or pass pipeline: {name}: {reason}") if reason else unknown
                ) from None
            raise self.definite(f"failed to add pass or pass pipeline to pipeline: {name}").note(str(error)) from None
        return manager

    def apply(self, state: TransformState) -> Produced:
        manager, targets = self._manager(state), state.track(state.ops(self.target))
        for target in targets:
            check_outside_of(self, target)
            try:
                manager.run(target)
            except MLIRError as error:
                for diagnostic in error.error_diagnostics:
                    self.context.emit(diagnostic)
                raise self.silenceable("pass pipeline failed").note("target op", target.location) from None
        return [targets]


def _untyped(attribute: Attribute) -> str:
    return str(attribute).partition(" : ")[0] if isinstance(attribute, IntegerAttr | FloatAttr) else str(attribute)
