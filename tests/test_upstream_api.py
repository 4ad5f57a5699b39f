"""Runs the same scripts on Dialecta and on upstream's bindings, and compares what they print."""

import importlib.util
import subprocess
import sys
from pathlib import Path

import pytest

from dialecta import ir

SCRIPTS = sorted(path for path in Path(__file__).with_name("upstream_api").glob("*.py") if path.stem != "prelude")


def output_of(script, package):
    done = subprocess.run([sys.executable, script, package], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.stem)
def test_same_output_as_jaxlib(script):
    ours = output_of(script, "dialecta")
    if importlib.util.find_spec("jax") is None:
        pytest.skip("jax is not installed")
    assert ours == output_of(script, "jaxlib.mlir")


def test_a_negative_line_is_refused_where_upstream_wraps_it():
    with ir.Context(), pytest.raises(TypeError):
        ir.Location.file("a.py", -1, 2)
