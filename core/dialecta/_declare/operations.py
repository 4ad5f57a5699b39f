"""The base class of declared ops."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import accumulate
from operator import attrgetter
from typing import TYPE_CHECKING, Any, ClassVar, Self, dataclass_transform

from dialecta._declare import fields as specifiers
from dialecta._declare.accessors import attribute_property, item_property, sizes_property
from dialecta._declare.annotations import own_annotations
from dialecta._declare.builders import is_parameter, is_required, with_field_names
from dialecta._declare.effects import ALL_KINDS, ONLY_READS, Effect, EffectKind, attached_effects
from dialecta._declare.fields import REQUIRED, Arity, Field, Role
from dialecta._declare.format_syntax import Directive
from dialecta._declare.hooks import refuse_hooks_in_view, refuse_misnamed_hooks
from dialecta._declare.spec import OpSpec
from dialecta._declare.traits import HasEffects, ImplicitTerminator, OpTrait, SingleBlock, Symbol
from dialecta._ir import edit
from dialecta._ir.attributes import Attribute
from dialecta._ir.block import Block
from dialecta._ir.casters import TYPES, VALUES
from dialecta._ir.context import LIVE_CONTEXTS, Context
from dialecta._ir.creation import add_regions, insert_like
from dialecta._ir.dense_arrays import DenseI32ArrayAttr
from dialecta._ir.dialect import Dialect
from dialecta._ir.locations import Location, RawLocation
from dialecta._ir.operands import OperandRange, OpOperandList
from dialecta._ir.operation import Operation as GenericOperation, Where, op_factory
from dialecta._ir.region import Region, end_watch, new_regions, watch
from dialecta._ir.registry import Definitions
from dialecta._ir.signature import attribute_set, signature_for
from dialecta._ir.types import Type
from dialecta._ir.values import BlockArgument, Value
from dialecta._ir.views import OpView, make_view_class
from dialecta._support.diagnostics import DeclarationError, is_redeclaration
from dialecta._syntax.op_parser import OpParser
from dialecta._syntax.op_printer import OpPrinter
from dialecta._syntax.read_operations import OperationState

if TYPE_CHECKING:
    from dialecta._declare.extensions import Extension

Folded = Value | Attribute | Sequence[Value | Attribute] | bool | None
"""What `fold` returns: a value or a constant for each result, True after a change in place, or None."""

_GENERIC_NAMES = frozenset(name for name in vars(GenericOperation) if not name.startswith("_"))
RESERVED_NAMES = frozenset(
    ("attributes", "context", "create", "error", "erase", "fold", "get_asm", "ip", "loc", "operands", "operation")
    + ("opview", "print", "regions", "results", "self", "verify", "walk")
)

_ITSELF = property(attrgetter("_raw"), doc=GenericOperation.operation.__doc__)  # this way it takes no Python frame

_HOOKS = (
    *("fold", "verify_signature", "verify_invariants", "verify_region_invariants", "verify_symbol_uses"),
    *("infer_result_types", "are_compatible_result_types", "result_names", "argument_names", "effects"),
    *("is_speculatable", "constant_for", "parse_custom", "print_custom"),
)
_OVERRIDABLE = frozenset([*_HOOKS, "shows_terminator"])
_MISNOMERS = {
    "verify_invariants": "verify verifier validate check verify_op verify_operands verify_results verify_types",
    "verify_region_invariants": "verify_regions verify_region verify_body",
    "verify_symbol_uses": "verify_symbols",
    "fold": "folder constant_fold try_fold",
    "infer_result_types": "infer_return_types infer_types infer_type",
    "effects": "get_effects memory_effects",
    "is_speculatable": "get_speculatability",
    "result_names": "get_asm_result_names",
    "argument_names": "get_asm_block_argument_names",
    "parse_custom": "parse parser",
    "print_custom": "print printer",
    "a function with @pattern": "canonicalize canonicalizer get_canonicalization_patterns",
}
_KEYWORDS = {"name": "name", "traits": "traits", "format": "format assembly_format", "dialect": "dialect"}


class Slotted(type):
    """Keeps instances as small as a bare op, and able to change class when they are erased."""

    def __new__(cls, title: str, bases: tuple[type, ...], namespace: dict[str, Any], /, **keywords: Any) -> Slotted:
        is_view = "name" not in keywords and any(getattr(base, "_spec", None) for base in bases)
        if not is_view and not any(getattr(base, "_has_state", False) for base in bases):
            namespace.setdefault("__slots__", ())
        return super().__new__(cls, title, bases, namespace, **keywords)


@dataclass_transform(
    eq_default=False,
    field_specifiers=(
        specifiers.operand,
        specifiers.result,
        specifiers.infer_result,
        specifiers.attribute,
        specifiers.region,
    ),
)
class _Declaring(Slotted):
    @property
    def __signature__(cls: Any) -> inspect.Signature | None:
        """For `help` and notebooks, before the builder has taken the place of `__init__`."""
        if cls._spec is None or cls.__init__ is not Operation.__init__:
            return None
        signature = inspect.signature(cls._spec.builder)
        return signature.replace(parameters=list(signature.parameters.values())[1:])

    if not TYPE_CHECKING:

        @property
        def __base__(cls):
            """Upstream writes a constructor in a subclass, so programs reach the generated builder through this."""
            spec = vars(cls).get("_spec")
            if spec is None:
                return OpView if _Generated.is_one(cls) else super().__base__
            if "_generated" not in vars(cls):
                cls._generated = _Generated.of(cls)
            return cls._generated


class _Generated(_Declaring):
    """Makes views that stand for upstream's generated classes: they have no hand-written constructor."""

    @staticmethod
    def of(kind: Any) -> type:
        def __init__(self: Any, *arguments: Any, **keywords: Any) -> None:
            kind._spec.builder(self, *arguments, **with_field_names(kind._spec, keywords))

        module = f"dialecta.dialects._{kind._dialect.DIALECT_NAMESPACE}_ops_gen"
        members = {"__init__": __init__, "__module__": module, "__doc__": kind.__doc__, "_is_generated": True}
        return _Generated(kind.__name__, (kind,), members)

    def is_one(cls) -> bool:
        """False for a user's subclass of one."""
        return "_is_generated" in vars(cls)

    def __instancecheck__(cls, instance: object) -> bool:
        return cls.__subclasscheck__(type(instance))

    def __subclasscheck__(cls, subclass: type) -> bool:
        return (cls.__bases__[0] if _Generated.is_one(cls) else cls) in subclass.__mro__


