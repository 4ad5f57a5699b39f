"""Fuzzes a parser with atheris: `python tests/fuzz/fuzz.py ir|bytecode|pipeline|format [CORPUS_FOLDER] [libFuzzer's flags]`.

Any answer is fine but a crash. The core turns an exception in a parser or verifier into a located error, whose
`__cause__` it then is; here that counts as a crash too.
"""

import contextlib
import sys

import atheris

with atheris.instrument_imports(include=["dialecta"]):
    from dialecta import ir
    from dialecta._bytecode import reading  # noqa: F401 (so that it is instrumented)
    from dialecta._support.diagnostics import DiagnosticError
    from dialecta.bytecode import to_bytecode
    from dialecta.dialects import ext
    from dialecta.passmanager import PassManager
    from dialecta.testing import check_round_trip


def fuzz_ir(text):
    with ir.Context() as context:
        context.allow_unregistered_dialects = True
        context.attach_diagnostic_handler(lambda diagnostic: True)
        try:
            module = ir.Module.parse(text)
        except ir.MLIRError as error:
            if error.__cause__ is not None:
                raise error.__cause__ from None
            return
        module.operation.get_asm(enable_debug_info=True)
        check_round_trip(text)


def fuzz_bytecode(text):
    """Start it from a copy of `tests/bytecode`."""
    with ir.Context() as context:
        context.allow_unregistered_dialects = True
        context.attach_diagnostic_handler(lambda diagnostic: True)
        try:
            op = ir.Module.parse(b"ML\xefR" + text.encode(errors="surrogateescape")[4:]).operation
            op.get_asm(enable_debug_info=True)
        except (ir.MLIRError, DiagnosticError) as error:  # the second for a location, when it is read
            if error.__cause__ is not None:
                raise error.__cause__ from None
            return
        try:
            written = to_bytecode(op)
        except ValueError:
            return
        ir.Module.parse(written)


def fuzz_pipeline(text):
    with ir.Context():
        try:
            printed = str(PassManager.parse(text))
        except ValueError:
            return
        assert str(PassManager.parse(printed)) == printed


def fuzz_format(text):
    class Fuzzed(ext.Dialect, name="fuzzed"):
        pass

    def declare_op():
        class Op(Fuzzed.Operation, name="op", format=text):
            a: ext.Operands[ir.IndexType]
            b: ir.IntegerAttr | None
            c: bool
            d: ext.Result[ir.IndexType]
            e: ir.Region

    def declare_type():
        class Box(Fuzzed.Type, name="box", format=text):
            a: int
            b: ir.Type | None

    for declare in (declare_op, declare_type):
        with contextlib.suppress(ext.DeclarationError):
            declare()
            Fuzzed.check()
        Fuzzed._operations.clear()


if __name__ == "__main__":
    target = {"ir": fuzz_ir, "bytecode": fuzz_bytecode, "pipeline": fuzz_pipeline, "format": fuzz_format}[
        sys.argv.pop(1)
    ]
    atheris.Setup(sys.argv, lambda data: target(data.decode(errors="surrogateescape")))
    atheris.Fuzz()
