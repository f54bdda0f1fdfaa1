import shutil

import pytest
from shell import SAMPLES, Shell


@pytest.fixture
def bow(tmp_path):
    """The commands, run in an empty folder."""
    return Shell(tmp_path.resolve())


@pytest.fixture
def indexed(bow):
    """The commands, run in a folder of three real photos that are indexed."""
    for name in ("box_in_scene.png", "graf1.png", "home.jpg"):
        shutil.copy(SAMPLES / name, bow.folder)
    bow.run("build-index")
    return bow
