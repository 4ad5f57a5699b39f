"""Turning named ops into `linalg.generic`, and reordering its loops."""

from typing import Annotated, Any

from dialect_linalg.generalization import generalize, interchange
from dialect_linalg.generic_op import GenericOp
from dialect_linalg.indexing import is_permutation
from dialect_linalg.structured import StructuredOp
from dialect_linalg.transform_ops.base import FUNCTIONAL, RewriteEachOp
from dialect_transform import (
    TransformState,
)
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr
from dialecta.ir import (
    DenseI64ArrayAttr,
    Operation,
)


class GeneralizeOp(RewriteEachOp, name="structured.generalize", format="$target" + FUNCTIONAL):
    """Turns each named op into a `linalg.generic`."""

    target_class = StructuredOp

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        """Takes a result type if it is not `!transform.any_op`, and the target."""
        self.build_on(arguments, keywords)

    def apply_to_one(self, target: StructuredOp, state: TransformState) -> Operation:
        return target if isinstance(target, GenericOp) else generalize(target)


_non_negative = ext.Constraint(
    "i64 dense array attribute whose value is non-negative",
    lambda array: isinstance(array, DenseI64ArrayAttr) and min(array, default=0) >= 0,
    convert=DenseI64ArrayAttr.get,
)


class InterchangeOp(
    RewriteEachOp,
    name="structured.interchange",
    format="$target (`iterator_interchange` `=` $iterator_interchange^)?" + FUNCTIONAL,
):
    """Reorders the loops of each `linalg.generic`."""

    target_class = GenericOp
    iterator_interchange: Attr[Annotated[DenseI64ArrayAttr, _non_negative]] = ext.attribute(
        default=(), stored=False, kw_only=True
    )

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        """Takes a result type if it is not `!transform.any_op`, the target, and `iterator_interchange=`."""
        self.build_on(arguments, keywords)

    def verify_signature(self) -> None:
        if not is_permutation(order := list(self.iterator_interchange)):
            found = ", ".join(map(str, order))
            raise self.error(f"expects iterator_interchange to be a permutation, found {found}")

    def apply_to_one(self, target: GenericOp, state: TransformState) -> Operation:
        order, count = list(self.iterator_interchange), len(target.iterators())
        if order and len(order) != count:
            raise self.silenceable(
                f'"iterator_interchange" has length ({len(order)}) '
                f"different from the number of loops in the target operation ({count})"
            )
        if order:
            interchange(target, order)
        return target
