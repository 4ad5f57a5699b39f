from pathlib import Path

from dialecta.testing import check_plugin


def test_plugin():
    check_plugin("llvm", *[Path(__file__).with_name(f"{name}.mlir") for name in ("syntax", "intrinsics", "metadata")])
