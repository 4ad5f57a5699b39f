"""Constants, and the constant expressions that initialize globals."""

import itertools
import math
import operator
from collections.abc import Callable, Sequence
from typing import TypeAlias, TypeVar

import dialect_llvm as llvm
from dialect_llvm.constants import dimensions_of, is_scalable, string_type
from dialect_llvm.globals import find_symbol
from dialect_llvm.translation.operands import cast_opcode, gep_text
from dialect_llvm.translation.text import TypeTexts, float_text, identifier, integer_text, quoted
from dialect_llvm.types import ArrayType, StructType
from dialecta.dialects import ext
from dialecta.ir import (
    ArrayAttr,
    Attribute,
    Block,
    ComplexType,
    DenseElementsAttr,
    DenseResourceElementsAttr,
    DenseStringElementsAttr,
    ElementsAttr,
    FlatSymbolRefAttr,
    FloatAttr,
    FloatType,
    IndexType,
    IntegerAttr,
    IntegerType,
    Operation,
    ShapedType,
    SparseElementsAttr,
    StringAttr,
    SymbolTable,
    Type,
    Value,
    VectorType,
)
from dialecta.rewrite import Nesting

Constant: TypeAlias = str | int | list["Constant"]
"""Text, an integer, or the parts of an aggregate or a vector. A list may be shared."""
_Item = TypeVar("_Item")

# LLVM IR spells out each element of an array and each use of an expression, so short input can ask for endless text.
_MAX_REPEATED_ELEMENTS = 1 << 24
_MAX_REPEATED_TEXT = 1 << 29
_MAX_EXPRESSION_TEXT = 1 << 18

ZERO = "zeroinitializer"
_UNIFORM: dict[type, str] = {
    llvm.UndefOp: "undef",
    llvm.PoisonOp: "poison",
    llvm.ZeroOp: ZERO,
    llvm.NoneTokenOp: "none",
}
_UNIFORM_ATTRIBUTES = {llvm.UndefAttr: "undef", llvm.PoisonAttr: "poison", llvm.ZeroAttr: ZERO}
_ON_INTEGERS: dict[type, Callable[[int, int], int]] = {
    llvm.AddOp: operator.add,
    llvm.SubOp: operator.sub,
    llvm.MulOp: operator.mul,
    llvm.AndOp: operator.and_,
    llvm.OrOp: operator.or_,
    llvm.XOrOp: operator.xor,
}
_CONSTANT_CASTS = (llvm.TruncOp, llvm.PtrToIntOp, llvm.IntToPtrOp, llvm.BitcastOp, llvm.AddrSpaceCastOp)


def block_labels(function: llvm.LLVMFuncOp) -> dict[Block, str]:
    return {block: f"b{number}" for number, block in enumerate(function.body.blocks)}


def _repeated(item: _Item, count: int) -> list[_Item]:
    if count > _MAX_REPEATED_ELEMENTS:
        raise ValueError(f"it would spell out {count} elements, and the limit is {_MAX_REPEATED_ELEMENTS}")
    return [item] * count


def _expression(text: str) -> str:
    if len(text) > _MAX_EXPRESSION_TEXT:
        raise ValueError(f"its expression is longer than the limit of {_MAX_EXPRESSION_TEXT} characters")
    return text


def _part_types(type: Type, given: int = 0) -> Sequence[Type]:
    """An array may be of any length if that many parts are `given`."""
    if StructType.isinstance(type):
        return StructType(type).fields
    if ArrayType.isinstance(type):
        element, count = ArrayType(type).element_type, ArrayType(type).num_elements
        return [element] * count if count == given else _repeated(element, count)
    if isinstance(type, VectorType) and not type.scalable:
        return _repeated(type.element_type, type.num_elements)
    raise ValueError(f"a constant of type '{type}' has no parts")


def _parts(constant: Constant, type: Type) -> list[Constant]:
    if isinstance(constant, list):
        return constant
    if constant not in _UNIFORM.values():
        raise ValueError("only an aggregate that is given part by part can be taken apart in a constant")
    return [constant] * len(_part_types(type))


def _stored_words(value: ElementsAttr) -> Sequence[int]:
    """The bits of every number, or of one element if all are the same."""
    shape = ShapedType(value.type)
    if isinstance(value, DenseResourceElementsAttr):
        if value.resource.data is None:
            raise ValueError("resource does not exist")
        return DenseElementsAttr.from_bytes(shape, bytes(value.resource.data)).words
    if isinstance(value, SparseElementsAttr) and not isinstance(shape.element_type, ComplexType):
        numbers, given, indices = _repeated(0, shape.num_elements), value.values.words, iter(value.indices)
        for count in range(len(value.values)):
            place = 0
            for size in shape.shape:
                place = place * size + next(indices)
            numbers[place] = given[count % len(given)]
        return numbers
    if not isinstance(value, DenseElementsAttr) or isinstance(value, DenseStringElementsAttr):
        raise ValueError(f"LLVM has no constants of '{shape.element_type}'")
    return value.words


