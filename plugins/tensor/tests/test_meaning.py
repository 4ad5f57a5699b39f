"""Random programs compute, after canonicalization, what NumPy says that they should."""

import math
import random
import shutil
import subprocess
from pathlib import Path

import pytest

from dialecta.ir import Context, Module
from dialecta.passmanager import PassManager

np = pytest.importorskip("numpy")

ARGUMENT = 3
RUNTIME = Path(shutil.which("mlir-runner-22") or "absent").resolve().parent.parent / "lib" / "libmlir_c_runner_utils.so"
LOWERING = [
    "--one-shot-bufferize=copy-before-write",
    "--convert-linalg-to-loops",
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]


def type_of(sizes):
    """A size that is the name of a value is dynamic."""
    return f"tensor<{''.join(f'{size}x' if isinstance(size, int) else '?x' for size in sizes)}i32>"


def listed(items):
    return f"[{', '.join(map(str, items))}]"


class Program:
    """The body of a function of `%x` and `%zero`. A tensor is its name, its sizes, and the array that it holds."""

    def __init__(self, rng):
        self.rng, self.lines = rng, []

    def emit(self, text):
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name} = {text}")
        return name

    def index(self, number):
        """A value, which may or may not be a known constant."""
        constant = self.emit(f"arith.constant {number} : index")
        return constant if self.rng.random() < 0.7 else self.emit(f"arith.addi %zero, {constant} : index")

    def mixed(self, numbers):
        return [number if self.rng.random() < 0.6 else self.index(number) for number in numbers]

    def tensor(self, shape, depth, sizes=None):
        """Builds a tensor of that shape. With `sizes`, it is cast to their type."""
        makers = [self.cast, self.extract_slice, self.insert_slice, self.insert, self.pad, self.concat]
        makers += [self.collapse, self.expand]
        name, own, array = self.rng.choice(makers)(shape, depth - 1) if depth > 0 else self.leaf(shape)
        if sizes is None:
            return name, own, array
        return self.emit(f"tensor.cast {name} : {type_of(own)} to {type_of(sizes)}"), sizes, array

    def leaf(self, shape):
        kind, count = self.rng.randrange(4), math.prod(shape)
        array = np.array(self.rng.choices(range(99), k=count)).reshape(shape)
        if kind == 0:
            return self.emit(f"arith.constant dense<{array.tolist()}> : {type_of(shape)}"), shape, array
        if kind == 1:
            names = ["%x", *[self.emit(f"arith.constant {number} : i32") for number in array.flat[1:]]]
            array.flat[0] = ARGUMENT
            return self.emit(f"tensor.from_elements {', '.join(names)} : {type_of(shape)}"), shape, array
        if kind == 2:
            return self.emit(f"tensor.splat %x : {type_of(shape)}"), shape, np.full(shape, ARGUMENT)
        sizes, dim = self.mixed(shape), self.rng.randrange(len(shape))
        dynamic = ", ".join([size for size in sizes if isinstance(size, str)])
        body = f"%element = arith.index_cast %i{dim} : index to i32 tensor.yield %element : i32"
        name = self.emit(f"tensor.generate {dynamic} {region(len(shape), body)} : {type_of(sizes)}")
        return name, sizes, np.indices(shape)[dim]

    def cast(self, shape, depth):
        return self.tensor(shape, depth, self.mixed(shape))

    def slice(self, part, whole):
        """The text of a slice of that shape, its sizes, and its NumPy index."""
        strides = [
            2 if 2 * size - 1 <= extent and self.rng.random() < 0.3 else 1
            for size, extent in zip(part, whole, strict=True)
        ]
        spans = [(size - 1) * stride + 1 for size, stride in zip(part, strides, strict=True)]
        offsets = [self.rng.randint(0, extent - span) for span, extent in zip(spans, whole, strict=True)]
        lists = [self.mixed(numbers) for numbers in (offsets, part, strides)]
        window = tuple(map(slice, offsets, map(int.__add__, offsets, spans), strides))
        return " ".join(map(listed, lists)), lists[1], window

    def extract_slice(self, shape, depth):
        whole = [size + self.rng.randint(0, 2) for size in shape]
        name, own, array = self.tensor(whole, depth)
        text, sizes, window = self.slice(shape, whole)
        name = self.emit(f"tensor.extract_slice {name}{text} : {type_of(own)} to {type_of(sizes)}")
        return name, sizes, array[window]

    def insert_slice(self, shape, depth):
        small = [self.rng.randint(1, size) for size in shape]
        text, sizes, window = self.slice(small, shape)
        (part, _, stored), (whole, own, array) = self.tensor(small, depth - 1, sizes), self.tensor(shape, depth)
        array = array.copy()
        array[window] = stored
        name = self.emit(f"tensor.insert_slice {part} into {whole}{text} : {type_of(sizes)} into {type_of(own)}")
        return name, own, array

    def insert(self, shape, depth):
        name, own, array = self.tensor(shape, depth)
        array, position = array.copy(), tuple(map(self.rng.randrange, shape))
        array[position] = ARGUMENT
        return (
            self.emit(f"tensor.insert %x into {name}{listed(map(self.index, position))} : {type_of(own)}"),
            own,
            array,
        )

    def pad(self, shape, depth):
        small = [self.rng.randint(1, size) for size in shape]
        low = [self.rng.randint(0, size - inner) for size, inner in zip(shape, small, strict=True)]
        high = [size - inner - before for size, inner, before in zip(shape, small, low, strict=True)]
        name, own, array = self.tensor(small, depth)
        lows, highs = self.mixed(low), self.mixed(high)
        sizes = [combined(sum, terms) for terms in zip(own, lows, highs, strict=True)]
        body = region(len(shape), "tensor.yield %x : i32")
        text = f"tensor.pad {name} low{listed(lows)} high{listed(highs)} {body} : {type_of(own)} to {type_of(sizes)}"
        return self.emit(text), sizes, np.pad(array, list(zip(low, high, strict=True)), constant_values=ARGUMENT)

    def concat(self, shape, depth):
        dim = self.rng.randrange(len(shape))
        first = self.rng.randint(1, shape[dim])
        shapes = [[*shape[:dim], size, *shape[dim + 1 :]] for size in (first, shape[dim] - first) if size]
        names, types, arrays = zip(*[self.tensor(each, depth - 1) for each in shapes], strict=True)
        sizes = self.mixed(shape)
        signature = f"({', '.join(map(type_of, types))}) -> {type_of(sizes)}"
        return (
            self.emit(f"tensor.concat dim({dim}) {', '.join(names)} : {signature}"),
            sizes,
            np.concatenate(arrays, dim),
        )

    def collapse(self, shape, depth):
        dim = self.rng.randrange(len(shape))
        factor = self.rng.choice([size for size in range(1, shape[dim] + 1) if shape[dim] % size == 0])
        name, own, array = self.tensor([*shape[:dim], factor, shape[dim] // factor, *shape[dim + 1 :]], depth)
        groups, sizes = merged(own, dim)
        name = self.emit(f"tensor.collapse_shape {name} {groups} : {type_of(own)} into {type_of(sizes)}")
        return name, sizes, array.reshape(shape)

    def expand(self, shape, depth):
        if len(shape) == 1:
            return self.tensor(shape, depth)
        dim, sizes = self.rng.randrange(len(shape) - 1), self.mixed(shape)
        sizes[dim] = shape[dim]  # mlir-opt cannot lower a group with two dynamic sizes
        groups, own = merged(sizes, dim)
        name, _, array = self.tensor(merged(shape, dim)[1], depth, own)
        text = f"{groups} output_shape {listed(sizes)} : {type_of(own)} into {type_of(sizes)}"
        return self.emit(f"tensor.expand_shape {name} {text}"), sizes, array.reshape(shape)


def region(rank, body):
    return f"{{ ^bb0({', '.join(f'%i{dim}: index' for dim in range(rank))}): {body} }}"


def combined(combine, sizes):
    return combine(sizes) if all(isinstance(size, int) for size in sizes) else "?"


def merged(sizes, dim):
    """The reassociation that merges `dim` with the next dimension, and the sizes that it gives."""
    groups = [[each] for each in range(len(sizes))]
    groups[dim : dim + 2] = [[dim, dim + 1]]
    return groups, [combined(math.prod, [sizes[each] for each in group]) for group in groups]


def random_function(seed):
    """The text of a function, and the checksum of the elements and a size that it returns."""
    program = Program(random.Random(seed))
    shape = [program.rng.randint(1, 4) for _ in range(program.rng.randint(1, 2))]
    name, sizes, array = program.tensor(shape, 3)
    size = program.emit(f"tensor.dim {name}, {program.index(0)} : {type_of(sizes)}")
    total, checksum = program.emit(f"arith.index_cast {size} : index to i32"), shape[0]
    for position in np.ndindex(*shape):
        element = program.emit(f"tensor.extract {name}{listed(map(program.index, position))} : {type_of(sizes)}")
        total = program.emit(f"arith.addi {program.emit(f'arith.addi {total}, {total} : i32')}, {element} : i32")
        checksum = 2 * checksum + int(array[position])
    body = "\n".join([*program.lines, f"return {total} : i32"])
    return f"func.func @f{seed}(%x: i32, %zero: index) -> i32 {{\n{body}\n}}\n", checksum


def last_wrong_seed(seeds):
    """-1 if every function gives its checksum."""
    functions, checks, wrong = [], [], "%none"
    for seed in seeds:
        text, checksum = random_function(seed)
        functions.append(text)
        checks.append(f"""
            %got{seed} = call @f{seed}(%x, %zero) : (i32, index) -> i32
            %want{seed} = arith.constant {checksum} : i32
            %seed{seed} = arith.constant {seed} : i32
            %same{seed} = arith.cmpi eq, %got{seed}, %want{seed} : i32
            %wrong{seed} = arith.select %same{seed}, {wrong}, %seed{seed} : i32""")
        wrong = f"%wrong{seed}"
    main = f"""func.func @main() -> i32 {{
        %x = arith.constant {ARGUMENT} : i32
        %zero = arith.constant 0 : index
        %none = arith.constant -1 : i32 {"".join(checks)}
        return {wrong} : i32
    }}"""
    with Context():
        module = Module.parse("".join(functions) + main)
        PassManager.parse("builtin.module(canonicalize)").run(module.operation)
        text = str(module)
    text = subprocess.run(["mlir-opt-22", *LOWERING], input=text, text=True, capture_output=True, check=True).stdout
    command = ["mlir-runner-22", "-e", "main", "--entry-point-result=i32", f"--shared-libs={RUNTIME}"]
    return int(subprocess.run(command, input=text, text=True, capture_output=True, check=True).stdout)


@pytest.mark.skipif(not RUNTIME.exists(), reason="mlir-runner-22 and its runtime library are not installed")
def test_canonicalization_keeps_results():
    assert last_wrong_seed(range(50)) == -1
