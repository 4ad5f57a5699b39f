"""Dialect conversion: rewrites the ops that a target calls illegal, and their types with them.

Each rewrite takes effect at once, and casts bridge old and new types until the end. A pattern must therefore
decide whether it matches before it changes anything. If the conversion fails, the IR is put back as it was.
"""

from __future__ import annotations

import enum
from collections.abc import Sequence
from typing import Any

from dialecta._declare.functions import FunctionOpInterface
from dialecta._ir import edit
from dialecta._ir.ambient import Ambient, DefinitionScope
from dialecta._ir.attributes import ArrayAttr, TypeAttr
from dialecta._ir.block import Block
from dialecta._ir.creation import with_operands
from dialecta._ir.lists import OpAttributeMap
from dialecta._ir.module import Module
from dialecta._ir.operation import Operation
from dialecta._ir.region import Region
from dialecta._ir.types import FunctionType, Type
from dialecta._ir.uses import replace_uses
from dialecta._ir.values import Value, as_values
from dialecta._ir.walk import pre_order
from dialecta._rewrite.applicator import Applicator
from dialecta._rewrite.conversion_casts import Casts
from dialecta._rewrite.conversion_target import ConversionTarget, TypeConverter
from dialecta._rewrite.folding import fold, materialize
from dialecta._rewrite.patterns import ConversionPattern, FrozenRewritePatternSet, Pattern, PatternRewriter
from dialecta._support.collector import PausedCollector
from dialecta._support.diagnostics import DiagnosticError

# An op that descends from this many rewrites of one op is taken for the sign of a loop.
_LONGEST_LINEAGE = 64


class DialectConversionFoldingMode(enum.Enum):
    NEVER = 0
    BEFORE_PATTERNS = 1
    AFTER_PATTERNS = 2


class ConversionConfig:
    def __init__(self) -> None:
        self.folding_mode = DialectConversionFoldingMode.BEFORE_PATTERNS
        self.build_materializations = True
        self.restore_on_failure = True
        """Off, it saves a copy of the IR, as a pass may: the IR of a failed pass is not used again."""


class NoMatchError(Exception):
    """A conversion pattern may raise this, before it has changed anything, to say why it does not apply."""


class ConversionPatternRewriter(PatternRewriter):
    def __init__(self, casts: Casts, converter: TypeConverter) -> None:
        self._casts = casts
        self.converter = converter

    def convert_type(self, type: Type) -> Type:
        """The pattern does not match if the type does not convert to exactly one."""
        converted = self.converter.convert_type(type)
        if converted is None:
            raise NoMatchError(f"the type '{type}' does not convert to one type")
        return converted

    def _groups(self, types: Sequence[Type], converter: TypeConverter) -> list[tuple[Type, ...]]:
        groups = []
        for type in types:
            if (group := converter.convert_to_types(type)) is None:
                raise NoMatchError(f"the type '{type}' has no conversion")
            groups.append(group)
        return groups

    def converted(self, value: Value) -> list[Value]:
        """What stands for `value` in the new types."""
        return self._casts.to_target(value._raw, self._groups([value._type], self.converter)[0], self.converter)

    def replace_op_with_multiple(self, op: Operation, groups: Sequence[Sequence[Value]]) -> None:
        """Replaces each result with any number of values."""
        at = (op._attached_block(), op._raw)
        pairs = zip(op._results, groups, strict=True)
        edit.replace(
            op._raw, [self._casts.to_source(as_values(group), old, at, self.converter) for old, group in pairs]
        )

    def convert_block_types(
        self, block: Block, groups: Sequence[Sequence[Type]] | None = None, converter: TypeConverter | None = None
    ) -> list[list[Value]]:
        """Gives the block arguments of the new types: these `groups`, or else converted ones. Returns them by group."""
        converter, old = converter or self.converter, list(block._arguments)
        groups = self._groups([argument._type for argument in old], converter) if groups is None else groups
        if [list(group) for group in groups] == [[argument._type] for argument in old]:
            return [[argument] for argument in old]
        first, new = block._first, []
        for argument, group in zip(old, groups, strict=True):
            new.append(as_values([block.add_argument(type, argument.location) for type in group]))
            replace_uses(argument, self._casts.to_source(new[-1], argument, (block, first), converter))
        block.erase_arguments(range(len(old)))
        return new

    def convert_region_types(self, region: Region, type_converter: TypeConverter | None = None) -> None:
        converter = type_converter or self.converter
        signatures = [self._groups([argument._type for argument in block._arguments], converter) for block in region]
        for block, groups in zip(region, signatures, strict=True):
            self.convert_block_types(block, groups, converter)

    def convert_function_signature(self, op: Operation) -> None:
        """Converts the type of a function and the arguments of its blocks, in place."""
        function, attributes = FunctionOpInterface.of(op), OpAttributeMap(op._raw)
        if function is None:
            raise NoMatchError(f"'{op.OPERATION_NAME}' is not a function")
        sides = [self._groups(types, self.converter) for types in (function.argument_types, function.result_types)]
        self.convert_region_types(op._regions[0])
        for name, groups in zip(("arg_attrs", "res_attrs"), sides, strict=True):
            if isinstance(entries := op._attrs.get(name), ArrayAttr):
                pairs = zip(entries._elements, groups, strict=True)
                attributes[name] = ArrayAttr.get([entry for entry, group in pairs for _ in group], entries._context)
        inputs, results = ([type for group in groups for type in group] for groups in sides)
        attributes["function_type"] = TypeAttr.get(FunctionType.get(inputs, results, op._attrs.context))


