"""Seeded programs of the kinds that front ends emit, whose shapes, maps and locations vary from op to op."""

import itertools
import random
from collections.abc import Callable, Sequence

_EXTENTS = (6, 10, 14, 20, 28, 36, 56, 72, 112, 144, 224, 320, 448)


class _Function:
    """A function that is being written. Its arguments are added as they are needed."""

    def __init__(self, choose: random.Random) -> None:
        self.choose, self.lines, self._arguments = choose, list[str](), list[str]()
        self._names = (f"%{number}" for number in itertools.count())

    def argument(self, type: str) -> str:
        self._arguments.append(f"%in{len(self._arguments)}: {type}")
        return f"%in{len(self._arguments) - 1}"

    def value(self, text: str) -> str:
        name = next(self._names)
        self.lines.append(f"{name} = {text}")
        return name

    def arithmetic(self, terms: Sequence[str], type: str) -> str:
        """Combines `terms` pairwise, as a tree."""
        pending = list(terms)
        while len(pending) > 1:
            op = self.choose.choice(["addf", "mulf", "subf", "addf", "minimumf"])
            pending = [*pending[2:], self.value(f"arith.{op} {pending[0]}, {pending[1]} : {type}")]
        return pending[0]

    def text(self, name: str, result: str = "", type: str = "") -> str:
        head = f"func.func {name}({', '.join(self._arguments)}) -> ({type}) {{"
        return "\n".join([head, *self.lines, f"return {result} : {type}" if result else "return", "}\n"])


def _functions(write: Callable[[_Function, str], str], ops: int) -> str:
    choose, texts = random.Random(1), list[str]()
    while ops > 0:
        function = _Function(choose)
        texts.append(write(function, f"@f{len(texts)}"))
        ops -= 2 + sum(line[0] not in "^}" for line in function.lines)
    return "".join(texts)


def _maps(loops: str, *results: str) -> str:
    return ", ".join([f"affine_map<({', '.join(loops)}) -> ({', '.join(each)})>" for each in results])


class _Layers:
    """Writes linalg ops on tensors or on memrefs. An array is a name and the loops that index it."""

    def __init__(self, function: _Function, container: str) -> None:
        self._function, self._container = function, container
        self.extents = {loop: function.choose.choice(_EXTENTS) for loop in "bij"}

    def type(self, loops: str) -> str:
        return f"{self._container}<{''.join([f'{self.extents[loop]}x' for loop in loops])}f32>"

    def weights(self, loops: str) -> tuple[str, str]:
        return self._function.argument(self.type(loops)), loops

    def _op(self, head: str, start: str, loops: str, region: str = "") -> str:
        text = f"linalg.{head} outs({start} : {self.type(loops)}) {region}"
        if self._container == "memref":
            self._function.lines.append(text)
            return start
        return self._function.value(text if region else f"{text}-> {self.type(loops)}")

    def _output(self, loops: str, is_accumulated: bool) -> str:
        maker = "memref.alloc" if self._container == "memref" else "tensor.empty"
        empty = self._function.value(f"{maker}() : {self.type(loops)}")
        if not is_accumulated:
            return empty
        return self._op(f"fill ins({self._function.value('arith.constant 0.0 : f32')} : f32)", empty, loops)

    def _inputs(self, arrays: Sequence[tuple[str, str]]) -> str:
        names, types = [name for name, _ in arrays], [self.type(loops) for _, loops in arrays]
        return f"ins({', '.join(names)} : {', '.join(types)})"

    def projection(self, name: str) -> str:
        self.extents["k"], self.extents["j"] = self.extents["j"], self._function.choose.choice(_EXTENTS)
        inputs = self._inputs([(name, "bik"), self.weights("bkj")])
        return self._op(f"batch_matmul {inputs}", self._output("bij", True), "bij")

    def generic(self, arrays: Sequence[tuple[str, str]], loops: str, activation: str = "") -> str:
        function, is_reduction = self._function, loops != "bij"
        kinds = ", ".join(['"parallel"' if loop in loops else '"reduction"' for loop in "bij"])
        traits = f"indexing_maps = [{_maps('bij', *[each for _, each in arrays], loops)}], iterator_types = [{kinds}]"
        name = self._op(f"generic {{{traits}}} {self._inputs(arrays)}", self._output(loops, is_reduction), loops, "{")
        elements = [f"%x{number}" for number in range(len(arrays) + 1)]
        function.lines.append(f"^body({', '.join([f'{element}: f32' for element in elements])}):")
        scale = function.value(f"arith.constant {function.choose.randrange(1, 999) / 64} : f32")
        value = function.arithmetic([scale, *elements[: len(arrays) + is_reduction]], "f32")
        value = function.value(f"math.{activation} {value} : f32") if activation else value
        function.lines.append(f"linalg.yield {value} : f32")
        function.lines.append("}" if self._container == "memref" else f"}} -> {self.type(loops)}")
        return name


def linalg(ops: int, container: str = "tensor") -> str:
    """Batched projections, each with a bias, and some with a gate or a normalization."""

    def write(function: _Function, name: str) -> str:
        layers, choose = _Layers(function, container), function.choose
        x, _ = layers.weights("bij")
        for _ in range(choose.randrange(3, 10)):
            x = layers.projection(x)
            biased = layers.generic([(x, "bij"), layers.weights("j")], "bij", choose.choice(["", "tanh", "erf"]))
            x = layers.generic([(x, "bij"), (biased, "bij")], "bij") if choose.random() < 0.3 else biased
            if choose.random() < 0.5:
                x = layers.generic([(x, "bij"), (layers.generic([(x, "bij")], "bi"), "bi")], "bij", "rsqrt")
        return function.text(name, x, layers.type("bij"))

    return _functions(write, ops)


