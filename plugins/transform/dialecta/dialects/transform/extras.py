"""Writing scripts as Python functions. Importing this registers the handle classes as value casters."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from typing import Any, Self

from dialecta import ir
from dialecta.dialects import transform
from dialecta.dialects.transform import AnyOpType, AnyParamType, AnyValueType, OperationType, ParamType
from dialecta.extras.meta import op_region_builder

__all__ = [
    "Handle",
    "OpHandle",
    "ParamHandle",
    "ValueHandle",
    "apply_patterns",
    "constant_param",
    "insert_transform_script",
    "named_sequence",
    "sequence",
]

_INTERFACES = ("LinalgOp", "TilingInterface", "LoopLikeInterface")


class Handle(ir.Value):
    """A handle that knows which one it was derived from."""

    def __init__(self, v: ir.Value, *, parent: Handle | None = None, children: Sequence[Handle] | None = None) -> None:
        super().__init__(v)
        self.parent, self.children = parent, list(children or ())
        if parent is not None:
            parent.children.append(self)


class OpHandle(Handle):
    """A handle to ops of the payload."""

    def get_result(self, indices: Sequence[int] = (0,)) -> ValueHandle:
        """A handle to the results of these ops at `indices`."""
        return ValueHandle(transform.GetResultOp(AnyValueType.get(), self, indices).result, parent=self)

    def match_ops(self, ops: str | int | type[ir.Operation] | Sequence[str | type[ir.Operation]]) -> OpHandle:
        """The ops inside these, by name, by class or by a `MatchInterfaceEnum`. It needs dialect-linalg."""
        result: ir.Type = AnyOpType.get()
        attributes: dict[str, ir.Attribute]
        if isinstance(ops, int) or ops in _INTERFACES:
            case = ops if isinstance(ops, int) else _INTERFACES.index(ops)
            attributes = {"interface": ir.IntegerAttr.get(ir.IntegerType.get_signless(32), case)}
        else:
            is_single = isinstance(ops, str | type)
            listed = [ops] if isinstance(ops, str | type) else ops
            names = [op if isinstance(op, str) else op.OPERATION_NAME for op in listed]
            attributes = {"ops": ir.ArrayAttr.get([ir.StringAttr.get(name) for name in names])}
            result = OperationType.get(names[0]) if is_single else result
        match = ir.Operation.create("transform.structured.match", [result], [self], attributes)
        return OpHandle(match.results[0], parent=self)

    def print(self, name: str | None = None) -> Self:
        """Prints these ops when the script runs, under the heading `name`."""
        transform.PrintOp(self, name)
        return self


class ParamHandle(Handle):
    """A handle to attributes that the script computes with."""


class ValueHandle(Handle):
    """A handle to values of the payload."""

    def get_defining_op(self) -> OpHandle:
        """A handle to the ops that define these values."""
        return OpHandle(transform.GetDefiningOp(AnyOpType.get(), self).result, parent=self)


for _type, _handle in (
    (AnyOpType, OpHandle),
    (OperationType, OpHandle),
    (AnyParamType, ParamHandle),
    (ParamType, ParamHandle),
    (AnyValueType, ValueHandle),
):
    ir.register_value_caster(_type.static_typeid)(_handle)


def constant_param(value: ir.Attribute | int) -> ParamHandle:
    """A parameter that holds this attribute. A number becomes an `i64`."""
    if isinstance(value, int):
        value = ir.IntegerAttr.get(ir.IntegerType.get_signless(64), value)
    is_integer = isinstance(value, ir.IntegerAttr) and isinstance(value.type, ir.IntegerType)
    return ParamHandle(
        transform.ParamConstantOp(ParamType.get(value.type) if is_integer else AnyParamType.get(), value).param
    )


def insert_transform_script(
    block_or_insertion_point: ir.Block | ir.InsertionPoint,
    script: Callable[[OpHandle], object],
    dump_script: bool = False,
) -> None:
    """Builds `@__transform_main` by calling `script` with the handle to the root of the payload."""
    where = block_or_insertion_point
    point = ir.InsertionPoint.at_block_begin(where) if isinstance(where, ir.Block) else where
    context = point.block.context
    with context, ir.Location.unknown(context):
        main = transform.NamedSequenceOp("__transform_main", [AnyOpType.get()], [], ip=point)
        with ir.InsertionPoint(main.body):
            script(OpHandle(main.bodyTarget))
            transform.YieldOp()
    if dump_script:
        print(main)


def _decorator(build_op: Callable[..., ir.Operation], *, yields: bool) -> Callable[..., Any]:
    """Makes `@name(arguments of the op)`, for a function that builds the op's body and returns what that yields."""

    def with_arguments(*arguments: Any, **keywords: Any) -> Callable[[Callable[..., Any]], Any]:
        """Decorates the function that builds the body of the op, which these arguments make."""

        def build(body: Callable[..., Any]) -> Any:
            op, count = build_op(*arguments, **keywords), len(inspect.signature(body).parameters)
            fill = op_region_builder(op, op.regions[0], transform.YieldOp if yields else None)
            return fill(body if op.regions[0].is_empty else lambda *handles: body(*handles[:count]))

        return build

    return with_arguments


def _sequence(*arguments: Any, **keywords: Any) -> ir.Operation:
    """Takes what `SequenceOp` does, or the op's fields. With those, the body's annotations give its arguments."""
    has_target = "target" in keywords or (len(arguments) > 0 and not isinstance(arguments[0], Sequence))
    generated: Any = transform.SequenceOp.__base__
    return (transform.SequenceOp if has_target else generated)(*arguments, **keywords)


sequence = _decorator(_sequence, yields=True)
named_sequence = _decorator(transform.NamedSequenceOp, yields=True)
apply_patterns = _decorator(transform.ApplyPatternsOp, yields=False)
