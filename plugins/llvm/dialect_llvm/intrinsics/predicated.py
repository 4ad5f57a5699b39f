"""Intrinsics on the lanes of a vector that are set in `mask` and come before `evl`."""

from dialect_llvm.constraints import (
    Compatible,
    Float,
    FloatVector,
    Int,
    IntVector,
    Mask,
    Pointer,
    PointerVector,
    Vector,
)
from dialect_llvm.intrinsics.base import Intrinsic
from dialecta.dialects import ext
from dialecta.dialects.ext import I32, Operand, Result


class Computation(Intrinsic, traits=[ext.Pure]):
    res: Result[Compatible]


class IntBinaryLanes(Computation):
    """A function of two integers, on each active lane."""

    lhs: Operand[IntVector]
    rhs: Operand[IntVector]
    mask: Operand[Mask]
    evl: Operand[I32]


class IntDivisionLanes(IntBinaryLanes):
    """Division of two integers, on each active lane."""

    def is_speculatable(self) -> bool:
        return False


VPAddOp = IntBinaryLanes.member("VPAddOp", "vp.add")
VPSubOp = IntBinaryLanes.member("VPSubOp", "vp.sub")
VPMulOp = IntBinaryLanes.member("VPMulOp", "vp.mul")
VPSDivOp = IntDivisionLanes.member("VPSDivOp", "vp.sdiv")
VPUDivOp = IntDivisionLanes.member("VPUDivOp", "vp.udiv")
VPSRemOp = IntDivisionLanes.member("VPSRemOp", "vp.srem")
VPURemOp = IntDivisionLanes.member("VPURemOp", "vp.urem")
VPAShrOp = IntBinaryLanes.member("VPAShrOp", "vp.ashr")
VPLShrOp = IntBinaryLanes.member("VPLShrOp", "vp.lshr")
VPShlOp = IntBinaryLanes.member("VPShlOp", "vp.shl")
VPOrOp = IntBinaryLanes.member("VPOrOp", "vp.or")
VPAndOp = IntBinaryLanes.member("VPAndOp", "vp.and")
VPXorOp = IntBinaryLanes.member("VPXorOp", "vp.xor")
VPSMaxOp = IntBinaryLanes.member("VPSMaxOp", "vp.smax")
VPSMinOp = IntBinaryLanes.member("VPSMinOp", "vp.smin")
VPUMaxOp = IntBinaryLanes.member("VPUMaxOp", "vp.umax")
VPUMinOp = IntBinaryLanes.member("VPUMinOp", "vp.umin")


class FloatBinaryLanes(Computation):
    """A function of two floats, on each active lane."""

    lhs: Operand[FloatVector]
    rhs: Operand[FloatVector]
    mask: Operand[Mask]
    evl: Operand[I32]


VPFAddOp = FloatBinaryLanes.member("VPFAddOp", "vp.fadd")
VPFSubOp = FloatBinaryLanes.member("VPFSubOp", "vp.fsub")
VPFMulOp = FloatBinaryLanes.member("VPFMulOp", "vp.fmul")
VPFDivOp = FloatBinaryLanes.member("VPFDivOp", "vp.fdiv")
VPFRemOp = FloatBinaryLanes.member("VPFRemOp", "vp.frem")


class FloatUnaryLanes(Computation):
    """A function of one float, on each active lane."""

    op: Operand[FloatVector]
    mask: Operand[Mask]
    evl: Operand[I32]


VPFNegOp = FloatUnaryLanes.member("VPFNegOp", "vp.fneg")


class FloatTernaryLanes(Computation):
    """op1 * op2 + op3, on each active lane."""

    op1: Operand[FloatVector]
    op2: Operand[FloatVector]
    op3: Operand[FloatVector]
    mask: Operand[Mask]
    evl: Operand[I32]


VPFMulAddOp = FloatTernaryLanes.member("VPFMulAddOp", "vp.fmuladd")
VPFmaOp = FloatTernaryLanes.member("VPFmaOp", "vp.fma")


class IntLaneReduction(Computation):
    """Combines the active integers."""

    satrt_value: Operand[Int]
    val: Operand[IntVector]
    mask: Operand[Mask]
    evl: Operand[I32]


