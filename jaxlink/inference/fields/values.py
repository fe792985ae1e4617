"""From a text to its typed value. Where it can be read in two ways, the rest of the document or the locale decides."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from jaxlink.document import ticks
from jaxlink.inference.fields import amounts, currencies, dates, patterns
from jaxlink.inference.fields.schema import Column

Value = str | bool | Decimal | date

_YES = {"yes", "y", "x", "true", "ja", "oui", "si", "sí", "sì", "sim", "tak", "да", "نعم", "हाँ", "是", "はい", "예"}
_NO = {"no", "n", "false", "nein", "non", "não", "nee", "nie", "нет", "لا", "नहीं", "否", "いいえ", "아니오"}
_EAST_ASIAN = re.compile("[\u3040-\ud7af¥₩]")
_DIRECTIONS = re.compile("[\u200e\u200f\u061c]")
_RAISED = re.compile(r"(?<=\d)(?=[¹²³⁰-⁹¼-¾⅐-⅞])")
"""A footnote's number or a fraction would otherwise become further digits."""
_CLOSING_DASH = re.compile(r"^(\D*[\d,]+ ?[円元원]?) ?[-−–—―ー]$")
"""In East Asia, it keeps anyone from adding a digit, and is no minus."""
_START_OF_A_PERIOD = re.compile(r"(?<![\w/.-])\d\d?(?:\.|st|nd|rd|th)? ?(?:[-–]|to|bis|au|al) ?$")
_KINDS = {"amount": "an amount", "tick": "ticked or empty"}


class Parsed(NamedTuple):
    value: Value | None
    fault: str = ""
    """Why there is no value, as the end of a sentence about the text."""
    ambiguous: bool = False


def plain(text: str) -> str:
    """With ordinary spaces, digits and signs."""
    return " ".join(unicodedata.normalize("NFKC", _RAISED.sub(" ", _DIRECTIONS.sub("", text))).split())


class Parser:
    """Reads the values of one document. What its other texts show is worked out only if a value needs it."""

    def __init__(self, texts: Iterable[str], locale: str | None) -> None:
        self._all_texts, self.locale = list(map(plain, texts)), locale
        self._texts = [text for text in self._all_texts if any(map(str.isdecimal, text))]
        self._locale_order = dates.order_of(locale) if locale else None
        self._east_asian = any(map(_EAST_ASIAN.search, self._all_texts))
        self._year_first = self._locale_order == "ymd" or self._east_asian
        self._orders: dict[str, set[str]] = {}
        self.needed_order: str | None = None
        """The only order in which the schema's dates follow each other as they must."""

    def parse(self, text: str, column: Column) -> Parsed:
        if column.pattern:
            text = patterns.part(column.pattern, text)
            if not text:
                return Parsed(None, "does not match the field's pattern")
        if column.type == "text":
            parsed = Parsed(" ".join(text.split()).strip(" /|:,;") or None)
        elif column.type == "date":
            parsed = self._date(plain(text))
        elif column.type == "tick":
            parsed = Parsed(_tick(plain(text)))
        elif column.type == "currency":
            parsed = Parsed(self._currency(plain(text)))
        else:
            parsed = self.number(text, money=column.type == "amount")
        if parsed.value is None and not parsed.fault:
            return Parsed(None, f"is not {_KINDS.get(column.type, f'a {column.type}')}")
        return parsed

    def number(self, text: str, money: bool = True) -> Parsed:
        readings = amounts.readings(_CLOSING_DASH.sub(r"\1", plain(text)) if self._east_asian else plain(text), money)
        possible = sorted(set(readings.values()))
        if len(possible) < 2:
            return Parsed(possible[0] if possible else None)
        mark = self._decimal_mark or (self.locale and amounts.decimal_mark_of(self.locale))
        if not mark and "," in text and amounts.GROUPED_WITH_COMMAS.intersection(self._currencies):
            mark = "."
        return Parsed(readings[mark]) if mark else _either(f"{value:f}" for value in possible)

    def dates_in(self, text: str) -> list[dates.Found]:
        return dates.find(text, self.locale, self._year_first)

    def _date(self, text: str) -> Parsed:
        found = self.dates_in(text)
        if not found:
            return Parsed(None)
        if _START_OF_A_PERIOD.search(text[: found[0].start]) or any(o.readings != found[0].readings for o in found):
            return Parsed(None, "holds several dates")
        return self._decide(found[0])

    def _decide(self, found: dates.Found) -> Parsed:
        """Each sign narrows down the readings that are left, the surest first."""
        left = found.readings
        if not found.certain:
            shown = self._shown_orders(found.separator)
            # No locale puts the month first in a date with dots, but some American letterheads do.
            dotted = found.separator == "." and not {"$", "USD"}.intersection(self._currencies)
            custom = {"dmy", "ymd"} if dotted else set()
            spelt_out = {order for order, day in left.items() if day in self._spelt_out}
            for orders in (shown, {self._locale_order}, spelt_out, {self.needed_order}, custom):
                left = {order: day for order, day in left.items() if order in orders} or left
        possible = sorted(set(left.values()))
        return Parsed(possible[0]) if len(possible) == 1 else _either(map(date.isoformat, possible))

    @cached_property
    def _dates(self) -> list[dates.Found]:
        return [found for text in dict.fromkeys(self._texts) for found in self.dates_in(text)]

    @cached_property
    def _spelt_out(self) -> set[date]:
        return {found.readings[""] for found in self._dates if "" in found.readings}

    def _shown_orders(self, separator: str) -> set[str]:
        """The orders that all dates in figures allow, or if there is none, those that all with this separator do."""
        if separator not in self._orders:
            alike = [found for found in self._dates if found.separator == separator and "" not in found.readings]
            # What has another separator and a short year may be a sort code or a version.
            figures = alike + [found for found in self._dates if found.whole_year and "" not in found.readings]
            self._orders[separator] = _common_orders(figures) or _common_orders(alike)
        return self._orders[separator]

    @cached_property
    def _decimal_mark(self) -> str | None:
        """The one that the document's clear amounts have, by two to one."""
        clear = (amounts.readings(text, money=True) for text in self._texts if "." in text or "," in text)
        marks = Counter(mark for readings in clear if len(readings) == 1 for mark in readings)
        return next((mark for mark, count in marks.items() if 3 * count >= 2 * marks.total()), None)

    def _currency(self, text: str) -> str | None:
        named = currencies.find(text, beside_a_number=True)
        sign = next((code for code in named if code not in currencies.SHARED), named[0] if named else None)
        if sign not in currencies.SHARED:
            return sign
        codes = self._currencies + (currencies.of_locale(self.locale) if self.locale else [])
        return next((code for code in codes if code not in currencies.SHARED and currencies.has_sign(code, sign)), sign)

    @cached_property
    def _currencies(self) -> list[str]:
        """Those that the document names, the commonest first."""
        named = Counter(code for text in self._all_texts for code in currencies.find(text))
        return [code for code, _ in named.most_common()]


def _common_orders(found: Sequence[dates.Found]) -> set[str]:
    return {"dmy", "mdy", "ymd"}.intersection(*(one.readings for one in found))


def _either(readings: Iterable[str]) -> Parsed:
    return Parsed(None, f"may be {' or '.join(readings)}; a locale would decide", ambiguous=True)


def _tick(text: str) -> bool | None:
    if text.casefold() in _YES or (len(text) == 1 and text in ticks.MARKS):
        return True
    return False if text.casefold() in _NO or (len(text) == 1 and text in ticks.EMPTY_BOXES) else None
