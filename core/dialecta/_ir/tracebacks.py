"""Locations that are taken from the Python call stack."""

from __future__ import annotations

import contextlib
import enum
import itertools
import sys
from collections.abc import Iterator
from types import FrameType
from typing import TYPE_CHECKING, NamedTuple

from dialecta._ir.ambient import thread
from dialecta._ir.locations import Location, NameLoc

if TYPE_CHECKING:
    from dialecta._ir.context import Context


class OnExplicitAction(enum.Enum):
    """Under `loc_tracebacks`, whether a builder's `loc=` or the call stack gives the location."""

    USE_EXPLICIT = 0
    USE_TRACEBACK = 1


class CurrentLocAction(enum.Enum):
    """Under `loc_tracebacks`, whether the names of the current location are wrapped around the call stack."""

    FALLBACK = 0
    NAMELOC_WRAP = 1


class Tracebacks(NamedTuple):
    max_depth: int = 10
    on_explicit: OnExplicitAction = OnExplicitAction.USE_EXPLICIT
    on_current: CurrentLocAction = CurrentLocAction.FALLBACK

    def location(self, explicit: Location | None, context: Context) -> Location:
        location = explicit if self.on_explicit is OnExplicitAction.USE_EXPLICIT else None
        if location is None:
            frames = [_frame_location(frame, context) for frame in itertools.islice(_user_frames(), self.max_depth)]
            frames = frames or [Location.unknown(context)]
            location = Location.callsite(frames[0], frames[1:]) if len(frames) > 1 else frames[0]
        names, current = [], Location.current
        while self.on_current is CurrentLocAction.NAMELOC_WRAP and isinstance(current, NameLoc):
            names.append(current.name_str)
            current = current.child_loc
        for name in reversed(names):
            location = Location.name(name, location)
        return location


FILES: dict[str, bool] = {}
"""Whether the frames of a file, or of the files in a folder, count as the user's. The longest path decides."""


def _user_frames() -> Iterator[FrameType]:
    frame: FrameType | None = sys._getframe()
    while frame is not None:
        module = str(frame.f_globals.get("__name__"))
        file = frame.f_code.co_filename
        is_ours = module.startswith(("dialecta.", "dialect_")) or file.startswith("<dialecta")
        if FILES.get(max(filter(file.startswith, FILES), key=len, default=""), not is_ours):
            yield frame
        frame = frame.f_back


def _frame_location(frame: FrameType, context: Context) -> Location:
    code = frame.f_code
    line, end_line, column, end_column = next(itertools.islice(code.co_positions(), frame.f_lasti // 2, None))
    place = Location.file(code.co_filename, line or 0, column or 0, end_line or 0, end_column or 0, context)
    return Location.name(code.co_qualname, place)


@contextlib.contextmanager
def loc_tracebacks(
    *,
    max_depth: int | None = None,
    on_explicit_actn: OnExplicitAction = OnExplicitAction.USE_EXPLICIT,
    current_loc_actn: CurrentLocAction = CurrentLocAction.FALLBACK,
) -> Iterator[None]:
    """Gives the ops that this thread builds the location of the Python code that builds them."""
    ambient = thread.ambient
    outer = ambient.tracebacks
    depth = (outer or Tracebacks()).max_depth if max_depth is None else max_depth
    ambient.tracebacks = Tracebacks(depth, on_explicit_actn, current_loc_actn)
    try:
        yield
    finally:
        ambient.tracebacks = outer
