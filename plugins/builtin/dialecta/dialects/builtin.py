"""The builtin dialect."""

from collections.abc import Callable
from typing import Any

from dialect_builtin import *
from dialecta import ir
from dialecta.dialects.ext import export, function_builder
from dialecta.extras.meta import region_op as region_op
from dialecta.ir import InsertionPoint

_Dialect = Builtin
unrealized_conversion_cast = function_builder(UnrealizedConversionCastOp)


def module(body: Callable[[], object] | None = None, /, *, attrs: dict[str, Any] | None = None, **keywords: Any) -> Any:
    """Decorates a function that builds the body of a module, and gives the module in its place."""

    def build(body: Callable[[], object]) -> ModuleOp:
        op = ModuleOp(**keywords)
        for name, attribute in (attrs or {}).items():
            op.attributes[name] = attribute
        with InsertionPoint(op.body):
            body()
        return op

    return build if body is None else build(body)


export(__name__, "dialect_builtin", ["region_op"], also=[ir])
