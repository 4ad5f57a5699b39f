"""Ops whose meaning is defined elsewhere: by the backend, or by a function."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, Any

from dialect_func import FuncOp
from dialect_stablehlo.attributes import OutputOperandAlias
from dialect_stablehlo.base import SIGNATURE, HloOp, reported
from dialect_stablehlo.constraints import AnyValue, CompositeValue, array_of
from dialect_stablehlo.shapes import check_axis, integers_in, leaves, members, require, shapes_fit, static, types_text
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Effect, EffectKind, Operands, Region, Results, ValueLike, Where
from dialecta.ir import (
    ArrayAttr,
    Attribute,
    BoolAttr,
    Context,
    DenseElementsAttr,
    DenseIntElementsAttr,
    DictAttr,
    FlatSymbolRefAttr,
    IndexType,
    Location,
    MemRefType,
    RankedTensorType,
    ShapedType,
    StringAttr,
    SymbolTable,
    TensorType,
    TupleType,
    Type,
)

_TYPED_FFI = 4


def _make_layout(order: Sequence[int], context: Context) -> Attribute:
    return DenseElementsAttr.from_words(RankedTensorType.get([len(order)], IndexType.get(context)), list(order))


def _is_layout(layout: Attribute) -> bool:
    is_indices = isinstance(layout, DenseIntElementsAttr) and ext.shaped_of(ext.index)(layout.type)
    return is_indices and ShapedType(layout.type).rank == 1


_Layouts = Annotated[
    ArrayAttr,
    ext.array_of(
        ext.Constraint("layout", _is_layout, convert=_make_layout),
        "Array of layout (1D tensor of index type) attributes",
    ),
]
_BackendConfig = Annotated[
    Attribute,
    ext.Constraint(
        "string attribute or dictionary of named attribute values",
        lambda config: isinstance(config, StringAttr | DictAttr),
        convert=lambda config, context: (DictAttr if isinstance(config, dict) else StringAttr).get(config, context),
    ),
]


def _check_layouts(noun: str, types: Sequence[Type], layouts: ArrayAttr) -> None:
    require(
        len(types) == len(layouts),
        f"Number of {noun}s must match the number of {noun} layouts, {len(types)} != {len(layouts)}",
    )
    for index, (type, layout) in enumerate(zip(types, layouts, strict=True)):
        require(not isinstance(type, TupleType), "Tuple types are not fully supported with layout constraints yet")
        if not isinstance(type, ShapedType) or type.has_rank:
            order, rank = integers_in(DenseIntElementsAttr(layout)), type.rank if isinstance(type, ShapedType) else 0
            require(
                sorted(order) == list(range(rank)),
                f"incorrect layout {order} for {noun} #{index} of type '{type}', "
                f"layout must be a permutation of [0, {rank})",
            )


def _member_at(type: Type, name: str, path: Iterable[int]) -> Type:
    for index in path:
        parts = members(type) if isinstance(type, TupleType) else []
        require(0 <= index < len(parts), f"{name} in the output_operand_alias attribute out of bounds")
        type = parts[index]
    return type


def _buffer_paths(type: Type) -> Iterator[list[int]]:
    """The indices that lead to each memref in nested tuples."""
    pending: list[tuple[Type, list[int]]] = [(type, [])]
    while pending:
        part, path = pending.pop()
        if isinstance(part, MemRefType):
            yield path
        elif isinstance(part, TupleType) and any(map(MemRefType.isinstance, leaves(part))):
            pending += [(member, [*path, index]) for index, member in reversed(list(enumerate(members(part))))]


def _check_pinning(target: str, operands: Sequence[Type], results: Sequence[Type]) -> None:
    """`Pin` turns a tensor into a buffer, and `Unpin` turns it back."""
    tensor, memref = ("tensor", TensorType), ("memref", MemRefType)
    kinds = (tensor, memref) if target == "Pin" else (memref, tensor)
    for noun, types, (kind, wanted) in zip(("input", "output"), (operands, results), kinds, strict=True):
        require(len(types) == 1, f"{target} custom_call should have one {noun}")
        require(isinstance(types[0], wanted), f"{target} custom_call should have a {kind} {noun}")
    given, made = ShapedType(operands[0]), ShapedType(results[0])
    is_ranked = given.has_rank and made.has_rank
    require(
        given.element_type is made.element_type
        and (not is_ranked or shapes_fit(static(given.shape), static(made.shape))),
        f"{target} custom_call should have compatible input and output types",
    )


class CustomCallOp(HloOp, name="custom_call", format="$call_target_name `(` $inputs `)`" + SIGNATURE):
    """Calls something that the backend provides."""

    results_: Results[AnyValue]
    inputs: Operands[AnyValue]
    call_target_name: Attr[ext.SymbolNameAttr]
    has_side_effect: Attr[BoolAttr] = ext.attribute(default=False, stored=False)
    backend_config: Attr[_BackendConfig | None] = ext.attribute(default=None)
    api_version: Attr[ext.I32Attr] = ext.attribute(default=1, stored=False)
    called_computations: Attr[Annotated[ArrayAttr, array_of(FlatSymbolRefAttr, "flat symbol ref array attribute")]] = (
        ext.attribute(default=(), stored=False)
    )
    operand_layouts: Attr[_Layouts | None] = ext.attribute(default=None)
    result_layouts: Attr[_Layouts | None] = ext.attribute(default=None)
    output_operand_aliases: Attr[
        Annotated[ArrayAttr, array_of(OutputOperandAlias, "Aliasing attribute for outputs and operands of CustomCall")]
    ] = ext.attribute(default=(), stored=False)

    def effects(self) -> Iterable[Effect]:
        return [Effect(kind) for kind in EffectKind] if self.has_side_effect.value else []

    @reported
    def verify_signature(self) -> None:
        version, results = self.api_version.value, self.results.types
        require(
            0 <= version <= _TYPED_FFI, "attribute 'api_version' failed to satisfy constraint: Custom call API version"
        )
        if self.backend_config is not None:
            require(
                isinstance(self.backend_config, DictAttr) == (version == _TYPED_FFI),
                f"backend_config for api_version {version} must be a "
                f"{'dictionary' if version == _TYPED_FFI else 'string'} attribute.",
            )
        output = results[0] if len(results) == 1 else TupleType.get_tuple(results, self.context)
        require(
            (self.operand_layouts is None) == (self.result_layouts is None),
            "Layout attributes should be specified for either both operands and results or none.",
        )
        if self.operand_layouts is not None and self.result_layouts is not None:
            _check_layouts("operand", self.operands.types, self.operand_layouts)
            _check_layouts("result", members(output) if isinstance(output, TupleType) else results, self.result_layouts)
        for alias in map(OutputOperandAlias, self.output_operand_aliases):
            check_axis("operand_index", alias.operand_index, len(self.inputs))
            operand = self.inputs[alias.operand_index].type
            given = _member_at(operand, "operand_tuple_indices", alias.operand_tuple_indices)
            made = _member_at(output, "output_tuple_indices", alias.output_tuple_indices)
            require(
                given is made,
                "shapes mismatch in the output_operand_alias attribute: "
                f"operand part has type '{given}' and output part has type '{made}'",
            )
        self._check_buffers(output)

    def _check_buffers(self, output: Type) -> None:
        """Only three targets make or end a buffer. Any other may just pass one on."""
        target, results = self.call_target_name.value, self.results.types
        if target in ("Pin", "Unpin"):
            _check_pinning(target, self.operands.types, results)
        elif target == "CreateBuffer":
            require(not self.inputs, "CreateBuffer custom_call shouldn't have any inputs")
            require(len(results) == 1, "CreateBuffer custom_call should have one result")
            require(isinstance(output, MemRefType), "CreateBuffer custom_call should have a memref result")
        else:
            aliased = {tuple(OutputOperandAlias(alias).output_tuple_indices) for alias in self.output_operand_aliases}
            for path in _buffer_paths(output):
                require(tuple(path) in aliased, f"buffer output {path} is not used in output_operand_alias")


class CompositeOp(HloOp, name="composite", format="$name $inputs (` ` `(` $composite_regions^ `)`)?" + SIGNATURE):
    """A named op that a backend may know, and that otherwise means a call of its decomposition."""

    results_: Results[CompositeValue]
    inputs: Operands[CompositeValue]
    name: Attr[StringAttr]  # type: ignore[assignment]
    decomposition: Attr[FlatSymbolRefAttr]
    composite_attributes: Attr[DictAttr] = ext.attribute(default={}, stored=False)
    version: Attr[ext.I32Attr] = ext.attribute(default=0, stored=False)
    composite_regions: Sequence[Region] = ext.region()

    def __init__(
        self,
        result: Iterable[Type],
        inputs: Iterable[ValueLike],
        name: str | StringAttr,
        decomposition: str | FlatSymbolRefAttr,
        num_composite_regions: int = 0,
        *,
        composite_attributes: Any = None,
        version: Any = None,
        loc: Location | None = None,
        ip: Where = None,
    ) -> None:
        self.build(
            result, inputs, name, decomposition, num_composite_regions, composite_attributes, version, loc=loc, ip=ip
        )

    def verify_signature(self) -> None:
        if not re.fullmatch(r"[a-zA-Z]\w*(\.[\w$]+)+", self.name.value, re.ASCII):
            raise self.error('name must be a valid namespaced op name, such as "my_namespace.my_op"')

    @reported
    def verify_symbol_uses(self) -> None:
        function = SymbolTable.lookup_nearest(self, self.decomposition)
        if not isinstance(function, FuncOp):
            raise ValueError(f"'{self.decomposition.value}' does not reference a valid function")
        for noun, own, expected in (
            ("operands", self.operands.types, function.argument_types),
            ("results", self.results.types, function.result_types),
        ):
            if list(own) != list(expected):
                raise ValueError(f"has {noun} ({types_text(own)}), but decomposition has ({types_text(expected)})")
