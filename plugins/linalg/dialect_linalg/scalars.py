"""The scalar functions that the bodies of named ops are made of. Each picks its op by the types of its operands.

What no op fits raises `ValueError`.
"""

from collections.abc import Callable

import dialect_arith as arith
from dialect_arith import constant
from dialecta.ir import ComplexType, FloatType, IndexType, IntegerType, Operation, Type, Value

Functions = dict[str, Callable[..., Operation]]

_BOOLEAN: Functions = {
    "add": arith.OrIOp,
    "mul": arith.AndIOp,
    "max_signed": arith.MaxSIOp,
    "min_signed": arith.MinSIOp,
}
_INTEGER: Functions = _BOOLEAN | {
    "add": arith.AddIOp,
    "sub": arith.SubIOp,
    "mul": arith.MulIOp,
    "div": arith.DivSIOp,
    "div_unsigned": arith.DivUIOp,
    "max_unsigned": arith.MaxUIOp,
    "min_unsigned": arith.MinUIOp,
}
# Extensions add the ops of the math and complex dialects, which so are imported only for a body that uses them.
FLOAT_FUNCTIONS: Functions = {
    "add": arith.AddFOp,
    "sub": arith.SubFOp,
    "mul": arith.MulFOp,
    "div": arith.DivFOp,
    "max_signed": arith.MaximumFOp,
    "min_signed": arith.MinimumFOp,
    "negf": arith.NegFOp,
}
COMPLEX_FUNCTIONS: Functions = {}


def _builder(function: str, type: Type) -> Callable[..., Operation] | None:
    if isinstance(type, IntegerType | IndexType):
        return (_BOOLEAN if type.width == 1 else _INTEGER).get(function)
    functions, extension = (
        (COMPLEX_FUNCTIONS, "linalg.complex") if isinstance(type, ComplexType) else (FLOAT_FUNCTIONS, "linalg.math")
    )
    if function not in functions:
        type.context.load_extensions(extension)
    return functions.get(function)


def build_function(function: str, type: Type, *arguments: Type | Value) -> Value:
    if (build := _builder(function, type)) is None:
        raise ValueError(f"unsupported operation: {function} with '{type}'")
    return build(*arguments).result


def are_multiply_and_add(multiply: Operation, add: Operation) -> bool:
    """Whether these are the two ops for one kind of number."""
    if any(isinstance(type, ComplexType) for type in add.results.types):
        add.context.load_extensions("linalg.complex")
    tables = (_BOOLEAN, _INTEGER, FLOAT_FUNCTIONS, COMPLEX_FUNCTIONS)
    return (type(multiply), type(add)) in [(table.get("mul"), table.get("add")) for table in tables]


def apply(function: str, *operands: Value) -> Value:
    """`function` is the name of a case of `ElementwiseKind`."""
    if function == "select":
        return arith.SelectOp(*operands).result
    return _binary(function, *operands) if len(operands) == 2 else _unary(function, *operands)


def _unary(function: str, x: Value) -> Value:
    if not isinstance(x.type, FloatType):
        raise ValueError("unsupported non numeric type")
    if function == "square":
        return _binary("mul", x, x)
    if function == "reciprocal":
        return _binary("div", constant(x.type, 1), x)
    return build_function(function, x.type, x)


def _binary(function: str, x: Value, y: Value) -> Value:
    type = x.type
    if not any(isinstance(type, kind) and isinstance(y.type, kind) for kind in (IntegerType, FloatType, ComplexType)):
        raise ValueError(
            "Cannot build binary Linalg operation: expects allComplex, allFloatingPoint, or allInteger, "
            f"got '{type}' and '{y.type}'"
        )
    build = _builder(function, type)
    if build is None:
        operation, _, signedness = function.partition("_")
        if signedness == "unsigned":
            raise ValueError(f"unsupported operation: unsigned {operation} not on uint")
        noun = "bools" if isinstance(type, IntegerType) and type.width == 1 else f"'{type}'"
        raise ValueError(f"unsupported operation: {operation} with {noun}")
    if y.type is not type:
        name = getattr(build, "OPERATION_NAME", function)
        raise ValueError(f"'{name}' op requires the same type for all operands and results")
    return build(x, y).result


def convert(x: Value, type: Type, *, unsigned: bool = False) -> Value:
    """`x` as a `type`, or unchanged if no op makes that conversion."""
    source = x.type
    if source == type:
        return x
    if isinstance(type, ComplexType):
        return _to_complex(x, type, unsigned)
    cast: Callable[[Type, Value], Operation] | None = None
    if isinstance(type, IntegerType):
        if isinstance(source, FloatType):
            cast = arith.FPToUIOp if unsigned else arith.FPToSIOp
        elif isinstance(source, IndexType):
            cast = arith.IndexCastOp
        elif isinstance(source, IntegerType) and source.width != type.width:
            cast = arith.TruncIOp if source.width > type.width else arith.ExtUIOp if unsigned else arith.ExtSIOp
    elif isinstance(type, FloatType):
        if isinstance(source, IntegerType):
            cast = arith.UIToFPOp if unsigned else arith.SIToFPOp
        elif isinstance(source, FloatType) and source.width != type.width:
            cast = arith.ExtFOp if source.width < type.width else arith.TruncFOp
    return x if cast is None else cast(type, x).result


def _to_complex(x: Value, type: ComplexType, unsigned: bool) -> Value:
    source, part = x.type, type.element_type
    if not isinstance(part, FloatType):
        return x
    if isinstance(source, ComplexType) and isinstance(source.element_type, FloatType):
        parts = [build_function(name, source, x) for name in ("re", "im")]
        return build_function("create", type, type, *[convert(value, part) for value in parts])
    if isinstance(source, FloatType | IntegerType):
        return build_function("create", type, type, convert(x, part, unsigned=unsigned), constant(part, 0))
    return x
