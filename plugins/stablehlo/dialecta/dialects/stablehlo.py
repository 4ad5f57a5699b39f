"""The StableHLO dialect. Importing this registers its casters."""

from dialect_stablehlo import (
    AbsOp,
    AddOp,
    AfterAllOp,
    AllGatherOp,
    AllReduceOp,
    AllToAllOp,
    AndOp,
    AsyncDoneOp,
    AsyncStartOp,
    Atan2Op,
    AxisRefAttr,
    BatchNormGradOp,
    BatchNormInferenceOp,
    BatchNormTrainingOp,
    BinaryOp,
    BitcastConvertOp,
    BroadcastInDimOp,
    BroadcastOp,
    CaseOp,
    CbrtOp,
    CeilOp,
    ChannelHandle,
    CholeskyOp,
    ClampOp,
    ClzOp,
    CollectiveBroadcastOp,
    CollectivePermuteOp,
    CompareOp,
    ComparisonDirectionAttr,
    ComparisonTypeAttr,
    ComplexOp,
    CompositeOp,
    ConcatenateOp,
    ConstantOp,
    ConvDimensionNumbers,
    ConvertOp,
    ConvolutionOp,
    CosineOp,
    CreateTokenOp,
    CrossReplicaSumOp,
    CustomCallOp,
    DivOp,
    DotAlgorithm,
    DotDimensionNumbers,
    DotGeneralOp,
    DotOp,
    DynamicBroadcastInDimOp,
    DynamicConvOp,
    DynamicGatherOp,
    DynamicIotaOp,
    DynamicPadOp,
    DynamicReshapeOp,
    DynamicSliceOp,
    DynamicUpdateSliceOp,
    EinsumOp,
    ElementwiseOp,
    Expm1Op,
    ExpOp,
    FftOp,
    FftTypeAttr,
    FloorOp,
    FutureType,
    GatherDimensionNumbers,
    GatherOp,
    GetDimensionSizeOp,
    GetTupleElementOp,
    IfOp,
    ImagOp,
    InfeedOp,
    IotaOp,
    IsFiniteOp,
    Log1pOp,
    LogisticOp,
    LogOp,
    MapOp,
    MaxOp,
    MeshAttr,
    MeshAxisAttr,
    MinOp,
    MulOp,
    NegOp,
    NotOp,
    OptimizationBarrierOp,
    OrOp,
    OutfeedOp,
    OutputOperandAlias,
    PadOp,
    PartitionIdOp,
    PopulationCountOp,
    PowOp,
    PrecisionAttr,
    RealDynamicSliceOp,
    RealOp,
    RecvOp,
    ReduceOp,
    ReducePrecisionOp,
    ReduceScatterOp,
    ReduceWindowOp,
    RemOp,
    ReplicaGroupMeshAxesAttr,
    ReplicaIdOp,
    ReshapeOp,
    ResultAccuracyAttr,
    ResultAccuracyModeAttr,
    ReturnOp,
    ReverseOp,
    RngAlgorithmAttr,
    RngBitGeneratorOp,
    RngDistributionAttr,
    RngOp,
    RoundNearestEvenOp,
    RoundOp,
    RsqrtOp,
    ScatterDimensionNumbers,
    ScatterOp,
    SelectAndScatterOp,
    SelectOp,
    SendOp,
    SetDimensionSizeOp,
    ShiftLeftOp,
    ShiftRightArithmeticOp,
    ShiftRightLogicalOp,
    SignOp,
    SineOp,
    SliceOp,
    SortOp,
    SqrtOp,
    StableHLO,
    SubAxisInfoAttr,
    SubtractOp,
    TanhOp,
    TanOp,
    TokenType,
    TorchIndexSelectOp,
    TransposeAttr,
    TransposeOp,
    TriangularSolveOp,
    TupleOp,
    TypeExtensions,
    UnaryEinsumOp,
    UnaryOp,
    UniformDequantizeOp,
    UniformQuantizeOp,
    WhileOp,
    XorOp,
)
from dialecta.dialects.ext import function_builder
from dialecta.ir import Context

