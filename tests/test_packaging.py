"""Builds real wheels, and uses them in fresh virtual environments, with the oldest dependencies that they allow."""

import collections
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
import venv
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]
PLUGINS = sorted(path.parent for path in ROOT.glob("plugins/*/pyproject.toml"))
EXAMPLE = ROOT / "examples" / "polynomials"


def run(*words, cwd, input="", status=0, env=()):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    done = subprocess.run(
        list(map(str, words)), cwd=cwd, input=input, capture_output=True, text=True, env={**inherited, **dict(env)}
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def oldest_dependencies():
    """Each third party's package at its lower bound. A later Python may have no wheel of that, and takes any."""
    settings = [tomllib.loads((project / "pyproject.toml").read_text()) for project in (ROOT, *PLUGINS)]
    lists = [*settings[0]["tool"]["hatch"]["metadata"]["hooks"]["custom"]["extras"].values()]
    for each in settings:
        lists += [each["build-system"]["requires"], each["project"]["dependencies"]]
        lists += each["project"].get("optional-dependencies", {}).values()
    for requirement in {Requirement(text) for texts in lists for text in texts if not text.startswith("dialect")}:
        (bound,) = [clause.version for clause in requirement.specifier if clause.operator == ">="]
        yield f"{requirement.name}=={bound}" if sys.version_info[:2] == (3, 11) else str(requirement)


@pytest.fixture(scope="module")
def wheels(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheels")
    for project in (ROOT, *PLUGINS, EXAMPLE):
        assert list(WheelBuilder(str(project)).build(directory=str(folder), versions=["standard"]))
    return folder


@pytest.fixture(scope="module")
def offline(tmp_path_factory, wheels):
    """Settings with which pip finds our wheels and their dependencies, and asks no index again."""
    folder = tmp_path_factory.mktemp("dependencies")
    run(sys.executable, "-m", "pip", "download", "editables", *oldest_dependencies(), cwd=folder)
    return {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": f"{wheels.as_uri()} {folder.as_uri()}", "PIP_NO_COMPILE": "0"}


class Environment:
    def __init__(self, folder, settings):
        self.folder, self.bin, self.settings = folder, folder / "venv" / "bin", settings
        venv.create(folder / "venv", symlinks=True)

    def __call__(self, program, *arguments, **options):
        words = (
            [sys.executable, "-m", "pip", "--python", self.bin / "python"] if program == "pip" else [self.bin / program]
        )
        return run(*words, *arguments, **{"cwd": self.folder, "env": self.settings, **options})


@pytest.fixture
def fresh(tmp_path, offline):
    return Environment(tmp_path, offline)


@pytest.fixture(scope="module")
def complete(tmp_path_factory, offline):
    environment = Environment(tmp_path_factory.mktemp("complete"), offline)
    environment("pip", "install", "dialecta[all,numpy,testing]")
    return environment


def test_requirements_txt_lists_every_plugin():
    listed = [line for line in (ROOT / "requirements.txt").read_text().splitlines() if line.startswith("./")]
    assert listed == [f"./plugins/{plugin.name}" for plugin in PLUGINS]
    assert {init.parents[1] for init in ROOT.glob("plugins/*/*/__init__.py")} == {*PLUGINS, ROOT / "plugins/builtin"}


@pytest.mark.parametrize("plugin", PLUGINS, ids=lambda plugin: plugin.name)
def test_a_plugin_is_fit_to_publish(plugin):
    core, project = (tomllib.loads((each / "pyproject.toml").read_text())["project"] for each in (ROOT, plugin))
    for field in ("version", "readme", "license", "requires-python"):
        assert project[field] == core[field]
    for name in ("LICENSE", "NOTICE"):
        assert (plugin / name).read_bytes() == (ROOT / name).read_bytes()
    for requirements in (project["dependencies"], *project.get("optional-dependencies", {}).values()):
        assert all(each.endswith(f"~={core['version']}") for each in requirements if each.startswith("dialect"))


def test_the_builtin_plugin_knows_the_package_of_each_dialect():
    projects = [tomllib.loads((plugin / "pyproject.toml").read_text())["project"] for plugin in PLUGINS]
    expected = [
        f"{namespace} {project['name']}"
        for project in projects
        for namespace in project.get("entry-points", {}).get("dialecta.dialects", ())
    ]
    assert (ROOT / "plugins/builtin/dialect_builtin/known_dialects.txt").read_text().splitlines() == sorted(expected)


def test_a_wheel_built_from_the_sdist_has_every_plugin_in_its_extra(tmp_path):
    run(sys.executable, "-m", "hatchling", "build", "-t", "sdist", "-d", tmp_path, cwd=ROOT)
    shutil.unpack_archive(next(tmp_path.glob("*.tar.gz")), tmp_path / "source")
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=next(tmp_path.glob("source/*")))
    (info,) = [each for each in zipfile.Path(next(tmp_path.glob("*.whl"))).iterdir() if each.suffix == ".dist-info"]
    metadata = (info / "METADATA").read_text("utf-8")
    names = {tomllib.loads((plugin / "pyproject.toml").read_text())["project"]["name"] for plugin in PLUGINS}
    assert set(re.findall(r"Requires-Dist: (\S+); extra == 'all'", metadata)) == names
    assert "Requires-Dist: numpy>=1.26; extra == 'numpy'" in metadata


def test_no_file_is_in_two_wheels(wheels):
    files = collections.Counter(name for wheel in wheels.iterdir() for name in zipfile.ZipFile(wheel).namelist())
    assert files.most_common(1)[0][1] == 1


def test_the_core_alone_then_a_dialect_of_one_s_own(fresh):
    fresh("pip", "install", "dialecta")
    generic = '"other.op"() {a = dense<1> : tensor<2xi8>} : () -> ()'
    assert generic in fresh("dialecta-opt", "--allow-unregistered-dialect", "--canonicalize", input=generic)
    assert (
        fresh("python", "-c", "from dialecta.ir import *; print(repr(Type.parse('f32', Context())))")
        == "F32Type(f32)\n"
    )
    assert "dialect 'func'; install the package dialect-func" in fresh("dialecta-opt", input="func.return", status=1)

    commands = (ROOT / "docs" / "writing-a-dialect.md").read_text().partition("```sh\n")[2].partition("```")[0]
    commands = commands.replace("toy", "my_toy").replace("--my_toy", "--my-toy")
    output = "".join([fresh(*shlex.split(line)) for line in commands.splitlines()])
    assert "5 passed" in output and "my_toy.double" in output
    assert "### `my_toy.add`" in (fresh.folder / "my_toy.md").read_text()
    assert [path.name for path in fresh.folder.glob("dist/*")] == ["dialect_my_toy-0.1.0-py3-none-any.whl"]

    (module,) = fresh.folder.glob("venv/lib/*/site-packages/dialect_my_toy/ops.py")
    module.write_text("import gone")
    assert "dialect-my_toy 0.1.0" in fresh("dialecta", "doctor", status=1).replace("my-toy 0", "my_toy 0")
    assert fresh("dialecta-opt") == "module {\n}\n\n"

    fresh("pip", "uninstall", "-y", "dialect-my_toy")
    assert fresh("dialecta-opt", "--show-dialects") == "Available Dialects: builtin\n"
    assert "ImportError" in fresh("python", "-c", "from dialecta.dialects import my_toy", status=1)


def test_the_tutorial(complete):
    """A listing's first line names its file. Where a command is shown with output, that is what it prints."""
    folder, tutorial = complete.folder, (ROOT / "docs" / "tutorial.md").read_text("utf-8")
    for language, block in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", tutorial):
        if language != "console":
            (folder / block.split()[1]).write_text(block, "utf-8")
            continue
        for step in block.split("$ ")[1:]:
            line, expected = step.split("\n", 1)
            program, *arguments = shlex.split(line)
            if program == "cd":
                folder /= arguments[0]
            else:
                printed = (run if program in ("rm", "mkdir") else complete)(program, *arguments, cwd=folder)
                assert not expected or printed.strip() == expected.strip()

    complete("pip", "install", "--force-reinstall", "--no-deps", folder / "dist/dialect_sound-0.1.0-py3-none-any.whl")
    shutil.rmtree(folder / "dialect_sound")
    assert "sound.delay %arg0 by 3" in complete("dialecta-opt", "--canonicalize", folder / "echo.mlir")


def test_what_leans_on_each_dependency_works_with_its_oldest_version(complete):
    assert "pass" in complete("dialecta", "list")
    complete("dialecta", "doctor")
    program = """
import ml_dtypes, numpy as np
from dialecta.execution_engine import compile_module
from dialecta.ir import Context, DenseElementsAttr, Module
from dialecta.passmanager import PassManager

def mark(op, _):
    op.attributes["flags"] = DenseElementsAttr.get(np.ones(1, ml_dtypes.float4_e2m1fn))

with Context():
    module = Module.parse("".join(f"func.func @{name}(%x: tensor<?x{type}>) -> tensor<?x{type}> {{ return %x : tensor<?x{type}> }}"
                                  for name, type in [("flags", "i1"), ("halves", "bf16")]))
    manager = PassManager.parse("builtin.module(func.func(canonicalize{max-iterations=2}))")
    manager.nest("func.func").add(mark)
    manager.run_in_parallel(jobs=2)
    manager.run(module.operation)
    assert str(module).count("f4E2M1FN") == 2
    compiled = compile_module(module)
print(compiled.flags([True, False]), compiled.halves(np.ones(1, ml_dtypes.bfloat16)))
"""
    assert complete("python", "-W", "error", "-c", program) == "[ True False] [1]\n"
    request = '{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"capabilities": {}}}'
    message = f"Content-Length: {len(request)}\r\n\r\n{request}"
    assert "hoverProvider" in complete("dialecta", "lsp", input=message, status=1)  # no shutdown was requested


def test_the_main_job_and_a_downstream_compiler_from_wheels(fresh):
    fresh("pip", "install", "dialect-cf", "polynomials")
    assert "cf.cond_br" not in fresh("dialecta-opt", "--canonicalize", "--cse", ROOT / "examples" / "simplify.mlir")
    assert fresh("polynomials-opt", "--show-dialects") == "Available Dialects: arith,builtin,func,poly,ub\n"
    lowered = fresh("polynomials-opt", "--lower-poly", "--canonicalize", EXAMPLE / "parabola.mlir")
    assert "poly." not in lowered and "arith.constant 5.000000e+00" in lowered
    assert "poly" not in fresh("dialecta-opt", "--show-dialects")


def test_the_main_job_from_a_git_url(fresh):
    if shutil.which("git") is None:
        pytest.skip("git is not installed")
    clone = fresh.folder / "repository"
    shutil.copytree(ROOT, clone, ignore=shutil.ignore_patterns(".*", "__pycache__", "tests", "build", "dist"))
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    for words in (("init", "-q"), ("add", "."), (*identity, "commit", "-qm", "Add everything")):
        run("git", *words, cwd=clone)
    url = f"git+{clone.as_uri()}"
    plugins = [f"{url}#subdirectory=plugins/{name}" for name in ("arith", "cf", "func", "ub")]
    fresh("pip", "install", url, *plugins)
    assert "1048576" in fresh("dialecta-opt", "--canonicalize", ROOT / "examples" / "simplify.mlir")


def test_linalg_with_what_it_declares_and_then_the_shared_transform_package(fresh):
    fresh("pip", "install", "dialect-linalg")
    function = "func.func @f(%a: memref<2xf32>) { linalg.exp ins(%a : memref<2xf32>) outs(%a : memref<2xf32>) return }"
    assert "math.exp" in fresh("dialecta-opt", "--linalg-generalize-named-ops", input=function)

    fresh("pip", "install", "dialect-linalg[transform]")
    code = "from dialecta.dialects.transform import loop, structured; print(loop.LoopUnrollOp, structured.MatchOp)"
    assert "LoopUnrollOp" in fresh("python", "-c", code)


def test_the_downstream_compiler_runs_its_programs():
    code = "from polynomials.running import main; main()"
    assert run(sys.executable, "-c", code, "parabola.mlir", "parabola", 2, cwd=EXAMPLE) == "15.0\n"
