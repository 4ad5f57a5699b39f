"""Bytecode: writing it, and giving a dialect its own encodings, versions and upgrades."""

from dialecta._bytecode.builtin import (
    dictionary as dictionary,
    elements_of as elements_of,
    number_of as number_of,
    whole as whole,
)
from dialecta._bytecode.encodings import (
    ATTRIBUTE as ATTRIBUTE,
    BOOL as BOOL,
    DOUBLE as DOUBLE,
    OPTIONAL_ATTRIBUTE as OPTIONAL_ATTRIBUTE,
    SIGNED as SIGNED,
    STRING as STRING,
    TYPE as TYPE,
    VARINT as VARINT,
    BytecodeEncoding as BytecodeEncoding,
    Codec as Codec,
    Record as Record,
    list_of as list_of,
    one_of as one_of,
    optional as optional,
    tuple_of as tuple_of,
)
from dialecta._bytecode.read_entries import BytecodeReader as BytecodeReader
from dialecta._bytecode.write_entries import BytecodeWriter as BytecodeWriter
from dialecta._bytecode.writing import to_bytecode as to_bytecode
