"""Finding ops in the payload."""

from typing import Any, Self

from dialect_linalg.extensions import STRUCTURED_OPS
from dialect_linalg.structured import StructuredOp
from dialect_linalg.transform_ops.base import FUNCTIONAL, split_result_type
from dialect_shaping.tiling import TilingInterface
from dialect_transform import (
    OpHandle,
    Produced,
    TransformOp,
    TransformState,
)
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, OptionalEnumAttr, Result
from dialecta.ir import (
    DictAttr,
    Operation,
    StringAttr,
    TypeAttr,
)


class MatchInterfaceEnum(ext.Enum, summary="An interface to match"):
    """The interfaces by which `structured.match` can select ops."""

    LinalgOp, TilingInterface, LoopLikeInterface = range(3)


_IMPLEMENTATIONS = {
    MatchInterfaceEnum.LinalgOp: StructuredOp.of,
    MatchInterfaceEnum.TilingInterface: TilingInterface.of,
    MatchInterfaceEnum.LoopLikeInterface: ext.LoopLikeOpInterface.of,
}


class MatchOp(
    TransformOp,
    name="structured.match",
    extension=STRUCTURED_OPS,
    format="(`ops` `{` $ops^ `}`)? (`interface` `{` $interface^ `}`)? (`attributes` $op_attrs^)? "
    "(`filter_result_type` `=` $filter_result_type^)? (`filter_operand_types` `=` $filter_operand_types^)? "
    "`in` $target" + FUNCTIONAL,
):
    """The ops in the target, itself included, that meet every condition given. Inner ops come first."""

    modifies_payload = False

    results_: Result[OpHandle]
    target: Operand[OpHandle]
    ops: Attr[ext.StrArrayAttr | None] = ext.attribute(default=None, kw_only=True)
    interface: OptionalEnumAttr[MatchInterfaceEnum] = ext.attribute(default=None, kw_only=True)
    op_attrs: Attr[DictAttr | None] = ext.attribute(default=None, kw_only=True)
    filter_result_type: Attr[TypeAttr | None] = ext.attribute(default=None, kw_only=True)
    filter_operand_types: Attr[ext.TypeArrayAttr | None] = ext.attribute(default=None, kw_only=True)

    @classmethod
    def match_op_names(cls, *arguments: Any, **placement: Any) -> Self:
        """Takes a result type if it is not `!transform.any_op`, the target, and one name or several."""
        type, (target, names) = split_result_type(arguments)
        return cls(type, target, ops=[names] if isinstance(names, str) else names, **placement)

    def _matches(self, op: Operation) -> bool:
        if self.interface is not None and _IMPLEMENTATIONS[MatchInterfaceEnum(self.interface.value)](op) is None:
            return False
        if self.op_attrs is not None and any(op.attributes.get(name) != x for name, x in self.op_attrs.items()):
            return False
        if self.filter_result_type is not None and op.results.types != [self.filter_result_type.value]:
            return False
        if self.filter_operand_types is None:
            return True
        wanted, actual = [TypeAttr(type).value for type in self.filter_operand_types], op.operands.types
        if len(wanted) not in (1, len(actual)):
            raise self.definite(
                "If filter_operand_types contains more than a type, then it must contain as much types as the number "
                "of operands in the target ops"
            )
        return actual == (wanted * len(actual) if len(wanted) == 1 else wanted)

    def apply(self, state: TransformState) -> Produced:
        targets = state.ops(self.target)
        if len(targets) != 1:
            raise self.definite("requires exactly one target handle")
        names = None if self.ops is None else {StringAttr(name).value for name in self.ops}
        return [[op for op in targets[0].walk() if (names is None or op.OPERATION_NAME in names) and self._matches(op)]]
