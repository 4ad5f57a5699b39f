"""Traits: facts about an op class that generic code relies on, with the checks that keep them true."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar

from dialecta._declare.effects import Effect, EffectKind
from dialecta._declare.hooks import once_per_outline, refuse_misnamed_hooks
from dialecta._ir.attributes import StringAttr
from dialecta._ir.operation import Operation
from dialecta._ir.shaped import ShapedType, TensorType, VectorType, element_type_or_self, shapes_are_compatible
from dialecta._ir.symbols import VISIBILITIES
from dialecta._ir.types import Type
from dialecta._ir.uses import set_operands
from dialecta._ir.values import Value


class OpTrait:
    """List a trait's class in `traits=`, or an instance if it has parameters. Each hook is optional."""

    implies: ClassVar[Sequence[type[OpTrait]]] = ()
    _flags: ClassVar[dict[str, bool]] = {}

    def __init_subclass__(cls) -> None:
        misnomers = {"verify": "verify_invariants verify_trait", "verify_regions": "verify_region_invariants"}
        refuse_misnamed_hooks(cls, ("verify_signature", "verify", "verify_regions", "fold"), misnomers)

    def verify_signature(self, op: Operation) -> None:
        """Checks attributes and types, and may read nothing else: it runs once for ops that share them."""

    def verify(self, op: Operation) -> None:
        """Checks anything, before the ops inside are verified."""

    def verify_regions(self, op: Operation) -> None:
        """Checks anything, after the ops inside are verified."""

    def fold(self, op: Operation) -> Any:
        """Is tried when the op's own `fold` finds nothing."""


def _value_types(op: Operation) -> list[Type]:
    return [value._type for value in (*op._operands, *op._results)]


class NoMemoryEffect(OpTrait):
    """The op reads and writes nothing, so it is removed if its results are unused."""

    _flags: ClassVar = {"_is_effect_free": True}


class AlwaysSpeculatable(OpTrait):
    """Running the op where the program would not have is harmless."""


class Pure(OpTrait):
    """The op has no effects and cannot trap, so it may be removed, merged or moved."""

    implies = (NoMemoryEffect, AlwaysSpeculatable)


class RecursiveMemoryEffects(OpTrait):
    """The op has the effects of the ops inside it, and none of its own unless it declares them."""

    _flags: ClassVar = {"_has_recursive_effects": True}


class RecursivelySpeculatable(OpTrait):
    """The op is speculatable if all the ops inside it are."""


class HasEffects(OpTrait):
    """The op has these effects on a whole resource."""

    def __init__(self, *kinds: EffectKind, resource: str = "default") -> None:
        self.effects = [Effect(kind, None, resource) for kind in kinds]


class ConstantLike(OpTrait):
    """The op has no operands. Its one result is its attribute (`value`, of several), or what `constant_for` gives."""

    _flags: ClassVar = {"_is_constant": True}


class Commutative(OpTrait):
    """The order of the operands does not matter. Folding moves constants to the right."""

    _flags: ClassVar = {"_is_commutative": True}

    def fold(self, op: Operation) -> Any:
        operands = op._operands
        if len(operands) == 2 and (operands[0].constant is None or operands[1].constant is not None):
            return None
        ordered = sorted(operands, key=lambda operand: operand.constant is not None)
        if ordered == operands:
            return None
        set_operands(op, ordered)
        return True


class Idempotent(OpTrait):
    """f(f(x)) = f(x), or f(x, x) = x"""

    def fold(self, op: Operation) -> Value | None:
        first = op._operands[0]
        is_repeat = type(first._owner) is type(op) if len(op._operands) == 1 else first is op._operands[1]
        return first if is_repeat else None


class Involution(OpTrait):
    """f(f(x)) = x"""

    def fold(self, op: Operation) -> Value | None:
        inner: Operation = op._operands[0]._owner
        return inner._operands[0] if type(inner) is type(op) else None


class IsTerminator(OpTrait):
    """The op ends its block."""

    _flags: ClassVar = {"_is_terminator": True, "_may_be_terminator": True}

    @once_per_outline
    def verify(self, op: Operation) -> None:
        if op._block is None or op._next is not None:
            raise op.error("must be the last operation in the parent block")


class ReturnLike(OpTrait):
    """The terminator passes its operands out of its region."""

    implies = (IsTerminator,)


class NoTerminator(OpTrait):
    """The op's regions, if they have one block, need no terminator."""

    _flags: ClassVar = {"_may_lack_terminator": True}


IsTerminatorTrait, NoTerminatorTrait = IsTerminator, NoTerminator  # upstream's names


class GraphRegions(OpTrait):
    """In the op's regions, a value may be used before it is defined."""

    _flags: ClassVar = {"_has_graph_regions": True}


class IsolatedFromAbove(OpTrait):
    """Nothing inside the op uses a value from outside it. The verifier checks this along with dominance."""

    _flags: ClassVar = {"_is_isolated": True}


class SameVariadicOperandSize(OpTrait):
    """The variadic operand fields all have one length, so no attribute records their lengths."""


class SameVariadicResultSize(OpTrait):
    """The same, for results."""


class AttrSizedOperandSegments(OpTrait):
    """The op has `operandSegmentSizes` even if only one operand field varies in length."""


class AttrSizedResultSegments(OpTrait):
    """The same, for results."""


class AutomaticAllocationScope(OpTrait):
    """Stack allocations inside the op end when control leaves it."""

    RESOURCE = "automatic allocation scope"
    """The resource in the `Effect` of such an allocation."""


