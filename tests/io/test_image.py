import io
import struct
import sys
import warnings
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps

import jaxlink
from jaxlink import JaxlinkError
from jaxlink.document.form import Form
from jaxlink.errors import IncompleteError
from jaxlink.io import image, ocr, reading

pytestmark = pytest.mark.filterwarnings("error", "ignore:Tag data larger than file")

HEIC = Path(__file__).parent / "images"
"""`picture()` as pillow-heif saves it, since the library that jaxlink uses only decodes."""


def picture(width=64, height=32):
    """White, with a black top left corner that no turn or flip leaves in place."""
    made = Image.new("RGB", (width, height), "white")
    made.paste("black", (0, 0, width // 2, height // 4))
    return made


def saved(first, kind, *others, **options):
    file = io.BytesIO()
    first.save(file, kind, **options, **({"save_all": True, "append_images": others} if others else {}))
    return file.getvalue()


def turned(kind, **options):
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(picture().rotate(90, expand=True), kind, exif=exif, **options)


GREY = np.array(picture().convert("L"))
DEEP = Image.fromarray(GREY.astype(np.uint16) * 200)
FILES = {
    **{kind: saved(picture(), kind) for kind in ("PNG", "JPEG", "GIF", "BMP", "WEBP", "AVIF", "JPEG2000", "TIFF")},
    **{f"turned {kind}": turned(kind) for kind in ("JPEG", "AVIF", "TIFF", "WEBP")},
    **{f"deep {kind}": saved(DEEP, kind) for kind in ("PNG", "JPEG2000", "TIFF")},
    **{name: (HEIC / name).read_bytes() for name in ("turned.heic", "deep.heic", "deep-grey.heic")},
    "turned compressed TIFF": turned("TIFF", compression="tiff_lzw"),
    "palette TIFF": saved(picture().convert("P"), "TIFF", compression="tiff_lzw"),
    "BigTIFF": saved(picture(), "TIFF", big_tiff=True),
    "fax": saved(picture(64, 16).convert("1"), "TIFF", dpi=(200, 100), compression="group4"),
    "clear": saved(Image.fromarray(np.dstack([0 * GREY, 255 - GREY])), "PNG"),
    "bare JPEG 2000": saved(picture(), "JPEG2000", no_jp2=True),
    "JPEG with a preview": saved(picture(), "MPO", picture(8, 8)),
}


def is_like(found, expected):
    return found.size == expected.size and np.abs(np.array(found, float) - np.array(expected)).mean() < 4


@pytest.fixture
def read(tmp_path, monkeypatch):
    """A file's pages, each with its picture's size, and its faults."""
    monkeypatch.setattr(ocr, "recognise", lambda shown, languages: Form(size=shown.size))
    monkeypatch.setattr(ocr.rapid, "engine", lambda: None)

    def read(content):
        (tmp_path / "file").write_bytes(content)
        try:
            return jaxlink.read(tmp_path / "file"), []
        except IncompleteError as error:
            return error.pages, [fault.partition("file: ")[2] for fault in error.args]

    return read


@pytest.mark.parametrize("name", FILES)
def test_an_image_loads_as_a_viewer_shows_it(read, name):
    (form,), _ = read(FILES[name])
    assert is_like(reading.picture(form), picture())
    assert is_like(image.load(FILES[name]), picture())


@pytest.mark.parametrize("name", FILES)
def test_a_truncated_image_is_named(read, name):
    for length in (20, len(FILES[name]) // 2):
        with pytest.raises(JaxlinkError, match="file: the image is truncated or damaged"):
            read(FILES[name][:length])


@pytest.mark.parametrize(
    ("content", "second"),
    [
        ((HEIC / "two.heic").read_bytes(), picture(32, 96)),
        (saved(picture(), "TIFF", picture(32, 96)), picture(32, 96)),
        (saved(picture(), "AVIF", ImageOps.flip(picture())), ImageOps.flip(picture())),
    ],
    ids=["HEIC", "TIFF", "AVIF"],
)
def test_each_image_of_a_file_is_a_page(read, content, second):
    (one, two), _ = read(content)
    assert is_like(reading.picture(one), picture())
    assert is_like(reading.picture(two), second)


@pytest.mark.parametrize("compression", ["raw", "tiff_adobe_deflate"])
def test_a_tiff_that_is_cut_anywhere_is_never_taken_for_whole(read, compression):
    content = saved(picture(8, 4), "TIFF", picture(9, 4), picture(10, 4), compression=compression, dpi=(99, 99))
    for length in range(len(content) // 2, len(content) - 16, 7):
        forms, (fault, *_) = read(content[:length])
        assert [form.size for form in forms] in ([(8, 4)], [(8, 4), (9, 4)])
        assert fault.startswith(f"page {len(forms) + 1}: the image is truncated")


@pytest.mark.parametrize("part", ["pixels", "tags"])
def test_a_damaged_page_of_a_tiff_costs_only_that_page(read, part):
    content = bytearray(saved(picture(), "TIFF", picture(), picture(), compression="tiff_adobe_deflate"))
    with Image.open(io.BytesIO(content)) as tiff:
        tiff.seek(1)
        compression = content.index(struct.pack("<HHI", 259, 3, 1), tiff.tag_v2.offset) + 8
        start = tiff.tag_v2[273][0] if part == "pixels" else compression
    content[start : start + 2] = b"\x77\x77"
    forms, (fault,) = read(content)
    assert [form.page for form in forms] == [1, 3]
    assert fault.startswith("page 2: the image is truncated or damaged")


def test_an_image_past_the_limit_is_refused_from_its_header(read):
    content = FILES["PNG"]
    header = b"IHDR" + struct.pack(">II", 20_000, 10_001) + content[24:29]
    with pytest.raises(JaxlinkError, match="20000 x 10001 pixels; the limit is 200,000,000"):
        read(content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:])


def test_the_hosts_settings_neither_change_nor_count(monkeypatch):
    def load(name):
        return is_like(image.load(FILES[name]), picture())

    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 10)
    filters, seen, convert = warnings.filters, [], Image.Image.convert

    def watch(*arguments, **options):
        seen.append((Image.MAX_IMAGE_PIXELS, warnings.filters is filters))
        return convert(*arguments, **options)

    monkeypatch.setattr(Image.Image, "convert", watch)
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(load, ["PNG", "BMP", "JPEG2000", "turned.heic"] * 8))
    assert set(seen) == {(10, True)}
    assert "HEIF" not in Image.OPEN


def test_without_the_heic_library_the_message_gives_the_install_command(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "pi_heif", None)
    with pytest.raises(JaxlinkError, match=r'needs pi_heif; .* pip install "jaxlink\[ocr\]"'):
        read(FILES["deep.heic"])


@pytest.mark.parametrize("content", [b"RIFF\0\0\0\0WAVEfmt ", b"\0\0\0\x14ftypisom\0\0\0\0mp41"])
def test_sound_and_video_are_not_taken_for_damaged_images(read, content):
    with pytest.raises(JaxlinkError, match="unknown kind of file"):
        read(content)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_each_orientation_is_applied_as_pillow_does(orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    content = saved(picture(), "PNG", exif=exif)
    np.testing.assert_array_equal(image.load(content), ImageOps.exif_transpose(Image.open(io.BytesIO(content))))


@pytest.mark.parametrize("tag", [(0x11A, 2, 3, b"72"), (0x10F, 11, 1, b"\0\0\x80?"), (0x128, 9, 1, b"\xff" * 4)])
def test_a_photo_with_a_tag_of_the_wrong_type_is_read_and_turned(tag):
    tags = b"".join(struct.pack("<HHI4s", *entry) for entry in (tag, (0x112, 3, 1, b"\6")))
    exif = b"Exif\0\0II*\0" + struct.pack("<IH", 8, 2) + tags + bytes(4)
    assert image.load(saved(picture(), "JPEG", exif=exif)).size == (32, 64)


def test_a_picture_whose_exif_is_junk_is_read():
    assert image.load(saved(picture(), "PNG", exif=b"Exif\0\0not a TIFF header")).size == (64, 32)
