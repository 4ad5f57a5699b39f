"""`--stablehlo-to-one-device`"""

import dialect_sdy as sdy
import dialect_stablehlo as hlo
from dialect_sdy.collectives import CollectiveOp
from dialect_stablehlo.shapes import integers_in
from dialect_stablehlo.simplification.arithmetic import splat_constant
from dialecta.ir import ArrayAttr, DenseIntElementsAttr, DictAttr, IntegerAttr, Operation, Value
from dialecta.passmanager import ConversionPass
from dialecta.rewrite import ConversionTarget, PatternGroup, RewritePatternSet, TypeConverter, pattern

ONE_DEVICE = PatternGroup("stablehlo-to-one-device")

_ANNOTATIONS = {
    "Sharding",
    "SPMDFullToShardShape",
    "SPMDShardToFullShape",
    "LayoutConstraint",
    "annotate_device_placement",
    "xla.sdy.FuncResultSharding",
}
_ATTRIBUTES = {"mhlo.sharding", "sdy.sharding", "sdy.sharding_rule"}


def _passed_on(op: Operation) -> list[Value]:
    data = op.operands[:-1] if "has_dynamic_root" in op.attributes else op.operands
    if list(map(_shape, data)) != list(map(_shape, op.results)):
        raise op.error("needs more than one device")
    pairs = zip(data, op.results.types, strict=True)
    return [value if value.type is type else hlo.ConvertOp(type, value).result for value, type in pairs]


def _shape(value: Value) -> object:
    return getattr(value.type, "shape", None)


@pattern(group=ONE_DEVICE)
def drop_annotation(
    op: hlo.CustomCallOp
    | sdy.ShardingConstraintOp
    | sdy.ReshardOp
    | sdy.DataFlowEdgeOp
    | sdy.FuncDataFlowEdgeOp
    | sdy.PropagationBarrierOp
    | CollectiveOp,
) -> list[Value]:
    """Shardy's collectives too only say where the parts of a whole tensor lie."""
    return _passed_on(op)


@pattern(group=ONE_DEVICE)
def drop_declaration(op: sdy.MeshOp | sdy.ShardingGroupOp) -> bool:
    op.erase()
    return True


@pattern(group=ONE_DEVICE)
def constant(op: sdy.ConstantOp) -> Operation:
    return hlo.ConstantOp(op.value)


@pattern(group=ONE_DEVICE)
def inline_computation(op: sdy.ManualComputationOp | sdy.NamedComputationOp) -> bool:
    block = op.body.entry
    end = block.terminator
    if block.arguments.types != op.operands.types or end.operands.types != op.results.types:
        raise op.error("needs more than one device")
    block.inline_before(op, list(op.operands))
    op.replace_with(list(end.operands))
    end.erase()
    return True


def _require_one_device(op: Operation) -> None:
    """The op may name no other device than the first, and the module may ask for no more."""
    tables = [op.attributes.get(name) for name in ("replica_groups", "source_target_pairs")]
    is_alone = not any(any(integers_in(table)) for table in tables if isinstance(table, DenseIntElementsAttr))
    around: Operation | None = op
    while around is not None:
        counts = [around.attributes.get(name) for name in ("mhlo.num_partitions", "mhlo.num_replicas")]
        is_alone &= all(count.value == 1 for count in counts if isinstance(count, IntegerAttr))
        around = around.parent
    if not is_alone:
        raise op.error("needs more than one device")


@pattern(group=ONE_DEVICE)
def collective(
    op: hlo.AllGatherOp
    | hlo.AllReduceOp
    | hlo.AllToAllOp
    | hlo.ReduceScatterOp
    | hlo.CrossReplicaSumOp
    | hlo.CollectiveBroadcastOp
    | hlo.CollectivePermuteOp
    | hlo.CollectiveReduceOp,
) -> list[Value] | Value | None:
    """A device that nothing sends to gets zeros."""
    _require_one_device(op)
    if isinstance(op, hlo.CollectivePermuteOp) and not integers_in(op.source_target_pairs):
        return splat_constant(op.result.type, 0)
    return _passed_on(op)


@pattern(group=ONE_DEVICE)
def process_id(op: hlo.ReplicaIdOp | hlo.PartitionIdOp) -> Value | None:
    _require_one_device(op)
    return splat_constant(op.result.type, 0)


def _all_but_real_calls(converter: TypeConverter, target: ConversionTarget, patterns: RewritePatternSet) -> None:
    target.add_dynamically_legal_op(hlo.CustomCallOp, lambda op: op.call_target_name.value not in _ANNOTATIONS)


def _drop_attributes(op: Operation) -> None:
    for name in _ATTRIBUTES.intersection(op.discardable_attributes):
        del op.attributes[name]
    for name in ("arg_attrs", "res_attrs"):
        if isinstance(entries := op.attributes.get(name), ArrayAttr):
            kept = [{key: item for key, item in DictAttr(entry).items() if key not in _ATTRIBUTES} for entry in entries]
            op.attributes[name] = ArrayAttr.get([DictAttr.get(entry, op.context) for entry in kept], op.context)


class ToOneDevice(ConversionPass, name="stablehlo-to-one-device"):
    """Drop sharding annotations, and replace collectives by what they give on a single device"""

    dependent_dialects = ("stablehlo",)
    legal, illegal = (Operation,), ("sdy", *[made.root for made in ONE_DEVICE])
    groups = (ONE_DEVICE, _all_but_real_calls)

    def run(self, op: Operation) -> None:
        super().run(op)
        for inner in op.walk():
            _drop_attributes(inner)
