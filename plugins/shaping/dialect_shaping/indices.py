"""Indices that are numbers or values."""

from collections.abc import Iterable, Sequence

from dialect_arith import ConstantOp
from dialecta.dialects.ext import Index, constant_index
from dialecta.ir import DYNAMIC, Value


def index_value(index: Index) -> Value:
    """The index as a value. For a number, that builds a constant."""
    return ConstantOp.create_index(index).result if isinstance(index, int) else index


def fold_index(index: Index, *, non_negative: bool = False) -> Index:
    """The number that the index is known to be, or the index itself."""
    number = constant_index(index)
    return index if number is None or number == DYNAMIC or (non_negative and number < 0) else number


def fold_indices(indices: Iterable[Index], *, non_negative: bool = False) -> list[Index]:
    """`fold_index` of each."""
    return [fold_index(index, non_negative=non_negative) for index in indices]


def static_indices(indices: Iterable[Index]) -> list[int]:
    """The list with `DYNAMIC` for each value, constant or not."""
    return [index if isinstance(index, int) else DYNAMIC for index in indices]


def same_indices(first: Sequence[Index], second: Sequence[Index]) -> bool:
    """Whether the lists are known to be equal at run time."""
    return fold_indices(first) == fold_indices(second)


def static_or_dynamic(number: int) -> int:
    """The number if a type can hold it, and otherwise `DYNAMIC`."""
    return number if abs(number) < 1 << 63 else DYNAMIC