def _scalar_text(constant: str | int, type: Type) -> str:
    return constant if isinstance(constant, str) else integer_text(constant, IntegerType(type).width)


class _AggregateWriter:
    """Writes one constant. A part that is shared is written once, and its text is repeated."""

    def __init__(self, types: TypeTexts, nesting: Nesting) -> None:
        self.pieces: list[str] = []
        self._types, self._nesting, self._repeated_text = types, nesting, 0
        self._spans: dict[int, slice] = {}

    def _repeat(self, span: slice, count: int, separator: str = "") -> None:
        if count:
            text = separator + "".join(self.pieces[span])
            self._repeated_text += len(text) * count
            if self._repeated_text > _MAX_REPEATED_TEXT:
                raise ValueError(f"its repeated parts would pass the limit of {_MAX_REPEATED_TEXT} characters")
            self.pieces.append(text * count)

    def write(self, constant: list[Constant], type: Type) -> None:
        if not constant:
            self.pieces.append(ZERO)
            return
        if id(constant) in self._spans:
            self._repeat(self._spans[id(constant)], 1)
            return
        self._nesting.enter()
        pieces, start, types = self.pieces, len(self.pieces), _part_types(type, len(constant))
        is_struct = StructType.isinstance(type)
        is_splat = not is_struct and all(map(operator.is_, constant, itertools.repeat(constant[0])))
        if is_struct:
            opening, closing = ("<{ ", " }>") if StructType(type).packed else ("{ ", " }")
        else:
            opening, closing = ("<", ">") if isinstance(type, VectorType) else ("[", "]")
        pieces.append(opening)
        for place in range(1 if is_splat else len(constant)):
            part, prefix = constant[place], f"{', ' if place else ''}{self._types[types[place]]} "
            if isinstance(part, list):
                pieces.append(prefix)
                self.write(part, types[place])
            else:
                pieces.append(prefix + _scalar_text(part, types[place]))
        if is_splat:
            self._repeat(slice(start + 1, None), len(constant) - 1, ", ")
        pieces.append(closing)
        self._spans[id(constant)] = slice(start, len(pieces))
        self._nesting.leave()


