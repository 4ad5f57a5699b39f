"""The names that a definition uses."""

from dialect_linalg.enums import BinaryFn as BinaryFn, TernaryFn as TernaryFn, TypeFn as TypeFn, UnaryFn as UnaryFn
from dialect_linalg.opdsl.definitions import (
    Canonicalizer as Canonicalizer,
    ContractionOpInterface as ContractionOpInterface,
    ConvolutionOpInterface as ConvolutionOpInterface,
    FillOpInterface as FillOpInterface,
    IndexAttrDef as IndexAttrDef,
    LinalgOpDef as LinalgOpDef,
    OpDefinitionDef as OpDefinitionDef,
    OpInterfaceDef as OpInterfaceDef,
    ScalarDef as ScalarDef,
    TensorDef as TensorDef,
    TensorUse as TensorUse,
    current_op_def as current_op_def,
    defines as defines,
    domain as domain,
    implements as implements,
)
from dialect_linalg.opdsl.emission import (
    DefinedOpCallable as DefinedOpCallable,
    linalg_structured_op as linalg_structured_op,
)
from dialect_linalg.opdsl.expressions import (
    BinaryFnAttrDef as BinaryFnAttrDef,
    ReduceFn as ReduceFn,
    ReduceFnType as ReduceFnType,
    TensorExpression as TensorExpression,
    TensorFn as TensorFn,
    TensorReduceFn as TensorReduceFn,
    TernaryFnAttrDef as TernaryFnAttrDef,
    TypeFnAttrDef as TypeFnAttrDef,
    UnaryFnAttrDef as UnaryFnAttrDef,
    const as const,
    index as index,
)
from dialect_linalg.opdsl.indices import (
    F32 as F32,
    F64 as F64,
    I32 as I32,
    I64 as I64,
    T1 as T1,
    T2 as T2,
    TV as TV,
    AffineExprDef as AffineExprDef,
    D as D,
    DimDef as DimDef,
    S as S,
    SymbolDef as SymbolDef,
    T as T,
    TypeVar as TypeVar,
    U as U,
    V as V,
)
from dialecta import ir
from dialecta.dialects.ext import export
from dialecta.dialects.linalg.opdsl.lang.emitter import LinalgOpConfig as LinalgOpConfig

export(
    __name__,
    "dialect_linalg.opdsl",
    [name for name in dir() if name[0] != "_" and name not in ("emitter", "export")],
    also=[ir],
)
