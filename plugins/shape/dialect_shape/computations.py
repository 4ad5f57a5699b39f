"""The ops that make shapes and sizes."""

from collections.abc import Sequence
from typing import Annotated, Any

from dialect_shape.types import (
    Extents,
    ExtentsOrSize,
    Shape,
    ShapeOrSize,
    ShapeType,
    SizeOrIndex,
    SizeType,
    ValueShapeType,
    is_extent_tensor,
    may_hold_error,
)
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Constraint, Operand, Operands, Result
from dialecta.ir import (
    DYNAMIC,
    ArrayAttr,
    Context,
    DenseElementsAttr,
    DenseIntElementsAttr,
    IndexType,
    IntegerAttr,
    IntegerType,
    RankedTensorType,
    ShapedType,
    StringAttr,
    Type,
    shapes_are_compatible,
)

_BINARY = "$lhs `,` $rhs attr-dict `:` type($lhs) `,` type($rhs) `->` type($result)"
_value_shape = ext.instance_of(ValueShapeType, "value shape")
_ShapedValue = Annotated[Type, ext.shaped_of(ext.any_type) | _value_shape]


def _extent_tensor(count: int, context: Context) -> RankedTensorType:
    return RankedTensorType.get([count], IndexType.get(context))


def _extents_attribute(extents: Sequence[int], context: Context) -> DenseElementsAttr:
    words = [ext.to_unsigned(extent, 64) for extent in extents]
    return DenseElementsAttr.from_words(_extent_tensor(len(words), context), words)


_index_elements = Constraint(
    "index elements attribute",
    lambda given: isinstance(given, DenseIntElementsAttr) and isinstance(given.type.element_type, IndexType),
    convert=_extents_attribute,
)


class _PureOp(ext.Operation, dialect=Shape, traits=[ext.Pure]):
    pass


class _GivesSize(_PureOp):
    """Gives a size if an operand may hold an error, and otherwise an index or a size."""

    def infer_result_types(self) -> list[Type]:
        is_size = any(map(may_hold_error, self.operands.types))
        return [SizeType.get(context=self.context) if is_size else IndexType.get(self.context)]

    def are_compatible_result_types(self, inferred: Sequence[Type], actual: Sequence[Type]) -> bool:
        return True

    def verify_signature(self) -> None:
        _verify_propagation(self, SizeType)


def _verify_propagation(op: ext.Operation, kind: type[SizeType | ShapeType]) -> None:
    if any(map(may_hold_error, op.operands.types)) and not kind.isinstance(op.results[0].type):
        raise op.error(
            "if at least one of the operands can hold error values then the result must be of type "
            f"`{kind.mnemonic}` to propagate them"
        )


class _GivesShape(_PureOp):
    """Its result may be a shape, whatever tensor of extents is inferred."""

    def are_compatible_result_types(self, inferred: Sequence[Type], actual: Sequence[Type]) -> bool:
        return any(map(ShapeType.isinstance, [*inferred, *actual])) or shapes_are_compatible([*inferred, *actual])


class _Arithmetic(_GivesSize, format=_BINARY):
    result: Result[SizeOrIndex] = ext.result(infer_type=True)
    lhs: Operand[SizeOrIndex]
    rhs: Operand[SizeOrIndex]


class AddOp(_Arithmetic, name="add", traits=[ext.Commutative]):
    """The sum of two sizes."""


class MulOp(_Arithmetic, name="mul", traits=[ext.Commutative]):
    """The product of two sizes."""


class DivOp(_Arithmetic, name="div"):
    """The quotient of two sizes, rounded down."""


class _Extremum(_PureOp, traits=[ext.Commutative], format=_BINARY):
    result: Result[ShapeOrSize] = ext.result(infer_type=True)
    lhs: Operand[ShapeOrSize]
    rhs: Operand[ShapeOrSize]

    def infer_result_types(self) -> list[Type]:
        return [self.lhs.type if self.lhs.type == self.rhs.type else SizeType.get(context=self.context)]


class MaxOp(_Extremum, name="max"):
    """The greater of two sizes, or of each two extents."""


class MinOp(_Extremum, name="min"):
    """The lesser of two sizes, or of each two extents."""


class _FallibleOp(ext.Operation, dialect=Shape):
    """The field of its message is `error_`, since `error` is a method of every op."""

    def __init__(self, *arguments: Any, error: StringAttr | str | None = None, **keywords: Any) -> None:
        super().__init__(*arguments, **{"error_": error, **keywords})


