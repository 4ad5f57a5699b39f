"""Functions, and the ways to leave them."""

from collections.abc import Sequence
from typing import Annotated

from dialect_llvm import enums, symbol_syntax
from dialect_llvm.attributes.basic import (
    BlockTagAttr,
    CConvAttr,
    FramePointerKindAttr,
    LinkageAttr,
    MemoryEffectsAttr,
    TargetFeaturesAttr,
    UWTableKindAttr,
    VecTypeHintAttr,
    VScaleRangeAttr,
)
from dialect_llvm.constraints import Compatible, is_compatible_type
from dialect_llvm.dialect import LLVM
from dialect_llvm.enums import Linkage
from dialect_llvm.linking import GlobalValue, verify_comdat
from dialect_llvm.types import ArrayType, FunctionType, VoidType
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, Operands, OptionalOperand, Result
from dialecta.ir import (
    ArrayAttr,
    BoolAttr,
    Context,
    DenseI32ArrayAttr,
    FlatSymbolRefAttr,
    IntegerAttr,
    IntegerType,
    Region,
    StringAttr,
    SymbolRefAttr,
    Type,
    TypeAttr,
    Value,
)

FunctionTypeAttr = Annotated[TypeAttr, ext.type_attr_of(ext.Constraint("LLVM function type", FunctionType.isinstance))]

_IN_SYNTAX = (*symbol_syntax.PREFIX_ATTRIBUTES, "function_type", "arg_attrs", "res_attrs", "CConv", "vscale_range")


def _function_type(
    inputs: Sequence[Type], results: Sequence[Type], is_variadic: bool, context: Context
) -> FunctionType:
    if len(results) > 1:
        raise ValueError("failed to construct function type: expected zero or one function result")
    if not all(map(is_compatible_type, inputs)):
        raise ValueError("failed to construct function type: expected LLVM type for function arguments")
    if not all(map(is_compatible_type, results)):
        raise ValueError(f"failed to construct function type: expected LLVM type for function results'{results[0]}'")
    return FunctionType.get(results[0] if results else VoidType.get(context), inputs, is_variadic)


