"""Only a program that asks has its process changed."""

import os
import subprocess
import sys

import pytest

from jaxlink.system import runtime
from tests.making import ROOT

PREDICT = "jaxlink.Linker.load('tests/released/model').predict(jaxlink.read('tests/released/pages/0.json'))"
HOST = f"""
import logging, os, jax, numpy, jaxlink

def resident():
    return int(open("/proc/self/statm").read().split()[1]) * os.sysconf("SC_PAGE_SIZE")

def settings():
    return dict(os.environ), dict(jax.config.values), logging.root.level, logging.root.handlers[:]

before = settings()
{PREDICT}
assert settings() == before
start = resident()
numpy.ones(2**25).sum()
assert resident() - start < 2**26, "a freed array stays resident"
"""
COUNT_COMPILATIONS = f"""
import jax, jaxlink
events = []
jax.monitoring.register_event_listener(lambda event, **_: events.append(event))
jaxlink.tune_process()
{PREDICT}
print(events.count("/jax/compilation_cache/cache_misses"))
"""


def run(code, cache):
    environment = os.environ | {"JAXLINK_CACHE": str(cache)}
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_library_leaves_its_host_alone(tmp_path):
    run(HOST, tmp_path)
    assert not any(tmp_path.iterdir())


@pytest.mark.slow
def test_ocr_starts_no_telemetry(tmp_path, monkeypatch):
    for name in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    run("import jaxlink; jaxlink.read('examples/delivery-note.png')", tmp_path)
    assert not any(tmp_path.iterdir())


@pytest.mark.slow
def test_a_damaged_program_is_compiled_once_more_and_a_moved_one_is_not(tmp_path):
    cache = tmp_path / "cache"
    compiled = int(run(COUNT_COMPILATIONS, cache))
    for entry in cache.glob("compiled/*/*"):
        entry.write_bytes(entry.read_bytes()[:1000])
    assert compiled > 0
    assert int(run(COUNT_COMPILATIONS, cache)) == compiled
    assert int(run(COUNT_COMPILATIONS, cache.rename(tmp_path / "moved"))) == 0


def test_hosts_share_programs_if_their_processors_and_libraries_are_alike(tmp_path, monkeypatch):
    monkeypatch.setenv("JAXLINK_CACHE", str(tmp_path))
    monkeypatch.setattr(runtime, "_CPU_INFO", tmp_path / "cpuinfo")

    def folder(host, processors):
        monkeypatch.setattr("platform.node", lambda: host)
        (tmp_path / "cpuinfo").write_text(processors)
        return runtime._make_programs_folder()

    core = "model\t\t: 2\ncpu MHz\t\t: {}\nflags\t\t: {}\n\n".format
    first = folder("a", core(2596, "avx2"))
    assert folder("b", core(1200, "avx2") + core(3100, "avx2")) == first
    assert folder("a", core(2596, "avx2 avx512f")) != first
    assert folder("a", "Features\t: asimd") != folder("a", "Features\t: asimd sve")
    assert folder("a", "") != folder("b", "")
    monkeypatch.setattr("jaxlib.__version__", "0.0.1")
    assert folder("a", core(2596, "avx2")) != first
