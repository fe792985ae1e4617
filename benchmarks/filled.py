"""Filled forms as files for the real readers: `python -m benchmarks.filled BLANKS... --out DIR [--pages N]`.

Each chosen page is filled once, and written as a flattened NAME.pdf and as NAME-scan.png at 200 dpi. Beside each lies
a .json with its gold labels in that file's coordinates, so `python -m benchmarks.documents DIR` scores a model on them.
"""

import io
import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import zip_longest
from pathlib import Path
from typing import Annotated

import matplotlib
import numpy as np
import pikepdf
import typer
from PIL import Image, ImageFilter

from jaxlink.datasets import catalogue
from jaxlink.datasets.filled import blanks, fields, filling, plan
from jaxlink.datasets.filled.setting import Type
from jaxlink.datasets.filled.space import centre, height, level, width
from jaxlink.document import geometry
from jaxlink.document.form import Box, Form, Word
from jaxlink.document.ticks import TICKED
from jaxlink.io.formats.table import WRITERS
from jaxlink.io.pdf.library import opened
from jaxlink.io.pdf.page import loaded
from jaxlink.io.pdf.tree import dictionary, items, rectangle
from jaxlink.io.pdf.values import Widget

_ENCODING = "cp1252"
_BASELINE = 0.33
"""Ems below the middle of a word's box."""


def flattened(path: Path, number: int, fill: filling.Fill, hand: random.Random | None = None) -> bytes:
    """A filled page with no fields left. Its boxes are ticked as the form does it, or else by `hand`."""
    with opened(path) as document, loaded(document, number) as shown:
        to_page = np.linalg.inv(shown.matrix)[:, :2].ravel()
    with pikepdf.open(path) as file:
        page, form = file.pages[number - 1], dictionary(file.Root.get("/AcroForm"))
        ticked = [field for field, words in fill.written.items() if words[0].text == TICKED]
        widgets = {
            place: Widget(annotation, form)
            for place, annotation in enumerate(map(dictionary, items(page.obj.get("/Annots"))))
            if fields.is_shown_widget(annotation)
        }
        own = {f.annotation for f in ticked if not hand and f.annotation in widgets and f.options}
        looks = [_look(page, widget, place in own) for place, widget in widgets.items()]
        marks = [_mark(field.box, hand or random.Random(0)) for field in ticked if field.annotation not in own]
        name = _font_name(fill.type)
        font = pikepdf.Object.parse(f"<</Type/Font/Subtype/Type1/BaseFont/{name}/Encoding/WinAnsiEncoding>>".encode())
        key = page.add_resource(font, pikepdf.Name.Font, pikepdf.Name.Filled)
        values = (word for field, words in fill.written.items() if not field.tick for word in words)
        texts = [f"BT {key} {word.size} Tf {' '.join(_shown(word, fill.type))} ET" for word in values]
        # The white ground of some fields would hide the box that is printed under them.
        blend = pikepdf.Dictionary(BM=pikepdf.Name.Multiply)
        looks.insert(0, f"{page.add_resource(blend, pikepdf.Name.ExtGState, pikepdf.Name.Blended)} gs")
        page.contents_add(b"q\n", prepend=True)
        page.contents_add("\n".join(["\nQ", *looks, f"{_numbers(to_page)} cm", *texts, *marks]).encode())
        page.obj.Annots = []
        single, content = pikepdf.new(), io.BytesIO()
        single.pages.append(page)
        single.save(content, deterministic_id=True)
    return content.getvalue()


def _numbers(numbers: Sequence[float] | np.ndarray) -> str:
    return " ".join(f"{number:.3f}" for number in numbers)


def _look(page: pikepdf.Page, widget: Widget, ticked: bool) -> str:
    """What a viewer draws for a field that holds no text: its stored appearance, or else its frame."""
    left, bottom, right, top = geometry.polygon_box(np.reshape(rectangle(widget.annotation.get("/Rect")), (2, 2)))
    look = widget.normal
    if isinstance(look, pikepdf.Dictionary):
        look = look.get(fields.ticked_state(widget) if ticked else "/Off")
    elif fields.takes_input(widget) and str(widget.get("/V") or "").strip():
        look = None
    if isinstance(look, pikepdf.Stream) and "/BBox" in look:
        look.Type, look.Subtype = pikepdf.Name.XObject, pikepdf.Name.Form
        name = page.add_resource(look, pikepdf.Name.XObject, pikepdf.Name(f"/Look{look.objgen[0]}"))
        place = pikepdf.Rectangle(left, bottom, right, top)
        options = {"invert_transformations": False, "allow_shrink": True, "allow_expand": True}
        return page.calc_form_xobject_placement(look, name, place, **options).decode()
    if not items(dictionary(widget.annotation.get("/MK")).get("/BC")):
        return ""
    if dictionary(widget.annotation.get("/BS")).get("/S") == "/U":
        return f"{_numbers((left, bottom + 0.5))} m {_numbers((right, bottom + 0.5))} l S"
    return f"{_numbers((left + 0.5, bottom + 0.5, right - left - 1, top - bottom - 1))} re S"


def _font_name(type_: Type) -> str:
    return ("Courier" if type_.monospaced else "Helvetica") + "-Bold" * type_.bold


@cache
def _advances(font: str) -> dict[int, float]:
    metrics = Path(matplotlib.get_data_path(), "fonts", "pdfcorefonts", f"{font}.afm").read_text("latin-1")
    return {int(code): int(advance) / 1000 for code, advance in re.findall(r"^C (\d+) ; WX (\d+)", metrics, re.M)}


