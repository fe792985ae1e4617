"""What the readers of other engines' JSON do beyond the contract in `test_formats.py`."""

import base64
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import jaxlink
from jaxlink import IncompleteError, JaxlinkError
from jaxlink.io import reading
from jaxlink.io.formats.runs import wrapped
from tests.io import engines
from tests.io.engines import WORDS, detection, flat, layout, place, quad, read, runs
from tests.io.test_content import PNG
from tests.making import save_json, texts

KEY, VALUE = ("Ship to:", (10, 10, 60, 22)), ("12 Mill Road\nLeeds", (10, 10, 150, 42))
"""The value's box takes in its key, and the word `Fax`."""
LINES = [
    ("Ship", (10, 10, 38, 22)),
    ("to:12", (42, 10, 74, 22)),
    ("Mill", (80, 10, 110, 22)),
    ("Road", (115, 10, 150, 22)),
    ("Leeds", (10, 30, 50, 42)),
    ("Fax", (120, 30, 150, 42)),
]
OPTION, BOX = ("Paid", (30, 60, 60, 72)), (10, 60, 22, 72)


def element(text, box, page=1):
    return {"content": text, "boundingRegions": [{"pageNumber": page, "polygon": flat(box)}]}


def azure():
    pairs = [(KEY, VALUE), (OPTION, (":selected:", BOX))]
    result = engines.azure([*LINES, OPTION, ("X", BOX)])
    result["pages"][0]["selectionMarks"] = [{"state": "selected", "polygon": flat(BOX)}]
    return result | {"keyValuePairs": [{"key": element(*key), "value": element(*value)} for key, value in pairs]}


def azure_2():
    pairs = [(KEY, VALUE), (OPTION, (":selected:", BOX))]
    listed = [
        {end: {"text": t, "boundingBox": flat(b)} for end, (t, b) in zip(("key", "value"), p, strict=True)}
        for p in pairs
    ]
    return engines.azure_2([*LINES, OPTION]) | {"pageResults": [{"page": 1, "keyValuePairs": listed}]}


def document_ai():
    def part(text, box):
        return layout(box) | {"textAnchor": {"content": text + "\n"}}

    fields = [
        {"fieldName": part(*KEY), "fieldValue": part(*VALUE)},
        {"fieldName": part(*OPTION), "fieldValue": layout(BOX), "valueType": "filled_checkbox"},
    ]
    marks = [{"layout": layout(BOX), "type": "filled_checkbox"}, {"layout": layout((0, 0, 9, 9)), "type": "logo"}]
    return engines.document_ai([*LINES, OPTION, ("☑", BOX)], formFields=fields, visualElements=marks)


def docling():
    cells = [{"cell_id": n, "text": t, "prov": place(b)} for n, (t, b) in enumerate((KEY, VALUE))]
    links = [
        {"label": label, "source_cell_id": n, "target_cell_id": 1 - n} for n, label in enumerate(("to_value", "to_key"))
    ]
    document = engines.docling(LINES, key_value_items=[{"graph": {"cells": cells, "links": links}}])
    document["texts"] += engines.docling([OPTION], "checkbox_selected")["texts"]
    return document


def field(key, value, page=1, kind="OTHER"):
    ends = {"LabelDetection": key and detection(*key), "ValueDetection": detection(*value)}
    return {"Type": {"Text": kind}, "PageNumber": page} | ends


def expense():
    fields = [field(KEY, VALUE), field(KEY, LINES[4]), field(None, LINES[2]), field(OPTION, ("☒", BOX))]
    return {"ExpenseDocuments": [{"SummaryFields": fields, "Blocks": engines.blocks([*LINES, OPTION])}]}


@pytest.mark.parametrize("make", [azure, azure_2, document_ai, docling, expense])
def test_own_pairs_take_their_words_and_leave_the_rest(make):
    (form,) = read(make())
    assert texts(form) == [("Ship to:", "12 Mill Road Leeds"), ("Paid", "☒")]
    assert [word.text for word in form.words] == ["Fax"]
    assert sorted(text for text, _ in runs(form)) == ["12", "Fax", "Leeds", "Mill", "Paid", "Road", "Ship", "to:", "☒"]


def test_own_pairs_can_be_scored(cli, tmp_path):
    save_json(tmp_path / "page.json", azure())
    cli("convert", "page.json", "--to", "json", "--out", "found")
    result = cli("eval", "--dataset", "page.json", "--predictions", "found")
    assert result.exit_code == 0 and "100" in result.stdout


