"""The llvm dialect."""

# ruff: noqa: I001
from dialect_llvm.aggregates import (
    ExtractElementOp, ExtractValueOp, InsertElementOp, InsertValueOp, ShuffleVectorOp, type_at,
)  # fmt: skip
from dialect_llvm.arithmetic import (
    AShrOp, AddOp, AndOp, FAddOp, FCmpOp, FDivOp, FMulOp, FNegOp, FRemOp, FSubOp, FreezeOp, ICmpOp, LShrOp, MulOp, OrOp,
    SDivOp, SRemOp, SelectOp, ShlOp, SubOp, UDivOp, URemOp, XOrOp,
)  # fmt: skip
from dialect_llvm.attributes.aliasing import (
    AccessGroupAttr, AliasScopeAttr, AliasScopeDomainAttr, MMRATagAttr, TBAAMemberAttr, TBAARootAttr, TBAATagAttr,
    TBAATypeDescriptorAttr,
)  # fmt: skip
from dialect_llvm.attributes.basic import (
    AddressSpaceAttr, BlockAddressAttr, BlockTagAttr, CConvAttr, ComdatAttr, ConstantRangeAttr, DSOLocalEquivalentAttr,
    DependentLibrariesAttr, DereferenceableAttr, FastmathFlagsAttr, FramePointerKindAttr, IntegerOverflowFlagsAttr,
    LinkageAttr, MemoryEffectsAttr, TailCallKindAttr, TargetAttr, TargetFeaturesAttr, UWTableKindAttr, VScaleRangeAttr,
    VecTypeHintAttr, WorkgroupAttributionAttr,
)  # fmt: skip
from dialect_llvm.attributes.debug import (
    DIAnnotationAttr, DIBasicTypeAttr, DICommonBlockAttr, DICompileUnitAttr, DICompositeTypeAttr, DIDerivedTypeAttr,
    DIExpressionAttr, DIFileAttr, DIGenericSubrangeAttr, DIGlobalVariableAttr, DIGlobalVariableExpressionAttr,
    DIImportedEntityAttr, DILabelAttr, DILexicalBlockAttr, DILexicalBlockFileAttr, DILocalVariableAttr, DIModuleAttr,
    DINamespaceAttr, DINullTypeAttr, DIStringTypeAttr, DISubprogramAttr, DISubrangeAttr, DISubroutineTypeAttr,
)  # fmt: skip
from dialect_llvm.attributes.loops import (
    LoopAnnotationAttr, LoopDistributeAttr, LoopInterleaveAttr, LoopLICMAttr, LoopPeeledAttr, LoopPipelineAttr,
    LoopUnrollAndJamAttr, LoopUnrollAttr, LoopUnswitchAttr, LoopVectorizeAttr,
)  # fmt: skip
from dialect_llvm.attributes.module_flags import (
    ModuleFlagAttr, ModuleFlagCGProfileEntryAttr, ModuleFlagProfileSummaryAttr, ModuleFlagProfileSummaryDetailedAttr,
)  # fmt: skip
from dialect_llvm.branches import BrOp, CondBrOp, IndirectBrOp, SwitchOp, UnreachableOp
from dialect_llvm.calls import CallIntrinsicOp, CallOp, InlineAsmOp, InvokeOp
from dialect_llvm.casts import (
    AddrSpaceCastOp, BitcastOp, FPExtOp, FPToSIOp, FPToUIOp, FPTruncOp, IntToPtrOp, PtrToIntOp, SExtOp, SIToFPOp,
    TruncOp, UIToFPOp, ZExtOp,
)  # fmt: skip
from dialect_llvm.constants import ConstantOp, NoneTokenOp, PoisonOp, UndefOp, ZeroOp
from dialect_llvm.constraints import is_compatible_type
from dialect_llvm.dialect import LLVM, PoisonAttr, UndefAttr, ZeroAttr
from dialect_llvm.enums import (
    AsmDialect, AtomicBinOp, AtomicOrdering, CConv, Comdat, DIEmissionKind, DIFlags, DINameTableKind, DISubprogramFlags,
    FCmpPredicate, FPExceptionBehavior, FastmathFlags, FramePointerKind, GEPNoWrapFlags, ICmpPredicate,
    IntegerOverflowFlags, Linkage, ModFlagBehavior, ModRefInfo, ProfileSummaryFormatKind, RoundingMode, TailCallKind,
    UWTableKind, UnnamedAddr, Visibility,
)  # fmt: skip
from dialect_llvm.functions import BlockTagOp, LLVMFuncOp, LandingpadOp, ResumeOp, ReturnOp
from dialect_llvm.globals import AddressOfOp, AliasOp, BlockAddressOp, DSOLocalEquivalentOp, GlobalOp, IFuncOp
from dialect_llvm.intrinsics.control import (
    CoroAlignOp, CoroBeginOp, CoroEndOp, CoroFreeOp, CoroIdOp, CoroPromiseOp, CoroResumeOp, CoroSaveOp, CoroSizeOp,
    CoroSuspendOp, DebugTrap, EhTypeidForOp, Trap, UBSanTrap,
)  # fmt: skip
from dialect_llvm.intrinsics.debug import DbgDeclareOp, DbgLabelOp, DbgValueOp
from dialect_llvm.intrinsics.hints import (
    Annotation, AssumeOp, ExpectOp, ExpectWithProbabilityOp, IsConstantOp, PtrAnnotation, SSACopyOp, VarAnnotation,
)  # fmt: skip
from dialect_llvm.intrinsics.numeric import (
    ACosOp, ASinOp, ATan2Op, ATanOp, AbsOp, BitReverseOp, ByteSwapOp, ConstrainedFPExtIntr, ConstrainedFPTruncIntr,
    ConstrainedSIToFP, ConstrainedUIToFP, CopySignOp, CosOp, CoshOp, CountLeadingZerosOp, CountTrailingZerosOp, CtPopOp,
    Exp10Op, Exp2Op, ExpOp, FAbsOp, FCeilOp, FFloorOp, FMAOp, FMulAddOp, FTruncOp, FractionExpOp, FshlOp, FshrOp,
    IsFPClass, LlrintOp, LlroundOp, LoadExpOp, Log10Op, Log2Op, LogOp, LrintOp, LroundOp, MaxNumOp, MaximumOp, MinNumOp,
    MinimumOp, NearbyintOp, PowIOp, PowOp, RintOp, RoundEvenOp, RoundOp, SAddSat, SAddWithOverflowOp, SCmpOp, SMaxOp,
    SMinOp, SMulWithOverflowOp, SSHLSat, SSubSat, SSubWithOverflowOp, SinOp, SincosOp, SinhOp, SqrtOp, TanOp, TanhOp,
    UAddSat, UAddWithOverflowOp, UCmpOp, UMaxOp, UMinOp, UMulWithOverflowOp, USHLSat, USubSat, USubWithOverflowOp,
)  # fmt: skip
from dialect_llvm.intrinsics.predicated import (
    VPAShrOp, VPAddOp, VPAndOp, VPFAddOp, VPFDivOp, VPFMulAddOp, VPFMulOp, VPFNegOp, VPFPExtOp, VPFPToSIOp, VPFPToUIOp,
    VPFPTruncOp, VPFRemOp, VPFSubOp, VPFmaOp, VPIntToPtrOp, VPLShrOp, VPLoadOp, VPMergeMinOp, VPMulOp, VPOrOp,
    VPPtrToIntOp, VPReduceAddOp, VPReduceAndOp, VPReduceFAddOp, VPReduceFMaxOp, VPReduceFMinOp, VPReduceFMulOp,
    VPReduceMulOp, VPReduceOrOp, VPReduceSMaxOp, VPReduceSMinOp, VPReduceUMaxOp, VPReduceUMinOp, VPReduceXorOp,
    VPSDivOp, VPSExtOp, VPSIToFPOp, VPSMaxOp, VPSMinOp, VPSRemOp, VPSelectMinOp, VPShlOp, VPStoreOp, VPStridedLoadOp,
    VPStridedStoreOp, VPSubOp, VPTruncOp, VPUDivOp, VPUIToFPOp, VPUMaxOp, VPUMinOp, VPURemOp, VPXorOp, VPZExtOp,
)  # fmt: skip
from dialect_llvm.intrinsics.storage import (
    InvariantEndOp, InvariantStartOp, LaunderInvariantGroupOp, LifetimeEndOp, LifetimeStartOp, MemcpyInlineOp, MemcpyOp,
    MemmoveOp, MemsetInlineOp, MemsetOp, NoAliasScopeDeclOp, Prefetch, PtrMaskOp, StackRestoreOp, StackSaveOp,
    StripInvariantGroupOp, ThreadlocalAddressOp, VaCopyOp, VaEndOp, VaStartOp,
)  # fmt: skip
from dialect_llvm.intrinsics.vectors import (
    GetActiveLaneMaskOp, MaskedLoadOp, MaskedStoreOp, MatrixColumnMajorLoadOp, MatrixColumnMajorStoreOp,
    MatrixMultiplyOp, MatrixTransposeOp, StepVectorOp, masked_compressstore, masked_expandload, masked_gather,
    masked_scatter, vector_deinterleave2, vector_extract, vector_insert, vector_interleave2, vector_reduce_add,
    vector_reduce_and, vector_reduce_fadd, vector_reduce_fmax, vector_reduce_fmaximum, vector_reduce_fmin,
    vector_reduce_fminimum, vector_reduce_fmul, vector_reduce_mul, vector_reduce_or, vector_reduce_smax,
    vector_reduce_smin, vector_reduce_umax, vector_reduce_umin, vector_reduce_xor, vscale,
)  # fmt: skip
from dialect_llvm.linking import ComdatOp, ComdatSelectorOp
from dialect_llvm.memory import (
    AllocaOp, AtomicCmpXchgOp, AtomicRMWOp, DYNAMIC_INDEX, FenceOp, GEPOp, LoadOp, StoreOp, VaArgOp,
)  # fmt: skip
from dialect_llvm.module_ops import GlobalCtorsOp, GlobalDtorsOp, LinkerOptionsOp, ModuleFlagsOp
from dialect_llvm.types import (
    ArrayType, FunctionType, LabelType, MetadataType, PPCFP128Type, PointerType, StructType, TargetExtType, TokenType,
    VoidType, X86AMXType,
)  # fmt: skip

