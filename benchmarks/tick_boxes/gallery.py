"""Draw every tick box that is found in some files, so that the false ones can be counted.

python -m benchmarks.tick_boxes.gallery OUT.png FILE...
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

import jaxlink
from jaxlink.document.form import Form
from jaxlink.document.ticks import TICKED, UNTICKED
from jaxlink.io import reading

_SIZE, _COLUMNS = 88, 16


def crops(form: Form) -> Iterator[Image.Image]:
    ticks = [text for text in (*form.words, *form.entities) if text.text in (TICKED, UNTICKED)]
    picture = reading.picture(form) if ticks else None
    for tick in ticks:
        corners = np.reshape(tick.box, (2, 2)) * picture.width / form.size[0]
        middle, reach = corners.mean(axis=0), 2 * np.ptp(corners[:, 1])
        crop = picture.crop((*(middle - reach), *(middle + reach))).resize((_SIZE - 2, _SIZE - 2)).convert("RGB")
        ImageDraw.Draw(crop).text((0, 0), f"{'on' if tick.text == TICKED else 'off'} {Path(form.source).stem}", "red")
        yield crop


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("files", nargs="+", type=Path)
    arguments = parser.parse_args()
    pages = [page for file in arguments.files for page in jaxlink.read(file)]
    found = [crop for page in pages for crop in crops(page)]
    gallery = Image.new("RGB", (_COLUMNS * _SIZE, (len(found) // _COLUMNS + 1) * _SIZE), "grey")
    for number, crop in enumerate(found):
        gallery.paste(crop, (number % _COLUMNS * _SIZE, number // _COLUMNS * _SIZE))
    gallery.save(arguments.out)
    print(f"{len(found)} tick boxes on {len(pages)} pages")


if __name__ == "__main__":
    main()
