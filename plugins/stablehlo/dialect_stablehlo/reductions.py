"""Ops that apply a region to elements: reductions, sorting and mapping."""

from collections.abc import Sequence

from dialect_stablehlo.attribute_kinds import list_text, parse_integers
from dialect_stablehlo.base import reported
from dialect_stablehlo.constraints import I64Table, ScalarTensor, Tensor
from dialect_stablehlo.control_flow import RegionOp, ReturnOp, check_returns_predicate, returned_types
from dialect_stablehlo.elementwise import AddOp, AndOp, MaxOp, MinOp, MulOp, OrOp, XorOp
from dialect_stablehlo.shapes import (
    Shape,
    all_types_fit,
    bit_width,
    check_axes,
    check_identical_elements,
    check_shape,
    common_shape,
    element_of,
    elements_fit_loosely,
    expressed,
    is_quantized,
    require,
    shape_of,
    shapes_fit,
    static,
    tensor,
    types_fit,
    types_text,
    without,
)
from dialect_stablehlo.windows import window_positions
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, Operands, OperationState, OpParser, OpPrinter, Region, Result, Results
from dialecta.ir import BoolAttr, DenseI64ArrayAttr, InsertionPoint, IntegerType, ShapedType, Type, Value

_SAME_SHAPE = "expects all inputs to have compatible shapes"
_APPLICABLE = {kind.OPERATION_NAME: kind for kind in (AddOp, AndOp, MaxOp, MinOp, MulOp, OrOp, XorOp)}


def _is_promotable(element: Type, to: Type) -> bool:
    if isinstance(element, IntegerType) and isinstance(to, IntegerType):
        return element.width <= to.width
    if is_quantized(element) and is_quantized(to):
        return expressed(element) is expressed(to) and bit_width(element) <= bit_width(to)
    return elements_fit_loosely(element, to)


def check_reducer(region: Region, inputs: Sequence[Value], initial: Sequence[Value] = ()) -> list[Type]:
    """The region combines two elements of each input into one. Gives the element types in which it does so."""
    count, parameters, results = len(inputs), region.entry.arguments.types, returned_types(region)
    if len(parameters) != 2 * count:
        raise ValueError(f"Reduction-region must take {2 * count} parameters, but takes {len(parameters)} parameter(s)")
    if len(results) != count:
        raise ValueError(f"Reduction-region here must produce {count} tensors, but produces {len(results)} instead")
    for index, result in enumerate(results):
        element, other = element_of(result), parameters[count + index]
        if not (
            types_fit(result, parameters[index])
            and shapes_fit(shape_of(result), shape_of(other))
            and elements_fit_loosely(element, element_of(other))
        ):
            raise ValueError(
                f"The types of reduction-region's parameters at index {index} and {count + index} "
                f"differ from the corresponding result type: {types_text([parameters[index], other])} vs '{result}'"
            )
        for value in (inputs[index], *initial[index : index + 1]):
            if not _is_promotable(element_of(value), element):
                raise ValueError(
                    f"The element-type of reduction-region's result type at index {index} is expected to be "
                    f"promotable from '{element_of(value)}', but got '{element}'"
                )
        check_shape("the reduction-region's result", shape_of(initial[index]) if initial else [], result)
    return [element_of(result) for result in results]


class _Reduction(RegionOp, traits=[ext.SameVariadicOperandSize]):
    results_: Results[Tensor]
    inputs: Operands[Tensor]
    init_values: Operands[Tensor]
    body: Region = ext.region(blocks=1)

    def reduced_shape(self, shape: Shape) -> Shape:
        raise NotImplementedError

    @reported
    def verify_signature(self) -> None:
        require(self.inputs, "requires at least 1 input value")
        require(len(self.results) == len(self.inputs), "requires one result for each input")
        shape = self.reduced_shape(common_shape(self.inputs, _SAME_SHAPE))
        for result in self.results:
            check_shape("return type", shape, result)

    @ext.once_per_outline
    @reported
    def verify_region_invariants(self) -> None:
        elements = check_reducer(self.body, self.inputs, self.init_values)
        self.check_results(list(map(ShapedType.with_element_type, map(ShapedType, self.results.types), elements)))


