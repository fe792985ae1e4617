"""Bytes, open files and standard input."""

import base64
import io
import json
import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest
from PIL import Image
from typer.testing import CliRunner

import jaxlink
from jaxlink import Form, JaxlinkError
from jaxlink.cli.app import app
from jaxlink.io import ocr, reading, source
from jaxlink.io.formats import native
from jaxlink.io.scans import scan
from tests.io.pdf.making import document, text
from tests.io.test_formats import FILES, FUNSD

FIELD = "/Subtype /Widget /FT /Tx /T (lot) /V (A-17) /Rect [100 195 200 215]"


def saved(save):
    content = io.BytesIO()
    save(content)
    return content.getvalue()


def two_pages():
    file, second = document(text("Lot:"), [FIELD]), document(text("Second page", y=100))
    file.pages.append(second.pages[0])
    return saved(file.save)


def tiff():
    first, second = Image.new("RGB", (40, 30), "red"), Image.new("RGB", (30, 50), "blue")
    return saved(lambda file: first.save(file, "TIFF", save_all=True, append_images=[second]))


PNG = saved(lambda file: Image.new("RGB", (20, 10), "green").save(file, "PNG"))
CONTENTS = {"pdf": two_pages(), "tiff": tiff(), "png": PNG} | {name: text.encode() for name, (_, text) in FILES.items()}


@pytest.fixture(autouse=True)
def ocr_by_colour(monkeypatch):
    def recognise(image, languages=()):
        word = jaxlink.Word(f"{image.getpixel((0, 0))}{hash(image.tobytes())}", (0, 0, 9, 9))
        return Form(words=(word,), size=image.size)

    monkeypatch.setattr(ocr, "recognise", recognise)
    monkeypatch.setattr(ocr.rapid, "engine", lambda: None)


def whole(form):
    shown = reading.picture(form)
    return native.dump(form), form.scanned, shown and (shown.tobytes(), scan(form).words)


@pytest.mark.parametrize("kind", CONTENTS)
def test_content_gives_what_its_file_gives(tmp_path, kind):
    path, content = tmp_path / "file", CONTENTS[kind]
    path.write_bytes(content)
    expected = list(map(whole, jaxlink.read(path)))
    with path.open("rb") as file:
        found = [jaxlink.read(file)]
    path.unlink()
    found += [jaxlink.read(given(content), name=str(path)) for given in (bytes, bytearray, memoryview, io.BytesIO)]
    assert [list(map(whole, forms)) for forms in found] == [expected] * 5


def test_each_page_of_content_has_its_own_picture():
    assert [reading.picture(form).size for form in jaxlink.read(CONTENTS["tiff"])] == [(40, 30), (30, 50)]
    assert reading.picture(Form(page=3, image=PNG)).size == (20, 10)
    first, second = jaxlink.read(CONTENTS["pdf"], scan=True)
    assert first.scanned and first.words != second.words
    assert [entity.text for entity in jaxlink.read(CONTENTS["pdf"])[0].entities] == ["A-17"]


def test_a_file_is_read_from_where_it_stands_and_left_open():
    file = io.BytesIO(b"header" + PNG)
    file.seek(6)
    assert [(form.source, form.size) for form in jaxlink.read(file)] == [("input", (20, 10))]
    assert not file.closed


NAMING_AN_IMAGE = {
    "the upload's name": lambda image: {"form": FUNSD},
    "xfund": lambda image: {"img": {"fname": str(image)}, "document": FUNSD},
    "jaxlink's source": lambda image: {"source": str(image), "entities": []},
    "jaxlink's name": lambda image: {"name": image.name, "entities": []},
    "label studio": lambda image: [{"data": {"image": image.as_uri()}, "annotations": [{"result": []}]}],
}


@pytest.mark.parametrize("kind", NAMING_AN_IMAGE)
def test_content_leads_to_no_file(tmp_path, monkeypatch, kind):
    image, path = tmp_path / "private.png", tmp_path / "private.json"
    image.write_bytes(PNG)
    path.write_text(json.dumps(NAMING_AN_IMAGE[kind](image)))
    monkeypatch.chdir(tmp_path)
    assert jaxlink.read(path)[0].image == image
    touched, stat = [], os.stat
    with path.open("rb") as file, monkeypatch.context() as patch:
        patch.setattr(os, "stat", lambda name, **more: touched.append(name) or stat(name, **more))
        forms = jaxlink.read(file) + jaxlink.read(path.read_bytes(), name=str(path))
    assert [form.image for form in forms] == [None, None]
    assert not [name for name in touched if "private" in str(name)]
    with pytest.raises(JaxlinkError, match="has no image to scan"):
        scan(forms[0])


def test_bytes_are_never_a_path(tmp_path):
    (tmp_path / "a.png").write_bytes(PNG)
    with pytest.raises(JaxlinkError, match="input: unknown kind of file"):
        jaxlink.read(bytes(tmp_path / "a.png"))


def test_an_image_within_content_is_its_picture():
    task = {
        "data": {"image": "data:image/png;base64," + base64.b64encode(PNG).decode()},
        "annotations": [{"result": []}],
    }
    assert reading.picture(jaxlink.read(json.dumps([task]).encode())[0]).size == (20, 10)


def closed():
    with io.BytesIO(PNG) as file:
        return file


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (b"", "the file is empty"),
        (b"%PDF-1.7", "the PDF is truncated or damaged"),
        (io.StringIO("{}"), 'open it with the mode "rb"'),
        (closed(), "the file is closed"),
        (io.BytesIO(bytes(2001)), "over the limit"),
        ("a.png", "give a name only with bytes"),
    ],
)
def test_bad_content_is_named(monkeypatch, given, cause):
    monkeypatch.setattr(source, "MAX_BYTES", 2000)
    with pytest.raises(JaxlinkError, match=f"^a.png: .*{cause}"):
        jaxlink.read(given, name="a.png")


def test_a_dash_is_standard_input(cli):
    Path("-").write_bytes(CONTENTS["funsd"])
    Path("a.pdf").write_bytes(CONTENTS["pdf"])
    piped = CliRunner().invoke(app, ["convert", "-", "--to", "json"], input=CONTENTS["pdf"])
    assert piped.stdout.replace("/dev/stdin", "a.pdf") == cli("convert", "a.pdf", "--to", "json").stdout
    assert json.loads(cli("convert", "./-", "--to", "json").stdout)["links"]


@pytest.mark.parametrize("command", ["eval --dataset a --predictions -", "eval --dataset - --predictions a"])
def test_eval_takes_a_dash(cli, command):
    jaxlink.write(jaxlink.read(CONTENTS["funsd"], name="page.png"), "a")
    result = CliRunner().invoke(app, command.split(), input=Path("a").read_bytes())
    assert result.exit_code == 0 and "100" in result.stdout


@pytest.mark.slow
def test_each_redirected_file_is_a_document_of_its_own(cli):
    for kind in ("pdf", "funsd"):
        Path("in").write_bytes(CONTENTS[kind])
        with Path("in").open("rb") as file:
            command = ["-c", "from jaxlink.cli.app import main; main()", "convert", "-", "--to", "csv", "--out", "out"]
            subprocess.run([sys.executable, *command], stdin=file, check=True)
    assert sorted(path.name for path in Path("out").glob("*.csv")) == ["stdin-2.csv", "stdin.csv"]


def test_the_version(cli):
    assert cli("--version").stdout == f"jaxlink {version('jaxlink')}\n"
