"""Random transform scripts keep the results of programs with ragged and dynamic sizes, as NumPy computes them.

For more seeds than the test takes, run this file: `python test_random_schedules.py COUNT [FIRST]`.
"""

import collections
import math
import random
import sys

import numpy as np

from dialect_linalg import StructuredOp
from dialect_linalg.indexing import loops_in
from dialect_linalg.transforms.padding import loop_bound
from dialect_scf import ForOp
from dialect_tensor import PadOp
from dialecta.dialects.transform import interpreter
from dialecta.execution_engine import compile_module
from dialecta.ir import Context, Module, UnitAttr

BATCH = 20


class Program:
    """Builds a function, and computes each of its values with NumPy. Small whole numbers keep floats exact."""

    def __init__(self, rng):
        self.rng, self.element = rng, rng.choice(["f32", "f32", "i32"])
        self.dynamic_sizes = rng.sample(range(1, 21), rng.choice([0, 0, 10, 20]))
        self.arrays, self.types, self.arguments, self.lines = {}, {}, [], []
        self.result = rng.choice([matmul, convolution, reduction, chain])(self, rng)

    def size(self, most=13):
        return self.rng.randint(1, most)

    def argument(self, *shape, is_mixed=False):
        """Some ops need a size to be dynamic in all their operands or in none. Others take ones that are mixed."""
        name, numbers = f"%a{len(self.arrays)}", np.random.default_rng(self.rng.getrandbits(32)).integers(-4, 4, shape)
        self.arrays[name] = numbers.astype(np.float32 if self.element == "f32" else np.int32)
        dynamic = [size for size in self.dynamic_sizes if not is_mixed or self.rng.random() < 0.6]
        sizes = ["?" if size in dynamic else str(size) for size in shape]
        self.types[name] = f"tensor<{'x'.join([*sizes, self.element])}>"
        self.arguments.append(name)
        return name

    def op(self, text, inputs, output, array, rest="-> TYPE"):
        name, type = f"%v{len(self.arrays)}", self.types[output]
        ins = f"ins({', '.join(inputs)} : {', '.join(self.types.get(value, self.element) for value in inputs)})"
        self.lines.append(f"{name} = linalg.{text} {ins} outs({output} : {type}) {rest.replace('TYPE', type)}")
        self.arrays[name], self.types[name] = array, type
        return name

    def accumulator(self, *shape):
        init = self.argument(*shape)
        return init if self.rng.random() < 0.5 else self.op("fill", ["%two"], init, np.full(shape, 2))

    def text(self, name):
        arguments = ", ".join(f"{value}: {self.types[value]}" for value in self.arguments)
        two, type = f"%two = arith.constant 2{'.0' * (self.element == 'f32')} : {self.element}", self.types[self.result]
        body = "\n".join([two, *self.lines, f"return {self.result} : {type}"])
        return f"func.func @{name}({arguments}) -> {type} {{\n{body}\n}}"


def elementwise(p, rng, value):
    array = p.arrays[value]
    if array.ndim > 1 and rng.random() < 0.2:
        order = rng.sample(range(array.ndim), array.ndim)
        moved = array.transpose(order)
        return p.op("transpose", [value], p.argument(*moved.shape), moved, f"permutation = {order}")
    other = p.argument(*array.shape)
    if array.ndim > 1 and rng.random() < 0.4:
        row, added = p.argument(array.shape[-1]), list(range(array.ndim - 1))
        other = p.op("broadcast", [row], other, np.broadcast_to(p.arrays[row], array.shape), f"dimensions = {added}")
    name, function = rng.choice([("add", np.add), ("sub", np.subtract), ("mul", np.multiply), ("max", np.maximum)])
    output = rng.choice([value, other, p.argument(*array.shape)])
    return p.op(name, [value, other], output, function(array, p.arrays[other]))


def chain(p, rng, value=None):
    count = rng.randint(0, 2) if value else rng.randint(2, 4)
    value = value or p.argument(*[p.size() for _ in range(rng.randint(1, 3))])
    for _ in range(count):
        value = elementwise(p, rng, value)
    return value


def matmul(p, rng):
    batch, m, n, k = [p.size(3)] * (rng.random() < 0.25), p.size(), p.size(), p.size()
    a, b, c = p.argument(*batch, m, k), p.argument(*batch, k, n, is_mixed=True), p.accumulator(*batch, m, n)
    product = p.arrays[c] + p.arrays[a] @ p.arrays[b]
    return chain(p, rng, p.op("batch_matmul" if batch else "matmul", [a, b], c, product))