class _Converter(Applicator):
    def __init__(
        self, ambient: Ambient, patterns: FrozenRewritePatternSet, target: ConversionTarget, config: ConversionConfig
    ) -> None:
        super().__init__(ambient, patterns)
        self._target, self._config = target, config
        self._casts = Casts(patterns._context)
        self._converter: TypeConverter | None = None  # of the pattern that is running
        self._touched: dict[Operation, None] = {}

    def inserted(self, op: Operation) -> None:
        self._touched[op] = None
        super().inserted(op)

    def replacing(self, op: Operation, values: Sequence[Value]) -> None:
        super().replacing(op, values)
        for old, new in zip(op._results, values, strict=True):
            if old._uses and new._type is not old._type:
                replace_uses(old, self._casts.to_source([new], old, (op._attached_block(), op), self._converter))

    def run(self, root: Operation, is_full: bool) -> None:
        target = self._target

        def descend(op: Operation) -> bool:
            return not (op.OPERATION_NAME in target._recursive and target.legality(op))

        pending: list[tuple[Operation, tuple[tuple[str, Pattern | None], ...]]]
        pending = [(op, ()) for op in reversed(list(pre_order(root, descend)))]
        while pending:
            op, lineage = pending.pop()
            if type(op)._is_erased or op in self._casts.made or (legality := target.legality(op)):
                continue
            self._touched, reasons, name = {}, list[str](), op.OPERATION_NAME
            if len(lineage) >= _LONGEST_LINEAGE:
                reasons.append("the patterns keep rewriting it into ops that are not legal")
            elif op._block is not None and (step := self._rewrite(op, reasons)) is not False:
                lineage += ((name, step),)
                pending += [(new, lineage) for new in reversed([*self._touched, op])]
                continue
            if is_full or legality is False:
                raise _failure(op, legality is False, reasons, lineage)
        self._ip._before = None
        self._casts.resolve(self._config.build_materializations)

    def _rewrite(self, op: Operation, reasons: list[str]) -> Any:
        """The pattern that has rewritten the op, None for a fold, or False."""
        mode, self._converter = self._config.folding_mode, None
        if mode is DialectConversionFoldingMode.BEFORE_PATTERNS and self._fold(op):
            return None
        for pattern in self._patterns.candidates(op):
            try:
                if self._apply_one(op, pattern):
                    return pattern
                reasons.append(f"the pattern '{pattern.name}' did not match")
            except NoMatchError as error:
                reasons.append(f"the pattern '{pattern.name}' did not match: {error}")
        return None if mode is DialectConversionFoldingMode.AFTER_PATTERNS and self._fold(op) else False

    def _fold(self, op: Operation) -> bool:
        """Only a fold whose constants can be legal counts: it must not make matters worse."""
        items = None if op._is_constant else fold(op)
        if not items:
            return items is not None
        self._ip._before, self._ambient.location = op, op._loc
        values = materialize(op, items)
        constants = list(self._touched)
        if values is not None and all(
            self._target.legality(new) or self._patterns.candidates(new) for new in constants
        ):
            edit.replace(op, values)
            return True
        for constant in constants if values is not None else ():
            edit.erase(constant)
        return False

    def _apply_one(self, op: Operation, pattern: Pattern) -> bool:
        if not isinstance(pattern, ConversionPattern):
            return self.apply(op, [pattern]) is not None
        self._converter = pattern.converter
        rewriter = ConversionPatternRewriter(self._casts, pattern.converter)
        groups = [rewriter.converted(operand) for operand in op._operands]
        if not pattern.is_one_to_many and any(len(group) != 1 for group in groups):
            raise NoMatchError("an operand converts to several values or to none, and it is not one-to-many")
        self._ip._before, self._ambient.location = op, op._loc
        adaptor = groups if pattern.is_one_to_many else _adaptor(op, [group[0] for group in groups])
        result: Any = pattern.function(op, adaptor, rewriter)
        if result is None or result is False:
            return False
        if result is not True:
            items = [result] if isinstance(result, Value) else getattr(result, "_results", result)
            if any(isinstance(item, Sequence) for item in items):
                rewriter.replace_op_with_multiple(
                    op, [item if isinstance(item, Sequence) else [item] for item in items]
                )
            else:
                edit.replace(op, as_values(items))
        self.applied[pattern.name] += 1
        return True


