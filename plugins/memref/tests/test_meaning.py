"""Random chains of views compute the same before and after they are simplified."""

import math
import random
import shutil
import subprocess

import pytest

from dialect_memref import collapsed_type, expanded_type, strided_layout, subview_of, transposed_type
from dialect_shaping import Slice
from dialecta.dialects import arith, func, memref
from dialecta.ir import (
    DYNAMIC,
    AffineMap,
    Context,
    DenseElementsAttr,
    IndexType,
    InsertionPoint,
    IntegerType,
    Location,
    MemRefType,
    Module,
    RankedTensorType,
    StridedLayoutAttr,
)
from dialecta.passmanager import PassManager

SHAPE = [4, 1, 6]
LOWERING = ["--expand-strided-metadata", "--lower-affine", "--convert-to-llvm", "--reconcile-unrealized-casts"]


class Chain:
    """A view, with the sizes that it has at run time. `numbers[n]` is an argument that will be n."""

    def __init__(self, rng, view, numbers):
        self.rng, self.view, self.numbers, self.sizes = rng, view, numbers, SHAPE

    def value(self, number):
        return self.numbers[number] if self.rng.random() < 0.3 else arith.constant(IndexType.get(), number)

    def mixed(self, number):
        return number if self.rng.random() < 0.6 else self.value(number)

    def forget(self):
        def blur(numbers):
            return [DYNAMIC if self.rng.random() < 0.4 else number for number in numbers]

        type = self.view.type
        strides, offset = strided_layout(type)
        keeps_layout = type.has_identity_layout and self.rng.random() < 0.7
        layout = None if keeps_layout else StridedLayoutAttr.get(*blur([offset]), blur(strides))
        self.view = memref.cast(MemRefType.get(blur(type.shape), type.element_type, layout), self.view)

    def subview(self):
        steps = [self.rng.choice([1, 1, 2]) for _ in self.sizes]
        starts = [self.rng.choice([0, self.rng.randrange(size)]) for size in self.sizes]
        most = [len(range(*bounds)) for bounds in zip(starts, self.sizes, steps, strict=True)]
        sizes = [self.rng.choice([count, self.rng.randint(1, count)]) for count in most]
        slice = Slice(*[[self.mixed(number) for number in numbers] for numbers in (starts, sizes, steps)])
        # All unit dimensions or none: mlir-opt may crash when it has to choose among them.
        dropped = {each for each, size in enumerate(sizes) if size == 1} if self.rng.random() < 0.4 else set()
        for dimension in dropped:
            slice.sizes[dimension] = 1
        self.view = subview_of(self.view, slice, dropped).result
        self.sizes = [size for each, size in enumerate(sizes) if each not in dropped]

    def expand(self):
        sizes, shape, groups = [], [], []
        for size, static in zip(self.sizes, self.view.type.shape, strict=True):
            factor = self.rng.choice([each for each in range(1, size + 1) if size % each == 0])
            parts = [size // factor, factor] if self.rng.random() < 0.4 else [size]
            groups.append(list(range(len(sizes), len(sizes) + len(parts))))
            sizes += parts
            shape += [DYNAMIC, *parts[1:]] if static == DYNAMIC else parts
        given = [self.value(size) if static == DYNAMIC else size for size, static in zip(sizes, shape, strict=True)]
        type = expanded_type(self.view.type, shape, groups)
        self.view, self.sizes = memref.ExpandShapeOp.of_sizes(type, self.view, groups, given).result, sizes

    def collapse(self):
        if not self.view.type.has_identity_layout:
            return
        groups = []
        for dimension in range(len(self.sizes)):
            if not groups or self.rng.random() < 0.5:
                groups.append([])
            groups[-1].append(dimension)
        self.view = memref.collapse_shape(collapsed_type(self.view.type, groups), self.view, groups)
        self.sizes = [math.prod(self.sizes[dimension] for dimension in group) for group in groups]

    def transpose(self):
        order = self.rng.sample(range(len(self.sizes)), len(self.sizes))
        if order:
            type = transposed_type(self.view.type, order)
            self.view = memref.transpose(type, self.view, AffineMap.get_permutation(order))
            self.sizes = [self.sizes[dimension] for dimension in order]

    def rebuild(self):
        parts, rank = memref.ExtractStridedMetadataOp(self.view), len(self.sizes)
        strided = StridedLayoutAttr.get_fully_dynamic(rank)
        type = MemRefType.get([DYNAMIC] * rank, self.view.type.element_type, strided)
        slice = Slice([parts.offset], list(parts.sizes), list(parts.strides))
        self.view = memref.reinterpret_cast(type, parts.base_buffer, **slice.fields())

    def observations(self):
        yield memref.load(self.view, [self.value(self.rng.randrange(size)) for size in self.sizes])
        for dimension in range(len(self.sizes)):
            yield arith.index_cast(IntegerType.get_signless(64), memref.dim(self.view, self.value(dimension)))


def program(seed, chains):
    rng, module, count = random.Random(seed), Module.create(), math.prod(SHAPE)
    i64, index = IntegerType.get_signless(64), IndexType.get()
    type = MemRefType.get(SHAPE, i64)
    steps = [Chain.forget, Chain.subview, Chain.expand, Chain.collapse] * 2 + [Chain.transpose, Chain.rebuild]
    with InsertionPoint(module.body):
        data = DenseElementsAttr.from_words(RankedTensorType.get(SHAPE, i64), range(count))
        memref.global_("data", type, initial_value=data)
        look, main = func.FuncOp("look", ([type] + [index] * (count + 1), [i64])), func.FuncOp("main", ([], [i64]))
    with InsertionPoint(look.add_entry_block()):
        buffer, *numbers = look.arguments
        checksum = memref.load(buffer, [numbers[0]] * len(SHAPE))
        for _ in range(chains):
            chain = Chain(rng, buffer, numbers)
            for step in rng.choices(steps, k=rng.randint(1, 4)):
                step(chain)
            for seen in chain.observations():
                checksum = arith.addi(arith.muli(checksum, arith.constant(i64, 1_000_003)), seen)
        func.return_([checksum])
    with InsertionPoint(main.add_entry_block()):
        numbers = [arith.constant(index, number) for number in range(count + 1)]
        func.return_(func.CallOp(look, [memref.get_global(type, "data"), *numbers]).results)
    module.operation.verify()
    return module


def execute(module):
    text = str(module)
    for command in (["mlir-opt-22", *LOWERING], ["mlir-runner-22", "-e", "main", "--entry-point-result=i64"]):
        text = subprocess.run(command, input=text, text=True, stdout=subprocess.PIPE, check=True).stdout
    return int(text)


@pytest.mark.skipif(not shutil.which("mlir-runner-22"), reason="mlir-runner-22 is not installed")
@pytest.mark.parametrize("seed", range(2))
def test_simplifying_keeps_the_result(seed):
    with Context(), Location.unknown():
        module = program(seed, chains=40)
        text, expected = str(module), execute(module)
        PassManager.parse("builtin.module(canonicalize,cse)").run(module.operation)
        assert len(str(module)) < len(text)
        assert execute(module) == expected