@pytest.mark.parametrize(
    "name", ["azure", "document ai", "vision", "easyocr", "easyocr, dict", "hocr", "alto", "textract expense"]
)
def test_a_score_is_the_words_confidence(name):
    assert {word.confidence for word in read(engines.files(WORDS)[name])[0].words} == {0.9}


@pytest.mark.parametrize(
    "name", ["azure", "azure 2", "document ai", "vision", "docling", "pp-structure", "textract expense"]
)
def test_several_results_are_pages(name):
    results = [engines.files([word])[name] for word in WORDS]
    for content in (results, "\n".join(map(json.dumps, results))):
        assert [(form.page, form.words[0].text) for form in read(content)] == list(enumerate(dict(WORDS), 1))


def test_azure_has_angles_weights_and_keys_without_values():
    styles = [{"fontWeight": "bold", "spans": [{"offset": 10, "length": 13}]}]
    result = engines.azure(WORDS, styles=styles, keyValuePairs=[{"key": element(*WORDS[0]), "value": None}])
    result["pages"][0] |= {"pageNumber": 1, "angle": -1.5}
    (form,) = read(result)
    assert (form.angle, form.size, texts(form)) == (-1.5, (200, 100), [("Größe:", None)])
    assert [word.bold for word in form.given("words").words] == [False, True, True, False]
    result["pages"][0]["angle"] = -90.2
    assert read(result)[0].angle == 270


def test_azures_placeholders_are_not_words_and_its_blank_page_is_no_error():
    assert runs(read(engines.azure([(":barcode:", BOX), OPTION]))[0]) == [OPTION]
    assert read(engines.azure_2([]) | {"documentResults": [{"fields": {"Total": None}}]})[0].words == ()


def test_lists_of_lines_may_come_a_page_a_line():
    content = "\n".join(json.dumps([[quad(box), text, 0.9]]) for text, box in WORDS)
    assert [runs(form) for form in read(content)] == [[word] for word in WORDS]


def test_document_ai_has_styles_orientations_and_its_image():
    document = engines.document_ai(WORDS, pageNumber=12, image={"content": base64.b64encode(PNG).decode()})
    for token in document["pages"][0]["tokens"]:
        token["styleInfo"], token["layout"]["orientation"] = {"pixelFontSize": 14, "fontWeight": 700}, 3
    (form,) = read(document)
    assert (form.page, form.angle, form.words[0].size, form.words[0].bold) == (12, 180, 14, True)
    assert reading.picture(form).size == (20, 10)


PIECES = [("9", (0, 0, 8, 12)), ("/", (8, 0, 12, 12)), ("14", (12, 0, 28, 12)), ("kg", (32, 0, 48, 12))]


def test_googles_pieces_of_a_word_are_joined():
    document = engines.document_ai(PIECES, space="") | {"text": "9/14 kg"}
    document["pages"][0]["tokens"][3]["layout"] = layout(PIECES[3][1], 5, 7)
    annotations = [
        {"description": t, "boundingPoly": engines.poly(b)} for t, b in [("9/14 kg", (0, 0, 48, 12)), *PIECES]
    ]
    for content in (document, engines.vision(PIECES, [None, None, "SPACE", 5]), {"textAnnotations": annotations}):
        assert runs(read(content)[0]) == [("9/14", (0, 0, 28, 12)), PIECES[3]]
    assert runs(read(engines.vision(PIECES, [None] * 4))[0]) == PIECES


def test_visions_vertices_show_a_page_that_is_upside_down():
    assert read(engines.vision([("Total", (60, 32, 10, 20))]))[0].angle == 180