def _shown(word: Word, type_: Type) -> Iterator[str]:
    """The operators that make a word fill its box: by its width, or a character to a cell where it is in a comb."""
    type_, codes = type_._replace(size=word.size), word.text.encode(_ENCODING, "replace")
    advances = [type_.size * _advances(_font_name(type_)).get(code, 0.56) for code in codes]
    baseline = level(word.box) + _BASELINE * type_.size
    if abs(width(word.box) - type_.length(word.text)) < 0.05:
        scale = 100 * width(word.box) / sum(advances)
        yield f"{scale:.1f} Tz 1 0 0 -1 {_numbers((word.box[0], baseline))} Tm <{codes.hex()}> Tj"
        return
    middles = np.linspace(word.box[0] + 0.3 * type_.size, word.box[2] - 0.3 * type_.size, len(codes))
    for code, middle, advance in zip(codes, middles, advances, strict=True):
        yield f"100 Tz 1 0 0 -1 {_numbers((middle - advance / 2, baseline))} Tm <{code:02x}> Tj"


def _mark(box: Box, hand: random.Random) -> str:
    """A cross, a tick or a scribble that fills the box."""
    scribble = [(0.8 * (-1) ** turn, 0.2 * turn - 0.8) for turn in range(9)]
    cross, tick = [[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]], [[(-0.9, 0), (-0.2, 0.8), (1.3, -1.3)]]
    strokes = hand.choice([cross, cross, tick, tick, [scribble]])
    reach, drawn = hand.uniform(0.33, 0.48) * min(width(box), height(box), 12), []
    for stroke in strokes:
        points = [np.add(point, (hand.gauss(0, 0.1), hand.gauss(0, 0.1))) * reach for point in stroke]
        first, *rest = (_numbers(point + (centre(box), level(box))) for point in points)
        drawn.append(f"{first} m {' l '.join(rest)} l S")
    return f"q {hand.uniform(0.7, 1.4):.2f} w 1 J 1 j {' '.join(drawn)} Q"


def scanned(pdf: bytes, gold: Form, chance: random.Random) -> tuple[Image.Image, Form]:
    """A page at 200 dpi with skew, blur, noise and JPEG's marks, and its labels in those pixels."""
    with opened(pdf) as document, loaded(document, 1) as page:
        view = page.scan()
    angle = chance.uniform(-1.2, 1.2)
    image = Image.fromarray(view.pixels).convert("L").rotate(-angle, Image.Resampling.BICUBIC, fillcolor=255)
    ink = np.asarray(image.filter(ImageFilter.GaussianBlur(chance.uniform(0.3, 0.9))), np.float32) / 255
    black, white = chance.uniform(0, 40), chance.uniform(230, 255)
    noise = np.random.default_rng(chance.getrandbits(32)).standard_normal(ink.shape, np.float32) * chance.uniform(2, 7)
    content = io.BytesIO()
    grey = (black + (white - black) * ink + noise).clip(0, 255).astype(np.uint8)
    Image.fromarray(grey).save(content, "JPEG", quality=chance.randint(45, 85))
    middle = np.tile(image.size, 2) / 2

    def moved(box: Box) -> Box:
        return tuple(
            (geometry.turned(geometry.as_array([box]) * view.scale - middle, angle)[0] + middle).round(1).tolist()
        )

    entities = [
        replace(entity, box=moved(entity.box), words=tuple(Word(word.text, moved(word.box)) for word in entity.words))
        for entity in gold.entities
    ]
    return Image.open(content), replace(gold, entities=tuple(entities), size=image.size, angle=angle, graphics=None)


def spread(files: Sequence[Path], count: int) -> list[tuple[Path, int]]:
    """So many pages with fields, taken in turn from each folder, and within it from each file."""

    def in_turn(lists: list[list[tuple[Path, int]]]) -> list[tuple[Path, int]]:
        return [page for round_ in zip_longest(*lists) for page in round_ if page]

    chance, folders = random.Random(0), dict[Path, list[list[tuple[Path, int]]]]()
    for file in chance.sample(files, len(files)):
        pages = [(file, number) for number in fields.read_fields(file)]
        folders.setdefault(file.parent, []).append(chance.sample(pages, len(pages)))
    return in_turn([in_turn(own) for own in folders.values()])[:count]


def write(path: Path, blank: blanks.Blank, out: Path) -> None:
    name, planned = f"{path.stem.replace('.', '-')}-{blank.form.page}", plan.plan(blank)
    fill, chance = filling.fill(planned, name), random.Random(name)
    gold = replace(filling.labelled(planned, filling.printed(planned), fill.written), page=1, source="")
    image, seen = scanned(flattened(path, blank.form.page, fill, chance), gold, chance)
    out.mkdir(parents=True, exist_ok=True)
    (out / f"{name}.pdf").write_bytes(flattened(path, blank.form.page, fill))
    image.save(out / f"{name}-scan.png", dpi=(200, 200), compress_level=1)
    for stem, form in ((name, gold), (f"{name}-scan", seen)):
        (out / f"{stem}.json").write_bytes(WRITERS["json"].file([WRITERS["json"].render(form)]))


def main(folders: list[Path], out: Annotated[Path, typer.Option()], pages: int = 40) -> None:
    chosen = spread([file for folder in folders for file in catalogue.blank_files(folder)], pages)
    for path in dict.fromkeys(path for path, _ in chosen):
        for blank in blanks.read_blanks(path):
            if (path, blank.form.page) in chosen:
                write(path, blank, out)


if __name__ == "__main__":
    typer.run(main)
