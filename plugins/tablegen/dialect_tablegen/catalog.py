"""What the import knows of the dialect as a whole: its records, their Python names, and what is left to write."""

from __future__ import annotations

import builtins
import enum
import re
from collections.abc import Mapping
from typing import NamedTuple

from dialect_tablegen.records import ImportFailure, Record, Records
from dialect_tablegen.source import Names, camel_case, snake_case
from dialecta import ir
from dialecta.dialects import ext

FIELD_KINDS = (
    *("Attr", "EnumAttr", "Operand", "OperandGroups", "Operands", "OptionalEnumAttr", "OptionalOperand"),
    *("OptionalResult", "Result", "Results"),
)
BUILDER_MAKERS = ("function_builder", "op_builder", "value_builder")
_MODULE_NAMES = (
    *("Annotated", "Any", "Sequence", "ir", "ext", "support", "pieces", "custom", "item", "context", "export"),
    *("Dialect", "Operation", "Type", "Attribute", "Foreign", *BUILDER_MAKERS),
    *("dialect", "enums", "parametric", "constraints", "ops", "rules", "RULES", "PatternGroup", *FIELD_KINDS),
)
_RENAMED_BUILTINS = {
    **{f"Float{width}Type": f"F{width}Type" for width in (16, 32, 64, 80, 128)},
    "BFloat16Type": "BF16Type",
    "DictionaryAttr": "DictAttr",
    "DenseIntOrFPElementsAttr": "DenseElementsAttr",
}
# Many dialects use these without including their definitions.
_LLVM_TYPES = {
    f"mlir::LLVM::LLVM{name}Type": f"!llvm.{mnemonic}"
    for name, mnemonic in {"Pointer": "ptr", "Struct": "struct", "Array": "array", "Token": "token"}.items()
}


class Missing(enum.Enum):
    """The kinds of thing that only C++ says: the heading in the report, and what holds meanwhile."""

    SYNTAX = "Op syntax", "These ops use the generic form until all that is listed for them is written."
    BODY = "Type and attribute syntax", "These keep their text in `body` until they have parameters and a syntax."
    PREDICATE = "Predicates", "Each is a function of a type or an attribute. Until it is written, it rejects nothing."
    DERIVATION = "Derived types", "Each gives a type: from another, or for `build_`, from a context. Any passes now."
    ASSUMED = "Recognised", "These use a ready piece, for their C++ looks like its. A definition takes its place."
    VERIFIER = "Verifiers", "These checks are not made."
    REWRITE = "Folds and canonicalizations", "These ops are left as they are."
    OTHER = "Traits, interfaces and the rest", "An op whose effects are unknown is never moved or removed."


class Gap(NamedTuple):
    kind: Missing
    place: str  # the name to define in `custom.py`
    detail: str


def _names_match(full: str, written: str) -> bool:
    return f"::{full.removeprefix('::')}".endswith(f"::{written.removeprefix('::')}")


def _choose_dialect(records: Records, wanted: str | None, file_name: str) -> Record:
    dialects = records.of_class("Dialect")
    if wanted is not None:
        found = [dialect for dialect in dialects if dialect.text("name") == wanted][:1]
    else:
        clues = [
            [(op, op.record("opDialect")) for op in records.of_class("Op")],
            [(each, each.record("dialect")) for each in records.of_class("AttrOrTypeDef")],
            [(dialect, dialect) for dialect in dialects],
        ]
        # What the file itself defines comes before anything that it includes.
        local = [[clue for clue in kind if clue[0].position[0] == file_name] for kind in clues]
        found = list(dict.fromkeys([dialect for _, dialect in next(filter(None, local + clues), [])]))
    if not dialects:
        raise ImportFailure("the file defines no dialect")
    if len(found) != 1:
        names = ", ".join(sorted({repr(dialect.text("name")) for dialect in dialects}))
        raise ImportFailure(f"choose one of the file's dialects with --dialect: {names}")
    return found[0]


