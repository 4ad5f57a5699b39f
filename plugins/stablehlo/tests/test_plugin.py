from pathlib import Path

import pytest

from dialecta.testing import check_plugin

SAMPLES = {
    "stablehlo": ["syntax.mlir", "quantized.mlir", "newest.mlir"],
    "chlo": ["chlo.mlir"],
    "sdy": ["sdy.mlir"],
}


@pytest.mark.parametrize("namespace", SAMPLES)
def test_plugin(namespace):
    check_plugin(namespace, *[Path(__file__).with_name(name) for name in SAMPLES[namespace]])
