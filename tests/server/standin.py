"""The real service without a model: pages come back as they were sent, and some uploads make the reader misbehave."""

import asyncio
import os
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from jaxlink.cli import app
from jaxlink.io import reading
from jaxlink.server import answers

PROGRAM = (sys.executable, "-c", "from tests.server.standin import main; main()")


def main():
    answers.prepare = prepare
    if sys.version_info < (3, 12, 1):
        asyncio.base_events.Server.wait_closed = _wait_closed
    app.main()


async def _wait_closed(server):
    """As later Pythons do."""
    while server._active_count:
        await asyncio.sleep(0.01)


def prepare(model, limits):
    reading.read_content = partial(_misbehaving, reading.read_content)
    return partial(answers.answer, lambda pages, given: pages, limits.pages)


def _misbehaving(read, content, name, options):
    if name == "crash":
        Path(tempfile.gettempdir(), "left").write_bytes(content)
        print(content, file=sys.stderr, flush=True)
        os.abort()
    if name.endswith(".gate"):
        Path(name).touch()
        while Path(name).exists():
            time.sleep(0.01)
    return read(content, name, options)
