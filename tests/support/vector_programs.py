"""Random functions on vectors, each with arrays to call it on and what NumPy says that it leaves in them."""

import itertools
import random

import numpy as np

from dialecta.execution_engine import compile_module
from dialecta.ir import Context, Module
from dialecta.passmanager import PassManager
from dialecta.rewrite import RewritePatternSet, apply_patterns_and_fold_greedily

ELEMENTS = {"f32": np.float32, "i32": np.int32, "i8": np.int8, "i1": np.bool_}
KINDS = {
    "f32": {"add": np.add, "maximumf": np.maximum, "minimumf": np.minimum, "maxnumf": np.fmax, "minnumf": np.fmin},
    "i32": {"add": np.add, "mul": np.multiply, "maxsi": np.maximum, "minsi": np.minimum, "and": np.bitwise_and},
}


def shaped(kind, shape, element, layout=""):
    return f"{kind}<{''.join(f'{size}x' for size in shape)}{element}{layout}>"


def vector(shape, element):
    return shaped("vector", shape, element)


def affine_map(rank, dims):
    results = ", ".join("0" if dim is None else f"d{dim}" for dim in dims)
    return f"affine_map<({', '.join(f'd{dim}' for dim in range(rank))}) -> ({results})>"


class Value:
    """A name, its type, and the array that it holds."""

    def __init__(self, name, type, array):
        self.name, self.type, self.array = name, type, array

    def __str__(self):
        return self.name


class Function:
    def __init__(self, name, seed):
        self.name, self.rng, self.numbers = name, random.Random(seed), np.random.default_rng(seed)
        self.lines, self.parameters, self.arguments, self.expected = [], [], [], []

    def sizes(self, count, choices=(1, 2, 3, 4)):
        return [self.rng.choice(choices) for _ in range(count)]

    def random(self, shape, element):
        low, high = (0, 2) if element == "i1" else (-9, 10)
        return self.numbers.integers(low, high, shape).astype(ELEMENTS[element])

    def emit(self, text, type="", array=None):
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name} = {text}")
        return Value(name, type, array)

    def parameter(self, type, argument):
        """The value's array is what the argument must hold after the call."""
        value = Value(f"%p{len(self.parameters)}", type, np.array(argument))
        self.parameters.append(f"{value}: {type}")
        self.arguments.append(argument)
        self.expected.append(value.array)
        return value

    def index(self, number):
        if self.rng.random() < 0.5:
            return self.parameter("index", number).name
        return self.emit(f"arith.constant {number} : index").name

    def indices(self, numbers):
        return ", ".join(map(self.index, numbers))

    def memref(self, shape, element, *, is_plain=False):
        array, layout = self.random(shape, element), ""
        if not is_plain and shape and self.rng.random() < 0.25:
            array = self.random([2 * size for size in shape], element)[(slice(None, None, 2),) * len(shape)]
            layout = f", strided<[{', '.join('?' * len(shape))}], offset: ?>"
        sizes = [size if is_plain else self.rng.choice([size, "?"]) for size in shape]
        return self.parameter(shaped("memref", sizes, element, layout), array)

    def _whole(self, base):
        zero = self.emit("arith.constant 0 : index").name
        return f"{base}[{', '.join([zero] * base.array.ndim)}]"

    def input(self, shape, element):
        """A vector that is not known at compile time, or for no shape a scalar."""
        base = self.memref(shape, element, is_plain=True)
        if not shape:
            return self.emit(f"memref.load {base}[] : {base.type}", element, base.array)
        type, padding = vector(shape, element), self.emit(f"ub.poison : {element}")
        return self.emit(f"vector.transfer_read {self._whole(base)}, {padding} : {base.type}, {type}", type, base.array)

    def output(self, value, element):
        base = self.memref(list(np.shape(value.array)), element, is_plain=True)
        base.array[...] = value.array
        if value.type == element:
            self.lines.append(f"memref.store {value}, {base}[] : {base.type}")
        else:
            self.lines.append(f"vector.transfer_write {value}, {self._whole(base)} : {value.type}, {base.type}")

    def mask(self, shape):
        if self.rng.random() < 0.4:
            return self.input(shape, "i1")
        bounds, type = [self.rng.randint(-1, size + 2) for size in shape], vector(shape, "i1")
        array = np.zeros(shape, bool)
        array[tuple(slice(max(bound, 0)) for bound in bounds)] = True
        return self.emit(f"vector.create_mask {self.indices(bounds)} : {type}", type, array)

    def maybe_mask(self, shape):
        return self.mask(shape) if self.rng.random() < 0.4 else None

    def under(self, mask, text, type, array):
        if mask is not None:
            text = f"vector.mask {mask} {{ {text} }} : {mask.type} -> {type}"
        return self.emit(text, type, array)

    def transposed(self, value, order, element):
        array = value.array.transpose(order)
        type = vector(array.shape, element)
        return self.emit(f"vector.transpose {value}, {order} : {value.type} to {type}", type, array)

    def broadcast(self, value, shape, element):
        type = vector(shape, element)
        return self.emit(
            f"vector.broadcast {value} : {value.type} to {type}", type, np.broadcast_to(value.array, shape)
        )

    def operand(self, shape, element):
        """A vector, which may come from a transpose or a broadcast."""
        choice = self.rng.random() if shape else 1
        if choice < 0.25:
            order = self.rng.sample(range(len(shape)), len(shape))
            source = self.operand([shape[order.index(dim)] for dim in range(len(shape))], element)
            return self.transposed(source, order, element)
        if choice < 0.45:
            small = [self.rng.choice([size, size, 1]) for size in shape[self.rng.randint(0, len(shape)) :]]
            return self.broadcast(self.input(small, element), shape, element)
        return self.input(shape, element)

    def __str__(self):
        body = "\n".join(self.lines)
        return f"func.func @{self.name}({', '.join(self.parameters)}) {{\n{body}\nreturn\n}}\n"


