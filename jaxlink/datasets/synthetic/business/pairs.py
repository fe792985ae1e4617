"""The ways in which business papers set keys and values. Each takes fields and an area, and gives the bottom."""

from itertools import accumulate, pairwise

from jaxlink.datasets.synthetic.business.paper import Area, Look, Paper
from jaxlink.datasets.synthetic.business.terms import Field

_LIST_LINES = {"": 14, "grid": 2, "frame": 1.2, "rows": 1.5, "values": 1, "boxes": 0.8}
_CELL_LINES = {"": 5, "grid": 4, "cells": 2.5, "keys": 1.5, "band": 1.5, "frame": 0.7}


def any_layout(paper: Paper, fields: list[Field], area: Area) -> float:
    layouts = listed, running, stacked, abreast, inline
    shares = (2, 1, 5, 4, 1) if area.width > 34 else (11, 4.5, 3, 0, 0.3)
    return paper.chance.choices(layouts, shares)[0](paper, fields, area, paper.look())


def listed(
    paper: Paper, fields: list[Field], area: Area, look: Look, lines: str | None = None, amounts: bool = False
) -> float:
    """A column of keys beside a column of values."""
    chance = paper.chance
    lines = chance.choices(list(_LIST_LINES), list(_LIST_LINES.values()))[0] if lines is None else lines
    pad = 0.35 if lines else 0
    keys = min(max(paper.length(look.keyed(field.key), look.key) for field in fields), 0.62 * area.width)
    values = max(paper.length(field.value, look.value) for field in fields)
    gap = chance.choice((0.45, 0.8, chance.uniform(1, 3), chance.uniform(1, 3), chance.uniform(3, 12))) + pad
    values = min(values + chance.choice((0, 0, 2)), area.width - keys - 0.45 - 3 * pad)
    spread = 30 * (1 + amounts) * paper.often(0.4 if amounts else 0.15)
    area = area.narrowed(max(keys + gap + values + 2 * pad, spread))
    key_side, value_side = paper.often(0.45 if amounts else 0.25), paper.often(0.93 if amounts else 0.1 + area.side / 3)
    left, right = area.x, area.x + area.width
    key, value = Area(left + pad, 0, keys, key_side), Area(right - pad - values, 0, values, value_side)
    middle = value.x - min(0.6, (value.x - key.x - keys) / 2)
    colons_apart = bool(look.colon) and not (lines or key_side) and value.x - key.x - keys > 1.2 and paper.often(0.35)
    colon = chance.choice((value.x - 0.9, chance.uniform(key.x + keys + 0.3, value.x - 0.9)))
    air, edges = max(look.air, pad), [area.y]
    for field in fields:
        y = edges[-1] + air / 2
        if colons_apart and field.key:
            bottom = _with_colon_apart(paper, field, look, (key.at(y), value.at(y)), colon)
        else:
            bottom = paper.pair(field, look, key.at(y), value.at(y))
        edges.append(bottom + air / 2)
    _rule_list(paper, lines, (left, middle, right), edges)
    if paper.often(0.3 if lines else 0.08):
        start, end = chance.choice(((left, middle), (left, right), (middle, right)))
        paper.sheet.shade((start - 0.2, edges[chance.choice((0, -2))], end + 0.2, edges[-1]))
    elif amounts and not lines and paper.often(0.4):
        paper.sheet.rule(chance.choice((left, middle)), edges[-2], right, edges[-2])
    return edges[-1]


def abreast(paper: Paper, fields: list[Field], area: Area, look: Look) -> float:
    """Lists side by side."""
    count = min(len(fields), max(2, int(area.width / paper.chance.uniform(19, 30))))
    width, lines = area.width / count, paper.chance.choice(("", "", "", "", "grid", "values", None))
    if lines is None:
        ends = [
            running(paper, fields[n::count], Area(area.x + n * width, area.y, width - 1), look) for n in range(count)
        ]
    else:
        areas = [Area(area.x + n * width, area.y, width - 1) for n in range(count)]
        ends = [listed(paper, fields[n::count], place, look, lines) for n, place in enumerate(areas)]
    return max(ends)


def running(paper: Paper, fields: list[Field], area: Area, look: Look) -> float:
    """A line for each pair, whose value follows its key at once."""
    y, gap = area.y, _space(paper, look)
    for field in fields:
        y = in_line(paper, [field], area.at(y), look, gap) + look.air
    return y - look.air


def inline(paper: Paper, fields: list[Field], area: Area, look: Look) -> float:
    """Pairs that run on in a line, with or without a mark between them."""
    mark = paper.chance.choice(("", "", "", "|", "|", "·", "•", "-", "–", "/", ","))
    apart = paper.chance.uniform(0.3, 0.7) if mark else paper.chance.choice((0.35, 0.7, 1.2, 2, 4))
    y, gap, used = area.y, _space(paper, look), 0.0
    line: list[Field] = []
    for field in fields:
        field = field._replace(value=field.value.replace("\n", ", "))
        length = sum(_lengths(paper, field, look, gap)) + 2 * apart + paper.length(mark, look.value)
        if line and used + length > area.width:
            y, line, used = in_line(paper, line, area.at(y), look, gap, mark, apart) + look.air, [], 0
        line, used = [*line, field], used + length
    return in_line(paper, line, area.at(y), look, gap, mark, apart)


