"""PNG, JPEG, TIFF and other raster images, as a viewer shows them.

Pillow's own limit on pixels lies below ours, and is a setting of the whole process, as are the warning filters and its
register of formats. So its classes for the formats are called directly, which leaves all three alone. Some of them
apply its limit all the same, as those for JPEG, TIFF and WebP do from Pillow 13.
"""

import io
import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
from PIL import Image, ImageFile
from PIL.ExifTags import Base

from jaxlink.errors import JaxlinkError, installing
from jaxlink.io.source import Source

MAX_PIXELS = 200_000_000

_CUT = "the file ends here, and any later pages are lost"
_TIFF = "PIL.TiffImagePlugin:TiffImageFile"
_CLASSES = {
    rb"\x89PNG": "PIL.PngImagePlugin:PngImageFile",
    rb"\xff\xd8\xff": "PIL.JpegImagePlugin:JpegImageFile",
    rb"II[*+]\0|MM\0[*+]": _TIFF,
    rb"GIF8": "PIL.GifImagePlugin:GifImageFile",
    rb"BM.{4}\0{4}": "PIL.BmpImagePlugin:BmpImageFile",
    rb"RIFF.{4}WEBP": "PIL.WebPImagePlugin:WebPImageFile",
    rb"\0\0\0\x0cjP  |\xff\x4f\xff\x51": "PIL.Jpeg2KImagePlugin:Jpeg2KImageFile",
    rb".{4}ftyp(.{4}){0,8}avi[fs]": "PIL.AvifImagePlugin:AvifImageFile",
    rb".{4}ftyp(he[iv][cxms]|m[is]f1)": "pi_heif:HeifImageFile",
}
"""By the start of the file."""
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
"""By the EXIF orientation."""
_DAMAGE = (
    OSError,
    SyntaxError,
    ValueError,
    TypeError,
    LookupError,
    EOFError,
    RuntimeError,
    AssertionError,
    struct.error,
)


class _File(io.BufferedReader):
    """Pillow only warns of TIFF tags that are cut off, and goes on without them. A strict file stops it."""

    strict = False

    def read(self, size: int | None = -1, /) -> bytes:
        content = super().read(size)
        if self.strict and len(content) < (size or 0):
            raise EOFError(_CUT)
        return content


def _class_name(head: bytes) -> str | None:
    return next((name for start, name in _CLASSES.items() if re.match(start, head, re.DOTALL)), None)


def recognises(source: Source) -> bool:
    return _class_name(source.head) is not None


@contextmanager
def _opened(path: Path | bytes) -> Iterator[_File]:
    with _File(io.FileIO(path) if isinstance(path, Path) else io.BytesIO(path)) as file:
        file.strict = _class_name(file.peek()) == _TIFF
        try:
            yield file
        except Image.DecompressionBombError as error:
            raise JaxlinkError(f"the image has more pixels than Pillow reads in its format ({error})") from error
        except _DAMAGE as error:
            raise JaxlinkError(f"the image is truncated or damaged ({' '.join(str(error).split())})") from error


def _image(file: _File) -> ImageFile.ImageFile:
    name = _class_name(file.peek())
    if name is None:
        raise JaxlinkError("the image is of an unknown kind")
    try:
        return resolve_name(name)(file)
    except ImportError as error:
        raise JaxlinkError(f"reading this kind of image needs {error.name}; {installing('ocr')}") from error


def count_pages(path: Path | bytes) -> int:
    """The images of a TIFF, HEIC or AVIF file are pages. A JPEG's second image is a preview, a PNG's an animation."""
    with _opened(path) as file:
        if file.strict:
            return max(1, sum(1 for _ in _directories(file)))
        image = _image(file)
        return getattr(image, "n_frames", 1) if image.format in ("HEIF", "AVIF") else 1


def _directories(file: _File) -> Iterator[bool]:
    """For each page of a TIFF, whether its tags are all there. Pillow's own count fails at any damaged page."""
    from PIL.TiffImagePlugin import ImageFileDirectory_v2

    directory, places = ImageFileDirectory_v2(file.read(16 if b"+" in file.peek()[:4] else 8)), set()
    length = file.seek(0, io.SEEK_END)
    while directory.next and directory.next not in places:
        places.add(directory.next)
        try:
            file.seek(directory.next)
            directory.load(file)
        except _DAMAGE:
            yield False
            return
        # Pillow 13 leaves long values in the file until they are used, and then skips those that are cut off.
        yield all(start + size <= length for start, size in getattr(directory, "_tag_offsets", {}).values())


def load(path: Path | bytes, page: int = 1) -> Image.Image:
    """A page in RGB on white, with its orientation applied and square pixels."""
    with _opened(path) as file:
        if file.strict and not all(islice(_directories(file), page - 1, page)):
            raise EOFError(_CUT)
        file.seek(0)
        image = _image(file)
        image.seek(page - 1)
        file.strict = False
        across, down = (float(dots) for dots in image.info.get("dpi", (1, 1)))
        stretch = across / down if image.format == "TIFF" and 0 < down <= across <= 4 * down else 1
        _reserve(image, stretch)
        shown = _on_white(_oriented(image))
        return shown.resize((shown.width, round(shown.height * stretch))) if stretch > 1.05 else shown


def _reserve(image: ImageFile.ImageFile, stretch: float) -> None:
    height = round(image.height * stretch)
    if image.width * height > MAX_PIXELS:
        raise JaxlinkError(f"the image has {image.width} x {height} pixels; the limit is {MAX_PIXELS:,}")
    # The TIFF class applies Pillow's limit when it has to allocate. The tags give the size before any orientation.
    if tags := getattr(image, "tag_v2", None):
        image.im = Image.new(image.mode, (tags[Base.ImageWidth], tags[Base.ImageLength])).im


def _oriented(image: ImageFile.ImageFile) -> Image.Image:
    """Pillow's `exif_transpose` writes all the tags anew, and fails at any that a camera has given the wrong type."""
    image.load()  # A TIFF is turned by this, and loses its orientation.
    turn = None
    with suppress(*_DAMAGE):
        turn = _TURNS.get(image.getexif().get(Base.Orientation, 1))
    return image if turn is None else image.transpose(turn)


def _on_white(image: Image.Image) -> Image.Image:
    if image.mode[0] in "IF":  # Pillow clips deep grey to 255 instead of scaling it.
        values = np.asarray(image, np.float32)
        image = Image.fromarray((values * (255 / max(values.max(), 1e-6))).clip(0).astype(np.uint8))
    if not image.has_transparency_data:
        return image.convert("RGB")
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert("RGB")
