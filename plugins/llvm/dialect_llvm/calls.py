"""Calls of functions, of intrinsics by name, and of inline assembly."""

from collections.abc import Iterable, Sequence
from typing import Any

from dialect_llvm import enums
from dialect_llvm.arithmetic import Fastmath
from dialect_llvm.attributes.aliasing import MemoryAccess
from dialect_llvm.attributes.basic import CConvAttr, FastmathFlagsAttr, MemoryEffectsAttr, TailCallKindAttr
from dialect_llvm.branches import Branch
from dialect_llvm.constraints import Compatible
from dialect_llvm.dialect import LLVM
from dialect_llvm.functions import FunctionTypeAttr, LandingpadOp, LLVMFuncOp
from dialect_llvm.globals import AliasOp, IFuncOp
from dialect_llvm.symbol_syntax import parse_case, print_cases
from dialect_llvm.types import FunctionType, PointerType, VoidType
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Effect, EffectKind, OperandGroups, Operands, OptionalEnumAttr, OptionalResult
from dialecta.ir import (
    ArrayAttr,
    Attribute,
    Block,
    DenseI32ArrayAttr,
    DictAttr,
    FlatSymbolRefAttr,
    Region,
    StringAttr,
    SymbolRefAttr,
    SymbolTable,
    TypeAttr,
    Value,
)

_IN_SYNTAX = (
    *("callee", "intrin", "CConv", "TailCallKind", "var_callee_type", "arg_attrs", "res_attrs"),
    *("operandSegmentSizes", "op_bundle_sizes", "op_bundle_tags"),
)


class Bundled(ext.Operation, dialect=LLVM):
    """An op whose last operands are tagged lists, written as `["tag"(%a : i32)]`."""

    op_bundle_tags: Attr[ArrayAttr | None] = ext.attribute(default=None, kw_only=True)

    @property
    def bundles(self) -> list[tuple[str, Sequence[Value]]]:
        groups = getattr(self, "op_bundle_operands")  # noqa: B009 (each op declares it after its other operands)
        return [(StringAttr(tag).value, group) for tag, group in zip(self.op_bundle_tags or (), groups, strict=True)]

    def verify_signature(self) -> None:
        tags, count = self.op_bundle_tags or (), len(DenseI32ArrayAttr(self.attributes["op_bundle_sizes"]))
        if not all(isinstance(tag, StringAttr) for tag in tags):
            raise self.error("operand bundle tag must be a StringAttr", prefix=False)
        if len(tags) != count:
            raise self.error(f"expected {count} operand bundle tags, but actually got {len(tags)}", prefix=False)

    @staticmethod
    def _parse_bundles(parser: ext.OpParser, state: ext.OperationState) -> list[Value]:
        def bundle() -> tuple[Attribute, list[Value]]:
            tag = StringAttr.get(parser.parse_string(), parser.context)
            parser.expect("(")
            values = parser.parse_typed_operands()
            parser.expect(")")
            return tag, values

        bundles = parser.parse_list(bundle, "[]", optional=True)
        state.attributes["op_bundle_sizes"] = DenseI32ArrayAttr.get([len(each) for _, each in bundles], parser.context)
        if bundles:
            state.attributes["op_bundle_tags"] = ArrayAttr.get([tag for tag, _ in bundles])
        return [value for _, values in bundles for value in values]

    def _print_bundles(self, printer: ext.OpPrinter) -> None:
        def bundle(item: tuple[str, Sequence[Value]]) -> None:
            printer.print_string(item[0])
            printer.write("(")
            if item[1]:
                printer.print_typed_operands(item[1])
            printer.write(")")

        if self.op_bundle_tags:
            printer.write(" [")
            printer.print_list(self.bundles, bundle)
            printer.write("]")

    @staticmethod
    def _set_operands(parser: ext.OpParser, state: ext.OperationState, *segments: Sequence[Value]) -> None:
        state.operands = [value for segment in segments for value in segment]
        state.attributes["operandSegmentSizes"] = DenseI32ArrayAttr.get(map(len, segments), parser.context)


class WithParameters(ext.Operation, dialect=LLVM):
    """An op whose arguments and result may have attributes."""

    arg_attrs: Attr[ext.DictArrayAttr | None] = ext.attribute(default=None, kw_only=True)
    res_attrs: Attr[ext.DictArrayAttr | None] = ext.attribute(default=None, kw_only=True)


def entries_at(dictionaries: ArrayAttr | None, index: int) -> dict[str, Attribute]:
    if dictionaries is None or index >= len(dictionaries):
        return {}
    return dict(DictAttr(dictionaries[index]).items())


