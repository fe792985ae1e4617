"""A service's own pairs, as labelled and linked entities that hold the page's words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from jaxlink.document import geometry, tokens
from jaxlink.document.form import Entity, Form, Link, Word, check_size
from jaxlink.io.formats import runs

Pair = tuple[Word | None, Word | None]
"""A key and its value, each as all its text and the box around that."""


def paired(page: Form, pairs: Sequence[Pair]) -> Form:
    """The page, with the words of each key and value taken from its loose ones. A key may be in several pairs."""
    ids: dict[tuple[str, Word], int] = {}
    links = []
    for pair in pairs:
        ends = [
            (label, part)
            for label, part in zip(("question", "answer"), pair, strict=True)
            if part and part.text.strip()
        ]
        numbers = [ids.setdefault(end, len(ids)) for end in ends]
        if len(numbers) == 2:
            links.append(Link(*numbers))
    if not ids:
        return page
    check_size(len(ids))
    owned, loose = _share(page, [part for _, part in ids])
    entities = tuple(_entity(id, label, part, owned[id]) for (label, part), id in ids.items())
    return replace(page, entities=entities, links=tuple(dict.fromkeys(links)), words=tuple(loose))


def _entity(id: int, label: str, part: Word, words: list[Word]) -> Entity:
    text, words = tokens.join_lines(part.text.split("\n")), words or runs.stacked(part)
    return Entity(id, text, geometry.hull(word.box for word in words), label, tuple(words))


def _share(page: Form, parts: Sequence[Word]) -> tuple[list[list[Word]], list[Word]]:
    """The words of each part, and the rest. A word is cut where it holds both a key and its value."""
    tokens.check_count(page.words)
    cut = tokens.cut(page.words, page.angle)
    owned: dict[int | None, list[tokens.Token]] = defaultdict(list)
    for token, owner in zip(cut, _owners(cut, page.angle, parts), strict=True):
        owned[owner].append(token)
    rest = tokens.rejoined(owned[None], page.angle)
    return [tokens.rejoined(owned[index], page.angle) for index in range(len(parts))], rest


def _owners(cut: Sequence[tokens.Token], angle: float, parts: Sequence[Word]) -> Iterator[int | None]:
    """For each token, the smallest part that has it both in its box and in its text.

    The box of a value that runs over several lines may also take in its key, and the words beside it.
    """
    boxes, texts = geometry.as_array(part.box for part in parts), [_unspaced(part.text) for part in parts]
    order = np.argsort((boxes[:, 2:] - boxes[:, :2]).prod(axis=1), kind="stable")
    boxes = boxes[order]
    for token, box in zip(cut, geometry.turned(geometry.as_array(t.box for t in cut), angle).tolist(), strict=True):
        around = order[geometry.hold(boxes, tuple(box))].tolist()
        yield next((index for index in around if token.text in texts[index]), None)


def _unspaced(text: str) -> str:
    return "".join(text.split())