def linalg_with_tiling_script(ops: int) -> str:
    handle = "!transform.any_op"
    handles = ", ".join([handle] * 4)
    return f"""module attributes {{transform.with_named_sequence}} {{
{linalg(ops)}
transform.named_sequence @__transform_main(%all: {handle} {{transform.readonly}}) {{
  %found = transform.structured.match ops{{["linalg.batch_matmul", "linalg.generic"]}} in %all : ({handle}) -> {handle}
  %tiled:4 = transform.structured.tile_using_for %found tile_sizes [1, 8, 32] : ({handle}) -> ({handles})
  transform.yield
}}
}}
"""


def affine(ops: int) -> str:
    """Image filters: each stage reads a window of an earlier image, perhaps at half the resolution."""

    def write(function: _Function, name: str) -> str:
        choose, element = function.choose, function.choose.choice(["f32", "f64"])
        height, width = choose.randrange(64, 1100), choose.randrange(64, 2000)
        type = f"memref<{height}x{width}x{element}>"
        images = [function.argument(type)]
        for _ in range(choose.randrange(2, 7)):
            radius, stride, source = choose.randrange(1, 4), choose.choice([1, 1, 2]), choose.choice(images)
            images.append(function.argument(type))
            for counter, extent in (("y", height), ("x", width)):
                function.lines.append(f"affine.for %{counter} = {radius} to {extent // stride - radius} {{")
            taps = [function.value(f"arith.constant {1 / choose.choice([2, 4, 8, 16])} : {element}")]
            for _ in range(choose.randrange(2, 8)):
                window = ", ".join([f"%{axis} * {stride} + {choose.randint(-radius, radius)}" for axis in "yx"])
                taps.append(function.value(f"affine.load {source}[{window}] : {type}"))
            function.lines.append(f"affine.store {function.arithmetic(taps, element)}, {images[-1]}[%y, %x] : {type}")
            function.lines += ["}", "}"]
        return function.text(name)

    return _functions(write, ops)


def vector(ops: int) -> str:
    """Unrolled kernels that add products to a tile, by contraction or by outer product, and then scale its rows."""

    def write(function: _Function, name: str) -> str:
        choose, value = function.choose, function.value
        rows, columns, depth = choose.choice([2, 3, 4, 6]), choose.choice([8, 16, 32, 64]), choose.choice([2, 4, 8])
        matrix = f"memref<{choose.choice(_EXTENTS) * 16}x{choose.choice(_EXTENTS) * 16}xf32>"
        tile, row, column = (f"vector<{shape}xf32>" for shape in (f"{rows}x{columns}", columns, rows))
        left, right, output, at = *[function.argument(matrix) for _ in range(3)], function.argument("index")
        padding, total = value("arith.constant 0.0 : f32"), value(f"arith.constant dense<0.0> : {tile}")
        kinds = '"parallel", "parallel", "reduction"'
        traits = f"{{indexing_maps = [{_maps('ijk', 'ik', 'kj', 'ij')}], iterator_types = [{kinds}]}}"
        for step in range(choose.randrange(3, 9)):
            k, is_contraction = value(f"arith.constant {step * depth} : index"), choose.random() < 0.6
            types = (
                [f"vector<{rows}x{depth}xf32>", f"vector<{depth}x{columns}xf32>"] if is_contraction else [column, row]
            )
            a = value(f"vector.transfer_read {left}[{at}, {k}], {padding} : {matrix}, {types[0]}")
            b = value(f"vector.transfer_read {right}[{k}, {at}], {padding} : {matrix}, {types[1]}")
            operands = f"{a}, {b}, {total} : {', '.join(types)}"
            total = value(
                f"vector.contract {traits} {operands} into {tile}"
                if is_contraction
                else f"vector.outerproduct {operands}"
            )
        for number in range(rows):
            line = value(f"vector.extract {total}[{number}] : {row} from {tile}")
            norm = value(f"vector.reduction <add>, {line} : {row} into f32")
            scaled = function.arithmetic([line, value(f"vector.broadcast {norm} : f32 to {row}")], row)
            place = value(f"arith.constant {number} : index")
            function.lines.append(f"vector.store {scaled}, {output}[{place}, {at}] : {matrix}, {row}")
        return function.text(name)

    return _functions(write, ops)


def located_calls(ops: int) -> str:
    """Integer code in which every op has a location of its own, and large functions call small private ones."""
    helpers, line_numbers = list[str](), itertools.count(1)

    def write(function: _Function, name: str) -> str:
        choose = function.choose
        is_helper = len(helpers) < 4 or choose.random() < 0.65
        values = [function.argument("i64") for _ in range(3)]
        for _ in range(choose.randrange(2, 10) if is_helper else choose.randrange(25, 50)):
            other = choose.choice(values)
            if not is_helper and choose.random() < 0.12:
                text = f"call {choose.choice(helpers[-10:])}({', '.join(values[-3:])}) : (i64, i64, i64) -> i64"
            else:
                if choose.random() < 0.35:
                    other = function.value(f"arith.constant {choose.randrange(2, 500)} : i64")
                text = f"arith.{choose.choice(['addi', 'subi', 'muli', 'ori', 'minsi'])} {values[-1]}, {other} : i64"
            values.append(function.value(text))
        file = f"lib/part{len(helpers) // 100}.c"
        function.lines = [
            f'{line} loc("{file}":{next(line_numbers)}:{choose.randrange(3, 60)})' for line in function.lines
        ]
        helpers.extend([name] * is_helper)
        return function.text("private " * is_helper + name, values[-1], "i64")

    return _functions(write, ops)
