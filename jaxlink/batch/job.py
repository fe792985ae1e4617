"""What is done to each file. Results come in the order of the files, and a bad file costs no other its result."""

import io
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from jaxlink.batch.readers import Read
from jaxlink.document.form import Form, Given
from jaxlink.errors import JaxlinkError
from jaxlink.io import writing
from jaxlink.io.formats.table import WRITERS
from jaxlink.io.options import OutputFormat, ReadOptions
from jaxlink.models import checkpoint

if TYPE_CHECKING:
    from jaxlink.inference.linker import Linker

_BATCH_PAGES = 128
_BATCH_SECONDS = 1.0
_GROUP_FILES = 16


class Page(NamedTuple):
    stem: str
    text: str
    picture: bytes | None


class Result(NamedTuple):
    file: Path
    pages: list[Page]
    error: JaxlinkError | None = None


@dataclass
class Job:
    """Without a model, pages are only converted. The model travels with the job, so a cluster needs no copy of it."""

    to: OutputFormat
    draw: bool = False
    model: tuple[checkpoint.Card, checkpoint.Weights] | None = None
    given: Given | None = None
    min_score: float = 0.0
    languages: tuple[str, ...] = ()

    @property
    def read_options(self) -> ReadOptions:
        return ReadOptions(self.given == "scan", self.languages)

    def settings(self) -> list[object]:
        """All that decides what a file's result says, but the file."""
        model = self.model and (self.model[0].model_dump_json(), checkpoint.digest(self.model[1]))
        return [model, self.given, self.min_score, self.languages]

    @cached_property
    def linker(self) -> "Linker | None":
        if self.model is None:
            return None
        from jaxlink.inference.linker import Linker
        from jaxlink.system import runtime

        runtime.tune_process()  # Only commands and their Ray actors run jobs.
        return Linker(*self.model)

    def run(self, files: Iterable[Read]) -> Iterator[list[Result]]:
        """Files that are quick to read are predicted and come out together; a slow one's result is not held back."""
        batch: list[Read] = []
        linker, pages, started = self.linker, 0, time.monotonic()
        for read in files:
            try:
                batch.append(
                    read._replace(forms=[linker.visible(f, self.given) for f in read.forms]) if linker else read
                )
            except JaxlinkError as error:
                batch.append(Read(read.file, [], error))
            pages += max(len(read.forms), 1)
            if pages >= _BATCH_PAGES or time.monotonic() - started > _BATCH_SECONDS:
                yield from _in_groups(self._finish(batch))
                batch, pages, started = [], 0, time.monotonic()
        yield from _in_groups(self._finish(batch))

    def _finish(self, batch: Sequence[Read]) -> Iterator[Result]:
        forms = [form for read in batch for form in read.forms]
        done = iter([form.above(self.min_score) for form in self.linker.complete(forms)] if self.linker else forms)
        for file, before, error in batch:
            yield self.result(file, [next(done) for _ in before], error)

    def result(self, file: Path, forms: Sequence[Form], error: JaxlinkError | None) -> Result:
        try:
            return Result(file, list(map(self._page, writing.page_stems(file, forms, whole=not error), forms)), error)
        except JaxlinkError as failure:
            return Result(file, [], failure)

    def _page(self, stem: str, form: Form) -> Page:
        picture = io.BytesIO()
        if self.draw:
            from jaxlink.io import drawing

            drawing.draw(form).save(picture, "PNG", compress_level=3)
        return Page(stem, WRITERS[self.to].render(form), picture.getvalue() or None)


def _in_groups(results: Iterator[Result]) -> Iterator[list[Result]]:
    """To lock the output folder takes as long as to write a small result, so it is done once for several."""
    while group := list(islice(results, _GROUP_FILES)):
        yield group
