"""What passes between the service and its workers."""

import json
import struct
from collections.abc import Callable
from typing import Literal, NamedTuple

from jaxlink.document.form import Given
from jaxlink.io.options import SheetFormat

LENGTH = struct.Struct("!Q")
"""It comes before each pickle that a worker sends."""


class Task(NamedTuple):
    to: SheetFormat | Literal["view"] = "json"
    name: str = "input"
    """It stands for the file in results and messages, and is never opened."""
    content: bytes = b""
    schema: str | bytes | None = None
    """A built-in schema's name, or a TOML file's content."""
    given: Given | None = None
    min_score: float = 0.0
    languages: tuple[str, ...] = ()
    locale: str | None = None


class Answer(NamedTuple):
    body: bytes
    media_type: str = "application/json"
    status: int = 200


def refusal(status: int, detail: str, **more: object) -> Answer:
    return Answer(json.dumps({"detail": detail} | more).encode(), status=status)


Setup = Callable[[], Callable[[Task], Answer]]
"""What a worker calls once, to get the function that answers its tasks. It has to be picklable."""