def stacked(paper: Paper, fields: list[Field], area: Area, look: Look, lines: str | None = None) -> float:
    """Keys above their values, in one or more rows, as plain text or in cells."""
    chance = paper.chance
    lines = chance.choices(list(_CELL_LINES), list(_CELL_LINES.values()))[0] if lines is None else lines
    look = look._replace(colon="") if paper.often(0.55) else look
    most = max(1, int(area.width / chance.uniform(6.5, 13)))
    count = 1 if area.width < 34 and not lines and paper.often(0.5) else min(len(fields), most)
    area = area.narrowed(count * chance.uniform(10, 30))
    side = chance.choice((0, 0, 0.5, 0.5, area.side) if lines else (0, 0, 0, 0.5, area.side))
    value_side = chance.choice((0.5, 1)) if lines in ("grid", "cells") and paper.often(0.2) else side
    shaded, even = paper.often(0.45 if lines in ("grid", "band", "frame") else 0.12), paper.often(0.5)
    pad = chance.choice((0.15, 0.3, 0.5)) if lines or shaded else paper.spacing / 2
    between, y = 0 if lines in ("grid", "cells") and paper.often(0.8) else chance.uniform(0.4, 1.4), area.y
    for start in range(0, len(fields), count):
        row = fields[start : start + count]
        needs = [max(paper.length(look.keyed(f.key), look.key), paper.length(f.value, look.value), 4) for f in row]
        weights = [1.0] * (len(row) if lines else count) if even else [min(need, 16) + 1.5 for need in needs]
        edges = [area.x + area.width * edge / sum(weights) for edge in accumulate(weights, initial=0)]
        places = [Area(left + 0.35, y + pad, right - left - 0.7, side) for left, right in pairwise(edges)]
        keys, middle = [], y
        for field, place in zip(row, places, strict=False):
            middle = max(middle, paper.put(look.keyed(field.key), "question", place, look.key) + pad)
            keys.append(paper.last)
        cells = zip(keys, row, (place._replace(side=value_side) for place in places), strict=False)
        bottom = max(middle + 1, *(paper.answer(k, f.value, p.at(middle + pad), look.value) for k, f, p in cells)) + pad
        _rule_cells(paper, lines, edges, (y, middle, bottom))
        if shaded:
            paper.sheet.shade((edges[0], y, edges[-1], middle if paper.often(0.75) else bottom))
        y = bottom + between
    return y - between


def _space(paper: Paper, look: Look) -> float:
    touching = 0.0 if look.colon and paper.often(0.3) else 0.3
    return look.value.size * paper.chance.choice((0.3, 0.3, 0.3, 0.3, 0.6, 1, touching)) * (1 + paper.sheet.monospaced)


def _lengths(paper: Paper, field: Field, look: Look, gap: float) -> tuple[float, float]:
    """Of a key with the gap after it, and of its value."""
    key = paper.length(look.keyed(field.key), look.key) + gap if field.key else 0
    return key, paper.length(field.value, look.value)


def in_line(
    paper: Paper, fields: list[Field], area: Area, look: Look, gap: float, mark: str = "", apart: float = 0
) -> float:
    """Pairs in one line, with `gap` after each key. Only a lone pair may be longer than the area, and wraps."""
    lengths = [_lengths(paper, field, look, gap) for field in fields]
    marked = paper.length(mark, look.value)
    before = apart if mark not in ("", ",") else 0
    total = sum(map(sum, lengths)) + (len(fields) - 1) * (before + marked + apart)
    area = area.narrowed(total + 0.01)
    x, bottom = area.x, area.y
    for index, (field, (key, value)) in enumerate(zip(fields, lengths, strict=True)):
        if index:
            paper.put(mark, "other", Area(x + before, area.y, marked), look.value)
            x += before + marked + apart
        key = min(key, 0.65 * area.width) if total > area.width else key
        level = area.y + 0.8 * (look.value.size - look.key.size)
        places = Area(x, level, key - gap + 0.01), Area(x + key, area.y, min(value, area.width - key) + 0.01)
        bottom, x = max(bottom, paper.pair(field, look, *places)), x + key + value
    return bottom


def _with_colon_apart(paper: Paper, field: Field, look: Look, places: tuple[Area, Area], x: float) -> float:
    key, value = places
    bottom = paper.put(look.case(field.key).rstrip(" :"), "question", key, look.key)
    paper.put(":", "question", Area(x, bottom - look.key.size, 0.8), look.key)
    return max(bottom, paper.answer(paper.sheet.join_last(), field.value, value, look.value))


def _rule_list(paper: Paper, lines: str, across: tuple[float, float, float], edges: list[float]) -> None:
    sheet, (left, middle, right) = paper.sheet, across
    if lines in ("grid", "frame", "boxes"):
        sheet.frame((middle if lines == "boxes" else left, edges[0], right, edges[-1]))
    if lines == "grid":
        sheet.rule(middle, edges[0], middle, edges[-1])
    if lines not in ("", "frame"):
        for y in edges[1 : -1 if lines in ("grid", "boxes") else None]:
            sheet.rule(middle if lines in ("values", "boxes") else left, y, right, y)


def _rule_cells(paper: Paper, lines: str, edges: list[float], down: tuple[float, float, float]) -> None:
    sheet, (top, middle, bottom) = paper.sheet, down
    if lines in ("grid", "cells", "frame"):
        sheet.frame((edges[0], top, edges[-1], bottom))
    for x in edges[1:-1] if lines in ("grid", "cells") else ():
        sheet.rule(x, top, x, bottom)
    for y in {"grid": (middle,), "keys": (middle,), "band": (top, bottom)}.get(lines, ()):
        sheet.rule(edges[0], y, edges[-1], y)
