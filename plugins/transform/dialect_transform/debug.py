"""Ops that help to debug and to test scripts."""

from dialect_transform.base import MatchOp, Produced, TransformEachOp, TransformOp
from dialect_transform.handles import OpHandle, OpOrValueHandle, Param
from dialect_transform.invalidation import describe_position
from dialect_transform.state import TransformState
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Effect, EffectKind, Operand, OptionalOperand, Result
from dialecta.ir import Attribute, Diagnostic, DiagnosticSeverity, MLIRError, Operation, OpResult, StringAttr


class PrintOp(MatchOp, name="print", format="$target attr-dict (`:` type($target)^)?"):
    """Prints the targets, or the whole payload, to the standard output."""

    target: OptionalOperand[OpHandle] = ext.operand(default=None)
    name: Attr[StringAttr | None] = ext.attribute(default=None)  # type: ignore[assignment]
    assume_verified: bool = False
    use_local_scope: bool = False
    skip_regions: bool = False

    def effects(self) -> list[Effect]:
        return [*super().effects(), Effect(EffectKind.WRITE)]

    def apply(self, state: TransformState) -> None:
        title = "" if self.name is None else f"{self.name.value} "
        print(f"[[[ IR printer: {title}{'top-level ' * (self.target is None)}]]]")
        flags = {name: getattr(self, name) for name in ("assume_verified", "use_local_scope", "skip_regions")}
        for op in [state.root] if self.target is None else state.ops(self.target):
            print(op.get_asm(**flags), flush=True)


class VerifyOp(TransformEachOp, name="verify", format="$target attr-dict `:` type($target)"):
    """Verifies each target."""

    modifies_payload = False

    target: Operand[OpHandle]

    def apply_to_one(self, target: Operation, state: TransformState) -> None:
        try:
            target.verify()
        except MLIRError as error:
            for diagnostic in error.error_diagnostics:
                self.context.emit(diagnostic)
            raise self.definite("failed to verify payload op").note("payload op", target.location) from None


class EmitRemarkAtOp(MatchOp, name="debug.emit_remark_at", format="$at `,` $message attr-dict `:` type($at)"):
    """Emits a remark at each op or value."""

    at: Operand[OpOrValueHandle]
    message: Attr[StringAttr]

    def apply(self, state: TransformState) -> None:
        for item in state.payload(self.at):
            if isinstance(item, Operation):
                item.emit_remark(self.message.value)
            else:
                remark = Diagnostic(DiagnosticSeverity.REMARK, item.location, self.message.value)
                article = "an op" if isinstance(item, OpResult) else "a"
                self.context.emit(remark.attach_note(f"value handle points to {article} {describe_position(item)}"))


class EmitParamAsRemarkOp(
    MatchOp,
    name="debug.emit_param_as_remark",
    format="$param (`,` $message^)? (`at` $anchor^)? attr-dict `:` type($param) (`,` type($anchor)^)?",
):
    """Emits the parameters as a remark: at each anchor, or here."""

    param: Operand[Param]
    anchor: OptionalOperand[OpHandle] = ext.operand(default=None)
    message: Attr[StringAttr | None] = ext.attribute(default=None)

    def apply(self, state: TransformState) -> None:
        text = "" if self.message is None else f"{self.message.value} "
        text += ", ".join(map(str, state.params(self.param)))
        if self.anchor is None:
            self.emit_remark(text)
        else:
            for op in state.ops(self.anchor):
                self.context.emit(Diagnostic(DiagnosticSeverity.REMARK, op.location, text))


class ConsumeOperandOp(
    TransformOp,
    name="test_consume_operand",
    format="$operand (`,` $second_operand^)? attr-dict `:` type($operand) (`,` type($second_operand)^)?",
):
    """Consumes a handle and does nothing else, to test that a script does not use it again."""

    consumes = ("operand", "second_operand")

    operand: Operand[OpOrValueHandle]
    second_operand: OptionalOperand[OpHandle] = ext.operand(default=None)
    allow_repeated_handles: bool = False

    @property
    def allows_repeated_payload(self) -> bool:  # type: ignore[override]
        return self.allow_repeated_handles

    def apply(self, state: TransformState) -> None:
        return None


class ProduceParamOp(TransformOp, name="test_produce_param", format="`(` $attr `)` attr-dict `:` type($result)"):
    """Gives a parameter that, unlike a constant, no rewrite of the script looks into."""

    modifies_payload = False

    result: Result[Param]
    attr: Attr[Attribute]

    def apply(self, state: TransformState) -> Produced:
        return [[self.attr]]
