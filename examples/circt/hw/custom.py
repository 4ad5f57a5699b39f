"""The syntax of CIRCT's `hw` that only C++ says. It goes in the plugin that HW.td is imported as."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from dialecta import ir
from dialecta.dialects import ext

from . import pieces
from .pieces import own

Width = Callable[[ir.Type], int]
Bare = pieces.bare_type("hw")


def _integer(width: int, context: ir.Context) -> ir.Type:
    return ir.IntegerType.get_signless(width, context)


def _strings(texts: Sequence[str], context: ir.Context) -> ir.ArrayAttr:
    return ir.ArrayAttr.get([ir.StringAttr.get(text, context) for text in texts], context)


def _word(printer: ext.AttributePrinter, text: str) -> str:
    return printer.capture(printer.print_keyword_or_string, text)


# Types


class TypeAliasType:
    ref: ir.SymbolRefAttr
    innerType: ir.Type
    format = "`<` $ref `,` $innerType `>`"

    def bit_width(self, of: Width) -> int:
        return of(self.innerType)


def _plain(type: ir.Type) -> ir.Type:
    """The type behind any aliases."""
    return _plain(own.TypeAliasType(type).innerType) if own.TypeAliasType.isinstance(type) else type


class IntType(pieces.Members):
    """`<#hw.param.decl.ref<"WIDTH">>`. With a number, it is the builtin integer."""

    width: ir.Attribute

    @classmethod
    def parse_custom(cls: Any, parser: ext.AttributeParser, type: None) -> Any:
        parser.expect("<")
        width = parser.parse_attribute(_integer(32, parser.context))
        parser.expect(">")
        return _integer(width.value, parser.context) if isinstance(width, ir.IntegerAttr) else cls.get(width)

    def print_custom(self, printer: ext.AttributePrinter) -> None:
        printer.write(f"<{printer.untyped_text(self.width)}>")


class InOutType:
    elementType: ir.Type
    format = "`<` custom<Bare>($elementType) `>`"


class Size(ext.Directive):
    """`4x`, or a parameter and an `x`."""

    @staticmethod
    def parse(parser: ext.AttributeParser) -> ir.Attribute:
        i64 = _integer(64, parser.context)
        if parser.next_character.isdigit():
            start, sizes = parser.position, parser.parse_dimensions(dynamic=False)
            if len(sizes) != 1:
                raise parser.error("expected one size", start)
            return ir.IntegerAttr.get(i64, sizes[0])
        size = parser.parse_attribute(i64)
        if not parser.accept("x"):
            if parser.next_character != "x":
                raise parser.error("expected 'x' in dimension list")
            parser.position += 1  # it is part of one word with the element type
        return size

    @staticmethod
    def print(printer: ext.AttributePrinter, size: ir.Attribute) -> None:
        printer.write(printer.untyped_text(size) + "x")


class ArrayType(pieces.Members):
    elementType: ir.Type
    sizeAttr: ir.Attribute
    format = "`<` custom<Size>($sizeAttr) `` custom<Bare>($elementType) `>`"

    def size(self) -> int:
        return ir.IntegerAttr(self.sizeAttr).value

    def bit_width(self, of: Width) -> int:
        return self.size() * of(self.elementType)


UnpackedArrayType = ArrayType


def _array(type: ir.Type) -> Any:
    return own.ArrayType(_plain(type))


def _array_of(element: ir.Type, size: int) -> Any:
    return own.ArrayType.get(element, ir.IntegerAttr.get(_integer(64, element.context), size))


def type_cast_array_type_get_element_type(type: ir.Type) -> Any:
    return _array(type).elementType


class StructType(pieces.Members):
    """`<name: type, ...>`. A field of a union may end in `offset 4`."""

    names: Sequence[str]
    fields: Sequence[ir.Type]
    offsets: Sequence[int]

    @classmethod
    def parse_custom(cls: Any, parser: ext.AttributeParser, type: None) -> Any:
        def field() -> tuple[str, ir.Type, int]:
            name, type = parser.parse_keyword_or_string(), parser.parse_colon_type()
            return name, type, parser.parse_integer() if cls.mnemonic == "union" and parser.accept("offset") else 0

        found = parser.parse_list(field, "<>")
        return cls.get(*[[each[part] for each in found] for part in range(3)], context=parser.context)

    def print_custom(self, printer: ext.AttributePrinter) -> None:
        fields = zip(self.names, self.fields, self.offsets, strict=True)
        texts = [f"{_word(printer, n)}: {printer.text(t)}" + f" offset {at}" * bool(at) for n, t, at in fields]
        printer.write(f"<{', '.join(texts)}>")

    def verify(self) -> None:
        if len(set(self.names)) < len(self.names):
            raise ValueError("duplicate field name")

    def bit_width(self, of: Width) -> int:
        return sum(map(of, self.fields))


class UnionType(StructType):
    def bit_width(self, of: Width) -> int:
        return max([of(type) + offset for type, offset in zip(self.fields, self.offsets, strict=True)], default=0)


def _record(type: ir.Type) -> Any:
    type = _plain(type)
    return own.UnionType(type) if own.UnionType.isinstance(type) else own.StructType(type)


Words = pieces.directive(
    lambda parser: parser.parse_list(parser.parse_keyword, "<>"),
    lambda printer, words: printer.write(f"<{', '.join(words)}>"),
)


class EnumType:
    fields: Sequence[str]
    format = "`` custom<Words>($fields)"

    def bit_width(self, of: Width) -> int:
        return max(len(self.fields) - 1, 0).bit_length()


class ModuleType(pieces.Members):
    """`<input a : i1, output b : i1>`"""

    directions: Sequence[str]
    names: Sequence[str]
    ports: Sequence[ir.Type]

    @classmethod
    def parse_custom(cls: Any, parser: ext.AttributeParser, type: None) -> Any:
        found = parser.parse_list(
            lambda: (parser.parse_keyword(), parser.parse_keyword_or_string(), parser.parse_colon_type()), "<>"
        )
        return cls.get(*[[each[part] for each in found] for part in range(3)], context=parser.context)

    def print_custom(self, printer: ext.AttributePrinter) -> None:
        ports = zip(self.directions, self.names, self.ports, strict=True)
        printer.write(f"<{', '.join(f'{way} {_word(printer, name)} : {printer.text(t)}' for way, name, t in ports)}>")

    def verify(self) -> None:
        if not set(self.directions) <= set(_DIRECTIONS.values()):
            raise ValueError("the direction of a port is input, output or inout")


# Attributes


Word = pieces.directive(lambda parser: parser.parse_keyword(), lambda printer, word: printer.write(word))
Name = pieces.directive(
    lambda parser: parser.parse_symbol_name(), lambda printer, name: printer.print_symbol_name(name)
)


class EnumFieldAttr:
    field: str
    enum: ir.Type
    format = "`<` custom<Word>($field) `,` $enum `>`"


class InnerRefAttr:
    path: ir.SymbolRefAttr
    format = "`<` $path `>`"


class InnerSymPropertiesAttr:
    symbol: str
    fieldID: int
    sym_visibility: str
    format = "`<` custom<Name>($symbol) `,` `` $fieldID `,` `` custom<Word>($sym_visibility) `>`"


class InnerSymAttr(pieces.Members):
    """`@name` for the whole of a value, or `[<@name,1,public>, ...]` for its fields."""

    props: Sequence[ir.Attribute]

    @classmethod
    def parse_custom(cls: Any, parser: ext.AttributeParser, type: None) -> Any:
        kind = own.InnerSymPropertiesAttr
        if (name := parser.parse_optional_symbol_name()) is not None:
            return cls.get([kind.get(name, 0, "public", context=parser.context)])
        found = parser.parse_list(lambda: parser.parse_attribute_of(kind), "[]")
        return cls.get(sorted(found, key=lambda each: each.fieldID), context=parser.context)

    def print_custom(self, printer: ext.AttributePrinter) -> None:
        found = [own.InnerSymPropertiesAttr(each) for each in self.props]
        if [(each.fieldID, each.sym_visibility) for each in found] == [(0, "public")]:
            printer.print_symbol_name(found[0].symbol)
        else:
            printer.write(f"[{', '.join(map(printer.stripped_text, found))}]")


class ParamDeclAttr(pieces.Members):
    """`<"WIDTH": i32 = 4>`"""

    parameter: str
    type_: ext.SelfType
    value: ir.Attribute | None = None

    @classmethod
    def parse_custom(cls: Any, parser: ext.AttributeParser, type: ir.Type | None) -> Any:
        parser.expect("<")
        found = _parse_parameter(parser)
        parser.expect(">")
        return found

    def print_custom(self, printer: ext.AttributePrinter) -> None:
        printer.write(f"<{_parameter_text(printer, self, printer.capture(printer.print_string, self.parameter))}>")


def _parse_parameter(parser: ext.AttributeParser) -> Any:
    name, type = parser.parse_keyword_or_string(), parser.parse_colon_type()
    return own.ParamDeclAttr.get(name, type, parser.parse_attribute(type) if parser.accept("=") else None)


def _parameter_text(printer: ext.AttributePrinter, declared: Any, name: str) -> str:
    value = "" if declared.value is None else f" = {printer.untyped_text(declared.value)}"
    return f"{name}: {printer.text(declared.type_)}{value}"


class Parameters(ext.Directive):
    """`<WIDTH: i32 = 4, ...>`, or nothing."""

    @staticmethod
    def parse(parser: ext.OpParser) -> ir.ArrayAttr:
        return ir.ArrayAttr.get(
            parser.parse_list(lambda: _parse_parameter(parser), "<>", optional=True), parser.context
        )

    @staticmethod
    def print(printer: ext.OpPrinter, op: object, parameters: Any) -> None:
        found = [own.ParamDeclAttr(each) for each in parameters]
        texts = [_parameter_text(printer, each, _word(printer, each.parameter)) for each in found]
        printer.write(f"<{', '.join(texts)}>" if texts else "")


# Modules and their instances

_DIRECTIONS = {"in": "input", "out": "output", "inout": "inout"}


class _Port(NamedTuple):
    direction: str
    name: str
    type: ir.Type
    argument: ext.Argument


def _parse_port(parser: ext.OpParser) -> _Port:
    """`in %value "name" : type {attributes}`, where the name may be that of the value; or `out name : type`."""
    direction = parser.parse_optional_keyword(_DIRECTIONS)
    if direction is None:
        raise parser.error("expected port direction")
    value = ext.UnresolvedOperand("%", parser.position) if direction == "out" else parser.parse_operand()
    implied = "" if value.name[1:2].isdigit() else value.name[1:]
    name = implied if direction != "out" and parser.peek(":") else parser.parse_keyword_or_string()
    type = parser.parse_colon_type()
    argument = ext.Argument(value, own.InOutType.get(type) if direction == "inout" else type)
    argument.attributes = parser.parse_attribute_dict()
    argument.location = parser.parse_optional_location()
    return _Port(_DIRECTIONS[direction], name, type, argument)


class HWModuleOp(pieces.Members):
    """`private @name<parameters>(ports) attributes {...} {...}`"""

    @classmethod
    def parse_custom(cls: Any, parser: ext.OpParser, state: ext.OperationState) -> None:
        context, attributes, has_body = parser.context, state.attributes, cls is own.HWModuleOp
        if visibility := parser.parse_optional_keyword(pieces.VISIBILITIES):
            attributes["sym_visibility"] = ir.StringAttr.get(visibility, context)
        attributes["sym_name"] = ir.StringAttr.get(parser.parse_symbol_name(), context)
        if cls is own.HWModuleGeneratedOp:
            parser.expect(",")
            attributes["generatorKind"] = ir.FlatSymbolRefAttr.get(parser.parse_symbol_name(), context)
        attributes["parameters"] = Parameters.parse(parser)
        ports = parser.parse_list(lambda: _parse_port(parser), "()")
        type = own.ModuleType.get(*[[port[part] for port in ports] for part in range(3)], context=context)
        attributes["module_type"] = ir.TypeAttr.get(type)
        if any(port.argument.attributes for port in ports):
            entries = [ir.DictAttr.get(port.argument.attributes, context) for port in ports]
            attributes["per_port_attrs"] = ir.ArrayAttr.get(entries)
        located = [port.argument.location for port in ports if port.direction == "output" or not has_body]
        if any(isinstance(each, ir.Location) for each in located):
            locations = [each if isinstance(each, ir.Location) else ir.Location.unknown(context) for each in located]
            attributes["result_locs" if has_body else "port_locs"] = ir.ArrayAttr.get([each.attr for each in locations])
        attributes |= parser.parse_attribute_dict_with_keyword()
        if has_body:
            pieces.parse_body(cls, parser, state, [port.argument for port in ports if port.direction != "output"])
        else:
            state.regions.append(ir.Region(context))

    def print_custom(self, printer: ext.OpPrinter) -> None:
        attributes: dict[str, Any] = pieces.attributes_of(self)
        printer.write(f" {attributes.pop('sym_visibility').value} " if "sym_visibility" in attributes else " ")
        printer.print_symbol_name(attributes.pop("sym_name").value)
        if "generatorKind" in attributes:
            printer.print(", ", attributes.pop("generatorKind"))
        Parameters.print(printer, self, attributes.pop("parameters"))
        type, body = own.ModuleType(attributes.pop("module_type").value), self.regions[0]
        entries, arguments = (
            iter(attributes.pop("per_port_attrs", ())),
            iter(() if body.is_empty else body.entry.arguments),
        )
        locations = iter(attributes.pop("port_locs" if body.is_empty else "result_locs", ()))
        printer.write("(")
        for index, (direction, name, port) in enumerate(zip(type.directions, type.names, type.ports, strict=True)):
            printer.write(", " * bool(index) + direction.removesuffix("put"))
            argument = None if direction == "output" else next(arguments, None)
            value = f"%{name}" if re.fullmatch(r"[A-Za-z_$.][\w$.-]*", name, re.ASCII) else f"%{index}"
            value = "" if direction == "output" else value if argument is None else printer.name(argument)
            printer.write(value and f" {value}")
            if value != f"%{name}" or not value or name[0].isdigit():
                printer.write(f" {_word(printer, name)}")
            printer.print(" : ", port)
            if len(entry := next(entries, ())):
                printer.print(" ", entry)
            location = getattr(next(locations, None), "value", None) if argument is None else argument.location
            if printer.options.enable_debug_info and location is not None:
                printer.write(" " + printer.location_text(location, allow_alias=False))
        printer.write(")")
        is_commented = "comment" in attributes and attributes["comment"].value
        printer.print_attribute_dict(attributes, [] if is_commented else ["comment"], keyword=True)
        if not body.is_empty:
            printer.write(" ")
            printer.print_region(body, entry_arguments=False)

    def argument_names(self, region: ir.Region) -> dict[ir.BlockArgument, str]:
        type = own.ModuleType(self.module_type.value)
        names = [name for name, direction in zip(type.names, type.directions, strict=True) if direction != "output"]
        return {} if region.is_empty else dict(zip(region.entry.arguments, names, strict=False))


HWModuleExternOp = HWModuleGeneratedOp = HWModuleOp


class Inputs(ext.Directive):
    """`(a: %value: i1, ...)`"""

    @staticmethod
    def parse(parser: ext.OpParser) -> object:
        def port() -> tuple[str, ext.UnresolvedOperand, ir.Type]:
            name = parser.parse_keyword_or_string()
            parser.expect(":")
            return name, parser.parse_operand(), parser.parse_colon_type()

        ports = parser.parse_list(port, "()")
        return _strings([each[0] for each in ports], parser.context), [p[1] for p in ports], [p[2] for p in ports]

    @staticmethod
    def print(printer: ext.OpPrinter, op: ir.Operation, names: Any, values: Sequence[ir.Value], types: object) -> None:
        ports = zip(names, values, strict=True)
        texts = [f"{_word(printer, name.value)}: {printer.name(v)}: {printer.text(v.type)}" for name, v in ports]
        printer.write(f"({', '.join(texts)})")


class Outputs(ext.Directive):
    """`(b: i1, ...)`"""

    @staticmethod
    def parse(parser: ext.OpParser) -> object:
        ports = parser.parse_list(lambda: (parser.parse_keyword_or_string(), parser.parse_colon_type()), "()")
        return _strings([name for name, _ in ports], parser.context), [type for _, type in ports]

    @staticmethod
    def print(printer: ext.OpPrinter, op: ir.Operation, names: Any, types: Sequence[ir.Type]) -> None:
        texts = [f"{_word(printer, name.value)}: {printer.text(t)}" for name, t in zip(names, types, strict=True)]
        printer.write(f"({', '.join(texts)})")


_SYMBOL = '(`sym` custom<Foreign>("#hw.innerSym", $inner_sym)^)?'


class InstanceOp(pieces.Members):
    format = (
        f"$instanceName {_SYMBOL} $moduleName `` custom<Parameters>($parameters) "
        "`` custom<Inputs>($argNames, $inputs, type($inputs)) `->` "
        "custom<Outputs>($resultNames, type($results)) attr-dict"
    )

    def result_names(self) -> list[str]:
        return [f"{self.instanceName.value}.{name.value or index}" for index, name in enumerate(self.resultNames)]


class WireOp:
    format = f"$input {_SYMBOL} `` custom<ImplicitSSAName>($name) attr-dict `:` qualified(type($input))"


def _parse_step(parser: ext.OpParser) -> Any:
    step = parser.parse_attribute_of(ir.SymbolRefAttr)
    return step if ir.FlatSymbolRefAttr.isinstance(step) else own.InnerRefAttr.get(step)


Path = pieces.directive(
    lambda parser: ir.ArrayAttr.get(parser.parse_list(lambda: _parse_step(parser), "[]"), parser.context),
    lambda printer, op, path: printer.write(
        f"[{printer.list_text([own.InnerRefAttr(s).path if own.InnerRefAttr.isinstance(s) else s for s in path])}]"
    ),
)


class HierPathOp(pieces.Members):
    """`private @name [@module::@inner, @module]`"""

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        if visibility := parser.parse_optional_keyword(pieces.VISIBILITIES):
            state.attributes["sym_visibility"] = ir.StringAttr.get(visibility, parser.context)
        state.attributes["sym_name"] = ir.StringAttr.get(parser.parse_symbol_name(), parser.context)
        state.attributes |= {"namepath": Path.parse(parser), **parser.parse_attribute_dict()}

    def print_custom(self, printer: ext.OpPrinter) -> None:
        attributes: dict[str, Any] = pieces.attributes_of(self)
        printer.write(f" {attributes.pop('sym_visibility').value} " if "sym_visibility" in attributes else " ")
        printer.print_symbol_name(attributes.pop("sym_name").value)
        printer.write(" ")
        Path.print(printer, self, attributes.pop("namepath"))
        printer.print_attribute_dict(attributes)


# Values

ConstantOp = pieces.result_named(
    lambda op: str(op.value) if isinstance(op.value, ir.BoolAttr) else f"c{op.value.value}_{op.value.type}"
)


def _parse_assigned(parser: ext.OpParser) -> tuple[ir.Attribute, ir.Type]:
    type = parser.parse_type()
    parser.expect("=")
    return parser.parse_attribute(type), type


ParamValue = pieces.directive(
    _parse_assigned, lambda printer, op, value, type: printer.print(type, " = ", printer.untyped_text(value))
)


def _parse_case(parser: ext.OpParser) -> tuple[Any, ir.Type]:
    name, type = parser.parse_keyword(), parser.parse_colon_type()
    return own.EnumFieldAttr.get(name, type), type


Case = pieces.directive(
    _parse_case, lambda printer, op, case, type: printer.print(own.EnumFieldAttr(case).field, " : ", type)
)


class EnumConstantOp(pieces.Members):
    format = "custom<Case>($field, type($result)) attr-dict"

    def result_names(self) -> list[str]:
        return [own.EnumFieldAttr(self.field).field]


class Elements(ext.Directive):
    """`i8`, the type of each element, and then `-> type` if the array's type is an alias."""

    @staticmethod
    def parse(parser: ext.OpParser, values: Sequence[object]) -> object:
        element = parser.parse_type()
        if not values:
            raise parser.error("cannot construct an array of length 0")
        return [element] * len(values), parser.parse_type() if parser.accept("->") else _array_of(element, len(values))

    @staticmethod
    def print(
        printer: ext.OpPrinter, op: ir.Operation, values: object, types: Sequence[ir.Type], array: ir.Type
    ) -> None:
        printer.print(types[0], "" if array == _array_of(types[0], len(types)) else f" -> {printer.text(array)}")


