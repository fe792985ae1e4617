import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import jaxlink
from jaxlink import Form, JaxlinkError
from jaxlink.document import geometry
from jaxlink.document.form import Cell, Table
from jaxlink.inference.continuation import continue_tables
from jaxlink.io import workbook
from jaxlink.io.table_lines import table_lines
from tests.making import save_json
from tests.tables import HEADER, ROWS, entity, page, sheets

TWO_PAGES = list(continue_tables([page(pairs=[("Lot", "007")]), page([("=1+1", "", "3")] * 2, None, number=2)]))


def turned(form, angle):
    boxes = geometry.turned(geometry.as_array(form.boxes()), angle).tolist()
    entities = [replace(e, box=tuple(box)) for e, box in zip(form.entities, boxes, strict=True)]
    return replace(form, entities=entities, angle=angle)


@pytest.mark.parametrize("angle", [0, 90, 180])
def test_stacked_and_spanning_headers_and_shared_cells(angle):
    places = [
        ("gross", 200, 14, (1, 2)), ("Weight", 140, 0, (0, 1, 1, 2)), ("net", 100, 14, (1, 1)),
        ("zinc", 0, 42, (2, 0)), ("Bolt", 0, 28, (2, 0)), ("2", 200, 28, (2, 2)), ("Nuts, all", 0, 60, (3, 0, 1, 3)),
    ]  # fmt: skip
    table = Table(tuple(Cell(text, *place) for text, _, _, place in places), header_rows=2)
    form = Form([entity(text, text, x, y) for text, x, y, _ in places], tables=(table,))
    (grid,) = jaxlink.tables(turned(form, angle))
    assert grid.columns == ["", "Weight net", "Weight gross"]
    assert grid.rows == [["Bolt zinc", "", "2"], ["Nuts, all", "", ""]]


def test_the_parts_of_a_table_are_joined_only_where_their_pages_follow_each_other():
    (whole,) = jaxlink.tables(TWO_PAGES)
    assert (whole.columns, len(whole.rows), whole.continued) == (list(HEADER), 4, False)
    assert [grid.continued for grid in jaxlink.tables(TWO_PAGES[::-1])] == [True, False]


def test_tables_and_issuers_read_back_whole(tmp_path):
    first = replace(TWO_PAGES[0], entities=[replace(e, issuer=0.75) for e in TWO_PAGES[0].entities])
    jaxlink.write([first, TWO_PAGES[1]], tmp_path / "a.jsonl")
    (stored,) = json.loads((tmp_path / "a.jsonl").read_text().splitlines()[1])["tables"]
    assert (stored["columns"], stored["rows"][0], stored["continued"]) == (list(HEADER), ["=1+1", "", "3", ""], True)
    again = jaxlink.read(tmp_path / "a.jsonl")
    assert [form.tables for form in again] == [form.tables for form in TWO_PAGES]
    assert again[0].entities[0].issuer == 0.75


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ({"cells": []}, "at least 1 item"),
        ({"cells": [[1, 0, 0, 1, 1]]}, "missing id 1"),
        ({"cells": [[0, 0, 10**9, 1, 1]]}, "more cells than the limit"),
        ({"cells": [[0, 0, 0, 1, 1]], "columns": ["a"], "continues": {"table": 0, "places": [1]}}, "needs a place"),
    ],
)
def test_a_bad_stored_table_is_named(tmp_path, table, cause):
    stored = {"entities": [{"id": 0, "text": "a", "box": [0, 0, 1, 1]}], "tables": [table]}
    with pytest.raises(JaxlinkError, match=cause):
        jaxlink.read(save_json(tmp_path / "bad.json", stored))


def test_a_workbook_has_the_pairs_and_each_table_whole(cli):
    jaxlink.write(TWO_PAGES, "a.jsonl")
    assert "needs --out" in cli("convert", "a.jsonl", "--to", "xlsx").stderr
    assert cli("convert", "a.jsonl", "--to", "xlsx", "--out", "out").exit_code == 0
    found = sheets("out/a.xlsx")
    assert list(found) == ["Pairs", "Table 1"]
    assert found["Pairs"][1:] == [["Lot", "007", None, 1, "a.pdf", 1]]
    assert found["Table 1"][:2] == [[*HEADER, "source", "page"], [*ROWS[0], "a.pdf", 1]]
    assert found["Table 1"][3:] == [["=1+1", None, "3", None, "a.pdf", 2]] * 2
    jaxlink.write(TWO_PAGES, "again.xlsx")
    assert Path("again.xlsx").read_bytes() == Path("out/a.xlsx").read_bytes()
    jaxlink.write([], "out/a.xlsx")
    assert "Skipping 1" in cli("convert", "a.jsonl", "--to", "xlsx", "--out", "out").stderr


def test_awkward_text_stays_text_in_a_workbook(tmp_path):
    texts = ["<r><t>a</t></r>", "{=A1}", "http://127.0.0.1/", "1e5", "TRUE"]
    jaxlink.write(page([], None, pairs=[("k", text) for text in (*texts, "a\ud800")]), tmp_path / "a.xlsx")
    assert [row[1] for row in sheets(tmp_path / "a.xlsx")["Pairs"][1:]] == [*texts, "a?"]


def test_tables_and_rows_beyond_the_limits_of_a_workbook_are_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "_MOST_ROWS", 6)
    jaxlink.write([page()] * 102, tmp_path / "a.xlsx")
    found = sheets(tmp_path / "a.xlsx")
    assert list(found)[-3:] == ["Table 100", "More tables", "More tables (2)"]
    assert sum(row[0] == "Washer" for rows in found.values() for row in rows) == 102


def test_a_table_is_drawn_as_a_grid():
    form = page()
    lines = np.array(table_lines(form))
    assert len(lines) == 5 + 4
    assert lines[1].tolist() == [183, 597, 183, 641]
    np.testing.assert_allclose(table_lines(turned(form, 180)), -lines)
    assert jaxlink.draw(form) != jaxlink.draw(replace(form, tables=None))
