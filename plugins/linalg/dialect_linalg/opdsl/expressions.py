"""The right side of an assignment: a tree of scalar functions."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, ClassVar

from dialect_linalg.opdsl.indices import DimDef, TypeVar


class TensorExpression:
    """A scalar that is computed at each point of the loops."""

    operands: tuple[TensorExpression, ...] = ()

    def nodes(self) -> Iterator[TensorExpression]:
        """This and all that it is computed from."""
        yield self
        for operand in self.operands:
            yield from operand.nodes()

    def __add__(self, other: TensorExpression) -> TensorFn:
        return TensorFn("add", "binary", self, other)

    def __sub__(self, other: TensorExpression) -> TensorFn:
        return TensorFn("sub", "binary", self, other)

    def __mul__(self, other: TensorExpression) -> TensorFn:
        return TensorFn("mul", "binary", self, other)

    def __truediv__(self, other: TensorExpression) -> TensorFn:
        return TensorFn("div", "binary", self, other)


class const(TensorExpression):
    """An `i64` or an `f64`."""

    def __init__(self, value: int | float) -> None:
        if not isinstance(value, int | float):
            raise ValueError(f"const takes an int or a float, but got {value!r}")
        self.value = value


class index(TensorExpression):
    """The counter of a loop."""

    def __init__(self, dim: DimDef) -> None:
        self.dim = dim


_ARITIES = {"unary": 1, "binary": 2, "ternary": 3, "type": 2}


class TensorFn(TensorExpression):
    """A call of a function, given by its name or by the attribute that chooses it. A cast takes a type first."""

    def __init__(self, function: str | FunctionAttrDef, kind: str, *arguments: Any) -> None:
        if len(arguments) != _ARITIES[kind]:
            raise TypeError(f"a {kind} function takes {_ARITIES[kind]} arguments, but got {len(arguments)}")
        self.function, self.kind = function, kind
        self.type_var: TypeVar | None = arguments[0] if kind == "type" else None
        self.operands = arguments[1:] if kind == "type" else arguments
        if kind == "type" and not isinstance(self.type_var, TypeVar):
            raise TypeError(f"a cast takes a type variable first, but got {self.type_var!r}")
        for operand in self.operands:
            if not isinstance(operand, TensorExpression):
                raise TypeError(f"expected an expression, such as A[D.i] or const(1), but got {operand!r}")


class TensorReduceFn:
    """A value that is combined with the element of the output to which it is assigned."""

    def __init__(self, function: str | FunctionAttrDef, value: TensorExpression) -> None:
        self.function, self.value = function, value


class ReduceFnType:
    """Written `ReduceFn.add[D.k](value)`. The loops that it reduces are those that the output lacks."""

    def __init__(self, function: str | FunctionAttrDef) -> None:
        self._function = function

    def __getitem__(self, reduce_dims: DimDef | tuple[DimDef, ...]) -> ReduceFnType:
        return self

    def __call__(self, value: TensorExpression) -> TensorReduceFn:
        return TensorReduceFn(self._function, value)


class ReduceFn:
    """The functions that combine the trips of a reduction."""

    add, mul = ReduceFnType("add"), ReduceFnType("mul")
    max_signed, min_signed = ReduceFnType("max_signed"), ReduceFnType("min_signed")
    max_unsigned, min_unsigned = ReduceFnType("max_unsigned"), ReduceFnType("min_unsigned")


class ScalarFunction:
    """Makes the cases of an enumeration such as `BinaryFn` callable on expressions."""

    name: Any

    @property
    def kind(self) -> str:
        """Such as "binary"."""
        return type(self).__name__.removesuffix("Fn").lower()

    def __call__(self, *arguments: Any) -> TensorFn:
        return TensorFn(self.name, self.kind, *arguments)


class FunctionAttrDef:
    """A parameter that is a function, which the caller may choose by keyword."""

    kind: ClassVar[str]

    def __init__(self, default: ScalarFunction) -> None:
        self.default = self.checked(default)

    def checked(self, function: object) -> ScalarFunction:
        if not isinstance(function, ScalarFunction) or function.kind != self.kind:
            raise ValueError(f"expected a case of {self.kind.title()}Fn, but got {function!r}")
        return function

    def __call__(self, *arguments: Any) -> TensorFn:
        return TensorFn(self, self.kind, *arguments)


class UnaryFnAttrDef(FunctionAttrDef):
    """A parameter that is a `UnaryFn`."""

    kind = "unary"


class BinaryFnAttrDef(FunctionAttrDef):
    """A parameter that is a `BinaryFn`. With loops in brackets, it is a reduction."""

    kind = "binary"

    def __getitem__(self, reduce_dims: DimDef | tuple[DimDef, ...]) -> ReduceFnType:
        return ReduceFnType(self)


class TernaryFnAttrDef(FunctionAttrDef):
    """A parameter that is a `TernaryFn`."""

    kind = "ternary"


class TypeFnAttrDef(FunctionAttrDef):
    """A parameter that is a `TypeFn`."""

    kind = "type"
