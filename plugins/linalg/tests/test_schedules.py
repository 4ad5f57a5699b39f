"""Programs compute the same after tiling, fusion and splitting. What would change a result is not done."""

import functools
import random
import re

import numpy as np
import pytest

import dialect_scf as scf
from dialect_linalg.transforms.split_reduction import split_reduction
from dialect_scf import tiling
from dialect_shaping.tiling import TilingInterface
from dialecta.execution_engine import compile_module
from dialecta.ir import Context, Module


def generic(maps, kinds, operands, body):
    """`maps` is like "ij,j->i", `kinds` has a letter for each loop, and the body's arguments are %x0, %x1, ..."""
    loops = ", ".join(sorted(set(re.findall("[a-z]", maps))))
    results = [f"affine_map<({loops}) -> ({', '.join(letters)})>" for letters in re.split(",|->", maps)]
    names = ", ".join(f'"{"parallel" if kind == "p" else "reduction"}"' for kind in kinds)
    count = maps.partition("->")[0].count(",") + 1
    ins, outs = (
        f"{', '.join(part)} : {', '.join(x.replace('%', '!') for x in part)}"
        for part in (operands[:count], operands[count:])
    )
    arguments = ", ".join(f"%x{number}: i64" for number in range(len(operands)))
    types = ", ".join(x.replace("%", "!") for x in operands[count:])
    return f"""linalg.generic {{indexing_maps = [{", ".join(results)}], iterator_types = [{names}]}}
        ins({ins}) outs({outs}) {{ ^bb0({arguments}):\n{body} }} -> ({types})"""


INDEXED = """%i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %n = affine.apply affine_map<(i, j) -> (i * 3 + j)>(%i, %j)
    %w = arith.index_cast %n : index to i64
    %term = arith.muli %x0, %w : i64
    %y = arith.addi %term, %x1 : i64
    linalg.yield %y : i64"""
SUM_AND_MAXIMUM = "%s = arith.addi %x0, %x1 : i64\n%m = arith.maxsi %x2, %x0 : i64\nlinalg.yield %s, %m : i64, i64"
LAYOUT = "outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [3, 2]"


class Program:
    """`%a` and the other arguments have these shapes, and `!a` is the type of `%a`. `like` gives other values' types."""

    def __init__(self, shapes, like, body, returned):
        self.shapes, self.like, self.body, self.returned = shapes, like, body, returned.split()

    def text(self, name, is_dynamic):
        def type_of(value):
            shape = self.shapes[self.like.get(value, value)]
            inner_tiles = shape[2:] if "inner_tiles" in self.body else []
            sizes = ["?"] * (len(shape) - len(inner_tiles)) + inner_tiles if is_dynamic else shape
            return f"tensor<{''.join(f'{size}x' for size in sizes)}i64>"

        arguments = ", ".join(f"%{value}: !{value}" for value in self.shapes)
        values, types = (", ".join(sign + value for value in self.returned) for sign in "%!")
        text = f"""func.func @{name}({arguments}) -> ({types}) {{
            %five = arith.constant 5 : i64\n{self.body}\nreturn {values} : {types}\n}}\n"""
        return re.sub(r"!(\w+)", lambda match: type_of(match[1]), text)

    def arguments(self):
        rng = np.random.default_rng(3)
        return [rng.integers(-9, 9, shape) for shape in self.shapes.values()]