def transfer(f, *, is_plain=False):
    """`is_plain` keeps to contiguous, unmasked ones along the last dimensions."""
    rng, element = f.rng, f.rng.choice(list(ELEMENTS))
    is_read, rank = rng.random() < 0.5, rng.randint(1, 3)
    along = rng.sample(range(rank), rng.randint(1, rank))
    if is_plain or rng.random() < 0.4:
        along = list(range(rank - len(along), rank))
    elif is_read and rng.random() < 0.4:
        along = along[rng.randint(0, 1) :]
        along.insert(rng.randint(0, len(along)), None)
    shape, sizes = f.sizes(len(along)), f.sizes(rank, (1, 1, 2, 3, 4, 6))
    starts = [rng.choice([0, rng.randrange(size)]) for size in sizes]
    if rng.random() < 0.4:
        shape = [size if dim is None else sizes[dim] - starts[dim] for dim, size in zip(along, shape, strict=True)]
    if along[0] is not None and rng.random() < 0.1:
        starts[along[0]] = sizes[along[0]] + 1
    base = f.memref(sizes, element, is_plain=is_plain and rng.random() < 0.7)
    flags = [
        dim is None or (starts[dim] + size <= sizes[dim] and rng.random() < 0.8)
        for dim, size in zip(along, shape, strict=True)
    ]
    ordered = sorted(dim for dim in along if dim is not None)
    mask = None if is_plain else f.maybe_mask([shape[along.index(dim)] for dim in ordered] or [1])
    value = f.input([], element) if is_read else f.operand(shape, element)
    result = np.broadcast_to(value.array, shape).copy()
    for position in itertools.product(*map(range, shape)):
        moves = dict(zip(along, position, strict=True))
        at = tuple(start + moves.get(dim, 0) for dim, start in enumerate(starts))
        if all(map(int.__lt__, at, sizes)) and (mask is None or mask.array[tuple(map(moves.get, ordered)) or 0]):
            if is_read:
                result[position] = base.array[at]
            else:
                base.array[at] = result[position]
    place, type = f"{base}[{f.indices(starts)}]", vector(shape, element)
    outer = mask if rng.random() < 0.5 else None
    rest = f"{'' if mask is outer else f', {mask}'} {{in_bounds = {str(flags).lower()}, "
    rest += f"permutation_map = {affine_map(rank, along)}}}"
    if is_read:
        f.output(
            f.under(outer, f"vector.transfer_read {place}, {value}{rest} : {base.type}, {type}", type, result), element
        )
    else:
        text = f"vector.transfer_write {value}, {place}{rest} : {type}, {base.type}"
        f.lines.append(text if outer is None else f"vector.mask {outer} {{ {text} }} : {outer.type}")


