"""The encodings of CHLO's attributes in bytecode."""

from typing import ClassVar

from dialect_chlo.attributes import CHLO, ComparisonDirectionAttr, ComparisonTypeAttr
from dialect_stablehlo.bytecode import keyword
from dialecta.bytecode import BytecodeEncoding, Record


class CHLOEncoding(BytecodeEncoding, dialect=CHLO):
    """Its other attributes are stored as text."""

    attributes: ClassVar[dict[int, Record]] = {0: keyword(ComparisonDirectionAttr), 1: keyword(ComparisonTypeAttr)}
