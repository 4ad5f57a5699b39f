"""The assembly format of a type or an attribute, compiled to a parser and a printer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from dialecta._declare.format_syntax import (
    Call,
    Custom,
    Directive,
    Element,
    Group,
    Literal,
    Space,
    Spacing,
    Variable,
    find_directive,
    is_reference,
    read_format,
    split_group,
    unqualified,
)
from dialecta._declare.parameters import Parameter
from dialecta._ir.context import Context
from dialecta._syntax.attribute_parser import AttributeParser
from dialecta._syntax.attribute_printer import AttributePrinter

Values = dict[str, Any]
ReadStep = Callable[[AttributeParser, Values], object]  # returns whether it read anything, if it is optional
WriteStep = Callable[[AttributePrinter, Values, Context], object]


class ParameterFormat:
    def __init__(self, parameters: Sequence[Parameter], format: str, directives: Sequence[type[Directive]]) -> None:
        self._parameters = {parameter.name: parameter for parameter in parameters}
        self._directives = directives
        self._spacing = Spacing()
        elements = read_format(format, self._parameters, ("params", "struct"))
        bound = {parameter.name for element in elements for parameter in self._named(element)}
        for parameter in parameters:
            if parameter.name not in bound and not parameter.is_self_type:
                raise ValueError(f"${parameter.name} is missing")
        self.read, self.write = self._reader(elements), self._writer(elements)
        first: Element | None = next((element for element in elements if not isinstance(element, Space)), None)
        first = split_group(first)[0] if isinstance(first, Group) else first
        self.first_literal = first.text if isinstance(first, Literal) else None
        self.first_parameter = self._parameters[first.name] if isinstance(first, Variable) else None

    def _named(self, element: Element) -> list[Parameter]:
        """The parameters that an element binds."""
        if isinstance(element, Variable):
            return [self._parameters[element.name]]
        if isinstance(element, Group):
            return [parameter for inner in (*element.present, *element.absent) for parameter in self._named(inner)]
        if isinstance(element, Call) and element.name == "params":
            return [parameter for parameter in self._parameters.values() if not parameter.is_self_type]
        if isinstance(element, Call | Custom) and not is_reference(element):
            return [parameter for argument in element.arguments for parameter in self._named(argument)]
        return []

    def _members(self, element: Call) -> list[Element]:
        """The elements that `params` or `struct(...)` stands for."""
        if element.name == "params" or element.arguments[0] == Call("params"):
            return [Variable(parameter.name) for parameter in self._named(element)]
        if not all(len(self._named(member)) == 1 and member != Call("params") for member in element.arguments):
            raise ValueError("each member of a struct binds one parameter")
        return list(element.arguments)

    def _reader(self, elements: Sequence[Element]) -> ReadStep:
        steps = [self._read_step(element) for element in elements if not isinstance(element, Space)]
        return lambda parser, values: [step(parser, values) for step in steps]

    def _read_step(self, element: Any, optional: bool = False) -> ReadStep:
        element, _ = unqualified(element)
        if isinstance(element, Literal):
            return lambda parser, _: (parser.accept if optional else parser.expect)(element.text)
        if isinstance(element, Variable):
            parameter = self._parameters[element.name]
            required, if_there, _ = parameter.codec()
            read = if_there if optional or parameter.is_optional else required
            return lambda parser, values: values.setdefault(parameter.name, read(parser)) is not None
        if isinstance(element, Group):
            first, rest = split_group(element)
            test, present, absent = self._read_step(first, True), self._reader(rest), self._reader(element.absent)
            return lambda parser, values: (present if test(parser, values) else absent)(parser, values)
        if isinstance(element, Custom):
            return self._read_custom(element)
        if not isinstance(element, Call) or element.name not in ("params", "struct"):
            raise ValueError(f"{element} has no meaning for a type or an attribute")
        return self._read_struct(element) if element.name == "struct" else self._read_params(element)

    def _read_custom(self, element: Custom) -> ReadStep:
        directive = find_directive(element.name, self._directives)
        references = [unqualified(argument)[0].name for argument in element.arguments if is_reference(argument)]
        names = [parameter.name for parameter in self._named(element)]

        def step(parser: AttributeParser, values: Values) -> bool:
            found = directive.parse(parser, *[values.get(name) for name in references])
            if found is not None:
                values.update(zip(names, found if len(names) > 1 else [found], strict=True))
            return found is not None

        return step

    def _read_params(self, element: Call) -> ReadStep:
        members = [(self._read_step(member), self._named(member)[0]) for member in self._members(element)]

        def step(parser: AttributeParser, values: Values) -> bool:
            found = False
            for index, (read, _) in enumerate(members):
                if found and not parser.accept(","):
                    if all(parameter.is_optional for _, parameter in members[index:]):
                        break
                    parser.expect(",")
                found = bool(read(parser, values)) or found
            return found

        return step

    def _read_struct(self, element: Call) -> ReadStep:
        members = {self._named(member)[0].name: self._read_step(member) for member in self._members(element)}
        required = [name for name in members if not self._parameters[name].is_optional]

        def entry(parser: AttributeParser, values: Values) -> None:
            start, key = parser.position, parser.parse_optional_keyword()
            if key is None:
                raise parser.error("expected a parameter name in struct")
            parser.expect("=")
            if key not in members or key in values:
                raise parser.error(f"duplicate or unknown struct parameter name: {key}", start)
            if not members[key](parser, values):
                raise parser.error(f"expected a value for the parameter '{key}'")

        def step(parser: AttributeParser, values: Values) -> bool:
            if not required and parser.peek_keyword() is None:
                return False
            parser.parse_list(lambda: entry(parser, values))
            for name in required:
                if name not in values:
                    raise parser.error(f"struct is missing required parameter: {name}")
            return True

        return step

    def _writer(self, elements: Sequence[Element]) -> WriteStep:
        steps = [self._write_step(element) for element in elements]
        return lambda printer, values, context: [step(printer, values, context) for step in steps]

    def _is_set(self, element: Element, values: Values, context: Context) -> bool:
        return any(parameter.is_set(values[parameter.name], context) for parameter in self._named(element))

    def _write_step(self, element: Any) -> WriteStep:
        if isinstance(element, Literal | Space):
            after_punctuation, text = self._spacing.after_punctuation, self._spacing.fixed_text(element)
            if text == " ":  # unlike in an op's format, it does not end a run of punctuation
                self._spacing.after_punctuation = after_punctuation
            return lambda printer, values, context: printer.write(text)
        if isinstance(element, Group):
            present, absent = self._writer(element.present), self._writer(element.absent)
            return lambda printer, values, context: (
                present if self._is_set(element.anchor, values, context) != element.is_inverted else absent
            )(printer, values, context)
        is_list = isinstance(element, Call) and element.name in ("params", "struct")
        members = self._members(element) if is_list else [element]
        labels = [
            f"{self._named(member)[0].name} = " if is_list and element.name == "struct" else "" for member in members
        ]
        writers = [self._write_value(member) for member in members]
        space = self._spacing.before_value()

        def step(printer: AttributePrinter, values: Values, context: Context) -> None:
            separator = space
            for member, label, write in zip(members, labels, writers, strict=True):
                if self._is_set(member, values, context) or (isinstance(member, Custom) and not is_list):
                    printer.write(separator + label)
                    write(printer, values)
                    separator = ", "

        return step

    def _write_value(self, element: Any) -> Callable[[AttributePrinter, Values], object]:
        element, is_qualified = unqualified(element)
        if isinstance(element, Custom):
            directive = find_directive(element.name, self._directives)
            names = [unqualified(argument)[0].name for argument in element.arguments]
            return lambda printer, values: directive.print(printer, *[values[name] for name in names])
        write = self._parameters[element.name].codec(is_qualified)[2]
        return lambda printer, values: write(printer, values[element.name])
