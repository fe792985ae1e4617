"""Each field's possible values in a document, with how good a claim each has."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from enum import IntEnum
from typing import NamedTuple

from jaxlink.document.form import Entity, Form, Id
from jaxlink.document.pairs import in_reading_order
from jaxlink.inference.fields import amounts, currencies, dates, issuers, keys, patterns
from jaxlink.inference.fields.keys import IGNORED, Fit, Match, Matcher
from jaxlink.inference.fields.schema import Field
from jaxlink.inference.fields.sightings import Place, Sighting, first_line, without_address
from jaxlink.inference.fields.values import Parsed, Parser, plain

_LEAST_ISSUER = 0.02
_ORDERS = ("dmy", "mdy")
_SHORT_KEY = 9
"""Letters. With one of them wrong, a shorter key may well be another word."""
_LONGEST_DATE_LINE = 60
_LEADING_WORDS = re.compile(r"[^\W\d]{4}[ :]+(?:[^\W\d]{1,3} )?$")
_TIME = re.compile(r"\d:\d\d")
NOT_STATED = re.compile(r"[\s\-–—_./*]*|n/?a|none", re.IGNORECASE)


class Tier(IntEnum):
    KEYED = 0
    UNKEYED = 1
    """The issuer, a date that stands alone, or the currency of the amounts."""
    INDIRECT = 2
    """Under a key that heads the line items, or under a short one with a slip in it."""
    DOUBTFUL = 3
    """Under a key that the schema does not have. A person should look."""


class Candidate(NamedTuple):
    claim: tuple[Tier, int, int]
    """The lower the better: the tier, the key's rank, and how directly the key leads to the value."""
    seen: Sighting
    parsed: Parsed


