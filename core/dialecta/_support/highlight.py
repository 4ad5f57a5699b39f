"""IR text as HTML, with colours."""

import html
import re

_COLOURS = {
    "comment": "#6e7781",
    "string": "#0a7d55",
    "value": "#b35900",
    "symbol": "#8250df",
    "type": "#0e7490",
    "operation": "#0969da",
    "number": "#cf222e",
}
_TOKEN = (
    r'(?P<comment>//.*)|(?P<string>"(?:[^"\\\n]|\\.)*+")|(?P<value>[%^][\w$.#-]+)|(?P<symbol>[@#][\w$.]+)'
    r"|(?P<type>![\w$.]+|\b(?:[su]?i\d+|b?f\d\w*|index|tensor|memref|vector|complex|tuple)\b(?!\.))"
    r"|(?P<operation>\b[A-Za-z_]\w*\.[\w$.]+)|(?P<number>\b\d[\d.]*)|\w+|."
)


def _span(match: re.Match[str]) -> str:
    text = html.escape(match[0])
    return f'<span style="color:{_COLOURS[match.lastgroup]}">{text}</span>' if match.lastgroup else text


def highlighted(text: str) -> str:
    """All of `text` is escaped."""
    return re.sub(_TOKEN, _span, text, flags=re.ASCII)
