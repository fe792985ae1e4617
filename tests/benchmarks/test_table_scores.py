import json
from dataclasses import replace
from types import SimpleNamespace

import pytest

import jaxlink
from benchmarks import icdar, table_scores
from benchmarks.table_systems import Grid, ours
from jaxlink.document.form import Cell, Table
from tests.benchmarks.pages import page

# | Region | Sales     |
# |        | 2023 2024 |
# | North  |      7    |
TRUTH = """<document><table><region>
<cell start-row="0" end-row="1" start-col="0"><content>Region</content></cell>
<cell start-row="0" start-col="1" end-col="2"><content>Sales</content></cell>
<cell start-row="1" start-col="1"><content>2023</content></cell>
<cell start-row="1" start-col="2"><content>2024</content></cell>
<cell start-row="2" start-col="0"><content>North</content></cell>
<cell start-row="2" start-col="2"><content>7</content></cell>
</region></table></document>"""


@pytest.fixture
def pdf(tmp_path):
    (tmp_path / "a-str.xml").write_text(TRUTH)
    (tmp_path / "a.pdf").touch()
    return tmp_path / "a.pdf"


def test_a_cell_that_spans_stands_at_its_start_and_empty_cells_are_skipped(pdf):
    assert sorted(" ".join(relation) for relation in icdar.truth(pdf).elements()) == [
        "2023 right 2024",
        "2024 below 7",
        "north right 7",
        "region below north",
        "region right sales",
        "sales below 2023",
    ]


def test_equal_relations_count_as_often_as_they_occur_and_never_across_tables():
    assert icdar.relations([[["0", "0", "", "0"]], [["1"]]]) == {("0", "right", "0"): 2}


def test_adjacency_takes_the_columns_as_the_first_row(pdf):
    found = Grid(["REGION", "Sales 2023", "Sales 2024"], [["North", "", "7"]])
    counts = table_scores.total(table_scores.adjacency(lambda path: {1: [found]}, pdf.parent))
    assert counts == (2, 5, 6)
    assert counts.percentages() == pytest.approx((40, 100 / 3, 400 / 11))


@pytest.mark.parametrize(
    ("pages", "right"),
    [
        ({1: [["2", "Brass hinge", "25.00"]]}, 1),
        ({1: [["", "2", "Brass\nhinqe", "", "$25.00"]] * 3}, 2),
        ({1: [["Brass hinge", "2", "25.00"]]}, 0),
        ({1: [["2 Brass hinge", "25.00"]]}, 0),
        ({1: [["2", "Brass hinge", "25.00", "A"]]}, 0),
        ({2: [["2", "Brass hinge", "25.00"]]}, 0),
    ],
)
def test_a_line_item_needs_its_filled_cells_alike_and_in_order(tmp_path, pages, right):
    items = {"columns": [""] * 4, "rows": [["2", "Brass hinge", "", "25.00"]] * 2}
    taxes = {"columns": ["Rate", "Tax"], "rows": [["20%", "10.00"]], "summary": True}
    (tmp_path / "expected.json").write_text(json.dumps({"a.pdf": {"page": 1, "pairs": [], "tables": [items, taxes]}}))
    found = {number: [Grid([], rows)] for number, rows in pages.items()}
    result = table_scores.line_items(lambda path: found, tmp_path)["a.pdf"]
    assert (len(result.right), len(result.missed)) == (right, 2 - right)


def test_our_tables_are_those_of_the_json_output(tmp_path):
    table = Table(tuple(Cell(id, *divmod(id, 2)) for id in range(4)), header_rows=1)
    linker = SimpleNamespace(predict=lambda forms: [replace(form, tables=(table,)) for form in forms])
    jaxlink.write([page(("Item", "Qty"), ("Hinge", "2"), page=3)], tmp_path / "a.json")
    assert ours(linker)(tmp_path / "a.json") == {3: [Grid(["Item", "Qty"], [["Hinge", "2"]])]}
