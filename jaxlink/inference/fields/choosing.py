"""One value for a field among its candidates, and why a person should look at it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jaxlink.inference.fields import issuers
from jaxlink.inference.fields.candidates import Candidate, Tier, confidence
from jaxlink.inference.fields.schema import Field
from jaxlink.inference.fields.sightings import Place

_MIN_SCORES = {True: 0.7, False: 0.4}
"""For a required field, and for another."""
_LONGEST_QUOTE = 60
_RUNS_ON = r"(?<=\d)['‘’`.,]+\d"
"""A speck that OCR has read within a number. A slash or a dash would lead to a revision."""


class Choice(NamedTuple):
    chosen: Candidate
    rivals: Sequence[Candidate] = ()
    """Other values with as good a claim, or with a better one that could not be read."""
    confirmed: bool = False
    """Whether the document's sums bear it out."""

    @property
    def score(self) -> float:
        return min(self.chosen.seen.score, confidence(self.chosen.seen.entities))


def choose(candidates: Sequence[Candidate], field: Field) -> Choice | None:
    """The value with the best claim. Among equals, the one seen most surely, or for an amount the last."""
    if not candidates:
        return None
    readable = [one for one in candidates if one.parsed.value is not None or one.parsed.ambiguous] or candidates
    claim = min(one.claim for one in readable)
    groups: dict[object, list[Candidate]] = defaultdict(list)
    for one in readable:
        if one.claim == claim:
            groups[_identity(one, field)].append(one)
    equals = [max(group, key=lambda one: one.seen.score) for group in groups.values()]
    if field.issuer or field.type == "currency":
        best = max(groups.values(), key=lambda group: sum(one.seen.score**2 for one in group))
        chosen = max(best, key=lambda one: one.seen.score)
    else:
        # A link that the model hardly believes in does not stand against one that it does.
        surest = max(one.seen.score for one in equals)
        equals = [one for one in equals if one.seen.score >= surest / 2]
        chosen = equals[-1 if field.type == "amount" else 0]
    unread = [one for one in candidates if one.claim < claim and any(map(str.isdecimal, one.seen.text))]
    rivals = [one for one in equals if not _agree(one, chosen, field)] + (unread if field.type != "text" else [])
    same = [one for one in readable if one.claim[0] <= claim[0] and _identity(one, field) == _identity(chosen, field)]
    same += _witnesses(chosen, readable) if field.type == "amount" else []
    score = max(one.seen.score for one in same)
    return Choice(chosen._replace(seen=chosen.seen._replace(score=score)), rivals)


def _witnesses(chosen: Candidate, candidates: Sequence[Candidate]) -> list[Candidate]:
    """The same amount in another place and under another key, be it only a column's sum, is hardly there by chance."""
    own = set(chosen.seen.entities)
    others = (one for one in candidates if one.parsed == chosen.parsed and one.seen.key != chosen.seen.key)
    return [one for one in others if own.isdisjoint(one.seen.entities)]


def _identity(one: Candidate, field: Field) -> object:
    value = one.seen.text if one.parsed.value is None else one.parsed.value
    return "".join(filter(str.isalnum, value.casefold())) if isinstance(value, str) and field.type == "text" else value


def _agree(one: Candidate, chosen: Candidate, field: Field) -> bool:
    if field.issuer:
        return issuers.agree(str(one.parsed.value), str(chosen.parsed.value))
    return _identity(one, field) == _identity(chosen, field)


def doubts(choice: Choice | None, field: Field) -> Iterator[str]:
    if choice is None:
        yield from ["is required, and missing"] if field.required else []
        return
    seen, parsed = choice.chosen.seen, choice.chosen.parsed
    if parsed.value is None:
        yield f"{quoted(seen.text)} {parsed.fault}"
    elif field.type == "text" and field.pattern and re.search(re.escape(str(parsed.value)) + _RUNS_ON, seen.text):
        yield f"is only a part of the figures in {quoted(seen.text)}"
    if choice.confirmed or (field.type == "currency" and not field.required and choice.chosen.claim[0]):
        return
    if choice.rivals:
        rival = choice.rivals[0].seen
        yield f"candidates disagree: {quoted(seen.text)} on page {seen.page}, {quoted(rival.text)} on page {rival.page}"
    elif seen.place is Place.SUM:
        yield f"is not printed; it is the sum of the amounts under {quoted(seen.key)}"
    elif choice.chosen.claim[0] is Tier.DOUBTFUL:
        origin = seen.key if seen.key and seen.place is not Place.IN_TEXT else seen.entities[0].text
        yield f"is taken from {quoted(origin)}, which is not one of its keys"
    if choice.score < (_MIN_SCORES[field.required] if field.min_score is None else field.min_score):
        yield f"has a low score, {choice.score:.2f}"


def quoted(text: str) -> str:
    return f'"{text}"' if len(text) <= _LONGEST_QUOTE else f'"{text[:_LONGEST_QUOTE]}…"'
