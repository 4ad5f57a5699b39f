"""Affine expressions keep their value through simplification, and take the forms that upstream's do."""

import itertools
import operator
import random

import pytest

from dialecta.ir import (
    AffineBinaryExpr,
    AffineConstantExpr,
    AffineDimExpr,
    AffineExpr,
    AffineMap,
    Attribute,
    MemRefType,
    ShapedType,
    Type,
)

pytestmark = pytest.mark.usefixtures("context")

OPERATORS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "mod": operator.mod,
    "floordiv": operator.floordiv,
    "ceildiv": lambda a, b: -(-a // b),
}
DIMS, SYMBOLS = ["d0", "d1", "d2"], ["s0", "s1"]


def map_text(text):
    return f"affine_map<(d0, d1, d2)[s0, s1] -> ({text})>"


def parse(text):
    return Attribute.parse(map_text(text)).value.results[0]


def simplify(expr):
    return AffineExpr.simplify_affine_expr(expr, 3, 2)


def random_tree(generator, depth, divisors, earlier):
    """Subtrees are reused, since most rules need a term to appear twice."""
    if earlier and generator.random() < 0.2:
        return generator.choice(earlier)
    if not depth or generator.random() < 0.1:
        return generator.choice([*DIMS, *SYMBOLS, generator.randint(-4, 8)])
    name, lhs = generator.choice(["+", "+", "-", *OPERATORS]), random_tree(generator, depth - 1, divisors, earlier)
    rhs = random_tree(generator, depth - 1, divisors, earlier) if name in "+-" else generator.choice(divisors)
    earlier.append((name, lhs, rhs))
    return earlier[-1]


def random_trees(count, divisors):
    generator = random.Random(0)
    return [random_tree(generator, generator.randint(2, 4), divisors, []) for _ in range(count)]


def spell(tree):
    return f"({spell(tree[1])} {tree[0]} {spell(tree[2])})" if isinstance(tree, tuple) else str(tree)


def value_of(item, point):
    if isinstance(item, tuple):
        return OPERATORS[item[0]](value_of(item[1], point), value_of(item[2], point))
    if isinstance(item, AffineBinaryExpr):
        return value_of((item.operator, item.lhs, item.rhs), point)
    if isinstance(item, AffineConstantExpr):
        return item.value
    if isinstance(item, AffineExpr):
        return point[(DIMS if isinstance(item, AffineDimExpr) else SYMBOLS)[item.position]]
    return point.get(item, item)


@pytest.mark.parametrize(
    ("written", "built"),
    [
        ("2 + d1 + d0 + 3", "d0 + d1 + 5"),
        ("s1 * s0 * 2", "(s0 * s1) * 2"),
        ("d0 * 3 - d0", "d0 * 2"),
        ("(d0 * 8 + d1) floordiv 4", "d0 * 2 + d1 floordiv 4"),
        ("(d0 * 8 + d1) mod 4", "d1 mod 4"),
        ("d0 - (d0 floordiv s0) * s0", "d0 mod s0"),
        ("d0 * 2 + d1 - (d1 floordiv 4) * 4", "d0 * 2 + d1 mod 4"),
        ("d0 + s0 + (d1 floordiv 2) * 3", "d0 + (d1 floordiv 2) * 3 + s0"),
        ("d0 mod 0", "d0 mod 0"),
        ("9223372036854775807 + 1 + d0", "d0 + 9223372036854775807 + 1"),
    ],
)
def test_simplifies_as_it_is_built(written, built):
    assert str(parse(written)) == built


@pytest.mark.parametrize(
    ("written", "simplified"),
    [
        ("(d0 + d1) * 2 - d1", "d0 * 2 + d1"),
        ("(d0 * 2 + 2) ceildiv 4", "(d0 + 1) ceildiv 2"),
        ("d0 mod 4 + (d0 floordiv 4) * 4", "d0"),
        ("(d0 * s0 + s0) floordiv s0", "d0 + 1"),
        ("(s0 * 3 + (s0 * 5) ceildiv 2) ceildiv s0", "6"),
        ("(s0 floordiv 2 + (s0 * 3) floordiv 2) floordiv s0", "(s0 floordiv 2 + (s0 * 3) floordiv 2) floordiv s0"),
        ("(d0 - d0 mod s0) mod s0", "0"),
        ("s1 + d1 * s0 + d0 + s0 + d1", "d0 + s0 + d1 + d1 * s0 + s1"),
    ],
)
def test_flattening(written, simplified):
    assert str(simplify(parse(written))) == simplified


def test_simplification_keeps_the_value():
    points = [
        dict(zip(DIMS + SYMBOLS, (d, 2 - d, d * d, s, 8 - s), strict=True))
        for d, s in itertools.product((-7, 0, 5), (1, 3))
    ]
    for tree in random_trees(600, [1, 2, 3, 4, 8, *SYMBOLS]):
        built = parse(spell(tree))
        for expr, point in itertools.product((built, simplify(built)), points):
            assert value_of(expr, point) == value_of(tree, point), f"{spell(tree)} became {expr}"


def test_maps_are_read_as_upstream_reads_them(opt, mlir_opt):
    maps = ", ".join([map_text(spell(tree)) for tree in random_trees(600, [-2, 0, 1, 2, 3, 4, 8, *SYMBOLS])])
    source = f"module attributes {{test.maps = [{maps}]}} {{}}"
    assert opt(input=source).stdout == mlir_opt(input=source).stdout


def test_composition_puts_the_inner_symbols_last():
    outer, inner = (
        Attribute.parse("affine_map<(d0)[s0] -> (d0 * 2 + s0)>").value,
        AffineMap.get(3, 2, [parse("d1 + s0")]),
    )
    assert str(outer.compose(inner)) == "(d0, d1, d2)[s0, s1, s2] -> ((d1 + s1) * 2 + s0)"


def test_strides_of_an_affine_layout():
    memref = MemRefType(Type.parse("memref<2x3xf32, affine_map<(d0, d1)[s0] -> ((d0 + 1) * 4 + d1 * s0)>>"))
    assert memref.get_strides_and_offset() == ([4, ShapedType.get_dynamic_size()], 4)


def test_a_deep_expression_needs_no_recursion():
    expr = AffineExpr.get_dim(0)
    for position in range(3000):
        expr = AffineExpr.get_dim(position % 3) + expr
    assert str(simplify(expr - (AffineExpr.get_dim(1) // 2) * 2)).startswith("d0 * 1001 + d1 * 1000")