def plain_transfer(f):
    transfer(f, is_plain=True)


def _reduced(function, factors, loops, acc, kept, extents, mask):
    result = acc.array.copy()
    for position in itertools.product(*map(range, extents)):
        if mask is None or mask.array[position]:
            terms = [
                factor.array[tuple(position[loop] for loop in own)] for factor, own in zip(factors, loops, strict=True)
            ]
            at = tuple(position[loop] for loop in kept)
            with np.errstate(over="ignore"):
                result[at] = function(result[at], np.prod(terms, dtype=result.dtype))
    return result


def contraction(f):
    rng, element = f.rng, f.rng.choice(list(KINDS))
    roles = list(rng.choice(["mnk", "mnk", "mk", "km", "nk", "k", "kk", "bmnk", "bk", "mnkk", "mmk"]))
    extents = f.sizes(len(roles), (1, 2, 3) if len(roles) > 3 else (1, 2, 3, 4, 8))
    if rng.random() < 0.2:
        extents = [1 if role == "k" else size for role, size in zip(roles, extents, strict=True)]
    loops = [[loop for loop, role in enumerate(roles) if role in own] for own in ("bmk", "bnk", "bmn")]
    for own in loops:
        rng.shuffle(own)
    narrow = "i8" if element == "i32" and rng.random() < 0.3 else element
    lhs, rhs, acc = (
        f.operand([extents[loop] for loop in own], type)
        for own, type in zip(loops, (narrow, narrow, element), strict=True)
    )
    kind, mask = rng.choice(["add", "add", *KINDS[element]]), f.maybe_mask(extents)
    iterators = ", ".join('"reduction"' if role == "k" else '"parallel"' for role in roles)
    maps = ", ".join(affine_map(len(roles), own) for own in loops)
    text = f"""vector.contract {{indexing_maps = [{maps}], iterator_types = [{iterators}], kind = #vector.kind<{kind}>}}
        {lhs}, {rhs}, {acc} : {lhs.type}, {rhs.type} into {acc.type}"""
    result = _reduced(KINDS[element][kind], [lhs, rhs], loops[:2], acc, loops[2], extents, mask)
    f.output(f.under(mask, text, acc.type, result), element)


def multi_reduction(f):
    rng, element = f.rng, f.rng.choice(list(KINDS))
    shape, kind = f.sizes(rng.randint(1, 3)), rng.choice(list(KINDS[element]))
    reduced = sorted(rng.sample(range(len(shape)), rng.randint(1, len(shape))))
    kept = [dim for dim in range(len(shape)) if dim not in reduced]
    source, acc, mask = f.operand(shape, element), f.input([shape[dim] for dim in kept], element), f.maybe_mask(shape)
    if rng.random() < 0.5:
        other = f.operand(shape, element)
        source = f.emit(
            f"arith.mul{element[0]} {source}, {other} : {other.type}", other.type, source.array * other.array
        )
    text = f"vector.multi_reduction <{kind}>, {source}, {acc} {reduced} : {source.type} to {acc.type}"
    result = _reduced(KINDS[element][kind], [source], [range(len(shape))], acc, kept, shape, mask)
    f.output(f.under(mask, text, acc.type, result), element)


def transposition(f):
    shape = f.rng.choice([[4, 4], [8, 8], [16, 16], [8, 1, 8], [4, 12], [12, 8], f.sizes(2), f.sizes(3), [2, 4, 8]])
    order = f.rng.choice([list(range(len(shape)))[::-1], f.rng.sample(range(len(shape)), len(shape))])
    value = f.transposed(f.input(shape, "i32"), order, "i32")
    f.output(f.emit(f"arith.addi {value}, {value} : {value.type}", value.type, value.array * 2), "i32")


