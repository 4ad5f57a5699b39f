"""The linalg dialect. Importing this registers its casters."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from dialect_linalg import *
from dialect_linalg.classification import (
    ContractionDims as ContractionDimensions,
    ConvolutionDims as ConvolutionDimensions,
    contraction_body,
    contraction_dims,
    contraction_dims_of,
    convolution_dims,
)
from dialect_linalg.generalization import generalize
from dialect_linalg.indexing import element_of, loops_in, maps_attribute
from dialect_linalg.scalars import are_multiply_and_add
from dialect_linalg.values import tensor_types
from dialecta.dialects import ext
from dialecta.dialects.ext import ValueLike, Where, export, function_builder, op_builder, value_builder
from dialecta.dialects.linalg.opdsl import lang
from dialecta.ir import AffineMap, ArrayAttr, InsertionPoint, Location, Operation, Type

_Dialect = Linalg
Linalg.register_casters()

_Body = Callable[..., Any]


def _results_or_op(op: Operation) -> Any:
    return op.results[0] if len(op.results) == 1 else op.results or op


def fill_builtin_region(op: Operation) -> None:
    """Gives a named op, made with its class, the body that its name stands for."""
    named: Any = StructuredOp.of(op)
    if not isinstance(named, NamedOp | TransposeOp | BroadcastOp):
        raise TypeError(f"'{op.OPERATION_NAME}' is not a named linalg op")
    if named.region.is_empty:
        named.build_body()


def get_indexing_maps(op: Operation) -> ArrayAttr | None:
    """None for an op that is not structured."""
    structured = StructuredOp.of(op)
    return None if structured is None else maps_attribute(structured.maps(), op.context)


def isa_contraction_op(op: Operation) -> bool:
    """Whether the op adds up products of its two inputs, which it indexes by loops alone."""
    structured = StructuredOp.of(op)
    if structured is None or infer_contraction_dimensions(op) is None:
        return False
    with op.context.running_definitions("cannot classify the op"):
        body = contraction_body(structured)
        is_projected = all(each.is_projected_permutation for each in structured.maps())
        is_reduction = IteratorType.reduction in structured.iterators()
        return is_projected and is_reduction and body is not None and are_multiply_and_add(*body)


def infer_contraction_dimensions(op: Operation) -> ContractionDimensions | None:
    """The loops of a structured op with two inputs and one output, by their parts in a contraction."""
    structured = StructuredOp.of(op)
    return None if structured is None else contraction_dims(structured)


def infer_contraction_dimensions_from_maps(indexing_maps: Sequence[AffineMap]) -> ContractionDimensions | None:
    """The same from three maps. The loops that the last one lacks are the reductions."""
    if len(indexing_maps) != 3 or not indexing_maps[2].is_projected_permutation:
        return None
    out = indexing_maps[2]
    reduced = set(range(out.n_dims)).difference(*[loops_in(expr) for expr in out.results])
    return contraction_dims_of(indexing_maps, reduced)


def isa_convolution_op(op: Operation) -> bool:
    """Whether a window slides over the first of the op's two inputs."""
    return infer_convolution_dimensions(op) is not None


def infer_convolution_dimensions(op: Operation) -> ConvolutionDimensions | None:
    """The loops of a convolution or a pooling by their parts, with its strides and dilations."""
    structured = StructuredOp.of(op)
    return None if structured is None else convolution_dims(structured)


def _named_builder(kind: type[NamedOp], **defaults: Any) -> Callable[..., Any]:
    def build(*ins: ValueLike, outs: Iterable[ValueLike], emit_generic: bool = False, **keywords: Any) -> Any:
        op = kind.complete(ins, outs, **defaults | keywords)
        return _results_or_op(generalize(op) if emit_generic else op)

    build.__name__ = build.__qualname__ = kind.OPERATION_NAME.partition(".")[2]
    build.__doc__ = kind.__doc__
    return build


batch_matmul = _named_builder(BatchMatmulOp)
batch_reduce_matmul = _named_builder(BatchReduceMatmulOp)
contract = _named_builder(ContractOp)
copy = _named_builder(CopyOp, cast=TypeFn.cast_signed)
elementwise = _named_builder(ElementwiseOp)
fill = _named_builder(FillOp)
matmul = _named_builder(MatmulOp)

