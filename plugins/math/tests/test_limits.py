"""Folds whose time grows faster than their input."""

import pytest

from dialecta.ir import Context, Module
from dialecta.passmanager import PassManager


def run(source, passes="canonicalize"):
    with Context() as context:
        context.allow_unregistered_dialects = True
        module = Module.parse(source)
        PassManager.parse(f"builtin.module({passes})").run(module.operation)
        return module.operation.get_asm(use_local_scope=True)


@pytest.mark.parametrize(("width", "is_folded"), [(1024, True), (1025, False)])
def test_a_power_of_very_wide_integers_is_not_folded(width, is_folded):
    text = run(f"""func.func @f() -> i{width} {{
      %three = arith.constant 3 : i{width}
      %power = math.ipowi %three, %three : i{width}
      return %power : i{width}
    }}""")
    assert ("arith.constant 27" in text) == is_folded
