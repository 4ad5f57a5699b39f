"""Declares an op's operands, results, attributes, regions and successors."""

from __future__ import annotations

import re
from dataclasses import dataclass, field as default

from dialect_tablegen.catalog import Catalog, Missing
from dialect_tablegen.constraints import Constraints, base_attribute, without_wrappers
from dialect_tablegen.defaults import attribute_default
from dialect_tablegen.records import ImportFailure, Record
from dialect_tablegen.source import WIDTH, Names, bracketed, camel_case, indented, literal
from dialecta.dialects import ext

_RESERVED = {*dir(ext.Operation), "attributes", "self", "loc", "ip", "bool", "format", "ir", "ext", "support", "pieces"}
_ATTRIBUTE_OF_PROPERTY = {"I32": "I32Attr", "I64": "I64Attr", "Bool": "BoolAttr", "String": "StrAttr"}


@dataclass
class Field:
    role: str
    name: str  # in the IR and in formats
    python_name: str
    constraint: Record
    is_named: bool
    wrapper: str = ""  # such as `Operand`
    annotation: str = ""
    markers: list[str] = default(default_factory=list)
    options: dict[str, str] = default(default_factory=dict)
    is_optional: bool = False
    is_buildable: bool = False
    implied_by: str | None = None  # if one type passes all the same: the function in `custom.py` to build it, or ""
    is_approximate: bool = False  # so a format cannot print it
    effects: list[Record] = default(default_factory=list)  # on memory

    @property
    def is_value(self) -> bool:
        return self.role in ("operand", "result")

    @property
    def is_variadic(self) -> bool:
        return self.constraint.is_a("Variadic", "VariadicRegion", "VariadicSuccessor")

    @property
    def is_single(self) -> bool:
        return not (self.is_variadic or self.constraint.is_a("Optional"))

    def source(self) -> str:
        options = dict(self.options)
        if self.python_name.removesuffix("_") != self.name:
            options["name"] = literal(self.name)
        inner = self.annotation
        if self.markers:
            inner = bracketed("Annotated[", [inner, *self.markers], "]", WIDTH - 8)
        inner += " | None" * (self.wrapper == "Attr" and self.is_optional)
        given = ", ".join([f"{key}={value}" for key, value in options.items()])
        function = "operand" if self.role == "successor" else self.role
        ending = f" = ext.{function}({given})" if options or self.role == "region" else ""
        if not self.wrapper:
            return f"{self.python_name}: {inner}{' = False' if given == 'default=False' else ending}"
        opening = f"{self.python_name}: {self.wrapper}["
        if "\n" in inner or len(opening + inner + ending) > WIDTH - 5:
            inner = f"\n{indented(inner)}\n"
        return f"{opening}{inner}]{ending}"


def effect_kind(effect: Record) -> str:
    """One that is the dialect's own counts as a write."""
    name = effect.text("effect").rpartition("::")[2]
    return f"ext.EffectKind.{name.upper() if name in ('Read', 'Allocate', 'Free') else 'WRITE'}"


