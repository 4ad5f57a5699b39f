"""The enumerations of the dialect."""

from dialecta.dialects import ext


class AsmDialect(ext.Enum, width=64, summary="ATT (0) or Intel (1) asm dialect"):
    """The syntax of inline assembly."""

    AD_ATT = 0, "att"
    AD_Intel = 1, "intel"


class AtomicBinOp(ext.Enum, width=64, summary="llvm.atomicrmw binary operations"):
    """How `atomicrmw` combines the stored value with its operand."""

    xchg = 0
    add = 1
    sub = 2
    _and = 3
    nand = 4
    _or = 5
    _xor = 6
    max = 7
    min = 8
    umax = 9
    umin = 10
    fadd = 11
    fsub = 12
    fmax = 13
    fmin = 14
    uinc_wrap = 15
    udec_wrap = 16
    usub_cond = 17
    usub_sat = 18
    fmaximum = 19
    fminimum = 20


class AtomicOrdering(ext.Enum, width=64, summary="Atomic ordering for LLVM's memory model"):
    """How an atomic access is ordered with those of other threads."""

    not_atomic = 0
    unordered = 1
    monotonic = 2
    acquire = 4
    release = 5
    acq_rel = 6
    seq_cst = 7


class CConv(ext.Enum, width=64, summary="Calling Conventions"):
    """A calling convention."""

    C = 0, "ccc"
    Fast = 8, "fastcc"
    Cold = 9, "coldcc"
    GHC = 10, "cc_10"
    HiPE = 11, "cc_11"
    AnyReg = 13, "anyregcc"
    PreserveMost = 14, "preserve_mostcc"
    PreserveAll = 15, "preserve_allcc"
    Swift = 16, "swiftcc"
    CXX_FAST_TLS = 17, "cxx_fast_tlscc"
    Tail = 18, "tailcc"
    CFGuard_Check = 19, "cfguard_checkcc"
    SwiftTail = 20, "swifttailcc"
    X86_StdCall = 64, "x86_stdcallcc"
    X86_FastCall = 65, "x86_fastcallcc"
    ARM_APCS = 66, "arm_apcscc"
    ARM_AAPCS = 67, "arm_aapcscc"
    ARM_AAPCS_VFP = 68, "arm_aapcs_vfpcc"
    MSP430_INTR = 69, "msp430_intrcc"
    X86_ThisCall = 70, "x86_thiscallcc"
    PTX_Kernel = 71, "ptx_kernelcc"
    PTX_Device = 72, "ptx_devicecc"
    SPIR_FUNC = 75, "spir_funccc"
    SPIR_KERNEL = 76, "spir_kernelcc"
    Intel_OCL_BI = 77, "intel_ocl_bicc"
    X86_64_SysV = 78, "x86_64_sysvcc"
    Win64 = 79, "win64cc"
    X86_VectorCall = 80, "x86_vectorcallcc"
    DUMMY_HHVM = 81, "hhvmcc"
    DUMMY_HHVM_C = 82, "hhvm_ccc"
    X86_INTR = 83, "x86_intrcc"
    AVR_INTR = 84, "avr_intrcc"
    AVR_SIGNAL = 85, "avr_signalcc"
    AVR_BUILTIN = 86, "avr_builtincc"
    AMDGPU_VS = 87, "amdgpu_vscc"
    AMDGPU_GS = 88, "amdgpu_gscc"
    AMDGPU_PS = 89, "amdgpu_pscc"
    AMDGPU_CS = 90, "amdgpu_cscc"
    AMDGPU_KERNEL = 91, "amdgpu_kernelcc"
    X86_RegCall = 92, "x86_regcallcc"
    AMDGPU_HS = 93, "amdgpu_hscc"
    MSP430_BUILTIN = 94, "msp430_builtincc"
    AMDGPU_LS = 95, "amdgpu_lscc"
    AMDGPU_ES = 96, "amdgpu_escc"
    AArch64_VectorCall = 97, "aarch64_vectorcallcc"
    AArch64_SVE_VectorCall = 98, "aarch64_sve_vectorcallcc"
    WASM_EmscriptenInvoke = 99, "wasm_emscripten_invokecc"
    AMDGPU_Gfx = 100, "amdgpu_gfxcc"
    M68k_INTR = 101, "m68k_intrcc"


