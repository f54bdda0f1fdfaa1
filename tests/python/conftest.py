import shutil

import pytest
from python_support import CLASSES, SAMPLES, write_crops

import bow


@pytest.fixture(scope="session")
def photos(tmp_path_factory):
    root = tmp_path_factory.mktemp("photos")
    for label, names in CLASSES.items():
        (root / label).mkdir()
        for name in names:
            shutil.copy(SAMPLES / name, root / label)
    return root


@pytest.fixture(scope="session")
def index(photos, tmp_path_factory):
    """An index of `photos`, which no test changes."""
    index = bow.open(tmp_path_factory.mktemp("models"))
    index.add(photos)
    return index


@pytest.fixture(scope="session")
def crops(tmp_path_factory):
    return write_crops(tmp_path_factory.mktemp("crops") / "photos", 300)
