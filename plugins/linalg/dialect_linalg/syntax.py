"""The pieces of syntax that structured ops share."""

from collections.abc import Container, Sequence

from dialect_linalg.structured import StructuredOp
from dialecta.dialects import ext
from dialecta.ir import AffineMapAttr, ArrayAttr, DenseI32ArrayAttr, DictAttr, Value

SEGMENT_SIZES = "operandSegmentSizes"


def parse_ins_and_outs(parser: ext.OpParser, state: ext.OperationState) -> tuple[list[Value], list[Value]]:
    """`<{properties}> {attributes} ins(%a : type) outs(%b : type)`, each of them optional."""
    if parser.accept("<"):
        state.attributes.update(parser.parse_attribute_of(DictAttr).items())
        parser.expect(">")
    state.attributes.update(parser.parse_attribute_dict())
    groups = []
    for keyword in ("ins", "outs"):
        start, names, types = parser.position, [], []
        if parser.accept(keyword):
            parser.expect("(")
            start, names, types = parser.position, parser.parse_operands(), parser.parse_colon_types()
            parser.expect(")")
        groups.append((names, types, start))
    inputs, outputs = [parser.resolve_all(*group) for group in groups]
    state.operands = inputs + outputs
    return inputs, outputs


def parse_segmented_operands(parser: ext.OpParser, state: ext.OperationState) -> None:
    sizes = map(len, parse_ins_and_outs(parser, state))
    state.attributes[SEGMENT_SIZES] = DenseI32ArrayAttr.get(sizes, parser.context)


def print_ins_and_outs(printer: ext.OpPrinter, op: StructuredOp) -> None:
    operands, count = op.operands, op.init_positions.start
    for keyword, values in (("ins", operands[:count]), ("outs", operands[count:])):
        if values:
            printer.write(f" {keyword}(")
            printer.print_typed_operands(values)
            printer.write(")")


def print_attributes(printer: ext.OpPrinter, op: StructuredOp, elided: Container[str]) -> None:
    printer.print_attribute_dict(dict(op.attributes.items()), elided)


def parse_indexing_maps(parser: ext.OpParser) -> ArrayAttr | None:
    """`indexing_maps = [...]`, if that is next."""
    if not parser.accept("indexing_maps"):
        return None
    parser.expect("=")
    maps = parser.parse_attribute_of(ArrayAttr)
    if not all(isinstance(map, AffineMapAttr) for map in maps):
        raise parser.error("element of indexing_maps array is not an affine_map")
    return maps


def numbers_text(numbers: Sequence[int]) -> str:
    return ", ".join(map(str, numbers))
