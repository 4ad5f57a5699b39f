"""Checks of the `llvm.*` attributes that any op, argument or result may carry."""

import re

from dialect_llvm.attributes.basic import ConstantRangeAttr
from dialect_llvm.constraints import is_compatible_type
from dialect_llvm.types import PointerType
from dialecta.dialects import ext
from dialecta.ir import Attribute, IntegerAttr, IntegerType, Operation, StringAttr, Type, TypeAttr, UnitAttr

_UNIT = ext.instance_of(UnitAttr, "a unit attribute")
_TYPE = ext.instance_of(TypeAttr, "a type attribute")
_INTEGER = ext.instance_of(IntegerAttr, "an integer attribute")
_ON_POINTERS = ext.instance_of(PointerType, "pointer")
_ON_INTEGERS = ext.instance_of(IntegerType, "integer")

PARAMETER_ATTRIBUTES = {
    f"llvm.{name}": (kind, place)
    for kind, place, names in (
        (_UNIT, _ON_POINTERS, "noalias readonly readnone writeonly nest nocapture nofree nonnull"),
        (_TYPE, _ON_POINTERS, "sret byval byref elementtype inalloca preallocated"),
        (_UNIT, _ON_INTEGERS, "signext zeroext"),
        (_INTEGER, _ON_POINTERS, "align dereferenceable dereferenceable_or_null"),
        (_UNIT, ext.any_type, "noundef inreg returned allocalign allocptr"),
        (_INTEGER, ext.any_type, "alignstack"),
        (ext.instance_of(ConstantRangeAttr, "a constant range attribute"), ext.any_type, "range"),
    )
    for name in names.split()
}
"""For each attribute of a parameter: what its value is, and which types it applies to."""

_NOT_ON_RESULTS = (
    "allocalign allocptr byval byref inalloca nest nocapture nofree preallocated readnone readonly returned "
    "alignstack sret writeonly"
).split()

_is_layout_entry = re.compile(
    r"[eE]|m:[elomxaw]|[SPAG]\d+|F[in]\d+|n(?:i:)?\d+(?::\d+)*|[ivf]\d+(?::\d+){1,2}|a0?(?::\d+){1,2}"
    r"|p[ue]*\d*(?:\(\w+\))?(?::\d+){2,4}|s.*"
).fullmatch


def verify_op_attribute(op: Operation, name: str, value: Attribute) -> None:
    if name != "llvm.data_layout":
        return
    if not isinstance(value, StringAttr):
        raise op.error("expected 'llvm.data_layout' to be a string attributes")
    for entry in value.value.split("-") if value.value else ():
        if not _is_layout_entry(entry):
            raise op.error(f"invalid data layout descriptor: malformed specification '{entry}'")


def _verify_parameter(op: Operation, type: Type, name: str, value: Attribute) -> None:
    if name not in PARAMETER_ATTRIBUTES:
        return
    kind, place = PARAMETER_ATTRIBUTES[name]
    if not kind(value):
        raise op.error(f'"{name}" should be {kind.summary}', prefix=False)
    # A type that LLVM lacks may still be lowered to a fitting one.
    if not place(type) and is_compatible_type(type):
        raise op.error(f'"{name}" attribute attached to non-{place.summary} LLVM type', prefix=False)


def verify_argument_attribute(op: Operation, index: int, name: str, value: Attribute) -> None:
    if function := ext.FunctionOpInterface.of(op):
        _verify_parameter(op, function.argument_types[index], name, value)


def verify_result_attribute(op: Operation, index: int, name: str, value: Attribute) -> None:
    if name.removeprefix("llvm.") in _NOT_ON_RESULTS:
        raise op.error(f'"{name}" is not a valid result attribute', prefix=False)
    if function := ext.FunctionOpInterface.of(op):
        _verify_parameter(op, function.result_types[index], name, value)