class _Placed(OpView, metaclass=_Declaring):
    """Tells type checkers of the keywords that every builder takes."""

    if TYPE_CHECKING:
        loc: Location | None = specifiers.attribute(default=None, kw_only=True)
        ip: Where = specifiers.attribute(default=None, kw_only=True)


class Operation(_Placed):
    """Declares an op. Its annotated fields are its operands, results, attributes, regions and successors.

    The class keywords are `dialect`, `name`, `traits`, `format`, `directives` and `extension`. All but `name` are
    inherited, so a class with no name is a base for a family of ops. A subclass of a named op that has no name of
    its own is a view of it, for `register_operation`.
    """

    default_dialect: ClassVar[str] = ""
    """In the custom syntax, ops of this dialect need no prefix inside this op."""
    prints_from_signature: ClassVar[bool] = False
    """A promise that `print_custom` reads only attributes, types and names, to print faster.

    The names are those of operands, successors and the regions' arguments. A region may only go to `print_region`.
    """
    parses_any_sizes: ClassVar[bool] = False
    """A promise that `parse_custom` passes shaped types on without a look at their sizes, to read faster."""
    infers_from_signature: ClassVar[bool] = False
    """A promise that `infer_result_types` reads only attributes and the types of operands, to build faster."""
    holds_constants: ClassVar[bool] = False
    """Whether constants stay inside this op, where otherwise they move up to the closest isolated one."""
    takes_properties: ClassVar[bool] = True
    """Off for an op that is defined at run time: `<{...}>` on it is an error, where otherwise it would be dropped."""

    _fields: ClassVar[dict[str, Field]] = {}
    _format: ClassVar[str | None] = None
    _directives: ClassVar[tuple[type[Directive], ...]] = ()
    _extension: ClassVar[Extension | None] = None
    _canonicalizations: ClassVar[list[Any]]
    _may_be_terminator = _may_lack_terminator = False

    def __init_subclass__(
        cls,
        *,
        dialect: type[Dialect] | None = None,
        name: str | None = None,
        traits: Sequence[type[OpTrait] | OpTrait] = (),
        format: str | None = None,
        directives: Sequence[type[Directive]] = (),
        extension: Extension | None = None,
    ) -> None:
        if name is None and cls._spec is not None:
            refuse_hooks_in_view(cls, _HOOKS)
            make_view_class(cls)
            return
        refuse_misnamed_hooks(cls, _HOOKS, _MISNOMERS, _KEYWORDS)
        # Only what is given is set, so that one base does not hide what a later one declares.
        for key, given in (("_dialect", dialect), ("_extension", extension), ("_format", format)):
            if given is not None:
                setattr(cls, key, given)
        cls._directives = (*directives, *[each for base in cls.__bases__ for each in getattr(base, "_directives", ())])
        try:
            _declare_traits(cls, traits)
            _declare_fields(cls)
            if name is not None:
                _declare_op(cls, name)
        except DeclarationError:
            raise
        except TypeError as error:
            raise DeclarationError(cls, str(error)) from None

    if not TYPE_CHECKING:

        def __init__(self, *arguments, **keywords):
            """The generated builder. It takes this method's place in classes that have no constructor of their own."""
            kind = type(self)
            if kind._spec is None:
                raise TypeError(f"{kind.__name__} has no name, so it is a base class and not an op")
            if vars(kind).get("__init__") is Operation.__init__:
                kind.__init__ = kind._spec.builder
            kind._spec.builder(self, *arguments, **keywords)

    def build(self, *arguments: Any, **keywords: Any) -> None:
        """The generated builder, for a hand-written `__init__` to call."""
        if vars(kind := type(self)).get("build") is Operation.build:
            setattr(kind, "build", kind._spec.builder)  # noqa: B010 (it spares later calls this one)
        self._spec.builder(self, *arguments, **keywords)

    @classmethod
    def required_result_count(cls) -> int:
        """How many results every such op has, at least."""
        return int(cls._spec.results.fixed_count)

    @classmethod
    def fixed_operand_fields(cls) -> Sequence[str] | None:
        """The accessors of the operands, in order; None if their number varies."""
        operands = cls._spec.operands
        return None if operands.variable else [field.python_name for field in operands.fields]

    @classmethod
    def factory(
        cls, attributes: Mapping[str, Attribute], context: Context
    ) -> Callable[[list[Value], Sequence[Type]], Self]:
        """For generated patterns: `create` with the attributes settled, as a function of raw operands and types."""
        complete = {name: attribute._raw for name, attribute in attributes.items()}
        cls._spec.add_defaults(complete, context)
        return op_factory(cls, attribute_set(context, complete))

    def operand_group(self, field: str, index: int) -> OpOperandList[Value]:
        """One list of an `OperandGroups` field, without making the others."""
        layout, declared = self._spec.operands, self._fields[field]
        sizes = DenseI32ArrayAttr(self._attrs[str(declared.options.sizes)])
        ends = sizes._context.cached(accumulate, dict[Attribute, list[int]])
        if sizes not in ends:
            ends[sizes] = list(accumulate(sizes.values))
        end = layout.span(self, layout.fields.index(declared)).start + ends[sizes][index]
        return OperandRange(self._raw, slice(end - sizes.values[index], end))

    @classmethod
    def constant_for(cls, attributes: Mapping[str, Attribute], type: Type) -> Attribute | None:
        """The result of a `ConstantLike` op with these attributes and this type, which may be unverified."""
        return attributes.get(_constant_attribute(cls._spec))

    def fold(self) -> Folded:
        """Simplifies the op without creating any. `operand.constant` is the value of a constant operand."""
        return None

    def verify_signature(self) -> None:
        """Checks attributes and types, and may read nothing else: it runs once for ops that share them."""

    def verify_invariants(self) -> None:
        """Checks anything, once the declaration holds and before the ops inside are verified."""

    def verify_region_invariants(self) -> None:
        """Checks anything, after the ops inside are verified."""

    def verify_symbol_uses(self) -> None:
        """Checks the symbols that the op refers to, after everything in their table is verified."""

    def infer_result_types(self) -> Sequence[Type]:
        """The result types, from operands and attributes. Raises `ValueError` if there are none that fit."""
        return self._spec.infer_for_builder(self._operands, self._attrs, self._attrs.context)  # type: ignore[no-any-return]

    def are_compatible_result_types(self, inferred: Sequence[Type], actual: Sequence[Type]) -> bool:
        """Whether the result types that the op has are acceptable for the inferred ones."""
        return inferred == actual

    def result_names(self) -> Sequence[str | None]:
        """The names to print the first results with. An unnamed result joins the group of the one before it.

        By default, an op with several result fields uses their names.
        """
        groups = self._spec.results.split(self)
        return [None if index else name for name, results in groups.items() for index in range(len(results))]

    def argument_names(self, region: Region) -> Mapping[BlockArgument, str]:
        """The names to print arguments of a region's blocks with."""
        return {}

    def effects(self) -> Iterable[Effect] | None:
        """The op's own effects, or None if they are unknown. By default, those that its traits and fields declare."""
        spec, traits = self._spec, [trait for trait in self._traits if isinstance(trait, HasEffects)]
        if not (traits or spec.declared_effects or self._is_effect_free):
            return attached_effects(self)
        return [effect for trait in traits for effect in trait.effects] + [
            Effect(kind, value)
            for field, kind in spec.declared_effects
            for value in spec.layouts[field.role].split(self)[field.name]
        ]

    def is_speculatable(self) -> bool | None:
        """Whether the op may run where the program would not have run it. None leaves that to its traits."""
        return None

    @classmethod
    def parse_custom(cls, parser: OpParser, state: OperationState) -> None:
        """Reads what follows the op's name into `state`."""
        if cls._format is None:
            raise parser.error("has no custom assembly form", state.position)
        cls._spec.format.parse(parser, state)

    def print_custom(self, printer: OpPrinter) -> None:
        """Writes what follows the op's name."""
        self._spec.format.print(printer, self)

    @classmethod
    def complete_region(cls, region: Region, location: RawLocation) -> None:
        """Adds the block and the terminator that the op's traits let its syntax leave out."""
        is_unseen, completed_by = end_watch(region)
        _complete_region(cls, region, location)
        if is_unseen and completed_by is None:  # the parser's fast path can do this too
            watch(region, partial(_complete_region, cls))

    def shows_terminator(self, region: Region) -> bool:
        """Whether the custom syntax must print the region's terminator."""
        last = None if region._first is None else region._first._last
        return (
            last is None
            or not self.has_trait(ImplicitTerminator)
            or bool(last._operands or last._attrs or last._results)
        )


