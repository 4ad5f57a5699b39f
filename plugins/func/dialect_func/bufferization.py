"""How functions come to take and to return buffers."""

from collections.abc import Sequence

from dialect_func.calls import CallOp
from dialect_func.extensions import BUFFERIZATION
from dialect_func.functions import FuncOp, ReturnOp
from dialect_shaping.bufferizable import (
    Access,
    Analysis,
    BufferBuilder,
    BufferizableOpInterface,
    BufferTypes,
    Contents,
    Relation,
    Repetition,
)
from dialecta.dialects import ext
from dialecta.ir import (
    ArrayAttr,
    Attribute,
    BaseMemRefType,
    BlockArgument,
    BoolAttr,
    DictAttr,
    FunctionType,
    MemRefType,
    OpResult,
    Region,
    ShapedType,
    TensorType,
    Type,
    TypeAttr,
    Value,
)

_WRITABLE, _LAYOUT = "bufferization.writable", "bufferization.buffer_layout"


def _argument_attribute(function: FuncOp, number: int, name: str) -> Attribute | None:
    entries = None if function.arg_attrs_ is None else DictAttr(function.arg_attrs_[number])
    return entries[name] if entries is not None and name in entries else None


def _argument_type(function: FuncOp, number: int, types: BufferTypes) -> Type:
    """Whether or not the function has been bufferized."""
    return types.at_boundary(function.argument_types[number], function, _argument_attribute(function, number, _LAYOUT))


@BUFFERIZATION.implements(BufferizableOpInterface, FuncOp)
class Function(ext.Model[FuncOp], BufferizableOpInterface):
    def contents(self, tensor: Value, analysis: Analysis) -> Contents:
        argument = BlockArgument(tensor)
        writable = _argument_attribute(self.op, argument.arg_number, _WRITABLE) if argument.owner.is_entry else None
        return Contents.WRITABLE if writable is None or BoolAttr(writable).value else Contents.READ_ONLY

    def repetition(self, region: Region) -> Repetition:
        return Repetition.ONCE

    def buffer_type(self, tensor: Value, types: BufferTypes) -> BaseMemRefType:
        return BaseMemRefType(_argument_type(self.op, BlockArgument(tensor).arg_number, types))

    def bufferize(self, builder: BufferBuilder) -> None:
        op = self.op
        inputs = [_argument_type(op, number, builder.types) for number in range(len(op.argument_types))]
        results = [builder.types.at_boundary(type, op) for type in op.result_types]
        op.attributes["function_type"] = TypeAttr.get(FunctionType.get(inputs, results))
        if op.arg_attrs_ is not None and not op.is_declaration:
            kept = [
                {name: value for name, value in DictAttr(entries).items() if name not in (_WRITABLE, _LAYOUT)}
                for entries in op.arg_attrs_
            ]
            op.arg_attrs = ArrayAttr.get([DictAttr.get(entries) for entries in kept]) if any(kept) else None


@BUFFERIZATION.implements(BufferizableOpInterface, ReturnOp)
class Return(ext.Model[ReturnOp], BufferizableOpInterface):
    def access(self, position: int, analysis: Analysis) -> Access:
        return Access(must_be_in_place=True)

    def bufferize(self, builder: BufferBuilder) -> None:
        operands, function = self.op.operands, self.op.block.owner
        assert isinstance(function, FuncOp)
        for number, type in enumerate(function.result_types):
            operands[number] = builder.convert(operands[number], type)


@BUFFERIZATION.implements(BufferizableOpInterface, CallOp)
class Call(ext.Model[CallOp], BufferizableOpInterface):
    @property
    def _callee(self) -> FuncOp:
        callee = self.op.resolve_callee()
        if not isinstance(callee, FuncOp):
            raise self.op.error("calls a function that is out of sight")
        return callee

    def access(self, position: int, analysis: Analysis) -> Access:
        results, summary = self.op.results, analysis.summary(self.op.resolve_callee())
        if summary is None:
            return Access(True, True, [each for each in results if isinstance(each.type, TensorType)], Relation.MAYBE)
        numbers = summary.aliases.get(position, ())
        is_same = len(numbers) == 1 and summary.returned_arguments.get(numbers[0]) == position
        aliases = [results[number] for number in numbers]
        relation = Relation.SAME if is_same else Relation.MAYBE
        return Access(position in summary.read, position in summary.written, aliases, relation)

    def contents(self, tensor: Value, analysis: Analysis) -> Contents:
        summary = analysis.summary(self.op.resolve_callee())
        is_read_only = summary is not None and OpResult(tensor).result_number in summary.read_only_results
        return Contents.READ_ONLY if is_read_only else Contents.WRITABLE

    def buffer_type(self, tensor: Value, types: BufferTypes) -> BaseMemRefType:
        """An inferred result may say more of its shape than the tensor does."""
        callee, wanted = self._callee, ShapedType(tensor.type)
        given = BaseMemRefType(types.at_boundary(callee.result_types[OpResult(tensor).result_number], callee))
        if given.has_rank == wanted.has_rank and (not given.has_rank or given.shape == wanted.shape):
            return given
        if isinstance(given, MemRefType) and wanted.has_rank:
            layout = None if given.has_identity_layout else given.layout
            return MemRefType.get(wanted.shape, given.element_type, layout, given.memory_space)
        return BaseMemRefType(types.at_boundary(wanted, callee))

    def bufferize(self, builder: BufferBuilder) -> Sequence[Value]:
        op, callee = self.op, self._callee
        for number, operand in enumerate(op.operands):
            op.operands[number] = builder.convert(operand, _argument_type(callee, number, builder.types))
        made = op.clone()
        for result, type in zip(made.results, callee.result_types, strict=True):
            result.set_type(builder.types.at_boundary(type, callee))
        return list(made.results)
