"""How a reading compares with a page's true words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

import numpy as np
from jaxtyping import Bool, Float

from benchmarks.ocr.pages import Page
from jaxlink.document import geometry
from jaxlink.document.form import Form, Word

WORDS, FIGURES = r"\S*[^\W_]\S*", r"\d+(?:[-.,/]\d+)*"
"""A word counts with its case and its punctuation, and so needs both its spaces."""
_ALIKE = str.maketrans("‘’“”–—_", "''\"\"-- ")


def plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_ALIKE).strip()


def recall(truths: Sequence[str], readings: Sequence[str], pattern: str) -> float:
    """The share of each page's words or figures that are anywhere in its reading."""
    true, read = ([Counter(re.findall(pattern, plain(text))) for text in texts] for texts in (truths, readings))
    return sum((a & b).total() for a, b in zip(true, read, strict=True)) / sum(page.total() for page in true)


def judged(
    forms: Sequence[Form], pages: Sequence[Page]
) -> tuple[Float[np.ndarray, "words"], Bool[np.ndarray, "words"]]:
    """The confidence of each word that has a letter or a digit, and whether the word is right."""
    read = [[word for word in form.words if re.search(WORDS, word.text)] for form in forms]
    right = [_are_right(words, page.words) for words, page in zip(read, pages, strict=True)]
    return np.array([word.confidence for words in read for word in words]), np.concatenate(right)


def _are_right(read: Sequence[Word], truth: Sequence[Word]) -> Bool[np.ndarray, "read"]:
    """Whether each word's text, spaces aside, is in that of the true words under it, and leaves out no letter."""
    boxes, right = geometry.as_array(word.box for word in truth), []
    for word in read:
        shared = (np.minimum(boxes[:, 2:], word.box[2:]) - np.maximum(boxes[:, :2], word.box[:2])).clip(0)
        least = np.minimum(boxes[:, 2:] - boxes[:, :2], np.subtract(word.box[2:], word.box[:2]))
        under = sorted(np.flatnonzero((shared > 0.5 * least).all(axis=1)), key=lambda n: boxes[n, 0])
        text = r"\s*".join(map(re.escape, "".join(plain(word.text).split())))
        right.append(bool(re.search(rf"(?<!\w){text}(?!\w)", " ".join(plain(truth[n].text) for n in under))))
    return np.array(right, bool)
