"""What release 0.1.0 generated, stored and documented still works."""

import os
import re
import shutil
import sys
import tomllib
from pathlib import Path

import pytest

RELEASED = Path(__file__).with_name("released")
EXAMPLES = dict(re.findall(r"(?ms)^## (\S+)\n\n```python\n(.*?)^```", (RELEASED / "examples.md").read_text()))


@pytest.fixture
def install(tmp_path):
    """Copies a plugin into the temporary folder, and gives the environment in which it is installed."""

    def run(name):
        folder = shutil.copytree(RELEASED / name, tmp_path / name)
        project = tomllib.loads((folder / "pyproject.toml").read_text())["project"]
        info = tmp_path / f"{name.replace('-', '_')}-{project['version']}.dist-info"
        info.mkdir()
        metadata = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {project['version']}"]
        metadata += [f"Requires-Dist: {requirement}" for requirement in project["dependencies"]]
        (info / "METADATA").write_text("\n".join(metadata))
        lines = []
        for group, entries in project["entry-points"].items():
            lines += [f"[{group}]", *[f"{entry} = {module}" for entry, module in entries.items()]]
        (info / "entry_points.txt").write_text("\n".join(lines))
        return {"PYTHONPATH": os.pathsep.join([str(folder), str(tmp_path)])}

    return run


@pytest.mark.parametrize(("name", "tests"), [("dialect-toy", 5), ("dialect-lamp", 3)])
def test_a_generated_plugin_passes_its_own_tests(command, install, name, tests):
    done = command(sys.executable, "-m", "pytest", "-q", name, env=install(name))
    assert done.returncode == 0, done.stdout
    assert f"{tests} passed" in done.stdout


def test_importing_again_over_an_earlier_import(command, install, tmp_path):
    tblgen = shutil.which("llvm-tblgen-22")
    include = tblgen and Path(tblgen).resolve().parents[1] / "include"
    if not (include and (include / "mlir/IR/OpBase.td").exists()):
        pytest.skip("needs llvm-tblgen-22, and MLIR's .td files beside it")
    environment = install("dialect-lamp")
    (tmp_path / "Lamp.td").write_text((RELEASED / "Lamp.td").read_text() + 'def Lamp_OffOp : Lamp_Op<"off">;\n')
    done = command("dialecta", "import-td", "Lamp.td", "-I", include, "-o", "dialect-lamp")
    assert done.returncode == 0, done.stderr
    custom = "dialect-lamp/dialect_lamp/custom.py"
    assert (tmp_path / custom).read_text() == (RELEASED / custom).read_text()
    assert "lamp.off" in command("dialecta-opt", input='"lamp.off"() : () -> ()', env=environment).stdout
    done = command(sys.executable, "-m", "pytest", "-q", "dialect-lamp", env=environment)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("scope", ["contextlib.nullcontext()", "Context()"], ids=["new context", "current context"])
def test_pickles_open_whole(fresh_python, scope):
    opened = fresh_python(f"""
        import contextlib, pathlib, pickle
        from dialecta.ir import Context, Module

        for path in sorted(pathlib.Path({str(RELEASED / "pickles")!r}).iterdir()):
            with {scope}:
                item, expected = pickle.loads(path.read_bytes())
            text = item.operation.get_asm(enable_debug_info=True) if isinstance(item, Module) else str(item)
            assert text == expected, text
            if isinstance(item, Module):
                # Parsing refuses what no dialect defines, so nothing was merely kept as text.
                assert item.operation.verify() and not item.context.allow_unregistered_dialects
                Module.parse(text, item.context)
            print(type(item).__name__)
    """)
    assert opened.split() == ["AffineMap", "DictAttr", "FusedLoc", "Module", "TupleType"]


def test_a_crash_reproducer_replays(opt):
    assert opt(RELEASED / "reproducer.mlir").returncode == 0
    done = opt(RELEASED / "reproducer.mlir", "--run-reproducer")
    assert done.returncode == 1
    assert "did not converge" in done.stderr


@pytest.mark.parametrize("code", EXAMPLES.values(), ids=EXAMPLES)
def test_an_example_of_the_manual(command, tmp_path, code):
    (tmp_path / "example.py").write_text(code)
    done = command("python", "example.py")
    assert done.returncode == 0, done.stderr
