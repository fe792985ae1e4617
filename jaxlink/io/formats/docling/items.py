"""The parts of a `DoclingDocument` that jaxlink reads."""

from typing import Any, Literal

from jaxlink.document.form import Box
from jaxlink.errors import JaxlinkError
from jaxlink.io.formats import schema
from jaxlink.io.formats.schema import Count, Number, Text
from jaxlink.io.formats.services import Message


class _Box(Message):
    l: Number  # noqa: E741
    t: Number
    r: Number
    b: Number
    coord_origin: Literal["TOPLEFT", "BOTTOMLEFT"] = "TOPLEFT"


class Place(Message):
    page_no: Count
    bbox: _Box
    charspan: tuple[int, int] = (0, 0)


class _Formatting(Message):
    bold: bool = False


class _Text(Message):
    self_ref: str = ""
    text: Text = ""
    orig: Text = ""
    label: str = ""
    prov: list[Place] = []
    formatting: _Formatting | None = None
    parent: dict[str, str] = {}

    def printed(self) -> str:
        """`orig` still has a list item's number."""
        return self.orig if self.orig.endswith(self.text) else self.text


class _Group(Message):
    self_ref: str = ""
    label: str = ""
    parent: dict[str, str] = {}


class _Cell(Message):
    text: Text = ""
    bbox: _Box | None = None
    ref: Any = None
    """Such a cell's content is among the document's texts."""
    start_row_offset_idx: Count = 0
    end_row_offset_idx: Count = 1
    start_col_offset_idx: Count = 0
    end_col_offset_idx: Count = 1


class _Cells(Message):
    table_cells: list[_Cell] = []


class Table(Message):
    prov: list[Place] = []
    data: _Cells


class Node(Message):
    cell_id: int
    text: Text = ""
    label: str = ""
    prov: Place | None = None
    item_ref: dict[str, str] = {}
    """The text that it stands for, whose place it has if it has none of its own."""


class _Edge(Message):
    label: str
    source_cell_id: int
    target_cell_id: int


class _Graph(Message):
    cells: list[Node] = []
    links: list[_Edge] = []


class _Region(Message):
    graph: _Graph = _Graph.model_construct()


class _Size(Message):
    width: Number
    height: Number


class _Image(Message):
    uri: str = ""


class _Page(Message):
    size: _Size
    image: _Image = _Image.model_construct()


class Document(Message):
    texts: list[_Text] = []
    groups: list[_Group] = []
    tables: list[Table] = []
    key_value_items: list[_Region] = []
    form_items: list[_Region] = []
    pages: dict[Count, _Page] = {}

    def box(self, box: _Box, page: int) -> Box:
        if page not in self.pages:
            raise JaxlinkError(f"has text on page {page}, which is not among its pages")
        height = self.pages[page].size.height
        top, bottom = (height - box.t, height - box.b) if box.coord_origin == "BOTTOMLEFT" else (box.t, box.b)
        return schema.box([(round(box.l, 3), round(top, 3)), (round(box.r, 3), round(bottom, 3))])
