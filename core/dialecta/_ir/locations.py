"""Source locations."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Self, TypeAlias, TypeVar, overload

from dialecta._ir.ambient import resolve_context, thread
from dialecta._ir.attributes import Attribute
from dialecta._ir.casters import casting_accessors
from dialecta._ir.uniqued import Uniqued, children, intern, intern_own
from dialecta._support.diagnostics import Diagnostic, DiagnosticSeverity

if TYPE_CHECKING:
    from dialecta._ir.context import Context

_L = TypeVar("_L", bound="Location")

# Few locations are ever read, so an op may hold a cheaper form: an offset into the context's
# sources, `"file":line:column` as it is printed and with no escapes, a tuple of locations to fuse, or an `Inlined`.
RawLocation: TypeAlias = "Location | int | str | tuple[RawLocation, ...] | Inlined"


class Inlined:
    """The raw location of an op that has been inlined: the call stack of `callee`, on top of that of `site`.

    The two are no tuples, so that finding what they stand for never recurses far.
    """

    __slots__ = ("callee", "site")

    def __init__(self, callee: RawLocation, site: RawLocation) -> None:
        self.callee, self.site = callee, site

    def call_stack(self, context: Context) -> CallSiteLoc:
        frames, pending = list[Location](), [self.site, self.callee]
        while pending:
            part = pending.pop()
            if isinstance(part, Inlined):
                pending += (part.site, part.callee)
                continue
            frame = materialize(part, context)
            while pending and isinstance(frame, CallSiteLoc):
                frames.append(frame.callee)
                frame = frame.caller
            frames.append(frame)
        return CallSiteLoc.get(frames[0], frames[1:], context)


class _CurrentLocation:
    def __get__(self, instance: object, owner: type) -> Location | None:
        ambient = thread.ambient
        if ambient.location is None or ambient.context is None:
            return None
        return materialize(ambient.location, ambient.context)


class Location(Uniqued):
    """Where an op or a block argument came from. `with location:` makes it the default for new ops."""

    __slots__ = ()
    _noun = "location"
    current = _CurrentLocation()

    @staticmethod
    def unknown(context: Context | None = None) -> UnknownLoc:
        return UnknownLoc.get(context)

    @overload
    @staticmethod
    def file(filename: str, line: int, col: int, context: Context | None = None) -> FileLineColLoc: ...

    @overload
    @staticmethod
    def file(
        filename: str, start_line: int, start_col: int, end_line: int, end_col: int, context: Context | None = None
    ) -> FileLineColLoc: ...

    @staticmethod
    def file(*arguments: Any, **keywords: Any) -> FileLineColLoc:
        """A place in a file, or a range of places."""
        return FileLineColLoc.get(*arguments, **keywords)

    @staticmethod
    def name(name: str, childLoc: Location | None = None, context: Context | None = None) -> NameLoc:
        """A name for `childLoc`, or for an unknown location."""
        return NameLoc.get(name, childLoc, context)

    @staticmethod
    def callsite(callee: Location, frames: Sequence[Location], context: Context | None = None) -> CallSiteLoc:
        """`callee` as called from `frames`, innermost first."""
        return CallSiteLoc.get(callee, frames, context)

    @staticmethod
    def fused(
        locations: Sequence[Location], metadata: Attribute | None = None, context: Context | None = None
    ) -> Location:
        """Drops unknown and repeated locations, and merges in fused ones that have the same metadata."""
        context = context or (locations[0]._context if locations else resolve_context(None))
        metadata = None if metadata is None else metadata._raw
        parts: dict[Location, None] = {}
        for location in locations:
            if isinstance(location, FusedLoc) and location.metadata is metadata:
                parts.update(dict.fromkeys(location._locations))
            elif not isinstance(location, UnknownLoc):
                parts[location._raw] = None
        if metadata is None and len(parts) < 2:
            return next(iter(parts), UnknownLoc.get(context))
        return intern(FusedLoc, context, tuple(parts) or (UnknownLoc.get(context),), metadata)

    @staticmethod
    def from_attr(attribute: Attribute, context: Context | None = None) -> Location:
        """The location that a `LocationAttr` holds."""
        return LocationAttr(attribute).value

    @property
    def attr(self) -> LocationAttr:
        """This location as an attribute."""
        return intern_own(LocationAttr, self._context, (self._raw,))

    @property
    def locations(self) -> list[Location]:
        """Those that it is fused from, if any."""
        return []

    def is_a_file(self) -> bool:
        return isinstance(self, FileLineColLoc)

    def is_a_name(self) -> bool:
        return isinstance(self, NameLoc)

    def is_a_callsite(self) -> bool:
        return isinstance(self, CallSiteLoc)

    def is_a_fused(self) -> bool:
        return isinstance(self, FusedLoc)

    def __repr__(self) -> str:
        return str(self)

    def emit_error(self, message: str) -> None:
        """Passes an error at this location to the context's handlers. It raises nothing."""
        self._context._emit(Diagnostic(DiagnosticSeverity.ERROR, self, message))

    def __enter__(self) -> Self:
        ambient = thread.ambient
        ambient.push(self, self._context)
        ambient.location = self._raw
        return self

    def __exit__(self, *exception: object) -> None:
        thread.ambient.pop(self, "Location")


class UnknownLoc(Location):
    """`loc(unknown)`"""

    __slots__ = ()

    @staticmethod
    def get(context: Context | None = None) -> UnknownLoc:
        return intern(UnknownLoc, resolve_context(context))


