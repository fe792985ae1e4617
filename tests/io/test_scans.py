import stat

import pytest
from PIL import Image

from jaxlink import JaxlinkError
from jaxlink.document.form import Entity, Form, Graphics, Word
from jaxlink.io import ocr, reading
from jaxlink.io.scans import scan


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("JAXLINK_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "ocr"


@pytest.fixture
def form(tmp_path, monkeypatch):
    """A page whose picture has twice its size."""
    monkeypatch.setattr(ocr, "recognise", lambda image: Form(words=(Word("Total", (2, 4, 20, 8)),), size=image.size))
    Image.new("L", (200, 100), "white").save(tmp_path / "page.png")
    return Form((Entity(0, "gold", (0, 0, 9, 9)),), size=(100, 50), image=tmp_path / "page.png")


def modes(folder):
    return {(path.is_dir(), stat.S_IMODE(path.stat().st_mode)) for path in (folder, *folder.rglob("*"))}


def test_a_scan_has_ocrs_words_in_the_pages_unit_and_leaves_no_file(form, cache):
    scanned = scan(form)
    assert (scanned.entities, scanned.words) == ((), (Word("Total", (1, 2, 10, 4)),))
    assert not cache.parent.exists()


@pytest.mark.parametrize("cached", [False, True])
def test_a_page_without_a_picture_is_named(cache, cached):
    with pytest.raises(JaxlinkError, match="^a.json: has no image to scan"):
        scan(Form(source="a.json"), cached)


def test_a_cached_picture_is_not_decoded(form, cache, monkeypatch):
    first = scan(form, cache=True)
    monkeypatch.delattr(reading, "picture")
    assert scan(form, cache=True) == first


def test_the_cache_is_its_owners_alone(form, cache):
    scan(form, cache=True)
    assert modes(cache) == {(True, 0o700), (False, 0o600)}


def test_entries_that_others_could_read_are_closed(form, cache):
    (cache / "old").mkdir(parents=True)
    (cache / "old" / "entry.json").write_text("[0, []]")
    for path in (cache, *cache.rglob("*")):
        path.chmod(0o755)
    scan(form, cache=True)
    assert modes(cache) == {(True, 0o700), (False, 0o600)}


@pytest.mark.parametrize("content", [b"", b'{"entities": [], "wo', b"\xff\xfe\0", b"[0, []]", b"null", b"{}"])
def test_a_damaged_entry_is_made_anew(form, cache, content):
    first = scan(form, cache=True)
    (entry,) = cache.glob("*/*")
    whole = entry.read_bytes()
    entry.write_bytes(content)
    assert scan(form, cache=True) == first
    assert entry.read_bytes() == whole


def test_graphics_and_the_looks_of_words_come_back_from_the_cache_in_the_pages_unit(form, cache, monkeypatch):
    word, graphics = Word("Total", (2, 4, 20, 8), confidence=0.75), Graphics(((0, 10, 80, 12),), ((2, 2, 40, 8),))
    monkeypatch.setattr(ocr, "recognise", lambda image: Form(words=(word,), size=image.size, graphics=graphics))
    for scanned in (scan(form, cache=True), scan(form, cache=True)):
        assert (scanned.graphics, scanned.words[0].confidence) == (Graphics(((0, 5, 40, 6),), ((1, 1, 20, 4),)), 0.75)
