"""Writes the rewrite of a pattern as a function."""

from collections.abc import Callable, Sequence

from dialect_pdl.decision_tree import Action
from dialect_pdl.entity_ops import OperationOp, ResultOp, ResultsOp, TypeOp, TypesOp, can_infer_types
from dialect_pdl.pattern_op import PatternOp
from dialect_pdl.plan import Plan, constant_of, is_range, kind_of, results_template
from dialect_pdl.program import Program
from dialect_pdl.rewrite_ops import ApplyNativeRewriteOp, EraseOp, RangeOp, ReplaceOp, RewriteOp
from dialecta.ir import DiagnosticError, Operation, Value


class RewriteWriter:
    def __init__(
        self,
        pattern: PatternOp,
        plan: Plan,
        program: Program,
        native: Callable[[ApplyNativeRewriteOp | RewriteOp], str],
    ) -> None:
        self._pattern, self._plan, self._program, self._native = pattern, plan, program, native
        self._inputs = dict.fromkeys(plan.matched_ops[:1])
        self._names: dict[Value, str] = {}
        self._lines: list[str] = []

    def write(self) -> Action:
        rewrite, constant = self._pattern.rewrite, self._program.constant
        ops = [rewrite] if rewrite.name is not None else list(rewrite.body)
        creates = any(isinstance(op, OperationOp | ApplyNativeRewriteOp | RewriteOp) for op in ops)
        if creates and len(self._plan.matched_ops) > 1:
            self._inputs = dict.fromkeys(self._plan.matched_ops)
            self._lines.append(f"fuse_locations({', '.join([place.name for place in self._inputs])})")
        for op in ops:
            self._statement(op)
        body = [
            "try:",
            *[f"    {line}" for line in [*self._lines, "return True"]],
            "except (ValueError, IndexError, RuntimeError) as error:",
            f"    raise DiagnosticError({constant(rewrite.location)}, f'the rewrite failed: {{error}}') from error",
        ]
        name = self._program.fresh("rewrite")
        self._program.add_function(name, [place.name for place in self._inputs], body)
        return Action(name, list(self._inputs))

    def _is_known(self, value: Value) -> bool:
        return value in self._names or value in self._plan.bound

    def _name(self, value: Value) -> str:
        if value in self._names:
            return self._names[value]
        if value not in self._plan.bound:
            raise DiagnosticError(value.location, "nothing gives this type, and it cannot be inferred where it is used")
        place = self._plan.bound[value]
        self._inputs[place] = None
        return place.name

    def _flat(self, values: Sequence[Value]) -> str:
        return f"({''.join(['*' * is_range(value) + self._name(value) + ', ' for value in values])})"

    def _define(self, values: Sequence[Value], expression: str, *, unpack: bool = False) -> None:
        self._names.update({value: self._program.fresh("r") for value in values})
        targets = ", ".join([self._names[value] for value in values])
        self._lines.append(f"{f'[{targets}]' if unpack else targets} = {expression}")

    def _statement(self, op: Operation) -> None:
        if (constant := constant_of(op)) is not None:
            self._names[op.results[0]] = self._program.constant(constant)
        elif isinstance(op, OperationOp):
            self._create(op)
        elif isinstance(op, ResultOp):
            self._define(op.results, f"{self._name(op.parent_)}.results[{op.index.unsigned}]")
        elif isinstance(op, ResultsOp):
            self._define(op.results, f"required({results_template(op).format(self._name(op.parent_))})")
        elif isinstance(op, RangeOp):
            self._define(op.results, self._flat(op.arguments))
        elif isinstance(op, EraseOp):
            self._lines.append(f"{self._name(op.opValue)}.erase()")
        elif isinstance(op, ReplaceOp):
            new = self._flat(op.replValues) if op.replOperation is None else self._name(op.replOperation)
            self._lines.append(f"{self._name(op.opValue)}.replace_with({new})")
        elif isinstance(op, ApplyNativeRewriteOp | RewriteOp):
            call = f"{self._native(op)}.must_succeed({', '.join(map(self._name, op.operands))})"
            self._define(op.results, call, unpack=True)
        elif not isinstance(op, TypeOp | TypesOp):
            raise op.error("cannot be part of a rewrite")

    def _create(self, op: OperationOp) -> None:
        self._define(op.results, self._creation(op))
        for index, type in enumerate(op.typeValues):
            if not self._is_known(type):
                self._define([type], _types_of(op, index).format(self._names[op.op]))

    def _result_types(self, op: OperationOp) -> str | None:
        """None if the op is to infer them."""
        kind = kind_of(op)
        if not (op.typeValues and all(map(self._is_known, op.typeValues))):
            if isinstance(kind, type) and can_infer_types(kind, op.context):
                return None
            if op.replaced is not None:
                return f"{self._name(op.replaced)}.results.types"
        return self._flat(op.typeValues)

    def _creation(self, op: OperationOp) -> str:
        assert op.opName is not None
        constant, kind = self._program.constant, kind_of(op)
        operands, types = self._flat(op.operandValues), self._result_types(op)
        fixed = {key: constant_of(value.owner) for key, value in op.named_attributes}
        if isinstance(kind, type) and types is not None and None not in fixed.values():
            return f"{constant(kind.factory(fixed, op.context))}([*{operands}], {types})"
        attributes = ", ".join([f"{constant(key)}: {self._name(value)}" for key, value in op.named_attributes])
        return (
            f"Operation.create({constant(op.opName.value)}, {types}, {operands}, {{{attributes}}}, "
            f"infer_type={types is None})"
        )


def _types_of(op: OperationOp, index: int) -> str:
    """How to read from the new op a type, or a range of them, that the pattern left open."""
    ranges = [position for position, type in enumerate(op.typeValues) if is_range(type)]
    if not ranges or index < ranges[0]:
        return f"{{0}}.results[{index}].type"
    values = f"group({{0}}, 'result', {index}, {len(op.typeValues)}, {ranges[0] if len(ranges) == 1 else -1})"
    return (
        f"tuple([value.type for value in required({values})])" if index in ranges else f"required(only({values})).type"
    )
