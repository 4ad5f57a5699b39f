"""The transform ops that hoist ops on vectors. The package leaves this module to its extension."""

from dialect_linalg.extensions import HOISTING_OPS
from dialect_linalg.transform_ops.base import FUNCTIONAL, RewriteEachOp
from dialect_linalg.transforms.hoisting import hoist_redundant_broadcasts, hoist_redundant_transfers
from dialect_transform import TransformState
from dialecta.dialects import ext
from dialecta.ir import Operation


class _Hoist(RewriteEachOp, extension=HOISTING_OPS, format="$target" + FUNCTIONAL):
    pass


class HoistRedundantVectorTransfersOp(_Hoist, name="structured.hoist_redundant_vector_transfers"):
    """Makes the loops in each function carry the parts of memrefs that all their iterations read and write."""

    target_class = ext.FunctionOpInterface
    verify_non_zero_trip: bool = False

    def apply_to_one(self, target: Operation, state: TransformState) -> Operation:
        hoist_redundant_transfers(target, only_from_sure_loops=self.verify_non_zero_trip)
        return target


class HoistRedundantVectorBroadcastsOp(_Hoist, name="structured.hoist_redundant_vector_broadcasts"):
    """Makes the loops in each target carry a part of a vector, in place of its broadcast."""

    def apply_to_one(self, target: Operation, state: TransformState) -> Operation:
        hoist_redundant_broadcasts(target)
        return target
