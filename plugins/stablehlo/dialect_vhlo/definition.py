"""The dialect, which has no ops: reading turns them into StableHLO's, and writing makes them from those."""

from collections.abc import Sequence
from typing import Any, ClassVar

import dialect_func as func
import dialect_stablehlo as hlo
from dialect_vhlo import records, table
from dialect_vhlo.forms import tensor
from dialecta import ir
from dialecta.bytecode import BytecodeEncoding, BytecodeWriter, Record, to_bytecode
from dialecta.dialects import ext

_CAST = "builtin.unrealized_conversion_cast"
_FUNCTION_OPS = ("func.call", "func.func", "func.return")
_SCALAR_KINDS = (ir.IntegerType, ir.FloatType, ir.IndexType, ir.NoneType)
_KINDS = {record.kind for record in (*records.TYPES.values(), *records.ATTRIBUTES.values())} - {ir.Type}


class VHLO(ext.Dialect, name="vhlo"):
    """The versioned form of StableHLO in portable artifacts. They are read as StableHLO, so it has no ops."""

    @classmethod
    def explain_missing_operation(cls, name: str) -> str:
        return "VHLO is read only from portable artifacts, and not as text"

    @staticmethod
    def serialize(module: ir.Operation, target: tuple[int, ...], allow_other_dialects: bool) -> bytes:
        """For `serialize_portable_artifact`."""
        encoding, copy = VHLOEncoding(target, allow_other_dialects), module.clone(False)
        encoding.downgrade(copy)
        try:
            return to_bytecode(copy, producer=f"StableHLO_v{encoding.target_text}", encodings=[encoding])
        except ValueError as error:
            raise module.error(str(error), prefix=False) from None


class StoredType(ext.Type, dialect=VHLO, name="stored"):
    """Marks a type that is about to be written as one of VHLO."""

    type: ir.Type


class StoredAttr(ext.Attribute, dialect=VHLO, name="stored"):
    """The same for an attribute. The API version of a custom call is an integer here, and an enumeration there."""

    value: ir.Attribute
    is_api_version: bool = False


