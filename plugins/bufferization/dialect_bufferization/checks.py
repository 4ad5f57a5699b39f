"""What the dialect's ops require while a program runs."""

from typing import Any

import dialect_memref as memref
import dialect_tensor as tensor
from dialect_bufferization import MaterializeInDestinationOp
from dialect_bufferization.extensions import CHECKS
from dialect_shaping import Conditions, require_sizes
from dialecta.dialects.ext import Model, RuntimeChecks, RuntimeVerifiableOpInterface as Verifiable
from dialecta.ir import MemRefType


@CHECKS.implements(Verifiable, MaterializeInDestinationOp)
class _Materialization(Model[MaterializeInDestinationOp], Verifiable):
    def runtime_conditions(self, checks: RuntimeChecks) -> Conditions:
        dest: Any = self.op.dest
        if dest.type.has_rank:
            sizes = memref.mixed_sizes(dest) if isinstance(dest.type, MemRefType) else tensor.sizes_of(dest)
            yield from require_sizes(sizes, tensor.sizes_of(self.op.source), "the source")
