"""The run folder: nothing in it is lost unasked, and only the same run continues in it."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock

from jaxlink.config import Config, Section
from jaxlink.errors import JaxlinkError, blaming
from jaxlink.system.storage import parse_json, write_whole

COMPARISON = "comparison.json"
_RECIPE = "run.json"


class Recipe(Section):
    """All that must stay the same for a run to be resumed."""

    config: Config
    seed: int
    data: str
    """The fingerprint of the pages."""
    generator: int = 1
    """The edition of the generator that drew any of them, or 0 if none did. Runs of the first edition don't say."""
    init: str | None
    """The digest of the weights that it started from."""
    module: str | None = None
    rules: tuple[str, ...] = ()


def stored_recipe(folder: Path) -> Recipe | None:
    with blaming(folder / _RECIPE):
        return (
            Recipe.model_validate(parse_json((folder / _RECIPE).read_bytes())) if (folder / _RECIPE).exists() else None
        )


@contextmanager
def claimed(folder: Path, recipe: Recipe, resume: bool, overwrite: bool) -> Iterator[None]:
    """Hold the folder for the run that `recipe` describes."""
    lock = filelock.FileLock(folder / ".lock", timeout=0)
    with blaming(folder):
        if folder.is_symlink():
            folder.stat()  # A broken link is named as such, where `mkdir` would say that the folder exists.
        if folder.exists() and not (folder / _RECIPE).exists() and any(folder.glob("[!.]*")):
            raise JaxlinkError("holds other files than a run's; choose another --out")
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except filelock.Timeout as error:
            raise JaxlinkError("another process is training in this folder") from error
    try:
        before = None if overwrite else stored_recipe(folder)
        with blaming(folder):
            if overwrite:
                _clear(folder)
            elif before:
                _check_resumable(folder, before, recipe, resume)
        write_whole(folder / _RECIPE, recipe.model_dump_json(indent=2).encode())
        yield
    finally:
        lock.release()


def _clear(folder: Path) -> None:
    for name in ("model", "checkpoints"):
        # Renamed first, so that a kill never leaves half of either under its own name.
        shutil.rmtree(folder / ".discarded", ignore_errors=True)
        if (folder / name).is_symlink():
            (folder / name).unlink()
        elif (folder / name).exists():
            shutil.rmtree((folder / name).rename(folder / ".discarded"))
    (folder / COMPARISON).unlink(missing_ok=True)


def _check_resumable(folder: Path, before: Recipe, recipe: Recipe, resume: bool) -> None:
    if not resume:
        finished = (folder / "model").exists()
        state = "a finished run; choose another --out" if finished else "an unfinished run; continue it with --resume"
        raise JaxlinkError(f"holds {state}, or replace it with --overwrite")
    if settings := recipe.config.differences(before.config):
        raise JaxlinkError(
            f"cannot be resumed with another {', '.join(settings)}; leave out --config and --set to keep its own"
        )
    # The pages of an earlier generator cannot be drawn again, so such a run goes on with today's.
    free = ("generator", "data") if 0 < before.generator < recipe.generator else ("generator",)
    if changed := [key for key, value in recipe if getattr(before, key) != value and key not in free]:
        raise JaxlinkError(f"cannot be resumed with another {' and '.join(changed)}; see its {_RECIPE}")