__all__ = [
    "ACosOp", "AShrOp", "ASinOp", "ATan2Op", "ATanOp", "AbsOp", "AccessGroupAttr", "AddOp", "AddrSpaceCastOp",
    "AddressOfOp", "AddressSpaceAttr", "AliasOp", "AliasScopeAttr", "AliasScopeDomainAttr", "AllocaOp", "AndOp",
    "Annotation", "ArrayType", "AsmDialect", "AssumeOp", "AtomicBinOp", "AtomicCmpXchgOp", "AtomicOrdering",
    "AtomicRMWOp", "BitReverseOp", "BitcastOp", "BlockAddressAttr", "BlockAddressOp", "BlockTagAttr", "BlockTagOp",
    "BrOp", "ByteSwapOp", "CConv", "CConvAttr", "CallIntrinsicOp", "CallOp", "Comdat", "ComdatAttr", "ComdatOp",
    "ComdatSelectorOp", "CondBrOp", "ConstantOp", "ConstantRangeAttr", "ConstrainedFPExtIntr", "ConstrainedFPTruncIntr",
    "ConstrainedSIToFP", "ConstrainedUIToFP", "CopySignOp", "CoroAlignOp", "CoroBeginOp", "CoroEndOp", "CoroFreeOp",
    "CoroIdOp", "CoroPromiseOp", "CoroResumeOp", "CoroSaveOp", "CoroSizeOp", "CoroSuspendOp", "CosOp", "CoshOp",
    "CountLeadingZerosOp", "CountTrailingZerosOp", "CtPopOp", "DIAnnotationAttr", "DIBasicTypeAttr",
    "DICommonBlockAttr", "DICompileUnitAttr", "DICompositeTypeAttr", "DIDerivedTypeAttr", "DIEmissionKind",
    "DIExpressionAttr", "DIFileAttr", "DIFlags", "DIGenericSubrangeAttr", "DIGlobalVariableAttr",
    "DIGlobalVariableExpressionAttr", "DIImportedEntityAttr", "DILabelAttr", "DILexicalBlockAttr",
    "DILexicalBlockFileAttr", "DILocalVariableAttr", "DIModuleAttr", "DINameTableKind", "DINamespaceAttr",
    "DINullTypeAttr", "DIStringTypeAttr", "DISubprogramAttr", "DISubprogramFlags", "DISubrangeAttr",
    "DISubroutineTypeAttr", "DSOLocalEquivalentAttr", "DSOLocalEquivalentOp", "DYNAMIC_INDEX", "DbgDeclareOp",
    "DbgLabelOp", "DbgValueOp", "DebugTrap", "DependentLibrariesAttr", "DereferenceableAttr", "EhTypeidForOp",
    "Exp10Op", "Exp2Op", "ExpOp", "ExpectOp", "ExpectWithProbabilityOp", "ExtractElementOp", "ExtractValueOp", "FAbsOp",
    "FAddOp", "FCeilOp", "FCmpOp", "FCmpPredicate", "FDivOp", "FFloorOp", "FMAOp", "FMulAddOp", "FMulOp", "FNegOp",
    "FPExceptionBehavior", "FPExtOp", "FPToSIOp", "FPToUIOp", "FPTruncOp", "FRemOp", "FSubOp", "FTruncOp",
    "FastmathFlags", "FastmathFlagsAttr", "FenceOp", "FractionExpOp", "FramePointerKind", "FramePointerKindAttr",
    "FreezeOp", "FshlOp", "FshrOp", "FunctionType", "GEPNoWrapFlags", "GEPOp", "GetActiveLaneMaskOp", "GlobalCtorsOp",
    "GlobalDtorsOp", "GlobalOp", "ICmpOp", "ICmpPredicate", "IFuncOp", "IndirectBrOp", "InlineAsmOp", "InsertElementOp",
    "InsertValueOp", "IntToPtrOp", "IntegerOverflowFlags", "IntegerOverflowFlagsAttr", "InvariantEndOp",
    "InvariantStartOp", "InvokeOp", "IsConstantOp", "IsFPClass", "LLVM", "LLVMFuncOp", "LShrOp", "LabelType",
    "LandingpadOp", "LaunderInvariantGroupOp", "LifetimeEndOp", "LifetimeStartOp", "Linkage", "LinkageAttr",
    "LinkerOptionsOp", "LlrintOp", "LlroundOp", "LoadExpOp", "LoadOp", "Log10Op", "Log2Op", "LogOp",
    "LoopAnnotationAttr", "LoopDistributeAttr", "LoopInterleaveAttr", "LoopLICMAttr", "LoopPeeledAttr",
    "LoopPipelineAttr", "LoopUnrollAndJamAttr", "LoopUnrollAttr", "LoopUnswitchAttr", "LoopVectorizeAttr", "LrintOp",
    "LroundOp", "MMRATagAttr", "MaskedLoadOp", "MaskedStoreOp", "MatrixColumnMajorLoadOp", "MatrixColumnMajorStoreOp",
    "MatrixMultiplyOp", "MatrixTransposeOp", "MaxNumOp", "MaximumOp", "MemcpyInlineOp", "MemcpyOp", "MemmoveOp",
    "MemoryEffectsAttr", "MemsetInlineOp", "MemsetOp", "MetadataType", "MinNumOp", "MinimumOp", "ModFlagBehavior",
    "ModRefInfo", "ModuleFlagAttr", "ModuleFlagCGProfileEntryAttr", "ModuleFlagProfileSummaryAttr",
    "ModuleFlagProfileSummaryDetailedAttr", "ModuleFlagsOp", "MulOp", "NearbyintOp", "NoAliasScopeDeclOp",
    "NoneTokenOp", "OrOp", "PPCFP128Type", "PointerType", "PoisonAttr", "PoisonOp", "PowIOp", "PowOp", "Prefetch",
    "ProfileSummaryFormatKind", "PtrAnnotation", "PtrMaskOp", "PtrToIntOp", "ResumeOp", "ReturnOp", "RintOp",
    "RoundEvenOp", "RoundOp", "RoundingMode", "SAddSat", "SAddWithOverflowOp", "SCmpOp", "SDivOp", "SExtOp", "SIToFPOp",
    "SMaxOp", "SMinOp", "SMulWithOverflowOp", "SRemOp", "SSACopyOp", "SSHLSat", "SSubSat", "SSubWithOverflowOp",
    "SelectOp", "ShlOp", "ShuffleVectorOp", "SinOp", "SincosOp", "SinhOp", "SqrtOp", "StackRestoreOp", "StackSaveOp",
    "StepVectorOp", "StoreOp", "StripInvariantGroupOp", "StructType", "SubOp", "SwitchOp", "TBAAMemberAttr",
    "TBAARootAttr", "TBAATagAttr", "TBAATypeDescriptorAttr", "TailCallKind", "TailCallKindAttr", "TanOp", "TanhOp",
    "TargetAttr", "TargetExtType", "TargetFeaturesAttr", "ThreadlocalAddressOp", "TokenType", "Trap", "TruncOp",
    "UAddSat", "UAddWithOverflowOp", "UBSanTrap", "UCmpOp", "UDivOp", "UIToFPOp", "UMaxOp", "UMinOp",
    "UMulWithOverflowOp", "URemOp", "USHLSat", "USubSat", "USubWithOverflowOp", "UWTableKind", "UWTableKindAttr",
    "UndefAttr", "UndefOp", "UnnamedAddr", "UnreachableOp", "VPAShrOp", "VPAddOp", "VPAndOp", "VPFAddOp", "VPFDivOp",
    "VPFMulAddOp", "VPFMulOp", "VPFNegOp", "VPFPExtOp", "VPFPToSIOp", "VPFPToUIOp", "VPFPTruncOp", "VPFRemOp",
    "VPFSubOp", "VPFmaOp", "VPIntToPtrOp", "VPLShrOp", "VPLoadOp", "VPMergeMinOp", "VPMulOp", "VPOrOp", "VPPtrToIntOp",
    "VPReduceAddOp", "VPReduceAndOp", "VPReduceFAddOp", "VPReduceFMaxOp", "VPReduceFMinOp", "VPReduceFMulOp",
    "VPReduceMulOp", "VPReduceOrOp", "VPReduceSMaxOp", "VPReduceSMinOp", "VPReduceUMaxOp", "VPReduceUMinOp",
    "VPReduceXorOp", "VPSDivOp", "VPSExtOp", "VPSIToFPOp", "VPSMaxOp", "VPSMinOp", "VPSRemOp", "VPSelectMinOp",
    "VPShlOp", "VPStoreOp", "VPStridedLoadOp", "VPStridedStoreOp", "VPSubOp", "VPTruncOp", "VPUDivOp", "VPUIToFPOp",
    "VPUMaxOp", "VPUMinOp", "VPURemOp", "VPXorOp", "VPZExtOp", "VScaleRangeAttr", "VaArgOp", "VaCopyOp", "VaEndOp",
    "VaStartOp", "VarAnnotation", "VecTypeHintAttr", "Visibility", "VoidType", "WorkgroupAttributionAttr", "X86AMXType",
    "XOrOp", "ZExtOp", "ZeroAttr", "ZeroOp", "is_compatible_type", "masked_compressstore", "masked_expandload",
    "masked_gather", "masked_scatter", "type_at", "vector_deinterleave2", "vector_extract", "vector_insert",
    "vector_interleave2", "vector_reduce_add", "vector_reduce_and", "vector_reduce_fadd", "vector_reduce_fmax",
    "vector_reduce_fmaximum", "vector_reduce_fmin", "vector_reduce_fminimum", "vector_reduce_fmul", "vector_reduce_mul",
    "vector_reduce_or", "vector_reduce_smax", "vector_reduce_smin", "vector_reduce_umax", "vector_reduce_umin",
    "vector_reduce_xor", "vscale",
]  # fmt: skip
