"""Lowers `bufferization.dealloc` and `bufferization.clone` to the memref dialect."""

import functools
from collections.abc import Callable, Sequence

import dialect_func as func
import dialect_memref as memref
import dialect_scf as scf
from dialect_arith import AddIOp, AndIOp, CmpIOp, CmpIPredicate, MulIOp, OrIOp, XOrIOp
from dialect_bufferization.buffer_ops import CloneOp, DeallocOp
from dialect_bufferization.lifetimes.flags import boolean, free_if
from dialect_scf.nests import build_loop_nest
from dialect_shaping import Slice, index_value, with_shape
from dialecta.dialects import ext
from dialecta.dialects.ext import Index
from dialecta.ir import (
    DYNAMIC,
    BaseMemRefType,
    IndexType,
    InsertionPoint,
    IntegerType,
    MemRefType,
    Operation,
    SymbolTable,
    Type,
    Value,
)
from dialecta.rewrite import BeforeOp


def address(buffer: Value) -> Value:
    """Builds a number that is equal for all views of one allocation."""
    return memref.ExtractAlignedPointerAsIndexOp(buffer).aligned_pointer


def _loop(count: Value, body: Callable[..., Sequence[Value] | None], *carried: Value) -> list[Value]:
    bounds = [index_value(0)], [count], [index_value(1)]
    return build_loop_nest(*bounds, carried, lambda counters, values: body(*counters, *values)).results


def _load(array: Value, position: Value) -> Value:
    return memref.LoadOp(array, [position]).result


def _build_comparisons(freed: Value, retained: Value, conditions: Value, verdicts: Value, flags: Value) -> None:
    """From the addresses and the conditions, fills in which buffers to free and which retained ones are owned."""
    freed_count, retained_count = (memref.DimOp(each, index_value(0)).result for each in (freed, retained))

    def clear(position: Value) -> None:
        memref.StoreOp(boolean(False), flags, [position])

    def decide(position: Value) -> None:
        own, condition = _load(freed, position), _load(conditions, position)

        def differs(other: Value, so_far: Value) -> list[Value]:
            return [AndIOp(so_far, CmpIOp(CmpIPredicate.ne, other, own)).result]

        def hand_over(at: Value, so_far: Value) -> list[Value]:
            other = _load(retained, at)
            with InsertionPoint(scf.IfOp(CmpIOp(CmpIPredicate.eq, other, own)).then_block):
                memref.StoreOp(OrIOp(_load(flags, at), condition), flags, [at])
                scf.YieldOp([])
            return differs(other, so_far)

        def is_first(at: Value, so_far: Value) -> list[Value]:
            # An earlier alias whose condition is false has not freed the buffer.
            is_other = CmpIOp(CmpIPredicate.ne, _load(freed, at), own)
            return [AndIOp(so_far, OrIOp(is_other, XOrIOp(_load(conditions, at), boolean(True)))).result]

        (is_unneeded,) = _loop(retained_count, hand_over, boolean(True))
        (is_due,) = _loop(position, is_first, is_unneeded)
        memref.StoreOp(AndIOp(is_due, condition), verdicts, [position])

    _loop(retained_count, clear)
    _loop(freed_count, decide)


def _build_helper(table: Operation) -> func.FuncOp:
    addresses, bits = (MemRefType.get([DYNAMIC], each) for each in (IndexType.get(), IntegerType.get_signless(1)))
    helper = func.FuncOp("dealloc_helper", ([addresses] * 2 + [bits] * 3, []), visibility="private", ip=False)
    SymbolTable(table).insert(helper)
    with InsertionPoint(helper.add_entry_block()):
        _build_comparisons(*helper.arguments)
        func.ReturnOp([])
    return helper


def _lower_with_helper(op: DeallocOp, helper: func.FuncOp) -> list[Value]:
    def array(count: int, element: Type, values: Sequence[Value] = ()) -> Value:
        made = memref.AllocOp(MemRefType.get([count], element), [], []).memref
        for position, value in enumerate(values):
            memref.StoreOp(value, made, [index_value(position)])
        return made

    index, bit, freed, retained = IndexType.get(), IntegerType.get_signless(1), list(op.memrefs), list(op.retained)
    arrays = [array(len(each), index, [*map(address, each)]) for each in (freed, retained)]
    arrays += [array(len(freed), bit, list(op.conditions)), array(len(freed), bit), array(len(retained), bit)]
    func.CallOp(helper, [memref.CastOp(type, each) for type, each in zip(helper.argument_types, arrays, strict=True)])
    for position, buffer in enumerate(freed):
        free_if(_load(arrays[3], index_value(position)), buffer)
    flags = [_load(arrays[4], index_value(position)) for position in range(len(retained))]
    for each in arrays:
        memref.DeallocOp(each)
    return flags


