"""The forms in which VHLO stores an op's attributes: none is left out, and records are taken apart."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import dialect_stablehlo as hlo
from dialecta.ir import (
    ArrayAttr,
    Attribute,
    BoolAttr,
    DenseArrayAttr,
    DenseElementsAttr,
    DenseIntElementsAttr,
    DictAttr,
    FlatSymbolRefAttr,
    IntegerAttr,
    IntegerType,
    NoneType,
    RankedTensorType,
    StringAttr,
    TypeAttr,
    UnitAttr,
)

Attributes = Mapping[str, Attribute]
_LONGEST_SPLAT = 256  # a splat takes no room in a file, but does as a list


def i64(number: int) -> Attribute:
    return IntegerAttr.get(IntegerType.get_signless(64), number)


def tensor(numbers: Sequence[int], shape: Sequence[int] | None = None, width: int = 64) -> Attribute:
    type = RankedTensorType.get(shape or [len(numbers)], IntegerType.get_signless(width))
    return DenseElementsAttr.from_words(type, numbers)


def _numbers(stored: Attribute) -> list[int]:
    elements = DenseIntElementsAttr(stored)
    if elements.is_splat and elements.type.num_elements > _LONGEST_SPLAT:
        raise ValueError(f"a list of dimensions repeats one number more than {_LONGEST_SPLAT} times")
    return list(elements)


def _array(stored: Attribute) -> Attribute:
    return DenseArrayAttr.from_words(IntegerType(DenseIntElementsAttr(stored).type.element_type), _numbers(stored))


def _symbol(stored: Attribute) -> Attribute:
    return FlatSymbolRefAttr.get(StringAttr(stored).value)


class Form:
    """One attribute, stored under its own name.

    `default` makes what is stored for one that the op lacks, from the op's attributes. `is_default` knows such a value,
    where it is not enough to compare the two. `decode` undoes what storing does, which turns a symbol into a string and
    an array of numbers into a tensor.
    """

    def __init__(
        self,
        default: Callable[[Attributes], Attribute] | None = None,
        is_default: Callable[[Any], bool] | None = None,
        decode: Callable[[Any], Attribute] = lambda stored: stored,
        encode: Callable[[Any], Attribute] = lambda value: value,
        name: str | None = None,
    ) -> None:
        self._default, self._decode, self._encode, self._name = default, decode, encode, name
        self._is_default = is_default or (lambda stored: default is not None and stored == default({}))

    def names(self, key: str) -> Sequence[str]:
        """Those under which the attribute `key` is stored."""
        return [self._name or key]

    def store(self, key: str, attributes: Attributes) -> Sequence[Attribute]:
        """A value for each of the names."""
        if key in attributes:
            return [self._encode(attributes[key])]
        if self._default is None:
            raise ValueError(f"the attribute '{key}' is needed")
        return [self._default(attributes)]

    def restore(self, values: Sequence[Attribute | None]) -> Attribute | None:
        """A value is None if the stored op is too old to have it."""
        (stored,) = values
        return None if stored is None or self._is_default(stored) else self._decode(stored)


class Fields(Form):
    """A record with each parameter as an attribute. One that the op lacks is stored as `none` throughout."""

    def __init__(self, kind: Any, names: str, **parameters: str) -> None:
        """`parameters` has those that are stored under another name."""
        self._kind, self._names = kind, names.split()
        self._parameters = [parameters.get(name, name) for name in self._names]

    def names(self, key: str) -> Sequence[str]:
        return self._names

    def store(self, key: str, attributes: Attributes) -> Sequence[Attribute]:
        if key not in attributes:
            return [TypeAttr.get(NoneType.get())] * len(self._names)
        record = self._kind(attributes[key])
        return [self._attribute(getattr(record, parameter)) for parameter in self._parameters]

    def restore(self, values: Sequence[Attribute | None]) -> Attribute | None:
        present = {name: value for name, value in zip(self._parameters, values, strict=True) if value is not None}
        if all(value == TypeAttr.get(NoneType.get()) for value in present.values()):
            return None
        return self._kind.get(**{name: self._plain(value) for name, value in present.items()})  # type: ignore[no-any-return]

    @staticmethod
    def _attribute(value: Any) -> Attribute:
        if isinstance(value, int):
            return BoolAttr.get(value) if isinstance(value, bool) else i64(value)
        return tensor(value) if isinstance(value, tuple) else TypeAttr.get(value)

    @staticmethod
    def _plain(stored: Attribute) -> Any:
        return stored.value if isinstance(stored, IntegerAttr | TypeAttr) else _numbers(stored)


def _window_rank(attributes: Attributes) -> int:
    if "dimension_numbers" in attributes:
        return len(hlo.ConvDimensionNumbers(attributes["dimension_numbers"]).input_spatial_dimensions)
    return len(DenseArrayAttr(attributes["window_dimensions"]))


def _is_all(number: int) -> Callable[[Attribute], bool]:
    return lambda stored: isinstance(stored, DenseIntElementsAttr) and stored.is_splat and stored.words[0] == number


def _is_empty(stored: Attribute) -> bool:
    if isinstance(stored, StringAttr):
        return not stored.value
    return isinstance(stored, ArrayAttr | DictAttr | DenseElementsAttr) and not stored


def _is_zero(stored: Attribute) -> bool:
    return isinstance(stored, IntegerAttr) and not stored.value


def _no_backend_config(attributes: Attributes) -> Attribute:
    is_typed = "api_version" in attributes and IntegerAttr(attributes["api_version"]).value == 4
    return DictAttr.get() if is_typed else StringAttr.get("")


PLAIN, ARRAY, SYMBOL = Form(), Form(decode=_array), Form(decode=_symbol)
FALSE = Form(lambda _: BoolAttr.get(False))
FLAG = Form(lambda _: BoolAttr.get(False), decode=lambda _: UnitAttr.get(), encode=lambda _: BoolAttr.get(True))
ZERO, LAST = Form(lambda _: i64(0), _is_zero), Form(lambda _: i64(-1))
NO_TEXT, NO_ITEMS = Form(lambda _: StringAttr.get("")), Form(lambda _: ArrayAttr.get([]))
NO_ENTRIES, NO_CONFIG = Form(lambda _: DictAttr.get()), Form(_no_backend_config, _is_empty)
NO_NUMBERS, NO_PAIRS = Form(lambda _: tensor([]), _is_empty, _array), Form(lambda _: tensor([]), _is_empty)
NO_SYMBOLS = Form(lambda _: ArrayAttr.get([]), decode=lambda names: ArrayAttr.get(map(_symbol, ArrayAttr(names))))
ONES = Form(lambda op: tensor([1] * _window_rank(op)), _is_all(1), _array)
NO_REVERSAL = Form(lambda op: tensor([0] * _window_rank(op), width=1), _is_all(0), _array)
NO_PADDING = Form(lambda op: tensor([0] * 2 * _window_rank(op), [_window_rank(op), 2]), _is_all(0))
NO_ORDER = Form(lambda _: hlo.ComparisonTypeAttr.get("NOTYPE"))
ACCURACY = Form(lambda _: hlo.ResultAccuracyAttr.get(mode="DEFAULT"))
PRECISIONS = Form(
    lambda _: ArrayAttr.get([hlo.PrecisionAttr.get("DEFAULT")] * 2),
    lambda stored: all(item == hlo.PrecisionAttr.get("DEFAULT") for item in ArrayAttr(stored)),
)
API_VERSION = Form(lambda _: IntegerAttr.get(IntegerType.get_signless(32), 1))
CHANNEL_ID = Form(
    lambda _: i64(0),
    _is_zero,
    lambda stored: hlo.ChannelHandle.get(IntegerAttr(stored).value, 0),
    lambda channel: i64(hlo.ChannelHandle(channel).handle),
    "channel_id",
)
CHANNEL = Fields(hlo.ChannelHandle, "channel_id channel_type", channel_id="handle")
DOT = Fields(
    hlo.DotDimensionNumbers,
    "lhs_batching_dimensions rhs_batching_dimensions lhs_contracting_dimensions rhs_contracting_dimensions",
)
ALGORITHM = Fields(
    hlo.DotAlgorithm,
    """lhs_precision_type rhs_precision_type accumulation_type lhs_component_count rhs_component_count
    num_primitive_operations allow_imprecise_accumulation""",
)
LAYOUTS = Fields(
    hlo.ConvDimensionNumbers,
    """input_batch_dimension input_feature_dimension input_spatial_dimensions kernel_input_feature_dimension
    kernel_output_feature_dimension kernel_spatial_dimensions output_batch_dimension output_feature_dimension
    output_spatial_dimensions""",
)
GATHER = Fields(
    hlo.GatherDimensionNumbers,
    """offset_dims collapsed_slice_dims operand_batching_dims start_indices_batching_dims start_index_map
    index_vector_dim""",
)
SCATTER = Fields(
    hlo.ScatterDimensionNumbers,
    """update_window_dims inserted_window_dims input_batching_dims scatter_indices_batching_dims
    scatter_dims_to_operand_dims index_vector_dim""",
    scatter_dims_to_operand_dims="scattered_dims_to_operand_dims",
)
