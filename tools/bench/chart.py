"""Draws speed ratios as an SVG: a panel for each series, with bars from 1x on a log scale."""

import math
from typing import Mapping, Sequence

LABEL_WIDTH, PANEL_WIDTH, PANEL_GAP, ROW_HEIGHT, TOP = 130, 220, 30, 18, 44
VALUE_WIDTH = 40  # beside the longest bar
FASTER, SLOWER = "#2a7ab0", "#c8553d"


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{words}</text>'


def draw_panel(left: int, title: str, ratios: Sequence[float]) -> list[str]:
    lowest, highest = math.log(min(1, *ratios)), math.log(max(2, *ratios))

    def x_of(ratio: float) -> float:
        return left + (math.log(ratio) - lowest) / (highest - lowest) * (PANEL_WIDTH - VALUE_WIDTH)

    even, bottom = x_of(1), TOP + ROW_HEIGHT * len(ratios)
    parts = [text(left, TOP - 8, title, 'font-weight="bold"')]
    for row, ratio in enumerate(ratios):
        start, end = sorted((even, x_of(ratio)))
        y = TOP + ROW_HEIGHT * row
        parts.append(
            f'<rect x="{start:.1f}" y="{y + 3}" width="{end - start:.1f}" height="12"'
            f' fill="{FASTER if ratio >= 1 else SLOWER}"/>'
        )
        parts.append(text(end + 4, y + 13, f"{ratio:.0f}x" if ratio >= 10 else f"{ratio:.1f}x"))
    return [*parts, f'<path d="M{even:.1f} {TOP}V{bottom}" stroke="#444"/>']


def draw_ratios(titles: Sequence[str], rows: Mapping[str, Sequence[float]]) -> str:
    width = LABEL_WIDTH + len(titles) * (PANEL_WIDTH + PANEL_GAP)
    height = TOP + ROW_HEIGHT * len(rows) + 10
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        ' font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(8, 16, "How many times as fast as XLA (log scale; the line is 1x)"),
    ]
    for row, name in enumerate(rows):
        parts.append(text(LABEL_WIDTH - 10, TOP + ROW_HEIGHT * row + 13, name, 'text-anchor="end"'))
    for column, title in enumerate(titles):
        left = LABEL_WIDTH + column * (PANEL_WIDTH + PANEL_GAP)
        parts += draw_panel(left, title, [ratios[column] for ratios in rows.values()])
    return "\n".join([*parts, "</svg>", ""])
