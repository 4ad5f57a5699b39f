"""The parser that an op's custom syntax is given: values, blocks and regions."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import Any

from dialecta._ir.affine import AffineExpr
from dialecta._ir.affine_map import AffineMap
from dialecta._ir.block import Block
from dialecta._ir.context import Context
from dialecta._ir.edit import set_location
from dialecta._ir.locations import Location, LocationAttr, RawLocation, materialize
from dialecta._ir.region import Region, watch
from dialecta._ir.types import Type
from dialecta._ir.values import Value
from dialecta._support.source import Source
from dialecta._syntax import read_operations
from dialecta._syntax.attribute_parser import AttributeParser
from dialecta._syntax.line_shapes import read_operations_of_block
from dialecta._syntax.memory import repeats, split_at_values
from dialecta._syntax.read_affine import ExpressionReader
from dialecta._syntax.read_locations import PRINTED_PLACE
from dialecta._syntax.read_operations import RegionRead, Trace
from dialecta._syntax.scanner import SUFFIX_ID, matcher
from dialecta._syntax.scopes import Argument as Argument, BlockNames, UnresolvedOperand, ValueNames
from dialecta._syntax.shapes import implied_region

_value_use = matcher(rf"(%{SUFFIX_ID})(?:[ \t]*+#({SUFFIX_ID}))?")
_new_tuple = tuple.__new__  # the constructor of a named tuple is a Python function

# The usual spellings, each of which is read in one step.
_typed_name = matcher(rf"(%{SUFFIX_ID}): (?=[a-z!(])")
_subscript = matcher(r"\[[^\[\]\n]{0,200}+\]")
_argument_list = matcher(r"\([^()\n]{0,1000}+\)")
_plain_location = matcher(rf"loc\((?:({PRINTED_PLACE})|(#[A-Za-z_][\w$]*+))\)")


class OpParser(AttributeParser):
    """What an op's `parse_custom` is given. Operands are read as names, and resolved once their types are known."""

    def __init__(self, context: Context, source: Source) -> None:
        super().__init__(context, source)
        self._values = ValueNames(self)
        self._block_names = BlockNames(self)
        self._undefined_uses: list[int] = []
        self._default_dialect = "builtin"
        self._late_locations: list[tuple[Any, UnresolvedOperand]] = []
        self._trace = Trace()
        self._regions_read: dict[int, tuple[Region, int]] = {}  # by the fast path, with their ends, by position

    def result_name(self) -> str:
        """What the text calls the op's first result, without the `%`, or ""."""
        self._trace.is_unusual = True  # a line with another name makes another op
        return self._trace.results[0][0][1:] if self._trace.results else ""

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
        operand = _new_tuple(UnresolvedOperand, (name, start))
        self._trace.names.append(operand)
        return operand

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
        value = self._values.defined.get(operand[0])
        return value if value is not None and value._type is type else self._values.resolve(operand, type._raw)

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
        argument = self._optional_typed_name() if with_type else None
        if argument is None:
            argument = Argument(self.parse_operand())
            if self._text.count("#", argument.name.position, self._previous_end):
                raise self._error("result number not allowed in argument list", argument.name.position)
            if with_type:
                argument.type = self.parse_colon_type()
        if not self._text.startswith((",", ")"), self.position):
            if with_attributes:
                argument.attributes = self.parse_attribute_dict()
            argument.location = self.parse_optional_location()
        return argument

    def _optional_typed_name(self) -> Argument | None:
        match = _typed_name(self._text, self.position)
        if match is None:
            return None
        name = _new_tuple(UnresolvedOperand, (match[1], self.position))
        self._trace.names.append(name)
        self.position = match.end()
        self._previous_end = self.position - 1
        return Argument(name, self.parse_type())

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
        trace, start = self._trace, self.position
        trace.depends_on_repeats = True
        match = _subscript(self._text, start) if brackets == "[]" else None
        if match is None:
            return self._read_affine_map_of_operands(brackets)
        pieces, names = split_at_values(match[0]), []
        for index in range(1, len(pieces), 2):
            start += len(pieces[index - 1])
            names.append(_new_tuple(UnresolvedOperand, (pieces[index], start)))
            start += len(pieces[index])
        key, count = (repeats(pieces), *pieces[::2]), len(trace.names)
        if known := self._memory.get(key):
            trace.names += names
            self._advance(match.end())
            return known[0], [names[index] for index in known[1]]
        map, operands = self._read_affine_map_of_operands(brackets)
        if trace.names[count:] == names and self._previous_end == match.end():
            self._memory.keep(key, match[0], (map, [names.index(operand) for operand in operands]))
        return map, operands

    def _read_affine_map_of_operands(self, brackets: str) -> tuple[AffineMap, list[UnresolvedOperand]]:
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
        start, name = self.position, self._prefixed_name()
        self._trace.names.append(UnresolvedOperand(name, start))
        return self._block_names.use(name, start)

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
        trace, start = self._trace, self.position
        if start in self._regions_read:
            region, end = self._regions_read.pop(start)
            self._advance(end)
        else:
            region = self._read_region(arguments, hide_outer_names)
        trace.regions.append(RegionRead(self, region, start, arguments, hide_outer_names))
        self._trace = trace
        watch(region)
        return region

    def implied_region(self, key: Hashable, fill: Callable[[Region], object]) -> Region:
        """A region that the syntax leaves out. `fill` builds it once for each `key`, and later ones are copies.

        That holds for one block of ops that have unknown locations, and use no value from outside.
        """
        region, key = Region(self.context), (Region, key)
        recipe = self._memory.get(key)
        if recipe is not None:
            recipe.build(region, 0)
            watch(region, recipe)
            return region
        fill(region)
        recipe = implied_region(self, region, len(self._text), ())
        if recipe is not None:
            self._memory.keep(key, "", recipe)
        return region

    def _read_region(self, arguments: Sequence[Argument], hide_outer_names: bool) -> Region:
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
        self._values, self._block_names, self._error_prefix = outer_values, outer_blocks, prefix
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
        if self._text.startswith("(", self.position):
            self._block_arguments(block)
        self._require(":", "expected ':' after block name")
        return block

    def _block_arguments(self, block: Block) -> None:
        position, match = self.position, _argument_list(self._text, self.position)
        pieces = split_at_values(match[0]) if match else []
        key = (Block, *pieces[::2])
        if match and (types := self._memory.get(key)):
            for piece, type in types:
                position += len(pieces[piece - 1])
                self._values.define(pieces[piece], block._append_argument(type, self._base + position), position)
                position += len(pieces[piece])
            self._advance(match.end())
            return
        self._trace = Trace()  # these names are no op's
        arguments = self.parse_list(self._block_argument, "()")
        for argument in arguments:
            self._add_argument(block, argument)
        if match and match.end() == self._previous_end and [each.name.name for each in arguments] == pieces[1::2]:
            self._memory.keep(key, match[0], [(2 * each._index + 1, each._type) for each in block._arguments])

    def _block_argument(self) -> Argument:
        argument = self._optional_typed_name()
        if argument is None:
            argument = Argument(self.parse_operand())
            self._require(":", "expected ':' and type for SSA operand")
            argument.type = self.parse_type()
        argument.location = self._optional_trailing_location()
        return argument

    def _add_argument(self, block: Block, argument: Argument) -> None:
        name, position = argument.name
        if argument.type is None:
            raise self.error(f"the argument '{name}' has no type", position)
        value = block._append_argument(argument.type._raw, self._base + position)
        if argument.location is not None:
            self._locate(value, argument.location)
        self._values.define(name, value, position)

    def _optional_trailing_location(self) -> Any:
        """A location, the text of a place in a file, the name of an alias that is defined further down, or None."""
        start = self.position
        if not self._text.startswith("loc", start):
            return None
        if match := _plain_location(self._text, start):
            location = match[1] or self._location_or_later(match[2], start + len("loc("))
            self._advance(match.end())
            return location
        if not self.accept("loc"):
            return None
        self._require("(", "expected '(' in location")
        start = self.position
        name = self._prefixed_name() if self.next_character == "#" else None
        if name is not None and "." not in name:  # with a dot, it is a dialect's attribute
            location = self._location_or_later(name, start)
        else:
            self.position = start
            location = self._parse_location()
        self._require(")", "expected ')' in location")
        return location

    def _location_or_later(self, alias: str, position: int) -> Location | UnresolvedOperand:
        use = _new_tuple(UnresolvedOperand, (alias, position))
        return self._aliased_location(use) if alias in self._aliases else use

    def parse_optional_location(self) -> Location | UnresolvedOperand | None:
        """`loc(...)`, if that is next, as an `Argument` holds it: an alias that is defined later is only a name."""
        location: Location | str | UnresolvedOperand | None = self._optional_trailing_location()
        return materialize(location, self.context) if isinstance(location, str) else location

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
        trace = self._trace
        read_operations.read_operation(self, block)
        self._trace, trace.is_unusual = trace, True
