"""Compiles the elements of an op's format to steps that write them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING, Any

from dialecta._declare.fields import Arity, Field, Role
from dialecta._declare.format_syntax import (
    Call,
    Clauses,
    Custom,
    Directive,
    Element,
    Group,
    Literal,
    Space,
    Spacing,
    Variable,
    find_directive,
    split_group,
    unqualified,
)
from dialecta._declare.format_values import attribute_codec, is_dialect_class
from dialecta._ir.operation import Operation
from dialecta._syntax.op_printer import OpPrinter

if TYPE_CHECKING:
    from dialecta._declare.spec import OpSpec

Step = Callable[[OpPrinter, Any], object]
Getter = Callable[[Any], Any]

_DICTIONARIES = ("attr-dict", "attr-dict-with-keyword", "prop-dict")


class PrinterCompiler:
    def __init__(self, spec: OpSpec, directives: Sequence[type[Directive]], bound: Collection[str]) -> None:
        self._spec = spec
        self._directives = directives
        self._spacing = Spacing()
        self._has_properties = "<prop-dict>" in bound
        self._elided = {*bound, *spec.size_attributes}
        if "<operands>" in bound:
            self._elided.discard(str(spec.operands.sizes_name))

    def sequence(self, elements: Sequence[Element]) -> Step:
        steps = [self._step(element) for element in elements]

        def write(printer: OpPrinter, op: Operation) -> None:
            for step in steps:
                step(printer, op)

        return write

    def _step(self, element: Element) -> Step:
        if isinstance(element, Literal | Space):
            text = self._spacing.fixed_text(element)
            return (
                (lambda printer, _: printer.print_newline())
                if text == "\n"
                else (lambda printer, _: printer.write(text))
            )
        if isinstance(element, Group):
            return self._group(element)
        if isinstance(element, Clauses):
            return self._clauses(element)
        if isinstance(element, Call) and element.name in _DICTIONARIES:
            self._spacing.after_punctuation = False
            return self._dictionary(element.name)
        space, write = self._spacing.before_value(), self._value(element)

        def spaced(printer: OpPrinter, op: Operation) -> None:
            printer.write(space)
            write(printer, op)

        return spaced

    def _items(self, element: Any) -> Getter:
        """The operands, results, regions or successors that a variable or a directive names, as a flat list."""
        element, _ = unqualified(element)
        if isinstance(element, Call):
            return lambda op: getattr(op, "_" + element.name)
        field = self._spec.by_name[element.name]
        layout = self._spec.layouts[field.role]
        index = layout.fields.index(field)
        if (span := layout.constant_span(index)) is not None:
            return lambda op: getattr(op, layout.slot)[span]
        return lambda op: getattr(op, layout.slot)[layout.span(op, index)]

    def _field(self, element: Any) -> Field | None:
        element, _ = unqualified(element)
        return self._spec.by_name[element.name] if isinstance(element, Variable) else None

    def _value(self, element: Any) -> Step:
        element, is_qualified = unqualified(element)
        field = self._field(element)
        if isinstance(element, Custom):
            directive = find_directive(element.name, self._directives)
            getters = [self._argument(argument) for argument in element.arguments]
            return lambda printer, op: directive.print(printer, op, *[get(op) for get in getters])
        if field is not None and field.role is Role.ATTRIBUTE:
            write = attribute_codec(field, is_qualified)[2]

            def attribute(printer: OpPrinter, op: Operation) -> None:
                value = op._attrs.get(field.name, field.default(op._attrs.context))
                if value is not None:
                    write(printer, value)

            return attribute
        if field is None and element.name == "functional-type":
            inputs, results = (self._items(argument) for argument in element.arguments)
            return lambda printer, op: printer.write(
                printer.functional_type_text([v._type for v in inputs(op)], [v._type for v in results(op)])
            )
        if field is None and element.name == "type":
            return self._types(element.arguments[0], is_qualified)
        role, items = field.role if field else Role(element.name[:-1]), self._items(element)
        if role is Role.REGION:
            return lambda printer, op: printer.print_list(
                items(op), lambda region: printer.print_region(region, terminators=op.shows_terminator(region))
            )
        if role is Role.SUCCESSOR:
            return lambda printer, op: printer.print_list(items(op), printer.print)
        if field is not None and field.arity is Arity.GROUPS:
            return self._groups(field, lambda printer, group: printer.names(group))
        return lambda printer, op: printer.print_operands(items(op))

    @staticmethod
    def _groups(field: Field, text: Callable[[OpPrinter, Any], str]) -> Step:
        return lambda printer, op: printer.write(
            ", ".join([f"({text(printer, group)})" for group in getattr(op, field.python_name)])
        )

    def _types(self, element: Any, is_qualified: bool) -> Step:
        field, items = self._field(element), self._items(element)
        if field is not None and field.arity is Arity.GROUPS:
            return self._groups(field, lambda printer, group: printer.list_text(group.types))
        is_stripped = not is_qualified and not unqualified(element)[1]
        if field is not None and field.arity is Arity.ONE and is_dialect_class(field.kind) and is_stripped:
            return lambda printer, op: printer.write("".join([printer.stripped_text(v._type) for v in items(op)]))
        return lambda printer, op: printer.print_types([value._type for value in items(op)])

    def _argument(self, element: Any) -> Getter:
        element, _ = unqualified(element)
        if isinstance(element, str):
            return lambda op: element
        if isinstance(element, Variable):
            name = self._spec.by_name[element.name].python_name
            return lambda op: getattr(op, name)
        if element.name in _DICTIONARIES:
            return lambda op: op._attrs
        field, items = self._field(element.arguments[0]), self._items(element.arguments[0])
        if field is not None and field.arity is Arity.GROUPS:
            return lambda op: [group.types for group in getattr(op, field.python_name)]
        if field is None or field.arity is Arity.MANY:
            return lambda op: [value._type for value in items(op)]
        return lambda op: next((value._type for value in items(op)), None)

    def _dictionary(self, name: str) -> Step:
        defaulted = [field for field in self._spec.attributes if field.has_default]
        inherent, has_properties = self._spec.owner._inherent, self._has_properties

        def write(printer: OpPrinter, op: Operation) -> None:
            if name != "prop-dict" and op._attrs.keys() <= self._elided:
                return
            elided = self._elided | {field.name for field in defaulted if not field.is_set(op)}
            if name != "prop-dict":
                printer.print_attribute_dict(
                    op._attrs, elided | inherent if has_properties else elided, keyword=name != "attr-dict"
                )
            elif shown := [(key, value) for key, value in op._attrs.items() if key in inherent and key not in elided]:
                printer.write(f" <{printer.entries_text(shown)}>")
            else:
                printer.write(" ")  # as upstream does

        return write

    def _is_present(self, element: Any) -> Callable[[Any], object]:
        element, _ = unqualified(element)
        field = self._field(element)
        if field is None and isinstance(element, Call | Custom) and element.arguments:
            arguments = element.arguments[:1] if isinstance(element, Call) else element.arguments
            tests = [self._is_present(argument) for argument in arguments if not isinstance(argument, str)]
            return lambda op: any(test(op) for test in tests)
        if field is not None and field.role is Role.ATTRIBUTE:
            return field.is_set
        if not isinstance(element, Variable | Call):
            return lambda op: False
        items = self._items(element)
        if field is not None and field.role is Role.REGION and field.arity is Arity.ONE:
            return lambda op: items(op)[0]._first is not None
        return items

    def _without_flags(self, elements: Sequence[Element], flags: Sequence[Element]) -> Step:
        silent = [element for element in flags if (field := self._field(element)) and field.is_flag]
        return self.sequence([item for item in elements if not (isinstance(item, Variable) and item in silent)])

    def _group(self, group: Group) -> Step:
        test = self._is_present(group.anchor)
        flags = [] if group.anchor is split_group(group)[0] else [group.anchor]
        present, absent = self._without_flags(group.present, flags), self._without_flags(group.absent, flags)
        return lambda printer, op: (present if bool(test(op)) != group.is_inverted else absent)(printer, op)

    def _clauses(self, element: Clauses) -> Step:
        clauses = [
            ([self._is_present(item) for item in clause[1:]], self._without_flags(clause, clause[1:]))
            for clause in element.clauses
        ]

        def write(printer: OpPrinter, op: Operation) -> None:
            for tests, step in clauses:
                if any(test(op) for test in tests):
                    step(printer, op)

        return write
