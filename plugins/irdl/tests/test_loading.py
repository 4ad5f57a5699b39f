import gc
import pickle
import weakref
from pathlib import Path

import pytest

from dialecta.dialects import irdl
from dialecta.ir import (
    Attribute,
    Context,
    F32Type,
    InsertionPoint,
    Location,
    MLIRError,
    Module,
    Operation,
    Type,
    TypeAttr,
)

GEO = Path(__file__).with_name("geo.irdl").read_text()


def load(text, context=None):
    context = context or Context()
    irdl.load_dialects(Module.parse(text, context))
    return context


def one_op(body):
    return f"irdl.dialect @d {{ irdl.type @t irdl.operation @op {{ {body} }} }}"


def test_builders():
    with Context(), Location.unknown():
        module = Module.create()
        with InsertionPoint(module.body), InsertionPoint(irdl.dialect("d").body):
            with InsertionPoint(irdl.type_("box").body):
                irdl.parameters([irdl.any()], ["item"])
            with InsertionPoint(irdl.attribute("tag").body):
                irdl.parameters([irdl.base(base_name="#builtin.string")], ["text"])
            with InsertionPoint(irdl.operation_("pack").body):
                f32 = irdl.is_(TypeAttr.get(F32Type.get()))
                box = irdl.all_of([irdl.any_of([irdl.parametric(["d", "box"], [f32])])])
                irdl.operands_([f32], ["items"], [irdl.Variadicity.variadic])
                irdl.results_([box], ["box"], [irdl.Variadicity.single])
                irdl.attributes_([irdl.base(base_ref=["d", "tag"])], ["tag"])
                irdl.regions_([irdl.region([], constrained_arguments=True)], ["body"])
        assert "irdl.operands(items: variadic %0)" in str(module)
        irdl.load_dialects(module)
        attributes = {"tag": Attribute.parse('#d.tag<"a">')}
        assert Operation.create("d.pack", [Type.parse("!d.box<f32>")], attributes=attributes, regions=1).verify()
        with pytest.raises(MLIRError, match="does not satisfy the constraint"):
            Operation.create("d.pack", [Type.parse("!d.box<f64>")], attributes=attributes, regions=1).verify()


def test_parameters_can_be_read():
    with load(GEO):
        assert irdl.DynamicType(Type.parse("!geo.point<f32>")).params[0].value == F32Type.get()
        assert irdl.DynamicAttr(Attribute.parse("#geo.span<1, 2>")).params[1].value == 2
        assert not irdl.DynamicType.isinstance(F32Type.get())


def test_each_context_has_its_own_definitions():
    first, second = (load(one_op(f"%0 = irdl.is {type} irdl.results(r: %0)")) for type in ("i1", "f32"))
    assert Module.parse('"d.op"() : () -> i1', first)
    with pytest.raises(MLIRError, match="expected 'f32' but got 'i1'"):
        Module.parse('"d.op"() : () -> i1', second)
    assert "d" not in Context().available_dialects


def test_definitions_die_with_their_context():
    context = load(GEO)
    Type.parse("!geo.point<f32>", context)
    references = [weakref.ref(context), weakref.ref(context.operation_class("geo.length"))]
    del context
    gc.collect()
    assert [reference() for reference in references] == [None, None]


def test_definitions_outlive_their_module_and_can_be_added_to():
    context = Context()
    module = Module.parse(GEO, context)
    irdl.load_dialects(module)
    module.body.operations[0].erase()
    assert not context.is_registered_operation("geo.more")
    load('irdl.dialect @geo { irdl.operation @more { %0 = irdl.base "!geo.point" irdl.results(r: %0) } }', context)
    assert Module.parse('"geo.more"() : () -> !geo.point<f32>', context)
    with pytest.raises(MLIRError, match=r"redefines the type 'geo\.origin'"):
        load(GEO, context)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (one_op('%0 = irdl.c_pred "exit(1)" irdl.operands(a: %0)'), "cannot be checked at run time"),
        (one_op('%0 = irdl.base "!builtin.nothing"'), "no registered type with name !builtin.nothing"),
        (one_op('%0 = irdl.base "#builtin.index"'), "no registered attribute with name #builtin.index"),
        (one_op("%0 = irdl.any %1 = irdl.all_of(%0) %2 = irdl.any_of(%1)"), "not in the correct form"),
        (one_op("%0 = irdl.parametric @d::@t<> %1 = irdl.any_of(%0, %0)"), "not in the correct form"),
        (one_op("%0 = irdl.is !d.t"), "names '!d.t' before its dialect is loaded"),
        (one_op("%0 = irdl.is #fine.a"), "names '#fine.a' before its dialect is loaded"),
        ('irdl.dialect @d { irdl.type @t irdl.type @"!t" }', "redefines the type 'd.t'"),
        ("irdl.dialect @builtin", "a dialect that a plugin provides"),
    ],
)
def test_a_failure_loads_nothing(text, problem):
    context = Context()
    context.allow_unregistered_dialects = True
    with pytest.raises(MLIRError, match=problem):
        load("irdl.dialect @fine\n" + text, context)
    assert not {"d", "fine"} & set(context.available_dialects)


def test_definitions_travel_with_pickled_ir():
    context = load(GEO)
    module = Module.parse('%0 = "geo.length"(%1) : (!geo.point<f32>) -> f32\n%1 = ub.poison : !geo.point<f32>', context)
    data = pickle.dumps(module)
    assert str(pickle.loads(data)) == str(module)
    with context:
        assert pickle.loads(data).context is context


def test_names_are_only_data():
    name = "__class__'); raise SystemExit #"
    context = load(
        f"""irdl.dialect @import {{
          irdl.type @"!class"
          irdl.operation @class {{
            %0 = irdl.any
            irdl.attributes {{"{name}" = %0}}
            irdl.results(self: %0, verify: %0)
          }}
        }}"""
    )
    text = f'"import.class"() {{"{name}" = !import.class}} : () -> (!import.class, !import.class)'
    assert text in str(Module.parse(text, context))


@pytest.mark.parametrize("combination", ["any_of", "all_of"])
def test_deep_and_shared_constraints(combination):
    chain = [f"%{index + 1} = irdl.{combination}(%{index}, %{index})" for index in range(1000)]
    context = load(one_op(f"%0 = irdl.is i1 {' '.join(chain)} irdl.results(r: %1000)"))
    assert Module.parse('"d.op"() : () -> i1', context)
    with pytest.raises(MLIRError, match="'f32'"):
        Module.parse('"d.op"() : () -> f32', context)
