import csv
import io
import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import jaxlink
from jaxlink import Entity, Form, JaxlinkError, Link, Word
from jaxlink.io.formats.table import WRITERS
from tests.io import engines
from tests.io.engines import WORDS, quad
from tests.making import SMALL, ends, save_json


def dumps(data):
    return json.dumps(data, ensure_ascii=False, indent=1)


def label_line(rows):
    return f"scans/a b.jpg\t{json.dumps(rows, ensure_ascii=False)}\n"


ROWS = [
    {"id": 3 * n, "label": ("question", "answer")[n % 2], "linking": [[0, 3]] if n < 2 else []}
    for n in range(len(WORDS))
]
FUNSD = [row | {"text": text, "box": box} for row, (text, box) in zip(ROWS, WORDS, strict=True)]
TSV_HEADER = "level\tpage_num\tblock_num\tpar_num\tline_num\tword_num\tleft\ttop\twidth\theight\tconf\ttext\n"
FILES = {
    "funsd": ("labels", dumps({"form": FUNSD})),
    "xfund": (
        "labels",
        dumps({"documents": [{"id": "a", "img": {"fname": "a.jpg", "width": 9, "height": 9}, "document": FUNSD}]}),
    ),
    "paddle kie": (
        "labels",
        label_line([r | {"transcription": t, "points": quad(b, 2)} for r, (t, b) in zip(ROWS, WORDS, strict=True)]),
    ),
    "paddle output": (
        "labels",
        label_line({"ocr_info": [{"transcription": t, "bbox": b, "pred": "ANSWER"} for t, b in WORDS]}),
    ),
    "ppocrlabel": (
        "words",
        label_line([{"transcription": t, "points": quad(b, 1), "key_cls": "None"} for t, b in WORDS]),
    ),
    "own classes": (
        "entities",
        label_line([{"transcription": t, "points": quad(b), "key_cls": "lot_no"} for t, b in WORDS]),
    ),
    "paddle 3": (
        "words",
        dumps(
            {
                "res": {
                    "rec_texts": [t for t, _ in WORDS],
                    "rec_polys": [quad(b) for _, b in WORDS],
                    "dt_polys": [quad((0, 0, 1, 1))] * 5,
                }
            }
        ),
    ),
    "rapidocr": ("words", dumps([{"txt": t, "box": quad(b), "score": 0.9} for t, b in WORDS])),
    "tesseract": (
        "words",
        TSV_HEADER
        + "1\t1\t0\t0\t0\t0\t0\t0\t200\t100\t-1\t\n5\t1\t9\t1\t1\t1\t0\t0\t5\t5\t95\t \n"
        + "".join(f"5\t1\t1\t1\t{b[1]}\t1\t{b[0]}\t{b[1]}\t{b[2] - b[0]}\t12\t95\t{t}\n" for t, b in WORDS),
    ),
} | {name: ("words", text if isinstance(text, str) else dumps(text)) for name, text in engines.files(WORDS).items()}


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_page_however_it_is_saved(tmp_path, name, encoding, newline):
    level, content = FILES[name]
    (tmp_path / "my Größe.DAT").write_text(content + "\n", encoding=encoding, newline=newline)
    (form,) = jaxlink.read(tmp_path / "my Größe.DAT")
    words = form.given("words").words
    scale = np.tile(np.divide(engines.SIZE, form.size), 2) if "textract" in name else 1  # It has no unit.
    assert [(word.text, tuple(np.multiply(word.box, scale).round(1))) for word in words] == WORDS
    assert (form.level, form.angle) == (level, 0)
    assert ends(form) == ({(0, 3)} if name in ("funsd", "xfund", "paddle kie") else set())


@pytest.mark.parametrize("name", FILES)
def test_every_format_names_a_truncated_file(tmp_path, name):
    (tmp_path / "cut").write_text(FILES[name][1][:-20], encoding="utf-8")
    with pytest.raises(JaxlinkError, match="cut: .*(broken JSON|truncated)"):
        jaxlink.read(tmp_path / "cut")


