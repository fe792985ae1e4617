"""A batch from its arguments to its results: which files are to do, where they are done, and where results go."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from jaxlink.batch import cluster, inputs, readers
from jaxlink.batch.folder import Folder, Written
from jaxlink.batch.job import Job, Result
from jaxlink.errors import JaxlinkError
from jaxlink.io.files import files
from jaxlink.io.formats.table import WRITERS, Companion
from jaxlink.system.storage import write_whole

Faults = list[JaxlinkError]


class Terminal(NamedTuple):
    emit: Callable[[str], None]
    """Takes the results where there is no folder for them."""
    note: Callable[[str], None]


class Batch:
    def __init__(self, job: Job, paths: Sequence[Path], out: Path | None, terminal: Terminal) -> None:
        self.job, self.out, self.terminal = job, out, terminal
        if out is None and WRITERS[job.to].pack:
            raise JaxlinkError(f"--to {job.to} writes a file for each input, so it needs --out and a folder")
        self.files = inputs.distinct(files(paths, skip=out))
        if not self.files:
            raise JaxlinkError(f"{paths[0]}: holds no files")
        self._folder: Folder | None = None
        if out:
            self._folder = Folder(out, self.files, job, terminal.note)
            self.files = [file for file in self._folder.inputs if not self._folder.done(file)]
            if skipped := len(self._folder.inputs) - len(self.files):
                terminal.note(f"Skipping {skipped:,} files whose results are in {out}")
        elif job.draw:
            self._folder = Folder(Path(), self.files, job, terminal.note, only_pictures=True)
            self.files = self._folder.inputs

    def run(self, ray: str | None = None) -> Generator[Faults, None, None]:
        """What went wrong with each of `files`, as soon as its result is out."""
        with self._results(ray) as groups:
            for group in groups if self.out else self._printed(groups):
                yield from self._write(group)
        if companion := WRITERS[self.job.to].companion:
            self._show(companion)

    def result_of(self, file: Path) -> bytes:
        """What this or an earlier run has written to the folder for an input."""
        assert self._folder
        return b"".join(path.read_bytes() for path in self._folder.results(file))

    @contextmanager
    def _results(self, ray: str | None) -> Iterator[Iterable[list[Result]]]:
        if not self.files:
            yield ()
        elif ray:
            with cluster.connected(ray):
                yield cluster.run(self.job, self.files)
        else:
            with readers.read_ahead(self.files, self.job.read_options) as read:
                yield self.job.run(read)

    def _write(self, group: Sequence[Result]) -> Iterator[Faults]:
        usable = [result for result in group if result.pages or not result.error]
        written = dict(zip((result.file for result in usable), self._store(usable), strict=True))
        for file, _, error in group:
            yield [fault for fault in (error, written.get(file)) if isinstance(fault, JaxlinkError)]

    def _store(self, results: Sequence[Result]) -> Sequence[Written]:
        if self._folder is None or not results:
            return [[]] * len(results)
        if self.out:
            return self._folder.write(results)
        try:
            drawn = self._folder.write(results)
        except JaxlinkError as error:  # A current folder that takes no pictures does not stop the printing.
            return [error] * len(results)
        for picture in chain.from_iterable(paths for paths in drawn if isinstance(paths, list)):
            self.terminal.note(f"Drew {picture}")
        return drawn

    def _printed(self, groups: Iterable[list[Result]]) -> Iterator[list[Result]]:
        writer, separator = WRITERS[self.job.to], ""
        self.terminal.emit(writer.opening)
        for group in groups:
            for page in (page for result in group for page in result.pages):
                self.terminal.emit(separator + page.text)
                separator = writer.between
            yield group
        self.terminal.emit(writer.closing)

    def _show(self, companion: Companion) -> None:
        if self.out is None:
            self.terminal.note(f"{companion.advice}\n{companion.content}")
            return
        if not os.path.lexists(self.out / companion.name):
            write_whole(self.out / companion.name, companion.content.encode())
        self.terminal.note(f"{companion.advice} {self.out / companion.name}")
