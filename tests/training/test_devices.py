"""Several devices, and several processes on loopback, train the model that one device does."""

import json
import os
import socket
import subprocess
import sys

import numpy as np
import pytest

from jaxlink import JaxlinkError
from jaxlink.models import checkpoint
from jaxlink.training import devices
from tests.making import ROOT, TINY

BRIEF = ["--set", "training.epochs=2", "--set", "grouping.training.epochs=0", "--set", "data.synthetic_pages=8"]
# Any host but the first would judge the held-out pages differently. Each says what model it ends with.
TRAIN = """
import sys
from jaxlink.cli.app import main
from jaxlink.models import checkpoint
from jaxlink.training import devices, run, validation

def finish(*arguments, real=run._finish):
    linker = real(*arguments)
    print("ends with", checkpoint.digest(linker.weights), linker.card.calibration, file=sys.stderr)
    return linker

run._finish, scores, calibrated = finish, validation.scores, validation.calibrated
validation.scores = lambda *arguments: scores(*arguments) if devices.leads() else {"other": 1.0}
validation.calibrated = lambda linker, forms: calibrated(linker, forms) if devices.leads() else linker
main()
"""


def start(out, count, *more):
    command = [sys.executable, "-c", TRAIN, "train", "--dataset", "synthetic", "--config", TINY, *BRIEF, "--out", out]
    environment = os.environ | {"JAX_NUM_CPU_DEVICES": str(count)}
    return subprocess.Popen([*command, *more], cwd=ROOT, env=environment, stderr=subprocess.PIPE, text=True)


def finish(*processes):
    try:
        return [(process.communicate(timeout=240)[1], process.returncode) for process in processes]
    finally:
        for process in processes:
            process.kill()


def on_two_hosts(folder, *own):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        common = ["--coordinator", f"127.0.0.1:{probe.getsockname()[1]}", "--hosts", "2"]
    return finish(*(start(folder / f"host-{host}", 1, *common, "--host", str(host), *own[host]) for host in (0, 1)))


def outcome(folder):
    log = [json.loads(row) for row in (folder / "metrics.jsonl").read_text().splitlines()]
    weights = checkpoint.flatten(checkpoint.load(folder)[1])
    return [record["loss"] for record in log], weights["linking/layer_0/mix/kernel"]


@pytest.fixture(scope="module")
def alone(tmp_path_factory):
    out = tmp_path_factory.mktemp("alone") / "run"
    ((messages, code),) = finish(start(out, 4))
    assert (code, "on 1 of 4 devices" in messages) == (0, True), messages
    return outcome(out)


def assert_same(found, expected):
    assert found[0] == pytest.approx(expected[0], rel=1e-3)
    np.testing.assert_allclose(found[1], expected[1], atol=2e-3)


@pytest.mark.slow
def test_four_devices(tmp_path, alone):
    ((messages, code),) = finish(start(tmp_path / "run", 4, "--devices", "4"))
    assert (code, "on 4 devices" in messages) == (0, True), messages
    assert_same(outcome(tmp_path / "run"), alone)


@pytest.mark.slow
def test_each_device_that_is_asked_for_holds_a_share_of_a_graph():
    code = """
from jaxlink import Config
from jaxlink.models.architecture import Architecture
from jaxlink.training import devices, examples
from tests.making import SMALL
pack, _ = examples.pack([examples.linking_example(SMALL, 24)], 256, 1)
with devices.using(2):
    mesh = devices.mesh()
assert devices.mesh() is None
graph = devices.connect(devices.replicate(pack, mesh), Architecture.of(Config()), mesh)
print([shard.data.shape[0] for part in (graph.nodes.layout, graph.edges.geometry) for shard in part.addressable_shards])
"""
    printed = subprocess.check_output(
        [sys.executable, "-c", code], cwd=ROOT, env=os.environ | {"JAX_NUM_CPU_DEVICES": "4"}
    )
    assert json.loads(printed) == [128, 128, 128 * 20, 128 * 20]


@pytest.mark.slow
def test_two_processes_that_share_no_folder(tmp_path, alone):
    ends = on_two_hosts(tmp_path, [], [])
    assert [code for _, code in ends] == [0, 0], ends
    assert [folder.name for folder in tmp_path.iterdir()] == ["host-0"]
    assert_same(outcome(tmp_path / "host-0"), alone)
    first, second = ([line for line in said.splitlines() if line.startswith(("linking", "ends"))] for said, _ in ends)
    assert first == second and "validation F1" in first[0] and "labels" in first[1]

    # What only the first host can find wrong ends both.
    for messages, code in on_two_hosts(tmp_path, [], []):
        assert (code, "holds a finished run" in messages) == (1, True), messages

    # With the model gone, the run resumes from a state that only the first host has.
    model = (tmp_path / "host-0/model").rename(tmp_path / "first")
    ends = on_two_hosts(tmp_path, ["--resume"], ["--resume"])
    assert [(code, "epoch" in messages) for messages, code in ends] == [(0, False)] * 2, ends
    assert checkpoint.digest(checkpoint.load(tmp_path / "host-0")[1]) == checkpoint.digest(checkpoint.load(model)[1])


@pytest.mark.slow
def test_hosts_that_disagree_are_refused(tmp_path):
    for messages, code in on_two_hosts(tmp_path, [], ["--seed", "1"]):
        assert (code, "different data, settings or seeds" in messages) == (1, True), messages


def test_more_devices_than_there_are_are_refused():
    with pytest.raises(JaxlinkError, match="cannot train on 999 devices"), devices.using(999):
        pass


SLURM = {"SLURM_STEP_TASKS_PER_NODE": "2(x3),1", "SLURM_NODEID": "2", "SLURM_LOCALID": "1"}
MPI = {"OMPI_COMM_WORLD_LOCAL_SIZE": "4", "OMPI_COMM_WORLD_LOCAL_RANK": "3"}
ALL, LEFT_TO_JAX = [], None


@pytest.mark.parametrize(
    ("environment", "gpus"),
    [
        ({}, LEFT_TO_JAX),
        (SLURM | {"JAX_LOCAL_DEVICE_IDS": "5"}, LEFT_TO_JAX),
        (SLURM | {"SLURM_NODEID": "3", "SLURM_LOCALID": "0", "CUDA_VISIBLE_DEVICES": "0,1,2,3"}, ALL),
        (SLURM | {"CUDA_VISIBLE_DEVICES": "4,5,6,7"}, [2, 3]),
        (SLURM | {"CUDA_VISIBLE_DEVICES": "1"}, ALL),
        (SLURM | {"CUDA_VISIBLE_DEVICES": "2,3", "SLURM_GPUS_PER_TASK": "h100:2"}, ALL),
        (SLURM | {"CUDA_VISIBLE_DEVICES": "0,1,2,3", "SLURM_GPUS_PER_TASK": "2"}, [2, 3]),
        (SLURM | MPI | {"CUDA_VISIBLE_DEVICES": "0,1,2,3,4,5,6,7"}, [6, 7]),
        (MPI, [3]),
        ({"OMPI_COMM_WORLD_LOCAL_SIZE": "1", "OMPI_COMM_WORLD_LOCAL_RANK": "0"}, ALL),
    ],
)
def test_a_process_gets_its_share_of_the_gpus(monkeypatch, environment, gpus):
    given = []
    monkeypatch.setattr(os, "environ", environment)
    monkeypatch.setattr("jax.distributed.initialize", lambda *arguments, **_: given.append(arguments[3]))
    monkeypatch.setattr("jax.process_count", lambda: 0)
    devices.join("auto", None, None)
    monkeypatch.undo()
    assert given == [gpus]
