"""`--upstream`, and the `custom.py` that comes with it."""

import shutil
import subprocess
from pathlib import Path

import pytest

from dialect_tablegen.command import main
from dialect_tablegen.upstream import DIALECTS

SAMPLES = sorted(Path(__file__).with_name("data").glob("upstream/*.txt"))


@pytest.fixture
def llvm_22(mlir_include):
    if shutil.which("mlir-opt-22") is None or "22" not in str(mlir_include):
        pytest.skip("needs mlir-opt-22 and its .td files")
    return mlir_include


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_our_syntax_is_that_of_mlir_opt(llvm_22, import_upstream, tmp_path, sample):
    plugin, flags = (
        import_upstream(sample.stem, tmp_path / "out"),
        ["--allow-unregistered-dialect", "--split-input-file"],
    )

    def reference(text, *more):
        command = ["mlir-opt-22", *flags, *more]
        return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout

    text = sample.read_text()
    custom, generic = reference(text), reference(text, "--mlir-print-op-generic")
    assert plugin.opt("// -----\n".join([text, custom, generic]), *flags) == "// -----\n".join([custom] * 3)
    assert plugin.opt(text, *flags, "--mlir-print-op-generic") == generic


def test_an_expression_keeps_what_upstream_drops(llvm_22, import_upstream, tmp_path):
    text = """func.func @f(%a: i8) {
      %0 = emitc.expression %a, %a noinline {note} : (i8, i8) -> i8 {
      ^bb0(%x: i8, %y: i8):
        %1 = emitc.sub %y, %x : (i8, i8) -> i8
        emitc.yield %1 : i8
      }
      return
    }"""
    printed = import_upstream("emitc", tmp_path / "out").opt(text)
    assert "%arg0, %arg0 noinline {note}" in printed and "sub %arg2, %arg1" in printed


def test_every_file_is_where_it_is_looked_for(llvm_22):
    assert [name for name, path in DIALECTS.items() if not (llvm_22 / "mlir/Dialect" / path).is_file()] == []


def test_the_users_code_is_left_alone(llvm_22, import_upstream, tmp_path, capsys):
    custom = import_upstream("ml_program", tmp_path / "out").folder / "dialect_ml_program/custom.py"
    custom.write_text("mine")
    import_upstream("ml_program", tmp_path / "out")
    assert custom.read_text() == "mine" and "to get ours" in capsys.readouterr().err


def test_without_llvm(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert main(["--upstream", "tosa", "-o", str(tmp_path / "out")]) == 1
    assert "give their folder with -I" in capsys.readouterr().err
