"""Spreading a step over devices and hosts. Each pack is cut along its nodes, so any number of them compute the same."""

import hashlib
import json
import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any, TypeVar

import jax
import jraph
import numpy as np
from jax.experimental import multihost_utils
from jax.sharding import Mesh, NamedSharding, PartitionSpec

from jaxlink.errors import JaxlinkError
from jaxlink.graph.packing import Pack
from jaxlink.models.architecture import Architecture

Tree = TypeVar("Tree")

_SHORTEST_MESSAGE = 4096

_asked: ContextVar[int | None] = ContextVar("devices", default=None)


def join(coordinator: str, hosts: int | None, host: int | None) -> None:
    """Become one of several processes. With `auto`, JAX asks the scheduler, such as Slurm, who they are."""
    # Without an address to bind, JAX would listen on every interface.
    address = None if coordinator == "auto" else coordinator
    try:
        jax.distributed.initialize(address, hosts, host, _own_gpus(os.environ), coordinator_bind_address=address)
    except (ValueError, RuntimeError) as error:
        raise JaxlinkError(f"cannot join the other hosts at {coordinator}: {error}") from error
    if len({len(jax.local_devices(process)) for process in range(jax.process_count())}) > 1:
        raise JaxlinkError("the hosts have different numbers of devices; give each process as many as the others")


def _own_gpus(environment: Mapping[str, str]) -> list[int] | None:
    """This process's share of the GPUs that it sees. To JAX, an empty list means all, and None that it should choose.

    Under Slurm or Open MPI, JAX takes the one GPU whose number is the process's rank on its machine. That leaves the
    others idle, and finds none where the scheduler shows each process only its own.
    """
    if environment.get("JAX_LOCAL_DEVICE_IDS") or not (place := _place_on_machine(environment)):
        return None
    rank, processes = place
    if processes == 1:
        return []
    if not (visible := environment.get("CUDA_VISIBLE_DEVICES")):
        return [rank]
    count = len(visible.split(","))
    bound = int(environment.get("SLURM_GPUS_PER_TASK", "0").rpartition(":")[2])  # such as "2" or "h100:2"
    if count < processes or count <= bound:
        return []
    share = count // processes
    return list(range(rank * share, (rank + 1) * share))


def _place_on_machine(environment: Mapping[str, str]) -> tuple[int, int] | None:
    """This process's rank among those that a scheduler has started on its machine, and their number."""
    if processes := environment.get("OMPI_COMM_WORLD_LOCAL_SIZE"):
        return int(environment["OMPI_COMM_WORLD_LOCAL_RANK"]), int(processes)
    # Slurm writes 2, 2, 2, 1 as "2(x3),1".
    runs = re.findall(r"(\d+)(?:\(x(\d+)\))?", environment.get("SLURM_STEP_TASKS_PER_NODE", ""))
    if machines := [int(tasks) for tasks, times in runs for _ in range(int(times or 1))]:
        return int(environment["SLURM_LOCALID"]), machines[int(environment["SLURM_NODEID"])]
    return None


@contextmanager
def using(count: int | None) -> Iterator[None]:
    """Train on so many devices. By default it is one, as a small pack gains nothing from more, or all of all hosts."""
    if count is not None and jax.process_count() > 1:
        raise JaxlinkError("several hosts train on all their devices, so a number of devices cannot be given")
    if count is not None and not 1 <= count <= jax.device_count():
        raise JaxlinkError(f"cannot train on {count} devices, as JAX sees {jax.device_count()}")
    earlier = _asked.set(count)
    try:
        yield
    finally:
        _asked.reset(earlier)


def mesh() -> Mesh | None:
    """The devices that share a step, or None if one does it alone."""
    chosen = jax.devices() if jax.process_count() > 1 else jax.devices()[: _asked.get() or 1]
    return Mesh(np.array(chosen), ("nodes",)) if len(chosen) > 1 else None


def described() -> str:
    """The devices that train, unless there is only the CPU."""
    count, kind = jax.device_count(), jax.devices()[0].device_kind
    if shared := mesh():
        return f"{shared.size} devices ({kind})"
    if count > 1:
        return f"1 of {count} devices ({kind}); --devices uses more"
    return "" if jax.default_backend() == "cpu" else kind


def replicate(tree: Tree, mesh: Mesh | None) -> Tree:
    """Host arrays, which every process must hold alike, on every device."""
    if mesh is None:
        return jax.device_put(tree)
    everywhere = NamedSharding(mesh, PartitionSpec())
    return jax.tree.map(lambda array: jax.make_array_from_process_local_data(everywhere, np.asarray(array)), tree)


def keep_replicated(tree: Tree, mesh: Mesh | None) -> Tree:
    """Within a jitted function, keep a copy on each device."""
    return tree if mesh is None else jax.lax.with_sharding_constraint(tree, NamedSharding(mesh, PartitionSpec()))


@partial(jax.jit, static_argnames=("architecture", "mesh"))
def connect(pack: Pack, architecture: Architecture, mesh: Mesh | None) -> jraph.GraphsTuple:
    """A pack's graph, with a share of its nodes and their edges on each device. The step follows that division."""
    graph = architecture.connect(pack)
    if mesh is None:
        return graph
    rows = {name: getattr(graph, name) for name in ("nodes", "edges", "senders", "receivers")}
    return graph._replace(**jax.lax.with_sharding_constraint(rows, NamedSharding(mesh, PartitionSpec("nodes"))))


def leads() -> bool:
    """Only the first process reads and writes the run folder."""
    return jax.process_index() == 0


def from_leader(tree: Tree) -> Tree:
    """The first process's arrays, on the host. The others pass arrays of the same shapes."""
    tree = jax.device_get(tree)
    return multihost_utils.broadcast_one_to_all(tree) if jax.process_count() > 1 else tree


def by_leader(task: Callable[[], Any]) -> Any:
    """Have only the first process do a task. All get its result, which must fit JSON, or its error.

    A process that decided or failed alone would leave the others waiting for it in their next step.
    """
    if jax.process_count() == 1:
        return task()
    try:
        outcome = {"result": task() if leads() else None}
    except JaxlinkError as error:
        outcome = {"faults": list(map(str, error.args))}
    text = np.frombuffer(json.dumps(outcome).encode(), np.uint8)
    length = int(from_leader(np.int32(len(text))))
    padded = np.resize(text, max(length, _SHORTEST_MESSAGE))  # Each size is compiled anew.
    outcome = json.loads(from_leader(padded)[:length].tobytes())
    if "faults" in outcome:
        raise JaxlinkError(*outcome["faults"])
    return outcome["result"]


def check_same(recipe: str) -> None:
    """Refuse to train if the processes were given different data or settings."""
    digest = np.frombuffer(hashlib.sha256(recipe.encode()).digest(), np.uint8)
    if jax.process_count() > 1 and (multihost_utils.process_allgather(digest) != digest[None]).any():
        raise JaxlinkError("the hosts were given different data, settings or seeds")