class CallLike(Bundled, WithParameters):
    @staticmethod
    def _parse_types(
        parser: ext.OpParser, state: ext.OperationState, operands: list[ext.UnresolvedOperand], is_indirect: bool
    ) -> list[Value]:
        """`{attributes} : pointer, (arguments) -> result`"""
        state.attributes.update(parser.parse_attribute_dict())
        parser.expect(":")
        start, types = parser.position, list[Any]()
        if is_indirect:
            types.append(parser.parse_type())
            if not parser.accept(","):
                raise parser.error("expected indirect call to have 2 trailing types", start)
        if not parser.peek("("):
            raise parser.error("expected trailing function type", start)
        arguments, state.types, _ = ext.parse_signature(parser, state)
        if len(state.types) > 1:
            raise parser.error("expected function with 0 or 1 result", start)
        if any(map(VoidType.isinstance, state.types)):
            raise parser.error("expected a non-void result type", start)
        return parser.resolve_all(operands, types + [argument.type for argument in arguments], state.position)

    def _print_types(self, printer: ext.OpPrinter, arguments: Sequence[Value], pointer: Value | None = None) -> None:
        def typed(values: Sequence[Value], dictionaries: ArrayAttr | None) -> None:
            for index, value in enumerate(values):
                printer.print(", " * (index > 0), value.type)
                printer.print_attribute_dict(entries_at(dictionaries, index))

        self._print_bundles(printer)
        flags = self.attributes.get("fastmathFlags")
        is_strict = FastmathFlagsAttr.isinstance(flags) and not FastmathFlagsAttr(flags).value
        printer.print_attribute_dict(dict(self.attributes.items()), (*_IN_SYNTAX, "fastmathFlags" * is_strict))
        printer.write(" : (" if pointer is None else f" : {printer.text(pointer.type)}, (")
        typed(arguments, self.arg_attrs)
        is_bare = len(self.results) == 1 and not entries_at(self.res_attrs, 0)
        printer.write(") -> " if is_bare else ") -> (")
        typed(self.operation.results, self.res_attrs)
        printer.write("" if is_bare else ")")


class FunctionCall(CallLike, ext.CallOpInterface, ext.Inlinable):
    """With no `callee`, the first of the `callee_operands` is the address of the function."""

    result: OptionalResult[Compatible]  # type: ignore[assignment]
    callee_operands: Operands[Compatible]
    var_callee_type: Attr[FunctionTypeAttr | None] = ext.attribute(default=None, kw_only=True)
    callee: Attr[FlatSymbolRefAttr | None] = ext.attribute(default=None, kw_only=True)
    CConv: Attr[CConvAttr] = ext.attribute(default=enums.CConv.C, kw_only=True)

    @property
    def call_target(self) -> SymbolRefAttr | Value:
        return self.callee_operands[0] if self.callee is None else self.callee

    @property
    def call_arguments(self) -> Sequence[Value]:
        return list(self.callee_operands)[self.callee is None :]

    @staticmethod
    def _parse_callee(parser: ext.OpParser, state: ext.OperationState) -> list[ext.UnresolvedOperand]:
        pointer = parser.parse_optional_operand()
        if pointer is None:
            state.attributes["callee"] = FlatSymbolRefAttr.get(parser.parse_symbol_name(), parser.context)
        return ([] if pointer is None else [pointer]) + parser.parse_operands("()")

    @staticmethod
    def _parse_variadic_type(parser: ext.OpParser, state: ext.OperationState) -> None:
        if parser.accept("vararg"):
            parser.expect("(")
            state.attributes["var_callee_type"] = TypeAttr.get(parser.parse_type())
            parser.expect(")")

    def _print_callee(self, printer: ext.OpPrinter) -> None:
        printer.print(" ", self.call_target, f"({printer.names(self.call_arguments)})")

    def _print_rest(self, printer: ext.OpPrinter) -> None:
        if self.var_callee_type is not None:
            printer.print(" vararg(", self.var_callee_type.value, ")")
        self._print_types(printer, self.call_arguments, self.callee_operands[0] if self.callee is None else None)

    def verify_signature(self) -> None:
        super().verify_signature()
        if self.callee is None and not self.callee_operands:
            raise self.error("must have either a `callee` attribute or at least an operand")
        if self.callee is None and not PointerType.isinstance(self.callee_operands[0].type):
            raise self.error(f"indirect call expects a pointer as callee: '{self.callee_operands[0].type}'")
        if self.var_callee_type is None:
            return
        type, arguments = FunctionType(self.var_callee_type.value), self.call_arguments
        if not type.is_var_arg:
            raise self.error("expected var_callee_type to be a variadic function type")
        if len(type.inputs) > len(arguments):
            raise self.error(f"expected var_callee_type to have at most {len(arguments)} parameters")
        for expected, argument in zip(type.inputs, arguments, strict=False):
            if expected is not argument.type:
                raise self.error(f"var_callee_type parameter type mismatch: '{expected}' != '{argument.type}'")
        if self.result is None and type.results:
            raise self.error("expected var_callee_type to return void")
        if self.result is not None and self.result.type is not type.return_type:
            raise self.error(f"var_callee_type return type mismatch: '{type.return_type}' != '{self.result.type}'")


