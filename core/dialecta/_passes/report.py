"""One self-contained HTML page that shows what each pass did."""

from __future__ import annotations

import difflib
import html
import time
from collections import Counter
from collections.abc import Iterator

from dialecta._ir.ambient import thread
from dialecta._ir.edit import symbol_name
from dialecta._ir.operation import Operation
from dialecta._passes.changes import Baseline
from dialecta._passes.instrumentation import PassInstrumentation
from dialecta._passes.passes import Pass
from dialecta._support.highlight import highlighted

_FATES = ("added", "removed", "changed")
_LONGEST_DIFF = 3000  # lines of each side; comparing more takes too long, and nobody reads it
_STYLE = """
body { font: 15px/1.4 system-ui, sans-serif; margin: 2em auto; max-width: 76em; padding: 0 1em; color: #1f2328 }
table { border-collapse: collapse } td, th { padding: .25em 1.2em .25em 0; text-align: left; vertical-align: top }
td:not(:last-child), th { white-space: nowrap }
tr + tr { border-top: 1px solid #d8dee4 } h2 { margin: 1.6em 0 .2em } summary { cursor: pointer; margin: .3em 0 }
pre { background: #f6f8fa; margin: 0; overflow-x: auto; padding: .6em 0; font-size: 13px }
pre > * { display: block; min-width: max-content; padding: 0 .8em; text-decoration: none }
ins { background: #dafbe1 } del { background: #ffebe9 } i, .quiet { color: #6e7781 } .failed { color: #cf222e }
"""


class _Record:
    def __init__(self, pass_: Pass) -> None:
        self.title, self.text = pass_.name, str(pass_)
        self.seconds, self.has_failed = 0.0, False
        self.ops: Counter[str] = Counter()
        self.patterns: Counter[str] = Counter()
        self.changes: list[tuple[str, str]] = []


class Report(PassInstrumentation):
    """Collects over any number of runs. A pass that another one runs counts as part of that one."""

    def __init__(self, title: str) -> None:
        self._title = title
        self._records: dict[Pass, _Record] = {}
        self._depth = 0

    def before_pass(self, pass_: Pass, op: Operation) -> None:
        self._depth += 1
        if self._depth == 1:
            self._before = Baseline(op)
            thread.ambient.applied_patterns = self._records.setdefault(pass_, _Record(pass_)).patterns
            self._start = time.perf_counter()

    def after_pass(self, pass_: Pass, op: Operation) -> None:
        self._depth -= 1
        if self._depth:
            return
        record, thread.ambient.applied_patterns = self._records[pass_], None
        record.seconds += time.perf_counter() - self._start
        after, ops = self._before.compare()
        if after != self._before.text:
            name, counts = symbol_name(op), ", ".join([f"{ops[fate]} {fate}" for fate in _FATES if ops[fate]])
            subject = op.OPERATION_NAME + (f" @{name}" if name else "") + (f": {counts}" if counts else "")
            record.changes.append((subject, "".join(_diff(self._before.text, after))))
            record.ops += ops

    def after_pass_failed(self, pass_: Pass, op: Operation) -> None:
        if self._depth == 1:
            self._records[pass_].has_failed = True
        self.after_pass(pass_, op)

    def page(self) -> str:
        """The HTML of the runs so far."""
        title, rows, sections = html.escape(self._title), [], []
        for number, record in enumerate(self._records.values(), 1):
            name = html.escape(record.title) + ' <span class="failed">failed</span>' * record.has_failed
            patterns = ", ".join(
                [f"{html.escape(pattern)} × {count}" for pattern, count in record.patterns.most_common()]
            )
            cells = (
                f'<a href="#pass-{number}">{name}</a>',
                f"{record.seconds * 1000:.1f} ms",
                *[str(record.ops[fate]) for fate in _FATES],
                patterns,
            )
            rows.append(f"<tr><td>{number}" + "".join([f"<td>{cell}" for cell in cells]))
            sections.append(
                f'<h2 id="pass-{number}">{number}. {name}</h2><p class="quiet"><code>{html.escape(record.text)}</code>'
            )
            for index, (subject, diff) in enumerate(record.changes):
                sections.append(
                    f"<details{' open' * (index < 3)}><summary>{html.escape(subject)}</summary>"
                    f"<pre>{diff}</pre></details>"
                )
            sections += [] if record.changes else ["<p>No change."]
        return (
            '<!doctype html>\n<html lang="en"><meta charset="utf-8">'
            "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">"
            f'<meta name="viewport" content="width=device-width">'
            f"<title>Passes on {title}</title><style>{_STYLE}</style>\n"
            f"<h1>Passes on {title}</h1><table><tr><th>#<th>Pass<th>Time"
            "<th>Ops added<th>Removed<th>Changed<th>Patterns applied\n"
            + "\n".join([*rows, "</table>", *sections, "</html>\n"])
        )


def _diff(before: str, after: str) -> Iterator[str]:
    old, new = before.splitlines(), after.splitlines()
    same = next(
        (index for index, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]), min(len(old), len(new))
    )
    start = max(same - 3, 0)
    window = slice(start, start + _LONGEST_DIFF)
    for line in list(difflib.unified_diff(old[window], new[window], lineterm=""))[2:]:
        tag = {"+": "ins", "-": "del"}.get(line[0], "span")
        yield "<i>⋯</i>" if line[0] == "@" else f"<{tag}>{line[0]} {highlighted(line[1:])}</{tag}>"
    if max(len(old), len(new)) > window.stop:
        yield f"<i>Only {_LONGEST_DIFF} lines from the first change are compared.</i>"
