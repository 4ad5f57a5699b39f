"""Everything that an op's declaration says, and the checks and conversions that follow from it."""

from __future__ import annotations

import enum
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

from dialecta._declare import inference
from dialecta._declare.builders import generate_builder
from dialecta._declare.effects import EffectKind
from dialecta._declare.fields import Arity, Field, Role, of_role
from dialecta._declare.hooks import once_per_outline, raise_refusal, reads_only_outline
from dialecta._declare.layout import Layout
from dialecta._declare.op_format import OpFormat
from dialecta._declare.traits import (
    AttrSizedOperandSegments,
    AttrSizedResultSegments,
    OpTrait,
    SameVariadicOperandSize,
    SameVariadicResultSize,
    SingleBlock,
)
from dialecta._ir.ambient import thread
from dialecta._ir.attribute_builders import REGISTERED
from dialecta._ir.attributes import ArrayAttr, Attribute, DictAttr
from dialecta._ir.context import Context
from dialecta._ir.creation import stand_in
from dialecta._ir.dense_arrays import DenseI32ArrayAttr
from dialecta._ir.operation import Operation
from dialecta._ir.region import Region
from dialecta._ir.shaped import ShapedType
from dialecta._ir.signature import AttributeSet, attribute_set
from dialecta._ir.types import Type, raw_types
from dialecta._ir.uniqued import Uniqued
from dialecta._ir.values import Value
from dialecta._support.diagnostics import DeclarationError, MLIRError

_INTEGERS, _RECURRING = frozenset([int]), (int, enum.Enum, type(None), Uniqued)


def _builder_key(values: tuple[Any, ...]) -> tuple[Any, ...] | None:
    """For the values that recur: integers, cases of enums, interned objects, and lists of integers such as sizes."""
    key: list[Any] = []
    for value in values:
        kind = type(value)
        if kind is list or kind is tuple:
            if not _INTEGERS.issuperset(map(type, value)):
                return None
            value = tuple(value)
        elif not issubclass(kind, _RECURRING):
            return None
        key += (kind, value)
    return tuple(key)


class _InferenceError(MLIRError, ValueError):
    """Programs for upstream catch the first."""


