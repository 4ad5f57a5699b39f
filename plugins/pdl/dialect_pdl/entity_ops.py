"""Ops that describe a part of the IR. In a pattern's body they match it, and in its rewrite they make it."""

from collections.abc import Mapping, Sequence

from dialect_pdl.dialect import (
    PDL,
    AnyPDL,
    AttributeType,
    OperationType,
    TypeOrRange,
    TypeRange,
    TypeType,
    ValueOrRange,
    ValueRange,
    ValueType,
    range_type,
)
from dialect_pdl.rewrite_ops import ReplaceOp, is_in_rewrite
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, Operands, OptionalOperand, Result, Results
from dialecta.ir import (
    ArrayAttr,
    Attribute,
    BoolAttr,
    Context,
    InferTypeOpInterface,
    IntegerAttr,
    Location,
    Operation,
    StringAttr,
    Type,
    TypeAttr,
    Value,
)

_in_pattern = ext.HasParent("pdl.pattern")


def _verify_is_bound(op: Operation) -> None:
    """Outside a rewrite, only something that uses the op's result says where in the IR it is found."""
    if not op.attached or op.block.owner.OPERATION_NAME != "pdl.pattern":
        return
    if not any(not isinstance(user, ResultOp | ResultsOp) or user.has_uses for user in op.results[0].users):
        raise op.error("expected a bindable user when defined in the matcher body of a `pdl.pattern`")


class ApplyNativeConstraintOp(
    ext.Operation,
    dialect=PDL,
    name="apply_native_constraint",
    traits=[_in_pattern],
    format="$name `(` $args `:` type($args) `)` (`:` type($results)^)? attr-dict",
):
    """Calls a registered constraint function, which must succeed, or fail if it is negated."""

    results_: Results[AnyPDL]
    name: Attr[StringAttr]  # type: ignore[assignment]
    args: Operands[AnyPDL]
    isNegated: Attr[BoolAttr] = ext.attribute(default=False)

    def verify_signature(self) -> None:
        if not self.args:
            raise self.error("expected at least one argument")
        if any(map(OperationType.isinstance, self.results.types)):
            raise self.error("returning an operation from a constraint is not supported")


class AttributeOp(
    ext.Operation, dialect=PDL, name="attribute", format="(`:` $valueType^)? (`=` $value^)? attr-dict-with-keyword"
):
    """An attribute: any, one of some type, or a given one."""

    attr: Result[AttributeType] = ext.result(infer_type=True)
    valueType: OptionalOperand[TypeType] = ext.operand(default=None)
    value: Attr[Attribute | None] = ext.attribute(default=None)

    def verify_invariants(self) -> None:
        if self.value is None:
            if is_in_rewrite(self):
                raise self.error("expected constant value when specified within a `pdl.rewrite`")
            _verify_is_bound(self)
        elif self.valueType is not None:
            raise self.error("expected only one of [`type`, `value`] to be set")


class TypeOp(ext.Operation, dialect=PDL, name="type", format="attr-dict (`:` $constantType^)?"):
    """A type: any, or a given one."""

    result: Result[TypeType] = ext.result(infer_type=True)
    constantType: Attr[TypeAttr | None] = ext.attribute(default=None)

    def verify_invariants(self) -> None:
        if self.constantType is None:
            _verify_is_bound(self)


class TypesOp(ext.Operation, dialect=PDL, name="types", format="attr-dict (`:` $constantTypes^)?"):
    """A range of types: any, or given ones."""

    result: Result[TypeRange] = ext.result(infer_type=True)
    constantTypes: Attr[ext.TypeArrayAttr | None] = ext.attribute(default=None)

    def verify_invariants(self) -> None:
        if self.constantTypes is None:
            _verify_is_bound(self)


class _Input(ext.Operation, dialect=PDL, traits=[_in_pattern], format="(`:` $valueType^)? attr-dict"):
    def verify_invariants(self) -> None:
        _verify_is_bound(self)


class OperandOp(_Input, name="operand"):
    """A value that comes from outside the pattern."""

    value: Result[ValueType] = ext.result(infer_type=True)
    valueType: OptionalOperand[TypeType]

    def __init__(self, type: ext.ValueLike | None = None, *, loc: Location | None = None, ip: ext.Where = None) -> None:
        self.build(type, loc=loc, ip=ip)


class OperandsOp(_Input, name="operands"):
    """A range of values that come from outside the pattern."""

    value: Result[ValueRange] = ext.result(infer_type=True)
    valueType: OptionalOperand[TypeRange]

    def __init__(
        self, types: ext.ValueLike | None = None, *, loc: Location | None = None, ip: ext.Where = None
    ) -> None:
        self.build(types, loc=loc, ip=ip)


class ResultOp(ext.Operation, dialect=PDL, name="result", traits=[ext.Pure], format="$index `of` $parent attr-dict"):
    """One result of an op."""

    val: Result[ValueType] = ext.result(infer_type=True)
    parent_: Operand[OperationType]
    index: Attr[ext.I32Attr]

    def __init__(
        self, parent: ext.ValueLike, index: int | IntegerAttr, *, loc: Location | None = None, ip: ext.Where = None
    ) -> None:
        self.build(parent, index, loc=loc, ip=ip)


class ResultsType(ext.Directive):
    """`-> type`, which is written only after an index."""

    @staticmethod
    def parse(parser: ext.OpParser, index: IntegerAttr | None) -> Type:
        if index is None:
            return range_type(ValueType, parser.context)
        parser.expect("->")
        return parser.parse_type()

    @staticmethod
    def print(printer: ext.OpPrinter, op: Operation, index: IntegerAttr | None, type: Type) -> None:
        if index is not None:
            printer.print(" -> ", type)


