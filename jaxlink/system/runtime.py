"""Settings for the whole process that make JAX quicker on a CPU. Only commands, and programs that ask, get them."""

import hashlib
import os
import platform
from contextlib import suppress
from functools import cache
from pathlib import Path

import jax
import jaxlib
from jax._src import compilation_cache
from jax._src.compilation_cache_interface import CacheInterface

from jaxlink.errors import JaxlinkError
from jaxlink.system import memory
from jaxlink.system.storage import cache_folder, read_checked, write_checked

_CPU_INFO = Path("/proc/cpuinfo")
_CPU_FIELDS = ("vendor_id", "cpu family", "model", "flags", "CPU implementer", "CPU part", "Features")  # x86, then Arm

_programs_folder: Path | None = None


@cache
def tune_process() -> None:
    """Keep freed memory for reuse, collect garbage seldom, and keep compiled programs on disk. No result changes.

    Call this before JAX first computes, so that its threads start with the settings.
    """
    global _programs_folder
    memory.keep_freed()
    memory.collect_seldom()
    if os.environ.get("JAXLINK_COMPILATION_CACHE") != "0":
        _programs_folder = _make_programs_folder()
    if _programs_folder and not jax.config.values["jax_compilation_cache_dir"]:
        _keep_programs(_programs_folder)


def programs_folder() -> Path | None:
    """Where later processes find compiled programs. There is none until `tune_process` is called."""
    return _programs_folder


def _make_programs_folder() -> Path | None:
    """JAX's key for a program covers its trace, XLA's options and the devices. The folder keeps apart what else could
    make a program or a kept trace unfit, so that machines of one kind can share it."""
    name = f"{platform.system()}-{platform.machine()}-{_processor()}-{jax.__version__}-{jaxlib.__version__}"
    folder = cache_folder() / "compiled" / name
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return folder if os.access(folder, os.W_OK) else None
    return None


def _processor() -> str:
    """A digest of the processor's kind and instructions. Where the system does not list them, the host stands in."""
    facts: set[str] = set()
    with suppress(OSError):
        lines = _CPU_INFO.read_text(errors="replace").splitlines()
        facts = {line for line in lines if line.partition(":")[0].strip() in _CPU_FIELDS}
    return hashlib.sha256(repr(sorted(facts) or platform.node()).encode()).hexdigest()[:16]


class _Programs(CacheInterface):
    """JAX's own store writes an entry in place and never replaces it, so a damaged one is compiled on every run."""

    def __init__(self, folder: Path) -> None:
        self._path = folder

    def get(self, key: str) -> bytes | None:
        return read_checked(self._file(key))

    def put(self, key: str, value: bytes) -> None:
        with suppress(JaxlinkError):  # A full disk costs only speed.
            write_checked(self._file(key), value)

    def _file(self, key: str) -> Path:
        return self._path / f"{key}-checked-cache"


def _keep_programs(folder: Path) -> None:
    jax.config.update("jax_compilation_cache_dir", str(folder))
    jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
    # XLA's own caches would put the folder's path into every key, and a cache that was moved would be of no use.
    jax.config.update("jax_persistent_cache_enable_xla_caches", "none")
    # JAX has no public way to choose the store.
    compilation_cache.get_file_cache = lambda path: (_Programs(Path(path)), path)
