"""The printer that an op's custom syntax is given: values, blocks and regions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from dialecta._ir.affine import AffineExpr
from dialecta._ir.affine_map import AffineMap
from dialecta._ir.attributes import Attribute
from dialecta._ir.block import Block
from dialecta._ir.creation import create_op
from dialecta._ir.operation import Operation
from dialecta._ir.region import Region
from dialecta._ir.signature import PROPERTIES, Signature, signature_of
from dialecta._ir.uniqued import Uniqued
from dialecta._ir.values import BlockArgument, Value, placeholder
from dialecta._support.diagnostics import DiagnosticError, describe
from dialecta._support.limits import TooDeepError
from dialecta._support.strings import quote
from dialecta._syntax.attribute_printer import AliasesNeededError, AttributePrinter
from dialecta._syntax.names import Names
from dialecta._syntax.options import PrintOptions
from dialecta._syntax.value_users import UserComments
from dialecta._syntax.write_affine import expression_text

_MARK = "\0"  # never printed: a string shows it as an escape, and the parser takes it for a space

# The text around the operands of a line, and their order if that is not the op's own.
_Template = tuple[list[str], list[int] | None]


class OpPrinter(AttributePrinter):
    """What an op's `print_custom` is given. It knows the names of values and blocks."""

    def __init__(self, names: Names, options: PrintOptions, aliases: Mapping[Uniqued, str] | None = None) -> None:
        super().__init__(options, aliases)
        self._names = names
        self._indent = ""
        self._default_dialect = "builtin"
        self._templates: dict[str, dict[Signature, _Template | None]] = {}  # by default dialect
        self._printed_once: set[Signature] = set()
        self._edge_counts: dict[Operation, Counter[Block]] = {}
        self._comments = UserComments(names) if options.print_value_users else None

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
            if isinstance(item, str | Uniqued):
                super().print(item)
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
        dims, symbols = operands[: map.n_dims], operands[map.n_dims :]
        self.print_list(map._results, lambda expr: self.print_affine_expr_of_operands(expr, dims, symbols))

    def print_argument(
        self, argument: BlockArgument, attributes: Mapping[str, Attribute] | None = None, *, with_type: bool = True
    ) -> None:
        """`%name: type {attributes}`, and its location if those are printed."""
        self.write(self.name(argument) + (": " + self.text(argument._type) if with_type else ""))
        self.print_attribute_dict(attributes or {})
        if self.options.enable_debug_info:
            self.write(" " + self.location_text(argument.location, allow_alias=False))

    def name_like(self, argument: Value, outer: Value) -> None:
        """From now on, an argument of an isolated region is printed under the name of a value outside it."""
        self._names.values[argument._raw] = self.name(outer)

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
        if self.options.skip_regions:
            self.write("{...}")
            return
        self.write("{\n")
        if (entry := region._first) is not None:
            self._nesting.enter()
            outer, self._default_dialect = self._default_dialect, getattr(region._owner, "default_dialect", "")
            has_label = (empty_block and entry._first is None) or (entry_arguments and bool(entry._arguments))
            self._print_block(entry, has_label, terminators)
            for block in region._listing()[1:]:
                self._print_block(block)
            self._default_dialect = outer
            self._nesting.leave()
        self.write(self._indent + "}")

    def _block_name(self, block: Block) -> str:
        return self._names.blocks.get(block, "INVALIDBLOCK")

    def _print_label(self, block: Block) -> None:
        self.write(self._indent + self._block_name(block))
        if block._arguments:
            self.write(f"({self.capture(self.print_list, block._arguments, self.print_argument)})")
        for branch in block._uses:
            if branch not in self._edge_counts:  # counted once, since a switch may have thousands of targets
                self._edge_counts[branch] = Counter(branch._successors)
        edges = [(branch._block, self._edge_counts[branch][block]) for branch in block._uses]
        predecessors = [source for source, count in edges if source is not None for _ in range(count)]
        predecessors.sort(key=lambda source: self._names.block_numbers.get(source, -1))
        names = ", ".join([self._block_name(source) for source in predecessors])
        if predecessors:
            self.write(
                f":  // pred: {names}\n" if len(predecessors) == 1 else f":  // {len(predecessors)} preds: {names}\n"
            )
        else:
            self.write(":\n" if block.is_entry else ":  // no predecessors\n")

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
        """Tuned: an op whose text follows from its signature is printed from a template."""
        write, names, indent = self.write, self._names.values, self._indent
        templates = self._templates.setdefault(self._default_dialect, {})
        is_plain = not self.options.enable_debug_info and self._comments is None
        while op is not stop and op is not None:
            signature = op._signature or signature_of(op)
            try:
                template = templates[signature]
            except KeyError:
                template = None
                if signature in self._printed_once:  # making a template costs more than printing one op
                    template = templates[signature] = self._template(op) if is_plain else None
                self._printed_once.add(signature)
            if template is None:
                self.print_operation(op)
                write("\n")
            else:
                texts, order = template
                operands = op._operands if order is None else [op._operands[index] for index in order]
                start = f"{indent}{names[op._results[0]]} = " if op._results else indent
                if len(operands) == 2:
                    write(f"{start}{texts[0]}{names[operands[0]]}{texts[1]}{names[operands[1]]}{texts[2]}")
                elif len(operands) == 1:
                    write(f"{start}{texts[0]}{names[operands[0]]}{texts[1]}")
                else:
                    write(start + texts[0])
                    for index, operand in enumerate(operands, 1):
                        write(names[operand] + texts[index])
            op = op._next

    def _template(self, op: Operation) -> _Template | None:
        if op._regions or op._successors or len(op._results) > 1:
            return None
        if not self._is_generic(op) and not op._spec.prints_from_signature:
            return None
        marks: list[Value] = [placeholder(operand._type) for operand in op._operands]
        stand_in = create_op(type(op), marks, [result._type for result in op._results], op._attrs, op._loc)
        self._names.values.update({mark: f"{_MARK}{index}{_MARK}" for index, mark in enumerate(marks)})
        parts = (self.capture(self._print_form, stand_in) + "\n").split(_MARK)
        if not all(part.isdigit() for part in parts[1::2]) or not len(parts) % 2 or "\n" in "".join(parts)[:-1]:
            return None
        order = [int(part) for part in parts[1::2]]
        return parts[::2], None if order == list(range(len(marks))) else order

    def print_operation(self, op: Operation) -> None:
        """The whole op, indented, with no line end."""
        self.write(self._indent)
        if op._results:
            self.write((self._names.definitions.get(op) or self._names.values[op._results[0]]) + " = ")
        self._print_form(op)
        if self.options.enable_debug_info:
            self.write(" " + self.location_text(op._location()))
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
