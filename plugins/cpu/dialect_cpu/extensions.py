"""The stages through which `compile_module` schedules linalg on tensors."""

from typing import Any

from dialecta.passmanager import Phase, Stage


def _on_tensors(options: Any) -> str:
    return f"linalg-decompose-ops,cpu-fuse,cpu-tile{{threads={options.threads}}}" * bool(options.optimize)


ON_TENSORS = Stage("builtin.tensor", Phase.SCHEDULE + 500, _on_tensors)
ON_BUFFERS = Stage(["linalg", "memref.copy"], Phase.LOOPS, lambda options: "cpu-vectorize" * options.optimize)
