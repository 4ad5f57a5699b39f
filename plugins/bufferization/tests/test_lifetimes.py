"""Random programs compute the same once their buffers are freed, and free each allocation exactly once."""

import itertools
import random

import numpy as np
import pytest

from dialecta.dialects import func, memref
from dialecta.ir import Context, InsertionPoint, MemRefType, Module
from dialecta.passmanager import PassManager

compile_module = pytest.importorskip("dialecta.execution_engine").compile_module

FREED = -99

# Nothing is really freed: a buffer is overwritten, so that a later use changes the result.
RUNTIME = f"""
memref.global "private" @counts : memref<3xi64> = dense<0>
func.func private @count(%kind: index, %amount: i64) {{
  %counts = memref.get_global @counts : memref<3xi64>
  %old = memref.load %counts[%kind] : memref<3xi64>
  %new = arith.addi %old, %amount : i64
  memref.store %new, %counts[%kind] : memref<3xi64>
  return
}}
func.func private @allocated() {{
  %live = arith.constant 0 : index
  %one = arith.constant 1 : i64
  call @count(%live, %one) : (index, i64) -> ()
  return
}}
func.func private @free(%buffer: memref<i64>) {{
  %live = arith.constant 0 : index
  %twice = arith.constant 1 : index
  %less = arith.constant -1 : i64
  %freed = arith.constant {FREED} : i64
  %old = memref.load %buffer[] : memref<i64>
  %again = arith.cmpi eq, %old, %freed : i64
  %amount = arith.extui %again : i1 to i64
  call @count(%live, %less) : (index, i64) -> ()
  call @count(%twice, %amount) : (index, i64) -> ()
  memref.store %freed, %buffer[] : memref<i64>
  return
}}
func.func @read_counts() -> memref<3xi64> {{
  %counts = memref.get_global @counts : memref<3xi64>
  return %counts : memref<3xi64>
}}
"""


class Generator:
    """Functions that take two buffers and give two. A buffer is written once, and then only read."""

    def __init__(self, seed, size):
        self.random, self.type, self.lines = random.Random(seed), f"memref<{size}xi64>", []
        self.size, self.numbers, self.callees = size, itertools.count(), []
        self.pair = f"{self.type}, {self.type}"

    def names(self, count, prefix="%v"):
        return [f"{prefix}{next(self.numbers)}" for _ in range(count)]

    def pick(self, values, count=1):
        return ", ".join(values[-1 - min(int(self.random.expovariate(0.5)), len(values) - 1)] for _ in range(count))

    def condition(self):
        return f"%p{self.random.randrange(3)}"

    def allocate(self, values, depth):
        made, first, second, product, total = self.names(5)
        self.lines += [
            f"{made} = memref.alloc() : {self.type}",
            f"{first} = memref.load {self.pick(values)}[%c0] : {self.type}",
            f"{second} = memref.load {self.pick(values)}[%c0] : {self.type}",
            f"{product} = arith.muli {first}, %three : i64",
            f"{total} = arith.addi {product}, {second} : i64",
            f"memref.store {total}, {made}[%c0] : {self.type}",
        ]
        return [made]

    def view(self, values, depth):
        (made,) = self.names(1)
        layout = f"offset: [0], sizes: [{self.size}], strides: [1]"
        self.lines += [f"{made} = memref.reinterpret_cast {self.pick(values)} to {layout} : {self.type} to {self.type}"]
        return [made]

    def select(self, values, depth):
        (made,) = self.names(1)
        self.lines += [f"{made} = arith.select {self.condition()}, {self.pick(values, 2)} : {self.type}"]
        return [made]

    def call(self, values, depth):
        if not self.callees:
            return []
        made, callee = self.names(2), self.random.choice(self.callees)
        arguments = f"{self.pick(values, 2)}, %p1, %p2, %p0, %n"
        signature = f"({self.pair}, i1, i1, i1, index) -> ({self.pair})"
        self.lines += [f"{', '.join(made)} = func.call @{callee}({arguments}) : {signature}"]
        return made

    def finish(self, values, depth, head="scf.yield", tail=""):
        passed = self.pick(self.body(values, depth + 1), 2)
        self.lines += [f"{head} {passed} : {self.pair}{tail}"]

    def conditional(self, values, depth):
        made = self.names(2)
        self.lines += [f"{', '.join(made)} = scf.if {self.condition()} -> ({self.pair}) {{"]
        self.finish(values, depth, tail="} else {")
        self.finish(values, depth, tail="}")
        return made

    def carried(self, values):
        names = self.names(2)
        return names, ", ".join(f"{name} = {self.pick(values)}" for name in names)

    def loop(self, values, depth):
        made, (counter,), (names, inits) = self.names(2), self.names(1), self.carried(values)
        header = f"scf.for {counter} = %c0 to %n step %c1 iter_args({inits}) -> ({self.pair})"
        self.lines += [f"{', '.join(made)} = {header} {{"]
        self.finish(values + names, depth, tail="}")
        return made

    def while_loop(self, values, depth):
        made, after, (names, inits) = self.names(3), self.names(3), self.carried(values)
        (counter, more, following), types = self.names(3), f"index, {self.pair}"
        self.lines += [f"{', '.join(made)} = scf.while ({counter} = %c0, {inits}) : ({types}) -> ({types}) {{"]
        passed = self.pick(self.body(values + names, depth + 1), 2)
        self.lines += [
            f"{more} = arith.cmpi ult, {counter}, %n : index",
            f"scf.condition({more}) {counter}, {passed} : {types}",
            f"}} do {{ ^bb0({after[0]}: index, {after[1]}: {self.type}, {after[2]}: {self.type}):",
            f"{following} = arith.addi {after[0]}, %c1 : index",
        ]
        passed = self.pick(self.body(values + after[1:], depth + 1), 2)
        self.lines += [f"scf.yield {following}, {passed} : {types} }}"]
        return made[1:]

    def branches(self, values, depth):
        (left, right, join), made = self.names(3, "^b"), self.names(2)
        if self.random.randrange(2):
            self.lines += [f"cf.cond_br {self.condition()}, {left}, {right}"]
        else:
            direct = f"{join}({self.pick(values, 2)} : {self.pair})"
            self.lines += [f"cf.switch %flag : i32, [default: {left}, 0: {right}, 2: {direct}]"]
        for label in (left, right):
            self.lines += [f"{label}:"]
            self.finish(values, depth, f"cf.br {join}(", ")")
        self.lines += [f"{join}({made[0]}: {self.type}, {made[1]}: {self.type}):"]
        return made

    def branch_loop(self, values, depth):
        (head, done), (first, second, counter, following, more) = self.names(2, "^b"), self.names(5)
        self.lines += [
            f"cf.br {head}(%c0, {self.pick(values, 2)} : index, {self.pair})",
            f"{head}({counter}: index, {first}: {self.type}, {second}: {self.type}):",
        ]
        inner = self.body([*values, first, second], depth + 1)
        self.lines += [
            f"{following} = arith.addi {counter}, %c1 : index",
            f"{more} = arith.cmpi ult, {counter}, %n : index",
            f"cf.cond_br {more}, {head}({following}, {self.pick(inner, 2)} : index, {self.pair}), {done}",
            f"{done}:",
        ]
        return inner[len(values) :]

    def body(self, values, depth, with_branches=False):
        steps = [self.allocate] * 4 + [self.view, self.select, self.call]
        steps += [self.conditional, self.loop, self.while_loop] * (depth < 2)
        steps += [self.branches, self.branch_loop] * with_branches
        for _ in range(self.random.randrange(4) + 2 * (depth == 0)):
            values = values + self.random.choice(steps)(values, depth)
        return values

    def function(self, name, visibility=""):
        arguments = f"%a: {self.type}, %b: {self.type}, %p0: i1, %p1: i1, %p2: i1, %n: index"
        self.lines += [
            f"func.func {visibility} @{name}({arguments}) -> ({self.pair}) {{",
            "%c0 = arith.constant 0 : index",
            "%c1 = arith.constant 1 : index",
            "%three = arith.constant 3 : i64",
            "%flag = arith.index_cast %n : index to i32",
        ]
        values = self.body(["%a", "%b"], 0, with_branches=self.random.randrange(2))
        self.lines += [f"return {self.pick(values, 2)} : {self.pair} }}"]


