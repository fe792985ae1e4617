"""A schema's table: which of a document's tables it is, and their rows by its column names."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from jaxlink.document import tables
from jaxlink.document.form import Form, Id
from jaxlink.inference.fields import amounts, currencies
from jaxlink.inference.fields.candidates import NOT_STATED
from jaxlink.inference.fields.choosing import quoted
from jaxlink.inference.fields.keys import IGNORED, Fit, Matcher
from jaxlink.inference.fields.schema import Column
from jaxlink.inference.fields.sightings import is_total
from jaxlink.inference.fields.values import Parser, Value, plain

_WORD = re.compile(r"[^\W\d]{3,}|[\u0900-\u097f\u3040-\ud7af]{2,}")
_CARRIED = re.compile(
    r"(?:(?:balance|amount|total) )?(?:(?:carried|brought) (?:forward|over)|[bc]/f|übertrag|à reporter"
    r"|suma (?:y sigue|anterior)|(?:a )?riport(?:o|are)|a transportar|z przeniesienia|do przeniesienia)\W*",
    re.IGNORECASE,
)
"""A sum that is carried from page to page."""
_MOST_FAULTS = 5


class Whole(NamedTuple):
    """A table with the rows of all its pages."""

    headers: list[str]
    rows: list[list[str]]
    entities: list[set[tuple[int, Id]]]
    """The page and id of those in each row."""


class Items(NamedTuple):
    rows: list[dict[str, Value | None]]
    doubts: list[str]
    entities: set[tuple[int, Id]]


def whole_tables(pages: Sequence[Form], is_sum: Callable[[str], bool]) -> list[Whole]:
    """Without rows of totals, or of currencies alone. `is_sum` knows further keys of totals."""
    found, numbering = list[Whole](), tables.Numbering()
    for page in pages:
        numbers = numbering.of(page.source, page.name, page.page, tables.carried(page))
        cells = tables.Cells(page)
        for table, number in zip(page.tables or (), numbers, strict=True):
            if number == len(found):
                found.append(Whole(cells.columns(table), [], []))
            for row in cells.rows(table):
                texts = list(map(tables.text, row))
                first, *others = [text for text in texts if text] or [""]
                summed = is_total(first) or (len(others) == 1 and (is_sum(first) or _CARRIED.fullmatch(first)))
                if not summed and any(currencies.without(text).strip(" ()") for text in texts):
                    found[number].rows.append(texts)
                    found[number].entities.append({(page.page, entity.id) for cell in row for entity in cell})
    return [whole for whole in found if whole.rows]


def items(wholes: Sequence[Whole], columns: Mapping[str, Column], matcher: Matcher, parser: Parser) -> Items:
    rows, faults, entities = list[dict[str, Value | None]](), defaultdict[str, list[str]](list), set[tuple[int, Id]]()
    for whole, places in _fitting(wholes, columns, matcher):
        entities.update(*whole.entities)
        for texts in whole.rows:
            rows.append(dict.fromkeys(columns))
            for name, column in columns.items():
                text = texts[places[name]] if name in places else ""
                if text and (column.type == "text" or not NOT_STATED.fullmatch(text)):
                    rows[-1][name], fault, _ = parser.parse(text, column)
                    faults[name] += [f"row {len(rows)}: {quoted(text)} {fault}"] if fault else []
                elif column.required:
                    faults[name].append(f"row {len(rows)}: is required, and missing")
    if not rows:
        faults.update({name: ["is required, and missing"] for name, column in columns.items() if column.required})
    return Items(rows, [f"{name}: {_listed(own)}" for name, own in faults.items() if own], entities)


def _listed(faults: Sequence[str]) -> str:
    more = len(faults) - _MOST_FAULTS
    return "; ".join(faults[:_MOST_FAULTS]) + (f"; and {more:,} more" if more > 0 else "")


def _fitting(
    wholes: Sequence[Whole], columns: Mapping[str, Column], matcher: Matcher
) -> list[tuple[Whole, dict[str, int]]]:
    """The tables with keys for two columns and for all that are `unkeyed`. If there is none, the nearest to that."""
    needed = {name for name, column in columns.items() if column.unkeyed}
    keyed = [_keyed(whole, columns, matcher) for whole in wholes]
    enough = min(2, len(columns))
    fitting = [
        (whole, places)
        for whole, places in zip(wholes, keyed, strict=True)
        if len(places) >= enough and needed <= places.keys()
    ]
    if fitting:
        most = max(len(places) for _, places in fitting)
        return [(whole, places) for whole, places in fitting if needed or 2 * len(places) > most]
    completed = [
        ((len(own), len(whole.rows)), whole, places)
        for whole, own in zip(wholes, keyed, strict=True)
        if needed <= (places := _completed(whole, own, columns, matcher)).keys() and places
    ]
    best = max(completed, key=lambda found: found[0], default=None)
    return [(whole, places) for _, whole, places in completed if best and whole.headers == best[1].headers]


def _keyed(whole: Whole, columns: Mapping[str, Column], matcher: Matcher) -> dict[str, int]:
    """Each name's column. The best keys choose first, and of two that are as good, the later one."""
    claims = [
        (match.fit is Fit.CONTAINS, match.rank, match.fit, -place, place, name)
        for place, header in enumerate(whole.headers)
        for name, match in matcher.match(header).items()
        if name != IGNORED and not _holds_others(whole, place, columns[name])
    ]
    places: dict[str, int] = {}
    for *_, place, name in sorted(claims):
        if name not in places and place not in places.values():
            places[name] = place
    return places


def _completed(
    whole: Whole, keyed: Mapping[str, int], columns: Mapping[str, Column], matcher: Matcher
) -> dict[str, int]:
    """An `unkeyed` text is the column with the most words, and an amount the last one of amounts."""
    places = dict(keyed)
    cells = {place: [row[place] for row in whole.rows if row[place]] for place in range(len(whole.headers))}
    free = [place for place in cells if cells[place] and IGNORED not in matcher.exact(whole.headers[place])]
    for name, column in columns.items():
        if name in places or not column.unkeyed:
            continue
        if column.type == "text":
            words = {place: sum(len(_WORD.findall(text)) for text in cells[place]) for place in free}
            fitting = sorted(
                (p for p in free if p not in places.values() and words[p] >= len(cells[p])), key=words.__getitem__
            )
        else:
            # A `Price` with no column after it is the line's amount.
            taken = {place for other, place in places.items() if columns[other].type != column.type}
            fitting = [
                place for place in free if place not in taken and _are_numbers(cells[place], column.type == "amount")
            ]
        if fitting:
            places = {other: place for other, place in places.items() if place != fitting[-1]} | {name: fitting[-1]}
    return places


def _holds_others(whole: Whole, place: int, column: Column) -> bool:
    """`Units` may head quantities or their units, and `Goods` their names or their value."""
    texts = [row[place] for row in whole.rows if row[place]]
    if column.type in ("amount", "number"):
        return any(map(str.isalpha, "".join(texts))) and not any(map(str.isdecimal, "".join(texts)))
    return column.type == "text" and column.unkeyed and _are_numbers(texts, money=True)


def _are_numbers(texts: Sequence[str], money: bool) -> bool:
    return 2 * sum(bool(amounts.readings(plain(text), money)) for text in texts) > len(texts)
