import subprocess
import sys

import pytest

from dialect_transform import OpHandle, TransformEachOp, TransformOp
from dialecta import ir
from dialecta.dialects import ext, transform
from dialecta.dialects.transform import debug, interpreter, pdl
from dialecta.passmanager import PassManager

PAYLOAD = 'module {\n "toy.a"() : () -> ()\n "toy.a"() : () -> ()\n}'
FIND_A = """
transform.named_sequence @is_a(%op: !op {transform.readonly}) -> !op {
  transform.match.operation_name %op ["toy.a"] : !op
  transform.yield %op : !op
}"""


class Custom(ext.Dialect, name="custom"):
    pass


class RenameOp(TransformEachOp, dialect=Custom, name="rename"):
    consumes = ("target",)
    renamed: ext.Result[OpHandle]
    target: ext.Operand[OpHandle]

    def apply_to_one(self, target, state):
        made = ir.Operation.create("toy.renamed")
        target.erase()
        return made


class EraseNextOp(TransformOp, dialect=Custom, name="erase_next"):
    target: ext.Operand[OpHandle]

    def apply(self, state):
        for op in state.ops(self.target):
            op.next_op.erase()


@pytest.fixture(autouse=True)
def context():
    with ir.Context() as context, ir.Location.unknown():
        context.allow_unregistered_dialects = True
        Custom.load()
        yield context


def library(text):
    return f"!op = !transform.any_op\nmodule attributes {{transform.with_named_sequence}} {{{text}\n}}"


def script(body, more=FIND_A):
    return library(f"transform.named_sequence @__transform_main(%root: !op) {{\n{body}\ntransform.yield\n}}{more}")


def run(text, payload=PAYLOAD, options=None):
    module, transforms = ir.Module.parse(payload), ir.Module.parse(text)
    interpreter.apply_named_sequence(module, transforms.body.operations[0], transforms, options)
    return str(module)


def run_pipeline(pipeline, text):
    module = ir.Module.parse(text)
    PassManager.parse(f"builtin.module({pipeline})").run(module.operation)
    return str(module)


