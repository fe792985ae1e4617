"""`jaxlink predict` and `jaxlink convert`: files in, results out as they come, and one message for each bad file."""

import io
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from jaxlink.cli import console, options
from jaxlink.errors import JaxlinkError
from jaxlink.form import Form, Format

_BATCH_PAGES = 128
_BATCH_SECONDS = 1.0

Batch = list[tuple[Path, list[Form]]]


@console.command
def predict(
    inputs: options.Inputs,
    model: Annotated[str, typer.Option(help=options.MODEL_HELP)] = "default",
    given: options.Level = None,
    to: options.To = "json",
    out: options.Out = None,
    draw: options.Draw = False,
    min_score: Annotated[float, typer.Option(min=0, max=1, help="Drop the links that score less.")] = 0.0,
) -> None:
    """Find the key-value pairs in scans, PDFs, OCR output or annotated pages."""
    from jaxlink import reading
    from jaxlink.linker import Linker

    linker = Linker.load(model)
    _Job(inputs, to, out, draw).run(
        lambda file: [linker.visible(form, given) for form in reading.read_file(file, scan=given == "scan")],
        lambda forms: [form.above(min_score) for form in linker.predict(forms)],
    )


@console.command
def convert(inputs: options.Inputs, to: options.To, out: options.Out = None, draw: options.Draw = False) -> None:
    """Write pages in another format, as they are. No model runs."""
    from jaxlink import reading

    _Job(inputs, to, out, draw).run(reading.read_file, list)


@dataclass
class _Job:
    inputs: list[Path]
    to: Format
    out: Path | None
    draw: bool
    failed: bool = False

    def run(self, read: Callable[[Path], list[Form]], process: Callable[[list[Form]], list[Form]]) -> None:
        from jaxlink import reading, writing

        files = list(dict.fromkeys(reading.files(self.inputs, skip=self.out)))
        if not files:
            raise JaxlinkError(f"{self.inputs[0]}: holds no files")
        self.folder = writing.Folder(self.out or Path(), files)
        if self.out is None:
            console.emit(writing.preamble(self.to))
        # A bar would be torn by results that go to the same terminal.
        with console.progress_bar(len(files) > 1 and not (self.out is None and sys.stdout.isatty())) as bar:
            for batch in self._batches(iter(bar.track(files, description="files")), read):
                done = iter(process([form for _, forms in batch for form in forms]))
                for file, forms in batch:
                    self._attempt(self._write, file, [next(done) for _ in forms])
        if self.failed:
            raise typer.Exit(1)

    def _attempt(self, action: Callable[..., object], *arguments: object) -> None:
        try:
            action(*arguments)
        except JaxlinkError as error:
            console.complain(error)
            self.failed = True

    def _batches(self, files: Iterator[Path], read: Callable[[Path], list[Form]]) -> Iterator[Batch]:
        """Files that are quick to read are predicted together; a slow one's result is not held back."""
        batch: Batch = []
        started = time.monotonic()
        for file in files:
            self._attempt(lambda path: batch.append((path, read(path))), file)
            if sum(len(forms) for _, forms in batch) >= _BATCH_PAGES or time.monotonic() - started > _BATCH_SECONDS:
                yield batch
                batch.clear()
                started = time.monotonic()
        yield batch

    def _write(self, file: Path, forms: list[Form]) -> None:
        from jaxlink import drawing, storage, writing

        if self.out is None:
            console.emit("".join(writing.render(form, self.to) for form in forms))
        else:
            self.folder.write(file, forms, self.to)
        for form in forms if self.draw else ():
            picture = io.BytesIO()
            drawing.draw(form).save(picture, "PNG", compress_level=3)
            path = self.folder.claim(writing.page_stem(file, form, len(forms)), ".links.png")
            storage.write_whole(path, picture.getvalue())
            if self.out is None:
                console.note(f"Drew {path}")
