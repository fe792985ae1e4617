"""Key-value linking in forms: `Linker.load().predict(read("scan.pdf"))`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from jaxlink.batch.records import extract
    from jaxlink.config import Config
    from jaxlink.document.form import Entity, Form, Link, Word
    from jaxlink.document.pairs import Pair, pairs
    from jaxlink.document.tables import Grid, tables
    from jaxlink.errors import IncompleteError, JaxlinkError
    from jaxlink.evaluation.scoring import evaluate
    from jaxlink.inference.fields.extractor import Extractor
    from jaxlink.inference.fields.record import Record
    from jaxlink.inference.fields.schema import Schema
    from jaxlink.inference.linker import Linker
    from jaxlink.io.drawing import draw
    from jaxlink.io.reading import read
    from jaxlink.io.writing import write
    from jaxlink.system.runtime import tune_process
    from jaxlink.training.run import train

__all__ = [
    "Config", "Entity", "Extractor", "Form", "Grid", "IncompleteError", "JaxlinkError", "Link", "Linker", "Pair",
    "Record", "Schema", "Word", "draw", "evaluate", "extract", "pairs", "read", "tables", "train", "tune_process",
    "write",
]  # fmt: skip

_MODULES = {
    "Config": "config",
    **dict.fromkeys(("IncompleteError", "JaxlinkError"), "errors"),
    **dict.fromkeys(("Entity", "Form", "Link", "Word"), "document.form"),
    **dict.fromkeys(("Pair", "pairs"), "document.pairs"),
    **dict.fromkeys(("Grid", "tables"), "document.tables"),
    "Extractor": "inference.fields.extractor",
    "Linker": "inference.linker",
    "Record": "inference.fields.record",
    "Schema": "inference.fields.schema",
    "draw": "io.drawing",
    "evaluate": "evaluation.scoring",
    "extract": "batch.records",
    "read": "io.reading",
    "train": "training.run",
    "tune_process": "system.runtime",
    "write": "io.writing",
}


def __getattr__(name: str) -> Any:
    """Import a name on first use, so that only those who need JAX wait for it."""
    if name not in _MODULES:
        raise AttributeError(f"module 'jaxlink' has no attribute {name!r}")
    return getattr(import_module(f"jaxlink.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