MATMUL = Program(
    {"a": [7, 6], "b": [6, 8], "c": [7, 8]},
    {"f": "c", "r": "c"},
    "%f = linalg.fill ins(%five : i64) outs(%c : !c) -> !c\n%r = linalg.matmul ins(%a, %b : !a, !b) outs(%f : !c) -> !c",
    "r",
)
LAYER = Program(
    MATMUL.shapes,
    dict.fromkeys("frst", "c"),
    MATMUL.body
    + f"\n%s = {generic('ij->ij', 'pp', ['%r', '%c'], INDEXED)}"
    + "\n%t = linalg.mul ins(%s, %r : !c, !c) outs(%c : !c) -> !c",
    "t r",
)
CONVOLUTION = Program(
    {"a": [2, 9, 3], "b": [3, 3, 4], "c": [2, 5, 4], "d": [2, 12, 3]},
    {"e": "a", "p": "d", "r": "c"},
    """%e = linalg.mul ins(%a, %a : !a, !a) outs(%a : !a) -> !a
    %p = tensor.pad %e low[0, 2, 0] high[0, 1, 0] {
      ^bb0(%i: index, %j: index, %k: index): tensor.yield %five : i64 } : !a to !d
    %r = linalg.conv_1d_nwc_wcf {strides = dense<2> : tensor<1xi64>} ins(%p, %b : !d, !b) outs(%c : !c) -> !c""",
    "r",
)
STATISTICS = Program(
    {"a": [7, 6], "b": [7], "c": [6, 7]},
    {"u": "b", "v": "b", "r": "c", "e": "a"},
    f"""%e = linalg.transpose ins(%c : !c) outs(%a : !a) permutation = [1, 0]
    %u, %v = {generic("ij->i,i", "pr", ["%e", "%b", "%b"], SUM_AND_MAXIMUM)}
    %r = {generic("i,i->ji", "pp", ["%u", "%v", "%c"], "%y = arith.subi %x0, %x1 : i64 linalg.yield %y : i64")}""",
    "r v",
)
RELAYOUTS = Program(
    {"a": [10, 7], "b": [4, 4, 3, 2]},
    {"e": "a", "p": "b", "q": "b", "u": "a", "r": "a"},
    f"""%e = linalg.add ins(%a, %a : !a, !a) outs(%a : !a) -> !a
    %p = linalg.pack %e padding_value(%five : i64) {LAYOUT} into %b : !a -> !b
    %q = linalg.mul ins(%p, %b : !b, !b) outs(%b : !b) -> !b
    %u = linalg.unpack %q {LAYOUT} into %a : !b -> !a
    %r = linalg.sub ins(%u, %a : !a, !a) outs(%a : !a) -> !a""",
    "r q",
)
WEIGHTED = Program({"a": [7, 12], "b": [7]}, {"r": "b"}, f"%r = {generic('ij->i', 'pr', ['%a', '%b'], INDEXED)}", "r")
PROGRAMS = [MATMUL, LAYER, CONVOLUTION, STATISTICS, RELAYOUTS, WEIGHTED]


def tileable(function):
    return [op for op in function.walk() if TilingInterface.of(op) is not None]


def loops(function):
    return [op for op in function.walk() if isinstance(op, scf.ForOp | scf.ForallOp)]


def sizes_for(op, rng, only=None):
    model = TilingInterface.of(op)
    allowed = [loop for loop in range(model.loop_count) if only is None or (loop in model.reduction_loops) == only]
    return [rng.choice([0, 1, 2, 3, 4, 6, 20]) if loop in allowed else 0 for loop in range(model.loop_count)]


class Yielding(tiling.FusionControl):
    looks_through_views = True

    def yields(self, result):
        return True


def tile(function, rng):
    op = rng.choice(tileable(function))
    count = TilingInterface.of(op).loop_count
    tiling.tile_using_for(op, sizes_for(op, rng), rng.sample(range(count), count))


def tile_in_parallel(function, rng):
    op = rng.choice(tileable(function))
    sizes = sizes_for(op, rng, only=False)
    tiling.tile_using_forall(op, sizes, thread_counts=rng.choice([(), sizes]))


def tile_and_fuse(function, rng):
    op = rng.choice(tileable(function)[-2:])
    is_parallel = rng.random() < 0.4
    sizes = sizes_for(op, rng, only=False if is_parallel else None)
    if not tiling.tile_and_fuse(op, sizes, parallel=is_parallel, control=rng.choice([None, Yielding()]))[1]:
        return "nothing"


def fuse_into(function, rng):
    pairs = [
        (op, loop)
        for op in tileable(function)
        for loop in loops(function)
        if not loop.is_ancestor_of(op) and any(loop.is_ancestor_of(user) for x in op.results for user in x.users)
    ]
    if not pairs:
        return "nothing"
    tiling.fuse_into(*rng.choice(pairs), Yielding())


