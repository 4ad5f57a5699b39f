"""Sequences that have a name, and calls to them."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from dialect_transform.base import Produced, TransformOp
from dialect_transform.bodies import FailurePropagationMode, YieldOp, entry_arguments, is_consumed, suppression
from dialect_transform.dialect import CONSUMED, READONLY, WITH_NAMED_SEQUENCE
from dialect_transform.handles import AnyHandle, are_same_kind
from dialect_transform.state import TransformOptions, TransformState, applying
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, EnumAttr, Operands, Results
from dialecta.ir import (
    ArrayAttr,
    Attribute,
    Block,
    BlockArgument,
    Diagnostic,
    DiagnosticError,
    DiagnosticSeverity,
    DictAttr,
    FunctionType,
    Location,
    Region,
    StringAttr,
    SymbolRefAttr,
    SymbolTable,
    Type,
    TypeAttr,
    Value,
)

_function_type = ext.type_attr_of(ext.instance_of(FunctionType, "function type")).described("function type attribute")


class NamedSequenceOp(
    TransformOp, ext.FunctionOpInterface, name="named_sequence", traits=[ext.IsolatedFromAbove, ext.Symbol]
):
    """A sequence that can be included from others, or be the entry point of a script."""

    allows_public_declaration = True

    sym_name: Attr[ext.SymbolNameAttr]
    function_type: Attr[Annotated[TypeAttr, _function_type]]
    sym_visibility: Attr[StringAttr | None] = ext.attribute(default=None)
    arg_attrs: Attr[ext.DictArrayAttr | None] = ext.attribute(default=None)
    res_attrs: Attr[ext.DictArrayAttr | None] = ext.attribute(default=None)
    body_: Region = ext.region(blocks=range(2))

    def __init__(
        self,
        sym_name: str | StringAttr,
        input_types: Sequence[Type],
        result_types: Sequence[Type],
        sym_visibility: str | StringAttr | None = None,
        arg_attrs: Sequence[Mapping[str, Attribute]] | ArrayAttr | None = None,
        res_attrs: Sequence[Mapping[str, Attribute]] | ArrayAttr | None = None,
        *,
        loc: Location | None = None,
        ip: ext.Where = None,
    ) -> None:
        signature = FunctionType.get(input_types, result_types, None if loc is None else loc.context)
        self.build(sym_name, signature, sym_visibility, arg_attrs, res_attrs, loc=loc, ip=ip)
        self.add_entry_block()

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        ext.parse_function(parser, state)

    def print_custom(self, printer: ext.OpPrinter) -> None:
        ext.print_function(printer, self)

    @property
    def body(self) -> Block:
        return self.body_.entry

    @property
    def bodyTarget(self) -> BlockArgument:
        return self.body.arguments[0]

    @property
    def bodyExtraArgs(self) -> Sequence[BlockArgument]:
        return self.body.arguments[1:]

    def is_marked(self, argument: int, mark: str) -> bool:
        """Callers ask this before the sequence is verified."""
        dictionaries = self.attributes.get("arg_attrs")
        entries = (
            dictionaries[argument] if isinstance(dictionaries, ArrayAttr) and argument < len(dictionaries) else None
        )
        return isinstance(entries, DictAttr) and mark in entries

    def effects(self) -> list[ext.Effect]:
        return []

    def verify_invariants(self) -> None:
        parent = self.parent
        table = None if parent is None else SymbolTable.nearest(parent)
        if table is None or WITH_NAMED_SEQUENCE not in table.attributes:
            error = self.definite(f"expects the parent symbol table to have the '{WITH_NAMED_SEQUENCE}' attribute")
            raise error if table is None else error.note("symbol table operation", table.location)
        if (ancestor := self.parent_of_type(TransformOp)) is not None:
            error = self.definite("cannot be defined inside another transform op")
            raise error.note("ancestor transform op", ancestor.location)
        if not self.is_declaration:
            self._verify_terminator()

    def _verify_terminator(self) -> None:
        last = self.body.last_op
        if last is None:
            raise self.definite("expected a non-empty body block")
        if not isinstance(last, YieldOp):
            raise self.definite("expected 'transform.yield' as terminator").note("terminator", last.location)
        if len(last.operands) != len(self.result_types):
            problem = "expected terminator to have as many operands as the parent op has results"
            raise DiagnosticError(last.location, problem)
        for index, (yielded, declared) in enumerate(zip(last.operands.types, self.result_types, strict=True)):
            if yielded != declared:
                raise DiagnosticError(
                    last.location,
                    f"the type of the terminator operand #{index} must match the type of the corresponding parent op "
                    f"result ('{yielded}' vs '{declared}')",
                )

    def verify_region_invariants(self) -> None:
        self.verify_marks(is_called=False)
        for argument in () if self.is_declaration else self.body.arguments:
            if self.is_marked(argument.arg_number, CONSUMED) and not is_consumed(argument):
                self.context.emit(
                    Diagnostic(
                        DiagnosticSeverity.WARNING,
                        self.location,
                        f"op argument #{argument.arg_number} is not consumed in the body but is marked as consumed",
                    )
                )

    def verify_marks(self, *, is_called: bool) -> None:
        for index in range(len(self.argument_types)):
            consumed, readonly = self.is_marked(index, CONSUMED), self.is_marked(index, READONLY)
            if consumed and readonly:
                raise self.definite(f"argument #{index} cannot be both readonly and consumed")
            if (is_called or self.is_declaration) and not (consumed or readonly):
                raise self.definite("must provide consumed/readonly status for arguments of external or called ops")
            if readonly and not self.is_declaration and is_consumed(self.body.arguments[index]):
                raise self.definite(f"argument #{index} is consumed in the body but is not marked as such")

    def apply(self, payload: Any, transform_options: TransformOptions | None = None) -> Any:
        """Runs this sequence on a module or an op, and returns that. The interpreter passes its state instead."""
        if not isinstance(payload, TransformState):
            state = TransformState(payload.operation.opview, (), transform_options or TransformOptions())
            with applying(state.root, self):
                state.run(self)
            return payload
        if self.is_declaration:
            raise self.definite("unresolved external named sequence")
        payload.run_block(self.body, entry_arguments(self, payload))
        return None


def find_sequence(user: TransformOp, name: Any) -> NamedSequenceOp | None:
    found = SymbolTable.lookup_nearest(user, name) if isinstance(name, SymbolRefAttr) else None
    return found if isinstance(found, NamedSequenceOp) else None


class IncludeOp(
    TransformOp,
    ext.CallOpInterface,
    name="include",
    format="$target `failures` `(` $failure_propagation_mode `)` `(` $operands `)` attr-dict `:` "
    "functional-type($operands, $results)",
):
    """Runs a named sequence."""

    is_matcher = True

    results_: Results[AnyHandle]
    target: Attr[SymbolRefAttr]
    failure_propagation_mode: EnumAttr[FailurePropagationMode]
    operands_: Operands[AnyHandle]
    arg_attrs: Attr[ext.DictArrayAttr | None] = ext.attribute(default=None)
    res_attrs: Attr[ext.DictArrayAttr | None] = ext.attribute(default=None)

    @property
    def call_target(self) -> SymbolRefAttr:
        return self.target

    @property
    def call_arguments(self) -> Sequence[Value]:
        return self.operands

    def consumed_handles(self) -> Sequence[Value]:
        callee = find_sequence(self, self.target)
        return [handle for index, handle in enumerate(self.operands) if callee and callee.is_marked(index, CONSUMED)]

    def verify_symbol_uses(self) -> None:
        callee = find_sequence(self, self.target)
        if callee is None:
            raise self.error("does not reference a named transform sequence")
        if len(callee.argument_types) != len(self.operands):
            raise self.error("incorrect number of operands for callee", prefix=False)
        for index, (given, expected) in enumerate(zip(self.operands.types, callee.argument_types, strict=True)):
            if given != expected:
                raise self.error(
                    f"operand type mismatch: expected operand type '{expected}', but provided '{given}' "
                    f"for operand number {index}"
                )
        if len(callee.result_types) != len(self.results):
            raise self.error("incorrect number of results for callee", prefix=False)
        for index, pair in enumerate(zip(self.results.types, callee.result_types, strict=True)):
            if not are_same_kind(*pair):
                raise self.error(
                    f"type of result #{index} must implement the same transform dialect interface as the "
                    "corresponding callee result"
                )
        for index in range(len(self.operands)):
            if not (callee.is_marked(index, CONSUMED) or callee.is_marked(index, READONLY)):
                error = self.error(
                    "TransformOpInterface requires memory effects on operands to be specified", prefix=False
                )
                raise error.note(f"no effects specified for operand #{index}")

    def apply(self, state: TransformState) -> Produced:
        callee = find_sequence(self, self.target)
        if callee is None or callee.is_declaration:
            raise self.definite("unresolved external named sequence")
        arguments = [state.payload(handle) for handle in self.operands]
        return state.run_block(callee.body, arguments, suppress=suppression(self.failure_propagation_mode))
