"""Checks diagnostics against the `expected-error` comments of the input."""

from __future__ import annotations

import re

from dialecta._cli.source_diagnostics import SourceDiagnostics
from dialecta._ir.locations import FileLineColLoc, find_location
from dialecta._support.diagnostics import Diagnostic
from dialecta._support.source import Source

_expectation = re.compile(
    r"expected-(error|note|remark|warning)(-re)? *(?:@([+-]\d{1,9}|above|below|unknown))? *\{\{(.*)\}\}$"
).search


class _Expectation:
    def __init__(self, match: re.Match[str], line: int) -> None:
        self.severity, self.text = match[1], match[4]
        self.written_at = (line, match.start() + 1)
        self.line: int | None = None if match[3] == "unknown" else line
        self.is_met = False
        parts = re.split(r"\{\{(.*?)\}\}", self.text) if match[2] else [self.text]
        self.pattern = "".join([f"({part})" if index % 2 else re.escape(part) for index, part in enumerate(parts)])


class ExpectedDiagnostics(SourceDiagnostics):
    """A diagnostic handler. With `only_expected`, other diagnostics are no failure."""

    def __init__(self, source: Source, only_expected: bool) -> None:
        super().__init__(source)
        self._only_expected = only_expected
        self._is_successful = True
        self._expectations: list[_Expectation] = []
        last_plain, awaiting = 0, list[_Expectation]()
        for number, line in enumerate(source.text.split("\n"), source.first_line):
            match = _expectation(line.rstrip())
            if match is None:
                for expectation in awaiting:
                    expectation.line = number
                last_plain, awaiting = number, []
                continue
            expectation = _Expectation(match, number)
            try:
                re.compile(expectation.pattern)
            except re.error as error:
                self._fail(expectation, f"invalid regex: {error}")
                continue
            self._expectations.append(expectation)
            if match[3] == "below":
                awaiting.append(expectation)
            elif match[3] not in (None, "unknown"):
                expectation.line = last_plain if match[3] == "above" else number + int(match[3])

    def _fail(self, expectation: _Expectation, problem: str) -> None:
        self.show_at(self.source.name, *expectation.written_at, f"error: {problem}")
        self._is_successful = False

    def __call__(self, diagnostic: Diagnostic) -> bool:
        for part in (diagnostic, *diagnostic.notes):
            self._check(part)
        return True

    def _check(self, diagnostic: Diagnostic) -> None:
        place, severity = find_location(diagnostic.location, FileLineColLoc), diagnostic.severity.name.lower()
        line = None if place is None else place.start_line if place.filename == self.source.name else -1
        near = [
            item for item in self._expectations if item.line == line and re.search(item.pattern, diagnostic.message)
        ]
        exact = [item for item in near if item.severity == severity]
        if exact:
            next((item for item in exact if not item.is_met), exact[0]).is_met = True
        elif near and not self._only_expected:
            self._fail(near[-1], f"'{severity}' diagnostic emitted when expecting a '{near[-1].severity}'")
        elif not self._only_expected:
            self.show(diagnostic.location, "error", f"unexpected {severity}: {diagnostic.message}")
            self._is_successful = False

    def finish(self) -> bool:
        """Reports what was expected and did not come, and returns whether all was as expected."""
        for expectation in self._expectations:
            if not expectation.is_met:
                self._fail(expectation, f'expected {expectation.severity} "{expectation.text}" was not produced')
        return self._is_successful
