"""Every interface against its yardstick, in one run: `python -m benchmarks.speed [PART]...`. Run it on a quiet machine.

It needs PyTorch and transformers for the layout transformer, pdfplumber, and the `ocr` extra. Its pages are FUNSD's
test split, generated ones, and the first PDFs in `$JAXLINK_DATA/deepform`.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import product, starmap
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

import jaxlink
from benchmarks import family
from benchmarks.runs import markdown, run_parts
from jaxlink import Entity, Form
from jaxlink.datasets import catalogue
from jaxlink.io.formats.table import WRITERS
from jaxlink.system.cores import cores

_JAXLINK = "from jaxlink.cli.app import main; main()"
_LILT = """
import statistics, timeit, torch, transformers
model = transformers.LiltModel(transformers.LiltConfig(vocab_size=50265, max_position_embeddings=514)).eval()
ids, boxes = torch.randint(5, 50000, (1, 320)), torch.randint(0, 1000, (1, 320, 4)).sort().values
with torch.inference_mode():
    print(statistics.median(timeit.repeat(lambda: model(ids, boxes), number=1, repeat=9)[2:]))
"""
_RAPIDOCR = """
import sys, rapidocr
engine = rapidocr.RapidOCR(params={"EngineConfig.onnxruntime.intra_op_num_threads": 1})
for file in sys.argv[1:]:
    engine(file)
"""
_PDFPLUMBER = """
import sys, pdfplumber
for file in sys.argv[1:]:
    with pdfplumber.open(file) as pdf:
        for page in pdf.pages:
            page.extract_words(), page.extract_tables()
"""
_WATCH = """
import resource, subprocess, sys
subprocess.run([sys.executable, "-c", *sys.argv[1:]], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
_SCANS, _PDFS, _ROUNDS = 50, 60, 3
Row = tuple[str, str, str]
"""What is timed, its time, and its ratio to a yardstick."""


class Usage(NamedTuple):
    seconds: float
    megabytes: float


def _seconds(action: Callable[[], object], rounds: int = 5) -> float:
    """The median, after one round to warm up."""
    times = []
    for _ in range(1 + rounds):
        started = time.perf_counter()
        action()
        times.append(time.perf_counter() - started)
    return statistics.median(times[1:])


def _python(*commands: tuple[object, ...]) -> float:
    """Seconds for programs that run side by side, each given as its code and its arguments."""
    started = time.perf_counter()
    start = partial(subprocess.Popen, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    running = [start([sys.executable, "-c", *map(str, command)]) for command in commands]
    if any([process.wait() for process in running]):  # noqa: C419
        raise RuntimeError(f"{commands} failed")
    return time.perf_counter() - started


def _usage(command: tuple[object, ...], cache: str) -> Usage:
    """A small process stands between, since a child's peak memory starts from its parent's."""
    started, environment = time.perf_counter(), os.environ | {"JAXLINK_CACHE": cache}
    peak = subprocess.check_output([sys.executable, "-c", _WATCH, *map(str, command)], env=environment)
    return Usage(time.perf_counter() - started, int(peak) / (2**20 if sys.platform == "darwin" else 2**10))


def _ms(seconds: float) -> str:
    return f"{1000 * seconds:,.1f} ms" if seconds < 1 else f"{seconds:.2f} s"


def _spread(seconds: Sequence[float], unit: str = "s") -> str:
    times = [1000 * own if unit == "ms" else own for own in seconds]
    return f"{statistics.median(times):.1f} {unit} ({min(times):.1f} to {max(times):.1f})"


@cache
def _funsd() -> list[Form]:
    return catalogue.load("funsd", "test")


def _a_page(given: str, batched: bool = True) -> float:
    linker, forms = jaxlink.Linker.load(), _funsd()
    calls = [forms] if batched else [[form] for form in forms]
    return _seconds(lambda: [linker.predict(pages, given) for pages in calls]) / len(forms)


def library() -> Iterator[Row]:
    """The transformer and jaxlink take turns, so that a slow spell of the machine falls on both."""
    ways = list(product(("entities", "words"), (True, False)))

    def timed() -> list[float]:
        return [float(subprocess.check_output([sys.executable, "-c", _LILT])), *starmap(_a_page, ways)]

    lilt, *ours = zip(*(timed() for _ in range(_ROUNDS)), strict=True)
    yield "a LiLT-base forward pass, 320 tokens", _spread(lilt, "ms"), ""
    for (given, batched), times in zip(ways, ours, strict=True):
        how = "a page in a batch" if batched else "one page at a time"
        ratio = statistics.median(lilt) / statistics.median(times)
        yield f"`Linker.predict`, {given} given, {how}", _spread(times, "ms"), f"{ratio:.0f}x as fast"


def start_up() -> Iterator[Row]:
    jax, page = _seconds(partial(_python, ("import jax, flax.linen",)), 3), _funsd()[0]
    yield '`python -c "import jax, flax.linen"`', _ms(jax), ""
    with tempfile.TemporaryDirectory() as folder:
        words, pdf = Path(folder, "words.jsonl"), Path(folder, "page.pdf")
        jaxlink.write(page.given("words"), words)
        _typeset(page, pdf)
        commands = {
            "`jaxlink --help`": ["--help"],
            "`jaxlink predict page.json`, entities": ["predict", page.source],
            "`jaxlink predict page.json`, words": ["predict", words],
            "`jaxlink predict page.pdf`": ["predict", pdf],
            "`jaxlink predict page.png`": ["predict", page.image],
            "`jaxlink eval --dataset funsd`": ["eval", "--dataset", "funsd", "--model", "default"],
        }
        for name, arguments in commands.items():
            seconds = _seconds(partial(_python, (_JAXLINK, *arguments)), 3)
            yield name, _ms(seconds), f"{seconds / jax:.2f}x that"


def _typeset(form: Form, path: Path) -> None:
    import matplotlib
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 10))
    for word in form.fixed_words():
        figure.text(word.box[0] / 800, 1 - word.box[3] / 1000, word.text, size=7, parse_math=False)
    with matplotlib.rc_context({"pdf.fonttype": 42}):
        figure.savefig(path)


