"""The dialect, and the attributes that it puts on other ops."""

from pathlib import Path

from dialecta.dialects import ext
from dialecta.ir import Attribute, DiagnosticError, Operation, StringAttr, SymbolRefAttr, SymbolTable, UnitAttr

WITH_NAMED_SEQUENCE = "transform.with_named_sequence"
TARGET_TAG = "transform.target_tag"
CONSUMED = "transform.consumed"
READONLY = "transform.readonly"
SILENCE_TRACKING_FAILURES = "transform.silence_tracking_failures"


class Transform(ext.Dialect, name="transform"):
    """Scripts that transform other IR, which is called the payload."""

    @classmethod
    def explain_missing_operation(cls, name: str) -> str | None:
        is_upstream = name.partition(".")[2] in Path(__file__).with_name("upstream_ops.txt").read_text().split()
        return "MLIR 22 has this op, but no installed plugin implements it" if is_upstream else None

    @classmethod
    def verify_attribute(cls, op: Operation, name: str, value: Attribute) -> None:
        if name == WITH_NAMED_SEQUENCE:
            if not op.has_trait(ext.IsSymbolTable):
                problem = f'"{name}" attribute can only be attached to operations with symbol tables'
                raise DiagnosticError(op.location, problem)
            _verify_no_recursion(op)
        elif name == TARGET_TAG:
            if not isinstance(value, StringAttr):
                raise op.error(f'"{name}" attribute must be a string', prefix=False)
        elif name not in (CONSUMED, READONLY, SILENCE_TRACKING_FAILURES):
            raise DiagnosticError(op.location, f'unknown attribute: "{name}"')
        elif not isinstance(value, UnitAttr):
            raise op.error(f'"{name}" must be a unit attribute', prefix=False)


def _included_by(sequence: Operation) -> list[Operation]:
    """Assumes nothing of the ops, which have not been verified yet."""
    targets = [(op, op.attributes.get("target")) for op in sequence.walk() if op.name == "transform.include"]
    found = [SymbolTable.lookup_nearest(op, target) for op, target in targets if isinstance(target, SymbolRefAttr)]
    return [callee for callee in found if callee is not None]


def _verify_no_recursion(table: Operation) -> None:
    sequences = [op.opview for op in table.walk() if op.name == "transform.named_sequence"]
    finished: set[Operation] = set()
    path: dict[Operation, list[Operation]] = {table: sequences[::-1]}  # with what is left to visit from each
    while path:
        caller, callees = next(reversed(path.items()))
        if not callees:
            finished.add(caller)
            path.popitem()
        elif (callee := callees.pop()) in path:
            first, *others = reversed(list(path)[list(path).index(callee) :])
            error = DiagnosticError(first.location, "recursion not allowed in named sequences")
            for other in others:
                error.note("operation on recursion stack", other.location)
            raise error
        elif callee not in finished:
            path[callee] = _included_by(callee)[::-1]
