"""How many of the lines that PDFs draw are found on scans of them: `python -m benchmarks.graphics FOLDER...`.

The first page of every tenth file is drawn at 200 dpi, turned by up to 2 degrees, blurred and made noisy. The PDF's
own words stand in for OCR's. Lines count by their length, and match within 6 pixels.
"""

import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageFilter

import jaxlink
from jaxlink.document import geometry
from jaxlink.document.form import Form, Graphics
from jaxlink.io import reading
from jaxlink.io.graphics import pixels, rules


def pages(folder: Path) -> Iterator[Form]:
    for path in sorted(folder.rglob("*.pdf"))[::10]:
        with suppress(jaxlink.JaxlinkError):
            form = jaxlink.read(path)[0]
            if form.graphics and form.graphics.lines:
                yield form


def scanned(form: Form, angle: float, random: np.random.Generator) -> Image.Image:
    page = reading.picture(form).convert("L").rotate(-angle, Image.Resampling.BILINEAR, center=(0, 0), fillcolor=255)
    grey = 10 + 0.88 * np.asarray(page.filter(ImageFilter.GaussianBlur(0.8))) + random.normal(0, 5, page.size[::-1])
    return Image.fromarray(grey.clip(0, 255).astype(np.uint8)).convert("RGB")


def matched(graphics: Graphics, others: Graphics, size: tuple[int, int]) -> tuple[int, int]:
    """The length of the lines that lies along the others, and their whole length."""
    own, near = np.zeros((2, *size[::-1]), np.uint8)
    for mask, lines, width in ((own, graphics.lines, 1), (near, others.lines, 12)):
        cv2.polylines(mask, list(np.reshape(lines, (-1, 2, 2)).astype(np.int32)), False, 1, width)
    return np.count_nonzero(own & near), np.count_nonzero(own)


def main(folder: Path) -> None:
    random, lengths, times = np.random.default_rng(0), np.zeros((2, 2)), []
    for form in pages(folder):
        angle = random.uniform(-2, 2)
        image = scanned(form, angle, random)
        scale = image.width / form.size[0]
        words = geometry.as_array(word.box for word in (*form.words, *form.fixed_words()) if "__" not in word.text)
        drawn = rules.as_graphics(scale * geometry.as_array(form.graphics.lines), np.zeros((0, 4)), angle)
        start = time.process_time()
        found = pixels.find_graphics(image, geometry.turned(scale * words, angle), angle + random.uniform(-0.3, 0.3))
        times.append(1000 * (time.process_time() - start))
        lengths += matched(found, drawn, image.size), matched(drawn, found, image.size)
    precision, recall = lengths[:, 0] / lengths[:, 1]
    print(f"{folder.name}: {len(times)} pages, precision {precision:.1%}, recall {recall:.1%}", end=", ")
    print(f"{np.median(times):.0f} ms a page (at most {max(times):.0f})")


if __name__ == "__main__":
    cv2.setNumThreads(1)
    for name in sys.argv[1:]:
        main(Path(name))
