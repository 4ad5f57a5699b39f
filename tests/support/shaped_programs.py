"""Seeded random programs over memrefs, tensors, and affine and scf loops. Each returns a checksum."""

import functools
import math
import random
from typing import NamedTuple

LIBRARY = """
memref.global "private" constant @table : memref<2x3xi64> = dense<[[3, -1, 4], [1, 5, -9]]>
func.func private @mix(%a: i64, %b: i64) -> i64 {
  %prime = arith.constant 1000003 : i64
  %scaled = arith.muli %a, %prime : i64
  %sum = arith.addi %scaled, %b : i64
  return %sum : i64
}
func.func private @look_up(%i: index, %n: index) -> i64 {
  %table = memref.get_global @table : memref<2x3xi64>
  %entry = affine.load %table[%i mod 2, (%i + symbol(%n)) mod 3] : memref<2x3xi64>
  return %entry : i64
}
"""


def listed(items):
    return ", ".join(["?" if item is None else str(item) for item in items])


class Shaped(NamedTuple):
    """A tensor or a memref. `shown` has None for each size that its type hides; `layout` is strides and an offset."""

    name: str
    kind: str
    shape: tuple
    shown: tuple
    layout: tuple | None = None
    is_writable: bool = True

    @property
    def type(self):
        layout = f", strided<[{listed(self.layout[0])}], offset: {listed(self.layout[1:])}>" if self.layout else ""
        return f"{self.kind}<{''.join([listed([size]) + 'x' for size in self.shown])}i64{layout}>"

    @property
    def strides_and_offset(self):
        tails = [self.shown[at + 1 :] for at in range(len(self.shown))]
        return self.layout or (tuple([None if None in tail else math.prod(tail) for tail in tails]), 0)


def times(a, b):
    return 0 if 0 in (a, b) else None if None in (a, b) else a * b


