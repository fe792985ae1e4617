"""All that follows from a blank page, before any value is made up: its keys, its tables, and the roles of its print."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from jaxlink.datasets.filled import grids, keys, phrases
from jaxlink.datasets.filled.blanks import Blank
from jaxlink.datasets.filled.choices import Choice, choices
from jaxlink.datasets.filled.fields import Field
from jaxlink.datasets.filled.grids import Column, Grid
from jaxlink.datasets.filled.neighbours import Candidate, Neighbours
from jaxlink.datasets.filled.phrases import Phrase
from jaxlink.datasets.filled.space import Space, height, width
from jaxlink.document import geometry

Keys = dict[Field, tuple[Phrase, ...]]

_LEAST_PROSE = 12
"""Words."""
_ASKS_MORE = re.compile(r"^other|specify|explain|describe|:$", re.IGNORECASE)
"""An option that has a text field as well."""
_PRINTED_VALUE = re.compile(r"(:|No\.) \d")
_PAGE_NUMBER = re.compile(r"page \d+( of \d+)?", re.IGNORECASE)


class Plan(NamedTuple):
    blank: Blank
    page: Neighbours
    keys: Keys
    """Every field, with none where its key is not known. A table's cell may have two."""
    labels: dict[Phrase, str | None]
    choices: list[Choice]
    grids: list[Grid]


def plan(blank: Blank) -> Plan:
    ticks = _distinct([field for field in blank.fields if field.tick])
    texts = _distinct([field for field in blank.fields if not field.tick])
    space = Space([field.box for field in texts], [field.box for field in ticks], blank.form.graphics)
    page = Neighbours(phrases.group(blank.form.words, space), space).with_whole_captions()
    options = keys.match({tick: page.options(tick.box) for tick in ticks})
    stacks = grids.columns(grids.join_along_lines(texts, page), page)
    found = [grid for grid in grids.grids(stacks, page) if any(grid.headers)]
    known = {field: own for grid in found for field, own in _cells(grid)}
    taken = {phrase for own in known.values() for phrase in own}
    known |= _single(
        [column for column in stacks if column[0] not in known], taken, {own.phrase for own in options.values()}, page
    )
    known |= _options(ticks, options, page)
    questions = {phrase for own in known.values() for phrase in own}
    asked = choices(ticks, options, questions, page)
    doubtful = {
        own.phrase
        for field, own_keys in known.items()
        if not own_keys
        for own in (*page.around(field.box), *page.options(field.box))
    }
    foot = max(
        0.9 * max((own.box[3] for own in page.phrases), default=0),
        *(field.box[3] - page.size for field in blank.fields),
    )
    labels = {phrase: None if phrase in doubtful else _role(phrase, page, foot) for phrase in page.phrases}
    labels |= {choice.question: "header" for choice in asked if choice.question} | dict.fromkeys(questions, "question")
    return Plan(blank, page, known, labels, asked, found)


def _options(ticks: list[Field], found: Mapping[Field, Candidate], page: Neighbours) -> Keys:
    """Boxes with no text beside them may stand in a column under its header."""
    known: Keys = {tick: (found[tick].phrase,) if tick in found else () for tick in ticks}
    for column in grids.columns([tick for tick in ticks if tick not in found or found[tick].side == "above"], page):
        left, top, right, bottom = column[0].box
        cell = column[0]._replace(box=(left - 2 * page.size, top, right + 2 * page.size, bottom))
        header = found[column[0]].phrase if column[0] in found else grids.header([cell], page)
        if header and len(column) > 1:
            known |= dict.fromkeys(column, (header,))
    return known


def _distinct(fields: list[Field]) -> list[Field]:
    """Without those that lie on an earlier one, since their values would be written over each other."""
    boxes = geometry.as_array(field.box for field in fields)
    areas = (boxes[:, 2:] - boxes[:, :2]).prod(axis=1)
    return [
        f
        for n, f in enumerate(fields)
        if not (geometry.shared_area(boxes[n], boxes[:n]) > 0.5 * areas[:n].clip(max=areas[n])).any()
    ]


def _cells(grid: Grid) -> Iterator[tuple[Field, tuple[Phrase, ...]]]:
    for column, header in zip(grid.columns, grid.headers, strict=True):
        for field in column:
            row = (
                label
                for first, label in zip(grid.columns[0], grid.labels, strict=True)
                if abs(first.box[3] - field.box[3]) < 4
            )
            yield field, tuple(filter(None, (header, *row))) if header else ()


def _single(stacks: Sequence[Column], taken: Collection[Phrase], options: Collection[Phrase], page: Neighbours) -> Keys:
    """The keys of the fields that are in no table."""
    candidates = {
        field: [
            own._replace(score=own.score - 1.2 * (own.phrase in options and not _ASKS_MORE.search(own.phrase.text)))
            for own in page.around(field.box)
            if own.phrase not in taken
        ]
        for column in stacks
        for field in column
    }
    found, known = keys.match(candidates), Keys()
    for column in stacks:
        known |= _stacked(column, found, candidates, page)
    return known


def _stacked(
    column: Column, found: Mapping[Field, Candidate], candidates: Mapping[Field, list[Candidate]], page: Neighbours
) -> Keys:
    """The key of a column's first field may be that of all: as the lines of one value, or as a list."""
    first, *rest = column
    known: Keys = {field: (found[field].phrase,) if field in found else () for field in column}
    if not rest or first not in found:
        return known
    if any(candidates[field] for field in rest):
        labelled = all(field in found and found[field].side == "left" for field in rest[:3])
        own = tuple(c.phrase for c in candidates[first] if c.side == "left" and c.score > 2.1)
        if labelled and own and len(rest) > 1 and found[first].side == "above" and grids.header(column, page):
            return {field: (found[first].phrase, *(own if field is first else known[field])) for field in column}
        return known
    left, _, _, bottom = geometry.hull(field.box for field in column)
    numbered = page.within((left - 2 * page.size, first.box[3], left + page.size, bottom))
    lines = width(first.box) > 14 * page.size and height(first.box) < 2.5 * page.size
    if lines and not (numbered or any(field.parts or field.comb for field in column)):
        return {grids.joined(column): known[first]}
    return dict.fromkeys(column, known[first]) if found[first].side == "above" else known


def _role(phrase: Phrase, page: Neighbours, foot: float) -> str | None:
    """Of print that is no field's key. A short text may still be a key or a value, such as the form's own number."""
    words = len(phrase.tokens)
    if phrase.is_sign or (phrase.is_number and not phrase.is_figure) or (phrase.is_hint and not phrase.text.istitle()):
        return "other"
    if words < 20 and _PRINTED_VALUE.search(phrase.text):
        return None
    at_foot = phrase.box[1] > foot
    if _PAGE_NUMBER.fullmatch(phrase.text) or (at_foot and words > 3 and not any(map(str.isdigit, phrase.text))):
        return "other"
    bold = all(token.word.bold for token in phrase.tokens[:2])
    large = bold and words < 20 and phrase.size > 1.12 * page.size and phrase.text[0].isalnum()
    if phrase.is_wording and (large or (phrase.is_heading and (bold or words < 12) and words < 32)):
        return "header" if phrase.text[-1] not in ":?" and not phrase.text.startswith("Form") else None
    asks = "?" in phrase.text or phrase.text[-1] == ":" or phrase.leads
    if phrase.runs[0].numbered and phrase.text[0].isdigit():  # An item may head the fields under it.
        return None
    if words >= _LEAST_PROSE and not asks:
        return "other"
    sentence = words > 4 and phrase.text[-1] == "." and ":" not in phrase.text
    return "other" if sentence and not asks else None
