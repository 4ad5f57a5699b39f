"""The IR's storage is written only inside `_ir`, by primitives that also serve to build IR in bulk."""

import ast
from pathlib import Path

import pytest

from dialecta._ir import edit
from dialecta._ir.creation import SLOTS, create_op, insert_like
from dialecta._ir.signature import signature_of
from dialecta._ir.uses import add_references, replace_uses, set_user_order
from dialecta._ir.values import placeholder
from dialecta.ir import Block, BlockArgument, Module, Region, Value

ROOT = Path(__file__).parents[1]
IR = ROOT / "core/dialecta/_ir"
SOURCES = [*ROOT.glob("core/**/*.py"), *ROOT.glob("plugins/*/dialect*/**/*.py")]
STORAGE = {*SLOTS, *Block.__slots__, *Region.__slots__, *Value.__slots__, *BlockArgument.__slots__, "__class__"}
STORAGE -= {"_context", "constant"}  # names that much else has
IR_BASES = ("Op", "OpView", "Operation", "Value", "OpResult", "BlockArgument", "Block", "Region")
MUTATORS = {
    "append",
    "clear",
    "extend",
    "insert",
    "pop",
    "popitem",
    "remove",
    "reverse",
    "setdefault",
    "sort",
    "update",
}


def written(node):
    """The expression that `node` changes, if any."""
    if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
        return node if isinstance(node, ast.Attribute) else node.value
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        if node.func.attr in MUTATORS:
            return node.func.value
        if node.func.attr == "__setitem__":
            return node.args[0]
    return None


def writes(source, slots):
    """The lines that write to one of `slots`, directly or through a variable. Other classes may use those names."""
    found = set()
    for top in ast.parse(source).body:
        is_ir_class = isinstance(top, ast.ClassDef) and any(ast.unparse(base).endswith(IR_BASES) for base in top.bases)

        def is_slot(node, is_ir_class=is_ir_class):
            is_named_so = isinstance(node, ast.Attribute) and node.attr in slots
            return is_named_so and (is_ir_class or ast.unparse(node.value) != "self")

        for scope in top.body if isinstance(top, ast.ClassDef) else [top]:
            nodes, aliases = list(ast.walk(scope)), set()
            for node in nodes:
                if isinstance(node, ast.Assign):
                    names, values = (getattr(side, "elts", [side]) for side in (node.targets[0], node.value))
                    aliases |= {ast.unparse(name) for name, value in zip(names, values, strict=False) if is_slot(value)}
            for node in nodes:
                target = written(node)
                if is_slot(target) or (isinstance(target, ast.Name) and target.id in aliases):
                    found.add(node.lineno)
    return sorted(found)


def offenders(paths, slots):
    return {path.name: lines for path in paths if (lines := writes(path.read_text(encoding="utf-8"), slots))}


def test_only_the_ir_writes_to_its_storage():
    assert offenders([path for path in SOURCES if IR not in path.parents], STORAGE) == {}


def test_only_one_module_changes_use_lists():
    for path in IR.glob("*.py"):
        source = path.read_text(encoding="utf-8")
        lines = [source.splitlines()[number - 1] for number in writes(source, {"_uses"})]
        assert path.name == "uses.py" or all("{}" in line for line in lines), lines  # a new value starts with none


def test_only_the_ir_allocates_ops():
    allocating = [path.name for path in SOURCES if IR not in path.parents and b"object.__new__" in path.read_bytes()]
    assert allocating == ["parametric.py"]  # views of types and attributes


@pytest.mark.parametrize(
    "code",
    [
        "a, op._next = 1, None",
        "del op._operands",
        "value._uses[op] = 0",
        "block._arguments.append(value)",
        "uses, other = value._uses, 1; uses.pop(op)",
        "list.__setitem__(op._operands, 0, value)",
        "op.__class__ = Erased",
    ],
)
def test_the_scan_sees_each_kind_of_write(code):
    assert writes(f"def edit(): {code}", STORAGE) == [1]
    assert writes(f"class MyOp(Operation):\n def edit(self): {code.replace('op.', 'self.')}", STORAGE) == [2]


@pytest.fixture
def body(context):
    module = Module.parse("func.func @f(%x: i32) -> i32 {\n%0 = arith.addi %x, %x : i32\nreturn %0 : i32\n}")
    return module.body.first_op.body.entry


def test_a_use_can_be_made_before_its_definition(body):
    add, (x,) = body.first_op, body.arguments
    later = placeholder(x.type)
    first = insert_like(signature_of(add), [later, later], (), body, body.last_op)
    second = create_op(type(add), (), [x.type], add._attrs, ())
    edit.link(second, body, body.last_op)
    definition = insert_like(signature_of(add), [x, add.result], (), body, first)
    replace_uses(later, definition.result)
    add_references(second, [first.result, definition.result])
    assert body.owner.verify()
    assert [(use.owner, use.operand_number) for use in definition.result.uses] == [(second, 1), (first, 1), (first, 0)]


def test_a_use_list_takes_any_order_of_all_its_users(body):
    add, (x,) = body.first_op, body.arguments
    second, third = (insert_like(signature_of(add), [x, add.result], (), body, body.last_op) for _ in range(2))
    set_user_order(x, [third, add, second, add])
    with pytest.raises(ValueError, match="names 1 of 3 users"):
        set_user_order(x, [add])
    assert [(use.owner, use.operand_number) for use in x.uses] == [(second, 0), (add, 1), (add, 0), (third, 0)]
