"""The parameters of an op, and what running its Python function records."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from typing import Any, NamedTuple

from dialect_linalg.enums import IteratorType
from dialect_linalg.opdsl.expressions import FunctionAttrDef, TensorExpression, TensorFn, TensorReduceFn, index
from dialect_linalg.opdsl.indices import AffineExprDef, DimDef, SymbolDef, TypeVar, subscript
from dialecta.ir import AffineExpr, AffineMap

Subscripts = AffineExprDef | int | tuple[AffineExprDef | int, ...] | None


class ScalarDef(TensorExpression):
    """An input that is one number."""

    def __init__(self, type_var: TypeVar) -> None:
        self.type_var = type_var


class TensorUse(TensorExpression):
    """An element of a tensor."""

    def __init__(self, tensor: TensorDef, subscripts: Subscripts) -> None:
        listed = () if subscripts is None else subscripts if isinstance(subscripts, tuple) else (subscripts,)
        self.tensor, self.indices = tensor, [subscript(each) for each in listed]

    def __iadd__(self, value: TensorExpression) -> Any:
        return TensorReduceFn("add", value)


class TensorDef:
    """An input or an output. With no shape it has any rank, and its element is `tensor[None]`.

    `index_dims` are the loops of a tensor that is never read, and only gives them their sizes.
    """

    def __init__(
        self, type_var: TypeVar, *shape: AffineExprDef, index_dims: Sequence[DimDef] | None = None, output: bool = False
    ) -> None:
        if index_dims is not None and len(index_dims) != len(shape):
            raise ValueError(f"a tensor of rank {len(shape)} needs as many index_dims, but got {len(index_dims)}")
        self.type_var, self.shape = type_var, [subscript(size) for size in shape]
        self.index_dims, self.output = index_dims, output

    def __getitem__(self, subscripts: Subscripts) -> TensorUse:
        return TensorUse(self, subscripts)

    def __setitem__(self, subscripts: Subscripts, value: TensorExpression | TensorReduceFn) -> None:
        current_op_def().assign(self[subscripts], value)


class IndexAttrDef:
    """A list of integers, such as strides, which the caller may give by keyword. Subscripts use its symbols."""

    def __init__(self, *sizes: SymbolDef, default: Sequence[int]) -> None:
        self.symbols = sizes
        self.default = self.checked(default)

    def checked(self, numbers: Sequence[int]) -> list[int]:
        if len(numbers) != len(self.symbols) or not all(isinstance(number, int) for number in numbers):
            raise ValueError(f"expected {len(self.symbols)} integers for {list(self.symbols)}, but got {numbers}")
        return list(numbers)


class OpInterfaceDef(NamedTuple):
    """An interface, for `implements`. Only the op's YAML shows it."""

    cpp_name: str


class OpDefinitionDef(NamedTuple):
    """A hook, for `defines`. Only the op's YAML shows it."""

    def_name: str


ContractionOpInterface = OpInterfaceDef("LinalgContractionOpInterface")
ConvolutionOpInterface = OpInterfaceDef("LinalgConvolutionOpInterface")
FillOpInterface = OpInterfaceDef("LinalgFillOpInterface")
Canonicalizer = OpDefinitionDef("hasCanonicalizer")

Operand = TensorDef | ScalarDef
_current = ContextVar["LinalgOpDef"]("definition")


