"""Stages: the steps from which the pipeline to machine code is assembled."""

from __future__ import annotations

import enum
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from dialecta._ir.ambient import resolve_context
from dialecta._ir.context import Context
from dialecta._ir.operation import Operation
from dialecta._ir.registry import STAGES, DialectRegistry
from dialecta._ir.walk import pre_order

_MOST_RUNS = 8  # of one stage; more are the sign of stages that undo each other


class Phase(enum.IntEnum):
    """The landmarks in the order of stages. A stage may take any number between them, such as `Phase.LOOPS - 10`."""

    IMPORT = 1000
    """A model's or a language's own ops become standard ones, on tensors or below."""
    SCHEDULE = 2000
    """Ops on tensors are fused, tiled and vectorized."""
    BUFFERS = 3000
    """Tensors become memrefs."""
    LOOPS = 4000
    """Ops on whole buffers become loops over scalars and vectors."""
    BRANCHES = 5000
    """Structured control flow becomes branches."""
    LLVM = 6000
    """All that is left becomes the llvm dialect."""


class Stage:
    """A pipeline that runs, in its turn, on a module that mentions one of its `triggers`.

    A trigger is a dialect ("scf"), an op ("memref.alloca_scope") or a kind of type ("builtin.tensor"), and is the name
    of the stage's entry point. `pipeline` is the text of passes for the module, or a function that makes the text from
    the options of the compilation.
    """

    def __init__(self, triggers: str | Sequence[str], order: int, pipeline: str | Callable[[Any], str]) -> None:
        self.triggers = (triggers,) if isinstance(triggers, str) else tuple(triggers)
        self.order, self._pipeline = order, pipeline

    def pipeline(self, options: Any) -> str:
        """The text of its passes, which may be empty."""
        return self._pipeline if isinstance(self._pipeline, str) else self._pipeline(options)

    def load(self, context: Context | None = None) -> None:
        """Adds a stage that is declared in a script to a context."""
        registry = DialectRegistry()
        registry.add(self)
        resolve_context(context).append_dialect_registry(registry)

    def _registered_as(self) -> tuple[str, Sequence[str]]:
        return STAGES, self.triggers


def _mentions(root: Operation) -> set[str]:
    """The names of the ops in `root` and of the kinds of their values' types, with all their prefixes."""
    kinds, types = set(), set()
    for op in pre_order(root):
        kinds.add(type(op))
        for result in op._results:
            types.add(result._type)
        for region in op._regions:
            types.update([argument._type for block in region._listing() for argument in block._arguments])
    names = [name.split(".") for name in {kind.OPERATION_NAME for kind in kinds} | {type.typeid.name for type in types}]
    return {".".join(parts[:count]) for parts in names for count in range(1, len(parts) + 1)}


def due_stages(root: Operation) -> Iterator[Stage]:
    """Gives the stages for a module one by one. Run each before you ask for the next, which depends on the outcome.

    The next is always the earliest that the module triggers and that has not run. One runs again only if what triggers
    it has gone and come back.
    """
    context, done, history = root._attrs.context, set[Stage](), list[Stage]()
    while True:
        names = sorted(_mentions(root))
        triggered = [stage for name in names for known in context._registries for stage in known._find(STAGES, name)]
        done.intersection_update(triggered)
        stage = min([stage for stage in triggered if stage not in done], key=lambda stage: stage.order, default=None)
        if stage is None:
            return
        if history.count(stage) == _MOST_RUNS:
            raise root.error(f"cannot be lowered: other stages keep bringing back '{stage.triggers[0]}'")
        done.add(stage)
        history.append(stage)
        yield stage