def _complete_region(cls: type[Operation], region: Region, location: RawLocation) -> None:
    if region._first is None and cls.has_trait(SingleBlock):
        Block(region._context)._link(region, None)
    block, context = region._last, region._context
    if block is None or (block._last and block._last._is_terminator) or not cls.has_trait(ImplicitTerminator):
        return
    kind = context._operation_class(next(trait.name for trait in cls._traits if isinstance(trait, ImplicitTerminator)))
    signature = context._caches.get((_complete_region, kind))
    if signature is None:
        attributes: dict[str, Attribute] = {}
        kind._spec.add_defaults(attributes, context)
        key = [kind, attribute_set(context, attributes), kind._spec.regions.fixed_count, 0, 0]
        signature = context._caches[_complete_region, kind] = signature_for(key)
    terminator = insert_like(signature, (), location, block)
    if count := kind._spec.regions.fixed_count:
        add_regions(terminator, new_regions(context, count))
        for inner in terminator._regions if issubclass(kind, Operation) else ():
            kind.complete_region(inner, location)  # type: ignore[attr-defined]
    edit.notify_inserted([terminator])


def _declare_traits(cls: type[Operation], declared: Sequence[type[OpTrait] | OpTrait]) -> None:
    inherited = [trait for base in reversed(cls.__mro__[1:]) for trait in vars(base).get("_traits", ())]
    traits: dict[object, OpTrait] = {}

    def add(given: type[OpTrait] | OpTrait) -> None:
        trait = given() if isinstance(given, type) and issubclass(given, OpTrait) else given
        if not isinstance(trait, OpTrait):
            raise TypeError(f"{trait!r} is not a trait")
        for implied in trait.implies:
            add(implied)
        traits[trait if isinstance(trait, HasEffects) else type(trait)] = trait
        for flag, value in trait._flags.items():
            setattr(cls, flag, value)

    for trait in (*inherited, *declared):
        add(trait)
    cls._traits = tuple(traits.values())
    cls._trait_classes = frozenset([base for trait in cls._traits for base in type(trait).__mro__])


