"""Arithmetic on sizes, strides and offsets, which builds no op for what is known."""

from collections.abc import Callable, Iterable, Sequence

import dialect_llvm as llvm
from dialecta.ir import IndexType, IntegerAttr, Operation, Type, Value

Index = int | Value
Overflow = llvm.IntegerOverflowFlags | None


class IndexArithmetic:
    """Builds llvm arithmetic on indices that are numbers or values."""

    def __init__(self, type: Type) -> None:
        self.type = type

    def value(self, index: Index) -> Value:
        if isinstance(index, Value):
            return index
        return llvm.ConstantOp(self.type, IntegerAttr.get(IndexType.get(self.type.context), index)).res

    def apply(self, kind: Callable[..., Operation], lhs: Index, rhs: Index, *flags: Overflow) -> Value:
        return kind(self.value(lhs), self.value(rhs), *flags).result

    def add(self, lhs: Index, rhs: Index, overflow: Overflow = None) -> Index:
        if isinstance(lhs, int) and isinstance(rhs, int):
            return lhs + rhs
        return rhs if lhs == 0 else lhs if rhs == 0 else self.apply(llvm.AddOp, lhs, rhs, overflow)

    def multiply(self, lhs: Index, rhs: Index, overflow: Overflow = None) -> Index:
        if isinstance(lhs, int) and isinstance(rhs, int):
            return lhs * rhs
        return rhs if lhs == 1 else lhs if rhs == 1 else self.apply(llvm.MulOp, lhs, rhs, overflow)

    def product(self, factors: Iterable[Index]) -> Index:
        total: Index = 1
        for factor in factors:
            total = self.multiply(total, factor)
        return total

    def dot(self, indices: Iterable[Index], strides: Iterable[Index], overflow: Overflow = None) -> Index:
        total: Index = 0
        for index, stride in zip(indices, strides, strict=True):
            if index != 0:
                total = self.add(total, self.multiply(index, stride, overflow), overflow)
        return total

    def row_major_strides(self, sizes: Sequence[Index], innermost: Index = 1) -> list[Index]:
        strides = [innermost] if sizes else []
        for size in reversed(sizes[1:]):
            strides.append(self.multiply(strides[-1], size))
        return strides[::-1]

    def round_up(self, index: Index, multiple: Index) -> Value:
        bumped = self.add(index, self.apply(llvm.SubOp, multiple, 1))
        return self.apply(llvm.SubOp, bumped, self.apply(llvm.URemOp, bumped, multiple))

    def size_in_bytes(self, element: Type, count: Index = 1) -> Value:
        """The address of element `count` of an array at address 0, which leaves the data layout to LLVM."""
        null = llvm.ZeroOp(llvm.PointerType.get(0)).res
        return llvm.PtrToIntOp(self.type, llvm.GEPOp.into(null, element, self.value(count)).res).res