class ReduceOp(_Reduction, name="reduce"):
    """Combines all elements along some dimensions."""

    dimensions: Attr[DenseI64ArrayAttr]

    def reduced_shape(self, shape: Shape) -> Shape:
        check_axes("dimensions", self.dimensions.values, len(shape))
        kept = without(shape, self.dimensions)
        for initial in self.init_values:
            remaining = iter(kept)
            require(
                all(any(map(dim.fits, remaining)) for dim in shape_of(initial)),
                "The shape of an init value must be made of dimensions of the result, in order",
            )
        return kept

    def applied_op_name(self) -> str | None:
        """If the body is just one commutative op on its arguments, the name of that op."""
        block = self.body.entry
        op, end = block.first_op, block.last_op
        if op is None or end is None or op.next_op is not end or op.OPERATION_NAME not in _APPLICABLE:
            return None
        scalar = tensor([], element_of(self.operands[0]))
        is_plain = (
            list(op.operands) == list(block.arguments)
            and list(end.operands) == list(op.results)
            and all(type == scalar for type in (*op.operands.types, *op.results.types))
            and not (op.discardable_attributes or end.discardable_attributes)
        )
        return op.OPERATION_NAME if is_plain else None

    @classmethod
    def parse_custom(cls, parser: OpParser, state: OperationState) -> None:
        inputs, initial = [], []
        while parser.accept("("):
            inputs.append(parser.parse_operand())
            parser.expect("init")
            parser.expect(":")
            initial.append(parser.parse_operand())
            parser.expect(")")
            parser.accept(",")
        applied = parser.parse_keyword() if parser.accept("applies") else None
        if applied is not None and (applied not in _APPLICABLE or len(inputs) != 1):
            raise parser.error(
                "expected the inner-op to be a commutative binary-op from the stablehlo dialect, "
                "with zero region, producing single result",
                state.position,
            )
        for token in ("across", "dimensions", "="):
            parser.expect(token)
        dimensions = DenseI64ArrayAttr.get(parse_integers(parser), parser.context)
        state.attributes = {**parser.parse_attribute_dict(), "dimensions": dimensions}
        parser.expect(":")
        start, signature = parser.position, parser.parse_function_type()
        state.operands, state.types = parser.resolve_all(inputs + initial, signature.inputs, start), signature.results
        if applied is None:
            state.regions = [_parse_reducer(parser)]
        else:
            element = parser.checked(start, element_of, signature.inputs[0])
            _add_applying_body(parser, state, applied, parser.checked(start, tensor, [], element))

    def print_custom(self, printer: OpPrinter) -> None:
        pairs = zip(self.inputs, self.init_values, strict=True)
        printer.write(", ".join([f"({printer.name(input)} init: {printer.name(first)})" for input, first in pairs]))
        applied = self.applied_op_name()
        printer.write(f"{f' applies {applied}' if applied else ''} across dimensions = {list_text(self.dimensions)}")
        printer.print_attribute_dict(self.discardable_attributes)
        printer.write(" : ")
        printer.print_functional_type(self)
        if applied is None:
            printer.print_newline()
            printer.write(" reducer")
            arguments, count = list(self.body.entry.arguments), len(self.inputs)
            for index in range(count):
                printer.write("(")
                printer.print_list(arguments[index::count], printer.print_argument)
                printer.write(") ")
            printer.write(" ")
            printer.print_region(self.body, entry_arguments=False)


def _parse_reducer(parser: OpParser) -> Region:
    """The text pairs the two arguments for each input. The block has all the first ones, then all the second."""
    parser.expect("reducer")
    firsts, seconds = [], []
    while parser.accept("("):
        firsts.append(parser.parse_argument(with_type=True))
        parser.expect(",")
        seconds.append(parser.parse_argument(with_type=True))
        parser.expect(")")
    return parser.parse_region(firsts + seconds)


def _add_applying_body(parser: OpParser, state: OperationState, name: str, scalar: Type) -> None:
    location, body = parser.location_at(state.position), Region(parser.context)
    block = body.blocks.append(scalar, scalar, arg_locs=[location, location])
    with InsertionPoint(block):
        op = _APPLICABLE[name](block.arguments[0], block.arguments[1], loc=location)
        end = ReturnOp([op.result], loc=location)
    state.regions, state.implied = [body], [*block.arguments, op, end]


