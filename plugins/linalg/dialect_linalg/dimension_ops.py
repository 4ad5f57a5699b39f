"""`map`, `reduce`, `transpose` and `broadcast`: structured ops whose maps follow from a list of dimensions."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar, Self, cast

from dialect_arith import FastMathFlags, FastMathFlagsAttr
from dialect_linalg.enums import IteratorType
from dialect_linalg.indexing import element_of, inverse, is_permutation, permuted, projection, shape_of
from dialect_linalg.structured import StructuredOp, YieldOp
from dialect_linalg.syntax import numbers_text, parse_ins_and_outs, print_attributes, print_ins_and_outs
from dialect_linalg.values import new_like, sizes_of, tensor_types
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, Operands, Results
from dialecta.ir import (
    AffineMap,
    Attribute,
    BlockArgument,
    DenseI64ArrayAttr,
    InsertionPoint,
    Location,
    Operation,
    Region,
    ShapedType,
    TensorType,
    Value,
)

TensorOrMemRef = Annotated[ShapedType, ext.memref_of(ext.any_type) | ext.ranked_tensor_of(ext.any_type)]
AnyTensor = Annotated[TensorType, ext.tensor_of(ext.any_type)]


class _DimensionOp(StructuredOp):
    """The syntax has no result types. A list of dimensions, if the op has one, follows the outputs."""

    result_name: ClassVar[str]
    list_name: ClassVar[str | None] = None

    def result_names(self) -> Sequence[str]:
        return [self.result_name] if self.results else []

    def iterators(self) -> list[IteratorType]:
        return [IteratorType.parallel] * len(shape_of(self.operands[-1].type))

    @classmethod
    def _parse_head(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        state.types = tensor_types(parse_ins_and_outs(parser, state)[1])
        if cls.list_name is not None:
            parser.expect(cls.list_name)
            parser.expect("=")
            numbers = parser.parse_list(parser.parse_integer, "[]")
            state.attributes[cls.list_name] = DenseI64ArrayAttr.get(numbers, parser.context)
        state.attributes.update(parser.parse_attribute_dict())

    def _print_head(self, printer: ext.OpPrinter) -> None:
        print_ins_and_outs(printer, self)
        if self.list_name is not None:
            numbers = DenseI64ArrayAttr(self.attributes[self.list_name]).values
            printer.write(f" {self.list_name} = [{numbers_text(numbers)}] ")
        print_attributes(printer, self, [self.list_name or ""])


class _OpWithBody(_DimensionOp):
    """A body of one op, applied to the arguments in the usual order, is written as `{ arith.addf }`."""

    @staticmethod
    def _usual_operands(arguments: Sequence[Value]) -> list[Value]:
        raise NotImplementedError

    def argument_names(self, region: Region) -> Mapping[BlockArgument, str]:
        inputs, arguments = self.init_positions.start, () if region.is_empty else region.entry.arguments
        return {argument: "in" if argument.arg_number < inputs else "init" for argument in arguments}

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        short_form = None
        if parser.accept("{"):
            short_form = parser.position, parser.parse_keyword(), parser.parse_attribute_dict()
            parser.expect("}")
        cls._parse_head(parser, state)
        if short_form is None:
            arguments = parser.parse_list(lambda: parser.parse_argument(with_type=True, with_attributes=True), "()")
            state.regions.append(parser.parse_region(arguments))
        else:
            state.regions.append(cls._expand_short_form(parser, state, *short_form))

    @classmethod
    def _expand_short_form(
        cls, parser: ext.OpParser, state: ext.OperationState, start: int, name: str, attributes: dict[str, Attribute]
    ) -> Region:
        context, region = parser.context, Region(parser.context)
        if not state.operands:
            return region
        if not (context.is_registered_operation(name) or context.allow_unregistered_dialects):
            raise parser.error(f"names '{name}', which is not a known op", start)
        types = [element_of(operand.type) for operand in state.operands]
        block = region.blocks.append(*types, arg_locs=[Location.unknown(context)] * len(types))
        with InsertionPoint(block), parser.location_at(state.position):
            YieldOp(Operation.create(name, types[-1:], cls._usual_operands(block.arguments), attributes).results)
        return region

    def _single_op(self) -> Operation | None:
        op, end = self.body.operations[0], self.body.terminator
        if op.next_op is not end or op.regions or end.attributes or list(end.operands) != list(op.results):
            return None
        is_usual = len(op.results) == 1 and list(op.operands) == self._usual_operands(self.body.arguments)
        return op if is_usual and op.operands else None

    def print_custom(self, printer: ext.OpPrinter) -> None:
        if (op := self._single_op()) is not None:
            attributes = dict(op.attributes.items())
            if attributes.get("fastmath") == FastMathFlagsAttr.get(FastMathFlags.none, self.context):
                del attributes["fastmath"]
            printer.write(f" {{ {op.OPERATION_NAME}{printer.capture(printer.print_attribute_dict, attributes)} }}")
        self._print_head(printer)
        if op is None:
            printer.indent()
            printer.print_newline()
            printer.write(f"({printer.capture(printer.print_list, self.body.arguments, printer.print_argument)}) ")
            printer.print_region(self.regions[0], entry_arguments=False)
            printer.dedent()


class MapOp(_OpWithBody, name="map"):
    """Applies its body to the elements of inputs that have the shape of the output."""

    result_name = "mapped"
    result: Results[AnyTensor]  # type: ignore[assignment]
    inputs: Operands[TensorOrMemRef]
    init: Operand[TensorOrMemRef]
    mapper: Region = ext.region(blocks=1)

    @staticmethod
    def _usual_operands(arguments: Sequence[Value]) -> list[Value]:
        return list(arguments[:-1])

    def maps(self) -> list[AffineMap]:
        return [AffineMap.get_identity(self.init.type.rank, self.context)] * len(self.operands)

    def verify_definition(self) -> None:
        for value in self.inputs:
            if value.type.shape != self.init.type.shape:
                raise self.error(
                    f"expected shape of input ({numbers_text(value.type.shape)}) "
                    f"to match shape of output ({numbers_text(self.init.type.shape)})"
                )

    @ext.once_per_outline
    def verify_invariants(self) -> None:
        arguments = self.body.arguments
        if len(arguments) != len(self.operands):
            raise self.error(
                "expects number of operands to match the arity of mapper, "
                f"but got: {len(self.operands)} and {len(arguments)}"
            )
        for value, argument in zip(self.inputs, arguments, strict=False):
            if value.type.element_type != argument.type:
                raise self.error(
                    f"expected element type of input '{value.type.element_type}' to match bbArg type '{argument.type}'"
                )


_increasing = ext.Constraint(
    "i64 dense array attribute should be in increasing order",
    lambda array: isinstance(array, DenseI64ArrayAttr) and all(a < b for a, b in itertools.pairwise(array)),
    convert=DenseI64ArrayAttr.get,
)


class ReduceOp(_OpWithBody, name="reduce", traits=[ext.SameVariadicOperandSize]):
    """Combines the elements of each input along some dimensions, into its init."""

    result_name, list_name = "reduced", "dimensions"
    result: Results[AnyTensor]  # type: ignore[assignment]
    inputs: Operands[TensorOrMemRef]
    inits: Operands[TensorOrMemRef]
    dimensions: Attr[Annotated[DenseI64ArrayAttr, _increasing]]
    combiner: Region = ext.region(blocks=1)

    @staticmethod
    def _usual_operands(arguments: Sequence[Value]) -> list[Value]:
        return [arguments[-1], *arguments[:-1]]

    @property
    def init_positions(self) -> range:
        return range(len(self.inputs), len(self.operands))

    def iterators(self) -> list[IteratorType]:
        return [IteratorType(loop in self.dimensions.values) for loop in range(self.inputs[0].type.rank)]

    def maps(self) -> list[AffineMap]:
        rank, count = self.inputs[0].type.rank, len(self.inputs)
        kept = projection(rank, [loop for loop in range(rank) if loop not in self.dimensions.values], self.context)
        return [AffineMap.get_identity(rank, self.context)] * count + [kept] * count

    def verify_definition(self) -> None:
        if not self.inputs:
            raise self.error("expected at least one input")
        for noun, values in (("input", self.inputs), ("output", self.inits)):
            for number, value in enumerate(values):
                if value.type.shape != values[0].type.shape:
                    raise self.error(
                        f"expects all {noun}s to have the same shapes. Shape at {noun}-index {number} "
                        f"is not equal to the shape at {noun}-index 0."
                    )
        shape, init, dimensions = self.inputs[0].type.shape, self.inits[0].type.shape, self.dimensions.values
        if not all(0 <= dimension < len(shape) for dimension in dimensions):
            raise self.error(f"dimensions for reduction should be in the range [0, {len(shape) - 1}].")
        kept = [size for dimension, size in enumerate(shape) if dimension not in dimensions]
        if len(kept) != len(init):
            raise self.error(
                f"number of dimensions after reduction {len(kept)} doesn't match the init rank {len(init)}"
            )
        if kept != init:
            raise self.error(f"init dimensions {init} doesn't match input dimensions after reduction {kept}")

    @ext.once_per_outline
    def verify_invariants(self) -> None:
        if len(self.body.arguments) != len(self.operands):
            raise self.error("mismatching number of operands and block arguments")
        for value, argument in zip(self.operands, self.body.arguments, strict=True):
            if element_of(value.type) != argument.type:
                noun = "output" if argument.arg_number in self.init_positions else "input"
                raise self.error(
                    f"{noun} element type '{element_of(value.type)}' "
                    f"does not match corresponding block argument type '{argument.type}'"
                )


def _add_copying_body(region: Region, operands: Sequence[Value], location: Location) -> None:
    types, locations = [element_of(value.type) for value in operands], [value.location for value in operands]
    block = region.blocks.append(*types, arg_locs=locations)
    YieldOp(block.arguments[:1], loc=location, ip=InsertionPoint(block))


class _Rearrangement(_DimensionOp):
    """Moves elements and computes nothing. The builder leaves the body to `build_body`."""

    prints_from_signature = True

    result: Results[AnyTensor]  # type: ignore[assignment]
    input: Operand[TensorOrMemRef]
    init: Operand[TensorOrMemRef]
    region: Region = ext.region(blocks=1)

    @classmethod
    def complete(cls, input: ext.ValueLike, init: ext.ValueLike, numbers: Any, **placement: Any) -> Self:
        """Builds the op with its result type and its body."""
        op = cast(Any, cls)(tensor_types([ext.as_value(init)]), input, init, numbers, **placement)
        op.build_body()
        return cast(Self, op)

    def build_body(self) -> None:
        _add_copying_body(self.region, self.operands, self.location)

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        cls._parse_head(parser, state)
        state.regions.append(Region(parser.context))
        _add_copying_body(state.regions[0], state.operands, parser.location_at(state.position))

    def print_custom(self, printer: ext.OpPrinter) -> None:
        self._print_head(printer)

    def input_loops(self) -> list[int]:
        """The dimension of the output that each dimension of the input becomes."""
        raise NotImplementedError

    def maps(self) -> list[AffineMap]:
        rank = self.init.type.rank
        return [projection(rank, loops, self.context) for loops in (self.input_loops(), range(rank))]


class TransposeOp(_Rearrangement, name="transpose"):
    """Dimension `i` of the result is dimension `permutation[i]` of the input."""

    result_name, list_name = "transposed", "permutation"
    permutation: Attr[DenseI64ArrayAttr]

    def input_loops(self) -> list[int]:
        return inverse(self.permutation.values)

    def verify_definition(self) -> None:
        permutation, source, target = self.permutation.values, self.input.type.shape, self.init.type.shape
        if not is_permutation(permutation):
            raise self.error("permutation is not valid")
        if len(source) != len(target):
            raise self.error(f"input rank {len(source)} does not match init rank {len(target)}")
        if len(permutation) != len(source):
            raise self.error(f"size of permutation {len(permutation)} does not match the argument rank {len(source)}")
        for dimension, (size, origin) in enumerate(zip(target, permutation, strict=True)):
            if size != source[origin]:
                raise self.error(
                    f"dim(result, {dimension}) = {size} "
                    f"doesn't match dim(input, permutation[{dimension}]) = {source[origin]}"
                )

    def fold(self) -> ext.Folded:
        """transpose(x, identity) → x"""
        is_identity = list(self.permutation) == sorted(self.permutation)
        return self.input if is_identity and self.results.types == [self.input.type] else None


def transposed(value: Value, permutation: Sequence[int]) -> Value:
    """Builds the transposition of a tensor or a memref, in a new one."""
    init = new_like(value, permuted(sizes_of(value), permutation))
    return next(iter(TransposeOp.complete(value, init, permutation).results), init)


class BroadcastOp(_Rearrangement, name="broadcast"):
    """Repeats the input along the `dimensions` that the output adds to it."""

    result_name, list_name = "broadcasted", "dimensions"
    dimensions: Attr[DenseI64ArrayAttr]

    def input_loops(self) -> list[int]:
        return [loop for loop in range(self.init.type.rank) if loop not in self.dimensions.values]

    def verify_definition(self) -> None:
        added, source, target = self.dimensions.values, self.input.type.shape, self.init.type.shape
        if len(source) + len(added) != len(target):
            raise self.error(
                f"input rank plus added dimensions does not match init rank. input rank: {len(source)}, "
                f"dimensions size: {len(added)}, init rank: {len(target)}"
            )
        for number, dimension in enumerate(added):
            if not 0 <= dimension < len(target):
                raise self.error(
                    f"dimension {number} is out of range. expected range: [0, {len(target) - 1}], got: {dimension}"
                )
        for dimension, (size, loop) in enumerate(zip(source, self.input_loops(), strict=False)):
            if size != target[loop]:
                raise self.error(
                    f"input dim {dimension} should match init dim {loop}. input: {size}, init: {target[loop]}"
                )
