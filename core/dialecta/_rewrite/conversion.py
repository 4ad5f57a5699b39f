"""Dialect conversion: rewrites the ops that a target calls illegal, and their types with them.

Each rewrite takes effect at once, and casts bridge old and new types until the end. A pattern must therefore
decide whether it matches before it changes anything. If the conversion fails, the IR is put back as it was.
"""

from __future__ import annotations

import enum
from collections.abc import Sequence
from typing import Any

from dialecta._ir import edit
from dialecta._ir.ambient import Ambient, DefinitionScope
from dialecta._ir.creation import with_operands
from dialecta._ir.module import Module
from dialecta._ir.operation import Operation
from dialecta._ir.uses import drop_references, move_uses, replace_uses
from dialecta._ir.values import Value, as_values
from dialecta._ir.walk import pre_order
from dialecta._rewrite.applicator import Applicator
from dialecta._rewrite.conversion_casts import Casts
from dialecta._rewrite.conversion_rewriter import ConversionPatternRewriter
from dialecta._rewrite.conversion_target import ConversionTarget, TypeConverter
from dialecta._rewrite.folding import materialize, run_folds
from dialecta._rewrite.patterns import ConversionPattern, FrozenRewritePatternSet, NoMatchError, Pattern
from dialecta._support.collector import PausedCollector
from dialecta._support.diagnostics import DiagnosticError

# An op that descends from this many rewrites of one op is taken for the sign of a loop.
_LONGEST_LINEAGE = 64
_MOST_FOLDS_IN_PLACE = 10
_FOLD = Pattern("fold", Operation, lambda op: None)

Lineage = tuple[tuple[str, Pattern], ...]
"""The ops that an op descends from, by name, each with the pattern that rewrote it."""


class DialectConversionFoldingMode(enum.Enum):
    """When the driver tries to fold an op that is not legal."""

    NEVER = 0
    BEFORE_PATTERNS = 1
    AFTER_PATTERNS = 2


class ConversionConfig:
    """How a conversion runs. Without `build_materializations`, casts stay where old and new types meet."""

    def __init__(self) -> None:
        self.folding_mode = DialectConversionFoldingMode.BEFORE_PATTERNS
        self.build_materializations = True
        self.restore_on_failure = True
        """Off, it saves a copy of the IR, as a pass may: the IR of a failed pass is not used again."""


