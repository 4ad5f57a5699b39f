"""The declarative assembly format: its syntax, and its rules for spaces."""

from __future__ import annotations

import re
from collections.abc import Container, Sequence
from typing import Any, NamedTuple

_token = re.compile(r'\s*(`(?:\\n|[^`])*`|\$\w+|"[^"]*"|[A-Za-z][\w-]*|[(),:?^<>|])').match
_is_literal = re.compile(r"[A-Za-z_][\w$.]*|->|\.\.\.|[-:,=<>(){}\[\]?+*|/]").fullmatch
_ARGUMENT_COUNTS = {"type": 1, "functional-type": 2, "qualified": 1, "ref": 1, "struct": None}

_VALUES = {"variable", "qualified", "type"}
_TYPED = {"variable", "operands", "results"}
_DICTIONARIES = {"attr-dict", "prop-dict"}
_ALLOWED = {  # what may stand in each place
    "": {*_VALUES, *_DICTIONARIES, "attr-dict-with-keyword", "functional-type", "operands", "regions", "successors"}
    | {"literal", "custom", "group", "oilist", "params", "struct"},
    "anchor": {*_VALUES, "custom", "operands", "params", "struct"},
    "type": {*_TYPED, "qualified"},
    "functional-type": _TYPED,
    "qualified": {"variable", "type"},
    "ref": {*_VALUES, *_DICTIONARIES},
    "struct": {"variable", "qualified", "custom", "params"},
    "custom": {*_VALUES, *_DICTIONARIES, "ref", "string"},
}


class Directive:
    """A piece of hand-written syntax, which a format calls as `custom<ClassName>(...)`.

    `parse(parser, *references)` is given the `ref(...)` arguments and returns a value for each of the others:
    a tuple if there are several. As the start of an optional group, it returns None when it reads nothing.
    `print(printer, *arguments)` is given all arguments; for an op, the op comes before them.
    """

    parse: Any
    print: Any


class Literal(NamedTuple):
    text: str


class Space(NamedTuple):
    text: str  # "", " " or a newline


class Variable(NamedTuple):
    name: str


class Call(NamedTuple):
    """A directive, such as `attr-dict` or `type($x)`."""

    name: str
    arguments: Sequence[Any] = ()


class Custom(NamedTuple):
    name: str
    arguments: Sequence[Any]


class Group(NamedTuple):
    present: Sequence[Any]
    absent: Sequence[Any]
    anchor: Any
    is_inverted: bool  # the anchor is in `absent`


class Clauses(NamedTuple):
    """`oilist`: optional clauses, each led by a keyword, in any order."""

    clauses: Sequence[Sequence[Any]]


Element = Literal | Space | Variable | Call | Custom | Group | Clauses | str


class _Reader:
    def __init__(self, format: str) -> None:
        self.tokens: list[str] = []
        position, format = 0, format.rstrip()
        while position < len(format):
            match = _token(format, position)
            if match is None:
                raise ValueError(f"cannot read {format[position:].strip()[:20]!r}")
            self.tokens.append(match[1])
            position = match.end()
        self.tokens = ["", *reversed(self.tokens)]

    def accept(self, token: str) -> bool:
        found = self.tokens[-1] == token
        if found:
            self.tokens.pop()
        return found

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise ValueError(f"expected '{token}' before '{self.tokens[-1]}'")

    def sequence(self, anchors: list[Element] | None = None) -> list[Element]:
        elements = []
        while self.tokens[-1] not in ("", ")", "|"):
            elements.append(self.element())
            if anchors is not None and self.accept("^"):
                anchors.append(elements[-1])
        return elements

    def arguments(self) -> list[Element]:
        self.expect("(")
        arguments = []
        while not self.accept(")"):
            arguments.append(self.element())
            self.accept(",")
        return arguments

    def element(self) -> Element:
        token = self.tokens.pop()
        if token.startswith("`"):
            text = token[1:-1].replace("\\n", "\n")
            if text.strip() and not _is_literal(text):
                raise ValueError(f"{token} is neither a keyword nor punctuation")
            return Literal(text) if text.strip() else Space(text)
        if token.startswith(("$", '"')):
            return Variable(token[1:]) if token[0] == "$" else token[1:-1]
        if token == "(":
            return self.group()
        if token == "custom":
            self.expect("<")
            name = self.tokens.pop()
            self.expect(">")
            return Custom(name, self.arguments())
        if token == "oilist":
            self.expect("(")
            clauses = [self.sequence()]
            while self.accept("|"):
                clauses.append(self.sequence())
            self.expect(")")
            if not all(clause and isinstance(clause[0], Literal) for clause in clauses):
                raise ValueError("each clause of an oilist starts with a literal")
            return Clauses(clauses)
        if not token[:1].isalpha():
            raise ValueError(f"did not expect '{token or 'the end'}'")
        arguments = self.arguments() if token in _ARGUMENT_COUNTS else []
        if (count := _ARGUMENT_COUNTS.get(token, 0)) not in (len(arguments), None) or (count is None and not arguments):
            raise ValueError(f"'{token}' takes {count or 'at least 1'} argument{'s' * (count == 2)}")
        return Call(token, arguments or ())

    def group(self) -> Group:
        anchors: list[Element] = []
        present, absent = self.sequence(anchors), []
        is_inverted = not anchors
        self.expect(")")
        if self.accept(":"):
            self.expect("(")
            absent = self.sequence(anchors)
            self.expect(")")
        self.expect("?")
        if len(anchors) != 1 or all(isinstance(element, Space) for element in present):
            raise ValueError("an optional group needs exactly one anchor, marked with '^'")
        return Group(present, absent, anchors[0], is_inverted)