class OpSpec:
    def __init__(self, owner: Any, fields: Sequence[Field], overrides: Callable[[str], bool]) -> None:
        """`overrides` tells whether the class has its own version of a hook."""
        self.owner = owner
        self.name: str = owner.OPERATION_NAME
        self.fields = fields
        self.by_name = {field.name: field for field in fields}
        self.attributes = of_role(fields, Role.ATTRIBUTE)
        self._attributes_by_name = sorted(self.attributes, key=lambda field: field.name)
        self._has_relations = any(field.same or field.type_from for field in fields)
        has = owner.has_trait
        self.operands = Layout(Role.OPERAND, fields, has(SameVariadicOperandSize), has(AttrSizedOperandSegments))
        self.results = Layout(Role.RESULT, fields, has(SameVariadicResultSize), has(AttrSizedResultSegments))
        self.regions = Layout(Role.REGION, fields)
        self.successors = Layout(Role.SUCCESSOR, fields)
        self.layouts = {layout.role: layout for layout in (self.regions, self.results, self.successors, self.operands)}
        sizes = [self.operands.sizes_name, self.results.sizes_name, *[field.options.sizes for field in fields]]
        self.size_attributes = [name for name in sizes if name is not None]
        self._stored_defaults = [field for field in self.attributes if field.has_default and field.options.stored]
        self.declared_effects = [
            (field, marker) for field in fields for marker in field.markers if isinstance(marker, EffectKind)
        ]
        for field in fields:
            for marker in field.type_from:
                if marker.field not in self.by_name:
                    raise TypeError(f"the type of '{field.name}' comes from '{marker.field}', which is not a field")

        self.has_custom_syntax = owner._format is not None or overrides("print_custom")
        self.has_custom_parser = overrides("parse_custom")
        may_look_inside = self.regions.fields and (overrides("shows_terminator") or "custom<" in (owner._format or ""))
        self.prints_from_signature = owner.prints_from_signature or not (overrides("print_custom") or may_look_inside)
        self.names_arguments = overrides("argument_names")
        self.has_inference_hook = overrides("infer_result_types")
        self.has_symbol_uses = overrides("verify_symbol_uses")
        self.signature_checks = self._checks("verify_signature", "verify_signature", overrides)
        self.checks = self._checks("verify", "verify_invariants", overrides)
        self.region_checks = self._checks("verify_regions", "verify_region_invariants", overrides)
        if self.regions.fields:
            is_single = owner.has_trait(SingleBlock)  # that has upstream's words for too many blocks
            has_counts = any(field.options.blocks is not None for field in self.regions.fields)
            self.checks[:0] = [SingleBlock().verify] * is_single + [self._verify_block_counts] * has_counts
        if self.has_inference_hook:
            (self.region_checks if self.regions.fields else self.signature_checks).append(self._verify_inferred_types)
        self.folds: list[Callable[[Any], Any]] = self._checks("fold", "fold", overrides, own_first=True)

    def _checks(
        self, in_trait: str, in_op: str, overrides: Callable[[str], bool], own_first: bool = False
    ) -> list[Any]:
        """The hooks of the traits, then those of the interfaces, then the op's own."""
        default = getattr(OpTrait, in_trait)
        shared = [
            getattr(trait, in_trait) for trait in self.owner._traits if getattr(type(trait), in_trait) is not default
        ]
        interface_hook = f"{in_trait}_interface"
        shared += [vars(base)[interface_hook] for base in reversed(self.owner.__mro__) if interface_hook in vars(base)]
        own = [getattr(self.owner, in_op)] if overrides(in_op) else []
        return own + shared if own_first else shared + own

    @cached_property
    def checks_beyond_outline(self) -> tuple[list[Any], list[Any]] | None:
        """What is left of `checks` and `region_checks` for an outline that has passed them. None if all is left."""
        outer, inner = (
            [check for check in checks if not reads_only_outline(check, self.owner)]
            for checks in (self.checks, self.region_checks)
        )
        is_same = (outer, inner) == (self.checks, self.region_checks)
        return None if is_same or self.owner._is_isolated else (outer, inner)  # few isolated ops are alike

    def parses_any_sizes(self, context: Context) -> bool:
        """Whether its custom syntax passes shaped types on as they are written, and takes nothing from their sizes."""
        if self.has_custom_parser or self.owner.parses_any_sizes:
            return bool(self.owner.parses_any_sizes)
        if not self.format.has_free_attributes or any(field.type_from for field in self.fields):
            return False
        fixed = [field.constraint.type(context) for field in self.fields if field.constraint.type]
        return not any(isinstance(type, ShapedType) for type in fixed)

    @cached_property
    def builder(self) -> Callable[..., None]:
        return generate_builder(self)

    @cached_property
    def format(self) -> OpFormat:
        try:
            return OpFormat(self, self.owner._format, self.owner._directives)
        except ValueError as error:
            raise DeclarationError(self.owner, f"in its format, {error}") from None

    def compile(self) -> None:
        _ = self.builder, self.owner._format is None or self.format

    def add_defaults(self, attributes: dict[str, Attribute], context: Context) -> None:
        for field in self._stored_defaults:
            if field.name not in attributes and (default := field.default(context)) is not None:
                attributes[field.name] = default

    def attributes_for_builder(self, context: Context, names: Sequence[str], values: tuple[Any, ...]) -> AttributeSet:
        """The defaults, and what a builder was given for the attributes in `names`."""
        caches, key = context._caches, None
        if not (REGISTERED and thread.ambient.casting) and (given := _builder_key(values)) is not None:
            # Converting them takes as long as building the op.
            if (known := caches.get(key := (self, given))) is not None:
                return known  # type: ignore[no-any-return]
        if self not in caches:
            context._load_for_builder(self.owner._dialect)
            if self.owner._extension is not None:
                self.owner._extension._apply(context)
            defaults: dict[str, Attribute] = {}
            self.add_defaults(defaults, context)
            caches[self] = attribute_set(context, defaults)
        attributes = {**caches[self]}
        for name, value in zip(names, values):  # noqa: B905 (generated code gives both)
            if isinstance(value, Attribute):
                attributes[name] = value._raw
            elif name not in self.by_name:
                attributes[name] = DenseI32ArrayAttr.get(value, context)
            elif value is not None and (attribute := self.by_name[name].to_attribute(value, context)) is not None:
                attributes[name] = attribute
        made = attribute_set(context, attributes)
        if key is not None:
            caches[key] = made
        return made

    def merge_properties(self, attributes: dict[str, Attribute], properties: Attribute | None) -> None:
        """Takes in the `<{...}>` of the generic form. What the op does not declare is dropped, as upstream does."""
        if properties is None:
            return
        problem = f"invalid properties {properties} for op {self.name}: "
        if not self.owner.takes_properties:
            raise ValueError(problem + "extensible Dialects don't support properties")
        if not isinstance(properties, DictAttr):
            raise ValueError(problem + "expected DictionaryAttr to set properties")
        for name, value in properties._entries:
            if name in self.owner._inherent:
                field = self.by_name.get(name)
                kind = DenseI32ArrayAttr if field is None else field.kind
                if isinstance(kind, type) and issubclass(kind, Attribute) and not kind.isinstance(value):
                    raise ValueError(f"{problem}Invalid attribute `{name}` in property conversion: {value}")
                attributes[name] = value

    def stand_in(self, operands: Sequence[Value], attrs: AttributeSet, regions: Sequence[Region] = ()) -> Any:
        """An op with no results yet, for the inference hook to read. It is not a user of its operands."""
        return stand_in(self.owner, operands, attrs, regions=tuple(regions))

    def infer_for_builder(
        self,
        operands: Sequence[Value],
        attributes: Mapping[str, Attribute],
        context: Context,
        given: inference.KnownTypes | None = None,
    ) -> tuple[Type, ...]:
        op = self.stand_in(operands, attribute_set(context, attributes))
        try:
            if self.has_inference_hook:
                return raw_types(op.infer_result_types())
            known = {**self.types_by_field(op, self.operands), **(given or {})}
            rules, missing = self._plan(frozenset(known))
            if missing:
                raise ValueError(f"nothing gives the type of '{missing[0].name}'")
            inference.apply_rules(rules, known, {}, context)
        except ValueError as error:
            raise _InferenceError(f"cannot infer the result types of '{self.name}': {error}") from None
        return tuple([type for field in self.results.fields for type in known[field.name]])

    def type_of_attribute(self, attrs: AttributeSet, name: str) -> Type:
        attribute = attrs.get(name)
        if attribute is None or attribute._type is None:
            raise _InferenceError(f"cannot infer the result types of '{self.name}', because '{name}' has no type")
        return attribute._type

    @property
    def can_infer_types(self) -> bool:
        return self.has_inference_hook or not self._plan(frozenset([field.name for field in self.operands.fields]))[1]

    @cached_property
    def _plans(self) -> dict[frozenset[str], Any]:
        return {}

    def _plan(self, known: frozenset[str]) -> tuple[list[tuple[Field, inference.Rule]], list[Field]]:
        if known not in self._plans:
            self._plans[known] = inference.plan(self.fields, known)
        return self._plans[known]  # type: ignore[no-any-return]

    def types_by_field(self, op: Operation, *layouts: Layout) -> inference.KnownTypes:
        known = inference.attribute_types(self.attributes, op._attrs)
        for layout in layouts:
            known.update({name: [value._type for value in values] for name, values in layout.split(op).items()})
        return known

    def verify_signature(self, op: Operation) -> None:
        """All that depends on the op's signature alone."""
        attrs, known = op._attrs, op._attrs.context._caches
        # Signatures share the checks of their counts, of each field's type, and of the relations between types.
        counts: tuple[Any, ...] = (self, len(op._regions), len(op._successors), len(op._results), len(op._operands))
        if self.size_attributes:
            counts += tuple(map(attrs.get, self.size_attributes))
        fields = known.get(counts)
        if fields is None:
            fields = known[counts] = self._verified_fields(op)
        for field in self._attributes_by_name:
            value = attrs.get(field.name)
            if value is None and not field.may_be_absent:
                raise op.error(f"requires attribute '{field.name}'")
            if value is not None and (field, value) not in known:
                if not field.constraint.test(value):
                    problem = f"attribute '{field.name}' failed to satisfy constraint: {field.constraint.summary}"
                    raise op.error(problem)
                if isinstance(value, ArrayAttr):  # for others, the test is as quick as the look-up
                    known[field, value] = True
        types = [value._type for value in (*op._operands, *op._results)]
        for number, pair in enumerate(zip(fields, types)):  # noqa: B905 (the counts are verified)
            if pair not in known:
                self._verify_type(op, number, *pair)
                known[pair] = True
        if self._has_relations:
            key = (counts, *types, *[(name, value._type) for name, value in attrs.items()])
            if key not in known:
                inference.verify_relations(op, self.fields, self.types_by_field(op, self.operands, self.results))
                known[key] = True
        for check in self.signature_checks:
            if (verdict := check(op)) is not None:
                raise_refusal(op, verdict)

    def _verified_fields(self, op: Operation) -> list[Field]:
        """The field of each operand, and then of each result."""
        for layout in self.layouts.values():
            layout.verify(op)
        groups = [pair for each in (self.operands, self.results) for pair in each.split(op).items()]
        return [self.by_name[name] for name, values in groups for _ in values]

    def _verify_type(self, op: Operation, number: int, field: Field, type: Type) -> None:
        if not field.constraint.test(type):
            summary = "variadic of " * (field.arity in (Arity.MANY, Arity.GROUPS)) + field.constraint.summary
            number -= len(op._operands) if field.role is Role.RESULT else 0
            raise op.error(f"{field.role.value} #{number} must be {summary}, but got '{type}'")

    @once_per_outline
    def _verify_block_counts(self, op: Operation) -> None:
        regions = self.regions.split(op)
        for field in self.regions.fields:
            wanted = field.options.blocks
            for region in regions[field.name] if wanted is not None else ():
                count = len(region._listing())
                if isinstance(wanted, int):
                    fits, words = count == wanted, str(wanted)
                else:
                    fits = count in wanted  # type: ignore[operator]
                    words = f"at least {wanted.start}" if count < wanted.start else f"at most {wanted.stop - 1}"  # type: ignore[union-attr]
                if not fits:
                    raise op.error(
                        f"region #{op._regions.index(region)} ('{field.name}') failed to verify constraint: "
                        f"region with {words} blocks"
                    )

    def _verify_inferred_types(self, op: Any) -> None:
        try:
            inferred = list(raw_types(op.infer_result_types()))
        except ValueError as error:
            raise op.error(str(error), prefix=False) from None
        actual = [result._type for result in op._results]
        if not op.are_compatible_result_types(inferred, actual):
            expected, found = (", ".join([f"'{type}'" for type in types]) for types in (inferred, actual))
            raise op.error(f"inferred type(s) {expected} are incompatible with return type(s) of operation {found}")
