"""Key-value linking in forms: `Linker.load().predict(read("scan.pdf"))`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from jaxlink.config import Config
    from jaxlink.drawing import draw
    from jaxlink.errors import JaxlinkError
    from jaxlink.evaluation import evaluate
    from jaxlink.form import Entity, Form, Link, Word
    from jaxlink.linker import Linker
    from jaxlink.pairing import Pair, pairs
    from jaxlink.reading import read
    from jaxlink.training.run import train
    from jaxlink.writing import write

__all__ = [
    "Config", "Entity", "Form", "JaxlinkError", "Link", "Linker", "Pair", "Word",
    "draw", "evaluate", "pairs", "read", "train", "write",
]  # fmt: skip

_MODULES = {
    "Config": "config", "Entity": "form", "Form": "form", "JaxlinkError": "errors", "Link": "form",
    "Linker": "linker", "Pair": "pairing", "Word": "form", "draw": "drawing", "evaluate": "evaluation",
    "pairs": "pairing", "read": "reading", "train": "training.run", "write": "writing",
}  # fmt: skip


def __getattr__(name: str) -> Any:
    """Import a name on first use, so that only those who need JAX wait for it."""
    if name not in _MODULES:
        raise AttributeError(f"module 'jaxlink' has no attribute {name!r}")
    return getattr(import_module(f"jaxlink.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
