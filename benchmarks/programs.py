"""Seeded programs to measure with."""

import random
from collections.abc import Callable, Iterator

_TYPES = ("i32", "i64")
_BINARY = ("addi", "subi", "muli", "andi", "ori", "xori", "maxsi", "minui")


class _Function:
    """Arithmetic with constants to fold, identities to simplify and repeats to eliminate."""

    def __init__(self, choose: random.Random, has_control_flow: bool) -> None:
        self._choose, self._has_control_flow = choose, has_control_flow
        self.lines: list[str] = []
        self._values = {type: [f"%{type}_a", f"%{type}_b"] for type in _TYPES}

    def _emit(self, text: str) -> str:
        self.lines.append(f"  %{len(self.lines)} = {text}")
        return f"%{len(self.lines) - 1}"

    def _operand(self, type: str) -> str:
        if self._choose.random() < 0.4:
            number = self._choose.choice([0, 1, -1, 2, 31, self._choose.randrange(1000)])
            return self._emit(f"arith.constant {number} : {type}")
        return self._choose.choice(self._values[type][-12:])

    def _condition(self, type: str) -> str:
        predicate = self._choose.choice(["slt", "eq", "uge"])
        return self._emit(f"arith.cmpi {predicate}, {self._operand(type)}, {self._operand(type)} : {type}")

    def statement(self) -> None:
        type, roll = self._choose.choice(_TYPES), self._choose.random()
        x, y, label = self._values[type][-1], self._operand(type), len(self.lines)
        if roll < 0.15:
            value = self._emit(f"arith.select {self._condition(type)}, {x}, {y} : {type}")
        elif roll < 0.2 and self._has_control_flow:
            self.lines.append(f"  cf.cond_br {self._condition(type)}, ^a{label}, ^b{label}({x} : {type})\n^a{label}:")
            self.lines.append(f"  cf.br ^b{label}({self._emit(f'arith.muli {x}, {y} : {type}')} : {type})")
            self.lines.append(f"^b{label}({(value := f'%joined{label}')}: {type}):")
        elif roll < 0.25 and self._has_control_flow:
            body = f"%sum{label} = arith.addi %x{label}, {y} : {type}\n    scf.yield %sum{label} : {type}"
            loop = f"scf.for %i{label} = %low to %high step %step iter_args(%x{label} = {x}) -> ({type})"
            value = self._emit(f"{loop} {{\n    {body}\n  }}")
        else:
            text = f"arith.{self._choose.choice(_BINARY)} {x}, {y} : {type}"
            value = self._emit(f"arith.addi {self._emit(text)}, {self._emit(text)} : {type}" if roll > 0.9 else text)
        self._values[type].append(value)

    def text(self, name: str, size: int) -> str:
        while len(self.lines) < size:
            self.statement()
        arguments = ", ".join([f"%{type}_{letter}: {type}" for type in _TYPES for letter in "ab"])
        results, types = ", ".join([self._values[type][-1] for type in _TYPES]), ", ".join(_TYPES)
        head = f"func.func @{name}({arguments}, %low: index, %high: index, %step: index) -> ({types}) {{"
        return "\n".join([head, *self.lines, f"  return {results} : {types}", "}\n"])


def mixed(ops: int, functions: int | None = None, *, control_flow: bool = False) -> str:
    """By default, in functions of 100 ops."""
    choose, count = random.Random(1), functions or max(ops // 100, 1)
    return "".join([_Function(choose, control_flow).text(f"f{number}", ops // count) for number in range(count)])


def _in_function(lines: Iterator[str], last: str) -> str:
    return "func.func @f(%v0: i64, %c: i1) -> i64 {\n" + "".join(lines) + f"  return {last} : i64\n}}\n"


def _chain_of_blocks(ops: int) -> str:
    steps = (
        f"  %w{n} = arith.muli %v{n}, %v{n} : i64\n  cf.cond_br %c, ^b{n}(%w{n} : i64), ^b{n}(%v{n} : i64)\n"
        f"^b{n}(%v{n + 1}: i64):\n"
        for n in range(ops // 2)
    )
    return _in_function(steps, f"%v{ops // 2}")


def _many_uses(ops: int) -> str:
    steps = (f"  %v{n + 2} = arith.muli %v{n + 1}, %v1 : i64\n" for n in range(ops))
    return _in_function(iter(["  %v1 = arith.andi %v0, %v0 : i64\n", *steps]), f"%v{ops + 1}")


def _many_calls(ops: int) -> str:
    count = ops // 3
    return "".join(
        [f"func.func @f{n}() {{\n  call @f{(n * 7) % count}() : () -> ()\n  return\n}}\n" for n in range(count)]
    )


def _many_types(ops: int) -> str:
    return "".join([f'%{n} = "my.op"() {{id = {n}, name = "n{n}"}} : () -> tensor<{n}xf32>\n' for n in range(ops)])


SHAPES: dict[str, Callable[[int], str]] = {
    "many functions": mixed,
    "one block": lambda ops: mixed(ops, 1),
    "a chain of blocks": _chain_of_blocks,
    "one value with that many uses": _many_uses,
    "many symbols and calls": _many_calls,
    "many distinct types and attributes": _many_types,
}