__all__ = [
    "AbsOp",
    "AddOp",
    "AfterAllOp",
    "AllGatherOp",
    "AllReduceOp",
    "AllToAllOp",
    "AndOp",
    "AsyncDoneOp",
    "AsyncStartOp",
    "Atan2Op",
    "AxisRefAttr",
    "BatchNormGradOp",
    "BatchNormInferenceOp",
    "BatchNormTrainingOp",
    "BinaryOp",
    "BitcastConvertOp",
    "BroadcastInDimOp",
    "BroadcastOp",
    "CaseOp",
    "CbrtOp",
    "CeilOp",
    "ChannelHandle",
    "CholeskyOp",
    "ClampOp",
    "ClzOp",
    "CollectiveBroadcastOp",
    "CollectivePermuteOp",
    "CompareOp",
    "ComparisonDirectionAttr",
    "ComparisonTypeAttr",
    "ComplexOp",
    "CompositeOp",
    "ConcatenateOp",
    "ConstantOp",
    "ConvDimensionNumbers",
    "ConvertOp",
    "ConvolutionOp",
    "CosineOp",
    "CreateTokenOp",
    "CrossReplicaSumOp",
    "CustomCallOp",
    "DivOp",
    "DotAlgorithm",
    "DotDimensionNumbers",
    "DotGeneralOp",
    "DotOp",
    "DynamicBroadcastInDimOp",
    "DynamicConvOp",
    "DynamicGatherOp",
    "DynamicIotaOp",
    "DynamicPadOp",
    "DynamicReshapeOp",
    "DynamicSliceOp",
    "DynamicUpdateSliceOp",
    "EinsumOp",
    "ElementwiseOp",
    "ExpOp",
    "Expm1Op",
    "FftOp",
    "FftTypeAttr",
    "FloorOp",
    "FutureType",
    "GatherDimensionNumbers",
    "GatherOp",
    "GetDimensionSizeOp",
    "GetTupleElementOp",
    "IfOp",
    "ImagOp",
    "InfeedOp",
    "IotaOp",
    "IsFiniteOp",
    "Log1pOp",
    "LogOp",
    "LogisticOp",
    "MapOp",
    "MaxOp",
    "MeshAttr",
    "MeshAxisAttr",
    "MinOp",
    "MulOp",
    "NegOp",
    "NotOp",
    "OptimizationBarrierOp",
    "OrOp",
    "OutfeedOp",
    "OutputOperandAlias",
    "PadOp",
    "PartitionIdOp",
    "PopulationCountOp",
    "PowOp",
    "PrecisionAttr",
    "RealDynamicSliceOp",
    "RealOp",
    "RecvOp",
    "ReduceOp",
    "ReducePrecisionOp",
    "ReduceScatterOp",
    "ReduceWindowOp",
    "RemOp",
    "ReplicaGroupMeshAxesAttr",
    "ReplicaIdOp",
    "ReshapeOp",
    "ResultAccuracyAttr",
    "ResultAccuracyModeAttr",
    "ReturnOp",
    "ReverseOp",
    "RngAlgorithmAttr",
    "RngBitGeneratorOp",
    "RngDistributionAttr",
    "RngOp",
    "RoundNearestEvenOp",
    "RoundOp",
    "RsqrtOp",
    "ScatterDimensionNumbers",
    "ScatterOp",
    "SelectAndScatterOp",
    "SelectOp",
    "SendOp",
    "SetDimensionSizeOp",
    "ShiftLeftOp",
    "ShiftRightArithmeticOp",
    "ShiftRightLogicalOp",
    "SignOp",
    "SineOp",
    "SliceOp",
    "SortOp",
    "SqrtOp",
    "StableHLO",
    "SubAxisInfoAttr",
    "SubtractOp",
    "TanOp",
    "TanhOp",
    "TokenType",
    "TorchIndexSelectOp",
    "TransposeAttr",
    "TransposeOp",
    "TriangularSolveOp",
    "TupleOp",
    "TypeExtensions",
    "UnaryEinsumOp",
    "UnaryOp",
    "UniformDequantizeOp",
    "UniformQuantizeOp",
    "WhileOp",
    "XorOp",
    "abs",
    "add",
    "after_all",
    "all_gather",
    "all_reduce",
    "all_to_all",
    "and_",
    "async_done",
    "async_start",
    "atan2",
    "batch_norm_grad",
    "batch_norm_inference",
    "batch_norm_training",
    "bitcast_convert",
    "broadcast",
    "broadcast_in_dim",
    "case",
    "cbrt",
    "ceil",
    "cholesky",
    "clamp",
    "collective_broadcast",
    "collective_permute",
    "compare",
    "complex",
    "composite",
    "concatenate",
    "constant",
    "convert",
    "convolution",
    "cosine",
    "count_leading_zeros",
    "create_token",
    "cross_replica_sum",
    "custom_call",
    "divide",
    "dot",
    "dot_general",
    "dynamic_broadcast_in_dim",
    "dynamic_conv",
    "dynamic_gather",
    "dynamic_iota",
    "dynamic_pad",
    "dynamic_reshape",
    "dynamic_slice",
    "dynamic_update_slice",
    "einsum",
    "exponential",
    "exponential_minus_one",
    "fft",
    "floor",
    "gather",
    "get_dimension_size",
    "get_tuple_element",
    "if_",
    "imag",
    "infeed",
    "iota",
    "is_finite",
    "log",
    "log_plus_one",
    "logistic",
    "map",
    "maximum",
    "minimum",
    "multiply",
    "negate",
    "not_",
    "optimization_barrier",
    "or_",
    "outfeed",
    "pad",
    "partition_id",
    "popcnt",
    "power",
    "real",
    "real_dynamic_slice",
    "recv",
    "reduce",
    "reduce_precision",
    "reduce_scatter",
    "reduce_window",
    "remainder",
    "replica_id",
    "reshape",
    "return_",
    "reverse",
    "rng",
    "rng_bit_generator",
    "round_nearest_afz",
    "round_nearest_even",
    "rsqrt",
    "scatter",
    "select",
    "select_and_scatter",
    "send",
    "set_dimension_size",
    "shift_left",
    "shift_right_arithmetic",
    "shift_right_logical",
    "sign",
    "sine",
    "slice",
    "sort",
    "sqrt",
    "subtract",
    "tan",
    "tanh",
    "torch_index_select",
    "transpose",
    "triangular_solve",
    "tuple",
    "unary_einsum",
    "uniform_dequantize",
    "uniform_quantize",
    "while_",
    "xor",
    "register_dialect",
]

