"""What function-like ops share: their interface, its checks, and their syntax."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from dialecta._declare.interfaces.calls import CallableOpInterface
from dialecta._ir.attributes import ArrayAttr, Attribute, DictAttr, StringAttr, TypeAttr
from dialecta._ir.block import Block
from dialecta._ir.edit import symbol_name
from dialecta._ir.locations import Location
from dialecta._ir.region import Region
from dialecta._ir.symbols import VISIBILITIES
from dialecta._ir.types import FunctionType, Type
from dialecta._syntax.op_parser import Argument, OpParser
from dialecta._syntax.op_printer import OpPrinter
from dialecta._syntax.read_operations import OperationState
from dialecta._syntax.scopes import UnresolvedOperand

SIGNATURE_ATTRIBUTES = ("sym_name", "sym_visibility", "function_type", "arg_attrs", "res_attrs")


class FunctionOpInterface(CallableOpInterface):
    """A symbol with one region and the attributes `function_type`, `arg_attrs` and `res_attrs`."""

    allows_public_declaration: ClassVar[bool] = False
    allows_extra_arguments: ClassVar[bool] = False
    """Whether the body may have more arguments after those for the inputs, as a kernel has for its buffers."""

    def _function_type(self) -> FunctionType:
        attribute = self.this_op._attrs["function_type"]
        type = (attribute if isinstance(attribute, TypeAttr) else TypeAttr(attribute))._value
        return type if isinstance(type, FunctionType) else FunctionType(type)  # the casts raise, but are slow

    @property
    def argument_types(self) -> Sequence[Type]:
        return self._function_type()._inputs

    @property
    def result_types(self) -> Sequence[Type]:
        return self._function_type()._results

    @property
    def is_declaration(self) -> bool:
        """Whether the function has no body."""
        return self.this_op._regions[0]._first is None

    @property
    def callable_region(self) -> Region | None:
        return None if self.is_declaration else self.this_op._regions[0]

    def add_entry_block(self, arg_locs: Sequence[Location] | None = None) -> Block:
        """Gives a declaration its first block, with an argument for each input."""
        if not self.is_declaration:
            raise IndexError("The function already has an entry block!")
        types, op = self.argument_types, self.this_op
        locations = arg_locs or [Location.current or op._location()] * len(types)
        return op._regions[0].blocks.append(*types, arg_locs=locations)

    def verify_interface(self) -> None:
        op, inputs = self.this_op, self.argument_types
        for name, noun in (("arg_attrs", "argument"), ("res_attrs", "result")):
            if name not in op._attrs:
                continue
            dictionaries, types = _dictionaries(op._attrs, name), inputs if noun == "argument" else self.result_types
            if len(dictionaries) != len(types):
                raise op.error(
                    f"expects {noun} attribute array to have the same number of elements as the number of function "
                    f"{noun}s, got {len(dictionaries)}, but expected {len(types)}"
                )
            for index, entries in enumerate(dictionaries):
                for key, value in entries.items():
                    if "." not in key:
                        raise op.error(f"{noun}s may only have dialect attributes")
                    if dialect := op._attrs.context._dialect(key.partition(".")[0]):
                        getattr(dialect, f"verify_{noun}_attribute")(op, index, key, value)
        if (entry := op._regions[0]._first) is not None:
            arguments = entry._arguments[: len(inputs)] if self.allows_extra_arguments else entry._arguments
            if len(arguments) != len(inputs):
                raise op.error(f"entry block must have {len(inputs)} arguments to match function signature")
            for argument, type in zip(arguments, inputs, strict=True):
                if argument._type is not type:
                    raise op.error(
                        f"type of entry block argument #{argument._index}('{argument._type}') must match the type of "
                        f"the corresponding argument in function signature('{type}')"
                    )


def _dictionaries(attributes: Mapping[str, Attribute], name: str) -> list[dict[str, Attribute]]:
    array = attributes.get(name)
    return [DictAttr(entry)._by_name for entry in array._elements] if isinstance(array, ArrayAttr) else []


class FunctionSignature(NamedTuple):
    arguments: list[Argument]  # with an empty name where the text gives none
    result_types: list[Type]
    is_variadic: bool


def parse_signature(parser: OpParser, state: OperationState, *, allow_variadic: bool = False) -> FunctionSignature:
    """`(%a: i32 {attributes}) -> (f32 {attributes})`. The attributes go into `state`."""
    arguments: list[Argument] = []
    is_variadic = False

    def argument() -> None:
        nonlocal is_variadic
        start, is_named = parser.position, parser.next_character == "%"
        if is_variadic:
            raise parser.error("variadic arguments must be in the end of the argument list")
        if allow_variadic and parser.accept("..."):
            is_variadic = True
        elif arguments and is_named != bool(arguments[-1].name.name):
            raise parser.error("expected type instead of SSA identifier" if is_named else "expected SSA identifier")
        elif is_named:
            arguments.append(parser.parse_argument(with_type=True, with_attributes=True))
        else:
            arguments.append(Argument(UnresolvedOperand("", start), parser.parse_type()))
            arguments[-1].attributes = parser.parse_attribute_dict()
            parser.parse_optional_location()

    parser.parse_list(argument, "()")
    results: list[tuple[Type, dict[str, Attribute]]] = []
    if parser.accept("->"):
        if parser.peek("("):
            results = parser.parse_list(lambda: (parser.parse_type(), parser.parse_attribute_dict()), "()")
        else:
            results = [(parser.parse_type(), {})]
    for name, entries in (("arg_attrs", [a.attributes for a in arguments]), ("res_attrs", [e for _, e in results])):
        if any(entries):
            state.attributes[name] = ArrayAttr.get([DictAttr.get(entry, parser.context) for entry in entries])
    return FunctionSignature(arguments, [type for type, _ in results], is_variadic)


def parse_function_body(parser: OpParser, state: OperationState, arguments: Sequence[Argument]) -> None:
    """`attributes {...} {body}`, each of them optional."""
    start, attributes = parser.position, parser.parse_attribute_dict_with_keyword()
    for name in SIGNATURE_ATTRIBUTES[:3]:
        if name in attributes:
            problem = (
                f"'{name}' is an inferred attribute and should not be specified in the explicit attribute dictionary"
            )
            raise parser.error(problem, start)
    state.attributes.update(attributes)
    start, body = parser.position, parser.parse_optional_region([a for a in arguments if a.name.name])
    if body is not None and body.is_empty:
        raise parser.error("expected non-empty function body", start)
    state.regions.append(body or Region(parser.context))


def parse_function(parser: OpParser, state: OperationState, make_type: Callable[..., Type] = FunctionType.get) -> None:
    """The whole syntax of a function. `make_type` takes the argument types, the result types and the context."""
    if visibility := parser.parse_optional_keyword(VISIBILITIES):
        state.attributes["sym_visibility"] = StringAttr.get(visibility, parser.context)
    state.attributes["sym_name"] = StringAttr.get(parser.parse_symbol_name(), parser.context)
    arguments, results, _ = parse_signature(parser, state)
    state.attributes["function_type"] = TypeAttr.get(make_type([a.type for a in arguments], results, parser.context))
    parse_function_body(parser, state, arguments)


def print_signature(printer: OpPrinter, function: FunctionOpInterface, *, is_variadic: bool = False) -> None:
    """Writes the arguments and the results, each with its attributes."""
    op, types, results = function.this_op, function.argument_types, function.result_types
    entry = op._regions[0]._first
    argument_entries = _dictionaries(op._attrs, "arg_attrs") or [{}] * len(types)
    result_entries = _dictionaries(op._attrs, "res_attrs") or [{}] * len(results)

    def typed(pair: tuple[Type, Any]) -> None:
        printer.print(pair[0])
        printer.print_attribute_dict(pair[1])

    printer.write("(")
    if entry is None:
        printer.print_list(zip(types, argument_entries, strict=True), typed)
    else:
        printer.print_list(
            entry._arguments[: len(types)],  # a kernel's body has more
            lambda argument: printer.print_argument(argument, argument_entries[argument._index]),
        )
    printer.write((", ...)" if types else "...)") if is_variadic else ")")
    if any(result_entries):
        printer.write(" -> (")
        printer.print_list(zip(results, result_entries, strict=True), typed)
        printer.write(")")
    else:
        printer.print_optional_arrow_types(results)


def print_function_body(printer: OpPrinter, function: FunctionOpInterface, elided: Sequence[str] = ()) -> None:
    """Writes the attributes, but for those in `elided`, and then the body if there is one."""
    op = function.this_op
    printer.print_attribute_dict(op._attrs, (*SIGNATURE_ATTRIBUTES, *elided), keyword=True)
    if not function.is_declaration:
        printer.write(" ")
        printer.print_region(op._regions[0], entry_arguments=False)


def print_function(printer: OpPrinter, function: FunctionOpInterface) -> None:
    """Writes the visibility, name, signature, attributes and body, as `parse_function` reads them."""
    visibility = function.this_op._attrs.get("sym_visibility")
    printer.write(f" {visibility.value} " if isinstance(visibility, StringAttr) else " ")
    printer.print_symbol_name(symbol_name(function.this_op) or "")
    print_signature(printer, function)
    print_function_body(printer, function)
