"""Long chains, cycles and huge shapes."""

import pytest

from dialecta.ir import MLIRError
from dialecta.testing import run_passes

V, T = "vector<1000xf32>", "tensor<?xf32>"
INPUTS = f'%x, %part, %v0, %t0 = "toy.make"() : () -> (f32, vector<1xf32>, {V}, {T})'
SLICE = "offsets = [{at}], strides = [1]"
INDEX = "%i{new} = arith.constant {at} : index"
WRITES = {
    "insert": "%v{new} = vector.insert %x, %v{old}[{at}] : f32 into " + V,
    "slice": "%v{new} = vector.insert_strided_slice %part, %v{old} {{" + SLICE + "}} : vector<1xf32> into " + V,
    "write": INDEX
    + " %t{new} = vector.transfer_write %part, %t{old}[%i{new}] {{in_bounds = [true]}} : vector<1xf32>, "
    + T,
}
READS = {
    "vector.extract": ("%v{last}[0] : f32 from " + V, "f32"),
    "vector.extract_strided_slice": (
        "%v{last} {{offsets = [0], sizes = [1], strides = [1]}} : " + V + " to vector<1xf32>",
        "vector<1xf32>",
    ),
    "vector.transfer_read": ("%t{last}[%zero], %x {{in_bounds = [true]}} : " + T + ", vector<1xf32>", "vector<1xf32>"),
}
PAIRS = [
    ("insert", "vector.extract", 256),
    ("slice", "vector.extract", 64),
    ("slice", "vector.extract_strided_slice", 64),
    ("write", "vector.transfer_read", 64),
]


def read_back(write, read, links):
    """Writes at the positions in `links`, each from an old value to a new one, and reads position 0 of the last."""
    writes = " ".join([WRITES[write].format(old=old, new=new, at=at) for old, new, at in links])
    rest, type = READS[read]
    return run_passes(f"""{INPUTS} %zero = arith.constant 0 : index {writes}
      %r = {read} {rest.format(last=links[-1][1])} "toy.use"(%r) : ({type}) -> ()""")


@pytest.mark.parametrize(("write", "read", "limit"), PAIRS)
def test_a_read_looks_past_a_limited_number_of_writes(write, read, limit):
    links = [(n, n + 1, n) for n in range(limit + 1)]
    assert "1000xf32> to" not in (near := read_back(write, read, links[:-1])) and near.count("vector.") <= 1
    assert read_back(write, read, links).count("vector.") == limit + 2


@pytest.mark.parametrize(("write", "read", "limit"), PAIRS)
def test_a_read_of_a_cycle_of_writes_stays(write, read, limit):
    assert read in read_back(write, read, [(2, 1, 5), (1, 2, 6)])


@pytest.mark.parametrize("shape", ["20000", "4294967296x4294967296"])
def test_a_large_splat_is_not_spelled_out(shape):
    position = ", ".join(["0"] * len(shape.split("x")))
    assert "vector.insert" in run_passes(f"""%v = arith.constant dense<0> : vector<{shape}xi8>
      %x = arith.constant 1 : i8
      %r = vector.insert %x, %v[{position}] : i8 into vector<{shape}xi8>
      "toy.use"(%r) : (vector<{shape}xi8>) -> ()""")


@pytest.mark.parametrize(
    ("op", "message"),
    [
        ("%r = vector.load %m[%i] : {type}, vector<2xf32>", "unit stride"),
        ("%r = vector.type_cast %m : {type} to memref<vector<4xf32>>", "identity layout"),
    ],
)
def test_a_layout_without_strides_is_refused(op, message):
    type = "memref<4xf32, affine_map<(d0) -> (d0 mod 2)>>"
    with pytest.raises(MLIRError, match=message):
        run_passes(f"func.func @f(%m: {type}, %i: index) {{ {op.format(type=type)} return }}")
