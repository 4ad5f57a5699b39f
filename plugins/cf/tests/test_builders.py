import pytest

from dialecta.dialects import cf, func
from dialecta.ir import (
    Attribute,
    InsertionPoint,
    IntegerType,
)

pytestmark = pytest.mark.usefixtures("built_module")


@pytest.fixture
def blocks():
    """An entry block with a condition and an integer, and a block that takes the integer and returns."""
    i32 = IntegerType.get_signless(32)
    entry = func.FuncOp("f", ([IntegerType.get_signless(1), i32], [])).add_entry_block()
    target = entry.create_after(i32)
    func.ReturnOp([], ip=InsertionPoint(target))
    return entry, target


def test_conditional_branch(blocks):
    entry, target = blocks
    c, x = entry.arguments
    with InsertionPoint(entry):
        cf.assert_(c, "holds")
        op = cf.cond_br(c, [x], [x], true_dest=target, false_dest=target, branch_weights=[1, 2])
    assert "weights([1, 2]), ^bb1(%arg1 : i32), ^bb1(%arg1 : i32)" in str(op)


@pytest.mark.parametrize("form", ["grouped", "flat", "keywords"])
def test_switch(blocks, form):
    entry, target = blocks
    x, values = entry.arguments[1], Attribute.parse("dense<[1, 2]> : vector<2xi32>")
    with InsertionPoint(entry):
        if form == "grouped":
            op = cf.SwitchOp(x, [x], [[x], [x]], target, [target, target], values)
        elif form == "flat":
            op = cf.SwitchOp(x, [x], [x, x], [1, 1], target, [target, target], case_values=values)
        else:
            targets = {"default_destination": target, "case_destinations": [target, target]}
            op = cf.switch(x, [x], case_operands=[x, x], case_operand_segments=[1, 1], case_values=values, **targets)
        with pytest.raises(ValueError, match="adds up to 2, but there are 1"):
            cf.SwitchOp(x, [x], [x], [1, 1], target, [target, target])
    assert (op.values, list(op.case_operand_segments)) == ([1, 2], [1, 1])
