"""Lines as both engines read them together.

Tesseract misreads figures and Latin words that stand among another script, so it only supplies what RapidOCR lacks.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise

import numpy as np
from jaxtyping import Float

from jaxlink.document.tokens import character_width
from jaxlink.io.ocr import scripts, tesseract
from jaxlink.io.ocr.lines import Line, Span, without_stains

Foreignness = Float[np.ndarray, "frames"]

LOOK_LATIN = "АВЕКМНОРСТХІаеорсухіΑΒΕΖΗΙΚΜΝΟΡΤΥΧο"
"""Cyrillic and Greek letters that only the language tells from Latin ones."""

_MOSTLY, _PARTLY, _SLIGHTLY = 0.6, 0.35, 0.04
"""Shares of a word: of its frames that look foreign, or of its length that other words cover."""
_SURE = 0.8
_LOOKS_LATIN = re.compile(f"[A-Za-z\u00c0-\u024f\u1e00-\u1eff]+|[{LOOK_LATIN}]+").fullmatch
_RUNS_LEFT = re.compile("[\u0590-\u08ff]").search


def reread(lines: list[Line], packs: Sequence[str]) -> list[Line]:
    """RapidOCR's lines, with Tesseract's words where the script asks for them."""
    if not lines:
        return []
    foreignness = scripts.foreignness(lines)
    # With English among its languages, Tesseract leaves Latin words in Latin letters. It also takes some foreign words
    # for English, and those lines are read once more. Vietnamese has Latin letters, and would only lose accents.
    readings = tesseract.read(lines, packs if "vie" in packs else [*packs, "eng"])
    doubtful = [n for n, words in enumerate(readings) if any(_is_misread(word, foreignness[n]) for word in words)]
    for n, words in zip(doubtful, tesseract.read([lines[n] for n in doubtful], packs), strict=True):
        better = [word for word in words if _share(word, foreignness[n]) > _MOSTLY]
        readings[n] = better + [word for word in readings[n] if _covered(word, better) < _PARTLY]
    return list(map(merge, lines, readings, foreignness))


def merge(line: Line, second: list[Span], foreignness: Foreignness) -> Line:
    """`line` is RapidOCR's reading, and `second` Tesseract's."""
    taken = [word for word in second if _is_foreign(word, foreignness)]
    parts = (
        part for word in without_stains(line).words for part in (_parts(word) if _covered(word, taken) else [word])
    )
    kept = [part for part in parts if _covered(part, taken) < _PARTLY and _share(part, foreignness) < _MOSTLY]
    missed = [word for word in second if word.score >= _SURE and _covered(word, taken + kept) < _PARTLY]
    words = sorted(taken + kept + missed, key=lambda word: word.left + word.right)
    return line._replace(words=_without_stray_colons(words))


def _share(word: Span, foreignness: Foreignness) -> float:
    start, end = (max(0, round(edge * len(foreignness))) for edge in (word.left, word.right))
    return float(foreignness[start:end].sum()) / max(1, end - start)


def _covered(word: Span, others: Iterable[Span]) -> float:
    shared = sum(max(0, min(word.right, other.right) - max(word.left, other.left)) for other in others)
    return shared / max(word.right - word.left, 1e-6)


def _is_misread(word: Span, foreignness: Foreignness) -> bool:
    return word.text.isascii() and _share(word, foreignness) > _MOSTLY


def _is_foreign(word: Span, foreignness: Foreignness) -> bool:
    """The classifier sees little or nothing of a word like the Russian `ООО`, but a code like `EP-14` is Latin."""
    letters, share = "".join(filter(str.isalpha, word.text)), _share(word, foreignness)
    if letters.isascii():
        return share > _MOSTLY
    if re.search("[0-9]", word.text):
        return share > _PARTLY
    return share > _SLIGHTLY or (word.score >= _SURE and bool(_LOOKS_LATIN(letters)))


def _parts(word: Span) -> list[Span]:
    """A word cut after its colons, since RapidOCR runs what it makes of a foreign key into the value."""
    texts = re.split(r"(?<=[:：])(?<!\d:(?=\d))(?=[^/])", word.text)
    ends = list(accumulate((sum(map(character_width, text)) for text in texts), initial=0.0))
    edges = np.interp(ends, (0, ends[-1]), (word.left, word.right)).tolist()
    return [Span(text, *span, word.score, word.confidence) for text, span in zip(texts, pairwise(edges), strict=True)]


def _without_stray_colons(words: list[Span]) -> list[Span]:
    """The colon of a key that runs left stands at the end of its value, and RapidOCR reads it with that."""
    trimmed = list(words)
    for n, (word, after) in enumerate(pairwise(words)):
        if after.text.endswith(":") and _RUNS_LEFT(after.text) and not _RUNS_LEFT(word.text):
            trimmed[n] = word._replace(text=word.text.removesuffix(":"))
    return [word for word in trimmed if word.text]