def program(seed, size, count):
    generator = Generator(seed, size)
    generator.function("helper", "private")
    generator.callees.append("helper")
    for number in range(count):
        generator.function(f"f{number}")
    return "\n".join(generator.lines)


def instrumented(text, pipeline):
    with Context():
        module = Module.parse(text)
        PassManager.parse(f"builtin.module({pipeline})").run(module.operation)
        cell = MemRefType.parse("memref<i64>")
        for op in list(module.operation.walk(op_class=memref.AllocOp)):
            if op.memref.type.element_type == cell.element_type:
                func.CallOp([], "allocated", [], loc=op.location, ip=InsertionPoint(op))
        for op in list(module.operation.walk(op_class=memref.DeallocOp)):
            if op.memref.type.element_type == cell.element_type:
                with InsertionPoint(op), op.location:
                    func.CallOp([], "free", [memref.ExtractStridedMetadataOp(op.memref).base_buffer])
                op.erase()
        return compile_module(RUNTIME + "\n".join(map(str, module.body.operations)), opt_level=0)


PIPELINES = {
    "early": "manage-temporaries",
    "ownership": "buffer-deallocation-pipeline,convert-bufferization-to-memref",
    "dynamic": "buffer-deallocation-pipeline{private-function-dynamic-ownership},convert-bufferization-to-memref",
    "placed": "func.func(buffer-hoisting,buffer-loop-hoisting,promote-buffers-to-stack),buffer-deallocation-pipeline,"
    "func.func(optimize-allocation-liveness),convert-bufferization-to-memref",
}


def check(seed, size, names, count=6):
    text = program(seed, size, count)
    original = compile_module(text, opt_level=0)
    for name in names:
        compiled, live = instrumented(text, PIPELINES[name]), 0
        for number, flags, trips in itertools.product(range(count), itertools.product((0, 1), repeat=3), range(3)):
            first, second = np.full(size, 5), np.full(size, 7)
            expected = [each[0] for each in getattr(original, f"f{number}")(first, second, *flags, trips)]
            results = getattr(compiled, f"f{number}")(first, second, *flags, trips)
            case = (name, seed, number, flags, trips)
            assert [each[0] for each in results] == expected, case
            assert (first[0], second[0]) == (5, 7), case
            assert not any(np.shares_memory(result, each) for result in results for each in (first, second)), case
            are_one = np.shares_memory(*results)
            assert not (are_one and name == "early"), case
            live += 2 - are_one
            assert compiled.read_counts().tolist()[:2] == [live, 0], case


@pytest.mark.parametrize(("seed", "size"), [(0, 200), (1, 2)])
def test_random_programs(seed, size):
    check(seed, size, PIPELINES)
