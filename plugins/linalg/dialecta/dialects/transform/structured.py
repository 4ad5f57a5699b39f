"""The `transform.structured` ops. This module needs dialect-transform."""

from dialect_linalg.buffer_transform_ops import *
from dialect_linalg.transform_ops import *
from dialect_linalg.transform_ops.padding import *
from dialect_linalg.transform_ops.vector_hoisting import *
from dialect_linalg.transform_ops.vectorization import *
from dialecta import ir
from dialecta.dialects._ods_common import (
    _dispatch_dynamic_index_list as _dispatch_dynamic_index_list,
    _dispatch_mixed_values as _dispatch_mixed_values,
    _get_int_array_array_attr as _get_int_array_array_attr,
    _get_int_array_attr as _get_int_array_attr,
)
from dialecta.dialects.ext import export, function_builder, op_builder, value_builder

apply_patterns_linalg_decompose_pack_unpack = function_builder(ApplyDecomposeTensorPackUnpackPatternsOp)
apply_patterns_linalg_decompose_pad = function_builder(ApplyDecomposeTensorPadPatternsOp)
apply_patterns_linalg_erase_unnecessary_inputs = function_builder(ApplyEraseUnnecessaryInputsPatternsOp)
apply_patterns_linalg_fold_add_into_dest = function_builder(ApplyFoldAddIntoDestPatternsOp)
apply_patterns_linalg_fold_pack_unpack_into_empty = function_builder(ApplyFoldPackUnpackIntoEmptyPatternsOp)
apply_patterns_linalg_fold_unit_extent_dims_via_reshapes = function_builder(
    ApplyFoldUnitExtentDimsViaReshapesPatternsOp
)
apply_patterns_linalg_fold_unit_extent_dims_via_slices = function_builder(ApplyFoldUnitExtentDimsViaSlicesPatternsOp)
apply_patterns_linalg_pad_vectorization = function_builder(ApplyPadVectorizationPatternsOp)
apply_patterns_linalg_tiling_canonicalization = function_builder(ApplyTilingCanonicalizationPatternsOp)
apply_patterns_tensor_fold_into_pack_and_unpack = function_builder(ApplyFoldIntoPackAndUnpackPatternsOp)
structured_continuous_tile_sizes = function_builder(ContinuousTileSizesOp)
structured_convert_conv2d_to_img2col = function_builder(ConvertConv2DToImg2ColOp)
structured_convert_to_loops = value_builder(ConvertToLoopsOp)
structured_decompose = value_builder(DecomposeOp)
structured_decompose_interface = value_builder(DecomposeInterfaceOp)
structured_flatten_elementwise = value_builder(FlattenElementwiseLinalgOp)
structured_fuse = function_builder(FuseOp)
structured_fuse_into_containing_op = function_builder(FuseIntoContainingOp)
structured_generalize = value_builder(GeneralizeOp)
structured_hoist_pad = value_builder(HoistPadOp)
structured_hoist_pad_build_packing_loop_nest = value_builder(HoistPadBuildPackingLoopNestOp)
structured_insert_slice_to_copy = value_builder(InsertSliceToCopyOp)
structured_interchange = value_builder(InterchangeOp)
structured_linalg_copy_to_memref = value_builder(LinalgCopyToMemrefOp)
structured_lower_pack = function_builder(LowerPackOp)
structured_lower_unpack = function_builder(LowerUnPackOp)
structured_match = value_builder(MatchOp)
structured_multitile_sizes = function_builder(MultiTileSizesOp)
structured_pack = value_builder(PackOp)
structured_pack_greedily = value_builder(PackGreedilyOp)
structured_pack_transpose = function_builder(PackTransposeOp)
structured_pad = function_builder(PadOp)
structured_pad_tiling_interface = function_builder(PadTilingInterfaceOp)
structured_promote = value_builder(PromoteOp)
structured_replace = value_builder(ReplaceOp)
structured_scalarize = value_builder(ScalarizeOp)
structured_specialize = value_builder(SpecializeOp)
structured_split = value_builder(SplitOp)
structured_split_reduction = function_builder(SplitReductionOp)
structured_tile_reduction_using_for = function_builder(TileReductionUsingForOp)
structured_tile_reduction_using_forall = function_builder(TileReductionUsingForallOp)
structured_tile_using_for = function_builder(TileUsingForOp)
structured_tile_using_forall = function_builder(TileUsingForallOp)
structured_transpose_conv2d = value_builder(TransposeConv2DOp)
structured_transpose_matmul = value_builder(TransposeMatmulOp)
structured_hoist_redundant_vector_broadcasts = value_builder(HoistRedundantVectorBroadcastsOp)
structured_hoist_redundant_vector_transfers = value_builder(HoistRedundantVectorTransfersOp)
structured_vectorize = op_builder(VectorizeOp)
structured_vectorize_children_and_apply_patterns = value_builder(VectorizeChildrenAndApplyPatternsOp)
structured_bufferize_to_allocation = function_builder(BufferizeToAllocationOp)
structured_eliminate_empty_tensors = op_builder(EliminateLinalgOpAnchoredEmptyTensorsOp)
structured_promote_tensor = value_builder(PromoteTensorOp)
structured_rewrite_in_destination_passing_style = value_builder(RewriteInDestinationPassingStyleOp)

_BUFFER_OPS = ["BufferizeToAllocationOp", "EliminateLinalgOpAnchoredEmptyTensorsOp", "PromoteTensorOp"]
_BUFFER_OPS += ["PadOp", "PadTilingInterfaceOp", "RewriteInDestinationPassingStyleOp", "SplitReductionOp"]
_VECTOR_OPS = ["ApplyPadVectorizationPatternsOp", "VectorizeChildrenAndApplyPatternsOp", "VectorizeOp"]
_VECTOR_OPS += ["HoistRedundantVectorBroadcastsOp", "HoistRedundantVectorTransfersOp"]
export(__name__, "dialect_linalg.transform_ops", _BUFFER_OPS + _VECTOR_OPS, also=[ir])
