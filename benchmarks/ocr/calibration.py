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
from scipy.optimize import minimize

import jaxlink
from benchmarks.ocr import pages, scores
from jaxlink.io import confidence, ocr

_SEED = 10
"""Not that of the benchmark, which so checks the curves on other pages."""


def tesseract(picture: Image.Image) -> jaxlink.Form:
    with tempfile.TemporaryDirectory() as folder:
        picture.save(Path(folder, "page.bmp"))
        subprocess.run(["tesseract", "page.bmp", "page", "tsv"], cwd=folder, check=True, capture_output=True)
        return jaxlink.read(Path(folder, "page.tsv"))[0]


def fit(shares: Float[np.ndarray, "words"], right: Bool[np.ndarray, "words"]) -> confidence.Curve:
    odds, signs = np.array(list(map(confidence.log_odds, shares))), np.where(right, 1, -1)
    best = minimize(lambda line: np.logaddexp(0, -signs * (line[0] * odds + line[1])).mean(), (1, 0))
    return confidence.Curve(*best.x.round(2).tolist())


def main(forms: Path, count: int = 3) -> None:
    """`forms` is a folder of blank fillable PDFs. Scans of 120 dpi supply most of the errors."""
    sample = [page for dpi in (120, 200, 300) for page in pages.filled(forms, count, dpi, _SEED + dpi)]
    engines: dict[str, Callable[[Image.Image], jaxlink.Form]] = {"RECOGNISER": ocr.recognise, "TESSERACT": tesseract}
    for name, read in engines.items():
        with patch.object(confidence, name, float):
            shares, right = scores.judged([read(page.picture) for page in sample], sample)
        print(f"{name} = {fit(shares, right)}  # {right.sum()} of {len(right)} words are right")


if __name__ == "__main__":
    typer.run(main)