def _adaptor(op: Operation, operands: list[Value]) -> Operation:
    """An op of the same class whose operands are the converted ones. It is in no block, and uses nothing."""
    return with_operands(op, operands)


def _failure(
    op: Operation, is_illegal: bool, reasons: Sequence[str], lineage: Sequence[tuple[str, Pattern | None]]
) -> DiagnosticError:
    marked = " that was explicitly marked illegal" * is_illegal
    error = op.error(f"failed to legalize operation '{op.OPERATION_NAME}'{marked}", prefix=False)
    if op._attrs.context.print_op_on_diagnostic:  # `expected-error` tests do not know these notes
        for reason in reasons or ["there is no pattern for it"]:
            error.note(reason)
        for name, pattern in list(dict.fromkeys(reversed(lineage)))[:4]:
            error.note(
                f"it came from '{name}', through " + ("a fold" if pattern is None else f"the pattern '{pattern.name}'")
            )
    return error


def convert(
    op: Operation,
    target: ConversionTarget,
    patterns: FrozenRewritePatternSet,
    config: ConversionConfig | None = None,
    *,
    is_full: bool = False,
) -> None:
    """For a pass: raises the `DiagnosticError` of the op that stays illegal."""
    root, config = op._raw, config or ConversionConfig()
    backup = root.clone(False) if config.restore_on_failure else None
    try:
        with DefinitionScope(root._attrs.context) as ambient, PausedCollector():
            with _Converter(ambient, patterns, target, config) as converter:
                converter.run(root, is_full)
    except Exception as error:
        if backup is not None and not type(root)._is_erased:
            if isinstance(error, DiagnosticError):
                root._attrs.context._describe_op(error)
            edit.replace_contents(root, backup)
        raise
    finally:
        if backup is not None:
            edit.erase(backup)


def apply_partial_conversion(
    op: Operation | Module,
    target: ConversionTarget,
    set: FrozenRewritePatternSet,
    config: ConversionConfig | None = None,
) -> None:
    """Converts what it can, and fails only for an op that the target calls illegal."""
    root = op._op if isinstance(op, Module) else op
    with root._attrs.context._capturing("partial conversion failed"):
        convert(root, target, set, config)


def apply_full_conversion(
    op: Operation | Module,
    target: ConversionTarget,
    set: FrozenRewritePatternSet,
    config: ConversionConfig | None = None,
) -> None:
    """Fails unless the target calls every op legal in the end."""
    root = op._op if isinstance(op, Module) else op
    with root._attrs.context._capturing("full conversion failed"):
        convert(root, target, set, config, is_full=True)
