"""The IR, with the API of upstream's `mlir.ir`."""

import collections.abc as _abc
import typing as _typing

from dialecta._declare.effects import MemoryEffectsOpInterface as MemoryEffectsOpInterface
from dialecta._declare.traits import IsTerminatorTrait as IsTerminatorTrait, NoTerminatorTrait as NoTerminatorTrait
from dialecta._ir.affine import (
    AffineAddExpr as AffineAddExpr,
    AffineBinaryExpr as AffineBinaryExpr,
    AffineCeilDivExpr as AffineCeilDivExpr,
    AffineConstantExpr as AffineConstantExpr,
    AffineDimExpr as AffineDimExpr,
    AffineExpr as AffineExpr,
    AffineFloorDivExpr as AffineFloorDivExpr,
    AffineModExpr as AffineModExpr,
    AffineMulExpr as AffineMulExpr,
    AffineSymbolExpr as AffineSymbolExpr,
)
from dialecta._ir.affine_map import (
    AffineMap as AffineMap,
    AffineMapAttr as AffineMapAttr,
    IntegerSet as IntegerSet,
    IntegerSetAttr as IntegerSetAttr,
    IntegerSetConstraint as IntegerSetConstraint,
)
from dialecta._ir.attribute_builders import (
    AttrBuilder as AttrBuilder,
    register_attribute_builder as register_attribute_builder,
)
from dialecta._ir.attributes import (
    ArrayAttr as ArrayAttr,
    Attribute as Attribute,
    BoolAttr as BoolAttr,
    DictAttr as DictAttr,
    DistinctAttr as DistinctAttr,
    FlatSymbolRefAttr as FlatSymbolRefAttr,
    FloatAttr as FloatAttr,
    IntegerAttr as IntegerAttr,
    NamedAttribute as NamedAttribute,
    OpaqueAttr as OpaqueAttr,
    StringAttr as StringAttr,
    SymbolRefAttr as SymbolRefAttr,
    TypeAttr as TypeAttr,
    UnitAttr as UnitAttr,
)
from dialecta._ir.block import Block as Block
from dialecta._ir.casters import (
    TypeID as TypeID,
    register_type_caster as register_type_caster,
    register_value_caster as register_value_caster,
)
from dialecta._ir.clone import IRMapping as IRMapping, clone_region as clone_region
from dialecta._ir.context import Context as Context, DiagnosticHandler as DiagnosticHandler, ThreadPool as ThreadPool
from dialecta._ir.defaults import (
    append_load_on_create_dialect as append_load_on_create_dialect,
    get_dialect_registry as get_dialect_registry,
    get_load_on_create_dialects as get_load_on_create_dialects,
)
from dialecta._ir.dense_arrays import (
    DenseArrayAttr as DenseArrayAttr,
    DenseBoolArrayAttr as DenseBoolArrayAttr,
    DenseF32ArrayAttr as DenseF32ArrayAttr,
    DenseF64ArrayAttr as DenseF64ArrayAttr,
    DenseI8ArrayAttr as DenseI8ArrayAttr,
    DenseI16ArrayAttr as DenseI16ArrayAttr,
    DenseI32ArrayAttr as DenseI32ArrayAttr,
    DenseI64ArrayAttr as DenseI64ArrayAttr,
)
from dialecta._ir.dialect import Dialect as Dialect, DialectDescriptor as DialectDescriptor, Dialects as Dialects
from dialecta._ir.elements import (
    DenseElementsAttr as DenseElementsAttr,
    DenseFPElementsAttr as DenseFPElementsAttr,
    DenseIntElementsAttr as DenseIntElementsAttr,
    DenseResourceElementsAttr as DenseResourceElementsAttr,
    DenseStringElementsAttr as DenseStringElementsAttr,
    ElementsAttr as ElementsAttr,
    SparseElementsAttr as SparseElementsAttr,
)
from dialecta._ir.insertion import InsertionPoint as InsertionPoint
from dialecta._ir.late import late as _late
from dialecta._ir.lists import (
    BlockArgumentList as BlockArgumentList,
    OpAttributeMap as OpAttributeMap,
    OperationList as OperationList,
    OpResultList as OpResultList,
    OpSuccessors as OpSuccessors,
)
from dialecta._ir.locations import (
    CallSiteLoc as CallSiteLoc,
    FileLineColLoc as FileLineColLoc,
    FusedLoc as FusedLoc,
    Location as Location,
    LocationAttr as LocationAttr,
    NameLoc as NameLoc,
    UnknownLoc as UnknownLoc,
)
from dialecta._ir.module import Module as Module
from dialecta._ir.operands import OpOperandList as OpOperandList
from dialecta._ir.operation import Operation as Operation
from dialecta._ir.queries import (
    InferShapedTypeOpInterface as InferShapedTypeOpInterface,
    InferTypeOpInterface as InferTypeOpInterface,
    ShapedTypeComponents as ShapedTypeComponents,
    get_ops_of_type as get_ops_of_type,
    get_parent_of_type as get_parent_of_type,
)
from dialecta._ir.region import BlockList as BlockList, Region as Region
from dialecta._ir.registry import DialectRegistry as DialectRegistry
from dialecta._ir.shaped import (
    DYNAMIC as DYNAMIC,
    BaseMemRefType as BaseMemRefType,
    MemRefType as MemRefType,
    RankedTensorType as RankedTensorType,
    ShapedType as ShapedType,
    StridedLayoutAttr as StridedLayoutAttr,
    TensorType as TensorType,
    UnrankedMemRefType as UnrankedMemRefType,
    UnrankedTensorType as UnrankedTensorType,
    VectorType as VectorType,
    element_type_or_self as element_type_or_self,
    shapes_are_compatible as shapes_are_compatible,
    with_element_type as with_element_type,
)
from dialecta._ir.symbols import SymbolTable as SymbolTable
from dialecta._ir.tracebacks import (
    CurrentLocAction as CurrentLocAction,
    OnExplicitAction as OnExplicitAction,
    loc_tracebacks as loc_tracebacks,
)
from dialecta._ir.types import (
    BF16Type as BF16Type,
    ComplexType as ComplexType,
    F16Type as F16Type,
    F32Type as F32Type,
    F64Type as F64Type,
    F80Type as F80Type,
    F128Type as F128Type,
    Float4E2M1FNType as Float4E2M1FNType,
    Float6E2M3FNType as Float6E2M3FNType,
    Float6E3M2FNType as Float6E3M2FNType,
    Float8E3M4Type as Float8E3M4Type,
    Float8E4M3B11FNUZType as Float8E4M3B11FNUZType,
    Float8E4M3FNType as Float8E4M3FNType,
    Float8E4M3FNUZType as Float8E4M3FNUZType,
    Float8E4M3Type as Float8E4M3Type,
    Float8E5M2FNUZType as Float8E5M2FNUZType,
    Float8E5M2Type as Float8E5M2Type,
    Float8E8M0FNUType as Float8E8M0FNUType,
    FloatTF32Type as FloatTF32Type,
    FloatType as FloatType,
    FunctionType as FunctionType,
    IndexType as IndexType,
    IntegerType as IntegerType,
    NoneType as NoneType,
    OpaqueType as OpaqueType,
    TupleType as TupleType,
    Type as Type,
)
from dialecta._ir.values import (
    BlockArgument as BlockArgument,
    OpOperand as OpOperand,
    OpResult as OpResult,
    Value as Value,
)
from dialecta._ir.views import (
    OpView as OpView,
    register_dialect as register_dialect,
    register_operation as register_operation,
)
from dialecta._ir.walk import WalkOrder as WalkOrder, WalkResult as WalkResult
from dialecta._support.diagnostics import (
    Diagnostic as Diagnostic,
    DiagnosticError as DiagnosticError,
    DiagnosticInfo as DiagnosticInfo,
    DiagnosticSeverity as DiagnosticSeverity,
    MLIRError as MLIRError,
)
from dialecta._support.floats import FloatFormat as FloatFormat, Rounding as Rounding
from dialecta._syntax.writing import AsmState as AsmState

# Upstream has classes of its own for what are Python's containers here. Annotations and type tests name them.
AffineExprList = BlockPredecessors = BlockSuccessors = IntegerSetConstraintList = list
RegionSequence: _typing.Any = tuple
ArrayAttributeIterator = BlockIterator = OpOperandIterator = OperationIterator = RegionIterator = _abc.Iterator

if not _typing.TYPE_CHECKING:

    def __getattr__(name):
        """Upstream's private names, such as `_GlobalDebug`."""
        found = _late.private_ir_name(name) if name[:1] == "_" != name[1:2] else None
        if found is None:
            raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
        return found
