import os
import pty
import signal
import stat
import subprocess
import sys
import time

import pytest

from dialecta._testing.run_lines import find_program

FUNCTION = """func.func @f(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %sum = arith.addi %x, %zero : i32
  return %sum : i32
}
"""
SIMPLIFIED = "module {\n  func.func @f(%arg0: i32) -> i32 {\n    return %arg0 : i32\n  }\n}\n\n"


@pytest.mark.parametrize(
    "flags",
    [
        ["--canonicalize"],
        ["-canonicalize", "-cse", "-verify-roundtrip", "-"],
        ["--canonicalize=top-down=false max-iterations=0x3"],
        ["--pass-pipeline=builtin.module(func.func(canonicalize{region-simplify=aggressive}))"],
        ["-p", "builtin.module(any(canonicalize))", "--verify-each=false", "--mlir-disable-threading"],
    ],
)
def test_ways_to_name_passes(opt, flags):
    assert opt(*flags, input=FUNCTION).stdout == SIMPLIFIED


@pytest.mark.parametrize(
    "data",
    [
        FUNCTION.replace("\n", "\r\n").encode(),
        b"\xef\xbb\xbf" + FUNCTION.encode(),
        FUNCTION.rstrip().encode(),
        ("// caf\xe9\n" + FUNCTION).encode("latin-1"),
        FUNCTION.replace("  ", "\t").encode(),
    ],
    ids=["crlf", "byte-order mark", "no last newline", "latin-1 comment", "tabs"],
)
def test_files_as_people_save_them(opt, tmp_path, data):
    (tmp_path / "naïve name.mlir").write_bytes(data)
    assert opt("naïve name.mlir", "--canonicalize").stdout == SIMPLIFIED


def test_an_error_shows_its_line_with_a_caret_and_a_suggestion(opt):
    done = opt(input=FUNCTION.replace("arith.addi", "arith.adi"))
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr == (
        "<stdin>:3:10: error: custom op 'arith.adi' is unknown; did you mean 'arith.addi'?\n"
        "  %sum = arith.adi %x, %zero : i32\n"
        "         ^\n"
    )


@pytest.mark.parametrize(
    ("arguments", "data", "message"),
    [
        (["--canonicalise"], b"", "Did you mean '--canonicalize'?"),
        (["-p", "builtin.module(csee)"], b"", "did you mean 'cse'?"),
        (["--canonicalize=topdown=1"], b"", "no such option topdown; did you mean 'top-down'?"),
        (["--canonicalize=max-iterations=many"], b"", "invalid value 'many' for the option 'max-iterations'"),
        (["-p", "any(cse,,cse)"], b"", "expected the name of a pass"),
        (["-p", "any(any{a}(cse))"], b"", "has no options"),
        (["-p", "cse"], b"", "wrapped with the anchor operation type"),
        (["-p", "builtin.module(cse"], b"", "unbalanced parentheses"),
        (["-p", "builtin.module(cse)", "--cse"], b"", "can't be used with individual pass options"),
        (["-p", "func.func(cse)"], b"", "can't run 'func.func' pass manager on 'builtin.module' op"),
        (["--mlir-print-ir-after=cs"], b"", "no pass named 'cs'"),
        (["--jobs=-1"], b"", "not a valid value"),
        (["-o"], b"", "requires a value"),
        (["missing.mlir"], b"", "cannot open input file 'missing.mlir': No such file"),
        (["."], b"", "Is a directory"),
        (["-o", "no/folder"], b"", "cannot write output file 'no/folder'"),
        ([], b"ML\xefR\x0d", "<stdin>:0:0: error: cannot read the bytecode"),
        ([], FUNCTION.encode("utf-16"), "is in UTF-16"),
        ([], b"nowhere.op", "no installed plugin provides the dialect 'nowhere'"),
        ([], b'"nowhere.op"() : () -> ()', "-allow-unregistered-dialect"),
        (["--emit-bytecode", "--emit-bytecode-version=7"], b"", "not a valid value"),
        (["--emit-bytecode-version=1"], b"", "needs --emit-bytecode"),
        (["--run-reproducer"], b"", "not a reproducer"),
    ],
)
def test_mistakes_get_a_message(opt, arguments, data, message):
    done = opt(*arguments, input=data)
    assert done.returncode == 1
    assert message in done.stderr


def test_listings(opt):
    assert {"arith", "builtin", "cf", "func", "ub"} <= set(opt("--show-dialects").stdout.split()[-1].split(","))
    assert "max-iterations=10" in opt("--help").stdout
    assert "MLIR 22" in opt("--version").stdout


def test_a_failing_piece_leaves_the_others(opt):
    done = opt("--split-input-file", "--canonicalize", input=f"{FUNCTION}// -----\nbad\n// -----\n{FUNCTION}")
    assert (done.returncode, done.stdout) == (1, f"{SIMPLIFIED}// -----\n// -----\n{SIMPLIFIED}")
    assert done.stderr.startswith("<stdin>:7:1: error:")


def test_unmet_and_unexpected_diagnostics_fail(opt):
    done = opt("--verify-diagnostics", input="// expected-error @+1 {{something else}}\nbad\n")
    assert done.returncode == 1
    assert "unexpected error: custom op 'bad' is unknown" in done.stderr
    assert 'expected error "something else" was not produced' in done.stderr


def test_a_failed_run_leaves_the_output_file(opt, tmp_path):
    (tmp_path / "out.mlir").write_text("precious")
    assert opt("-o", "out.mlir", "--split-input-file", input=FUNCTION + "// -----\nbad").returncode == 1
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.mlir", "precious")]


