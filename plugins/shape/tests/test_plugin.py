from pathlib import Path

from dialecta.testing import check_plugin


def test_plugin():
    check_plugin("shape", Path(__file__).with_name("syntax.mlir"))
