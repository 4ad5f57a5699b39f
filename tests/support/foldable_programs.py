"""Random functions of a few related ops and edge values, which is where folds and canonicalizations apply."""

import itertools
import math
import random

from reference_numbers import BIT_COUNTS, CLASSIFICATIONS, ELEMENTARY_OPS, FORMATS, rounded, signed, to_bits

FIXED = ["i1", "i8", "i16", "i32", "i64"]
INTEGERS, FLOATS, COMPLEX = [*FIXED, "index"], [*FORMATS], ["complex<f32>", "complex<f64>"]
ORDERS = "eq ne eq ne slt sle sgt sge ult ule ugt uge".split()
FLOAT_ORDERS = [kind + name for kind in "ou" for name in "eq ne lt le gt ge".split()] + ["ord", "uno", "true", "false"]
FAST_MATH = ["none"] * 4 + ["nnan", "nsz", "nnan,nsz", "nnan,ninf", "ninf,nsz", "nnan,ninf,nsz", "fast"]


def width_of(type):
    return 2 * width_of(type[8:-1]) if type in COMPLEX else 64 if type == "index" else int(type.lstrip("bfi"))


def edge_value(generator, type):
    """In the form that the interpreter has for it."""
    if type in COMPLEX:
        zero = generator.choice([0.0, -0.0])
        parts = (edge_value(generator, type[8:-1]), edge_value(generator, type[8:-1]))
        return generator.choice([parts, parts, (zero, zero), (1.0, zero), (parts[0], zero)])
    if type in FLOATS:
        precision, greatest = FORMATS[type]
        limits = [
            2.0 ** (2 - greatest - precision),
            2.0 ** (1 - greatest),
            (2 - 2.0 ** (1 - precision)) * 2.0**greatest,
        ]
        others = [0.1, 0.5, 2.5, 3.0, 127.0, 128.0, 255.5, 2.0**precision, 2.0**31, 2.0**63, generator.uniform(0, 9)]
        magnitude = generator.choice(generator.choice([[0.0, 1.0], [math.inf, math.nan, *limits], others]))
        return rounded(magnitude * generator.choice([1, -1]), type)
    width = width_of(type)
    half = 1 << width - 1
    others = [2, 3, -2, 7, -10, width - 1, width, half // 2, 2**31, 2**32 + 1, 2**24 + 1, generator.getrandbits(width)]
    return generator.choice(generator.choice([[0, 1, -1], [half, half - 1, half + 1], others])) % (2 * half)


def _literal(value, type):
    return (
        f"0x{to_bits(value, type):X}"
        if type in FLOATS
        else str(signed(value, width_of(type)) if type != "i1" else value)
    )


def _casts(sources, targets, test=lambda a, b: True):
    return [([a], b) for a in sources for b in targets if a != b and test(width_of(a), width_of(b))]


def _alike(types, count):
    return [([type] * count, type) for type in types]


SAME, CAST = "{operands} {flags} : {source}", "{operands} {flags} : {source} to {target}"
OVERFLOW = [f"overflow<{flags}>" for flags in ("none", "nsw", "nuw", "nsw, nuw")]
FAST = [f"fastmath<{flags}>" for flags in FAST_MATH]
CONTRACT = ["", "", "fastmath<contract>"]
COMPLEX_FAST = FAST + ["fastmath<reassoc>", "fastmath<reassoc,nsz>", "fastmath<fast>"] * 2
INDEX_OPS = "add sub mul divs divu ceildivs ceildivu floordivs rems remu maxs maxu mins minu shl shrs shru and or xor"
# Ops, with the types of their operands and result, their syntax, and what may stand for `flags` in it.
_FAMILIES = [
    ("arith", "addi subi muli shli", _alike(INTEGERS, 2), SAME, OVERFLOW),
    ("arith", "divsi divui shrsi shrui", _alike(INTEGERS, 2), SAME, ["", "", "exact"]),
    ("arith", "ceildivsi ceildivui floordivsi remsi remui andi ori xori", _alike(INTEGERS, 2), SAME, [""]),
    ("arith", "maxsi maxui minsi minui mulsi_extended mului_extended", _alike(INTEGERS, 2), SAME, [""]),
    ("arith", "addui_extended", _alike(FIXED, 2), "{operands} : {source}, {bool}", [""]),
    ("arith", "addf subf mulf divf remf maximumf minimumf maxnumf minnumf", _alike(FLOATS, 2), SAME, FAST),
    ("arith", "negf", _alike(FLOATS, 1), SAME, FAST),
    ("arith", "cmpi", [([type] * 2, "i1") for type in INTEGERS], "{flags}, {operands} : {source}", ORDERS),
    ("arith", "cmpf", [([type] * 2, "i1") for type in FLOATS], "{flags}, {operands} : {source}", FLOAT_ORDERS),
    (
        "arith",
        "select",
        [(["i1", type, type], type) for type in [*INTEGERS, "f32"]],
        "{operands} : {bool}, {target}",
        [""],
    ),
    ("arith", "extsi extui", _casts(FIXED, FIXED, int.__lt__), CAST, [""]),
    ("arith", "trunci", _casts(FIXED, FIXED, int.__gt__), CAST, OVERFLOW),
    ("arith", "extf", _casts(FLOATS, FLOATS, int.__lt__), CAST, CONTRACT),
    ("arith", "truncf", _casts(FLOATS, FLOATS, int.__gt__), CAST, [*CONTRACT, "toward_zero"]),
    ("arith", "sitofp uitofp", _casts(FIXED, FLOATS), CAST, [""]),
    ("arith", "fptosi fptoui", _casts(FLOATS, FIXED), CAST, [""]),
    ("arith", "index_cast index_castui", _casts(FIXED, ["index"]) + _casts(["index"], FIXED), CAST, [""]),
    ("arith", "bitcast", _casts(FIXED + FLOATS, FIXED + FLOATS, int.__eq__), CAST, [""]),
    ("math", " ".join(BIT_COUNTS), _alike(INTEGERS, 1), SAME, [""]),
    ("math", "ipowi", _alike(FIXED, 2), SAME, [""]),
    ("math", " ".join(CLASSIFICATIONS), [([type], "i1") for type in FLOATS], SAME, [""]),
    ("math", "absf ceil floor round roundeven trunc", _alike(FLOATS, 1), SAME, FAST),
    ("math", "copysign", _alike(FLOATS, 2), SAME, FAST),
    ("math", " ".join(ELEMENTARY_OPS), _alike(["f32", "f64"], 1), SAME, [""]),
    ("math", "atan2 powf", _alike(["f32", "f64"], 2), SAME, [""]),
    ("complex", "add sub mul div", _alike(COMPLEX, 2), SAME, COMPLEX_FAST),
    ("complex", "neg conj exp log", _alike(COMPLEX, 1), SAME, COMPLEX_FAST),
    ("complex", "re im", [([type], type[8:-1]) for type in COMPLEX], SAME, [""]),
    ("complex", "create", [([type[8:-1]] * 2, type) for type in COMPLEX], "{operands} : {target}", [""]),
    (
        "complex",
        "bitcast",
        [*_casts(COMPLEX[:1], ["i64", "f64"]), *_casts(["i64", "f64"], COMPLEX[:1]), *_alike(COMPLEX[:1], 1)],
        CAST,
        [""],
    ),
    ("index", INDEX_OPS, _alike(["index"], 2), "{operands}", [""]),
    ("index", "cmp", [(["index"] * 2, "i1")], "{flags}({operands})", ORDERS),
    ("index", "casts castu", _casts(FIXED, ["index"]) + _casts(["index"], FIXED), CAST, [""]),
]
OPS = {f"{dialect}.{name}": rest for dialect, names, *rest in _FAMILIES for name in names.split()}

# Ops that are rewritten together. In each group, the outermost op is one of those before the bar.
GROUPS = {
    "arith": [
        *["addi | subi", "subi | addi", "addi | muli", "muli |", "divsi divui | muli", "andi ori xori |"],
        *[
            "andi ori xori | extsi extui",
            "cmpi | extsi extui",
            "xori | cmpi",
            "select |",
            "select | xori",
            "select | cmpi",
        ],
        *[
            "trunci extsi extui |",
            "trunci | extsi extui",
            "fptosi fptoui |",
            "trunci | shrsi",
            "index_cast index_castui | extsi extui",
            "bitcast |",
        ],
        *["mulf divf | negf", "extf truncf |", "truncf | sitofp uitofp", "cmpf | sitofp uitofp", "mulsi_extended |"],
    ],
    "complex": [
        "add sub |",
        "mul div |",
        "exp | log",
        "log | exp",
        "neg conj |",
        "create | re im",
        "create | im re",
        "re im | neg create",
        "re | neg create",
        "bitcast arith.bitcast |",
    ],
    "index": ["add mul and or xor maxs maxu mins minu |", "cmp | sub", "cmp | maxs maxu mins minu"],
}


class Function:
    """Text that grows by one op at a time."""

    is_approximate = False
    lanes = 1

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.arguments, self.results, self.lines = {}, {}, []

    def emit(self, text, count=1):
        """Returns the names of the results."""
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name}:{count} = {text}" if count else text)
        return [f"{name}#{at}" for at in range(count)]

    def spelled(self, type):
        return type if self.lanes == 1 else f"vector<{self.lanes}x{type}>"

    def text(self, name):
        arguments = ", ".join(f"{value}: {self.spelled(type)}" for value, type in self.arguments.items())
        types, body = ", ".join(map(self.spelled, self.results.values())), "\n".join(self.lines)
        return (
            f"func.func @{name}({arguments}) -> ({types}) {{\n{body}\nreturn {', '.join(self.results)} : {types}\n}}\n"
        )

    def inputs(self):
        return [edge_value(self.random, type) for type in self.arguments.values()]


