"""The same job across a Ray cluster. Every machine must see the files under the same paths; results come back."""

import logging
import os
import pickle
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from jaxlink.batch import readers
from jaxlink.batch.job import Job, Result
from jaxlink.errors import JaxlinkError
from jaxlink.io import ocr
from jaxlink.io.options import STDIN

_FILES_AT_ONCE = 8
_FILES_A_ROUND = 100_000
"""Ray Data plans all its blocks in advance, so an archive goes to it in parts."""


class _Worker:
    def __init__(self, job: Job, folder: Path) -> None:
        os.chdir(folder)
        ocr.use_threads(1)
        self.job = job

    def __call__(self, batch: dict[str, Any]) -> dict[str, list[bytes]]:
        files = (Path(os.fsdecode(name)) for name in batch["item"])
        groups = self.job.run(readers.read(file, self.job.read_options) for file in files)
        return {"result": [pickle.dumps(group) for group in groups]}


@contextmanager
def connected(address: str) -> Iterator[None]:
    """`address` is a running cluster's, `auto` for the one that this machine is part of, or `local` to start one."""
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    if address == "local":
        os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # On any system, this keeps Ray on loopback.
    try:
        import ray
    except ImportError as error:
        raise JaxlinkError('--ray needs Ray Data; in jaxlink\'s folder, run: pip install ".[ray]"') from error
    try:
        ray.init(address, include_dashboard=False, log_to_driver=False, logging_level=logging.ERROR)
    except (ConnectionError, ValueError) as error:
        raise JaxlinkError(f"no Ray cluster at {address}: {error}") from error
    try:
        yield
    finally:
        ray.shutdown()


def run(job: Job, files: Sequence[Path]) -> Iterator[list[Result]]:
    import ray.data

    if STDIN in files:
        raise JaxlinkError("a cluster cannot read standard input; save it as a file, or leave out --ray")
    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    context.enable_progress_bars = context.print_on_execution_start = False
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    for start in range(0, len(files), _FILES_A_ROUND):
        names = list(map(os.fsencode, files[start : start + _FILES_A_ROUND]))
        blocks = -(-len(names) // _FILES_AT_ONCE)
        workers = ray.data.ActorPoolStrategy(size=max(1, min(blocks, int(ray.cluster_resources().get("CPU", 1)))))
        done = ray.data.from_items(names, override_num_blocks=blocks).map_batches(
            _Worker, fn_constructor_args=(job, Path.cwd()), batch_size=None, compute=workers, num_cpus=1
        )
        for batch in done.iter_batches(batch_size=None, prefetch_batches=0):
            yield from map(pickle.loads, batch["result"])
