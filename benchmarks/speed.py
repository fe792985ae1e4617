"""How fast the bundled model is through each interface: `python -m benchmarks.speed`."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial

import typer

import jaxlink
from benchmarks.runs import markdown
from jaxlink import Form, Word
from jaxlink.datasets import catalogue

_COMMAND = "from jaxlink.cli.app import app; app()"


def _milliseconds(action: Callable[[], object], rounds: int = 3) -> float:
    """The median, after one round to warm up."""
    times = []
    for _ in range(1 + rounds):
        started = time.perf_counter()
        action()
        times.append(1000 * (time.perf_counter() - started))
    return statistics.median(times[1:])


def _python(*arguments: str) -> float:
    return _milliseconds(partial(subprocess.run, [sys.executable, "-c", *arguments], check=True, capture_output=True))


def _grid(words: int) -> Form:
    places = ((110 * (n % 20), 24 * (n // 20)) for n in range(words))
    return Form(words=tuple(Word(str(x + y) if x % 220 else "Lot:", (x, y, x + 30, y + 12)) for x, y in places))


def main(dataset: str = "funsd") -> None:
    linker, forms = jaxlink.Linker.load(), catalogue.load(dataset, "test")
    rows = []
    for given in ("labels", "entities", "words"):
        batch = _milliseconds(partial(linker.predict, forms, given))
        singly = _milliseconds(lambda given=given: [linker.predict(form, given) for form in forms])
        rows += [(f"a page in a batch, {given} given", batch / len(forms)), ("one page at a time", singly / len(forms))]
    rows += [(f"a page of {n:,} words", _milliseconds(partial(linker.predict, _grid(n)), 1)) for n in (500, 5000)]
    images = [form.image for form in forms[:5] if form.image]
    if images:
        rows.append(("OCR of a page", _milliseconds(lambda: list(map(jaxlink.read, images)), 1) / len(images)))
        rows.append(("`jaxlink predict page.json`, the whole process", _python(_COMMAND, "predict", forms[0].source)))
    rows.append(("`jaxlink --help`", _python(_COMMAND, "--help")))
    rows.append(('`python -c "import jax, flax.linen"`', _python("import jax, flax.linen")))
    print(markdown(("", "ms"), [(name, f"{value:,.1f}") for name, value in rows]))


if __name__ == "__main__":
    typer.run(main)
