"""The examples of the manual, run as they stand in a folder that has the files they name."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from python_support import BIN, BOX, SAMPLES

import bow

ROOT = Path(__file__).parents[2]
PAGES = {page.name: page.read_text() for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}
COMMAND = re.compile(r"^    (bow[- ](?!serve).*)", re.MULTILINE)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for album in ("photos", "images", "queries", "test", "new/place", "old/place"):
        (tmp_path / album).mkdir(parents=True)
        Image.open(SAMPLES / "graf1.png").reduce(4).save(tmp_path / album / "graf.jpg")
    shutil.copy(SAMPLES / "box_in_scene.png", tmp_path / "photos")
    for name in ("query", "print", "shelf", "sunset", "snapshot", "a", "still", "woodcut"):
        Image.open(BOX).save(tmp_path / f"{name}.jpg")
    Image.open(BOX).save(tmp_path / "book.pdf")
    for name in ("a", "b"):
        (tmp_path / f"{name}.csv").write_text("1,2,3\n")
    (tmp_path / "truth.json").write_text('{"graf.jpg": {"easy": ["images/graf.jpg"]}}')
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("page", sorted(name for name, text in PAGES.items() if COMMAND.search(text)))
def test_every_command_runs(folder, page):
    environment = os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}"}
    for line in ["bow-build-index", *COMMAND.findall(PAGES[page])]:
        done = subprocess.run(line, shell=True, env=environment, capture_output=True, text=True, check=False)
        assert done.returncode == 0, f"{line}: {done.stderr}"


def test_every_python_example_runs(folder, capsys):
    names = {
        "photo": "query.jpg",
        "image": Image.open(BOX),
        "points": np.random.default_rng(0).random((2000, 8)),
        "a": [1, 2],
        "b": [2, 4],
        "covariance": np.eye(2),
    }
    for example in re.findall(r"```python\n(.*?)```", PAGES["python.md"], re.DOTALL):
        exec(example, names)
    assert "box_in_scene.png" in capsys.readouterr().out
    assert isinstance(names["index"], bow.Index)


def test_every_link_leads_to_a_file_and_a_heading():
    for name, text in PAGES.items():
        page = ROOT / name if name == "README.md" else ROOT / "docs" / name
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
            target = page.parent / file if file else page
            assert target.exists(), f"{name}: {file}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
                assert anchor in [heading.lower().replace(" ", "-") for heading in headings], (
                    f"{name}: {anchor}"
                )
