"""A checkpoint is called damaged, and the user told to delete it, only if it is."""

import errno
import os

import numpy as np
import pytest

from jaxlink import JaxlinkError
from jaxlink.training.checkpoints import Checkpoints

ARRAYS = {"weights": np.random.default_rng(0).random(2**16, np.float32)}


@pytest.fixture
def saved(tmp_path):
    checkpoints = Checkpoints(tmp_path)
    checkpoints.save(ARRAYS, [{"epoch": 1}])
    return checkpoints


@pytest.mark.parametrize("harm", [os.unlink, lambda file: os.truncate(file, 10)], ids=["missing", "cut"])
def test_a_damaged_checkpoint_is_named(saved, harm):
    harm(saved.folder / "1/arrays/manifest.ocdbt")
    with pytest.raises(JaxlinkError, match="is damaged"):
        saved.latest(ARRAYS)


@pytest.mark.parametrize("code", [errno.EACCES, errno.ENOSPC])
def test_a_fault_of_the_folder_is_not_damage(tmp_path, monkeypatch, code):
    def refuse(*_, **__):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr("pathlib.Path.mkdir", refuse)
    with pytest.raises(JaxlinkError, match=f"cannot be opened: {os.strerror(code)}$"):
        Checkpoints(tmp_path).latest(ARRAYS)


def test_arrays_that_the_system_will_not_open_are_not_damaged(saved):
    """A link to itself, since a missing permission would not stop root."""
    file = max((file for file in saved.folder.rglob("d/*")), key=os.path.getsize)
    file.unlink()
    file.symlink_to(file)
    with pytest.raises(JaxlinkError, match=f"cannot be opened: {os.strerror(errno.ELOOP)}$"):
        saved.latest(ARRAYS)


def test_a_checkpoint_that_finds_no_room_leaves_the_last_one(saved):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2**17, limits[1]))
    try:
        with pytest.raises(JaxlinkError, match=f"cannot be written: {os.strerror(errno.EFBIG)}$"):
            saved.save(ARRAYS, [{"epoch": 1}, {"epoch": 2}])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert saved.latest(ARRAYS)[1] == [{"epoch": 1}]
