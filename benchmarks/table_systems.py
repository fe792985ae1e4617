"""Programs that find tables, each as a function from a file to every page's tables. Peers are imported on first use."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import jaxlink
from benchmarks import documents
from benchmarks.expected import Rows
from jaxlink.io.formats import native


class Grid(NamedTuple):
    columns: list[str]
    """Empty for a peer, which gives the headers as rows."""
    rows: Rows


Pages = dict[int, list[Grid]]
"""By page number, from 1."""
System = Callable[[Path], Pages]


def ours(linker: "jaxlink.Linker", keep: Path | None = None) -> System:
    """The `tables` that `--to json` writes."""

    def find(path: Path) -> Pages:
        pages = map(native.dump, linker.predict(documents.read_pages(path, keep)))
        return {page["page"]: [Grid(table["columns"], table["rows"]) for table in page["tables"]] for page in pages}

    return find


def _grid(rows: Iterable[Iterable[str | None]]) -> Grid:
    return Grid([], [[text or "" for text in row] for row in rows])


def _pdfplumber(path: Path) -> Pages:
    import pdfplumber

    if path.suffix != ".pdf":
        return {}
    with pdfplumber.open(path) as pdf:
        return {page.page_number: list(map(_grid, page.extract_tables())) for page in pdf.pages}


def _camelot(path: Path, flavor: str) -> Pages:
    import camelot

    pages: Pages = {}
    for table in camelot.read_pdf(str(path), pages="all", flavor=flavor) if path.suffix == ".pdf" else ():
        pages.setdefault(int(table.page), []).append(_grid(table.data))
    return pages


def _img2table(path: Path) -> Pages:
    from img2table.document import PDF, Image

    if path.suffix == ".pdf":
        pages = PDF(path).extract_tables(borderless_tables=True)
    else:
        pages = {0: Image(path).extract_tables(_img2table_ocr(), borderless_tables=True)}
    return {index + 1: list(map(_img2table_grid, tables)) for index, tables in pages.items()}


def _img2table_grid(table: Any) -> Grid:
    """It repeats a cell that spans, which the others give once."""
    rows = [[((cell.bbox.x1, cell.bbox.y1), cell.value) for cell in row] for row in table.content.values()]
    unseen = dict(cell for row in rows for cell in row)
    return _grid((unseen.pop(box, None) for box, _ in row) for row in rows)


@cache
def _img2table_ocr() -> Any:
    from img2table.ocr import RapidOCR

    return RapidOCR()


PEERS: dict[str, System] = {
    "pdfplumber": _pdfplumber,
    "camelot-lattice": partial(_camelot, flavor="lattice"),
    "camelot-hybrid": partial(_camelot, flavor="hybrid"),
    "img2table": _img2table,
}
"""At their defaults, but for img2table's borderless tables. Only img2table reads pictures."""
