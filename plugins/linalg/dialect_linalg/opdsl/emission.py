"""Builds the `linalg.generic` that a definition stands for."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from dialect_arith import MaxUIOp, MinUIOp, constant
from dialect_linalg import scalars
from dialect_linalg.enums import IteratorType
from dialect_linalg.generic_op import GenericOp
from dialect_linalg.indexing import element_of, projection, shape_of
from dialect_linalg.opdsl import indices
from dialect_linalg.opdsl.definitions import IndexAttrDef, LinalgOpDef, Operand, TensorUse
from dialect_linalg.opdsl.expressions import FunctionAttrDef, TensorExpression, TensorFn, const, index
from dialect_linalg.structured import IndexOp, YieldOp
from dialect_linalg.values import tensor_types
from dialecta.dialects import ext
from dialecta.ir import (
    AffineExpr,
    AffineMap,
    ComplexType,
    F32Type,
    F64Type,
    IndexType,
    InsertionPoint,
    IntegerType,
    Location,
    Type,
    Value,
)

_UNSIGNED_EXTREMA: scalars.Functions = {"max_unsigned": MaxUIOp, "min_unsigned": MinUIOp}


class _Body:
    """Turns expressions into ops, at the current insertion point."""

    def __init__(self, definition: LinalgOpDef, elements: Mapping[Operand, Value], chosen: Mapping[Any, Any]) -> None:
        self._definition, self._elements, self._chosen = definition, elements, chosen
        self._types: dict[indices.TypeVar | None, Type] = {
            indices.I32: IntegerType.get_signless(32),
            indices.I64: IntegerType.get_signless(64),
            indices.F32: F32Type.get(),
            indices.F64: F64Type.get(),
        }
        for operand, element in elements.items():
            if (known := self._types.setdefault(operand.type_var, element.type)) != element.type:
                raise ValueError(f"{operand.type_var} cannot be both '{known}' and '{element.type}'")

    def value(self, expression: TensorExpression) -> Value:
        if isinstance(expression, const):
            type = indices.F64 if isinstance(expression.value, float) else indices.I64
            return constant(self._types[type], expression.value)
        if isinstance(expression, index):
            return IndexOp(self._definition.domain.index(expression.dim)).result
        if isinstance(expression, TensorFn):
            return self._call(expression, [self.value(operand) for operand in expression.operands])
        operand: Any = expression.tensor if isinstance(expression, TensorUse) else expression
        return self._elements[operand]

    def _call(self, call: TensorFn, operands: Sequence[Value]) -> Value:
        name = call.function if isinstance(call.function, str) else self._chosen[call.function].name
        type = operands[-1].type
        if call.kind == "type":
            if call.type_var not in self._types:
                raise ValueError(f"no operand has the type {call.type_var}")
            cast = scalars.convert(operands[0], self._types[call.type_var], unsigned=name == "cast_unsigned")
            if cast.type != self._types[call.type_var]:
                raise ValueError(f"cannot cast '{type}' to '{self._types[call.type_var]}'")
            return cast
        # The language defines these too, which the named ops refuse.
        if isinstance(type, ComplexType | IndexType) and call.kind != "ternary":
            return scalars.build_function(name, type, *operands)
        if name in _UNSIGNED_EXTREMA and isinstance(type, IntegerType):
            return _UNSIGNED_EXTREMA[name](*operands).result
        if name in _UNSIGNED_EXTREMA:
            name = name.replace("unsigned", "signed")
        return scalars.apply(name, *operands)


def chosen_attributes(definition: LinalgOpDef, given: Mapping[str, Any]) -> dict[Any, Any]:
    """The value of each attribute."""
    parameters = definition.parameters.items()
    declared = {name: each for name, each in parameters if isinstance(each, IndexAttrDef | FunctionAttrDef)}
    if unknown := given.keys() - declared.keys():
        raise TypeError(f"'{definition.name}' has no attribute '{min(unknown)}'")
    return {each: each.checked(given.get(name, each.default)) for name, each in declared.items()}


def loops_for(
    definition: LinalgOpDef, operands: Sequence[Value], chosen: Mapping[Any, Any]
) -> tuple[list[AffineMap], list[IteratorType]]:
    """The indexing maps and the iterator types."""
    context = operands[-1].context
    if not definition.domain:  # it works on any rank
        ranks = [len(shape_of(operand.type)) for operand in operands]
        if not set(ranks) <= {0, ranks[-1]}:
            raise ValueError(f"each operand of '{definition.name}' must have rank 0, or that of the output")
        return [projection(ranks[-1], range(rank), context) for rank in ranks], [IteratorType.parallel] * ranks[-1]
    symbols: dict[indices.AffineExprDef, AffineExpr] = {}
    with context:
        for attribute, numbers in chosen.items():
            if isinstance(attribute, IndexAttrDef):
                symbols.update(zip(attribute.symbols, map(AffineExpr.get_constant, numbers), strict=True))
        return definition.maps(symbols), definition.iterators


class DefinedOpCallable:
    """What `linalg_structured_op` makes of a function. Calling it builds the op, and gives its results."""

    def __init__(self, op_name: str, op_def: LinalgOpDef) -> None:
        self.op_name, self.op_def, self.__doc__ = op_name, op_def, op_def.doc

    def __call__(
        self,
        *ins: ext.ValueLike,
        outs: Any,
        emit_generic: bool = True,
        loc: Location | None = None,
        ip: ext.Where = None,
        **attributes: Any,
    ) -> Any:
        """It builds a `linalg.generic` whatever its name, since a named op would stand for its own body."""
        definition, inputs, outputs = self.op_def, ext.as_values(ins), ext.as_values(outs)
        if (len(inputs), len(outputs)) != (len(definition.inputs), len(definition.outputs)):
            expected = f"{len(definition.inputs)} inputs and {len(definition.outputs)} outputs"
            raise ValueError(f"'{self.op_name}' takes {expected}, but got {len(inputs)} and {len(outputs)}")
        chosen, context = chosen_attributes(definition, attributes), outputs[0].context
        maps, iterators = loops_for(definition, [*inputs, *outputs], chosen)
        op = GenericOp(tensor_types(outputs), inputs, outputs, maps, iterators, loc=loc, ip=ip)
        try:
            with context.running_definitions(f"cannot build '{self.op_name}'"):
                self._fill(op, chosen)
        except ValueError as error:
            op.erase()
            raise ValueError(f"cannot build '{self.op_name}': {error}") from None
        return ext.results_or_op(op)

    def _fill(self, op: GenericOp, chosen: Mapping[Any, Any]) -> None:
        definition, types = self.op_def, [element_of(type) for type in op.operands.types]
        block = op.region.blocks.append(*types, arg_locs=[op.location] * len(types))
        elements = dict(zip([*definition.inputs, *definition.outputs], block.arguments, strict=True))
        body = _Body(definition, elements, chosen)
        with InsertionPoint(block), op.location:
            YieldOp([body.value(definition.assignments[output]) for output in definition.outputs])


def linalg_structured_op(
    dsl_func: Callable[..., object] | None = None, *, op_name: str | None = None, op_class_name: str | None = None
) -> Any:
    """Decorates a function whose defaults declare the operands and attributes, and whose body assigns the outputs."""
    if dsl_func is None:
        return functools.partial(linalg_structured_op, op_name=op_name, op_class_name=op_class_name)
    name = op_name or dsl_func.__name__
    definition = LinalgOpDef(dsl_func, name, op_class_name or name.title().replace("_", "") + "Op")
    if not definition.outputs:
        raise ValueError(f"'{name}' needs a TensorDef with output=True")
    return DefinedOpCallable(name, definition)
