import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from dialect_tablegen.command import main
from dialect_tablegen.records import find_tblgen


class Plugin:
    """An imported plugin, which other processes see as installed."""

    def __init__(self, folder):
        self.folder, self._metadata = folder, folder.with_name(folder.name + "-metadata")
        project = tomllib.loads((folder / "pyproject.toml").read_text())["project"]
        ((name, module),) = project["entry-points"]["dialecta.dialects"].items()
        info = self._metadata / f"{module.partition(':')[0]}-0.1.0.dist-info"
        info.mkdir(parents=True, exist_ok=True)
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {project['name']}\nVersion: 0.1.0\n")
        (info / "entry_points.txt").write_text(f"[dialecta.dialects]\n{name} = {module}\n")

    def run(self, script, *arguments, input=""):
        path = os.pathsep.join([str(self.folder), str(self._metadata), *filter(None, [os.environ.get("PYTHONPATH")])])
        command = [sys.executable, "-c", script, *arguments]
        environment = {**os.environ, "PYTHONPATH": path}
        return subprocess.run(command, input=input, env=environment, capture_output=True, text=True, check=False)

    def opt(self, text, *flags):
        done = self.run("from dialecta._cli.opt import main; main()", *flags, input=text)
        assert done.returncode == 0, done.stderr
        return done.stdout


@pytest.fixture(scope="session")
def mlir_include():
    tblgen = find_tblgen()
    include = tblgen and Path(tblgen).resolve().parent.parent / "include"
    if not (include and (include / "mlir/IR/OpBase.td").exists()):
        pytest.skip("needs llvm-tblgen, and MLIR's .td files beside it")
    return include


@pytest.fixture(scope="session")
def import_td(mlir_include):
    def run(file, folder):
        assert main([str(Path(__file__).parent / "data" / file), "-I", str(mlir_include), "-o", str(folder)]) == 0
        return Plugin(folder)

    return run


@pytest.fixture
def import_upstream(mlir_include):
    def run(name, folder):
        assert main(["--upstream", name, "-o", str(folder)]) == 0
        return Plugin(folder)

    return run
