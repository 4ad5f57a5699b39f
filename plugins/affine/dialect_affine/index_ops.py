"""The ops that convert between one linear index and several."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated

from dialect_affine.dialect import IndexArithmetic
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, Operands, Result, Results
from dialecta.ir import (
    DYNAMIC,
    Attribute,
    BoolAttr,
    Context,
    DenseI64ArrayAttr,
    IndexType,
    IntegerAttr,
    Location,
    UnitAttr,
    Value,
)

PaddedBasis = Sequence[ext.Index | None]
"""One size for each index. That of the first may be None."""


class Basis(ext.DynamicIndexList):
    brackets = "()"


def _promise(is_made: bool, context: Context) -> Attribute:
    return UnitAttr.get(context) if is_made else BoolAttr.get(False, context)


# In the generic form, a promise that is not made is `false` instead of absent.
_unit_or_bool = ext.Constraint("unit property", lambda given: isinstance(given, UnitAttr | BoolAttr), convert=_promise)


class Disjoint(ext.Directive):
    """`disjoint [`, or just the bracket."""

    @staticmethod
    def parse(parser: ext.OpParser) -> Attribute:
        is_disjoint = parser.accept("disjoint")
        parser.expect("[")
        return _promise(is_disjoint, parser.context)

    @staticmethod
    def print(printer: ext.OpPrinter, op: AffineLinearizeIndexOp, *parts: object) -> None:
        printer.write("disjoint [" if op.disjoint else "[")


def _split(basis: PaddedBasis) -> tuple[list[int], list[Value]]:
    return ext.split_indices([size for size in basis if size is not None])


def _verify_dynamic_basis(op: AffineDelinearizeIndexOp | AffineLinearizeIndexOp) -> None:
    if list(op.static_basis).count(DYNAMIC) != len(op.dynamic_basis):
        raise op.error(
            "mismatch between dynamic and static basis (kDynamic marker but no corresponding dynamic basis entry) "
            "-- this can only happen due to an incorrect fold/rewrite"
        )


def _padded_basis(op: AffineDelinearizeIndexOp | AffineLinearizeIndexOp) -> list[ext.Index | None]:
    basis = ext.merge_indices(op.static_basis, ext.as_values(op.dynamic_basis))
    return [*basis] if len(basis) == len(op.multi_index) else [None, *basis]


def _fold_basis(op: AffineDelinearizeIndexOp | AffineLinearizeIndexOp) -> bool:
    """Makes constant sizes static. One that is not positive stays as it is, or the op would not verify."""
    basis = ext.merge_indices(op.static_basis, op.dynamic_basis)
    least = 1 if isinstance(op, AffineDelinearizeIndexOp) else DYNAMIC + 1
    static, dynamic = ext.split_indices(
        [size if (known := ext.constant_index(size)) is None or known < least else known for size in basis]
    )
    if len(dynamic) == len(op.dynamic_basis):
        return False
    op.static_basis, op.dynamic_basis = static, dynamic
    return True


class AffineDelinearizeIndexOp(
    IndexArithmetic,
    name="delinearize_index",
    directives=[Basis],
    format="$linear_index `into` custom<Basis>($dynamic_basis, $static_basis) attr-dict `:` type($multi_index)",
):
    """The digits of an index in a mixed radix. The size of the first may be left out."""

    multi_index: Results[IndexType]
    linear_index: Operand[IndexType]
    dynamic_basis: Operands[IndexType]
    static_basis: Attr[DenseI64ArrayAttr]

    @classmethod
    def with_basis(cls, index: Value, basis: PaddedBasis, loc: Location | None = None) -> AffineDelinearizeIndexOp:
        static, dynamic = _split(basis)
        return cls([index.type] * len(basis), index, dynamic, static, loc=loc)

    @property
    def padded_basis(self) -> list[ext.Index | None]:
        return _padded_basis(self)

    def is_speculatable(self) -> bool:
        """It divides by the products of the sizes after the first."""
        stride = 1
        for size in self.padded_basis[1:]:
            stride *= ext.constant_index(size) or 0
            if not 0 < stride < 1 << 63:
                return False
        return True

    def verify_signature(self) -> None:
        if len(self.multi_index) - len(self.static_basis) not in (0, 1):
            raise self.error("should return an index for each basis element and up to one extra index")
        _verify_dynamic_basis(self)
        if any(size <= 0 and size != DYNAMIC for size in self.static_basis):
            raise self.error("no basis element may be statically non-positive")

    def fold(self) -> ext.Folded:
        if _fold_basis(self):
            return True
        if len(self.multi_index) == 1:
            return self.linear_index
        rest, digits = ext.constant_index(self.linear_index), []
        if rest is None or self.dynamic_basis or not self.multi_index:
            return None
        for size in list(self.static_basis)[: -len(self.multi_index) : -1]:
            rest, digit = divmod(rest, size)
            digits.append(digit)
        return [IntegerAttr.get(self.linear_index.type, digit) for digit in (rest, *reversed(digits))]


class AffineLinearizeIndexOp(
    IndexArithmetic,
    name="linearize_index",
    directives=[Basis, Disjoint],
    format="""
        custom<Disjoint>($disjoint) `` $multi_index `]` `by` custom<Basis>($dynamic_basis, $static_basis)
        attr-dict `:` type($linear_index)
    """,
):
    """The index that has these digits in a mixed radix. `disjoint` promises that each is less than its size."""

    multi_index: Operands[IndexType]
    dynamic_basis: Operands[IndexType]
    static_basis: Attr[DenseI64ArrayAttr]
    disjoint: Attr[Annotated[Attribute, _unit_or_bool]] = ext.attribute(default=False, native=True)
    linear_index: Result[IndexType] = ext.result(infer_type=True)

    @classmethod
    def with_basis(
        cls,
        indices: Sequence[Value],
        basis: PaddedBasis,
        disjoint: bool | Attribute = False,
        loc: Location | None = None,
    ) -> AffineLinearizeIndexOp:
        static, dynamic = _split(basis)
        return cls(indices, dynamic, static, disjoint, loc=loc)

    @property
    def padded_basis(self) -> list[ext.Index | None]:
        return _padded_basis(self)

    def verify_signature(self) -> None:
        if len(self.multi_index) - len(self.static_basis) not in (0, 1):
            raise self.error("should be passed a basis element for each index except possibly the first")
        _verify_dynamic_basis(self)

    def fold(self) -> ext.Folded:
        if _fold_basis(self):
            return True
        if len(self.multi_index) == 1:
            return self.multi_index[0]
        if self.dynamic_basis:
            return None
        total = 0
        for index, size in zip(self.multi_index, self.padded_basis, strict=True):
            if (digit := ext.constant_index(index)) is None:
                return None
            total = ext.to_signed(total * (ext.constant_index(size) or 0) + digit, 64)
        return IntegerAttr.get(self.linear_index.type, total)
