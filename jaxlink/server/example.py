"""A made-up invoice with pairs, tick boxes and a table. It is a PDF with its own text, so it needs no OCR."""

import io
from collections.abc import Iterator

import pikepdf
from pikepdf import Dictionary, Name

NAME = "example.pdf"

_WIDTH, _HEIGHT = 595, 540
_INK, _GREY, _SHADE = "0.1 0.14 0.2", "0.6 0.63 0.68", "0.92 0.94 0.96"
_PAIRS = (
    ("Bill to:", "Quayside Boat Works", 48, 120, 135),
    ("Customer No:", "C-2291", 48, 142, 135),
    ("Order No:", "PO-88213", 48, 164, 135),
    ("Invoice No:", "INV-20417", 370, 120, 465),
    ("Invoice date:", "9 March 2026", 370, 142, 465),
    ("Due date:", "8 April 2026", 370, 164, 465),
    ("Subtotal:", "£408.00", 370, 352, 485),
    ("VAT 20%:", "£81.60", 370, 374, 485),
    ("Total:", "£489.60", 370, 396, 485),
)
_TABLE = (
    ("Description", "Quantity", "Unit price", "Amount"),
    ("Ball valve, 25 mm", "12", "18.50", "222.00"),
    ("Gasket set", "40", "2.40", "96.00"),
    ("Pressure gauge", "3", "30.00", "90.00"),
)
_COLUMNS = (56, 290, 370, 485)
_OPTIONS = (("Bank transfer", 48, True), ("Card", 165, False), ("Cash", 245, False))


def pdf() -> bytes:
    fonts = {
        key: Dictionary(Type=Name.Font, Subtype=Name.Type1, BaseFont=Name(font), Encoding=Name.WinAnsiEncoding)
        for key, font in (("/Plain", "/Helvetica"), ("/Bold", "/Helvetica-Bold"))
    }
    content = io.BytesIO()
    with pikepdf.new() as file:
        page = file.add_blank_page(page_size=(_WIDTH, _HEIGHT))
        page.Resources = Dictionary(Font=Dictionary(fonts))
        page.Contents = file.make_stream("\n".join(_operators()).encode("cp1252"))
        file.save(content, deterministic_id=True)
    return content.getvalue()


def _text(text: str, x: float, y: float, font: str = "Plain", size: float = 10.5) -> str:
    return f"BT /{font} {size} Tf 1 0 0 -1 {x} {y} Tm ({text}) Tj ET"


def _operators() -> Iterator[str]:
    """With y growing downwards."""
    yield f"1 0 0 -1 0 {_HEIGHT} cm {_SHADE} rg 48 208 499 26 re f {_INK} rg {_GREY} RG 0.6 w"
    yield _text("Example Valves Ltd", 48, 66, "Bold", 18) + " " + _text("INVOICE", 370, 66, "Bold", 18)
    for key, value, x, y, value_x in _PAIRS:
        yield _text(key, x, y, "Bold") + " " + _text(value, value_x, y)
    for row, cells in enumerate(_TABLE):
        y = 225 + 28 * row
        yield from (_text(cell, x, y, "Plain" if row else "Bold") for cell, x in zip(cells, _COLUMNS, strict=True))
        yield f"48 {y + 9} m 547 {y + 9} l S"
    yield _text("Payment method:", 48, 452, "Bold") + f" {_INK} RG 0.8 w"
    for option, x, ticked in _OPTIONS:
        yield f"{x} 466 11 11 re S " + _text(option, x + 17, 475.5)
        if ticked:
            yield f"{x + 2} 468 m {x + 9} 475 l S {x + 2} 475 m {x + 9} 468 l S"
