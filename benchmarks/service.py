"""`jaxlink serve` on loopback: `python -m benchmarks.service [FILE]... [--seconds 300]`. Run it on a quiet machine.

It times a PDF page against a `jaxlink predict` process. Then clients post the files in turn, and every answer is
compared with the command's. At last the service is told to stop while they are still posting. Without files, it takes
the service's example and the example scan. It needs the `test` extra.
"""

import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import psutil
import requests
import typer

from benchmarks.runs import markdown
from jaxlink.server import example

JAXLINK = (sys.executable, "-c", "from jaxlink.cli.app import main; main()")
_SCAN = Path(__file__).parent.parent / "examples/delivery-note.png"


class Service(NamedTuple):
    process: subprocess.Popen[str]
    url: str
    log: Path

    def megabytes(self) -> float:
        """Resident, in the service and all its workers."""
        own = psutil.Process(self.process.pid)
        return sum(process.memory_info().rss for process in (own, *own.children(recursive=True))) / 2**20


@contextmanager
def running(*options: str, program: Sequence[str] = JAXLINK, env: Mapping[str, str] | None = None) -> Iterator[Service]:
    """A warm service on a free port of loopback."""
    with tempfile.NamedTemporaryFile("w") as output:
        log, command = Path(output.name), [*program, "serve", "--port", "0", *options]
        with subprocess.Popen(command, stdout=output, stderr=output, text=True, env=env) as process:
            try:
                while not (url := re.search(r"Serving on (\S+)\n", log.read_text())):
                    if process.poll() is not None:
                        raise RuntimeError(log.read_text())
                    time.sleep(0.05)
                yield Service(process, url[1], log)
            finally:
                process.terminate()


def session() -> requests.Session:
    made = requests.Session()
    made.trust_env = False  # A proxy must not get these requests.
    return made


class Case(NamedTuple):
    """A request, and what the command gives for it."""

    route: str
    file: Path
    fields: dict[str, str]
    expected: Any

    @classmethod
    def of(cls, route: str, file: Path, **fields: str) -> "Case":
        options = [f"--{name}={value}" for name, value in fields.items()]
        lines = subprocess.run([*JAXLINK, route, str(file), *options], capture_output=True, check=True).stdout
        found = list(map(json.loads, lines.splitlines()))
        return cls(route, file, fields, found if route == "predict" else found[0])

    def post(self, client: requests.Session, url: str) -> tuple[str, float]:
        """How it went, and its seconds."""
        files, started = {"file": (str(self.file), self.file.read_bytes())}, time.perf_counter()
        answer = client.post(f"{url}/{self.route}", self.fields, files=files)
        seconds = time.perf_counter() - started
        if not answer.ok:
            return f"status {answer.status_code}", seconds
        return "right" if answer.json() == self.expected else "wrong", seconds


def _latency(url: str, case: Case) -> list[tuple[str, str]]:
    def command() -> float:
        started = time.perf_counter()
        Case.of(case.route, case.file)
        return time.perf_counter() - started

    with session() as client:
        served = statistics.median(case.post(client, url)[1] for _ in range(41))
    process = statistics.median(command() for _ in range(3))
    return [
        (f"{case.file.name}, by `jaxlink predict`", f"{1000 * process:.0f} ms"),
        (f"{case.file.name}, by `POST /predict`", f"{1000 * served:.1f} ms, or 1/{process / served:.0f} of that"),
    ]


def _client(url: str, cases: Sequence[Case], first: int) -> tuple[list[tuple[str, float]], float]:
    """It posts until the service is gone. Its outcomes, and when that was."""
    outcomes = []
    with session() as client:
        for case in islice(cycle(cases), first, None):
            try:
                outcomes.append(case.post(client, url))
            except requests.ConnectionError:
                break
    return outcomes, time.monotonic()


def _load(service: Service, cases: Sequence[Case], clients: int, seconds: float) -> list[tuple[str, str]]:
    memory, started = [], time.monotonic()
    with ThreadPoolExecutor(clients) as threads:
        posting = [threads.submit(_client, service.url, cases, first) for first in range(clients)]
        try:
            for _ in range(10):
                time.sleep(seconds / 10)
                memory.append(service.megabytes())
        finally:
            stopped = time.monotonic()
            service.process.terminate()
    results = [client.result() for client in posting]
    outcomes, times = zip(*(outcome for own, _ in results for outcome in own), strict=True)
    ends, centiles = [end for _, end in results], statistics.quantiles(times, n=100)
    return [
        (f"answers to {clients} clients", ", ".join(f"{n:,} {name}" for name, n in Counter(outcomes).items())),
        ("clients that lost the service before its stop", str(sum(end < stopped for end in ends))),
        ("answers a second", f"{len(outcomes) / (max(ends) - started):.1f}"),
        ("seconds for an answer: median, 99th centile", f"{centiles[49]:.2f}, {centiles[98]:.2f}"),
        (f"MB in all processes, every {seconds / 10:g} s", ", ".join(f"{size:.0f}" for size in memory)),
        ("after SIGTERM", f"exit code {service.process.wait()} in {time.monotonic() - stopped:.1f} s"),
    ]


def main(
    files: Annotated[list[Path] | None, typer.Argument(help="The first should be a PDF of one page.")] = None,
    seconds: float = 300,
    clients: int = 16,
) -> None:
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, example.NAME)
        page.write_bytes(example.pdf())
        files = files or [page, _SCAN]
        cases = [Case.of("predict", file) for file in files] + [Case.of("extract", files[0], schema="invoice")]
        with running() as service:
            rows = _latency(service.url, cases[0]) + _load(service, cases, clients, seconds)
    print(markdown(("", "measured"), rows))


if __name__ == "__main__":
    typer.run(main)