class MeetOp(
    _FallibleOp,
    name="meet",
    traits=[ext.Commutative],
    format="$arg0 `,` $arg1 (`,` `error` `=` $error^)? attr-dict `:` type($arg0) `,` type($arg1) `->` type($result)",
):
    """All that either of two shapes or sizes tells, or an error if they disagree."""

    result: Result[ExtentsOrSize] = ext.result(infer_type=True)
    arg0: Operand[ExtentsOrSize]
    arg1: Operand[ExtentsOrSize]
    error_: Attr[StringAttr | None] = ext.attribute(default=None, kw_only=True)

    def infer_result_types(self) -> list[Type]:
        return [_meet(self.arg0.type, self.arg1.type)]

    def are_compatible_result_types(self, inferred: Sequence[Type], actual: Sequence[Type]) -> bool:
        try:
            _meet(*inferred, *actual)
        except ValueError:
            return False
        return True


def _meet(first: Type, second: Type) -> Type:
    if len({ShapeType.isinstance(type) or is_extent_tensor(type) for type in (first, second)}) > 1:
        raise ValueError("requires all sizes or shapes")
    if not (isinstance(first, RankedTensorType) and isinstance(second, RankedTensorType)):
        return first if may_hold_error(first) else second
    if not shapes_are_compatible([first, second]):
        raise ValueError("unequal shape cardinality")
    return first if first.has_static_shape else second


class ConstShapeOp(_GivesShape, name="const_shape", traits=[ext.ConstantLike]):
    """A shape whose extents are known."""

    result: Result[Extents] = ext.result(infer_type=True)
    shape: Attr[Annotated[DenseIntElementsAttr, _index_elements]]

    def infer_result_types(self) -> list[Type]:
        return [_extent_tensor(len(self.shape), self.context)]

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        state.attributes.update(parser.parse_attribute_dict())
        extents: Any = parser.parse_attribute()
        if not (isinstance(extents, ArrayAttr) and all(isinstance(extent, IntegerAttr) for extent in extents)):
            raise parser.error("expected a list of extents")
        state.attributes["shape"] = _extents_attribute([IntegerAttr(each).signed for each in extents], parser.context)
        parser.expect(":")
        state.types = [parser.parse_type()]

    def print_custom(self, printer: ext.OpPrinter) -> None:
        printer.write(" ")
        printer.print_attribute_dict(self.discardable_attributes)
        printer.print(f"{list(self.shape)} : ", self.result.type)


class ConstSizeOp(_PureOp, name="const_size", traits=[ext.ConstantLike], format="$value attr-dict"):
    """A size that is known."""

    result: Result[SizeType] = ext.result(infer_type=True)
    value: Attr[ext.IndexAttr]

    def result_names(self) -> list[str]:
        return [f"c{self.value.value}"]


class ShapeOfOp(_GivesShape, name="shape_of", format="$arg attr-dict `:` type($arg) `->` type($result)"):
    """The shape of a value."""

    result: Result[Extents] = ext.result(infer_type=True)
    arg: Operand[_ShapedValue]

    def infer_result_types(self) -> list[Type]:
        type = self.arg.type
        if not isinstance(type, ShapedType):
            return [ShapeType.get(context=self.context)]
        return [_extent_tensor(type.rank if type.has_rank else DYNAMIC, self.context)]

    def verify_signature(self) -> None:
        _verify_propagation(self, ShapeType)


class BroadcastOp(
    _FallibleOp,
    _PureOp,
    name="broadcast",
    traits=[ext.Commutative],
    format="$shapes attr-dict `:` type($shapes) `->` type($result)",
):
    """The shape to which all of these broadcast."""

    result: Result[Extents]
    shapes: Operands[Extents]
    error_: Attr[StringAttr | None] = ext.attribute(default=None, kw_only=True)

    def verify_signature(self) -> None:
        _verify_propagation(self, ShapeType)


class AnyOp(
    _PureOp, name="any", traits=[ext.Commutative], format="$inputs attr-dict `:` type($inputs) `->` type($result)"
):
    """Each extent from any of these shapes, which are known to be equal."""

    result: Result[Extents]
    inputs: Operands[Extents]


