"""The parser that an op's custom syntax is given: values, blocks and regions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from dialecta._ir.affine import AffineExpr
from dialecta._ir.affine_map import AffineMap
from dialecta._ir.attributes import Attribute
from dialecta._ir.block import Block
from dialecta._ir.context import Context
from dialecta._ir.edit import set_location
from dialecta._ir.locations import Location, LocationAttr, RawLocation
from dialecta._ir.region import Region
from dialecta._ir.types import Type
from dialecta._ir.values import Value
from dialecta._support.source import Source
from dialecta._syntax import read_operations
from dialecta._syntax.attribute_parser import AttributeParser
from dialecta._syntax.line_shapes import LineShapes, read_operations_of_block
from dialecta._syntax.literal_shapes import LiteralShapes
from dialecta._syntax.long_shapes import LongShapes
from dialecta._syntax.read_affine import ExpressionReader
from dialecta._syntax.scanner import SUFFIX_ID, matcher
from dialecta._syntax.scopes import BlockNames, UnresolvedOperand, ValueNames

_value_use = matcher(rf"(%{SUFFIX_ID})(?:[ \t]*+#({SUFFIX_ID}))?")
_new_tuple = tuple.__new__  # the constructor of a named tuple is a Python function


class Argument:
    """The declaration of a region's argument."""

    __slots__ = ("attributes", "location", "name", "type")

    def __init__(self, name: UnresolvedOperand, type: Type | None = None) -> None:
        self.name = name
        self.type = type
        self.attributes: dict[str, Attribute] = {}
        self.location: Location | UnresolvedOperand | None = None


