"""Named fields for many files: a record for each, in one output file."""

import json
import os
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from jaxlink.batch import inputs, readers
from jaxlink.batch.job import Job, Page, Result
from jaxlink.batch.run import Batch, Faults, Terminal
from jaxlink.document.form import Form
from jaxlink.errors import JaxlinkError, blaming
from jaxlink.inference.fields import writing
from jaxlink.inference.fields.extractor import Extractor
from jaxlink.inference.fields.record import Record
from jaxlink.inference.fields.schema import Schema
from jaxlink.io.files import files
from jaxlink.io.options import SheetFormat
from jaxlink.io.writing import format_of
from jaxlink.system.storage import write_whole

if TYPE_CHECKING:
    from jaxlink.inference.linker import Linker

PathLike = str | os.PathLike[str]

_KEPT = "-kept"
_OTHER_SHEETS = (".xls", ".xlsm", ".xlsb", ".ods", ".tsv")


@dataclass
class RecordJob(Job):
    """A file's result is its record, as a line of JSON. A file that cannot be read has one too, which says why."""

    schema: Schema = field(kw_only=True)

    def settings(self) -> list[object]:
        return [*super().settings(), self.schema.model_dump_json()]

    @cached_property
    def extractor(self) -> Extractor:
        return Extractor(self.schema)

    def result(self, file: Path, forms: Sequence[Form], error: JaxlinkError | None) -> Result:
        record = Record.unread("", self.schema, [])
        try:
            with blaming(file):
                record = self.extractor.record(forms) if forms or not error else record
        except JaxlinkError as failure:
            error = failure
        record = record._replace(source=str(file), review=(error.lines() if error else []) + record.review)
        return Result(file, [Page(file.stem, writing.line(record, "json"), None)], error)

    def record(self, line: str | bytes) -> Record:
        return Record.from_json(json.loads(line), self.schema)


def extract(
    paths: PathLike | Iterable[PathLike],
    schema: "PathLike | Schema" = "invoice",
    out: PathLike | None = None,
    *,
    model: "str | Path | Linker" = "default",
    languages: Iterable[str] = (),
) -> list[Record]:
    """A record for each of the files, and for each file in the folders. `out` is a file to write them to as well."""
    from jaxlink.inference.linker import Linker

    schema = schema if isinstance(schema, Schema) else Schema.load(schema)
    named = [Path(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    documents, to = _documents(named, None if out is None else Path(out)), format_by_name(out)
    job = RecordJob("json", languages=(languages,) if isinstance(languages, str) else tuple(languages), schema=schema)
    job.linker = model if isinstance(model, Linker) else Linker.load(model)
    groups = job.run(readers.read(file, job.read_options) for file in documents)
    records = [job.record(result.pages[0].text) for group in groups for result in group]
    if out is not None:
        write_whole(Path(out), writing.file(records, schema, to))
    return records


def format_by_name(out: PathLike | None) -> SheetFormat:
    if out and Path(out).suffix.lower() in _OTHER_SHEETS:
        raise JaxlinkError(f"{out}: records are written as .xlsx, .csv or .json")
    return format_of(out or "")


class RecordBatch:
    """Records are printed as they come, or else gathered in a hidden folder beside `out`, so that a run can resume."""

    def __init__(
        self, job: RecordJob, paths: Sequence[Path], to: SheetFormat, out: Path | None, terminal: Terminal
    ) -> None:
        if out is None and to == "xlsx":
            raise JaxlinkError("--to xlsx needs --out and the name of a file")
        with blaming(out):
            if out and out.exists() and not out.is_file():
                raise JaxlinkError("is not a file; --out names the one file that gets all the records")
        self.job, self.to, self.out, self.terminal = job, to, out, terminal
        self._documents = _documents(paths, out)
        self._store = out.with_name(f".{out.name[-50:]}.jaxlink") if out else None
        self._batch = Batch(job, self._documents, self._store, terminal._replace(emit=self._print))
        self.files = self._batch.files

    def _print(self, line: str) -> None:
        if line:
            self.terminal.emit(writing.line(self.job.record(line), self.to))

    def run(self, ray: str | None = None) -> Generator[Faults, None, None]:
        """What went wrong with each of `files`."""
        if self.out is None:
            self.terminal.emit(writing.opening(self.job.schema, self.to))
        yield from self._batch.run(ray)
        if self.out and self._store:
            self._write(self.out, self._store / ".written")

    def _write(self, out: Path, note: Path) -> None:
        """People correct the sheet that they review, so a file that is not as jaxlink left it is kept."""
        content, last = writing.file(self._stored(), self.job.schema, self.to), ""
        with suppress(OSError, UnicodeError):
            last = note.read_text()
        with blaming(out):
            if out.is_file() and inputs.digest(out) != last and out.read_bytes() not in (b"", content):
                names = (out.with_stem(f"{out.stem}{_KEPT}{number or ''}") for number in count())
                kept = next(name for name in names if not os.path.lexists(name))
                write_whole(kept, out.read_bytes())
                self.terminal.note(f"Keeping the earlier {out}, which may hold your own work, as {kept}")
        write_whole(out, content)
        write_whole(note, inputs.digest(out).encode())

    def _stored(self) -> Iterator[Record]:
        for file in self._documents:
            try:
                record = self.job.record(self._batch.result_of(file))
            except (OSError, ValueError, LookupError, TypeError, ArithmeticError):
                record = Record.unread("", self.job.schema, [f"its record is missing from {self._store}, or damaged"])
            yield record._replace(source=str(file))


def _documents(paths: Sequence[Path], out: Path | None) -> list[Path]:
    """The output, and earlier ones that were kept, may lie among the inputs."""
    found = inputs.distinct(files(paths))
    if out is not None:
        own = Path(inputs.place(out))
        if any(inputs.place(path) == str(own) for path in paths):
            raise JaxlinkError(f"{out}: is both an input and the output")
        alike = (file for file in found if file.name == own.name or file.stem.rstrip("0123456789") == own.stem + _KEPT)
        written = {file for file in alike if Path(inputs.place(file)).with_stem(own.stem) == own}
        found = [file for file in found if file not in written]
    if not found:
        raise JaxlinkError(f"{paths[0]}: holds no files" if paths else "no files were given")
    return found
