import linecache
import re
import shutil
import subprocess
import textwrap

import pytest

from dialecta import ir
from dialecta.dialects import pdl
from dialecta.passmanager import PassManager
from dialecta.rewrite import PDLModule, apply_patterns_and_fold_greedily, walk_and_apply_patterns

PAYLOAD = """
%a = "toy.source"() {size = 1 : i32} : () -> i32
%b:3 = "toy.source"() {size = 2.0 : f32} : () -> (i32, f32, f32)
%same = "toy.pair"(%a, %a) : (i32, i32) -> i32
%mixed = "toy.pair"(%a, %b#0) : (i32, i32) -> i32
"toy.sink"(%b#0, %b#1, %b#2) : (i32, f32, f32) -> ()
"toy.sink"(%b#1, %b#2) : (f32, f32) -> ()
"toy.sink"(%same, %mixed) : (i32, i32) -> ()
"""

# Each pattern ends with its root in %root, and comes with the lines of the payload that it matches.
MATCHES = {
    "repeated operand": ("%x = operand\n%t = type\n%root = operation(%x, %x : V, V) -> (%t : T)", [2]),
    "exact counts": ('%t = type\n%root = operation "toy.source" -> (%t : T)', [0]),
    "attribute type": (
        '%f = type : f32\n%s = attribute : %f\n%ts = types\n%root = operation {"size" = %s} -> (%ts : TS)',
        [1],
    ),
    "attribute value": ('%s = attribute = 1 : i32\n%ts = types\n%root = operation {"size" = %s} -> (%ts : TS)', [0]),
    "range types": ('%ts = types : [f32, f32]\n%xs = operands : %ts\n%root = operation "toy.sink"(%xs : VS)', [5]),
    "head and tail": (
        '%t = type : i32\n%x = operand : %t\n%xs = operands\n%root = operation "toy.sink"(%x, %xs : V, VS)',
        [4, 6],
    ),
    "all results": (
        "%ts = types\n%op = operation -> (%ts : TS)\n%all = results of %op\n%root = operation(%all : VS)",
        [4],
    ),
    "second result": (
        "%ts = types\n%op = operation -> (%ts : TS)\n%x = result 1 of %op\n%y = operand\n"
        "%root = operation(%x, %y : V, V)",
        [5],
    ),
    "sibling user": (
        '%x = operand\n%xs = operands\n%y = operand\n%t = type\n%other = operation "toy.sink"(%x, %xs : V, VS)\n'
        '%root = operation "toy.pair"(%y, %x : V, V) -> (%t : T)\n'
        'apply_native_constraint "any"(%other : !pdl.operation)',
        [3],
    ),
}
SHORT_TYPES = {
    "V": "!pdl.value",
    "T": "!pdl.type",
    "VS": "!pdl.range<value>",
    "TS": "!pdl.range<type>",
    "A": "!pdl.attribute",
}


@pytest.fixture(autouse=True)
def context():
    with ir.Context() as context, ir.Location.unknown():
        context.allow_unregistered_dialects = True
        yield context


def pattern_text(body, rewrite='with "done"', benefit=1):
    text = f"pdl.pattern : benefit({benefit}) {{\n{body}\nrewrite %root {rewrite}\n}}\n"
    return re.sub(r"\b(VS|TS|V|T|A)\b", lambda match: SHORT_TYPES[match[0]], text)


def module_of(*patterns):
    return PDLModule(ir.Module.parse("".join(patterns)))


def applied(patterns, payload):
    module = ir.Module.parse(payload)
    walk_and_apply_patterns(module, patterns.freeze())
    module.operation.verify()
    return module


def names(module):
    return [op.operation.name for op in module.body]


@pytest.mark.parametrize("name", MATCHES)
def test_matches(name):
    body, expected = MATCHES[name]
    patterns = module_of(pattern_text(body))
    patterns.register_constraint_function("any", lambda rewriter, results, values: None)
    matches = patterns.matcher()
    assert [line for line, op in enumerate(ir.Module.parse(PAYLOAD).body) if matches(op)] == expected


def test_merged_patterns_match_what_they_match_alone():
    matches = module_of(*[pattern_text(body) for body, _ in MATCHES.values() if "toy.sink" not in body]).matcher()
    assert [line for line, op in enumerate(ir.Module.parse(PAYLOAD).body) if matches(op)] == [0, 1, 2, 4, 5]