@pytest.mark.parametrize(
    "content",
    [
        "null",
        "[]",
        "[null]",
        "[[]]",
        '{"responses": [{}]}',
        '{"ExpenseDocuments": []}',
        engines.hocr([]),
        engines.alto([]),
        '{"form": []}',
        '{"Blocks": []}',
        '{"rec_texts": [], "rec_polys": []}',
        TSV_HEADER,
    ],
)
def test_a_blank_page(tmp_path, content):
    (tmp_path / "blank").write_text(content)
    assert [(form.entities, form.words) for form in jaxlink.read(tmp_path / "blank")] == [((), ())]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ({"form": [FUNSD[0] | {"box": [0, 0, float("nan"), 1]}]}, r"form\[0\].box.*finite number"),
        ({"form": [FUNSD[0] | {"box": [[0, 0], [1, "x"]]}]}, r"form\[0\].box\[1\]\[1\]: .*number"),
        ({"form": [FUNSD[0] | {"box": [0, 0]}]}, r"form\[0\].box: a box needs four numbers"),
        ({"form": [FUNSD[2] | {"words": [{"text": "a"}]}]}, r"words\[0\].box is missing; the keys found are text"),
        ({"form": [FUNSD[2], FUNSD[2]]}, "duplicate entity id 6"),
        ({"form": FUNSD[:1]}, "missing id 3"),
        ({"form": [{"txt": "a", "bbox": [0, 0, 1, 1]}]}, "text is missing; the keys found are txt, bbox"),
        ([{"txt": float("nan"), "box": [0, 0, 1, 1]}], "txt: Input should be text, found nan"),
        ({"pages": []}, "unknown kind of JSON; the keys found are pages"),
        ({"rec_texts": ["a"], "rec_polys": []}, "1 rec_texts but 0 rec_polys"),
    ],
)
def test_bad_content_is_named(tmp_path, data, cause):
    with pytest.raises(JaxlinkError, match=f"bad.json: .*{cause}"):
        jaxlink.read(save_json(tmp_path / "bad.json", data))


BOUNDS = '{"Left": 0, "Top": 0, "Width": 1, "Height": @}'
NUMBERED = [
    '{"form": [{"text": "a", "box": [0, 0, 1, @]}]}',
    '{"form": [], "angle": @}',
    '{"document": [], "img": {"width": @, "height": 1}}',
    '{"entities": [{"id": 0, "text": "a", "box": [0, 0, @, 1]}]}',
    '{"entities": [], "page": @}',
    '{"entities": [], "size": [@, 1]}',
    '[{"txt": "a", "box": [[0, 0], [@, 0], [1, 1], [0, 1]]}]',
    '{"rec_texts": [], "rec_polys": [], "page_index": @}',
    '{"Blocks": [{"BlockType": "WORD", "Id": "w", "Text": "abc", "Geometry": {"BoundingBox": ' + BOUNDS + "}}]}",
    TSV_HEADER + "5\t1\t1\t1\t1\t1\t0\t0\t@\t12\t95\ta\n",
    TSV_HEADER + "5\t@\t1\t1\t1\t1\t0\t0\t9\t12\t95\ta\n",
]


@pytest.mark.parametrize("number", ["1e308", "-1e200", "9" * 400, "1e999", "NaN"], ids=lambda number: number[:6])
def test_a_huge_or_non_finite_number_is_named(tmp_path, number):
    for content in NUMBERED:
        (tmp_path / "bad").write_text(content.replace("@", number))
        with pytest.raises(JaxlinkError, match="bad: .*: (Input should be|Unable to parse)"):
            jaxlink.read(tmp_path / "bad")


KEYS = [
    "form",
    "documents",
    "document",
    "Blocks",
    "entities",
    "relations",
    "img",
    "res",
    "rec_texts",
    "rec_polys",
    "txt",
    "box",
    "text",
    "id",
    "linking",
]
anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=4),
)
reusing_tmp_path = settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=150)


@reusing_tmp_path
@given(anything.map(lambda data: json.dumps(data).encode()) | st.binary(max_size=40))
def test_any_file_is_read_or_named(tmp_path, content):
    (tmp_path / "any").write_bytes(content)
    try:
        assert all(form.source for form in jaxlink.read(tmp_path / "any"))
    except JaxlinkError as error:
        assert str(error).startswith(str(tmp_path / "any"))


@reusing_tmp_path
@given(st.lists(st.text(), min_size=3, max_size=3), st.sampled_from(["json", "funsd"]))
def test_written_pages_read_back(tmp_path, texts, to):
    entities = (
        Entity("a", texts[0], (0, 0, 1.5, 1), "question", (Word(texts[0], (0, 0, 1, 1)),)),
        Entity(0, texts[1], (2, 0, 3, 1)),
    )
    form = Form(entities, (Link("a", 0),), (Word(texts[2], (0, 2, 1, 3)),), source=str(tmp_path / "out"), angle=90)
    jaxlink.write([form, replace(form, page=2)], tmp_path / "out", to)
    assert jaxlink.read(tmp_path / "out") == [form, replace(form, page=2)]


