"""Confusion matrices and curves as SVG, so that scoring needs no plotting library."""

import math
from collections.abc import Mapping, Sequence
from html import escape

from thingraph.evaluation.confusion import Confusion
from thingraph.writing.characters import terminal_text

_CELL = 38
_LETTER = 7
_LONGEST_NAME = 32
_PLOT_LEFT, _PLOT_TOP, _PLOT_WIDTH, _PLOT_HEIGHT = 60, 40, 440, 280
# Okabe and Ito's palette, which colour-blind readers can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")

Point = tuple[float, float]


def confusion_picture(confusion: Confusion, title: str) -> str:
    """A row for each labelled class, shaded by the share of it that each prediction took."""
    classes = confusion.classes
    names = [name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…" for name in classes]
    margin = _LETTER * max(map(len, names), default=0) + 16
    top = margin + 44
    parts = [_text(8, 38, "rows: labelled, columns: predicted", "start")]
    for row, (label, name) in enumerate(zip(classes, names, strict=True)):
        y = top + row * _CELL
        parts.append(_text(margin - 6, y + _CELL / 2, name, "end"))
        parts.append(_text(margin + (row + 0.5) * _CELL, top - 6, name, "start", turned=True))
        counts = [confusion.cells[label, prediction] for prediction in classes]
        for column, count in enumerate(counts):
            if count:
                x, shade = margin + column * _CELL, 0.05 + 0.6 * count / sum(counts)
                parts.append(
                    f'<rect x="{x}" y="{y}" width="{_CELL}" height="{_CELL}" '
                    f'fill="{_COLOURS[row != column]}" fill-opacity="{shade:.2f}"/>'
                )
                parts.append(_text(x + _CELL / 2, y + _CELL / 2, str(count)))
    side = len(classes) * _CELL
    parts.append(f'<rect x="{margin}" y="{top}" width="{side}" height="{side}" fill="none" stroke="#999"/>')
    return _picture(max(margin + side + 8, 320), top + side + 8, title, parts)


def curves_picture(
    series: Mapping[str, Sequence[Point]], title: str, x_label: str, y_label: str, *, log_x: bool = False
) -> str:
    """A line through each named series of (x, y). With `log_x`, the points' own x values are the ticks."""
    xs, ys = zip(*(point for points in series.values() for point in points), strict=True)
    x_ticks, y_ticks = sorted(set(xs)) if log_x else _ticks(xs), _ticks(ys)
    scale = math.log if log_x else float
    bottom, right = _PLOT_TOP + _PLOT_HEIGHT, _PLOT_LEFT + _PLOT_WIDTH

    def placed(x: float, y: float) -> Point:
        across = (scale(x) - scale(x_ticks[0])) / (scale(x_ticks[-1]) - scale(x_ticks[0]) or 1)
        up = (y - y_ticks[0]) / (y_ticks[-1] - y_ticks[0])
        return round(_PLOT_LEFT + _PLOT_WIDTH * across, 1), round(bottom - _PLOT_HEIGHT * up, 1)

    parts = [
        _text(_PLOT_LEFT + _PLOT_WIDTH / 2, bottom + 36, x_label),
        _text(14, _PLOT_TOP + _PLOT_HEIGHT / 2, y_label, turned=True),
    ]
    parts += [_text(placed(tick, 0)[0], bottom + 16, f"{tick:g}") for tick in x_ticks]
    for tick in y_ticks:
        y = placed(x_ticks[0], tick)[1]
        parts.append(f'<path d="M{_PLOT_LEFT} {y}H{right}" stroke="#ddd"/>')
        parts.append(_text(_PLOT_LEFT - 8, y, f"{tick:g}", "end"))
    for index, (name, points) in enumerate(series.items()):
        colour, key = _COLOURS[index % len(_COLOURS)], (right + 24, _PLOT_TOP + 20 * index)
        corners = [placed(*point) for point in points]
        line = " ".join(f"{x},{y}" for x, y in corners)
        parts.append(f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts += [f'<circle cx="{x}" cy="{y}" r="3" fill="{colour}"/>' for x, y in (*corners, key)]
        parts.append(_text(key[0] + 10, key[1], name, "start"))
    return _picture(right + 44 + _LETTER * max(map(len, series)), bottom + 52, title, parts)


def _ticks(values: Sequence[float]) -> list[float]:
    """About five round numbers that enclose the values."""
    low, high = min(values), max(values)
    rough = (high - low or 1) / 6
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    first = math.floor(low / step)
    return [index * step for index in range(first, max(math.ceil(high / step), first + 1) + 1)]


def _text(x: float, y: float, content: str, anchor: str = "middle", *, turned: bool = False) -> str:
    turn = f' transform="rotate(-90 {x:g} {y:g})"' if turned else ""
    words = escape(terminal_text(content))
    return f'<text x="{x:g}" y="{y:g}" dy=".35em" text-anchor="{anchor}"{turn}>{words}</text>'


def _picture(width: int, height: int, title: str, parts: Sequence[str]) -> str:
    width = max(width, (_LETTER + 1) * len(title))
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12" role="img">'
    )
    background = '<rect width="100%" height="100%" fill="white"/>'
    heading = f'<g font-weight="bold">{_text(8, 16, title, "start")}</g>'
    return "\n".join([opening, background, heading, *parts, "</svg>\n"])
