"""The stages that the engine adds to every compilation."""

from typing import Any

from dialecta.passmanager import Phase, Stage

PARALLEL_RANGE = "dialecta.parallel_range"
"""On a function that runs the iterations from its first argument to its second, which may be split among threads.

The value is the least number of iterations for which that pays.
"""

CALLBACK = "dialecta.callback"
"""On a declaration that calls Python: the `name` of its function in `custom_calls`, and the `type` that this sees."""


def _checks(options: Any) -> str:
    return f"generate-runtime-verification{{checks={'all' if options.checked else 'shapes'} verbose-level=0}}"


CALLBACKS = Stage("builtin.module", Phase.IMPORT + 900, lambda options: "define-callbacks" * bool(options.custom_calls))
# Fusion assumes that sizes agree, and loses the ops that could say where they do not.
CHECKS = Stage("builtin.module", Phase.SCHEDULE - 1, _checks)
THREADS = Stage(["scf.forall", "scf.parallel"], Phase.BRANCHES - 200, "outline-parallel-loops")
