from dataclasses import replace

import pytest

from jaxlink import Config, JaxlinkError, Linker
from jaxlink.document.form import Cell, Table
from jaxlink.models.architecture import BUILT_IN
from jaxlink.training.folder import Recipe, claimed
from jaxlink.training.initialisation import config_for_outputs, config_for_pages
from tests.making import PAPER, RELEASED, RULED, SMALL

TABLED = replace(RULED, tables=(Table((Cell(0, 0, 0), Cell(1, 0, 1), Cell(2, 1, 0)), 1),))


def test_a_new_model_sees_what_its_pages_have():
    assert config_for_pages(Config(), [SMALL]) == Config()
    ruled, tabled = (config_for_pages(Config(), [SMALL, page]) for page in (RULED, TABLED))
    assert ruled.graph.graphics and ruled.grouping.graph.graphics and "cell" in ruled.graph.rules
    assert tabled.differences(ruled) == ["model.roles"]


@pytest.mark.parametrize(("file", "settings"), [(None, ["graph.graphics=false", "model.roles=false"]), (PAPER, [])])
def test_unless_it_is_told_otherwise(file, settings):
    config = Config().updated(file, settings)
    assert config_for_pages(config, [TABLED]) == config


def test_a_trained_model_brings_its_parts_unless_others_are_named():
    start = Linker.load(RELEASED / "model")
    assert not config_for_outputs(Config(), BUILT_IN, start).model.inherit
    assert config_for_outputs(Config().updated(None, ["model.inherit=true"]), BUILT_IN, start).model.inherit


def test_a_run_on_an_earlier_generators_pages_goes_on_but_not_one_on_other_pages(tmp_path):
    def resume(**changed):
        with claimed(tmp_path, Recipe(config=Config(), seed=0, init=None, **changed), resume=True, overwrite=False):
            pass

    resume(data="old")
    resume(data="new", generator=2)
    with pytest.raises(JaxlinkError, match="cannot be resumed with another data;"):
        resume(data="other", generator=2)


def test_overwriting_a_run_leaves_a_model_that_it_only_linked_to(tmp_path):
    (tmp_path / "kept").mkdir()
    recipe, run = Recipe(config=Config(), seed=0, init=None, data=""), tmp_path / "run"
    with claimed(run, recipe, resume=False, overwrite=False):
        (run / "model").symlink_to(tmp_path / "kept")
    with claimed(run, recipe, resume=False, overwrite=True):
        assert (tmp_path / "kept").is_dir() and not (run / "model").is_symlink()
