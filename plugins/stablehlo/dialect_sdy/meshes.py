"""Meshes of devices, their axes, and the parts of axes."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, Any, NamedTuple, Self

from dialect_sdy.dialect import Sdy, listed
from dialect_stablehlo.attribute_kinds import Integers
from dialect_stablehlo.shapes import require
from dialecta.dialects import ext
from dialecta.ir import Attribute, StringAttr


class MeshAxisAttr(ext.Attribute, dialect=Sdy, name="mesh_axis", format="`` $name `` `=` `` $size"):
    """The name and the size of an axis of a mesh."""

    name: str
    size: int

    def verify(self) -> None:
        require(self.size > 0, f"axis size must be at least 1, got: {self.size}")


class MeshAttr(
    ext.Attribute, dialect=Sdy, name="mesh", format="`<` $axes (`,` `device_ids` `` `=` `` $device_ids^)? `>`"
):
    """Devices, arranged along named axes. With no axes it is one device, or a mesh that is not chosen yet."""

    axes: Annotated[Sequence[MeshAxisAttr], listed(MeshAxisAttr, "[]")]
    device_ids: Integers = ()

    @classmethod
    def get(cls, *arguments: Any, **keywords: Any) -> Self:
        """Leaves out ids that are in their natural order, so that one mesh has one form."""
        mesh = super().get(*arguments, **keywords)
        is_natural = mesh.axes and list(mesh.device_ids) == sorted(mesh.device_ids)
        return super().get(mesh.axes, context=mesh.context) if is_natural and mesh.device_ids else mesh

    @property
    def sizes(self) -> dict[str, int]:
        return {axis.name: axis.size for axis in map(MeshAxisAttr, self.axes)}

    @property
    def is_maximal(self) -> bool:
        return not self.axes and bool(self.device_ids)

    def verify(self) -> None:
        ids, count, names = list(self.device_ids), math.prod(self.sizes.values()), set()
        for axis in map(MeshAxisAttr, self.axes):
            require(axis.name not in names, f'duplicate axis name: "{axis.name}"')
            names.add(axis.name)
        require(min(ids, default=0) >= 0, f"device id must be non-negative, got: {min(ids, default=0)}")
        if not self.axes:
            require(len(ids) < 2, "axes is empty and device_ids has more than one element")
        elif ids:
            require(
                len(ids) == count,
                f"total product of axis sizes must match total number of device ids, got: {count} != {len(ids)}",
            )
            require(
                sorted(ids) == list(range(count)),
                f"sorted device ids must be iota(product(axes)), got: {', '.join(map(str, ids))}",
            )


class SubAxisInfoAttr(ext.Attribute, dialect=Sdy, name="sub_axis_info", format="`(` $pre_size `)` `` $size"):
    """A factor of an axis, and the product of the factors before it."""

    pre_size: int
    size: int

    def verify(self) -> None:
        require(self.pre_size > 0, "sub-axis pre-size must be at least 1")
        require(self.size > 1, "sub-axis sizes must be greater than 1")


class AxisRefAttr(ext.Attribute, dialect=Sdy, name="axis_ref", format="`` $name (`` `:` `` $sub_axis_info^)?"):
    """An axis of a mesh, or a factor of one."""

    name: str
    sub_axis_info: SubAxisInfoAttr | None = None


Axes = Annotated[Sequence[AxisRefAttr], listed(AxisRefAttr, "{}")]


class ManualAxesAttr(ext.Attribute, dialect=Sdy, name="manual_axes", format="`` $manual_axes"):
    """The names of the axes along which a computation sees only its own part of each tensor."""

    manual_axes: Annotated[Sequence[StringAttr], listed(StringAttr, "{}")]

    def __len__(self) -> int:
        return len(self.manual_axes)

    def __iter__(self) -> Iterator[str]:
        return iter([name.value for name in self.manual_axes])

    def __getitem__(self, index: int) -> str:
        return self.manual_axes[index].value


class AxisRefListAttr(ext.Attribute, dialect=Sdy, name="axis_ref_list", format="`` $value"):
    """Some axes."""

    value: Axes


class ListOfAxisRefListsAttr(ext.Attribute, dialect=Sdy, name="list_of_axis_ref_lists", format="`` $value"):
    """Some axes for each dimension of a tensor."""

    value: Annotated[Sequence[AxisRefListAttr], listed(AxisRefListAttr, "[]")]


class AllToAllParamAttr(
    ext.Attribute, dialect=Sdy, name="all_to_all_param", format="`` $axes `` `:` $src_dim `` `->` `` $tgt_dim"
):
    """Axes that move from one dimension to another."""

    axes: Axes
    src_dim: int
    tgt_dim: int

    def verify(self) -> None:
        require(self.axes, "expected at least one axis to move")


class AllToAllParamListAttr(ext.Attribute, dialect=Sdy, name="all_to_all_param_list", format="`` $value"):
    """The moves of an `all_to_all`."""

    value: Annotated[Sequence[AllToAllParamAttr], listed(AllToAllParamAttr, "[]")]


class Span(NamedTuple):
    """A part of an axis: the products of its factors before the part, and up to its end. Sorts in the mesh's order."""

    position: int
    name: str
    start: int
    end: int
    whole: int

    @property
    def size(self) -> int:
        return self.end // self.start

    def __str__(self) -> str:
        return f'"{self.name}"' + (f":({self.start}){self.size}" if self.size != self.whole else "")

    def overlaps(self, other: "Span") -> bool:
        return self == other or (self.name == other.name and self.start < other.end and other.start < self.end)

    def adjoins(self, other: "Span") -> bool:
        return self.name == other.name and self.end == other.start and self != other


