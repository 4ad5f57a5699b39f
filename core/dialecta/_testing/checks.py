"""Checks that every plugin should pass."""

from __future__ import annotations

import os
import subprocess
import sys
from importlib import import_module, util
from pathlib import Path
from typing import Any

from dialecta._ir.casters import OPS, TYPES, VALUES, register_value_caster
from dialecta._ir.context import Context
from dialecta._ir.module import Module
from dialecta._ir.types import Type
from dialecta._ir.uniqued import descendants
from dialecta._ir.values import Value
from dialecta._ir.walk import pre_order
from dialecta._passes.manager import PassManager
from dialecta._support.strings import decode_source, to_bytes

DEFAULT_PIPELINE = "canonicalize,cse"


def _parse(text: str) -> Module:
    context = Context()
    context.allow_unregistered_dialects = True
    return Module.parse(text, context)


def _require(condition: object, problem: str) -> None:
    if not condition:
        raise AssertionError(problem)


def run_passes(text: str, passes: str = "canonicalize") -> str:
    """The text after these passes, with no aliases. Unregistered ops are allowed."""
    module = _parse(text)
    PassManager.parse(f"builtin.module({passes})", module.context).run(module.operation)
    return str(module.operation.get_asm(use_local_scope=True))


def check_round_trip(text: str) -> None:
    """The IR is the same after it has been printed and parsed again, in the custom form and in the generic one."""
    original = _parse(text).operation
    generic = original.get_asm(print_generic_op_form=True)
    for form, printed in (("custom", str(original)), ("generic", generic)):
        again = _parse(printed).operation.get_asm(print_generic_op_form=True)
        _require(again == generic, f"the {form} form does not round-trip:\n{printed}\nwas\n{generic}\nbecame\n{again}")


def check_caster_rules(namespace: str, text: str, pipeline: str = DEFAULT_PIPELINE) -> None:
    """In a fresh interpreter: using the dialect registers no caster, and casters change no output."""
    command = [sys.executable, "-m", __name__, namespace, pipeline]
    done = subprocess.run(command, input=to_bytes(text), capture_output=True, check=False)
    _require(not done.returncode, done.stderr.decode(errors="replace"))


def check_plugin(namespace: str, *samples: str | os.PathLike[str], pipeline: str = DEFAULT_PIPELINE) -> None:
    """The dialect's declarations compile; the sample files use all its ops, round-trip, and keep the caster rules."""
    dialect: Any = Context()._dialect(namespace)
    _require(dialect, f"no installed plugin provides the dialect '{namespace}'")
    dialect.check()
    unused = set(dialect._operations)
    for sample in samples:
        text = decode_source(Path(sample).read_bytes())
        unused -= {op.OPERATION_NAME for op in pre_order(_parse(text)._op)}
        check_round_trip(text)
        check_caster_rules(namespace, text, pipeline)
    _require(not unused, f"no sample uses {', '.join(sorted(unused))}")


class _IncomparableValue(Value):
    """The worst that a value caster can be."""

    def __eq__(self, other: object) -> bool:
        raise AssertionError("a definition compared a value that was cast")


def _outputs(text: str, pipeline: str) -> tuple[Module, list[str]]:
    module = _parse(text)
    before = str(module)
    manager = PassManager("builtin.module", module.context)
    manager.add(pipeline)
    manager.run(module.operation)
    return _parse(text), [before, str(module)]


def _check_caster_rules_here(namespace: str, pipeline: str, text: str) -> None:
    module, plain = _outputs(text, pipeline)
    imported = [name for name in sys.modules if name.startswith("dialecta.dialects.") and not name.endswith(".ext")]
    _require(not imported, f"using the definition imported {', '.join(imported)}")
    _require(not (TYPES.casters or VALUES.casters or OPS.casters), "using the definition registered a caster")
    held = [(*op._attrs.values(), *[result._type for result in op._results]) for op in pre_order(module._op)]
    raws = {raw for items in held for item in items for raw in descendants(item)}
    if util.find_spec(f"dialecta.dialects.{namespace}"):
        import_module(f"dialecta.dialects.{namespace}")
    for raw in raws:
        cast = raw.maybe_downcast()
        _require(
            cast == raw and raw == cast and hash(cast) == hash(raw), f"{cast!r} does not equal and hash like {raw!r}"
        )
        if isinstance(raw, Type):
            register_value_caster(raw.typeid, replace=True)(_IncomparableValue)
    _require(_outputs(text, pipeline)[1] == plain, "the output changed when casters were registered")


if __name__ == "__main__":
    _check_caster_rules_here(sys.argv[1], sys.argv[2], decode_source(sys.stdin.buffer.read()))