class CallOp(FunctionCall, Fastmath, MemoryAccess, name="call"):
    """Calls a function."""

    prints_from_signature = True

    op_bundle_operands: OperandGroups[Compatible] = ext.operand(sizes="op_bundle_sizes", default=None)
    TailCallKind: Attr[TailCallKindAttr] = ext.attribute(default=enums.TailCallKind.None_, kw_only=True)
    memory_effects: Attr[MemoryEffectsAttr | None] = ext.attribute(default=None, kw_only=True)
    convergent: bool = ext.attribute(default=False, kw_only=True)
    no_unwind: bool = ext.attribute(default=False, kw_only=True)
    will_return: bool = ext.attribute(default=False, kw_only=True)
    no_inline: bool = ext.attribute(default=False, kw_only=True)
    always_inline: bool = ext.attribute(default=False, kw_only=True)
    inline_hint: bool = ext.attribute(default=False, kw_only=True)

    def allows_call(self) -> bool:
        return not (self.no_inline or self.arg_attrs or self.op_bundle_tags)

    def may_be_inlined(self, into: Region) -> bool:
        """A tail call promises not to touch its caller's stack, and that caller would change."""
        is_tail = TailCallKindAttr(self.TailCallKind).value in (enums.TailCallKind.Tail, enums.TailCallKind.MustTail)
        return not is_tail and super().may_be_inlined(into)

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        state.attributes["CConv"] = CConvAttr.get(parse_case(parser, enums.CConv.C), context=parser.context)
        tail = parse_case(parser, enums.TailCallKind.None_)
        state.attributes["TailCallKind"] = TailCallKindAttr.get(tail, context=parser.context)
        operands = cls._parse_callee(parser, state)
        cls._parse_variadic_type(parser, state)
        bundled = cls._parse_bundles(parser, state)
        arguments = cls._parse_types(parser, state, operands, "callee" not in state.attributes)
        cls._set_operands(parser, state, arguments, bundled)

    def print_custom(self, printer: ext.OpPrinter) -> None:
        print_cases(printer, CConvAttr(self.CConv).value, TailCallKindAttr(self.TailCallKind).value)
        self._print_callee(printer)
        self._print_rest(printer)

    def verify_symbol_uses(self) -> None:
        if self.callee is None:
            return
        callee, name = SymbolTable.lookup_nearest(self, self.callee), self.callee.value
        if callee is None:
            raise self.error(f"'{name}' does not reference a symbol in the current scope")
        if not isinstance(callee, LLVMFuncOp | IFuncOp | AliasOp):
            raise self.error(f"'{name}' does not reference a valid LLVM function, IFunc, or alias")
        field = {LLVMFuncOp: "function_type", IFuncOp: "i_func_type", AliasOp: "alias_type"}[type(callee)]
        declared = TypeAttr(callee.attributes[field]).value
        if not FunctionType.isinstance(declared):
            raise self.error(f"callee does not have a functional type: '{declared}'")
        self._verify_against(FunctionType(declared))

    def _verify_against(self, type: FunctionType) -> None:
        given, count = self.callee_operands.types, len(type.inputs)
        if type.is_var_arg and self.var_callee_type is None:
            raise self.error("missing var_callee_type attribute for vararg call")
        if not type.is_var_arg and len(given) != count:
            raise self.error(f"incorrect number of operands ({len(given)}) for callee (expecting: {count})")
        if len(given) < count:
            raise self.error(
                f"incorrect number of operands ({len(given)}) for varargs callee (expecting at least: {count})"
            )
        for index, (actual, expected) in enumerate(zip(given, type.inputs, strict=False)):
            if actual is not expected:
                raise self.error(f"operand type mismatch for operand {index}: '{actual}' != '{expected}'")
        if self.result is None:
            if type.results:
                raise self.error("expected function call to produce a value")
        elif not type.results:
            raise self.error("calling function with void result must not produce values")
        elif self.result.type is not type.return_type:
            raise self.error(f"result type mismatch: '{self.result.type}' != '{type.return_type}'")