class Search:
    def __init__(self, pages: Sequence[Form], fields: Mapping[str, Field], matcher: Matcher, parser: Parser) -> None:
        self._pages, self._fields, self._matcher, self._parser = pages, fields, matcher, parser
        self._angles = {page.page: page.angle for page in pages}

    def candidates(self, seen: Sequence[Sighting], items: Container[tuple[int, Id]]) -> dict[str, list[Candidate]]:
        """In the document's order. `items` has the page and id of every entity that is part of a line item."""
        found: dict[str, list[Candidate]] = {name: [] for name in self._fields}
        listed: dict[tuple[str, str], list[Candidate]] = defaultdict(list)
        for one in seen:
            is_item = (one.page, one.entities[0].id) in items
            for name, match in self.matches(one).items():
                if name != IGNORED and (candidate := self._keyed(one, match, self._fields[name], is_item)):
                    (listed[name, one.key] if one.place is Place.LIST else found[name]).append(candidate)
        for (name, _), column in listed.items():
            found[name] += _of_a_column(column, self._fields[name])
        for name, field in self._fields.items():
            found[name] += self._issuers(field, seen) if field.issuer else ()
            found[name] += self._dates(field, seen) if field.unkeyed and field.type == "date" else ()
            found[name] += self._currencies(field, seen, found) if field.unkeyed and field.type == "currency" else ()
        return found

    def needed_order(self, seen: Sequence[Sighting]) -> str | None:
        """The only order of day and month in which no date comes before the one that it must be `after`."""
        readings: dict[str, dict[str, date]] = defaultdict(dict)
        for one in (one for one in seen if one.place in (Place.PAIR, Place.ONLY_ROW)):
            for name in (name for name, match in self.matches(one).items() if match.fit is Fit.SAME):
                if name != IGNORED and self._fields[name].type == "date" and not readings[name]:
                    for found in self._parser.dates_in(plain(one.text))[:1]:
                        readings[name] = dict.fromkeys(_ORDERS, found.certain) if found.certain else found.readings
        ordered = [(readings[field.after], readings[name]) for name, field in self._fields.items() if field.after]
        possible = [o for o in _ORDERS if all(a.get(o, date.min) <= b.get(o, date.max) for a, b in ordered)]
        return possible[0] if len(possible) == 1 else None

    def matches(self, one: Sighting) -> dict[str, Match]:
        if one.place is Place.IN_TEXT:
            return self._matcher.exact(one.key)
        own = self._matcher.match(one.key)
        with_header = self._matcher.exact(f"{one.header} {one.key}") if one.header else {}
        # The header over a key may be the page's title, so it never takes a value from the field that the key names.
        named = {name for name, match in own.items() if name != IGNORED and match.fit is Fit.SAME}
        return with_header if with_header and named <= with_header.keys() else own

    def _keyed(self, one: Sighting, match: Match, field: Field, is_item: bool) -> Candidate | None:
        if (one.place is Place.LINES and field.type != "text") or (one.place is Place.LIST and is_item):
            return None
        doubtful = match.fit is Fit.CONTAINS or _is_any_number(one)
        if one.place is Place.IN_TEXT:
            one = one._replace(text=self._start_of(one, field))
        elif field.issuer:
            name = first_line(one.entities[0], self._angles[one.page])
            one = one._replace(text=name.text, entities=(name,))
        elif field.name:
            one = without_address(one, self._angles[one.page])
        if NOT_STATED.fullmatch(one.text) and (field.type != "text" or not any(map(str.isalpha, one.text))):
            return None
        parsed = self._parser.parse(one.text, field)
        if self._is_something_else(one, field, parsed) or (match.fit is Fit.CONTAINS and parsed.value is None):
            return None
        tier = Tier.DOUBTFUL if doubtful else Tier.KEYED
        if tier is Tier.KEYED and (is_item or (match.fit is Fit.SLIP and len(keys.squashed(one.key)) < _SHORT_KEY)):
            tier = Tier.INDIRECT
        detour = match.fit + len(Fit) * (one.place is Place.IN_TEXT) - (one.place is Place.COLUMN_TOTAL)
        return Candidate((tier, match.rank, detour), one, parsed)

    def _is_something_else(self, one: Sighting, field: Field, parsed: Parsed) -> bool:
        """A rate is no amount, and what follows a bare title may be the date and not the number."""
        if one.place is Place.IN_TEXT and parsed.value is None and not parsed.ambiguous:
            return True
        if field.type == "amount":
            return amounts.rate(plain(one.text)) is not None
        if field.type == "text" and field.pattern and not {"no", "#"} & set(keys.words(one.key)):
            return any(found.start == 0 for found in self._parser.dates_in(plain(one.text)))
        return False

    def _start_of(self, one: Sighting, field: Field) -> str:
        """The value that running text begins with, if any."""
        text = plain(one.text)
        if field.type == "date":
            return next((text[: found.end] for found in self._parser.dates_in(text) if found.start == 0), "")
        if field.type == "amount":
            return text if is_priced(text) else ""
        if field.pattern and not field.issuer:
            return one.text if patterns.part(field.pattern, one.text, at_start=True) else ""
        if not one.key.endswith((":", "：")):
            return ""
        name = first_line(one.entities[0], self._angles[one.page]).text if field.issuer else ""
        return name.partition(one.key)[2].strip() or one.text

    def _issuers(self, field: Field, seen: Sequence[Sighting]) -> Iterator[Candidate]:
        """A name under an ignored key, such as the customer's, is doubtful. A key, such as `Invoice`, is no name."""
        ignored = (one for one in seen if one.place is not Place.IN_TEXT and IGNORED in self._matcher.exact(one.key))
        keyed = {(one.page, entity.id): one.key for one in ignored for entity in one.entities}
        names = []
        for page in self._pages:
            for entity in (entity for entity in page.entities if entity.issuer >= _LEAST_ISSUER):
                name, key = first_line(entity, page.angle), keyed.get((page.page, entity.id), "")
                if self._parser.parse(name.text, field).value is not None and not self._matcher.exact(name.text):
                    names.append(Sighting(key, name.text, entity.issuer, page.page, (name,)))
        free = [name for name in names if not name.key]
        for one in (found := issuers.firms(free or names, self._pages)):
            claim = (Tier.UNKEYED if free else Tier.DOUBTFUL, int(one.score < found[0].score / 2), 0)
            yield Candidate(claim, one, self._parser.parse(one.text, field))

    def _dates(self, field: Field, seen: Sequence[Sighting]) -> Iterator[Candidate]:
        """Those that no key gives another meaning, as on a receipt. One in a sentence or under any key is doubtful."""
        cells = (
            (page.page, cell.entity) for page in self._pages for table in page.tables or () for cell in table.cells
        )
        tabled, taken, keyed = set(cells), set[tuple[int, Id]](), dict[tuple[int, Id], str]()
        for one in seen:
            names, places = self.matches(one), [(one.page, entity.id) for entity in one.entities]
            listed = one.place is Place.LIST and places[0] in tabled
            if listed or any(n == IGNORED or self._fields[n].type == "date" for n in names):
                taken.update(places if one.place is not Place.IN_TEXT or self._start_of(one, field) else ())
            elif one.place is not Place.IN_TEXT and not names:
                keyed |= dict.fromkeys(places, one.key)
        for page in self._pages:
            for entity in in_reading_order(page):
                text, place = plain(entity.text), (page.page, entity.id)
                for found in () if place in taken or text.isdecimal() else self._parser.dates_in(text):
                    tier = Tier.DOUBTFUL if place in keyed or _is_in_a_sentence(text, found) else Tier.UNKEYED
                    one = Sighting(keyed.get(place, ""), text[found.start : found.end], 1.0, page.page, (entity,))
                    yield Candidate((tier, len(field.contains), 0), one, self._parser.parse(one.text, field))

    def _currencies(
        self, field: Field, seen: Sequence[Sighting], found: Mapping[str, list[Candidate]]
    ) -> Iterator[Candidate]:
        """That of the amount fields, or else the one that the document's other values have."""
        priced = [one.seen for name, own in found.items() if self._fields[name].type == "amount" for one in own]
        for rank, group in enumerate((priced, [one for one in seen if one.place is not Place.IN_TEXT])):
            for one in group:
                text = plain(f"{one.key[: keys.LONGEST]} {one.text[: keys.LONGEST]}")
                if currencies.find(text) and amounts.readings(plain(one.text), money=True):
                    yield Candidate((Tier.UNKEYED, rank, 0), one._replace(score=1.0), self._parser.parse(text, field))


