"""What a Ray cluster does with a file that kills its worker, and what it leaves alone."""

import json
import os
import subprocess
import sys

import pytest

from tests.batch.making import fill
from tests.making import ROOT

BATCH = """
import json, os, sys
from pathlib import Path
import psutil
from jaxlink.batch import cluster
from jaxlink.batch.job import Job

class Fatal(Job):
    def result(self, file, forms, error):
        if file.parent.name == "0002" and not error:
            os.kill(os.getpid(), 9)
        if file.parent.name == "0001" and not os.path.exists("once"):  # as when a machine is lost
            Path("once").touch()
            os.kill(os.getpid(), 9)
        return super().result(file, forms, error)._replace(pages=[os.environ.get("JAX_PLATFORMS")] * len(forms))

with cluster.connected("local"):
    started = [" ".join(child.cmdline()) for child in psutil.Process().children()]
    groups = list(cluster.run(Fatal("json"), sorted(Path("in").glob("*/*"))))
results = [(file.parent.name, pages, error and str(error)) for group in groups for file, pages, error in group]
print(json.dumps([started, results]))
"""


@pytest.fixture(scope="module")
def outcome(tmp_path_factory):
    pytest.importorskip("ray.data")
    folder = tmp_path_factory.mktemp("cluster")
    fill(10, folder / "in")
    # With this file, Ray's server would not ask for metadata even if it were started.
    (folder / "ray_bootstrap_config.yaml").write_text("{}")
    environment = os.environ | {"HOME": str(folder), "PYTHONPATH": str(ROOT), "JAX_PLATFORMS": ""}
    # Results may go to standard output, so nothing else must.
    return json.loads(subprocess.check_output([sys.executable, "-c", BATCH], cwd=folder, env=environment, timeout=600))


@pytest.mark.slow
def test_a_file_that_kills_its_worker_costs_only_itself(outcome):
    assert [(int(name), len(pages)) for name, pages, _ in outcome[1]] == [(n, 0 if n == 2 else 2) for n in range(10)]
    (error,) = (error for *_, error in outcome[1] if error)
    assert error.startswith("in/0002/page2.jsonl: the Ray worker died")


@pytest.mark.slow
def test_workers_leave_the_gpus_alone(outcome):
    assert {platform for _, pages, _ in outcome[1] for platform in pages} == {"cpu"}


@pytest.mark.slow
def test_a_local_cluster_has_no_server_that_would_ask_the_network(outcome):
    assert any("raylet" in command for command in outcome[0])
    assert not any("dashboard/dashboard.py" in command for command in outcome[0])
