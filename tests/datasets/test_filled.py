import re

import pikepdf
import pytest

from jaxlink import JaxlinkError
from jaxlink.datasets import catalogue, filled, preprocessing
from jaxlink.datasets.filled import blanks, filling, plan
from jaxlink.datasets.filled.fields import read_fields
from jaxlink.document.pairs import pairs
from tests.datasets.blanks import application, field, line, table, tick
from tests.io.pdf.making import document, saved, text
from tests.making import pdf


@pytest.fixture(autouse=True)
def empty_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("JAXLINK_CACHE", str(tmp_path_factory.mktemp("cache")))


def planned(tmp_path, file):
    (blank,) = blanks.read_blanks(saved(tmp_path, file))
    return plan.plan(blank)


def keys(tmp_path, file):
    """Those of each field, from the top of the page."""
    found = planned(tmp_path, file).keys
    return [" + ".join(key.text for key in found[own]) for own in sorted(found, key=lambda own: own.box[1::-1])]


def fills(own, count=20):
    return [filling.labelled(own, filling.printed(own), filling.fill(own, str(n)).written) for n in range(count)]


def test_a_key_is_the_whole_printed_label_and_its_value_suits_it(tmp_path):
    shapes = {
        "1. Family name": r"[A-Za-z]+",
        "2. Date of birth (month first)": r".*\d\d.*",
        "Social security number": r"\d{3} - \d\d - \d{4}",
        "Monthly income": r"[\d,.]+",
        "Yes": "[☒☐]",
        "No": "[☒☐]",
    }
    found = [pair for form in fills(planned(tmp_path, application())) for pair in pairs(form)]
    assert {pair.key for pair in found if pair.value} == set(shapes)
    assert all(re.fullmatch(shapes[pair.key], pair.value) for pair in found if pair.value)
    assert any(pair.value is None for pair in found)
    assert {pair.header for pair in found if pair.key in ("Yes", "No")} == {"Are you married?"}


def test_the_other_print_has_its_role(tmp_path):
    labels = {phrase.text[:17]: label for phrase, label in planned(tmp_path, application()).labels.items()}
    assert (labels["Part 1. Applicant"], labels["$"], labels["We keep what you "]) == ("header", "other", "other")
    assert not any(start.startswith("outside") for start in labels)


def test_values_stay_in_their_fields_and_one_option_at_most_is_ticked(tmp_path):
    own = planned(tmp_path, application())
    for seed in range(30):
        written = filling.fill(own, str(seed)).written
        assert sum(words[0].text == "☒" for words in written.values()) <= 1
        for (left, top, right, bottom), words in ((place.box, words) for place, words in written.items()):
            assert all(
                left <= w.box[0] < w.box[2] <= right + 1 and top - 1 < w.box[1] < w.box[3] < bottom + 1 for w in words
            )


def test_captions_under_their_lines_name_the_field_above(tmp_path):
    rows = {"Street": 250, "Town": 225, "Country": 200}
    content = "".join(
        line(x, y, x + 150, y) + text(name, x, y - 8, size=7) for name, y in rows.items() for x in (20, 200)
    )
    fields = [field(x, y, x + 150, y + 14) for y in rows.values() for x in (20, 200)]
    assert keys(tmp_path, pdf(content, fields)) == [name for name in rows for _ in range(2)]


@pytest.mark.parametrize(("tip", "key"), [("", ""), ("/TU(Enter the branch)", "Branch"), ("/TU(Account)", "Account")])
def test_a_tooltip_decides_between_two_places_and_without_one_there_is_no_key(tmp_path, tip, key):
    assert keys(
        tmp_path, pdf(text("Branch", 60, 204) + text("Account", 100, 219), [field(100, 200, 200, 215, tip)])
    ) == [key]


def test_a_tax_line_is_keyed_by_its_text_and_not_by_the_repeated_number(tmp_path):
    content = (
        text("7", 20, 216) + text("Add what you earned at home to", 40, 216) + text("what you earned abroad", 40, 204)
    )
    content += text(".   " * 10, 160, 204) + text("7", 288, 204)
    assert keys(tmp_path, pdf(content, [field(300, 200, 380, 213)])) == [
        "7 Add what you earned at home to what you earned abroad"
    ]