class LLVMFuncOp(
    GlobalValue,
    ext.FunctionOpInterface,
    ext.Inlinable,
    name="func",
    traits=[ext.AffineScope, ext.AutomaticAllocationScope],
):
    """A function, or the declaration of one."""

    allows_public_declaration = True

    sym_name: Attr[StringAttr]
    function_type: Attr[FunctionTypeAttr]
    linkage: Attr[LinkageAttr] = ext.attribute(default=Linkage.External)
    CConv: Attr[CConvAttr] = ext.attribute(default=enums.CConv.C)
    sym_visibility: Attr[StringAttr | None] = ext.attribute(default=None)
    comdat: Attr[SymbolRefAttr | None] = ext.attribute(default=None)
    personality: Attr[FlatSymbolRefAttr | None] = ext.attribute(default=None)
    garbageCollector: Attr[StringAttr | None] = ext.attribute(default=None)
    passthrough: Attr[ArrayAttr | None] = ext.attribute(default=None)
    arg_attrs: Attr[ext.DictArrayAttr | None] = ext.attribute(default=None)
    res_attrs: Attr[ext.DictArrayAttr | None] = ext.attribute(default=None)
    function_entry_count: Attr[ext.I64Attr | None] = ext.attribute(default=None)
    memory_effects: Attr[MemoryEffectsAttr | None] = ext.attribute(default=None)
    section: Attr[StringAttr | None] = ext.attribute(default=None)
    alignment: Attr[ext.I64Attr | None] = ext.attribute(default=None)
    vscale_range: Attr[VScaleRangeAttr | None] = ext.attribute(default=None)
    frame_pointer: Attr[FramePointerKindAttr | None] = ext.attribute(default=None)
    target_features: Attr[TargetFeaturesAttr | None] = ext.attribute(default=None)
    target_cpu: Attr[StringAttr | None] = ext.attribute(default=None)
    tune_cpu: Attr[StringAttr | None] = ext.attribute(default=None)
    reciprocal_estimates: Attr[StringAttr | None] = ext.attribute(default=None)
    prefer_vector_width: Attr[StringAttr | None] = ext.attribute(default=None)
    denormal_fp_math: Attr[StringAttr | None] = ext.attribute(default=None)
    denormal_fp_math_f32: Attr[StringAttr | None] = ext.attribute(default=None)
    fp_contract: Attr[StringAttr | None] = ext.attribute(default=None)
    instrument_function_entry: Attr[StringAttr | None] = ext.attribute(default=None)
    instrument_function_exit: Attr[StringAttr | None] = ext.attribute(default=None)
    no_infs_fp_math: Attr[BoolAttr | None] = ext.attribute(default=None)
    no_nans_fp_math: Attr[BoolAttr | None] = ext.attribute(default=None)
    no_signed_zeros_fp_math: Attr[BoolAttr | None] = ext.attribute(default=None)
    vec_type_hint: Attr[VecTypeHintAttr | None] = ext.attribute(default=None)
    work_group_size_hint: Attr[DenseI32ArrayAttr | None] = ext.attribute(default=None)
    reqd_work_group_size: Attr[DenseI32ArrayAttr | None] = ext.attribute(default=None)
    intel_reqd_sub_group_size: Attr[ext.I32Attr | None] = ext.attribute(default=None)
    uwtable_kind: Attr[UWTableKindAttr | None] = ext.attribute(default=None)
    convergent: bool = False
    arm_streaming: bool = False
    arm_locally_streaming: bool = False
    arm_streaming_compatible: bool = False
    arm_new_za: bool = False
    arm_in_za: bool = False
    arm_out_za: bool = False
    arm_inout_za: bool = False
    arm_preserves_za: bool = False
    no_inline: bool = False
    always_inline: bool = False
    inline_hint: bool = False
    no_unwind: bool = False
    will_return: bool = False
    optimize_none: bool = False
    body: Region = ext.region()

    @property
    def type(self) -> FunctionType:
        return FunctionType(self.function_type.value)

    @property
    def argument_types(self) -> Sequence[Type]:
        return self.type.inputs

    @property
    def result_types(self) -> Sequence[Type]:
        return self.type.results

    def allows_call(self) -> bool:
        """Copying the body is enough only if no argument is copied, and nothing depends on the frame."""
        return not (self.no_inline or self.type.is_var_arg or self.arg_attrs or self.passthrough) and (
            self.personality is None
            and self.garbageCollector is None
            and self.linkage_kind not in (Linkage.Weak, Linkage.Linkonce)
        )

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        context = parser.context
        symbol_syntax.parse_prefix(parser, state, may_be_thread_local=False)
        state.attributes["CConv"] = CConvAttr.get(symbol_syntax.parse_case(parser, enums.CConv.C), context=context)
        start = parser.position
        symbol_syntax.parse_name(parser, state)
        arguments, results, is_variadic = ext.parse_signature(parser, state, allow_variadic=True)
        try:
            inputs = [each.type for each in arguments if each.type is not None]
            type = _function_type(inputs, results, is_variadic, context)
        except ValueError as error:
            raise parser.error(str(error), start) from None
        state.attributes["function_type"] = TypeAttr.get(type)
        if parser.accept("vscale_range"):
            i32, bounds = IntegerType.get_signless(32, context), parser.parse_list(parser.parse_integer, "()")
            if len(bounds) != 2:
                raise parser.error("expected a minimum and a maximum in 'vscale_range'")
            state.attributes["vscale_range"] = VScaleRangeAttr.get(*[IntegerAttr.get(i32, each) for each in bounds])
        symbol_syntax.parse_comdat(parser, state)
        state.attributes.update(parser.parse_attribute_dict_with_keyword())
        body = parser.parse_optional_region([each for each in arguments if each.name.name])
        state.regions.append(body or Region(context))

    def print_custom(self, printer: ext.OpPrinter) -> None:
        convention = CConvAttr(self.CConv).value
        symbol_syntax.print_cases(printer, self.linkage_kind, self.visibility_kind, self.unnamed_addr_kind, convention)
        printer.write(" ")
        printer.print_symbol_name(self.sym_name.value)
        ext.print_signature(printer, self, is_variadic=self.type.is_var_arg)
        if self.vscale_range is not None:
            bounds = VScaleRangeAttr(self.vscale_range)
            printer.write(f" vscale_range({bounds.minRange.value}, {bounds.maxRange.value})")
        symbol_syntax.print_comdat(printer, self.comdat)
        printer.print_attribute_dict(dict(self.attributes.items()), _IN_SYNTAX, keyword=True)
        if not self.is_declaration:
            printer.write(" ")
            printer.print_region(self.body, entry_arguments=False)

    def verify_invariants(self) -> None:
        if self.linkage_kind is Linkage.Common:
            raise self.error("functions cannot have 'common' linkage")
        verify_comdat(self, self.comdat)
        if self.is_declaration:
            if self.linkage_kind not in (Linkage.External, Linkage.ExternWeak):
                raise self.error("external functions must have 'external' or 'extern_weak' linkage")
        elif self.no_inline and self.always_inline:
            raise self.error("no_inline and always_inline attributes are incompatible", prefix=False)
        elif self.optimize_none and not self.no_inline:
            raise self.error("with optimize_none must also be no_inline")

    def verify_region_invariants(self) -> None:
        for index, type in enumerate(() if self.is_declaration else self.argument_types):
            if not is_compatible_type(type):
                raise self.error(f"entry block argument #{index} is not of LLVM type")


