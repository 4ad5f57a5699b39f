"""The printer that an op's custom syntax is given: values, blocks and regions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

from dialecta._ir.affine import AffineExpr
from dialecta._ir.affine_map import AffineMap
from dialecta._ir.attributes import Attribute
from dialecta._ir.block import Block
from dialecta._ir.creation import stand_in
from dialecta._ir.operation import Operation
from dialecta._ir.region import Region
from dialecta._ir.signature import PROPERTIES
from dialecta._ir.uniqued import Uniqued
from dialecta._ir.values import BlockArgument, Value
from dialecta._support.diagnostics import DiagnosticError, describe
from dialecta._support.limits import TooDeepError
from dialecta._support.strings import quote
from dialecta._syntax.attribute_printer import Aliases, AliasesNeededError, AttributePrinter
from dialecta._syntax.names import UNKNOWN_VALUE, Names
from dialecta._syntax.options import PrintOptions
from dialecta._syntax.templates import ArgumentGap, Draft, Marks, RegionGap, Template, template_key
from dialecta._syntax.value_users import UserComments
from dialecta._syntax.write_affine import expression_text

_UNKNOWN_BLOCK = "INVALIDBLOCK"


class OpPrinter(AttributePrinter):
    """What an op's `print_custom` is given. It knows the names of values and blocks."""

    _names: Names = None  # type: ignore[assignment]

    def __init__(self, options: PrintOptions, aliases: Aliases | None = None) -> None:
        super().__init__(options, aliases)
        self._indent = ""
        self._default_dialect = "builtin"
        self._templates: dict[Hashable, Template | None] = {}
        self._keys: dict[Operation, Hashable] = {}  # of ops with regions, which several walks ask about
        self._awaiting_aliases: list[Hashable] = []  # the keys of the templates that could not be made without them
        self._printed_once: set[Hashable] = set()
        self._draft: Draft | None = None
        self._subscripts: dict[AffineMap, str] = {}  # for `str.format`
        self._marks = Marks()
        self._edge_counts: dict[Operation, Counter[Block]] = {}
        self._comments: UserComments | None = None

    def _use_names(self, names: Names) -> None:
        """Only templates can be made before this."""
        self._names = names
        self._comments = UserComments(names) if self.options.print_value_users else None

    def name(self, value: Value) -> str:
        """The name of `value`, such as `%0`."""
        return self._names.values[value]

    def names(self, values: Iterable[Value]) -> str:
        """The names of `values`, between commas."""
        names = self._names.values
        return ", ".join([names[value] for value in values])

    def print(self, *items: str | Uniqued | Value | Block) -> None:
        """Writes text, types, attributes, and the names of values and blocks, in order."""
        for item in items:
            if isinstance(item, str):
                self.write(item)
            elif isinstance(item, Uniqued):
                self.write(self.text(item))
            else:
                self.write(self._block_name(item) if isinstance(item, Block) else self._names.values[item])

    def print_operands(self, values: Iterable[Value]) -> None:
        """`%a, %b`"""
        self.write(self.names(values))

    def print_typed_operands(self, values: Sequence[Value]) -> None:
        """`%a, %b : i32, f32`"""
        self.write(f"{self.names(values)} : {self.list_text([value._type for value in values])}")

    def print_functional_type(self, op: Operation) -> None:
        """`(operand types) -> result types`"""
        self.write(self.functional_type_text([v._type for v in op._operands], [v._type for v in op._results]))

    def print_successor(self, block: Block, operands: Sequence[Value] = ()) -> None:
        """`^name`, or `^name(%a, %b : i32, f32)`."""
        self.write(self._block_name(block))
        if operands:
            self.write(f"({self.capture(self.print_typed_operands, operands)})")

    def print_affine_expr_of_operands(self, expr: AffineExpr, dims: Sequence[Value], symbols: Sequence[Value]) -> None:
        """`%i + symbol(%n)`: the expression with these values for its dimensions and symbols."""
        self.write(
            expression_text(expr, [self.name(dim) for dim in dims], [f"symbol({self.name(s)})" for s in symbols])
        )

    def print_affine_map_of_operands(self, map: AffineMap, operands: Sequence[Value]) -> None:
        """The results of `map` between commas, with `operands` for its dimensions and then its symbols."""
        if map not in self._subscripts:
            dims = [f"{{{index}}}" for index in range(map.n_dims)]
            symbols = [f"symbol({{{map.n_dims + index}}})" for index in range(map.n_symbols)]
            self._subscripts[map] = ", ".join([expression_text(expr, dims, symbols) for expr in map._results])
        self.write(self._subscripts[map].format(*[self._names.values[operand] for operand in operands]))

    def print_argument(
        self, argument: BlockArgument, attributes: Mapping[str, Attribute] | None = None, *, with_type: bool = True
    ) -> None:
        """`%name: type {attributes}`, and its location if those are printed."""
        name = self._names.values[argument]
        self.write(f"{name}: {self.text(argument._type)}" if with_type else name)
        if attributes:
            self.print_attribute_dict(attributes)
        if self.options.enable_debug_info and self._draft is not None:
            self._draft.is_spoiled = True
        elif self.options.enable_debug_info:
            self.write(" " + self.location_text(argument.location, allow_alias=False))

    def name_like(self, argument: Value, outer: Value) -> None:
        """From now on, an argument of an isolated region is printed under the name of a value outside it."""
        self._names.values[argument._raw] = self.name(outer)
        if self._draft is not None:
            self._draft.is_spoiled = True

    def print_newline(self) -> None:
        """Starts a line, at the current indentation."""
        self.write("\n" + self._indent)

    def indent(self) -> None:
        """Indents the lines that follow by one more level."""
        self._indent += "  "

    def dedent(self) -> None:
        """Undoes one `indent`."""
        self._indent = self._indent[:-2]

    def print_region(
        self, region: Region, *, entry_arguments: bool = True, terminators: bool = True, empty_block: bool = False
    ) -> None:
        """The flags say whether to show the entry block's arguments, its terminator, and its label if it is empty."""
        if self._draft is not None:
            flags = {"entry_arguments": entry_arguments, "terminators": terminators, "empty_block": empty_block}
            self._draft.is_spoiled |= self._indent != "" or region not in self._draft.regions
            self.write(self._draft.mark(RegionGap(region.region_number, flags)))
            return
        if self.options.skip_regions:
            self.write("{...}")
            return
        self.write("{\n")
        if (entry := region._first) is not None:
            self._nesting.enter()
            outer, self._default_dialect = self._default_dialect, getattr(region._owner, "default_dialect", "")
            has_label = (empty_block and entry._first is None) or (entry_arguments and bool(entry._arguments))
            self._print_block(entry, has_label, terminators)
            block = entry._next
            while block is not None:
                self._print_block(block)
                block = block._next
            self._default_dialect = outer
            self._nesting.leave()
        self.write(self._indent + "}")

    def _block_name(self, block: Block) -> str:
        return self._names.blocks.get(block, _UNKNOWN_BLOCK)

    def _print_label(self, block: Block) -> None:
        label, names = self._indent + self._block_name(block), self._names.values
        if block._arguments and self.options.enable_debug_info:
            label += f"({self.capture(self.print_list, block._arguments, self.print_argument)})"
        elif block._arguments:
            label += f"({', '.join([f'{names[each]}: {self.text(each._type)}' for each in block._arguments])})"
        sources = self._predecessors(block) if block._uses else ()
        if len(sources) > 1:
            self.write(f"{label}:  // {len(sources)} preds: {', '.join(map(self._block_name, sources))}\n")
        elif sources:
            self.write(f"{label}:  // pred: {self._block_name(sources[0])}\n")
        else:
            self.write(label + (":\n" if block.is_entry else ":  // no predecessors\n"))

    def _predecessors(self, block: Block) -> list[Block]:
        sources: list[Block] = []
        for branch in block._uses:
            targets = branch._successors
            if len(targets) > 2 and branch not in self._edge_counts:  # counted once, since a switch may have thousands
                self._edge_counts[branch] = Counter(targets)
            if branch._block is not None:
                count = self._edge_counts[branch][block] if len(targets) > 2 else targets.count(block)
                sources += [branch._block] * count
        if len(block._uses) > 1:
            sources.sort(key=lambda source: self._names.block_numbers.get(source, -1))
        return sources

    def _print_block(self, block: Block, has_label: bool = True, terminator: bool = True) -> None:
        if has_label:
            self._print_label(block)
        outer = self._indent
        self._indent = outer + "  "
        if self._comments is not None:
            for argument in block._arguments:
                self.write(f"{self._indent}{self._comments.of_argument(argument)}\n")
        last = block._last
        self._print_operations(block._first, last if not terminator and last and last._is_terminator else None)
        self._indent = outer

    def _print_operations(self, op: Operation | None, stop: Operation | None) -> None:
        """Tuned: an op whose text follows from its signature or its outline is printed from a template."""
        write, names, indent, dialect = self.write, self._names.values, self._indent, self._default_dialect
        known, shows_locations, end = self._templates.get, self.options.enable_debug_info, "\n"
        while op is not stop and op is not None:
            template = known(op._signature) or self._template(op, at_once=False)
            if template is None:
                self.print_operation(op)
                write("\n")
                self._printed_once.add(template_key(op))
                op = op._next
                continue
            line = template.short_head if template.namespace == dialect else template.head
            if len(results := op._results) == 1:
                line = f"{indent}{names[results[0]]} = {line}"
            else:
                line = f"{indent}{self._names.definitions[op]} = {line}" if results else indent + line
            if template.is_simple:
                operands = op._operands
                for number, text in template.gaps:
                    line = f"{line}{names[operands[number]]}{text}"  # type: ignore[index]
            else:
                write(line)
                line = ""
                self._fill(template, op)
            if shows_locations:
                end = f" {self._location_of(op)}\n"
            write(line + end)
            op = op._next

    def _location_of(self, op: Operation) -> str:
        place = op._loc
        if type(place) is not str or self._aliases is None or self.options.pretty_debug_info:
            return self.location_text(op._location())
        return f"loc({self._aliases.get(place, place)})"

    def _fill(self, template: Template, op: Any) -> None:
        write, names = self.write, self._names.values
        for gap, text in template.gaps:
            if isinstance(gap, int):
                write(names[op._operands[gap]])
            elif isinstance(gap, RegionGap):
                self.print_region(op._regions[gap.number], **gap.flags)
            elif isinstance(gap, ArgumentGap):
                write(names[op._regions[gap.region]._first._arguments[gap.number]])
            else:
                write(self._block_name(op._successors[gap.number]))
            write(text)

    def _template(self, op: Operation, *, at_once: bool) -> Template | None:
        """Unless it is `at_once`, one is made only after such an op has been printed.

        That spares the work for ops that are unique, and keeps the order in which attributes are first met.
        """
        key = self._keys.get(op) or template_key(op)
        if op._regions:
            self._keys[op] = key
        if key in self._templates or not (at_once or key in self._printed_once):
            return self._templates.get(key)
        template = None
        is_regular = self._is_generic(op) or op._spec.prints_from_signature
        if key is not None and is_regular and not self.options.print_value_users:
            try:
                template = self._make_template(op)
            except AliasesNeededError:
                self._awaiting_aliases.append(key)
        self._templates[key] = template
        return template

    def _make_template(self, op: Operation) -> Template | None:
        draft, start, depth, packs = (
            Draft(op, self._marks),
            len(self._pieces),
            self._nesting.depth,
            self._packs_booleans,
        )
        copy = stand_in(type(op), draft.operands, op._attrs, op._loc, op._regions, tuple(draft.blocks), op._results)
        saved = self._names, self._indent, self._default_dialect
        self._draft, self._names, self._indent, self._default_dialect = draft, draft, "", ""  # type: ignore[assignment]
        try:
            text = self.capture(self._print_form, copy)
        finally:
            self._names, self._indent, self._default_dialect = saved
            self._draft = None
            self._rewind(start, depth, packs)
        is_whole = UNKNOWN_VALUE not in text and _UNKNOWN_BLOCK not in text
        return draft.template(op.OPERATION_NAME, text) if is_whole else None

    def _rewind(self, length: int, depth: int, packs_booleans: bool) -> None:
        """Undoes what printing had done when it was broken off."""
        del self._pieces[length:]
        self._nesting.depth = depth
        if self._packs_booleans != packs_booleans:
            self._switch_packing()

    def _start_over(self, aliases: Aliases) -> None:
        """The texts and the templates that needed no alias are kept."""
        self._aliases, self._indent, self._default_dialect = aliases, "", "builtin"
        for key in self._awaiting_aliases:
            del self._templates[key]

    def _shows_regions(self, op: Operation) -> bool:
        """False if the op's text has nothing of its regions, so that what is in them needs no names."""
        template = self._template(op, at_once=True)
        return template is None or template.shows_regions

    def print_operation(self, op: Operation) -> None:
        """The whole op, indented, with no line end."""
        self.write(self._indent)
        if op._results:
            self.write((self._names.definitions.get(op) or self._names.values[op._results[0]]) + " = ")
        self._print_form(op)
        if self.options.enable_debug_info:
            self.write(" " + self._location_of(op))
        if self._comments is not None:
            self.write(self._comments.of_operation(op))

    def print_custom_or_generic(self, op: Operation) -> None:
        """The op from its name on: no indentation, results or location."""
        self._print_form(op)

    def _is_generic(self, op: Operation) -> bool:
        return self.options.print_generic_op_form or op._spec is None or not op._spec.has_custom_syntax

    def _print_form(self, op: Any) -> None:
        name = op.OPERATION_NAME
        switches = op._dialect is not None and op._dialect.packs_booleans != self._packs_booleans
        if switches:
            self._switch_packing()
        if self._is_generic(op):
            self.write(quote(name))
            self.print_generic_form(op)
        else:
            namespace, _, own_name = name.partition(".")
            self.write(own_name if namespace == self._default_dialect and "." not in own_name else name)
            try:
                op.print_custom(self)
            except (AliasesNeededError, DiagnosticError, TooDeepError, MemoryError, KeyboardInterrupt):
                raise
            except BaseException as error:  # from a plugin, or from IR that was assumed to be valid
                raise op.error(f"failed to print: {describe(error)}") from error
        if switches:
            self._switch_packing()

    def print_generic_form(self, op: Operation) -> None:
        """What follows the name in the generic form."""
        self.write(f"({self.names(op._operands)})")
        if op._successors:
            self.write(f"[{', '.join([self._block_name(block) for block in op._successors])}]")
        attrs = op._attrs
        if PROPERTIES in attrs:
            self.write(f" <{self.text(attrs[PROPERTIES])}>")
        elif inherent := [(name, value) for name, value in attrs.items() if name in op._inherent]:
            self.write(f" <{self.entries_text(inherent)}>")
        if op._regions:
            self.write(" (")
            self.print_list(op._regions, lambda region: self.print_region(region, empty_block=True))
            self.write(")")
        self.print_attribute_dict(attrs, op._inherent)
        self.write(" : ")
        self.print_functional_type(op)
