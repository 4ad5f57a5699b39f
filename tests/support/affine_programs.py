"""Random functions of affine ops."""

from foldable_programs import Function, edge_value

MEMREF, OPEN_MEMREF = "memref<8xindex>", "memref<?xindex>"
THEMES = [
    ["apply", "min", "max"],
    ["delinearize", "linearize", "apply"],
    ["delinearize", "linearize"],
    ["apply", "loop", "condition", "min"],
    ["apply", "access", "loop", "parallel", "condition"],
]


class AffineFunction(Function):
    def __init__(self, seed, theme):
        super().__init__(seed)
        self._theme, self._depth = theme, 0
        self.arguments = dict.fromkeys(["%a", "%b"], "index") | ({"%m": MEMREF} if "access" in theme else {})
        self._symbols = ["%a", "%b", self._constant([1, 2, 3, 4])]
        self._dims = [self._constant([0, 0, -7, -(2**63), 2**63 - 1]), *self._symbols]
        self.random.shuffle(self._dims)
        self._digits, self._linear = None, None
        self.results = dict.fromkeys(self._steps(self.random.randint(2, 3)) or ["%a"], "index")

    def inputs(self):
        small = [self.random.randint(-3, 9) % 2**64 for _ in self.arguments]
        return [edge_value(self.random, "index") if self.random.random() < 0.2 else each for each in small]

    def _constant(self, choices):
        number = self.random.choice(choices)
        return self.emit(f"arith.constant {number} : index")[0]

    def _steps(self, count):
        return [value for _ in range(count) for value in getattr(self, f"_{self.random.choice(self._theme)}")()]

    def _dim(self):
        return self.random.choice(self._dims[-2:] if self.random.random() < 0.6 else self._dims)

    def _defined(self, values):
        self._dims += values
        return values

    def _expr(self, leaves=("d0", "d0", "d1", "s0"), depth=None):
        choose = self.random.choice
        depth = choose([0, 1, 1, 2, 3, 4]) if depth is None else depth
        if not depth:
            return choose([*leaves, self.random.randint(-2, 5)])
        operator, lhs = choose(["+", "+", "-", "*", "mod", "floordiv", "ceildiv"]), self._expr(leaves, depth - 1)
        rhs = self._expr(leaves, choose(range(depth))) if operator in "+-" else choose([2, 3, 4, 4, 8, 10, leaves[-1]])
        return f"({lhs} {operator} {rhs})"

    def _subscript(self):
        """The parser would take a symbol for the dimension that has the same name."""
        symbol = self.random.choice(self._symbols)
        dims = [f"symbol({dim})" if dim == symbol else dim for dim in (self._dim(), self._dim())]
        return self._expr((*dims, f"symbol({symbol})"))

    def _operands(self):
        return f"({self._dim()}, {self._dim()})[{self.random.choice(self._symbols)}]"

    def _map(self, most):
        results = ", ".join(str(self._expr()) for _ in range(self.random.randint(1, most)))
        return f"affine_map<(d0, d1)[s0] -> ({results})>{self._operands()}"

    def _apply(self):
        if self._digits and self.random.random() < 0.5:
            digits, sizes = self._digits
            if len(digits) == 2 and sizes[1].isdigit():
                return self._defined(
                    self.emit(f"affine.apply affine_map<(d0, d1) -> (d0 * {sizes[1]} + d1)>({', '.join(digits)})")
                )
        return self._defined(self.emit(f"affine.apply {self._map(1)}"))

    def _min(self):
        return self._defined_symbols(self.emit(f"affine.min {self._map(3)}"))

    def _max(self):
        return self._defined_symbols(self.emit(f"affine.max {self._map(3)}"))

    def _defined_symbols(self, values):
        """Inside a loop, such a value need not be a valid dimension."""
        return values if self._depth else self._defined(values)

    def _sizes(self, count):
        return [self.random.choice(["1", "2", "2", "3", "4", "6", "%b", self._symbols[2]]) for _ in range(count)]

    def _basis(self, sizes):
        return f"({', '.join(sizes[self.random.random() < 0.4 :])})"

    def _delinearize(self):
        index, sizes = self._dim(), self._sizes(self.random.randint(1, 3))
        if self._linear and self.random.random() < 0.8:
            index, theirs = self._linear
            tail = {"4": ["2", "2"], "6": ["2", "3"]}.get(theirs[-1]) or theirs[-self.random.randint(1, 3) :]
            sizes = sizes[1:] + tail
        types = ", ".join(["index"] * len(sizes))
        self._digits = (
            self.emit(f"affine.delinearize_index {index} into {self._basis(sizes)} : {types}", len(sizes)),
            sizes,
        )
        return self._defined(self._digits[0])

    def _linearize(self):
        pairs = [(self._dim(), size) for size in self._sizes(self.random.randint(1, 3))]
        if self._digits and self.random.random() < 0.8:
            run, at = (
                list(zip(*self._digits, strict=True))[self.random.random() < 0.3 :][: self.random.randint(2, 4)],
                self.random.randint(0, 1),
            )
            pairs[at : at + self.random.randint(0, 2)] = run or pairs[:1]
        indices, sizes = map(list, zip(*pairs, strict=True))
        promise = self.random.choice(["", "disjoint", "disjoint"])
        made = self.emit(f"affine.linearize_index {promise} [{', '.join(indices)}] by {self._basis(sizes)} : index")
        self._linear = made[0], sizes
        return self._defined(made)

    def _region(self, counters=(), carried=(), yields=0):
        """The ops after an opening brace."""
        outside, self._depth = list(self._dims), self._depth + 1
        self._dims += counters
        made = self._steps(self.random.randint(0, 2)) if self._depth < 3 else []
        if made and carried:
            made = self.emit(f"arith.addi {made[-1]}, {carried[0]} : index")
        if yields:
            values = [self.random.choice(made or [*carried, *carried, self._dim()]) for _ in range(yields)]
            self.emit(f"affine.yield {', '.join(values)} : {', '.join(['index'] * yields)}", 0)
        self._dims, self._depth = outside, self._depth - 1
        self.emit("}", 0)

    def _loop(self):
        counter, first, second = (f"%{name}{len(self.lines)}" for name in "ixy")
        lower, upper = (
            self.random.choice([self.random.randint(-2, 9), f"{word} {self._map(2)}"]) for word in ("max", "min")
        )
        header = f"affine.for {counter} = {lower} to {upper} step {self.random.choice([1, 1, 2, 4])}"
        results = self.emit(f"{header} iter_args({first} = {self._dim()}, {second} = %a) -> (index, index) {{", 2)
        self._region([counter], [first, second], yields=2)
        return results

    def _parallel(self):
        counter = f"%i{len(self.lines)}"
        self.emit(f"affine.parallel ({counter}) = ({self._subscript()}) to (min({self._subscript()}, 6)) {{", 0)
        self._region([counter])
        return []

    def _condition(self):
        constraints = ", ".join(
            f"{self._expr()} {self.random.choice(['>=', '=='])} 0" for _ in range(self.random.randint(1, 2))
        )
        count = self.random.randint(0, 1)
        header = f"affine.if affine_set<(d0, d1)[s0] : ({constraints})>{self._operands()}"
        results = self.emit(f"{header} {'-> index' * count} {{", count)
        self._region(yields=count)
        self.emit("else {", 0)
        self._region(yields=count)
        return results

    def _access(self):
        (memref,) = self.emit(f"memref.cast %m : {MEMREF} to {OPEN_MEMREF}")
        first, second = (f"{memref}[{self._subscript()}]" for _ in range(2))
        kind = self.random.choice(["load", "store", "vector", "prefetch", "dma"])
        if kind == "load":
            return self.emit(f"affine.load {first} : {OPEN_MEMREF}")
        if kind == "vector":
            (vector,) = self.emit(f"affine.vector_load {first} : {OPEN_MEMREF}, vector<2xindex>")
            self.emit(f"affine.vector_store {vector}, {second} : {OPEN_MEMREF}, vector<2xindex>", 0)
        elif kind == "dma":
            self.emit(f"affine.dma_start {first}, {second}, {first}, %a : {', '.join([OPEN_MEMREF] * 3)}", 0)
            self.emit(f"affine.dma_wait {first}, %a : {OPEN_MEMREF}", 0)
        elif kind == "store":
            self.emit(f"affine.store {self._dim()}, {first} : {OPEN_MEMREF}", 0)
        else:
            self.emit(f"affine.prefetch {first}, read, locality<1>, data : {OPEN_MEMREF}", 0)
        return []


def affine_functions(seed):
    return [AffineFunction(f"{seed} {theme} {at}", theme) for theme in THEMES for at in range(80)]
