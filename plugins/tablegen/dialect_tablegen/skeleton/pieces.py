"""Ready pieces of syntax, for `custom.py` to write the rest with: `from . import pieces`.

Every format of the dialect may call the directives here, unless `custom.py` has its own of that name.
"""

import functools
import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from dialecta import ir
from dialecta.dialects import ext

VISIBILITIES = ("public", "private", "nested")


class _Own:
    def __getattr__(self, name: str) -> Any:
        return getattr(sys.modules[__name__.rpartition(".")[0]], name)


own: Any = _Own()
"""The generated classes, for use inside functions: `own.GridType(type).cell`."""


class Members:
    """A base that tells type checkers that a class in `custom.py` has the members of its generated namesake."""

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...


def definition(name: str, context: ir.Context) -> Any:
    """The class of any installed dialect's type or attribute, by a name such as `!hw.array`; or None."""
    try:
        dialect = context.dialects[name[1:].partition(".")[0]]
    except LookupError:
        return None
    return _definitions(type(dialect).__module__.partition(".")[0]).get(name)


@functools.cache
def _definitions(package: str) -> dict[str, Any]:
    return {
        sign + getattr(kind, member): kind
        for kind in vars(sys.modules[package]).values()
        for base, sign, member in ((ext.Type, "!", "type_name"), (ext.Attribute, "#", "attr_name"))
        if isinstance(kind, type) and issubclass(kind, base) and hasattr(kind, member)
    }


def spelled(text: str) -> Callable[[ir.Context], ir.Type]:
    """Builds the type with this text."""
    return lambda context: ir.Type.parse(text, context)


def starts_with(text: str) -> Callable[[ir.Type | ir.Attribute], bool]:
    """A predicate for what is kept as text."""
    return lambda item: str(item).startswith(text)


def first_inner_type(type: ir.Type) -> ir.Type:
    """The type that the parameters begin with, as `f32` in `!spirv.ptr<f32, Input>`."""
    body, depth = str(type).partition("<")[2].replace("->", "\0"), 0
    for index, character in enumerate(body):
        if not depth and character in ",>":
            return ir.Type.parse(body[:index].replace("\0", "->"), type.context)
        depth += (character in "<([{") - (character in ">)]}")
    raise ValueError(f"'{type}' holds no type")


def i1_like(type: ir.Type) -> ir.Type:
    """`i1`, in the shape of a vector or a tensor."""
    return ext.with_i1_elements(type)


def parse_bare_type(parser: ext.AttributeParser, namespace: str) -> ir.Type:
    """A type inside another, where those of the dialect need no `!namespace.`."""
    keyword = parser.peek_keyword()
    kind = definition(f"!{namespace}.{keyword}", parser.context) if keyword else None
    if kind is None:
        return parser.parse_type()
    parser.parse_keyword()
    found: ir.Type = kind.parse_custom(parser, None)
    return found


def bare_type_text(printer: ext.AttributePrinter, namespace: str, type: ir.Type) -> str:
    """What `parse_bare_type` reads."""
    return printer.text(type).removeprefix(f"!{namespace}.")


def directive(parse: Callable[..., Any], print: Callable[..., object] = lambda *_: None) -> type[ext.Directive]:
    """A directive made of two functions. It takes the name that it is given in `custom.py`."""
    return type("Piece", (ext.Directive,), {"parse": staticmethod(parse), "print": staticmethod(print)})


def derived(function: Callable[..., Any]) -> type[ext.Directive]:
    """A directive with no text, whose other arguments follow from its `ref(...)` ones. It may raise `ValueError`."""
    return directive(lambda parser, *references: parser.checked(parser.position, function, *references))


def bare_type(namespace: str) -> type[ext.Directive]:
    """A directive for a parameter of a type, in the way of `parse_bare_type`."""
    return directive(
        lambda parser: parse_bare_type(parser, namespace),
        lambda printer, type: printer.write(bare_type_text(printer, namespace, type)),
    )