def shape_cast(f):
    shapes = [[24], [2, 12], [6, 4], [2, 3, 4], [3, 2, 4], [4, 6], [1, 24], [24, 1], [2, 1, 12], [4, 3, 2], [3, 8]]
    source, shape = f.operand(f.rng.choice(shapes), "i32"), f.rng.choice(shapes)
    type = vector(shape, "i32")
    f.output(f.emit(f"vector.shape_cast {source} : {source.type} to {type}", type, source.array.reshape(shape)), "i32")


def strided_slices(f):
    shape = f.sizes(f.rng.randint(1, 3))
    sizes = [f.rng.choice([size, f.rng.randint(1, size)]) for size in shape]
    source, dest = f.operand(shape, "i32"), f.input([2, *shape], "i32")
    taken, put = ([f.rng.randint(0, whole - size) for whole, size in zip(shape, sizes, strict=True)] for _ in range(2))
    ones, type, result = [1] * len(shape), vector(sizes, "i32"), dest.array.copy()
    windows = [tuple(slice(at, at + size) for at, size in zip(origin, sizes, strict=True)) for origin in (taken, put)]
    result[1][windows[1]] = source.array[windows[0]]
    attributes = f"offsets = {taken}, sizes = {sizes}, strides = {ones}"
    part = f.emit(f"vector.extract_strided_slice {source} {{{attributes}}} : {source.type} to {type}")
    text = f"vector.insert_strided_slice {part}, {dest} {{offsets = {[1, *put]}, strides = {ones}}}"
    f.output(f.emit(f"{text} : {type} into {dest.type}", dest.type, result), "i32")


def moved_part(f):
    """An extraction and an insertion, at positions that may be known only at run time."""
    shape = f.sizes(f.rng.randint(1, 3))
    depth, whole = f.rng.randint(1, len(shape)), f.operand(shape, "i32")
    taken, put = (tuple(map(f.rng.randrange, shape[:depth])) for _ in range(2))
    type, result = vector(shape[depth:], "i32") if shape[depth:] else "i32", whole.array.copy()
    result[put] = whole.array[taken]
    part = f.emit(f"vector.extract {whole}[{f.indices(taken)}] : {type} from {whole.type}")
    text = f"vector.insert {part}, {whole}[{f.indices(put)}] : {type} into {whole.type}"
    f.output(f.emit(text, whole.type, result), "i32")


def scan(f):
    shape, is_inclusive = f.sizes(f.rng.randint(2, 3)), f.rng.random() < 0.5
    dim = f.rng.randrange(len(shape))
    source, initial = f.input(shape, "i32"), f.input(shape[:dim] + shape[dim + 1 :], "i32")
    shifted = np.concatenate([np.expand_dims(initial.array, dim), np.delete(source.array, -1, dim)], dim)
    result = np.cumsum(source.array if is_inclusive else shifted, dim)
    f.lines.append(f"""%all, %last = vector.scan <add>, {source}, {initial}
        {{inclusive = {str(is_inclusive).lower()}, reduction_dim = {dim}}} : {source.type}, {initial.type}""")
    f.output(Value("%all", source.type, result), "i32")
    f.output(Value("%last", initial.type, result.take(-1, dim)), "i32")


def interleaving(f):
    shape = f.sizes(f.rng.randint(1, 3))
    lhs, rhs, doubled = f.operand(shape, "i32"), f.input(shape, "i32"), [*shape[:-1], 2 * shape[-1]]
    type, array = vector(doubled, "i32"), np.stack([lhs.array, rhs.array], -1).reshape(doubled).astype(np.int32, "C")
    both = f.emit(f"vector.interleave {lhs}, {rhs} : {lhs.type} -> {type}")
    octets = vector(array.view(np.int8).shape, "i8")
    f.output(f.emit(f"vector.bitcast {both} : {type} to {octets}", octets, array.view(np.int8)), "i8")
    f.lines.append(f"%even, %odd = vector.deinterleave {both} : {type} -> {lhs.type}")
    f.output(Value("%odd", rhs.type, rhs.array), "i32")


