"""Long chains, cycles and huge shapes."""

import pytest

from dialecta.ir import MLIRError
from dialecta.testing import run_passes


def test_each_dim_along_a_long_chain_reaches_its_start():
    steps = [
        f"""%t{n + 1} = tensor.insert %x into %t{n}[%i] : tensor<?xf32>
            %d{n} = tensor.dim %t{n + 1}, %zero : tensor<?xf32>
            "toy.use"(%d{n}) : (index) -> ()"""
        for n in range(1000)
    ]
    text = run_passes(f"""func.func @f(%t0: tensor<?xf32>, %x: f32, %i: index) {{
      %zero = arith.constant 0 : index {" ".join(steps)} return
    }}""")
    assert text.count("tensor.dim %arg0") == 1000 and "tensor.insert" not in text


def test_a_dim_of_a_cycle_stays():
    assert "tensor.dim %inserted" in run_passes("""%x, %i = "toy.make"() : () -> (f32, index)
      %a = tensor.insert %x into %b[%i] : tensor<?xf32>
      %b = tensor.insert %x into %a[%i] : tensor<?xf32>
      %d = tensor.dim %a, %i : tensor<?xf32>
      "toy.use"(%d) : (index) -> ()""")


def test_a_cycle_of_pads_is_not_merged_for_ever():
    rest = "low[1] high[0] { ^bb0(%i: index): tensor.yield %x : f32 } : tensor<?xf32> to tensor<?xf32>"
    assert "tensor.pad" in run_passes(f"""%x = "toy.make"() : () -> f32
      %a = tensor.pad %b {rest} %b = tensor.pad %a {rest} %c = tensor.pad %b {rest}
      "toy.use"(%c) : (tensor<?xf32>) -> ()""")


def test_a_size_that_overflows_is_dynamic():
    half = f"tensor<{(1 << 62) + 1}xi8>"
    assert (
        "-> tensor<?xi8>"
        in run_passes(f"""func.func @f(%t: {half}) {{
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
        run_passes(f"func.func @f(%x: f32, %t: tensor<2xf32>) {{ %r = {op} return }}")


def twice_indexed(result, source):
    return f"""{result} = tensor.generate {{
    ^bb0(%i: index):
      %j = tensor.extract {source}[%i] : tensor<4xindex>
      %k = tensor.extract {source}[%j] : tensor<4xindex>
      tensor.yield %k : index
    }} : tensor<4xindex>"""


@pytest.mark.parametrize("links", [[(n + 1, n) for n in range(30)], [(1, 1)], [(1, 2), (2, 1)]])
def test_copies_of_generated_elements_stay_few(links):
    text = run_passes(f"""%t0, %at = "toy.make"() : () -> (tensor<4xindex>, index)
      {" ".join([twice_indexed(f"%t{new}", f"%t{old}") for new, old in links])}
      %element = tensor.extract %t{links[-1][0]}[%at] : tensor<4xindex>
      "toy.use"(%element) : (index) -> ()""")
    assert "tensor.generate" in text and text.count("tensor.extract") < 1000
