import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from onnxruntime import InferenceSession
from PIL import Image, ImageDraw

from jaxlink.io import ocr
from jaxlink.io.ocr import detection, recognition, words
from jaxlink.io.ocr.ink import Ink
from tests.io.ocr.pages import WATERMARKS, font, invoice, watermarked

ALPHABET = ["", "a", "b", "1", ".", " "]


def frames(*rows):
    """Each row is one sure output, or a mapping from outputs to their probabilities."""
    rows = [row if isinstance(row, dict) else {row: 1} for row in rows]
    return recognition.decode(np.array([[row.get(text, 0) for text in ALPHABET] for row in rows], float), ALPHABET)


def ink(pattern):
    """Ten columns to a sign, and letters as high as two signs."""
    return Ink(0, 20, np.repeat([sign != " " for sign in pattern], 10))


@pytest.fixture(scope="module")
def clean():
    page, truth = invoice()
    return {word: sorted(box for text, box in truth if text == word) for word, _ in truth}, ocr.recognise(page).words


def test_pale_text_white_text_and_lone_digits_are_read(clean):
    truth, found = clean
    assert sorted(word.text for word in found) == sorted(text for text in truth for _ in truth[text])


def test_boxes_fit_the_ink(clean):
    truth, found = clean
    for word in found:
        errors = min((np.subtract(word.box, box) for box in truth[word.text]), key=np.linalg.norm)
        assert np.abs(errors / (word.box[3] - word.box[1])).max() < 0.35, word


def test_clean_words_are_sure(clean):
    confidences = [word.confidence for word in clean[1]]
    assert np.median(confidences) > 0.99
    assert min(confidences) > 0.9


def test_a_figure_with_a_blot_is_not_sure():
    page, truth = invoice()
    left, top, _, bottom = dict(truth)["555-0100"]
    ImageDraw.Draw(page).ellipse((left + 59, top, left + 71, bottom), "black")
    there = [word for word in ocr.recognise(page).words if word.box[0] > left - 9 and abs(word.box[1] - top) < 9]
    assert min(word.confidence for word in there) < 0.95


@pytest.mark.parametrize("kind", sorted(set(WATERMARKS) - {"tiled"}))
def test_a_watermark_costs_no_word_and_adds_none(kind):
    page, truth = invoice()
    found = ocr.recognise(watermarked(page, *WATERMARKS[kind]))
    assert sorted(word.text.strip(":;") for word in found.words) == sorted(text.strip(":") for text, _ in truth)


def test_a_watermark_all_over_the_page_neither_turns_it_nor_costs_dark_text():
    page, truth = invoice()
    found = ocr.recognise(watermarked(page, *WATERMARKS["tiled"]))
    assert found.angle == pytest.approx(0, abs=1)
    texts = {word.text for word in found.words}
    assert {text for text, _ in truth[:-3]} <= texts
    assert len(texts - dict(truth).keys()) <= 2  # The watermark has about a hundred words.


def test_a_leader_is_no_part_of_a_key_or_a_value():
    page = Image.new("RGB", (800, 800), "white")
    text = "Total" + "." * 30 + "42.00\n\nTax " + ". " * 15 + "0.50\n\nWait... no"
    ImageDraw.Draw(page).text((50, 50), text, "black", font("DejaVu Sans"))
    assert [word.text for word in ocr.recognise(page).words] == ["Total", "42.00", "Tax", "0.50", "Wait...", "no"]


@pytest.mark.parametrize(
    ("rows", "chances"),
    [
        (["a", "", "a"], [1, 1]),
        ([{"a": 0.6, "b": 0.4}, "", "b"], [0.6, 1]),
        (["a", {"": 0.6, "a": 0.4}, ""], [1]),  # Either way, it is one letter.
        (["a", {"": 0.6, "a": 0.4}, "a"], [0.6, 1]),
        (["a", "", {"": 0.7, ".": 0.3}, "", "b"], [0.7, 1]),
    ],
)
def test_a_characters_chance_counts_what_would_change_the_text(rows, chances):
    assert frames(*rows).chances == pytest.approx(chances)


def test_a_wide_gap_is_a_space_and_a_narrow_one_needs_a_hint():
    def split(between, pattern):
        return [word.text for word in words.split(frames("a", *between, "b"), ink(pattern))]

    assert split(["", ""], "#  #") == split([{"": 0.8, " ": 0.2}], "# #") == split([" "], "###") == ["a", "b"]
    assert split([""], "# #") == ["ab"]


def test_a_hint_does_not_part_a_figure():
    characters = frames("1", "", ".", {"": 0.6, " ": 0.4}, "1")
    assert [word.text for word in words.split(characters, ink("# # #"))] == ["1.1"]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(["", "a", "b", " "]), st.sampled_from("# ")), min_size=2, max_size=30))
def test_words_keep_every_letter_and_lie_in_order_within_their_line(steps):
    outputs, pattern = zip(*steps, strict=True)
    characters = frames(*outputs)
    found = words.split(characters, ink(pattern))
    assert "".join(word.text for word in found) == "".join(characters.texts)
    assert all(0 <= word.left <= word.right <= 1 for word in found)
    assert [word.left for word in found] == sorted(word.left for word in found)


@pytest.mark.parametrize("shape", [(2560, 1920), (640, 8000)])
def test_the_detector_sees_a_large_page_in_bands_that_join_up(shape):
    class Detector(InferenceSession):
        def __init__(self):
            pass

        def run(self, _, inputs):
            assert inputs["x"][0, 0].size < 2.2e6
            return [(inputs["x"][:, :1] < 0).astype(np.float32)]

    page = np.full((*shape, 3), 255, np.uint8)
    page[100:-100, 100:-100] = 0
    np.testing.assert_array_equal(detection._chances(Detector(), page), page[..., 0] == 0)
