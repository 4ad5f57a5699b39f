"""The grammar of one op: its results, then its generic or custom form, then its location."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from dialecta._ir import edit
from dialecta._ir.attributes import Attribute
from dialecta._ir.block import Block
from dialecta._ir.context import Context
from dialecta._ir.creation import create_op
from dialecta._ir.locations import RawLocation
from dialecta._ir.operation import Operation
from dialecta._ir.region import Region, end_watch
from dialecta._ir.signature import PROPERTIES, attribute_set
from dialecta._ir.types import FunctionType, Type
from dialecta._ir.values import Value
from dialecta._support.diagnostics import DiagnosticError
from dialecta._support.integers import to_decimal
from dialecta._support.strings import suggestion
from dialecta._syntax.read_dialect_symbols import no_plugin_note
from dialecta._syntax.read_types import is_integer_type
from dialecta._syntax.scanner import SUFFIX_ID, matcher
from dialecta._syntax.scopes import Argument, UnresolvedOperand

if TYPE_CHECKING:
    from dialecta._syntax.op_parser import OpParser

_one_name = matcher(f"(%{SUFFIX_ID}) =")


ResultNames = Sequence[tuple[str, int, int]]
"""For each group of results: its name, its size and its position."""


class RegionRead:
    """One call of `parse_region`, and what the op's parser then did with the region."""

    __slots__ = ("arguments", "complete", "default_dialect", "end", "hides_outer_names", "is_unseen", "region", "start")

    def __init__(
        self, parser: OpParser, region: Region, start: int, arguments: Sequence[Argument], hides: bool
    ) -> None:
        self.region, self.start, self.end = region, start, parser._previous_end
        self.arguments, self.hides_outer_names, self.default_dialect = [*arguments], hides, parser._default_dialect
        self.is_unseen = False
        self.complete: Callable[[Region, int], None] | None = None


class Trace:
    """What an op's parser has asked for, from which the shape of its line is learned."""

    __slots__ = ("attributes", "depends_on_repeats", "is_generic", "is_unusual", "names", "regions", "results")

    def __init__(self) -> None:
        self.results: ResultNames = ()
        self.names: list[UnresolvedOperand] = []  # of values and blocks, outside its regions
        self.regions: list[RegionRead] = []
        # Those whose value decides nothing else, by their position: the name, the reader and the end of each.
        self.attributes: dict[int, tuple[str, Callable[[OpParser], Any], int]] | None = None
        self.depends_on_repeats = self.is_generic = self.is_unusual = False


class OperationState:
    """The parts of an op, which its parser fills in. `position` is that of the op's name."""

    __slots__ = (
        *("_trace", "attributes", "implied", "location"),
        *("operands", "position", "regions", "successors", "types"),
    )

    def __init__(self, position: int, location: RawLocation) -> None:
        self.position = position
        self.location = location
        self.operands: list[Value] = []
        self.types: list[Type] = []
        self.attributes: dict[str, Attribute] = {}
        self.successors: list[Block] = []
        self.regions: list[Region] = []
        self.implied: Sequence[Operation | Value] = ()
        """Ops and block arguments that the syntax leaves out. They share the location written after the op."""
        self._trace = Trace()


def read_operation(parser: OpParser, block: Block) -> None:
    op, state = start_operation(parser, block)
    finish_operation(parser, op, state._trace.results, state.implied)


def start_operation(parser: OpParser, block: Block) -> tuple[Operation, OperationState]:
    """Reads an op up to its location, and appends it to `block`."""
    results, context = read_result_names(parser), parser.context
    state = OperationState(parser.position, parser._base + parser.position)
    parser._trace = state._trace
    state._trace.results = results
    state._trace.is_generic = parser._text.startswith('"', state.position)
    kind = _generic(parser, state) if state._trace.is_generic else _custom(parser, state)
    for read in state._trace.regions:
        read.is_unseen, read.complete = end_watch(read.region)
    attributes = {name: attribute._raw for name, attribute in state.attributes.items()}
    if kind._spec is not None:
        kind._spec.add_defaults(attributes, context)
    attrs, types = attribute_set(context, attributes), [type._raw for type in state.types]
    op = create_op(kind, state.operands, types, attrs, state.location, state.successors, tuple(state.regions))
    edit.link(op, block, None)
    return op, state


def finish_operation(parser: OpParser, op: Operation, names: ResultNames, implied: Sequence[Operation | Value]) -> None:
    """Reads the location, and binds the names of the results."""
    if (location := parser._optional_trailing_location()) is not None:
        for holder in (op, *implied):
            parser._locate(holder, location)
    if len(names) == 1 and len(op._results) == names[0][1] == 1:
        parser._values.define(names[0][0], op._results[0], names[0][2])
    elif names:
        _bind(parser, op, names)


