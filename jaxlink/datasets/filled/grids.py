"""Fields that belong together: the parts of one value, columns, and columns side by side."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from jaxlink.datasets.filled.fields import Field
from jaxlink.datasets.filled.neighbours import Neighbours
from jaxlink.datasets.filled.phrases import Phrase
from jaxlink.datasets.filled.space import centre, height, level, nearest, touching, width
from jaxlink.document import geometry

Column = list[Field]


class Grid(NamedTuple):
    columns: list[Column]
    headers: list[Phrase | None]
    labels: list[Phrase | None]
    """What stands before each row."""
    plain: bool
    """Whether these are all of a table."""


def joined(parts: Sequence[Field]) -> Field:
    tips = dict.fromkeys(part.tip for part in parts)
    whole = parts[0]._replace(box=geometry.hull(part.box for part in parts), tip=" ".join(tips), parts=tuple(parts))
    return whole if len(parts) > 1 else parts[0]


def join_along_lines(fields: Sequence[Field], page: Neighbours) -> list[Field]:
    """With the parts of a date, a number or a name as one field."""
    found: list[list[Field]] = []
    for line in geometry.lines([field.box for field in fields]):
        for place, index in enumerate(line):
            if not (place and _is_next_part(found[-1][-1], fields[index], page)):
                found.append([])
            found[-1].append(fields[index])
    return [joined(parts) for parts in found]


def _is_next_part(before: Field, field: Field, page: Neighbours) -> bool:
    (_, top, start, bottom), end, size = before.box, field.box[0], page.size
    if (
        not -3 < end - start < 2.5 * size
        or abs(level(before.box) - level(field.box)) > 3
        or abs(height(before.box) - height(field.box)) > 4
    ):
        return False
    between = page.within((start + 1, top, end - 1, bottom))
    near = page.within((end, top - 1.3 * size, field.box[2], bottom + size))
    if any(not own.is_sign or own.text == "$" for own in between) or any(
        own.is_wording and end - size < own.box[0] and level(own.runs[-1].box) < top for own in near
    ):
        return False
    dashed = any(own.text in "-–—/" for own in between)
    short = all(0 < own.length <= 4 for own in (before, field))
    return dashed or (
        (short or (before.comb and field.comb)) and not page.space.ruled_down(start - 2, end + 2, top - 4)
    )


def columns(fields: Sequence[Field], page: Neighbours) -> list[Column]:
    """Every field, in stacks of equal width with no wording between."""
    fields = sorted(fields, key=lambda field: field.box[1])
    boxes = geometry.as_array(field.box for field in fields)
    found, ends = list[Column](), dict[int, Column]()
    for index, field in enumerate(fields):
        left, top, right, _ = field.box
        gaps = top - boxes[:, 3]
        above = nearest(
            gaps, (abs(boxes[:, [0, 2]] - (left, right)).max(axis=1) < 4) & (gaps > -4) & (gaps < 4 * page.size)
        )
        if above in ends and _is_next_row(fields[above], field, page):
            ends[index] = ends.pop(above)
        else:
            ends[index] = []
            found.append(ends[index])
        ends[index].append(field)
    return found


def _is_next_row(above: Field, field: Field, page: Neighbours) -> bool:
    left, _, right, _ = field.box
    if any(own.is_wording for own in page.within((left + 2, above.box[3], right - 2, level(field.box)))):
        return False
    labelled = [
        any(own.score > 3.5 or "total" in own.phrase.text.lower()[:16] for own in page.left(row.box))
        for row in (above, field)
    ]
    return labelled[0] or not labelled[1]


def grids(stacks: Sequence[Column], page: Neighbours) -> list[Grid]:
    found: list[list[Column]] = []
    for column in sorted((own for own in stacks if len(own) > 1), key=lambda own: own[0].box[0]):
        beside = next((own for own in found if _is_next_column(own[-1], column, page)), None)
        if beside is None:
            found.append([column])
        else:
            beside.append(column)
    return [_grid(own, page) for own in found if len(own) > 1]


def _is_next_column(before: Column, column: Column, page: Neighbours) -> bool:
    if not any(abs(a.box[3] - b.box[3]) < 4 for a in before[:3] for b in column[:3]):
        return False
    between = page.within(
        (
            before[0].box[2] + 2,
            max(before[0].box[1], column[0].box[1]),
            column[0].box[0] - 2,
            min(before[-1].box[3], column[-1].box[3]),
        )
    )
    return not any(own.is_wording and page.space.tick_before(own.runs[0].box) is None for own in between)


def header(column: Column, page: Neighbours) -> Phrase | None:
    """The one phrase that stands over a column and no further."""
    left, _, right, _ = column[0].box
    found = [own.phrase for own in page.above(column[0].box)]
    slack = max(1.5 * page.size, 0.15 * width(column[0].box))
    fits = len(found) == 1 and found[0].box[0] > left - slack and found[0].box[2] < right + slack
    if not fits or found[0].is_heading or page.space.tick_before(found[0].runs[0].box) is not None:
        return None
    # Text right above it in its cell may be the header, and this a remark.
    top, middle = found[0].box[1], centre(found[0].box)
    more = [
        own
        for own in page.within((left + 2, top - 0.9 * page.size, right - 2, top))
        if own.is_wording and own.box[0] > left - slack and own.box[2] < right + slack
    ]
    return None if more and not page.space.ruled_across(middle, top - 0.6 * page.size, middle, top + 2) else found[0]


def _row_label(field: Field, page: Neighbours) -> Phrase | None:
    for phrase, _, score in page.left(field.box):
        first, last = phrase.runs[0], phrase.runs[-1]
        in_row = level(last.box) < field.box[3] and (
            first.numbered or level(first.box) > field.box[1] - 2.5 * page.size
        )
        if score > 1.6 and in_row and page.space.tick_before(first.box) is None:
            return phrase
    return None


def _grid(own: list[Column], page: Neighbours) -> Grid:
    headers = [header(column, page) for column in own]
    headers = [phrase if headers.count(phrase) == 1 else None for phrase in headers]
    labels = [_row_label(field, page) for field in own[0]]
    labelled = sum(map(bool, labels))
    if labelled < 0.6 * len(labels):  # They are of groups of rows, or belong to something else.
        labels = [None for _ in labels]
    left, top, right, bottom = geometry.hull(field.box for column in own for field in column)
    even = len({len(column) for column in own}) == 1 and np.ptp([[f.box[3] for f in c] for c in own], axis=0).max() < 4
    reach = 3 * page.size
    alone = touching(page.space.fields, (left - reach, top + 3, right + reach, bottom - 3)).sum() == sum(
        len(f.parts) or 1 for c in own for f in c
    )
    return Grid(own, headers, labels, bool(even and alone and all(headers) and labelled in (0, len(labels))))
