"""What all intrinsics share."""

import types
from typing import ClassVar, Self

from dialect_llvm.dialect import LLVM
from dialecta.dialects import ext

CALL_FORMAT = "`(` operands `)` attr-dict `:` functional-type(operands, results)"


class Intrinsic(ext.Operation, dialect=LLVM):
    """A call of the LLVM intrinsic of the same name."""

    immediates: ClassVar[dict[int, str]] = {}
    """The attributes that the call takes as constant arguments, by their place among its arguments."""

    @classmethod
    def member(cls, title: str, name: str) -> type[Self]:
        """Declares `llvm.intr.NAME` as one more op of this family."""
        namespace = {"__module__": cls.__module__, "__doc__": f"The intrinsic `llvm.{name}`. {cls.__doc__}"}
        return types.new_class(title, (cls,), {"name": f"intr.{name}"}, lambda body: body.update(namespace))
