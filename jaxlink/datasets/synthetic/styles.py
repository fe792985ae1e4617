"""How a table looks: its columns and cells, its ruling and padding, and how wide each column is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from jaxlink.datasets.synthetic.sheet import Sheet

RULINGS = {
    "grid": {"top", "head", "rows", "bottom", "sides", "columns"},
    "inner": {"head", "rows", "columns"},
    "level": {"head", "rows", "bottom"},
    "upright": {"top", "head", "bottom", "sides", "columns"},
    "dividers": {"head", "columns"},
    "header": {"head"},
    "underlined": {"each head"},
    "booktabs": {"top", "head", "bottom"},
    "frame": {"top", "head", "bottom", "sides"},
    "none": set[str](),
}
"""The lines that each style of ruling draws."""
_RULING_SHARES = (7, 0.4, 3, 2, 0.4, 2.5, 0.7, 2.5, 1, 3)


class Column(NamedTuple):
    header: str = ""
    """It wraps, and a newline stacks it. A table has no header row if no column has a header."""
    align: float = 0
    """0 for left, 0.5 for centred and 1 for right."""
    weight: float | None = None
    """Its share of the width. The content decides unless every column has one, and no word is ever broken."""
    over: str = ""
    """A header above its own, which neighbours with the same text share."""
    atop: str = ""
    """A header above `over`, which is shared likewise."""
    unit: str = ""
    """In a row of its own beneath the headers, such as "(%)" or the column's number."""


class Text(NamedTuple):
    """A cell that is more than a plain string."""

    text: str
    note: str = ""
    """Smaller lines beneath, which are part of the same entity."""
    bold: bool = False
    indent: float = 0
    """In ems. An indented row, such as a part of the item above, is a row of its own."""
    reach: int = 1
    """How many columns the note runs under, from its own on. If several, it starts below the row's other cells."""
    sign: str = ""
    """A currency's sign that stands apart at the cell's left edge, and is part of the same entity."""
    ruled: bool = False
    """Whether a line is drawn over it, as over a sum."""
    hang: float = 0
    """How much further in than its first line the others start."""
    rows: int = 1
    """How many rows a cell of the first column spans. It heads a group, whose rows the second column names."""


Row = str | Sequence[str | Text]
"""A text for each column, where "" is an empty cell; or one string, which heads the group of rows after it."""


@dataclass(frozen=True)
class Style:
    ruling: str = "grid"
    shaded_header: bool = False
    zebra: bool = False
    bold_header: bool = True
    size: float = 1
    """The size of the type, which shrinks if the table would not fit otherwise."""
    pad_x: float = 0.5
    pad_y: float = 0.3
    """The room above and below a cell's text. At 0, rows are as close as the lines within a cell."""
    level: float = 0
    """Where a short cell stands in a tall row: 0 at the top, 0.5 in the middle and 1 at the bottom."""
    header_level: float = 1
    header_align: float | None = None
    """None aligns each header as its column."""
    stretch: float = 1
    """How much of the width that the content does not need is used all the same."""
    depth: float = 0
    """Empty room within the lines under the last row, as on a printed invoice."""
    leaders: bool = False
    """Whether a line leads from each row's header to its figures."""
    centred_groups: bool = False
    """Whether a group's title is centred over the columns after the first."""
    justified: bool = False
    """Whether the spaces of wrapped text are widened, as they are between a narrow cell's upright lines."""


def any_style(sheet: Sheet) -> Style:
    """A style drawn by chance. Use `dataclasses.replace` to fix a part of it."""
    chance = sheet.chance
    ruling = chance.choices(list(RULINGS), _RULING_SHARES)[0]
    parted, pad_y = "rows" in RULINGS[ruling], chance.choice((0, 0, 0.1, 0.2, 0.3, 0.5, 0.8))
    return Style(
        ruling,
        shaded_header=chance.random() < 0.35,
        zebra=chance.random() < 0.1,
        bold_header=chance.random() < 0.65,
        size=chance.choice((1, 1, 0.9, 0.8)),
        pad_x=chance.choice((0.15, 0.3, 0.5, 0.8) if "columns" in RULINGS[ruling] else (0.3, 0.5, 0.8, 1.2)),
        pad_y=pad_y + 0.08 * parted,
        level=chance.choice((0, 0, 0, 0.5, 0.5, 1) if parted else (0, 0, 0, 0.5)) if parted or pad_y > 0.25 else 0,
        header_level=chance.choice((0, 0.5, 1)),
        header_align=chance.choice((None, None, None, 0.5, 0.5, 0)),
        stretch=chance.choice((1, 1, 1, chance.random())),
    )


def _within(cell: Text) -> str:
    """What has to fit in the cell's own column."""
    return cell.text if cell.reach > 1 else f"{cell.text}\n{cell.note}"


def column_widths(
    sheet: Sheet, width: float, columns: Sequence[Column], records: list[list[Text]], style: Style
) -> tuple[list[float], Style]:
    """Each column gets what its longest word needs, and the rest goes to those whose text would wrap."""
    least, most = [], []
    for index, column in enumerate(columns):
        cells = {record[index] for record in records}
        head = sheet.extent(column.header or "0")
        extents = [
            [length + cell.indent + cell.hang + 1.2 * bool(cell.sign) for length in sheet.extent(_within(cell))]
            for cell in cells
        ]
        # A short cell, such as a date or an amount with its currency, is kept on one line.
        needs = [whole if whole < 7 else word for word, whole in extents]
        least.append(
            max([head[0], sheet.extent(f"{column.over} {column.atop}")[0], sheet.measure(column.unit), *needs]) + 0.05
        )
        most.append(
            max([least[-1], head[1] * sheet.chance.choice((0.6, 1.01)), *(whole + 0.05 for _, whole in extents)])
        )
    pad = min(style.pad_x, 0.1 * width / len(columns))
    room = width - 2 * pad * len(columns)
    size = min(style.size, room / sum(least))
    spare, weights = room / size - sum(least), [column.weight for column in columns if column.weight]
    if len(weights) == len(columns):
        most = [max(need, room / size * weight / sum(weights)) for need, weight in zip(least, weights, strict=True)]
    wanted = sum(most) - sum(least)
    share, extra = min(1, spare / (wanted or 1)), max(0, spare - wanted) * style.stretch / len(columns)
    widths = [size * (low + share * (high - low) + extra) + 2 * pad for low, high in zip(least, most, strict=True)]
    return widths, replace(style, size=size, pad_x=pad)
