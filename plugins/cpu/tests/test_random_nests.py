"""Seeded chains of generic ops, with any maps, sizes and element types, give NumPy's results on any machine."""

import copy
import math
import os
import random

import numpy as np
import pytest

from dialect_cpu import passes
from dialect_cpu.machine import Machine
from dialecta.execution_engine import compile_module

SEEDS = range(int(os.environ.get("DIALECTA_SEEDS", "8")))
TYPES = {"f32": np.float32, "f64": np.float64, "i8": np.int8, "i32": np.int32, "i64": np.int64}
SIZES = [1, 2, 3, 5, 8, 16, 17, 33, 48, 64, 70, 130]
MACHINES = [
    Machine(64, 32, 1 << 20, 2),
    Machine(64, 32, 1 << 13, 2, 300),
    Machine(32, 16, 1 << 12, 4, 50),
    Machine(16, 32, 1 << 14, 1, 999),
]


class Program:
    """All values are small whole numbers, so that floats too are exact in any order."""

    def __init__(self, name, seed):
        self.random, self.numbers = random.Random(seed), np.random.default_rng(seed)
        self.element = self.random.choice([*TYPES, "f32", "f32"])
        self.suffix = self.element[0]
        self.hides_sizes = self.random.random() < 0.25
        self.lines, self.parameters, self.arguments, self.values = [], [], [], {}
        made = [self.argument([self.random.choice(SIZES) for _ in range(self.random.randint(1, 3))], most=6000)]
        for _ in range(self.random.randint(1, 5)):
            step = self.random.choice(
                [self.map, self.map, self.map, self.reduce, self.contract, self.contract, self.window, self.choose]
            )
            made.append(step(self.random.choice(made[-2:]), made))
        self.results = list(dict.fromkeys([made[-1], self.random.choice(made[-1:] * 3 + made)]))
        types = ", ".join(map(self.type, self.results))
        self.text = f"func.func @{name}({', '.join(self.parameters)}) -> ({types}) {{\n" + "\n".join(self.lines)
        self.text += f"\nreturn {', '.join(self.results)} : {types}\n}}\n"

    def shaped(self, shape, element=None):
        return f"tensor<{''.join(['?x' if self.hides_sizes and size % 3 else f'{size}x' for size in shape])}{element or self.element}>"

    def type(self, name):
        return self.shaped(self.values[name].shape, "i1" if self.values[name].dtype == bool else None)

    def emit(self, text, value=None):
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name} = {text}")
        self.values[name] = value
        return name

    def argument(self, shape, most=math.inf):
        while math.prod(shape) > most:
            shape = [size // 2 if size == max(shape) else size for size in shape]
        name = f"%a{len(self.arguments)}"
        self.values[name] = self.numbers.integers(-2, 3, shape).astype(TYPES[self.element])
        self.arguments.append(self.values[name])
        self.parameters.append(f"{name}: {self.type(name)}")
        return name

    def size(self, size):
        """Mostly an argument, so that nothing can learn it."""
        if self.random.random() < 0.2:
            return self.emit(f"arith.constant {size} : index")
        self.parameters.append(f"%a{len(self.arguments)}: index")
        self.arguments.append(size)
        return f"%a{len(self.arguments) - 1}"

    def number(self, number):
        return self.emit(f"arith.constant {float(number) if self.suffix == 'f' else number} : {self.element}")

    def generic(self, sizes, inputs, written, body, compute, start=None):
        """Each input is a value and, for each dimension, a constant and a factor for each loop."""
        grid = np.indices(sizes, sparse=True)
        elements = [
            np.broadcast_to(
                self.values[name][
                    tuple(
                        constant + sum(grid[loop] * factor for loop, factor in terms.items()) for constant, terms in map
                    )
                ],
                sizes,
            )
            for name, map in inputs
        ]
        reduced = tuple(loop for loop in range(len(sizes)) if loop not in written)
        value = np.transpose(compute(elements, grid, reduced), [sorted(written).index(loop) for loop in written])
        element = "i1" if value.dtype == bool else self.element
        value, type = value if element == "i1" else value.astype(TYPES[self.element]), self.shaped(value.shape, element)
        dynamic = [self.size(size) for size in value.shape if self.hides_sizes and size % 3]
        out = self.emit(f"tensor.empty({', '.join(dynamic)}) : {type}")
        if start is not None:
            out = self.emit(f"linalg.fill ins({self.number(start)} : {element}) outs({out} : {type}) -> {type}")
        dims = ", ".join(f"d{loop}" for loop in range(len(sizes)))
        sums = [
            [
                " + ".join([*[f"d{loop} * {factor}" for loop, factor in terms.items()], str(constant)])
                for constant, terms in map
            ]
            for _, map in inputs
        ]
        maps = ", ".join(
            f"affine_map<({dims}) -> ({', '.join(map)})>" for map in [*sums, [f"d{loop}" for loop in written]]
        )
        kinds = ", ".join('"reduction"' if loop in reduced else '"parallel"' for loop in range(len(sizes)))
        names = [name for name, _ in inputs]
        arguments = "".join(
            f"%x{number}: {'i1' if self.values[name].dtype == bool else self.element}, "
            for number, name in enumerate(names)
        )
        text = f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}} ins({', '.join(names)} : {', '.join(map(self.type, names))}) outs({out} : {type})"
        body = body.replace("@", self.suffix).replace("$T", self.element)
        return self.emit(
            f"{text} {{\n^bb0({arguments}%out: {element}):\n{body}\nlinalg.yield %r : {element}\n}} -> {type}", value
        )

    def plain(self, name, loops):
        return name, [(0, {loop: 1}) for loop in loops]

    def some(self, loops, least=0):
        return self.random.sample(list(loops), self.random.randint(least, len(loops)))

    def other(self, sizes, made):
        """An earlier value that fits the loops, or a new one for some of them."""
        fitting = [name for name in made if list(self.values[name].shape) == sizes[: self.values[name].ndim]]
        if self.random.random() < 0.5 and fitting:
            name = self.random.choice(fitting)
            return self.plain(name, range(self.values[name].ndim))
        loops = self.some(range(len(sizes)))
        return self.plain(self.argument([sizes[loop] for loop in loops]), loops)

    def map(self, source, made):
        sizes = list(self.values[source].shape)
        first = self.plain(source, range(len(sizes)))
        if sizes and self.random.random() < 0.15:
            first[1][-1] = (sizes[-1] - 1, {len(sizes) - 1: -1})
        if math.prod(sizes) < 300 and len(sizes) < 3 and (not sizes or self.random.random() < 0.5):
            sizes.append(self.random.choice(SIZES))
        loops = list(range(len(sizes)))
        written, loop, inputs = (
            self.some(loops, len(loops)) if self.random.random() < 0.4 else loops,
            self.random.choice(loops),
            [first, self.other(sizes, made)],
        )
        kind = self.random.choice(["subtract", "index", "look up", "divide" if self.suffix == "i" else "subtract"])
        if kind == "index":
            cast = (
                "%n = arith.index_cast %j : index to i32\n%y = arith.sitofp %n : i32 to $T"
                if self.suffix == "f"
                else "%y = arith.index_cast %j : index to $T"
            )
            body = f"%i = linalg.index {loop} : index\n%c = arith.constant 3 : index\n%j = arith.remui %i, %c : index\n{cast}\n%r = arith.sub@ %x0, %y : $T"
            return self.generic(sizes, inputs, written, body, lambda x, grid, _: x[0] - grid[loop] % 3)
        if kind == "look up":
            table, is_scattered = self.argument([7, sizes[loop] + 2]), self.random.random() < 0.5
            row = "arith.remui %i, %c : index" if is_scattered else "arith.constant 4 : index"
            body = f"%i = linalg.index {loop} : index\n%c = arith.constant 7 : index\n%row = {row}\n%j = affine.apply affine_map<(d0) -> (d0 + 2)>(%i)\n%y = tensor.extract {table}[%row, %j] : {self.type(table)}\n%r = arith.sub@ %x0, %y : $T"
            return self.generic(
                sizes,
                inputs,
                written,
                body,
                lambda x, grid, _: x[0] - self.values[table][grid[loop] % 7 if is_scattered else 4, grid[loop] + 2],
            )
        if kind == "divide":
            divisors = self.argument(sizes)
            self.values[divisors][...] = np.abs(self.values[divisors]) + 1
            return self.generic(
                sizes,
                [first, self.plain(divisors, loops)],
                written,
                "%r = arith.floordivsi %x0, %x1 : $T",
                lambda x, *_: x[0] // x[1],
            )
        return self.generic(sizes, inputs, written, "%r = arith.sub@ %x0, %x1 : $T", lambda x, *_: x[0] - x[1])

    def choose(self, source, made):
        """Through a tensor of booleans, which is stored if it is used twice."""
        sizes = list(self.values[source].shape)
        loops, predicate = range(len(sizes)), "olt" if self.suffix == "f" else "slt"
        whole = self.plain(source, loops)
        flags = self.generic(
            sizes,
            [whole, self.other(sizes, made)],
            loops,
            f"%r = arith.cmp@ {predicate}, %x0, %x1 : $T",
            lambda x, *_: x[0] < x[1],
        )
        for _ in range(self.random.randint(1, 2)):
            inputs = [self.plain(flags, loops), whole, self.other(sizes, made)]
            whole = self.plain(
                self.generic(
                    sizes,
                    inputs,
                    loops,
                    "%r = arith.select %x0, %x2, %x1 : $T",
                    lambda x, *_: np.where(x[0], x[2], x[1]),
                ),
                loops,
            )
        return whole[0]

    def bounded(self, name):
        """So that the sums of later steps stay exact."""
        sizes, limit, (least, greatest) = (
            list(self.values[name].shape),
            self.number(3),
            ("minimumf", "maximumf") if self.suffix == "f" else ("minsi", "maxsi"),
        )
        body = f"%low = arith.{least} %x0, {limit} : $T\n%r = arith.{greatest} %low, {self.number(-3)} : $T"
        is_small = np.abs(self.values[name].astype(np.int64)).max() <= 300
        return (
            name
            if is_small
            else self.generic(
                sizes,
                [self.plain(name, range(len(sizes)))],
                range(len(sizes)),
                body,
                lambda x, *_: np.clip(x[0], -3, 3),
            )
        )

    def reduce(self, source, made):
        sizes = list(self.values[source].shape)
        inputs, written = [self.plain(source, range(len(sizes)))], self.some(range(len(sizes)))[: len(sizes) - 1]
        if self.random.random() < 0.5:
            body = f"%r = arith.{'maximumf' if self.suffix == 'f' else 'maxsi'} %out, %x0 : $T"
            return self.generic(sizes, inputs, written, body, lambda x, _, axes: x[0].max(axes, initial=-1), start=-1)
        return self.bounded(
            self.generic(
                sizes, inputs, written, "%r = arith.add@ %x0, %out : $T", lambda x, _, axes: x[0].sum(axes) + 1, start=1
            )
        )

    def sum_of_products(self, sizes, inputs, written):
        body = "%p = arith.mul@ %x0, %x1 : $T\n%r = arith.add@ %out, %p : $T"
        return self.bounded(
            self.generic(sizes, inputs, written, body, lambda x, _, axes: (x[0] * x[1]).sum(axes), start=0)
        )

    def contract(self, source, made):
        sizes = list(self.values[source].shape)
        if not sizes:
            return self.map(source, made)
        loops = list(range(len(sizes)))
        reduced = self.random.choice(loops)
        kept = [loop for loop in loops if loop != reduced]
        sizes.append(
            self.random.choice(
                [size for size in SIZES if size == 1 or size * math.prod(sizes) <= 9000 * sizes[reduced]]
            )
        )
        shared = self.some([reduced, len(loops), *kept[: self.random.randint(0, len(kept) // 2)]], 2)
        shared = list(dict.fromkeys([*shared, reduced, len(loops)]))
        inputs = [self.plain(source, loops), self.plain(self.argument([sizes[loop] for loop in shared]), shared)]
        return self.sum_of_products(sizes, inputs, self.some([*kept, len(loops)], len(kept) + 1))

    def window(self, source, made):
        """A convolution along one dimension, with a stride."""
        sizes = list(self.values[source].shape)
        long = [loop for loop, size in enumerate(sizes) if size >= 5]
        if not long:
            return self.map(source, made)
        loop, stride, rank = self.random.choice(long), self.random.randint(1, 2), len(sizes)
        first = self.plain(source, range(rank))
        first[1][loop] = (0, {loop: stride, rank: 1})
        sizes[loop] = (sizes[loop] - 3) // stride + 1
        filters = self.random.choice([1, 3, 20]) if math.prod(sizes) < 1000 else 1
        inputs = [first, self.plain(self.argument([3, filters]), [rank, rank + 1])]
        return self.sum_of_products([*sizes, 3, filters], inputs, [*range(rank), rank + 1])


@pytest.mark.parametrize("seed", SEEDS)
def test_a_schedule_keeps_the_results(seed, monkeypatch):
    monkeypatch.setattr(passes, "host", lambda: MACHINES[seed % len(MACHINES)])
    programs = {f"p{number}": Program(f"p{number}", number) for number in range(6 * seed, 6 * seed + 6)}
    compiled = compile_module("".join(program.text for program in programs.values()))
    for name, program in programs.items():
        arguments = copy.deepcopy(program.arguments)
        results = compiled[name](*arguments)
        for result, expected in zip(results if isinstance(results, tuple) else [results], program.results, strict=True):
            np.testing.assert_array_equal(result, program.values[expected], program.text)
        assert all(map(np.array_equal, arguments, program.arguments))