def fuse_consumer(function, rng):
    users = [(user, loop) for loop in loops(function) for result in loop.results for user in result.users]
    pairs = [pair for pair in users if TilingInterface.of(pair[0]) is not None]
    if not pairs:
        return "nothing"
    tiling.fuse_consumer(*rng.choice(pairs))


def reduction_in(function, rng):
    return rng.choice([op for op in tileable(function) if TilingInterface.of(op).reduction_loops] or tileable(function))


def tile_reduction(function, rng):
    op = reduction_in(function, rng)
    sizes = sizes_for(op, rng, only=True)
    if rng.random() < 0.4:
        tiling.tile_reduction_using_for(op, sizes)
    else:
        tiling.tile_reduction_using_forall(op, sizes, thread_counts=rng.choice([(), sizes]))


def split(function, rng):
    op = rng.choice(tileable(function))
    tiling.split_op(op, rng.randrange(TilingInterface.of(op).loop_count), rng.randrange(1, 6))


def split_a_reduction(function, rng):
    op = reduction_in(function, rng)
    if not TilingInterface.of(op).reduction_loops:
        return "nothing"
    split_reduction(
        op, rng.choice([2, 3]), rng.randrange(2), inner_parallel=rng.random() < 0.5, scales=rng.random() < 0.4
    )


def as_list(results):
    return [array.tolist() for array in (results if isinstance(results, tuple | list) else [results])]


@functools.cache
def expected_of(program):
    return as_list(compile_module(program.text("f", False), opt_level=0).f(*program.arguments()))


def check(module, programs):
    """The module's functions are f0, f1, ..."""
    assert module.operation.verify()
    compiled = compile_module(str(module), opt_level=0)
    for number, (program, function) in enumerate(zip(programs, module.body.operations, strict=True)):
        assert as_list(getattr(compiled, f"f{number}")(*program.arguments())) == expected_of(program), str(function)


def apply_at_random(steps, seed, count):
    """Returns how many functions the last of the steps has changed."""
    rng, programs, texts = random.Random(seed), [], []
    for number in range(count):
        program = PROGRAMS[number % len(PROGRAMS)]
        module = Module.parse(program.text(f"f{len(programs)}", rng.random() < 0.35), Context())
        for step in steps:
            before, outcome = str(module), "nothing"
            try:
                outcome = step(module.body.operations[0], rng)
            except ValueError:
                assert str(module) == before
            assert module.operation.verify()
        if outcome is None:
            programs.append(program)
            texts.append(module.body.operations[0].get_asm(use_local_scope=True))
    check(Module.parse("\n".join(texts), Context()), programs)
    return len(programs)


SCHEDULES = [
    [tile_in_parallel],
    [tile_and_fuse],
    [tile_and_fuse, tile_and_fuse],
    [tile_in_parallel, fuse_into],
    [tile, fuse_into],
    [tile_in_parallel, fuse_consumer],
    [tile, fuse_consumer],
    [tile_reduction],
    [split],
    [split_a_reduction],
]


@pytest.mark.parametrize("steps", SCHEDULES, ids=lambda steps: "-".join(step.__name__ for step in steps))
def test_random_schedules_keep_results(steps):
    assert apply_at_random(steps, 1, 12) > 0


def parsed(program, is_dynamic=False):
    module = Module.parse(program.text("f0", is_dynamic), Context())
    return module, tileable(module.operation)


def names_in(op):
    return [inner.name for inner in op.walk() if inner.name.startswith(("linalg.", "scf.for")) and inner.results]


@pytest.mark.parametrize("is_dynamic", [False, True])
@pytest.mark.parametrize("parallel", [False, True])
def test_a_fill_is_tiled_into_the_destination(is_dynamic, parallel):
    module, (_, matmul) = parsed(MATMUL, is_dynamic)
    tiled, (fill,) = tiling.tile_and_fuse(matmul, [2, 3], parallel=parallel)
    assert fill.operands[1].owner.source is tiled.loops[-1].inner_iter_args[0]
    assert tiled.loops[0].operands[-1] is module.body.operations[0].arguments[2]
    assert names_in(module.operation).count("linalg.fill") == 1
    check(module, [MATMUL])


