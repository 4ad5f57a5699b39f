"""`--control-flow-sink`"""

from dialecta.dialects import ext
from dialecta.ir import IndexType, Operation, Region, ShapedType, WalkOrder
from dialecta.passmanager import Pass
from dialecta.rewrite import effect_kinds, has_ssa_dominance


class ControlFlowSink(Pass, name="control-flow-sink"):
    """Move ops without effects into the conditional region that holds all their uses"""

    def run(self, op: Operation) -> None:
        ops = list(op.walk(walk_order=WalkOrder.PRE_ORDER, op_class=Operation))[1:]
        conditional = {region for inner in ops if inner.regions for region in _conditional_regions(inner)}
        effects: dict[Operation, frozenset[ext.EffectKind]] = {}
        with_affine_ops = _regions_with_affine_ops(ops) if conditional else set()
        sunk = 0
        for inner in reversed(ops) if conditional else ():  # users first, so that each op moves once
            target = _deepest_home(inner, conditional)
            if target is None or not _may_move(inner) or effect_kinds(inner, effects):
                continue
            if target not in with_affine_ops or not _may_define_symbol(inner):
                inner.move_before(target.entry.operations[0])
                sunk += 1
        self.count("num-sunk", sunk)
        if not sunk:
            self.preserve_all()


def _conditional_regions(op: Operation) -> list[Region]:
    """Those that entering the op may skip, and runs at most once."""
    flow = ext.RegionBranchOpInterface.of(op)
    if flow is None or op.has_trait(ext.IsolatedFromAbove) or ext.LoopLikeOpInterface.of(op) is not None:
        return []
    regions = [region for region in op.regions if not region.is_empty]
    goes_back = any(
        following.region is not None and following.region.region_number <= region.region_number
        for region in regions
        for following in flow.successor_regions(region)
    )
    return [] if goes_back or len(flow.successor_regions(None)) < 2 else regions


def _deepest_home(op: Operation, conditional: set[Region]) -> Region | None:
    """The innermost region that holds all the uses, with only conditional regions on the way to it."""
    block, users = op.operation.block, []
    for result in op.operation.results:
        for user in result.users:
            if user.operation.block is block:
                return None
            users.append(user)
    own = block.region
    path: list[Region] = []  # from the first user outwards
    heights: dict[Region | None, int] = {}
    common = 0
    for region in dict.fromkeys([user.operation.block.region for user in users]):
        is_first = not path
        while region is not own and region not in heights:
            if is_first:
                heights[region] = len(path)
                path.append(region)
            region = region.owner.operation.block.region
        if region is own and not (is_first and path):
            return None
        common = max(common, heights.get(region, 0))
    home = None
    for region in reversed(path[common:]):
        if region not in conditional:
            break
        home = region
    return home


def _may_move(op: Operation) -> bool:
    """An op with no operands that is no constant may take its meaning from the op around it, as `linalg.index` does."""
    if op.is_terminator or op.has_trait(ext.HasParent) or not has_ssa_dominance(op.operation.block.region):
        return False
    return bool(op.operands or op.regions) or op.has_trait(ext.ConstantLike)


def _may_define_symbol(op: Operation) -> bool:
    """An index or a size can be a symbol of affine ops just because it is defined at the top of their scope."""
    is_at_top = op.operation.block.owner.has_trait(ext.AffineScope) and not op.has_trait(ext.ConstantLike)
    return is_at_top and any(isinstance(type, IndexType | ShapedType) for type in op.operation.results.types)


def _regions_with_affine_ops(ops: list[Operation]) -> set[Region]:
    found: set[Region] = set()
    for op in [op for op in ops if op.OPERATION_NAME.startswith("affine.")]:
        region: Region | None = op.operation.block.region
        while region is not None and region not in found:
            found.add(region)
            region = region.parent_region
    return found
