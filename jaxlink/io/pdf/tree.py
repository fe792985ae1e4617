"""The file's object tree, through pikepdf, for what PDFium has no calls. Plain pages never import this."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import pikepdf
from pikepdf import Array, Dictionary, Stream

from jaxlink.errors import JaxlinkError
from jaxlink.io.pdf.xfa import parse_values


def dictionary(item: Any) -> Any:
    """A dictionary or a stream as it is, and anything else as an empty dictionary."""
    return item if isinstance(item, Dictionary | Stream) else {}


def items(item: Any) -> list[Any]:
    """The members of an array, or one object where an array of them may stand."""
    return list(item) if isinstance(item, Array) else [] if item is None else [item]  # type: ignore[call-overload]


def number(item: Any, default: float = 0) -> float:
    return float(item) if isinstance(item, int | float | Decimal) else default


def rectangle(item: Any) -> list[float]:
    """Four numbers, with zeros for any that are missing."""
    return [*map(number, items(item)), 0.0, 0.0, 0.0, 0.0][:4]


def content(stream: Any) -> bytes:
    """What a stream holds, or nothing if it is none or is damaged."""
    try:
        return stream.read_bytes() if isinstance(stream, Stream) else b""
    except pikepdf.PdfError:
        return b""


@contextmanager
def reading() -> Iterator[None]:
    try:
        yield
    except pikepdf.PdfError as error:
        raise JaxlinkError("the page's objects are damaged") from error


class Tree:
    def __init__(self, pdf: Path | bytes) -> None:
        with reading():
            self.file = pikepdf.open(pdf if isinstance(pdf, Path) else io.BytesIO(pdf), inherit_page_attributes=False)
        self.form = dictionary(self.file.Root.get("/AcroForm"))

    def close(self) -> None:
        self.file.close()

    @cached_property
    def _pages(self) -> list[Any]:
        """A lost page keeps its place, as it does in PDFium."""
        pages, waiting, visited = [], [self.file.Root.get("/Pages")], set()
        while waiting:
            node = dictionary(waiting.pop())
            if "/Kids" not in node:
                pages.append(node)
            elif node.objgen not in visited:
                visited.add(node.objgen)
                waiting += items(node["/Kids"])[::-1]
        return pages

    def page(self, number: int) -> Any:
        return self._pages[number - 1] if number <= len(self._pages) else {}

    def unit(self, page: int) -> float:
        return max(number(self.page(page).get("/UserUnit")), 0) or 1.0

    @cached_property
    def xfa_values(self) -> dict[str, str]:
        parts = items(self.form.get("/XFA"))
        packets = parts if len(parts) == 1 else [part for name, part in pairwise(parts) if name == "datasets"]
        return parse_values(content(packets[0])) if packets else {}

    def is_on(self, layer: Any) -> bool:
        """Whether an optional content group, or a membership of such groups, shows when the file is opened."""
        if isinstance(layer, Array):
            name, *terms = items(layer) or [None]
            states = map(self.is_on, terms)
            return not any(states) if name == "/Not" else any(states) if name == "/Or" else all(states)
        layer = dictionary(layer)
        if layer.get("/Type") != "/OCMD":
            return not layer or self._group_is_on(layer)
        if "/VE" in layer:
            return self.is_on(layer["/VE"])
        on = [self._group_is_on(group) for group in map(dictionary, items(layer.get("/OCGs"))) if group]
        policies = {"/AllOn": all(on), "/AnyOff": not all(on), "/AllOff": not any(on)}
        return not on or policies.get(str(layer.get("/P")), any(on))

    def _group_is_on(self, group: Any) -> bool:
        settings = dictionary(dictionary(self.file.Root.get("/OCProperties")).get("/D"))
        on, off = ({o.objgen for o in map(dictionary, items(settings.get(key))) if o} for key in ("/ON", "/OFF"))
        viewed = dictionary(dictionary(group.get("/Usage")).get("/View")).get("/ViewState") != "/OFF"
        return viewed and group.objgen not in off and (group.objgen in on or settings.get("/BaseState") != "/OFF")
