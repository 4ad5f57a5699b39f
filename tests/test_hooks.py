"""What an author writes either takes effect or is refused."""

import itertools

import pytest

from dialect_arith import AddIOp, MulIOp
from dialect_arith.integer_ops import IntBinaryOp
from dialecta.dialects import ext
from dialecta.ir import Context, IntegerAttr, IntegerType, MLIRError, Module, Type
from dialecta.passmanager import Pass, PassManager

NUMBERS = itertools.count()


@pytest.fixture
def dialect():
    with Context():
        yield type("Own", (ext.Dialect,), {}, name=f"own{next(NUMBERS)}")


def declare(base, members, **keywords):
    return type(base)("Declared", (base,), {"__module__": __name__, **members}, **keywords)


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("verify", "`verify_invariants`"),
        ("verify_", "`verify_invariants`"),
        ("verify_invariant", "`verify_invariants`"),
        ("verify_invarients", "`verify_invariants`"),
        ("verifyRegions", "`verify_region_invariants`"),
        ("infer_return_types", "`infer_result_types`"),
        ("print", "`print_custom`"),
        ("canonicalize", "@pattern"),
    ],
)
def test_a_misnamed_hook_of_an_op_is_refused(dialect, name, advice):
    with pytest.raises(ext.DeclarationError, match=f"its `{name}` would be ignored; .*{advice}"):
        declare(dialect.Operation, {name: lambda self: None}, name="op")


def test_misnamed_members_of_other_declarations_are_refused(dialect):
    for base, name, member in [
        (dialect.Operation, "traits", [ext.Pure]),
        (dialect.Operation, "assembly_format", "attr-dict"),
        (dialect.Type, "verify_invariants", lambda self: None),
        (ext.OpTrait, "verify_invariants", lambda self, op: None),
        (ext.OpInterface, "verify", lambda self: None),
        (ext.Dialect, "materialise_constant", classmethod(lambda cls, value, type: None)),
        (Pass, "run_on_operation", lambda self: None),
        (Pass, "initialise", lambda self, context: None),
        (AddIOp, "fold", lambda self: None),
    ]:
        with pytest.raises(ext.DeclarationError, match=f"`{name}` would be ignored"):
            declare(base, {name: member})
    with pytest.raises(ext.DeclarationError, match="the words for errors and then the test"):
        ext.Constraint(lambda type: True, "anything")


def test_a_helper_may_have_a_hook_s_likely_name(dialect):
    class CheckedOp(dialect.Operation, name="op"):
        def verify_invariants(self):
            self.verify_operands()

        def verify_operands(self):
            raise self.error("is checked")

    dialect.load()
    with pytest.raises(MLIRError, match="is checked"):
        Module.parse(f'"{CheckedOp.OPERATION_NAME}"() : () -> ()')


@pytest.mark.parametrize(
    "hook", ["verify_signature", "verify_invariants", "verify_region_invariants", "verify_symbol_uses"]
)
@pytest.mark.parametrize(
    "verdict", [lambda op: False, lambda op: "failed to verify", lambda op: op.error("failed to verify")]
)
def test_a_verifier_may_return_its_objection(dialect, hook, verdict):
    op = declare(dialect.Operation, {hook: verdict}, name="op")
    dialect.load()
    with pytest.raises(MLIRError, match="op failed to verify"):
        Module.parse(f'"{op.OPERATION_NAME}"() : () -> ()')


def test_a_type_s_verifier_may_return_its_objection(dialect):
    declare(dialect.Type, {"verify": lambda self: False}, name="t")
    dialect.load()
    with pytest.raises(MLIRError, match="invalid Declared"):
        Type.parse(f"!{dialect.DIALECT_NAMESPACE}.t")


def test_a_constant_s_attribute_may_have_any_name(dialect):
    class LiteralOp(dialect.Operation, name="literal", traits=[ext.Pure, ext.ConstantLike]):
        result: ext.Result[IntegerType]
        number: IntegerAttr

    dialect.load()
    literals = "".join(f'%{n} = "{LiteralOp.OPERATION_NAME}"() {{number = {n} : i8}} : () -> i8\n' for n in (2, 3))
    module = Module.parse(f"func.func @f() -> i8 {{ {literals} %sum = arith.addi %2, %3 : i8 return %sum : i8 }}")
    PassManager.parse("builtin.module(canonicalize)").run(module.operation)
    assert "arith.constant 5 : i8" in str(module)


class Costed(ext.OpInterface):
    def cycles(self):
        raise NotImplementedError


class Pipelined(Costed): ...


def test_models_serve_families_traits_and_base_interfaces():
    costs = ext.Extension("arith")
    for cycles, interface, family in [(3, Pipelined, MulIOp), (1, Costed, IntBinaryOp), (0, Costed, ext.ConstantLike)]:
        costs.implements(interface, family)(
            type(ext.Model)("Cost", (ext.Model, interface), {"cycles": lambda self, n=cycles: n})
        )
    with Context():
        ops = Module.parse("%0 = arith.constant 1 : i8\n%1 = arith.addi %0, %0 : i8\n%2 = arith.muli %0, %1 : i8").body
        assert Costed.of(ops.operations[1]) is None
        costs.load()
        assert [Costed.of(op).cycles() for op in ops] == [0, 1, 3]
        assert [Pipelined.of(op) is not None for op in ops] == [False, False, True]


def test_a_cell_that_runs_again_replaces_its_patterns_and_ops(dialect):
    op_cell = """
class TagOp(Own.Operation, name="tag", format="`{}` attr-dict"): ...
"""
    pattern_cell = """
@ext.pattern
def note(op: TagOp):
    seen.append({})
"""
    names = {"__name__": "notebook", "ext": ext, "Own": dialect, "seen": []}
    exec(op_cell.format("first"), names)
    dialect.load()
    generic = f'"{dialect.DIALECT_NAMESPACE}.tag"() : () -> ()'
    assert "tag first" in str(Module.parse(generic))
    exec(op_cell.format("second"), names)
    module = Module.parse(generic)
    assert "tag second" in str(module)
    for cell, expected in [(pattern_cell.format(1), [1]), (pattern_cell.format(2) + pattern_cell.format(3), [2, 3])]:
        exec(cell, names)
        names["seen"].clear()
        PassManager.parse("builtin.module(canonicalize)").run(module.operation)
        assert names["seen"] == expected
