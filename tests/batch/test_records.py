import csv
import io
import json
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest

import jaxlink
from jaxlink.batch.records import RecordBatch, RecordJob
from jaxlink.batch.run import Terminal
from jaxlink.io import workbook
from tests.tables import page, sheets

SCHEMA = """
[fields.lot]
keys = ["Lot No"]
required = true
[fields.date]
keys = ["Date"]
type = "date"
[fields.total]
keys = ["Total"]
type = "amount"
[tables.items.name]
keys = ["Item"]
"""
EXTRACT = ("extract", "in", "--schema", "own.toml")


def save(name, lot, day="7. Mai 2014"):
    jaxlink.write(page([], None, pairs=[("Lot No:", lot), ("Date:", day), ("Total:", "1.234,50 €")]), name)


@pytest.fixture
def folder(cli):
    Path("own.toml").write_text(SCHEMA)
    save("in/a.json", "007")
    save("in/c.json", "=1+1", "soon")


def test_a_workbook_has_typed_cells_and_a_row_for_a_bad_file(cli, folder):
    Path("in/b.json").write_text("{")
    result = cli(*EXTRACT, "--out", "all.xlsx")
    assert (result.exit_code, result.stderr.count("error: in/b.json")) == (1, 1)
    header, good, bad, doubtful = sheets("all.xlsx")["documents"]
    assert header == ["source", "lot", "date", "total", "review"]
    assert good == ["in/a.json", "007", datetime(2014, 5, 7), 1234.5, None]
    assert bad[:4] == ["in/b.json", None, None, None]
    assert "broken JSON" in bad[4]
    assert doubtful[1:] == ["=1+1", "soon", 1234.5, 'date: "soon" is not a date']
    cells = openpyxl.load_workbook("all.xlsx")["documents"]["B"][1:]
    assert ([cell.fill.patternType for cell in cells], cells[2].data_type) == ([None, "solid", "solid"], "s")
    assert sheets("all.xlsx")["items"] == [["source", "name"]]


def test_a_pattern_that_runs_away_costs_one_row(cli, folder, monkeypatch):
    monkeypatch.setattr("jaxlink.inference.fields.patterns._MOST_SECONDS", 0.1)
    Path("own.toml").write_text(SCHEMA.replace("required = true", r"pattern = '^(\d|\d\d)+$|.+'"))
    save("in/b.json", "1" * 60 + "x")
    result = cli(*EXTRACT)
    records = [json.loads(line) for line in result.stdout.splitlines()]
    assert (result.exit_code, [bool(record["fields"]["total"]) for record in records]) == (1, [True, False, True])
    assert "pattern" in records[1]["review"][0]


def test_any_name_gives_a_sheet_that_excel_opens(tmp_path):
    names = ["History", "a\x01b", "😀" * 31, "in/out: [all]", "x" * 40, "X" * 41]
    (tmp_path / "a.xlsx").write_bytes(workbook.build(lambda book: [book.add(name) for name in names]))
    assert list(sheets(tmp_path / "a.xlsx")) == [
        "History (2)", "a b", "Sheet", "in out   all", "x" * 31, "X" * 25 + " (2)"
    ]  # fmt: skip


def test_the_command_and_python_give_the_same(cli, folder, bundled):
    records = jaxlink.extract("in", "own.toml", "python.csv", model=bundled)
    assert [json.loads(line) for line in cli(*EXTRACT).stdout.splitlines()] == [record.json() for record in records]
    printed = cli(*EXTRACT, "--to", "csv").stdout
    assert printed == Path("python.csv").read_text("utf-8-sig")
    assert list(csv.reader(io.StringIO(printed)))[2][:4] == ["in/c.json", "'=1+1", "", "1234.50"]


def test_a_second_run_does_only_what_is_new_and_keeps_an_edited_output(cli, folder):
    run = (*EXTRACT, "--out", "in/all.csv")
    assert cli(*run).stderr == ""
    save("in/b.json", "008")
    assert cli(*run).stderr.count("\n") == 1
    Path("in/all.csv").write_text("corrected")
    assert "Skipping 3 files" in cli(*run).stderr
    assert Path("in/all-kept.csv").read_text() == "corrected"
    Path("own.toml").write_text(SCHEMA.replace("fields.lot", "fields.batch"))
    assert cli(*run).stderr == ""
    rows = csv.DictReader(io.StringIO(Path("in/all.csv").read_text("utf-8-sig")))
    assert [row["batch"] for row in rows] == ["007", "008", "'=1+1"]


def test_an_interrupted_run_resumes(cli, folder):
    for number in range(20):
        save(f"in/{number:02}.json", str(number))
    job, terminal = RecordJob("json", schema=jaxlink.Schema.load("own.toml")), Terminal(print, print)
    next(RecordBatch(job, [Path("in")], "json", Path("all.json"), terminal).run())
    resumed = RecordBatch(job, [Path("in")], "json", Path("all.json"), terminal)
    assert not Path("all.json").exists()
    assert 0 < len(list(resumed.run())) < 22
    lots = [json.loads(line)["fields"]["lot"]["value"] for line in Path("all.json").read_text().splitlines()]
    assert lots == [*map(str, range(20)), "007", "=1+1"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((*EXTRACT, "--to", "xlsx"), "needs --out"),
        ((*EXTRACT, "--out", "in"), "in: is not a file"),
        ((*EXTRACT, "in/a.json", "--out", "in/a.json"), "both an input and the output"),
        ((*EXTRACT, "--out", "all.xls"), "are written as .xlsx, .csv or .json"),
        ((*EXTRACT, "--locale", "klingon"), "locale: not a locale"),
        (("extract", "in", "--schema", "invoices"), "nor a built-in schema (delivery-note, invoice)"),
    ],
)
def test_bad_arguments(cli, folder, arguments, message):
    result = cli(*arguments)
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert message in result.stderr
