"""Which phrase is the key of each field: by its place, by the field's tooltip, and by what the other fields need."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
from scipy.optimize import linear_sum_assignment

from jaxlink.datasets.filled.fields import Field
from jaxlink.datasets.filled.neighbours import Candidate
from jaxlink.datasets.filled.phrases import Phrase

_NO_KEY = 1.9
"""The score of leaving a field without a key."""
_MARGIN = 0.6
"""How much worse the page's best matching must get without a pair, for the pair to count as known."""
_FILLERS = frozenset({
    "an", "and", "are", "as", "box", "button", "check", "digit", "enter", "field", "for", "if", "in", "is", "of", "on",
    "or", "radio", "select", "text", "the", "this", "to", "undefined", "you", "your",
})  # fmt: skip


@lru_cache(4096)
def terms(text: str) -> frozenset[str]:
    """The stems of a text's telling words. Those of `cityName_2` are `city` and `name`."""
    words = re.findall(r"[^\W\d_]{2,}", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())
    return frozenset(word.rstrip("s")[:6] for word in words if word not in _FILLERS)


def quoted(phrase: Phrase, tip: str) -> float:
    """The share of a phrase's words that a tooltip holds."""
    own = terms(phrase.text)
    return len(own & terms(tip)) / len(own) if own else 0.0


def _support(phrase: Phrase, field: Field) -> float:
    """A long tooltip starts with the headings above its field, and ends with the field's own label."""
    said = terms(field.tip) or terms(field.name.rpartition(".")[2])
    own = terms(phrase.text)
    if not (own and said):
        return 0.0
    last = next((found for part in reversed(re.split(r"[.?:]\s", field.tip)) if (found := terms(part))), said)
    share = len(own & said) / len(own)
    if len(terms(field.tip)) > 2 and share < 0.25 and not own & last:
        return -0.4
    return 1.5 * share + 1.5 * len(own & last) / len(last)


def match(candidates: Mapping[Field, Sequence[Candidate]]) -> dict[Field, Candidate]:
    """The keys that are beyond doubt. A phrase serves one field, so a caption between two goes to the one in need."""
    scored = {
        field: {
            own.phrase: own._replace(score=own.score + _support(own.phrase, field) / (1 + field.tick))
            for own in sorted(found, key=lambda own: own.score)
        }
        for field, found in candidates.items()
    }
    keys: dict[Field, Candidate] = {}
    for fields in _rivals(scored):
        phrases = list(dict.fromkeys(phrase for field in fields for phrase in scored[field]))
        gains = np.array(
            [[max(scored[f][p].score - _NO_KEY, 0) if p in scored[f] else 0 for p in phrases] for f in fields], float
        )
        rows, columns = linear_sum_assignment(gains, maximize=True)
        best = gains[rows, columns].sum()
        for row, column in zip(rows, columns, strict=True):
            without = gains.copy()
            without[row, column] = 0
            if best - without[linear_sum_assignment(without, maximize=True)].sum() >= _MARGIN:
                keys[fields[row]] = scored[fields[row]][phrases[column]]
    return keys


def _rivals(scored: Mapping[Field, Mapping[Phrase, Candidate]]) -> list[list[Field]]:
    """The fields, in groups that share no candidate with each other."""
    wanted: dict[Phrase, list[Field]] = {}
    for field, own in scored.items():
        for phrase in own:
            wanted.setdefault(phrase, []).append(field)
    groups, seen = [], set()
    for first in scored:
        if first not in seen and scored[first]:
            seen.add(first)
            group = [first]
            for field in group:
                rivals = dict.fromkeys(other for phrase in scored[field] for other in wanted.pop(phrase, ()))
                group += [other for other in rivals if other not in seen]
                seen.update(rivals)
            groups.append(group)
    return groups
