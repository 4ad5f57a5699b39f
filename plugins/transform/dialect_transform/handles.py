"""The types of handles. A handle stands for a list of payload ops, of payload values, or of parameters."""

from typing import Annotated, Any, ClassVar

from dialect_transform.dialect import Transform
from dialect_transform.failures import SilenceableFailure
from dialecta.dialects import ext
from dialecta.ir import (
    AffineMapAttr,
    Attribute,
    BlockArgument,
    IntegerAttr,
    IntegerType,
    Location,
    Operation,
    Type,
    TypeAttr,
    Value,
)

Payload = Operation | Value | Attribute


class HandleType(ext.Type, dialect=Transform):
    """The base of the types below, and of handle types in other dialects."""

    holds: ClassVar[type]
    """`Operation`, `Value` or `Attribute`."""

    def check_payload(self, item: Any, location: Location) -> None:
        """Raises `SilenceableFailure` if a handle of this type may not stand for `item`."""


class AnyOpType(HandleType, name="any_op"):
    """A handle to any ops."""

    holds = Operation


class OperationType(HandleType, name="op"):
    """A handle to ops of one name."""

    holds = Operation
    operation_name: str

    def check_payload(self, item: Operation, location: Location) -> None:
        if self.operation_name != item.OPERATION_NAME:
            names = f"{self.operation_name} vs {item.OPERATION_NAME}"
            problem = f"incompatible payload operation name expected {names} -> {describe_op(item)}"
            raise SilenceableFailure(location, problem).note("payload operation", item.location)


class AnyValueType(HandleType, name="any_value"):
    """A handle to any values."""

    holds = Value


class AnyParamType(HandleType, name="any_param"):
    """Parameters that are any attributes."""

    holds = Attribute


class ParamType(HandleType, name="param"):
    """Parameters that are integers of one type."""

    holds = Attribute
    type: Type

    def verify(self) -> None:
        if not isinstance(self.type, IntegerType) or self.type.width > 64:
            raise ValueError("only supports integer types with width <=64")

    def check_payload(self, item: Attribute, location: Location) -> None:
        if not isinstance(item, IntegerAttr):
            raise SilenceableFailure(location, f"expected parameter to be an integer attribute, got {item}")
        if item.type != self.type:
            raise SilenceableFailure(
                location,
                f"expected the type of the parameter attribute ('{item.type}') to match the parameter type "
                f"('{self.type}')",
            )


class AffineMapParamType(HandleType, name="affine_map"):
    """Parameters that are affine maps."""

    holds = Attribute

    def check_payload(self, item: Attribute, location: Location) -> None:
        if not isinstance(item, AffineMapAttr):
            raise SilenceableFailure(location, f"expected affine map attribute, got {item}")


class TypeParamType(HandleType, name="type"):
    """Parameters that are types."""

    holds = Attribute

    def check_payload(self, item: Attribute, location: Location) -> None:
        if not isinstance(item, TypeAttr):
            raise SilenceableFailure(location, f"expected type attribute, got {item}")


def payload_class(handle_type: Type) -> type | None:
    """`Operation`, `Value` or `Attribute`, by what such a handle stands for; None for any other type."""
    if HandleType.isinstance(handle_type):
        return HandleType(handle_type).holds
    return Operation if str(handle_type) == "!pdl.operation" else None


def are_same_kind(first: Type, second: Type) -> bool:
    return payload_class(first) is payload_class(second)


def describe_op(op: Operation) -> str:
    return str(op.get_asm(print_generic_op_form=True, use_local_scope=True, large_elements_limit=16))


def describe_handle(handle: Value) -> str:
    if isinstance(handle.owner, Operation):
        return describe_op(handle.owner)
    return f"<block argument> of type '{handle.type}' at index: {BlockArgument(handle).arg_number}"


def _handle_to(summary: str, *classes: type) -> ext.Constraint:
    return ext.Constraint(summary, lambda type: payload_class(type) in classes)


OpHandle = Annotated[Type, _handle_to("TransformHandleTypeInterface instance", Operation)]
ValueHandle = Annotated[Type, _handle_to("TransformValueHandleTypeInterface instance", Value)]
Param = Annotated[Type, _handle_to("TransformParamTypeInterface instance", Attribute)]
OpOrValueHandle = Annotated[Type, _handle_to("any transform handle", Operation, Value)]
OpHandleOrParam = Annotated[Type, _handle_to("transform any param type or any handle type", Operation, Attribute)]
AnyHandle = Annotated[Type, _handle_to("any transform handle or parameter", Operation, Value, Attribute)]