class Expression(Function):
    """One of the `roots`, on operands that are made by `others`."""

    def __init__(self, seed, roots, others):
        super().__init__(seed)
        self._others, self._made, self._shift = others, [], None
        root = self.random.choice(roots)
        self.is_approximate = root.startswith("math") and root[5:] in ELEMENTARY_OPS
        self.lanes = (
            2
            if root.startswith(("arith", "math")) and "complex.bitcast" not in others and self.random.random() < 0.15
            else 1
        )
        self._reuse, self._last_maker = self.random.choice([0.1, 0.4, 0.9]), None
        sources, target = self.random.choice(OPS[root][0])
        results = self._op(root, sources, target, depth=self.random.choice([1, 2]) if others else 0)
        types = [target, "i1" if root == "arith.addui_extended" else target]
        self.results = dict(zip(results[: self.random.choice([1, 2, 2])], types, strict=False))

    def _op(self, name, sources, target, depth):
        _, syntax, flags = OPS[name]
        if name == "arith.trunci":
            self._shift = width_of(sources[0]) - width_of(target)
        operands = [self._operand(type, depth) for type in sources]
        if name == "arith.shrsi" and self._shift and self.random.random() < 0.5:
            operands[1] = self._constant(target, self._shift % (1 << width_of(target)))
        types = {"source": sources[0], "target": target, "bool": "i1"}
        text = syntax.format(
            operands=", ".join(operands),
            flags=self.random.choice(flags),
            **{role: self.spelled(type) for role, type in types.items()},
        )
        return self.emit(f"{name} {text}", 2 if name.endswith("_extended") else 1)

    def _operand(self, type, depth):
        makers = [
            (name, sources) for name in self._others if depth for sources, target in OPS[name][0] if target == type
        ]
        earlier = [value for value, its_type in self._made if its_type == type]
        if makers and self.random.random() < 0.7:
            # Many rewrites need two operands that are made alike.
            maker = (
                self._last_maker
                if self._last_maker in makers and self.random.random() < 0.4
                else self.random.choice(makers)
            )
            value, self._last_maker = self._op(*maker, type, depth - 1)[0], maker
        elif earlier and self.random.random() < self._reuse:
            value = self.random.choice(earlier)
        elif self.random.random() < (0.4 if self._others else 0.7):
            value = self._constant(type)
        else:
            value = f"%a{len(self.arguments)}"
            self.arguments[value] = type
        self._made.append((value, type))
        return value

    def _constant(self, type, value=None):
        values = [
            edge_value(self.random, type) if value is None else value for _ in range(self.random.randint(1, self.lanes))
        ]
        if self.random.random() < 0.02:
            return self.emit(f"ub.poison : {self.spelled(type)}")[0]
        if type in COMPLEX:
            real, imaginary = (f"{_literal(part, type[8:-1])} : {type[8:-1]}" for part in values[0])
            return self.emit(f"complex.constant [{real}, {imaginary}] : {type}")[0]
        text = ", ".join(_literal(each, type) for each in values)
        if self.lanes > 1:
            text = f"dense<[{text}]>" if len(values) > 1 else f"dense<{text}>"
        return self.emit(f"arith.constant {text} : {self.spelled(type)}")[0]


