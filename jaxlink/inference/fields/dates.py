"""Dates in text, with every way in which each can be read. Month names and locales' orders are Babel's."""

import re
import unicodedata
from collections import defaultdict
from contextlib import suppress
from datetime import date
from functools import cache
from typing import NamedTuple

import babel

_LANGUAGES = (
    "en", "de", "de_AT", "fr", "es", "it", "pt", "nl", "pl", "ru", "ar", "ar_SY", "hi",
    "sv", "da", "nb", "fi", "cs", "tr", "ro", "el", "id",
)  # fmt: skip
_FIRST_YEAR, _LAST_YEAR, _CENTURY_TURNS = 1800, 2199, 69
_ERAS = {"令和": 2018, "R": 2018, "平成": 1988, "昭和": 1925, "民國": 1911, "民国": 1911}
_LONGEST = 2000

_NAME = r"(?P<name>(?:[^\W\d_]|[\u0900-\u0963]){3,12}|मई)"
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th|er|[°ºo])?"
_GAP = r"[\s.,/'’\"»”-]{0,3}"
_WHOLE_YEAR = r"\d{4}|(?:19|20) \d\d(?=[.,;)]?$|,? \d\d?:\d\d)"
"""OCR may split it. Unless nothing or a time follows, the second half may be another figure after a short year."""
_YEAR = rf"(?P<y>{_WHOLE_YEAR}|\d\d(?!,? (?:19|20)\d\d| ?[ap]\.?m\b))"
_END = r"(?!\d|:\d\d|[.,/]\d)"
_IN_WORDS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?P<era>{'|'.join(_ERAS)})?\s?(?P<y>\d{{1,4}}|元)\s?[年년]\s?(?P<m>\d\d?)\s?[月월]\s?(?P<d>\d\d?)\s?[日일号]?",
        r"(?<![^\W\u3040-\ud7af])(?P<era>令和|R) ?(?P<y>\d\d?)[./](?P<m>\d\d?)[./](?P<d>\d\d?)(?!\d)",
        rf"(?<![\d/-])(?P<y>\d{{4}})[ ./-]{{1,2}}{_NAME}[ ./-]{{1,2}}(?P<d>\d\d?){_END}",
        rf"(?<!\d){_DAY}{_GAP}(?:de |(?:day )?of )?{_NAME}{_GAP}(?:del? )?{_YEAR}{_END}",
        rf"(?<!\w){_NAME}{_GAP}{_DAY}(?!\d){_GAP}{_YEAR}{_END}",
    )
]
_IN_FIGURES = re.compile(
    rf"(?<![\d/])(?<!\d[.-])(\d{{1,4}}) ?([./-]) ?(\d\d?) ?\2 ?({_WHOLE_YEAR}|\d\d?)"
    r"(?:(?=\d\d:\d\d)|(?!\d|\2\d| ?هـ))"
)
_PACKED = re.compile(r"(\d{4})(\d\d)(\d\d)")


class Found(NamedTuple):
    start: int
    end: int
    readings: dict[str, date]
    """By the order of the parts: `dmy`, `mdy` or `ymd`. A date that shows its own order has one, under ``."""
    separator: str = ""
    whole_year: bool = True

    @property
    def certain(self) -> date | None:
        possible = set(self.readings.values())
        return possible.pop() if len(possible) == 1 else None


def find(text: str, locale: str | None = None, year_first: bool = False) -> list[Found]:
    """The dates in a text, in order. Only with `year_first` may one begin with a year of two digits."""
    if len(text) > _LONGEST or sum(map(str.isdecimal, text)) < 3:
        return []
    if packed := _PACKED.fullmatch(text):
        return [Found(0, len(text), {"": day})] if (day := _date(*packed.groups())) else []
    possible = [_in_figures(match, year_first) for match in _IN_FIGURES.finditer(text)]
    possible += [_in_words(match, locale) for pattern in _IN_WORDS for match in pattern.finditer(text)]
    found: list[Found] = []
    for one in sorted((one for one in possible if one.readings), key=lambda one: (one.start, -one.end)):
        if not found or one.start >= found[-1].end:
            found.append(one)
    return found


def without(text: str) -> str:
    for one in reversed(find(text)):
        text = f"{text[: one.start]} {text[one.end :]}"
    return text


def order_of(locale: str) -> str:
    pattern = babel.Locale.parse(locale).date_formats["short"].pattern.lower()
    return "".join(sorted("dmy", key=pattern.find))


def _in_figures(match: re.Match[str], year_first: bool) -> Found:
    first, separator, second, third = match.groups()
    last, year = third.partition(" ")[0], third.replace(" ", "")
    if len(first) == 4:
        possible = {"": _date(first, second, last)}
    else:
        possible = {"dmy": _date(year, second, first), "mdy": _date(year, first, second)}
        possible |= {"ymd": _date(first, second, last)} if year_first else {}
    return Found(*match.span(), {order: day for order, day in possible.items() if day}, separator, len(year) == 4)


def _in_words(match: re.Match[str], locale: str | None) -> Found:
    parts = match.groupdict()
    year, month = parts["y"].replace("元", "1").replace(" ", ""), parts.get("m") or _month(parts["name"], locale)
    if len(year) == 2 and match[0].count("-") == 1:  # `March 1-15` is a period.
        return Found(*match.span(), {})
    day = _date(str(_ERAS[parts["era"].upper()] + int(year)) if parts.get("era") else year, month, parts["d"])
    return Found(*match.span(), {"": day} if day else {})


def _date(year: str, month: str | int, day: str) -> date | None:
    number = int(year)
    if len(year) == 2:  # as strptime has it
        number += 2000 if number < _CENTURY_TURNS else 1900
    with suppress(ValueError):
        return date(number, int(month), int(day)) if _FIRST_YEAR <= number <= _LAST_YEAR and len(day) < 3 else None
    return None


def _month(name: str, locale: str | None) -> int:
    """Its number, or 0."""
    for languages in ((locale or "en",), _LANGUAGES):
        if len(numbers := _months(languages).get(_folded(name), set())) == 1:
            return min(numbers)
    return 0


@cache
def _months(languages: tuple[str, ...]) -> dict[str, set[int]]:
    """The months that each name, and each abbreviation of three or four letters, may stand for."""
    months = defaultdict(set, mrz={3})
    for language in languages:
        for context in babel.Locale.parse(language).months.values():
            for width in ("wide", "abbreviated"):
                for number in range(1, 13):
                    name = _folded(context[width][number]).rstrip(".")
                    for spelling in (name, name[:3], name[:4]):
                        months[spelling].add(number)
    return months


def _folded(name: str) -> str:
    """Without accents, and with one of Hindi's two spellings of a nasal."""
    name = unicodedata.normalize("NFKD", name.casefold()).replace("म्", "ं")
    return re.sub("[\u0300-\u036f\u0653-\u0655\u093c]", "", name)
