"""Cuts ops on tensors into tiles for the threads and the caches, and computes their producers inside those."""

import contextlib
import math
from collections.abc import Sequence

import dialect_tensor as tensor
from dialect_cpu.fusion import is_contraction, ops_on_tensors
from dialect_cpu.machine import Machine
from dialect_cpu.nests import Nest, byte_width, can_vectorize, cost_of, estimated_sizes, has_plain_structure, stays
from dialect_cpu.plans import Plan, plan_for, strided_inputs
from dialect_linalg import FillOp, GenericOp, IteratorType, StructuredOp
from dialect_linalg.indexing import maps_attribute, permuted, plain_loops, projection
from dialect_linalg.transforms.accesses import Access, accesses_of, build_generic, is_parallel
from dialect_linalg.values import sizes_of, with_operands
from dialect_scf import ForallOp
from dialect_scf.tiling import FusionControl, tile_and_fuse, tile_using_for
from dialect_shaping import Slice
from dialect_shaping.value_bounds import constant_range
from dialecta.dialects.ext import Index
from dialecta.ir import AffineMap, InsertionPoint, Operation, OpResult, Type, Value
from dialecta.rewrite import BeforeOp

_TILES_PER_THREAD = 4
_LEAST_ROWS_PER_PACKING = 48
_LARGEST_LOCAL_BUFFER = 1 << 24  # elements


def _work(op: StructuredOp) -> int:
    return math.prod(estimated_sizes(op)) * (cost_of(op) + len(op.operands))


def _local_buffer(sizes: Sequence[Index], element: Type) -> Value:
    """An empty tensor. Where the sizes are bounded it is part of a static one, so that its strides are constants."""
    bounds = [constant_range(size)[1] for size in sizes]
    known = [bound for bound in bounds if bound is not None and bound > 0]
    if len(known) < len(sizes) or known == list(sizes) or math.prod(known) > _LARGEST_LOCAL_BUFFER:
        return tensor.EmptyOp(sizes, element).result
    return tensor.ExtractSliceOp.of_slice(tensor.EmptyOp(known, element).result, Slice.whole(sizes)).result


def _pack(op: StructuredOp, position: int, last: int) -> None:
    """Gives the op a compact copy of an input, in which the loop `last` runs along the last dimension."""
    maps, source = op.maps(), op.operands[position]
    loops = plain_loops(maps[position])
    order = sorted(range(len(loops)), key=lambda dimension: loops[dimension] == last)
    with BeforeOp(op):
        sizes = sizes_of(source)
        buffer = _local_buffer([sizes[dimension] for dimension in order], op.body.arguments[position].type)
        maps_of_copy = AffineMap.get_identity(len(order)), projection(len(order), order, op.context)
        copy = build_generic([Access(source, maps_of_copy[0])], [Access(buffer, maps_of_copy[1])], lambda x, _: x)
    maps[position] = projection(maps[position].n_dims, [loops[dimension] for dimension in order], op.context)
    op.operands[position] = copy.results[0]
    op.attributes["indexing_maps"] = maps_attribute(maps, op.context)


def _can_pack(op: StructuredOp, position: int) -> bool:
    map = op.maps()[position]
    return isinstance(op, GenericOp) and len(set(plain_loops(map))) == map.n_results


def _pack_strided_inputs(op: StructuredOp, nest: Nest, plan: Plan) -> None:
    for position in strided_inputs(nest, plan.vector):
        if nest.reuse_of(position) > 2 and _can_pack(op, position):
            _pack(op, position, plan.vector.number)


