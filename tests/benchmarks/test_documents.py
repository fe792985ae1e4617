import json

import pytest

import jaxlink
from benchmarks import documents
from benchmarks.expected import Expected, Tick, from_form, load, score
from tests.benchmarks.pages import page


@pytest.mark.parametrize(
    ("key", "value", "right"),
    [
        ("INVOICE TOTAL", "€ 1,200.50", True),
        ("lnvoice Tota1:", "1,200.50", True),
        ("Your invoice total is", "1,200.50", True),
        ("Total", "1,200.50", False),
        ("Invoice total", "1.200,50", False),
        ("Invoice total", "-1,200.50", False),
    ],
)
def test_a_key_may_be_alike_but_a_value_must_be_exact(key, value, right):
    result = score(Expected([("Invoice total:", "$1,200.50")]), [page((key, value))])
    assert (len(result.right), len(result.wrong), len(result.missed)) == ((1, 0, 0) if right else (0, 1, 1))


def test_a_pair_is_matched_once_and_by_the_surest_prediction():
    result = score(Expected([("Date", "1 May")]), [page(("Date", "1 May", 0.6), ("Date", "1 May", 0.9))])
    assert [pair.score for pair in result.right + result.wrong] == [0.9, 0.6]
    assert len(result.wrong) == 1


def test_optional_pairs_and_those_in_a_table_count_neither_way():
    expected = Expected(tables=[[["Item", "Amount"], ["Brass hinge", "25.00"]]], optional=[("Page", "1/1")])
    result = score(expected, [page(("Amount", "25.00"), ("Page", "1/1"), ("Subtotal", "25.00"))])
    assert [pair.key for pair in result.wrong] == ["Subtotal"]


def test_on_a_filled_form_a_value_without_a_key_counts_neither_way_and_print_is_wrong():
    gold = page(("Name", "Ada"), (None, "12 Mill Road"), partial=True)
    result = score(from_form(gold), [page(("Name", "Ada"), ("Street", "12 Mill"), ("Part II", "Certification"))])
    assert ([pair.key for pair in result.right], [pair.key for pair in result.wrong]) == (["Name"], ["Part II"])


def test_a_tick_needs_its_state_and_its_box_or_else_its_option():
    by_box = score(from_form(page(("Yes", "☒"), ("No", "☐"))), [page((None, "☒"), ("No", "☒"), ("No", "☐"))])
    by_option = score(Expected(ticks=[Tick("Yes", True), Tick("No", False)]), [page(("Yes", "☒"), ("Never", "☐"))])
    for result in (by_box, by_option):
        assert [tick.option for tick in result.missed_ticks] == ["No"]
        assert not result.wrong


def test_the_summary():
    expected = Expected([("A", "1"), ("B", "2"), ("C", "3"), ("D", "4"), ("E", "5"), ("F", "6")], [Tick("Yes", True)])
    predicted = page(("A", "1", 0.99), ("B", "2", 0.5), ("C", "3", 0.5), ("D", "0", 0.95), ("Yes", "☒"))
    assert documents.summarise([score(expected, [predicted])]) == (1, 6, 75, 50, 60, 1, 100, 50, 50)


def test_a_refusal_is_right_only_where_it_is_allowed():
    expected = {"a": Expected([("A", "1")], may_be_refused=True), "b": Expected([("A", "1")])}
    results = documents.score_all(expected, {"a": [], "b": []})
    assert [result.wholly_right for result in results.values()] == [True, False]


def test_a_folder_without_a_listing_has_the_truth_beside_each_document(tmp_path):
    for name in ("filled.pdf", "listed.png", "blank.png"):
        (tmp_path / name).touch()
    jaxlink.write([page(("Name", "Ada"))], tmp_path / "filled.json")
    (tmp_path / "listed.pairs.json").write_text(json.dumps([["Lot", "7"], ["Shift", None]]))
    found = {name: list(record.pairs) for name, record in load(tmp_path).items()}
    assert found == {"filled.pdf": [("Name", "Ada")], "listed.png": [("Lot", "7")], "blank.png": []}


def test_kept_pages_are_read_again_only_when_the_file_changes(tmp_path, monkeypatch):
    reads = []
    monkeypatch.setattr(jaxlink, "read", lambda path: reads.append(path) or [page(("A", path.read_text()))])
    for content in ("1", "1", "2"):
        (tmp_path / "scan.png").write_text(content)
        kept = documents.read(tmp_path, {"scan.png": Expected()}, tmp_path / "kept")
        assert kept == {"scan.png": [page(("A", content))]}
    assert len(reads) == 2