class InvokeOp(FunctionCall, Branch, name="invoke"):
    """Calls a function, and goes to one block if it returns and to another if it throws."""

    normalDestOperands: Operands[Compatible]
    unwindDestOperands: Operands[Compatible]
    op_bundle_operands: OperandGroups[Compatible] = ext.operand(sizes="op_bundle_sizes")
    normalDest: Block
    unwindDest: Block
    branch_weights: Attr[DenseI32ArrayAttr | None] = ext.attribute(default=None)

    def allows_call(self) -> bool:
        return False

    def successor_operands(self, index: int) -> Sequence[Value]:
        return self.unwindDestOperands if index else self.normalDestOperands

    def set_successor_operands(self, index: int, values: Sequence[Value]) -> None:
        if index:
            self.unwindDestOperands = values
        else:
            self.normalDestOperands = values

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        state.attributes["CConv"] = CConvAttr.get(parse_case(parser, enums.CConv.C), context=parser.context)
        operands, passed = cls._parse_callee(parser, state), []
        for keyword in ("to", "unwind"):
            parser.expect(keyword)
            block, values = parser.parse_successor_with_operands()
            state.successors.append(block)
            passed.append(values)
        cls._parse_variadic_type(parser, state)
        bundled = cls._parse_bundles(parser, state)
        arguments = cls._parse_types(parser, state, operands, "callee" not in state.attributes)
        cls._set_operands(parser, state, arguments, *passed, bundled)

    def print_custom(self, printer: ext.OpPrinter) -> None:
        print_cases(printer, CConvAttr(self.CConv).value)
        self._print_callee(printer)
        for index, keyword in enumerate((" to ", " unwind ")):
            printer.write(keyword)
            printer.print_successor(self.successors[index], self.successor_operands(index))
        self._print_rest(printer)

    def verify_invariants(self) -> None:
        super().verify_invariants()
        if not isinstance(self.unwindDest.first_op, LandingpadOp):
            message = "first operation in unwind destination should be a llvm.landingpad operation"
            raise self.error(message, prefix=False)


class CallIntrinsicOp(CallLike, Fastmath, name="call_intrinsic"):
    """Calls any of LLVM's intrinsics, by its name."""

    results_: OptionalResult[Compatible]
    intrin: Attr[StringAttr]
    args: Operands[Compatible]
    op_bundle_operands: OperandGroups[Compatible] = ext.operand(sizes="op_bundle_sizes", default=None)

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        state.attributes["intrin"] = StringAttr.get(parser.parse_string(), parser.context)
        operands, bundled = parser.parse_operands("()"), cls._parse_bundles(parser, state)
        cls._set_operands(parser, state, cls._parse_types(parser, state, operands, False), bundled)

    def print_custom(self, printer: ext.OpPrinter) -> None:
        printer.print(" ", self.intrin, f"({printer.names(self.args)})")
        self._print_types(printer, self.args)

    def verify_signature(self) -> None:
        if not self.intrin.value.startswith("llvm."):
            raise self.error("intrinsic name must start with 'llvm.'")
        super().verify_signature()


class InlineAsmOp(
    ext.Operation,
    dialect=LLVM,
    name="inline_asm",
    format="""
        (`has_side_effects` $has_side_effects^)? (`is_align_stack` $is_align_stack^)?
        (`tail_call_kind` `=` $tail_call_kind^)? (`asm_dialect` `=` $asm_dialect^)?
        (`operand_attrs` `=` $operand_attrs^)? attr-dict $asm_string `,` $constraints
        $operands `:` functional-type($operands, results)
    """,
):
    """Runs a piece of assembly."""

    res: OptionalResult[Compatible]
    operands_: Operands[Compatible]
    asm_string: Attr[StringAttr]
    constraints: Attr[StringAttr]
    has_side_effects: bool = False
    is_align_stack: bool = False
    tail_call_kind: Attr[TailCallKindAttr] = ext.attribute(default=enums.TailCallKind.None_)
    asm_dialect: OptionalEnumAttr[enums.AsmDialect] = ext.attribute(default=None)
    operand_attrs: Attr[ArrayAttr | None] = ext.attribute(default=None)

    def effects(self) -> Iterable[Effect]:
        touches_memory = self.has_side_effects or "*" in self.constraints.value or "~{memory}" in self.constraints.value
        return [Effect(EffectKind.WRITE), Effect(EffectKind.READ)] if touches_memory else []

    def verify_signature(self) -> None:
        if TailCallKindAttr(self.tail_call_kind).value is enums.TailCallKind.MustTail:
            raise self.error("tail call kind 'musttail' is not supported by this operation")
