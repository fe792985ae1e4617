import random
from itertools import combinations

import pytest

from jaxlink.datasets.synthetic.grid import set_table
from jaxlink.datasets.synthetic.sheet import Sheet
from jaxlink.datasets.synthetic.styles import Column, Style, Text, any_style
from jaxlink.datasets.synthetic.wording import Wording

COLUMNS = [Column("Item"), Column("Net", 1, over="Price"), Column("Gross", 1, over="Price")]
ROWS = ["Tools", [Text("Bolt", note="zinc plated"), "1.00", "1.20"], ["", "", ""], ["Nut", "", "0.60"]]


def blank(seed=0):
    chance = random.Random(seed)
    sheet = Sheet(chance, Wording(chance, "invoice"))
    sheet.misreading = sheet.wobble = sheet.padding = 0
    return sheet


def links(sheet):
    return {(sheet.entities[link.parent].text, sheet.entities[link.child].text) for link in sheet.links}


def test_a_table_has_its_cells_and_links():
    sheet = blank()
    set_table(sheet, 0, 0, 40, COLUMNS, ROWS, Style(), row_headers=True)
    (table,) = sheet.tables
    assert table.header_rows == 2
    assert {sheet.entities[c.entity].text: (c.row, c.column, c.rows, c.columns) for c in table.cells} == {
        "Item": (0, 0, 2, 1), "Price": (0, 1, 1, 2), "Net": (1, 1, 1, 1), "Gross": (1, 2, 1, 1), "Tools": (2, 0, 1, 1),
        "Bolt zinc plated": (3, 0, 1, 1), "1.00": (3, 1, 1, 1), "1.20": (3, 2, 1, 1),
        "Nut": (4, 0, 1, 1), "0.60": (4, 2, 1, 1),
    }  # fmt: skip
    assert links(sheet) == {
        ("Price", "Net"), ("Price", "Gross"), ("Tools", "Bolt zinc plated"), ("Tools", "Nut"),
        ("Net", "1.00"), ("Gross", "1.20"), ("Gross", "0.60"),
        ("Bolt zinc plated", "1.00"), ("Bolt zinc plated", "1.20"), ("Nut", "0.60"),
    }  # fmt: skip


@pytest.mark.parametrize(
    ("row", "wanted"), [(["Tea", "2.50"], {("Tea", "2.50")}), (["Tea", "green"], set()), (["Tea", "2", "2.50"], set())]
)
def test_without_headers_only_a_lone_amount_has_a_key(row, wanted):
    sheet = blank()
    set_table(sheet, 0, 0, 30, [Column()] * len(row), [row])
    assert links(sheet) == wanted
    assert sheet.tables[0].header_rows == 0


@pytest.mark.parametrize("seed", range(30))
def test_cells_keep_apart_and_within_the_width(seed):
    sheet = blank(seed)
    rows = [[sheet.wording.value(kind) for kind in ("text", "email", "money")] for _ in range(3)]
    placed = set_table(sheet, 5, 2, 25, COLUMNS, ["Tools", *rows], any_style(sheet))
    boxes = [entity.box for entity in sheet.entities]
    assert all(
        left >= 5 and right <= 30 and top >= 2 and bottom <= placed.end + 0.03 for left, top, right, bottom in boxes
    )
    assert not any(a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3] for a, b in combinations(boxes, 2))


def test_a_note_runs_under_several_columns_and_is_part_of_its_cell():
    sheet, columns = blank(), [Column("Item"), Column("Count"), Column("Net")]
    rows = [[Text("Bolt", "zinc plated " * 9, reach=3), "2", "1.00"], [Text("Nut", indent=2), "4", "0.60"]]
    placed = set_table(sheet, 0, 0, 30, columns, rows, Style("none"))
    bolt, count, _, nut = sheet.entities[3:7]
    assert bolt.text.startswith("Bolt zinc")
    assert bolt.box[2] > placed.edges[2]
    assert count.box[3] <= bolt.words[1].box[1] < bolt.box[3] <= nut.box[1]
    assert nut.box[0] == pytest.approx(bolt.box[0] + 2)


def test_headers_stand_in_three_tiers_over_a_row_of_units():
    sheet, tiered = blank(), [column._replace(atop="2020", unit="(€)") for column in COLUMNS[1:]]
    set_table(sheet, 0, 0, 40, [COLUMNS[0], *tiered], [["Nut", Text("5", sign="$"), "6"]], Style(), row_headers=True)
    (table,) = sheet.tables
    assert table.header_rows == 4
    assert [(sheet.entities[c.entity].text, c.row, c.column, c.rows, c.columns) for c in table.cells] == [
        ("2020", 0, 1, 1, 2), ("Price", 1, 1, 1, 2), ("Item", 0, 0, 3, 1), ("Net", 2, 1, 1, 1), ("Gross", 2, 2, 1, 1),
        ("(€)", 3, 1, 1, 1), ("(€)", 3, 2, 1, 1), ("Nut", 4, 0, 1, 1), ("$ 5", 4, 1, 1, 1), ("6", 4, 2, 1, 1),
    ]  # fmt: skip


def test_a_loose_value_has_wider_gaps_and_stays_within_its_place():
    close, loose = (blank().write("12 Mill Lane", "answer", 0, 0, 9, loose=gap) for gap in (0, 5))
    assert close.box[2] + 0.4 < loose.box[2] <= 9


def test_a_groups_title_spans_its_rows_and_no_line_crosses_it():
    sheet = blank()
    rows = [
        [Text("North", rows=2), "Men", "1"],
        ["", "Women", "2"],
        [Text("South", rows=2), "Men", "3"],
        ["", "All", "4"],
    ]
    set_table(sheet, 0, 0, 40, [Column("Area"), Column("Sex"), Column("Count")], rows, Style(), row_headers=True)
    spanning = {sheet.entities[c.entity].text: (c.row, c.rows) for c in sheet.tables[0].cells if c.rows > 1}
    assert spanning == {"North": (1, 2), "South": (3, 2)}
    assert {link for link in links(sheet) if link[0] != "Count"} == {
        ("North", "Men"), ("North", "Women"), ("South", "Men"), ("South", "All"),
        ("Men", "1"), ("Women", "2"), ("Men", "3"), ("All", "4"),
    }  # fmt: skip
    assert sum(y == end and x > 0 for x, y, _, end in sheet.lines) == 2