def test_a_page_that_failed_costs_no_other():
    failed = {"error": {"code": 3, "message": "Bad image data."}}
    with pytest.raises(IncompleteError, match=r"page 2: Vision reported an error \(Bad image data") as caught:
        read({"responses": [{}, failed, engines.vision(WORDS)]})
    assert [(form.page, len(form.words)) for form in caught.value.pages] == [(1, 0), (3, 4)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({"status": "running", "createdDateTime": ""}, "status is running"),
        ({"status": "failed", "createdDateTime": "", "error": {"message": "Corrupt."}}, r"failed \(Corrupt"),
        ({"analyzeResult": {"readResults": []}}, "has no pages"),
        (engines.azure_2([]) | {"documentResults": [{"fields": {"Total": {"text": "7"}}}]}, "includeTextDetails"),
        ({"analyzeResult": {"errors": [{"code": 2005, "message": "Too large."}]}}, r"error \(Too large"),
        (engines.document_ai([]) | {"text": "Total"}, "add `pages.tokens`"),
        ({"text": "Total", "entities": [{"type": "total", "mentionText": "7"}]}, "Document AI result has no pages"),
        (engines.document_ai(WORDS) | {"text": ""}, "has no text"),
        (engines.document_ai(WORDS) | {"text": "Größe:"}, "beyond the end of its `text`"),
        ({"Blocks": [engines.blocks(WORDS)[0] | {"BlockType": "word"}]}, r"Blocks\[0\].BlockType: .*found 'word'"),
        ({"documentLayout": {"blocks": []}}, "use a processor"),
        (engines.document_ai(WORDS, dimension={}), "no width and height"),
        ({"schema_name": "DoclingDocument", "texts": [{"text": "From Word"}]}, "has no boxes"),
        (engines.docling(WORDS, pages=[2]), "text on page 1"),
        (expense() | {"NextToken": "more"}, "goes on in a further response"),
        ({"ExpenseDocuments": [], "JobStatus": "FAILED"}, "status is FAILED"),
        ([[quad(BOX), "a", 0.9], [[1], "b", 0.9]], r"page 1: lines\[1\]"),
        (["Lot", "007"], "unknown kind of JSON"),
    ],
)
def test_a_result_that_cannot_be_used_is_named(content, cause):
    with pytest.raises(JaxlinkError, match=cause):
        read(content)


def test_docling_has_cells_texts_over_two_pages_and_fields():
    cell = {"text": "5 kg", "bbox": {"l": 10, "t": 20, "r": 40, "b": 30, "coord_origin": "TOPLEFT"}}
    tables = [{"prov": [place(BOX, 2)], "data": {"table_cells": [cell, {"text": "", "bbox": None}]}}]
    document = engines.docling([OPTION], "field_key", pages=[1, 2, 3], tables=tables)
    document["texts"] += engines.docling([("yes", BOX)], "field_value")["texts"]
    places = [place((0, 80, 40, 90), 1, (0, 6)), place((0, 0, 20, 10), 2, (7, 10))]
    document["texts"].append({"text": "One two", "orig": "1. One two", "prov": places, "formatting": {"bold": True}})
    first, second, third = read(document)
    assert texts(first) == [("Paid", "yes")] and [(w.text, w.bold) for w in first.words] == [("1. One", True)]
    assert (runs(second), runs(third)) == ([("two", (0, 0, 20, 10)), ("5 kg", (10, 20, 40, 30))], [])


@pytest.mark.parametrize(
    ("tick", "value"),
    [
        ({"label": "checkbox_selected"}, "☒"),
        ({"label": "checkbox_unselected", "prov": [place(BOX)]}, "☐"),
        ({"label": "checkbox_selected", "text": "Yes", "parent": {"$ref": "#/groups/0"}}, "☒ Yes"),
    ],
)
def test_doclings_tick_box_under_a_fields_value_is_that_value(tick, value):
    under = {"parent": {"$ref": "#/texts/1"}}
    document = engines.docling([OPTION, ("", BOX)], "field_key")
    document["texts"][1]["label"] = "field_value"
    document["texts"].append(under | tick)
    (form,) = read(document | {"groups": [under | {"self_ref": "#/groups/0", "label": "inline"}]})
    assert (texts(form), form.entities[1].box, form.words) == ([("Paid", value)], BOX, ())


def test_doclings_cells_without_boxes_share_their_tables():
    def cell(text, row, column):
        ends = {"start_row": row, "end_row": row + 1, "start_col": column, "end_col": column + 1}
        return {"text": text} | {f"{name}_offset_idx": index for name, index in ends.items()}

    cells = [cell("Qty", 0, 0), cell("Price", 0, 1), cell("", 1, 0), cell("7", 1, 1)]
    (form,) = read(engines.docling([], tables=[{"prov": [place((0, 20, 200, 60))], "data": {"table_cells": cells}}]))
    assert [(text, box[:2]) for text, box in runs(form)] == [("Qty", (0, 20)), ("Price", (100, 20)), ("7", (100, 40))]


def test_doclings_pairs_may_only_refer_to_texts():
    cells = [{"cell_id": n, "text": text, "item_ref": {"$ref": f"#/texts/{n}"}} for n, (text, _) in enumerate(WORDS)]
    graph = {"cells": cells, "links": [{"label": "to_value", "source_cell_id": 0, "target_cell_id": 1}]}
    assert texts(read(engines.docling(WORDS, key_value_items=[{"graph": graph}]))[0]) == [("Größe:", '3/4"')]


