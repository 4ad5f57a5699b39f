"""The dialect, and the attributes that describe meshes and shardings."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Annotated, Any

from dialect_stablehlo.attribute_kinds import list_text, parse_integers
from dialect_stablehlo.shapes import require
from dialecta.dialects import ext
from dialecta.dialects.ext import AttributeParser, AttributePrinter
from dialecta.ir import Attribute, FlatSymbolRefAttr, Operation, ShapedType, StringAttr, SymbolTable, Type


class Sdy(ext.Dialect, name="sdy"):
    """Shardy: how tensors are spread over a mesh of devices."""

    allows_inlining = True
    packs_booleans = False

    @classmethod
    def verify_attribute(cls, op: Operation, name: str, value: Attribute) -> None:
        if name == "sdy.sharding":
            if not TensorShardingPerValueAttr.isinstance(value):
                raise op.error("should have a sharding attribute of type TensorShardingPerValueAttr")
            verify_shardings(op, "result", value, op.results.types)

    @classmethod
    def verify_argument_attribute(cls, op: Operation, index: int, name: str, value: Attribute) -> None:
        if name == "sdy.sharding" and (function := ext.FunctionOpInterface.of(op)):
            verify_sharding(op, f"arg {index} - ", value, function.argument_types[index])

    @classmethod
    def verify_result_attribute(cls, op: Operation, index: int, name: str, value: Attribute) -> None:
        if name == "sdy.sharding" and (function := ext.FunctionOpInterface.of(op)):
            verify_sharding(op, f"result {index} - ", value, function.result_types[index])


def _joined(printer: AttributePrinter, items: Iterable[Attribute]) -> str:
    return ", ".join(map(printer.stripped_text, items))


def listed(kind: type[Attribute], brackets: str) -> ext.Syntax:
    """Attributes of one kind, without their names, in brackets."""
    return ext.Syntax(
        lambda parser: parser.parse_list(lambda: parser.parse_attribute_of(kind), brackets),
        lambda printer, items: printer.write(brackets[0] + _joined(printer, items) + brackets[1]),
    )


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
    device_ids: Annotated[
        Sequence[int], ext.Syntax(parse_integers, lambda printer, ids: printer.write(list_text(ids)))
    ] = ()

    @property
    def sizes(self) -> dict[str, int]:
        return {axis.name: axis.size for axis in map(MeshAxisAttr, self.axes)}

    @property
    def is_maximal(self) -> bool:
        return not self.axes and bool(self.device_ids)

    def verify(self) -> None:
        ids, count = list(self.device_ids), math.prod(self.sizes.values())
        require(len(self.sizes) == len(self.axes), "duplicate axis name")
        require(min(ids, default=0) >= 0, "device id must be non-negative")
        require(len(ids) in (0, count), f"total product of axis sizes must match total number of device ids: {count}")
        if ids and self.axes:
            require(sorted(ids) == list(range(count)), "sorted device_ids must be iota(product(axis_sizes))")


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

    def span(self, mesh: MeshAttr) -> tuple[int, int]:
        """The products of the axis's factors before this part, and up to its end."""
        require(self.name in mesh.sizes, f'unknown axis name: "{self.name}"')
        whole = mesh.sizes[self.name]
        if self.sub_axis_info is None:
            return 1, whole
        part = SubAxisInfoAttr(self.sub_axis_info)
        end = part.pre_size * part.size
        require(not whole % end, f"sub-axis next pre-size {end} doesn't divide the size of the full axis {whole}")
        require(part.size < whole, f'sub-axis size is equal to the full axis size: "{self.name}"')
        return part.pre_size, end


Axes = Annotated[Sequence[AxisRefAttr], listed(AxisRefAttr, "{}")]


class DimensionShardingAttr(ext.Attribute, dialect=Sdy, name="dimension_sharding"):
    """The axes along which a dimension is cut. Propagation may add more to one that is not closed."""

    axes: Axes
    is_closed: bool
    priority: int | None = None

    @classmethod
    def parse_custom(cls, parser: AttributeParser, type: Type | None) -> Attribute:
        items = parser.parse_list(lambda: None if parser.accept("?") else parser.parse_attribute_of(AxisRefAttr), "{}")
        axes = [item for item in items if item is not None]
        require(None not in items[:-1], "expected '?' to be the last item of a dimension sharding")
        has_priority = re.fullmatch(r"p(0|[1-9][0-9]{0,17})", parser.peek_keyword() or "")
        priority = int(parser.parse_keyword()[1:]) if has_priority else None
        return cls.get(axes, len(axes) == len(items), priority, context=parser.context)

    def print_custom(self, printer: AttributePrinter) -> None:
        items = [*map(printer.stripped_text, self.axes), *([] if self.is_closed else ["?"])]
        printer.write(f"{{{', '.join(items)}}}{'' if self.priority is None else f'p{self.priority}'}")


