"""Seeded programs of nested scf ops. They end, are free of undefined behaviour, and print what they compute."""

import random

PRELUDE = "func.func private @printI64(i64)\nfunc.func private @printNewline()\n"


class Writer:
    def __init__(self, seed):
        self.random, self.lines, self.count = random.Random(seed), [], 0

    def fresh(self, count=1):
        self.count += count
        return [f"%v{number}" for number in range(self.count - count, self.count)]

    def define(self, text, count=1):
        names = self.fresh(count)
        self.lines.append(f"{', '.join(names)} = {text}" if names else text)
        return names

    def pick(self, values, count):
        return [self.random.choice(values[-self.random.choice([2, 4, 99]) :]) for _ in range(count)]

    def constant(self, value, type="i64"):
        return self.define(f"arith.constant {value} : {type}")[0]

    def condition(self, values, conditions):
        kind = self.random.randrange(8)
        if kind == 0:
            return self.constant(self.random.randrange(2), "i1")
        if kind < 3:
            predicate = self.random.choice(["slt", "sge", "eq"])
            return self.define(f"arith.cmpi {predicate}, {', '.join(self.pick(values, 2))} : i64")[0]
        return self.random.choice(conditions[-3:])

    def bound(self, values, low, high):
        if self.random.randrange(4):
            return self.constant(self.random.randint(low, high), "index")
        (small,) = self.define(f"arith.remui {self.pick(values, 1)[0]}, {self.constant(high - low + 1)} : i64")
        (shifted,) = self.define(f"arith.addi {small}, {self.constant(low)} : i64")
        return self.define(f"arith.index_cast {shifted} : i64 to index")[0]

    def bounds(self, values):
        return self.bound(values, -1, 2), self.bound(values, -3, 7), self.bound(values, 1, 3)

    def integer(self, index):
        return self.define(f"arith.index_cast {index} : index to i64")[0]

    def block(self, values, conditions, depth):
        values, conditions = list(values), list(conditions)
        for _ in range(self.random.randrange(4) if depth else 6):
            simple = [self.arithmetic, self.effect, self.select]
            nested = [self.if_, self.if_, self.if_, self.for_, self.while_, self.switch, self.execute, self.parallel]
            values += self.random.choice(simple + nested * (depth < 3))(values, conditions, depth + 1)
        return values

    def body(self, values, conditions, depth, count):
        yielded = self.pick(self.block(values, conditions, depth), count)
        self.lines += [f"scf.yield {typed(yielded)}", "}"]

    def arithmetic(self, values, conditions, depth):
        return self.define(
            f"arith.{self.random.choice(['addi', 'subi', 'muli'])} {', '.join(self.pick(values, 2))} : i64"
        )

    def select(self, values, conditions, depth):
        return self.define(f"arith.select {self.random.choice(conditions)}, {', '.join(self.pick(values, 2))} : i64")

    def effect(self, values, conditions, depth):
        self.lines.append(f"func.call @show({self.pick(values, 1)[0]}) : (i64) -> ()")
        return []

    def if_(self, values, conditions, depth, condition=None):
        count, condition = self.random.randrange(3), condition or self.condition(values, conditions)
        conditions.append(condition)
        results = self.define(f"scf.if {condition} -> ({types(count)}) {{", count)
        self.body(values, conditions, depth, count)
        if count or self.random.randrange(2):
            self.lines.append("else {")
            self.body(values, conditions, depth, count)
        return results

    def for_(self, values, conditions, depth):
        count, (lower, upper, step) = self.random.randrange(4), self.bounds(values)
        counter, *carried = self.fresh(count + 1)
        inits = f"iter_args({assignments(carried, self.pick(values, count))}) -> ({types(count)})"
        results = self.define(f"scf.for {counter} = {lower} to {upper} step {step} {inits} {{", count)
        self.body([*values, self.integer(counter), *carried], conditions, depth, count)
        return results

    def while_(self, values, conditions, depth):
        before, after = self.random.randrange(3), self.random.randrange(3)
        (counter, *carried), (passed, *received) = self.fresh(before + 1), self.fresh(after + 1)
        one, limit = self.constant(1), self.constant(self.random.randrange(4))
        inits = assignments([counter, *carried], [one, *self.pick(values, before)])
        results = self.define(f"scf.while ({inits}) : ({types(before + 1)}) -> ({types(after + 1)}) {{", after + 1)
        inner = self.block([*values, counter, *carried], conditions, depth + 1)
        (go_on,) = self.define(f"arith.cmpi slt, {counter}, {limit} : i64")
        if self.random.randrange(2):
            inner += self.if_(inner, list(conditions), depth + 1, go_on)
        arguments = ", ".join(f"{name}: i64" for name in [passed, *received])
        self.lines += [
            f"scf.condition({go_on}) {typed([counter, *self.pick(inner, after)])}",
            f"}} do {{ ^bb0({arguments}):",
        ]
        again = self.define(f"arith.cmpi {self.random.choice(['slt', 'sge'])}, {passed}, {limit} : i64")
        inner = self.block([*values, passed, *received], conditions + again, depth)
        following = self.define(f"arith.addi {passed}, {one} : i64")
        self.lines += [f"scf.yield {typed(following + self.pick(inner, before))}", "}"]
        return results

    def switch(self, values, conditions, depth):
        count = self.random.randrange(3)
        results = self.define(f"scf.index_switch {self.bound(values, 0, 3)} {'->' * bool(count)} {types(count)}", count)
        for label in [*[f"case {case}" for case in self.random.sample(range(4), self.random.randrange(3))], "default"]:
            self.lines.append(label + " {")
            self.body(values, conditions, depth + 1, count)
        return results

    def execute(self, values, conditions, depth):
        count = self.random.randrange(3)
        results = self.define(
            f"scf.execute_region -> ({types(count)}) {self.random.choice(['', 'no_inline'])} {{", count
        )
        if self.random.randrange(2):
            self.lines += [f"cf.cond_br {self.condition(values, conditions)}, ^early, ^late", "^early:"]
            self.lines += [f"scf.yield {typed(self.pick(values, count))}", "^late:"]
        self.body(values, conditions, depth, count)
        return results

    def parallel(self, values, conditions, depth):
        counters = self.fresh(self.random.randint(1, 2))
        lower, upper, steps = (", ".join(part) for part in zip(*[self.bounds(values) for _ in counters], strict=True))
        header = f"({', '.join(counters)}) = ({lower}) to ({upper}) step ({steps})"
        results = self.define(f"scf.parallel {header} init ({self.pick(values, 1)[0]}) -> i64 {{")
        inner, (left, right) = self.block([*values, *map(self.integer, counters)], conditions, 3), self.fresh(2)
        self.lines.append(f"scf.reduce({self.pick(inner, 1)[0]} : i64) {{ ^bb0({left}: i64, {right}: i64):")
        self.lines += [f"scf.reduce.return {self.define(f'arith.addi {left}, {right} : i64')[0]} : i64", "}", "}"]
        return results

    def function(self, name):
        self.lines.append(f"func.func @{name}(%a: i64, %b: i64, %p: i1, %q: i1) -> i64 {{")
        negated = self.define(f"arith.xori %p, {self.constant(1, 'i1')} : i1")
        values = self.block(["%a", "%b"], ["%q", *negated, "%p"], 0)
        self.lines += [
            f"return {self.define(f'arith.xori {values[-1]}, {self.pick(values, 1)[0]} : i64')[0]} : i64",
            "}",
        ]


def types(count):
    return ", ".join(["i64"] * count)


def typed(values):
    return f"{', '.join(values)} : {types(len(values))}" if values else ""


def assignments(arguments, values):
    return ", ".join(f"{argument} = {value}" for argument, value in zip(arguments, values, strict=True))


def program(seed, functions=1):
    writer = Writer(seed)
    for number in range(functions):
        writer.function(f"f{number}")
    writer.lines += [
        "func.func @show(%x: i64) {",
        "call @printI64(%x) : (i64) -> ()",
        "call @printNewline() : () -> ()",
    ]
    writer.lines += ["return", "}", "func.func @main() {"]
    for p, q in ((0, 0), (0, 1), (1, 0), (1, 1)):
        arguments = [writer.constant(writer.random.randint(-9, 9)) for _ in range(2)]
        arguments += [writer.constant(p, "i1"), writer.constant(q, "i1")]
        for number in range(functions):
            results = writer.define(f"call @f{number}({', '.join(arguments)}) : (i64, i64, i1, i1) -> i64")
            writer.effect(results, [], 0)
    return PRELUDE + "\n".join([*writer.lines, "return", "}"]) + "\n"
