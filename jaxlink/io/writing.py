"""From forms to text and files."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from jaxlink.document.form import Form
from jaxlink.errors import JaxlinkError
from jaxlink.io.formats.table import WRITERS
from jaxlink.io.options import OutputFormat, SheetFormat
from jaxlink.system.storage import write_whole


def write(forms: Form | Iterable[Form], path: str | os.PathLike[str], to: OutputFormat | None = None) -> None:
    """Write pages to one file: CSV or XLSX if its name says so, else JSON lines, unless `to` says otherwise."""
    writer = WRITERS.get(to or format_of(path))
    if writer is None:
        raise JaxlinkError(f"the format must be one of {', '.join(WRITERS)}, not {to!r}")
    write_whole(Path(path), writer.file(map(writer.render, [forms] if isinstance(forms, Form) else forms)))


def format_of(path: str | os.PathLike[str]) -> SheetFormat:
    suffix = Path(path).suffix.lower()
    return "csv" if suffix == ".csv" else "xlsx" if suffix == ".xlsx" else "json"


def page_stems(source: Path, forms: Sequence[Form], whole: bool = True) -> list[str]:
    """Names for files that hold one page of an input each. A page that alone could be read keeps its number."""

    def stem(form: Form) -> str:
        if form.name:
            return _plain(Path(form.name).stem)[:100] or source.stem
        own = Path(form.source).stem
        if own == source.stem:
            return f"{own}-page{form.page}"
        return (_plain(own) or source.stem) + ("" if form.page == 1 else f"-page{form.page}")

    return [source.stem] if whole and len(forms) == 1 else list(map(stem, forms))


def _plain(stem: str) -> str:
    """A name from within a file, as any file system takes it and does not hide it."""
    return re.sub(r'[\0-\x1f<>:"\\|?*\ud800-\udfff]', "_", stem).lstrip(".")
