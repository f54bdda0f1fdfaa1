"""The learned embedding, with a tiny model whose output NumPy can work out."""

import os
import shutil
import signal
import subprocess
import sys

import numpy as np
import pytest
from media import document, film, scene, shots
from PIL import Image, ImageFilter
from shell import BIN, SAMPLES, with_fault
from tiny_model import expected_embedding, tiny_model


@pytest.fixture
def model(tmp_path_factory):
    return tiny_model(tmp_path_factory.mktemp("model") / "tiny.onnx")


def patchwork(bow, name, seed):
    colours = np.random.default_rng(seed).integers(0, 256, (4, 4, 3), np.uint8)
    Image.fromarray(colours).resize((128, 128), Image.Resampling.BILINEAR).save(bow.folder / name)
    return name


def distances(bow, query, metric="cosine"):
    found = bow.results(query, "--features", "embedding", "--metric", metric)
    return {name: result["distance"] for name, result in found.items()}


@pytest.mark.parametrize(
    ("form", "options", "preparation", "tolerance"),
    [
        ({}, [], {}, 0.01),
        (
            {"channels_last": True},
            ["--embedding-mean", "0.5", "--embedding-std", "1,0.5,0.1"],
            {"mean": 0.5, "deviation": (1, 0.5, 0.1)},
            0.01,
        ),
        ({"side": "any"}, ["--embedding-size", "64"], {"cells": 8}, 0.01),
        ({"cells": 32}, [], {"cells": 32}, 0.15),  # its 3,072 numbers are folded into 512
    ],
)
def test_distances_are_those_of_the_model(bow, model, form, options, preparation, tolerance):
    names = [patchwork(bow, f"{seed}.png", seed) for seed in range(6)]
    bow.run("build-index", "--embedding", tiny_model(model, **form), *options)
    vectors = {name: expected_embedding(bow.folder / name, **preparation) for name in names}
    query = vectors["0.png"]
    assert distances(bow, "0.png") == pytest.approx(
        {n: 1 - query @ v for n, v in vectors.items()}, abs=tolerance
    )
    lengths = {name: np.linalg.norm(query - vector) for name, vector in vectors.items()}
    assert distances(bow, "0.png", "l2") == pytest.approx(lengths, abs=tolerance)
    alone = bow.run("distance", "0.png", "1.png", "--features", "embedding", "--metric", "l2").stdout
    assert float(alone) == pytest.approx(lengths["1.png"], abs=tolerance)


def test_a_later_embedding_gives_what_one_from_the_start_does_in_512_bytes(bow, model):
    tiny_model(model, cells=32)
    for seed in range(20):
        bow.paint(f"{seed}.jpg", seed)
    document(bow.folder / "book.pdf", [scene(1), scene(2)])
    film(bow.folder / "film.mp4", shots((3, 4)))
    bow.run("build-index")
    before = bow.json("info")
    words = bow.results("3.jpg")
    report = bow.json("build-index", "--embedding", model)
    assert (report["added"], report["refreshed"], report["embedded"]) == (0, 0, 22)
    after = bow.json("info")
    assert after["embedding"] == str(model)
    assert after["bytes"] - before["bytes"] < 512 * after["items"] + 1000
    assert bow.results("3.jpg", "--no-embedding") == words
    assert bow.json("build-index")["embedded"] == 0

    search = ("3.jpg", "--features", "embedding", "--top", "100")
    later = bow.json("search", *search)
    assert {result.get("page") for result in later["results"]} == {None, 1, 2}
    assert bow.json("build-index", "--rebuild")["embedded"] == 0
    assert bow.json("search", *search) == later

    bow.run("build-index", "--embedding", "none")
    assert bow.json("info")["bytes"] < before["bytes"] + 1000
    assert "no embedding" in bow.error("search", *search, status=2)


def test_a_file_that_crashes_its_decoder_does_not_hold_up_a_later_embedding(bow, model):
    bow.paint("a.jpg", 1)
    bow.paint("bad.jpg", 2, (102, 72))
    bow.run("build-index")
    crashing = with_fault(crash_width=102)
    bow.run("build-index", "--embedding", model, through=crashing, status=-signal.SIGSEGV)
    assert "no embedding could be made for 1 file" in bow.run("build-index", through=crashing).stderr
    assert bow.json("build-index")["embedded"] == 1  # the decoder has been mended