class _Converter(Applicator):
    def __init__(
        self, ambient: Ambient, patterns: FrozenRewritePatternSet, target: ConversionTarget, config: ConversionConfig
    ) -> None:
        super().__init__(ambient, patterns)
        self._target, self._config = target, config
        self._casts = Casts(patterns._context)
        self._rewriters: dict[TypeConverter, ConversionPatternRewriter] = {}
        self._converter: TypeConverter | None = None  # of the pattern that is running
        self._inserted: list[Operation] = []
        self._waiting: set[Operation] = set()
        self._reasons: list[tuple[Pattern, NoMatchError]] = []  # why patterns have not matched the current op

    def inserted(self, op: Operation) -> None:
        self._inserted.append(op)
        if self.outer is not None:
            self.outer.inserted(op)

    def replacing(self, op: Operation, values: Sequence[Value]) -> None:
        if self.outer is not None:
            self.outer.replacing(op, values)
        for old, new in zip(op._results, values, strict=True):
            if old._uses and new._type is not old._type:
                cast = self._casts.to_source([new], old, (op._attached_block(), op), self._converter)
                (move_uses if self.outer is None else replace_uses)(old, cast)

    def replace(self, op: Operation, value: Value) -> None:
        if value._owner is op:  # in a graph region
            raise op.error("depends on its own result")
        if self.outer is not None or op._regions or len(op._results) != 1:
            super().replace(op, value)
            return
        old = op._results[0]  # Tuned: as most ops end here, it spares the checks and the calls to this listener.
        if old._uses:
            move_uses(old, self._casts.to_source([value], old, (op._attached_block(), op), self._converter))
        self.erasing(op)
        drop_references(op)
        edit.destroy(op)

    def mismatched(self, pattern: Pattern, reason: NoMatchError) -> None:
        self._reasons.append((pattern, reason))

    def run(self, root: Operation, is_full: bool) -> None:
        target = self._target

        def descend(op: Operation) -> bool:
            return not (op.OPERATION_NAME in target._recursive and target.legality(op))

        ops = target._doubtful(pre_order(root, descend if target._recursive else None))
        if self._config.folding_mode is DialectConversionFoldingMode.BEFORE_PATTERNS:
            self._fold_input(ops, root)
        if failure := self._legalize(ops, (), is_full):
            raise self._error(*failure)
        self._ip._before = None
        self._casts.resolve(self._config.build_materializations)

    def _fold_input(self, ops: Sequence[Operation], root: Operation) -> None:
        """Each op folds against the operands that it was given, so none is replaced until all have folded."""
        replacements: list[tuple[Operation, Operation]] = []
        doomed = {root}
        for op in ops:
            if op._spec is not None and op._spec.folds and op not in doomed and not self._target.legality(op):
                holder = self._fold(op, ())
                if holder is not None and holder is not op:
                    replacements.append((op, holder))
                    doomed.update(pre_order(op) if op._regions else ())
        for op, holder in replacements:
            self._replace_with_held(op, holder)

    def _legalize(self, ops: Sequence[Operation], lineage: Lineage, is_full: bool) -> tuple[Operation, Lineage] | None:
        """Rewrites the ops, and then at once those that come of each. Returns the first that must not stay and does."""
        pending, waiting, inserted = [(op, lineage) for op in reversed(ops)], self._waiting, self._inserted
        waiting.update(ops)
        while pending:
            op, lineage = pending.pop()
            waiting.discard(op)
            if type(op)._is_erased or op in self._casts.made or (legality := self._target.legality(op)):
                continue
            start, name = len(inserted), op.OPERATION_NAME
            self._reasons.clear()
            step = self._rewrite(op, lineage) if len(lineage) < _LONGEST_LINEAGE and op._block is not None else None
            if step is not None:
                if touched := self._target._doubtful([*inserted[start:], op]):
                    fresh = [new for new in dict.fromkeys(touched) if new not in waiting]
                    pending += [(new, (*lineage, (name, step))) for new in reversed(fresh)]
                    waiting.update(fresh)
            elif is_full or legality is False:
                return op, lineage
        return None

    def _rewrite(self, op: Operation, lineage: Lineage) -> Pattern | None:
        """The pattern that has rewritten the op, which is `_FOLD` for a fold."""
        mode = self._config.folding_mode
        if mode is DialectConversionFoldingMode.BEFORE_PATTERNS and lineage and self._replace_with_fold(op, lineage):
            return _FOLD
        for pattern in self._patterns.candidates(op):
            if isinstance(pattern, ConversionPattern):
                try:
                    if self._convert(op, pattern):
                        return pattern
                except NoMatchError as reason:
                    self.mismatched(pattern, reason)
            else:
                self._converter = None
                if self.apply(op, (pattern,)):
                    return pattern
        if mode is DialectConversionFoldingMode.AFTER_PATTERNS and self._replace_with_fold(op, lineage):
            return _FOLD
        return None

    def _replace_with_fold(self, op: Operation, lineage: Lineage) -> bool:
        holder = self._fold(op, lineage)
        return holder is op or (holder is not None and self._replace_with_held(op, holder))

    def _replace_with_held(self, op: Operation, holder: Operation) -> bool:
        values = list(holder._operands)
        edit.erase(holder)
        if any(value._owner is op for value in values):  # in a graph region, folds may form a cycle
            return False
        self._converter = None
        edit.replace(op, values)
        return True

    def _fold(self, op: Operation, lineage: Lineage) -> Operation | None:
        """A holder of the values that the op folds to, the op itself if it has only changed in place, or None.

        A fold counts only if its constants can be made legal. If not, all that was built for it is erased again.
        """
        items, has_changed = None if op._is_constant else run_folds(op), False
        if items is None:
            return None
        for _ in range(_MOST_FOLDS_IN_PLACE):
            if items is None or items:
                break
            items, has_changed = run_folds(op), True
        self._ip._before, self._ambient.location = op, op._loc
        start, values = len(self._inserted), materialize(op, items) if items else None
        if values is not None:
            holder, constants = self._casts.holder(values), self._inserted[start:]
            lineage += ((op.OPERATION_NAME, _FOLD),)
            ancestors = {name for name, _ in lineage}
            is_circular = any(new.OPERATION_NAME in ancestors and not self._target.legality(new) for new in constants)
            if not is_circular and self._legalize(constants, lineage, is_full=True) is None:
                return holder
            built = [new for new in dict.fromkeys(self._inserted[start:]) if not type(new)._is_erased]
            built += self._casts.of_results(built)
            edit.erase_together([holder, *[new for new in built if new._block is op._block]], [])
        return op if has_changed else None

    def _convert(self, op: Operation, pattern: ConversionPattern) -> bool:
        converter = self._converter = pattern.converter
        if converter not in self._rewriters:
            self._rewriters[converter] = ConversionPatternRewriter(self._casts, converter)
        rewriter = self._rewriters[converter]
        adaptor: Any
        if pattern.is_one_to_many:
            adaptor = [rewriter.converted(operand) for operand in op._operands]
        else:
            adaptor = with_operands(op, rewriter._converted_one_to_one(op._operands))
        self._ip._before, self._ambient.location = op, op._loc
        result: Any = pattern.function(op, adaptor, rewriter)
        if result is None or result is False:
            return False
        if result is not True:
            items = (result,) if isinstance(result, Value) else getattr(result, "_results", result)
            if len(items) == 1 and isinstance(items[0], Value):
                self.replace(op, items[0]._raw)
            elif all(isinstance(item, Value) or not isinstance(item, Sequence) for item in items):
                edit.replace(op, as_values(items))
            else:
                groups = [item if isinstance(item, Sequence) else [item] for item in items]
                rewriter.replace_op_with_multiple(op, groups)
        self.applied[pattern.name] += 1
        return True

    def _error(self, op: Operation, lineage: Lineage) -> DiagnosticError:
        marked = " that was explicitly marked illegal" * (self._target.legality(op) is False)
        error = op.error(f"failed to legalize operation '{op.OPERATION_NAME}'{marked}", prefix=False)
        if not op._attrs.context.print_op_on_diagnostic:  # `expected-error` tests do not know these notes
            return error
        reasons = {pattern: f": {reason}" for pattern, reason in self._reasons}
        notes = [
            f"the pattern '{pattern.name}' did not match{reasons.get(pattern, '')}"
            for pattern in self._patterns.candidates(op)
        ]
        if len(lineage) >= _LONGEST_LINEAGE:
            notes = ["the patterns keep rewriting it into ops that are not legal"]
        for note in notes or ["there is no pattern for it"]:
            error.note(note)
        for name, step in list(dict.fromkeys(reversed(lineage)))[:4]:
            error.note(
                f"it came from '{name}', through " + ("a fold" if step is _FOLD else f"the pattern '{step.name}'")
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
