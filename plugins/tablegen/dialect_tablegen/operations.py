"""Declares the ops."""

from __future__ import annotations

import re

from dialect_tablegen import formats, recognition
from dialect_tablegen.catalog import Catalog, Missing
from dialect_tablegen.constraints import Constraints, base_attribute, cpp_class
from dialect_tablegen.fields import Field, Fields
from dialect_tablegen.op_traits import OpTraits
from dialect_tablegen.records import Record
from dialect_tablegen.source import WIDTH, bracketed, class_source, docstring, literal

_HOOKS = {
    "hasVerifier": (Missing.VERIFIER, ".verify_invariants"),
    "hasRegionVerifier": (Missing.VERIFIER, ".verify_region_invariants"),
    "hasFolder": (Missing.REWRITE, ".fold"),
    "hasCanonicalizer": (Missing.REWRITE, ""),
    "hasCanonicalizeMethod": (Missing.REWRITE, ""),
}
_default_dialect = re.compile(r'getDefaultDialect\(\)\s*\{\s*return\s*"(\w+)"').search


class OpDeclaration:
    def __init__(self, catalog: Catalog, constraints: Constraints, op: Record, family: str | None) -> None:
        """`family` is the class in `custom.py` that the op shares with those that have the same parser."""
        self._catalog, self._op, self._name, self._family = catalog, op, catalog.class_names[op], family
        self.fields = Fields(catalog, constraints, op)
        self._traits = OpTraits(catalog, op, self.fields)

    def source(self) -> str:
        catalog, op, fields = self._catalog, self._op, self.fields
        interfaces = self._traits.interfaces
        arguments = [each.base for each in interfaces] + ["support.Operation"]
        arguments += [f"dialect={catalog.class_name}", f"name={literal(op.text('opName'))}"]
        if self._traits.sources:
            arguments.append(bracketed("traits=[", self._traits.sources, "]", WIDTH - 5))
        arguments += [f"family={literal(self._family or '')}"] * bool(self._family) + self._syntax()
        for flag, (kind, member) in _HOOKS.items():
            if op.number(flag):
                catalog.note(kind, self._name + member, flag)

        results = fields.of_role("result")
        known, needs = self._traits.infer({field.name for field in fields.of_role("operand") if field.is_single})
        if not needs and all(field.is_single and field.name in known for field in results):
            for field in results:
                field.options["infer_type"] = "True"
        settings = [line for each in interfaces for line in each.settings]
        if match := _default_dialect(op.text("extraClassDeclaration") + op.text("extraClassDefinition")):
            settings.append(f"default_dialect = {literal(match[1])}")
        about = docstring(op.text("summary"), op.text("description"))
        declared = [field.source() for field in fields.all]
        return class_source(self._name, arguments, about, settings, declared, self._result_names())

    def builder_source(self) -> str:
        """The snake-case builder, made so that editors know what it returns."""
        results = self.fields.of_role("result")
        kind = "op" if not results else "value" if len(results) == 1 and results[0].is_single else "function"
        return f"{kind}_builder({self._name})"

    def _result_names(self) -> list[str]:
        """Upstream names results after their fields only if there are several, and C++ does not name them."""
        op = self._op
        for name, arguments in formats.directives_in(formats.tidied(op.text("assemblyFormat"))):
            if name == "ImplicitSSAName" and recognition.is_ready_directive(name, arguments, self.fields):
                field = f"self.{self.fields.by_name[arguments[0][1:]].python_name}"
                body = f"    return [] if {field} is None else [{field}.value or None]"
                return ["def result_names(self) -> Sequence[str | None]:", body]
        methods = [name for trait in self._traits.records for name in trait.texts("alwaysOverriddenMethods")]
        methods += re.findall(r"getAsm\w+", op.text("extraClassDeclaration"))
        for method, hook in (("getAsmResultNames", "result_names"), ("getAsmBlockArgumentNames", "argument_names")):
            if method in methods:
                self._catalog.note(Missing.OTHER, f"{self._name}.{hook}", method)
        results = self.fields.of_role("result")
        if len(results) < 2 or (
            all(each.is_named for each in results) and "OpAsmOpInterface" not in self._traits.names
        ):
            return []
        return ["def result_names(self) -> Sequence[str]:", "    return ()"]

    def _generic(self, reason: str) -> list[str]:
        self._catalog.generic_ops.add(self._op)
        place = self._family or f"{self._name}.format"
        self._catalog.note(
            Missing.SYNTAX, place, f"{reason}. Write a format, or parse_custom and print_custom.", self._name
        )
        return []

    def _recognised_syntax(self) -> list[str]:
        """For an op whose parser is in C++."""
        fields, traits, catalog = self.fields, self._traits.names, self._catalog
        if recognition.has_function_syntax(fields, traits):
            catalog.note(Missing.ASSUMED, f"{self._name}.format", "The usual syntax of a function", self._name)
            return ["syntax=pieces.FunctionSyntax"]
        if (format := recognition.constant_format(fields, traits)) and self._name not in catalog.refused:
            catalog.note(Missing.ASSUMED, f"{self._name}.format", "The usual syntax of a constant", self._name)
            return [formats.format_keyword(format)]
        return self._generic("Its parser is in C++")

    def _syntax(self) -> list[str]:
        """The class keywords for the format."""
        format, fields = formats.tidied(self._op.text("assemblyFormat")), self.fields
        if not format:
            return self._recognised_syntax() if self._op.number("hasCustomAssemblyFormat") else []
        if refusal := self._catalog.refused.get(self._name):
            return self._generic(f"{refusal}: {format}")
        mentioned = formats.mentioned_in(format)
        for field in fields.all:
            if field.is_approximate and (field.name in mentioned or "prop-dict" in format):
                return self._generic(f"Only C++ can print {field.name}: {format}")

        typed = formats.typed_in(format)
        values = fields.of_role("operand", "result")
        given = {each.name for each in values if {f"${each.name}", f"{each.role}s"} & typed}
        known, needs = self._traits.infer(given, for_format=True)
        details = dict.fromkeys(needs, "A derived type")
        if any(field.name not in known for field in fields.of_role("result")):
            details[f"{self._name}.infer_result_types"] = "The types that its format leaves out"
        for name, arguments in formats.directives_in(format):
            if recognition.is_ready_directive(name, arguments, fields):
                self._catalog.note(Missing.ASSUMED, name, f"custom<{name}>", self._name)
            else:
                details[name] = f"custom<{name}>, an ext.Directive"
        for field in fields.all:
            # Spelled in full, it would take what follows the colon for its own type.
            if (attribute := self._kept_as_text(field)) and formats.may_precede_colon(format, field.name):
                details[attribute] = f"The syntax of {attribute}"
        keywords = [formats.format_keyword(self._with_foreign_syntax(format))]
        if details:
            self._catalog.generic_ops.add(self._op)
            # What builds only results is not needed if the op infers those itself.
            builders = [{each.implied_by for each in fields.of_role(role)} for role in ("result", "operand")]
            alternative = f" or {self._name}.infer_result_types"
            paths = [literal(name + alternative * (name in builders[0] - builders[1])) for name in details]
            keywords.append(bracketed("needs=[", paths, "]", WIDTH - 5))
        for place, detail in details.items():
            self._catalog.note(Missing.SYNTAX, place, detail, self._name)
        return keywords

    def _kept_as_text(self, field: Field) -> str | None:
        """The class of the field's attribute, if only C++ can parse it."""
        catalog, base = self._catalog, base_attribute(field.constraint)
        is_text = base in catalog.definitions and base.is_a("AttrDef") and base not in catalog.parameters
        return catalog.class_names[base] if is_text else None

    def _with_foreign_syntax(self, format: str) -> str:
        """Formats drop the name of a type or an attribute whose class is known, even that of another dialect."""
        catalog = self._catalog
        attributes, types = {}, {}
        for field in self.fields.all:
            cpp_name = cpp_class(field.constraint) if field.is_value or field.constraint.is_a("Attr") else ""
            opening = f'custom<Foreign>("{name}", ' if cpp_name and (name := catalog.foreign_name(cpp_name)) else ""
            if self._kept_as_text(field) and not formats.may_precede_colon(format, field.name):
                opening = "qualified("  # nothing tells where its text would end
            if field.role == "attribute":
                attributes[field.name] = opening
            elif field.is_single:
                types[field.name] = opening
        return formats.with_directives(format, attributes, types)