class AffineScope(OpTrait):
    """Values defined at the top of the op's regions may be used as affine symbols."""


class SingleBlock(OpTrait):
    """Each of the op's regions has at most one block."""

    @once_per_outline
    def verify(self, op: Operation) -> None:
        for index, region in enumerate(op._regions):
            if region._first is not region._last:
                raise op.error(f"expects region #{index} to have 0 or 1 blocks")
            if region._first is not None and region._first._first is None and not op._may_lack_terminator:
                raise op.error("expects a non-empty block")


class ImplicitTerminator(OpTrait):
    """Each region is one block that ends with this op, which the custom syntax may leave out."""

    implies = (SingleBlock,)

    def __init__(self, terminator: type[Operation] | str) -> None:
        self.name = terminator if isinstance(terminator, str) else terminator.OPERATION_NAME

    @once_per_outline
    def verify_regions(self, op: Operation) -> None:
        for region in op._regions:
            last = None if region._first is None else region._first._last
            if last is not None and self.name != last.OPERATION_NAME:
                raise op.error(f"expects regions to end with '{self.name}', found '{last.OPERATION_NAME}'").note(
                    f"in custom textual format, the absence of terminator implies '{self.name}'"
                )


class NoRegionArguments(OpTrait):
    """The entry blocks of the op's regions have no arguments."""

    @once_per_outline
    def verify(self, op: Operation) -> None:
        for index, region in enumerate(op._regions):
            if region._first is not None and region._first._arguments:
                raise op.error(f"region {f'#{index} ' * (len(op._regions) > 1)}should have no arguments")


class HasParent(OpTrait):
    """The op is directly inside one of these, given by class or by name."""

    def __init__(self, *parents: type[Operation] | str) -> None:
        self.names = [parent if isinstance(parent, str) else parent.OPERATION_NAME for parent in parents]

    @once_per_outline
    def verify(self, op: Operation) -> None:
        parent = op._parent_op()
        if parent is None or parent.OPERATION_NAME not in self.names:
            raise op.error(f"expects parent op {'to be one of ' * (len(self.names) > 1)}'{', '.join(self.names)}'")


class Symbol(OpTrait):
    """The op has a name in `sym_name`, and maybe a `sym_visibility`. An `optional` one may have no name."""

    def __init__(self, *, optional: bool = False) -> None:
        self._is_optional = optional

    def verify(self, op: Operation) -> None:
        if self._is_optional and "sym_name" not in op._attrs:
            return
        if not isinstance(op._attrs.get("sym_name"), StringAttr):
            raise op.error("requires string attribute 'sym_name'")
        visibility = op._attrs.get("sym_visibility")
        if visibility is not None and not isinstance(visibility, StringAttr):
            raise op.error(
                f"requires visibility attribute 'sym_visibility' to be a string attribute, but got {visibility}"
            )
        if visibility is not None and visibility.value not in VISIBILITIES:
            raise op.error(f'visibility expected to be one of ["public", "private", "nested"], but got {visibility}')
        must_be_hidden = getattr(op, "is_declaration", False) and not getattr(op, "allows_public_declaration", False)
        if must_be_hidden and (visibility is None or visibility.value == "public"):
            raise op.error("symbol declaration cannot have public visibility")
        parent = op._parent_op()
        if parent is not None and parent._dialect is not None and not parent._is_symbol_table:
            raise op.error("symbol's parent must have the SymbolTable trait")


class IsSymbolTable(OpTrait):
    """The symbols directly inside the op have distinct names. The verifier checks that, and their uses."""

    _flags: ClassVar = {"_is_symbol_table": True}

    def verify_regions(self, op: Operation) -> None:
        if len(op._regions) != 1 or not op._regions[0].has_one_block:
            part = "region" if len(op._regions) != 1 else "block"
            raise op.error(f"Operations with a 'SymbolTable' must have exactly one {part}")


class SameTypeOperands(OpTrait):
    """All operands have one type."""

    def verify_signature(self, op: Operation) -> None:
        if len({operand._type for operand in op._operands}) > 1:
            raise op.error("requires all operands to have the same type")


class SameOperandsAndResultShape(OpTrait):
    """All operands and results have compatible shapes."""

    def verify_signature(self, op: Operation) -> None:
        if not shapes_are_compatible(_value_types(op)):
            raise op.error("requires the same shape for all operands and results")


class SameOperandsAndResultElementType(OpTrait):
    """All operands and results have one element type."""

    def verify_signature(self, op: Operation) -> None:
        if len({element_type_or_self(type) for type in _value_types(op)}) > 1:
            raise op.error("requires the same element type for all operands and results")


class Elementwise(OpTrait):
    """On vectors and tensors, the op does to each element what it does to a scalar."""

    def verify_signature(self, op: Operation) -> None:
        operands, results = (
            [value._type for value in values if isinstance(value._type, VectorType | TensorType)]
            for values in (op._operands, op._results)
        )
        if results and not operands:
            raise op.error("if a result is non-scalar, then at least one operand must be non-scalar")
        if operands and not results:
            raise op.error("if an operand is non-scalar, then there must be at least one non-scalar result")
        if operands and len(results) != len(op._results):
            raise op.error("if an operand is non-scalar, then all results must be non-scalar")
        types: list[ShapedType] = [*operands, *results]
        if len({type._definition for type in types}) > 1 or not shapes_are_compatible(types):
            raise op.error("all non-scalar operands/results must have the same shape and base type")
