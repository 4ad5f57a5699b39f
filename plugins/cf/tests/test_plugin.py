from pathlib import Path

from dialecta.testing import check_plugin


def test_plugin():
    check_plugin("cf", Path(__file__).with_name("syntax.mlir"))
