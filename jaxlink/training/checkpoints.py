"""A stage's training state, kept by Orbax. Only the first process touches the disk, so hosts need share none."""

import errno
import os
import re
from pathlib import Path
from typing import Any

import jax

from jaxlink.errors import JaxlinkError
from jaxlink.system.logs import root_logger_kept
from jaxlink.training import devices
from jaxlink.training.progress import Record

with root_logger_kept():
    import orbax.checkpoint as ocp

_ALONE = ocp.options.MultiprocessingOptions(primary_host=0, active_processes={0}, barrier_sync_key_prefix="leader")
_MISSING = (errno.ENOENT, errno.ENOTDIR, errno.EISDIR)


class Checkpoints:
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
        arrays = jax.device_get(fresh)

        def restore() -> list[Record]:
            nonlocal arrays
            arrays, history = self._restore(arrays)
            return history

        history = devices.by_leader(restore)
        return devices.from_leader(arrays), history

    def _restore(self, fresh: Any) -> tuple[Any, list[Record]]:
        wanted = ocp.args.Composite(arrays=ocp.args.StandardRestore(fresh), log=ocp.args.JsonRestore())
        try:
            with self._manager() as manager:
                if (epoch := manager.latest_step()) is None:
                    return fresh, []
                saved = manager.restore(epoch, args=wanted)
            return saved.arrays, saved.log["history"]
        except Exception as error:  # Orbax and TensorStore report a damaged file with errors of many kinds.
            if (code := _system_error(error)) and code not in _MISSING:
                raise JaxlinkError(f"{self.folder}: the checkpoint cannot be opened: {os.strerror(code)}") from error
            raise JaxlinkError(
                f"{self.folder}: the checkpoint is damaged, or is that of another network; "
                "delete this folder to train the stage again"
            ) from error

    def save(self, arrays: Any, history: list[Record]) -> None:
        devices.by_leader(lambda: self._write(arrays, history))

    def _write(self, arrays: Any, history: list[Record]) -> None:
        state, log = ocp.args.StandardSave(jax.device_get(arrays)), ocp.args.JsonSave({"history": history})
        try:
            with self._manager() as manager:
                manager.save(len(history), args=ocp.args.Composite(arrays=state, log=log))
        except Exception as error:
            if not ((code := _system_error(error)) or isinstance(error, OSError)):
                raise
            reason = os.strerror(code) if code else error
            raise JaxlinkError(f"{self.folder}: the checkpoint cannot be written: {reason}") from error


def _system_error(error: BaseException | None) -> int | None:
    """The system's error number behind a failure. Orbax wraps errors, and TensorStore gives it only in its text."""
    while error:
        if isinstance(error, MemoryError):
            return errno.ENOMEM
        if isinstance(error, OSError) and error.errno:
            return error.errno
        if found := re.search(r"os_error_code='(\d+)'", str(error)):
            return int(found[1])
        error = error.__cause__
    return None