class _Group(FusionControl):
    """The ops to compute in the tiles of a root: those that nothing else needs, and that no tile would repeat."""

    def __init__(self, root: StructuredOp, tiled: set[int], anchor: Operation | None = None) -> None:
        self.members: dict[Operation, dict[int, int]] = {root: {loop: loop for loop in tiled}}
        """For each, which of its loops each tiled loop of the root is."""
        pending = [root]
        while pending:
            for value in pending.pop().dps_inputs:
                producer = value.owner
                if isinstance(producer, GenericOp) and producer not in self.members and producer.block is root.block:
                    is_welcome = producer is anchor or (anchor is None and not is_contraction(producer))
                    if is_welcome and has_plain_structure(producer) and (loops := self._tiled_loops(producer)):
                        self.members[producer] = loops
                        pending.append(producer)

    def _tiled_loops(self, producer: StructuredOp) -> dict[int, int] | None:
        found = []
        for number, result in enumerate(producer.results):
            written = plain_loops(producer.maps()[producer.init_positions[number]])
            for use in result.uses:
                user = use.owner
                if not isinstance(user, StructuredOp) or user not in self.members:
                    return None
                map, tiled = user.maps()[use.operand_number], self.members[user]
                read = plain_loops(map)
                if len(read) != map.n_results or any(read.count(loop) != 1 for loop in tiled.values()):
                    return None
                found.append({outer: written[read.index(loop)] for outer, loop in tiled.items()})
        return found[0] if found and all(loops == found[0] for loops in found) else None

    def fuses(self, result: OpResult, slice: Operation) -> bool:
        return result.owner in self.members or isinstance(result.owner, FillOp)


