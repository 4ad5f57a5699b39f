"""Contractions and outer products."""

from collections.abc import Container, Sequence
from typing import Annotated

from dialect_vector.dialect import (
    CombiningKind,
    CombiningKindAttr,
    IteratorType,
    IteratorTypeAttr,
    MaskableOpInterface,
    VectorOp,
)
from dialect_vector.shapes import Dim, NonZeroRankVector, dims_of, mask_type, rank_of, vector_type
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, OperationState, OpParser, OpPrinter, OptionalOperand, Pure, Result
from dialecta.ir import (
    AffineDimExpr,
    AffineMap,
    AffineMapAttr,
    ArrayAttr,
    Attribute,
    DictAttr,
    IntegerType,
    StringAttr,
    Type,
    Value,
    VectorType,
)

_iterator = ext.Constraint(
    "Iterator type",
    IteratorTypeAttr.isinstance,
    convert=lambda case, context: IteratorTypeAttr.get(
        IteratorType[case] if isinstance(case, str) else case, context=context
    ),
)
_Iterators = Annotated[ArrayAttr, ext.array_of(_iterator, "Iterator type should be an enum.")]
_LEADING_ATTRIBUTES = ("indexing_maps", "iterator_types", "kind")


def _loops(map: AffineMap) -> list[int]:
    """The loop that indexes each dimension."""
    return [AffineDimExpr(result).position for result in map.results]


class ContractionOp(VectorOp, MaskableOpInterface, name="contract", traits=[Pure]):
    """Sums products of elements along the reduction dimensions: a dot product, a matrix product, and the like."""

    result: Result[Type]
    lhs: Operand[NonZeroRankVector]
    rhs: Operand[NonZeroRankVector]
    acc: Operand[Type]
    indexing_maps: Attr[ext.AffineMapArrayAttr]
    iterator_types: Attr[_Iterators]
    kind: Attr[CombiningKindAttr] = ext.attribute(default=CombiningKind.ADD)

    prints_from_signature = True

    @property
    def maps(self) -> list[AffineMap]:
        return [AffineMapAttr(map).value for map in self.indexing_maps]

    @property
    def operand_loops(self) -> list[list[int]]:
        """For each operand, the loop that indexes each of its dimensions."""
        return list(map(_loops, self.maps))

    @property
    def reduced_loops(self) -> list[int]:
        return [loop for loop, iterator in enumerate(self.iterators) if iterator is IteratorType.reduction]

    @classmethod
    def over(
        cls, operands: Sequence[Value], loops: Sequence[Sequence[int]], reduced: Container[int], kind: Attribute
    ) -> "ContractionOp":
        """Builds one from the `operand_loops` of lhs, rhs and acc. The loops that occur are numbered again."""
        used = sorted({loop for indexing in loops for loop in indexing})
        maps = [
            AffineMapAttr.get(AffineMap.get(len(used), 0, [AffineDimExpr.get(used.index(loop)) for loop in indexing]))
            for indexing in loops
        ]
        iterators = [IteratorType.reduction if loop in reduced else IteratorType.parallel for loop in used]
        lhs, rhs, acc = operands
        return cls(acc.type, lhs, rhs, acc, maps, iterators, kind)

    @property
    def iterators(self) -> list[IteratorType]:
        return [IteratorTypeAttr(iterator).value for iterator in self.iterator_types]

    def loop_extents(self) -> dict[int, Dim]:
        """The extent of each loop that indexes a factor."""
        lhs, rhs, _ = self.operand_loops
        return dict(zip(rhs + lhs, dims_of(self.rhs.type) + dims_of(self.lhs.type), strict=True))

    def expected_mask_type(self) -> VectorType:
        return mask_type([dim for _, dim in sorted(self.loop_extents().items())], self.lhs.type)

    @classmethod
    def parse_custom(cls, parser: OpParser, state: OperationState) -> None:
        start = parser.position
        leading = dict(parser.parse_attribute_of(DictAttr).items())
        operands = parser.parse_list(parser.parse_operand)
        if len(operands) == 4:
            raise parser.error("expected zero or exactly 2 vector mask operands", state.position)
        if len(operands) != 3:
            raise parser.wrong_token("expected ','" if len(operands) < 3 else "expected three operands")
        state.attributes.update({**parser.parse_attribute_dict(), **leading})
        types = parser.parse_colon_types()
        parser.expect("into")
        state.types.append(parser.parse_type())
        if len(types) < 2:
            raise parser.error("requires two types", start)
        state.operands += parser.resolve_all(operands, types[:2] + state.types)
        names = state.attributes.get("iterator_types")
        if not isinstance(names, ArrayAttr):
            raise parser.error("expected iterator_types array attribute", start)

        def iterator(name: Attribute) -> Attribute:
            if not isinstance(name, StringAttr) or name.value not in IteratorType.__members__:
                raise parser.error(f"unexpected iterator_type ({getattr(name, 'value', name)})", start)
            return IteratorTypeAttr.get(IteratorType[name.value], context=parser.context)

        state.attributes["iterator_types"] = ArrayAttr.get(list(map(iterator, names)), parser.context)

    def print_custom(self, printer: OpPrinter) -> None:
        names = ArrayAttr.get(
            [StringAttr.get(str(iterator), self.context) for iterator in self.iterators], self.context
        )
        leading = dict(zip(_LEADING_ATTRIBUTES, (self.indexing_maps, names, self.kind), strict=True))
        printer.print(" ", DictAttr.get(leading, self.context), " ", printer.names(self.operands))
        printer.print_attribute_dict(self.discardable_attributes)
        printer.print(" : ", self.lhs.type, ", ", self.rhs.type, " into ", self.result.type)

    def verify_signature(self) -> None:
        self.require_same_elements("lhs and rhs", self.lhs, self.rhs)
        self.require_same_elements("third operand acc and result", self.acc, self.result)
        element = self.lhs.type.element_type
        if isinstance(element, IntegerType) and not element.is_signless:
            raise self.error("only supports signless integer types")
        self._verify_maps()
        self._verify_shapes()
        result = self.result.type
        combined = result.element_type if isinstance(result, VectorType) else result
        if not CombiningKindAttr(self.kind).value.supports(combined):
            raise self.error("unsupported contraction type")
        if len(self.loop_extents()) != len(self.iterator_types):
            joined = AffineMap.get(len(self.iterator_types), 0, [expr for map in self.maps for expr in map.results])
            raise self.error(f"invalid indexing maps are non-invertible: ({joined})")

    def _verify_maps(self) -> None:
        if len(self.indexing_maps) != 3:
            raise self.error("expected an indexing map for each vector operand")
        for index, (map, operand) in enumerate(zip(self.maps, self.operands, strict=True)):
            subject = f"expected indexing map {index} to"
            if map.n_symbols:
                raise self.error(f"{subject} have no symbols")
            if map.n_dims != len(self.iterator_types):
                raise self.error(f"{subject} have {len(self.iterator_types)} number of inputs")
            if map.n_results != rank_of(operand.type):
                raise self.error(f"{subject} have {rank_of(operand.type)} number of outputs")
            if not map.is_projected_permutation:
                raise self.error(f"{subject} be a projected permutation of its inputs")

    def _verify_shapes(self) -> None:
        lhs, rhs, kept = self.operand_loops
        iterators, extents, result = self.iterators, self.loop_extents(), self.result.type
        shared = {loop: size for loop, size in zip(rhs, self.rhs.type.shape, strict=True) if loop in lhs}
        contracted = {loop for loop in shared if iterators[loop] is IteratorType.reduction}
        if not contracted:
            raise self.error("expected at least one contracting dimension pair")
        if mismatched := {loop for loop, size in shared.items() if size != extents[loop].size}:
            raise self.error(f"invalid {'contracting' if mismatched & contracted else 'batch'} dimension map")
        is_vector = bool(extents.keys() - contracted)
        is_consistent = isinstance(self.acc.type, VectorType) if is_vector else self.acc.type == result
        if isinstance(result, VectorType) != is_vector or not is_consistent:
            raise self.error("invalid accumulator/result vector shape")
        if isinstance(result, VectorType):
            if len(extents) != len(iterators):
                raise self.error("expected all dimensions to be either a LHS or a RHS dimension")
            scalable = result.scalable_dims if result.rank == len(kept) else None
            expected = VectorType.get([extents[loop].size for loop in kept], result.element_type, scalable=scalable)
            if not result == self.acc.type == expected:
                raise self.error(f"invalid accumulator/result vector shape, expected: '{expected}'")