def test_a_fill_stays_outside_a_tiled_reduction():
    module, (fill, matmul) = parsed(MATMUL)
    tiled, fused = tiling.tile_and_fuse(matmul, [2, 0, 4])
    assert not fused and tiled.loops[0].operands[-1] is fill.results[0]
    check(module, [MATMUL])


def test_a_fill_stays_if_the_loop_may_not_cover_it():
    module = Module.parse(
        """func.func @f(%t: tensor<?xf32>, %n: index, %x: f32) -> tensor<?xf32> {
          %f = linalg.fill ins(%x : f32) outs(%t : tensor<?xf32>) -> tensor<?xf32>
          %r = scf.forall (%i) in (%n) shared_outs(%o = %f) -> tensor<?xf32> {
            %s = tensor.extract_slice %o[%i] [1] [1] : tensor<?xf32> to tensor<f32>
            %e = linalg.negf ins(%s : tensor<f32>) outs(%s : tensor<f32>) -> tensor<f32>
            scf.forall.in_parallel { tensor.parallel_insert_slice %e into %o[%i] [1] [1] : tensor<f32> into tensor<?xf32> }
          }
          return %r : tensor<?xf32>
        }""",
        Context(),
    )
    assert len(tiling.fuse_producers(loops(module.operation)[0]).ops) == 1
    assert compile_module(str(module)).f(np.zeros(4, np.float32), 2, 3.0).tolist() == [-3, -3, 3, 3]


def test_a_producer_with_two_users_is_computed_once_and_yielded():
    module, ops = parsed(LAYER)
    tiled, fused = tiling.tile_and_fuse(ops[-1], [2, 4], parallel=True, control=Yielding())
    assert sorted(op.name for op in fused) == ["linalg.fill", "linalg.generic", "linalg.matmul"]
    assert names_in(module.operation) == names_in(tiled.loops[0]) and len(tiled.loops[0].results) == 2
    assert all(op.has_uses for op in tiled.loops[0].walk() if op.results)
    check(module, [LAYER])


def test_the_control_chooses_the_producers():
    class NoMatmuls(tiling.FusionControl):
        def fuses(self, result, slice):
            return result.owner.name != "linalg.matmul"

    _, ops = parsed(LAYER)
    assert [op.name for op in tiling.tile_and_fuse(ops[-1], [2], control=NoMatmuls())[1]] == ["linalg.generic"]


def test_a_chain_of_diamonds_is_fused_in_linear_size():
    type = "tensor<8xf32>"
    steps = [
        f"""%e{n} = linalg.exp ins(%v{n} : {type}) outs(%v0 : {type}) -> {type}
        %v{n + 1} = linalg.add ins(%e{n}, %v{n} : {type}, {type}) outs(%v0 : {type}) -> {type}"""
        for n in range(30)
    ]
    module = Module.parse(
        f"func.func @f(%v0: {type}) -> {type} {{ {' '.join(steps)} return %v30 : {type} }}", Context()
    )
    assert len(tiling.tile_and_fuse(tileable(module.operation)[-1], [2])[1]) == 59


@pytest.mark.parametrize("tile_first", [tiling.tile_using_for, tiling.tile_using_forall])
def test_consumers_follow_a_matmul_into_its_loops(tile_first):
    module, (_, matmul, *consumers) = parsed(LAYER)
    loop = tile_first(matmul, [3, 4]).loops[0]
    for consumer in consumers:
        loop = tiling.fuse_consumer(consumer, loop).loops[0]
    assert names_in(module.operation) == ["linalg.fill", *names_in(loop)]
    check(module, [LAYER])


def test_relayouts_are_fused_as_consumers():
    module, (first, *consumers) = parsed(RELAYOUTS)
    loop = tiling.tile_using_forall(first, [6, 4]).loops[0]
    for consumer in consumers:
        loop = tiling.fuse_consumer(consumer, loop).loops[0]
    assert names_in(module.operation) == names_in(loop)
    check(module, [RELAYOUTS])


