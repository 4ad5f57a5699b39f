"""Builds real wheels, and uses them in fresh virtual environments."""

import collections
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PLUGINS = sorted(path.parent for path in ROOT.glob("plugins/*/pyproject.toml"))
EXAMPLE = ROOT / "examples" / "polynomials"


def run(*words, cwd, input="", status=0):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(list(map(str, words)), cwd=cwd, input=input, capture_output=True, text=True, env=environment)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def wheels(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheels")
    for project in (ROOT, *PLUGINS, EXAMPLE):
        run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder, cwd=project)
    return folder


class Environment:
    def __init__(self, folder, wheels):
        self.folder, self.wheels = folder, wheels
        run(sys.executable, "-m", "venv", "--without-pip", "venv", cwd=folder)

    def pip(self, *arguments):
        return run(sys.executable, "-m", "pip", "--python", "venv/bin/python", *arguments, cwd=self.folder)

    def install(self, *names):
        self.pip(
            "install", "--no-compile", *[next(self.wheels.glob(f"{name.replace('-', '_')}-*.whl")) for name in names]
        )

    def __call__(self, program, *arguments, **options):
        return run(self.folder / "venv" / "bin" / program, *arguments, **{"cwd": self.folder, **options})


@pytest.fixture
def fresh(tmp_path, wheels):
    return Environment(tmp_path, wheels)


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
    assert "Requires-Dist: numpy; extra == 'numpy'" in metadata


def test_no_file_is_in_two_wheels(wheels):
    files = collections.Counter(name for wheel in wheels.iterdir() for name in zipfile.ZipFile(wheel).namelist())
    assert files.most_common(1)[0][1] == 1


def test_the_core_alone_then_a_dialect_of_one_s_own(fresh):
    fresh.install("dialecta")
    generic = '"other.op"() {a = dense<1> : tensor<2xi8>} : () -> ()'
    assert generic in fresh("dialecta-opt", "--allow-unregistered-dialect", "--canonicalize", input=generic)
    assert (
        fresh("python", "-c", "from dialecta.ir import *; print(repr(Type.parse('f32', Context())))")
        == "F32Type(f32)\n"
    )
    assert "dialect 'func'; install the package dialect-func" in fresh("dialecta-opt", input="func.return", status=1)

    fresh("dialecta", "new", "my_toy")
    fresh.pip("install", "--no-compile", "./dialect-my_toy[test]")
    assert "5 passed" in fresh("pytest", "-q", cwd=fresh.folder / "dialect-my_toy")
    assert "my_toy.double" in fresh("dialecta-opt", "--my-toy-double", "dialect-my_toy/tests/double.mlir")
    assert "### `my_toy.add`" in fresh("dialecta", "doc", "my_toy")

    (module,) = fresh.folder.glob("venv/lib/*/site-packages/dialect_my_toy/ops.py")
    module.write_text("import gone")
    assert "dialect-my_toy 0.1.0" in fresh("dialecta", "doctor", status=1).replace("my-toy 0", "my_toy 0")
    assert fresh("dialecta-opt") == "module {\n}\n\n"

    fresh.pip("uninstall", "-y", "dialect-my_toy")
    assert fresh("dialecta-opt", "--show-dialects") == "Available Dialects: builtin\n"
    assert "ImportError" in fresh("python", "-c", "from dialecta.dialects import my_toy", status=1)


def test_the_tutorial(fresh):
    fresh.install("dialecta")
    tutorial = (ROOT / "docs" / "writing-a-dialect.md").read_text()
    for line in tutorial.partition("```sh\n")[2].partition("```")[0].splitlines():
        program, *arguments = shlex.split(line)
        fresh.pip(*arguments) if program == "pip" else fresh(program, *arguments)
    assert [path.name for path in fresh.folder.glob("dist/*")] == ["dialect_toy-0.1.0-py3-none-any.whl"]


def test_the_main_job_and_a_downstream_compiler_from_wheels(fresh):
    fresh.install("dialecta", "dialect-arith", "dialect-cf", "dialect-func", "dialect-ub", "polynomials")
    assert "cf.cond_br" not in fresh("dialecta-opt", "--canonicalize", "--cse", ROOT / "examples" / "simplify.mlir")
    assert fresh("polynomials-opt", "--show-dialects") == "Available Dialects: arith,builtin,func,poly,ub\n"
    lowered = fresh("polynomials-opt", "--lower-poly", "--canonicalize", EXAMPLE / "parabola.mlir")
    assert "poly." not in lowered and "arith.constant 5.000000e+00" in lowered
    assert "poly" not in fresh("dialecta-opt", "--show-dialects")


def test_the_main_job_from_a_git_url(fresh):
    if shutil.which("git") is None:
        pytest.skip("git is not installed")
    clone = fresh.folder / "repository"
    shutil.copytree(ROOT, clone, ignore=shutil.ignore_patterns(".*", "__pycache__", "tests"))
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    for words in (("init", "-q"), ("add", "."), (*identity, "commit", "-qm", "Add everything")):
        run("git", *words, cwd=clone)
    url = f"git+{clone.as_uri()}"
    fresh.pip(
        "install",
        "--no-compile",
        url,
        *[f"{url}#subdirectory=plugins/{name}" for name in ("arith", "cf", "func", "ub")],
    )
    assert "1048576" in fresh("dialecta-opt", "--canonicalize", ROOT / "examples" / "simplify.mlir")


def test_several_wheels_share_the_transform_package(fresh):
    names = "ub arith cf func math index complex shaping memref tensor scf affine vector bufferization linalg transform"
    fresh.install("dialecta", *[f"dialect-{name}" for name in names.split()])
    code = "from dialecta.dialects.transform import loop, structured; print(loop.LoopUnrollOp, structured.MatchOp)"
    assert "LoopUnrollOp" in fresh("python", "-c", code)


def test_the_downstream_compiler_runs_its_programs():
    code = "from polynomials.running import main; main()"
    assert run(sys.executable, "-c", code, "parabola.mlir", "parabola", 2, cwd=EXAMPLE) == "15.0\n"
