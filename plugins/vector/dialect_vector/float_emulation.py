"""The ops that are computed in a wider type where their floats are emulated."""

import dialect_vector as vector
from dialect_arith.emulation.passes import COMPUTING_OPS, MASKING_OPS

COMPUTING_OPS.extend(
    [
        vector.ContractionOp,
        vector.FMAOp,
        vector.MultiDimReductionOp,
        vector.OuterProductOp,
        vector.ReductionOp,
        vector.ScanOp,
    ]
)
MASKING_OPS.append(vector.MaskOp)
