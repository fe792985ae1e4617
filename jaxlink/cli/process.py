"""A command's process: how it ends on Ctrl-C, and what it does when its output cannot be written."""

import _thread
import gc
import io
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO

from jaxlink.system import memory
from jaxlink.system.logs import quiet_libraries

_INTERRUPTED = 128 + signal.SIGINT


@contextmanager
def guarded() -> Iterator[None]:
    """Run a command in a process that is its own."""
    quiet_libraries()
    memory.collect_seldom()
    # In each process that loads it, OpenBLAS's idle threads would spin for a tenth of a second.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    stdout, stderr = _stream(sys.stdout, 1, _give_up), _stream(sys.stderr, 2, lambda error: None)
    try:
        with redirect_stdout(stdout), redirect_stderr(stderr), _interruptible():
            yield
    finally:
        gc.freeze()  # The collector would pass over everything once more at exit.


def _give_up(error: OSError) -> None:
    if not isinstance(error, BrokenPipeError):  # as after `| head`, which is no news to the user
        sys.stderr.write(f"error: standard output cannot be written: {error.strerror}\n")
    raise SystemExit(1)


def _stream(stream: TextIO | None, descriptor: int, fail: Callable[[OSError], None]) -> TextIO:
    if stream is None:
        # It was closed. Its number is filled, or else the next file to be opened would get what libraries print.
        _point_at_nothing(descriptor, os.O_RDONLY)
        stream = open(descriptor, "w", closefd=False)  # noqa: SIM115
    return io.TextIOWrapper(_Unbuffered(stream, fail), stream.encoding, "backslashreplace", write_through=True)


def _point_at_nothing(descriptor: int, flags: int) -> None:
    nothing = os.open(os.devnull, flags)
    if nothing != descriptor:
        os.dup2(nothing, descriptor)
        os.close(nothing)
    os.set_inheritable(descriptor, True)


class _Unbuffered(io.BufferedIOBase):
    """A standard stream that reports its first failure, whoever is writing, and then drops what it gets."""

    def __init__(self, stream: TextIO, fail: Callable[[OSError], None]) -> None:
        self._stream, self._fail, self.name = stream, fail, stream.name

    def write(self, content: Any) -> int:
        try:
            self._stream.buffer.write(content)
            self._stream.buffer.flush()
        except OSError as error:
            _point_at_nothing(self.fileno(), os.O_WRONLY)
            self._fail(error)
        return len(content)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._stream.fileno()

    def isatty(self) -> bool:
        return self._stream.isatty()


@contextmanager
def _interruptible() -> Iterator[None]:
    """One line for Ctrl-C, also where a library turns it into another error. A second ends the process at once."""
    pressed = threading.Event()

    def interrupt(*_: object) -> None:
        pressed.set()
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        raise KeyboardInterrupt

    def repeat_if_dropped(unraisable: "sys.UnraisableHookArgs") -> None:
        """Python drops what is raised in a callback, such as the one that JAX gives the collector."""
        if unraisable.exc_type is KeyboardInterrupt:
            signal.signal(signal.SIGINT, interrupt)
            threading.Timer(0.01, _thread.interrupt_main).start()
        else:
            sys.__unraisablehook__(unraisable)

    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, interrupt)
        sys.unraisablehook = repeat_if_dropped
    try:
        yield
    finally:
        if pressed.is_set():
            sys.stderr.write("Interrupted\n")
            raise SystemExit(_INTERRUPTED)
