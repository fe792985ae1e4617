"""The same job across a Ray cluster. Every machine must see the files under the same paths; results come back."""

import logging
import os
import pickle
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from jaxlink.batch import readers
from jaxlink.batch.job import Job, Result
from jaxlink.errors import JaxlinkError, installing
from jaxlink.io import ocr
from jaxlink.io.options import STDIN

_FILES_AT_ONCE = 8
_FILES_A_ROUND = 100_000
"""Ray Data plans all its blocks in advance, so an archive goes to it in parts."""


class _Attempts:
    """An actor that outlives the workers, and so knows what they were doing when they died."""

    def __init__(self) -> None:
        self.begun = Counter[Hashable]()

    def begin(self, work: Hashable) -> int:
        """How often this work was begun before, since it was last finished."""
        self.begun[work] += 1
        return self.begun[work] - 1

    def finish(self, work: Hashable) -> None:
        del self.begun[work]


class _Worker:
    def __init__(self, job: Job, folder: Path, attempts: Any) -> None:
        # A worker holds one core and no GPU. Ray leaves the GPUs in its sight, and JAX would take 75% of the first.
        os.environ["JAX_PLATFORMS"] = "cpu"
        os.chdir(folder)
        ocr.use_threads(1)
        self.job, self.attempts = job, attempts

    def __call__(self, batch: dict[str, Any]) -> dict[str, list[bytes]]:
        """Ray hands over a block again for as long as its worker dies. Its files then go singly, to find the cause."""
        import ray

        files = tuple(Path(os.fsdecode(name)) for name in batch["item"])
        deaths = ray.get(self.attempts.begin.remote(files))
        if not deaths:
            groups = self._run(files)
        elif deaths <= len(files) + 1:
            groups = [group for file in files for group in self._alone(file)]
        else:  # more deaths than single files explain
            groups = [list(map(self._given_up, files))]
        return {"result": [pickle.dumps(group) for group in groups]}

    def _alone(self, file: Path) -> list[list[Result]]:
        import ray

        if ray.get(self.attempts.begin.remote(file)):
            return [[self._given_up(file)]]
        groups = self._run([file])
        ray.get(self.attempts.finish.remote(file))
        return groups

    def _run(self, files: Sequence[Path]) -> list[list[Result]]:
        return list(self.job.run(readers.read(file, self.job.read_options) for file in files))

    def _given_up(self, file: Path) -> Result:
        error = JaxlinkError(f"{file}: the Ray worker died while working on this file, perhaps for lack of memory")
        return self.job.result(file, [], error)


@contextmanager
def connected(address: str) -> Iterator[None]:
    """`address` is a running cluster's, `auto` for the one that this machine is part of, or `local` to start one."""
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    if address == "local":
        os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # On any system, this keeps Ray on loopback.
    try:
        import ray._private.node
    except ImportError as error:
        raise JaxlinkError(f"--ray needs Ray Data; {installing('ray')}") from error
    # Ray would print its news of a dead worker on standard output, among the results.
    ray._private.worker._worker_logs_enabled = False
    if address == "local":
        # Even with the dashboard and usage statistics off, this server asks the clouds' metadata addresses where it
        # runs. Ray has no setting that leaves it out.
        ray._private.node.Node.start_api_server = lambda *_, **__: None  # type: ignore[method-assign]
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
    from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

    if STDIN in files:
        raise JaxlinkError("a cluster cannot read standard input; save it as a file, or leave out --ray")
    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    context.enable_progress_bars = context.print_on_execution_start = False
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    here: Any = NodeAffinitySchedulingStrategy(ray.get_runtime_context().get_node_id(), soft=True)
    attempts = ray.remote(num_cpus=0, max_restarts=-1, max_task_retries=-1, scheduling_strategy=here)(_Attempts)
    for start in range(0, len(files), _FILES_A_ROUND):
        names = list(map(os.fsencode, files[start : start + _FILES_A_ROUND]))
        blocks = -(-len(names) // _FILES_AT_ONCE)
        workers = ray.data.ActorPoolStrategy(size=max(1, min(blocks, int(ray.cluster_resources().get("CPU", 1)))))
        arguments = (job, Path.cwd(), attempts.remote())
        done = ray.data.from_items(names, override_num_blocks=blocks).map_batches(
            _Worker, fn_constructor_args=arguments, batch_size=None, compute=workers, num_cpus=1
        )
        try:
            for batch in done.iter_batches(batch_size=None, prefetch_batches=0):
                yield from map(pickle.loads, batch["result"])
        except ray.exceptions.RayError as error:
            reason = str(error).strip().rpartition("\n")[2]
            raise JaxlinkError(f"the Ray cluster could not finish the batch: {reason}") from error
