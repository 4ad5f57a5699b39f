"""The `transform.structured` ops, a file for each subject. This package needs dialect-transform."""

from dialect_linalg.transform_ops.decomposition import *
from dialect_linalg.transform_ops.generalization import *
from dialect_linalg.transform_ops.match import *
from dialect_linalg.transform_ops.packing import *
from dialect_linalg.transform_ops.pad_hoisting import *
from dialect_linalg.transform_ops.patterns import *
from dialect_linalg.transform_ops.promotion import *
from dialect_linalg.transform_ops.replacement import *
from dialect_linalg.transform_ops.splitting import *
from dialect_linalg.transform_ops.tiled_fusion import *
from dialect_linalg.transform_ops.tiling import *
from dialect_linalg.transform_ops.tiling_reductions import *