def _even_size(extent: int, wanted: int, multiple: int = 1) -> int:
    """A multiple near `wanted` that divides the extent, or else one that leaves a large last tile."""
    near = sorted(range(max(wanted // 2, 1), 2 * wanted + 1), key=lambda size: abs(size - wanted))
    count = -(-extent // wanted)
    fallback = -(-extent // (count * multiple)) * multiple
    return next((size for size in near if not extent % size and not size % multiple), fallback)


def _tile_with_producers(root: StructuredOp, sizes: dict[int, int], group: _Group) -> list[Operation]:
    """The tiles of the root and of the others."""
    listed = [sizes.get(loop, 0) for loop in range(len(root.iterators()))]
    tiled, fused = tile_and_fuse(root, listed, parallel=True, control=group)
    for op in list(tiled.loops[0].body):
        if isinstance(op, tensor.EmptyOp) and op.operands:
            with BeforeOp(op):
                op.replace_with(_local_buffer(op.mixed_sizes, op.result.type.element_type))
    return [tiled.op, *fused]


def _epilogue_of(op: StructuredOp) -> StructuredOp | None:
    """The element-wise op that alone reads each element of the result, once."""
    users = op.results[0].users
    user = users[0] if len(users) == 1 else None
    if not isinstance(user, GenericOp) or user.block is not op.block or not is_parallel(user):
        return None
    inputs, outputs = accesses_of(user)
    maps = {access.map for access in inputs if access.value is op.results[0]}
    is_once = len(maps) == 1 and maps.pop().is_permutation and op.results[0] not in [access.value for access in outputs]
    return user if is_once and has_plain_structure(user) else None


def _lay_out_for_epilogue(op: StructuredOp) -> None:
    """Makes a contraction write its result in the order that the op after it does, which then need not transpose."""
    epilogue, fill, result = _epilogue_of(op), op.dps_inits[0].owner, op.results[0]
    if epilogue is None or not isinstance(fill, FillOp):
        return
    own_maps, maps = op.maps(), epilogue.maps()
    reads = [position for position, operand in enumerate(epilogue.operands) if operand is result]
    read, written = plain_loops(maps[reads[0]]), maps[epilogue.init_positions.start]
    order = [read.index(loop) for loop in plain_loops(written)]
    if order == sorted(order):
        return
    with BeforeOp(op):
        buffer = tensor.EmptyOp(permuted(sizes_of(fill.operands[1]), order), fill.body.arguments[1].type)
        with_operands(op, [*op.dps_inputs, FillOp.complete([fill.operands[0]], [buffer.result]).results[0]])
    op.attributes["indexing_maps"] = maps_attribute([*own_maps[:-1], own_maps[-1].get_submap(order)], op.context)
    maps = [written if position in reads else map for position, map in enumerate(maps)]
    epilogue.attributes["indexing_maps"] = maps_attribute(maps, op.context)
    if not fill.has_uses:
        fill.erase()


def _contraction_sizes(nest: Nest, plan: Plan, machine: Machine) -> dict[int, int]:
    """A tile is one panel of columns, whose packed input stays in the cache while all its rows are computed."""
    width, vector = plan.lanes * plan.columns, plan.vector
    loaded = [stream for stream in nest.inputs if not stays(vector.steps[stream])]
    others = [loop for loop in nest.loops if not loop.is_reduction and loop is not vector]
    sharing = [loop for loop in others if any(stays(loop.steps[stream]) for stream in loaded)]
    sizes = {loop.number: 1 for loop in others if loop not in sharing}
    if not vector.is_reduction and vector.estimate > width:
        sizes[vector.number] = width
    tiles = math.prod([-(-loop.estimate // sizes[loop.number]) for loop in nest.loops if loop.number in sizes])
    rows = math.prod([loop.estimate for loop in sharing])
    for_threads = -(-_TILES_PER_THREAD * machine.threads // tiles) if machine.threads > 1 else 1
    for_cache = -(-rows * width * 16 // machine.cache_bytes)  # results that an epilogue is to find there
    cuts = min(max(for_threads, for_cache), rows // _LEAST_ROWS_PER_PACKING)
    for loop in sharing:
        if cuts > 1:
            size = _even_size(loop.estimate, -(-loop.estimate // cuts), plan.rows if loop is plan.row else 1)
            sizes[loop.number] = size
            cuts = -(-cuts // -(-loop.estimate // size))
    return sizes


def _pack_panels(op: StructuredOp, plan: Plan, machine: Machine, is_cut: bool) -> None:
    """Copies the input of a tile that is loaded as vectors, in blocks of the reduction that fit the cache."""
    nest, width = Nest.of_tensors(op), plan.lanes * plan.columns
    vector = next((loop for loop in nest.loops if loop.number == plan.vector.number), None)
    if vector is None or vector.is_reduction:
        return
    strided = strided_inputs(nest, vector)
    loaded = [stream for stream in nest.inputs if not stays(vector.steps[stream]) and _can_pack(op, stream)]
    packed = [x for x in loaded if nest.reuse_of(x) > (2 if x in strided else 3 * plan.rows if is_cut else math.inf)]
    reductions = [loop for loop in nest.loops if loop.is_reduction]
    panel = nest.count(is_reduction=True) * width * (byte_width(op.body.arguments[0].type) or 8)
    if packed and reductions and panel > machine.cache_bytes // 2:
        blocks, outer = -(-panel // (machine.cache_bytes // 4)), reductions[0]
        size = _even_size(outer.estimate, -(-outer.estimate // blocks))
        op = tile_using_for(op, [0] * outer.number + [size]).op  # type: ignore[assignment]
    for position in packed:
        _pack(op, position, vector.number)


def _tile_contraction(op: StructuredOp, nest: Nest, plan: Plan, machine: Machine) -> None:
    sizes = _contraction_sizes(nest, plan, machine) if _work(op) >= 8 * machine.grain else {}
    if sizes:
        root, is_cut = _epilogue_of(op) or op, plan.vector.number in sizes
        if root is not op:
            read = plain_loops(root.maps()[list(root.operands).index(op.results[0])])
            written = plain_loops(op.maps()[-1])
            sizes = {read[written.index(loop)]: size for loop, size in sizes.items()}
        tiles = _tile_with_producers(root, sizes, _Group(root, set(sizes), op))
        for tile in [tile for tile in tiles if isinstance(tile, GenericOp) and not is_parallel(tile)]:
            _pack_panels(tile, plan, machine, is_cut)
    else:
        _pack_strided_inputs(op, nest, plan)


def _tile_other(op: StructuredOp, machine: Machine) -> None:
    """Cuts the outermost parallel loops, as the output lies, into tiles that are large enough to hand to a thread."""
    estimates, kinds = estimated_sizes(op), op.iterators()
    loops = [loop for loop in plain_loops(op.maps()[op.init_positions.start]) if estimates[loop] > 1]
    if not loops:
        return
    work = sum([_work(member) for member in _Group(op, {loops[0]}).members if isinstance(member, StructuredOp)])
    if work < 3 * machine.grain:
        return
    sizes: dict[int, int] = {}
    for loop in loops:
        work //= estimates[loop]
        wanted = -(-machine.grain // max(work, 1))
        is_innermost = loop == loops[-1] and (IteratorType.reduction not in kinds or not _reduces_rows(op))
        if is_innermost and wanted >= estimates[loop]:
            break
        multiple = machine.vector_bytes if is_innermost else 8 if _is_transposing(op) else 1
        sizes[loop] = _even_size(estimates[loop], max(wanted, multiple), multiple)
        tiles = math.prod([-(-estimates[cut] // size) for cut, size in sizes.items()])
        if sizes[loop] > 1 or tiles >= _TILES_PER_THREAD * machine.threads:
            break
    sizes = {loop: size for loop, size in sizes.items() if size < estimates[loop]}
    if sizes:
        _tile_with_producers(op, sizes, _Group(op, set(sizes)))


def _reduces_rows(op: StructuredOp) -> bool:
    """Whether a reduction runs along the last dimension of the largest input."""
    largest = max(op.maps(), key=lambda map: map.n_results)
    return any(op.iterators()[loop] is IteratorType.reduction for loop in plain_loops(largest)[-1:])


def _is_transposing(op: StructuredOp) -> bool:
    lasts = {tuple(plain_loops(map)[-1:]) for map in op.maps() if map.n_results == map.n_dims}
    return len(lasts) > 1


def _is_in_parallel_loop(op: Operation) -> bool:
    parent = op.parent
    while parent is not None and not isinstance(parent, ForallOp):
        parent = parent.parent
    return parent is not None


def _start_from_own_fills(op: StructuredOp) -> None:
    """Puts a fill of its own right before each reduction, where its kernel takes that over."""
    for position in op.init_positions:
        fill = op.operands[position].owner
        if isinstance(fill, FillOp):
            op.operands[position] = fill.clone(ip=InsertionPoint(op)).results[0]
            if not fill.has_uses:
                fill.erase()


def tile_for_machine(root: Operation, machine: Machine) -> None:
    """Schedules each op on tensors that is not in a parallel loop already. One that cannot be tiled stays."""
    generics: list[StructuredOp] = [op for op in ops_on_tensors(root) if isinstance(op, GenericOp)]
    ops = [op for op in generics if not _is_in_parallel_loop(op) and has_plain_structure(op)]
    plans = {}
    for op in ops:
        if is_contraction(op):
            _lay_out_for_epilogue(op)
        nest = Nest.of_tensors(op)
        plan = plan_for(nest, machine, may_pack=True) if can_vectorize(op) else None
        if plan is not None and is_contraction(op):
            plans[op] = nest, plan
        elif plan is not None:
            _pack_strided_inputs(op, nest, plan)
    for op, (nest, plan) in plans.items():
        with contextlib.suppress(ValueError):
            _tile_contraction(op, nest, plan, machine)
    for op in reversed(ops):
        if isinstance(op, GenericOp) and op not in plans:  # an erased op is of no class
            with contextlib.suppress(ValueError):
                _tile_other(op, machine)
    for op in ops_on_tensors(root):
        if isinstance(op, GenericOp):
            _start_from_own_fills(op)
