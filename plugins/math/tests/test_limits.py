"""Folds whose time grows faster than their input."""

import pytest

from dialecta.testing import run_passes


@pytest.mark.parametrize(("width", "is_folded"), [(1024, True), (1025, False)])
def test_a_power_of_very_wide_integers_is_not_folded(width, is_folded):
    text = run_passes(f"""func.func @f() -> i{width} {{
      %three = arith.constant 3 : i{width}
      %power = math.ipowi %three, %three : i{width}
      return %power : i{width}
    }}""")
    assert ("arith.constant 27" in text) == is_folded
