"""Random programs compute, after canonicalization, what NumPy says that they should."""

import math
import random
import shutil
import subprocess

import pytest

from dialecta.ir import Context, Module
from dialecta.passmanager import PassManager

np = pytest.importorskip("numpy")

ARGUMENT = 3
LOWERING = [
    "--convert-vector-to-scf=full-unroll",
    "--convert-vector-to-llvm",
    "--convert-scf-to-cf",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]


def type_of(shape, element="i32"):
    return f"vector<{''.join(f'{size}x' for size in shape)}{element}>" if shape else element


class Program:
    """The body of a function of `%x`. A value is its name with the array that it holds."""

    def __init__(self, rng):
        self.rng, self.lines = rng, []

    def emit(self, text, array=None):
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name} = {text}")
        return name, np.array(array)

    def constant(self, array):
        literal = f"dense<{array.tolist()}>" if array.shape else array
        return self.emit(f"arith.constant {literal} : {type_of(array.shape)}", array)

    def index(self, number):
        return self.emit(f"arith.constant {number} : index")[0] if self.rng.random() < 0.2 else str(number)

    def sizes(self, count):
        return tuple(self.rng.choice([1, 1, 2, 2, 3]) for _ in range(count))

    def value(self, shape, depth):
        """Builds a value of that shape."""
        makers = [self.extract, self.extract] if len(shape) < 4 else []
        if shape:
            makers += [self.broadcast, self.transpose, self.shape_cast, self.insert, self.insert]
            makers += [self.extract_slice, self.insert_slice, self.shuffle, self.from_elements, self.masked]
        return self.rng.choice(makers)(shape, depth - 1) if depth > 0 else self.leaf(shape)

    def leaf(self, shape):
        name, array = self.constant(np.array(self.rng.choices(range(99), k=math.prod(shape))).reshape(shape))
        if self.rng.random() < 0.25:
            return name, array
        offset = self.emit(f"vector.broadcast %x : i32 to {type_of(shape)}")[0] if shape else "%x"
        return self.emit(f"arith.addi {name}, {offset} : {type_of(shape)}", array + ARGUMENT)

    def extract(self, shape, depth):
        leading = self.sizes(self.rng.randint(1, min(2, 4 - len(shape))))
        name, array = self.value(leading + shape, depth)
        position = tuple(map(self.rng.randrange, leading))
        indices = ", ".join(map(self.index, position))
        return self.emit(
            f"vector.extract {name}[{indices}] : {type_of(shape)} from {type_of(array.shape)}", array[position]
        )

    def insert(self, shape, depth):
        position = tuple(map(self.rng.randrange, shape[: self.rng.randint(1, len(shape))]))
        (part, stored), (whole, array) = self.value(shape[len(position) :], depth - 1), self.value(shape, depth)
        array = array.copy()
        array[position] = stored
        indices = ", ".join(map(self.index, position))
        return self.emit(
            f"vector.insert {part}, {whole} [{indices}] : {type_of(stored.shape)} into {type_of(shape)}", array
        )

    def broadcast(self, shape, depth):
        small = tuple(self.rng.choice([size, size, 1]) for size in shape[self.rng.randint(0, len(shape)) :])
        name, array = self.value(small, depth)
        return self.emit(
            f"vector.broadcast {name} : {type_of(small)} to {type_of(shape)}", np.broadcast_to(array, shape)
        )

    def transpose(self, shape, depth):
        order = self.rng.sample(range(len(shape)), len(shape))
        name, array = self.value(tuple(shape[order.index(dim)] for dim in range(len(shape))), depth)
        return self.emit(
            f"vector.transpose {name}, {order} : {type_of(array.shape)} to {type_of(shape)}", array.transpose(order)
        )

    def shape_cast(self, shape, depth):
        other, left = [], math.prod(shape)
        for _ in range(self.rng.randint(0, 3)):
            other.append(self.rng.choice([size for size in range(1, left + 1) if left % size == 0]))
            left //= other[-1]
        name, array = self.value((*other, left), depth)
        return self.emit(f"vector.shape_cast {name} : {type_of(array.shape)} to {type_of(shape)}", array.reshape(shape))

    def extract_slice(self, shape, depth):
        sizes = list(shape[: self.rng.randint(1, len(shape))])
        margins = [self.rng.choice([0, 0, 1, 2]) for _ in sizes]
        offsets = [self.rng.randint(0, margin) for margin in margins]
        name, array = self.value((*map(int.__add__, sizes, margins), *shape[len(sizes) :]), depth)
        attributes = f"offsets = {offsets}, sizes = {sizes}, strides = {[1] * len(sizes)}"
        return self.emit(
            f"vector.extract_strided_slice {name} {{{attributes}}} : {type_of(array.shape)} to {type_of(shape)}",
            array[window(offsets, sizes)],
        )

    def insert_slice(self, shape, depth):
        skipped = self.rng.randrange(len(shape))
        sizes = [1] * skipped + [self.rng.choice([size, self.rng.randint(1, size)]) for size in shape[skipped:]]
        offsets = [self.rng.randint(0, whole - size) for whole, size in zip(shape, sizes, strict=True)]
        (part, stored), (whole, array) = self.value(tuple(sizes[skipped:]), depth - 1), self.value(shape, depth)
        array = array.copy()
        array[window(offsets, sizes)] = stored
        return self.emit(
            f"vector.insert_strided_slice {part}, {whole} {{offsets = {offsets}, strides = {[1] * stored.ndim}}}"
            f" : {type_of(stored.shape)} into {type_of(shape)}",
            array,
        )

    def shuffle(self, shape, depth):
        (first, left), (second, right) = (self.value(self.sizes(1) + shape[1:], depth - 1) for _ in range(2))
        mask = self.rng.choices(range(len(left) + len(right)), k=shape[0])
        return self.emit(
            f"vector.shuffle {first}, {second} {mask} : {type_of(left.shape)}, {type_of(right.shape)}",
            np.concatenate([left, right])[mask],
        )

    def from_elements(self, shape, depth):
        choices = [self.value((), depth - 1) for _ in range(2)]
        names, numbers = zip(*self.rng.choices(choices, k=math.prod(shape)), strict=True)
        return self.emit(f"vector.from_elements {', '.join(names)} : {type_of(shape)}", np.reshape(numbers, shape))

    def masked(self, shape, depth):
        bounds = [self.rng.randint(0, size + 1) for size in shape]
        operands = ", ".join([self.emit(f"arith.constant {bound} : index")[0] for bound in bounds])
        mask, _ = self.emit(f"vector.create_mask {operands} : {type_of(shape, 'i1')}")
        (chosen, inside), (other, array) = self.value(shape, depth - 1), self.leaf(shape)
        array, lanes = array.copy(), window([0] * len(shape), bounds)
        array[lanes] = inside[lanes]
        return self.emit(f"arith.select {mask}, {chosen}, {other} : {type_of(shape, 'i1')}, {type_of(shape)}", array)