def test_output_onto_the_input_through_a_link_keeps_link_and_mode(opt, tmp_path):
    file, link = tmp_path / "in.mlir", tmp_path / "link.mlir"
    file.write_text(FUNCTION)
    file.chmod(0o640)
    link.symlink_to(file)
    assert opt(file, "--canonicalize", "-o", link).returncode == 0
    assert (link.is_symlink(), file.read_text(), stat.S_IMODE(file.stat().st_mode)) == (True, SIMPLIFIED, 0o640)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_devices(opt):
    assert opt("-o", "/dev/stdout", "--canonicalize", input=FUNCTION).stdout == SIMPLIFIED
    assert "No space left on device" in opt("-o", "/dev/full", input=FUNCTION).stderr
    with open("/dev/full", "wb") as full:
        done = subprocess.run([find_program("dialecta-opt")], input=b"", stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr.count(b"\n")) == (1, 1)


def test_a_disk_that_fills_leaves_the_output_file(opt, tmp_path):
    resource = pytest.importorskip("resource")
    (tmp_path / "out.mlir").write_text("precious")
    done = opt(
        "-o", "out.mlir", input=FUNCTION, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20)),
        env={"PYTHONDONTWRITEBYTECODE": "1"},
    )  # fmt: skip
    assert "cannot write output file" in done.stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.mlir", "precious")]


def test_a_closed_pipe_ends_it_quietly():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([find_program("dialecta-opt")], **pipes) as process:
        process.stdout.close()
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == (b"", -signal.SIGPIPE)


SLOW_COMMAND = """
import os, signal, sys, time
from dialecta.ir import get_dialect_registry
from dialecta.passmanager import Pass
from dialecta._cli.opt import main

class Nap(Pass, name="nap"):
    def run(self, op):
        time.sleep(1.6)

class Interrupt(Pass, name="interrupt"):
    def run(self, op):
        signal.signal(signal.SIGINT, signal.default_int_handler)
        os.kill(os.getpid(), signal.SIGINT)
        time.sleep(30)

get_dialect_registry().add_pass(Nap, Interrupt)
main()
"""


def test_an_interrupt_ends_it_quietly_and_leaves_the_output_file(command, tmp_path):
    (tmp_path / "out.mlir").write_text("precious")
    done = command(sys.executable, "-c", SLOW_COMMAND, "--interrupt", "-o", "out.mlir")
    assert (done.returncode, done.stderr, (tmp_path / "out.mlir").read_text()) == (-signal.SIGINT, "", "precious")


def test_progress_shows_on_a_terminal_and_only_there(command):
    assert command(sys.executable, "-c", SLOW_COMMAND, "--nap").stderr == ""
    ours, theirs = pty.openpty()
    words = [sys.executable, "-c", SLOW_COMMAND, "--nap", "-o", os.devnull]
    subprocess.run(words, input=b"", stderr=theirs, check=True, env={**os.environ, "TERM": "xterm"})
    time.sleep(0.1)
    shown = os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    assert b"running nap on builtin.module" in shown
    assert shown.endswith(b"\r\x1b[K")


@pytest.mark.parametrize("old", ["short", "long " * 100])
def test_output_reaches_every_hard_link(opt, tmp_path, old):
    (tmp_path / "first").write_text(old)
    os.link(tmp_path / "first", tmp_path / "second")
    assert opt("-o", "first").returncode == 0
    assert (tmp_path / "second").read_text() == opt().stdout


def test_a_disk_that_fills_leaves_a_hard_linked_file(opt, tmp_path):
    resource = pytest.importorskip("resource")
    (tmp_path / "first").write_text("old")
    os.link(tmp_path / "first", tmp_path / "second")
    done = opt("-o", "first", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8, 8)))
    assert (done.returncode, (tmp_path / "second").read_text()) == (1, "old")


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_output_keeps_its_owner(opt, tmp_path):
    (target := tmp_path / "theirs").touch()
    os.chown(target, 1234, 1234)
    assert opt("-o", target).returncode == 0
    assert (target.stat().st_uid, target.read_text()) == (1234, opt().stdout)


@pytest.mark.parametrize("path", ["/dev/stdout", "/dev/fd/1"])
def test_output_to_a_descriptor_that_is_a_file(tmp_path, path):
    with open(tmp_path / "log", "w+") as log:
        subprocess.run([find_program("dialecta-opt"), "-o", path], input=b"", stdout=log, check=True)
        log.seek(0)
        assert log.read().startswith("module {")


@pytest.mark.parametrize("path", ["loop", "folder/"])
def test_output_to_what_cannot_be_a_file(opt, tmp_path, path):
    (tmp_path / "loop").symlink_to("loop")
    done = opt("-o", path)
    assert (done.returncode, f"cannot write output file '{path}'" in done.stderr) == (1, True)
    assert [each.name for each in tmp_path.iterdir()] == ["loop"]


def test_a_closed_standard_error_does_no_harm(opt):
    assert opt(preexec_fn=lambda: os.close(2)).stdout.startswith("module {")


def test_any_command_reports_a_full_disk():
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            [find_program("dialecta"), "--help"], stdout=full, stderr=subprocess.PIPE, env=environment
        )
    assert (done.returncode, done.stderr) == (1, b"dialecta: error: [Errno 28] No space left on device\n")


def test_a_round_trip_allows_for_what_the_syntax_leaves_out(opt):
    assert opt("--verify-roundtrip", input="func.func @f(%c: i1) {\nscf.if %c {\n}\nreturn\n}").returncode == 0
