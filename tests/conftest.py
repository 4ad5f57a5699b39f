import os
import subprocess
import sys
import textwrap

import hypothesis
import pytest

from dialecta._ir.attribute_builders import REGISTERED
from dialecta._ir.casters import OPS, TYPES, VALUES
from dialecta._testing.run_lines import find_program
from dialecta.ir import Context, Location

hypothesis.settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
hypothesis.settings.load_profile("quick")

collect_ignore = ["released"]


@pytest.fixture(autouse=True, scope="module")
def without_casters_of_other_test_files(request):
    """Casters last as long as the process, and go to its workers, which cannot import a test file."""
    with pytest.MonkeyPatch.context() as patch:
        for table in (TYPES.casters, VALUES.casters, OPS.casters, REGISTERED):
            for key, caster in list(table.items()):
                if ".test_" in caster.__module__ and caster.__module__ != request.module.__name__:
                    patch.delitem(table, key)
        yield


@pytest.fixture
def context():
    with Context() as context, Location.unknown():
        context.allow_unregistered_dialects = True
        yield context


@pytest.fixture
def command(tmp_path):
    """Runs an installed program in a temporary folder, which is also on its import path."""

    def run(program, *arguments, input="", env=(), **options):
        environment = {**os.environ, "PYTHONPATH": str(tmp_path), **dict(env)}
        data = input.encode() if isinstance(input, str) else input
        words = [find_program(program) or program, *map(str, arguments)]
        done = subprocess.run(words, input=data, capture_output=True, cwd=tmp_path, env=environment, **options)
        done.stdout, done.stderr = done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace")
        return done

    return run


@pytest.fixture
def opt(command):
    def run(*arguments, **options):
        done = command("dialecta-opt", *arguments, **options)
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture
def fresh_python(command):
    """Runs code in a new interpreter, which must succeed, and gives what it prints."""

    def run(code, **options):
        done = command(sys.executable, "-c", textwrap.dedent(code), **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture
def mlir_opt(command):
    if find_program("mlir-opt-22") is None:
        pytest.skip("mlir-opt-22 is not installed")
    return lambda *arguments, **options: command("mlir-opt-22", *arguments, **options)
