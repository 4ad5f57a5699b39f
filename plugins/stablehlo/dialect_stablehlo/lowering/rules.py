"""What all lowerings share: the types that they lead to, how they are declared, and how they use an op's regions."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

import dialect_stablehlo as hlo
import dialect_tensor as tensor
from dialect_arith.terms import Term
from dialect_stablehlo.lowering.tensors import empty, scalar_in, splat
from dialect_stablehlo.shapes import element_of, is_quantized
from dialecta.ir import IntegerType, Operation, RankedTensorType, Region, Type, Value
from dialecta.rewrite import ConversionPattern, ConversionPatternRewriter, Pattern, PatternGroup, conversion

Rewriter = ConversionPatternRewriter
Lowered = Value | Sequence[Value]
_Rule = TypeVar("_Rule", bound=Callable[..., Lowered])


def signless(element: Type) -> Type:
    return IntegerType.get_signless(element.width, element.context) if isinstance(element, IntegerType) else element


def is_unsigned(element: Type) -> bool:
    """Booleans count, since `true` is the greater."""
    return isinstance(element, IntegerType) and (element.is_unsigned or element.width == 1)


def lowered_type(type: Type) -> Type:
    """A tensor loses the signs of its integers, and its bounds."""
    if not isinstance(type, RankedTensorType):
        return type
    is_bounded = type.encoding is not None and type.encoding.typeid.name == "stablehlo.bounds"
    return RankedTensorType.get(type.shape, signless(type.element_type), None if is_bounded else type.encoding)


def lowered_element(value: Value) -> Type:
    return signless(element_of(value))


def _lower(rule: Callable[..., Lowered], op: Operation, new: Operation, rewriter: Rewriter) -> list[Value]:
    for type in (*op.operands.types, *op.results.types):
        if not isinstance(type, RankedTensorType) or is_quantized(type.element_type):
            raise op.error(f"cannot be lowered to linalg with a value of type '{type}'")
    types = [RankedTensorType(rewriter.convert_type(type)) for type in op.results.types]
    is_void = all(type.has_static_shape and 0 in type.shape for type in types)
    if is_void and not isinstance(op, hlo.CaseOp | hlo.CustomCallOp | hlo.IfOp | hlo.WhileOp):
        return [empty(type.shape, type.element_type) for type in types]
    made = rule(op, new, rewriter)
    return list(map(tensor.cast_to, types, [made] if isinstance(made, Value) else made))


def lowering_of(root: type[Operation], rule: Callable[..., Lowered]) -> Pattern:
    """A pattern whose rule may return tensors that are more or less static than the op's results."""
    return ConversionPattern(getattr(rule, "__name__", root.__name__), root, partial(_lower, rule))


def lowering(group: PatternGroup) -> Callable[[_Rule], _Rule]:
    """Declares a rule `(op, new, rewriter)`, where `new` is like the op and has the lowered operands."""

    def declare(rule: _Rule) -> _Rule:
        declared: list[Any] = []
        conversion(declared)(rule)
        group.extend([lowering_of(made.root, rule) for made in declared])
        return rule

    return declare


def inline(region: Region, arguments: Sequence[Value], rewriter: Rewriter) -> list[Value]:
    """Moves a region's ops to the insertion point, where they are lowered in their turn. Gives what it returns."""
    block = region.entry
    rewriter.convert_block_types(block)
    arguments = list(map(tensor.cast_to, block.arguments.types, arguments))
    end, marker = block.terminator, tensor.EmptyOp([], IntegerType.get_signless(1))
    block.inline_before(marker, arguments)
    results = [rewriter.converted(value)[0] for value in end.operands]
    end.erase()
    marker.erase()
    return results


def apply_region(region: Region, arguments: Sequence[Term], rewriter: Rewriter) -> list[Term]:
    """As `inline`, for a region that takes and returns single elements. A region can be applied only once."""
    if any(RankedTensorType(type).rank for type in region.entry.arguments.types):
        raise region.owner.error("cannot be lowered to linalg unless its region works on single elements")
    return list(map(scalar_in, inline(region, [splat(argument, []) for argument in arguments], rewriter)))