_Dialect = StableHLO
StableHLO.register_casters()


def register_dialect(context: Context, load: bool = True) -> None:
    """For programs written for upstream's bindings. Here a dialect loads when it is first used."""
    if load:
        StableHLO.load(context)


abs = function_builder(AbsOp)
add = function_builder(AddOp)
after_all = function_builder(AfterAllOp)
all_gather = function_builder(AllGatherOp)
all_reduce = function_builder(AllReduceOp)
all_to_all = function_builder(AllToAllOp)
and_ = function_builder(AndOp)
async_done = function_builder(AsyncDoneOp)
async_start = function_builder(AsyncStartOp)
atan2 = function_builder(Atan2Op)
batch_norm_grad = function_builder(BatchNormGradOp)
batch_norm_inference = function_builder(BatchNormInferenceOp)
batch_norm_training = function_builder(BatchNormTrainingOp)
bitcast_convert = function_builder(BitcastConvertOp)
broadcast = function_builder(BroadcastOp)
broadcast_in_dim = function_builder(BroadcastInDimOp)
case = function_builder(CaseOp)
cbrt = function_builder(CbrtOp)
ceil = function_builder(CeilOp)
cholesky = function_builder(CholeskyOp)
clamp = function_builder(ClampOp)
collective_broadcast = function_builder(CollectiveBroadcastOp)
collective_permute = function_builder(CollectivePermuteOp)
compare = function_builder(CompareOp)
complex = function_builder(ComplexOp)
composite = function_builder(CompositeOp)
concatenate = function_builder(ConcatenateOp)
constant = function_builder(ConstantOp)
convert = function_builder(ConvertOp)
convolution = function_builder(ConvolutionOp)
cosine = function_builder(CosineOp)
count_leading_zeros = function_builder(ClzOp)
create_token = function_builder(CreateTokenOp)
cross_replica_sum = function_builder(CrossReplicaSumOp)
custom_call = function_builder(CustomCallOp)
divide = function_builder(DivOp)
dot = function_builder(DotOp)
dot_general = function_builder(DotGeneralOp)
dynamic_broadcast_in_dim = function_builder(DynamicBroadcastInDimOp)
dynamic_conv = function_builder(DynamicConvOp)
dynamic_gather = function_builder(DynamicGatherOp)
dynamic_iota = function_builder(DynamicIotaOp)
dynamic_pad = function_builder(DynamicPadOp)
dynamic_reshape = function_builder(DynamicReshapeOp)
dynamic_slice = function_builder(DynamicSliceOp)
dynamic_update_slice = function_builder(DynamicUpdateSliceOp)
einsum = function_builder(EinsumOp)
exponential = function_builder(ExpOp)
exponential_minus_one = function_builder(Expm1Op)
fft = function_builder(FftOp)
floor = function_builder(FloorOp)
gather = function_builder(GatherOp)
get_dimension_size = function_builder(GetDimensionSizeOp)
get_tuple_element = function_builder(GetTupleElementOp)
if_ = function_builder(IfOp)
imag = function_builder(ImagOp)
infeed = function_builder(InfeedOp)
iota = function_builder(IotaOp)
is_finite = function_builder(IsFiniteOp)
log = function_builder(LogOp)
log_plus_one = function_builder(Log1pOp)
logistic = function_builder(LogisticOp)
map = function_builder(MapOp)
maximum = function_builder(MaxOp)
minimum = function_builder(MinOp)
multiply = function_builder(MulOp)
negate = function_builder(NegOp)
not_ = function_builder(NotOp)
optimization_barrier = function_builder(OptimizationBarrierOp)
or_ = function_builder(OrOp)
outfeed = function_builder(OutfeedOp)
pad = function_builder(PadOp)
partition_id = function_builder(PartitionIdOp)
popcnt = function_builder(PopulationCountOp)
power = function_builder(PowOp)
real = function_builder(RealOp)
real_dynamic_slice = function_builder(RealDynamicSliceOp)
recv = function_builder(RecvOp)
reduce = function_builder(ReduceOp)
reduce_precision = function_builder(ReducePrecisionOp)
reduce_scatter = function_builder(ReduceScatterOp)
reduce_window = function_builder(ReduceWindowOp)
remainder = function_builder(RemOp)
replica_id = function_builder(ReplicaIdOp)
reshape = function_builder(ReshapeOp)
return_ = function_builder(ReturnOp)
reverse = function_builder(ReverseOp)
rng = function_builder(RngOp)
rng_bit_generator = function_builder(RngBitGeneratorOp)
round_nearest_afz = function_builder(RoundOp)
round_nearest_even = function_builder(RoundNearestEvenOp)
rsqrt = function_builder(RsqrtOp)
scatter = function_builder(ScatterOp)
select = function_builder(SelectOp)
select_and_scatter = function_builder(SelectAndScatterOp)
send = function_builder(SendOp)
set_dimension_size = function_builder(SetDimensionSizeOp)
shift_left = function_builder(ShiftLeftOp)
shift_right_arithmetic = function_builder(ShiftRightArithmeticOp)
shift_right_logical = function_builder(ShiftRightLogicalOp)
sign = function_builder(SignOp)
sine = function_builder(SineOp)
slice = function_builder(SliceOp)
sort = function_builder(SortOp)
sqrt = function_builder(SqrtOp)
subtract = function_builder(SubtractOp)
tan = function_builder(TanOp)
tanh = function_builder(TanhOp)
torch_index_select = function_builder(TorchIndexSelectOp)
transpose = function_builder(TransposeOp)
triangular_solve = function_builder(TriangularSolveOp)
tuple = function_builder(TupleOp)
unary_einsum = function_builder(UnaryEinsumOp)
uniform_dequantize = function_builder(UniformDequantizeOp)
uniform_quantize = function_builder(UniformQuantizeOp)
while_ = function_builder(WhileOp)
xor = function_builder(XorOp)