def _folder(files: Sequence[object], name: str, peer: str, kind: str, *more: Sequence[str]) -> Iterator[Row]:
    """`predict` and further commands on a folder, against a peer that has a process for each core.

    Each warms up on two files. They then take turns, so that a slow spell of the machine falls on all of them.
    """
    with tempfile.TemporaryDirectory() as folder:
        copies = sorted((shutil.copy(str(file), folder) for file in files), key=os.path.getsize)

        def timed(paths: Sequence[str]) -> list[float]:
            theirs = _python(*((peer, *paths[core :: cores()]) for core in range(cores())))
            return [theirs, *(_python((_JAXLINK, *command, *paths)) for command in commands)]

        commands = (("predict",), *more)
        timed(copies[:2])
        theirs, *ours = zip(*(timed(copies) for _ in range(_ROUNDS)), strict=True)
    yield f"{name} on {len(copies)} {kind}, with a process for each core", _spread(theirs), ""
    for command, times in zip(commands, ours, strict=True):
        ratio = statistics.median(theirs) / statistics.median(times)
        yield f"`jaxlink {' '.join(command)}` on those", _spread(times), f"{ratio:.2f}x as fast"


def scans() -> Iterator[Row]:
    return _folder([form.image for form in _funsd()[:_SCANS]], "RapidOCR alone", _RAPIDOCR, "scans")


def pdfs() -> Iterator[Row]:
    files = sorted(Path(os.environ.get("JAXLINK_DATA", ""), "deepform").rglob("*.pdf"))[:_PDFS]
    if not files:
        return iter([("PDFs are not timed, as `$JAXLINK_DATA/deepform` has none", "", "")])
    return _folder(files, "pdfplumber's words and tables", _PDFPLUMBER, "PDFs", ("extract", "--schema", "invoice"))