class TailCallKind(ext.Enum, width=64, summary="Tail Call Kind"):
    """Whether a call may, must or must not be a tail call."""

    None_ = 0, "none"
    Tail = 1, "tail"
    MustTail = 2, "musttail"
    NoTail = 3, "notail"


class ICmpPredicate(ext.Enum, width=64, summary="llvm.icmp comparison predicate"):
    """A comparison of integers or pointers, read as signed or unsigned."""

    eq = 0
    ne = 1
    slt = 2
    sle = 3
    sgt = 4
    sge = 5
    ult = 6
    ule = 7
    ugt = 8
    uge = 9


class FCmpPredicate(ext.Enum, width=64, summary="llvm.fcmp comparison predicate"):
    """A comparison of floats. With a NaN, an ordered one is false and an unordered one true."""

    _false = 0
    oeq = 1
    ogt = 2
    oge = 3
    olt = 4
    ole = 5
    one = 6
    ord = 7
    ueq = 8
    ugt = 9
    uge = 10
    ult = 11
    ule = 12
    une = 13
    uno = 14
    _true = 15


class Linkage(ext.Enum, width=64, summary="LLVM linkage types"):
    """How the linker treats a symbol."""

    External = 0, "external"
    AvailableExternally = 1, "available_externally"
    Linkonce = 2, "linkonce"
    LinkonceODR = 3, "linkonce_odr"
    Weak = 4, "weak"
    WeakODR = 5, "weak_odr"
    Appending = 6, "appending"
    Internal = 7, "internal"
    Private = 8, "private"
    ExternWeak = 9, "extern_weak"
    Common = 10, "common"


class Comdat(ext.Enum, width=64, summary="LLVM Comdat Types"):
    """How the linker chooses among sections with one key."""

    Any = 0, "any"
    ExactMatch = 1, "exactmatch"
    Largest = 2, "largest"
    NoDeduplicate = 3, "nodeduplicate"
    SameSize = 4, "samesize"


class UnnamedAddr(ext.Enum, width=64, summary="LLVM GlobalValue UnnamedAddr"):
    """Where a global's address does not matter, so that equal globals can be merged."""

    None_ = 0, ""
    Local = 1, "local_unnamed_addr"
    Global = 2, "unnamed_addr"


class Visibility(ext.Enum, width=64, summary="LLVM GlobalValue Visibility"):
    """Whether other shared objects can see or override a symbol."""

    Default = 0, ""
    Hidden = 1, "hidden"
    Protected = 2, "protected"


class ModRefInfo(ext.Enum, width=64, summary="LLVM ModRefInfo"):
    """Whether a function may read or write some kind of memory."""

    NoModRef = 0, "none"
    Ref = 1, "read"
    Mod = 2, "write"
    ModRef = 3, "readwrite"


class FramePointerKind(ext.Enum, width=64, summary="LLVM FramePointerKind"):
    """Which functions keep a frame pointer."""

    None_ = 0, "none"
    NonLeaf = 1, "non-leaf"
    All = 2, "all"
    Reserved = 3, "reserved"
    NonLeafNoReserve = 4, "non-leaf-no-reserve"


class RoundingMode(ext.Enum, width=64, summary="LLVM Rounding Mode"):
    """How a constrained intrinsic rounds."""

    TowardZero = 0, "towardzero"
    NearestTiesToEven = 1, "tonearest"
    TowardPositive = 2, "upward"
    TowardNegative = 3, "downward"
    NearestTiesToAway = 4, "tonearestaway"
    Dynamic = 7, "dynamic"


class FPExceptionBehavior(ext.Enum, width=64, summary="LLVM Exception Behavior"):
    """Whether a constrained intrinsic must keep its floating-point exceptions."""

    Ignore = 0, "ignore"
    MayTrap = 1, "maytrap"
    Strict = 2, "strict"


