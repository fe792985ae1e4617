"""Settings for the process that make JAX quicker on a CPU. None changes a result."""

import ctypes
import hashlib
import os
import platform
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jax

from jaxlink.errors import JaxlinkError
from jaxlink.storage import cache_folder, write_whole

_M_TRIM_THRESHOLD, _M_MMAP_MAX, _M_ARENA_MAX = -1, -4, -8  # from glibc's malloc.h


@cache
def prepare() -> None:
    """Call this before JAX first computes, so that its threads start with the settings."""
    if os.environ.get("JAXLINK_KEEP_MEMORY") != "0":
        _keep_memory()
    if (folder := _programs()) and not jax.config.values["jax_compilation_cache_dir"]:
        jax.config.update("jax_compilation_cache_dir", str(folder))
        jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)


def _keep_memory() -> None:
    """XLA allocates its scratch space anew on every call. By default glibc hands it back to the kernel each time, and
    faulting those pages in again takes as long as the arithmetic."""
    if platform.libc_ver()[0] == "glibc":
        for option, value in ((_M_TRIM_THRESHOLD, 2**30), (_M_MMAP_MAX, 0), (_M_ARENA_MAX, 1)):
            ctypes.CDLL(None).mallopt(option, value)


@cache
def _programs() -> Path | None:
    """Where later processes find compiled programs, which fit only this machine and this JAX."""
    folder = cache_folder() / "compiled" / f"{platform.node()}-{platform.machine()}-{jax.__version__}"
    if os.environ.get("JAXLINK_COMPILATION_CACHE") != "0":
        with suppress(OSError):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            return folder if os.access(folder, os.W_OK) else None
    return None


def traced_once(
    function: Callable[..., Any], name: str, arguments: Sequence[jax.ShapeDtypeStruct]
) -> Callable[..., Any]:
    """`jax.jit` for a function of jaxlink's whose settings `name` describes, with its trace kept beside the programs.

    JAX's own cache is looked up by the trace, and tracing a model takes a short command a third of its time.
    """
    folder = _programs()
    if folder is None or jax.device_count() > 1:
        return jax.jit(function)
    facts = (name, arguments, jax.default_backend(), version("flax"), _source())
    file = folder / f"{hashlib.sha256(repr(facts).encode()).hexdigest()}.trace"
    with suppress(OSError):
        digest, _, content = file.read_bytes().partition(b"\n")
        if digest.decode("latin-1") == hashlib.sha256(content).hexdigest():
            return jax.jit(jax.export.deserialize(bytearray(content)).call)
    exported = jax.export.export(jax.jit(function))(*arguments)
    with suppress(JaxlinkError):
        content = bytes(exported.serialize())
        write_whole(file, hashlib.sha256(content).hexdigest().encode() + b"\n" + content)
    return jax.jit(exported.call)


@cache
def _source() -> str:
    """Changes with any edit to the package."""
    return hashlib.sha256(
        b"".join(file.read_bytes() for file in sorted(Path(__file__).parent.rglob("*.py")))
    ).hexdigest()
