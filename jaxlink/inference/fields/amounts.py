"""An amount or a number in text, with every way in which it can be read."""

import re
from decimal import Decimal

from babel import numbers

from jaxlink.inference.fields import currencies

_LONGEST = 80
_LOCALES = {".": "en", ",": "de"}
_RATE = re.compile(r"(\d+(?:[.,]\d+)?) ?%")
_NUMBER = re.compile(r"(?:(?<![\w.])[.,])?\d+(?:[.,'’]\d+| \d{3}(?!\d)|[.,] \d\d(?!\d))*")
_TAIL = re.compile(r"(?<=\d)(?:[.,]-{1,2}|/-)|/ ?[^\W\d]\w*$")
"""The sign for no cents, or the unit that a price is for."""
_LEADER = re.compile(r"^:-|-{2,}")
"""Dashes that lead from a key to its value."""
_SCALE = re.compile(r" ?(?:[万萬千億亿만천억]|(?i:[mb]illi|mil\b|mio|mrd|mln|bn|thous|tsd|tys|lakh|crore|тыс|млн))")
_SPELLINGS = {
    mark: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}(?P<group>[{other}'’ ])(?:\d{{3}}(?P=group))*\d{{3}}"
        rf"|[1-9]\d?(?:[{other}]\d\d)+[{other}]\d{{3}})(?:[{mark}]\d+)?"
    )
    for mark, other in (".,", ",.")
}
"""By the decimal mark. Groups are of three digits, or as in India."""
_SIGNS = str.maketrans("−–—△▲٫٬", "-----.,")
GROUPED_WITH_COMMAS = {"$", "¥", "元", "USD", "GBP", "JPY", "CNY", "KRW", "INR", "Rs"}


def rate(text: str) -> Decimal | None:
    """Of a text whose only number is a percentage."""
    found = _RATE.search(text[:_LONGEST])
    alone = found and not any(map(str.isdecimal, _RATE.sub("", text[:_LONGEST], 1)))
    return Decimal(found[1].replace(",", ".")) if found and alone else None


def readings(text: str, money: bool) -> dict[str, Decimal]:
    """Its value with each decimal mark that it may have; nothing unless the text is one amount, or one number."""
    if len(text) > _LONGEST:
        return {}
    text = _LEADER.sub(" ", _TAIL.sub("", text.translate(_SIGNS)))
    if money:
        text = _RATE.sub(" ", text)
    named = currencies.find(text, beside_a_number=True)
    text = currencies.without(text, beside_a_number=True)
    if not (found := _NUMBER.search(text)):
        return {}
    before, digits, after = text[: found.start()], re.sub(r"(?<=[.,]) ", "", found[0]), text[found.end() :]
    cents = bool(re.search(r"[.,]\d\d$", digits))
    # A letter after an amount with cents is a till's mark of its tax.
    if _SCALE.match(after) or (money and re.match(r"[kKmM]\b" if cents else r" ?[kKmMB]\b", after)):
        return {}
    if not _stands_alone(before, after, money, priced=bool(named) or cents):
        return {}
    marks = [mark for mark, spelling in _SPELLINGS.items() if spelling.fullmatch(digits)]
    if len(marks) == 2 and "," in digits and GROUPED_WITH_COMMAS.intersection(named):
        marks = ["."]
    plain, sign = re.sub("['’ ]", "", digits), -1 if _is_negative(before.strip(" .:"), after.strip(" .")) else 1
    return {mark: sign * numbers.parse_decimal(plain, _LOCALES[mark]) + 0 for mark in marks}


def _stands_alone(before: str, after: str, money: bool, priced: bool) -> bool:
    """Words may stand beside it, but no other number, and nothing that may be a misread digit or a minus."""
    if re.search(r"[^\W\dxXR\u3040-\ud7af]$|^[lI] $|[^\W\d] - $", before):
        return False
    if before.count("(") + after.count("(") != before.count(")") + after.count(")"):
        return False
    if re.search(r"(?<![^\W\d])\d", after) or re.match(r"[A-Za-z]\d[\d.,]|[OoIS](?![A-Za-z])", after):
        return False
    words = re.findall(r"[^\W\d]+", f"{before} {after}")
    if money:
        return not any(map(str.isdecimal, after)) and len(words) <= (3 if priced else 0)
    return len(words) <= 3


def _is_negative(before: str, after: str) -> bool:
    bracketed = before.endswith(("(", "<")) and after.startswith((")", ">"))
    return bracketed or before.endswith(("-", "(-)")) or after.upper() in ("-", "CR")


def decimal_mark_of(locale: str) -> str:
    return "," if numbers.get_decimal_symbol(locale) == "," else "."