class ModFlagBehavior(ext.Enum, width=64, summary="LLVM Module Flag Behavior"):
    """How a module flag is merged when modules are linked."""

    Error = 1, "error"
    Warning = 2, "warning"
    Require = 3, "require"
    Override = 4, "override"
    Append = 5, "append"
    AppendUnique = 6, "append_unique"
    Max = 7, "max"
    Min = 8, "min"


class ProfileSummaryFormatKind(ext.Enum, width=64, summary="LLVM ProfileSummary format kinds"):
    """How a profile was gathered."""

    SampleProfile = 0
    InstrProf = 1
    CSInstrProf = 2


class UWTableKind(ext.Enum, width=64, summary="LLVM Unwind Behavior"):
    """Which unwind table a function gets."""

    None_ = 0, "none"
    Sync = 1, "sync"
    Async = 2, "async"


class DIEmissionKind(ext.Enum, width=64, summary="LLVM debug emission kind"):
    """How much debug information a compile unit emits."""

    None_ = 0
    Full = 1
    LineTablesOnly = 2
    DebugDirectivesOnly = 3


class DINameTableKind(ext.Enum, width=64, summary="LLVM debug name table kind"):
    """Which index of names a compile unit emits."""

    Default = 0
    GNU = 1
    None_ = 2
    Apple = 3


class IntegerOverflowFlags(ext.Flags, separator=", ", summary="LLVM integer overflow flags"):
    """Makes the result poison on signed (`nsw`) or unsigned (`nuw`) overflow."""

    none = 0
    nsw = 1
    nuw = 2


class FastmathFlags(ext.Flags, separator=", ", summary="LLVM fastmath flags"):
    """What LLVM may assume of a float op, or change in its result."""

    none = 0
    nnan = 1
    ninf = 2
    nsz = 4
    arcp = 8
    contract = 16
    afn = 32
    reassoc = 64
    fast = 127


class GEPNoWrapFlags(ext.Flags, summary="LLVM::GEPNoWrapFlags"):
    """What `getelementptr` promises of its address arithmetic."""

    none = 0
    inbounds_flag = 1
    nusw = 2
    nuw = 4
    inbounds = 3


class DIFlags(ext.Flags, summary="LLVM DI flags"):
    """Properties of an entity in debug information."""

    Zero = 0
    Private = 1
    Protected = 2
    Public = 3
    Bit0 = 1
    Bit1 = 2
    FwdDecl = 1 << 2
    AppleBlock = 1 << 3
    ReservedBit4 = 1 << 4
    Virtual = 1 << 5
    Artificial = 1 << 6
    Explicit = 1 << 7
    Prototyped = 1 << 8
    ObjcClassComplete = 1 << 9
    ObjectPointer = 1 << 10
    Vector = 1 << 11
    StaticMember = 1 << 12
    LValueReference = 1 << 13
    RValueReference = 1 << 14
    ExportSymbols = 1 << 15
    SingleInheritance = 1 << 16
    MultipleInheritance = 1 << 16
    VirtualInheritance = 1 << 16
    IntroducedVirtual = 1 << 18
    BitField = 1 << 19
    NoReturn = 1 << 20
    TypePassByValue = 1 << 22
    TypePassByReference = 1 << 23
    EnumClass = 1 << 24
    Thunk = 1 << 25
    NonTrivial = 1 << 26
    BigEndian = 1 << 27
    LittleEndian = 1 << 28
    AllCallsDescribed = 1 << 29


class DISubprogramFlags(ext.Flags, summary="LLVM DISubprogram flags"):
    """Properties of a function in debug information."""

    Virtual = 1 << 0
    PureVirtual = 1 << 1
    LocalToUnit = 1 << 2
    Definition = 1 << 3
    Optimized = 1 << 4
    Pure = 1 << 5
    Elemental = 1 << 6
    Recursive = 1 << 7
    MainSubprogram = 1 << 8
    Deleted = 1 << 9
    ObjCDirect = 1 << 11