class ReduceWindowOp(_Reduction, name="reduce_window"):
    """Combines the elements under each place of a sliding window."""

    window_dimensions: Attr[DenseI64ArrayAttr]
    window_strides: Attr[DenseI64ArrayAttr | None] = ext.attribute(default=None)
    base_dilations: Attr[DenseI64ArrayAttr | None] = ext.attribute(default=None)
    window_dilations: Attr[DenseI64ArrayAttr | None] = ext.attribute(default=None)
    padding: Attr[I64Table | None] = ext.attribute(default=None)

    def reduced_shape(self, shape: Shape) -> Shape:
        require(not any(map(shape_of, self.init_values)), "init_values must be scalars")
        window = static(self.window_dimensions)
        return window_positions(
            shape, window, self.window_strides, self.padding, self.base_dilations, self.window_dilations
        )


def _check_parameters(name: str, region: Region, inputs: Sequence[Value]) -> None:
    expected, actual = [tensor([], element_of(input)) for input in inputs], region.entry.arguments.types
    if not all_types_fit(expected, actual):
        raise ValueError(f"{name} must take {types_text(expected)}, but takes {types_text(actual) or 'nothing'}")


class SelectAndScatterOp(RegionOp, name="select_and_scatter"):
    """Selects an element under each place of a window, and combines an element of `source` into that spot."""

    result: Result[Tensor]
    operand: Operand[Tensor]
    source: Operand[Tensor]
    init_value: Operand[ScalarTensor]
    window_dimensions: Attr[DenseI64ArrayAttr | None] = ext.attribute(default=None)
    window_strides: Attr[DenseI64ArrayAttr | None] = ext.attribute(default=None)
    padding: Attr[I64Table | None] = ext.attribute(default=None)
    select: Region = ext.region(blocks=1)
    scatter: Region = ext.region(blocks=1)

    @reported
    def verify_region_invariants(self) -> None:
        _check_parameters("the select-region", self.select, [self.operand] * 2)
        check_returns_predicate("the select-region", self.select)
        (element,) = check_reducer(self.scatter, [self.source], [self.init_value])
        shape, window = shape_of(self.operand), static(self.window_dimensions or ())
        require(
            elements_fit_loosely(element_of(self.operand), element_of(self.source)),
            f"expects source to have the operand's element type, but got '{self.source.type}'",
        )
        check_shape("source", window_positions(shape, window, self.window_strides, self.padding), self.source)
        self.check_results([tensor(shape, element)])


class SortOp(RegionOp, name="sort"):
    """Sorts tensors together along a dimension. The comparator takes two elements of each in turn."""

    results_: Results[Tensor]
    inputs: Operands[Tensor]
    dimension: Attr[ext.I64Attr] = ext.attribute(default=-1, stored=False)
    is_stable: Attr[BoolAttr] = ext.attribute(default=False, stored=False)
    comparator: Region = ext.region(blocks=1)

    @reported
    def verify_region_invariants(self) -> None:
        require(self.inputs, "requires at least one input")
        rank, axis = len(common_shape([*self.inputs, *self.results], _SAME_SHAPE)), self.dimension.value
        require(-rank <= axis < rank, f"dimension attribute value must be in range [-{rank}, {rank}), but found {axis}")
        _check_parameters("the comparator", self.comparator, [input for input in self.inputs for _ in range(2)])
        check_returns_predicate("the comparator", self.comparator)
        self.check_results(self.operands.types)


class MapOp(RegionOp, name="map"):
    """Applies a region to the elements at each index."""

    result: Result[Tensor]
    inputs: Operands[Tensor]
    dimensions: Attr[DenseI64ArrayAttr]
    computation: Region = ext.region(blocks=1)

    @reported
    def verify_region_invariants(self) -> None:
        require(self.inputs, "requires at least one input")
        shape, results = common_shape(self.inputs, _SAME_SHAPE), returned_types(self.computation)
        _check_parameters("the computation", self.computation, self.inputs)
        for input, argument in zip(self.inputs, self.computation.entry.arguments, strict=True):
            check_identical_elements(input=input, argument=argument)
        require(len(results) == 1 and not shape_of(results[0]), "computation must return a single 0-rank tensor")
        require(
            list(self.dimensions) == list(range(len(shape))),
            f"requires every dimension, in increasing order, but got: {list_text(self.dimensions)}",
        )
        self.check_results([tensor(shape, element_of(results[0]))])