class ArrayCreateOp:
    format = "$inputs attr-dict `:` custom<Elements>(ref($inputs), type($inputs), type($result))"


def _concatenated(types: Sequence[ir.Type]) -> object:
    return types, _array_of(_array(types[0]).elementType, sum(_array(each).size() for each in types))


def _sliced(type: ir.Type) -> object:
    return type, _integer(max(_array(type).size() - 1, 0).bit_length(), type.context)


ArrayConcatTypes = pieces.directive(
    lambda parser: parser.checked(parser.position, _concatenated, parser.parse_types()),
    lambda printer, op, types, result: printer.print_types(types),
)
SliceTypes = pieces.directive(
    lambda parser: parser.checked(parser.position, _sliced, parser.parse_type()),
    lambda printer, op, type, index: printer.print(type),
)
FieldTypes = pieces.derived(lambda type: list(_record(type).fields))


class StructCreateOp:
    format = "` ` `(` $input `)` attr-dict `:` type($result) `` custom<FieldTypes>(ref(type($result)), type($input))"


class StructExplodeOp(pieces.Members):
    format = "$input attr-dict `:` type($input) `` custom<FieldTypes>(ref(type($input)), type($result))"

    def result_names(self) -> Any:
        return _record(self.input.type).names


class _ByField(pieces.Members):
    """An op that names a field, which is stored as its index: `%record["field"], %value : type`, or a part of that."""

    @classmethod
    def parse_custom(cls: Any, parser: ext.OpParser, state: ext.OperationState) -> None:
        operands = []
        if cls is own.UnionCreateOp:
            start, name = parser.position, parser.parse_string()
        else:
            operands.append(parser.parse_operand())
            parser.expect("[")
            start, name = parser.position, parser.parse_string()
            parser.expect("]")
        is_writing = cls in (own.UnionCreateOp, own.StructInjectOp)
        if is_writing:
            parser.expect(",")
            operands.append(parser.parse_operand())
        state.attributes |= parser.parse_attribute_dict()
        type = parser.parse_colon_type()
        record = parser.checked(start, _record, type)
        if name not in record.names:
            raise parser.error(f"field name '{name}' not found in aggregate type", start)
        index = record.names.index(name)
        state.attributes["fieldIndex"] = ir.IntegerAttr.get(_integer(32, parser.context), index)
        types = [type, record.fields[index]]
        state.operands += parser.resolve_all(operands, types[-len(operands) :] if is_writing else types[:1])
        state.types.append(types[not is_writing])

    def record_type(self) -> Any:
        return (self.result if isinstance(self, own.UnionCreateOp) else self.input).type

    def field_name(self) -> Any:
        return _record(self.record_type()).names[self.fieldIndex.value]

    def print_custom(self, printer: ext.OpPrinter) -> None:
        name, operands = printer.capture(printer.print_string, self.field_name()), list(self.operands)
        printer.write(
            f" {name}" if isinstance(self, own.UnionCreateOp) else f" {printer.name(operands.pop(0))}[{name}]"
        )
        printer.write(f", {printer.names(operands)}" if operands else "")
        printer.print_attribute_dict(pieces.attributes_of(self), ["fieldIndex"])
        printer.print(" : ", self.record_type())


StructInjectOp = UnionCreateOp = UnionExtractOp = _ByField


class StructExtractOp(_ByField):
    def result_names(self) -> list[str]:
        return [self.field_name()]