class VHLOEncoding(BytecodeEncoding, dialect=VHLO):
    """To write, it needs the `target` version of StableHLO."""

    attributes: ClassVar[dict[int, Record]] = records.ATTRIBUTES
    types: ClassVar[dict[int, Record]] = records.TYPES

    def __init__(self, target: tuple[int, ...] = (), allows_other_dialects: bool = False) -> None:
        self._target, self._allows_other_dialects = target, allows_other_dialects
        self.target_text = ".".join(map(str, target))
        self._stored: dict[Any, Any] = {}

    def stored_properties(self, name: str) -> Sequence[str]:
        if name not in table.STORED:
            raise ValueError(f"'{name}' is not an op of StableHLO {table.NEWEST_READ} or earlier")
        return table.STORED[name][1]

    def upgrade_operation(self, name: str, attributes: dict[str, ir.Attribute]) -> str:
        stored = {key: attributes.pop(key) for key in self.stored_properties(name) if key in attributes}
        own_name = table.STORED[name][0]
        for key, form in table.ATTRIBUTES[own_name].items():
            value = form.restore([stored.get(part) for part in form.names(key)])
            if value is not None:
                attributes[key] = value
        layouts = ("operand_layouts", "result_layouts")
        if own_name == "custom_call" and any(key in attributes for key in layouts):  # they come as a pair
            attributes.update({key: stored[key] for key in layouts if key in stored})
        return f"{'func' if own_name in ('call', 'func') else 'stablehlo'}.{own_name}"

    def upgrade(self, root: ir.Operation) -> None:
        """Functions get their own kind of return, and the casts between VHLO's types and others go."""
        for op in list(root.walk()):
            if isinstance(op, hlo.ReturnOp) and isinstance(op.parent_of_type(ir.Operation), func.FuncOp):
                _recreate(op, func.ReturnOp.OPERATION_NAME, op.results.types, dict(op.attributes.items()))
                op.erase()
            elif op.OPERATION_NAME == _CAST and op.operands and op.operands.types == op.results.types:
                op.replace_with(list(op.operands))

    def write_attribute(self, writer: BytecodeWriter, attribute: ir.Attribute) -> bool:
        stored = StoredAttr(attribute)
        if stored.is_api_version:
            writer.write_varint(records.API_VERSION_CODE)
            writer.write_varint(ir.IntegerAttr(stored.value).value)
        elif not super().write_attribute(writer, stored.value):
            raise self._refusal(stored.value)
        return True

    def write_type(self, writer: BytecodeWriter, type: ir.Type) -> bool:
        if not super().write_type(writer, StoredType(type).type):
            raise self._refusal(StoredType(type).type)
        return True

    def _refusal(self, subject: object) -> ValueError:
        return ValueError(f"StableHLO {self.target_text} cannot store {str(subject)[:200]}")

    def stored(self, item: Any) -> Any:
        """A type or an attribute as it is to be written."""
        if item not in self._stored:
            self._stored[item] = self._marked(item)
        return self._stored[item]

    def _marked(self, item: Any) -> Any:
        if isinstance(item, ir.FlatSymbolRefAttr):
            item = ir.StringAttr.get(item.value)
        elif isinstance(item, ir.DenseI64ArrayAttr | ir.DenseBoolArrayAttr):
            item = tensor(item.values, width=item.element_type.width)
        if any(kind.isinstance(item) for kind, since in records.LATE_KINDS.items() if self._target < since):
            raise self._refusal(item)
        is_known = isinstance(item, _SCALAR_KINDS) or any(kind.isinstance(item) for kind in _KINDS)
        if is_known and not isinstance(item, ir.DenseStringElementsAttr):
            return StoredType.get(item) if isinstance(item, ir.Type) else StoredAttr.get(item)
        if not self._allows_other_dialects:
            raise self._refusal(f"{item} without `allow_other_dialects`")
        return item

    def downgrade(self, root: ir.Operation) -> None:
        """Replaces the ops of StableHLO and func by those of VHLO, with casts where values pass to or from others."""
        ops, originals = list(root.walk(walk_order=ir.WalkOrder.PRE_ORDER)), list[ir.Operation]()
        new_values: dict[ir.Value, ir.Value] = {}
        for index, op in enumerate(ops):
            if op.dialect_class is hlo.StableHLO or op.OPERATION_NAME in _FUNCTION_OPS:
                try:
                    ops[index] = self._stored_operation(op)
                except ValueError as error:
                    raise op.error(f"cannot be serialized: {error}") from None
                new_values.update(zip(op.results, ops[index].results, strict=True))
                originals.append(op)
                op.set_operands([])
        for op in ops:
            op.set_operands([self._operand(op, new_values.get(value, value)) for value in op.operands])
        for op in originals:
            op.erase()

    def _operand(self, user: ir.Operation, value: ir.Value) -> ir.Value:
        type = StoredType(value.type).type if StoredType.isinstance(value.type) else value.type
        wanted = self.stored(type) if user.OPERATION_NAME in table.STORED else type
        if wanted == value.type:
            return value
        if not self._allows_other_dialects:
            problem = "shares a value between StableHLO and another dialect, which needs `allow_other_dialects`"
            raise user.error(problem)
        return ir.Operation.create(_CAST, [wanted], [value], loc=user.location, ip=ir.InsertionPoint(user)).result

    def _stored_operation(self, op: ir.Operation) -> ir.Operation:
        own_name, attributes = op.OPERATION_NAME.partition(".")[2], dict(op.attributes.items())
        is_second = own_name in table.SECOND_VERSIONS and self._target >= table.SECOND_VERSIONS[own_name][0]
        name = f"vhlo.{own_name}_v{1 + is_second}"
        names, stored = self.stored_properties(name), dict(attributes)
        if own_name == "collective_reduce" or "has_dynamic_root" in attributes:  # newer than any target
            raise self._refusal("it")
        if own_name == "composite" and op.regions and not is_second:
            raise self._refusal("its regions")
        if own_name == "custom_call" and self._target < (1, 17):
            if any(map(hlo.FutureType.isinstance, [*op.operands.types, *op.results.types])):
                raise self._refusal("its futures")
        for key, form in table.ATTRIBUTES[own_name].items():
            if form.names(key)[0] in names:
                stored.pop(key, None)
                stored.update(zip(form.names(key), form.store(key, attributes), strict=True))
        marked = {key: self.stored(value) for key, value in stored.items()}
        if own_name == "custom_call":
            marked["api_version"] = StoredAttr.get(stored["api_version"], is_api_version=True)
        new = _recreate(op, name, [self.stored(type) for type in op.results.types], marked)
        for argument in [argument for region in new.regions for block in region for argument in block.arguments]:
            argument.set_type(self.stored(argument.type))
        return new


def _recreate(op: ir.Operation, name: str, types: Sequence[ir.Type], attributes: dict[str, Any]) -> ir.Operation:
    """A new op just before `op`, with its operands and the contents of its regions."""
    where = ir.InsertionPoint(op)
    new = ir.Operation.create(name, types, op.operands, attributes, regions=len(op.regions), loc=op.location, ip=where)
    for old_region, region in zip(op.regions, new.regions, strict=True):
        old_region.move_blocks_to(region)
    return new