def _declare_fields(cls: type[Operation]) -> None:
    fields = {
        name: field for base in reversed(cls.__mro__[1:]) for name, field in vars(base).get("_fields", {}).items()
    }
    for name, annotation in own_annotations(cls).items():
        if name in RESERVED_NAMES:
            raise TypeError(f"a field cannot be called '{name}'; call it '{name}_', which is '{name}' in the IR")
        try:
            fields[name] = Field(name, annotation, vars(cls).get(name, REQUIRED))
        except TypeError as error:
            raise TypeError(f"in the field '{name}', {error}") from None
    cls._fields = fields


def _declare_op(cls: type[Operation], name: str) -> None:
    dialect = cls._dialect
    if dialect is None:
        raise TypeError("an op needs a dialect: derive it from `YourDialect.Operation`, or pass `dialect=`")
    cls.OPERATION_NAME = f"{dialect.DIALECT_NAMESPACE}.{name}"
    fields, below = list(cls._fields.values()), cls.__mro__[: cls.__mro__.index(Operation)]
    overridden = {name for base in below for name in vars(base).keys() & _OVERRIDABLE}
    overrides = overridden.__contains__
    spec = cls._spec = OpSpec(cls, fields, overrides)
    if cls._format is None and overrides("print_custom") != overrides("parse_custom"):
        raise TypeError("parse_custom and print_custom go together")
    if overrides("constant_for"):
        cls._constant_of = staticmethod(lambda attrs, type: getattr(cls.constant_for(attrs, type), "_raw", None))
    elif cls._is_constant:
        value_name = _constant_attribute(spec)
        cls._constant_of = staticmethod(lambda attrs, type: attrs.get(value_name))
    if cls._is_constant and spec.operands.fields:
        raise TypeError("a ConstantLike op has no operands")
    cls._inherent = frozenset([field.name for field in spec.attributes] + spec.size_attributes)
    cls._names_results = overrides("result_names") or len(spec.results.fields) > 1
    cls._is_effect_free = cls._is_effect_free and not overrides("effects")
    cls._is_removable = cls._is_effect_free and not (cls._is_terminator or cls.has_trait(Symbol))
    kinds = cls._effect_kinds = None if overrides("effects") else _declared_effect_kinds(cls)
    always_writes = kinds is ALL_KINDS or not (kinds is None or kinds <= ONLY_READS or EffectKind.ALLOCATE in kinds)
    cls._is_never_dead = not cls._is_removable and (always_writes or cls._may_be_terminator or cls.has_trait(Symbol))
    cls._uses_symbols = spec.has_symbol_uses
    cls._canonicalizations = []
    for field in fields:
        if field.role is Role.ATTRIBUTE:
            setattr(cls, field.python_name, attribute_property(field))
            TYPES.watch(cls, field.python_name)
        else:
            layout = spec.layouts[field.role]
            setattr(cls, field.python_name, item_property(layout, layout.fields.index(field)))
            if field.role in (Role.OPERAND, Role.RESULT):
                VALUES.watch(cls, field.python_name)
            if field.options.sizes is not None and not hasattr(cls, field.options.sizes):
                setattr(cls, field.options.sizes, sizes_property(field.options.sizes))
    below = cls.__mro__[: cls.__mro__.index(GenericOperation)]
    hidden = {name for base in below for name in _GENERIC_NAMES.intersection(vars(base))}
    if len(spec.results.fields) == 1 and not spec.results.variable:
        hidden.discard("result")
    cls._hides_generic_names = bool(hidden - {"create", "parse", "has_trait", "operation"})
    setattr(cls, "operation", GenericOperation.operation if cls._hides_generic_names else _ITSELF)  # noqa: B010
    positional = [field for field in fields if is_parameter(field) and not field.options.kw_only]
    match_args = tuple([field.python_name for field in sorted(positional, key=lambda field: not is_required(field))])
    setattr(cls, "__match_args__", match_args)  # noqa: B010 (type checkers forbid the assignment)
    if cls.__dictoffset__ or cls.__basicsize__ != GenericOperation.__basicsize__:
        raise TypeError("an op has no state of its own, so each of its bases needs `__slots__ = ()`")
    _prepare_builder(cls)
    table = dialect._operations if cls._extension is None else cls._extension._operations
    if cls.OPERATION_NAME in table and not is_redeclaration(table[cls.OPERATION_NAME], cls):
        raise TypeError(f"'{cls.OPERATION_NAME}' is declared already, as {table[cls.OPERATION_NAME].__qualname__}")
    earlier, table[cls.OPERATION_NAME] = table.get(cls.OPERATION_NAME), cls
    Definitions.changes += 1
    if cls.__name__ not in ("Operation", "Type", "Attribute"):
        setattr(dialect, cls.__name__, cls)  # for `context.dialects.arith.AddFOp`
    for context in list(LIVE_CONTEXTS) if earlier else ():  # a notebook's cell has run again
        if context._operation_classes.get(cls.OPERATION_NAME) is earlier:
            context._operation_classes[cls.OPERATION_NAME] = cls


