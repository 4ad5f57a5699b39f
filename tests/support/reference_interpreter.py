"""Runs a function of arith, math, complex, index and affine ops. Unlike compiled code, it sees poison."""

import itertools
import math
import re

import reference_numbers as numbers
from reference_numbers import FORMATS, UndefinedError, rounded, signed

from dialect_arith import CmpFPredicate, CmpIPredicate, RoundingMode
from dialecta import ir

_MAX_TRIPS = 40
_FAST = {"nnan", "ninf", "nsz", "reassoc", "contract"}
_AFFINE_OPERATORS = {**numbers.INTEGER_OPS, "+": int.__add__, "*": int.__mul__, "mod": int.__mod__}


def _scalar_name(type):
    return str(type.element_type if isinstance(type, ir.VectorType) else type)


class Step:
    """An op, with what running it needs read once."""

    def __init__(self, op):
        self.op = op
        self.dialect, _, self.name = op.OPERATION_NAME.partition(".")
        self.operands, self.results = list(op.operands), list(op.results)
        self.source, self.target = (
            _scalar_name(each[0].type) if each else None for each in (self.operands, self.results)
        )
        self.bodies = [Body(block) for region in op.regions for block in region]
        words = " ".join(str(op.attributes[name]) for name in ("fastmath", "overflowFlags") if name in op.attributes)
        self.flags = set(re.findall(r"\w+", words))
        self.flags |= (_FAST if "fast" in self.flags else set()) | ({"exact"} if "isExact" in op.attributes else set())
        if self.name.startswith("cmp"):
            self.predicate = str((CmpFPredicate if self.name == "cmpf" else CmpIPredicate)(op.predicate.value))


class Body:
    def __init__(self, block):
        self.arguments, self.steps = list(block.arguments), [Step(op) for op in block]


