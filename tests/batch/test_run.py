"""Batches that are stopped and started again, on one machine or on Ray."""

import json
import os
import shutil
import subprocess
import time
from dataclasses import replace
from pathlib import Path

import pytest

import jaxlink
from jaxlink.batch import readers
from jaxlink.batch.journal import JOURNAL
from jaxlink.io import reading
from tests.batch.making import JAXLINK, contents, fill, names, save
from tests.making import EXAMPLE, SMALL


def pairs(folder):
    pages = ((name, json.loads(line)) for name, content in contents(folder).items() for line in content.splitlines())
    return sorted(
        (name, page["source"], page["page"], [(p["key"], p["value"]) for p in page["pairs"]]) for name, page in pages
    )


def kill_midway(command, out):
    with subprocess.Popen([*JAXLINK, *command], stderr=subprocess.DEVNULL, start_new_session=True) as process:
        while process.poll() is None and len(list(Path(out).glob("*.jsonl"))) < 5:
            time.sleep(0.002)
        os.killpg(process.pid, 9)
    return {file: file.stat().st_mtime_ns for file in Path(out).glob("*.jsonl")}


@pytest.mark.slow
@pytest.mark.parametrize("backend", [[], ["--ray", "local"]], ids=["here", "ray"])
def test_a_killed_batch_goes_on_where_it_was(cli, backend):
    if backend:
        pytest.importorskip("ray.data")
    fill(400)
    cli("predict", "in", "--out", "whole")
    command = ["predict", "in", "--out", "out", *backend]
    early = kill_midway(command, "out")
    assert 5 <= len(early) < 400
    Path("in/bad.json").write_text("{")
    again = subprocess.run([*JAXLINK, *command], capture_output=True, text=True)
    assert (again.returncode, again.stdout) == (1, "")
    assert f"Skipping {len(early)} files" in again.stderr
    assert "error: in/bad.json: broken JSON" in again.stderr
    assert {file: file.stat().st_mtime_ns for file in early} == early
    assert pairs("out") == pairs("whole")
    assert len(pairs("out")) == 800


def test_what_changed_is_done_again_under_the_same_name(cli):
    fill(7)
    command = ("convert", "in", "--to", "funsd", "--out", "out")
    cli(*command)
    before = contents("out")
    jaxlink.write([SMALL, replace(SMALL, page=2)], "in/0003/page0.jsonl")
    Path("out/page1-page2.json").unlink()
    with Path("out", JOURNAL).open("a") as journal:
        journal.write('\n["cut sho')
    assert "Skipping 5 files" in cli(*command).stderr
    assert {name for name, content in contents("out").items() if content != before.pop(name)} == {
        "page0-page1-2.json",
        "page0-page2-2.json",
    }
    assert not before


@pytest.mark.slow
def test_other_settings_and_other_inputs_are_not_skipped(cli):
    fill(4)
    cli("predict", "in/0000", "--out", "out")
    first = contents("out")["page0.jsonl"]
    cli("predict", "in/0003", "--out", "out")
    assert (contents("out")["page0.jsonl"], len(contents("out"))) == (first, 2)
    assert "Skipping" not in cli("predict", "in/0000", "--out", "out", "--min-score", 1).stderr
    assert jaxlink.read("out/page0.jsonl")[0].links == ()


def test_results_beside_their_inputs_are_not_taken_for_inputs(cli):
    jaxlink.write(SMALL, "in/a.json", "funsd")
    for _ in range(2):
        cli("convert", "in", "--to", "json", "--out", "in")
    assert sorted(contents("in")) == ["a.json", "a.jsonl"]


@pytest.mark.slow
def test_scans_read_side_by_side_come_in_order(cli):
    Path("in").mkdir()
    for name in "ad":
        shutil.copy(EXAMPLE, f"in/{name}.png")
    Path("in/b.png").write_bytes(EXAMPLE.read_bytes()[:2000])
    jaxlink.write(SMALL, "in/c.jsonl")
    result = cli("predict", "in")
    first, between, last = map(json.loads, result.stdout.splitlines())
    assert [page["source"] for page in (first, between, last)] == ["in/a.png", "in/c.jsonl", "in/d.png"]
    assert [(p["key"], p["value"]) for p in first["pairs"]] == [(p["key"], p["value"]) for p in last["pairs"]] != []
    assert (result.exit_code, result.stderr.startswith("error: in/b.png: the image is truncated")) == (1, True)


@pytest.mark.slow
def test_two_runs_at_once_lose_nothing(cli):
    for folder in "ab":
        fill(150, folder)
    commands = [[*JAXLINK, "convert", folder, "--to", "json", "--out", "out"] for folder in "ab"]
    assert [run.wait() for run in [subprocess.Popen(command) for command in commands]] == [0, 0]
    sources = [json.loads(content.splitlines()[0])["source"] for content in contents("out").values()]
    assert sorted(sources) == sorted(map(str, Path().glob("[ab]/*/*")))
    assert "Skipping 300 files" in cli("convert", "a", "b", "--to", "json", "--out", "out").stderr


def test_a_file_named_twice_is_done_once(cli):
    save("in/a.json")
    Path("link").symlink_to("in")
    assert (
        len(cli("convert", "in", "link/a.json", Path("in/a.json").absolute(), "--to", "json").stdout.splitlines()) == 1
    )


@pytest.mark.slow
def test_each_pipe_is_a_document_of_its_own(cli):
    for mark in "xy":
        save("a.json", mark)
        command = [*JAXLINK, "convert", "/dev/stdin", "--to", "csv", "--out", "out"]
        subprocess.run(command, input=Path("a.json").read_bytes(), check=True)
    assert [b"007x" in contents("out")["stdin.csv"], b"007y" in contents("out")["stdin-2.csv"]] == [True, True]


def test_a_reader_that_fails_costs_only_its_file(cli, monkeypatch):
    read = reading.read_file
    monkeypatch.setattr(
        readers.reading, "read_file", lambda file, *more: read(file, *more) if file.stem != "a" else 1 / 0
    )
    save("in/a.json")
    save("in/b.json")
    result = cli("convert", "in", "--to", "csv", "--out", "out")
    assert result.stderr == "error: in/a.json: could not be read (ZeroDivisionError: division by zero)\n"
    assert (result.exit_code, names()) == (1, ["b.csv"])
