"""The dialect, its types, and the bounds of dynamic dimensions."""

from collections.abc import Sequence
from typing import Annotated

from dialecta.dialects import ext
from dialecta.dialects.ext import AttributeParser, AttributePrinter
from dialecta.ir import Attribute, ElementsAttr, Operation, RankedTensorType, ShapedType, Type

DYNAMIC = ShapedType.get_dynamic_size()


class StableHLO(ext.Dialect, name="stablehlo"):
    """The operations of machine-learning models, on tensors."""

    allows_inlining = True
    packs_booleans = False

    @classmethod
    def materialize_constant(cls, value: Attribute, type: Type) -> Operation | None:
        if not isinstance(value, ElementsAttr) or value.type is not type:
            return None
        return Operation.create("stablehlo.constant", [type], attributes={"value": value})

    @classmethod
    def parse_attribute(cls, parser: AttributeParser, type: Type | None) -> Attribute | None:
        """`type_extensions<bounds = [?, 4]>` is the long spelling of `bounds<?, 4>`."""
        if not parser.accept("type_extensions"):
            return None
        for token in ("<", "bounds", "="):
            parser.expect(token)
        bounds = _parse_bounds(parser, "[]")
        parser.expect(">")
        return TypeExtensions.get(bounds, context=parser.context)


class TokenType(ext.Type, dialect=StableHLO, name="token"):
    """Orders the ops that have side effects."""

    summary = "token"


class FutureType(ext.Type, dialect=StableHLO, name="future"):
    """The tensors that an asynchronous op will give."""

    summary = "future"
    types: Sequence[Type]

    def verify(self) -> None:
        for type in self.types:
            if not isinstance(type, RankedTensorType):
                raise ValueError(f"future element type must be a ranked tensor, but got '{type}'")


def _parse_bounds(parser: AttributeParser, brackets: str = "<>") -> list[int]:
    return parser.parse_list(lambda: DYNAMIC if parser.accept("?") else parser.parse_integer(), brackets)


def _print_bounds(printer: AttributePrinter, bounds: Sequence[int]) -> None:
    printer.write(f"<{', '.join(['?' if bound == DYNAMIC else str(bound) for bound in bounds])}>")


class TypeExtensions(ext.Attribute, dialect=StableHLO, name="bounds", format="`` $bounds"):
    """A tensor's encoding that gives the greatest size of each dynamic dimension."""

    bounds: Annotated[Sequence[int], ext.Syntax(_parse_bounds, _print_bounds)]