def result_named(name: Callable[[Any], str | None]) -> type[Members]:
    """A class whose op calls its first result what this function of the op gives."""
    return type("Named", (Members,), {"result_names": lambda self: [name(self) or None]})


def parse_implicit_name(parser: ext.OpParser) -> ir.StringAttr:
    """The name of the op's result as an attribute, which is empty for a number."""
    name = parser.result_name()
    return ir.StringAttr.get("" if name[:1].isdigit() else name, parser.context)


def is_implicit_name(printer: ext.OpPrinter, value: ir.Value, name: str) -> bool:
    """Whether the name that a value is printed with says `name`."""
    printed = printer.name(value)[1:]
    return printed == name or (not name and printed[0].isdigit())


def parse_bound_arguments(
    parser: ext.OpParser, state: ext.OperationState, before_types: Callable[[], object] = lambda: None
) -> list[ext.Argument]:
    """`(%argument = %operand, ...) : (types) -> results`. Adds the operands and results, and returns the arguments."""
    arguments, operands = parser.parse_assignments()
    parser.expect(":")
    before_types()
    start, type = parser.position, parser.parse_function_type()
    state.operands += parser.resolve_all(operands, type.inputs, start)
    state.types += type.results
    for argument, input in zip(arguments, type.inputs, strict=True):
        argument.type = input
    return arguments


def print_assignments(printer: ext.OpPrinter, region: ir.Region, operands: Sequence[ir.Value]) -> None:
    """` (%argument = %operand, ...)`, if there are any."""
    pairs = [f"{printer.name(a)} = {printer.name(b)}" for a, b in zip(region.entry.arguments, operands, strict=False)]
    printer.write(f" ({', '.join(pairs)})" if pairs else "")


def parse_body(
    kind: Any, parser: ext.OpParser, state: ext.OperationState, arguments: Sequence[ext.Argument] = ()
) -> None:
    """Adds a region to an op of this class, with the terminator that its text may leave out."""
    state.regions.append(parser.parse_region(arguments))
    kind.complete_region(state.regions[-1], state.location)


def print_body(printer: ext.OpPrinter, op: Any, region: ir.Region) -> None:
    """Writes a space and what `parse_body` reads, when the arguments are written elsewhere."""
    printer.write(" ")
    printer.print_region(region, entry_arguments=False, terminators=op.shows_terminator(region))


class FunctionSyntax(Members):
    """`private @name(%a: i32) -> i32 attributes {...} {...}`, as `func.func` has it."""

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        ext.parse_function(parser, state)

    def print_custom(self: Any, printer: ext.OpPrinter) -> None:
        ext.print_function(printer, self)


class OperandsAndTypes(Members):
    """`%a, %b {...} : i32, f32 -> i1, i1`. The arrow is there only between operands and results."""

    prints_from_signature = True

    @classmethod
    def parse_custom(cls: Any, parser: ext.OpParser, state: ext.OperationState) -> None:
        operands = parser.parse_operands()
        state.attributes |= parser.parse_attribute_dict()
        parser.expect(":")
        if operands:
            state.operands += parser.resolve_all(operands, parser.parse_types())
        if parser.accept("->") if operands else cls.required_result_count():
            state.types += parser.parse_types()

    def print_custom(self, printer: ext.OpPrinter) -> None:
        printer.write(f" {printer.names(self.operands)}" if self.operands else "")
        printer.print_attribute_dict(attributes_of(self))
        sides = [printer.list_text([each.type for each in side]) for side in (self.operands, self.results) if side]
        printer.write(" : " + " -> ".join(sides))


def attributes_of(op: Any) -> dict[str, ir.Attribute]:
    """All of an op's attributes, as `print_attribute_dict` takes them."""
    return dict(op.attributes.items())


