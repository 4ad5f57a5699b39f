"""Arithmetic on sizes, strides and offsets, which builds no op for what is known."""

from collections.abc import Iterable, Sequence

from dialect_to_llvm import emit
from dialecta.ir import Attribute, IndexType, IntegerAttr, Type, Value

Index = int | Value


class IndexArithmetic:
    def __init__(self, type: Type) -> None:
        self.type = type

    def value(self, index: Index) -> Value:
        if isinstance(index, Value):
            return index
        return emit.constant(self.type, IntegerAttr.get(IndexType.get(self.type.context), index))

    def apply(self, name: str, lhs: Index, rhs: Index, **attributes: Attribute) -> Value:
        return emit.binary(name, self.value(lhs), self.value(rhs), **attributes)

    def add(self, lhs: Index, rhs: Index, **attributes: Attribute) -> Index:
        if isinstance(lhs, int) and isinstance(rhs, int):
            return lhs + rhs
        return rhs if lhs == 0 else lhs if rhs == 0 else self.apply("add", lhs, rhs, **attributes)

    def multiply(self, lhs: Index, rhs: Index, **attributes: Attribute) -> Index:
        if isinstance(lhs, int) and isinstance(rhs, int):
            return lhs * rhs
        return rhs if lhs == 1 else lhs if rhs == 1 else self.apply("mul", lhs, rhs, **attributes)

    def product(self, factors: Iterable[Index]) -> Index:
        total: Index = 1
        for factor in factors:
            total = self.multiply(total, factor)
        return total

    def dot(self, indices: Iterable[Index], strides: Iterable[Index], **attributes: Attribute) -> Index:
        total: Index = 0
        for index, stride in zip(indices, strides, strict=True):
            if index != 0:
                total = self.add(total, self.multiply(index, stride, **attributes), **attributes)
        return total

    def row_major_strides(self, sizes: Sequence[Index], innermost: Index = 1) -> list[Index]:
        strides = [innermost] if sizes else []
        for size in reversed(sizes[1:]):
            strides.append(self.multiply(strides[-1], size))
        return strides[::-1]

    def round_up(self, index: Index, multiple: Index) -> Value:
        bumped = self.add(index, self.add(multiple, -1))
        return self.apply("sub", bumped, self.apply("urem", bumped, multiple))

    def size_in_bytes(self, element: Type, count: Index = 1) -> Value:
        """The address of element `count` of an array at address 0, which leaves the data layout to LLVM."""
        null = emit.value("mlir.zero", emit.pointer_type(0, self.type.context))
        return emit.value("ptrtoint", self.type, emit.element_pointer(null, element, self.value(count)))
