"""Which firm issued a document. The model judges each entity on its page, but a document has only one issuer."""

import re
from collections.abc import Iterable, Sequence

from jaxlink.document.form import Form
from jaxlink.inference.fields import keys
from jaxlink.inference.fields.sightings import Sighting

_LEGAL_FORM = re.compile(
    r"\b(?:(?i:ltda?|limited|inc|llc|llp|plc|corp|corporation|gmbh|sarl|lda|sp\. ?z ?o\. ?o)|AG|KG|SAS|AB|Oy|ООО"
    r"|S\.?[AL]|S\.?(?i:r\.?l|p\.a)|[BN]\.?V)\b|有限公司|株式会社|주식회사"
)
_DOMAIN = re.compile(r"(?:@|\bwww\.|//(?!www\.))([\w-]{4,})\.")
_CORROBORATED = 4
"""A legal form multiplies a name's odds by this, and so does a web or mail address with that name."""
_UNNAMED = 0.25
"""The odds that none of the names is the issuer's."""
_MOST_NAMES = 20


def firms(names: Iterable[Sighting], pages: Sequence[Form]) -> list[Sighting]:
    """Each firm's fullest name, scored by its share of the odds. The likeliest comes first."""
    distinct = {keys.squashed(one.text): one for one in sorted(names, key=lambda one: (one.score, -one.page))}
    groups: list[list[Sighting]] = []
    for name in sorted(distinct.values(), key=lambda one: -one.score)[:_MOST_NAMES]:
        if own := next((group for group in groups if any(agree(name.text, one.text) for one in group)), None):
            own.append(name)
        else:
            groups.append([name])
    if not groups:
        return []
    domains = {keys.squashed(found) for page in pages for e in page.entities for found in _DOMAIN.findall(e.text)}
    odds = [_odds(group, domains) for group in groups]
    shared = (
        _fullest(group)._replace(score=own / (sum(odds) + _UNNAMED)) for group, own in zip(groups, odds, strict=True)
    )
    return sorted(shared, key=lambda one: -one.score)


def agree(name: str, other: str) -> bool:
    """A logo and a footer give one name with and without its legal form."""
    first, second = keys.squashed(name), keys.squashed(other)
    return (first in second or second in first) if first and second else name == other


def _odds(names: Sequence[Sighting], domains: Iterable[str]) -> float:
    """The model's scores are rounded, so none is taken as certain."""
    legal = any(_LEGAL_FORM.search(one.text) for one in names)
    online = any(agree(_LEGAL_FORM.sub("", one.text), domain) for one in names for domain in domains)
    return float(names[0].score / (1.02 - names[0].score) * _CORROBORATED ** (legal + online))


def _fullest(names: Sequence[Sighting]) -> Sighting:
    likely = names[0].score / 2
    return max(names, key=lambda one: (bool(_LEGAL_FORM.search(one.text)), one.score >= likely, len(one.text)))
