"""`transform.match.structured`, and the conditions in its body."""

import contextlib
from collections.abc import Iterable, Sequence
from typing import Annotated, Any

from dialect_linalg import classification
from dialect_linalg.enums import IteratorType
from dialect_linalg.extensions import MATCH_OPS
from dialect_linalg.structured import StructuredOp
from dialect_transform import (
    FUNCTIONAL,
    HANDLES,
    AffineMapParamType,
    AnyHandle,
    FailurePropagationMode,
    MatchOp,
    OpHandle,
    OpOrValueHandle,
    Param,
    Positions,
    Produced,
    SilenceableFailure,
    Transform,
    TransformOp,
    TransformState,
    ValueHandle,
    chosen_positions,
    payload_class,
    verify_positions,
)
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, Operands, OptionalResult, Result, Results
from dialecta.ir import (
    AffineMapAttr,
    Attribute,
    DenseI64ArrayAttr,
    FloatType,
    IntegerAttr,
    IntegerType,
    Operation,
    Region,
    StringAttr,
    Type,
    Value,
    element_type_or_self,
)


class SemiFunctionType(ext.Directive):
    """`type`, or `(type) -> results`."""

    @staticmethod
    def parse(parser: ext.OpParser) -> tuple[Type, Any]:
        if not parser.accept("("):
            return parser.parse_type(), []
        type = parser.parse_type()
        parser.expect(")")
        parser.expect("->")
        return type, parser.parse_result_types()

    @staticmethod
    def print(printer: ext.OpPrinter, op: Operation, type: Type, results: object) -> None:
        if op.results:
            printer.print_functional_type(op)
        else:
            printer.print(type)


class SemiFunctionTypeOfOne(SemiFunctionType):
    """The same, with at most one result."""

    @staticmethod
    def parse(parser: ext.OpParser) -> tuple[Type, Any]:
        type, results = SemiFunctionType.parse(parser)
        if len(results) > 1:
            raise parser.error("expected at most one result type")
        return type, results[0] if results else None


class MatchStructuredYieldOp(
    ext.Operation,
    dialect=Transform,
    extension=MATCH_OPS,
    name="match.structured.yield",
    traits=[ext.IsTerminator],
    format="$handles attr-dict (`:` type($handles)^)?",
):
    """Gives the results of `match.structured`."""

    handles: Operands[AnyHandle] = ext.operand(default=None)

    def effects(self) -> list[ext.Effect]:
        return [ext.Effect(ext.EffectKind.READ, handle, HANDLES) for handle in self.handles]


class _MatchOneOp(MatchOp, extension=MATCH_OPS):
    def only_op(self, state: TransformState) -> Operation:
        ops = state.ops(self.operands[0])
        if len(ops) != 1:
            raise self.definite("SingleOpMatchOpTrait requires the operand handle to point to a single payload op")
        return ops[0]

    def numbers(self, numbers: Iterable[int]) -> list[Attribute]:
        return [IntegerAttr.get(IntegerType.get_signless(64, self.context), number) for number in numbers]


class MatchStructuredOp(
    _MatchOneOp,
    name="match.structured",
    traits=[ext.ImplicitTerminator(MatchStructuredYieldOp)],
    format="(`failures` `(` $failure_propagation_mode^ `)`)? $current `:` "
    "custom<SemiFunctionType>(type($current), type($outputs)) attr-dict-with-keyword regions",
    directives=[SemiFunctionType],
):
    """Matches one structured op that meets all the conditions in its body."""

    outputs: Results[AnyHandle]
    current: Operand[OpHandle]
    failure_propagation_mode: ext.OptionalEnumAttr[FailurePropagationMode] = ext.attribute(default=None)
    body_region: Region = ext.region(blocks=1)

    def verify_invariants(self) -> None:
        body = self.body_region.entry
        if len(body.arguments) != 1:
            raise self.error("expected one body argument")
        if payload_class(body.arguments[0].type) is not Operation:
            raise self.error("expected body argument to implement TransformHandleTypeInterface")
        for op in list(body)[:-1]:
            if not (isinstance(op, TransformOp) and op.is_matcher):
                error = self.error("expects nested operations to implement MatchOpInterface")
                raise error.note("offending operation", op.location)

    def apply(self, state: TransformState) -> Produced:
        target, body, mode = self.only_op(state), self.body_region.entry, self.failure_propagation_mode
        known: list[list[Any]] = [[] for _ in self.results]

        def keep_what_is_known(failure: SilenceableFailure) -> None:
            for payload, handle in zip(known, body.terminator.operands, strict=False):
                with contextlib.suppress(KeyError):
                    payload += state.payload(handle)
            raise failure

        try:
            if not isinstance(target, StructuredOp):
                raise self.silenceable("expected a Linalg op")
            return state.run_block(body, [[target]], suppress=keep_what_is_known)
        except SilenceableFailure as failure:
            if mode is not None and mode.value == FailurePropagationMode.Suppress:
                return known
            failure.results = known
            raise