def is_priced(text: str) -> bool:
    """Whether it has cents or a currency, as a reference or a number of days has not."""
    return bool(re.search(r"[.,]\d\d(?!\d)", text) or currencies.find(text))


def _is_any_number(one: Sighting) -> bool:
    """Among other words, a bare `No.` may be a house's or a till's. A date may follow a document's."""
    if one.place is not Place.IN_TEXT or keys.words(one.key) not in (["no"], ["#"]):
        return False
    rest = plain(one.text).partition(" ")[2]
    followed = any(map(str.isalpha, rest)) and not dates.find(rest)
    return followed or not one.entities[0].text.lstrip().startswith(one.key)


def _is_in_a_sentence(text: str, found: dates.Found) -> bool:
    """Words before a date say what it is the date of, unless they are a place before a comma, or a till's."""
    if len(text) > _LONGEST_DATE_LINE:
        return True
    return bool(_LEADING_WORDS.search(text[: found.start])) and not _TIME.search(text)


def _of_a_column(column: list[Candidate], field: Field) -> list[Candidate]:
    """Several values under one key state a field if all that can be read are the same, or as amounts by their sum."""
    tier, *rest = column[0].claim
    priced = [one for one in column if field.type == "amount" and isinstance(one.parsed.value, Decimal)]
    if len(priced) > 1 and summed(priced[:-1]).parsed.value == priced[-1].parsed.value:
        return [priced[-1]]
    if len(priced) > 1:
        return [summed(priced)._replace(claim=(Tier.DOUBTFUL, rest[0], rest[1]))]
    readable = [one for one in column if one.parsed.value is not None or one.parsed.ambiguous]
    if len({one.parsed for one in readable}) == 1:
        return [readable[0]._replace(claim=(max(tier, Tier.INDIRECT), rest[0], rest[1]))]
    return []


def summed(parts: Sequence[Candidate]) -> Candidate:
    """Amounts as one."""
    first = parts[0].seen
    seen = first._replace(
        key=" + ".join(dict.fromkeys(part.seen.key for part in parts)),
        text=" + ".join(part.seen.text for part in parts),
        score=min(part.seen.score for part in parts),
        entities=tuple(entity for part in parts if part.seen.page == first.page for entity in part.seen.entities),
        place=Place.SUM,
    )
    return Candidate(parts[0].claim, seen, Parsed(sum(map(amount_of, parts), Decimal())))


def amount_of(one: Candidate) -> Decimal:
    assert isinstance(one.parsed.value, Decimal)
    return one.parsed.value


def confidence(entities: Sequence[Entity]) -> float:
    """That of the word which OCR was least sure of."""
    return min((word.confidence for e in entities for word in e.words if word.confidence is not None), default=1.0)