@pytest.mark.parametrize(("sizes", "count"), [([2], 1), ([2, 3], 0)])
def test_a_softmax_is_fused_only_in_whole_rows(sizes, count):
    type = "tensor<5x6xf32>"
    text = f"""func.func @f(%t: {type}) -> {type} {{
      %s = linalg.softmax dimension(1) ins(%t : {type}) outs(%t : {type}) -> {type}
      %r = linalg.negf ins(%s : {type}) outs(%t : {type}) -> {type}
      return %r : {type}
    }}"""
    module, x = Module.parse(text, Context()), np.arange(30, dtype=np.float32).reshape(5, 6) % 7
    assert len(tiling.tile_and_fuse(tileable(module.operation)[-1], sizes)[1]) == count
    np.testing.assert_allclose(compile_module(str(module)).f(x), -np.exp(x) / np.exp(x).sum(1, keepdims=True), 1e-5)


def fuse_after_tiling_a_reduction(ops):
    return functools.partial(tiling.fuse_consumer, ops[2], tiling.tile_using_for(ops[1], [2, 0, 3]).loops[0])


def fuse_a_part_of_a_sum(ops):
    return functools.partial(tiling.fuse_consumer, ops[1], tiling.tile_using_forall(ops[0], [2, 3]).loops[0])


@pytest.mark.parametrize(
    ("program", "prepare", "problem"),
    [
        (MATMUL, lambda ops: lambda: tiling.tile_using_forall(ops[1], [2, 2, 2]), "not thread safe at axis #2"),
        (MATMUL, lambda ops: lambda: tiling.tile_using_forall(ops[1], thread_counts=[0, 0, 2]), "not thread safe"),
        (MATMUL, lambda ops: lambda: tiling.tile_using_forall(ops[1], [0]), "no loop is tiled"),
        (MATMUL, lambda ops: lambda: tiling.tile_reduction_using_for(ops[1], [2, 0, 2]), "parallel dimensions"),
        (MATMUL, lambda ops: lambda: split_reduction(ops[1], 4), "divides the static size"),
        (MATMUL, lambda ops: lambda: tiling.split_op(ops[1], 3, 2), "dimension 3 does not exist"),
        (MATMUL, lambda ops: lambda: tiling.multi_tile_sizes(ops[1], 0, 4, 2), "failed to compute"),
        (LAYER, fuse_after_tiling_a_reduction, "exactly once"),
        (STATISTICS, fuse_a_part_of_a_sum, "a part of a reduction"),
    ],
)
def test_refusals_change_nothing(program, prepare, problem):
    module, ops = parsed(program)
    attempt = prepare(ops)
    before = str(module)
    with pytest.raises(ValueError, match=problem):
        attempt()
    assert str(module) == before


def test_a_reduction_that_is_not_associative_is_not_split():
    body = INDEXED.replace("addi", "subi")
    _, (op,) = parsed(
        Program(WEIGHTED.shapes, WEIGHTED.like, f"%r = {generic('ij->i', 'pr', ['%a', '%b'], body)}", "r")
    )
    with pytest.raises(ValueError, match="no known neutral element"):
        tiling.tile_reduction_using_for(op, [0, 4])


@pytest.mark.parametrize("is_dynamic", [False, True])
def test_pieces_are_filled_by_their_tile_sizes(is_dynamic):
    module, (op,) = parsed(WEIGHTED, is_dynamic)
    low, high, point = tiling.multi_tile_sizes(op, 0, 3)
    assert is_dynamic or (low, high, point) == (2, 3, 4)
    first, second = tiling.split_op(op, 0, point)
    tiling.tile_using_for(first, [low])
    rest = tiling.tile_using_for(second, [high]).op
    chunks = tiling.continuous_tile_sizes(rest, 1, 5)
    assert is_dynamic or chunks == [(5, 10), (2, 2)]
    for size, chunk in chunks:
        piece, rest = tiling.split_op(rest, 1, chunk)
        tiling.tile_using_for(piece, [0, size])
    check(module, [WEIGHTED])
