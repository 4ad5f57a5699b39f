"""Gives buffers the identity layout, by applying their layout maps to the indices of their accesses."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from dialect_affine import AffineApplyOp, folded_applies
from dialect_memref import AllocaOp, AllocOp, DeallocOp, ReinterpretCastOp, view_type
from dialect_shaping import Slice, index_value
from dialect_shaping.accesses import IndexedAccessOpInterface
from dialect_shaping.value_bounds import Facts
from dialecta.dialects import ext
from dialecta.ir import (
    AffineConstantExpr,
    AffineModExpr,
    AffineSymbolExpr,
    FunctionType,
    MemRefType,
    Operation,
    SymbolTable,
    Type,
    TypeAttr,
    Value,
)
from dialecta.passmanager import Pass
from dialecta.rewrite import BeforeOp

_FIXED = "fixed"  # is linked to all that must keep its layout


def normalized_type(type: MemRefType) -> MemRefType | None:
    """The memref that has a dimension for each result of the layout map, if constants bound those."""
    map = type.affine_map
    if not type.has_static_shape or 0 in type.shape or map.used_positions(AffineSymbolExpr):
        return None
    shape = []
    for expr in map.results:
        facts = Facts()
        indices = [facts.unknown() for _ in type.shape]
        for index, size in zip(indices, type.shape, strict=True):
            facts.ordered(0, index, size - 1)
        low, high = facts.constant_range(facts.of_affine(expr, indices, []))
        if low is None or high is None or low < 0:
            return None
        is_tile = isinstance(expr, AffineModExpr) and isinstance(expr.rhs, AffineConstantExpr)
        shape.append(AffineConstantExpr(AffineModExpr(expr).rhs).value if is_tile else high + 1)  # a tile stays whole
    return view_type(type, shape)


def _has_layout(type: Type) -> bool:
    return isinstance(type, MemRefType) and not type.has_identity_layout


def _junction(op: Operation) -> Operation | None:
    """The op that stands for all the values that this one passes on or receives, if it does no more with them."""
    if op.is_terminator:
        return _junction(op.block.owner)
    if (call := ext.CallOpInterface.of(op)) is not None:
        callee = ext.FunctionOpInterface.of(call.resolve_callee())
        return None if callee is None else callee.this_op
    kinds = (ext.FunctionOpInterface, ext.RegionBranchOpInterface, ext.LoopLikeOpInterface)
    return op.opview if any(kind.of(op) for kind in kinds) else None


def _stands_alone(op: Operation, value: Value, new: MemRefType | None) -> bool:
    """Whether the op can define or use the value with the new type, whatever happens to other values."""
    if new is None or isinstance(op, AllocOp | AllocaOp | DeallocOp):
        return True
    if isinstance(op, ReinterpretCastOp):
        return value is op.result and new.rank == 1
    access = IndexedAccessOpInterface.of(op)
    return (
        access is not None
        and access.accessed_buffer is value
        and not access.spanned_dims
        and access.can_access(new, {}, [])
    )


class _Normalizer:
    def __init__(self, root: Operation) -> None:
        self._ops = [op.opview for op in root.walk()]
        self._types: dict[Type, MemRefType | None] = {}
        links: dict[Hashable, list[Hashable]] = defaultdict(list)
        for first, second in self._links():
            links[first].append(second)
            links[second].append(first)
        self._fixed, pending = set[Hashable]([_FIXED]), list[Hashable]([_FIXED])
        while pending:
            fresh = set(links[pending.pop()]) - self._fixed
            self._fixed |= fresh
            pending += fresh

    def _new_type(self, type: Type) -> MemRefType | None:
        if type not in self._types:
            self._types[type] = normalized_type(MemRefType(type)) if _has_layout(type) else None
        return self._types[type]

    def _defined(self, op: Operation) -> list[Value]:
        arguments = [argument for region in op.regions for block in region for argument in block.arguments]
        return [value for value in (*op.operation.results, *arguments) if _has_layout(value.type)]

    def _links(self) -> Iterator[tuple[Hashable, Hashable]]:
        """Pairs of values, and of a junction's values of one type, that change together or not at all."""
        for op in self._ops:
            for value in (*self._defined(op), *[each for each in op.operands if _has_layout(each.type)]):
                if (junction := _junction(op)) is not None:
                    yield value, (junction, value.type)
                elif not _stands_alone(op, value, self._new_type(value.type)):
                    yield value, _FIXED
            for user, reference in SymbolTable.uses(op) if op.has_trait(ext.IsSymbolTable) else ():
                function = ext.FunctionOpInterface.of(SymbolTable.lookup_nearest(user, reference))
                if function is not None and ext.CallOpInterface.of(user) is None:
                    yield from [
                        ((function.this_op, type), _FIXED)
                        for type in (*function.argument_types, *function.result_types)
                    ]

    def _changed(self, key: Hashable, type: Type) -> Type:
        return (None if key in self._fixed else self._new_type(type)) or type

    def run(self) -> None:
        for op in self._ops:
            for value in self._defined(op):
                if (new := self._changed(value, value.type)) is not value.type:
                    _retype(value, MemRefType(new))
            if (function := ext.FunctionOpInterface.of(op)) is not None:
                sides = (function.argument_types, function.result_types)
                inputs, results = ([self._changed((op, type), type) for type in side] for side in sides)
                if [inputs, results] != [*map(list, sides)]:
                    op.attributes["function_type"] = TypeAttr.get(FunctionType.get(inputs, results))


def _retype(value: Value, new: MemRefType) -> None:
    layout, definer = MemRefType(value.type).affine_map, value.owner
    for access in filter(None, map(IndexedAccessOpInterface.of, value.users)):
        with BeforeOp(access.this_op):
            old = access.build_indices()
            indices = [*map(index_value, folded_applies(layout, [*old, *[0] * layout.n_symbols]))]
            access.redirect(value, indices, {})
        for op in dict.fromkeys([index.owner for index in (*indices, *old)]):
            if isinstance(op, AffineApplyOp) and not op.has_uses:
                op.erase()
    value.set_type(new)
    if isinstance(definer, AllocOp | AllocaOp):
        definer.symbolOperands = []
    elif isinstance(definer, ReinterpretCastOp):
        for name, field in Slice([0], list(new.shape), [1]).fields().items():
            setattr(definer, name, field)


class NormalizeMemRefsPass(Pass, name="normalize-memrefs", anchor="builtin.module"):
    """Gives static buffers the identity layout, wherever all that they reach can follow."""

    dependent_dialects = ("affine", "arith")

    def run(self, op: Operation) -> None:
        _Normalizer(op).run()