def span_of(reference: Attribute, mesh: MeshAttr) -> Span:
    axis, sizes = AxisRefAttr(reference), mesh.sizes
    require(axis.name in sizes, f'unknown axis name: "{axis.name}"')
    position, whole = list(sizes).index(axis.name), sizes[axis.name]
    if axis.sub_axis_info is None:
        return Span(position, axis.name, 1, whole, whole)
    part = SubAxisInfoAttr(axis.sub_axis_info)
    end, text = part.pre_size * part.size, f'"{axis.name}":({part.pre_size}){part.size}'
    require(not whole % end, f"sub-axis next pre-size {end} doesn't divide the size of the full axis {whole}: {text}")
    require(part.size < whole, f"sub-axis size is equal to the full axis size: {text}")
    return Span(position, axis.name, part.pre_size, end, whole)


def disjoint_spans(lists: Iterable[Iterable[Attribute]], mesh: MeshAttr) -> list[list[Span]]:
    """Looks up lists of axes, and checks that no part of an axis is in them twice."""
    found = [[span_of(axis, mesh) for axis in axes] for axes in lists]
    for first, second in itertools.pairwise(sorted(itertools.chain(*found))):
        require(first != second, f"duplicate axis ref: {first}")
        if first.overlaps(second):
            require(
                first.whole not in (first.size, second.size),
                f'both sub-axis and full-axis are used for axis name: "{first.name}"',
            )
            raise ValueError(f"overlapping sub-axes: {first}, {second}")
    for spans in found:
        for first, second in itertools.pairwise(spans):
            require(not first.adjoins(second), f"two consecutive sub-axes can be merged: {first}, {second}")
    return found


def merged(spans: Iterable[Span]) -> list[Span]:
    """Joins the neighbours that are consecutive parts of one axis."""
    joined: list[Span] = []
    for span in spans:
        joined.append(joined.pop()._replace(end=span.end) if joined and joined[-1].adjoins(span) else span)
    return joined


def check_in_mesh_order(kind: str, spans: Sequence[Span]) -> None:
    require(list(spans) == sorted(spans), f"{kind} axes are not ordered w.r.t. mesh")