def json_files() -> Iterator[Row]:
    done, predicting = jaxlink.Linker.load().predict(_funsd(), "entities"), _a_page("entities")
    reading = _seconds(lambda: [jaxlink.read(form.source) for form in done]) / len(done)
    writing = _seconds(lambda: list(map(WRITERS["json"].render, done))) / len(done)
    ratio = f"{(reading + writing) / predicting:.2f}x the {_ms(predicting)} of predicting it in a batch"
    yield "reading a page's JSON, and writing its result", f"{_ms(reading)} and {_ms(writing)}", ratio


def _grid(entities: int) -> Form:
    places = ((110 * (n % 20), 24 * (n // 20)) for n in range(entities))
    return Form(
        tuple(Entity(n, str(x + y) if x % 220 else "Lot:", (x, y, x + 30, y + 12)) for n, (x, y) in enumerate(places))
    )


def large_page() -> Iterator[Row]:
    small, large = (_seconds(partial(jaxlink.Linker.load().predict, _grid(size))) for size in (500, 5000))
    with tempfile.TemporaryDirectory() as folder:
        jaxlink.write(_grid(5000), Path(folder, "grid.jsonl"))
        peak = _usage((_JAXLINK, "predict", folder), cache=folder + "/.cache").megabytes
    yield "a page of 500 entities", _ms(small), ""
    yield "one of 5,000", f"{_ms(large)}, {peak:.0f} MB", f"{large / small:.1f}x that"


def many_pages() -> Iterator[Row]:
    pages, usages = catalogue.load("synthetic", "train", synthetic_pages=1000), []
    with tempfile.TemporaryDirectory() as folder:
        for number in range(10 * len(pages)):
            jaxlink.write(pages[number % len(pages)], f"{folder}/in/{number // len(pages)}/{number}.json", "funsd")
        for name in ("in/0", "in"):
            command = (
                _JAXLINK,
                "predict",
                f"{folder}/{name}",
                "--given",
                "entities",
                "--out",
                f"{folder}/out-{len(name)}",
            )
            usage = _usage(command, cache=f"{folder}/cache-{len(name)}")
            usages.append((usage, len(list(Path(folder).glob(f"cache-{len(name)}/compiled/*/*")))))
    ratios = {
        "1,000 files, nothing compiled yet": "",
        "10,000": f"{usages[1][0].seconds / usages[0][0].seconds:.1f}x that",
    }
    for (usage, compiled), (name, ratio) in zip(usages, ratios.items(), strict=True):
        yield name, f"{_ms(usage.seconds)}, {usage.megabytes:.0f} MB, {compiled} programs", ratio


def training() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        for number in range(20):
            jaxlink.write(family.card(number), f"{folder}/cards/{number}.json", "funsd")
        runs = {
            "`train.py --dataset funsd`": ("funsd",),
            "fine-tuning `default` on 20 pages": (f"{folder}/cards", "--init", "default"),
        }
        for number, (name, arguments) in enumerate(runs.items()):
            command = (_JAXLINK, "train", "--dataset", *arguments, "--out", f"{folder}/run-{number}")
            usage = _usage(command, cache=f"{folder}/cache-{number}")
            yield f"{name}, nothing compiled yet", f"{usage.seconds:.0f} s, {usage.megabytes:.0f} MB", ""


PARTS = {part.__name__: part for part in (library, json_files, start_up, scans, pdfs, large_page, many_pages, training)}


def main(parts: Annotated[list[str] | None, typer.Argument(help=", ".join(PARTS))] = None) -> None:
    print(markdown(("", "time", "ratio"), run_parts(PARTS, parts)))


if __name__ == "__main__":
    jaxlink.tune_process()
    typer.run(main)