@pytest.mark.skipif(not shutil.which("mlir-opt-22"), reason="needs mlir-opt-22")
@pytest.mark.parametrize("name", [name for name in MATCHES if name != "sibling user"])
def test_rewrites_as_upstream_does(name):
    rewrite = '{\n%new = operation "toy.matched"\nreplace %root with %new\n}'
    patterns = pattern_text(MATCHES[name][0], rewrite)
    text = f"module @patterns {{\n{patterns}}}\nmodule @ir {{{PAYLOAD}}}"
    command = ["mlir-opt-22", "--allow-unregistered-dialect", "--test-pdl-bytecode-pass"]
    done = subprocess.run(command, input=text, text=True, capture_output=True, check=True)
    module = ir.Module.parse(text)
    pattern_module, payload = module.body
    apply_patterns_and_fold_greedily(payload, PDLModule(pattern_module).freeze())
    ours = str(payload).strip()
    assert "toy.matched" in ours
    assert textwrap.indent(ours, "  ") in done.stdout


def test_new_ops_get_the_locations_of_the_matched_ones():
    rewrite = '{\n%new = operation "toy.matched"\nerase %root\n}'
    module = applied(module_of(pattern_text(MATCHES["all results"][0], rewrite)), PAYLOAD)
    assert str(module.body.operations[4].location) == 'loc(fused["-":6:1, "-":3:8])'


def test_groups_follow_segment_sizes():
    body = "%xs = operands\n%y = operand\n%zs = operands\n%root = operation(%xs, %y, %zs : VS, V, VS)"
    rewrite = '{\n%new = operation "toy.last"(%zs : VS)\nerase %root\n}'
    payload = """%0:4 = "toy.source"() : () -> (i1, i2, i3, i4)
    "toy.op"(%0#0, %0#1, %0#2, %0#3) {operandSegmentSizes = array<i32: 1, 1, 2>} : (i1, i2, i3, i4) -> ()
    "toy.op"(%0#0, %0#1) {operandSegmentSizes = array<i32: 0, 2, 0>} : (i1, i2) -> ()"""
    module = applied(module_of(pattern_text(body, rewrite)), payload)
    assert '"toy.last"(%0#2, %0#3)' in str(module)
    assert names(module) == ["toy.source", "toy.last", "toy.op"]


def test_the_highest_benefit_wins():
    patterns = [
        pattern_text(f"%root = operation {root}", f'{{\n%new = operation "toy.by{benefit}"\nerase %root\n}}', benefit)
        for root, benefit in (('"toy.op"', 1), ("", 3), ('"toy.op"', 2))
    ]
    assert names(applied(module_of(*patterns), '"toy.op"() : () -> ()')) == ["toy.by3"]


def test_result_types_are_inferred():
    body = '%x = operand\n%t = type\n%root = operation "toy.double"(%x : V) -> (%t : T)'
    rewrite = """{
      %open = type
      %sum = operation "arith.addi"(%x, %x : V, V) -> (%open : T)
      %value = result 0 of %sum
      %new = operation "toy.copy"(%value : V) -> (%open : T)
      replace %root with %new
    }"""
    module = applied(module_of(pattern_text(body, rewrite)), '%0 = "toy.a"() : () -> i8\n"toy.double"(%0) : (i8) -> i1')
    assert '%1 = arith.addi %0, %0 : i8\n  %2 = "toy.copy"(%1) : (i8) -> i8' in str(module)


def test_declared_ops_with_the_wrong_operand_count_never_match():
    payload = ir.Module.parse('%0 = "toy.a"() : () -> i8\n%1 = arith.addi %0, %0 : i8')
    for operands, expected in (("%x : V", False), ("%x, %x : V, V", True), ("%x, %x, %x : V, V, V", False)):
        body = f'%x = operand\n%t = type\n%root = operation "arith.addi"({operands}) -> (%t : T)'
        assert module_of(pattern_text(body)).matcher()(payload.body.operations[1]) is expected


HALVE = pattern_text(
    '%n = attribute\n%root = operation "toy.op" {"n" = %n}\n'
    'apply_native_constraint "odd"(%n : A) {isNegated = true}\n%half = apply_native_constraint "halve"(%n : A) : A',
    '{\n%new = apply_native_rewrite "make"(%half : A) : !pdl.operation\nreplace %root with %new\n}',
)


def halving(make):
    patterns = module_of(HALVE)
    patterns.register_constraint_function("odd", lambda rewriter, results, values: values[0].value % 2 == 0)
    patterns.register_constraint_function(
        "halve",
        lambda rewriter, results, values: results.append(ir.IntegerAttr.get(values[0].type, values[0].value // 2)),
    )
    patterns.register_rewrite_function("make", make)
    return patterns


def test_native_functions():
    def make(rewriter, results, values):
        results.append(ir.Operation.create("toy.op", attributes={"n": values[0]}, ip=rewriter.ip))

    module = ir.Module.parse('"toy.op"() {n = 24} : () -> ()')
    apply_patterns_and_fold_greedily(module, halving(make).freeze())
    assert module.body.operations[0].attributes["n"].value == 3


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda rewriter, results, values: True, "'make' failed"),
        (lambda rewriter, results, values: None, "gave 0 results, but the pattern expects 1"),
        (lambda rewriter, results, values: results.append(values[0]), "for a result of type '!pdl.operation'"),
    ],
)
def test_faulty_native_functions(make, message):
    with pytest.raises(ir.MLIRError, match=message):
        apply_patterns_and_fold_greedily(ir.Module.parse('"toy.op"() {n = 2} : () -> ()'), halving(make).freeze())


