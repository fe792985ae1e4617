"""The default engine, RapidOCR's models: they find lines in any script, and read Latin, Chinese and Japanese."""

import os
from functools import cache
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import Image

from jaxlink.errors import JaxlinkError, installing
from jaxlink.io.ocr.lines import Line
from jaxlink.system.cores import cores

if TYPE_CHECKING:
    from jaxlink.io.ocr.engine import Engine

_SETTINGS = {"threads": cores()}


def installed() -> bool:
    return all(find_spec(name) for name in ("rapidocr", "onnx", "onnxruntime"))


def use_threads(count: int) -> None:
    """For a process that shares the machine with others, before its first page."""
    _SETTINGS["threads"] = count


@cache
def engine() -> "Engine":
    """Only `engine` and the modules under it need the `ocr` extra."""
    # Unless it is told so before its import, ONNX Runtime stores a device id and starts an uploader for telemetry.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    try:
        from jaxlink.io.ocr.engine import Engine

        models = Path(str(files("rapidocr"))) / "models"
    except ImportError as error:
        raise JaxlinkError(f"reading a scan needs RapidOCR ({error}); {installing('ocr')}") from error
    return Engine(models, _SETTINGS["threads"])


def read(image: Image.Image) -> list[Line]:
    """All the lines that the detector finds, also those in which nothing is read."""
    return engine().read(image)