def convolution(p, rng):
    rank, stride, dilation = rng.randint(1, 2), rng.randint(1, 2), rng.randint(1, 2)
    batch, channels, filters = p.size(2), p.size(5), p.size(7)
    sizes, window = [p.size(7) for _ in range(rank)], [p.size(3) for _ in range(rank)]
    spans = [(size - 1) * stride + 1 for size in sizes]
    extents = [span + (width - 1) * dilation + rng.randrange(stride) for span, width in zip(spans, window, strict=True)]
    image, kernel = p.argument(batch, *extents, channels), p.argument(*window, channels, filters, is_mixed=True)
    output = p.accumulator(batch, *sizes, filters)
    total = p.arrays[output]
    for place in np.ndindex(*window):
        pixels = [slice(at * dilation, at * dilation + span, stride) for at, span in zip(place, spans, strict=True)]
        total = total + p.arrays[image][:, *pixels] @ p.arrays[kernel][place]
    steps = f"{{strides = dense<{stride}> : tensor<{rank}xi64>, dilations = dense<{dilation}> : tensor<{rank}xi64>}}"
    name = "conv_1d_nwc_wcf" if rank == 1 else "conv_2d_nhwc_hwcf"
    return chain(p, rng, p.op(f"{name} {steps}", [image, kernel], output, total))


def reduction(p, rng):
    source = chain(p, rng, p.argument(*[p.size() for _ in range(rng.randint(1, 3))]))
    rank = p.arrays[source].ndim
    axes = sorted(rng.sample(range(rank), rng.randint(1, rank)))
    function, *names = rng.choice([(np.add, "addf", "addi"), (np.maximum, "maximumf", "maxsi")])
    reduced = function.reduce(p.arrays[source], tuple(axes))
    init, combiner = p.accumulator(*reduced.shape), f"reduce {{ arith.{names[p.element == 'i32']} }}"
    return p.op(combiner, [source], init, function(reduced, p.arrays[init]), f"dimensions = {axes}")


def typed(results):
    return f": (!op) -> ({', '.join(['!op'] * results)})"


def sizes_for(op, rng, parallel_only=False):
    allowed = [not parallel_only or str(kind) == "parallel" for kind in op.iterators()]
    return [rng.choice([0, 1, 2, 3, 4, 5, 8]) * is_allowed for is_allowed in allowed]


def tile(op, rng):
    if op.iterators() and rng.random() < 0.3:
        how = rng.choice(["tile_sizes", "num_threads"])
        return f"S.tile_using_forall %it {how} {sizes_for(op, rng, parallel_only=True)} {typed(2)}"
    sizes = sizes_for(op, rng)
    order = rng.sample(range(len(sizes)), len(sizes))
    return f"S.tile_using_for %it tile_sizes {sizes} interchange = {order} {typed(1 + np.count_nonzero(sizes))}"


def fuse(op, rng):
    is_parallel = rng.random() < 0.4
    if not any(sizes := sizes_for(op, rng, is_parallel)):
        return None
    loops = 1 if is_parallel else np.count_nonzero(sizes)
    return f"S.fuse %it tile_sizes {sizes} {'{use_forall}' * is_parallel} {typed(1 + loops)}"


def pad(op, rng):
    loops = [loop for loop in range(len(op.iterators())) if loop_bound(op, loop) and rng.random() < 0.8]
    if not loops or rng.random() < 0.2:
        return f"S.pad_tiling_interface %it to padding_sizes {sizes_for(op, rng)} pad_to_multiple_of {typed(2)}"
    multiples, nofold = [rng.choice([1, 1, 2, 4]) for _ in loops], [rng.randrange(2) for _ in op.operands]
    copy = rng.choice(["none", "linalg.copy", "bufferization.materialize_in_destination"])
    attributes = f'{{padding_dimensions = {loops}, nofold_flags = {nofold}, copy_back_op = "{copy}"}}'
    return f"S.pad %it pad_to_multiple_of {multiples} {attributes} {typed(3)}"


def hoist_pad(op, rng):
    rank = op.result.type.rank
    order = f", transpose by {rng.sample(range(rank), rank)}" * (rng.random() < 0.3)
    return f"S.hoist_pad %it by {rng.randint(1, 3)} loops{order} {typed(1)}"


def pack(op, rng):
    sliding = {loop for expr in op.maps()[0].results if len(loops_in(expr)) > 1 for loop in loops_in(expr)}
    sizes = [size * (loop not in sliding) for loop, size in enumerate(sizes_for(op, rng))]
    return f"S.pack %it packed_sizes = {sizes} {typed(1)}"


def vectorize(op, rng):
    bounds = [loop_bound(op, loop) for loop in range(len(op.iterators()))]
    if not all(bounds) or math.prod(bounds) > 300:
        return None
    is_exact = bounds == op.static_loop_sizes() and rng.random() < 0.7
    sizes = f"vector_sizes {[bound + (rng.random() < 0.2) for bound in bounds]}" * (not is_exact and bool(bounds))
    return f"S.vectorize %it {sizes} {'{create_named_contraction}' * rng.randrange(2)} : !op"


