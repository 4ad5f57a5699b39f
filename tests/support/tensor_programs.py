"""Seeded random programs on tensors, each written twice: as IR, and as NumPy code that never changes an array.

Most tensors have one of three sizes and are picked among the latest, so that they alias and conflict often.
"""

import contextlib
import itertools
import random
from typing import NamedTuple

import numpy as np

SIZES = (2, 4, 8)


class Tensor(NamedTuple):
    name: str
    size: int
    is_dynamic: bool = False

    def __format__(self, _):
        return self.name

    @property
    def type(self):
        return f"tensor<{'?' if self.is_dynamic else self.size}xi64>"


def names(values):
    return ", ".join([f"{value}" for value in values])


def types(values):
    return ", ".join([value.type for value in values])


def updated(array, where, values):
    array = array.copy()
    array[where] = values
    return array


class Program:
    """`text` has the function `programSEED`, which `reference` mirrors. It takes tensors, then two indices below 2."""

    def __init__(self, seed):
        self.rng, self.seed, self.numbers = random.Random(seed), seed, itertools.count()
        self.lines, self.code, self.depth, self.callees = [], [], 0, []
        simple = [self.insert, self.extract, self.slice, self.insert_slice, self.fill, self.elementwise] * 3
        simple += [self.select, self.create, self.grow, self.reverse, self.matrices, self.two_outputs, self.call]
        self.simple = simple + [self.call, self.copy] + [self.transfer] * 2
        self.nested = [self.tile, self.tile, self.branch, self.loop, self.loop, self.while_loop, self.forall]
        self.nested += [self.jumps]
        for number in range(self.rng.randrange(3)):
            self.callees.append(self.function(f"helper{seed}_{number}", "private"))
        self.name, self.arguments, _ = self.function(f"program{seed}", "")
        self.text = "\n".join(self.lines)
        scope = {"np": np, "updated": updated}
        exec("\n".join(self.code).replace("%", ""), scope)
        self.reference = scope[self.name]

    def emit(self, line, code=""):
        self.lines.append(line)
        self.code.append("    " * self.depth + code)

    def name_(self):
        return f"%v{next(self.numbers)}"

    def like(self, tensors):
        return [tensor._replace(name=self.name_()) for tensor in tensors]

    def define(self, shape, line, code):
        (made,) = self.like([shape])
        self.emit(f"{made} = {line}", f"{made} = {code}")
        self.tensors.append(made)
        return made

    def shape(self, size=None):
        return Tensor("", size or self.rng.choice(SIZES), self.rng.random() < 0.25)

    def recent(self, values):
        return values[-1 - min(int(self.rng.expovariate(0.4)), len(values) - 1)]

    def pick(self, size=None):
        fitting = [tensor for tensor in self.tensors if size in (None, tensor.size)]
        return self.recent(fitting) if fitting else self.create(size)

    def pick_as(self, shape):
        found = self.pick(shape.size)
        if found.type == shape.type:
            return found
        return self.define(shape, f"tensor.cast {found} : {found.type} to {shape.type}", found.name)

    def target(self, size=None):
        """A tensor that is about to be overwritten, and so may be empty."""
        if self.rng.random() < 0.7:
            return self.pick(size)
        fitting = [tensor for tensor in self.empties if size in (None, tensor.size)]
        if not fitting or self.rng.random() < 0.5:
            (made,) = self.like([self.shape(size)])
            self.emit(f"{made} = tensor.empty({f'%c{made.size}' * made.is_dynamic}) : {made.type}", f"{made} = None")
            self.empties.append(made)
            return made
        return self.rng.choice(fitting)

    def index(self):
        return self.recent(self.indices)

    def scalar(self):
        return self.recent(self.scalars)

    def condition(self):
        name, index = self.name_(), self.index()
        self.emit(f"{name} = arith.cmpi eq, {index}, %c1 : index", f"{name} = {index} == 1")
        return name

    @contextlib.contextmanager
    def scope(self, tensors=(), indices=(), indent=1):
        outer = self.tensors, self.empties, self.scalars, self.indices
        self.tensors, self.empties = [*self.tensors, *tensors], [*self.empties]
        self.scalars, self.indices = [*self.scalars], [*self.indices, *indices]
        self.depth += indent
        yield
        self.depth -= indent
        self.tensors, self.empties, self.scalars, self.indices = outer

    def statements(self, most):
        for _ in range(self.rng.randint(most // 3, most)):
            self.rng.choice(self.nested if self.depth < 3 and self.rng.random() < 0.2 else self.simple)()

    def hand_on(self, op, receivers, suffix=""):
        values = [self.pick_as(receiver) for receiver in receivers]
        self.emit(f"{op} {names(values)} : {types(values)}{suffix}", f"{names(receivers)}, = {names(values)},")

    def several(self):
        return [self.pick() for _ in range(self.rng.randint(1, 3))]

    def function(self, name, visibility):
        arguments = self.like([self.shape() for _ in range(self.rng.randint(1, 3))])
        results = self.like([self.rng.choice([*arguments, self.shape()]) for _ in range(self.rng.randint(1, 3))])
        listed = ", ".join([f"{argument}: {argument.type}" for argument in arguments])
        self.emit(
            f"func.func {visibility} @{name}({listed}, %p: index, %q: index) -> ({types(results)}, i64) {{",
            f"def {name}({names(arguments)}, p, q):",
        )
        self.tensors, self.empties, self.scalars, self.indices = [], [], ["%three"], ["%c0", "%c1", "%p", "%q"]
        with self.scope(arguments):
            for number in range(9):
                self.emit(f"%c{number} = arith.constant {number} : index", f"c{number} = {number}")
            self.emit("%three = arith.constant 3 : i64", "three = np.int64(3)")
            if visibility and self.rng.random() < 0.3:
                self.recurse(name, arguments, results)
            self.statements(5 if visibility else 14)
            values, total = [self.pick_as(result) for result in results], self.scalars[-1]
            self.emit(f"return {names(values)}, {total} : {types(values)}, i64\n}}", f"return {names(values)}, {total}")
        return name, arguments, results

    def recurse(self, *callee):
        results = self.like(callee[2])
        self.emit(
            f"%again = arith.cmpi eq, %p, %c1 : index\n{names(results)} = scf.if %again -> ({types(results)}) {{",
            "if p == 1:",
        )
        with self.scope():
            self.call(callee, "%c0")
            self.statements(2)
            self.hand_on("scf.yield", results)
        self.emit("} else {", "else:")
        with self.scope():
            self.hand_on("scf.yield", results, "}")
        self.tensors += results

    def call(self, callee=None, first=None):
        if callee or self.callees:
            name, arguments, results = callee or self.rng.choice(self.callees)
            passed, results, scalar = list(map(self.pick_as, arguments)), self.like(results), self.name_()
            call = f"{name}({names(passed)}, {first or self.index()}, {self.index()})"
            self.emit(
                f"{names(results)}, {scalar} = func.call @{call} : ({types(passed)}, index, index) -> ({types(results)}, i64)",
                f"{names(results)}, {scalar} = {call}",
            )
            self.tensors += results
            self.accumulate(scalar)

    def accumulate(self, scalar):
        scaled, total, last = self.name_(), self.name_(), self.scalars[-1]
        line = f"{scaled} = arith.muli {last}, %three : i64\n{total} = arith.addi {scaled}, {scalar} : i64"
        self.emit(line, f"{total} = {last} * 3 + {scalar}")
        self.scalars.append(total)

    def extract(self):
        name, tensor, index = self.name_(), self.pick(), self.index()
        self.emit(f"{name} = tensor.extract {tensor}[{index}] : {tensor.type}", f"{name} = {tensor}[{index}]")
        self.accumulate(name)

    def insert(self):
        tensor, index, scalar = self.pick(), self.index(), self.scalar()
        line = f"tensor.insert {scalar} into {tensor}[{index}] : {tensor.type}"
        self.define(tensor, line, f"updated({tensor}, {index}, {scalar})")

    def part_of(self, whole):
        """The shape of a part, its lists in IR, and its slice in Python."""
        part = self.shape(self.rng.choice([size for size in SIZES if size <= whole.size]))
        offset, stride = 0, 1
        if part.size < whole.size:
            offset = self.rng.choice([self.index(), self.index(), 0, whole.size - part.size])
            stride = self.rng.choice([1, 1, 2]) if offset != whole.size - part.size else 1
        size = f"%c{part.size}" if part.is_dynamic else part.size
        return part, f"[{offset}] [{size}] [{stride}]", f"np.s_[{offset}:{offset} + {part.size * stride}:{stride}]"

    def slice(self, whole=None, where=None):
        whole = whole or self.pick()
        part, lists, slice = where or self.part_of(whole)
        line = f"tensor.extract_slice {whole}{lists} : {whole.type} to {part.type}"
        return self.define(part, line, f"{whole}[{slice}]")

    def insert_slice(self, whole=None, where=None):
        whole = whole or self.pick()
        part, lists, slice = where or self.part_of(whole)
        part = self.pick_as(part)
        line = f"tensor.insert_slice {part} into {whole}{lists} : {part.type} into {whole.type}"
        self.define(whole, line, f"updated({whole}, {slice}, {part})")

    def tile(self):
        whole = self.pick()
        where = self.part_of(whole)
        self.slice(whole, where)
        self.statements(2)
        self.insert_slice(whole, where)

    def fill(self):
        out, scalar = self.target(), self.scalar()
        line = f"linalg.fill ins({scalar} : i64) outs({out} : {out.type}) -> {out.type}"
        self.define(out, line, f"np.full({out.size}, {scalar})")

    def copy(self):
        source = self.pick()
        out = self.target(source.size)
        self.define(
            out, f"linalg.copy ins({source} : {source.type}) outs({out} : {out.type}) -> {out.type}", source.name
        )

    def generic(self, inputs, outputs, body, codes, first="i"):
        results, operands = self.like(outputs), [*inputs, *outputs]
        maps = ", ".join([f"affine_map<(i) -> ({expr})>" for expr in [first, *"i" * (len(operands) - 1)]])
        arguments = ", ".join([f"%e{number}: i64" for number in range(len(operands))])
        self.emit(
            f'{names(results)} = linalg.generic {{indexing_maps = [{maps}], iterator_types = ["parallel"]}} '
            f"ins({names(inputs)} : {types(inputs)}) outs({names(outputs)} : {types(outputs)}) "
            f"{{ ^bb0({arguments}): {body} }} -> ({types(results)})",
            f"{names(results)} = {codes}",
        )
        self.tensors += results

    def elementwise(self):
        a = self.pick()
        b, body = self.pick(a.size), "%d = arith.subi %e0, %e1 : i64\n"
        if self.rng.random() < 0.5:
            self.generic([a, b], [self.target(a.size)], body + "linalg.yield %d : i64", f"{a} - {b}")
        else:
            out = self.pick(a.size)
            self.generic(
                [a, b], [out], body + "%s = arith.addi %d, %e2 : i64 linalg.yield %s : i64", f"{a} - {b} + {out}"
            )

    def two_outputs(self):
        a = self.pick()
        body = "%d = arith.addi %e0, %three : i64 linalg.yield %d, %e0 : i64, i64"
        self.generic([a], [self.target(a.size), self.target(a.size)], body, f"{a} + 3, {a}")

    def reverse(self):
        """By an indexing map, or by reading a tensor from inside the body."""
        a = self.pick()
        if self.rng.random() < 0.5:
            self.generic([a], [self.target(a.size)], "linalg.yield %e0 : i64", f"{a}[::-1]", f"{a.size - 1} - i")
        else:
            body = f"%i = linalg.index 0 : index %j = arith.subi %c{a.size - 1}, %i : index "
            body += f"%x = tensor.extract {a}[%j] : {a.type} linalg.yield %x : i64"
            self.generic([self.pick(a.size)], [self.target(a.size)], body, f"{a}[::-1]")

    def matrices(self):
        flat, square = Tensor("", 4), "tensor<2x2xi64>"
        sources, (a, b, c, result) = [self.pick_as(flat) for _ in range(3)], [self.name_() for _ in range(4)]
        for name, source in zip((a, b, c), sources, strict=True):
            line = f"{name} = tensor.expand_shape {source} [[0, 1]] output_shape [2, 2] : {flat.type} into {square}"
            self.emit(line, f"{name} = {source}.reshape(2, 2)")
        line, code = self.rng.choice(
            [
                (
                    f"linalg.matmul ins({a}, {b} : {square}, {square}) outs({c} : {square}) -> {square}",
                    f"{c} + {a} @ {b}",
                ),
                (f"linalg.transpose ins({a} : {square}) outs({c} : {square}) permutation = [1, 0]", f"{a}.T"),
            ]
        )
        self.emit(f"{result} = {line}", f"{result} = {code}")
        self.define(flat, f"tensor.collapse_shape {result} [[0, 1]] : {square} into {flat.type}", f"{result}.ravel()")

    def transfer(self):
        source, out, vector, read_at = self.pick(), self.pick(), self.name_(), self.index()
        written_at = self.index()
        self.emit(
            f"{vector} = vector.transfer_read {source}[{read_at}], %three : {source.type}, vector<2xi64>",
            f"{vector} = np.append({source}, 3)[{read_at}:][:2]",
        )
        line = f"vector.transfer_write {vector}, {out}[{written_at}] : vector<2xi64>, {out.type}"
        self.define(out, line, f"updated(np.append({out}, 0), np.s_[{written_at}:{written_at} + 2], {vector})[:-1]")

    def select(self):
        a = self.pick()
        b, condition = self.pick_as(a), self.condition()
        self.define(a, f"arith.select {condition}, {a}, {b} : {a.type}", f"{a} if {condition} else {b}")

    def create(self, size=None):
        shape, kind = Tensor("", size or self.rng.choice(SIZES)), self.rng.randrange(4)
        if kind == 0:
            return self.define(
                shape, f"tensor.splat {self.scalars[-1]} : {shape.type}", f"np.full({shape.size}, {self.scalars[-1]})"
            )
        if kind == 1:
            elements = names([self.scalar() for _ in range(shape.size)])
            return self.define(shape, f"tensor.from_elements {elements} : {shape.type}", f"np.array([{elements}])")
        numbers = [self.rng.randrange(100) for _ in range(shape.size)]
        return self.define(shape, f"arith.constant dense<{numbers}> : {shape.type}", f"np.array({numbers})")

    def grow(self):
        a = self.pick(self.rng.choice(SIZES[:-1]))
        b, shape, scalar = self.pick(a.size), Tensor("", 2 * a.size, a.is_dynamic), self.scalar()
        line, code = self.rng.choice(
            [
                (f"tensor.concat dim(0) {a}, {b} : ({a.type}, {b.type}) -> {shape.type}", f"np.append({a}, {b})"),
                (
                    f"tensor.pad {a} low[1] high[{a.size - 1}] {{ ^bb0(%i: index): tensor.yield {scalar} : i64 }} "
                    f": {a.type} to {shape.type}",
                    f"updated(np.full({shape.size}, {scalar}), np.s_[1:{a.size + 1}], {a})",
                ),
                (
                    f"tensor.generate {f'%c{shape.size}' * a.is_dynamic} {{ ^bb0(%i: index): %j = arith.divui %i, %c2 : index "
                    f"%x = tensor.extract {a}[%j] : {a.type} tensor.yield %x : i64 }} : {shape.type}",
                    f"np.repeat({a}, 2)",
                ),
            ]
        )
        self.define(shape, line, code)

    def branch(self):
        results = self.like(self.several())
        if self.rng.random() < 0.7:
            condition = self.condition()
            first, second = f"scf.if {condition} -> ({types(results)}) {{", "} else {"
        else:
            condition = self.index()
            first, second = f"scf.index_switch {condition} -> {types(results)} case 1 {{", "} default {"
        for line, code in ((f"{names(results)} = {first}", f"if {condition}:"), (second, "else:")):
            self.emit(line, code)
            with self.scope():
                self.statements(3)
                self.hand_on("scf.yield", results)
        self.emit("}")
        self.tensors += results

    def carry(self):
        inits = self.several()
        carried = self.like(inits)
        self.emit("", f"{names(carried)}, = {names(inits)},")
        return inits, carried, self.like(inits), self.name_(), self.rng.choice(["%c2", "%c2", "%p"])

    def finish(self, results, carried):
        self.emit("}", f"{names(results)}, = {names(carried)},")
        self.tensors += results

    def loop(self):
        inits, carried, results, counter, trips = self.carry()
        pairs = ", ".join([f"{argument} = {init}" for argument, init in zip(carried, inits, strict=True)])
        self.emit(
            f"{names(results)} = scf.for {counter} = %c0 to {trips} step %c1 iter_args({pairs}) -> ({types(inits)}) {{",
            f"for {counter} in range({trips}):",
        )
        with self.scope(carried, [counter]):
            self.statements(4)
            self.hand_on("scf.yield", carried)
        self.finish(results, carried)

    def while_loop(self):
        inits, carried, results, counter, trips = self.carry()
        forwarded, last, going, current, following = self.like(inits), *[self.name_() for _ in range(4)]
        pairs = ", ".join([f"{argument} = {init}" for argument, init in zip(carried, inits, strict=True)])
        signature = f"(index, {types(inits)})"
        self.emit(
            f"{last}, {names(results)} = scf.while ({counter} = %c0, {pairs}) : {signature} -> {signature} {{",
            f"for {current} in range(3):",
        )
        with self.scope(carried):
            self.statements(2)
            values = list(map(self.pick_as, forwarded))
            self.emit(
                f"{going} = arith.cmpi ult, {counter}, {trips} : index", f"{names(forwarded)}, = {names(values)},"
            )
            self.emit(
                f"scf.condition({going}) {counter}, {names(values)} : index, {types(values)}",
                f"if {current} >= {trips}: break",
            )
        self.emit(f"}} do {{ ^bb0({current}: index, {', '.join([f'{each}: {each.type}' for each in forwarded])}):")
        with self.scope(forwarded, [current]):
            self.statements(3)
            values = list(map(self.pick_as, carried))
            self.emit(f"{following} = arith.addi {current}, %c1 : index")
            self.emit(
                f"scf.yield {following}, {names(values)} : index, {types(values)}",
                f"{names(carried)}, = {names(values)},",
            )
        self.finish(results, forwarded)

    def jumps(self):
        """A loop of branches, with blocks that pass tensors both as arguments and by dominance."""
        inits, carried, results, counter, trips = self.carry()
        going, following = self.name_(), self.name_()
        listed = ", ".join([f"{each}: {each.type}" for each in carried])
        self.emit(
            f"{names(results)} = scf.execute_region -> ({types(results)}) {{\n"
            f"cf.br ^head(%c0, {names(inits)} : index, {types(inits)})\n^head({counter}: index, {listed}):\n"
            f"{going} = arith.cmpi ult, {counter}, {trips} : index\ncf.cond_br {going}, ^body, ^exit\n^body:",
            f"for {counter} in range({trips}):",
        )
        with self.scope(carried, [counter]):
            self.statements(4)
            values = list(map(self.pick_as, carried))
            self.emit(f"{following} = arith.addi {counter}, %c1 : index")
            self.emit(
                f"cf.br ^head({following}, {names(values)} : index, {types(values)})",
                f"{names(carried)}, = {names(values)},",
            )
        self.emit("^exit:")
        with self.scope(carried, indent=0):
            self.hand_on("scf.yield", results, "}")
        self.tensors += results

    def forall(self):
        whole = self.pick(self.rng.choice(SIZES[1:]))
        (shared, result), thread, offset = self.like([whole, whole]), self.name_(), self.name_()
        part = Tensor("", whole.size // 2)
        where = part, f"[{offset}] [{part.size}] [1]", f"np.s_[{offset}:{offset} + {part.size}]"
        self.emit("", f"{shared} = {result} = {whole}")
        self.emit(
            f"{result} = scf.forall ({thread}) in (2) shared_outs({shared} = {whole}) -> ({whole.type}) {{",
            f"for {thread} in range(2):",
        )
        with self.scope(indices=[thread]):
            self.emit(f"{offset} = arith.muli {thread}, %c{part.size} : index", f"{offset} = {thread} * {part.size}")
            self.slice(shared, where)
            self.statements(3)
            part = self.pick_as(part)
            self.emit(
                f"scf.forall.in_parallel {{ tensor.parallel_insert_slice {part} into {shared}{where[1]} "
                f": {part.type} into {whole.type} }} }}",
                f"{result} = updated({result}, {where[2]}, {part})",
            )
        self.tensors.append(result)