class Foreign(ext.Directive):
    """`custom<Foreign>("!llvm.ptr", $x)`: a type or an attribute, without the name that the format already implies."""

    @staticmethod
    def parse(parser: ext.OpParser, name: str) -> ir.Type | ir.Attribute | None:
        if name[0] == "#" and parser.next_character in ("@", "[") and (kind := definition(name, parser.context)):
            found: ir.Attribute = parser.parse_attribute_of(kind)
            return found
        if not parser.peek("<"):
            return parser.parse_type() if name[0] == "!" else parser.parse_optional_attribute()
        read: Callable[..., ir.Type | ir.Attribute] = ir.Type.parse if name[0] == "!" else ir.Attribute.parse
        return parser.checked(parser.position, read, name + parser.parse_body_text(), parser.context)

    @staticmethod
    def print(printer: ext.OpPrinter, op: ir.Operation, name: str, item: ir.Type | ir.Attribute | None) -> None:
        if item is None:
            return
        text, stripped = printer.text(item), printer.stripped_text(item)
        if name[0] == "#" and stripped[0] in "@[" and not hasattr(definition(name, item.context), "body"):
            text = stripped
        printer.write(text.removeprefix(name) if text.startswith(name + "<") and text.endswith(">") else text)


class ArrowTypes(ext.Directive):
    """`custom<ArrowTypes>(type($results))`: ` -> (i32, f32)`, or nothing for no types."""

    @staticmethod
    def parse(parser: ext.OpParser) -> list[ir.Type]:
        return parser.parse_optional_arrow_types()

    @staticmethod
    def print(printer: ext.OpPrinter, op: ir.Operation, types: Sequence[ir.Type]) -> None:
        printer.write(f" -> ({printer.list_text(types)})" if types else "")


class AsyncDependencies(ext.Directive):
    """`custom<AsyncDependencies>(type($token), $dependencies)`: `async [%a, %b]`, where both parts are optional."""

    @staticmethod
    def parse(parser: ext.OpParser) -> tuple[ir.Type | None, list[ext.UnresolvedOperand]]:
        token = ir.Type.parse("!gpu.async.token", parser.context) if parser.accept("async") else None
        return token, parser.parse_operands("[]", optional=True)

    @staticmethod
    def print(printer: ext.OpPrinter, op: ir.Operation, token: ir.Type | None, waits: Sequence[ir.Value]) -> None:
        printer.write(" ".join(["async"] * (token is not None) + [f"[{printer.names(waits)}]"] * bool(waits)))


class DimensionList(ext.Directive):
    """`custom<DimensionList>($sizes)`: `4x?x8`, or `[]` for none."""

    @staticmethod
    def parse(parser: ext.OpParser) -> ir.Attribute:
        is_bracketed = parser.accept("[")
        sizes = [] if parser.peek("]") else parser.parse_dimensions(trailing_x=False)
        if is_bracketed:
            parser.expect("]")
        return ir.DenseI64ArrayAttr.get(sizes, parser.context)

    @staticmethod
    def print(printer: ext.OpPrinter, op: ir.Operation, sizes: ir.DenseI64ArrayAttr) -> None:
        printer.write(printer.capture(printer.print_dimensions, sizes.values) or "[]")


class ImplicitSSAName(ext.Directive):
    """`custom<ImplicitSSAName>($name)`: ` name "x"`, or nothing when the result is called `%x`."""

    @staticmethod
    def parse(parser: ext.OpParser) -> str | None:
        return parser.parse_string() if parser.accept("name") else None  # the op's class fills in the rest

    @staticmethod
    def print(printer: ext.OpPrinter, op: ir.Operation, name: ir.StringAttr | None) -> None:
        if name is not None and not is_implicit_name(printer, op.results[0], name.value):
            printer.print(" name ", name)


class OptionalBinaryOpTypes(ext.Directive):
    """`custom<OptionalBinaryOpTypes>(type($a), type($b))`: `i32, i8`, or one type for both."""

    @staticmethod
    def parse(parser: ext.OpParser) -> tuple[ir.Type, ir.Type]:
        first = parser.parse_type()
        return first, parser.parse_type() if parser.accept(",") else first

    @staticmethod
    def print(printer: ext.OpPrinter, op: ir.Operation, first: ir.Type, second: ir.Type) -> None:
        printer.print_types([first] if first == second else [first, second])


