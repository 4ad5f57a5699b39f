"""A bar chart as SVG, on a logarithmic scale."""

import html
import math
from collections.abc import Mapping

_COLOURS = ("#0969da", "#8c959f", "#d4a72c")
_LEFT, _WIDTH, _BAR = 180, 440, 14


def bars(seconds: Mapping[str, Mapping[str, float]]) -> str:
    """`seconds` is by tool, then by phase."""
    values = [value for phases in seconds.values() for value in phases.values()]
    low, high = math.log10(min(values)) - 0.3, math.log10(max(values))
    parts, y = [], 34
    for index, tool in enumerate(seconds):
        x = _LEFT + 130 * index
        parts.append(f'<rect x="{x}" y="8" width="12" height="12" fill="{_COLOURS[index]}"/>')
        parts.append(f'<text x="{x + 17}" y="19">{html.escape(tool)}</text>')
    for phase in next(iter(seconds.values())):
        parts.append(f'<text x="{_LEFT - 8}" y="{y + 11}" text-anchor="end">{html.escape(phase)}</text>')
        for colour, phases in zip(_COLOURS, seconds.values(), strict=False):
            if phase in phases:
                width = _WIDTH * (math.log10(phases[phase]) - low) / (high - low)
                parts.append(f'<rect x="{_LEFT}" y="{y}" width="{width:.0f}" height="{_BAR - 2}" fill="{colour}"/>')
                parts.append(f'<text x="{_LEFT + width + 5:.0f}" y="{y + 11}">{phases[phase]:.2f} s</text>')
                y += _BAR
        y += 10
    parts.append(f'<text x="{_LEFT}" y="{y + 8}" fill="#57606a">Logarithmic scale; shorter is faster.</text>')
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 700 {y + 18}" font-family="sans-serif" font-size="12">'
    )
    return "\n".join([head, '<rect width="100%" height="100%" fill="white"/>', *parts, "</svg>\n"])
