"""Builds allocations, copies and constants as the options say."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import cast

import dialect_memref as memref
from dialect_bufferization.one_shot.buffer_types import InferredTypes
from dialect_bufferization.one_shot.options import BufferizationOptions
from dialect_bufferization.patterns.tensors import cast_cannot_fail
from dialect_bufferization.tensor_ops import AllocTensorOp
from dialecta.ir import (
    Attribute,
    BaseMemRefType,
    InsertionPoint,
    MemRefType,
    Operation,
    SymbolTable,
    Type,
    Value,
)


class Builder:
    """Implements `BufferBuilder`."""

    def __init__(self, options: BufferizationOptions, root: Operation) -> None:
        self._options, self.types = options, InferredTypes(options)
        self.blamed = root
        """The op that is being rewritten."""
        self.allocation_count = 0
        self._globals: dict[Operation, dict[tuple[Attribute | None, Type], str]] = {}
        self._suffixes: dict[str, Iterator[int]] = defaultdict(itertools.count)

    def allocate(self, type: BaseMemRefType, dynamic_sizes: Sequence[Value]) -> Value:
        if not isinstance(type, MemRefType):
            raise self.blamed.error("cannot allocate a buffer that has no rank")
        self.allocation_count += 1
        if self._options.allocate is not None:
            return self._options.allocate(type, dynamic_sizes)
        return memref.AllocOp(type, dynamic_sizes, [], alignment=self._options.buffer_alignment or None).memref

    def copy(self, source: Value, target: Value) -> None:
        (self._options.copy or memref.CopyOp)(source, target)

    def duplicate(self, buffer: Value, type: BaseMemRefType | None = None) -> Value:
        source = buffer.type
        if not isinstance(source, MemRefType):
            raise self.blamed.error("copying of unranked tensors is not implemented", prefix=False)
        sizes = [size for size in memref.mixed_sizes(cast(Value[MemRefType], buffer)) if not isinstance(size, int)]
        made = self.allocate(
            type or MemRefType.get(source.shape, source.element_type, None, source.memory_space), sizes
        )
        self.copy(buffer, made)
        return made

    def convert(self, value: Value, type: Type) -> Value:
        source = value.type
        if source is type:
            return value
        if not isinstance(source, MemRefType) or not isinstance(type, MemRefType) or source.layout is type.layout:
            if not memref.CastOp.are_cast_compatible([source], [type]):
                raise self.blamed.error(f"cannot turn a buffer of type '{source}' into '{type}'")
        elif not cast_cannot_fail(source, type):
            contiguous = MemRefType.get(source.shape, type.element_type, None, type.memory_space)
            if cast_cannot_fail(contiguous, type):
                return memref.cast_to(type, self.duplicate(value, contiguous))
            if type.affine_map.n_symbols or type.shape != source.shape:
                raise self.blamed.error(f"cannot allocate a buffer of type '{type}'")
            return self.duplicate(value, type)
        return memref.CastOp(type, value).dest

    def constant(self, elements: Attribute, type: BaseMemRefType) -> Value:
        table = SymbolTable.nearest(self.blamed)
        if table is None:
            raise self.blamed.error("needs a module around it, to hold its elements")
        body, alignment = table.regions[0].entry, self._options.buffer_alignment or None
        if table not in self._globals:
            self._globals[table] = {
                (op.initial_value, op.type_.value): op.sym_name.value
                for op in body
                if isinstance(op, memref.GlobalOp)
                and op.constant
                and alignment == (op.alignment and op.alignment.value)
            }
        known = self._globals[table]
        if (elements, type) not in known:
            name = stem = f"__constant_{'x'.join(map(str, type.shape))}x{type.element_type}"
            while SymbolTable.lookup(table, name) is not None:
                name = f"{stem}_{next(self._suffixes[stem])}"
            with InsertionPoint.at_block_begin(body):
                memref.GlobalOp(
                    name, type, sym_visibility="private", initial_value=elements, constant=True, alignment=alignment
                )
            known[elements, type] = name
        return memref.GetGlobalOp(type, known[elements, type]).result

    def new_tensor(self, type: Type, dynamic_sizes: Sequence[Value], like: Value | None = None) -> Value:
        tensor = AllocTensorOp(type, dynamic_sizes).result
        if like is not None:
            self.types.placed_like[tensor] = like
        return tensor
