"""A stage's training state, kept by Orbax. Only the first process touches the disk, so hosts need share none."""

import json
import logging
from pathlib import Path
from typing import Any

import jax
import numpy as np
import orbax.checkpoint as ocp

from jaxlink.training import devices
from jaxlink.training.progress import Record

logging.getLogger("absl").setLevel(logging.ERROR)

_ALONE = ocp.options.MultiprocessingOptions(primary_host=0, active_processes={0}, barrier_sync_key_prefix="leader")


class Snapshots:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()

    def _manager(self) -> ocp.CheckpointManager:
        self.folder.mkdir(parents=True, exist_ok=True)
        options = ocp.CheckpointManagerOptions(
            max_to_keep=1,
            create=False,
            enable_async_checkpointing=False,
            cleanup_tmp_directories=True,
            multiprocessing_options=_ALONE,
        )
        handlers = {
            "arrays": ocp.StandardCheckpointHandler(multiprocessing_options=_ALONE),
            "log": ocp.JsonCheckpointHandler(),
        }
        return ocp.CheckpointManager(self.folder, options=options, item_handlers=handlers)

    def latest(self, fresh: Any) -> tuple[Any, list[Record]]:
        """The saved arrays and history, or else `fresh` and none. They come back on the host, whatever saved them."""
        arrays, history = jax.device_get(fresh), []
        if devices.leads():
            with self._manager() as manager:
                if manager.latest_step() is not None:
                    wanted = ocp.args.Composite(arrays=ocp.args.StandardRestore(arrays), log=ocp.args.JsonRestore())
                    saved = manager.restore(manager.latest_step(), args=wanted)
                    arrays, history = saved.arrays, saved.log["history"]
        text = np.frombuffer(json.dumps(history).encode(), np.uint8)
        length = int(devices.from_leader(np.int32(len(text))))
        return devices.from_leader(arrays), json.loads(devices.from_leader(np.resize(text, length)).tobytes())

    def save(self, arrays: Any, history: list[Record]) -> None:
        if devices.leads():
            state, log = ocp.args.StandardSave(jax.device_get(arrays)), ocp.args.JsonSave({"history": history})
            with self._manager() as manager:
                manager.save(len(history), args=ocp.args.Composite(arrays=state, log=log))
