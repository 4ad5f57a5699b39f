"""The ops that access a memref at the indices that a map gives."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from dialect_affine.bound_maps import BoundMap
from dialect_affine.buffers import BufferOriginOpInterface, cast_source
from dialect_affine.dialect import AffineOp
from dialect_affine.scopes import is_valid_dim, scope_of, verify_dims_and_symbols
from dialect_affine.syntax import resolve_indices
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, EffectKind, Operand, Operands, Result
from dialecta.ir import (
    AffineMapAttr,
    Attribute,
    BoolAttr,
    DenseElementsAttr,
    IndexType,
    IntegerAttr,
    IntegerType,
    MemRefType,
    Operation,
    Type,
    Value,
    VectorType,
)

Buffer = Annotated[MemRefType, ext.memref_of(ext.any_type)]
Vector = Annotated[
    VectorType,
    ext.Constraint("vector of any type values", lambda type: isinstance(type, VectorType) and type.rank > 0),
]
_at_most_three = ext.Constraint("whose maximum value is 3", lambda attribute: attribute.value <= 3)


def skip_casts(op: Operation, positions: Sequence[int]) -> bool | None:
    """Makes these operands the ranked memrefs that they are casts of."""
    changed = None
    for position in positions:
        source = cast_source(op.operands[position])
        if source is not None and isinstance(source.type, MemRefType):
            op.operands[position], changed = source, True
    return changed


class Subscript:
    """`%memref[%i + 1, symbol(%n)]`, whose type comes later."""

    def __init__(self, parser: ext.OpParser) -> None:
        self._parser, self._memref = parser, parser.parse_operand()
        map, self._indices = parser.parse_affine_map_of_operands()
        self.map = AffineMapAttr.get(map)

    def resolve(self, type: Type) -> list[Value]:
        return [self._parser.resolve(self._memref, type), *resolve_indices(self._parser, self._indices)]


def print_subscript(printer: ext.OpPrinter, memref: Value, bound: BoundMap) -> None:
    printer.write(f" {printer.name(memref)}[")
    printer.print_affine_map_of_operands(*bound)
    printer.write("]")


class Access(AffineOp):
    """Each op of this family has the fields `memref`, `indices` and `map`."""

    prints_from_signature = parses_any_sizes = True
    if TYPE_CHECKING:
        memref: Operand[Buffer]
        map: Attr[AffineMapAttr]

    @property
    def memref_position(self) -> int:
        return 0

    @property
    def memref_type(self) -> MemRefType:
        return self.memref.type

    @property
    def bound_map(self) -> BoundMap:
        return BoundMap.of(self.map.value, self.operands[self.memref_position + 1 :])

    @classmethod
    def parse_type(cls, parser: ext.OpParser, state: ext.OperationState, subscript: Subscript) -> MemRefType:
        """The attributes, and the type of the memref."""
        state.attributes = {**parser.parse_attribute_dict(), "map": subscript.map}
        parser.expect(":")
        type = parser.parse_type_of(MemRefType)
        state.operands = subscript.resolve(type)
        return type

    def print_type(self, printer: ext.OpPrinter) -> None:
        printer.print_attribute_dict(self.discardable_attributes)
        printer.write(" : " + printer.text(self.memref.type))


class Transfer(Access):
    """Moves an element, or a vector of elements, between a memref and a value."""

    @classmethod
    def parse_value_type(cls, parser: ext.OpParser, memref: MemRefType) -> Type:
        return memref.element_type

    def print_value_type(self, printer: ext.OpPrinter, type: Type) -> None:
        """The type of an element goes without saying."""

    def verify_signature(self) -> None:
        map = self.map.value
        if map.n_results != self.memref.type.rank:
            raise self.error("affine map num results must equal memref rank")
        if map.n_inputs != len(self.operands) - self.memref_position - 1:
            raise self.error("expects as many subscripts as affine map inputs")

    def verify_invariants(self) -> None:
        verify_dims_and_symbols(self, self.operands[self.memref_position + 1 :], self.map.value.n_dims)


class VectorTransfer(Transfer):
    @classmethod
    def parse_value_type(cls, parser: ext.OpParser, memref: MemRefType) -> Type:
        parser.expect(",")
        return parser.parse_type_of(VectorType)

    def print_value_type(self, printer: ext.OpPrinter, type: Type) -> None:
        printer.print(", ", type)

    def verify_signature(self) -> None:
        super().verify_signature()
        vector = VectorType((self.results or self.operands)[0].type)
        if vector.element_type != self.memref_type.element_type:
            raise self.error("requires memref and vector types of the same elemental type")


class Load(Transfer):
    result: Result[Type]
    memref: Operand[Annotated[Buffer, EffectKind.READ]]
    indices: Operands[IndexType]
    map: Attr[AffineMapAttr]

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        state.types = [cls.parse_value_type(parser, cls.parse_type(parser, state, Subscript(parser)))]

    def print_custom(self, printer: ext.OpPrinter) -> None:
        print_subscript(printer, self.memref, self.bound_map)
        self.print_type(printer)
        self.print_value_type(printer, self.result.type)


class Store(Transfer):
    value: Operand[Type]
    memref: Operand[Annotated[Buffer, EffectKind.WRITE]]
    indices: Operands[IndexType]
    map: Attr[AffineMapAttr]

    @property
    def memref_position(self) -> int:
        return 1

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        value = parser.parse_operand()
        parser.expect(",")
        type = cls.parse_value_type(parser, cls.parse_type(parser, state, Subscript(parser)))
        state.operands.insert(0, parser.resolve(value, type))

    def print_custom(self, printer: ext.OpPrinter) -> None:
        printer.print(" ", self.value, ",")
        print_subscript(printer, self.memref, self.bound_map)
        self.print_type(printer)
        self.print_value_type(printer, self.value.type)


def _constant_contents(memref: Value) -> DenseElementsAttr | None:
    """What a memref holds, if it is a constant global."""
    origin = BufferOriginOpInterface.of(memref.owner)
    contents = None if origin is None else origin.constant_contents
    return contents if isinstance(contents, DenseElementsAttr) else None


class AffineLoadOp(Load, name="load"):
    """Reads an element of a memref."""

    def verify_signature(self) -> None:
        if self.result.type != self.memref.type.element_type:
            raise self.error("result type must match element type of memref")
        super().verify_signature()

    def fold(self) -> ext.Folded:
        return skip_casts(self, [0]) or self._constant_element()

    def _constant_element(self) -> Attribute | None:
        contents = _constant_contents(self.memref)
        if contents is None or not contents.type.num_elements:
            return None
        if contents.is_splat:
            return contents.get_splat_value()
        indices, offset = self.bound_map.constants, 0
        if indices is None:
            return None
        for index, size in zip(indices, contents.type.shape, strict=True):
            if not 0 <= index < size:
                return None
            offset = offset * size + index
        return contents.element(offset)


class AffineStoreOp(Store, name="store"):
    """Writes an element of a memref."""

    def verify_signature(self) -> None:
        if self.value.type != self.memref.type.element_type:
            raise self.error("value to store must have the same type as memref element type")
        super().verify_signature()

    def fold(self) -> ext.Folded:
        return skip_casts(self, [1])


class AffineVectorLoadOp(Load, VectorTransfer, name="vector_load"):
    """Reads the slice of a memref that has the shape of a vector."""

    result: Result[Vector]


class AffineVectorStoreOp(Store, VectorTransfer, name="vector_store"):
    """Writes a vector to a slice of a memref."""

    value: Operand[Vector]


class AffinePrefetchOp(Access, name="prefetch"):
    """Hints that an element will soon be read or written. The higher the locality, the longer it should be kept."""

    memref: Operand[Buffer]
    indices: Operands[IndexType]
    isWrite: Attr[BoolAttr]
    localityHint: Attr[Annotated[ext.I32Attr, ext.at_least(0), _at_most_three]]
    isDataCache: Attr[BoolAttr]
    map: Attr[AffineMapAttr]

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        subscript, context = Subscript(parser), parser.context
        parser.expect(",")
        access = parser.parse_keyword()
        for token in (",", "locality", "<"):
            parser.expect(token)
        locality = parser.parse_attribute_of(IntegerAttr, IntegerType.get_signless(32, context))
        parser.expect(">")
        parser.expect(",")
        cache = parser.parse_keyword()
        cls.parse_type(parser, state, subscript)
        if access not in ("read", "write"):
            raise parser.error("rw specifier has to be 'read' or 'write'", state.position)
        if cache not in ("data", "instr"):
            raise parser.error("cache type has to be 'data' or 'instr'", state.position)
        state.attributes.update(
            isWrite=BoolAttr.get(access == "write", context),
            localityHint=locality,
            isDataCache=BoolAttr.get(cache == "data", context),
        )

    def print_custom(self, printer: ext.OpPrinter) -> None:
        print_subscript(printer, self.memref, self.bound_map)
        access, cache = "write" if self.isWrite else "read", "data" if self.isDataCache else "instr"
        printer.write(f", {access}, locality<{self.localityHint.value}>, {cache}")
        self.print_type(printer)

    def verify_signature(self) -> None:
        if self.map.value.n_results != self.memref.type.rank:
            raise self.error("affine.prefetch affine map num results must equal memref rank")
        if self.map.value.n_inputs != len(self.indices):
            raise self.error("too few operands")

    def verify_invariants(self) -> None:
        if not all(is_valid_dim(index, scope_of(self)) for index in self.indices):
            raise self.error("index must be a valid dimension or symbol identifier")

    def fold(self) -> ext.Folded:
        return skip_casts(self, [0])