def _declared_effect_kinds(cls: type[Operation]) -> frozenset[EffectKind] | None:
    """The kinds of the default `effects`; None if they depend on the length of a field."""
    traits, declared = [trait for trait in cls._traits if isinstance(trait, HasEffects)], cls._spec.declared_effects
    if cls._is_effect_free or not (traits or declared):
        return frozenset() if cls._is_effect_free or cls._has_recursive_effects else ALL_KINDS
    if any(field.arity is not Arity.ONE for field, _ in declared):
        return None
    return frozenset([effect.kind for trait in traits for effect in trait.effects] + [kind for _, kind in declared])


def _constant_attribute(spec: OpSpec) -> str:
    """The name of the attribute that is the result of a `ConstantLike` op."""
    names = [field.name for field in spec.attributes]
    required = [field.name for field in spec.attributes if not field.may_be_absent]
    candidates = ["value"] if "value" in names else required or names
    if len(candidates) != 1:
        raise TypeError("a ConstantLike op needs one attribute that is its value, or else the method `constant_for`")
    return candidates[0]


def _prepare_builder(cls: type[Operation]) -> None:
    """A generated builder takes the place of these methods at first use, except where another op inherits them."""
    named_bases: list[Any] = [base for base in cls.__mro__[1:] if vars(base).get("_spec")]
    for name in ("__init__", "build"):
        shared = vars(Operation)[name]
        for base in named_bases:
            method = vars(base).get(name)
            if method is shared or method is vars(base._spec).get("builder", shared):
                delattr(base, name)
        if getattr(cls, name) is shared:
            setattr(cls, name, shared)
