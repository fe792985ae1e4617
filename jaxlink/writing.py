"""From forms to text and files."""

import json
import os
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from jaxlink.errors import JaxlinkError, printable
from jaxlink.form import Form, Format
from jaxlink.formats import funsd, native
from jaxlink.storage import write_whole


def json_line(data: Any) -> str:
    return printable(json.dumps(data, ensure_ascii=False)) + "\n"


def _task(form: Form) -> str:
    from jaxlink import tasks  # It draws, and Pillow's fonts are slow to import.

    return json_line(tasks.dump(form))


class Writer(NamedTuple):
    """How a format sets out pages."""

    suffix: str
    render: Callable[[Form], str]
    opening: str = ""
    between: str = ""
    closing: str = ""
    encoding: str = "utf-8"

    def file(self, pages: Iterable[str]) -> bytes:
        return (self.opening + self.between.join(pages) + self.closing).encode(self.encoding, "backslashreplace")


WRITERS: dict[Format, Writer] = {
    "json": Writer(".jsonl", lambda form: json_line(native.dump(form))),
    # Excel needs the byte-order mark to read a CSV as UTF-8.
    "csv": Writer(".csv", native.dump_csv, native.dump_csv(None), encoding="utf-8-sig"),
    "funsd": Writer(".json", lambda form: json_line(funsd.dump(form))),
    "label-studio": Writer(".json", _task, "[", ",", "]\n"),
}


def write(forms: Form | Iterable[Form], path: str | os.PathLike[str], to: Format | None = None) -> None:
    """Write pages to one file: CSV if its name ends in `.csv`, else JSON lines, unless `to` says otherwise."""
    writer = WRITERS.get(to or ("csv" if Path(path).suffix.lower() == ".csv" else "json"))
    if writer is None:
        raise JaxlinkError(f"the format must be one of {', '.join(WRITERS)}, not {to!r}")
    write_whole(Path(path), writer.file(map(writer.render, [forms] if isinstance(forms, Form) else forms)))


def page_stems(source: Path, forms: Sequence[Form]) -> list[str]:
    """Names for files that hold one page of an input each."""

    def stem(form: Form) -> str:
        if form.name:
            return re.sub(r'[\0-\x1f<>:"\\|?*]', "_", Path(form.name).stem)[:100].lstrip(".") or source.stem
        own = Path(form.source).stem
        return own if form.page == 1 and own != source.stem else f"{own}-page{form.page}"

    return [source.stem] if len(forms) == 1 else list(map(stem, forms))