def in_fresh_interpreter(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout


ALL_A = "%a = transform.collect_matching @is_a in %root : (!op) -> !op\n"
RENAME = '%new = "custom.rename"(%a) : (!op) -> !op\n'


def test_casters_come_with_the_import():
    assert in_fresh_interpreter("""
from dialecta.ir import Context, Type
with Context():
    print(repr(Type.parse('!transform.op<"foo.bar">')))
    from dialecta.dialects import transform
    t = Type.parse('!transform.op<"foo.bar">')
    print(repr(t), t.operation_name)
""").splitlines() == ['Type(!transform.op<"foo.bar">)', 'OperationType(!transform.op<"foo.bar">) foo.bar']


def test_extras():
    printed = in_fresh_interpreter("""
from dialecta import ir
from dialecta.dialects import transform
from dialecta.dialects.transform import extras, interpreter
with ir.Context(), ir.Location.unknown():
    module = ir.Module.parse("module attributes {transform.with_named_sequence} {}")
    def script(root):
        @extras.sequence(transform.FailurePropagationMode.Propagate, [root.type], root)
        def inner(handle):
            transform.annotate(handle, "toy.size", extras.constant_param(4))
            return handle
        inner.print("after").get_result([0]).get_defining_op()
    extras.insert_transform_script(module.body, script)
    try:
        interpreter.apply_named_sequence(ir.Module.create(), module.body.operations[0], module)
    except ValueError as error:
        print(error)
""")
    assert "[[[ IR printer: after ]]]\nmodule attributes {toy.size = 4 : i64}" in printed
    assert "position overflow 0" in printed


def test_builders():
    any_op = transform.AnyOpType.get()
    sequence = transform.SequenceOp(transform.FailurePropagationMode.Suppress, [], any_op)
    with ir.InsertionPoint(sequence.body):
        root = sequence.bodyTarget
        parent = transform.GetParentOp(any_op, root, op_name="func.func", nth_parent=2)
        merged = transform.MergeHandlesOp([root, parent], deduplicate=True)
        transform.ReplicateOp(root, [transform.cast(transform.OperationType.get("a.b"), merged)])
        with ir.InsertionPoint(transform.ApplyPatternsOp(root).patterns):
            transform.ApplyCanonicalizationPatternsOp()
        loop = transform.ForeachOp([], [root])
        with ir.InsertionPoint(loop.body):
            debug.EmitRemarkAtOp(pdl.PDLMatchOp(any_op, loop.bodyTargets[0], "pattern"), "here")
            transform.YieldOp()
        count = transform.num_associations(transform.ParamType.get(ir.IntegerType.get_signless(64)), root)
        transform.ApplyRegisteredPassOp(any_op, root, "p", options={"a": [True, count], "b": "text"})
        transform.YieldOp()
    assert sequence.verify()
    assert '{nth_parent = 2 : i64, op_name = "func.func"}' in str(sequence)
    assert 'with options = {"a" = [true, %4], "b" = "text"} to %arg0' in str(sequence)


def test_an_op_defined_in_python():
    assert run(script(ALL_A + RENAME + 'transform.annotate %new "seen" : !op')).count('"toy.renamed"() {seen}') == 2


def test_a_consumed_handle_says_where_it_was_consumed():
    with pytest.raises(ValueError, match=r'"-":4:8: invalidated by this transform op that consumes its operand #0'):
        run(script(ALL_A + RENAME + 'transform.annotate %a "seen" : !op'))


def test_without_expensive_checks_an_alias_is_empty_and_not_stale():
    options = interpreter.TransformOptions()
    options.expensive_checks = False
    alias = "%alias = transform.merge_handles %a : !op\n"
    text = script(ALL_A + alias + RENAME + "transform.match.operation_empty %alias : !op")
    assert run(text, options=options).count("toy.renamed") == 2


def test_foreach_skips_what_an_earlier_round_erased():
    loop = 'transform.foreach %a : !op {\n^bb0(%each: !op):\n"custom.erase_next"(%each) : (!op) -> ()\n}'
    assert run(script(ALL_A + loop)).count("toy.a") == 1


def test_alternatives_on_a_root_that_the_caller_holds():
    body = """%same = transform.alternatives %root : !op -> !op {
    ^bb0(%copy: !op):
      transform.annotate %copy "toy.kept" : !op
      transform.yield %copy : !op
    }
    transform.annotate %same "toy.later" : !op"""
    assert run(script(body)).startswith('module attributes {toy.kept, toy.later} {\n  "toy.a"')


def test_nesting_of_a_thousand():
    opening = "".join(
        f"transform.sequence %h{n} : !op failures(propagate) {{\n^bb0(%h{n + 1}: !op):\n" for n in range(1000)
    )
    body = (
        f'%h0 = transform.merge_handles %root : !op\n{opening}transform.annotate %h1000 "toy.deep" : !op' + "}" * 1000
    )
    assert "toy.deep" in run(script(body))


@pytest.mark.parametrize(
    ("inner", "message"),
    [
        ('transform.annotate %op "x" : !op', "to implement MatchOpInterface"),
        ("%0 = transform.collect_matching @other in %op : (!op) -> !op", "to implement MatchOpInterface"),
        ("transform.include @again failures(propagate) (%op) : (!op) -> ()", "recursion not allowed"),
    ],
)
def test_faulty_matchers(inner, message):
    more = f"""
    transform.named_sequence @other(%op: !op {{transform.readonly}}) -> !op {{\n{inner}\ntransform.yield %op : !op\n}}
    transform.named_sequence @again(%op: !op {{transform.readonly}}) {{
      %0 = transform.collect_matching @other in %op : (!op) -> !op
      transform.yield
    }}"""
    with pytest.raises(ValueError, match=message):
        run(script("%0 = transform.collect_matching @other in %root : (!op) -> !op", more))


def test_pdl_match_with_a_native_constraint():
    pytest.importorskip("dialect_pdl")
    body = """transform.with_pdl_patterns %root : !op {
    ^bb0(%scope: !op):
      pdl.pattern @last : benefit(1) {
        %op = operation "toy.a"
        apply_native_constraint "is_last"(%op : !pdl.operation)
        rewrite %op with "transform.dialect"
      }
      sequence %scope : !op failures(propagate) {
      ^bb0(%inner: !op):
        %0 = pdl_match @last in %inner : (!op) -> !op
        transform.annotate %0 "last" : !op
      }
    }"""
    options = interpreter.TransformOptions()
    options.pdl_constraints["is_last"] = lambda rewriter, results, values: values[0].next_op is not None
    assert '"toy.a"() : () -> ()\n  "toy.a"() {last}' in run(script(body), options=options)
    with pytest.raises(ValueError, match="could not find pattern '@first'"):
        run(script(body.replace("pdl_match @last", "pdl_match @first")))


def marks(name, mark, visibility=""):
    return f"""
    transform.named_sequence {visibility} @{name}(%op: !op {{transform.readonly}}) {{
      transform.annotate %op "{mark}" : !op
      transform.yield
    }}"""


def includes(name):
    return f"transform.include @{name} failures(propagate) (%root) : (!op) -> ()\n"


DECLARATION = "\ntransform.named_sequence private @shared(!op {transform.readonly})"
SHARED = """
transform.named_sequence @shared(%op: !op {transform.readonly}) {
  transform.include @helper failures(propagate) (%op) : (!op) -> ()
  transform.yield
}"""


def test_a_preloaded_library_defines_declarations_and_keeps_its_private_names(tmp_path):
    (tmp_path / "library.mlir").write_text(library(SHARED + marks("helper", "toy.theirs", "private")))
    text = script(includes("shared") + includes("helper"), DECLARATION + marks("helper", "toy.ours", "private"))
    pipeline = f"transform-preload-library{{transform-library-paths={tmp_path}}},transform-interpreter"
    for _ in range(2):
        assert run_pipeline(pipeline, text).startswith("module attributes {toy.ours, toy.theirs,")


def test_the_entry_point_may_be_in_the_library(tmp_path):
    (path := tmp_path / "library.mlir").write_text(library(marks("start", "toy.seen")))
    pipeline = f"transform-preload-library{{transform-library-paths={path}}},transform-interpreter{{entry-point=start}}"
    assert "toy.seen" in run_pipeline(pipeline, PAYLOAD)


@pytest.mark.parametrize(
    ("target", "message"),
    [
        (marks("shared", "x"), "doubly defined symbol @shared"),
        (DECLARATION.replace("!op", "!transform.any_value"), "mismatching signature"),
        (DECLARATION.replace("readonly", "consumed"), "mismatching consumption annotations for argument #0"),
    ],
)
def test_symbols_that_cannot_be_merged(target, message):
    with pytest.raises(ValueError, match=message):
        interpreter.copy_symbols_and_merge_into(
            ir.Module.parse(library(target)), ir.Module.parse(library(marks("shared", "y")))
        )


def test_payload_root_and_trailing_arguments():
    main = """
    transform.named_sequence @__transform_main(%root: !op, %n: !transform.param<i64>, %v: !transform.any_value) {
      %op = transform.get_defining_op %v : (!transform.any_value) -> !op
      transform.annotate %op "n" = %n : !op, !transform.param<i64>
      transform.yield
    }"""
    payload = '\n"toy.a"() : () -> i1\nmodule attributes {transform.target_tag = "here"} { "toy.a"() : () -> i2 }'
    options = "debug-payload-root-tag=here debug-bind-trailing-args=#7,^toy.a"
    result = run_pipeline(f"transform-interpreter{{{options}}}", library(main) + payload)
    assert '"toy.a"() : () -> i1' in result and '"toy.a"() {n = 7 : i64} : () -> i2' in result


@pytest.mark.parametrize(
    ("pipeline", "message"),
    [
        ("transform-interpreter{debug-payload-root-tag=none}", "could not find the operation with"),
        ("transform-interpreter{debug-bind-trailing-args=#x}", "couldn't parse integer pass argument"),
        ("transform-preload-library{transform-library-paths=absent.mlir}", "neither a file nor a directory"),
    ],
)
def test_bad_options(pipeline, message):
    with pytest.raises(ir.MLIRError, match=message):
        run_pipeline(pipeline, script(""))


def test_the_function_with_pdl_patterns_leaves_the_region_empty():
    with ir.Context(), ir.Location.unknown():
        op = pdl.with_pdl_patterns()
        assert not op.operands and not op.regions[0].blocks