def read_format(format: str, names: Container[str], directives: Container[str]) -> list[Element]:
    """`names` are those of the variables, and `directives` those that this kind of format has."""
    reader = _Reader(format)
    elements = reader.sequence()
    if reader.tokens != [""]:
        raise ValueError(f"did not expect '{reader.tokens[-1]}'")
    pending: list[tuple[Element, str]] = [(element, "") for element in elements]
    while pending:
        element, place = pending.pop()
        kind = _kind_of(element)
        if isinstance(element, Call) and kind not in directives and kind not in ("qualified", "ref"):
            raise ValueError(f"'{kind}' is not a directive here")
        if kind not in _ALLOWED[place]:
            raise ValueError(f"'{kind}' cannot stand " + (f"in '{place}'" if place else "by itself"))
        if isinstance(element, Variable) and element.name not in names:
            raise ValueError(f"${element.name} is not a field")
        if isinstance(element, Call | Custom):
            pending += [(argument, kind) for argument in element.arguments]
        elif isinstance(element, Group):
            pending += [(element.anchor, "anchor"), *[(inner, "") for inner in (*element.present, *element.absent)]]
        elif isinstance(element, Clauses):
            pending += [(inner, "") for clause in element.clauses for inner in clause]
    return elements


def _kind_of(element: Element) -> str:
    kinds = {Variable: "variable", Custom: "custom", Group: "group", Clauses: "oilist", str: "string"}
    return element.name if isinstance(element, Call) else kinds.get(type(element), "literal")


def split_group(group: Group) -> tuple[Element, Sequence[Element]]:
    """The element whose presence the parser tests, and those after it."""
    elements = [element for element in group.present if not isinstance(element, Space)]
    return elements[0], elements[1:]


class Spacing:
    """Decides the spaces between elements. It follows the format, and not what an op happens to print."""

    def __init__(self) -> None:
        self.wants_space, self.after_punctuation = True, False

    def fixed_text(self, element: Literal | Space) -> str:
        text = element.text
        if isinstance(element, Space):
            if text != "\n":
                self.wants_space, self.after_punctuation = False, not text
            return text
        is_tight = len(text) == 1 and text in (">)}]," if self.after_punctuation else "<>(){}[],")
        space = " " if self.wants_space and not is_tight else ""
        self.wants_space = text not in ("<", "(", "{", "[")
        self.after_punctuation = not (text[0].isalpha() or text[0] == "_")
        return space + text

    def before_value(self) -> str:
        space = " " if self.wants_space or not self.after_punctuation else ""
        self.wants_space, self.after_punctuation = True, False
        return space


def find_directive(name: str, directives: Sequence[type[Directive]]) -> type[Directive]:
    for directive in directives:
        if directive.__name__ == name:
            return directive
    raise ValueError(f"custom<{name}> is not among the class's `directives`")


def is_reference(element: Element) -> bool:
    return isinstance(element, Call) and element.name == "ref"


def unqualified(element: Element) -> tuple[Any, bool]:
    """The element inside `qualified(...)` or `ref(...)`, and whether it was the former."""
    if isinstance(element, Call) and element.name in ("qualified", "ref"):
        return unqualified(element.arguments[0])[0], element.name == "qualified"
    return element, False
