"""Copying an op that is about to be replaced."""

from typing import TypeVar

from dialecta.ir import Operation

_Op = TypeVar("_Op", bound=Operation)


def moved_copy(op: _Op) -> _Op:
    """A copy that takes the blocks of `op`. To copy those too would make rewriting a nest of such ops quadratic."""
    copy = op.clone(with_regions=False)
    for old, new in zip(op.regions, copy.regions, strict=True):
        old.move_blocks_to(new)
    return copy
