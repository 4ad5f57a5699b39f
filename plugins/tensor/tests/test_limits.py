"""Long chains, cycles and huge shapes."""

import pytest

from dialecta.ir import Context, MLIRError, Module
from dialecta.passmanager import PassManager


def run(source, passes="canonicalize"):
    with Context() as context:
        context.allow_unregistered_dialects = True
        module = Module.parse(source)
        PassManager.parse(f"builtin.module({passes})").run(module.operation)
        return module.operation.get_asm(use_local_scope=True)


def test_each_dim_along_a_long_chain_reaches_its_start():
    steps = [
        f"""%t{n + 1} = tensor.insert %x into %t{n}[%i] : tensor<?xf32>
            %d{n} = tensor.dim %t{n + 1}, %zero : tensor<?xf32>
            "toy.use"(%d{n}) : (index) -> ()"""
        for n in range(1000)
    ]
    text = run(f"""func.func @f(%t0: tensor<?xf32>, %x: f32, %i: index) {{
      %zero = arith.constant 0 : index {" ".join(steps)} return
    }}""")
    assert text.count("tensor.dim %arg0") == 1000 and "tensor.insert" not in text


def test_a_dim_of_a_cycle_stays():
    assert "tensor.dim %inserted" in run("""%x, %i = "toy.make"() : () -> (f32, index)
      %a = tensor.insert %x into %b[%i] : tensor<?xf32>
      %b = tensor.insert %x into %a[%i] : tensor<?xf32>
      %d = tensor.dim %a, %i : tensor<?xf32>
      "toy.use"(%d) : (index) -> ()""")


def test_a_cycle_of_pads_is_not_merged_for_ever():
    rest = "low[1] high[0] { ^bb0(%i: index): tensor.yield %x : f32 } : tensor<?xf32> to tensor<?xf32>"
    assert "tensor.pad" in run(f"""%x = "toy.make"() : () -> f32
      %a = tensor.pad %b {rest} %b = tensor.pad %a {rest} %c = tensor.pad %b {rest}
      "toy.use"(%c) : (tensor<?xf32>) -> ()""")


def test_a_size_that_overflows_is_dynamic():
    half = f"tensor<{(1 << 62) + 1}xi8>"
    assert (
        "-> tensor<?xi8>"
        in run(f"""func.func @f(%t: {half}) {{
      %joined = tensor.concat dim(0) %t, %t : ({half}, {half}) -> tensor<?xi8>
      "toy.use"(%joined) : (tensor<?xi8>) -> ()
      return
    }}""")
        .partition("tensor.concat")[2]
        .splitlines()[0]
    )


@pytest.mark.parametrize(
    ("op", "message"),
    [
        ("tensor.from_elements %x : tensor<2000000xf32>", "too many elements"),
        ("tensor.collapse_shape %t [] : tensor<2xf32> into tensor<f32>", "rank 0 tensors"),
    ],
)
def test_refused(op, message):
    with pytest.raises(MLIRError, match=message):
        run(f"func.func @f(%x: f32, %t: tensor<2xf32>) {{ %r = {op} return }}")
