"""Runs a function on tensors and memrefs, element by element. What is undefined raises, or is `None`."""

import itertools
import math
import operator

import numpy as np

from dialect_linalg import StructuredOp
from dialecta.dialects.ext import merge_indices
from dialecta.ir import DYNAMIC, AffineBinaryExpr, AffineConstantExpr, AffineDimExpr, DenseElementsAttr, ShapedType

SCALAR = {
    **dict.fromkeys(["addi", "addf"], operator.add),
    **dict.fromkeys(["subi", "subf"], operator.sub),
    **dict.fromkeys(["muli", "mulf"], operator.mul),
    **dict.fromkeys(["maxsi", "maximumf"], max),
    **dict.fromkeys(["index_cast", "cast"], lambda x: x),
    "divsi": operator.floordiv,
    "remsi": operator.mod,
    "divf": operator.truediv,
    "xori": operator.xor,
    "exp": math.exp,
    "maxnumf": lambda x, y: float(np.fmax(x, y)),
}
AFFINE = {"Add": operator.add, "Mul": operator.mul, "Mod": operator.mod, "FloorDiv": operator.floordiv}


def evaluate(map, values):
    def value_of(expr):
        if isinstance(expr, AffineBinaryExpr):
            return AFFINE[type(expr).__name__[6:-4]](value_of(expr.lhs), value_of(expr.rhs))
        if isinstance(expr, AffineConstantExpr):
            return expr.value
        return values[expr.position + (0 if isinstance(expr, AffineDimExpr) else map.n_dims)]

    return tuple([value_of(expr) for expr in map.results])


def at(array, position):
    assert all(0 <= index < size for index, size in zip(position, array.shape, strict=True))
    return tuple(position)


