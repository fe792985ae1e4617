"""Which of a schema's keys a printed key is, whatever its case, punctuation, word order and OCR slips."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from jaxlink.inference.fields import currencies, dates

IGNORED = ""
"""The name under which the keys of no field are listed."""
LONGEST = 80
"""Characters. A longer text is no key."""

_ACCENTS = re.compile("[\u0300-\u036f\u064b-\u0655\u0640]")
_WORD = re.compile(r"(?:[^\W_]|[\u0900-\u0963])+|[#%$€£¥₹₩₽]")
_NUMBER_SIGN = re.compile(r"\bn\.? ?[°º]|№", re.IGNORECASE)
_NUMBER_WORD = re.compile(r"(?:number|nummer|numero|numer|номер|\bnum|\bnbr|\bnro|nr|\bn)\b")
_FIGURE = re.compile(r"(?<![^\W\d])\d[\d.,]*(?![\w.,])\s*%?|\d[\d.,]*\s*%|%\s*\d[\d.,]*")
_BRACKETS = re.compile(r"\([^()]*\)?|\[[^][]*\]")
_PARTS = re.compile(
    r"[/|]|(?<=[\u0600-\u0fff\u3040-\ud7af])\s*(?=[A-Za-z])|(?<=[A-Za-z.])\s*(?=[\u0600-\u0fff\u3040-\ud7af])"
)
_UNSPACED = re.compile("[\u3040-\ud7af]")
_LOOK_ALIKES = str.maketrans("01i5łıøđ", "ollsllod")
_SIGNS = frozenset("#%$€£¥₹₩₽")
_ONE_SLIP, _TWO_SLIPS = 5, 18
"""The least letters of a key in which so many may be wrong."""


class Fit(IntEnum):
    """How a printed key differs from the schema's."""

    SAME = 0
    """At most in its spelling, its word order, or a rate, a date or a currency."""
    NEAR = 1
    """In a sign that it lacks, in words in brackets, or in a second key beside it."""
    SLIP = 2
    """In a letter."""
    CONTAINS = 3
    """In any further words."""


class Match(NamedTuple):
    fit: Fit
    rank: int
    """The place of the schema's key among its field's."""


class Keys(NamedTuple):
    ranks: Sequence[Sequence[str]]
    contains: Sequence[str] = ()


def words(text: str) -> list[str]:
    """In lower case and without accents. Characters that OCR confuses are one, as are the words for "number"."""
    text = unicodedata.normalize("NFKD", _NUMBER_SIGN.sub(" no ", text).casefold())
    text = _NUMBER_WORD.sub(" no", unicodedata.normalize("NFC", _ACCENTS.sub("", text)))
    return [w if w.isdigit() else w.translate(_LOOK_ALIKES).replace("rn", "m") for w in _WORD.findall(text)]


def squashed(text: str) -> str:
    return "".join(word for word in words(text) if word not in _SIGNS)


def _spelling(own: Iterable[str]) -> str:
    return "".join(own).replace("#", "no")


class Matcher:
    """A printed key goes to the names whose keys it fits best. So `Total VAT` is never taken for `Total`."""

    def __init__(self, keys: Mapping[str, Keys], fillers: Iterable[str] = ()) -> None:
        self._fillers = {word for filler in fillers for word in words(filler)}
        self._spelt: dict[str, dict[str, int]] = defaultdict(dict)
        self._bags: dict[str, dict[str, int]] = defaultdict(dict)
        self._signless: dict[str, dict[str, int]] = defaultdict(dict)
        self._words: dict[str, list[str]] = {}
        for name, own in keys.items():
            for rank, equals in enumerate(own.ranks):
                for key in map(words, equals):
                    self._spelt[_spelling(key)].setdefault(name, rank)
                    self._bags[self._bag(key)].setdefault(name, rank)
                    self._signless["".join(word for word in key if word not in _SIGNS)].setdefault(name, rank)
                    self._words[_spelling(key)] = key
        self._spellings = list(self._words)
        self._contained = [(name, rank, words(key)) for name, own in keys.items() for rank, key in enumerate(own[1])]
        self.match = lru_cache(4096)(self._match)
        self.exact = lru_cache(4096)(self._exact)

    def _bag(self, own: Iterable[str]) -> str:
        return " ".join(sorted("no" if word == "#" else word for word in own if word not in self._fillers))

    def _exact(self, text: str) -> dict[str, Match]:
        """Only those that are the same."""
        if len(text) > LONGEST or not (own := words(text)):
            return {}
        if _spelling(own) in self._spelt:
            return _matches(self._spelt[_spelling(own)], Fit.SAME)
        bare = _bare(text)
        for key in (own, bare, [word for word in bare if word not in _SIGNS]):
            bag = self._bag(key)
            if found := self._spelt.get(_spelling(key)) or (bag and self._bags.get(bag)):
                return _matches(found, Fit.SAME)
        return {}

    def _match(self, text: str) -> dict[str, Match]:
        if len(text) > LONGEST or not words(text):
            return {}
        return self.exact(text) or self._near(text) or self._slipped(_bare(text)) or self._containing(words(text))

    def _near(self, text: str) -> dict[str, Match]:
        if (signless := squashed(text)) and signless in self._signless:
            return _matches(self._signless[signless], Fit.NEAR)
        text = unicodedata.normalize("NFKC", _NUMBER_SIGN.sub(" no ", text))
        for part in (_BRACKETS.sub(" ", text), *_PARTS.split(text)):
            if len(part.strip()) > 1 and (found := self.exact(part)):
                return {name: match._replace(fit=Fit.NEAR) for name, match in found.items()}
        return {}

    def _slipped(self, own: list[str]) -> dict[str, Match]:
        spelling = _spelling(own)
        slips = (len(spelling) >= _ONE_SLIP) + (len(spelling) >= _TWO_SLIPS)
        for key, _, _ in process.extract(spelling, self._spellings, scorer=OSA.distance, score_cutoff=slips):
            # One letter is all that tells `Invoice To` from `Invoice No`, or `Line 1` from `Line 2`.
            paired = zip(own, self._words[key], strict=True) if len(own) == len(self._words[key]) else ()
            if all(a == b or max(len(a), len(b)) > 3 for a, b in paired):
                return _matches(self._spelt[key], Fit.SLIP)
        return {}

    def _containing(self, own: list[str]) -> dict[str, Match]:
        """The longest of the keys that it holds decides."""
        spelling, present = _spelling(own), {"no" if word == "#" else word for word in own}
        held = [
            (len(key), len(_spelling(key)), name, rank)
            for name, rank, key in self._contained
            if present.issuperset(key) or (_UNSPACED.match(key[0]) and _spelling(key) in spelling)
        ]
        if not held:
            return {}
        *_, name, rank = max(held, key=lambda found: found[:2])
        return {name: Match(Fit.CONTAINS, rank)}


def _bare(text: str) -> list[str]:
    """A key's words without the dates, rates, amounts and currencies in it."""
    text = _FIGURE.sub(" ", dates.without(unicodedata.normalize("NFKC", _NUMBER_SIGN.sub(" no ", text))))
    return [word for word in words(currencies.without(text)) if word in "#%" or word not in _SIGNS]


def _matches(ranks: Mapping[str, int], fit: Fit) -> dict[str, Match]:
    return {name: Match(fit, rank) for name, rank in ranks.items()}