class FileLineColLoc(Location):
    """A place or a range in a file: `loc("a.mlir":1:2)`."""

    __slots__ = _fields = ("filename", "start_line", "start_col", "end_line", "end_col")
    filename: str
    start_line: int
    start_col: int
    end_line: int
    end_col: int

    @staticmethod
    def get(filename: str, *numbers: Any, context: Context | None = None, **named: int) -> FileLineColLoc:
        """Takes `line, col`, or `start_line, start_col, end_line, end_col`."""
        if len(numbers) in (3, 5) and not isinstance(numbers[-1], int):
            numbers, context = numbers[:-1], numbers[-1]
        names = ("line", "col") if len(numbers) + len(named) == 2 else FileLineColLoc._fields[1:]
        if len(numbers) > len(names) or named.keys() != set(names[len(numbers) :]):
            raise TypeError("expected line and col, or start_line, start_col, end_line and end_col")
        numbers += tuple(named[name] for name in names[len(numbers) :])
        if not isinstance(filename, str) or min(numbers) < 0 or max(numbers) >= 1 << 32:
            raise TypeError("a location takes a file name, and numbers that fit in 32 unsigned bits")
        return intern_own(FileLineColLoc, resolve_context(context), (filename, *numbers[:2], *numbers[-2:]))


class NameLoc(Location):
    """A name for another location: `loc("x"("a.mlir":1:2))`."""

    __slots__ = _fields = ("name_str", "child_loc")
    name_str: str
    child_loc: Location

    @staticmethod
    def get(name: str, child_loc: Location | None = None, context: Context | None = None) -> NameLoc:
        child = child_loc or UnknownLoc.get(context)
        return intern(NameLoc, context or child._context, name, child._raw)


class CallSiteLoc(Location):
    """A location with that of its caller: `loc(callsite(callee at caller))`."""

    __slots__ = _fields = ("callee", "caller")
    callee: Location
    caller: Location

    @staticmethod
    def get(callee: Location, frames: Sequence[Location], context: Context | None = None) -> CallSiteLoc:
        """`frames` are the callers, innermost first."""
        if not frames:
            raise ValueError("No caller frames provided")
        context = context or callee._context
        caller = frames[-1]._raw
        for frame in reversed(frames[:-1]):
            caller = intern(CallSiteLoc, context, frame._raw, caller)
        return intern(CallSiteLoc, context, callee._raw, caller)


@casting_accessors(types=["metadata"])
class FusedLoc(Location):
    """Several locations as one, with optional metadata: `loc(fused[a, b])`."""

    __slots__ = _fields = ("_locations", "_metadata")
    _locations: tuple[Location, ...]
    _metadata: Attribute | None

    @property
    def metadata(self) -> Attribute | None:
        return self._metadata

    @staticmethod
    def get(
        locations: Sequence[Location], metadata: Attribute | None = None, context: Context | None = None
    ) -> FusedLoc:
        """As `Location.fused`, but raises `ValueError` if what is left is not a fused location."""
        return FusedLoc(Location.fused(locations, metadata, context))

    @property
    def locations(self) -> list[Location]:
        return list(self._locations)


class LocationAttr(Attribute):
    """A location used as an attribute."""

    __slots__ = _fields = ("value",)
    value: Location


def find_location(location: Location, kind: type[_L]) -> _L | None:
    """The first `kind` that `location` is or holds."""
    pending, seen = [location], set()
    while pending:
        part = pending.pop()
        if isinstance(part, kind):
            return part
        if part not in seen:
            seen.add(part)
            pending += reversed([child for child in children(part._params) if isinstance(child, Location)])
    return None


def materialize(raw: RawLocation, context: Context) -> Location:
    """The location that `raw` stands for."""
    if isinstance(raw, Location):
        return raw
    if isinstance(raw, int):
        if raw < 0:  # it is still in a file of bytecode
            return context._stored_location(raw)
        source, offset = context._source_at(raw)
        line, column = source.line_and_column(offset)
        return intern_own(FileLineColLoc, context, (source.name, line, column, line, column))
    if isinstance(raw, str):
        name, line_text, column_text = raw.rsplit(":", 2)
        line, column = int(line_text), int(column_text)
        return intern_own(FileLineColLoc, context, (name[1:-1], line, column, line, column))
    if isinstance(raw, Inlined):
        return raw.call_stack(context)
    # Rewrites nest these tuples without bound, and share them.
    parts, pending, seen = [], list(reversed(raw)), set()
    while pending:
        part = pending.pop()
        if not isinstance(part, tuple):
            parts.append(materialize(part, context))
        elif id(part) not in seen:
            seen.add(id(part))
            pending += reversed(part)
    return Location.fused(parts, None, context)


def is_unknown(raw: RawLocation, context: Context) -> bool:
    """Whether `raw` stands for the unknown location. Most kinds tell without being materialized."""
    is_known = isinstance(raw, (str, Inlined)) or (isinstance(raw, int) and raw >= 0)
    return not is_known and isinstance(materialize(raw, context), UnknownLoc)


def missing_location() -> RuntimeError:
    return RuntimeError(
        "An MLIR function requires a Location but none was provided in the call or from the surrounding "
        "environment. Either pass to the function with a 'loc=' argument or establish a default using 'with loc:'"
    )
