"""Translates the small C++ expressions of predicates, type builders and default values.

The result is put together from the templates here, numbers, literals and names that the import chose. An expression
with anything else in it is not translated at all.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from dialect_tablegen.catalog import Catalog
from dialect_tablegen.source import camel_case, literal

OR, AND, NOT, COMPARISON, ATOM = range(5)

_NAME = r"(?:::)?[A-Za-z_$]\w*(?:::[A-Za-z_]\w*)*"
_NUMBER = r"0[xX][0-9a-fA-F]{1,16}|[0-9]{1,20}\.[0-9]{0,20}(?:[eE][-+]?[0-9]{1,2})?|0|[1-9][0-9]{0,19}"
_tokens = re.compile(rf'/\*.*?\*/|\s+|({_NAME}|(?:{_NUMBER})\w*|"[^"\\]*"|&&|\|\||[=!<>]=|.)', re.ASCII | re.DOTALL)
_FLOATS = {name: f"ir.{name}Type" for name in ("F16", "F32", "F64", "F80", "F128", "BF16")} | {
    "TF32": "ir.FloatTF32Type"
}
_SHAPED = {
    "getElementType": "element_type",
    "getRank": "rank",
    "getShape": "shape",
    "getNumElements": "num_elements",
    "hasRank": "has_rank",
    "hasStaticShape": "has_static_shape",
}
_AGAINST_ZERO = {"isNegative": "<", "isNonNegative": ">=", "isStrictlyPositive": ">", "isZero": "=="}
_OF_TWO = ("ir.VectorType", "ir.RankedTensorType", "ir.MemRefType", "ir.IntegerAttr")
_HAVE_VALUES = ("ir.IntegerAttr", "ir.FloatAttr", "ir.StringAttr", "ir.TypeAttr", "ir.BoolAttr", "ir.AffineMapAttr")


class Code(NamedTuple):
    text: str
    precedence: int = ATOM
    cast: str = ""  # the C++ class that it was cast to
    terms: Sequence[Code] = ()  # of `and` and `or`

    def within(self, precedence: int) -> str:
        return self.text if self.precedence >= precedence else f"({self.text})"


TRUE, FALSE = Code("True"), Code("False")


def joined(precedence: int, terms: Sequence[Code]) -> Code:
    """The terms with `and` or `or` between them."""
    neutral, deciding = (TRUE, FALSE) if precedence == AND else (FALSE, TRUE)
    flat = [inner for term in terms for inner in (term.terms if term.precedence == precedence else [term])]
    flat = list({term.text: term for term in flat if term != neutral}.values())
    if deciding in flat or len(flat) < 2:
        return deciding if deciding in flat else flat[0] if flat else neutral
    word = " and " if precedence == AND else " or "
    return Code(word.join([term.within(NOT) for term in flat]), precedence, terms=flat)


def negated(code: Code) -> Code:
    return Code(f"not {code.within(ATOM)}", NOT)


class _Untranslatable(Exception):
    pass


def translate(catalog: Catalog, cpp: str, variables: Mapping[str, Code], context: str = "context") -> Code | None:
    """`variables` has the Python for `$_self` and the like, and `context` that for the context."""
    reader = _Reader(catalog, cpp, variables, context)
    try:
        code = reader.expression()
        reader.expect("")
    except (_Untranslatable, RecursionError):
        return None
    return code


class _Reader:
    def __init__(self, catalog: Catalog, cpp: str, variables: Mapping[str, Code], context: str) -> None:
        self._catalog, self._context = catalog, context
        self._variables = {**variables, "$_ctxt": Code(context), "$_ctx": Code(context)}
        self._tokens = ["", *reversed([token for token in _tokens.findall(cpp) if token])]

    def _take(self) -> str:
        if len(self._tokens) == 1:
            raise _Untranslatable
        return self._tokens.pop()

    def _accept(self, token: str) -> bool:
        return self._tokens[-1] == token and (not token or bool(self._take()))

    def expect(self, *tokens: str) -> None:
        if not all(map(self._accept, tokens)):
            raise _Untranslatable

    def expression(self, precedence: int = OR) -> Code:
        if precedence == NOT:
            left = self._sum()
            if self._tokens[-1] not in ("==", "!=", "<", "<=", ">", ">="):
                return left
            return Code(f"{left.within(ATOM)} {self._take()} {self._sum().within(ATOM)}", COMPARISON)
        terms = [self.expression(precedence + 1)]
        while self._accept("||" if precedence == OR else "&&"):
            terms.append(self.expression(precedence + 1))
        return terms[0] if len(terms) == 1 else joined(precedence, terms)

    def _list(self, closer: str) -> list[Code]:
        items: list[Code] = []
        while not self._accept(closer):
            self.expect(*[","] * bool(items))
            items.append(self.expression())
        return items

    def _sum(self) -> Code:
        terms = [self._unary()]
        while self._accept("+"):
            terms.append(self._unary())
        return terms[0] if len(terms) == 1 else Code(" + ".join([term.within(ATOM) for term in terms]), COMPARISON)

    def _unary(self) -> Code:
        if self._accept("!"):
            return negated(self._unary())
        if self._accept("-"):
            return Code(f"-{self._unary().within(ATOM)}")
        code = self._primary()
        while code.text[0].isalpha() or code.text[0] == "(":  # a literal has no elements and no methods
            if self._accept("["):
                code = Code(f"{code.within(ATOM)}[{self.expression().text}]")
                self.expect("]")
            elif self._accept("."):
                name = self._take()
                self.expect("(")
                code = self._method(code, name, self._list(")"))
            else:
                break
        return code

    def _primary(self) -> Code:
        token = self._take()
        if token == "(":
            code = self.expression()
            self.expect(")")
            return code
        if token == "{":
            return Code(f"[{', '.join([item.text for item in self._list('}')])}]")
        if number := re.fullmatch(f"({_NUMBER})[uUlLfF]*", token):
            return Code(repr(float(number[1]) if "." in number[1] else int(number[1], 0)))
        if len(token) > 1 and token[0] == '"':
            return Code(literal(token[1:-1]))
        if token in self._variables:
            return self._variables[token]
        if token == "$_builder":
            return self._built()
        return self._named(token)

    def _named(self, token: str) -> Code:
        scope, _, name = token.rpartition("::")
        if token in ("true", "false"):
            return TRUE if token == "true" else FALSE
        if name == "kDynamic":
            return Code("ir.DYNAMIC")
        if name in ("static_cast", "ArrayRef") and self._accept("<"):
            if not re.fullmatch(r"u?int[0-9]+_t|int|unsigned", self._take()):
                raise _Untranslatable
            self.expect(">")
            return self._primary()
        if name in ("isa", "cast") and self._accept("<"):
            classes = [self._take()]
            while self._accept(","):
                classes.append(self._take())
            self.expect(">", "(")
            subject = self.expression()
            self.expect(")")
            if name == "isa":
                return joined(OR, [self._isa(each, subject) for each in classes])
            kind = self._catalog.python_class(classes[0])
            return Code(f"{kind}({subject.text})" if kind else subject.within(ATOM), cast=classes[0])
        if name in ("all_of", "any_of") and self._accept("("):
            return self._quantified(name[:3])
        if self._accept("("):
            arguments = self._list(")")
            if name == "getElementTypeOrSelf" and len(arguments) == 1:
                return Code(f"ir.element_type_or_self({arguments[0].text})")
            if name == "is_contained" and len(arguments) == 2:
                return Code(f"{arguments[1].within(ATOM)} in {arguments[0].within(ATOM)}", COMPARISON)
            if name == "getLiteral" and self._catalog.foreign_name(scope) == "!llvm.struct" and len(arguments) == 2:
                return Code(f"support.llvm_struct({self._context}, {arguments[1].text})")
            if name == "get" and arguments:  # ODS leaves them out when it wraps a type that cannot be built
                return self._made(scope, arguments)
        elif scope and (enumeration := self._catalog.enum_of(scope)):
            owner = self._catalog.enum_name(enumeration)
            if case := self._catalog.enums[enumeration].get(name):
                return Code(f"{owner}.{case}")
        raise _Untranslatable

    def _quantified(self, function: str) -> Code:
        """The rest of `all_of(items, [](auto x) { return ...; })`."""
        items = self.expression()
        self.expect(",", "[")
        self._accept("&")
        self.expect("]", "(")
        _, name = self._take(), self._take()
        self.expect(")", "{", "return")
        outer, variable = self._variables, f"each{len(self._variables)}"
        self._variables = {**outer, name: Code(variable)}
        test, self._variables = self.expression(), outer
        self.expect(";", "}", ")")
        return Code(f"{function}({test.text} for {variable} in {items.text})")

    def _isa(self, cpp_class: str, subject: Code) -> Code:
        if kind := self._catalog.python_class(cpp_class):
            return TRUE if kind in ("ir.Type", "ir.Attribute") else Code(f"{kind}.isinstance({subject.text})")
        if foreign := self._catalog.foreign_name(cpp_class):
            return Code(f"support.is_foreign({subject.text}, {literal(foreign)})")
        name = cpp_class.removeprefix("::").removeprefix("mlir::")
        if name == "TypedAttr":
            return Code(f"{subject.within(ATOM)}.is_typed")
        if name not in ("FixedVectorType", "ScalableVectorType"):
            raise _Untranslatable
        scalable = Code(f"ir.VectorType({subject.text}).scalable")
        return joined(AND, [self._isa("mlir::VectorType", subject), negated(scalable) if name[0] == "F" else scalable])

    def _built(self) -> Code:
        """The rest of `$_builder.getSomething(...)`."""
        self.expect(".")
        name, kind = self._take(), ""
        if name in ("getType", "getAttr"):
            self.expect("<")
            kind = self._take()
            self.expect(">")
        self.expect("(")
        arguments = self._list(")")
        if name == "getContext":
            return Code(self._context)
        if width := re.fullmatch(r"getI([1-9][0-9]{0,3})Type", name):
            return self._made("mlir::IntegerType", [Code(width[1])])
        kind = kind or "mlir::" + name.removeprefix("get")
        return self._made(kind, arguments)

    def _made(self, cpp_class: str, arguments: Sequence[Code]) -> Code:
        given = [argument.text for argument in arguments if argument.text != self._context]
        own, kind = self._catalog.own_definition(cpp_class), self._catalog.python_class(cpp_class)
        foreign = self._catalog.foreign_name(cpp_class)
        if kind == "ir.IntegerType" and len(given) in (1, 2):
            if sign := {"": "signless", "True": "signed", "False": "unsigned"}.get("".join(given[1:])):
                return Code(f"ir.IntegerType.get_{sign}({given[0]}, {self._context})")
        elif own is not None:
            if own in self._catalog.parameters and len(self._catalog.parameters[own]) == len(given):
                return Code(f"{kind}.get({', '.join([*given, f'context={self._context}'])})")
        elif kind and not given and re.fullmatch(r"ir\.(Index|None|B?F\d+|Float\w+)Type", kind):
            return Code(f"{kind}.get({self._context})")
        elif (kind in _OF_TWO and len(given) == 2) or (kind == "ir.ComplexType" and len(given) == 1):
            return Code(f"{kind}.get({', '.join(given)})")
        elif kind in ("ir.BoolAttr", "ir.StringAttr") and len(given) == 1:
            return Code(f"{kind}.get({given[0]}, {self._context})")
        elif foreign and foreign[0] == "!" and all(each.isdigit() for each in given):
            given = [] if (foreign, given) == ("!llvm.ptr", ["0"]) else given
            return Code(f"support.foreign_type({', '.join([literal(foreign), self._context, *given])})")
        raise _Untranslatable

    def _method(self, receiver: Code, name: str, arguments: Sequence[Code]) -> Code:
        subject, given = receiver.within(ATOM), [argument.text for argument in arguments]
        kind = self._catalog.python_class(receiver.cast) if receiver.cast else None
        if receiver.cast and (own := self._catalog.own_definition(receiver.cast)):
            getters = {f"get{camel_case(key)}": to for key, to in self._catalog.parameters.get(own, {}).items()}
            if name not in getters or given:
                raise _Untranslatable
            return Code(f"{subject}.{getters[name]}")
        if receiver.cast and kind is None:
            if (self._catalog.foreign_name(receiver.cast), name) == ("!llvm.ptr", "getAddressSpace"):
                return Code(f"support.llvm_address_space({subject})")
            if (receiver.cast.rpartition("::")[2], name) != ("TypedAttr", "getType"):
                raise _Untranslatable
        if (integer := re.fullmatch("is(|Signless|Signed|Unsigned)Integer", name)) and len(given) < 2:
            sign = [f"sign={literal(integer[1].lower())}"] if integer[1] else []
            return Code(f"support.is_integer({', '.join([subject, *given, *sign])})")
        if name == "getDimSize" and kind and len(given) == 1:
            return Code(f"{subject}.shape[{given[0]}]")
        if given:
            raise _Untranslatable
        return self._property(subject, kind, name)

    def _property(self, subject: str, kind: str | None, name: str) -> Code:
        index, real = (Code(f"ir.{each}Type.isinstance({subject})") for each in ("Index", "Float"))
        integer, signless = (Code(f"support.is_integer({subject}{sign})") for sign in ("", ', sign="signless"'))
        tests = {
            "isIndex": [index],
            "isFloat": [real],
            "isIntOrIndex": [integer, index],
            "isIntOrFloat": [integer, real],
            "isIntOrIndexOrFloat": [integer, index, real],
            "isSignlessIntOrIndex": [signless, index],
            "isSignlessIntOrFloat": [signless, real],
            "isSignlessIntOrIndexOrFloat": [signless, index, real],
            **{f"is{short}": [Code(f"{each}.isinstance({subject})")] for short, each in _FLOATS.items()},
        }
        if name in tests:
            return joined(OR, tests[name])
        if name in _SHAPED:
            return Code(f"{subject if kind else f'ir.ShapedType({subject})'}.{_SHAPED[name]}")
        if name in _AGAINST_ZERO:
            return Code(f"{subject} {_AGAINST_ZERO[name]} 0", COMPARISON)
        if name == "isPowerOf2" and (integer_attribute := re.fullmatch(r"(ir\.IntegerAttr\(.*\))\.value", subject)):
            return Code(f"support.is_power_of_two({integer_attribute[1]})")
        if name in ("getValue", "getInt") and kind in _HAVE_VALUES:
            return Code(f"{subject}.value")
        if name in ("size", "empty") and kind not in ("ir.StringAttr", "ir.DenseArrayAttr"):
            return Code(f"len({subject})") if name == "size" else Code(f"len({subject}) == 0", COMPARISON)
        if name == "size" and kind == "ir.DenseArrayAttr":
            return Code(f"len({subject}.values)")
        simple = {"getType": f"{subject}.type", "getContext": self._context}
        simple |= {"hasOneUse": f"{subject}.has_one_use", "use_empty": f"(not {subject}.has_uses)"}
        simple |= {"front": f"{subject}[0]", "back": f"{subject}[-1]"} if kind is None else {}
        if kind == "ir.VectorType":
            dimensions = f"{subject}.scalable_dims"
            simple |= {"isScalable": f"{subject}.scalable", "getScalableDims": dimensions}
            simple |= {"allDimsScalable": f"({subject}.scalable and all({dimensions}))"}
        simple |= {"getWidth": f"{subject}.width"} if kind in ("ir.IntegerType", "ir.FloatType") else {}
        if name not in simple:
            raise _Untranslatable
        return Code(simple[name])