class _Condition(
    _MatchOneOp, traits=[ext.HasParent("transform.match.structured")], format="$operand_handle" + FUNCTIONAL
):
    operand_handle: Operand[OpHandle]

    def verify_invariants(self) -> None:
        if self.block.arguments and self.operand_handle is not self.block.arguments[0]:
            raise self.error("expected predicate to apply to the surrounding structured op")

    def match(self, target: StructuredOp) -> Produced:
        raise NotImplementedError

    def apply(self, state: TransformState) -> Produced:
        target = self.only_op(state)
        assert isinstance(target, StructuredOp)
        return self.match(target)


class MatchStructuredBodyOp(
    _Condition, name="match.structured.body", format="$operand_handle attr-dict `:` type($operand_handle)"
):
    """Matches a body that reduces, passes its inputs on, is element-wise, or contracts with two named ops."""

    reduction_position: Attr[ext.I64Attr | None] = ext.attribute(default=None)
    passthrough: bool = False
    elementwise: bool = False
    contraction: Attr[ext.StrArrayAttr | None] = ext.attribute(default=None)

    def verify_signature(self) -> None:
        if (
            sum([self.reduction_position is not None, self.passthrough, self.elementwise, self.contraction is not None])
            > 1
        ):
            raise self.error(
                'only one of {"reduction_position", "passthrough", "elementwise", "contraction"} is allowed'
            )
        if self.contraction is not None and len(self.contraction) != 2:
            raise self.error('expects "contraction" to contain two elements')

    def match(self, target: StructuredOp) -> None:
        if self.reduction_position is not None:
            if classification.combiner_of(target, self.reduction_position.value) is None:
                raise self.silenceable("could not match reduction")
        elif self.passthrough:
            if list(target.body.terminator.operands) != list(target.body.arguments[: len(target.dps_inputs)]):
                raise self.silenceable("not a passthrough")
        elif self.elementwise:
            if not classification.is_elementwise(target):
                raise self.silenceable("not elementwise")
        elif self.contraction is None:
            raise self.definite("unknown body condition")
        elif (ops := classification.contraction_body(target)) is None:
            raise self.silenceable("contraction: expected the body to add a product of the inputs to the output")
        elif [op.OPERATION_NAME for op in ops] != [StringAttr(name).value for name in self.contraction]:
            raise self.silenceable("contraction: expected reduction/elementwise op kind not satisfied")


class MatchStructuredClassifyContractionDimsOp(_Condition, name="match.structured.classify_contraction_dims"):
    """The loops of a contraction, by their roles."""

    batch: Result[Param]
    m: Result[Param]
    n: Result[Param]
    k: Result[Param]

    def match(self, target: StructuredOp) -> Produced:
        if (dims := classification.contraction_dims(target)) is None:
            raise self.silenceable("could not infer contraction dimensions")
        return [self.numbers(loops) for loops in dims]


class MatchStructuredClassifyConvolutionDimsOp(_Condition, name="match.structured.classify_convolution_dims"):
    """The loops of a convolution, by their roles, and its strides and dilations."""

    batch: Result[Param]
    output_image: Result[Param]
    output_channel: Result[Param]
    filter_loop: Result[Param]
    input_channel: Result[Param]
    depth: Result[Param]
    strides: Result[Param]
    dilations: Result[Param]

    def match(self, target: StructuredOp) -> Produced:
        if (dims := classification.convolution_dims(target)) is None:
            raise self.silenceable("could not infer convolution dimensions")
        return [self.numbers(loops) for loops in dims]


def _positions_format(field: str) -> str:
    return (
        f"$operand_handle `[` custom<Positions>(${field}, $is_inverted, $is_all) `]` attr-dict `:` "
        "custom<SemiFunctionTypeOfOne>(type($operand_handle), type($result))"
    )


class MatchStructuredDimOp(
    _Condition,
    name="match.structured.dim",
    format=_positions_format("raw_dim_list"),
    directives=[Positions, SemiFunctionTypeOfOne],
):
    """Matches loops that are parallel, or reductions, and gives their static sizes."""

    result: OptionalResult[Param]  # type: ignore[assignment]
    raw_dim_list: Attr[DenseI64ArrayAttr]
    is_inverted: bool = False
    is_all: bool = False
    parallel: bool = False
    reduction: bool = False

    def verify_signature(self) -> None:
        if self.parallel and self.reduction:
            raise self.error("cannot request the same dimension to be both parallel and reduction")
        verify_positions(self, self.raw_dim_list)

    def match(self, target: StructuredOp) -> Produced:
        kinds, sizes = target.iterators(), target.static_loop_sizes()
        loops = chosen_positions(self, self.raw_dim_list, len(kinds), target)
        for is_asked, kind in ((self.parallel, IteratorType.parallel), (self.reduction, IteratorType.reduction)):
            for loop in [loop for loop in loops if is_asked and kinds[loop] != kind]:
                raise self.silenceable(f"expects dimension #{loop} to be {kind}")
        return [self.numbers([sizes[loop] for loop in loops])] if self.results else None


_operand_capture = ext.Constraint(
    "any transform handle or Transform IR parameter value that can be associated with a list of affine map attributes",
    lambda type: payload_class(type) in (Operation, Value) or AffineMapParamType.isinstance(type),
)


