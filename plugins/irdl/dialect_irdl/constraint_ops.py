"""The ops that state constraints. The result of each is a variable, which stands for one type or attribute."""

from dialect_irdl.definitions import AttributeOp, DialectOp, OperationOp, TypeOp
from dialect_irdl.dialect import IRDL, AttributeType, RegionType
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operands, Result
from dialecta.ir import Attribute, Operation, StringAttr, SymbolRefAttr, SymbolTable


def referenced_definition(op: Operation, reference: SymbolRefAttr) -> TypeOp | AttributeOp:
    """A reference starts from outside the dialect that holds it: `@dialect::@name`."""
    dialect = op.parent_of_type(DialectOp)
    scope = None if dialect is None else dialect.parent
    found = None if scope is None else SymbolTable.lookup_nearest(scope, reference)
    if found is None:
        raise op.error(f"symbol '{reference}' not found")
    if not isinstance(found, TypeOp | AttributeOp):
        raise op.error(
            f"symbol '{reference}' does not refer to a type or attribute definition (refers to '{found.name}')"
        )
    return found


class ConstraintOp(ext.Operation, dialect=IRDL, traits=[ext.HasParent(TypeOp, AttributeOp, OperationOp)]):
    """A constraint on a type or an attribute."""


class IsOp(ConstraintOp, name="is", traits=[ext.Pure], format="$expected ` ` attr-dict"):
    """Accepts one type or attribute."""

    expected: Attr[Attribute]
    output: Result[AttributeType] = ext.result(infer_type=True)


class BaseOp(ConstraintOp, name="base", format="($base_ref^)? ($base_name^)? ` ` attr-dict"):
    """Accepts a kind of type or attribute, with any parameters."""

    base_ref: Attr[SymbolRefAttr | None] = ext.attribute(default=None)
    base_name: Attr[StringAttr | None] = ext.attribute(default=None)
    output: Result[AttributeType] = ext.result(infer_type=True)

    def verify_signature(self) -> None:
        if (self.base_ref is None) == (self.base_name is None):
            raise self.error("the base type or attribute should be specified by either a name or a reference")
        if self.base_name is not None and not self.base_name.value.startswith(("!", "#")):
            raise self.error("the base type or attribute name should start with '!' or '#'")

    def verify_symbol_uses(self) -> None:
        if self.base_ref is not None:
            referenced_definition(self, self.base_ref)


class ParametricOp(ConstraintOp, name="parametric", traits=[ext.Pure], format="$base_type `<` $args `>` ` ` attr-dict"):
    """Accepts a kind of type or attribute whose parameters satisfy the operands."""

    base_type: Attr[SymbolRefAttr]
    args: Operands[AttributeType]
    output: Result[AttributeType] = ext.result(infer_type=True)

    def verify_symbol_uses(self) -> None:
        referenced_definition(self, self.base_type)


class AnyOp(ConstraintOp, name="any", format="attr-dict"):
    """Accepts any type or attribute."""

    output: Result[AttributeType] = ext.result(infer_type=True)


class _Combination(ConstraintOp, format="`(` $args `)` ` ` attr-dict"):
    args: Operands[AttributeType]
    output: Result[AttributeType] = ext.result(infer_type=True)

    def verify_signature(self) -> None:
        if not self.args:
            raise self.error("expected 1 or more operands, but found 0")


class AnyOfOp(_Combination, name="any_of"):
    """Accepts what one of the operands accepts."""


class AllOfOp(_Combination, name="all_of"):
    """Accepts what all the operands accept."""


class CPredOp(ext.Operation, dialect=IRDL, name="c_pred", format="$pred ` ` attr-dict"):
    """A predicate in C++. It is only text here: a dialect that relies on one cannot be loaded."""

    pred: Attr[StringAttr]
    output: Result[AttributeType] = ext.result(infer_type=True)


class RegionOp(
    ext.Operation,
    dialect=IRDL,
    name="region",
    traits=[ext.HasParent(OperationOp)],
    format="`` (`(` $entryBlockArgs $constrainedArguments^ `)`)? `` (` ` `with` `size` $numberOfBlocks^)? attr-dict",
):
    """Constrains the arguments of a region, and its number of blocks."""

    entryBlockArgs: Operands[AttributeType]
    numberOfBlocks: Attr[ext.I32Attr | None] = ext.attribute(default=None)
    constrainedArguments: bool = False
    output: Result[RegionType] = ext.result(infer_type=True)

    def verify_signature(self) -> None:
        if self.numberOfBlocks is not None and self.numberOfBlocks.value < 1:
            raise self.error(f"the number of blocks is expected to be >= 1 but got {self.numberOfBlocks.value}")
