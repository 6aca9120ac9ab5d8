"""Draws the rows of a one-target sweep's CSV file as an SVG: each row's CIDEr-D with its 95% interval.

    python3 tests/bench/results_figure.py docs/sweeps/baselines.csv > docs/images/baselines.svg
"""

import csv
import math
import sys
from html import escape

LABEL_WIDTH = 170
PLOT_WIDTH = 420
ROW_HEIGHT = 22


def figure(rows: list[dict[str, str]]) -> str:
    low = 2 * math.floor(50 * min(float(row["CIDEr_low"]) for row in rows))
    high = 2 * math.ceil(50 * max(float(row["CIDEr_high"]) for row in rows))
    bottom = ROW_HEIGHT * (len(rows) + 0.5)

    def x_of(score: float) -> float:
        return round(LABEL_WIDTH + PLOT_WIDTH * (100 * score - low) / (high - low), 1)

    def text(x: float, y: float, anchor: str, words: str) -> str:
        return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'

    parts = ['<rect width="100%" height="100%" fill="white"/>']
    for tick in range(low, high + 1, 2):
        parts.append(f'<path d="M{x_of(tick / 100)} 8V{bottom}" stroke="#e4e4e4"/>')
        parts.append(text(x_of(tick / 100), bottom + 16, "middle", str(tick)))
    parts.append(f'<path d="M{x_of(float(rows[0]["CIDEr"]))} 8V{bottom}" stroke="#555" stroke-dasharray="4"/>')
    for place, row in enumerate(rows, start=1):
        y = ROW_HEIGHT * place
        score, left, right = (float(row[key]) for key in ("CIDEr", "CIDEr_low", "CIDEr_high"))
        parts.append(text(LABEL_WIDTH - 10, y + 4, "end", row["label"]))
        parts.append(f'<path d="M{x_of(left)} {y}H{x_of(right)}" stroke="#0072b2" stroke-width="2"/>')
        parts.append(f'<circle cx="{x_of(score)}" cy="{y}" r="4" fill="#0072b2"/>')
        parts.append(text(LABEL_WIDTH + PLOT_WIDTH + 44, y + 4, "end", f"{100 * score:.1f}"))
    parts.append(text(LABEL_WIDTH + PLOT_WIDTH / 2, bottom + 36, "middle", f"CIDEr-D × 100 on {rows[0]['target']}"))
    size = f'width="{LABEL_WIDTH + PLOT_WIDTH + 56}" height="{bottom + 46}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    return "\n".join([opening, *parts, "</svg>"])


if __name__ == "__main__":
    with open(sys.argv[1], newline="", encoding="utf-8") as file:
        print(figure(list(csv.DictReader(file))))