class Constants:
    def __init__(self, module: Operation, types: TypeTexts, nesting: Nesting) -> None:
        self._module, self._types, self._nesting = module, types, nesting
        self._tagged: dict[Operation, dict[Attribute, str | None]] = {}

    def text(self, constant: Constant, type: Type) -> str:
        if not isinstance(constant, list):
            return _scalar_text(constant, type)
        writer = _AggregateWriter(self._types, self._nesting)
        writer.write(constant, type)
        return "".join(writer.pieces)

    def of_attribute(self, value: Attribute, type: Type) -> Constant:
        if isinstance(value, IntegerAttr):
            return self._number(value.unsigned, value.type, type)
        if isinstance(value, FloatAttr):
            return self._number(value.bits, value.type, type)
        if isinstance(value, StringAttr) and type == string_type(value):
            return "c" + quoted(value.value)
        if isinstance(value, FlatSymbolRefAttr) and llvm.PointerType.isinstance(type) and self._defines(value):
            return identifier("@", value.value)
        if isinstance(value, ElementsAttr):
            return self._elements(value, type)
        if isinstance(value, ArrayAttr) and len(value) == len(types := _part_types(type, len(value))):
            self._nesting.enter()
            parts = [self.of_attribute(part, of) for part, of in zip(value, types, strict=True)]
            self._nesting.leave()
            return parts
        for kind, text in _UNIFORM_ATTRIBUTES.items():
            if kind.isinstance(value):
                return text
        raise ValueError(f"its value is not a constant of type '{type}'")

    def _defines(self, name: FlatSymbolRefAttr) -> bool:
        return SymbolTable.lookup(self._module, name) is not None

    def _number(self, bits: int, given: Type, type: Type) -> Constant:
        if isinstance(type, IntegerType):
            if isinstance(given, FloatType) and given.width == type.width:
                return bits
            if isinstance(given, IntegerType | IndexType):
                is_unsigned = isinstance(given, IntegerType) and (given.is_unsigned or given.width == 1)
                return bits if is_unsigned else ext.to_signed(bits, given.width)
        elif isinstance(type, FloatType) and given == type:
            return float_text(bits, self._types[type])
        raise ValueError(f"a number of type '{given}' is not a constant of type '{type}'")

    def _elements(self, value: ElementsAttr, type: Type) -> Constant:
        (lengths, element), shape, numbers = dimensions_of(type), ShapedType(value.type), _stored_words(value)
        count, given = math.prod(lengths), shape.element_type
        if count != shape.num_elements and not is_scalable(type):
            raise ValueError(f"its value has {shape.num_elements} elements, but '{type}' has {count}")
        items: list[Constant]
        if isinstance(given, ComplexType):
            if len(halves := _part_types(element)) != 2:
                raise ValueError("expected struct type to be a complex number")
            flat = [self._number(bits, given.element_type, halves[place % 2]) for place, bits in enumerate(numbers)]
            items = [flat[place : place + 2] for place in range(0, len(flat), 2)]
        else:
            items = [self._number(bits, given, element) for bits in numbers]
        if not any(numbers):
            return ZERO
        if is_scalable(type):
            if len(items) != 1:
                raise ValueError("scalable vector type requires a splat attribute")
            items, lengths = [f"splat ({self._types[element]} {self.text(items[0], element)})"], lengths[:-1]
        is_splat = len(items) == 1
        for length in reversed(lengths):
            if is_splat:
                items = [_repeated(items[0], length)]
            else:
                items = [items[at : at + length] for at in range(0, len(items), length)]
        return items[0]

    def of_op(self, op: Operation) -> Constant | None:
        """The result of an op that is a constant by itself."""
        if isinstance(op, llvm.ConstantOp):
            return self.of_attribute(op.value, op.res.type)
        if isinstance(op, llvm.AddressOfOp):
            return identifier("@", op.global_name.value)
        if isinstance(op, llvm.DSOLocalEquivalentOp):
            return "dso_local_equivalent " + identifier("@", op.function_name.value)
        if isinstance(op, llvm.BlockAddressOp):
            return self._block_address(op)
        return _UNIFORM.get(type(op))

    def _block_address(self, op: llvm.BlockAddressOp) -> str:
        address = llvm.BlockAddressAttr(op.block_addr)
        function = find_symbol(op, address.function)
        assert isinstance(function, llvm.LLVMFuncOp)
        if function not in self._tagged:
            labels = block_labels(function)
            self._tagged[function] = {tag.tag: labels.get(tag.block) for tag in function.walk(op_class=llvm.BlockTagOp)}
        if (label := self._tagged[function][address.tag]) in (None, "b0"):
            raise ValueError("only a block of the function other than its first has an address")
        return f"blockaddress({identifier('@', address.function.value)}, %{label})"

    def evaluate(self, op: Operation, known: dict[Value, Constant]) -> Constant:
        """The result of an op in an initializer."""

        def typed(value: Value) -> str:
            return f"{self._types[value.type]} {self.text(known[value], value.type)}"

        if (constant := self.of_op(op)) is not None:
            return constant
        operands = [known[value] for value in op.operands]
        numbers = [item for item in operands if isinstance(item, int)]
        if isinstance(op, llvm.InsertValueOp):
            return _inserted(op, known, op.position.values)
        if isinstance(op, llvm.InsertElementOp) and isinstance(place := operands[2], int):
            place = ext.to_unsigned(place, IntegerType(op.operands[2].type).width)
            return _inserted(op, known, [place]) if place < op.vector.type.num_elements else "poison"
        if isinstance(op, llvm.ExtractValueOp):
            constant, container = operands[0], op.container.type
            for index in op.position.values:
                constant, container = _parts(constant, container)[index], llvm.type_at(container, [index])
            return list(constant) if isinstance(constant, list) else constant
        if isinstance(op, llvm.GEPOp):
            flags, arguments = gep_text(op, self._types, typed)
            return _expression(f"{flags} ({arguments})")
        if type(op) in _ON_INTEGERS and len(numbers) == 2:
            return ext.to_signed(_ON_INTEGERS[type(op)](*numbers), IntegerType(op.result.type).width)
        if isinstance(op, llvm.SExtOp | llvm.ZExtOp) and numbers:
            extend = ext.to_signed if isinstance(op, llvm.SExtOp) else ext.to_unsigned
            return extend(numbers[0], IntegerType(op.arg.type).width)
        if isinstance(op, _CONSTANT_CASTS):
            return _expression(f"{cast_opcode(op)} ({typed(op.arg)} to {self._types[op.res.type]})")
        if isinstance(op, llvm.AddOp | llvm.SubOp | llvm.XOrOp):
            return _expression(f"{op.name.removeprefix('llvm.')} ({typed(op.lhs)}, {typed(op.rhs)})")
        raise ValueError("it is not a constant expression")


def _inserted(
    op: llvm.InsertValueOp | llvm.InsertElementOp, known: dict[Value, Constant], position: Sequence[int]
) -> Constant:
    container, part = op.operands[0], known[op.value]
    if not position:
        return list(part) if isinstance(part, list) else part
    type, root = container.type, _parts(known[container], container.type)
    # Reusing a list that nothing else reads keeps a long chain of insertions linear.
    root = parts = root if container.has_one_use else list(root)
    for index in position[:-1]:
        type = llvm.type_at(type, [index])
        parts[index] = inner = list(_parts(parts[index], type))
        parts = inner
    parts[position[-1]] = part
    return root