def peel(op, rng):
    return f"""%loop = transform.cast %it : !op to !transform.op<"scf.for">
        transform.loop.peel %loop {{peel_front = {rng.choice(["true", "false", "false"])}}}
        : (!transform.op<"scf.for">) -> (!op, !op)"""


def unroll(op, rng):
    return f"transform.loop.unroll %it {{factor = {rng.randint(2, 3)}}} : !op" if len(list(op.walk())) < 60 else None


def hoist_subsets(op, rng):
    return "transform.apply_licm to %it : !op\ntransform.loop.hoist_loop_invariant_subsets %it : !op"


def tidy(op, rng):
    groups = ["scf.for_loop_canonicalization", "tensor.fold_tensor_subset_ops_into_vector_transfers"]
    groups += ["linalg.tiling_canonicalization", "tensor.fold_tensor_empty", "linalg.pad_vectorization"]
    patterns = [f"transform.apply_patterns.{name}" for name in ["canonicalization", *rng.sample(groups, 2)]]
    return f"transform.apply_patterns to %root {{ {' '.join(patterns)} }} {{apply_cse}} : !op"


TARGETS = dict.fromkeys([tile, fuse, pad, pack, vectorize], StructuredOp)
TARGETS |= {hoist_pad: PadOp, peel: ForOp, unroll: ForOp, hoist_subsets: ForOp, tidy: object}
ORDER = [pack, fuse, tile, tile, peel, tidy, pad, hoist_pad, vectorize, vectorize, tidy, hoist_subsets, unroll]
SCRIPT = """!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%root: !op {transform.readonly}) {
    %it = transform.structured.match attributes {chosen} in %root : (!op) -> !op
    STEP
    transform.yield
  }
}"""


def apply_step(function, step, rng):
    """Runs the step's script on one op. Returns whether it applied; if not, it must have changed nothing."""
    ops = [op for op in function.walk() if isinstance(op, TARGETS[step])]
    heavy = [op for op in ops if isinstance(op, StructuredOp) and "reduction" in map(str, op.iterators())]
    if not ops or (text := step(op := rng.choice(ops + heavy * 3), rng)) is None:
        return False
    script = Module.parse(SCRIPT.replace("STEP", text.replace("S.", "transform.structured.")), function.context)
    op.attributes["chosen"] = UnitAttr.get(function.context)
    before, is_applied = str(function), True
    try:
        interpreter.apply_named_sequence(function, script.body.operations[0], script)
    except ValueError:
        is_applied = False
        assert str(function) == before, text
    for each in [each for each in function.walk() if "chosen" in each.attributes]:
        del each.attributes["chosen"]
    assert function.verify(), text
    return is_applied


def scheduled(seed, applied):
    """The program for a seed, and the text of its function after a schedule. `applied` counts the steps."""
    rng = random.Random(seed)
    program = Program(rng)
    function = Module.parse(program.text(f"f{seed}"), Context()).body.operations[0]
    steps = [step for step in ORDER if rng.random() < (0.25 if step is pack else 0.6)]
    if rng.random() < 0.25:
        rng.shuffle(steps)
    for step in steps:
        applied[step.__name__] += apply_step(function, step, rng)
    return program, function.get_asm(use_local_scope=True)


def disagreements(seeds, applied):
    """Every other batch is compiled with checks of its accesses, and the rest with optimization."""
    programs, texts = zip(*[scheduled(seed, applied) for seed in seeds], strict=True)
    is_checked = seeds[0] // BATCH % 2 == 0
    compiled = compile_module("\n".join(texts), opt_level=0 if is_checked else 2, checked=is_checked)
    for seed, program in zip(seeds, programs, strict=True):
        result = getattr(compiled, f"f{seed}")(*[program.arrays[name] for name in program.arguments])
        if not np.array_equal(result, program.arrays[program.result]):
            yield seed


def test_schedules_agree_with_numpy():
    applied = collections.Counter()
    assert [seed for first in (0, BATCH) for seed in disagreements(range(first, first + BATCH), applied)] == []
    assert all(applied[step.__name__] for step in TARGETS)


if __name__ == "__main__":
    count, start, *_ = [*map(int, sys.argv[1:]), 0]
    wrong, applied = [], collections.Counter()
    for first in range(start, start + count, BATCH):
        wrong += disagreements(range(first, min(first + BATCH, start + count)), applied)
        print(f"from seed {first}: wrong so far {wrong}", flush=True)
    print(f"{count - len(wrong)} of {count} agree, after these steps: {dict(applied)}")
    sys.exit(bool(wrong))