def test_a_missing_native_function_is_named():
    with pytest.raises(ir.MLIRError, match="calls the constraint function 'odd', which is not registered"):
        module_of(HALVE).freeze()


def test_a_rewrite_that_cannot_be_done_is_located():
    patterns = module_of(pattern_text('%t = type\n%root = operation "toy.source" -> (%t : T)', "{\nerase %root\n}"))
    with pytest.raises(ir.MLIRError, match=r'"-":4:1: the rewrite failed: cannot erase'):
        apply_patterns_and_fold_greedily(ir.Module.parse(PAYLOAD), patterns.freeze())


def source_of(patterns):
    (compiled,) = patterns.patterns()
    return "".join(linecache.getlines(compiled.function.__code__.co_filename))


def tagged(tag):
    body = f'%tag = attribute = {tag}\n%root = operation "toy.op" {{"tag" = %tag}}'
    return pattern_text(body, f'{{\n%new = operation "toy.was{tag}"\nerase %root\n}}')


def test_patterns_share_their_tests():
    patterns = module_of(*map(tagged, range(50)))
    assert source_of(patterns).count(".attributes.get(") == 1
    assert names(applied(patterns, '"toy.op"() {tag = 37} : () -> ()')) == ["toy.was37"]


def test_text_from_a_pattern_is_only_data():
    odd = "toy.it's {0} %s\\0A\\22marker"
    body = f'%a = attribute = "{odd}"\n%root = operation "{odd}" {{"{odd}" = %a}}'
    patterns = module_of(pattern_text(body, f'{{\n%new = operation "{odd}2" {{"{odd}" = %a}}\nerase %root\n}}'))
    assert "marker" not in source_of(patterns)
    assert names(applied(patterns, f'"{odd}"() {{"{odd}" = "{odd}"}} : () -> ()'))[0].endswith("marker2")


def test_a_pattern_a_thousand_ops_deep():
    links = "".join(
        f'%op{n} = operation "toy.link"(%v{n} : V) -> (%t : T)\n%v{n + 1} = result 0 of %op{n}\n' for n in range(1000)
    )
    matches = module_of(
        pattern_text(f'%t = type\n%v0 = operand\n{links}%root = operation "toy.end"(%v1000 : V)')
    ).matcher()
    chain = "".join(f'%{n + 1} = "toy.link"(%{n}) : (i1) -> i1\n' for n in range(1000))
    ends = '"toy.end"(%999) : (i1) -> ()\n"toy.end"(%1000) : (i1) -> ()'
    module = ir.Module.parse(f'%0 = "toy.start"() : () -> i1\n{chain}{ends}')
    assert [matches(op) for op in module.body.operations[-2:]] == [False, True]


def test_builders():
    module = ir.Module.create()
    with ir.InsertionPoint(module.body):

        @pdl.pattern(benefit=1, name="unwrap")
        def unwrap():
            type = pdl.TypeOp(ir.IntegerType.get_signless(32))
            input = pdl.OperandOp(type)
            root = pdl.OperationOp("toy.pair", [input, input], types=[type])

            @pdl.rewrite(root)
            def replace():
                pdl.ReplaceOp(root, with_values=[input])

    assert pdl.RangeType.get(pdl.ValueType.get()).element_type == pdl.ValueType.get()
    assert '"toy.sink"(%0, %2)' in str(applied(PDLModule(module), PAYLOAD))


def test_the_pass_compiles_once_for_each_text(tmp_path, monkeypatch):
    compilations, freeze = [], PDLModule.freeze
    monkeypatch.setattr(PDLModule, "freeze", lambda self: compilations.append(self) or freeze(self))
    path = tmp_path / "patterns.mlir"
    manager = PassManager.parse(f"builtin.module(builtin.module(apply-pdl{{patterns={path}}}))")
    for tag, expected in ((1, 1), (1, 1), (2, 2)):
        path.write_text(tagged(tag))
        module = ir.Module.parse(f'module {{ "toy.op"() {{tag = {tag}}} : () -> () }}\n' * 20)
        manager.run(module.operation)
        assert (str(module).count(f"toy.was{tag}"), len(compilations)) == (20, expected)


@pytest.mark.parametrize(("text", "message"), [(None, "cannot read"), ("pdl.pattern", r"patterns\.mlir\":1")])
def test_the_pass_reports_a_bad_file(tmp_path, text, message):
    path = tmp_path / "patterns.mlir"
    if text is not None:
        path.write_text(text)
    with pytest.raises(ir.MLIRError, match=message):
        PassManager.parse(f"builtin.module(apply-pdl{{patterns={path}}})").run(ir.Module.create().operation)
