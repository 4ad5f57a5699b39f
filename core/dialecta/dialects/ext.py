"""The language in which dialects are declared."""

from dialecta._declare.accessors import for_users as for_users
from dialecta._declare.common_constraints import (
    I1 as I1,
    I8 as I8,
    I16 as I16,
    I32 as I32,
    I64 as I64,
    AffineMapArrayAttr as AffineMapArrayAttr,
    BoolArrayAttr as BoolArrayAttr,
    DictArrayAttr as DictArrayAttr,
    F32Attr as F32Attr,
    F64Attr as F64Attr,
    FunctionTypeAttr as FunctionTypeAttr,
    I8Attr as I8Attr,
    I16Attr as I16Attr,
    I32ArrayAttr as I32ArrayAttr,
    I32Attr as I32Attr,
    I64ArrayAttr as I64ArrayAttr,
    I64Attr as I64Attr,
    IndexAttr as IndexAttr,
    StrArrayAttr as StrArrayAttr,
    SymbolNameAttr as SymbolNameAttr,
    TypeArrayAttr as TypeArrayAttr,
    TypedAttr as TypedAttr,
    any_complex as any_complex,
    any_float as any_float,
    any_integer as any_integer,
    any_type as any_type,
    array_of as array_of,
    at_least as at_least,
    bool_like as bool_like,
    float_like as float_like,
    index as index,
    instance_of as instance_of,
    like as like,
    memref_of as memref_of,
    ranked_tensor_of as ranked_tensor_of,
    scalar_attr as scalar_attr,
    shaped_of as shaped_of,
    signless as signless,
    signless_fixed_width_int_like as signless_fixed_width_int_like,
    signless_int as signless_int,
    signless_int_like as signless_int_like,
    signless_int_or_index as signless_int_or_index,
    tensor_of as tensor_of,
    type_attr_of as type_attr_of,
    vector_of as vector_of,
    with_i1_elements as with_i1_elements,
)
from dialecta._declare.constraints import Constraint as Constraint, Same as Same, Syntax as Syntax, TypeFrom as TypeFrom
from dialecta._declare.dialects import Dialect as Dialect
from dialecta._declare.effects import Effect as Effect, EffectKind as EffectKind
from dialecta._declare.enums import Enum as Enum, Flags as Flags
from dialecta._declare.exports import export as export
from dialecta._declare.extensions import Extension as Extension
from dialecta._declare.fields import (
    Attr as Attr,
    EnumAttr as EnumAttr,
    Operand as Operand,
    OperandGroups as OperandGroups,
    Operands as Operands,
    OptionalEnumAttr as OptionalEnumAttr,
    OptionalOperand as OptionalOperand,
    OptionalResult as OptionalResult,
    Result as Result,
    Results as Results,
    ValueLike as ValueLike,
    attribute as attribute,
    infer_result as infer_result,
    operand as operand,
    region as region,
    result as result,
)
from dialecta._declare.format_syntax import Directive as Directive
from dialecta._declare.functional import (
    function_builder as function_builder,
    op_builder as op_builder,
    results_or_op as results_or_op,
    value_builder as value_builder,
)
from dialecta._declare.hooks import once_per_outline as once_per_outline
from dialecta._declare.index_lists import (
    DynamicIndexList as DynamicIndexList,
    Index as Index,
    constant_index as constant_index,
    merge_indices as merge_indices,
    split_indices as split_indices,
    verify_index_list as verify_index_list,
)
from dialecta._declare.interfaces.base import Model as Model, OpInterface as OpInterface
from dialecta._declare.interfaces.branches import BranchOpInterface as BranchOpInterface
from dialecta._declare.interfaces.calls import (
    CallableOpInterface as CallableOpInterface,
    CallOpInterface as CallOpInterface,
)
from dialecta._declare.interfaces.casts import CastOpInterface as CastOpInterface
from dialecta._declare.interfaces.control_flow import (
    Constants as Constants,
    Inlinable as Inlinable,
    LoopLikeOpInterface as LoopLikeOpInterface,
    RegionBranchOpInterface as RegionBranchOpInterface,
    RegionBranchTerminatorOpInterface as RegionBranchTerminatorOpInterface,
    RegionSuccessor as RegionSuccessor,
    operands_leaving as operands_leaving,
)
from dialecta._declare.interfaces.functions import (
    FunctionOpInterface as FunctionOpInterface,
    parse_function as parse_function,
    parse_function_body as parse_function_body,
    parse_signature as parse_signature,
    print_function as print_function,
    print_function_body as print_function_body,
    print_signature as print_signature,
)
from dialecta._declare.interfaces.memory_slots import (
    DestructurableAccessorOpInterface as DestructurableAccessorOpInterface,
    DestructurableAllocationOpInterface as DestructurableAllocationOpInterface,
    MemorySlot as MemorySlot,
    PromotableAllocationOpInterface as PromotableAllocationOpInterface,
    PromotableMemOpInterface as PromotableMemOpInterface,
)
from dialecta._declare.interfaces.runtime_checks import (
    RuntimeChecks as RuntimeChecks,
    RuntimeVerifiableOpInterface as RuntimeVerifiableOpInterface,
)
from dialecta._declare.operations import Folded as Folded, Operation as Operation
from dialecta._declare.parameters import SelfType as SelfType
from dialecta._declare.parametric import Attribute as Attribute, Type as Type
from dialecta._declare.traits import (
    AffineScope as AffineScope,
    AlwaysSpeculatable as AlwaysSpeculatable,
    AttrSizedOperandSegments as AttrSizedOperandSegments,
    AttrSizedResultSegments as AttrSizedResultSegments,
    AutomaticAllocationScope as AutomaticAllocationScope,
    Commutative as Commutative,
    ConstantLike as ConstantLike,
    Elementwise as Elementwise,
    GraphRegions as GraphRegions,
    HasEffects as HasEffects,
    HasParent as HasParent,
    Idempotent as Idempotent,
    ImplicitTerminator as ImplicitTerminator,
    Involution as Involution,
    IsolatedFromAbove as IsolatedFromAbove,
    IsSymbolTable as IsSymbolTable,
    IsTerminator as IsTerminator,
    NoMemoryEffect as NoMemoryEffect,
    NoRegionArguments as NoRegionArguments,
    NoTerminator as NoTerminator,
    OpTrait as OpTrait,
    Pure as Pure,
    RecursivelySpeculatable as RecursivelySpeculatable,
    RecursiveMemoryEffects as RecursiveMemoryEffects,
    ReturnLike as ReturnLike,
    SameOperandsAndResultElementType as SameOperandsAndResultElementType,
    SameOperandsAndResultShape as SameOperandsAndResultShape,
    SameTypeOperands as SameTypeOperands,
    SameVariadicOperandSize as SameVariadicOperandSize,
    SameVariadicResultSize as SameVariadicResultSize,
    SingleBlock as SingleBlock,
    Symbol as Symbol,
)
from dialecta._ir.ambient import verification_memo as verification_memo
from dialecta._ir.operation import Where as Where
from dialecta._ir.region import Region as Region
from dialecta._ir.uniqued import memoized as memoized
from dialecta._ir.values import as_value as as_value, as_values as as_values
from dialecta._ir.views import register_dialect as register_dialect, register_operation as register_operation
from dialecta._rewrite.patterns import Rewritten as Rewritten, pattern as pattern
from dialecta._support.diagnostics import DeclarationError as DeclarationError
from dialecta._support.integers import (
    divide_toward_zero as divide_toward_zero,
    to_decimal as to_decimal,
    to_signed as to_signed,
    to_unsigned as to_unsigned,
)
from dialecta._syntax.attribute_parser import AttributeParser as AttributeParser
from dialecta._syntax.attribute_printer import AttributePrinter as AttributePrinter
from dialecta._syntax.op_parser import Argument as Argument, OpParser as OpParser
from dialecta._syntax.op_printer import OpPrinter as OpPrinter
from dialecta._syntax.read_operations import OperationState as OperationState
from dialecta._syntax.scopes import UnresolvedOperand as UnresolvedOperand
