"""Meshes, and the ops that state or change the sharding of a tensor."""

from typing import Annotated

from dialect_func import CallOp, FuncOp
from dialect_sdy.computations import NamedComputationOp
from dialect_sdy.dialect import Sdy
from dialect_sdy.meshes import MeshAttr
from dialect_sdy.shardings import TensorShardingAttr, check_sharding
from dialect_stablehlo.base import reported
from dialect_stablehlo.constants import TensorConstant
from dialect_stablehlo.shapes import require
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, EnumAttr, Operand, Result, Same
from dialecta.ir import Block, RankedTensorType, ShapedType, Type

_Value = Annotated[Type, Same("T")]
_Shaped = Annotated[ShapedType, Same("T")]
_Tensor = Annotated[RankedTensorType, Same("T")]
_TYPE = " attr-dict `:` type($result)"


class MeshOp(
    ext.Operation,
    dialect=Sdy,
    name="mesh",
    traits=[ext.Symbol, ext.HasParent("builtin.module")],
    format="$sym_name `=` $mesh attr-dict",
):
    """Gives a mesh a name."""

    sym_name: Attr[ext.SymbolNameAttr]
    mesh: Attr[MeshAttr]


class ConstantOp(TensorConstant, dialect=Sdy, name="constant"):
    """A tensor that is given in full."""


class _Sharded(ext.Operation, dialect=Sdy, format="$input $sharding" + _TYPE):
    input: Operand[_Value]
    sharding: Attr[TensorShardingAttr]
    result: Result[_Value] = ext.result(infer_type=True)

    @reported
    def verify_symbol_uses(self) -> None:
        check_sharding(self, self.sharding, self.result.type)


class ShardingConstraintOp(_Sharded, name="sharding_constraint"):
    """Says how a tensor must be sharded at this point."""


class ReshardOp(_Sharded, name="reshard", traits=[ext.Pure]):
    """Moves a tensor to another sharding."""


class ShardingGroupOp(
    ext.Operation,
    dialect=Sdy,
    name="sharding_group",
    format="$input `group_id` `` `=` `` $group_id attr-dict `:` type($input)",
):
    """Puts a tensor in a group whose members all get one sharding."""

    input: Operand[RankedTensorType]
    group_id: Attr[ext.I64Attr]


class PropagationDirection(ext.Enum, summary="propagation direction enum"):
    """The ways in which shardings may cross a `propagation_barrier`."""

    NONE = 0
    FORWARD = 1
    BACKWARD = 2
    BOTH = 3


class PropagationBarrierOp(
    ext.Operation,
    dialect=Sdy,
    name="propagation_barrier",
    traits=[ext.Pure],
    format="$input `allowed_direction` `` `=` `` $allowed_direction" + _TYPE,
):
    """Lets shardings pass in one direction, or in neither."""

    input: Operand[_Tensor]
    allowed_direction: EnumAttr[PropagationDirection]
    result: Result[_Tensor] = ext.result(infer_type=True)

    def verify_signature(self) -> None:
        if self.allowed_direction.value == PropagationDirection.BOTH:
            raise self.error("cannot specify `BOTH` as the direction.")


def _check_edge(op: ext.Operation, noun: str) -> None:
    (source,), name = op.operands, op.OPERATION_NAME
    require(
        ShapedType(source.type).has_static_shape,
        f"expected {name} to have a static-shaped result. type: '{source.type}'",
    )
    require(source.has_one_use, f"expected {noun} of {name} to have a single user")


class DataFlowEdgeOp(
    ext.Operation, dialect=Sdy, name="data_flow_edge", format="$input (`sharding` `` `=` `` $sharding^)?" + _TYPE
):
    """Holds the one sharding of all the values that control flow joins."""

    input: Operand[_Shaped]
    sharding: Attr[TensorShardingAttr | None] = ext.attribute(default=None)
    result: Result[_Shaped] = ext.result(infer_type=True)

    @reported
    def verify_symbol_uses(self) -> None:
        _check_edge(self, "input")
        source = self.input.owner
        require(
            isinstance(source, Block | NamedComputationOp) or not source.OPERATION_NAME.startswith("sdy."),
            "expected input of sdy.data_flow_edge to not be defined by an SdyDialect op "
            "(other than an sdy.named_computation).",
        )
        if self.sharding is not None:
            check_sharding(self, self.sharding, self.result.type)


class FuncDataFlowEdgeOp(ext.Operation, dialect=Sdy, name="func_data_flow_edge", format="$operand" + _TYPE):
    """Likewise, for a value that enters or leaves a function."""

    operand: Operand[_Shaped]
    result: Result[_Shaped] = ext.result(infer_type=True)

    @reported
    def verify_invariants(self) -> None:
        _check_edge(self, "operand")
        owner, expected = self.operand.owner, "expected operand of sdy.func_data_flow_edge to be"
        if isinstance(owner, Block):
            require(isinstance(owner.owner, FuncOp), f"{expected} a block argument of a func op.")
        else:
            require(isinstance(owner, CallOp), f"{expected} a result of call op.")
