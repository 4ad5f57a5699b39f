"""Random definitions, and random uses of them, get the same output and errors as from mlir-opt."""

import random
import re
import shutil
import subprocess

import pytest

from dialecta.dialects import irdl
from dialecta.ir import Context, MLIRError, Module

REFERENCE = shutil.which("mlir-opt-22")

TYPES = ["i32", "i32", "i64", "f32", "!d.unit", "!d.box<i32>", "!d.box<i64>", "!d.box<!d.box<i32>>", "tensor<2xi32>"]
ATTRIBUTES = [*TYPES, "1 : i32", "true", '"a"', "#d.pair<i32, i32>", "#d.pair<i32, 1>", "array<i8: 1>", "@f"]
ATTRIBUTES += ["loc(unknown)", 'loc("a")', 'loc("a":1:2)', 'loc(fused["a", "b"])', 'loc(callsite("a" at "b"))']
BASES = [
    '"#builtin.name_loc"',
    '"!builtin.integer"',
    '"!builtin.tensor"',
    '"#builtin.integer"',
    '"#builtin.type"',
    "@d::@box",
    "@d::@pair",
]
PRELUDE = """
irdl.type @unit
irdl.type @box { %0 = irdl.any irdl.parameters(a: %0) }
irdl.attribute @pair { %0 = irdl.any %1 = irdl.any irdl.parameters(a: %0, b: %1) }
"""


def random_constraints(rng):
    lines, closed = (
        ["%0 = irdl.any", "%1 = irdl.any", "%2 = irdl.is i32", f"%3 = irdl.is {rng.choice(TYPES[:4])}"],
        [2, 3],
    )
    for index in range(4, 8):
        first, second = rng.randrange(index), rng.randrange(index)
        options = [
            f"any_of(%{rng.choice(closed)}, %{rng.choice([2, 3])})",
            f"all_of(%{first}, %{second})",
            f"parametric @d::@box<%{first}>",
            f"parametric @d::@{rng.choice(['pair', 'pair', 'box'])}<%{first}, %{second}>",
            f"base {rng.choice(BASES)}",
        ]
        lines.append(f"%{index} = irdl.{rng.choice(options)}")
        closed += [index] * ("any_of" in lines[-1] or "parametric" in lines[-1])
    return "\n".join(lines)


def random_op(rng, name):
    """A definition, and some uses."""

    def variable():
        return f"%{rng.randrange(8)}"

    sides = {
        side: rng.choices(["single", "optional", "variadic"], k=rng.randrange(3)) for side in ("operand", "result")
    }
    body = [random_constraints(rng)]
    for side, cases in sides.items():
        body.append(f"irdl.{side}s({', '.join(f'{side}{i}: {case} {variable()}' for i, case in enumerate(cases))})")
    if has_attribute := rng.random() < 0.4:
        body.append(f'irdl.attributes {{"x" = {variable()}}}')
    if has_region := rng.random() < 0.3:
        shape = rng.choice(["", "()", f"({variable()})"]) + rng.choice(["", " with size 1", " with size 2"])
        names = rng.choice(["irdl.regions(r: %r)", "irdl.regions(r: %r, again: %r)", ""])
        body.append(f"%r = irdl.region{shape}\n{names}")
    uses = []
    for _ in range(12):
        types, attributes = {}, [f"x = {rng.choice(ATTRIBUTES)}"] * (has_attribute and rng.random() < 0.9)
        for side, cases in sides.items():
            sizes = [1 if case == "single" else rng.randrange(3) for case in cases]
            sizes = sizes if rng.random() < 0.85 else [rng.randrange(-1, 3) for _ in range(rng.randrange(1, 4))]
            types[side] = rng.choices(rng.choice([TYPES, ["i32"]]), k=max(sum(sizes), 0) + (rng.random() < 0.05))
            attributes += [f"{side}SegmentSizes = array<i32: {str(sizes)[1:-1]}>"] * (
                bool(sizes) and rng.random() < 0.95
            )
        regions = ["({})", "({ub.unreachable})", f"({{^a(%y: {rng.choice(TYPES)}): ub.unreachable}})"]
        names = [f"%{index}" for index in range(len(types["operand"]))]
        uses.append(
            f"func.func @f({', '.join(map(': '.join, zip(names, types['operand'], strict=True)))}) {{\n"
            f'"d.{name}"({", ".join(names)}) {rng.choice(regions) * (has_region == (rng.random() < 0.95))} '
            f"{{{', '.join(attributes)}}} : ({', '.join(types['operand'])}) -> ({', '.join(types['result'])})\n"
            "return }"
        )
    return f"irdl.operation @{name} {{\n" + "\n".join(body) + "\n}", uses


def random_type(rng, name):
    parameters = f"irdl.parameters(a: %{rng.randrange(8)}, b: %{rng.randrange(8)})"
    arguments = [", ".join(rng.choices(ATTRIBUTES, k=rng.choice([0, 2, 2, 2, 2]))) for _ in range(6)]
    uses = [f"func.func private @f(!d.{name}<{each}>)" for each in arguments]
    return f"irdl.type @{name} {{\n{random_constraints(rng)}\n{parameters}\n}}", uses


def their_outcomes(definitions, uses, folder):
    (folder / "d.mlir").write_text(definitions)
    command = [REFERENCE, "--irdl-file=d.mlir", "--split-input-file"]
    done = subprocess.run(command, input="\n// -----\n".join(uses), cwd=folder, capture_output=True, text=True)
    errors = done.stderr.replace("'pair.d'", "'d.pair'")  # mlir-opt swaps the two names in one message
    return [text.strip() for text in done.stdout.split("// -----")], re.findall(r":(\d+): error: (.*)", errors)


def our_outcomes(definitions, uses):
    outputs, errors = [], []
    with Context():
        irdl.load_dialects(Module.parse(definitions))
        for use in uses:
            try:
                outputs.append(str(Module.parse(use)).strip())
            except MLIRError as error:
                outputs.append("")
                errors += [(str(each.location.start_col), each.message) for each in error.error_diagnostics]
    return outputs, errors


@pytest.mark.skipif(REFERENCE is None, reason="mlir-opt-22 is not installed")
@pytest.mark.parametrize("seed", range(2))
def test_random_dialect(seed, tmp_path):
    rng = random.Random(seed)
    made = [make(rng, f"{make.__name__}{index}") for make in (random_op, random_type) for index in range(30)]
    definitions = "irdl.dialect @d {" + PRELUDE + "\n".join(text for text, _ in made) + "}"
    uses = [use for _, uses in made for use in uses]
    outputs, errors = their_outcomes(definitions, uses, tmp_path)
    assert any(outputs)
    assert errors
    assert our_outcomes(definitions, uses) == (outputs, errors)