def test_embeddings_outlast_merges_renames_and_an_absent_folder(bow, model):
    bow.paint("away/a.jpg", 99)
    bow.run("build-index", "away")
    (bow.folder / "away").rename(bow.folder / ".away")
    (bow.folder / "here").mkdir()
    patchwork(bow, "here/0.png", 0)
    assert (
        "no embedding could be made for 1 file" in bow.run("build-index", "here", "--embedding", model).stderr
    )
    assert list(distances(bow, "here/0.png")) == ["here/0.png"]
    assert "away/a.jpg" in bow.results("here/0.png", "--features", "embedding,colour")
    for seed in range(1, 10):
        bow.run("build-index", patchwork(bow, f"here/{seed}.png", seed))
    (bow.folder / "here/1.png").rename(bow.folder / "here/one.png")
    (bow.folder / ".away").rename(bow.folder / "away")
    assert bow.json("build-index")["embedded"] == 1
    assert bow.json("info")["segments"] < 8
    assert len(distances(bow, "here/0.png")) == 11


def test_the_default_search_ranks_by_it_too_but_only_geometry_makes_a_match(bow, model, tmp_path_factory):
    for seed in range(30):
        bow.paint(f"{seed}.jpg", seed)
    shutil.copy(SAMPLES / "box_in_scene.png", bow.folder)
    box = Image.open(SAMPLES / "box.png")
    box.filter(ImageFilter.GaussianBlur(30)).save(bow.folder / "blur.png")
    bow.run("build-index", "--embedding", model)
    (first, match), (second, alike) = list(bow.results(SAMPLES / "box.png", "--no-colour").items())[:2]
    assert (first, match["match"], second, alike["match"]) == ("box_in_scene.png", True, "blur.png", False)
    assert list(bow.results(SAMPLES / "box.png", "--no-colour", "--no-embedding"))[1] != "blur.png"
    assert next(iter(bow.results(SAMPLES / "box.png", "--features", "embedding"))) == "blur.png"


def test_another_model_is_refused_and_a_moved_one_is_followed(bow, model):
    bow.paint("a.jpg", 1)
    bow.run("build-index", "--embedding", model, "--embedding-mean", "0")
    other = tiny_model(model.with_name("other.onnx"), cells=2)
    before = bow.models()
    assert "another model" in bow.error("build-index", "--embedding", other, status=2)
    assert "another model" in bow.error(
        "build-index", "--embedding", model, "--embedding-mean", "1", status=2
    )
    moved = model.rename(model.with_name("moved.onnx"))
    shutil.copy(other, model)
    assert "is not the model that the index holds" in bow.error("search", "a.jpg")
    assert bow.models() == before
    assert bow.results("a.jpg", "--no-embedding")["a.jpg"]["match"]
    assert bow.json("build-index", "--embedding", moved)["embedded"] == 0
    assert distances(bow, "a.jpg") == {"a.jpg": pytest.approx(0, abs=1e-5)}
    bow.run("build-index", "--embedding", other, "--rebuild")
    assert distances(bow, "a.jpg") == {"a.jpg": pytest.approx(0, abs=1e-5)}


def test_what_is_missing_or_broken_is_named_with_its_remedy(bow, model):
    bow.paint("a.jpg", 1)
    cache = os.environ | {"XDG_CACHE_HOME": str(model.parent)}
    assert "run bow-fetch-embedding dinov2-small" in bow.error(
        "build-index", "--embedding", "dinov2-small", env=cache
    )
    without = os.environ | {"BOW_ONNXRUNTIME": "/nowhere"}
    assert "run bow-fetch-embedding" in bow.error("build-index", "--embedding", model, env=without)
    model.write_bytes(model.read_bytes()[:60])
    assert f"cannot use the model {model}" in bow.error("build-index", "--embedding", model)
    assert not (bow.folder / "models").exists()

    (model.parent / "model.safetensors").write_bytes(b"other weights")
    fetch = [sys.executable, BIN / "bow-fetch-embedding", "dinov2-small", "--from", model.parent]
    done = subprocess.run(fetch, env=cache, capture_output=True, text=True, check=False)
    assert (done.returncode, "another SHA-256" in done.stderr) == (1, True)
    assert not (model.parent / "bow/dinov2-small.onnx").exists()


def test_the_fetched_runtime_is_found_and_leaves_no_trace(bow, model, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    environment = {"HOME": str(home)}
    subprocess.run([sys.executable, BIN / "bow-fetch-embedding"], env=environment, check=True)
    bow.paint("a.jpg", 1)
    bow.run("build-index", "--embedding", model, env=environment)
    # With its telemetry on, the runtime would store an id of the device here.
    assert [path.name for path in home.rglob("*") if path.is_file()] == ["libonnxruntime.so"]