@pytest.mark.parametrize(("text", "found"), [("[ ] Paid", ["☐", "Paid"]), ("□", ["☐"]), ("", ["☐"])])
def test_doclings_tick_box_replaces_its_sign(text, found):
    (form,) = read(engines.docling([(text, (10, 60, 70, 72))], "checkbox_unselected"))
    assert [text for text, _ in sorted(runs(form), key=lambda run: run[1])] == found


def test_a_paragraph_is_cut_into_the_lines_that_its_box_has_room_for():
    text = "All NATO countries and their partners"
    assert [len(wrapped(text, box)) for box in ((0, 0, 180, 9), (0, 0, 95, 21), (0, 0, 65, 33))] == [1, 2, 3]


@given(st.text("ab 国\n", max_size=60), st.floats(0, 500), st.floats(0, 500))
def test_a_paragraphs_lines_keep_its_text_and_stay_in_its_box(text, width, height):
    lines = wrapped(text, (0.0, 0.0, width, height))
    assert "".join("".join(line.text for line in lines).split()) == "".join(text.split())
    assert all(min(line.box) >= 0 and line.box[2] <= width + 1e-6 and line.box[3] <= height + 1e-6 for line in lines)


def test_an_expense_without_blocks_has_each_text_once_and_items_under_their_headers():
    header, cells = ("Qty", (100, 50, 120, 60)), [(str(n), (100, 65 + 15 * n, 110, 75 + 15 * n)) for n in range(2)]
    row = field(None, ("Bolt 0", (10, 65, 110, 75)), kind="EXPENSE_ROW")
    items = [{"LineItemExpenseFields": [field(header, cell), row]} for cell in cells]
    summary = [field(None, VALUE), field(None, LINES[4]), field(OPTION, ("", BOX), page=2)]
    first, second = read({"ExpenseDocuments": [{"SummaryFields": summary, "LineItemGroups": [{"LineItems": items}]}]})
    assert (texts(first), texts(second)) == ([("Qty", "0"), ("Qty", "1")], [("Paid", None)])
    assert [word.text for word in first.words] == ["12 Mill Road", "Leeds"]


def test_an_expenses_blocks_may_name_one_that_is_missing():
    key = {"BlockType": "KEY_VALUE_SET", "Id": "k", "Relationships": [{"Type": "CHILD", "Ids": ["gone"]}]}
    assert len(read({"ExpenseDocuments": [{"Blocks": [key, *engines.blocks(WORDS)]}]})[0].words) == 4


def test_paddle_2_has_blank_pages_and_the_scores_of_paddle_3():
    blank, form = read([None, [[quad(BOX), ["Total", 0.9]]]])
    (newer,) = read(engines.paddle_3([("Total", BOX)]) | {"rec_scores": [0.9]})
    assert (blank.words, form.page, form.words[0].confidence) == ((), 2, newer.words[0].confidence)


def test_pp_structure_is_turned_back_by_its_own_size():
    page = {"width": 200, "height": 100, "page_index": 2, "doc_preprocessor_res": {"angle": 90}}
    (form,) = read(page | {"overall_ocr_res": engines.paddle_3(WORDS[:1]) | {"page_index": None}})
    assert (form.page, form.angle, form.size, runs(form)) == (3, 90, (100, 200), [("Größe:", (68, 10, 80, 60))])


def places(data):
    """Each container in some JSON, with each of its keys."""
    for key in data if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ():
        yield data, key
        yield from places(data[key])


SOUND = [json.dumps(d) for d in engines.files(WORDS[:2]).values() if not isinstance(d, str)]
SOUND += [json.dumps(make()) for make in (azure, azure_2, document_ai, docling, expense)]


@settings(max_examples=400)
@given(
    st.sampled_from(SOUND),
    st.randoms(),
    st.sampled_from([None, 0, -1, 1e-320, 1e300, "", "x", [], {}, [[]], [{}], True]),
)
def test_a_result_with_any_part_replaced_is_read_or_named(content, random, part):
    data = json.loads(content)
    container, key = random.choice(list(places(data)))
    container[key] = part
    try:
        assert all(jaxlink.pairs(form) is not None for form in read(data))
    except JaxlinkError as error:
        assert re.match("input: .", str(error))
