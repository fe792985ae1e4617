import json

import pytest

from jaxlink import JaxlinkError
from jaxlink.datasets import catalogue
from jaxlink.document.pairs import pairs

LINES = {
    "t0": ("text", "Port of", 10, 10),
    "t1": ("text", "arrival", 10, 32),
    "f0": ("field", "«Dover»  Bos¿ton", 120, 20),
    "t2": ("textP", "He was born in", 10, 100),
    "f1": ("fieldP", "Maine", 120, 100),
    "t3": ("text", "Age", 10, 200),
    "f2": ("field", None, 120, 200),
}


def write(home):
    boxes = [
        {"id": id, "type": kind, "poly_points": [[x, y], [x + 100, y], [x + 100, y + 20], [x, y + 20]]}
        for id, (kind, _, x, y) in LINES.items()
    ]
    page = {
        "width": 400,
        "height": 300,
        "textBBs": [box for box in boxes if box["id"][0] == "t"],
        "fieldBBs": [box for box in boxes if box["id"][0] == "f"],
        "pairs": [["f0", "t1"], ["t2", "f1"], ["t3", "f2"]],
        "samePairs": [["t1", "t0"], ["t0", "t3"]],
        "transcriptions": {id: line[1] for id, line in LINES.items()},
    }
    splits = {
        split: {group: ["a.jpg", "unlabelled.jpg"]} for split, group in (("train", "1"), ("valid", "2"), ("test", "3"))
    }
    for group in "123":
        (home / "groups" / group).mkdir(parents=True)
        (home / "groups" / group / "a.json").write_text(json.dumps(page))
    (home / "train_valid_test_split.json").write_text(json.dumps(splits))


def test_lines_are_joined_and_only_plain_fields_give_pairs(tmp_path):
    write(tmp_path / "naf")
    (form,) = catalogue.load("naf", "test", tmp_path)
    assert [(pair.key, pair.value) for pair in pairs(form)] == [("Port of arrival", "Dover Boston")]
    assert form.partial
    assert {entity.text: entity.label for entity in form.entities}.items() >= {"Maine": "answer", "Age": None}.items()
    assert [form.source[-1] for form in catalogue.load("naf", "train", tmp_path)] == ["1", "2"]


def test_a_missing_or_broken_set_is_named(tmp_path):
    with pytest.raises(JaxlinkError, match="NAF is not there"):
        catalogue.load("naf", "train", tmp_path)
    write(tmp_path / "naf")
    (tmp_path / "naf/groups/1/a.json").write_text("{}")
    with pytest.raises(JaxlinkError, match=r"a\.json: width is missing"):
        catalogue.load("naf", "train", tmp_path)
