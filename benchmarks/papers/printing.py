"""From the HTML pages to a folder of PDFs and scans with its `expected.json`."""

import json
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pypdfium2
from PIL import Image, ImageFilter
from playwright.sync_api import Page, sync_playwright

PAGES = Path(__file__).parent / "pages"
_TRUTH = Path(__file__).parent / "truth.js"
_SCAN_EVERY = 4
_DPI = 200


def build(out: Path) -> None:
    """Print every paper to the folder OUT, and scan every fourth."""
    print_papers(sorted(PAGES.glob("*.html")), out)


def print_papers(papers: Sequence[Path], out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    expected = {}
    with _tab() as tab:
        for index, paper in enumerate(papers):
            pdf, picture = out / f"{paper.stem}.pdf", out / f"{paper.stem}-scan.jpg"
            expected[pdf.name] = _print(tab, paper, pdf)
            if index % _SCAN_EVERY == 0:
                _scan(pdf, seed=index).save(picture, quality=70, dpi=(_DPI, _DPI))
                expected[picture.name] = expected[pdf.name]
    (out / "expected.json").write_text(json.dumps(expected, ensure_ascii=False, indent=1), encoding="utf-8")


def chromium() -> str | None:
    return os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")


@contextmanager
def _tab() -> Iterator[Page]:
    if not chromium():
        raise SystemExit("needs chromium on the PATH, or in CHROMIUM")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium(), args=["--disable-quic", "--no-proxy-server"])
        yield browser.new_page(offline=True)
        browser.close()


def _print(tab: Page, paper: Path, pdf: Path) -> dict[str, Any]:
    """Write the PDF, and give what is expected of it."""
    tab.goto(paper.resolve().as_uri())
    tab.pdf(path=pdf, prefer_css_page_size=True, print_background=True)
    with pypdfium2.PdfDocument(pdf) as document:
        if len(document) > 1:
            raise SystemExit(f"{paper}: does not fit on one page")
    return tab.evaluate(_TRUTH.read_text(encoding="utf-8"))


def _scan(pdf: Path, seed: int) -> Image.Image:
    """As from an office scanner: grey, a little askew, soft and grainy."""
    random = np.random.default_rng(seed)
    with pypdfium2.PdfDocument(pdf) as document:
        page = document[0].render(scale=_DPI / 72).to_pil().convert("L")
    page = page.rotate(random.uniform(-1.2, 1.2), Image.Resampling.BICUBIC, fillcolor=255)
    grey = np.asarray(page.filter(ImageFilter.GaussianBlur(0.4))) * 0.92 + 12
    return Image.fromarray(random.normal(grey, 4).clip(0, 255).astype(np.uint8))
