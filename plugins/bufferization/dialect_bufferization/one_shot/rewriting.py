"""Rewrites ops to work on buffers, once none of them needs a copy.

A buffer simply takes the place of its tensor. Only where an op keeps its tensors does a conversion stand between them.
"""

from dialect_bufferization.conversions import ToBufferOp, ToTensorOp
from dialect_bufferization.one_shot.builder import Builder
from dialect_bufferization.one_shot.options import BufferizationOptions
from dialect_bufferization.one_shot.order import ProgramOrder, tensors_among
from dialect_shaping.bufferizable import BufferizableOpInterface
from dialecta.ir import InsertionPoint, Operation, OpOperand, TensorType, Value
from dialecta.rewrite import BeforeOp, fuse_locations


def after_definition(value: Value) -> InsertionPoint:
    owner = value.owner
    return InsertionPoint.after(owner) if isinstance(owner, Operation) else InsertionPoint.at_block_begin(owner)


class Rewriting:
    """Of one function, or of the ops of `root` that lie in none."""

    def __init__(self, root: Operation, options: BufferizationOptions, builder: Builder) -> None:
        self._builder, self._order = builder, ProgramOrder(root)
        self._models: dict[Operation, BufferizableOpInterface] = {}
        self.conversions: list[Operation] = []
        for op in self._order.ops:
            if isinstance(op, ToTensorOp | ToBufferOp):
                self.conversions.append(op)
                continue
            if op.is_terminator and op.successors:  # a branch follows the arguments of its successors
                model = BufferizableOpInterface.of(op) if op.block.owner in self._models else None
            else:
                model = options.model_of(op)
            if model is not None:
                self._models[op] = model
        self._keeps_tensors = len(self._models) < len(self._order.ops) or bool(root.results)

    def run(self) -> None:
        self._builder.types.infer(self._order, self._models)
        for op, model in self._models.items():
            fuse_locations(op)
            self._builder.blamed = op
            if op.operation.attached:
                with InsertionPoint(op):
                    self._rewrite(op, model)
            else:
                self._rewrite(op, model)
        self._fold_conversions()

    def _rewrite(self, op: Operation, model: BufferizableOpInterface) -> None:
        builder = self._builder
        for number, operand in enumerate(op.operands):
            if isinstance(operand.type, TensorType):
                op.operands[number] = self._buffer_of(operand)
        for region in op.regions:
            for block in region:
                if block in self._order.places:
                    self._retype(tensors_among(block.arguments))
        replacements = model.bufferize(builder)
        if replacements is None:
            self._retype(tensors_among(op.results))
            return
        values = list(replacements)
        for number, result in enumerate(op.results):
            if isinstance(result.type, TensorType) and result.has_uses:
                values[number] = builder.convert(values[number], builder.types.of(result))
                self._keep_tensor(self._foreign_uses(result), result.type, values[number])
        if values:
            op.replace_with(values)
        else:
            op.erase()

    def _buffer_of(self, tensor: Value) -> Value:
        if isinstance(tensor.owner, ToTensorOp):
            return tensor.owner.buffer
        with after_definition(tensor):
            made = ToBufferOp(self._builder.types.of(tensor), tensor)
        self.conversions.append(made)
        return made.buffer

    def _foreign_uses(self, tensor: Value) -> list[OpOperand]:
        return [use for use in tensor.uses if use.owner not in self._models] if self._keeps_tensors else []

    def _keep_tensor(self, uses: list[OpOperand], type: TensorType, buffer: Value) -> None:
        if uses:
            made = ToTensorOp(type, buffer)
            self.conversions.append(made)
            for use in uses:
                use.set(made.result)

    def _retype(self, tensors: list[Value]) -> None:
        for tensor in tensors:
            type, uses = TensorType(tensor.type), self._foreign_uses(tensor)
            tensor.set_type(self._builder.types.of(tensor))
            if uses:
                with after_definition(tensor):
                    self._keep_tensor(uses, type, tensor)

    def _fold_conversions(self) -> None:
        kept = dict.fromkeys(self.conversions)
        for op in self.conversions:
            source = op.tensor.owner if isinstance(op, ToBufferOp) else None
            if isinstance(source, ToTensorOp):
                self._builder.blamed = op
                del kept[op]
                with BeforeOp(op):
                    op.replace_with(self._builder.convert(source.buffer, op.results[0].type))
        for op in list(kept):
            if isinstance(op, ToTensorOp) and not op.has_uses:
                del kept[op]
                op.erase()
        self.conversions = list(kept)