VPReduceAddOp = IntLaneReduction.member("VPReduceAddOp", "vp.reduce.add")
VPReduceMulOp = IntLaneReduction.member("VPReduceMulOp", "vp.reduce.mul")
VPReduceAndOp = IntLaneReduction.member("VPReduceAndOp", "vp.reduce.and")
VPReduceOrOp = IntLaneReduction.member("VPReduceOrOp", "vp.reduce.or")
VPReduceXorOp = IntLaneReduction.member("VPReduceXorOp", "vp.reduce.xor")
VPReduceSMaxOp = IntLaneReduction.member("VPReduceSMaxOp", "vp.reduce.smax")
VPReduceSMinOp = IntLaneReduction.member("VPReduceSMinOp", "vp.reduce.smin")
VPReduceUMaxOp = IntLaneReduction.member("VPReduceUMaxOp", "vp.reduce.umax")
VPReduceUMinOp = IntLaneReduction.member("VPReduceUMinOp", "vp.reduce.umin")


class FloatLaneReduction(Computation):
    """Combines the active floats."""

    satrt_value: Operand[Float]
    val: Operand[FloatVector]
    mask: Operand[Mask]
    evl: Operand[I32]


VPReduceFAddOp = FloatLaneReduction.member("VPReduceFAddOp", "vp.reduce.fadd")
VPReduceFMulOp = FloatLaneReduction.member("VPReduceFMulOp", "vp.reduce.fmul")
VPReduceFMaxOp = FloatLaneReduction.member("VPReduceFMaxOp", "vp.reduce.fmax")
VPReduceFMinOp = FloatLaneReduction.member("VPReduceFMinOp", "vp.reduce.fmin")


class Choice(Computation):
    """Takes each lane from one of two vectors."""

    cond: Operand[Mask]
    true_val: Operand[Vector]
    false_val: Operand[Vector]
    evl: Operand[I32]


VPSelectMinOp = Choice.member("VPSelectMinOp", "vp.select")
VPMergeMinOp = Choice.member("VPMergeMinOp", "vp.merge")


class IntLaneCast(Computation):
    """Converts each active integer."""

    src: Operand[IntVector]
    mask: Operand[Mask]
    evl: Operand[I32]


VPTruncOp = IntLaneCast.member("VPTruncOp", "vp.trunc")
VPZExtOp = IntLaneCast.member("VPZExtOp", "vp.zext")
VPSExtOp = IntLaneCast.member("VPSExtOp", "vp.sext")
VPUIToFPOp = IntLaneCast.member("VPUIToFPOp", "vp.uitofp")
VPSIToFPOp = IntLaneCast.member("VPSIToFPOp", "vp.sitofp")
VPIntToPtrOp = IntLaneCast.member("VPIntToPtrOp", "vp.inttoptr")


class FloatLaneCast(Computation):
    """Converts each active float."""

    src: Operand[FloatVector]
    mask: Operand[Mask]
    evl: Operand[I32]


VPFPTruncOp = FloatLaneCast.member("VPFPTruncOp", "vp.fptrunc")
VPFPExtOp = FloatLaneCast.member("VPFPExtOp", "vp.fpext")
VPFPToUIOp = FloatLaneCast.member("VPFPToUIOp", "vp.fptoui")
VPFPToSIOp = FloatLaneCast.member("VPFPToSIOp", "vp.fptosi")


class PointerLaneCast(Computation):
    """Converts each active pointer."""

    src: Operand[PointerVector]
    mask: Operand[Mask]
    evl: Operand[I32]


VPPtrToIntOp = PointerLaneCast.member("VPPtrToIntOp", "vp.ptrtoint")


class VPLoadOp(Intrinsic, name="intr.vp.load"):
    """Reads the active lanes."""

    res: Result[Compatible]
    ptr: Operand[Pointer]
    mask: Operand[Mask]
    evl: Operand[I32]


class VPStoreOp(Intrinsic, name="intr.vp.store"):
    """Writes the active lanes."""

    val: Operand[Vector]
    ptr: Operand[Pointer]
    mask: Operand[Mask]
    evl: Operand[I32]


class VPStridedLoadOp(Intrinsic, name="intr.experimental.vp.strided.load"):
    """Reads the active lanes, `stride` bytes apart."""

    res: Result[Compatible]
    ptr: Operand[Pointer]
    stride: Operand[Int]
    mask: Operand[Mask]
    evl: Operand[I32]


class VPStridedStoreOp(Intrinsic, name="intr.experimental.vp.strided.store"):
    """Writes the active lanes, `stride` bytes apart."""

    val: Operand[Vector]
    ptr: Operand[Pointer]
    stride: Operand[Int]
    mask: Operand[Mask]
    evl: Operand[I32]
