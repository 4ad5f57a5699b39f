import ast
import json
import subprocess
import sys
from pathlib import Path

import pytest

from dialect_tablegen.command import main
from dialect_tablegen.records import find_tblgen
from dialect_tablegen.source import docstring, literal


def dump(folder, *names, **fields):
    """What llvm-tblgen gives for dialects with nothing in them."""
    records = {f"D{index}": {"!superclasses": ["Dialect"], "name": name, **fields} for index, name in enumerate(names)}
    (folder / "in.json").write_text(json.dumps({"!instanceof": {}, **records}))
    return [str(folder / "in.json"), "-o", str(folder / "out")]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_second_import_updates_only_its_own_files(tmp_path):
    assert main(dump(tmp_path, "toy", summary="Old.")) == 0
    own = [tmp_path / "out" / name for name in ("pyproject.toml", "dialect_toy/custom.py", "dialect_toy/more.py")]
    for file in own:
        file.write_text("raise SystemExit")
    assert main(dump(tmp_path, "toy", summary="New.")) == 0
    assert "New." in (tmp_path / "out/dialect_toy/dialect.py").read_text()
    assert {file.read_text() for file in own} == {"raise SystemExit"}


@pytest.mark.parametrize(
    ("name", "is_second"),
    [
        ("dialect_toy/ops.py", True),
        ("REPORT.md", False),
        ("pyproject.toml", False),
        ("dialecta", False),
        (".import-td.json", False),
    ],
)
def test_nothing_is_written_if_a_file_is_in_the_way(tmp_path, capsys, name, is_second):
    if is_second:
        main(dump(tmp_path, "toy"))
    (tmp_path / "out").mkdir(exist_ok=True)
    (tmp_path / "out" / name).write_text("mine")
    before = contents(tmp_path / "out")
    assert main(dump(tmp_path, "toy", summary="New.")) == 1
    assert name in capsys.readouterr().err
    assert contents(tmp_path / "out") == before


def test_links_are_not_followed(tmp_path):
    for name in ("out", "elsewhere"):
        (tmp_path / name).mkdir()
    (tmp_path / "out/dialect_toy").symlink_to(tmp_path / "elsewhere")
    assert main(dump(tmp_path, "toy")) == 1
    assert contents(tmp_path / "elsewhere") == {}


def test_a_folder_holds_one_dialect(tmp_path, capsys):
    assert main([*dump(tmp_path, "one", "two"), "--dialect", "two"]) == 0
    assert main([*dump(tmp_path, "one", "two"), "--dialect", "one"]) == 1
    assert "holds the dialect 'two'" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ([], "no dialect"),
        (["a", "b"], "--dialect: 'a', 'b'"),
        (["../up"], "cannot name a package"),
        (["builtin"], "part of Dialecta"),
        ([3], "the field 'name'"),
    ],
)
def test_bad_dialects(tmp_path, capsys, names, message):
    assert main(dump(tmp_path, *names)) == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("text", "message"), [(None, "No such file"), ("{", "not valid JSON"), ("[]", "not the output of")]
)
def test_bad_files(tmp_path, capsys, text, message):
    if text is not None:
        (tmp_path / "in.json").write_text(text)
    assert main([str(tmp_path / "in.json"), "-o", str(tmp_path / "out")]) == 1
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_json_from_windows(tmp_path, encoding):
    arguments = dump(tmp_path, "toy", description="Café.\r\nMore.\r\n")
    text = json.dumps(json.loads((tmp_path / "in.json").read_text()), indent=1, ensure_ascii=False)
    (tmp_path / "in.json").write_text(text, encoding, newline="\r\n")
    assert main(arguments) == 0
    assert '"""Café.\n    More.\n' in (tmp_path / "out/dialect_toy/dialect.py").read_text("utf-8")


def test_a_warning_comes_if_another_plugin_would_be_replaced(tmp_path, capsys, monkeypatch):
    main(dump(tmp_path, "toy"))
    monkeypatch.syspath_prepend(tmp_path / "out")
    assert main(dump(tmp_path, "toy")) == 0
    assert capsys.readouterr().err == ""
    (tmp_path / "site").mkdir()
    (tmp_path / "site/dialect_toy.py").touch()
    monkeypatch.syspath_prepend(tmp_path / "site")
    assert main(dump(tmp_path, "toy")) == 0
    assert "would replace the package 'dialect_toy'" in capsys.readouterr().err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_td_from_windows(mlir_include, tmp_path, capsys, encoding):
    (tmp_path / "base.td").write_text('include "mlir/IR/OpBase.td"')
    file, text = tmp_path / "a.td", 'include "base.td"\r\ndef D : Dialect { let name = "d"; let summary = "é"; }\r\n'
    arguments = [str(file), "-I", str(mlir_include), "-o", str(tmp_path / "out")]
    file.write_bytes(text.encode(encoding))
    assert main(arguments) == 0
    assert '"""é"""' in (tmp_path / "out/dialect_d/dialect.py").read_text("utf-8")
    file.write_bytes((text + "slip").encode(encoding))
    assert main(arguments) == 1
    assert f"{file}:3:1: error" in capsys.readouterr().err


def test_a_missing_include_gets_a_hint(mlir_include, tmp_path, capsys):
    (tmp_path / "in.td").write_text('include "absent.td"')
    assert main([str(tmp_path / "in.td"), "-o", str(tmp_path / "out")]) == 1
    assert "with -I" in capsys.readouterr().err


def test_tblgen_errors_are_passed_on(mlir_include, tmp_path, capsys):
    (tmp_path / "in.td").write_text("def A : Missing;")
    assert main([str(tmp_path / "in.td"), "-o", str(tmp_path / "out")]) == 1
    assert "in.td:1:" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform == "win32", reason="its programs are shell scripts")
def test_the_newest_tblgen_is_found(tmp_path, monkeypatch, capsys):
    def add(name, version):
        (tmp_path / name).write_text(f"#!/bin/sh\necho LLVM version {version}.0.0\n")
        (tmp_path / name).chmod(0o755)
        return Path(find_tblgen()).name

    monkeypatch.setenv("PATH", str(tmp_path))
    assert main([str(Path(__file__).parent / "data/gadget.td"), "-o", str(tmp_path / "out")]) == 1
    assert "not on PATH" in capsys.readouterr().err
    assert add("llvm-tblgen", 14) == "llvm-tblgen"
    assert add("llvm-tblgen-9", 9) == "llvm-tblgen"
    assert add("llvm-tblgen-22", 22) == "llvm-tblgen-22"


def test_the_plugin_installs(tmp_path):
    pytest.importorskip("hatchling")
    pytest.importorskip("pip")
    assert main(dump(tmp_path, "toy")) == 0
    flags = ["--quiet", "--no-index", "--no-build-isolation", "--no-deps", "--target", tmp_path / "site"]
    subprocess.run([sys.executable, "-m", "pip", "install", *flags, tmp_path / "out"], check=True)
    assert (tmp_path / "site/dialecta/dialects/toy.py").exists()
    assert "toy = dialect_toy:" in next((tmp_path / "site").glob("*/entry_points.txt")).read_text()


@pytest.mark.parametrize("text", ['"', '""', 'a"""b', '""""" x', "a\\", '\\"', "a\rb", "a\0b", "a\u2028b", "\ud800"])
def test_any_text_can_be_quoted(text):
    assert ast.literal_eval(literal(text).encode().decode()) == text
    assert ast.literal_eval("\n".join(docstring("", text)).encode().decode()) == text
