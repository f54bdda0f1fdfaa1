"""Collections that released versions wrote. If a change breaks these tests, it needs a new format number."""

import json
import shutil
from pathlib import Path

import pytest
import tiny_model  # noqa: F401, since it says where ONNX Runtime lies
from media import scene
from shell import with_mounts

DATA = Path(__file__).parents[1] / "data"
each_format = pytest.mark.parametrize("number", [1, 2])


@each_format
def test_an_index_answers_from_a_read_only_disk(bow, number):
    shutil.copytree(DATA / f"format-{number}", bow.folder, dirs_exist_ok=True)
    read_only = with_mounts("mount --bind models models; mount -o remount,bind,ro models")
    best = bow.json("search", bow.altered("2.jpg"), through=read_only)["results"][0]
    assert best["match"] and best["path"] == str(bow.folder / "2.jpg")


def verdicts(results):
    """What each result claims. Its figures change as the search improves."""
    return {r["path"]: (r["match"], r["outline"] is None, r["width"], r["height"]) for r in results}


@each_format
def test_a_lived_in_index_opens_whole(bow, number):
    """tests/data/make-lived-in tells its history. Its photos are offline, apart from the upload."""
    shutil.copytree(DATA / f"format-{number}-lived-in", bow.folder / "models")
    query = bow.folder / "models/query"
    expected = json.loads((bow.folder / "models/answer.json").read_text())["results"]
    for result in expected:
        result["path"] = result["path"].replace("/mnt/new/models", str(bow.folder / "models"))
    assert expected[0]["match"] and expected[0]["path"] == "/mnt/new/photos/usb/4.jpg"
    for format_now in (number, 2):
        info = bow.json("info", "--check")
        assert (info["format"], info["images"], info["words"]) == (format_now, 6, 32)
        assert info["excluded"] == ["/mnt/new/photos/private"]
        results = bow.json("search", query)["results"]
        assert results[0]["path"] == expected[0]["path"] and verdicts(results) == verdicts(expected)
        assert "the old index keeps answering" in bow.run("build-index").stderr


def test_every_kind_of_stored_thing_is_read(bow):
    """tests/data/make-every-kind tells what it holds."""
    shutil.copytree(DATA / "format-2-every-kind", bow.folder, dirs_exist_ok=True)
    at_home = with_mounts("mount --bind . /mnt; cd /mnt")

    def best(seed, *options):
        scene(seed).save(bow.folder / "query.png")
        return bow.json("search", "query.png", *options, through=at_home)["results"][0]

    assert bow.json("info", "--check", through=at_home)["images"] == 4
    photo, frame, page, tile = map(best, (1, 3, 5, 6))
    assert all(result["match"] for result in (photo, frame, page, tile))
    assert (photo["path"], photo["id"]) == ("/mnt/photos/photo.jpg", "sku-1")
    assert photo["labels"] == {"product": "tea"}
    assert (frame["path"], frame["start"], frame["end"]) == ("/mnt/photos/film.mp4", 1, 2)
    assert (page["path"], page["page"]) == ("/mnt/photos/book.pdf", 2)
    assert tile["outline"][0] == pytest.approx([2500, 0], abs=5)
    alike = best(1, "--features", "embedding", "--metric", "cosine")
    assert (alike["path"], alike["distance"]) == (photo["path"], pytest.approx(0, abs=0.01))
    bow.run("duplicates", "--undo", "aside", through=at_home)
    assert (bow.folder / "photos/twin.jpg").read_bytes() == (bow.folder / "photos/photo.jpg").read_bytes()
