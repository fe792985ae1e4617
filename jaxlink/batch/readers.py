"""Reading ahead of the model. OCR is quickest with a page on each core, so pictures go to other processes."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from jaxlink.document.form import Form
from jaxlink.errors import IncompleteError, JaxlinkError
from jaxlink.io import ocr, reading
from jaxlink.io.options import ReadOptions
from jaxlink.system import memory
from jaxlink.system.cores import cores
from jaxlink.system.logs import quiet_libraries

_MOST_WORKERS = 8
"""Each takes up to a gigabyte. Further cores become threads of these."""
_AHEAD = 32
"""Files for each worker: enough PDFs to keep it busy while the model loads, or while another reads a scan."""
_NICENESS = 5
"""All pages pass through the main process, so it must not fall behind for want of a core."""


class Read(NamedTuple):
    file: Path
    forms: list[Form]
    error: JaxlinkError | None = None


def read(file: Path, options: ReadOptions) -> Read:
    try:
        return Read(file, reading.read_file(file, options))
    except IncompleteError as error:
        return Read(file, error.pages, IncompleteError(*error.args))
    except JaxlinkError as error:
        return Read(file, [], error)
    except Exception as error:  # No reader foresees every file, and one file must not end an archive's run.
        return Read(file, [], JaxlinkError(f"{file}: could not be read ({type(error).__name__}: {error})"))


def _is_picture(file: Path) -> bool:
    with suppress(JaxlinkError, OSError):
        return file.is_file() and reading.is_picture(file)
    return False


def _start_worker(threads: int) -> None:
    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    ocr.use_threads(threads)
    quiet_libraries()
    memory.collect_seldom()
    with suppress(AttributeError, OSError):  # Windows lacks it, and a sandbox may refuse it.
        os.nice(_NICENESS)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=follow_parent, daemon=True).start()


def _submit(pool: ProcessPoolExecutor, file: Path, options: ReadOptions) -> Future[Read]:
    """A worker that starts now ignores Ctrl-C during its imports, where that would print a traceback."""
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        return pool.submit(read, file, options)
    finally:
        signal.signal(signal.SIGINT, handler)


@contextmanager
def read_ahead(files: Sequence[Path], options: ReadOptions) -> Iterator[Iterator[Read]]:
    """The files' pages, in order. Reading starts at once, so it goes on while the model loads."""
    workers = len(list(islice(filter(_is_picture, files), min(cores(), _MOST_WORKERS))))
    if workers < 2:
        yield (read(file, options) for file in files)
        return
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker, (cores() // workers,))
    started = (_submit(pool, file, options) if _is_picture(file) else file for file in files)
    waiting: deque[Future[Read] | Path] = deque()

    def in_order() -> Iterator[Read]:
        while waiting:
            waiting.extend(islice(started, 1))
            first = waiting.popleft()
            yield read(first, options) if isinstance(first, Path) else first.result()

    try:
        waiting.extend(islice(started, _AHEAD * workers))
        yield in_order()
    except BrokenExecutor as error:
        raise JaxlinkError("a process that reads scans was killed, perhaps for lack of memory") from error
    finally:
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()  # After Ctrl-C or an error, nobody waits for the scans that are being read.
        pool.shutdown(cancel_futures=True)
