"""The second engine, Tesseract: it reads the lines that RapidOCR found, in the languages that the user names."""

import io
import os
import re
import subprocess
import unicodedata
from collections.abc import Iterator, Sequence

import numpy as np
from PIL import Image, ImageOps

from jaxlink.errors import JaxlinkError
from jaxlink.io import confidence
from jaxlink.io.ocr import languages
from jaxlink.io.ocr.lines import Line, Span, is_tall, joined

_OPTIONS = "--psm 7 -c tessedit_create_tsv=1 -c tessedit_create_txt=1 -c preserve_interword_spaces=1"
"""Each picture is one line, and it is written both as TSV and as plain text."""
_HEIGHT = 48
_MARGIN = 12
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3000-\u9fff\uac00-\ud7af]")
"""Scripts whose words Tesseract's TSV cuts into syllables. Its plain text has their real spaces."""


def _run(*arguments: str, content: bytes = b"") -> str:
    # On single lines, its threads only wait for each other.
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
    try:
        done = subprocess.run(["tesseract", *arguments], input=content, capture_output=True, env=environment)
    except OSError as error:
        raise JaxlinkError(
            f"reading in a named language needs the program tesseract ({error.strerror}); "
            "on Debian or Ubuntu, run: apt install tesseract-ocr"
        ) from error
    # It goes on, and ends well, as long as one of its packs loads.
    if done.returncode or b"Failed loading language" in done.stderr:
        cause = " ".join(re.sub(r"Page \d+", "", done.stderr.decode(errors="replace")).split())
        raise JaxlinkError(f"Tesseract failed: {cause[:300] or f'exit code {done.returncode}'}")
    return done.stdout.decode(errors="replace")


def packs(names: Sequence[str]) -> list[str]:
    if not any(name.strip() for name in names):
        return []
    _, *installed = _run("--list-langs").splitlines() or [""]
    named = languages.packs(names, set(installed) - {"osd"})
    languages.packs(["eng"], installed)  # Latin words need it. It comes with the program.
    return named


def read(lines: Sequence[Line], packs: Sequence[str]) -> list[list[Span]]:
    """The words of each line. One process takes all the lines, as the pages of a TIFF."""
    if not lines:
        return []
    pictures = [_picture(line) for line in lines]
    tiff = io.BytesIO()
    pictures[0].save(tiff, "TIFF", save_all=True, append_images=pictures[1:])
    output = _run("stdin", "stdout", "-l", "+".join(dict.fromkeys(packs)), *_OPTIONS.split(), content=tiff.getvalue())
    _, *pages = re.split(r"^1\t.*", output, flags=re.MULTILINE)
    readings = (_parse(page, picture.width) for page, picture in zip(pages, pictures, strict=True))
    return [
        [_join(words, " ")] if words and is_tall(line.quad) else words
        for line, words in zip(lines, readings, strict=True)
    ]


def _picture(line: Line) -> Image.Image:
    """Dark on light, at a size that Tesseract reads well, and with a margin."""
    grey = Image.fromarray(line.crop).convert("L")
    width = min(max(1, round(grey.width * _HEIGHT / grey.height)), 30_000)  # Its coordinates have 16 bits.
    grey = ImageOps.autocontrast(grey.resize((width, _HEIGHT), Image.Resampling.LANCZOS))
    paper = int(np.median(np.asarray(grey)))
    framed = ImageOps.expand(grey, _MARGIN, paper)
    return ImageOps.invert(framed) if paper < 128 else framed


def _parse(page: str, width: int) -> list[Span]:
    """Tesseract's output for one picture: the TSV's rows, then the plain text."""
    rows = [row.split("\t") for row in page.splitlines()]
    plain = " ".join(row[0] for row in rows if len(row) == 1)
    words = []
    for *_, left, _, length, _, score, text in (row for row in rows if len(row) == 12 and row[0] == "5"):
        start, end = np.clip((np.cumsum([int(left), int(length)]) - _MARGIN) / (width - 2 * _MARGIN), 0, 1).tolist()
        share = float(score) / 100
        words += [Span(text.strip(), start, end, share, confidence.TESSERACT(share))] if text.strip() else []
    return [word for word in map(_join, _syllables_of_words(words, plain)) if word.text]


def _syllables_of_words(words: list[Span], plain: str) -> Iterator[list[Span]]:
    group: list[Span] = []
    for word in words:
        space, _, plain = plain.partition(word.text)
        if group and (space or not _UNSPACED.search(group[-1].text + word.text)):
            yield group
            group = []
        group.append(word)
    if group:
        yield group


def _join(parts: Sequence[Span], between: str = "") -> Span:
    word = joined(parts, between)
    # Tesseract adds marks of direction, splits the Thai vowel am, and writes the micro sign for the Greek mu.
    text = re.sub("[\u200e\u200f]", "", word.text).replace("\u0e4d\u0e32", "\u0e33")
    text = text.replace("\u00b5", "\u03bc") if re.search("[Α-ώ]", text) else text
    return word._replace(text=unicodedata.normalize("NFC", text))
