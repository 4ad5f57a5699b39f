"""Bufferizes one op ahead of the others, into a buffer that is given to it."""

from dialect_bufferization.conversions import ToTensorOp
from dialect_bufferization.one_shot.analysis import FunctionAnalysis
from dialect_bufferization.one_shot.builder import Builder
from dialect_bufferization.one_shot.options import BufferizationOptions
from dialect_bufferization.one_shot.order import ProgramOrder
from dialect_bufferization.one_shot.rewriting import Rewriting
from dialect_shaping.bufferizable import BufferizableOpInterface, Contents, Relation, Repetition
from dialecta.ir import Operation, OpOperand, RankedTensorType, TensorType, Value


class SingleOp:
    """An op with one destination, or an op that only wraps such an op, as a mask does.

    Raises `ValueError` for any other. With `stays_on_tensors`, there may be anything inside the op.
    """

    def __init__(self, op: Operation, *, stays_on_tensors: bool) -> None:
        self._op, self._options = op, BufferizationOptions()
        self._analysis = FunctionAnalysis(ProgramOrder(op), self._options, {})
        graph = self._analysis.graph
        if graph.models.get(op) is None:
            raise ValueError("it has no model for bufferization")
        inner = [each for each in graph.order.ops if each is not op and not each.is_terminator]
        writer = op
        if op not in graph.uses and len(inner) == 1 and graph.repetition(inner[0].block.region) is Repetition.ONCE:
            writer = inner.pop()
        if not stays_on_tensors and (inner or (writer is op and len(graph.models) > 1) or not graph.models[writer]):
            raise ValueError("there are ops on tensors inside it")
        destinations = [use for use in graph.uses.get(writer, ()) if use.access.writes or use.aliases]
        if len(destinations) != 1:
            raise ValueError(f"it has {len(destinations)} destinations, and not one")
        if not all(isinstance(each.value.type, RankedTensorType) for each in graph.tensors.values()):
            raise ValueError("it has a tensor with no rank")
        self.destination = OpOperand(writer, destinations[0].number)

    @property
    def starts_undefined(self) -> bool:
        """Whether the destination is an empty tensor, or a view of one."""
        tensor, seen = self.destination.value, set[Value]()
        while tensor not in seen and isinstance(op := tensor.owner, Operation) and not op.regions:
            seen.add(tensor)
            if (model := BufferizableOpInterface.of(op)) is None:
                break
            if model.contents(tensor, self._analysis) is Contents.UNDEFINED:
                return True
            if op.operands and isinstance(op.operands[0].type, TensorType):
                access = model.access(0, self._analysis)
                if tensor in access.aliases and not access.writes and access.relation in (Relation.SAME, Relation.PART):
                    tensor = op.operands[0]
        return False

    def bufferize(self) -> list[Operation]:
        """Call this once the destination is a `to_tensor`. Returns the conversions that were made around the op."""
        rewriting = Rewriting(self._op, self._options, Builder(self._options, self._op))
        rewriting.run()
        for op in rewriting.conversions:
            if isinstance(op, ToTensorOp):
                op.restrict = op.writable = True
        return rewriting.conversions
