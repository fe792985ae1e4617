"""An output folder. Only what jaxlink wrote, and nobody has changed since, is ever replaced or removed there."""

import hashlib
import os
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path

from jaxlink.batch import inputs, outputs
from jaxlink.batch.job import Job, Result
from jaxlink.batch.journal import Entry, Journal, Kind, Output, Part
from jaxlink.batch.names import Names
from jaxlink.batch.outputs import State, Wanted
from jaxlink.errors import JaxlinkError, blaming

_STAGED = ".jaxlink-partial-"

Written = list[Path] | JaxlinkError
"""Where a result went, or why it could not."""


class Folder:
    """An input's old outputs go, then it is entered, then the new ones appear, each whole.

    So wherever a run is killed, the input has an output missing and is done again, under the same names.
    """

    def __init__(
        self, path: Path, files: Sequence[Path], job: Job, note: Callable[[str], None], only_pictures: bool = False
    ) -> None:
        self.path, self.note, self.journal = path, note, Journal(path)
        self.kinds: list[Kind] = [] if only_pictures else [job.to]
        self.kinds += ["pictures"] if job.draw else []
        self.settings = hashlib.sha256(ascii([version("jaxlink"), *job.settings()]).encode()).hexdigest()
        # Taken before any file is read, so that one which changes meanwhile is read again next time.
        self.stamps = {file: inputs.stamp(file, self.settings) for file in files}
        self.sources = {file: self.journal.sources.of(file) for file in files}
        if os.path.lexists(self.journal.path):
            with self.journal.locked():
                self._tidy()
                self._follow_moves()
        # Where results lie beside their inputs, those of an earlier run would otherwise come round as inputs.
        results = {name for file in files for name in self._entry(file).names()}
        self.inputs = [file for file in files if self.sources[file] not in results]
        inside = (file.name for file in self.inputs if self.sources[file] == file.name)
        # A picture in the current folder is no batch's result, so its name is free again once it is removed.
        self.names = Names(path, inside, () if only_pictures else self.journal.names)

    def done(self, file: Path) -> bool:
        return all(self._has(file, kind) for kind in self.kinds)

    def results(self, file: Path) -> list[Path]:
        """Where the journal has an input's results in the job's format."""
        return [self.path / output.name for output in self._entry(file).parts[self.kinds[0]].outputs.values()]

    def _has(self, file: Path, kind: Kind) -> bool:
        """An edited result counts, since to write it again would put a second beside it."""
        part, stamp = self._entry(file).parts.get(kind, Part()), self.stamps[file]
        return bool(stamp) and part.stamp == stamp and self._states(part) <= {State.INTACT, State.EDITED}

    def write(self, results: Sequence[Result]) -> list[Written]:
        """A fault of the folder itself is raised."""
        digests = [self._digest(result.file) for result in results]  # A large input should not hold up other runs.
        with self.journal.locked():
            return list(map(self._try_writing, results, digests))

    def _try_writing(self, result: Result, digest: str) -> Written:
        try:
            with blaming(f"{result.file}: its result could not be written to {self.path}"):
                return self._write(result, digest)
        except JaxlinkError as error:
            return error

    def _digest(self, file: Path) -> str:
        return inputs.digest(file) if inputs.stamp(file, self.settings) == self.stamps[file] else ""

    def _entry(self, file: Path) -> Entry:
        return self.journal.entries.get(self.sources[file]) or Entry(self.sources[file], "", {}, {})

    def _states(self, part: Part) -> set[State]:
        return {outputs.state(self.path, output) for output in part.outputs.values()}

    def _tidy(self) -> None:
        with blaming(self.path):
            for left_by_a_kill in self.path.glob(f"{_STAGED}*"):
                left_by_a_kill.unlink()
        if self.journal.damaged:
            self.note(f"{self.journal.path} is damaged, so some files may be done again. No result is lost.")
            self.journal.accept_damage()

    def _follow_moves(self) -> None:
        """Give a new input the entry of one that had its name and content, and is no longer where it was."""
        known: dict[str, dict[str, deque[Entry]]] = defaultdict(lambda: defaultdict(deque))
        new = [file for file, source in self.sources.items() if source not in self.journal.entries]
        for entry in self.journal.entries.values() if new else ():
            if entry.digest:
                known[entry.source.rpartition(os.sep)[2]][entry.digest].append(entry)
        for file in new:
            alike = known[file.name][inputs.digest(file)] if file.name in known else deque()
            while alike and inputs.digest(self.journal.sources.file(alike[0].source)) == alike[0].digest:
                alike.popleft()
            if alike:
                self._move(alike.popleft(), self.sources[file])

    def _move(self, entry: Entry, source: str) -> None:
        """Results name their input, so they are written again, unless they were edited."""
        parts = {
            kind: part if State.EDITED in self._states(part) else part._replace(stamp="")
            for kind, part in entry.parts.items()
        }
        self.journal.add(entry._replace(source=source, parts=parts, moved_from=entry.source))

    def _write(self, result: Result, digest: str) -> list[Path]:
        # Where only the pictures were missing, the result stays as it is.
        kinds = [kind for kind in self.kinds if kind == "pictures" or not self._has(result.file, kind)]
        entry, files = self._entry(result.file), {kind: outputs.wanted(result, kind) for kind in kinds}
        kept = dict(entry.kept)
        with self._staged([file for wanted in files.values() for file in wanted.values()]) as staged:
            parts = {kind: self._part(result, files[kind], entry.parts.get(kind, Part()), kept) for kind in files}
            self.journal.add(Entry(entry.source, digest, entry.parts | parts, kept))
            written = [parts[kind].outputs[key] for kind in files for key in files[kind]]
            for partial, output in zip(staged, written, strict=True):
                if output.digest:
                    partial.replace(self.path / output.name)
        return [self.path / output.name for output in written]

    def _part(self, result: Result, files: dict[str, Wanted], old: Part, kept: dict[str, str]) -> Part:
        """Make room for the files, and remove those of pages that the input no longer has."""
        new = {key: self._place(key, file, old.outputs.get(key), kept) for key, file in files.items()}
        if result.error:  # It may still have the pages that could not be read.
            return Part("", old.outputs | new)
        for key in old.outputs.keys() - new.keys():
            self._clear(old.outputs[key], kept)
        return Part(self.stamps[result.file], new)

    @contextmanager
    def _staged(self, files: Sequence[Wanted]) -> Iterator[list[Path]]:
        """The contents under hidden names, so that a full disk shows before anything old is removed."""
        partials = [self.path / f"{_STAGED}{number}" for number in range(len(files))]
        try:
            for partial, file in zip(partials, files, strict=True):
                partial.write_bytes(file.content)
            yield partials
        finally:
            for partial in partials:
                with suppress(OSError):
                    partial.unlink()

    def _place(self, key: str, file: Wanted, old: Output | None, kept: dict[str, str]) -> Output:
        """Make room for a file, under the name that it had if that can be."""
        if old is None and key in kept:  # Of a result of 0.2.0's, only equal content shows that it was not edited.
            old = file.output(kept.pop(key))
        if old and self._clear(old, kept):
            return file.output(old.name)
        if old and outputs.holds(self.path / old.name, file.content):
            return Output(old.name, len(file.content))
        new, stranger = self.names.claim(file)
        if in_the_way := old.name if old else stranger:
            self.note(f"Keeping {self.path / in_the_way}, which may hold your own work; writing {self.path / new.name}")
        return new

    def _clear(self, output: Output, kept: dict[str, str]) -> bool:
        """Remove an output if nothing is lost by that."""
        if outputs.state(self.path, output) in (State.INTACT, State.GONE):
            (self.path / output.name).unlink(missing_ok=True)
            return True
        kept[output.name] = output.name
        return False