def test_options_may_stand_before_their_boxes(tmp_path):
    content = text("Owned", 20, 200) + text("Rented", 80, 200)
    assert keys(tmp_path, pdf(content, [tick(56, 199), tick(116, 199)])) == ["Owned", "Rented"]


def test_rows_under_headers_are_a_table(tmp_path):
    for form in fills(planned(tmp_path, table()), 5):
        (found,) = form.tables
        heads = {cell.column: cell.entity for cell in found.cells if cell.row == 0}
        texts = {entity.id: entity.text for entity in form.entities}
        assert [texts[heads[column]] for column in range(3)] == ["Employer", "Start date", "Amount"]
        body = {(heads[cell.column], cell.entity) for cell in found.cells if cell.row}
        assert body == {(link.parent, link.child) for link in form.links} != set()


def test_lines_to_write_on_take_one_value(tmp_path):
    file = pdf(text("Explain what happened:", 20, 250), [field(20, y, 380, y + 14) for y in (230, 215, 200)])
    values = [e for form in fills(planned(tmp_path, file)) for e in form.entities if e.label == "answer"]
    assert keys(tmp_path, file) == ["Explain what happened:"]
    assert max(value.box[3] - value.box[1] for value in values) > 20


def test_xfa_says_what_a_field_is_for(tmp_path):
    file = document("", [field(20, 200, 120, 215).replace("f20-200", "top[0].f[1]")])
    said = "".join(f"<field name='f'><assist><speak>{words}</speak></assist></field>" for words in ("Wages", "Tips"))
    template = (
        f"<template xmlns='http://www.xfa.org/schema/xfa-template/3.3/'><subform name='top'>{said}</subform></template>"
    )
    file.Root.AcroForm = pikepdf.Dictionary(
        XFA=file.make_stream(f"<config><template\n/></config>{template}".encode()), Fields=file.pages[0].Annots
    )
    assert [own.tip for own in read_fields(saved(tmp_path, file))[1]] == ["Tips"]


def test_a_folder_of_blank_forms_is_a_data_set_whose_every_form_is_learned(tmp_path):
    (tmp_path / "a.pdf").write_bytes(application())
    (tmp_path / "b.pdf").write_bytes(table())
    (tmp_path / "leaflet.pdf").write_bytes(pdf(text("No fields here")))
    (tmp_path / "sources.csv").write_text("file,title\n")
    forms = catalogue.load(str(tmp_path), "train")
    assert len(forms) == 2 * filled.FILLS == len({form.entities for form in forms})
    assert all(form.partial and form.image is None for form in forms)
    assert [len({form.source for form in part}) for part in preprocessing.split(forms, 0.2)] == [2, 1]


def test_a_folder_of_blank_forms_can_be_checked(cli, tmp_path):
    (tmp_path / "a.pdf").write_bytes(application())
    result = cli("check", tmp_path)
    assert result.exit_code == 0 and "label" not in result.stderr and "links" in result.stdout


def test_pdfs_without_fields_are_refused(tmp_path):
    saved(tmp_path, text("No fields here"))
    with pytest.raises(JaxlinkError, match="no PDF with fields"):
        catalogue.load(str(tmp_path), "train")


def test_the_named_set_keeps_one_agency_for_testing(tmp_path):
    for agency in ("irs", "ssa"):
        (tmp_path / "blank-forms" / agency).mkdir(parents=True)
        saved(tmp_path / "blank-forms" / agency, table())
    for split, agency in (("train", "irs"), ("test", "ssa")):
        sources = {form.source for form in catalogue.load("blank-forms", split, tmp_path)}
        assert sources == {str(tmp_path / "blank-forms" / agency / "form.pdf")}


def test_the_cache_gives_what_was_made_and_may_be_damaged(tmp_path, monkeypatch):
    def whole(forms):
        return [(f, f.graphics, f.tables, f.partial, [(w.size, w.bold) for w in f.fixed_words()]) for f in forms]

    path = saved(tmp_path, table())
    made = whole(filled.load(path))
    with monkeypatch.context() as patch:
        patch.setattr(blanks, "read_blanks", lambda path: pytest.fail("the file was read again"))
        assert whole(filled.load(path)) == made
    (entry,) = filled.cache_folder().glob("filled/*/*")
    entry.write_bytes(entry.read_bytes()[:-9])
    assert whole(filled.load(path)) == made
