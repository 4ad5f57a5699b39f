"""Ops of one kind inside each other."""

from typing import TypeVar

from dialecta.ir import Operation

_Op = TypeVar("_Op", bound=Operation)


def innermost_ops(root: Operation, kind: type[_Op]) -> list[_Op]:
    """The ops of that kind inside `root` that hold no other."""
    ops = list(root.walk(op_class=kind))
    outer = {op.parent_of_type(kind) for op in ops}
    return [op for op in ops if op not in outer]
