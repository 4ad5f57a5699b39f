"""Which values may be the dimensions and the symbols of a map."""

from collections.abc import Callable, Sequence

from dialect_affine.buffers import BufferOriginOpInterface, cast_source
from dialect_affine.dialect import IndexArithmetic, is_affine_scope, loop_of
from dialect_shaping import ShapedDimOpInterface, dynamic_position
from dialecta.dialects import ext
from dialecta.ir import Block, IndexType, MemRefType, Operation, Region, Value
from dialecta.rewrite import is_effect_free, is_speculatable

_Conditions = Sequence[Value] | None
"""The values that must be valid for some other value to be; None if it cannot be."""


def scope_around(region: Region | None) -> Region | None:
    """The closest region, from this one outwards, that belongs to an `AffineScope` op."""
    known: dict[Region, Region | None] = ext.verification_memo(scope_around)
    passed = []
    while region is not None and region not in known and not is_affine_scope(region):
        passed.append(region)
        region = region.parent_region
    scope = None if region is None else known.get(region, region)
    known.update(dict.fromkeys(passed, scope))
    return scope


def _is_fixed_in(value: Value, scope: Region | None) -> bool:
    """Whether `value` is defined at the top of `scope`, or above it."""
    home = value.parent_region
    while scope is not None and scope is not home:
        scope = None if scope.owner.has_trait(ext.IsolatedFromAbove) else scope.parent_region
    return scope is not None


def _size_conditions(source: Value, dimension: int | None) -> _Conditions:
    """For the size of a shaped value in one dimension."""
    if is_affine_scope(source.parent_region):
        return ()
    seen = set()  # casts may form a cycle in a graph region
    while (original := cast_source(source)) is not None:
        if original in seen or not isinstance(original.type, MemRefType):
            return None
        seen.add(original)
        source = original
    origin, shaped = BufferOriginOpInterface.of(source.owner), source.type
    sizes = None if origin is None else origin.dynamic_sizes
    if sizes is None or dimension is None or not isinstance(shaped, MemRefType) or not 0 <= dimension < shaped.rank:
        return None
    if not shaped.is_dynamic_dim(dimension):
        return ()
    position = dynamic_position(shaped.shape, dimension)
    return sizes[position : position + 1] or None


def keeps_symbols(op: Operation) -> bool:
    """Whether the op makes symbols of symbols. One that is declared pure does, even where it might trap."""
    is_declared = op.has_trait(ext.AlwaysSpeculatable) or op.has_trait(ext.RecursivelySpeculatable)
    return is_effect_free(op) and (is_declared or is_speculatable(op))


def _symbol_conditions(value: Value, scope: Region | None) -> _Conditions:
    if value.constant is not None:
        return ()
    maker = value.owner
    if not isinstance(maker, Operation):
        return None
    if (size := ShapedDimOpInterface.of(maker)) is not None:
        return _size_conditions(size.shaped_value, ext.constant_index(size.dimension))
    return maker.operands if keeps_symbols(maker) else None


def _dim_conditions(value: Value, scope: Region | None) -> _Conditions:
    if isinstance(maker := value.owner, IndexArithmetic):
        return maker.operands
    return () if loop_of(value) is not None or is_valid_symbol(value, scope) else None


def _holds(
    value: Value,
    scope: Region | None,
    conditions: Callable[[Value, Region | None], _Conditions],
    limit: int | None = None,
) -> bool:
    scope = scope or scope_around(value.parent_region)
    known: dict[Value, bool] = ext.verification_memo((conditions, scope))
    pending, seen = [value], set[Value]()
    while pending:
        item = ext.as_value(pending.pop())
        if item in seen or known.get(item):
            continue
        if len(seen) == limit:
            return False
        seen.add(item)
        may_hold = item not in known and isinstance(item.type, IndexType)
        needed = None if not may_hold else () if _is_fixed_in(item, scope) else conditions(item, scope)
        if needed is None:
            known[ext.as_value(value)] = False
            return False
        pending += needed
    known.update(dict.fromkeys(seen, True))
    return True


def is_valid_symbol(value: Value, scope: Region | None = None, *, limit: int | None = None) -> bool:
    """Whether `value` is an index that does not vary within `scope`, which by default is the one that it is in.

    With a `limit`, the answer is also no if it depends on more values than that.
    """
    if scope is None and isinstance(block := value.owner, Block):
        # This spares the search for the scope, which is long in a deep nest.
        return is_affine_scope(block.region) and isinstance(value.type, IndexType)
    if value.constant is not None:
        return isinstance(value.type, IndexType)
    return _holds(value, scope, _symbol_conditions, limit)


def is_valid_dim(value: Value, scope: Region | None = None) -> bool:
    """Whether `value` is a symbol, an induction variable, or affine arithmetic on those."""
    return (loop_of(value) is not None and isinstance(value.type, IndexType)) or _holds(value, scope, _dim_conditions)


def is_only_dim(value: Value, scope: Region | None = None) -> bool:
    may_be = isinstance(value.owner, IndexArithmetic) or loop_of(value) is not None
    return may_be and not is_valid_symbol(value, scope) and is_valid_dim(value, scope)


def scope_of(op: Operation) -> Region | None:
    return scope_around(op.block.region) if op.attached else None


def verify_dims_and_symbols(op: Operation, operands: Sequence[Value], n_dims: int) -> None:
    counters: dict[Value, None] = ext.verification_memo(loop_of)
    for operand in operands:  # tuned: most are induction variables that have been met before
        if operand not in counters:
            if loop_of(operand) is None or not isinstance(operand.type, IndexType):
                break
            counters[operand] = None
    else:
        if len(operands) <= n_dims:
            return
    scope = scope_of(op)
    if not all(is_valid_dim(operand, scope) for operand in operands[:n_dims]):
        raise op.error("operand cannot be used as a dimension id")
    if not all(is_valid_symbol(operand, scope) for operand in operands[n_dims:]):
        raise op.error("operand cannot be used as a symbol")
