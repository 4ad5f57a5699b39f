"""The attributes of StableHLO's ops."""

from collections.abc import Sequence
from typing import Annotated, Any, ClassVar, Self

from dialect_stablehlo.attribute_kinds import Integers, Keyword, Record, list_text
from dialect_stablehlo.dialect import StableHLO
from dialecta.dialects import ext
from dialecta.dialects.ext import AttributeParser, AttributePrinter
from dialecta.ir import (
    ArrayAttr,
    Attribute,
    DenseIntElementsAttr,
    F32Type,
    F64Type,
    FlatSymbolRefAttr,
    FloatAttr,
    FloatType,
    Type,
)

_STRUCT = "`<` struct(params) `>`"
# For the types of a product's operands and sums, in how many steps some hardware makes it.
_DOT_STEPS = {
    ("bf16", "bf16"): (1,),
    ("bf16", "f32"): (1, 3, 6, 9),
    ("f16", "f16"): (1,),
    ("f16", "f32"): (1,),
    ("tf32", "f32"): (1, 3),
    ("f32", "f32"): (1,),
    ("f64", "f64"): (1,),
}


class ComparisonDirectionAttr(Keyword, dialect=StableHLO, name="comparison_direction"):
    """The relation that `compare` tests, such as `LT`."""

    summary = "Which comparison operation to perform."
    cases = ("EQ", "NE", "GE", "GT", "LE", "LT")


class ComparisonTypeAttr(Keyword, dialect=StableHLO, name="comparison_type"):
    """The order in which `compare` ranks its elements."""

    summary = "Which comparison type to use."
    cases = ("NOTYPE", "FLOAT", "TOTALORDER", "SIGNED", "UNSIGNED")


class PrecisionAttr(Keyword, dialect=StableHLO, name="precision"):
    """How much speed a product may give up for accuracy."""

    cases = ("DEFAULT", "HIGH", "HIGHEST")


class FftTypeAttr(Keyword, dialect=StableHLO, name="fft_type"):
    """Whether a Fourier transform is forward or inverse, and complex or real."""

    cases = ("FFT", "IFFT", "RFFT", "IRFFT")


class TransposeAttr(Keyword, dialect=StableHLO, name="transpose"):
    """Whether `triangular_solve` takes its matrix as it is, transposed or adjoint."""

    cases = ("TRANSPOSE_INVALID", "NO_TRANSPOSE", "TRANSPOSE", "ADJOINT")


class RngDistributionAttr(Keyword, dialect=StableHLO, name="rng_distribution"):
    """The distribution that `rng` draws from."""

    cases = ("UNIFORM", "NORMAL")


class RngAlgorithmAttr(Keyword, dialect=StableHLO, name="rng_algorithm"):
    """The generator that `rng_bit_generator` runs."""

    cases = ("DEFAULT", "THREE_FRY", "PHILOX")


class ResultAccuracyModeAttr(Keyword, dialect=StableHLO, name="result_accuracy_mode"):
    """Whether a function has the default accuracy, the highest, or a given tolerance."""

    cases = ("DEFAULT", "HIGHEST", "TOLERANCE")

    @classmethod
    def parse_custom(cls, parser: AttributeParser, type: Type | None) -> Attribute:
        parser.expect("<")
        mode = super().parse_custom(parser, type)
        parser.expect(">")
        return mode

    def print_custom(self, printer: AttributePrinter) -> None:
        printer.write(f"<{self.value}>")


def _parse_tolerance(parser: AttributeParser) -> float:
    f64 = F64Type.get(parser.context)
    return f64.format.to_float(parser.parse_float(f64))


class ResultAccuracyAttr(ext.Attribute, dialect=StableHLO, name="result_accuracy", format=_STRUCT):
    """How close to the exact result an approximated function must come."""

    atol: Annotated[float, ext.Syntax(_parse_tolerance, AttributePrinter.print)] = 0.0
    rtol: Annotated[float, ext.Syntax(_parse_tolerance, AttributePrinter.print)] = 0.0
    ulps: int = 0
    mode: Annotated[
        str, ext.Syntax(lambda parser: parser.parse_attribute_of(ResultAccuracyModeAttr).value, AttributePrinter.print)
    ]

    def verify(self) -> None:
        mode = ResultAccuracyModeAttr.get(self.mode, context=self.context).value
        tolerances = (self.atol, self.rtol, self.ulps)
        if not all(tolerance >= 0 for tolerance in tolerances):
            raise ValueError("Negative tolerance")
        if any(tolerances) != (mode == "TOLERANCE"):
            rule = "at least one of atol, rtol, or ulps must be set" if mode == "TOLERANCE" else "must be all zero"
            raise ValueError(f"Invalid tolerances for ResultAccuracyAttr with mode {mode}, {rule}.")

    def print_custom(self, printer: AttributePrinter) -> None:
        printer.write("<")
        for key, tolerance in (("atol", self.atol), ("rtol", self.rtol)):
            if tolerance:
                printer.write(f"{key} = {printer.untyped_text(FloatAttr.get(F64Type.get(self.context), tolerance))}, ")
        if self.ulps:
            printer.write(f"ulps = {self.ulps}, ")
        printer.print("mode = ", ResultAccuracyModeAttr.get(self.mode, context=self.context), ">")