class ConcatOp(_PureOp, name="concat", format=_BINARY):
    """The extents of one shape, and then those of another."""

    result: Result[Extents]
    lhs: Operand[Extents]
    rhs: Operand[Extents]


class SplitAtOp(_PureOp, name="split_at"):
    """The extents before an index, and the rest."""

    head: Result[Extents]
    tail: Result[Extents]
    operand: Operand[Extents]
    index: Operand[SizeOrIndex]


class RankOp(_GivesSize, name="rank", format="$shape attr-dict `:` type($shape) `->` type($rank)"):
    """The number of extents."""

    rank: Result[SizeOrIndex] = ext.result(infer_type=True)
    shape: Operand[Extents]


class NumElementsOp(_GivesSize, name="num_elements", format="$shape attr-dict `:` type($shape) `->` type($result)"):
    """The product of the extents."""

    result: Result[SizeOrIndex] = ext.result(infer_type=True)
    shape: Operand[Extents]


class GetExtentOp(
    _GivesSize,
    name="get_extent",
    format="$shape `,` $dim attr-dict `:` type($shape) `,` type($dim) `->` type($extent)",
):
    """One extent of a shape."""

    extent: Result[SizeOrIndex] = ext.result(infer_type=True)
    shape: Operand[Extents]
    dim: Operand[SizeOrIndex]


class DimOp(
    _GivesSize, name="dim", format="$value `,` $index attr-dict `:` type($value) `,` type($index) `->` type($extent)"
):
    """One extent of a value's shape."""

    extent: Result[SizeOrIndex] = ext.result(infer_type=True)
    value: Operand[ShapedType]
    index: Operand[SizeOrIndex]

    def verify_signature(self) -> None:
        """Its result may be an index even where its operand is a size."""


class FromExtentsOp(_PureOp, name="from_extents", format="$extents attr-dict `:` type($extents)"):
    """The shape with these extents."""

    shape: Result[ShapeType] = ext.result(infer_type=True)
    extents: Operands[SizeOrIndex]


class FromExtentTensorOp(_PureOp, name="from_extent_tensor", format="$input attr-dict `:` type($input)"):
    """A tensor of extents as a shape."""

    result: Result[ShapeType] = ext.result(infer_type=True)
    input: Operand[Annotated[Type, Constraint("1D tensor of index values", is_extent_tensor)]]


class ToExtentTensorOp(_PureOp, name="to_extent_tensor", format="$input attr-dict `:` type($input) `->` type($result)"):
    """A shape as a tensor of extents. It must not be an error."""

    result: Result[Annotated[Type, ext.tensor_of(ext.index)]]
    input: Operand[Extents]


class IndexToSizeOp(_PureOp, name="index_to_size", format="$arg attr-dict"):
    """An index as a size."""

    result: Result[SizeType] = ext.result(infer_type=True)
    arg: Operand[IndexType]


class SizeToIndexOp(_PureOp, name="size_to_index", format="$arg attr-dict `:` type($arg)"):
    """A size as an index. It must not be an error."""

    result: Result[IndexType] = ext.result(infer_type=True)
    arg: Operand[SizeOrIndex]


def _lists_integers(type: Type) -> bool:
    return (
        isinstance(type, RankedTensorType) and type.rank == 1 and isinstance(type.element_type, IntegerType | IndexType)
    )


class ValueAsShapeOp(_PureOp, name="value_as_shape", format="$arg attr-dict `:` type($arg) `->` type($result)"):
    """The shape whose extents are the elements of a value."""

    result: Result[Extents]
    arg: Operand[Annotated[Type, Constraint("1D tensor of integer or index values", _lists_integers) | _value_shape]]


class WithOp(_PureOp, name="with_shape", format="operands attr-dict `:` type($operand) `,` type($shape)"):
    """Pairs a value with a shape."""

    result: Result[ValueShapeType] = ext.result(infer_type=True)
    operand: Operand[_ShapedValue]
    shape: Operand[Extents]


class ValueOfOp(_PureOp, name="value_of", format="$arg attr-dict `:` type($result)"):
    """The value of such a pair."""

    result: Result[ShapedType]
    arg: Operand[ValueShapeType]


class DebugPrintOp(ext.Operation, dialect=Shape, name="debug_print"):
    """Prints a shape or a size, and passes it on."""

    output: Result[ShapeOrSize]
    input: Operand[ShapeOrSize]