class TensorShardingAttr(ext.Attribute, dialect=Sdy, name="sharding"):
    """How a tensor is spread over a mesh, which is given in place or by its name."""

    mesh_or_ref: Annotated[
        Attribute,
        ext.Constraint(
            "a mesh or its name",
            lambda mesh: isinstance(mesh, FlatSymbolRefAttr) or MeshAttr.isinstance(mesh),
            convert=FlatSymbolRefAttr.get,
        ),
    ]
    dimension_shardings: Sequence[DimensionShardingAttr]
    replicated_axes: Axes = ()
    unreduced_axes: Axes = ()

    @classmethod
    def parse_custom(cls, parser: AttributeParser, type: Type | None) -> Attribute:
        parser.expect("<")
        mesh = parser.parse_attribute_of(MeshAttr) if parser.accept("mesh") else parser.parse_attribute()
        parser.expect(",")
        dimensions, axes = listed(DimensionShardingAttr, "[]").parse(parser), dict[str, Any]()
        while parser.accept(","):
            key = parser.parse_optional_keyword({"replicated", "unreduced"} - axes.keys())
            if key is None:
                raise parser.error("expected valid named axis list after comma")
            parser.expect("=")
            axes[key] = listed(AxisRefAttr, "{}").parse(parser)
        parser.expect(">")
        return cls.get(mesh, dimensions, axes.get("replicated"), axes.get("unreduced"), context=parser.context)

    def print_custom(self, printer: AttributePrinter) -> None:
        mesh = "mesh" * MeshAttr.isinstance(self.mesh_or_ref) + printer.stripped_text(self.mesh_or_ref)
        printer.write(f"<{mesh}, [{_joined(printer, self.dimension_shardings)}]")
        for key, axes in (("replicated", self.replicated_axes), ("unreduced", self.unreduced_axes)):
            if axes:
                printer.write(f", {key}={{{_joined(printer, axes)}}}")
        printer.write(">")

    def mesh_at(self, op: Operation) -> MeshAttr:
        mesh = self.mesh_or_ref
        if isinstance(mesh, FlatSymbolRefAttr):
            symbol = SymbolTable.lookup_nearest(op, mesh)
            if symbol is None or symbol.OPERATION_NAME != "sdy.mesh" or "mesh" not in symbol.attributes:
                raise ValueError(f"unknown mesh: {mesh}")
            mesh = symbol.attributes["mesh"]
        return MeshAttr(mesh)

    def check(self, mesh: MeshAttr, type: Type) -> None:
        dimensions = [DimensionShardingAttr(dimension) for dimension in self.dimension_shardings]
        axes = [*[axis for each in dimensions for axis in each.axes], *self.replicated_axes, *self.unreduced_axes]
        if mesh.is_maximal:
            require(not (dimensions or axes), "a maximal sharding must have no dimension shardings and no axes")
        elif isinstance(type, ShapedType):
            require(type.has_rank, "only ranked tensors can have a sharding")
            require(
                len(dimensions) == type.rank, f"sharding doesn't match tensor rank: {len(dimensions)} != {type.rank}"
            )
        for index, dimension in enumerate(dimensions):
            require(
                dimension.axes or not dimension.is_closed or dimension.priority is None,
                f"dim {index} is empty and closed but has a priority",
            )
        taken: dict[str, list[tuple[int, int]]] = {}
        for axis in map(AxisRefAttr, axes):
            (start, end), others = axis.span(mesh), taken.setdefault(axis.name, [])
            require(
                (start, end) not in others and all(end <= other[0] or other[1] <= start for other in others),
                f'duplicate or overlapping axis ref: "{axis.name}"',
            )
            others.append((start, end))


class TensorShardingPerValueAttr(ext.Attribute, dialect=Sdy, name="sharding_per_value", format="`<` $shardings `>`"):
    """A sharding for each operand or result of an op."""

    shardings: Annotated[Sequence[TensorShardingAttr], listed(TensorShardingAttr, "[]")]


class ManualAxesAttr(ext.Attribute, dialect=Sdy, name="manual_axes", format="`` $manual_axes"):
    """The names of the axes along which a computation sees only its own part of each tensor."""

    manual_axes: Annotated[Sequence[StringAttr], listed(StringAttr, "{}")]

    def __len__(self) -> int:
        return len(self.manual_axes)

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


class AllToAllParamListAttr(ext.Attribute, dialect=Sdy, name="all_to_all_param_list", format="`` $value"):
    """The moves of an `all_to_all`."""

    value: Annotated[Sequence[AllToAllParamAttr], listed(AllToAllParamAttr, "[]")]


def verify_sharding(op: Operation, prefix: str, attribute: Attribute, type: Type) -> None:
    try:
        require(TensorShardingAttr.isinstance(attribute), "should have a sharding attribute of type TensorShardingAttr")
        sharding = TensorShardingAttr(attribute)
        sharding.check(sharding.mesh_at(op), type)
    except ValueError as error:
        raise op.error(f"{prefix}{error}") from None


def verify_shardings(op: Operation, noun: str, attribute: Attribute, types: Sequence[Type]) -> None:
    """An op with no values may have one sharding, to say on which device it runs."""
    shardings = TensorShardingPerValueAttr(attribute).shardings
    if len(shardings) != len(types) and (types or len(shardings) > 1):
        raise op.error(
            f"{noun} shardings don't match number of values: {len(shardings)} shardings vs {len(types)} values"
        )
    for index, (sharding, type) in enumerate(zip(shardings, types, strict=False)):
        verify_sharding(op, f"{noun} {index} - ", sharding, type)
