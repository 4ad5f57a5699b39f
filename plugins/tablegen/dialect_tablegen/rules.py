"""Turns the declarative rewrite rules that need no C++ into patterns."""

from __future__ import annotations

import itertools
from collections.abc import Mapping

from dialect_tablegen.catalog import Catalog, Missing
from dialect_tablegen.constraints import Constraints, base_attribute, cpp_class
from dialect_tablegen.cpp import Code, translate
from dialect_tablegen.defaults import attribute_default
from dialect_tablegen.fields import Field, Fields
from dialect_tablegen.predicates import cpp_of
from dialect_tablegen.records import Dag, Record
from dialect_tablegen.source import WIDTH, bracketed, indented, literal, snake_case

_MAX_VARIANTS = 64


class _NeedsCpp(Exception):
    """Says which part of a rule cannot be imported."""


def _variants(node: object) -> list[list[tuple[object, str]]]:
    """For the arguments of a source pattern: each order in which `either` lets them match."""
    assert isinstance(node, Dag)
    choices = []
    for value, name in node.arguments:
        if not isinstance(value, Dag):
            choices.append([[(value, name)]])
        elif value.operator.name == "either":
            choices.append([each[::step] for each in _variants(value) for step in (1, -1)])
        else:
            choices.append([[(value._replace(arguments=each), name)] for each in _variants(value)])
    found = list(itertools.islice(itertools.product(*choices), _MAX_VARIANTS + 1))
    if len(found) > _MAX_VARIANTS:
        raise _NeedsCpp(f"It can match in more than {_MAX_VARIANTS} orders")
    return [[pair for pairs in choice for pair in pairs] for choice in found]


class _Rule:
    """The body of one pattern. All of its checks come before the first op that it makes."""

    def __init__(self, catalog: Catalog, constraints: Constraints, fields: Mapping[Record, Fields]) -> None:
        self._catalog, self._constraints, self._fields = catalog, constraints, fields
        self._bound: dict[str, str] = {}
        self.lines: list[str] = []
        self.matched = self.made = 0

    def _give_up_if(self, test: str) -> None:
        self.lines.append(f"if {test}:\n    return None")

    def _parts(self, node: Dag) -> tuple[list[tuple[Field, object, str]], list[Field]]:
        """Each of the op's arguments with what the rule says of it; and its results."""
        if node.operator not in self._fields:
            raise _NeedsCpp(f"{node.operator.text('expression') or node.operator.name} is not an op of this dialect")
        fields = self._fields[node.operator]
        arguments, results = fields.of_role("operand", "attribute"), fields.of_role("result")
        if fields.of_role("region", "successor") or not all(each.is_single for each in results):
            raise _NeedsCpp(f"{node.operator.name} has regions, successors or a varying number of results")
        if len(arguments) != len(node.arguments):
            raise _NeedsCpp(f"{node.operator.name} takes {len(arguments)} arguments")
        return [(field, *given) for field, given in zip(arguments, node.arguments, strict=True)], results

    def _bind(self, name: str, source: str) -> None:
        if name in self._bound:
            self._give_up_if(f"not support.same({self._bound[name]}, {source})")
        elif name not in ("", "_"):
            self._bound[name] = source

    def _bind_results(self, name: str, op: str, results: list[Field]) -> None:
        for index, result in enumerate(results if name else ()):
            self._bind(f"{name}__{index}" if len(results) > 1 else name, f"{op}.{result.python_name}")

    def _value(self, name: str) -> str:
        if name not in self._bound:
            raise _NeedsCpp(f"${name} is not a value or an attribute that it has matched")
        return self._bound[name]

    def _constant(self, field: Field, given: Record) -> str:
        """The Python value that the field's builder makes this constant from."""
        base, value = base_attribute(field.constraint), None
        if given.is_a("ConstantAttr") and base_attribute(given.record("attr")) is base:
            value = attribute_default(self._catalog, self._constraints, base, given.text("value"))
        elif base in self._catalog.enums and given in base.records("enumerants"):
            value = f"{self._catalog.enum_name(base)}.{self._catalog.enums[base][given.text('symbol')]}"
        if value is None or value.startswith("lambda"):
            raise _NeedsCpp(f"The constant for ${field.name} is C++")
        return value

    def _match_constant(self, field: Field, source: str, given: Record) -> None:
        value, base = self._constant(field, given), base_attribute(field.constraint)
        kind = "ir.IntegerAttr" if field.wrapper.endswith("EnumAttr") else self._catalog.python_class(cpp_class(base))
        if kind in ("ir.IntegerAttr", "ir.FloatAttr"):  # as attributes, so that -0.0 is not 0.0
            self._give_up_if(f"{source} != {kind}.get({source}.type, {value})")
        elif kind in ("ir.BoolAttr", "ir.StringAttr") or base in self._catalog.wrapped_values:
            self._give_up_if(f"{kind}({source}).value != {value}")
        else:
            raise _NeedsCpp(f"The constant for ${field.name} is C++")

    def constrain(self, constraint: Record, *sources: str) -> None:
        cpp = cpp_of(constraint.record("predicate"))
        variables = {f"${index}": Code(source) for index, source in enumerate(sources)}
        if sources:
            variables["$_self"] = Code(sources[0] + ".type" * constraint.is_a("TypeConstraint"))
        test = translate(self._catalog, cpp, variables, "op.context")
        if test is None:
            raise _NeedsCpp(f"The constraint {cpp} is C++")
        self._give_up_if(f"not support.passes(lambda: {test.text})")

    def add_constraint(self, node: Dag) -> None:
        self.constrain(node.operator, *map(self._value, filter(None, [node.name, *[n for _, n in node.arguments]])))

    def match(self, node: Dag, op: str) -> None:
        arguments, results = self._parts(node)
        self.matched += 1
        self._bind_results(node.name, op, results)
        for field, given, name in arguments:
            source = f"{op}.{field.python_name}"
            if given is not None and (field.is_variadic or not field.wrapper):
                raise _NeedsCpp(f"It looks inside ${field.name}, which is a list or a flag")
            if given is not None and field.is_optional:
                self._give_up_if(f"{source} is None")
            if isinstance(given, Dag):
                inner = f"inner{self.matched}"
                if len(self._parts(given)[1]) != 1 or not field.is_value:
                    raise _NeedsCpp(f"${field.name} is not the only result of an op")
                self.lines.append(f"{inner} = {source}.owner")
                self._give_up_if(f"not isinstance({inner}, {self._catalog.class_names[given.operator]})")
                self.match(given, inner)
            elif isinstance(given, Record) and given.is_a("ConstantAttr", "EnumCase", "EnumAttrCaseInfo"):
                self._match_constant(field, source, given)
            elif isinstance(given, Record):
                self.constrain(given, source)
            elif given is not None:
                raise _NeedsCpp(f"It compares ${field.name} with a literal")
            self._bind(name, source)

    def _make(self, node: Dag, types: list[str] | None) -> tuple[str, list[Field]]:
        arguments = []
        for value, name in node.arguments:
            directive = value.operator.name if isinstance(value, Dag) else ""
            if isinstance(value, Dag) and directive == "returnType":
                types = types or [f"{self._value(each)}.type" for _, each in value.arguments]
            elif directive != "location":
                arguments.append((value, name))
        parts, results = self._parts(node._replace(arguments=arguments))
        keywords = [f"{field.python_name}={self._argument(field, given, name)}" for field, given, name in parts]
        is_inferred = all("infer_type" in each.options for each in results)
        if (types is None and not is_inferred) or (types is not None and len(types) != len(results)):
            raise _NeedsCpp(f"The result types of {node.operator.name} are not known")
        if types and is_inferred:
            keywords.append(f"results=[{', '.join(types)}]")
        elif types:
            keywords += [f"{each.python_name}={type}" for each, type in zip(results, types, strict=True)]
        self.made += 1
        op, kind = f"made{self.made}", self._catalog.class_names[node.operator]
        first, *rest = bracketed(f"{op} = {kind}(", keywords, ")", WIDTH - 30).split("\n")
        # Type checkers do not know the `results` keyword of a generated builder.
        self.lines += [first + "  # type: ignore[call-arg]" * bool(types and is_inferred), *rest]
        if node.name in self._bound:
            raise _NeedsCpp(f"${node.name} is bound twice")
        self._bind_results(node.name, op, results)
        return op, results

    def _argument(self, field: Field, given: object, name: str) -> str:
        if isinstance(given, Record):
            return self._constant(field, given)
        if not isinstance(given, Dag):
            return self._value(name)
        op, results = self._make(given._replace(name=given.name or name), None)
        return f"{op}.{results[0].python_name}" if len(results) == 1 and field.is_single else f"{op}.results"

    def replace(self, source: Dag, node: Dag) -> None:
        types = [f"op.{each.python_name}.type" for each in self._parts(source)[1]]
        if node.operator.name != "replaceWithValue":
            self.lines.append(f"return {self._make(node, types)[0]}")
            return
        if len(types) != 1 or len(node.arguments) != 1:
            raise _NeedsCpp("It replaces other than one result with one value")
        value = self._value(node.arguments[0][1])
        self._give_up_if(f"{value}.type != {types[0]}")
        self.lines.append(f"return {value}")


