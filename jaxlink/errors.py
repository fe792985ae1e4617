"""The one error that users are meant to see, and how text is made safe to show."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

from pydantic import ValidationError

if TYPE_CHECKING:
    from jaxlink.document.form import Form

Result = TypeVar("Result")

_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class JaxlinkError(Exception):
    """Bad input, with a message that names the cause. Where there are several, `args` has them all."""

    def __str__(self) -> str:
        first, *others = self.args
        return f"{first} (and {len(others)} more; jaxlink check lists them)" if others else str(first)

    def lines(self) -> list[str]:
        """What to tell the user, a line each."""
        return [str(self)]


class IncompleteError(JaxlinkError):
    """A part of a file could not be read. `pages` holds the rest."""

    def __init__(self, *faults: str, pages: Sequence["Form"] = ()) -> None:
        super().__init__(*faults)
        self.pages = list(pages)

    def __str__(self) -> str:
        return "\n".join(self.lines())

    def lines(self) -> list[str]:
        """Every missing part is named, since only reading the file again would show the others."""
        return list(map(str, self.args))


def gathered(jobs: Iterable[Callable[[], Result]]) -> list[Result]:
    """The results of all the jobs, or one error with the faults of all."""
    results, faults = [], list[str]()
    for job in jobs:
        try:
            results.append(job())
        except JaxlinkError as error:
            faults += error.args
    if faults:
        raise JaxlinkError(*faults)
    return results


@contextmanager
def blaming(source: object) -> Iterator[None]:
    """Turn what goes wrong with a file into a `JaxlinkError` that starts with its name."""
    try:
        yield
    except JaxlinkError as error:
        raise JaxlinkError(*(f"{source}: {fault}" for fault in error.args)) from error
    except ValidationError as error:
        raise JaxlinkError(f"{source}: {_describe(error)}") from error
    except OSError as error:
        raise JaxlinkError(f"{source}: {error.strerror or error}") from error
    except UnicodeError as error:
        raise JaxlinkError(f"{source}: the text is not UTF-8; save the file as UTF-8") from error


def _describe(error: ValidationError) -> str:
    first = error.errors()[0]
    place = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in first["loc"]).lstrip(".")
    if first["type"] == "extra_forbidden":
        return f"unknown key {place}"
    if first["type"] == "missing" and isinstance(first["input"], dict):
        return f"{place} is missing; the keys found are {', '.join(map(str, first['input'])) or 'none'}"
    cause = first["msg"].removeprefix("Value error, ")
    found = f", found {first['input']!r:.60}" if isinstance(first["input"], str | float | int) else ""
    return f"{place}: {cause}{found}" if place else cause


def installing(extra: str) -> str:
    """How to add an extra. This interpreter's pip has jaxlink already, so it fetches only what the extra needs."""
    return f'run: {sys.executable} -m pip install "jaxlink[{extra}]"'


def printable(text: str) -> str:
    """Text that a terminal shows and does not obey: control characters become escapes, as JSON writes them."""
    return _CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