class Run:
    """One call, on one lane of its vectors. Affine ops that overflow are undefined, unless the run `wraps`."""

    def __init__(self, lane=0, index_width=64, wraps=False):
        self._lane, self._index_width, self._wraps = lane, index_width, wraps
        self._values = {}
        self.accesses = []

    def body(self, body, arguments):
        self._values.update(zip(body.arguments, arguments, strict=True))
        for step in body.steps[:-1]:
            operands = [self._values[operand] for operand in step.operands]
            results = (self._affine if step.dialect == "affine" else self._plain)(step, operands)
            self._values.update(
                zip(step.results, results if isinstance(results, list) else [results] * len(step.results), strict=True)
            )
        return [self._values[operand] for operand in body.steps[-1].operands]

    def _width(self, type):
        return self._index_width if type == "index" else int(type.lstrip("bfi"))

    def _constant(self, value, type):
        if isinstance(value, ir.DenseElementsAttr):
            value = value.element(self._lane)
        if isinstance(value, ir.ArrayAttr):
            return tuple(part.value for part in value)
        return value.value if type in FORMATS else value.unsigned % (1 << self._width(type))

    def _plain(self, step, operands):
        name, source = step.name, step.source
        if name.endswith("constant"):
            return self._constant(step.op.attributes["value"], step.target)
        if name == "select":
            return None if operands[0] is None else operands[2 - operands[0]]
        stem = name.removesuffix("i") if step.dialect == "arith" else name
        if (
            step.dialect in ("arith", "index")
            and {stem, stem[:-1]} & numbers.INTEGER_OPS.keys()
            and source not in FORMATS
        ):
            return numbers.integer_arithmetic(stem, *operands, self._width(source), step.flags)
        if name == "poison" or None in operands:
            return None
        if name == "cast":
            return operands[0]
        if name == "bitcast":
            return self._bitcast(operands[0], source, step.target)
        compute = self._complex if step.dialect == "complex" else self._float if source in FORMATS else self._integer
        return numbers.under_fast_math(step.flags, operands, compute(step, *operands))

    def _bitcast(self, value, source, target):
        parts, word = value if isinstance(value, tuple) else (value,), 0
        source, element = (type.removeprefix("complex<").rstrip(">") for type in (source, target))
        if any(map(math.isnan, parts)):
            return None  # its sign and payload are not specified
        for part in reversed(parts):
            word = word << self._width(source) | (numbers.to_bits(part, source) if source in FORMATS else part)
        if element != target:
            return tuple(numbers.from_bits(half, element) for half in divmod(word, 1 << self._width(element))[::-1])
        return numbers.from_bits(word, target) if target in FORMATS else word

    def _integer(self, step, a, b=None):
        name, width = step.name, self._width(step.source)
        if name in ("cmpi", "cmp"):
            return numbers.compare_integers(step.predicate, a, b, width)
        if name == "ipowi":
            return numbers.integer_power(a, b, width)
        if name in numbers.BIT_COUNTS:
            return numbers.BIT_COUNTS[name](a, width)
        if name.endswith("_extended"):
            x, y = (signed(each, width) if name[3] == "s" else each for each in (a, b))
            whole = x + y if name.startswith("add") else x * y
            return [whole % (1 << width), (whole >> width) % (1 << width)]
        number = signed(a, width) if name in ("extsi", "sitofp", "index_cast", "casts") else a
        if step.target in FORMATS:
            return rounded(number, step.target)
        word = number % (1 << self._width(step.target))
        loses_sign = signed(word, self._width(step.target)) != signed(a, width)
        return None if ("nuw" in step.flags and word != a) or ("nsw" in step.flags and loses_sign) else word

    def _float(self, step, *operands):
        name, target, x = step.name, step.target, operands[0]
        if name == "cmpf":
            return numbers.compare_floats(step.predicate, *operands)
        if name in numbers.CLASSIFICATIONS:
            return int(numbers.CLASSIFICATIONS[name](x, step.source))
        if name in ("extf", "truncf"):
            return rounded(x, target, str(RoundingMode(getattr(step.op.attributes.get("roundingmode"), "value", 0))))
        if name in ("fptosi", "fptoui"):
            count = 1 << self._width(target)
            least = -count // 2 if name == "fptosi" else 0
            return int(x) % count if math.isfinite(x) and least <= int(x) < least + count else None
        result = (numbers.FLOAT_OPS.get(name) or numbers.ELEMENTARY_OPS[name])(*operands)
        return None if result is None else rounded(float(result), target)

    def _complex(self, step, *operands):
        if step.name == "create":
            return operands
        if step.name in ("re", "im"):
            return operands[0][step.name == "im"]
        return tuple(rounded(float(part), step.target[8:-1]) for part in numbers.COMPLEX_OPS[step.name](*operands))

    def _fitted(self, number):
        if not self._wraps and not -(2**63) <= number < 2**63:
            raise UndefinedError
        return signed(number % 2**64, 64)

    def _index(self, index):
        number = index if isinstance(index, int) else self._values[index]
        if number is None:
            raise UndefinedError
        return signed(number % 2**64, 64)

    def _expr(self, expr, bound):
        if isinstance(expr, ir.AffineConstantExpr):
            return expr.value
        if not isinstance(expr, ir.AffineBinaryExpr):
            return self._index((bound.dims if isinstance(expr, ir.AffineDimExpr) else bound.symbols)[expr.position])
        a, b = self._expr(expr.lhs, bound), self._expr(expr.rhs, bound)
        if b <= 0 and expr.operator not in "+*":
            raise UndefinedError
        return self._fitted(_AFFINE_OPERATORS[expr.operator](a, b))

    def _map(self, bound):
        return [self._expr(expr, bound) for expr in bound.map.results]

    def _trips(self, lower, upper, step):
        start, stop = max(self._map(lower)), min(self._map(upper))
        if stop - start > _MAX_TRIPS or stop + step >= 2**63:
            raise UndefinedError  # too long to run, or the counter may overflow
        return [trip % 2**64 for trip in range(start, stop, step)]

    def _affine(self, step, operands):
        op, name = step.op, step.name
        if name in ("apply", "min", "max"):
            return (max if name == "max" else min)(self._map(op.bound_map)) % 2**64
        if name == "if":
            pairs = zip(self._map(op.bound_map), op.condition.value.constraints, strict=True)
            taken = step.bodies[not all(value == 0 if each.is_eq else value >= 0 for value, each in pairs) :]
            return self.body(taken[0], []) if taken else []
        if name == "for":
            carried = operands[len(operands) - len(step.results) :]
            for trip in self._trips(op.lower_bound, op.upper_bound, op.step.value):
                carried = self.body(step.bodies[0], [trip, *carried])
            return carried
        if name == "parallel":
            for point in itertools.product(*map(self._trips, op.lower_bounds, op.upper_bounds, op.step_sizes)):
                self.body(step.bodies[0], point)
            return []
        if name.endswith("linearize_index"):
            return self._linearization(step)
        # A memref is a number that names it, and holds the hash of each address.
        subscripts = op.subscripts if name.startswith("dma") else [(op.memref, op.bound_map)]
        addresses = tuple((self._values[memref], *self._map(bound)) for memref, bound in subscripts)
        if not step.results:
            self.accesses.append((name, addresses, operands[0]))
        return hash(addresses) % 2**64

    def _linearization(self, step):
        op = step.op
        sizes = [None if size is None else self._index(size) for size in op.padded_basis]
        if any(size is not None and size <= 0 for size in sizes):
            raise UndefinedError
        strides = [self._fitted(math.prod(sizes[at + 1 :])) for at in range(len(sizes))]
        if step.name == "linearize_index":
            digits = [self._index(digit) for digit in op.multi_index]
            promised = zip(digits, sizes, strict=True) if op.disjoint else ()
            total = self._fitted(
                sum(self._fitted(digit * stride) for digit, stride in zip(digits, strides, strict=True))
            )
            results = [total]
        else:
            index = self._index(op.linear_index)
            results = [index // strides[0], *[index // b % a for a, b in zip(sizes[1:], strides[1:], strict=True)]]
            promised = [(results[0], sizes[0])]
        is_kept = all(size is None or 0 <= digit < size for digit, size in promised)
        return [result % 2**64 if is_kept else None for result in results]
