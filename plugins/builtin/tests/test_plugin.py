from pathlib import Path

import pytest

from dialecta.testing import check_caster_rules, check_plugin

HERE = Path(__file__).parent


def test_plugin():
    check_plugin("builtin", HERE / "syntax.mlir")


@pytest.mark.parametrize(
    ("sample", "pipeline"),
    [("sccp", "sccp,inline,symbol-dce"), ("mem2reg", "mem2reg"), ("licm", "loop-invariant-code-motion")],
)
def test_passes_do_not_see_casters(sample, pipeline):
    check_caster_rules("builtin", (HERE / f"{sample}.mlir").read_text(), pipeline)