class OpParser(AttributeParser):
    """What an op's `parse_custom` is given. Operands are read as names, and resolved once their types are known."""

    def __init__(self, context: Context, source: Source) -> None:
        super().__init__(context, source)
        self._values = ValueNames(self)
        self._block_names = BlockNames(self)
        self._undefined_uses: list[int] = []
        self._default_dialect = "builtin"
        self._late_locations: list[tuple[Any, UnresolvedOperand]] = []
        self._shapes: dict[str, tuple[LineShapes, LiteralShapes]] = {}  # by default dialect
        self._long_shapes: LongShapes = {}
        self._resolved_blocks: list[tuple[int, Block]] = []
        self._result_names: Sequence[tuple[str, int, int]] = ()

    def result_name(self) -> str:
        """What the text calls the op's first result, without the `%`, or "". Ask before reading a region."""
        self._resolved = None  # a line with another name makes another op
        return self._result_names[0][0][1:] if self._result_names else ""

    def parse_optional_operand(self) -> UnresolvedOperand | None:
        start = self.position
        match = _value_use(self._text, start)
        if match is None:
            if self.next_character == "%":
                self._prefixed_name()
            return None
        name, number = match.groups()
        if number is not None:
            if not number.isdigit() or len(number) > 9:
                raise self._error("invalid SSA value result number", match.start(2))
            name += f"#{int(number)}" if int(number) else ""
        self._advance(match.end())
        return _new_tuple(UnresolvedOperand, (name, start))

    def parse_operand(self) -> UnresolvedOperand:
        """`%name` or `%name#1`, which `resolve` turns into a value."""
        operand = self.parse_optional_operand()
        if operand is None:
            raise self.wrong_token("expected SSA operand")
        return operand

    def parse_operands(self, brackets: str = "", *, optional: bool = False) -> list[UnresolvedOperand]:
        """Any number of operands between commas, as for `parse_list`."""
        if not brackets and self.next_character != "%":
            return []
        return self.parse_list(self.parse_operand, brackets, optional=optional, where=" in operand list")

    def resolve(self, operand: UnresolvedOperand, type: Type) -> Value:
        """The value that `operand` names, which must have this type. It may be defined further down."""
        value = self._values.resolve(operand, type._raw)
        if self._resolved is not None:
            self._resolved.append((operand.position, value))
        return value

    def resolve_all(
        self, operands: Sequence[UnresolvedOperand], types: Type | Sequence[Type], position: int | None = None
    ) -> list[Value]:
        """With one type for all the operands, or one for each."""
        if isinstance(types, Type):
            return [self.resolve(operand, types) for operand in operands]
        if len(operands) != len(types):
            raise self.error(
                f"number of operands and types do not match: got {len(operands)} operands and {len(types)} types",
                operands[0].position if position is None and operands else position or self._previous_end,
            )
        return [self.resolve(operand, type) for operand, type in zip(operands, types, strict=True)]

    def parse_typed_operands(self) -> list[Value]:
        """`%a, %b : i32, f32`, or nothing."""
        operands = self.parse_operands()
        return self.resolve_all(operands, self.parse_colon_types()) if operands else []

    def parse_argument(self, *, with_type: bool = False, with_attributes: bool = False) -> Argument:
        """`%name`, then `: type` and `{attributes}` if they are asked for, then an optional location."""
        argument = Argument(self.parse_operand())
        if self._text.count("#", argument.name.position, self._previous_end):
            raise self._error("result number not allowed in argument list", argument.name.position)
        if with_type:
            argument.type = self.parse_colon_type()
        if with_attributes:
            argument.attributes = self.parse_attribute_dict()
        argument.location = self._optional_trailing_location()
        return argument

    def parse_arguments(self, brackets: str = "", *, with_type: bool = False, optional: bool = False) -> list[Argument]:
        """Any number of arguments between commas, as for `parse_list`."""
        if not brackets and self.next_character != "%":
            return []
        return self.parse_list(
            lambda: self.parse_argument(with_type=with_type), brackets, optional=optional, where=" in argument list"
        )

    def parse_assignments(self) -> tuple[list[Argument], list[UnresolvedOperand]]:
        """`(%argument = %operand, ...)`, if that is next."""

        def assignment() -> tuple[Argument, UnresolvedOperand]:
            argument = self.parse_argument()
            self.expect("=")
            return argument, self.parse_operand()

        pairs = self.parse_list(assignment, "()", optional=True)
        return [argument for argument, _ in pairs], [operand for _, operand in pairs]

    def parse_affine_map_of_operands(self, brackets: str = "[]") -> tuple[AffineMap, list[UnresolvedOperand]]:
        """`[%i + 1, symbol(%n)]`: a map, and its dimensions followed by its symbols."""
        self._resolved = None  # a repeated name changes the map
        inputs: tuple[list[UnresolvedOperand], list[UnresolvedOperand]] = ([], [])
        known: dict[str, AffineExpr] = {}

        def read_ssa_id(is_symbol: bool) -> AffineExpr:
            operand = self.parse_operand()
            if operand.name not in known:
                make = AffineExpr.get_symbol if is_symbol else AffineExpr.get_dim
                known[operand.name] = make(len(inputs[is_symbol]), self.context)
                inputs[is_symbol].append(operand)
            return known[operand.name]

        read = ExpressionReader(self, read_ssa_id).sum
        exprs = self.parse_list(read, brackets, where=" in affine map") if brackets else [read()]
        return AffineMap.get(len(inputs[0]), len(inputs[1]), exprs, self.context), [*inputs[0], *inputs[1]]

    def parse_successor(self) -> Block:
        """`^name`. The block may be defined further down."""
        if self.next_character != "^":
            raise self.wrong_token("expected block name")
        start = self.position
        block = self._block_names.use(self._prefixed_name(), start)
        self._resolved_blocks.append((start, block))
        return block

    def parse_successor_with_operands(self) -> tuple[Block, list[Value]]:
        """`^name`, or `^name(%a, %b : i32, f32)`."""
        block, operands = self.parse_successor(), []
        if self.accept("("):
            operands = self.parse_typed_operands()
            self.expect(")")
        return block, operands

    def parse_optional_region(
        self, arguments: Sequence[Argument] = (), *, hide_outer_names: bool = False
    ) -> Region | None:
        """As `parse_region`, if a `{` is next."""
        return self.parse_region(arguments, hide_outer_names=hide_outer_names) if self.peek("{") else None

    def parse_region(self, arguments: Sequence[Argument] = (), *, hide_outer_names: bool = False) -> Region:
        """`arguments` are those of the entry block, which then has no label. Each must have its type."""
        self._require("{", "expected '{' to begin a region")
        region = Region(self.context)
        if not arguments and self.accept("}"):
            return region
        self._nesting.enter()
        outer_values, outer_blocks, prefix = self._values, self._block_names, self._error_prefix
        self._block_names, self._error_prefix = BlockNames(self), ""
        if hide_outer_names:
            self._values = ValueNames(self)
        visible = len(self._values.defined)
        block = self._entry_block(arguments)
        while True:
            block._link(region, None)
            read_operations_of_block(self, block)
            if self.accept("}"):
                break
            block = self._labelled_block(None)
        self._block_names.check_all_defined()
        self._values.forget_after(visible)
        if hide_outer_names:
            self._undefined_uses += [position for _, position in self._values.awaited.values()]
        self._values, self._block_names, self._error_prefix, self._resolved = outer_values, outer_blocks, prefix, None
        self._nesting.leave()
        return region

    def _entry_block(self, arguments: Sequence[Argument]) -> Block:
        block = Block(self.context)
        if self.next_character == "^":
            if arguments:
                raise self._error("invalid block name in region with named arguments")
            return self._labelled_block(block)
        for argument in arguments:
            name, position = argument.name
            if name in self._values.defined or name in self._values.awaited:
                error = self._error(f"region entry argument '{name}' is already in use", position)
                known = self._values.defined.get(name)
                where = self.location_at(self._values.awaited[name][1]) if known is None else known.location
                raise error.note("previously referenced here", where)
            self._add_argument(block, argument)
        return block

    def _labelled_block(self, entry: Block | None) -> Block:
        start = self.position
        block = self._block_names.define(self._prefixed_name(), start, entry)
        for argument in self.parse_list(self._block_argument, "()", optional=True):
            self._add_argument(block, argument)
        self._require(":", "expected ':' after block name")
        return block

    def _block_argument(self) -> Argument:
        argument = Argument(self.parse_operand())
        self._require(":", "expected ':' and type for SSA operand")
        argument.type, argument.location = self.parse_type(), self._optional_trailing_location()
        return argument

    def _add_argument(self, block: Block, argument: Argument) -> None:
        name, position = argument.name
        if argument.type is None:
            raise self.error(f"the argument '{name}' has no type", position)
        value = block._append_argument(argument.type._raw, self._base + position)
        self._locate(value, argument.location)
        self._values.define(name, value, position)

    def _optional_trailing_location(self) -> Location | UnresolvedOperand | None:
        """A location, or the name of an alias that is defined further down."""
        if not self.accept("loc"):
            return None
        self._resolved = None
        self._require("(", "expected '(' in location")
        start = self.position
        location: Location | UnresolvedOperand
        name = self._prefixed_name() if self.next_character == "#" else None
        if name is not None and "." not in name:  # with a dot, it is a dialect's attribute
            location = UnresolvedOperand(name, start)
            if name in self._aliases:
                location = self._aliased_location(location)
        else:
            self.position = start
            location = self._parse_location()
        self._require(")", "expected ')' in location")
        return location

    def parse_optional_location(self) -> None:
        """Skips a `loc(...)` that has nothing to belong to, as on the argument of a declaration."""
        self._optional_trailing_location()

    def _aliased_location(self, use: UnresolvedOperand) -> Location:
        attribute = self._use_alias(use.name)
        if attribute is None:
            raise self._error("operation location alias was never defined", use.position)
        if not isinstance(attribute, LocationAttr):
            raise self._error(f"expected location, but found '{attribute}'", use.position)
        return attribute.value

    def _locate(self, holder: Any, location: RawLocation | UnresolvedOperand | None) -> None:
        if isinstance(location, UnresolvedOperand):
            self._late_locations.append((holder, location))
        elif location is not None:
            set_location(holder, location)

    def parse_operation_into(self, block: Block) -> None:
        """Reads one whole op, and appends it to `block`."""
        read_operations.read_operation(self, block)
        self._resolved = None