OptionalTypeMatch = derived(lambda type, operand: None if operand is None else type)
"""`custom<OptionalTypeMatch>(ref(type($a)), ref($b), type($b))`: an optional operand has the type of another."""


class SwitchCases(ext.Directive):
    """`custom<SwitchCases>($values, $regions)`: `case 1 {...}`, each on a line of its own."""

    @staticmethod
    def parse(parser: ext.OpParser) -> tuple[ir.Attribute, list[ir.Region]]:
        values, regions = [], []
        while parser.accept("case"):
            values.append(parser.parse_integer())
            regions.append(parser.parse_region())
        return ir.DenseI64ArrayAttr.get(values, parser.context), regions

    @staticmethod
    def print(printer: ext.OpPrinter, op: ir.Operation, values: Any, regions: Sequence[ir.Region]) -> None:
        for value, region in zip(values, regions, strict=True):
            printer.print_newline()
            printer.write(f"case {value} ")
            printer.print_region(region)


class SymbolVisibility(ext.Directive):
    """`custom<SymbolVisibility>($sym_visibility)`: `public`, `private`, `nested` or nothing."""

    @staticmethod
    def parse(parser: ext.OpParser) -> str | None:
        return parser.parse_optional_keyword(VISIBILITIES)

    @staticmethod
    def print(printer: ext.OpPrinter, op: ir.Operation, visibility: ir.StringAttr | None) -> None:
        printer.write("" if visibility is None else visibility.value)


class TypedInitialValue(ext.Directive):
    """`custom<TypedInitialValue>($type, $value)`: `(dense<1> : tensor<i8>) : tensor<i8>`, with or without a value."""

    @staticmethod
    def parse(parser: ext.OpParser) -> tuple[ir.TypeAttr, ir.Attribute | None]:
        value = None
        if parser.accept("("):
            value = parser.parse_attribute()
            parser.expect(")")
        return ir.TypeAttr.get(parser.parse_colon_type()), value

    @staticmethod
    def print(printer: ext.OpPrinter, op: ir.Operation, type: ir.TypeAttr, value: ir.Attribute | None) -> None:
        printer.print("" if value is None else f"({printer.text(value)})", " : ", type)


class TypedOperands(ext.Directive):
    """`custom<TypedOperands>($values, type($values))`: `%a : i32, %b : f32`, or nothing."""

    @staticmethod
    def parse(parser: ext.OpParser) -> tuple[list[ext.UnresolvedOperand], list[ir.Type]]:
        is_empty = parser.next_character != "%"
        pairs = [] if is_empty else parser.parse_list(lambda: (parser.parse_operand(), parser.parse_colon_type()))
        return [operand for operand, _ in pairs], [type for _, type in pairs]

    @staticmethod
    def print(printer: ext.OpPrinter, op: ir.Operation, values: Sequence[ir.Value], types: object) -> None:
        printer.print_list(values, lambda value: printer.print(value, " : ", value.type))


class TypedValue(ext.Directive):
    """`custom<TypedValue>($value, type($result))`: `1 : i32`, and then `: type` if the result has another."""

    @staticmethod
    def parse(parser: ext.OpParser) -> tuple[ir.Attribute, ir.Type]:
        value = parser.parse_attribute()
        return value, value.type if value.is_typed and not parser.peek(":") else parser.parse_colon_type()

    @staticmethod
    def print(printer: ext.OpPrinter, op: ir.Operation, value: ir.Attribute, type: ir.Type) -> None:
        printer.print(value)
        if not value.is_typed or value.type != type:
            # A literal that leaves its own type out would take the result's for it.
            is_implied = value.is_typed and printer.text(value) == printer.untyped_text(value)
            if is_implied and not isinstance(value, ir.BoolAttr):
                printer.print(" : ", value.type)
            printer.print(" : ", type)
