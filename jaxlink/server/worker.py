"""A worker's process: it takes tasks from a socket, one at a time, until the service closes that."""

import os
import pickle
import resource
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress

from jaxlink.errors import JaxlinkError
from jaxlink.server.messages import LENGTH, Answer, Task, refusal
from jaxlink.system import live_code
from jaxlink.system.logs import quiet_libraries

_SPARE_SECONDS = 5


def main(channel: socket.socket) -> None:
    # systemd signals all the processes of a service, and a worker has to finish its task.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A core dump would keep the upload.
    live_code.seal()
    quiet_libraries()
    incoming = channel.makefile("rb")
    setup, seconds = pickle.load(incoming)
    try:
        answer = setup()
    except JaxlinkError as error:
        _send(channel, str(error))
        return
    # From here on, what a library prints may quote a document.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
    _send(channel, None)
    while True:
        _send(channel, _within(seconds, answer, pickle.load(incoming)))


def _within(seconds: int, answer: Callable[[Task], Answer], task: Task) -> Answer:
    """The service ends a worker that takes too long. If the service itself was killed, the alarm does."""
    signal.alarm(seconds + _SPARE_SECONDS)
    try:
        return answer(task)
    except JaxlinkError as error:
        return refusal(422, str(error))
    except Exception as error:  # No reader foresees every file.
        return refusal(422, f"{task.name}: could not be read ({type(error).__name__}: {error})")
    finally:
        signal.alarm(0)


def _send(channel: socket.socket, message: object) -> None:
    content = pickle.dumps(message)
    channel.sendall(LENGTH.pack(len(content)) + content)


if __name__ == "__main__":
    with suppress(EOFError, ConnectionError):
        main(socket.socket(fileno=os.dup(sys.stdin.fileno())))