def _declare(catalog: Catalog, constraints: Constraints, fields: Mapping[Record, Fields], rule: Record) -> list[str]:
    source, results = rule.dag("sourcePattern"), rule.dags("resultPatterns")
    if len(results) != 1 or rule.dags("supplementalPatterns"):
        raise _NeedsCpp("It has other than one result pattern")
    bonus = sum([value for value, _ in rule.dag("benefitDelta").arguments if isinstance(value, int)])
    functions = []
    for arguments in _variants(source):
        body, variant = _Rule(catalog, constraints, fields), source._replace(arguments=arguments)
        body.match(variant, "op")
        for constraint in rule.dags("constraints"):
            body.add_constraint(constraint)
        body.replace(variant, results[0])
        benefit = f"benefit={body.matched + bonus}"
        # Only C++ says where a rule is used. One that makes more of the IR may belong to a lowering.
        is_canonical = source.operator.number("hasCanonicalizer") or body.made < body.matched
        name = catalog.names.claim("rewrite_" + snake_case(source.operator.name if rule.is_anonymous else rule.name))
        lines = [f"@ext.pattern({benefit})"] * bool(is_canonical) + [f"@ext.pattern(group=RULES, {benefit})"]
        lines.append(f"def {name}(op: {catalog.class_names[source.operator]}) -> ext.Rewritten:")
        functions.append("\n".join([*lines, *map(indented, body.lines)]))
    return functions


def declare_rules(catalog: Catalog, constraints: Constraints, fields: Mapping[Record, Fields]) -> list[str]:
    """The blocks of the module `rules`; none if no rule can be imported."""
    blocks = []
    for rule in catalog.records.of_class("Pattern"):
        if (root := rule.dag("sourcePattern").operator) in fields:
            try:
                blocks += _declare(catalog, constraints, fields, rule)
            except _NeedsCpp as reason:
                catalog.note(Missing.REWRITE, rule.name, f"A rewrite rule. {reason}.", catalog.class_names[root])
    return [f"RULES = PatternGroup({literal(catalog.namespace + '-rules')})", *blocks] if blocks else []
