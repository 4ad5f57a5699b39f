"""The annotations for constraints on types and attributes, and the module that defines them."""

from __future__ import annotations

import re

from dialect_tablegen.catalog import Catalog, Gap, Missing
from dialect_tablegen.cpp import AND, NOT, OR, TRUE, Code, joined, translate
from dialect_tablegen.predicates import Predicates
from dialect_tablegen.records import Record
from dialect_tablegen.source import WIDTH, bracketed, camel_case, indented, literal, long_literal, snake_case

_IN_EXT = (
    *("I1", "I8", "I16", "I32", "I64", "I8Attr", "I16Attr", "I32Attr", "I64Attr", "IndexAttr", "F32Attr", "F64Attr"),
    *("I32ArrayAttr", "I64ArrayAttr", "BoolArrayAttr", "StrArrayAttr", "DictArrayAttr", "TypeArrayAttr"),
    *("AffineMapArrayAttr", "SymbolNameAttr"),
)
_IN_IR = (
    *("ArrayAttr", "BoolAttr", "SymbolRefAttr", "FlatSymbolRefAttr", "TypeAttr", "AffineMapAttr", "ElementsAttr"),
    *("DenseBoolArrayAttr", "DenseI32ArrayAttr", "DenseI64ArrayAttr"),
)
_READY_MADE = {
    **{name: f"ext.{name}" for name in _IN_EXT},
    **{name: f"ir.{name}" for name in _IN_IR},
    "AnyType": "ir.Type",
    "AnyAttr": "ir.Attribute",
    "Index": "ir.IndexType",
    "StrAttr": "ir.StringAttr",
    "DictionaryAttr": "ir.DictAttr",
}


def without_wrappers(constraint: Record) -> Record:
    """The constraint inside `Variadic`, `OptionalAttr` and others that add no test of their own."""
    base = constraint.optional("baseType") or constraint.optional("baseAttr")
    if base is None or base.optional("predicate") is not constraint.optional("predicate"):
        return constraint
    return without_wrappers(base)


def base_attribute(constraint: Record) -> Record:
    base = constraint.optional("baseAttr")
    return constraint if base is None else base_attribute(base)


def cpp_class(constraint: Record) -> str:
    if constraint.is_a("AttrConstraint"):
        return constraint.text("storageType").strip()
    return (constraint.text("cppType") or constraint.text("cppClassName")).strip()


def _laid_out(code: Code, width: int) -> str:
    """With a line for each term, if it is too long for one."""
    if len(code.text) <= width or not code.terms:
        return code.text
    terms = [
        f"(\n{indented(_laid_out(term, width - 4))}\n)"
        if term.terms and len(term.text) > width - 6
        else term.within(NOT)
        for term in code.terms
    ]
    return ("\nor " if code.precedence == OR else "\nand ").join(terms)


class Constraints:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._predicates = Predicates(catalog, self._shared_function)
        self._aliases: dict[Record, str] = {}
        self._gaps: dict[Record, list[Gap]] = {}
        self.implied: dict[Record, str] = {}
        """The constraints that only one type passes, with no builder that translates: the function needed, if any."""
        self._functions: dict[str, str] = {}
        self._named = {
            predicate: record
            for record in reversed(catalog.records.of_class("Constraint"))
            if not record.is_anonymous and (predicate := record.optional("predicate")) and not predicate.is_a("CPred")
        }
        self.definitions: list[str] = []

    def annotation(self, constraint: Record, unnamed: str, user: str) -> str:
        """`unnamed` is what to call a constraint that has no name in TableGen, and `user` the op that asks."""
        constraint = without_wrappers(constraint)
        if constraint.name in _READY_MADE:
            return _READY_MADE[constraint.name]
        if constraint in self._catalog.definitions:
            return self._catalog.class_names[constraint]
        if constraint not in self._aliases:
            asked = len(self._catalog.hooks_asked)
            self._aliases[constraint] = self._define(
                constraint, unnamed if constraint.is_anonymous else constraint.name
            )
            self._gaps[constraint] = self._catalog.hooks_asked[asked:]
        for gap in self._gaps[constraint]:
            self._catalog.note(*gap, user)
        return self._aliases[constraint]

    def builder(self, type: Record) -> Code | None:
        """What builds the only type that passes."""
        return translate(self._catalog, without_wrappers(type).text("builderCall"), {})

    def _define(self, constraint: Record, wanted: str) -> str:
        is_attribute = constraint.is_a("AttrConstraint")
        kind = self._catalog.python_class(cpp_class(constraint)) or ("ir.Attribute" if is_attribute else "ir.Type")
        name = self._catalog.names.claim(camel_case(wanted), "Constraint")
        predicate = constraint.optional("predicate")
        test = TRUE if predicate is None else self._predicates.test(predicate)
        terms = test.terms if test.precedence == AND else [test]
        beyond_class = joined(AND, [term for term in terms if term.text != f"{kind}.isinstance(item)"])
        arguments = [long_literal(constraint.text("summary") or wanted, WIDTH - 20)]
        if len(beyond_class.text) > 80:
            arguments.append(self._function(name, test))
        elif beyond_class != TRUE:
            arguments.append(f"lambda item: {beyond_class.text}")

        is_scalar = kind in ("ir.IntegerAttr", "ir.FloatAttr")
        built = constraint.optional("valueType") if is_scalar else None if is_attribute else constraint
        builder = None if built is None else self.builder(built)
        if builder is not None:
            arguments.append(f"type=lambda context: {builder.text}")
        elif not is_attribute and (only := self._only_type(test)):
            self.implied[constraint] = ""
            arguments.append(f"type=lambda context: {only}")
        elif not is_attribute and (cpp := constraint.text("builderCall")):
            hook = self._catalog.hook(Missing.DERIVATION, cpp, wanted=f"build_{snake_case(name)}")
            self.implied[constraint] = hook
            arguments.append(f"type=support.written({literal(hook)})")
        function = "scalar" if is_scalar and builder and beyond_class != TRUE else "constraint"
        marker = bracketed(f"support.{function}(", arguments, ")", WIDTH - 5)
        kind = "ext.SymbolNameAttr" if base_attribute(constraint).name == "SymbolNameAttr" else kind
        self.definitions.append(bracketed(f"{name} = Annotated[", [kind, marker], "]"))
        return name

    def _only_type(self, test: Code) -> str | None:
        """What builds the type that a simple predicate spells out."""
        if integer := re.fullmatch(r'support\.is_integer\(item, (\d+), sign="(\w+)"\)', test.text):
            return f"ir.IntegerType.get_{integer[2]}({integer[1]}, context)"
        plain = [self._catalog.class_names[each] for each, names in self._catalog.parameters.items() if not names]
        kind = test.text.removesuffix(".isinstance(item)")
        is_plain = kind in plain or re.fullmatch(r"ir\.(Index|None|B?F\d+)Type", kind)
        return f"{kind}.get(context=context)" if is_plain else None

    def _shared_function(self, predicate: Record) -> str | None:
        owner = self._named.get(predicate)
        return None if owner is None else self._function(owner.name, self._predicates.test(predicate))

    def _function(self, subject: str, test: Code) -> str:
        if test.text not in self._functions:
            name = self._functions[test.text] = self._catalog.names.claim(f"is_{snake_case(camel_case(subject))}")
            body = test.text if len(test.text) <= WIDTH - 11 else f"(\n{indented(_laid_out(test, WIDTH - 8))}\n)"
            self.definitions.append(f"def {name}(item: Any) -> object:\n{indented('return ' + body)}")
        return self._functions[test.text]