class ResultsOp(
    ext.Operation,
    dialect=PDL,
    name="results",
    traits=[ext.Pure],
    format="($index^)? `of` $parent custom<ResultsType>(ref($index), type($val)) attr-dict",
    directives=[ResultsType],
):
    """All the results of an op, or one group of them."""

    val: Result[ValueOrRange]
    parent_: Operand[OperationType]
    index: Attr[ext.I32Attr | None] = ext.attribute(default=None)

    def __init__(
        self,
        val: Type,
        parent: ext.ValueLike,
        index: int | IntegerAttr | None = None,
        *,
        loc: Location | None = None,
        ip: ext.Where = None,
    ) -> None:
        self.build(val, parent, index, loc=loc, ip=ip)

    def verify_signature(self) -> None:
        if self.index is None and ValueType.isinstance(self.val.type):
            raise self.error(
                f"expected `pdl.range<value>` result type when no index is specified, but got: '{self.val.type}'"
            )


class NamedOperands(ext.Directive):
    """`{"name" = %attribute, ...}`, or nothing."""

    @staticmethod
    def parse(parser: ext.OpParser) -> tuple[list[ext.UnresolvedOperand], list[str]]:
        def entry() -> tuple[ext.UnresolvedOperand, str]:
            name = parser.parse_string()
            parser.expect("=")
            return parser.parse_operand(), name

        if not parser.accept("{"):
            return [], []
        entries = parser.parse_list(entry)
        parser.expect("}")
        return [operand for operand, _ in entries], [name for _, name in entries]

    @staticmethod
    def print(printer: ext.OpPrinter, op: Operation, values: Sequence[Value], names: ArrayAttr) -> None:
        if values:
            printer.write(" {")
            printer.print_list(zip(names, values, strict=True), lambda entry: printer.print(entry[0], " = ", entry[1]))
            printer.write("}")


def can_infer_types(op_class: type[Operation], context: Context) -> bool:
    try:
        InferTypeOpInterface(op_class, context)
    except ValueError:
        return False
    return True


class OperationOp(
    ext.Operation,
    dialect=PDL,
    name="operation",
    format="($opName^)? (`(` $operandValues^ `:` type($operandValues) `)`)? "
    "custom<NamedOperands>($attributeValues, $attributeValueNames) "
    "(`->` `(` $typeValues^ `:` type($typeValues) `)`)? attr-dict",
    directives=[NamedOperands],
):
    """An op with these operands and result types, and at least these attributes."""

    op: Result[OperationType] = ext.result(infer_type=True)
    opName: Attr[StringAttr | None]
    operandValues: Operands[ValueOrRange]
    attributeValues: Operands[AttributeType]
    attributeValueNames: Attr[ext.StrArrayAttr]
    typeValues: Operands[TypeOrRange]

    def __init__(
        self,
        name: str | StringAttr | None = None,
        args: Sequence[ext.ValueLike] | None = None,
        attributes: Mapping[str, ext.ValueLike] | None = None,
        types: Sequence[ext.ValueLike] | None = None,
        *,
        loc: Location | None = None,
        ip: ext.Where = None,
    ) -> None:
        attributes = attributes or {}
        self.build(args, attributes.values(), list(attributes), types, opName=name, loc=loc, ip=ip)

    @property
    def named_attributes(self) -> list[tuple[str, Value]]:
        names = [StringAttr(name).value for name in self.attributeValueNames]
        return list(zip(names, self.attributeValues, strict=True))

    @property
    def replaced(self) -> Value | None:
        """An earlier op that this one replaces, and whose result types it can therefore take."""
        for user in self.op.users:
            if isinstance(user, ReplaceOp) and self.op in user.operands[1:]:
                old = user.operands[0].owner
                if isinstance(old, Operation) and (old.block is not self.block or old.is_before_in_block(self)):
                    return user.operands[0]
        return None

    def verify_invariants(self) -> None:
        if is_in_rewrite(self) and self.opName is None:
            raise self.error("must have an operation name when nested within a `pdl.rewrite`")
        if len(self.attributeValueNames) != len(self.attributeValues):
            raise self.error(
                "expected the same number of attribute values and attribute names, got "
                f"{len(self.attributeValueNames)} names and {len(self.attributeValues)} values"
            )
        if is_in_rewrite(self) and self.opName is not None and (reason := self._why_untyped(self.opName.value)):
            raise self.error("must have inferable or constrained result types when nested within `pdl.rewrite`").note(
                reason
            )
        _verify_is_bound(self)

    def _why_untyped(self, name: str) -> str | None:
        is_loaded = name.partition(".")[0] in self.context.loaded_dialects
        made = self.context.operation_class(name) if is_loaded else None
        if made is None or can_infer_types(made, self.context) or self.replaced is not None:
            return None
        if not self.typeValues and issubclass(made, ext.Operation) and made.required_result_count():
            return (
                f"operation is created in a non-inferrable context, "
                f"but '{name}' does not implement InferTypeOpInterface"
            )
        unknown = [index for index, type in enumerate(self.typeValues) if not _is_constrained(type)]
        return f"result type #{unknown[0]} was not constrained" if unknown else None


def _is_constrained(type: Value) -> bool:
    owner = type.owner
    if not isinstance(owner, TypeOp | TypesOp) or {"constantType", "constantTypes"} & {*owner.attributes.keys()}:
        return True
    return any(isinstance(user, _Input | OperationOp) and not is_in_rewrite(user) for user in type.users)