@pytest.mark.parametrize("to", ["json", "funsd"])
@pytest.mark.parametrize("partial", [False, True])
def test_a_partial_page_stays_so(tmp_path, to, partial):
    jaxlink.write(replace(SMALL, partial=partial), tmp_path / "out", to)
    assert jaxlink.read(tmp_path / "out")[0].partial == ("partial" in (tmp_path / "out").read_text()) == partial


@pytest.mark.parametrize("box", [[60, 32, 10, 20], ["10", 20, 60, 32], quad(WORDS[0][1], 1), engines.flat(WORDS[0][1])])
def test_the_ways_to_write_a_box_in_funsd(box):
    (form,) = engines.read({"form": [{"text": "a", "box": box, "words": [{"text": 7, "box": box}]}]})
    assert (form.entities[0].box, form.entities[0].words) == (WORDS[0][1], (Word("7", WORDS[0][1]),))


@pytest.mark.parametrize("text", ["\x1b", "\x7f", "\x9b", "é\u202e"])
def test_json_has_no_control_character(text):
    assert WRITERS["json"].render(Form(name=text)).rstrip("\n").isprintable()


def test_pairs_come_in_reading_order_with_headers_unfilled_keys_and_unlinked_values():
    form = replace(SMALL, entities=SMALL.entities[::-1], links=SMALL.links[:2])
    page = json.loads(WRITERS["json"].render(form))
    found = [(pair["key"], pair["value"], pair["header"]) for pair in page["pairs"]]
    assert found == [("Lot No:", "007", "Goods"), ("Size:", None, None), ("Shift:", None, None)]
    assert [value["text"] for value in page["unlinked_values"]] == ['3/4"']
    assert list(csv.reader(io.StringIO(WRITERS["csv"].render(form))))[-1][2:4] == ["", '3/4"']


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("=1+1", "'=1+1"),
        (" @SUM(A1)", "' @SUM(A1)"),
        ("-2+3", "'-2+3"),
        ("-5.00", "-5.00"),
        ("007", "007"),
        ('a,"b"\nc', 'a,"b"\nc'),
    ],
)
def test_a_csv_cell_stays_text(tmp_path, text, cell):
    jaxlink.write(Form((Entity(0, text, (0, 0, 1, 1), "question"),)), tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["key"] for row in csv.DictReader(file)] == [cell]


TSV = FILES["tesseract"][1]


@pytest.mark.parametrize("delimiter", "\t,;")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("indexed", [False, True])
def test_tesseract_as_a_spreadsheet_or_pandas_saves_it(tmp_path, delimiter, quoting, indexed):
    rows = [[number or ""] * indexed + row.split("\t") for number, row in enumerate(TSV.splitlines())]
    with (tmp_path / "saved").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter, quoting=quoting).writerows([*rows, [""] * 12])
    assert [(word.text, word.box) for word in jaxlink.read(tmp_path / "saved")[0].words] == WORDS


@pytest.mark.parametrize(("cell", "text"), [('"1,234.50"', "1,234.50"), ('"A"', '"A"'), ('"Lot', '"Lot')])
def test_tesseract_after_its_messages_and_with_quotes(tmp_path, cell, text):
    row = f"5\t1\t1\t1\t1\t1\t0\t0\t9\t9\t95\t{cell}\n"
    (tmp_path / "saved").write_text("Estimating resolution as 143\n" + TSV_HEADER + row)
    assert [word.text for word in jaxlink.read(tmp_path / "saved")[0].words] == [text]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (TSV.replace("\t200\t", "\t1.200\t"), "line 2: 1.200 may hold a thousands separator"),
        (TSV.replace("\ttext", "\tword"), "line 2: text is missing; the keys found are level, "),
        ('{"form": []}\n\n{"form": []}\n{"form": [', "line 4: broken JSON"),
    ],
)
def test_a_bad_line_is_named(tmp_path, content, cause):
    (tmp_path / "bad").write_text(content, encoding="utf-8")
    with pytest.raises(JaxlinkError, match=f"bad: {cause}"):
        jaxlink.read(tmp_path / "bad")
