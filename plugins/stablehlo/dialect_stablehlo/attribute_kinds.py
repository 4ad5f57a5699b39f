"""The two shapes that most attributes of StableHLO and CHLO have: a keyword, or a record of dimension numbers."""

import inspect
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, ClassVar

from dialecta.dialects import ext
from dialecta.dialects.ext import AttributeParser, AttributePrinter
from dialecta.ir import Attribute, Type


def parse_integers(parser: AttributeParser) -> list[int]:
    return parser.parse_list(parser.parse_integer, "[]")


def list_text(items: Iterable[object]) -> str:
    return f"[{', '.join(map(str, items))}]"


Integers = Annotated[Sequence[int], ext.Syntax(parse_integers, lambda printer, items: printer.write(list_text(items)))]


class Keyword(ext.Attribute):
    """One of `cases`, as in `#stablehlo<precision HIGH>`."""

    cases: ClassVar[Sequence[str]]
    value: str

    def verify(self) -> None:
        if self.value not in self.cases:
            raise ValueError(f"expected {self.mnemonic} to be one of: {', '.join(self.cases)}")

    @classmethod
    def parse_custom(cls, parser: AttributeParser, type: Type | None) -> Attribute:
        return cls.get(parser.parse_keyword(), context=parser.context)

    def print_custom(self, printer: AttributePrinter) -> None:
        printer.write(" " + self.value)

    @classmethod
    def bare(cls) -> ext.Syntax:
        """For an op's format, which shows the keyword alone."""
        return ext.Syntax(
            lambda parser: parser.parse_attribute_of(cls), lambda printer, case: printer.write(cls(case).value)
        )


def parse_record(parser: AttributeParser, is_list: dict[str, bool]) -> dict[str, Any]:
    """`key = [1, 2], other = 3>`, in any order, and maybe with a final comma."""
    found: dict[str, Any] = {}
    while not parser.accept(">"):
        start, key = parser.position, parser.parse_optional_keyword(is_list)
        if key is None:
            raise parser.error("expected one of: " + ", ".join([f"`{key}`" for key in is_list]))
        if key in found:
            raise parser.error(f"duplicated `{key}` entry", start)
        parser.expect("=")
        found[key] = parse_integers(parser) if is_list[key] else parser.parse_integer()
        if not parser.accept(","):
            parser.expect(">")
            break
    return found


class Record(ext.Attribute):
    """Numbers and lists of numbers, by name. The text leaves out those that are zero or empty."""

    spellings: ClassVar[dict[str, str]] = {}
    """The keys that differ from the names of their parameters."""
    _is_list: ClassVar[dict[str, bool]]
    _names: ClassVar[dict[str, str]]

    def __init_subclass__(cls, **keywords: Any) -> None:
        if "name" in keywords:
            kinds = {name: kind for name, kind in inspect.get_annotations(cls).items() if name != "spellings"}
            cls._names = {cls.spellings.get(name, name): name for name in kinds}
            cls._is_list = {key: kinds[name] is not int for key, name in cls._names.items()}
        super().__init_subclass__(**keywords)

    @classmethod
    def parse_entries(cls, parser: AttributeParser) -> Attribute:
        entries = parse_record(parser, cls._is_list)
        return cls.get(**{cls._names[key]: value for key, value in entries.items()}, context=parser.context)

    def entries_text(self) -> str:
        entries = [(key, value) for key, name in self._names.items() if (value := getattr(self, name))]
        return ", ".join([f"{key} = {list_text(value) if self._is_list[key] else value}" for key, value in entries])

    @classmethod
    def parse_custom(cls, parser: AttributeParser, type: Type | None) -> Attribute:
        parser.expect("<")
        return cls.parse_entries(parser)

    def print_custom(self, printer: AttributePrinter) -> None:
        printer.write(f"<{self.entries_text()}>")
