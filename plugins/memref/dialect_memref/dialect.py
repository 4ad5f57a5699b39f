"""The dialect, and the constraints that its ops share."""

from collections.abc import Sequence
from typing import Annotated

from dialect_arith import Arith
from dialect_memref.layouts import strided_layout
from dialecta import ir
from dialecta.dialects import ext
from dialecta.ir import Attribute, BaseMemRefType, IntegerAttr, MemRefType, Type


class MemRef(ext.Dialect, name="memref"):
    """Buffers: allocating them, taking views of them, and reading and writing them."""

    dependent_dialects = ("arith", "ub")
    patterns_module = "dialect_memref.patterns"
    allows_inlining = True

    @classmethod
    def materialize_constant(cls, value: Attribute, type: Type) -> ir.Operation | None:
        return Arith.materialize_constant(value, type)


class NamesResult(ext.Operation, dialect=MemRef):
    """An op whose result is printed under the op's own name, as `%alloc`."""

    def result_names(self) -> Sequence[str]:
        return [self.OPERATION_NAME.removeprefix("memref.")]


def one_dimensional(element: ext.Constraint) -> ext.Constraint:
    memref = ext.memref_of(element)
    return ext.Constraint(f"1D {memref.summary}", lambda type: memref(type) and type.rank == 1)


def is_power_of_two(number: int) -> bool:
    return number > 0 and number.bit_count() == 1


def element_of(field: str, summary: str) -> ext.TypeFrom:
    return ext.TypeFrom(field, lambda type: type.element_type, summary)


def verify_same_memory_space(op: ir.Operation, source: BaseMemRefType, result: BaseMemRefType, *nouns: str) -> None:
    if source.memory_space != result.memory_space:
        raise op.error(_differ("memory spaces", source, result, *nouns), prefix=False)


def verify_same_element_type(op: ir.Operation, source: BaseMemRefType, result: BaseMemRefType, *nouns: str) -> None:
    if source.element_type != result.element_type:
        raise op.error(_differ("element types", source, result, *nouns), prefix=False)


def _differ(what: str, source: Type, result: Type, source_noun: str, result_noun: str) -> str:
    return f"different {what} specified for {source_noun} type '{source}' and {result_noun} memref type '{result}'"


def verify_dynamic_sizes(op: ir.Operation, type: ir.ShapedType, count: int) -> None:
    if count != type.num_dynamic_dims:
        raise op.error(f"incorrect number of dynamic sizes, has {count}, expected {type.num_dynamic_dims}")


positive = ext.Constraint("whose value is positive", lambda attribute: attribute.signed > 0)
_power_of_two = ext.Constraint(
    "and whose value is a power of two > 0", lambda attribute: is_power_of_two(attribute.signed)
)

Alignment = Annotated[IntegerAttr, ext.scalar_attr(ext.signless(64)), positive, _power_of_two]
Strided = Annotated[
    MemRefType, ext.Constraint("strided memref of any type values", lambda type: strided_layout(type) is not None)
]
