"""Fit the curves of `jaxlink.io.confidence`: `python -m benchmarks.ocr.calibration`. It needs Tesseract."""

import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

import numpy as np
import typer
from jaxtyping import Bool, Float
from PIL import Image
from scipy.optimize import isotonic_regression

import jaxlink
from benchmarks.ocr import pages, scores
from jaxlink.io import confidence, ocr

_SEED = 10
"""Not that of the benchmark, which so checks the curves on other pages."""
_QUANTILES = (0.02, 0.05, 0.1, 0.18, 0.3, 0.5)


def tesseract(picture: Image.Image) -> jaxlink.Form:
    with tempfile.TemporaryDirectory() as folder:
        picture.save(Path(folder, "page.bmp"))
        subprocess.run(["tesseract", "page.bmp", "page", "tsv"], cwd=folder, check=True, capture_output=True)
        return jaxlink.read(Path(folder, "page.tsv"))[0]


def fit(shares: Float[np.ndarray, "words"], right: Bool[np.ndarray, "words"]) -> confidence.Curve:
    """How many words are right in each of some bins, by isotonic regression. The bins of low scores are small."""
    bins = np.split(np.argsort(shares), (np.array(_QUANTILES) * len(shares)).astype(int))
    means, rates = (np.array([values[words].mean() for words in bins]) for values in (shares, right))
    rates = isotonic_regression(rates, weights=list(map(len, bins))).x
    return confidence.Curve((0, *means.round(4).tolist()), (0, *rates.round(3).tolist()))


def main(forms: Path, count: int = 3) -> None:
    """`forms` is a folder of blank fillable PDFs. The coarse scans supply most of the errors."""
    sample = [page for dpi in (100, 120, 200, 300) for page in pages.filled(forms, count, dpi, _SEED + dpi)]
    engines: dict[str, Callable[[Image.Image], jaxlink.Form]] = {"RECOGNISER": ocr.read_words, "TESSERACT": tesseract}
    for name, read in engines.items():
        with patch.object(confidence, name, float):
            shares, right = scores.judged([read(page.picture) for page in sample], sample)
        print(f"{name} = {fit(shares, right)}  # {right.sum()} of {len(right)} words are right")


if __name__ == "__main__":
    typer.run(main)