class Fields:
    """`all` has them in the builder's order."""

    def __init__(self, catalog: Catalog, constraints: Constraints, op: Record) -> None:
        self._catalog, self._constraints, self._op = catalog, constraints, op
        self._class_name = catalog.class_names[op]
        self._names = Names([*_RESERVED, *["range"] * bool(op.arguments("regions"))])
        self.all: list[Field] = []
        for dag in ("results", "arguments", "regions", "successors"):
            for constraint, name in op.arguments(dag):
                if isinstance(constraint, str):
                    raise ImportFailure(f"{op.name!r} has a string among its {dag}")
                self._add(dag, constraint, name)
        sizes = {field.constraint.text("segmentAttrName") for field in self.all} - {""}
        self.all = [field for field in self.all if field.name not in sizes]
        classes = catalog.global_names()
        self._names.taken |= classes
        for field in self.all:
            if field.python_name in classes:  # it would hide that class from the annotations
                field.python_name = self._names.claim(field.python_name)
        required = [
            index for index, each in enumerate(self.all) if "default" not in each.options and each.role != "region"
        ]
        for field in self.all[: max(required, default=0)]:
            if "default" in field.options:
                field.options["kw_only"] = "True"
        self.by_name = {field.name: field for field in self.all}
        if len(self.by_name) != len(self.all):
            raise ImportFailure(f"{op.name!r} has two fields of one name")

    def of_role(self, *roles: str) -> list[Field]:
        return [field for field in self.all if field.role in roles]

    def _add(self, dag: str, given: Record, name: str) -> None:
        constraint = given.record("constraint") if given.is_a("OpVariable") else given
        role = dag[:-1] if dag != "arguments" else "operand" if constraint.is_a("TypeConstraint") else "attribute"
        is_sole_result = role == "result" and len(self._op.arguments(dag)) == 1
        if is_sole_result and name in ("", "result") and not constraint.is_a("Variadic", "Optional"):
            python_name = "result"
        else:
            python_name = self._names.claim(name, f"{role}_{len(self.of_role(role))}")
        field = Field(role, name or python_name, python_name, constraint, bool(name))
        self.all.append(field)
        unnamed = self._class_name.removesuffix("Op") + camel_case(python_name)
        decorators = given.records("decorators")
        field.effects = [each for each in decorators if each.text("baseEffectName").endswith("MemoryEffects::Effect")]
        if field.is_value:
            self._describe_value(field, unnamed)
            field.markers += dict.fromkeys(map(effect_kind, field.effects))
        elif role == "attribute":
            self._describe_attribute(field, unnamed)
        else:
            field.annotation = "ir.Region" if role == "region" else "ir.Block"
            field.annotation = f"Sequence[{field.annotation}]" if field.is_variadic else field.annotation
            if role == "region":
                self._count_blocks(field)

    def _describe_value(self, field: Field, unnamed: str) -> None:
        constraint, noun = field.constraint, field.role.title()
        field.annotation = self._constraints.annotation(constraint, unnamed, self._class_name)
        field.is_buildable = self._constraints.builder(constraint) is not None
        field.implied_by = self._constraints.implied.get(without_wrappers(constraint))
        field.wrapper = noun if field.is_single else f"{noun}s" if field.is_variadic else f"Optional{noun}"
        if constraint.is_a("VariadicOfVariadic"):
            field.wrapper, field.options["sizes"] = "OperandGroups", literal(constraint.text("segmentAttrName"))
        elif field.wrapper == "OptionalOperand":
            field.is_optional, field.options["default"] = True, "None"

    def _describe_attribute(self, field: Field, unnamed: str) -> None:
        constraint, base = field.constraint, base_attribute(field.constraint)
        place = f"{self._class_name}.verify_signature"
        field.wrapper, field.is_optional = "Attr", constraint.is_a("Attr") and bool(constraint.number("isOptional"))
        if not constraint.is_a("Attr") and (twin := self._attribute_like(constraint)):
            base, field.options["native"] = twin, "True"
            if twin.is_a("EnumInfo"):
                field.wrapper, field.annotation = "EnumAttr", self._catalog.enum_name(twin)
            else:
                field.annotation = self._constraints.annotation(twin, unnamed, self._class_name)
        elif not constraint.is_a("Attr") or base.is_a("DerivedAttr"):
            self._catalog.note(Missing.VERIFIER, place, f"The property {field.name} may be any attribute, or absent.")
            field.annotation, field.is_optional, field.is_approximate = "ir.Attribute", True, True
        elif base.name == "UnitAttr":
            field.wrapper, field.annotation, field.is_optional = "", "bool", True
            field.options["default"] = "False"
            return
        elif base.is_a("EnumAttrInfo"):
            field.wrapper, field.annotation = "EnumAttr", self._catalog.enum_name(base)
            if without_wrappers(constraint) is not base:
                self._catalog.note(Missing.VERIFIER, place, f"{field.name}: {constraint.text('summary')}")
        else:
            field.annotation = self._constraints.annotation(constraint, unnamed, self._class_name)

        if not field.is_approximate and (cpp := constraint.text("defaultValue")):
            if value := attribute_default(self._catalog, self._constraints, base, cpp):
                field.options |= {"default": value} | ({"stored": "False"} if field.is_optional else {})
                field.is_optional = False
            else:
                self._catalog.note(Missing.OTHER, self._class_name, f"{field.name} lacks its default value, {cpp}")
                field.is_optional = field.is_approximate = True
        if field.is_optional:
            field.wrapper = field.wrapper.replace("EnumAttr", "OptionalEnumAttr")
            field.options["default"] = "None"

    def _attribute_like(self, property: Record) -> Record | None:
        """The attribute or the enumeration that is spelled as a property is, in the custom and the generic form."""
        base = property.record("baseProperty") if property.is_a("DefaultValuedProp") else property
        if any(property.text(part) != base.text(part) for part in ("parser", "printer", "convertToAttribute")):
            return None
        if base.is_anonymous and base.classes[-1:] == ["EnumProp"] and not base.record("enum").has("validBits"):
            return base.record("enum")
        name = _ATTRIBUTE_OF_PROPERTY.get(re.sub(r"Prop(erty)?$", "", base.name))
        return self._catalog.records.resolve({"def": name}) if name else None

    def _count_blocks(self, field: Field) -> None:
        summary = field.constraint.text("summary")
        if match := re.fullmatch(r"region with (at least |at most |)([0-9]{1,9}) blocks", summary):
            count = int(match[2])
            ranges = {"at least ": f"range({count}, 2**31)", "at most ": f"range({count + 1})"}
            field.options["blocks"] = ranges.get(match[1], str(count))
        elif summary != "any region":
            self._catalog.note(Missing.VERIFIER, f"{self._class_name}.verify_invariants", f"{field.name}: {summary}")
