"""An op's assembly format, compiled to a parser and a printer."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from dialecta._declare import inference
from dialecta._declare.fields import Arity, Role
from dialecta._declare.format_syntax import Call, Clauses, Custom, Directive, Element, Group, Variable, read_format
from dialecta._declare.op_format_parser import Found, ParserCompiler
from dialecta._declare.op_format_printer import PrinterCompiler
from dialecta._ir.dense_arrays import DenseI32ArrayAttr
from dialecta._ir.region import Region
from dialecta._ir.signature import attribute_set
from dialecta._syntax.op_parser import OpParser
from dialecta._syntax.read_operations import OperationState

if TYPE_CHECKING:
    from dialecta._declare.spec import OpSpec

_DIRECTIVES = (
    "attr-dict",
    "attr-dict-with-keyword",
    "prop-dict",
    "type",
    "functional-type",
    "operands",
    "results",
    "regions",
    "successors",
)


def _mentions(elements: Sequence[Element], in_type: bool = False) -> Iterator[tuple[str, bool]]:
    """Each name that the format binds, and whether it binds its type."""
    for element in elements:
        if isinstance(element, Variable):
            yield element.name, in_type
        elif isinstance(element, Call) and not element.arguments:
            yield f"<{element.name}>", in_type
        elif isinstance(element, Call | Custom) and element.name != "ref":
            yield from _mentions(element.arguments, in_type or element.name in ("type", "functional-type"))
        elif isinstance(element, Group):
            yield from _mentions([*element.present, *element.absent])
        elif isinstance(element, Clauses):
            yield from _mentions([inner for clause in element.clauses for inner in clause])


class OpFormat:
    def __init__(self, spec: OpSpec, format: str, directives: Sequence[type[Directive]]) -> None:
        self._spec = spec
        elements = read_format(format, spec.by_name, _DIRECTIVES)
        mentions = list(_mentions(elements))
        bound = {name for name, in_type in mentions if not in_type}
        typed = {name for name, in_type in mentions if in_type}
        for name, in_type in mentions:
            if in_type and name in spec.by_name and spec.by_name[name].role not in (Role.OPERAND, Role.RESULT):
                raise ValueError(f"${name} has no type directive, since it is neither an operand nor a result")
            if mentions.count((name, in_type)) > 1:
                raise ValueError(f"{'the type of ' * in_type}'{name.strip('<>')}' appears twice")
        if not bound & {"<attr-dict>", "<attr-dict-with-keyword>"}:
            raise ValueError("'attr-dict' is missing")
        for layout in (spec.operands, spec.regions, spec.successors):
            for field in layout.fields:
                if not bound & {field.name, f"<{layout.role.value}s>"}:
                    raise ValueError(f"the {layout.role.value} ${field.name} is missing")
        self._has_all_operands = "<operands>" in bound
        self._has_all_operand_types, self._has_all_result_types = "<operands>" in typed, "<results>" in typed
        for layout in (spec.operands, spec.results):
            if f"<{layout.role.value}s>" in typed:
                typed |= {field.name for field in layout.fields}
        self._rules, missing = inference.plan(spec.fields, typed)
        is_uncounted = any(field.name not in typed for field in spec.results.variable)
        self._uses_hook = bool(missing) or (is_uncounted and spec.has_inference_hook)
        for field in missing:
            if field.role is Role.OPERAND or not spec.has_inference_hook:
                raise ValueError(f"nothing gives the type of ${field.name}; add type(${field.name})")
        # Then the value of an attribute decides nothing else about the op.
        self.has_free_attributes = not (self._uses_hook or "custom<" in format or spec.has_custom_parser)
        self._read = ParserCompiler(spec, directives).sequence(elements)
        self.print = PrinterCompiler(spec, directives, bound).sequence(elements)

    def parse(self, parser: OpParser, state: OperationState) -> None:
        spec, found = self._spec, Found(state.attributes)
        found.operands_at = parser.position
        self._read(parser, found)
        if self.has_free_attributes:
            state._trace.attributes = found.spans
        items, types = found.items, found.types
        if self._has_all_operands:
            self._distribute(parser, items.pop("<operands>", []), items, spec.operands)
        for field in spec.operands.fields:
            if field.arity is Arity.GROUPS:
                groups = items.get(field.name, [])
                state.attributes[str(field.options.sizes)] = DenseI32ArrayAttr.get(map(len, groups), parser.context)
                items[field.name] = [operand for group in groups for operand in group]
                if field.name in types:
                    types[field.name] = [type for group in types[field.name] for type in group]
        counts = {field.name: len(items.get(field.name, ())) for field in spec.operands.fields}
        if self._has_all_operand_types:
            given = list(types.get("<operands>", ()))
            if len(given) != sum(counts.values()):
                operands = [operand for field in spec.operands.fields for operand in items.get(field.name, ())]
                parser.resolve_all(operands, given, found.operands_at)
            for name, count in counts.items():
                types[name], given = given[:count], given[count:]
        if self._has_all_result_types and self._rules:
            self._distribute(parser, list(types.get("<results>", ())), types, spec.results)
        if self._rules:
            types.update(inference.attribute_types(spec.attributes, state.attributes))
            try:
                inference.apply_rules(self._rules, types, counts, parser.context)
            except ValueError as error:
                raise parser.error(str(error), state.position) from None
        for field in spec.operands.fields:
            state.operands += parser.resolve_all(
                items.get(field.name, ()), types.get(field.name, ()), found.operands_at
            )
        if spec.operands.sizes_name is not None and not self._has_all_operands:
            state.attributes[spec.operands.sizes_name] = DenseI32ArrayAttr.get(counts.values(), parser.context)
        self._add_regions_and_successors(parser, state, items)
        self._add_result_types(parser, state, types)

    @staticmethod
    def _distribute(parser: OpParser, flat: list[Any], into: dict[str, Any], layout: Any) -> None:
        """Shares a list out among fields. What does not fit goes to the last, for the verifier to report."""
        each = max(len(flat) - layout.fixed_count, 0) // max(len(layout.variable), 1)
        if flat and not layout.fields:
            raise parser.error(f"expected no {layout.role.value}s")
        for field in layout.fields:
            count = len(flat) if field is layout.fields[-1] else 1 if field.arity is Arity.ONE else each
            into[field.name], flat = flat[:count], flat[count:]

    def _add_regions_and_successors(self, parser: OpParser, state: OperationState, items: dict[str, Any]) -> None:
        spec = self._spec
        state.successors += items.get("<successors>", ())
        for field in spec.successors.fields:
            state.successors += items.get(field.name, ())
        for region in items.get("<regions>", ()):
            spec.owner.complete_region(region, state.location)
            state.regions.append(region)
        for field in spec.regions.fields if "<regions>" not in items else ():
            regions = items.get(field.name) or ([Region(parser.context)] if field.arity is Arity.ONE else [])
            for region in regions if items.get(field.name) else ():
                spec.owner.complete_region(region, state.location)
            state.regions += regions

    def _add_result_types(self, parser: OpParser, state: OperationState, types: dict[str, Any]) -> None:
        spec = self._spec
        if self._has_all_result_types:
            state.types += types.get("<results>", ())
        elif self._uses_hook:
            spec.add_defaults(state.attributes, parser.context)
            op = spec.stand_in(state.operands, attribute_set(parser.context, state.attributes), state.regions)
            for field in spec.operands.fields:
                for value in spec.operands.split(op)[field.name]:
                    if not field.constraint(value._type):
                        problem = f"'{field.name}' must be {field.constraint.summary}, but got '{value._type}'"
                        raise parser.error(problem, state.position)
            state.types += parser.checked(state.position, op.infer_result_types)
        else:
            for field in spec.results.fields:
                state.types += types.get(field.name, ())
            if spec.results.sizes_name is not None:
                sizes = [len(types.get(field.name, ())) for field in spec.results.fields]
                state.attributes[spec.results.sizes_name] = DenseI32ArrayAttr.get(sizes, parser.context)
