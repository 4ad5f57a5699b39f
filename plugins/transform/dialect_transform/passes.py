"""`--transform-interpreter` and `--transform-preload-library`"""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from dialect_transform.dialect import TARGET_TAG, WITH_NAMED_SEQUENCE
from dialect_transform.library import merge_symbols, run_script
from dialect_transform.named_sequences import NamedSequenceOp
from dialect_transform.state import TransformOptions
from dialecta.ir import (
    Context,
    DiagnosticError,
    IntegerAttr,
    IntegerType,
    Location,
    MLIRError,
    Module,
    Operation,
    StringAttr,
    SymbolTable,
    UnitAttr,
    WalkOrder,
)
from dialecta.passmanager import Pass, option


class _Preloaded:
    """The library of a context, and the files that are in it."""

    def __init__(self, context: Context) -> None:
        self.module = Module.create(Location.unknown(context)).operation
        self.module.attributes[WITH_NAMED_SEQUENCE] = UnitAttr.get(context)
        self.files: set[tuple[Path, bytes]] = set()

    @staticmethod
    def of(context: Context) -> "_Preloaded":
        return context.cached(_Preloaded, lambda: _Preloaded(context))


class PreloadLibrary(Pass, name="transform-preload-library"):
    """Load named sequences for --transform-interpreter to use"""

    title = "PreloadLibraryPass"
    dependent_dialects = ("transform",)
    transform_library_paths: Sequence[str] = option(default=(), help="Files, or folders of .mlir files")

    def run(self, op: Operation) -> None:
        library = _Preloaded.of(op.context)
        for path in self._files(op):
            try:
                key = (path.resolve(), path.read_bytes())
                if key not in library.files:
                    merge_symbols(library.module, Module.parseFile(path, op.context).operation)
                    library.files.add(key)
            except OSError as error:
                raise DiagnosticError(op.location, f"failed to open transform file: {error}") from None
            except MLIRError as error:
                for diagnostic in error.error_diagnostics:
                    op.context.emit(diagnostic)
                raise DiagnosticError(op.location, f"failed to load the transform library '{path}'") from None
        self.preserve_all()

    def _files(self, op: Operation) -> list[Path]:
        files = []
        for path in map(Path, self.transform_library_paths):
            if not (path.is_file() or path.is_dir()):
                raise DiagnosticError(op.location, f"'{path}' is neither a file nor a directory")
            files += sorted(filter(Path.is_file, path.glob("*.mlir"))) if path.is_dir() else [path]
        return files


class Interpreter(Pass, name="transform-interpreter"):
    """Run a transform script on the IR that holds it"""

    title = "InterpreterPass"
    dependent_dialects = ("transform",)
    entry_point: str = option(default="__transform_main", help="The named sequence to start with")
    debug_payload_root_tag: str = option(default="", help="Transform only the op with this transform.target_tag")
    debug_bind_trailing_args: Sequence[str] = option(
        default=(), help="The other arguments of the entry point: ops by name, ^name for their results, or #integer"
    )
    disable_expensive_checks: bool = option(default=False, help="Do not look for handles that alias a consumed one")

    def run(self, op: Operation) -> None:
        preloaded = _Preloaded.of(op.context)
        library = preloaded.module if preloaded.files else None
        root = self._tagged(op) if self.debug_payload_root_tag else op
        entry = self._entry_in(op) or (library and self._entry_in(library))
        if entry is None:
            raise op.error(f"could not find a nested named sequence with name: {self.entry_point}", prefix=False)
        options = TransformOptions()
        options.expensive_checks = not self.disable_expensive_checks
        run_script(root, entry, library, options, [_binding(text, root) for text in self.debug_bind_trailing_args])

    def _entry_in(self, op: Operation) -> Operation | None:
        direct = SymbolTable.lookup(op, self.entry_point)
        if isinstance(direct, NamedSequenceOp):
            return direct
        sequences = op.walk(walk_order=WalkOrder.PRE_ORDER, op_class=NamedSequenceOp)
        return next((sequence for sequence in sequences if sequence.sym_name.value == self.entry_point), None)

    def _tagged(self, op: Operation) -> Operation:
        name = self.debug_payload_root_tag
        tag = StringAttr.get(name, op.context)
        found = [inner for inner in op.walk() if inner.attributes.get(TARGET_TAG) is tag]
        if not found:
            raise op.error(f'could not find the operation with {TARGET_TAG}="{name}" attribute', prefix=False)
        if len(found) > 1:
            error = found[1].error(f"repeated operation with the target tag '{name}'", prefix=False)
            raise error.note("previously seen operation", found[0].location)
        return found[0]


def _binding(text: str, root: Operation) -> list[Any]:
    if text.startswith("#"):
        numbers = text[1:].split(";")
        if not all(re.fullmatch(r"-?[0-9]{1,18}", number) for number in numbers):
            raise DiagnosticError(root.location, f"couldn't parse integer pass argument {text}")
        return [IntegerAttr.get(IntegerType.get_signless(64, root.context), int(number)) for number in numbers]
    ops = [op for op in root.walk() if op.name == text.removeprefix("^")]
    return [result for op in ops for result in op.results] if text.startswith("^") else ops