class DotDimensionNumbers(Record, dialect=StableHLO, name="dot"):
    """Which dimensions of a product's operands are paired as a batch, and which are summed over."""

    lhs_batching_dimensions: Integers = ()
    rhs_batching_dimensions: Integers = ()
    lhs_contracting_dimensions: Integers = ()
    rhs_contracting_dimensions: Integers = ()


class GatherDimensionNumbers(Record, dialect=StableHLO, name="gather"):
    """How a gather's indices choose slices, and where those go in the result."""

    offset_dims: Integers = ()
    collapsed_slice_dims: Integers = ()
    operand_batching_dims: Integers = ()
    start_indices_batching_dims: Integers = ()
    start_index_map: Integers = ()
    index_vector_dim: int = 0


class ScatterDimensionNumbers(Record, dialect=StableHLO, name="scatter"):
    """How a scatter's indices place the windows of its updates."""

    spellings: ClassVar[dict[str, str]] = {"scattered_dims_to_operand_dims": "scatter_dims_to_operand_dims"}
    update_window_dims: Integers = ()
    inserted_window_dims: Integers = ()
    input_batching_dims: Integers = ()
    scatter_indices_batching_dims: Integers = ()
    scattered_dims_to_operand_dims: Integers = ()
    index_vector_dim: int = 0


def _parse_layout(parser: AttributeParser, letters: str) -> tuple[int, int, list[int]]:
    """`[b, 0, 1, f]`: the positions of the two letters, and of each number in turn."""
    start = parser.position

    def label() -> int | str:
        number = parser.parse_optional_integer()
        return parser.parse_keyword() if number is None else number

    labels = parser.parse_list(label, "[]")
    positions = {label: position for position, label in enumerate(labels)}
    spatial = range(len(labels) - 2)
    if positions.keys() != {*letters, *spatial}:
        wanted = f"{letters[0]}, {letters[1]} and the spatial dimensions from 0"
        raise parser.error(f"expected the dimensions {wanted}, once each, but got {list_text(labels)}", start)
    return positions[letters[0]], positions[letters[1]], [positions[number] for number in spatial]


class ConvDimensionNumbers(Record, dialect=StableHLO, name="conv"):
    """The layouts of a convolution's input, kernel and output, as in `[b, 0, f]x[0, i, o]->[b, 0, f]`."""

    input_batch_dimension: int = 0
    input_feature_dimension: int = 0
    input_spatial_dimensions: Integers = ()
    kernel_input_feature_dimension: int = 0
    kernel_output_feature_dimension: int = 0
    kernel_spatial_dimensions: Integers = ()
    output_batch_dimension: int = 0
    output_feature_dimension: int = 0
    output_spatial_dimensions: Integers = ()

    @property
    def layouts(self) -> tuple[list[int], list[int], list[int]]:
        """For the input, kernel and output: the two lettered dimensions, then the spatial ones."""
        return (
            [self.input_batch_dimension, self.input_feature_dimension, *self.input_spatial_dimensions],
            [
                self.kernel_input_feature_dimension,
                self.kernel_output_feature_dimension,
                *self.kernel_spatial_dimensions,
            ],
            [self.output_batch_dimension, self.output_feature_dimension, *self.output_spatial_dimensions],
        )

    @classmethod
    def parse_layouts(cls, parser: AttributeParser) -> Self:
        input = _parse_layout(parser, "bf")
        parser.expect("x")
        kernel = _parse_layout(parser, "io")
        parser.expect("->")
        return cls.get(*input, *kernel, *_parse_layout(parser, "bf"), context=parser.context)

    def layouts_text(self) -> str:
        texts = []
        for layout, letters in zip(self.layouts, ("bf", "io", "bf"), strict=True):
            labels = dict(zip(layout, [*letters, *range(len(layout) - 2)], strict=True))
            texts.append(list_text([labels[position] for position in sorted(labels)]))
        return "{}x{}->{}".format(*texts)

    @classmethod
    def parse_custom(cls, parser: AttributeParser, type: Type | None) -> Attribute:
        parser.expect("<")
        if parser.accept("raw"):
            return cls.parse_entries(parser)
        numbers = cls.parse_layouts(parser)
        parser.expect(">")
        return numbers

    def print_custom(self, printer: AttributePrinter) -> None:
        is_regular = all(sorted(layout) == list(range(len(layout))) for layout in self.layouts)
        printer.write(f"<{self.layouts_text()}>" if is_regular else f"<raw {self.entries_text()}>")