class LinalgOpDef:
    """An op, as its function describes it. Making one runs that function."""

    def __init__(self, function: Callable[..., object], name: str, class_name: str) -> None:
        self.name, self.class_name, self.doc = name, class_name, inspect.getdoc(function)
        self.parameters = {key: each.default for key, each in inspect.signature(function).parameters.items()}
        for key, parameter in self.parameters.items():
            if not isinstance(parameter, Operand | IndexAttrDef | FunctionAttrDef):
                raise ValueError(f"the parameter '{key}' of '{name}' needs a default such as TensorDef(...)")
        self.names = {parameter: key for key, parameter in self.parameters.items()}
        self.outputs = [each for each in self.names if isinstance(each, TensorDef) and each.output]
        self.inputs = [each for each in self.names if isinstance(each, Operand) and each not in self.outputs]
        self.assignments: dict[TensorDef, TensorExpression] = {}
        self.uses: list[TensorUse] = []
        self.domain: list[DimDef] = []
        self.interfaces: list[OpInterfaceDef] = []
        self.definitions: list[OpDefinitionDef] = []
        token = _current.set(self)
        try:
            function(**self.parameters)
        finally:
            _current.reset(token)
        self._settle_loops()

    def assign(self, target: TensorUse, value: TensorExpression | TensorReduceFn) -> None:
        if target.tensor not in self.outputs or target.tensor in self.assignments:
            raise ValueError(f"'{self.name}' may assign only to its outputs, and to each of them once")
        if isinstance(value, TensorReduceFn):
            value = TensorFn(value.function, "binary", target, value.value)
        if not isinstance(value, TensorExpression):
            raise TypeError(f"expected an expression, such as A[D.i] or const(1), but got {value!r}")
        self.assignments[target.tensor] = value
        self.uses += [target, *[node for node in value.nodes() if isinstance(node, TensorUse)]]

    def _settle_loops(self) -> None:
        for tensor in [each for each in self.names if isinstance(each, TensorDef)]:
            if tensor.index_dims is not None:
                self.uses.append(tensor[tuple(tensor.index_dims)])
            if tensor not in (self.assignments if tensor.output else [use.tensor for use in self.uses]):
                raise ValueError(
                    f"'{self.name}' never {'assigns' if tensor.output else 'reads'} '{self.names[tensor]}'"
                )
        counters = [
            node.dim for value in self.assignments.values() for node in value.nodes() if isinstance(node, index)
        ]
        loops = {*counters, *[loop for use in self.uses for loop in _loops_in(use)]}
        self.domain = self.domain or sorted(loops, key=lambda loop: loop.name)
        if len(self.domain) != len(loops) or set(self.domain) != loops:
            raise ValueError(f"the domain of '{self.name}' must list each of {sorted(map(repr, loops))} once")
        written = {loop for use in self.uses if use.tensor.output for loop in _loops_in(use)}
        self.iterators = [IteratorType.parallel if loop in written else IteratorType.reduction for loop in self.domain]

    def maps(self, symbols: Mapping[AffineExprDef, AffineExpr], symbol_count: int = 0) -> list[AffineMap]:
        """The map of each input and then of each output, in the current context."""
        bound = dict(symbols)
        bound.update((loop, AffineExpr.get_dim(number)) for number, loop in enumerate(self.domain))
        subscripts: dict[Operand, list[AffineExpr]] = {}
        for use in self.uses:
            results = [each.expression(bound) for each in use.indices]
            if subscripts.setdefault(use.tensor, results) != results:
                raise ValueError(f"'{self.name}' has two different subscripts for '{self.names[use.tensor]}'")
        operands = [*self.inputs, *self.outputs]
        return [AffineMap.get(len(self.domain), symbol_count, subscripts.get(each, [])) for each in operands]


def _loops_in(use: TensorUse) -> list[DimDef]:
    return [leaf for each in use.indices for leaf in each.leaves() if isinstance(leaf, DimDef)]


def current_op_def() -> LinalgOpDef:
    """The op whose function is running."""
    definition = _current.get(None)
    if definition is None:
        raise RuntimeError("this belongs in a function that is decorated with @linalg_structured_op")
    return definition


def domain(*dimensions: DimDef) -> None:
    """Gives the order of the loops, which otherwise is that of their names."""
    current_op_def().domain += dimensions


def implements(*interfaces: OpInterfaceDef) -> None:
    """Notes interfaces of the op in its YAML."""
    current_op_def().interfaces += interfaces


def defines(*definitions: OpDefinitionDef) -> None:
    """Notes hooks of the op in its YAML."""
    current_op_def().definitions += definitions
