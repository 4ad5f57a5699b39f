"""Turns definitions into dialects of their context. Names stay data: no source is generated from them."""

import dataclasses
import functools
import types
from collections.abc import Iterable
from typing import Any

from dialect_irdl import constraints
from dialect_irdl.constraint_ops import (
    AllOfOp,
    AnyOfOp,
    AnyOp,
    BaseOp,
    ConstraintOp,
    IsOp,
    ParametricOp,
    RegionOp,
    referenced_definition,
)
from dialect_irdl.constraints import LOCATION_KINDS, Kind, Variable
from dialect_irdl.definitions import (
    AttributesOp,
    DialectOp,
    Member,
    OperandsOp,
    OperationOp,
    ParametersOp,
    ResultsOp,
    TypeOp,
    ValueList,
)
from dialect_irdl.dialect import VariadicityArrayAttr
from dialect_irdl.dynamic import DynamicAttr, DynamicDialect, DynamicType
from dialect_irdl.syntax import strings
from dialect_irdl.verifiers import DynamicOp, OpShape, RegionShape, Segments, check_params
from dialecta.ir import Context, DialectRegistry, OpaqueAttr, OpaqueType, Operation, SymbolRefAttr, TypeAttr, Value


@dataclasses.dataclass(frozen=True)
class Definitions:
    """The step that defines the same dialects in another context, as in a worker or from a pickle."""

    text: str

    def __call__(self, context: Context) -> None:
        allowed, context.allow_unregistered_dialects = context.allow_unregistered_dialects, True
        try:
            module = Operation.parse(self.text, context=context)
        finally:
            context.allow_unregistered_dialects = allowed
        with context.running_definitions("failed to load IRDL dialects"):
            load(module.opview)


def load(module: Operation) -> None:
    """The module must be verified. Nothing is loaded unless everything can be."""
    context = module.context
    loaded: dict[str, type[DynamicDialect]] = context.cached(DynamicDialect, dict)
    dialects = {op: [each for each in op.body if isinstance(each, Member)] for op in _dialects_in(module)}
    _check_names_are_free(dialects, loaded)
    _check_alternatives(module)
    _check_expected_values(module, {op.mnemonic for op in dialects})
    namespaces = {member: _Compiler(member).class_namespace() for members in dialects.values() for member in members}
    for op, members in dialects.items():
        if op.mnemonic not in loaded:
            loaded[op.mnemonic] = _subclass(DynamicDialect, {}, name=op.mnemonic)
            registry = DialectRegistry()
            registry.add_dialect(loaded[op.mnemonic])
            context.append_dialect_registry(registry)
        for member in members:
            base = {"operation": DynamicOp, "type": DynamicType, "attribute": DynamicAttr}[member.noun]
            _subclass(base, namespaces[member], dialect=loaded[op.mnemonic], name=member.mnemonic)
        context.dialects[op.mnemonic]
    text = module.clone(ip=False).get_asm(enable_debug_info=True, print_generic_op_form=True)
    context.setup_steps.append(Definitions(text))


def _dialects_in(module: Operation) -> list[DialectOp]:
    return [op for op in module.walk() if isinstance(op, DialectOp)]


def _subclass(base: type, namespace: dict[str, Any], **keywords: Any) -> Any:
    return types.new_class(base.__name__, (base,), keywords, lambda body: body.update(namespace, __module__=__name__))


def _is_registered(op: Operation, kind: Kind) -> bool:
    context = op.context
    if kind.noun == "operation":
        return context.is_registered_operation(kind.name)
    return (context.is_registered_type if kind.noun == "type" else context.is_registered_attribute)(kind.name)


def _check_names_are_free(dialects: dict[DialectOp, list[Member]], loaded: Iterable[str]) -> None:
    seen: set[Kind] = set()
    for op, members in dialects.items():
        if op.mnemonic not in loaded and op.mnemonic in op.context.available_dialects:
            raise op.error(f"cannot define '{op.mnemonic}', which is the name of a dialect that a plugin provides")
        for member in members:
            kind = Kind(member.noun, member.full_name)
            if kind in seen or _is_registered(member, kind):
                raise member.error(f"redefines the {kind.noun} '{kind.name}'")
            seen.add(kind)


