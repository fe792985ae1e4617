"""`jaxlink serve` on loopback: `python -m benchmarks.service [FILE]... [--seconds 300]`. Run it on a quiet machine.

It times a PDF page against a `jaxlink predict` process. Then clients post the files in turn, and every answer is
compared with the command's. At last the service is told to stop while they are still posting. It exits with code 1
if an answer is wrong or missing, a worker is replaced, or the stop fails. Without files, it takes the service's example
and the example scan. It needs the `test` extra.
"""

import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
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
_PATIENCE_SECONDS = 400
"""More than the service's own limits allow a request."""
_SAMPLES = 10

Rows = list[tuple[str, str]]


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


class Post(NamedTuple):
    outcome: str
    """Right, wrong, unanswered, or the status of a refusal."""
    started: float
    ended: float


class Case(NamedTuple):
    """A request, and what the command gives for it."""

    route: str
    file: Path
    fields: dict[str, str]
    expected: Any

    @classmethod
    def of(cls, route: str, file: Path, model: str, **fields: str) -> "Case":
        command = [*JAXLINK, route, str(file), "--model", model, *(f"--{name}={own}" for name, own in fields.items())]
        found = list(map(json.loads, subprocess.check_output(command).splitlines()))
        return cls(route, file, fields, found if route == "predict" else found[0])

    def post(self, client: requests.Session, url: str) -> Post:
        files, started = {"file": (str(self.file), self.file.read_bytes())}, time.monotonic()
        try:
            answer = client.post(f"{url}/{self.route}", self.fields, files=files, timeout=_PATIENCE_SECONDS)
        except requests.RequestException:
            return Post("unanswered", started, time.monotonic())
        ended = time.monotonic()
        if not answer.ok:
            return Post(f"status {answer.status_code}", started, ended)
        return Post("right" if answer.json() == self.expected else "wrong", started, ended)


def _tally(posts: Iterable[Post]) -> str:
    return ", ".join(f"{n:,} {name}" for name, n in Counter(post.outcome for post in posts).items()) or "none"


def latency(url: str, case: Case, model: str) -> tuple[Rows, bool]:
    """Medians, with JAX's programs compiled for both. Also whether every answer was right."""

    def command() -> float:
        started = time.monotonic()
        Case.of(case.route, case.file, model)
        return time.monotonic() - started

    with session() as client:
        posts = [case.post(client, url) for _ in range(41)]
    served = statistics.median(post.ended - post.started for post in posts)
    process = statistics.median(command() for _ in range(3))
    return [
        (f"{case.file.name}, by `jaxlink predict`", f"{1000 * process:.0f} ms"),
        (f"{case.file.name}, by `POST /predict`", f"{1000 * served:.1f} ms, or 1/{process / served:.0f} of that"),
        ("those answers", _tally(posts)),
    ], all(post.outcome == "right" for post in posts)


def _client(url: str, cases: Sequence[Case], first: int) -> list[Post]:
    """It posts until it gets no answer."""
    posts = []
    with session() as client:
        for case in islice(cycle(cases), first, None):
            posts.append(case.post(client, url))
            if posts[-1].outcome == "unanswered":
                break
    return posts


def load(service: Service, cases: Sequence[Case], clients: int, seconds: float) -> tuple[Rows, bool]:
    """Also whether all went well. Only a request that starts after the stop may go unanswered."""
    memory, started = [], time.monotonic()
    with ThreadPoolExecutor(clients) as threads:
        posting = [threads.submit(_client, service.url, cases, first) for first in range(clients)]
        try:
            for _ in range(_SAMPLES):
                time.sleep(seconds / _SAMPLES)
                memory.append(service.megabytes())
        finally:
            stopped = time.monotonic()
            service.process.terminate()
    code, ended = service.process.wait(_PATIENCE_SECONDS), time.monotonic()
    posts = [post for client in posting for post in client.result()]
    due = [post for post in posts if post.started < stopped or post.outcome != "unanswered"]
    centiles = statistics.quantiles([post.ended - post.started for post in due], n=100, method="inclusive")
    replaced = service.log.read_text().count("starting another")
    return [
        (f"answers to {clients} clients in {seconds:g} s", _tally(due)),
        ("of those, under way at SIGTERM", _tally(post for post in due if post.started < stopped <= post.ended)),
        ("answers a second", f"{sum(post.ended < stopped for post in due) / (stopped - started):.1f}"),
        ("seconds for an answer: median, 99th centile", f"{centiles[49]:.2f}, {centiles[98]:.2f}"),
        (f"MB in all processes, every {seconds / _SAMPLES:g} s", ", ".join(f"{size:.0f}" for size in memory)),
        ("workers replaced", str(replaced)),
        ("after SIGTERM", f"exit code {code} in {ended - stopped:.1f} s"),
    ], all(post.outcome == "right" for post in due) and code == replaced == 0


def main(
    files: Annotated[list[Path] | None, typer.Argument(help="The first should be a PDF of one page.")] = None,
    model: str = "default",
    seconds: float = 300,
    clients: int = 16,
) -> None:
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, example.NAME)
        page.write_bytes(example.pdf())
        files = files or [page, _SCAN]
        cases = [Case.of("predict", file, model) for file in files]
        cases.append(Case.of("extract", files[0], model, schema="invoice"))
        with running("--model", model) as service:
            timed, right = latency(service.url, cases[0], model)
            print(markdown(("one request at a time", "measured"), timed), flush=True)
            loaded, sound = load(service, cases, clients, seconds)
    print(markdown(("under load", "measured"), loaded))
    raise typer.Exit(0 if right and sound else 1)


if __name__ == "__main__":
    typer.run(main)
