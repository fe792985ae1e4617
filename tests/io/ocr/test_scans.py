import json
import sys
from dataclasses import replace

import numpy as np
import pypdfium2
import pytest
from PIL import Image

import jaxlink
from jaxlink import JaxlinkError
from jaxlink.datasets import scans
from jaxlink.document import geometry
from jaxlink.io import ocr
from tests.making import EXAMPLE, pdf, texts

EXPECTED = [tuple(pair) for pair in json.loads(EXAMPLE.with_suffix(".pairs.json").read_text(encoding="utf-8"))]


@pytest.fixture(scope="module")
def page():
    return Image.open(EXAMPLE).convert("RGB")


@pytest.fixture(scope="module")
def plain(bundled):
    return bundled.predict(jaxlink.read(EXAMPLE))[0]


def centre(form, value):
    (box,) = (pair.value_box for pair in jaxlink.pairs(form) if pair.value == value)
    return np.add(box[:2], box[2:]) / 2


def test_the_example(plain):
    assert texts(plain) == EXPECTED


@pytest.mark.parametrize("angle", [5, -3, 90, 180, 268])
def test_a_turned_scan_gives_the_same_pairs_in_its_own_coordinates(bundled, plain, page, tmp_path, angle):
    turned = page.rotate(-angle, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    turned.save(tmp_path / "turned.png")
    (form,) = bundled.predict(jaxlink.read(tmp_path / "turned.png"))
    assert texts(form) == EXPECTED
    expected = geometry.turn(centre(plain, "007") - np.array(page.size) / 2, angle) + np.array(turned.size) / 2
    assert centre(form, "007") == pytest.approx(expected, abs=8)


def test_a_pdf_can_mix_text_and_scans(bundled, page, tmp_path):
    page.save(tmp_path / "scan.pdf", resolution=150, quality=95)
    document = pypdfium2.PdfDocument(pdf("BT /F 10 Tf 30 250 Td (Typed) Tj ET"))
    document.import_pages(pypdfium2.PdfDocument(tmp_path / "scan.pdf"))
    document.save(tmp_path / "mixed.pdf")
    typed, scanned = jaxlink.read(tmp_path / "mixed.pdf")
    assert [word.text for word in typed.words] == ["Typed"]
    assert texts(bundled.predict(scanned)) == EXPECTED


def test_a_tiff_has_pages_and_a_blank_one_is_empty(page, tmp_path):
    Image.new("1", (600, 800), 1).save(tmp_path / "fax.TIF", save_all=True, append_images=[page.crop((0, 0, 600, 110))])
    assert [(form.page, bool(form.words)) for form in jaxlink.read(tmp_path / "fax.TIF")] == [(1, False), (2, True)]


def test_without_rapidocr_the_message_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "rapidocr", None)
    monkeypatch.setattr(ocr.rapid, "engine", ocr.rapid.engine.__wrapped__)
    with pytest.raises(JaxlinkError, match=r'pip install "jaxlink\[ocr\]"'):
        jaxlink.read(EXAMPLE)


def test_labels_carry_over_to_what_ocr_reads(plain):
    blanked = replace(plain, entities=tuple(replace(entity, text="?") for entity in plain.entities))
    assert texts(scans.as_scanned(blanked)) == EXPECTED