def gather_and_scatter(f):
    shape, element = f.sizes(f.rng.randint(1, 2)), f.rng.choice(["f32", "i1"])
    source, target, mask = f.memref([2, 20], element), f.memref([20], element), f.mask(shape)
    picks = np.array(f.rng.sample(range(18), int(np.prod(shape)))).reshape(shape)
    others, type = f.input(shape, element), vector(shape, "i32")
    lanes = f.emit(f"arith.constant dense<{picks.tolist()}> : {type}")
    gathered = np.where(mask.array, source.array[1, 2 + picks], others.array)
    types = f"{type}, {mask.type}, {others.type}"
    text = f"vector.gather {source}[{f.indices([1, 2])}][{lanes}], {mask}, {others} : {source.type}, {types}"
    result = f.emit(f"{text} into {others.type}", others.type, gathered)
    f.output(result, element)
    f.lines.append(f"vector.scatter {target}[{f.index(1)}][{lanes}], {mask}, {result} : {target.type}, {types}")
    target.array[1 + picks[mask.array]] = gathered[mask.array]


def picked_elements(f):
    sources = [f.input([4], "i32") for _ in range(f.rng.randint(1, 5))]
    f.lines += [f"%e{number}:4 = vector.to_elements {source} : {source.type}" for number, source in enumerate(sources)]
    shape = f.rng.choice([[3], [9], [2, 3]])
    picks = [(f.rng.randrange(len(sources)), f.rng.randrange(4)) for _ in range(int(np.prod(shape)))]
    array, type = np.reshape([sources[number].array[lane] for number, lane in picks], shape), vector(shape, "i32")
    elements = ", ".join(f"%e{number}#{lane}" for number, lane in picks)
    f.output(f.emit(f"vector.from_elements {elements} : {type}", type, array), "i32")


def elementwise_chain(f):
    """Arithmetic on rearranged vectors, in a loop, of which all or a part is used."""
    shape = f.sizes(f.rng.randint(1, 3), (1, 1, 2, 3))
    order, small = f.rng.sample(range(len(shape)), len(shape)), shape[f.rng.randint(0, len(shape)) :]
    make = f.rng.choice(
        [
            lambda: f.transposed(f.input([shape[order.index(dim)] for dim in range(len(shape))], "i32"), order, "i32"),
            lambda: f.broadcast(f.input(small, "i32"), shape, "i32"),
            lambda: f.operand(shape, "i32"),
        ]
    )
    lhs, rhs, type = make(), make(), vector(shape, "i32")
    product, five = f.emit(f"arith.muli {lhs}, {rhs} : {type}"), f.emit(f"arith.constant dense<5> : {type}")
    value = f.emit(f"arith.subi {five}, {product} : {type}", type, 5 - lhs.array * rhs.array)
    if f.rng.random() < 0.4:
        header = f"scf.for %i = {f.index(0)} to {f.index(2)} step {f.index(1)} iter_args(%x = {value}) -> {type}"
        value = f.emit(f"{header} {{ %y = arith.addi %x, %x : {type}\nscf.yield %y : {type} }}", type, value.array * 4)
    if f.rng.random() < 0.4:
        at = tuple(map(f.rng.randrange, shape))
        value = f.emit(f"vector.extract {value}{list(at)} : i32 from {type}", "i32", value.array[at])
    f.output(value, "i32")


def loaded_part(f):
    """The memref changes between the load and the extraction."""
    base, row, lane = f.memref([4, 6], "i32", is_plain=True), f.rng.randrange(2), f.rng.randrange(4)
    position, wanted = f.indices([row, lane]), base.array[1 + row, 2 + lane]
    loaded = f.emit(f"vector.load {base}[{f.indices([1, 2])}] : {base.type}, vector<2x4xi32>")
    one = f.broadcast(f.input([], "i32"), [1], "i32")
    f.lines.append(f"vector.store {one}, {base}[{f.indices([1 + row, 2 + lane])}] : {base.type}, {one.type}")
    base.array[1 + row, 2 + lane] = one.array[0]
    f.output(f.emit(f"vector.extract {loaded}[{position}] : i32 from vector<2x4xi32>", "i32", wanted), "i32")


