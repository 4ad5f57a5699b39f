"""How a tensor is spread over a mesh."""

import itertools
import re
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, NamedTuple

from dialect_sdy.dialect import Sdy, concerning, joined, listed
from dialect_sdy.meshes import Axes, AxisRefAttr, ManualAxesAttr, MeshAttr, Span, check_in_mesh_order, disjoint_spans
from dialect_stablehlo.shapes import require
from dialecta.dialects import ext
from dialecta.dialects.ext import AttributeParser, AttributePrinter
from dialecta.ir import Attribute, FlatSymbolRefAttr, Operation, ShapedType, SymbolTable, TupleType, Type


class Layout(NamedTuple):
    """A sharding whose axes are looked up in its mesh."""

    mesh_or_ref: Attribute
    mesh: MeshAttr
    dimensions: list[list[Span]]
    replicated: list[Span]
    unreduced: list[Span]

    @property
    def names_no_axis(self) -> bool:
        """Then every device has the whole tensor, and the mesh does not matter."""
        return not (any(self.dimensions) or self.replicated or self.unreduced)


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
        if re.fullmatch(r"p0[0-9]+", parser.peek_keyword() or ""):
            raise parser.error(f"priorities with leading zeros are not allowed, got: {parser.peek_keyword()}")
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
        printer.write(f"<{mesh}, [{joined(printer, self.dimension_shardings)}]")
        for key, axes in (("replicated", self.replicated_axes), ("unreduced", self.unreduced_axes)):
            if axes:
                printer.write(f", {key}={{{joined(printer, axes)}}}")
        printer.write(">")

    def mesh_at(self, op: Operation) -> MeshAttr:
        """The mesh, looked up from `op` if it is a symbol. Raises `ValueError` if there is none."""
        mesh = self.mesh_or_ref
        if isinstance(mesh, FlatSymbolRefAttr):
            symbol = SymbolTable.lookup_nearest(op, mesh)
            if symbol is None or symbol.OPERATION_NAME != "sdy.mesh" or "mesh" not in symbol.attributes:
                raise ValueError(f"unknown mesh: {mesh}")
            mesh = symbol.attributes["mesh"]
        return MeshAttr(mesh)

    def layout_at(self, op: Operation) -> Layout:
        """The axes as spans of the mesh that `op` sees. Raises `ValueError` if they do not fit it."""
        mesh, cuts = self.mesh_at(op), [DimensionShardingAttr(each).axes for each in self.dimension_shardings]
        *dimensions, replicated, unreduced = disjoint_spans([*cuts, self.replicated_axes, self.unreduced_axes], mesh)
        check_in_mesh_order("replicated", replicated)
        check_in_mesh_order("unreduced", unreduced)
        return Layout(self.mesh_or_ref, mesh, dimensions, replicated, unreduced)


class TensorShardingPerValueAttr(ext.Attribute, dialect=Sdy, name="sharding_per_value", format="`<` $shardings `>`"):
    """A sharding for each operand or result of an op."""

    shardings: Annotated[Sequence[TensorShardingAttr], listed(TensorShardingAttr, "[]")]


def check_not_manual(op: Operation, names: Iterable[str]) -> None:
    """Inside a manual computation, its axes are gone."""
    unchecked, parent = list(names), op.parent
    while unchecked and parent is not None:
        if parent.OPERATION_NAME == "sdy.manual_computation":
            manual = set(ManualAxesAttr(parent.attributes["manual_axes"]))
            for name in unchecked:
                require(
                    name not in manual,
                    f'operates on axis "{name}" which is already bound by a parent sdy.manual_computation op',
                )
        parent = parent.parent


def _check_rank(sharding: TensorShardingAttr, mesh: MeshAttr, type: Type) -> None:
    rank = len(sharding.dimension_shardings)
    is_empty = not (rank or sharding.replicated_axes or sharding.unreduced_axes)
    only_empty = "can only have a sharding with rank 0 and no replicated or unreduced axes."
    if mesh.is_maximal:
        require(is_empty, f"a maximal sharding {only_empty}")
        return
    if isinstance(type, TupleType):
        require(type.num_types == 1, f"ops can only have a sharding for a tuple of size 1: '{type}'")
        type = type.get_type(0)
    if not isinstance(type, ShapedType):
        require(is_empty, f"non-shaped tensors {only_empty} type: '{type}', sharding: {sharding}")
    elif not type.has_rank:
        raise ValueError(f"only ranked tensors can have a sharding. type: '{type}'")
    else:
        require(rank == type.rank, f"sharding doesn't match tensor rank: {rank} != {type.rank}")


def check_sharding(op: Operation, attribute: Attribute, type: Type) -> None:
    # A model repeats a few shardings very many times. The parent decides what mesh and manual axes are in scope.
    checked, case = ext.verification_memo(check_sharding), (op.parent, attribute, type)
    if case in checked:
        return
    require(TensorShardingAttr.isinstance(attribute), "should have a sharding attribute of type TensorShardingAttr")
    sharding = TensorShardingAttr(attribute)
    _check_rank(sharding, sharding.mesh_at(op), type)
    for index, dimension in enumerate(map(DimensionShardingAttr, sharding.dimension_shardings)):
        require(
            dimension.axes or not dimension.is_closed or dimension.priority is None,
            f"dim {index} is empty and closed but has a priority",
        )
    layout = sharding.layout_at(op)
    spans = itertools.chain(*layout.dimensions, layout.replicated, layout.unreduced)
    check_not_manual(op, [span.name for span in spans])
    checked[case] = True


def check_shardings(op: Operation, noun: str, attribute: Attribute, types: Sequence[Type]) -> None:
    shardings = [TensorShardingAttr(each) for each in TensorShardingPerValueAttr(attribute).shardings]
    if not types and len(shardings) == 1:  # it says on which devices the op runs
        with concerning(f"{noun} 0"):
            shardings[0].mesh_at(op)
        return
    require(
        len(shardings) == len(types),
        f"{noun} shardings don't match number of values: {len(shardings)} shardings vs {len(types)} values",
    )
    for index, (sharding, type) in enumerate(zip(shardings, types, strict=True)):
        with concerning(f"{noun} {index}" if len(types) > 1 else noun):
            check_sharding(op, sharding, type)


def _check_result_shardings(op: Operation, attribute: Attribute) -> None:
    require(
        TensorShardingPerValueAttr.isinstance(attribute),
        "should have a sharding attribute of type TensorShardingPerValueAttr",
    )
    check_shardings(op, "result", attribute, op.results.types)


Sdy.op_checks["sdy.sharding"] = _check_result_shardings
Sdy.value_checks["sdy.sharding"] = check_sharding
