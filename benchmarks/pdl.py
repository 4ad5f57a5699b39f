"""Measures compiled PDL patterns, as two ratios. Needs dialect-pdl, dialect-arith and dialect-func.

Run it as `python benchmarks/pdl.py`.
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from dialect_arith import AddIOp, MulIOp
from dialect_pdl import PDLModule
from dialecta.ir import Context, Module, Operation
from dialecta.passmanager import PassManager
from dialecta.rewrite import (
    FrozenRewritePatternSet,
    PatternGroup,
    apply_patterns_and_fold_greedily,
    pattern,
    walk_and_apply_patterns,
)

TAGGED = """
pdl.pattern : benefit(1) {{
  %type = type
  %x = operand
  %y = operand
  %tag = attribute = {tag}
  %product = operation "arith.muli"(%x, %y : !pdl.value, !pdl.value) {{"tag" = %tag}} -> (%type : !pdl.type)
  %left = result 0 of %product
  %root = operation "arith.addi"(%left, %x : !pdl.value, !pdl.value) -> (%type : !pdl.type)
  rewrite %root {{
    replace %root with (%y : !pdl.value)
  }}
}}"""

FACTOR = """
pdl.pattern : benefit(1) {
  %type = type
  %x = operand
  %y = operand
  %z = operand
  %first = operation "arith.muli"(%x, %y : !pdl.value, !pdl.value) -> (%type : !pdl.type)
  %second = operation "arith.muli"(%x, %z : !pdl.value, !pdl.value) -> (%type : !pdl.type)
  %left = result 0 of %first
  %right = result 0 of %second
  %root = operation "arith.addi"(%left, %right : !pdl.value, !pdl.value) -> (%type : !pdl.type)
  rewrite %root {
    %sum = operation "arith.addi"(%y, %z : !pdl.value, !pdl.value) -> (%type : !pdl.type)
    %value = result 0 of %sum
    %new = operation "arith.muli"(%x, %value : !pdl.value, !pdl.value) -> (%type : !pdl.type)
    replace %root with %new
  }
}"""

HAND_WRITTEN = PatternGroup()


@pattern(group=HAND_WRITTEN)
def factor(op: AddIOp, lhs: MulIOp, rhs: MulIOp) -> Operation | None:
    """x * y + x * z → x * (y + z)"""
    return MulIOp(lhs.lhs, AddIOp(lhs.rhs, rhs.rhs)) if lhs.lhs is rhs.lhs else None


def functions(count: int, patterns: int) -> str:
    """Each has three additions: one for a tagged pattern, one to factor, and one that nearly can be."""
    return "".join(
        f"""
        func.func @f{index}(%x: i32, %y: i32, %z: i32) -> (i32, i32, i32) {{
          %0 = arith.muli %x, %y {{tag = {index % patterns}}} : i32
          %1 = arith.muli %x, %z : i32
          %2 = arith.muli %z, %y : i32
          %3 = arith.addi %0, %x : i32
          %4 = arith.addi %0, %1 : i32
          %5 = arith.addi %1, %2 : i32
          return %3, %4, %5 : i32, i32, i32
        }}"""
        for index in range(count)
    )


def timed(work: Callable[[Module], object], text: str) -> tuple[float, str]:
    module = Module.parse(text)
    start = time.process_time()
    work(module)
    elapsed, result = time.process_time() - start, str(module)
    if result == str(Module.parse(text)):
        sys.exit("no pattern applied")
    return elapsed, result


def ratio(first: Callable[[Module], object], second: Callable[[Module], object], text: str, runs: int) -> float:
    """Of the best times. The two take turns, and must give the same IR."""
    rounds = [(timed(first, text), timed(second, text)) for _ in range(runs)]
    if len({result for pair in rounds for _, result in pair}) != 1:
        sys.exit("the two ways gave different IR")
    return min(pair[0][0] for pair in rounds) / min(pair[1][0] for pair in rounds)


def gain_of_compiling_once(text: str, count: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "patterns.mlir")
        path.write_text("".join(TAGGED.format(tag=tag) for tag in range(count)))
        patterns = Module.parseFile(path)

        def for_each_function(module: Module) -> None:
            for function in module.body:
                apply_patterns_and_fold_greedily(function, PDLModule(patterns).freeze())

        once = PassManager.parse(f"builtin.module(func.func(apply-pdl{{patterns={path}}}))")
        return ratio(for_each_function, once.run, text, runs=1)


def cost_over_hand_written(text: str, driver: Callable[[Module, FrozenRewritePatternSet], None]) -> float:
    patterns = Module.parse(FACTOR)
    compiled, by_hand = PDLModule(patterns).freeze(), FrozenRewritePatternSet(HAND_WRITTEN, patterns.context)
    return ratio(lambda module: driver(module, compiled), lambda module: driver(module, by_hand), text, runs=7)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--patterns", type=int, default=200)
    parser.add_argument("--functions", type=int, default=1000)
    options = parser.parse_args()
    text = functions(options.functions, options.patterns)
    with Context():
        greedy = cost_over_hand_written(text, apply_patterns_and_fold_greedily)
        walk = cost_over_hand_written(text, walk_and_apply_patterns)
        print(f"compiled over hand-written: {greedy:.2f}x greedily, {walk:.2f}x in one walk", flush=True)
        gain = gain_of_compiling_once(text, options.patterns)
        print(f"gain of compiling {options.patterns} patterns once for {options.functions} functions: {gain:.0f}x")


if __name__ == "__main__":
    main()
