"""Signals, and code that tries to end the process."""

import os
import signal
import subprocess
import sys

import pytest

from dialecta import ir, rewrite
from dialecta._testing.run_lines import find_program
from dialecta.dialects import ext
from dialecta.passmanager import Pass, PassManager

FUNCTIONS = "func.func @f() { return }\nfunc.func @g() { return }"

COMMAND = """
import os, signal, sys, threading, time
from dialecta import ir, rewrite
from dialecta._cli import files, launch
from dialecta.passmanager import Pass

def wait():
    os.write(1, b"waiting\\n")
    time.sleep(60)

class Wait(Pass, name="wait"):
    def run(self, op):
        wait()

class WaitInFinalizer(Pass, name="wait-in-finalizer"):
    def run(self, op):
        type("Slow", (), {"__del__": lambda self: wait()})()

class WaitInOutput(Pass, name="wait-in-output"):
    def run(self, op):
        files.to_bytes = lambda text: wait()

class StartThread(Pass, name="start-thread"):
    def run(self, op):
        threading.Thread(target=time.sleep, args=(60,), daemon=True).start()

class Exit(Pass, name="exit"):
    def run(self, op):
        sys.exit(0)

class Convert(Pass, name="convert"):
    def run(self, op):
        target = rewrite.ConversionTarget()
        target.add_illegal_op("func.return")
        rewrite.apply_partial_conversion(op, target, rewrite.RewritePatternSet().freeze())

ir.get_dialect_registry().add_pass(Wait, WaitInFinalizer, WaitInOutput, StartThread, Exit, Convert)
launch.dialecta_opt()
"""


def ended_by(number, pipeline, folder, *, whole_group=False):
    """Sends a signal once the command waits. Its pipes close only when no worker is left."""
    (folder / "in.mlir").write_text(FUNCTIONS)
    (folder / "out.mlir").write_text("precious")
    words = [sys.executable, "-c", COMMAND, "in.mlir", "--jobs=2", "-o", "out.mlir", "-p", f"any({pipeline})"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(words, cwd=folder, start_new_session=True, preexec_fn=heed_signals, **pipes) as process:
        assert process.stdout.readline() == b"waiting\n"
        (os.killpg if whole_group else os.kill)(process.pid, number)
        errors = process.communicate(timeout=30)[1]
    assert process.returncode == -number
    assert {path.name: path.read_text() for path in folder.iterdir()} == {"in.mlir": FUNCTIONS, "out.mlir": "precious"}
    return errors.decode()


def heed_signals():
    """The tests may have been started in the background, or by `nohup`."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
@pytest.mark.parametrize("pipeline", ["wait-in-output", "wait-in-finalizer"])
def test_a_signal_leaves_no_traceback_and_no_file(number, pipeline, tmp_path):
    assert ended_by(number, pipeline, tmp_path) == ""


@pytest.mark.parametrize("pipeline", ["any(wait)", "start-thread,any(wait)"], ids=["forked", "spawned"])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_workers_end_with_the_command(number, pipeline, tmp_path):
    assert ended_by(number, pipeline, tmp_path, whole_group=number == signal.SIGINT) == ""


def test_a_signal_waits_until_a_file_that_is_written_in_place_is_complete(command, tmp_path):
    (tmp_path / "out.mlir").write_text("old")
    os.link(tmp_path / "out.mlir", tmp_path / "link.mlir")
    prelude = """
import builtins, signal
from dialecta._cli import files
files.open = lambda path, mode, **rest: (mode == "r+b" and signal.raise_signal(15)) or builtins.open(path, mode, **rest)
"""
    done = command(sys.executable, "-c", prelude + COMMAND, "-o", "out.mlir")
    assert (done.returncode, (tmp_path / "link.mlir").read_text()) == (-signal.SIGTERM, "module {\n}\n\n")


@pytest.mark.parametrize("program", ["dialecta", "dialecta-opt"])
def test_an_interrupt_during_the_imports_is_quiet(program, command, tmp_path):
    (tmp_path / "importlib_metadata.py").write_text("import signal; signal.raise_signal(signal.SIGINT)")
    done = command(find_program(program), "--version", preexec_fn=heed_signals)
    assert (done.returncode, done.stderr) == (-signal.SIGINT, "")


@pytest.mark.parametrize("jobs", ["--jobs=1", "--jobs=2"])
def test_a_pass_that_exits_fails_the_command(jobs, command):
    done = command(sys.executable, "-c", COMMAND, jobs, "-p", "any(any(exit))", input=FUNCTIONS)
    assert done.returncode == 1
    assert "<stdin>:2:1: error: the pass 'exit' failed on 'func.func' @g: SystemExit: 0" in done.stderr


@pytest.mark.parametrize("jobs", ["--jobs=1", "--jobs=2"])
def test_a_failed_conversion_in_a_pass_keeps_its_location_and_notes(jobs, command):
    done = command(sys.executable, "-c", COMMAND, jobs, "-p", "any(any(convert))", input=FUNCTIONS)
    assert done.returncode == 1
    assert done.stderr.count("<stdin>:2:18: error: failed to legalize operation 'func.return'") == 1
    assert "note: there is no pattern for it" in done.stderr
    assert "note: in the pass 'convert' on 'func.func' @g" in done.stderr


def test_the_pass_manager_keeps_them_too(context):
    def convert(op):
        target = rewrite.ConversionTarget()
        target.add_illegal_op("func.return")
        rewrite.apply_partial_conversion(op, target, rewrite.RewritePatternSet().freeze())

    manager = PassManager()
    manager.add(convert)
    with pytest.raises(ir.MLIRError) as raised:
        manager.run(ir.Module.parse(FUNCTIONS))
    (error,) = raised.value.error_diagnostics
    assert str(error.location) == 'loc("-":1:18)'
    assert "there is no pattern for it" in [note.message for note in error.notes]


@pytest.mark.parametrize("exception", [SystemExit(0), BaseException("stop"), KeyboardInterrupt()], ids=repr)
@pytest.mark.parametrize("hook", ["parse", "parse type", "verify", "initialize", "run", "fold", "pattern"])
def test_only_an_interrupt_gets_out_of_a_hook(hook, exception, context):
    def leave(where):
        if where == hook:
            raise exception

    class Leaving(ext.Dialect, name="leaving"):
        pass

    class LeavingType(Leaving.Type, name="type"):
        def verify(self):
            leave("parse type")

    class LeavingOp(Leaving.Operation, name="op"):
        @classmethod
        def parse_custom(cls, parser, state):
            leave("parse")

        def print_custom(self, printer):
            pass

        def verify_invariants(self):
            leave("verify")

        def fold(self):
            leave("fold")

    @rewrite.pattern
    def leaving_pattern(op: LeavingOp):
        leave("pattern")

    class LeavingPass(Pass):
        def initialize(self, context):
            leave("initialize")

        def run(self, op):
            leave("run")

    Leaving.load()
    manager = PassManager()
    manager.add(LeavingPass())
    manager.add("canonicalize")
    is_interrupt = isinstance(exception, KeyboardInterrupt)
    with pytest.raises(KeyboardInterrupt if is_interrupt else ir.MLIRError) as raised:
        manager.run(ir.Module.parse("module attributes {my.type = !leaving.type} { leaving.op }"))
    if not is_interrupt:
        error = raised.value.error_diagnostics[0]
        assert type(exception).__name__ in error.message and '"-":1:' in str(error.location)
