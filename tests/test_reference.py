"""`dialecta doc` shows what a dialect's author wrote, and lets none of it act as markup."""

import html
import re
from typing import Annotated

import pytest
from markdown_it import MarkdownIt

from dialecta._cli import reference
from dialecta.dialects import ext
from dialecta.ir import Context, StringAttr

TEXTS = [
    "<script>alert(1)</script> &amp; <!-- x",
    "![a](b.png) [c](d) <ftp://e> *f* _g_ ~~h~~ \\<b> a|b",
    "# one\n> two\n\nthree\n===\n\nfour\n---\n[five]: six",
    "``` <i>\n<u>\n~~~\n<s>",
    "one ` tick <i>",
]


def rendered(monkeypatch, text):
    class Marked(ext.Dialect, name="marked"):
        __doc__ = text

    class Thing(Marked.Type, name="thing"):
        __doc__ = text

    class MarkOp(ext.Operation, dialect=Marked, name="mark"):
        __doc__ = text
        input: ext.Operand[Annotated[Thing, ext.Constraint(text, bool)]]
        label: ext.Attr[StringAttr] = ext.attribute(default=text)

    with Context() as context:
        Marked.load()
    monkeypatch.setattr(reference, "Context", lambda: context)
    return MarkdownIt("js-default", {"html": True}).render(reference.reference_of("marked"))


@pytest.mark.parametrize("text", TEXTS)
def test_text_stays_text(monkeypatch, text):
    page, harmless = rendered(monkeypatch, text), rendered(monkeypatch, "words")
    assert re.findall("<(?!/?p>)[^>]*>", page) == re.findall("<(?!/?p>)[^>]*>", harmless)
    shown = " ".join(html.unescape(re.sub("<[^>]*>", " ", page)).split())
    assert shown.count(" ".join(text.split())) == 5


def test_code_stays_code(monkeypatch):
    page = rendered(monkeypatch, "Takes `a<b>\n<c>`.\n\n```mlir\nx : t<1>\n\ny\n```\n\n    z<2>")
    assert "Takes <code>a&lt;b&gt; &lt;c&gt;</code>." in page
    assert '<code class="language-mlir">x : t&lt;1&gt;\n\ny\n</code>' in page
    assert "<pre><code>z&lt;2&gt;\n</code>" in page


def test_the_ops_of_extensions_are_listed():
    assert "### `transform.structured.match`" in reference.reference_of("transform")