class Corner(Expression):
    """One op on constants, each of which is the extreme that a digit of `corner` names."""

    def __init__(self, seed, root, corner):
        self._corner = list(corner)
        super().__init__(seed, [root], [])

    def _operand(self, type, depth):
        if type in COMPLEX or not self._corner:
            return self._constant(type)
        half = 1 << width_of(type) - 1
        extremes = [0.0, -0.0, 1.0, -math.inf, math.nan] if type in FLOATS else [0, 1, half - 1, half, 2 * half - 1]
        return self._constant(type, extremes[self._corner.pop()])


def expressions(dialect, seed):
    """Some for each op of the dialect alone, and more for each of its groups."""
    for name in OPS:
        if name.startswith(f"{dialect}."):
            yield from (Expression(f"{seed} {name} {at}", [name], []) for at in range(12))
            corners = itertools.product(range(5), repeat=min(len(OPS[name][0][0][0]), 2))
            yield from (Corner(f"{seed} {name} {corner}", name, corner) for corner in corners)
    for group in GROUPS.get(dialect, []):
        roots, others = (
            [each if "." in each else f"{dialect}.{each}" for each in part.split()] for part in group.split("|")
        )
        yield from (Expression(f"{seed} {group} {at}", roots, others * 4 + roots) for at in range(100))
