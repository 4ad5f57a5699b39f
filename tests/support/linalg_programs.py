"""Seeded random programs of linalg and tensor ops on small tensors of integers."""

import math
import random
from typing import NamedTuple

import numpy as np


def listed(items):
    return ", ".join(map(str, items))


class Tensor(NamedTuple):
    """`shown` has "?" for each size that the type hides."""

    name: str
    shape: tuple
    shown: tuple

    @property
    def type(self):
        return f"tensor<{''.join([f'{size}x' for size in self.shown])}i64>"


def typed(tensors):
    return f"{listed([x.name for x in tensors])} : {listed([x.type for x in tensors])}"


class Program:
    """Mostly a chain, with some values used twice. `kinds` names the methods that add a step."""

    def __init__(self, seed, kinds):
        self.random, self.lines, self.parameters, self.arguments = random.Random(seed), [], [], []
        self.hiding = self.random.choice([0, 0, 0.4])
        self.pool = [self.argument([self.random.choice([1, 2, 3, 4]) for _ in range(self.random.randint(1, 3))])]
        for _ in range(self.random.randint(2, 6)):
            source = self.random.choice(self.pool[-self.random.choice([1, 1, 1, 2]) :])
            if math.prod(source.shape) <= 64:
                self.pool.append(getattr(self, self.random.choice(kinds))(source))
        results = [self.pool[-1], *self.random.sample(self.pool, self.chance(0.3))]
        head = f"func.func @main({listed(self.parameters)}) -> ({listed([x.type for x in results])}) {{"
        self.text = "\n".join([head, *self.lines, f"return {typed(results)}", "}"])

    def chance(self, probability=0.5):
        return self.random.random() < probability

    def shuffled(self, items):
        return self.random.sample(list(items), len(items))

    def emit(self, text):
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}"

    def shaped(self, shape, shown=None):
        return Tensor("", tuple(shape), tuple(shown or ["?" if self.chance(self.hiding) else size for size in shape]))

    def sizes(self, tensor):
        pairs = zip(tensor.shape, tensor.shown, strict=True)
        return [self.emit(f"arith.constant {size} : index") if shown == "?" else size for size, shown in pairs]

    def define(self, tensor, text):
        return tensor._replace(name=self.emit(text))

    def argument(self, shape, shown=None):
        tensor = self.shaped(shape, shown)._replace(name=f"%a{len(self.arguments)}")
        self.parameters.append(f"{tensor.name}: {tensor.type}")
        self.arguments.append(np.reshape([self.random.randint(-9, 9) for _ in range(math.prod(shape))], shape))
        return tensor

    def empty(self, shape, shown=None):
        tensor = self.shaped(shape, shown)
        return self.define(
            tensor, f"tensor.empty({listed([x for x in self.sizes(tensor) if isinstance(x, str)])}) : {tensor.type}"
        )

    def scalar(self):
        return self.emit(f"arith.constant {self.random.randint(2, 9)} : i64")

    def tensor(self, shape):
        """An earlier tensor, a constant, a fill or an argument."""
        earlier, static = [x for x in self.pool if x.shape == tuple(shape)], self.shaped(shape, shape)
        if earlier and self.chance(0.7):
            return self.random.choice(earlier)
        if self.chance(0.3):
            values = np.arange(math.prod(shape)).reshape(shape).tolist() if self.chance() else 7
            return self.define(static, f"arith.constant dense<{values}> : {static.type}")
        if self.chance(0.3):
            init = self.empty(shape)
            return self.define(init, f"linalg.fill ins({self.scalar()} : i64) outs({typed([init])}) -> {init.type}")
        return self.argument(shape)

    def generic(self, source):
        sizes, subscript = [], []
        for size in source.shape:
            loop, how = f"d{len(sizes)}", self.random.choice(["loop"] * 12 + ["constant", "window", "reversed"])
            sizes += {"constant": [], "window": [max(size - 1, 1), self.random.randint(1, min(size, 2))]}.get(
                how, [size]
            )
            exprs = {"constant": size - 1, "window": f"{loop} + d{len(sizes) - 1}", "reversed": f"{size - 1} - {loop}"}
            subscript.append(exprs.get(how, loop))
        sizes += [self.random.choice([1, 2])] * self.chance(0.2)
        loops = self.shuffled(range(len(sizes))) if self.chance() else list(range(len(sizes)))
        kept = [loop for loop in loops if self.chance(0.9)]
        is_sized = all(loop in kept or f"d{loop}" in subscript for loop in loops)
        others = [[loop for loop in self.shuffled(loops) if self.chance(0.8)] for _ in range(self.random.randrange(3))]
        others += [loops] * (not is_sized)
        inputs = [source, *[self.tensor([sizes[loop] for loop in word]) for word in others]]
        reads_init, count = len(kept) < len(loops) or self.chance(0.2), 1 + self.chance(0.15)
        new = self.tensor if reads_init or self.chance(0.3) else self.empty
        outputs = [new([sizes[loop] for loop in kept]) for _ in range(count)]
        words = [subscript, *[[f"d{loop}" for loop in word] for word in [*others, *[kept] * count]]]
        dims = listed([f"d{loop}" for loop in range(len(loops))])
        maps = [f"affine_map<({dims}) -> ({listed(word)})>" for word in words]
        kinds = ['"parallel"' if loop in kept else '"reduction"' for loop in range(len(loops))]
        name = self.emit(
            f"linalg.generic {{indexing_maps = [{listed(maps)}], iterator_types = [{listed(kinds)}]}} "
            f"ins({typed(inputs)}) outs({typed(outputs)}) {{"
        )
        self.lines[-1] = self.lines[-1].replace(" =", f":{count} =", 1)
        self.lines.append(f"^bb0({listed([f'%x{number}: i64' for number in range(len(words))])}):")
        terms = [f"%x{number}" for number in range(1, len(inputs)) if self.chance(0.9)]
        if loops and self.chance(0.3):
            index = self.emit(f"linalg.index {self.random.choice(loops)} : index")
            terms.append(self.emit(f"arith.index_cast {index} : index to i64"))
        value, yielded = "%x0", []
        for term in terms:
            value = self.emit(f"arith.{self.random.choice(['addi', 'subi', 'muli'])} {value}, {term} : i64")
        for number in range(count):
            yielded.append(self.emit(f"arith.addi {value}, %x{len(inputs) + number} : i64") if reads_init else value)
            value = "%x0"
        self.lines.append(f"linalg.yield {listed(yielded)} : {listed(['i64'] * count)}")
        self.lines.append(f"}} -> ({listed([x.type for x in outputs])})")
        number = self.random.randrange(count)
        return outputs[number]._replace(name=f"{name}#{number}")

    def arith(self, source):
        return self.define(
            source, f"arith.subi {source.name}, {self.argument(source.shape, source.shown).name} : {source.type}"
        )

    def transpose(self, source):
        order = self.shuffled(range(len(source.shape)))
        init = self.empty([source.shape[dim] for dim in order], [source.shown[dim] for dim in order])
        return self.define(init, f"linalg.transpose ins({typed([source])}) outs({typed([init])}) permutation = {order}")

    def broadcast(self, source):
        at = self.random.randint(0, len(source.shape))
        init = self.empty(*[[*sizes[:at], 2, *sizes[at:]] for sizes in source[1:]])
        return self.define(init, f"linalg.broadcast ins({typed([source])}) outs({typed([init])}) dimensions = [{at}]")

    def collapse(self, source):
        if (rank := len(source.shape)) < 2:
            return source
        at = self.random.randrange(rank - 1)
        groups = [[dim, dim + 1] if dim == at else [dim] for dim in range(rank) if dim != at + 1]
        shape = [math.prod([source.shape[dim] for dim in group]) for group in groups]
        shown = [
            "?" if "?" in [source.shown[d] for d in group] else size for size, group in zip(shape, groups, strict=True)
        ]
        new = self.shaped(shape, shown)
        return self.define(new, f"tensor.collapse_shape {source.name} {groups} : {source.type} into {new.type}")

    def expand(self, source):
        if not source.shape:
            return source
        at = self.random.randrange(len(source.shape))
        size = source.shape[at]
        inner = self.random.choice([factor for factor in (1, 2, 3) if not size % factor])
        new = self.shaped(*[[*x[:at], "?" if x[at] == "?" else size // inner, inner, *x[at + 1 :]] for x in source[1:]])
        groups = [[dim, dim + 1] if dim == at else [dim] for dim in range(len(new.shape)) if dim != at + 1]
        sizes = listed(self.sizes(new))
        return self.define(
            new, f"tensor.expand_shape {source.name} {groups} output_shape [{sizes}] : {source.type} into {new.type}"
        )

    def extract(self, source):
        steps = [2 if size > 2 and self.chance(0.2) else 1 for size in source.shape]
        room = [-(-size // step) for size, step in zip(source.shape, steps, strict=True)]
        part = self.shaped([self.random.choice([size, self.random.randint(1, size)]) for size in room])
        starts = [self.random.randint(0, most - size) for most, size in zip(room, part.shape, strict=True)]
        window = f"{starts} [{listed(self.sizes(part))}] {steps}"
        if part.shown[:1] == (1,) and self.chance():
            part = Tensor("", part.shape[1:], part.shown[1:])
        return self.define(part, f"tensor.extract_slice {source.name}{window} : {source.type} to {part.type}")

    def insert(self, source):
        starts, unit = [self.chance(0.2) + 0 for _ in source.shape], [1] * self.chance(0.4)
        whole = self.argument([*unit, *map(sum, zip(starts, source.shape, strict=True))])
        window = f"{[0] * len(unit) + starts} [{listed(unit + self.sizes(source))}] {[1] * len(whole.shape)}"
        return self.define(
            whole, f"tensor.insert_slice {source.name} into {whole.name}{window} : {source.type} into {whole.type}"
        )

    def pad(self, source):
        low, high = [[self.chance(odds) + 0 for _ in source.shape] for odds in (0.15, 0.4)]
        shape = list(map(sum, zip(low, source.shape, high, strict=True)))
        new = self.shaped(
            shape, ["?" if shown == "?" else size for size, shown in zip(shape, source.shown, strict=True)]
        )
        counters, value = listed([f"%i{dim}: index" for dim in range(len(shape))]), self.scalar()
        body = (
            "%e = arith.index_cast %i0 : index to i64 tensor.yield %e"
            if shape and self.chance(0.2)
            else f"tensor.yield {value}"
        )
        return self.define(
            new,
            f"tensor.pad {source.name} low{low} high{high} {{ ^bb0({counters}): {body} : i64 }} : {source.type} to {new.type}",
        )

    def concat(self, source):
        if not source.shape:
            return source
        dim = self.random.randrange(len(source.shape))
        parts = self.shuffled([source, self.tensor([*source.shape[:dim], 2, *source.shape[dim + 1 :]])])
        new = self.shaped([size + 2 * (at == dim) for at, size in enumerate(source.shape)])
        names, types = typed(parts).split(" : ")
        return self.define(new, f"tensor.concat dim({dim}) {names} : ({types}) -> {new.type}")

    def layout(self, rank):
        tiled = self.shuffled(range(rank))[: self.random.randint(1, 2)]
        return self.shuffled(range(rank)) if self.chance() else list(range(rank)), tiled

    def relayout(self, name, source, dest, order, tiled, packed, padding=""):
        tiles = listed(self.sizes(Tensor("", packed.shape[len(order) :], packed.shown[len(order) :])))
        layout = f"outer_dims_perm = {order} inner_dims_pos = {tiled} inner_tiles = [{tiles}]"
        return self.define(
            dest, f"linalg.{name} {source.name} {padding} {layout} into {dest.name} : {source.type} -> {dest.type}"
        )

    def pack(self, source):
        if not source.shape:
            return source
        order, tiled = self.layout(len(source.shape))
        tiles = {dim: self.random.choice([1, 2, 3, 4, source.shape[dim]]) for dim in tiled}
        dest = self.empty([*[-(-source.shape[dim] // tiles.get(dim, 1)) for dim in order], *tiles.values()])
        is_padded = self.hiding or any(source.shape[dim] % tile for dim, tile in tiles.items())
        padding = f"padding_value({self.scalar()} : i64)" * bool(is_padded or self.chance(0.2))
        return self.relayout("pack", source, dest, order, tiled, dest, padding)

    def unpack(self, source):
        if (rank := -(-len(source.shape) // 2)) == len(source.shape):
            return source
        order, tiled = self.shuffled(range(rank)), self.shuffled(range(rank))[: len(source.shape) - rank]
        tiles = dict(zip(tiled, source.shape[rank:], strict=True))
        spare = {dim: self.random.choice([0, tile - 1]) for dim, tile in tiles.items()}
        dest = self.empty(
            [source.shape[order.index(dim)] * tiles.get(dim, 1) - spare.get(dim, 0) for dim in range(rank)]
        )
        return self.relayout("unpack", source, dest, order, tiled, source)
