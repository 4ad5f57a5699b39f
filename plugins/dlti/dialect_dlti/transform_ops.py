"""The `transform.dlti` ops."""

from dialect_dlti.attributes import query
from dialect_dlti.extensions import TRANSFORM_OPS
from dialect_transform import FUNCTIONAL, OpHandle, Param, TransformEachOp, TransformState
from dialecta.dialects.ext import Attr, Operand, Result
from dialecta.ir import ArrayAttr, Attribute, Operation, StringAttr, TypeAttr


class QueryOp(TransformEachOp, name="dlti.query", extension=TRANSFORM_OPS, format="$keys `at` $target" + FUNCTIONAL):
    """Looks a path of keys up in the tables on or around each target."""

    modifies_payload = False

    associated_attr: Result[Param]
    target: Operand[OpHandle]
    keys: Attr[ArrayAttr]

    def apply_to_one(self, target: Operation, state: TransformState) -> Attribute:
        keys = [key.value for key in self.keys if isinstance(key, StringAttr | TypeAttr)]
        if len(keys) != len(self.keys):
            raise self.definite("'transform.dlti.query' keys of wrong type: only StringAttr and TypeAttr are allowed")
        found = query(target, *keys) if keys else None
        if found is None:
            raise self.silenceable("'transform.dlti.query' op failed to apply").note("target op", target.location)
        return found
