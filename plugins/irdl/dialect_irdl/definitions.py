"""The ops that define a dialect, its types, attributes and ops, and their parts."""

import re
from typing import ClassVar, TypeVar

from dialect_irdl.dialect import IRDL, AttributeType, RegionType, VariadicityArrayAttr
from dialect_irdl.syntax import Body, NamedAttributes, NamedValues, NamedVariadicValues, strings
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operands
from dialecta.ir import ArrayAttr, Block, Location, Operation, Region, StringAttr

_Part = TypeVar("_Part", bound=Operation)


def _verify_name(op: Operation, name: str, subject: str) -> None:
    flaw = re.search(r"(?<![a-z0-9])_|[^a-z0-9_]", name)
    if not name:
        problem = "is empty"
    elif flaw is None:
        return
    elif flaw[0] == "_":
        problem = "should not contain leading or double underscores"
    elif "A" <= flaw[0] <= "Z":
        problem = "should not contain uppercase letters"
    else:
        problem = "must contain only lowercase letters, digits and underscores"
    raise op.error(f"name of {subject} {problem}", prefix=False)


class Definition(
    ext.Operation,
    dialect=IRDL,
    traits=[ext.NoTerminator],
    format="$sym_name attr-dict-with-keyword custom<Body>($body)",
    directives=[Body],
):
    """An op that defines something under a name."""

    noun: ClassVar[str]
    sigil: ClassVar[str] = ""
    """May lead the symbol's name, so that a type, an attribute and an op can be called the same."""

    sym_name: Attr[ext.SymbolNameAttr]
    body_: Region = ext.region(blocks=1)

    def __init__(self, sym_name: str | StringAttr, *, loc: Location | None = None, ip: ext.Where = None) -> None:
        self.build(sym_name, loc=loc, ip=ip)
        self.body_.blocks.append()

    @property
    def body(self) -> Block:
        return self.body_.entry

    @property
    def mnemonic(self) -> str:
        return self.sym_name.value.removeprefix(self.sigil)

    def part(self, kind: type[_Part]) -> _Part | None:
        return next((op for op in self.body if isinstance(op, kind)), None)

    def verify_invariants(self) -> None:
        _verify_name(self, self.mnemonic, self.noun)


class DialectOp(Definition, name="dialect", traits=[ext.IsolatedFromAbove, ext.Symbol, ext.IsSymbolTable]):
    """Defines a dialect."""

    noun = "dialect"

    def verify_invariants(self) -> None:
        if not re.fullmatch(r"[a-zA-Z_][a-zA-Z_0-9$]*", self.mnemonic):
            raise self.error("invalid dialect name")
        super().verify_invariants()


class _AtMostOneChildOf(ext.OpTrait):
    def __init__(self, *names: str) -> None:
        self.names = names

    def verify(self, op: Operation) -> None:
        seen = set()
        for name in [child.name for block in op.regions[0] for child in block if child.name in self.names]:
            if name in seen:
                raise op.error(
                    "failed to verify AtMostOneChildOf trait: the operation contains at least two operations of type "
                    + name,
                    prefix=False,
                )
            seen.add(name)


class Member(Definition, traits=[ext.HasParent(DialectOp), ext.NoRegionArguments]):
    """Defines something in a dialect."""

    @property
    def full_name(self) -> str:
        dialect = self.parent_of_type(DialectOp)
        assert dialect is not None
        return f"{dialect.mnemonic}.{self.mnemonic}"


class TypeOp(Member, name="type", traits=[_AtMostOneChildOf("irdl.parameters"), ext.Symbol]):
    """Defines a type."""

    noun, sigil = "type", "!"


class AttributeOp(Member, name="attribute", traits=[_AtMostOneChildOf("irdl.parameters"), ext.Symbol]):
    """Defines an attribute."""

    noun, sigil = "attribute", "#"


class OperationOp(
    Member,
    name="operation",
    traits=[_AtMostOneChildOf("irdl.operands", "irdl.results", "irdl.attributes", "irdl.regions"), ext.Symbol],
):
    """Defines an op."""

    noun = "operation"

    def verify_region_invariants(self) -> None:
        lists = [op for op in self.body if isinstance(op, OperandsOp | ResultsOp | RegionsOp)]
        for index, first in enumerate(lists):
            for second in lists[index + 1 :]:
                taken = set(strings(second.names))
                if shared := [name for name in strings(first.names) if name in taken]:
                    raise self.error(
                        f"contains a value named '{shared[0]}' for both its {first.noun}s and {second.noun}s"
                    )


class _NamedList(
    ext.Operation, dialect=IRDL, format="`` custom<NamedValues>($args, $names) attr-dict", directives=[NamedValues]
):
    noun: ClassVar[str]

    def _verify_count(self, what: str, count: int) -> None:
        if count != len(self.operands):
            raise self.error(
                f"the number of {self.noun}s and their {what} must be the same, "
                f"but got {len(self.operands)} and {count} respectively"
            )

    def verify_signature(self) -> None:
        names, first_with = strings(ArrayAttr(self.attributes["names"])), dict[str, int]()
        self._verify_count("names", len(names))
        for index, name in enumerate(names):
            _verify_name(self, name, f"{self.noun} #{index}")
            if first_with.setdefault(name, index) != index:
                raise self.error(
                    f"name of {self.noun} #{index} is a duplicate of the name of {self.noun} #{first_with[name]}"
                )


class ParametersOp(_NamedList, name="parameters", traits=[ext.HasParent(AttributeOp, TypeOp)]):
    """The parameters of a type or an attribute."""

    noun = "parameter"

    args: Operands[AttributeType]
    names: Attr[ext.StrArrayAttr]


class ValueList(
    _NamedList,
    traits=[ext.HasParent(OperationOp)],
    format="`` custom<NamedVariadicValues>($args, $names, $variadicity) attr-dict",
    directives=[NamedVariadicValues],
):
    args: Operands[AttributeType]
    names: Attr[ext.StrArrayAttr]
    variadicity: Attr[VariadicityArrayAttr]

    def verify_signature(self) -> None:
        self._verify_count("variadicities", len(VariadicityArrayAttr(self.variadicity).value))
        super().verify_signature()


class OperandsOp(ValueList, name="operands"):
    """The operands of an op."""

    noun = "operand"


class ResultsOp(ValueList, name="results"):
    """The results of an op."""

    noun = "result"


class RegionsOp(_NamedList, name="regions", traits=[ext.HasParent(OperationOp)]):
    """The regions of an op."""

    noun = "region"

    args: Operands[RegionType]
    names: Attr[ext.StrArrayAttr]


class AttributesOp(
    ext.Operation,
    dialect=IRDL,
    name="attributes",
    traits=[ext.HasParent(OperationOp)],
    format="custom<NamedAttributes>($attributeValues, $attributeValueNames) attr-dict",
    directives=[NamedAttributes],
):
    """The attributes that an op must have."""

    attributeValues: Operands[AttributeType]
    attributeValueNames: Attr[ext.StrArrayAttr]

    def verify_signature(self) -> None:
        if len(self.attributeValueNames) != len(self.attributeValues):
            raise self.error(
                "the number of attribute names and their constraints must be the same but got "
                f"{len(self.attributeValueNames)} and {len(self.attributeValues)} respectively"
            )
