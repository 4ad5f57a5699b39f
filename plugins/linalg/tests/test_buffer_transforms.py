"""The transform ops that prepare for bufferization keep what a program computes."""

import numpy as np
import pytest

from dialecta.execution_engine import compile_module
from dialecta.ir import MLIRError
from dialecta.testing import run_passes

T, WIDE, HANDLE = "tensor<?xi64>", "tensor<6xi64>", "!transform.any_op"
PAYLOAD = f"""
#same = affine_map<(i) -> (i)>
func.func @f(%t: {T}) -> ({WIDE}, {T}) {{
  %zero = arith.constant 0 : index
  %n = tensor.dim %t, %zero : {T}
  %first = tensor.extract %t[%zero] : {T}
  %pair = tensor.from_elements %first, %first : tensor<2xi64>
  %counted = tensor.generate %n {{
  ^bb0(%i: index):
    %x = arith.index_cast %i : index to i64
    tensor.yield %x : i64
  }} : {T}
  %out = tensor.insert %first into %counted[%zero] : {T}
  %empty = tensor.empty(%n) : {T}
  %sum = linalg.add ins(%t, %out : {T}, {T}) outs(%empty : {T}) -> {T}
  %squares = linalg.generic {{indexing_maps = [#same, #same], iterator_types = ["parallel"]}}
      ins(%sum : {T}) outs(%counted : {T}) {{
  ^bb0(%x: i64, %old: i64):
    %y = arith.muli %x, %x : i64
    linalg.yield %y : i64
  }} -> {T}
  %ones = tensor.pad %pair low[1] high[1] {{
  ^bb0(%i: index):
    %one = arith.constant 1 : i64
    tensor.yield %one : i64
  }} : tensor<2xi64> to tensor<4xi64>
  %wide = tensor.pad %ones low[0] high[2] {{
  ^bb0(%i: index):
    %x = arith.index_cast %i : index to i64
    tensor.yield %x : i64
  }} : tensor<4xi64> to {WIDE}
  return %wide, %squares : {WIDE}, {T}
}}"""
REWRITE = f"transform.structured.rewrite_in_destination_passing_style %op : ({HANDLE}) -> {HANDLE}"
ALLOCATE = "transform.structured.bufferize_to_allocation %op {} : " + HANDLE
PROMOTE = f"""%value = transform.get_operand %op[{{}}] : ({HANDLE}) -> !transform.any_value
transform.structured.promote_tensor %value : !transform.any_value"""


def transformed(name, line):
    return run_passes(
        f"""{PAYLOAD}
        module attributes {{transform.with_named_sequence}} {{
          transform.named_sequence @__transform_main(%root: {HANDLE}) {{
            %op = transform.structured.match ops{{["{name}"]}} in %root : ({HANDLE}) -> {HANDLE}
            {line}
            transform.yield
          }}
        }}""",
        "transform-interpreter",
    )


@pytest.mark.parametrize(
    ("name", "line", "sign"),
    [
        ("tensor.from_elements", REWRITE, "tensor.empty() : tensor<2xi64>"),
        ("tensor.generate", REWRITE, "linalg.index 0"),
        ("tensor.pad", REWRITE, "linalg.fill"),
        ("tensor.pad", ALLOCATE.format(""), "memref.subview"),
        ("tensor.insert", ALLOCATE.format('{memcpy_op = "linalg.copy"}'), "memref.store"),
        ("tensor.insert", ALLOCATE.format("{bufferize_destination_only}"), "materialize_in_destination %generated"),
        ("linalg.add", ALLOCATE.format('{alloc_op = "memref.alloca"}'), "outs(%alloca"),
        ("linalg.add", PROMOTE.format(0), "materialize_in_destination %arg0"),
        ("linalg.add", PROMOTE.format(2), "alloc_tensor"),
        ("func.func", f"transform.structured.eliminate_empty_tensors %op : {HANDLE}", "arith.muli %out, %out"),
    ],
)
def test_results_are_kept(name, line, sign):
    text = transformed(name, line)
    assert sign in text
    wide, squares = compile_module(text, opt_level=0).f(np.array([3, 5, 7]))
    assert (wide.tolist(), squares.tolist()) == ([1, 3, 3, 1, 4, 5], [36, 36, 81])


@pytest.mark.parametrize(
    ("name", "line", "reason"),
    [
        ("tensor.dim", REWRITE, "no from_elements, generate or pad"),
        ("tensor.extract", ALLOCATE.format(""), "it has 0 destinations"),
        ("tensor.insert", PROMOTE.format(0), "non-tensor type: 'i64'"),
    ],
)
def test_failures_give_their_reason(name, line, reason):
    with pytest.raises(MLIRError, match=reason):
        transformed(name, line)