def packed_positions(op, shape, tiles):
    """For each element of the unpacked tensor, its position there and in the packed one."""
    for point in np.ndindex(*shape):
        outer = [index // tiles.get(dim, 1) for dim, index in enumerate(point)]
        outer = [outer[dim] for dim in op.outer_permutation] or outer
        yield point, (*outer, *[point[dim] % tile for dim, tile in tiles.items()])


class Interpreter(dict):
    """Maps each value to a number or to an array of objects."""

    def run(self, block, arguments):
        self.update(zip(block.arguments, arguments, strict=True))
        for op in list(block)[:-1]:
            made = self.execute(op, *[self[value] for value in op.operands])
            for result, value in zip(op.results, made if isinstance(made, list) else [made], strict=False):
                if isinstance(result.type, ShapedType):
                    assert all(a in (DYNAMIC, b) for a, b in zip(result.type.shape, value.shape, strict=True)), op
                self[result] = value
        return [self[value] for value in block.terminator.operands]

    def numbers(self, indices):
        return [index if isinstance(index, int) else self[index] for index in indices]

    def window(self, op, array):
        ranges = [range(a, a + n * step, step) for a, n, step in zip(*map(self.numbers, op.slice), strict=True)]
        at(array, [part[-1] for part in ranges])
        return (*[slice(part.start, part.stop, part.step) for part in ranges], ...)

    def structured(self, op, operands):
        maps, sizes = op.maps(), {}
        for map, array in zip(maps, operands, strict=True):
            for expr, size in zip(map.results, np.shape(array), strict=True):
                assert not isinstance(expr, AffineDimExpr) or sizes.setdefault(expr.position, size) == size, op
        count = op.init_positions.start
        arrays = [np.asarray(x, object) for x in operands[:count]] + [
            x.copy() if op.results else x for x in operands[count:]
        ]
        for self.point in np.ndindex(*[sizes[loop] for loop in sorted(sizes)]):
            places = [(array, at(array, evaluate(map, self.point))) for array, map in zip(arrays, maps, strict=True)]
            yielded = self.run(op.body, [array[position] for array, position in places])
            for (array, position), value in zip(places[count:], yielded, strict=True):
                array[position] = value
        return arrays[count:]

    def generated(self, op, shape):
        array = np.empty(shape, object)
        for point in np.ndindex(*shape):
            array[point] = self.run(op.regions[0].entry, point)[0]
        return array

    def loop(self, op, ranges, carried=()):
        for point in itertools.product(*ranges):
            carried = self.run(op.regions[0].entry, [*point, *carried])
        return list(carried)

    def execute(self, op, *x):
        if isinstance(op, StructuredOp):
            return self.structured(op, x)
        match op.OPERATION_NAME.replace("memref.", "tensor."):
            case "arith.constant" if isinstance(op.value, DenseElementsAttr):
                return np.array([item.value for item in op.value.elements()], object).reshape(op.result.type.shape)
            case "arith.constant":
                return op.value.value
            case "linalg.index":
                return self.point[op.dim.value]
            case "affine.apply":
                return evaluate(op.map.value, x)[0]
            case "affine.linearize_index":
                return int(np.ravel_multi_index(x[: len(op.multi_index)], self.numbers(op.padded_basis)))
            case "scf.for":
                return self.loop(op, [range(*x[:3])], x[3:])
            case "scf.parallel":
                count = len(x) // 3
                return self.loop(op, [reversed(range(*x[loop::count])) for loop in range(count)])
            case "affine.for":
                return self.loop(op, [range(*evaluate(op.upperBoundMap.value, x))])
            case "tensor.empty" | "tensor.alloc":
                return np.full(merge_indices(op.result.type.shape, x), None)
            case "tensor.dim":
                return x[0].shape[x[1]]
            case "tensor.extract" | "tensor.load" | "affine.load":
                return x[0][at(x[0], evaluate(op.map.value, x[1:]) if "map" in op.attributes else x[1:])]
            case "tensor.insert" | "tensor.store" | "affine.store":
                array = x[1].copy() if op.results else x[1]
                array[at(array, evaluate(op.map.value, x[2:]) if "map" in op.attributes else x[2:])] = x[0]
                return array
            case "tensor.collapse_shape":
                return x[0].reshape([math.prod([x[0].shape[dim] for dim in group]) for group in op.groups])
            case "tensor.expand_shape":
                sizes = self.numbers(op.mixed_output_shape)
                assert tuple([math.prod([sizes[dim] for dim in group]) for group in op.groups]) == x[0].shape
                return x[0].reshape(sizes)
            case "tensor.extract_slice":
                part = x[0][self.window(op, x[0])]
                return part.reshape([part.shape[dim] for dim in op.kept_dims])
            case "tensor.insert_slice":
                array = x[1].copy()
                array[self.window(op, array)] = x[0].reshape(self.numbers(op.mixed_sizes))
                return array
            case "tensor.concat":
                return np.concatenate(x, op.dim.value)
            case "tensor.generate":
                return self.generated(op, self.numbers(op.mixed_sizes))
            case "tensor.pad":
                low = self.numbers(op.mixed_low)
                array = self.generated(op, np.add(low, x[0].shape) + self.numbers(op.mixed_high))
                array[tuple(map(slice, low, np.add(low, x[0].shape)))] = x[0]
                return array
            case "linalg.pack" | "linalg.unpack":
                tiles = dict(zip(op.tiled_dimensions, self.numbers(op.tiles), strict=True))
                is_pack = op.OPERATION_NAME == "linalg.pack"
                array = np.full(x[1].shape, self.get(op.padding_value) if is_pack else None, object)
                for pair in packed_positions(op, x[not is_pack].shape, tiles):
                    array[pair[is_pack]] = x[0][pair[not is_pack]]
                return array
            case "vector.transfer_read" | "vector.transfer_write":
                array, vector = self[op.base].copy(), self.get(op.operands[0]) if op.init_positions else None
                lanes = np.empty(op.vector_type.shape, object)
                for lane in np.ndindex(*lanes.shape):
                    steps = dict(zip(op.base_dims, lane, strict=True))
                    position = at(array, [self[index] + steps.get(dim, 0) for dim, index in enumerate(op.indices)])
                    lanes[lane] = array[position] = array[position] if vector is None else vector[lane]
                return lanes if vector is None else array
            case name:
                function = SCALAR[name.partition(".")[2]]
                if isinstance(x[0], np.ndarray) and not name.endswith(".cast"):
                    return np.frompyfunc(function, len(x), 1)(*x)
                return function(*x)


def interpret(function, arguments):
    """The results, and then the arguments as the function leaves them, as lists."""
    copies = [np.array(x, object) if isinstance(x, np.ndarray) else x for x in arguments]
    results = Interpreter().run(function.regions[0].entry, copies)
    return [np.asarray(x).tolist() for x in (*results, *copies)]