def _lower_single(buffer: Value, condition: Value, retained: Sequence[Value]) -> list[Value]:
    own = address(buffer) if retained else buffer
    differences = [CmpIOp(CmpIPredicate.ne, own, address(other)).result for other in retained]
    free_if(functools.reduce(lambda all, one: AndIOp(all, one).result, [*differences, condition]), buffer)
    true = boolean(True) if retained else condition
    return [AndIOp(XOrIOp(differs, true), condition).result for differs in differences]


def lower_deallocations(root: Operation) -> None:
    """Lowers each `bufferization.dealloc`. Those of several buffers call a function that is added to `root`."""
    helpers: dict[Operation, func.FuncOp] = {}
    for op in list(root.walk(op_class=DeallocOp)):
        with BeforeOp(op):
            if not op.memrefs:
                flags = [boolean(False) for _ in op.retained]
            elif len(op.memrefs) == 1:
                flags = _lower_single(op.memrefs[0], op.conditions[0], list(op.retained))
            else:
                table = SymbolTable.nearest(op)
                if table is None or not root.has_trait(ext.IsSymbolTable):
                    problem = "library function required for generic lowering, but cannot be automatically inserted"
                    raise op.error(f"{problem} when operating on functions", prefix=False)
                if table not in helpers:
                    helpers[table] = _build_helper(table)
                flags = _lower_with_helper(op, helpers[table])
        op.replace_with(flags)


def _product(first: Index, second: Index) -> Value:
    return MulIOp(index_value(first), index_value(second)).result


def allocate(type: MemRefType, sizes: Sequence[Index]) -> Value | None:
    """Builds a new buffer of any strided type, with these sizes. None for other layouts."""
    plain = memref.view_type(type, type.shape)
    dynamic = [index_value(size) for size, static in zip(sizes, type.shape, strict=True) if static == DYNAMIC]
    layout = memref.strided_layout(type)
    if layout is None or any(number < 0 for number in (*layout.strides, layout.offset) if number != DYNAMIC):
        return None
    wanted = zip([*layout.strides, layout.offset], [*memref.layout_of(plain).strides, 0], strict=True)
    if plain is type or all(number in (DYNAMIC, natural) for number, natural in wanted):
        return memref.cast_to(type, memref.AllocOp(plain, dynamic, []).memref)
    # The static strides span a block, and each dimension with a dynamic stride repeats all that is inside it.
    offset, strides, extent = max(layout.offset, 0), list[Index](layout.strides), index_value(1)
    for size, stride in zip(sizes, layout.strides, strict=True):
        if stride != DYNAMIC:
            extent = AddIOp(extent, _product(size, stride)).result
    for dimension in reversed(range(type.rank)):
        if layout.strides[dimension] == DYNAMIC:
            strides[dimension], extent = extent, _product(extent, sizes[dimension])
    flat = memref.AllocOp(with_shape(plain, [DYNAMIC]), [AddIOp(extent, index_value(offset))], [])
    return memref.ReinterpretCastOp(type, flat, **Slice([offset], list(sizes), strides).fields()).result


def _allocate_unranked(like: Value, type: BaseMemRefType) -> Value:
    rank = memref.RankOp(like).result
    shape = memref.AllocaOp(MemRefType.get([DYNAMIC], IndexType.get()), [rank], []).memref

    def measure(dimension: Value, count: Value) -> list[Value]:
        size = memref.DimOp(like, dimension).result
        memref.StoreOp(size, shape, [dimension])
        return [MulIOp(count, size).result]

    flat = memref.AllocOp(memref.view_type(type, [DYNAMIC]), _loop(rank, measure, index_value(1)), [])
    return memref.ReshapeOp(type, flat, shape).result


def lower_clones(root: Operation) -> None:
    """Makes each `bufferization.clone` an allocation and a copy."""
    for op in list(root.walk(op_class=CloneOp)):
        type, source = op.output.type, op.input
        with BeforeOp(op):
            if isinstance(type, MemRefType):
                sizes = [
                    memref.DimOp(source, index_value(at)).result if size == DYNAMIC else size
                    for at, size in enumerate(type.shape)
                ]
                copy = allocate(type, sizes)
            else:
                copy = _allocate_unranked(source, type)
            if copy is None:
                raise op.error(f"cannot allocate a buffer with the layout of '{type}'")
            memref.CopyOp(source, copy)
        op.replace_with(copy)