def narrow_integers(f):
    """Bytes become narrow lanes and those wide ones, and then the reverse."""
    width, is_signed = f.rng.choice([2, 3, 4, 4, 5, 6]), f.rng.random() < 0.5
    octets, narrow, wide = f.input([width], "i8"), vector([8], f"i{width}"), vector([8], "i32")
    bits = np.unpackbits(octets.array.view(np.uint8), bitorder="little").reshape(8, width).astype(np.int32)
    lanes = bits @ (1 << np.arange(width)) - is_signed * (bits[:, -1] << width)
    cast = f.emit(f"vector.bitcast {octets} : {octets.type} to {narrow}")
    f.output(f.emit(f"arith.ext{'us'[is_signed]}i {cast} : {narrow} to {wide}", wide, lanes), "i32")
    source = f.input([8], "i32")
    low = (source.array[:, None] >> np.arange(width) & 1).astype(np.uint8)
    cut, packed = f.emit(f"arith.trunci {source} : {wide} to {narrow}"), np.packbits(low, bitorder="little")
    f.output(f.emit(f"vector.bitcast {cut} : {narrow} to {octets.type}", octets.type, packed.view(np.int8)), "i8")


def reads_and_writes(f):
    """On two arguments that are the same array, and on a buffer of its own."""
    first = f.memref([6], "i32", is_plain=True)
    second = f.parameter(first.type, f.arguments[-1])
    f.expected[-1] = second.array = first.array
    own = f.emit(f"memref.alloca() : {first.type}", first.type, first.array.copy())
    f.lines.append(f"memref.copy {first}, {own} : {first.type} to {own.type}")
    starts = {start: f.emit(f"arith.constant {start} : index") for start in (0, 1, 4)}
    padding, type = f.emit("ub.poison : i32"), "vector<2xi32>"
    for _ in range(14):
        base, start = f.rng.choice([first, first, second, own, own]), f.rng.choice(list(starts))
        place = f"{base}[{starts[start]}]"
        if f.rng.random() < 0.4:
            text = f"vector.transfer_read {place}, {padding} : {base.type}, {type}"
            f.output(f.emit(text, type, base.array[start : start + 2].copy()), "i32")
            continue
        numbers, is_taken = f.random([2], "i32"), f.rng.random() < 0.9
        text = f"vector.transfer_write {f.emit(f'arith.constant dense<{numbers.tolist()}> : {type}')}, {place}"
        text += f" : {type}, {base.type}"
        f.lines.append(
            text if is_taken and f.rng.random() < 0.9 else f"scf.if {f.parameter('i1', is_taken)} {{ {text} }}"
        )
        if is_taken:
            base.array[start : start + 2] = numbers


def check(makers, count, *steps, first_seed=0):
    """Runs `count` functions of each maker after the steps: pipelines, functions on IR or groups of patterns.

    Returns whether the steps have changed anything that folding alone does not.
    """
    functions = []
    for maker, seed in itertools.product(makers, range(first_seed, first_seed + count)):
        functions.append(Function(f"{maker.__name__}_{seed}", seed))
        maker(functions[-1])
    with Context():
        module = Module.parse("".join(map(str, functions)))
        apply_patterns_and_fold_greedily(module, RewritePatternSet().freeze())
        before = str(module)
        for step in steps:
            if isinstance(step, str):
                PassManager.parse(f"builtin.module(func.func({step}))").run(module.operation)
            elif callable(step):
                step(module.operation)
            else:
                patterns = RewritePatternSet()
                patterns.extend(step)
                apply_patterns_and_fold_greedily(module, patterns.freeze())
                module.operation.verify()
        has_changed = str(module) != before
        compiled = compile_module(module, opt_level=1)
    for function in functions:
        getattr(compiled, function.name)(*function.arguments)
        for got, wanted in zip(function.arguments, function.expected, strict=True):
            np.testing.assert_array_equal(got, wanted, err_msg=str(function))
    return has_changed
