"""How many tick boxes are found with the right state, on blank forms that are flattened and marked.

python -m benchmarks.tick_boxes.scoring FOLDER [--scans]
"""

import argparse
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium
from PIL import Image

import jaxlink
from benchmarks.tick_boxes.sheets import UNKNOWN, Scan, Sheet, degrade, mark_form, render, show_corners
from jaxlink.document import geometry
from jaxlink.document.boxes import middles
from jaxlink.document.form import Form
from jaxlink.document.ticks import TICKED, UNTICKED
from jaxlink.io import ocr
from jaxlink.io.graphics.tick_network import CELL, EMPTY


class Page(NamedTuple):
    form: Form
    boxes: np.ndarray
    kinds: np.ndarray
    framed: np.ndarray
    """The boxes of which two sides that meet show at 200 dpi."""


def count(form: Form, boxes: np.ndarray, kinds: np.ndarray, framed: np.ndarray) -> Counter:
    """A tick is on a box if the box holds its middle. One on a place of unknown kind counts neither way."""
    found = [word for word in (*form.words, *form.entities) if word.text in (TICKED, UNTICKED)]
    points = middles(geometry.as_array(word.box for word in found))
    on = ((points >= boxes[:, None, :2]) & (points <= boxes[:, None, 2:])).all(axis=2)
    unknown, known = on[kinds == UNKNOWN].any(axis=0).sum(), ~np.isin(kinds, (CELL, UNKNOWN))
    on, kinds, faded = on[known], kinds[known], ~framed[known]
    fits = np.array([word.text == UNTICKED for word in found], bool) == (kinds == EMPTY)[:, None]
    right, seen = (on & fits).any(axis=1), on.any(axis=1).sum()
    return Counter(
        pages=1,
        boxes=len(kinds),
        right=right.sum(),
        faded=faded.sum(),
        faded_right=right[faded].sum(),
        wrong=seen - right.sum(),
        false=len(found) - seen - unknown,
    )


def _framed(scan: Scan, sheet: Sheet) -> np.ndarray:
    return show_corners(np.asarray(Image.fromarray(scan.pixels).reduce(2)), scan.to_pixels(sheet.boxes) / 2)


def as_pdfs(sheets: list[Sheet]) -> Iterator[Page]:
    document = pdfium.PdfDocument(sheets[0].content)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "form.pdf").write_bytes(sheets[0].content)
        for form, sheet in zip(jaxlink.read(Path(folder, "form.pdf")), sheets, strict=True):
            yield Page(form, sheet.boxes, sheet.kinds, _framed(render(document[sheet.index], 200), sheet))


def as_scans(sheets: list[Sheet], random: Random) -> Iterator[Page]:
    document = pdfium.PdfDocument(sheets[0].content)
    for sheet in sheets:
        scan = degrade(render(document[sheet.index], 200), random)
        form = ocr.recognise(Image.fromarray(scan.pixels).convert("RGB"))
        yield Page(form, scan.to_pixels(sheet.boxes), sheet.kinds, _framed(scan, sheet))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a folder of blank fillable forms")
    parser.add_argument("--scans", action="store_true", help="scan the pages at 200 dpi, and read them by OCR")
    parser.add_argument("--pages", type=int, default=100, help="the most pages of each form")
    arguments, random, total = parser.parse_args(), Random(1), Counter()
    for path in sorted(arguments.folder.glob("*.pdf")):
        if sheets := mark_form(path, random, arguments.pages, every_button=True):
            for page in as_scans(sheets, random) if arguments.scans else as_pdfs(sheets):
                total.update(count(*page))
    print(f"{total['pages']} pages, {total['boxes']} boxes: {total['right'] / total['boxes']:.1%} right")
    print(f"{total['faded']} of them show no corner, and {total['faded_right']} of those are right")
    print(f"{total['wrong']} with the wrong state; {total['false'] / total['pages']:.2f} false ticks a page")


if __name__ == "__main__":
    main()
