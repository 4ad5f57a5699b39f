"""Turns an op's traits into those of `ext`, and into markers on its fields."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from dialect_tablegen.catalog import Catalog, Missing
from dialect_tablegen.cpp import Code, translate
from dialect_tablegen.fields import Field, Fields, effect_kind
from dialect_tablegen.interfaces import implementations
from dialect_tablegen.predicates import cpp_of
from dialect_tablegen.recognition import ready_derivation
from dialect_tablegen.records import Record
from dialect_tablegen.source import WIDTH, bracketed, literal
from dialect_tablegen.traits import flattened, trait_name

_SAME_NAME = (
    *("AffineScope", "AutomaticAllocationScope", "Elementwise", "IsTerminator", "NoRegionArguments", "NoTerminator"),
    *("SameOperandsAndResultElementType", "SameOperandsAndResultShape", "SameVariadicOperandSize"),
    *("SameVariadicResultSize", "SingleBlock"),
)
_EQUIVALENTS = {
    **{name: name for name in _SAME_NAME},
    "AlwaysSpeculatableImplTrait": "AlwaysSpeculatable",
    "RecursivelySpeculatableImplTrait": "RecursivelySpeculatable",
    "HasRecursiveMemoryEffects": "RecursiveMemoryEffects",
    "HasOnlyGraphRegion": "GraphRegions",
    "IsCommutative": "Commutative",
    "IsIdempotent": "Idempotent",
    "IsInvolution": "Involution",
    "IsIsolatedFromAbove": "IsolatedFromAbove",
    "SymbolTable": "IsSymbolTable",
}
_NOTHING_TO_ADD = (
    *("ConditionallySpeculatable", "OpAsmOpInterface"),
    *("FirstAttrDerivedResultType", "Scalarizable", "Vectorizable", "Tensorizable", "InferTypeOpAdaptor"),
    "ArgAndResultAttrsOpInterface",
)
_SIZED_ROLES = {"AttrSizedOperandSegments": "operand", "AttrSizedResultSegments": "result"}
_ALIKE_FIELDS = {"AllElementTypesMatch": "element type", "AllRanksMatch": "rank", "AllShapesMatch": "shape"}
_ALIKE_ROLES = {
    "SameOperandsElementType": ("element type", ["operand"]),
    "SameOperandsShape": ("shape", ["operand"]),
    "SameOperandsAndResultRank": ("rank", ["operand", "result"]),
}


class Inference(NamedTuple):
    source: str
    target: str
    needs: str = ""  # the function in `custom.py`
    is_ready: bool = False  # a piece stands in for that function


def _effect_trait(effect: Record) -> str:
    resource = effect.text("resource").rpartition("::")[2]
    where = f", resource={literal(resource)}" * (resource != "DefaultResource")
    return f"ext.HasEffects({effect_kind(effect)}{where})"


class OpTraits:
    def __init__(self, catalog: Catalog, op: Record, fields: Fields) -> None:
        self._catalog, self._op, self._fields = catalog, op, fields
        self._class_name = catalog.class_names[op]
        self.records = flattened(op.records("traits"))
        self._groups: list[list[Field]] = []
        self._alike: list[str] = []
        self.names = [trait_name(trait) for trait in self.records]
        self.inferences: list[Inference] = []
        self.sources: list[str] = []
        self.interfaces = implementations(op, fields, self.records, self.names)
        served = {name for each in self.interfaces for name in each.serves}
        for trait, name in zip(self.records, self.names, strict=True):
            if name not in served and not self._add(trait, name):
                catalog.note(Missing.OTHER, self._class_name, name)
        self._mark_groups()
        self.sources += [_effect_trait(effect) for field in fields.of_role("attribute") for effect in field.effects]
        self.sources = list(dict.fromkeys(self.sources))
        if {"ext.NoMemoryEffect", "ext.AlwaysSpeculatable"} <= set(self.sources):
            rest = [each for each in self.sources if each not in ("ext.NoMemoryEffect", "ext.AlwaysSpeculatable")]
            self.sources = ["ext.Pure", *rest]
        if self._alike:
            self.sources.append(bracketed("support.Alike(", self._alike, ")", WIDTH - 9))

    def _add(self, trait: Record, name: str) -> bool:
        """Whether nothing of the trait is left to write."""
        fields = self._fields
        if trait.is_a("PredTrait"):
            if not self._add_relation(trait):
                self._catalog.note(Missing.VERIFIER, f"{self._class_name}.verify_signature", name)
        elif name in _EQUIVALENTS:
            self.sources.append(f"ext.{_EQUIVALENTS[name]}")
        elif name in _SIZED_ROLES:
            if sum(not field.is_single for field in fields.of_role(_SIZED_ROLES[name])) < 2:  # else it is implied
                self.sources.append(f"ext.{name}")
        elif name == "MemoryEffectOpInterface":
            return self._add_effects(trait)
        elif name == "ReturnLike" and "IsTerminator" in self.names:
            self.sources.append("ext.ReturnLike")
        elif name == "ConstantLike" and "value" in fields.by_name and not fields.of_role("operand"):
            self.sources.append("ext.ConstantLike")
        elif name == "SymbolOpInterface":
            is_optional = "sym_name" in fields.by_name and fields.by_name["sym_name"].is_optional
            self.sources.append("ext.Symbol(optional=True)" if is_optional else "ext.Symbol")
        elif name == "RegionKindInterface":
            self.sources.append("ext.GraphRegions")  # the kind that rejects less
            return "HasOnlyGraphRegion" in self.names
        elif name == "SameTypeOperands":
            self._groups.append(fields.of_role("operand"))
            self.sources.append("ext.SameTypeOperands")
        elif name == "SameOperandsAndResultType":
            self._add_same_types()
        elif name in _ALIKE_ROLES:
            aspect, roles = _ALIKE_ROLES[name]
            self._add_alike(aspect, fields.of_role(*roles))
        elif match := re.fullmatch(r"(HasParent|SingleBlockImplicitTerminator)<(.*)>", name):
            ops = [self._op_named(each.strip()) for each in match[2].split(",")]
            if not all(ops):
                return False
            opening = f"ext.{match[1].removeprefix('SingleBlock')}("
            self.sources.append(bracketed(opening, [literal(op) for op in ops], ")", WIDTH - 9))
        else:
            return name in _NOTHING_TO_ADD
        return True

    def _op_named(self, cpp_name: str) -> str:
        scope, _, name = cpp_name.rpartition("::")
        for op in self._catalog.ops:
            if self._catalog.class_names[op] == name and op.text("cppNamespace").endswith(scope.removeprefix("::")):
                return f"{self._catalog.namespace}.{op.text('opName')}"
        return "builtin.module" if cpp_name.removeprefix("::") in ("ModuleOp", "mlir::ModuleOp") else ""

    def _add_effects(self, trait: Record) -> bool:
        if not trait.is_a("SideEffectsTraitBase"):
            return False
        self.sources += map(_effect_trait, trait.records("effects"))
        has_others = any(each.is_a("SideEffectsTraitBase") and each.records("effects") for each in self.records)
        if not has_others and not any(field.effects for field in self._fields.all):
            self.sources.append("ext.NoMemoryEffect")
        return True

    def _add_same_types(self) -> None:
        """The trait lets tensors differ in what is known of their shapes, which `Same` does not."""
        values = self._fields.of_role("operand", "result")
        format = self._op.text("assemblyFormat")
        may_be_tensors = any(re.search("tensor|any type|-like", each.constraint.text("summary")) for each in values)
        if may_be_tensors and (not format or "functional-type" in format):
            self.sources += ["ext.SameOperandsAndResultElementType", "ext.SameOperandsAndResultShape"]
        else:
            self._groups.append(values)

    def _add_alike(self, aspect: str, fields: Sequence[Field]) -> None:
        self._alike.append(f"({literal(aspect)}, [{', '.join([literal(field.python_name) for field in fields])}])")

    def _add_relation(self, trait: Record) -> bool:
        is_derivation = trait.is_a("TypesMatchWith")
        names = [trait.text("lhs"), trait.text("rhs")] if is_derivation else trait.texts("values")
        if not names or not set(names) <= self._fields.by_name.keys():
            return False
        members = [self._fields.by_name[name] for name in names]
        if is_derivation:
            return self._add_derivation(trait, *members)
        if trait.is_a("AllTypesMatch"):
            self._groups.append(members)
            return True
        aspect = next((aspect for kind, aspect in _ALIKE_FIELDS.items() if trait.is_a(kind)), None)
        if aspect is not None:
            self._add_alike(aspect, members)
        return aspect is not None

    def _add_derivation(self, trait: Record, source: Field, target: Field) -> bool:
        if not target.is_value or not re.search(r"std::equal_to|llvm::equal", cpp_of(trait.record("predicate"))):
            return False
        cpp, summary = trait.text("transformer"), literal(trait.text("summary"))
        is_translatable = not source.is_variadic or cpp == "$_self"
        code = translate(self._catalog, cpp, {"$_self": Code("type")}, "type.context") if is_translatable else None
        ready = ready_derivation(cpp) if is_translatable else None
        kind = Missing.ASSUMED if ready else Missing.DERIVATION
        needs = "" if code else self._catalog.hook(kind, cpp, self._class_name)
        opening = "ext.TypeFrom(" if code else "support.type_from("
        derivation = f"lambda type: {code.text}" if code else literal(needs)
        arguments = [literal(source.name), derivation, summary, *[f"pieces.{ready}"] * bool(ready and needs)]
        target.markers.append(bracketed(opening, arguments, ")", WIDTH - 13))
        self.inferences.append(Inference(source.name, target.name, needs, bool(ready)))
        return True

    def _mark_groups(self) -> None:
        groups = [group for group in self._groups if len(group) > 1 or any(each.is_variadic for each in group)]
        for index, group in enumerate(groups):
            for field in group:
                field.markers.append(f'ext.Same("T{index + 1 if len(groups) > 1 else ""}")')
                self.inferences += [Inference(field.name, other.name) for other in group]

    def infer(self, given: set[str], *, for_format: bool = False) -> tuple[set[str], list[str]]:
        """The fields whose types follow from the `given` ones, and the functions in `custom.py` that this takes.

        A builder's parameters must not depend on `custom.py`, so only a format relies on what that may replace.
        """
        known = given | {each.name for each in self._fields.all if each.is_buildable or each.role == "attribute"}
        needs, steps = [], self.inferences
        if for_format:
            steps = [each._replace(needs="") if each.is_ready else each for each in steps]
            steps += [
                Inference("", each.name, each.implied_by) for each in self._fields.all if each.implied_by is not None
            ]
        while usable := [each for each in steps if each.source in {"", *known} and each.target not in known]:
            step = min(usable, key=lambda each: each.needs)
            known.add(step.target)
            needs += [step.needs] * bool(step.needs)
        return known, needs