class _OperandCondition(
    _Condition, format=_positions_format("raw_position_list"), directives=[Positions, SemiFunctionTypeOfOne]
):
    result: OptionalResult[Annotated[Type, _operand_capture]]  # type: ignore[assignment]
    raw_position_list: Attr[DenseI64ArrayAttr]
    is_inverted: bool = False
    is_all: bool = False
    permutation: bool = False
    projected_permutation: bool = False

    def candidates(self, target: StructuredOp) -> tuple[str, Sequence[int]]:
        """What to call the operands, and their numbers."""
        raise NotImplementedError

    def verify_signature(self) -> None:
        if self.permutation and self.projected_permutation:
            raise self.error('"permutation" and "projected_permutation" are mutually exclusive')
        if len(self.raw_position_list) > 1 and self.results:
            raise self.error("cannot bind multiple inputs/inits to the same value")
        verify_positions(self, self.raw_position_list)

    def match(self, target: StructuredOp) -> Produced:
        (noun, numbers), maps = self.candidates(target), target.maps()
        wanted, found = payload_class(self.results[0].type) if self.results else None, list[Any]()
        for position in chosen_positions(self, self.raw_position_list, len(numbers), target):
            map, value = maps[numbers[position]], target.operands[numbers[position]]
            if self.permutation and not map.is_permutation:
                raise self.silenceable(f"the indexing map for {noun} #{position} is not a permutation")
            if self.projected_permutation and not map.is_projected_permutation:
                raise self.silenceable(f"the indexing map for {noun} #{position} is not a projected permutation")
            if wanted is Operation and not isinstance(value.owner, Operation):
                raise self.silenceable(f"{noun} #{position} is not produced by an operation")
            found.append(value if wanted is Value else value.owner if wanted is Operation else AffineMapAttr.get(map))
        return [found] if self.results else None


class MatchStructuredInputOp(_OperandCondition, name="match.structured.input"):
    """Matches inputs by their maps. By its result's type, gives them, their producers or their maps."""

    def candidates(self, target: StructuredOp) -> tuple[str, Sequence[int]]:
        return "input", range(len(target.dps_inputs))


class MatchStructuredInitOp(_OperandCondition, name="match.structured.init"):
    """The same for outputs."""

    def candidates(self, target: StructuredOp) -> tuple[str, Sequence[int]]:
        return "output(init)", target.init_positions


class MatchStructuredNumInputsOp(_Condition, name="match.structured.num_inputs"):
    """The number of inputs."""

    result: Result[Param]

    def match(self, target: StructuredOp) -> Produced:
        return [self.numbers([len(target.dps_inputs)])]


class MatchStructuredNumInitsOp(_Condition, name="match.structured.num_inits"):
    """The number of outputs."""

    result: Result[Param]

    def match(self, target: StructuredOp) -> Produced:
        return [self.numbers([len(target.init_positions)])]


class MatchStructuredRankOp(_Condition, name="match.structured.rank"):
    """The number of loops."""

    rank: Result[Param]

    def match(self, target: StructuredOp) -> Produced:
        return [self.numbers([len(target.iterators())])]


class MatchStructuredResultOp(
    _Condition,
    name="match.structured.result",
    format="$operand_handle `[` $position `]` (`any` $any^)? (`single` $single^)?" + FUNCTIONAL,
):
    """A result; or `any` of its users, or the `single` one."""

    result: Result[OpOrValueHandle]
    position: Attr[ext.I64Attr]
    any: bool = False
    single: bool = False

    def verify_signature(self) -> None:
        if (self.any or self.single) != (payload_class(self.result.type) is Operation):
            raise self.error("expects either the any/single keyword or the type value handle result type")
        if self.any and self.single:
            raise self.error("'any' and 'single' are mutually exclusive")

    def match(self, target: StructuredOp) -> Produced:
        position, count = self.position.value, len(target.results)
        if not -count <= position < count:
            raise self.silenceable(
                f"position {position} overflows the number of results(ints) of the payload operation"
            )
        value = target.results[position]
        if not (self.any or self.single):
            return [[value]]
        if not value.has_uses:
            raise self.silenceable(f"no users of the result #{position}")
        if self.single and not value.has_one_use:
            raise self.silenceable("more than one result user with single user requested")
        return [value.users[:1]]


class MatchStructuredElementalBitwidthOp(
    _MatchOneOp, name="match.structured.elemental_bitwidth", format="$operand_handle" + FUNCTIONAL
):
    """The width of one value's elements."""

    result: Result[Param]
    operand_handle: Operand[ValueHandle]

    def apply(self, state: TransformState) -> Produced:
        values = state.values(self.operand_handle)
        if len(values) != 1:
            raise self.definite("SingleValueMatchOpTrait requires the value handle to point to a single payload value")
        element = element_type_or_self(values[0].type)
        if not isinstance(element, IntegerType | FloatType):
            raise self.silenceable(f"unsupported type for bitwidth extraction: '{values[0].type}'")
        return [self.numbers([element.width])]