class DotAlgorithm(ext.Attribute, dialect=StableHLO, name="dot_algorithm", format=_STRUCT):
    """The types to which a product rounds its operands and its sums."""

    lhs_precision_type: FloatType
    rhs_precision_type: FloatType
    accumulation_type: FloatType
    lhs_component_count: int
    rhs_component_count: int
    num_primitive_operations: int
    allow_imprecise_accumulation: bool

    def verify(self) -> None:
        lhs, rhs, total = self.lhs_precision_type, self.rhs_precision_type, self.accumulation_type
        lefts, rights, steps = self.lhs_component_count, self.rhs_component_count, self.num_primitive_operations
        counts = {"lhs component count": lefts, "rhs component count": rights, "num primitive operations": steps}
        for name, count in counts.items():
            if count < 1:
                raise ValueError(f"{name} must be positive")
        if all(type.width == 8 and not type.format.is_scale for type in (lhs, rhs)):
            is_known = isinstance(total, F32Type) and steps == 1
        else:
            known_steps = _DOT_STEPS.get((str(lhs), str(total)), ())
            is_known = lhs is rhs and steps in known_steps and not self.allow_imprecise_accumulation
        if not (is_known and lefts == rights == 1):
            raise ValueError(
                f"dot algorithm not known to be supported on any hardware: {{lhs:'{lhs}', rhs:'{rhs}', "
                f"accum:'{total}', lhs_components:{lefts}, rhs_components:{rights}, primitive_ops:{steps}, "
                f"imprecise:{self.allow_imprecise_accumulation:d}}}"
            )


class OutputOperandAlias(ext.Attribute, dialect=StableHLO, name="output_operand_alias", format=_STRUCT):
    """Says that a result of a custom call shares the buffer of an operand."""

    output_tuple_indices: Integers
    operand_index: int
    operand_tuple_indices: Integers


class ChannelHandle(ext.Attribute, dialect=StableHLO, name="channel_handle", format=_STRUCT):
    """A channel between devices (type 1), to the host (2) or from the host (3)."""

    handle: int
    channel_type: int = ext.attribute(name="type")

    @classmethod
    def get(cls, *arguments: Any, **keywords: Any) -> Self:
        """Takes `channel_type` under the name `type` too."""
        if "type" in keywords:
            keywords["channel_type"] = keywords.pop("type")
        return super().get(*arguments, **keywords)


class SubAxisInfoAttr(ext.Attribute, dialect=StableHLO, name="sub_axis_info", format="`(` $pre_size `)` `` $size"):
    """A factor of a mesh axis, and the product of the factors before it."""

    pre_size: int
    size: int


class AxisRefAttr(ext.Attribute, dialect=StableHLO, name="axis_ref", format=_STRUCT):
    """An axis of a mesh, or a factor of one."""

    name: str
    sub_axis_info: SubAxisInfoAttr | None = None


class MeshAxisAttr(ext.Attribute, dialect=StableHLO, name="mesh_axis", format=_STRUCT):
    """The name and the size of an axis of a mesh."""

    name: str
    size: int


class MeshAttr(
    ext.Attribute,
    dialect=StableHLO,
    name="mesh",
    format="`<` `axes` `` `=` `` `[` $axes `]` (`,` `device_ids` `` `=` `` $device_ids^)? `>`",
):
    """Devices, arranged along named axes."""

    axes: Sequence[MeshAxisAttr]
    device_ids: DenseIntElementsAttr | None = None


class ReplicaGroupMeshAxesAttr(ext.Attribute, dialect=StableHLO, name="replica_group_mesh_axes", format=_STRUCT):
    """Groups of the devices that differ only along some axes of a mesh."""

    mesh: Attribute
    axes: ArrayAttr

    def verify(self) -> None:
        if isinstance(self.mesh, FlatSymbolRefAttr):
            return
        if not MeshAttr.isinstance(self.mesh):
            raise ValueError("mesh must be a FlatSymbolRefAttr or MeshAttr")
        known = {MeshAxisAttr(axis).name for axis in MeshAttr(self.mesh).axes}
        for axis in map(AxisRefAttr, filter(AxisRefAttr.isinstance, self.axes)):
            if axis.name not in known:
                raise ValueError(f"axis '{axis.name}' not found in mesh definition")
