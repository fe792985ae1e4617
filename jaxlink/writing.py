"""From forms to text and files."""

import json
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, get_args

from jaxlink.errors import JaxlinkError, printable
from jaxlink.form import Form, Format
from jaxlink.formats import funsd, native
from jaxlink.storage import write_whole

_SUFFIXES = {"json": ".jsonl", "csv": ".csv", "funsd": ".json"}


def json_line(data: Any) -> str:
    return printable(json.dumps(data, ensure_ascii=False)) + "\n"


def preamble(to: Format) -> str:
    """What stands before the first page."""
    if to not in get_args(Format):
        raise JaxlinkError(f"the format must be one of {', '.join(get_args(Format))}, not {to!r}")
    return native.dump_csv(None) if to == "csv" else ""


def render(form: Form, to: Format) -> str:
    if to == "csv":
        return native.dump_csv(form)
    return json_line(funsd.dump(form) if to == "funsd" else native.dump(form))


def write(forms: Form | Iterable[Form], path: str | os.PathLike[str], to: Format | None = None) -> None:
    """Write pages to one file: CSV if its name ends in `.csv`, else JSON lines, unless `to` says otherwise."""
    to = to or ("csv" if Path(path).suffix.lower() == ".csv" else "json")
    text = preamble(to) + "".join(render(form, to) for form in ([forms] if isinstance(forms, Form) else forms))
    # Excel needs the byte-order mark to read a CSV as UTF-8.
    write_whole(Path(path), text.encode("utf-8-sig" if to == "csv" else "utf-8", "backslashreplace"))


class Folder:
    """An output folder that gives each input files of its own, and never the name of an input."""

    def __init__(self, path: Path, inputs: Iterable[Path]) -> None:
        self.path = path
        here = path.resolve()
        self.taken = {file.name.casefold() for file in inputs if here in (file.parent.resolve(), file.resolve().parent)}

    def claim(self, stem: str, suffix: str) -> Path:
        name, number = stem + suffix, 1
        while name.casefold() in self.taken:
            number += 1
            name = f"{stem}-{number}{suffix}"
        self.taken.add(name.casefold())
        return self.path / name

    def write(self, source: Path, forms: Sequence[Form], to: Format) -> None:
        """One file for the input, or one for each page in FUNSD's schema, which holds no more."""
        if to == "funsd":
            for form in forms:
                write(form, self.claim(page_stem(source, form, len(forms)), _SUFFIXES[to]), to)
        else:
            write(forms, self.claim(source.stem, _SUFFIXES[to]), to)


def page_stem(source: Path, form: Form, pages: int) -> str:
    if pages == 1:
        return source.stem
    if form.name:
        return re.sub(r'[\0-\x1f<>:"\\|?*]', "_", Path(form.name).stem)[:100].lstrip(".") or source.stem
    own = Path(form.source).stem
    return own if form.page == 1 and own != source.stem else f"{own}-page{form.page}"