def _agrees_in_function(op: ext.Operation, fact: object, value: object) -> bool:
    """Whether `value` is the first that this verification has seen for `fact` in the op's function."""
    seen = ext.verification_memo(LLVMFuncOp).setdefault((op.parent_of_type(LLVMFuncOp), fact), value)
    return seen is value


class ReturnOp(
    ext.Operation,
    dialect=LLVM,
    name="return",
    traits=[ext.Pure, ext.ReturnLike],
    format="attr-dict ($arg^ `:` type($arg))?",
):
    """Ends a function or an initializer, with its value if it has one."""

    arg: OptionalOperand[Compatible] = ext.operand(default=None)

    def verify_invariants(self) -> None:
        function = self.parent_of_type(LLVMFuncOp)
        if function is None:
            return
        expected, given = list(function.result_types), self.operands.types
        if expected != given:
            problem = (
                ("mismatching result types" if given else "expected 1 operand") if expected else "expected no operands"
            )
            raise self.error(problem).note("when returning from function", function.location)


class TiedToFunction(ext.Operation, ext.Inlinable, dialect=LLVM):
    def may_be_inlined(self, into: Region) -> bool:
        return False

    def _verify_exception_type(self, type: Type, role: str) -> None:
        function = self.parent_of_type(LLVMFuncOp)
        if function is not None and not _agrees_in_function(self, "exception", type):
            message = f"'{self.OPERATION_NAME}' should have a consistent {role} type inside a function"
            raise function.error(message, prefix=False)


class ResumeOp(TiedToFunction, name="resume", traits=[ext.IsTerminator], format="$value attr-dict `:` type($value)"):
    """Goes on unwinding."""

    value: Operand[Compatible]

    def verify_invariants(self) -> None:
        self._verify_exception_type(self.value.type, "input")


class LandingpadOp(TiedToFunction, name="landingpad"):
    """Receives an exception. An operand that is an array is a filter, and any other is a type to catch."""

    res: Result[Compatible]
    clauses: Operands[Compatible]
    cleanup: bool = False

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        symbol_syntax.parse_flag(parser, state, "cleanup", "cleanup")
        while parser.accept("("):
            if not parser.accept("filter"):
                parser.expect("catch")
            state.operands.append(parser.resolve(parser.parse_operand(), parser.parse_colon_type()))
            parser.expect(")")
        state.attributes.update(parser.parse_attribute_dict())
        state.types.append(parser.parse_colon_type())

    def print_custom(self, printer: ext.OpPrinter) -> None:
        printer.write(" cleanup " if self.cleanup else " ")
        for clause in self.clauses:
            printer.print(f"({self.clause_kind(clause)} ", clause, " : ", clause.type, ") ")
        printer.print_attribute_dict(dict(self.attributes.items()), ["cleanup"])
        printer.print(": ", self.res.type)

    @staticmethod
    def clause_kind(clause: Value) -> str:
        return "filter" if ArrayType.isinstance(clause.type) else "catch"

    def verify_invariants(self) -> None:
        function = self.parent_of_type(LLVMFuncOp)
        if function is not None and function.personality is None:
            raise self.error("llvm.landingpad needs to be in a function with a personality", prefix=False)
        if not self.cleanup and not self.clauses:
            raise self.error("landingpad instruction expects at least one clause or cleanup attribute", prefix=False)
        for index, clause in enumerate(self.clauses):
            source = getattr(clause.owner, "OPERATION_NAME", None)
            if self.clause_kind(clause) == "catch" and source not in _CAUGHT:
                message = f"clause #{index} is not a known constant - null, addressof, bitcast"
                raise self.error(message, prefix=False)
        self._verify_exception_type(self.res.type, "result")


_CAUGHT = ("llvm.mlir.zero", "llvm.mlir.addressof", "llvm.bitcast")


class BlockTagOp(TiedToFunction, name="blocktag", format="$tag attr-dict"):
    """Tags its block, for `llvm.blockaddress`."""

    tag: Attr[BlockTagAttr]

    def verify_invariants(self) -> None:
        if not _agrees_in_function(self, self.tag, self):
            message = f"duplicate block tag '{BlockTagAttr(self.tag).id}' in the same function: "
            raise self.error(message, prefix=False)
