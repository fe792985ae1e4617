"""ICDAR 2013's measure for tables: which cell is next to which, over a whole PDF.

Rows of texts cannot say that a cell spans, so a true cell that does stands in its first row and column alone. The
competition also related it to the neighbours of its other rows and columns, so its figures are not quite these.
"""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise, zip_longest
from pathlib import Path
from xml.etree import ElementTree

from benchmarks.expected import Rows, as_rows
from jaxlink.evaluation.metrics import plain

Relations = Counter[tuple[str, str, str]]
"""A cell's normalised text, `right` or `below`, and the text of the next cell there that is not empty."""


def truth(pdf: Path) -> Relations:
    """From NAME-str.xml beside it."""
    return relations(map(_rows, ElementTree.parse(pdf.with_name(f"{pdf.stem}-str.xml")).iter("region")))


def _rows(region: ElementTree.Element) -> Rows:
    places = {(int(cell.attrib["start-row"]), int(cell.attrib["start-col"])): cell for cell in region.iter("cell")}
    return as_rows({place: cell.findtext("content", "") for place, cell in places.items()})


def relations(tables: Iterable[Rows]) -> Relations:
    return Counter(
        (text, way, neighbour)
        for rows in tables
        for way, lines in (("right", rows), ("below", zip_longest(*rows, fillvalue="")))
        for line in lines
        for text, neighbour in pairwise(filter(None, map(plain, line)))
    )