def window(offsets, sizes):
    return tuple(slice(offset, offset + size) for offset, size in zip(offsets, sizes, strict=True))


def random_function(seed):
    """The text of a function, and the checksum that it returns."""
    program = Program(random.Random(seed))
    name, array = program.value(program.sizes(program.rng.randint(1, 3)), 4)
    weights, numbers = program.constant(np.arange(1, array.size + 1).reshape(array.shape))
    product, _ = program.emit(f"arith.muli {name}, {weights} : {type_of(array.shape)}")
    flat, _ = program.emit(f"vector.shape_cast {product} : {type_of(array.shape)} to {type_of([array.size])}")
    total, _ = program.emit(f"vector.reduction <add>, {flat} : {type_of([array.size])} into i32")
    body = "\n".join([*program.lines, f"return {total} : i32"])
    return f"func.func @f{seed}(%x: i32) -> i32 {{\n{body}\n}}\n", int((array * numbers).sum())


def last_wrong_seed(seeds):
    """-1 if every function gives its checksum."""
    functions, checks, wrong = [], [], "%none"
    for seed in seeds:
        text, checksum = random_function(seed)
        functions.append(text)
        checks.append(f"""
            %got{seed} = call @f{seed}(%x) : (i32) -> i32
            %want{seed} = arith.constant {checksum} : i32
            %seed{seed} = arith.constant {seed} : i32
            %same{seed} = arith.cmpi eq, %got{seed}, %want{seed} : i32
            %wrong{seed} = arith.select %same{seed}, {wrong}, %seed{seed} : i32""")
        wrong = f"%wrong{seed}"
    main = f"""func.func @main() -> i32 {{
        %x = arith.constant {ARGUMENT} : i32
        %none = arith.constant -1 : i32 {"".join(checks)}
        return {wrong} : i32
    }}"""
    with Context():
        module = Module.parse("".join(functions) + main)
        PassManager.parse("builtin.module(canonicalize)").run(module.operation)
        text = str(module)
    for command in (["mlir-opt-22", *LOWERING], ["mlir-runner-22", "-e", "main", "--entry-point-result=i32"]):
        text = subprocess.run(command, input=text, text=True, capture_output=True, check=True).stdout
    return int(text)


@pytest.mark.skipif(not shutil.which("mlir-runner-22"), reason="mlir-runner-22 is not installed")
def test_canonicalization_keeps_results():
    assert last_wrong_seed(range(120)) == -1
