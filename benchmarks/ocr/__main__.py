"""Our OCR against RapidOCR, both on one thread: `python -m benchmarks.ocr FOLDER`. It also checks the confidences."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np
import typer
from PIL import Image
from rapidocr import RapidOCR

from benchmarks.ocr import pages, scores
from benchmarks.runs import markdown
from jaxlink import Form
from jaxlink.io import ocr

_SEED = 7
"""Not that of the calibration."""
_BINS = (0.5, 0.9, 0.99)


def _compare(sample: list[pages.Page], rapid: RapidOCR) -> tuple[list[list[str]], list[Form]]:
    """The engines take turns on each page, so that a busy machine slows them alike."""
    forms: list[Form] = []

    def ours(picture: Image.Image) -> str:
        forms.append(ocr.read_words(picture))
        return _text(forms[-1])

    engines: dict[str, Callable[[Image.Image], str]] = {
        "RapidOCR": lambda picture: " ".join(rapid(picture, use_cls=True).txts or ()),
        "without its line classifier": lambda picture: " ".join(rapid(picture, use_cls=False).txts or ()),
        "jaxlink": ours,
    }
    runs = [[_timed(read, page.picture) for read in engines.values()] for page in sample]
    truths, rows = list(map(_text, sample)), []
    for name, results in zip(engines, zip(*runs, strict=True), strict=True):
        texts, seconds = zip(*results, strict=True)
        recalls = (scores.recall(truths, texts, pattern) for pattern in (scores.WORDS, scores.FIGURES))
        rows.append([name, f"{np.mean(seconds):.2f}", *(f"{100 * recall:.1f}" for recall in recalls)])
    return rows, forms


def _text(page: Form | pages.Page) -> str:
    return " ".join(word.text for word in page.words)


def _timed(read: Callable[[Image.Image], str], picture: Image.Image) -> tuple[str, float]:
    started = time.process_time()
    return read(picture), time.process_time() - started


def _reliability(forms: list[Form], sample: list[pages.Page]) -> Iterator[str]:
    confidences, right = scores.judged(forms, sample)
    bins = np.digitize(confidences, _BINS)
    for words in (right[bins == n] for n in range(len(_BINS) + 1)):
        yield f"{words.sum()} of {len(words)}"


def main(forms: Path, count: int = 3) -> None:
    """`forms` is a folder of blank fillable PDFs. FUNSD supplies four times `count` pages."""
    ocr.use_threads(1)
    cv2.setNumThreads(1)
    rapid = RapidOCR(params={"Global.log_level": "critical", "EngineConfig.onnxruntime.intra_op_num_threads": 1})
    samples = {"FUNSD": list(pages.funsd(4 * count, _SEED))}
    samples |= {f"{dpi} dpi": list(pages.filled(forms, count, dpi, _SEED + dpi)) for dpi in (200, 300)}
    _compare(samples["FUNSD"][:1], rapid)  # To load the models.
    speeds, reliabilities = [], []
    for name, sample in samples.items():
        rows, read = _compare(sample, rapid)
        speeds += [[name, *row] for row in rows]
        reliabilities.append([name, *_reliability(read, sample)])
    print(markdown(["pages", "engine", "CPU seconds a page", "words", "figures"], speeds))
    print(markdown(["pages", f"right below {_BINS[0]}", *(f"from {edge}" for edge in _BINS)], reliabilities))


if __name__ == "__main__":
    typer.run(main)
