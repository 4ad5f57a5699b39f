"""Handles that would grow too long, and deep nests of scripts and of payload."""

import pytest

from dialecta.ir import MLIRError
from dialecta.testing import run_passes


def interpret(body, payload="", effect="readonly"):
    source = f"""!op = !transform.any_op
      module attributes {{transform.with_named_sequence}} {{
        {payload}
        transform.named_sequence @__transform_main(%h0: !op {{transform.{effect}}}) {{ {body} transform.yield }}
      }}"""
    return run_passes(source, "transform-interpreter")


@pytest.mark.parametrize(
    "growth",
    [
        "transform.merge_handles %h2, %h2, %h2 : !op",
        "transform.replicate num(%h2) %h2 : !op, !op",
        "transform.foreach %h2 : !op -> !op { ^bb0(%each: !op): transform.yield %h2 : !op }",
    ],
)
def test_a_handle_cannot_grow_past_the_limit(growth, monkeypatch):
    monkeypatch.setattr("dialect_transform.base._MAX_JOINED_ITEMS", 10)
    with pytest.raises(MLIRError, match="more than the limit of 10"):
        interpret(
            f"%h1 = transform.merge_handles %h0, %h0 : !op %h2 = transform.merge_handles %h1, %h1 : !op %h3 = {growth}"
        )


def sequences(depth, innermost):
    levels = [f"transform.sequence %h{n} : !op failures(propagate) {{ ^bb0(%h{n + 1}: !op):" for n in range(depth)]
    return f"{' '.join(levels)} {innermost} {'}' * depth}"


def test_what_the_innermost_sequence_consumes_the_outermost_does():
    nest = sequences(100, "transform.test_consume_operand %h100 : !op")
    assert interpret(nest, effect="consumed").count("failures(propagate)") == 100
    with pytest.raises(MLIRError, match="is consumed in the body"):
        interpret(nest)


def test_includes_that_nest_too_deep_are_an_error():
    library = [
        f"""transform.named_sequence @s{n}(%h0: !op {{transform.readonly}}) {{
          {sequences(800, f"transform.include @s{n + 1} failures(propagate) (%h800) : (!op) -> ()" * (n < 2))}
          transform.yield
        }}"""
        for n in range(3)
    ]
    with pytest.raises(MLIRError, match="2048") as caught:
        interpret("transform.include @s0 failures(propagate) (%h0) : (!op) -> ()", " ".join(library))
    assert "ValueError" not in str(caught.value)


def test_consuming_every_op_of_a_nest_invalidates_the_innermost():
    payload = '"toy.level"() ({' * 300 + '"toy.leaf"() : () -> ()' + "}) : () -> ()" * 300
    matchers = [
        f"""transform.named_sequence @{name}(%op: !op {{transform.readonly}}) -> !op {{
          transform.match.operation_name %op ["toy.{name}"] : !op
          transform.yield %op : !op
        }}"""
        for name in ("level", "leaf")
    ]
    with pytest.raises(MLIRError, match="uses a handle invalidated"):
        interpret(
            """%levels = transform.collect_matching @level in %h0 : (!op) -> !op
            %leaf = transform.collect_matching @leaf in %h0 : (!op) -> !op
            transform.test_consume_operand %levels : !op
            transform.print %leaf : !op""",
            " ".join([payload, *matchers]),
        )