def _check_alternatives(module: Operation) -> None:
    """A check never goes back on its choice in an `any_of`, so the alternatives must be told apart by their kind."""
    kinds: dict[Value, frozenset[Operation] | None] = {}  # of the `parametric`s in a variable; None if it is open
    for op in module.walk():
        if isinstance(op, ParametricOp):
            kinds[op.output] = frozenset([referenced_definition(op, op.base_type)])
        elif isinstance(op, AnyOp):
            kinds[op.output] = None
        elif isinstance(op, AllOfOp):
            kinds[op.output] = kinds.get(op.args[0], frozenset())
        elif isinstance(op, AnyOfOp):
            options = [kinds.get(option, frozenset()) for option in op.args]
            listed = [kind for option in options for kind in option or ()]
            kinds[op.output] = frozenset(listed)
            if None in options or len(set(listed)) != len(listed):
                error = module.error("any_of constraints are not in the correct form", prefix=False)
                raise error.note("an alternative accepts anything, or two have one parametric base", op.location)


def _check_expected_values(module: Operation, namespaces: set[str]) -> None:
    """What was read before its dialect is loaded stays opaque, and would equal nothing that is read afterwards."""
    for op in module.walk(op_class=IsOp):
        expected = op.expected.value if isinstance(op.expected, TypeAttr) else op.expected
        if isinstance(expected, OpaqueType | OpaqueAttr) and expected.dialect_namespace in namespaces:
            raise op.error(f"names '{expected}' before its dialect is loaded; use 'irdl.parametric' or 'irdl.base'")


class _Compiler:
    """Reads the body of one definition."""

    def __init__(self, member: Member) -> None:
        self._member = member
        self._variables: dict[Value, Variable] = {}
        for op in member.body:
            if isinstance(op, ConstraintOp):
                self._variables[op.result] = self._variable(op)

    def class_namespace(self) -> dict[str, Any]:
        member = self._member
        if not isinstance(member, OperationOp):
            variables = self._operands_of(member.part(ParametersOp))
            return {"check_params": functools.partial(check_params, variables)}
        attributes = member.part(AttributesOp)
        names = [] if attributes is None else strings(attributes.attributeValueNames)
        shape = OpShape(
            self._segments(OperandsOp),
            self._segments(ResultsOp),
            dict(zip(names, self._operands_of(attributes), strict=True)),
            [self._region(op) for op in member.body if isinstance(op, RegionOp)],  # `irdl.regions` only names them
        )
        return {"shape": shape}

    def _operands_of(self, op: Operation | None) -> list[Variable]:
        if op is None:
            return []
        for value in op.operands:
            if value not in self._variables:
                error = op.error("uses a constraint that cannot be checked at run time")
                raise error.note("the constraint is defined here", value.location)
        return [self._variables[value] for value in op.operands]

    def _segments(self, kind: type[ValueList]) -> Segments:
        op = self._member.part(kind)
        return Segments(
            kind.noun, self._operands_of(op), () if op is None else VariadicityArrayAttr(op.variadicity).value
        )

    def _region(self, op: RegionOp) -> RegionShape:
        return RegionShape(
            self._operands_of(op) if op.constrainedArguments else None,
            None if op.numberOfBlocks is None else op.numberOfBlocks.value,
        )

    def _variable(self, op: ConstraintOp) -> Variable:
        match op:
            case IsOp():
                return constraints.Is(op.expected)
            case BaseOp():
                return constraints.Base(_named_kind(op) if op.base_ref is None else _defined_kind(op, op.base_ref))
            case ParametricOp():
                return constraints.Parametric(_defined_kind(op, op.base_type), self._operands_of(op))
            case AnyOfOp():
                return constraints.AnyOf(self._operands_of(op))
            case AllOfOp():
                return constraints.AllOf(self._operands_of(op))
        return Variable()


def _defined_kind(op: Operation, reference: SymbolRefAttr) -> Kind:
    definition = referenced_definition(op, reference)
    return Kind(definition.noun, definition.full_name)


def _named_kind(op: BaseOp) -> Kind:
    assert op.base_name is not None
    spelling = op.base_name.value
    kind = Kind("type" if spelling.startswith(TypeOp.sigil) else "attribute", spelling[1:])
    if not (_is_registered(op, kind) or kind in LOCATION_KINDS.values()):
        raise op.error(f"no registered {kind.noun} with name {spelling}", prefix=False)
    return kind
