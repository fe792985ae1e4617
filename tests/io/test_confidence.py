import json

import pytest

import jaxlink
from jaxlink.io import confidence

BOX = [[0, 0], [40, 0], [40, 10], [0, 10]]
BOUNDS = {"BoundingBox": {"Left": 0, "Top": 0, "Width": 0.1, "Height": 0.02}}
HEADER = "level\tpage_num\tblock_num\tpar_num\tline_num\tword_num\tleft\ttop\twidth\theight\tconf\ttext\n"


def textract(score):
    block = {"BlockType": "WORD", "Id": "1", "Text": "Total", "Confidence": score, "Geometry": BOUNDS}
    return json.dumps({"Blocks": [{"BlockType": "PAGE", "Id": "0"}, block]})


FILES = {
    "Tesseract": (lambda score: f"{HEADER}5\t1\t1\t1\t1\t1\t0\t0\t40\t10\t{score}\tTotal\n", 96.5, 40),
    "RapidOCR": (lambda score: json.dumps([{"txt": "Total", "box": BOX, "score": score}]), 0.9995, 0.8),
    "PaddleOCR": (
        lambda score: json.dumps({"rec_texts": ["Total"], "rec_polys": [BOX], "rec_scores": [score]}),
        1,
        0.8,
    ),
    "Textract": (textract, 99.8, 40),
}


@pytest.mark.parametrize(("content", "sure", "doubtful"), FILES.values(), ids=FILES)
def test_an_engines_score_becomes_a_confidence_unless_it_is_senseless(tmp_path, content, sure, doubtful):
    def read(score):
        (tmp_path / "file").write_text(content(score))
        return jaxlink.read(tmp_path / "file")[0].words[0].confidence

    assert read(sure) > 0.99
    assert read(doubtful) < 0.5
    assert {read(score) for score in (-1, 250, None, "high", "nan")} == {None}


def test_decomposed_accents_do_not_lower_a_lines_confidence():
    assert confidence.of_line("Ge\u0301ne\u0301ral", 0.95) == confidence.of_line("General", 0.95)


@pytest.mark.parametrize("curve", [confidence.RECOGNISER, confidence.TESSERACT])
def test_a_curve_rises_and_never_reaches_certainty(curve):
    chances = [curve(step / 100) for step in range(101)]
    assert chances == sorted(chances)
    assert 0.99 < chances[-1] < 1