class Program:
    """Every index is kept in bounds and every element is written before it is read, so nothing is undefined."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lines, self.count, self.depth, self.may_write = [], 0, 0, True
        self.pools = {kind: [] for kind in ("int", "memref", "tensor", "slot")}
        self.pools |= {kind: ["%n", "%m"] for kind in ("symbol", "dim", "index")}
        self.add("int", self.emit("arith.index_cast %n : index to i64"))
        self.allocate()
        self.new_tensor()
        total = self.statements(22)
        for shaped in self.pools["memref"][:2] + self.pools["tensor"][-2:]:
            total = self.checksum(shaped, total, [])
        self.text = f"func.func @program{seed}(%n: index, %m: index) -> i64 {{\n" + "\n".join(self.lines)
        self.text += f"\nreturn {total} : i64\n}}\n"

    def fresh(self):
        self.count += 1
        return f"%v{self.count}"

    def emit(self, text, results=1):
        names = [self.fresh() for _ in range(results)]
        self.lines.append("  " * self.depth + (f"{listed(names)} = " if names else "") + text)
        return names[0] if results == 1 else names

    def add(self, kind, *names):
        for wider in {"symbol": ["symbol", "dim", "index"], "dim": ["dim", "index"]}.get(kind, [kind]):
            self.pools[wider] += names
        return names[0]

    def pick(self, kind):
        return self.random.choice(self.pools[kind][-self.random.choice([1, 3, 100]) :])

    def chance(self, probability=0.5):
        return self.random.random() < probability

    def constant(self, value, type="index"):
        return self.emit(f"arith.constant {value} : {type}")

    def maybe_hidden(self, numbers):
        """Operands for some numbers, and what a type may show of them."""
        shown = tuple([None if self.chance(0.3) else number for number in numbers])
        return [self.constant(x) if seen is None else x for x, seen in zip(numbers, shown, strict=True)], shown

    def region(self, body, **arguments):
        """Runs `body` with more values in scope, and closes the brace that the last line opened."""
        outer = {kind: list(pool) for kind, pool in self.pools.items()}
        self.depth += 1
        for kind, names in arguments.items():
            self.add(kind, *names)
        self.emit(body(), 0)
        self.depth -= 1
        self.pools = outer
        self.emit("}", 0)

    def mix(self, total, value):
        scaled = self.emit(f"arith.muli {total}, {self.constant(31, 'i64')} : i64")
        return self.emit(f"arith.addi {scaled}, {value} : i64")

    def statements(self, count=None):
        """Builds some, and returns a number that depends on those that they compute."""
        first = len(self.pools["int"]) - 1
        flat = [self.arithmetic, self.apply, self.apply, self.extremum, self.digits, self.call, self.slot]
        flat += [self.read, self.write, self.write, self.view, self.view, self.view, self.insert_slice, self.grow]
        flat += [self.allocate, self.new_tensor]
        nested = [self.affine_for, self.affine_for, self.affine_if, self.affine_parallel]
        nested += [self.scf_for, self.scf_for, self.scf_if, self.scf_while, self.switch]
        for _ in range(count or self.random.choice([0, 2, 3, 4])):
            self.random.choice(nested if self.chance(0.3 - 0.1 * self.depth) else flat)()
        return functools.reduce(self.mix, self.pools["int"][first:])

    # Numbers and indices

    def expression(self, leaves, depth=2):
        if not depth or self.chance(0.2):
            return self.random.choice([*leaves, *leaves, str(self.random.randint(-3, 8))])
        operator, lhs = self.random.choice("+ + - * * floordiv ceildiv mod".split()), self.expression(leaves, depth - 1)
        rhs = self.expression(leaves, depth - 1) if operator in "+-" else self.random.choice([2, 3, 4, 4, 8])
        return f"({lhs} {operator} {rhs})"

    def map(self, templates, kind="dim", form="affine_map<{} -> ({})>"):
        """Each `{}` in the templates becomes an expression."""
        results = [template.format(self.expression(["d0", "d1", "s0"], 3)) for template in templates]
        return (
            form.format("(d0, d1)[s0]", listed(results))
            + f"({self.pick(kind)}, {self.pick(kind)})[{self.pick('symbol')}]"
        )

    def observe(self, kind, *indices):
        self.add(kind, *indices)
        self.add("int", self.emit(f"arith.index_cast {self.random.choice(indices)} : index to i64"))

    def below(self, limit, kind="index"):
        if self.chance(0.3):
            return self.constant(self.random.randrange(limit))
        return self.emit(f"affine.apply affine_map<(d0) -> (d0 mod {limit})>({self.pick(kind)})")

    def condition(self):
        if self.chance(0.2):
            return self.emit(f"arith.constant {self.random.choice(['true', 'false'])}")
        return self.emit(
            f"arith.cmpi {self.random.choice(['slt', 'ne', 'uge'])}, {self.pick('int')}, {self.pick('int')} : i64"
        )

    def arithmetic(self):
        name = self.random.choice("addi subi muli xori maxsi minui ceildivsi floordivsi ceildivui".split())
        known = "div" in name or self.chance(0.3)
        rhs = self.constant(self.random.choice([-3, 2, 7]), "i64") if known else self.pick("int")
        value = self.add("int", self.emit(f"arith.{name} {self.pick('int')}, {rhs} : i64"))
        if self.chance(0.3):
            small = self.emit(f"arith.remsi {value}, {self.constant(9, 'i64')} : i64")
            self.add("index" if self.depth else "symbol", self.emit(f"arith.index_cast {small} : i64 to index"))
        self.add("symbol", self.constant(self.random.randint(-2, 6)))

    def apply(self):
        kind = self.random.choice(["dim", "dim", "index"])
        self.observe(kind, self.emit(f"affine.apply {self.map([self.random.choice(['{}', '{} mod 11'])], kind)}"))

    def extremum(self):
        map = self.map(["{}"] * self.random.randint(1, 3), "index")
        self.observe(
            "index" if self.depth else "symbol", self.emit(f"affine.{self.random.choice(['min', 'max'])} {map}")
        )

    def digits(self):
        """Splits an index, and joins some of the digits, in turns."""
        sizes = [self.random.choice([1, 2, 2, 3, 4]) for _ in range(self.random.randint(2, 4))]
        index = self.below(math.prod(sizes), "dim")
        for _ in range(self.random.randint(1, 2)):
            basis = listed(self.maybe_hidden(sizes[self.chance() :])[0])
            digits = self.emit(
                f"affine.delinearize_index {index} into ({basis}) : {listed(['index'] * len(sizes))}", len(sizes)
            )
            self.observe("dim", *digits)
            if self.chance(0.4):
                at = self.random.randrange(len(sizes))
                digits[at] = self.below(sizes[at], "dim")
            if self.chance(0.3) and len(sizes) > 2:
                digits, sizes = digits[1:], sizes[1:]
            basis = listed(self.maybe_hidden(sizes[self.chance() :])[0])
            index = self.emit(
                f"affine.linearize_index {'disjoint' * self.chance(0.7)} [{listed(digits)}] by ({basis}) : index"
            )
            self.observe("dim", index)
            sizes = self.random.choice([sizes, sizes[::-1], [math.prod(sizes[:-1]), sizes[-1]]])
            if sizes[-1] == 4 and self.chance():
                sizes = [*sizes[:-1], 2, 2]

    def call(self):
        if self.chance():
            self.add("int", self.emit(f"func.call @mix({self.pick('int')}, {self.pick('int')}) : (i64, i64) -> i64"))
        else:
            self.add(
                "int",
                self.emit(f"func.call @look_up({self.pick('index')}, {self.pick('index')}) : (index, index) -> i64"),
            )

    def slot(self):
        if not self.pools["slot"] or self.chance(0.3):
            slot = self.add("slot", self.emit("memref.alloca() : memref<i64>"))
            self.emit(f"memref.store {self.pick('int')}, {slot}[] : memref<i64>", 0)
        elif self.may_write:
            self.emit(f"memref.store {self.pick('int')}, {self.pick('slot')}[] : memref<i64>", 0)
        self.add("int", self.emit(f"memref.load {self.pick('slot')}[] : memref<i64>"))

    # Memrefs and tensors

    def define(self, shaped, text):
        return self.publish(shaped._replace(name=self.emit(text)))

    def publish(self, shaped):
        self.add(shaped.kind, shaped)
        self.read(shaped)
        return shaped

    def new_shape(self, kind):
        shape = self.random.choice([(4,), (6,), (2, 3), (4, 4), (1, 4), (2, 1, 3)])
        operands, shown = self.maybe_hidden(shape)
        return Shaped("", kind, shape, shown), listed([size for size in operands if isinstance(size, str)])

    def subscript(self, shaped):
        """The dialect of an access to a memref, and its indices."""
        if shaped.kind == "tensor" or self.chance():
            return shaped.kind, listed([self.below(size) for size in shaped.shape])
        symbol = self.pick("symbol")
        leaves = [f"symbol({symbol})", *({self.pick("dim"), self.pick("dim")} - {symbol})]
        return "affine", listed([f"{self.expression(sorted(leaves))} mod {size}" for size in shaped.shape])

    def read(self, shaped=None):
        shaped = shaped or self.pick(self.random.choice(["memref", "tensor"]))
        dialect, indices = self.subscript(shaped)
        self.add(
            "int",
            self.emit(
                f"{dialect}.{'extract' if dialect == 'tensor' else 'load'} {shaped.name}[{indices}] : {shaped.type}"
            ),
        )
        if self.chance(0.2):
            axis = self.constant(self.random.randrange(len(shaped.shape)))
            self.observe("index", self.emit(f"{shaped.kind}.dim {shaped.name}, {axis} : {shaped.type}"))

    def write(self, shaped=None):
        shaped = shaped or self.pick(self.random.choice(["memref", "tensor"]))
        dialect, indices = self.subscript(shaped)
        if dialect == "tensor":
            return self.define(
                shaped, f"tensor.insert {self.pick('int')} into {shaped.name}[{indices}] : {shaped.type}"
            )
        if self.may_write and shaped.is_writable:
            self.emit(f"{dialect}.store {self.pick('int')}, {shaped.name}[{indices}] : {shaped.type}", 0)
        return shaped

    def element_at(self, counters):
        terms = [self.emit(f"arith.index_cast {counter} : index to i64") for counter in counters]
        return functools.reduce(self.mix, terms, self.pick("int"))

    def allocate(self):
        if self.pools["memref"] and self.chance(0.2):
            table = Shaped("", "memref", (2, 3), (2, 3), is_writable=False)
            self.define(table, f"memref.get_global @table : {table.type}")
            return
        buffer, sizes = self.new_shape("memref")
        buffer = buffer._replace(name=self.emit(f"memref.alloc({sizes}) : {buffer.type}"))
        peers = [old for old in self.pools["memref"] if old.shape == buffer.shape and not old.layout]
        if peers and self.chance():
            self.emit(f"memref.copy {peers[-1].name}, {buffer.name} : {peers[-1].type} to {buffer.type}", 0)
        else:
            counters = [self.fresh() for _ in buffer.shape]
            self.emit(
                f"affine.parallel ({listed(counters)}) = ({listed([0] * len(counters))}) to ({listed(buffer.shape)}) {{",
                0,
            )
            self.region(
                lambda: f"affine.store {self.element_at(counters)}, {buffer.name}[{listed(counters)}] : {buffer.type}"
            )
        self.publish(buffer)

    def new_tensor(self):
        tensor, sizes = self.new_shape("tensor")
        static, count, how = tensor._replace(shown=tensor.shape), math.prod(tensor.shape), self.random.randrange(4)
        if how == 0:
            elements = listed([self.pick("int") for _ in range(count)])
            self.define(static, f"tensor.from_elements {elements} : {static.type}")
        elif how == 1:
            digits = "".join(
                [f"{self.random.randrange(99):02X}{'0' * 14}" for _ in range(self.random.choice([1, count]))]
            )
            self.define(static, f'arith.constant dense<"0x{digits}"> : {static.type}')
        elif how == 2:
            self.define(tensor, f"tensor.splat {self.pick('int')}{f'[{sizes}]' * bool(sizes)} : {tensor.type}")
        else:
            self.generated(tensor, f"tensor.generate {sizes}", self.element_at, tensor.type)

    def generated(self, tensor, head, element, types):
        counters, name = [self.fresh() for _ in tensor.shape], self.emit(head + " {")
        self.emit(f"^bb0({listed([f'{counter}: index' for counter in counters])}):", 0)
        self.region(lambda: f"tensor.yield {element(counters)} : i64")
        self.lines[-1] += f" : {types}"
        self.publish(tensor._replace(name=name))

    def window(self, shaped, sizes=None):
        """The text of a slice, the part that it gives, and what is shown of its offsets and strides."""
        sizes = sizes or tuple([self.random.choice([size, self.random.randint(1, size)]) for size in shaped.shape])
        pairs = list(zip(sizes, shaped.shape, strict=True))
        steps = [2 if 2 * size - 1 <= whole and self.chance(0.3) else 1 for size, whole in pairs]
        starts = [
            self.random.randrange(whole - (size - 1) * step) for (size, whole), step in zip(pairs, steps, strict=True)
        ]
        parts = [self.maybe_hidden(numbers) for numbers in (starts, sizes, steps)]
        text = " ".join([f"[{listed(operands)}]" for operands, _ in parts])
        return text, shaped._replace(shape=sizes, shown=parts[1][1]), parts[0][1], parts[2][1]

    def view(self):
        source = self.pick(self.random.choice(["memref", "tensor"]))
        self.random.choice([self.cast, self.slice, self.slice, self.reshape])(source)

    def cast(self, source):
        shown = tuple([None if self.chance() else size for size in source.shape])
        target = source._replace(shown=shown)
        if source.layout and self.chance():
            target = target._replace(layout=((None,) * len(shown), None))
        return self.define(target, f"{source.kind}.cast {source.name} : {source.type} to {target.type}")

    def slice(self, source):
        text, part, starts, steps = self.window(source)
        if source.kind == "memref":
            strides, offset = source.strides_and_offset
            terms = [offset, *map(times, starts, strides)]
            part = part._replace(layout=(tuple(map(times, strides, steps)), None if None in terms else sum(terms)))
        elif part.shown[0] == 1 and min(part.shape[1:], default=1) > 1:  # the reference confuses two sizes of 1
            part = part._replace(shape=part.shape[1:], shown=part.shown[1:])
        name = "memref.subview" if source.kind == "memref" else "tensor.extract_slice"
        return self.define(part, f"{name} {source.name}{text} : {source.type} to {part.type}")

    def reshape(self, source):
        if source.layout:
            return
        count, rank = math.prod(source.shape), len(source.shape)
        if rank > 1:
            flat = source._replace(shape=(count,), shown=(None if None in source.shown else count,))
            source = self.define(
                flat,
                f"{flat.kind}.collapse_shape {source.name} [[{listed(range(rank))}]] : {source.type} into {flat.type}",
            )
        inner = self.random.choice([size for size in (1, 2, 3) if not count % size])
        outer = count // inner
        grid = source._replace(shape=(outer, inner), shown=(source.shown[0] and outer, inner))
        sizes = listed([outer if grid.shown[0] else self.constant(outer), inner])
        self.define(
            grid,
            f"{grid.kind}.expand_shape {source.name} [[0, 1]] output_shape [{sizes}] : {source.type} into {grid.type}",
        )

    def insert_slice(self):
        target = self.pick("tensor")
        fits = [
            x
            for x in self.pools["tensor"]
            if len(x.shape) == len(target.shape) and all(map(int.__le__, x.shape, target.shape))
        ]
        source = self.random.choice(fits)
        text, part, _, _ = self.window(target, source.shape)
        name = self.emit(f"tensor.cast {source.name} : {source.type} to {part.type}")
        self.define(target, f"tensor.insert_slice {name} into {target.name}{text} : {part.type} into {target.type}")

    def grow(self):
        source = self.pick("tensor")
        if math.prod(source.shape) > 16:
            return
        if self.chance():
            rows = source.shape[0] * 2
            both = source._replace(shape=(rows, *source.shape[1:]), shown=(source.shown[0] and rows, *source.shown[1:]))
            self.define(
                both,
                f"tensor.concat dim(0) {source.name}, {self.write(source).name} : ({source.type}, {source.type}) -> {both.type}",
            )
            return
        margins = [[self.random.randrange(2) for _ in source.shape] for _ in range(2)]
        (low, shown_low), (high, shown_high) = map(self.maybe_hidden, margins)
        shown = [
            None if None in parts else sum(parts) for parts in zip(source.shown, shown_low, shown_high, strict=True)
        ]
        padded = source._replace(shape=tuple(map(sum, zip(source.shape, *margins, strict=True))), shown=tuple(shown))
        head, filler = f"tensor.pad {source.name} low[{listed(low)}] high[{listed(high)}]", self.pick("int")
        self.generated(padded, head, lambda _: filler, f"{source.type} to {padded.type}")

    def checksum(self, shaped, total, counters):
        if len(counters) == len(shaped.shape):
            read = "tensor.extract" if shaped.kind == "tensor" else "affine.load"
            return self.mix(total, self.emit(f"{read} {shaped.name}[{listed(counters)}] : {shaped.type}"))
        counter, carried = self.fresh(), self.fresh()
        result = self.emit(
            f"affine.for {counter} = 0 to {shaped.shape[len(counters)]} iter_args({carried} = {total}) -> i64 {{"
        )
        self.region(lambda: f"affine.yield {self.checksum(shaped, carried, [*counters, counter])} : i64")
        return result

    # Control flow

    def affine_for(self):
        counter, first, second = self.fresh(), self.fresh(), self.fresh()
        lower = self.random.choice([0, 0, 2, -3, "max " + self.map(["{} mod 4", "-1"]), "max " + self.map(["{}", "0"])])
        upper = self.random.choice([0, 1, 4, 8, "min " + self.map(["{}", "{} mod 8"]), "min " + self.map(["{}", "6"])])
        carried = f"iter_args({first} = {self.pick('int')}, {second} = {self.pick('int')}) -> (i64, i64)"
        results = self.emit(
            f"affine.for {counter} = {lower} to {upper} step {self.random.choice([1, 1, 2, 4])} {carried} {{", 2
        )
        self.region(
            lambda: f"affine.yield {self.statements()}, {self.pick('int')} : i64, i64",
            dim=[counter],
            int=[second, first],
        )
        self.add("int", *results)

    def branches(self, head, terminator, count=2, between="else {"):
        result = self.emit(head)
        for at in range(count):
            self.lines[-1] += f" {between}" if at else ""
            self.region(lambda: f"{terminator} {self.statements()} : i64")
        self.add("int", result)

    def affine_if(self):
        constraints = [self.random.choice(["{} >= 0", "{} mod 2 == 0"]) for _ in range(self.random.randint(1, 2))]
        self.branches(f"affine.if {self.map(constraints, form='affine_set<{} : ({})>')} -> i64 {{", "affine.yield")

    def affine_parallel(self):
        counter, kind = self.fresh(), self.random.choice(["addi", "ori", "andi", "muli"])
        result = self.emit(
            f'affine.parallel ({counter}) = (max(0, {self.pick("dim")})) to (5) step (2) reduce ("{kind}") -> i64 {{'
        )
        outer, self.may_write = self.may_write, False
        self.region(lambda: f"affine.yield {self.statements()} : i64", dim=[counter])
        self.may_write = outer
        self.add("int", result)

    def scf_for(self):
        counter, number, tensor = self.fresh(), self.fresh(), self.pick("tensor")
        inner, types = tensor._replace(name=self.fresh()), f"i64, {tensor.type}"
        bounds = f"{self.below(2)} to {self.below(5)} step {self.constant(self.random.randint(1, 2))}"
        carried = f"iter_args({number} = {self.pick('int')}, {inner.name} = {tensor.name}) -> ({types})"
        results = self.emit(f"scf.for {counter} = {bounds} {carried} {{", 2)

        def body():
            return f"scf.yield {self.statements()}, {(self.write(inner) if self.chance(0.7) else inner).name} : {types}"

        self.region(body, index=[counter], int=[number], tensor=[inner])
        self.add("int", results[0])
        self.publish(tensor._replace(name=results[1]))

    def scf_if(self):
        if self.chance(0.2):
            self.branches("scf.execute_region -> i64 {", "scf.yield", 1)
        else:
            self.branches(f"scf.if {self.condition()} -> i64 {{", "scf.yield")

    def switch(self):
        self.branches(f"scf.index_switch {self.below(3)} -> i64 case 1 {{", "scf.yield", between="default {")

    def scf_while(self):
        left, total, count, carried = [self.fresh() for _ in range(4)]
        zero, one = self.constant(0), self.constant(1)
        results = self.emit(
            f"scf.while ({left} = {self.below(4)}, {total} = {self.pick('int')}) : (index, i64) -> (index, i64) {{", 2
        )
        self.region(
            lambda: (
                f"scf.condition({self.emit(f'arith.cmpi sgt, {left}, {zero} : index')}) {left}, {total} : index, i64"
            )
        )
        self.emit(f"do {{ ^bb0({count}: index, {carried}: i64):", 0)
        self.region(
            lambda: f"scf.yield {self.emit(f'arith.subi {count}, {one} : index')}, {self.statements()} : index, i64",
            index=[count],
            int=[carried],
        )
        self.add("int", results[1])
