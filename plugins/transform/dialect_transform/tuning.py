"""Choices that a script leaves open, for a tuner to make before it runs."""

from collections.abc import Sequence
from typing import Any

from dialect_transform.base import Produced, TransformOp
from dialect_transform.bodies import YieldOp
from dialect_transform.handles import AnyHandle, Param
from dialect_transform.state import TransformState
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, OptionalOperand, Result, Results
from dialecta.ir import (
    ArrayAttr,
    Attribute,
    BoolAttr,
    F64Type,
    FloatAttr,
    IntegerAttr,
    IntegerType,
    Location,
    Operation,
    Region,
    StringAttr,
    Type,
)


def _choice(given: Any) -> Attribute:
    match given:
        case Attribute():
            return given
        case bool():
            return BoolAttr.get(given)
        case int():
            return IntegerAttr.get(IntegerType.get_signless(64), given)
        case float():
            return FloatAttr.get(F64Type.get(), given)
        case str():
            return StringAttr.get(given)
    return ArrayAttr.get([_choice(item) for item in given])


class KnobOp(
    TransformOp,
    name="tune.knob",
    format="`<` $name `>` (`=` $selected^ `from`)? `options` `=` $options attr-dict `->` type(results)",
):
    """A parameter with a set of options. It runs once one is `selected`."""

    modifies_payload = False

    result: Result[Param]
    name: Attr[StringAttr]  # type: ignore[assignment]
    options: Attr[Attribute]
    selected: Attr[Attribute | None] = ext.attribute(default=None)

    def __init__(
        self, result: Type, name: StringAttr | str, options: Any, *, selected: Any = None, **where: Any
    ) -> None:
        """An option is an attribute, a bool, a number or a string."""
        self.build(result, name, _choice(options), None if selected is None else _choice(selected), **where)

    def verify_invariants(self) -> None:
        if (
            self.selected is not None
            and isinstance(self.options, ArrayAttr)
            and self.selected not in list(self.options)
        ):
            raise self.error("provided `selected` attribute is not an element of `options` array of attributes")

    def apply(self, state: TransformState) -> Produced:
        if self.selected is None:
            raise self.definite(
                f"non-deterministic choice {self.name} is only resolved through providing a `selected` attr"
            )
        return [[self.selected]]


class SelectedRegion(ext.Directive):
    """A number, or a parameter."""

    @staticmethod
    def parse(parser: ext.OpParser) -> tuple[Any, Any]:
        if parser.next_character == "%":
            return None, parser.parse_operand()
        return IntegerAttr.get(IntegerType.get_signless(32, parser.context), parser.parse_integer()), None

    @staticmethod
    def print(printer: ext.OpPrinter, op: Operation, number: IntegerAttr | None, parameter: Any) -> None:
        printer.print(parameter if number is None else str(number.value))


class TuneAlternativesOp(
    TransformOp,
    name="tune.alternatives",
    traits=[ext.ImplicitTerminator(YieldOp), ext.NoRegionArguments],
    format="`<` $name `>` "
    "(`selected_region` `=` custom<SelectedRegion>($selected_region_attr, $selected_region_param)^)? "
    "attr-dict-with-keyword (`:` type($selected_region_param)^)? (`->` type($results)^)? regions",
    directives=[SelectedRegion],
):
    """Runs the one of its regions that is selected."""

    hides_consumption = True

    results_: Results[AnyHandle]
    name: Attr[StringAttr]  # type: ignore[assignment]
    selected_region_attr: Attr[IntegerAttr | None] = ext.attribute(default=None)
    selected_region_param: OptionalOperand[Param] = ext.operand(default=None)
    alternatives: Sequence[Region] = ext.region(blocks=1)

    def __init__(
        self,
        results: Sequence[Type],
        name: StringAttr | str,
        num_alternatives: int,
        *,
        selected_region: int | IntegerAttr | ext.ValueLike | None = None,
        loc: Location | None = None,
        ip: ext.Where = None,
    ) -> None:
        """Each region gets an empty block."""
        if isinstance(selected_region, int):
            selected_region = IntegerAttr.get(IntegerType.get_signless(32), selected_region)
        field = "selected_region_attr" if isinstance(selected_region, IntegerAttr) else "selected_region_param"
        self.build(results, name, num_alternatives=num_alternatives, loc=loc, ip=ip, **{field: selected_region})
        for region in self.regions:
            region.blocks.append()

    def _range_problem(self, number: int) -> str | None:
        if 0 <= number < len(self.regions):
            return None
        return f"specifies region at index {number} while op has only {len(self.regions)} regions"

    def verify_region_invariants(self) -> None:
        for end in [region.entry.terminator for region in self.regions]:
            if len(end.operands) != len(self.results):
                raise end.error("expected terminator to have as many operands as the parent op has results")
            for index, (yielded, expected) in enumerate(zip(end.operands.types, self.results.types, strict=True)):
                if yielded != expected:
                    raise end.error(
                        f"the type of the terminator operand #{index} must match the type of the corresponding parent "
                        f"op result ('{yielded}' vs '{expected}')"
                    )
        if self.selected_region_attr is not None and (problem := self._range_problem(self.selected_region_attr.value)):
            raise self.error(f"'selected_region' attribute {problem}")

    def apply(self, state: TransformState) -> Produced:
        number: Attribute | None = self.selected_region_attr
        if self.selected_region_param is not None:
            held = state.params(self.selected_region_param)
            if len(held) != 1 or not isinstance(held[0], IntegerAttr):
                raise self.definite(
                    f"param should hold exactly one integer attribute, got: {', '.join(map(str, held))}"
                )
            number = held[0]
        if not isinstance(number, IntegerAttr):
            raise self.definite(
                f"non-deterministic choice {self.name} is only resolved through providing "
                "a `selected_region` attr/param"
            )
        if problem := self._range_problem(number.value):
            raise self.definite(f"'selected_region' attribute/param {problem}")
        return state.run_block(self.regions[number.value].entry, [])
