"""The currencies that a text names. Codes, signs and locales' currencies are Babel's."""

import re
from functools import cache

import babel
from babel import numbers

SHARED = {"$": "", "¥": "JPY CNY", "元": "CNY TWD", "kr": "SEK NOK DKK ISK", "Rs": "INR PKR LKR NPR MUR"}
"""Signs of several currencies. `$` is that of too many to list."""

_LOCAL = {
    "US$": "USD", "AU$": "AUD", "C$": "CAD", "S$": "SGD", "zł": "PLN", "Kč": "CZK", "Ft": "HUF", "Fr": "CHF",
    "₽": "RUB", "руб": "RUB", "грн": "UAH", "₺": "TRY", "฿": "THB", "Rp": "IDR", "RM": "MYR", "円": "JPY", "원": "KRW",
    "RMB": "CNY", "Euro": "EUR", "EURO": "EUR", "euro": "EUR", "euros": "EUR", "Eur": "EUR", "ر.س": "SAR", "د.إ": "AED",
    "人民币": "CNY", "रु": "INR", "ج.م": "EGP", "S/": "PEN", "TL": "TRY",
}  # fmt: skip
_ALSO_WORDS = {"ALL", "TOP", "CUP", "GEL", "PEN", "BOB", "SOS", "MOP", "PHP"}


@cache
def _signs() -> dict[str, str]:
    territories = babel.core.get_global("territory_currencies")
    codes = {code for own in territories.values() for code, _, end, tender in own if tender and end is None}
    signs = {sign: code for code, sign in babel.Locale("en").currency_symbols.items() if code in codes}
    return signs | _LOCAL | {code: code for code in codes} | {sign: sign for sign in SHARED}


@cache
def _pattern(beside_a_number: bool) -> re.Pattern[str]:
    signs = sorted(_signs().keys() - (set() if beside_a_number else _ALSO_WORDS), key=len, reverse=True)
    letters, others = (
        [re.escape(s) for s in signs if (s[0].isalpha() and s < "\u3000") == kind] for kind in (True, False)
    )
    return re.compile(rf"(?<![^\W\d])(?:{'|'.join(letters)})(?![^\W\d])(?:(?<!\$)\.)?|{'|'.join(others)}")


def find(text: str, beside_a_number: bool = False) -> list[str]:
    """ISO codes, or the signs that several currencies share."""
    return [_signs()[sign.rstrip(".")] for sign in _pattern(beside_a_number).findall(text)]


def without(text: str, beside_a_number: bool = False) -> str:
    return _pattern(beside_a_number).sub(" ", text)


def has_sign(code: str, sign: str) -> bool:
    return code in SHARED[sign].split() or (sign == "$" and "$" in numbers.get_currency_symbol(code, _home(code)))


def _home(code: str) -> babel.Locale:
    """A currency's code begins with that of its country."""
    try:
        return babel.Locale.parse(f"und_{code[:2]}")
    except (ValueError, babel.UnknownLocaleError):
        return babel.Locale("en")


def of_locale(locale: str) -> list[str]:
    territory = babel.Locale.parse(locale).territory
    return numbers.get_territory_currencies(territory) if territory else []
