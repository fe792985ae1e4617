import csv
import io
import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image

import jaxlink
from jaxlink.io.formats import funsd
from tests.making import EXAMPLE, ROOT, SMALL, TINY, ends, save_json


def save(name, form=SMALL):
    return save_json(Path(name), funsd.dump(form))


def pages(result):
    return [json.loads(row) for row in result.stdout.splitlines()]


def test_predict_prints_a_page_a_line(cli):
    (page,) = pages(cli("predict", save("a.json", replace(SMALL, links=()))))
    assert (page["source"], page["page"]) == ("a.json", 1)
    assert [(p["key"], p["value"], p["value_id"]) for p in page["pairs"]] == [
        ("Lot No:", "007", 2),
        ("Size:", '3/4"', 1),
        ("Shift:", None, None),
    ]


def test_csv_and_min_score(cli):
    save("a.json")
    rows = list(csv.DictReader(io.StringIO(cli("predict", "a.json", "--to", "csv").stdout)))
    assert (rows[0]["key"], rows[0]["value"], rows[0]["value_box"]) == ("Lot No:", "007", "80, 30, 105, 42")
    (strict,) = pages(cli("predict", "a.json", "--min-score", 1))
    assert (strict["links"], len(strict["pairs"]), len(strict["unlinked_values"])) == ([], 3, 2)


def test_one_bad_file_loses_no_other_result(cli):
    for name in ("in/a.json", "in/z.json", "in/.DS_Store"):
        save(name)
    Path("in/m.json").write_text('{"form": [')
    result = cli("predict", "in", "missing.png")
    assert (result.exit_code, [page["source"] for page in pages(result)]) == (1, ["in/a.json", "in/z.json"])
    broken, missing = result.stderr.splitlines()
    assert broken.startswith("error: in/m.json: broken JSON")
    assert missing == "error: missing.png: No such file or directory"


def test_two_inputs_never_write_to_one_file_nor_over_an_input(cli):
    before = save("one/a.json").read_bytes()
    save("two/A.json", replace(SMALL, entities=SMALL.entities[:3], links=()))
    assert cli("predict", "one", "two", "--to", "funsd", "--out", "one").exit_code == 0
    assert Path("one/a.json").read_bytes() == before
    written = [jaxlink.read(name)[0] for name in ("one/a-2.json", "one/A-3.json")]
    assert [[entity.id for entity in form.entities] for form in written] == [[4, 7, 2, 9, 1, 3], [4, 7, 2]]
    assert (7, 2) in ends(written[1])


def test_an_output_folder_inside_the_input_is_not_read(cli):
    save("in/a.json")
    for _ in range(2):
        cli("predict", "in", "--out", "in/out")
    assert [file.name for file in Path("in/out").glob("[!.]*")] == ["a.jsonl"]


@pytest.mark.parametrize("source", ["a.json", EXAMPLE])
def test_draw_shows_keys_values_and_arrows(cli, source):
    save("a.json")
    cli("predict", source, "--draw", "--out", "out")
    picture = Image.open(Path("out") / f"{Path(source).stem}.links.png")
    colours = {colour for _, colour in picture.getcolors(2**24)}
    assert {(0, 100, 200), (0, 150, 90)} <= colours
    assert any(red > 200 and green < 70 and 80 < blue < 120 for red, green, blue in colours)


def test_the_terminal_gets_no_escape_codes(cli):
    nasty = "\x1b[2J\x9b[bold]x"
    result = cli(
        "convert",
        save("a.json", replace(SMALL, entities=(replace(SMALL.entities[1], text=nasty),), links=())),
        "\x1b[2J",
        "--to",
        "json",
    )
    assert pages(result)[0]["pairs"][0]["key"] == nasty
    assert not {"\x1b", "\x9b"} & set(result.output + cli("convert", "a.json", "--to", "csv").output)


def test_convert_keeps_the_links(cli):
    cli("convert", save("a.json"), "--to", "json", "--out", "json")
    cli("convert", "json", "--to", "funsd", "--out", "back")
    assert json.loads(Path("back/a.json").read_text()) == funsd.dump(SMALL)


@pytest.mark.parametrize(("to", "given"), [("funsd", "labels"), ("json", "entities"), ("json", "words")])
@pytest.mark.slow
def test_written_predictions_score_as_the_model_does(cli, forms, to, given):
    for number, form in enumerate(forms[:8]):
        save(f"gold/{number}.json", form)
    cli("predict", "gold", "--given", given, "--to", to, "--out", "guess")
    direct, written = (
        pages(cli("eval", "--dataset", "gold", "--given", given, "--json", *more))[0]
        for more in ([], ["--predictions", "guess"])
    )
    assert [s["f1"] for s in direct["scores"].values()] == [s["f1"] for s in written["scores"].values()]
    next(Path("guess").glob("3.*")).unlink()
    assert "0 predictions for gold/3.json" in cli("eval", "--dataset", "gold", "--predictions", "guess").stderr


@pytest.mark.slow
def test_eval_finds_the_run_and_says_so(cli, run):
    Path("runs").mkdir()
    Path("runs/synthetic").symlink_to(run)
    result = cli("eval", "--dataset", "synthetic")
    assert "Using the model in runs/synthetic" in result.stderr
    assert all(
        part in result.stdout for part in ("labels given", "trained on synthetic", "geolayoutlm", "candidate recall")
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--dataset", "synthetic", "--set", "model.depth=3"], "--set: unknown key model.depth"),
        (["--dataset", "synthetic", "--config", "bad.toml"], "bad.toml: unknown key trainig"),
        (["--dataset", "synthetic", "--set", "training.epochs=-1"], "training.epochs: Input should be greater"),
        (["--dataset", "bare", "--config", TINY], "bare: the training data has no links"),
        (["--dataset", "funds"], "funds: no such file or folder, and not one of funsd"),
    ],
)
def test_train_names_bad_input_and_leaves_nothing(cli, arguments, message):
    save("bare/a.json", replace(SMALL, links=()))
    Path("bad.toml").write_text("[trainig]\nepochs = 1\n")
    result = cli("train", *arguments)
    assert (result.exit_code, len(result.stderr.splitlines()), Path("runs").exists()) == (1, 1, False)
    assert message in result.stderr


def test_info_names_the_training_data(cli):
    assert "XFUND" in cli("info", "research").stdout and "blank-forms" in cli("info").stdout
    assert 0 < pages(cli("info", "--json"))[0]["parameters"] < 5e6


@pytest.mark.parametrize(
    "arguments",
    [
        ["--help"],
        ["info"],
        ["convert", "a.json", "--to", "csv", "--draw"],
        ["eval", "--dataset", "a.json", "--predictions", "a.json"],
    ],
    ids=lambda arguments: arguments[0],
)
def test_commands_without_a_model_do_not_import_jax(cli, arguments):
    save("a.json")
    code = "import sys; sys.modules['jax'] = None; from jaxlink.cli.app import app; app()"
    assert subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True).returncode == 0


@pytest.mark.slow
def test_the_eval_script(run):
    command = [sys.executable, ROOT / "eval.py", "--dataset", "synthetic", "--model", run, "--json"]
    assert json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["pages"] == 50
