"""The workers, each a process with the model. One that crashes or hangs is replaced, and costs only its own task."""

import asyncio
import os
import pickle
import signal
import socket
import sys
import tempfile
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing, suppress
from dataclasses import dataclass
from typing import Any

from jaxlink.errors import JaxlinkError
from jaxlink.server.access import TOKEN_VARIABLE
from jaxlink.server.limits import Limits
from jaxlink.server.messages import LENGTH, Answer, Setup, Task, refusal

_GONE = (asyncio.IncompleteReadError, ConnectionError)
_RETRY_SECONDS = 5


@dataclass(eq=False)
class Worker:
    process: asyncio.subprocess.Process
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter
    seconds: int
    usable: bool = True

    async def ask(self, message: object) -> Any:
        self.writer.write(pickle.dumps(message))
        await self.writer.drain()
        (length,) = LENGTH.unpack(await self.reader.readexactly(LENGTH.size))
        return pickle.loads(await self.reader.readexactly(length))

    async def answer(self, task: Task) -> Answer:
        try:
            return await asyncio.wait_for(self.ask(task), self.seconds)
        except TimeoutError:
            cause = f"took longer than the limit of {self.seconds} seconds"
        except _GONE:
            cause = "crashed its reader, or needed more memory than there is"
        self.kill()
        return refusal(422, f"{task.name}: {cause}")

    def kill(self) -> None:
        """With any Tesseract that it has started."""
        if self.usable:
            self.usable = False
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)


@asynccontextmanager
async def _started(setup: Setup, seconds: int) -> AsyncIterator[Worker]:
    """A warm worker. Its temporary files go with it, however it ends, and Ctrl-C on a terminal does not reach it."""
    ours, theirs = socket.socketpair()
    reader, writer = await asyncio.open_connection(sock=ours)
    with closing(writer), tempfile.TemporaryDirectory(prefix="jaxlink-", ignore_cleanup_errors=True) as folder:
        with theirs:
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", "jaxlink.server.worker"),
                stdin=theirs.fileno(),
                stdout=asyncio.subprocess.DEVNULL,
                env=_environment(folder),
                start_new_session=True,
            )
        worker = Worker(process, reader, writer, seconds)
        try:
            if fault := await worker.ask((setup, seconds)):
                raise JaxlinkError(fault)
            yield worker
        except _GONE as error:
            raise JaxlinkError("a worker ended while it loaded the model, perhaps for lack of memory") from error
        finally:
            worker.kill()
            await process.wait()


def _environment(temporary: str) -> dict[str, str]:
    """Workers find the modules that this process finds, and no worker takes most of a GPU's memory for itself."""
    inherited = {name: value for name, value in os.environ.items() if name != TOKEN_VARIABLE}
    own = {"TMPDIR": temporary, "PYTHONPATH": os.pathsep.join(path or os.curdir for path in sys.path)}
    return {"XLA_PYTHON_CLIENT_PREALLOCATE": "false"} | inherited | own


class Pool:
    def __init__(self, setup: Setup, limits: Limits, note: Callable[[str], None]) -> None:
        self._setup, self._limits, self._note = setup, limits, note
        self._idle = asyncio.Queue[Worker]()
        self._keepers: list[asyncio.Task[None]] = []
        self.ready = 0
        """How many workers have a warm model, be they busy or not."""

    async def start(self) -> None:
        """Wait until all the workers are warm."""
        starts = [asyncio.get_running_loop().create_future() for _ in range(self._limits.workers)]
        self._keepers = [asyncio.create_task(self._keep(started)) for started in starts]
        await asyncio.gather(*starts)

    async def stop(self) -> None:
        for keeper in self._keepers:
            keeper.cancel()
        await asyncio.gather(*self._keepers, return_exceptions=True)

    @asynccontextmanager
    async def worker(self) -> AsyncIterator[Worker | None]:
        """The next one that is free, or None if the wait is past the limit."""
        worker = await self._next()
        try:
            yield worker
        except BaseException:
            if worker:
                worker.kill()  # Its answer must not reach the next request.
            raise
        if worker and worker.usable:
            self._idle.put_nowait(worker)

    async def _next(self) -> Worker | None:
        with suppress(TimeoutError):
            async with asyncio.timeout(self._limits.seconds):
                while not (worker := await self._idle.get()).usable:
                    pass
                return worker
        return None

    async def _keep(self, started: asyncio.Future[None]) -> None:
        """Keep one place filled. Only a first worker that cannot start ends the service."""
        while True:
            try:
                async with _started(self._setup, self._limits.seconds) as worker:
                    if not started.done():
                        started.set_result(None)
                    await self._lend(worker)
            except (JaxlinkError, OSError) as error:
                if not started.done():
                    return started.set_exception(JaxlinkError(str(error)))
                self._note(f"A new worker could not start: {error}")
                await asyncio.sleep(_RETRY_SECONDS)

    async def _lend(self, worker: Worker) -> None:
        self.ready += 1
        self._idle.put_nowait(worker)
        code = await worker.process.wait()
        self.ready -= 1
        self._note(f"A worker crashed or ran out of time (exit code {code}); starting another")