index = value_builder(IndexOp)
softmax = function_builder(SoftmaxOp)
winograd_filter_transform = value_builder(WinogradFilterTransformOp)
winograd_input_transform = value_builder(WinogradInputTransformOp)
winograd_output_transform = value_builder(WinogradOutputTransformOp)
yield_ = op_builder(YieldOp)


def _only(outs: Iterable[ValueLike]) -> ValueLike:
    outputs = ext.as_values(outs)
    if len(outputs) != 1:
        raise ValueError(f"expected one output, but got {len(outputs)}")
    return outputs[0]


def transpose(
    input: ValueLike, *, outs: Iterable[ValueLike], permutation: Any, loc: Location | None = None, ip: Where = None
) -> TransposeOp:
    """Builds a `linalg.transpose` with its body."""
    return TransposeOp.complete(input, _only(outs), permutation, loc=loc, ip=ip)


def broadcast(
    input: ValueLike, *, outs: Iterable[ValueLike], dimensions: Any, loc: Location | None = None, ip: Where = None
) -> BroadcastOp:
    """Builds a `linalg.broadcast` with its body. `dimensions` are those that the output adds."""
    return BroadcastOp.complete(input, _only(outs), dimensions, loc=loc, ip=ip)


def pack(source: ValueLike, dest: ValueLike, inner_dims_pos: Any, inner_tiles: Iterable[Any], **keywords: Any) -> Any:
    """The tiles are numbers or values. The keywords are `padding_value` and `outer_dims_perm`."""
    static, dynamic = ext.split_indices(inner_tiles)
    return PackOp(source, dest, inner_dims_pos, dynamic, static, **keywords).result


def unpack(source: ValueLike, dest: ValueLike, inner_dims_pos: Any, inner_tiles: Iterable[Any], **keywords: Any) -> Any:
    """The tiles are numbers or values. The keyword is `outer_dims_perm`."""
    static, dynamic = ext.split_indices(inner_tiles)
    return UnPackOp(source, dest, inner_dims_pos, dynamic, static, **keywords).result


def _body_decorator(op: StructuredOp) -> Callable[[_Body], Any]:
    def decorate(body: _Body) -> Any:
        types = [element_of(type) for type in op.operands.types]
        block = op.regions[0].blocks.append(*types, arg_locs=[op.location] * len(types))
        with InsertionPoint(block):
            returned = body(*block.arguments)
            if not (block.last_op and block.last_op.is_terminator):
                single = isinstance(returned, ValueLike) and not isinstance(returned, Sequence)
                YieldOp([returned] if single else returned or (), loc=op.location)
        return _results_or_op(op)

    return decorate


def generic(
    inputs: Iterable[ValueLike], outputs: Iterable[ValueLike], indexing_maps: Any, iterator_types: Any, **keywords: Any
) -> Callable[[_Body], Any]:
    """Decorates the body, which takes an element of each operand and returns what to yield. Gives the op's results."""
    inits = ext.as_values(outputs)
    return _body_decorator(GenericOp(tensor_types(inits), inputs, inits, indexing_maps, iterator_types, **keywords))


def map(
    result: Iterable[Type], inputs: Iterable[ValueLike], init: ValueLike, **keywords: Any
) -> Callable[[_Body], Any]:
    """Decorates the body, as `generic` does."""
    return _body_decorator(MapOp(result, inputs, init, **keywords))


def reduce(
    result: Iterable[Type], inputs: Iterable[ValueLike], inits: Iterable[ValueLike], dimensions: Any, **keywords: Any
) -> Callable[[_Body], Any]:
    """Decorates the body, as `generic` does."""
    return _body_decorator(ReduceOp(result, inputs, inits, dimensions, **keywords))


_from_table = {**TABLE_OPS, **{op.OPERATION_NAME.partition(".")[2]: _named_builder(op) for op in TABLE_OPS.values()}}
globals().update(_from_table)

if TYPE_CHECKING:

    def __getattr__(name: str) -> Any: ...


export(
    __name__,
    "dialect_linalg",
    ["ContractionDimensions", "ConvolutionDimensions", "NamedOp", "StructuredOp"],
    also=[lang],
)