class Catalog:
    def __init__(
        self,
        records: Records,
        wanted: str | None,
        file_name: str,
        refused: Mapping[str, str],
        kept_names: Mapping[str, str],
    ) -> None:
        """`refused` has, by class name, the reason why a format that was tried before does not compile.

        `kept_names` has the `hook_names` of an earlier import, under which the user may have written functions.
        """
        self.records, self.refused = records, refused
        self.dialect = _choose_dialect(records, wanted, file_name)
        self.namespace = self.dialect.text("name")
        if not re.fullmatch(r"[A-Za-z](?:[A-Za-z0-9_]{0,98}[A-Za-z0-9])?", self.namespace):
            raise ImportFailure(f"{self.namespace!r} cannot name a package: use letters, digits and underscores")
        if self.namespace in ("builtin", "tablegen"):
            raise ImportFailure(f"the package would be 'dialect_{self.namespace}', which is part of Dialecta")
        # StableHLO needs our own dialect-quant, which an import must not replace.
        self.plugin_name = "quant_imported" if self.namespace == "quant" else self.namespace
        self.names = Names([*_MODULE_NAMES, *vars(builtins), "__builtins__"])
        self.class_name = self.names.claim(camel_case(self.dialect.name), "Dialect")
        self.gaps: dict[Gap, dict[str, None]] = {}
        """With each, the classes that it holds back."""
        self.hooks_asked: list[Gap] = []
        self.generic_ops: set[Record] = set()
        self.ops = [op for op in records.of_class("Op") if op.record("opDialect") is self.dialect]
        everyones = records.of_class("AttrOrTypeDef")
        self.definitions = [each for each in everyones if self.owns(each) and each.text("mnemonic")]
        self.class_names = {op: self.names.claim(op.name.partition("_")[2] or op.name, "Op") for op in self.ops}
        self.class_names |= {each: self.names.claim(each.text("cppClassName"), "Def") for each in self.definitions}
        self.parameters: dict[Record, dict[str, str]] = {}
        """For each definition that is not kept as text: the Python names of its parameters."""
        self.wrapped_values: dict[Record, str] = {}
        """For each definition whose only parameter is `value`: the annotation of that."""
        self.enums: dict[Record, dict[str, str]] = {}
        """For each enumeration in use: the Python names of its cases."""
        self._all_enums = records.of_class("EnumInfo") or records.of_class("EnumAttrInfo")
        self._free_hook_names = Names(self.names.taken)
        self.hook_names = {code: self._free_hook_names.claim(name, "check") for code, name in kept_names.items()}
        self._foreign = dict(_LLVM_TYPES)
        for each in everyones:
            name = f"{each.record('dialect').text('name')}.{each.text('mnemonic')}"
            if not self.owns(each) and re.fullmatch(r"\w+\.[\w.]+", name, re.ASCII):
                self._foreign[each.text("cppType")] = ("!" if each.is_a("TypeDef") else "#") + name
        for each in self._all_enums:
            if _names_match(each.text("cppNamespace"), self.dialect.text("cppNamespace")):
                self.enum_name(each)

    def owns(self, definition: Record) -> bool:
        return definition.optional("dialect") is self.dialect

    def global_names(self) -> set[str]:
        """Those of classes and constraints, which a field must not hide from the annotations beside it."""
        return {name for name in self.names.taken if name[0].isupper()} | set(self.class_names.values())

    def note(self, kind: Missing, place: str, detail: str, *users: str) -> None:
        self.gaps.setdefault(Gap(kind, place, " ".join(detail.split())), {}).update(dict.fromkeys(users))

    def hook(self, kind: Missing, code: str, *users: str, wanted: str = "") -> str:
        """The name of the function in `custom.py` that stands for a piece of C++."""
        code = " ".join(code.split())
        if code not in self.hook_names:
            subject = re.sub(r"\$_\w+|\w+(?<!Type)(?<!Attr)::|\b(?:dyn_)?cast\b", " ", code)
            words = re.findall(r"[A-Za-z0-9]+", subject)[:6]
            wanted = wanted or "_".join([snake_case("is" if word == "isa" else word) for word in words])
            self.hook_names[code] = self._free_hook_names.claim(wanted[:70], "check")
        self.note(kind, self.hook_names[code], code, *users)
        self.hooks_asked.append(Gap(kind, self.hook_names[code], code))
        return self.hook_names[code]

    def own_definition(self, cpp_name: str) -> Record | None:
        return next((each for each in self.definitions if _names_match(each.text("cppType"), cpp_name)), None)

    def python_class(self, cpp_name: str) -> str | None:
        """The class of the dialect's own, or of a builtin, types or attributes."""
        if own := self.own_definition(cpp_name):
            return self.class_names[own]
        name = cpp_name.removeprefix("::").removeprefix("mlir::")
        name = _RENAMED_BUILTINS.get(name, name)
        found = vars(ir).get(name)
        return f"ir.{name}" if isinstance(found, type) and issubclass(found, ir.Type | ir.Attribute) else None

    def foreign_name(self, cpp_name: str) -> str | None:
        """The name in the IR of another dialect's type or attribute, as `!llvm.ptr`."""
        if self.python_class(cpp_name) is not None:
            return None
        return next((name for full, name in self._foreign.items() if _names_match(full, cpp_name)), None)

    def enum_of(self, cpp_name: str) -> Record | None:
        named = [
            each
            for each in self._all_enums
            if _names_match(f"{each.text('cppNamespace')}::{each.text('className')}", cpp_name)
        ]
        return min(named, key=lambda each: each not in self.enums, default=None)

    def enum_name(self, enumeration: Record) -> str:
        if enumeration not in self.enums:
            self.class_names[enumeration] = self.names.claim(enumeration.text("className"), "Enum")
            cases = Names([*dir(int), *dir(ext.Enum), "name", "value", "mro", "parse_optional"])
            symbols = [case.text("symbol") for case in enumeration.records("enumerants")]
            self.enums[enumeration] = {symbol: cases.claim(symbol, "case") for symbol in symbols}
        return self.class_names[enumeration]