def read_result_names(parser: OpParser) -> ResultNames:
    if match := _one_name(parser._text, parser.position):
        parser._advance(match.end())
        return [(match[1], 1, match.start())]
    if parser.next_character != "%":
        return ()

    def group() -> tuple[str, int, int]:
        if parser.next_character != "%":
            raise parser.wrong_token("expected valid ssa identifier")
        start, name = parser.position, parser._prefixed_name()
        count = parser._optional_natural() if parser.accept(":") else 1
        if count is None:
            raise parser.wrong_token("expected integer number of results")
        if not count:
            raise parser._error("expected named operation to have at least 1 result", start)
        return name, count, start

    groups = parser.parse_list(group)
    parser._require("=", "expected '=' after SSA name")
    return groups


def _bind(parser: OpParser, op: Operation, groups: ResultNames) -> None:
    start = groups[0][2]
    if not op._results:
        raise parser._error("cannot name an operation with no results", start)
    named = sum([count for _, count, _ in groups])
    if named != len(op._results):
        problem = f"operation defines {len(op._results)} results but was provided {to_decimal(named)} to bind"
        raise parser._error(problem, start)
    results = iter(op._results)
    for name, count, position in groups:
        for number in range(count):
            parser._values.define(f"{name}#{number}" if number else name, next(results), position)


def _generic(parser: OpParser, state: OperationState) -> type[Operation]:
    context, name = parser.context, parser.parse_string()
    if not name or "\0" in name:
        problem = "null character not allowed in operation name" if name else "empty operation name is invalid"
        raise parser._error(problem, state.position)
    kind, namespace = context._operation_class(name), name.partition(".")[0]
    if kind._dialect is None and not context.allow_unregistered_dialects and context._dialect(namespace) is None:
        raise parser._error(
            "operation being parsed with an unregistered dialect. If this is intended, please use "
            "-allow-unregistered-dialect with the MLIR tool used"
        ).note(no_plugin_note(parser, namespace))
    parser._require("(", "expected '(' to start operand list")
    operands = parser.parse_operands()
    parser._require(")", "expected ')' to end operand list")
    if parser.peek("["):
        if not kind._may_be_terminator:
            raise parser._error("successors in non-terminator")
        parser.expect("[")
        state.successors = parser._parse_until("]", parser.parse_successor, may_be_empty=False)
    properties = None
    if parser.accept("<"):
        properties = parser.parse_attribute()
        parser._require(">", "expected '>' to close properties")
    if parser.accept("("):
        state.regions = parser.parse_list(parser.parse_region)
        parser._require(")", "expected ')' to end region list")
    state.attributes = parser.parse_attribute_dict()
    parser._require(":", "expected ':' followed by operation type")
    position, type = parser.position, parser.parse_type()
    if not isinstance(type, FunctionType):
        raise parser._error("expected function type", position)
    if len(type._inputs) != len(operands):
        plural = "s" * (len(operands) != 1)
        raise parser._error(f"expected {len(operands)} operand type{plural} but had {len(type._inputs)}", position)
    state.operands, state.types = parser.resolve_all(operands, type._inputs), list(type._results)
    if kind._spec is not None:
        parser.checked(state.position, kind._spec.merge_properties, state.attributes, properties)
    elif properties is not None:
        state.attributes[PROPERTIES] = properties
    return kind


def _custom(parser: OpParser, state: OperationState) -> type[Operation]:
    spelling = parser.parse_optional_keyword()
    if spelling is None:
        raise parser.wrong_token("expected operation name in quotes")
    name = spelling if "." in spelling else f"{parser._default_dialect}.{spelling}"
    kind: Any = parser.context._find_operation(name)
    if kind is None:
        if is_integer_type(spelling):
            raise parser._error("expected operation name in quotes", state.position)
        raise _unknown_operation(parser, spelling, name, state.position)
    outer = parser._default_dialect, parser._error_prefix
    parser._default_dialect, parser._error_prefix = kind.default_dialect, f"custom op '{name}' "
    kind.parse_custom(parser, state)
    parser._default_dialect, parser._error_prefix = outer
    return kind  # type: ignore[no-any-return]


def _unknown_operation(parser: OpParser, spelling: str, name: str, position: int) -> DiagnosticError:
    context, namespace = parser.context, name.partition(".")[0]
    tried = f" (tried '{name}' as well)" * (name != spelling)
    if context._dialect(namespace) is None:
        error = parser._error(f"Dialect `{namespace}' not found for custom op '{spelling}' {tried}", position)
        error.note(f"Available dialects: {', '.join(context.available_dialects)}")
        return error.note(no_plugin_note(parser, namespace) if namespace else "an op's name starts with its dialect")
    return parser._error(f"custom op '{spelling}' is unknown{tried}{similar_operation(context, name)}", position)


def similar_operation(context: Context, name: str) -> str:
    """A clause that suggests the op that was meant or says why it is missing, or nothing."""
    namespace, _, own_name = name.partition(".")
    if reason := context._dialects[namespace].explain_missing_operation(name):
        return f": {reason}"
    known = {*context._dialects[namespace]._operations, *context._operation_classes}
    close = suggestion(own_name, [op.partition(".")[2] for op in known if op.startswith(namespace + ".")])
    return f"; did you mean '{namespace}.{close}'?" if close else ""