class OuterProductOp(VectorOp, MaskableOpInterface, name="outerproduct", traits=[Pure]):
    """The product of each element of `lhs` with each of `rhs`, or with a scalar, combined with an accumulator."""

    result: Result[NonZeroRankVector]
    lhs: Operand[NonZeroRankVector]
    rhs: Operand[Type]
    acc: OptionalOperand[NonZeroRankVector] = ext.operand(default=None)
    kind: Attr[CombiningKindAttr] = ext.attribute(default=CombiningKind.ADD)

    prints_from_signature = True

    def expected_mask_type(self) -> VectorType:
        return mask_type(dims_of(self.result.type), self.result.type)

    @classmethod
    def parse_custom(cls, parser: OpParser, state: OperationState) -> None:
        operands = parser.parse_operands()
        state.attributes.update(parser.parse_attribute_dict())
        lhs = parser.parse_colon_type()
        parser.expect(",")
        rhs = parser.parse_type()
        if len(operands) < 2:
            raise parser.error("expected at least 2 operands", state.position)
        if not isinstance(lhs, VectorType):
            raise parser.error("expected vector type for operand #1", state.position)
        state.types.append(vector_type(dims_of(lhs)[:1] + dims_of(rhs)[:1], lhs.element_type))
        state.operands += map(parser.resolve, operands, [lhs, rhs, *state.types * (len(operands) - 2)])

    def print_custom(self, printer: OpPrinter) -> None:
        printer.print(" ", printer.names(self.operands))
        if self.acc is not None:
            printer.print_attribute_dict(dict(self.attributes.items()))
        else:
            printer.print_attribute_dict(self.discardable_attributes)
        printer.print(" : ", self.lhs.type, ", ", self.rhs.type)

    def verify_signature(self) -> None:
        self.require_same_elements("lhs operand and result", self.lhs, self.result)
        self.require_same_elements("rhs operand and result", self.rhs, self.result)
        factors, result = [self.lhs.type], self.result.type
        if isinstance(self.rhs.type, VectorType):
            factors.append(self.rhs.type)
        for number, factor in enumerate(factors, 1):
            if factor.rank != 1:
                raise self.error(f"expected 1-d vector for operand #{number}")
        if result.rank != len(factors):
            raise self.error(f"expected {len(factors)}-d vector result")
        for number, (factor, size) in enumerate(zip(factors, result.shape, strict=True), 1):
            if factor.shape != [size]:
                raise self.error(f"expected #{number} operand dim to match result dim #{number}")
        if factors[0].scalable and not factors[-1].scalable:
            raise self.error("expected either both or only #2 operand dim to be scalable")
        if self.acc is not None and self.acc.type is not result:
            raise self.error("expected operand #3 of same type as result type")
        if not CombiningKindAttr(self.kind).value.supports(result.element_type):
            raise self.error("unsupported outerproduct type")
