import dataclasses
import io
import json
import os
import pickle
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from python_support import BIN, BOX, SAMPLES, command

import bow


def holds(value, printed):
    """Whether a result has every field that a command printed."""
    fields = json.loads(json.dumps(dataclasses.asdict(value)))
    return all(fields[name] == printed[name] for name in printed.keys() - {"seconds"})


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({"top": np.int64(3), "mirror": True, "metric": None}, ["--top", 3, "--mirror"]),
        ({"region": (10, 10, 250, 180), "no_verify": True}, ["--region", "10,10,250,180", "--no-verify"]),
        ({"features": {"colour": 2, "shape": 0.5}}, ["--features", "colour:2,shape:0.5"]),
        (
            {"features": ["texture"], "metric": "l1", "threads": 1},
            ["--features", "texture", "--metric", "l1"],
        ),
    ],
)
def test_search_answers_as_the_command_does(index, options, flags):
    (printed,) = command("bow-search", BOX, "--json", "--models", index.models, *flags)
    answer = index.search(BOX, **options)
    assert len(answer) > 0
    assert all(holds(*both) for both in zip(answer, printed["results"], strict=True))


def test_ids_and_labels(tmp_path, photos):
    index = bow.open(tmp_path / "models")
    assert index.get(7) is None
    index.add(photos / "other", labels={"shop": "south"})
    index.add(SAMPLES / "box_in_scene.png", id=7, labels={"shop": "north", "product": "a=b, c"})
    index.add(SAMPLES / "box_in_scene.png", id=7, labels={})
    assert index.get("7").labels == {"shop": "north", "product": "a=b, c"}
    (result,) = index.search(BOX, where={"shop": ["north", "east"]})
    assert (result.id, result.labels["shop"], result.match) == ("7", "north", True)
    assert index.classify(BOX, by="product").label == "a=b, c"
    assert index.remove_id(7).removed == 1
    unknown = index.classify(BOX, by="shop")
    assert (index.get(7), unknown.label, unknown.guess) == (None, None, "south")


def test_the_other_calls_answer_as_their_commands_do(index):
    shared = ["--json", "--models", index.models]
    assert holds(index.classify(BOX), *command("bow-classify", BOX, *shared))
    assert holds(index.evaluate(top=5), *command("bow-eval", "--top", 5, *shared))
    assert holds(index.info(), *command("bow-info", *shared))
    printed = command("bow-pairs", "--top", 2, *shared)
    assert all(holds(*both) for both in zip(index.pairs(top=2), printed, strict=True))
    assert [{"group": list(group)} for group in index.groups()] == command("bow-pairs", "--groups", *shared)


def test_training_gives_the_vocabulary_of_the_command(photos, tmp_path):
    report = bow.train(photos, models=tmp_path / "a", k=50, seed=3, max_features=300)
    command("bow-train", photos, "--models", tmp_path / "b", "--k", 50, "--seed", 3, "--max-features", 300)
    assert (report.photos, report.words) == (9, 50)
    assert (tmp_path / "a/vocabulary.bow").read_bytes() == (tmp_path / "b/vocabulary.bow").read_bytes()


def test_the_defaults_are_the_current_folder_and_its_models(photos, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(photos, tmp_path / "here"))
    bow.train(k=200)
    assert bow.open().add().added == 9
    assert bow.open().search(BOX).matches[0].path == os.path.realpath("box/box_in_scene.png")


def test_every_form_of_a_photo_gets_the_same_answer(index):
    file = SAMPLES / "graf1.png"
    image = Image.open(file)
    pixels = np.asarray(image)
    expected = [result.path for result in index.search(file).matches]
    assert len(expected) == 2
    assert index.search(file.read_bytes()).results == index.search(str(file)).results
    by_pixels = index.search(pixels)
    assert [result.path for result in by_pixels.matches] == expected
    reversed_twice = pixels[::-1, :, ::-1].copy()[::-1, :, ::-1]
    for form in (image, np.asfortranarray(pixels), reversed_twice, np.repeat(pixels, 2, axis=1)[:, ::2]):
        assert index.search(form).results == by_pixels.results


@pytest.mark.parametrize("mode", ["L", "LA", "P", "RGBA", "CMYK", "I;16", "I", "F", "YCbCr"])
def test_a_pillow_image_may_have_any_mode(index, mode):
    assert index.classify(Image.open(BOX).convert(mode)).label == "box"


def test_a_pillow_image_is_turned_upright_and_put_on_white():
    upright = Image.open(BOX)
    exif = Image.Exif()
    exif[0x0112] = 6
    file = io.BytesIO()
    upright.transpose(Image.Transpose.ROTATE_90).save(file, "PNG", exif=exif)
    np.testing.assert_array_equal(bow.sift(Image.open(file)).keypoints, bow.sift(upright).keypoints)
    clear = np.array(upright.convert("RGBA"))
    clear[:, :, 3] = 0
    assert len(bow.sift(clear).keypoints) == 0


def test_photos_in_memory_are_stored_and_outlast_new_training(photos, tmp_path):
    index = bow.open(tmp_path / "models")
    pixels = np.asarray(Image.open(SAMPLES / "box_in_scene.png"))
    (stored,) = index.add(pixels, name="box/1.png").stored
    np.testing.assert_array_equal(Image.open(stored), pixels)
    assert index.add(pixels, name="box/1.png").added == 0
    assert index.add(Image.open(SAMPLES / "home.jpg"), name="box/1.png").stored != [stored]
    assert index.add([(SAMPLES / "baboon.jpg").read_bytes(), photos / "graf"]).images == 5
    assert bow.train([pixels, photos / "graf"], models=index.models, k=100).photos == 3
    assert index.add().images == 5
    assert index.info().words == 100
    assert index.classify(BOX).label == "box"
    assert index.remove(stored).removed == 1
    assert index.classify(BOX).label is None


def test_an_open_index_sees_what_other_processes_commit(photos, tmp_path):
    index = bow.open(tmp_path)
    assert len(index) == 0
    index.add(photos / "graf")
    assert not index.search(BOX).matches
    command("bow-build-index", photos / "box", "--models", tmp_path)
    assert index.search(BOX)[0].match


def test_a_skipped_photo_is_logged_and_reported(tmp_path, caplog):
    (tmp_path / "cut.jpg").write_bytes((SAMPLES / "home.jpg").read_bytes()[:5000])
    report = bow.open(tmp_path / "models").add([BOX, tmp_path / "cut.jpg"])
    assert (report.added, report.skipped, list(report.reasons)) == (1, 1, [str(tmp_path / "cut.jpg")])
    assert "cut.jpg" in caplog.text


def test_any_file_name_comes_back_whole_and_stays_text_in_a_notebook(tmp_path):
    path = shutil.copy(BOX, tmp_path / os.fsdecode(b'<img onerror="x">\xff.png'))
    index = bow.open(tmp_path / "models")
    index.add(path)
    answer = index.search(path)
    assert Path(answer[0].path) == path
    page = answer._repr_html_()
    assert b"data:image/jpeg;base64," in page.encode()
    assert "<polygon" in page
    assert "<img" not in page


def test_threads_share_an_index(index, photos):
    queries = sorted(photos.glob("*/*"))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(index.search, queries)) == index.search_all(photos)


def test_an_index_and_its_answers_can_be_pickled(index):
    answer = index.search(BOX)
    assert pickle.loads(pickle.dumps(answer)) == answer == pickle.loads(pickle.dumps(index)).search(BOX)


@pytest.mark.parametrize(
    ("photo", "options", "error", "words"),
    [
        (BOX, {"tops": 3}, bow.UsageError, "no option 'tops'"),
        (BOX, {"top": -1}, ValueError, "^`top` takes"),
        (BOX, {"threads": 0}, ValueError, "^`threads` takes"),
        ("missing.jpg", {}, bow.PhotoError, "missing.jpg"),
        (f"{BOX}\0.txt", {}, ValueError, "is no path"),
        (SAMPLES, {}, ValueError, "search_all"),
        (b"junk", {}, bow.PhotoError, "<bytes>"),
        (np.zeros((9, 9)), {}, TypeError, "uint8, not float64"),
        (np.zeros((3, 9, 9), np.uint8), {}, ValueError, r"not \(3, 9, 9\)"),
        (np.zeros((0, 9), np.uint8), {}, ValueError, r"not \(0, 9\)"),
        (np.broadcast_to(np.uint8(0), (10**5, 10**5)), {}, bow.PhotoError, "at most"),
        (7, {}, TypeError, "not int"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_query_gets_a_clear_error(index, photo, options, error, words):
    with pytest.raises(error, match=words):
        index.search(photo, **options)


def test_no_error_names_a_flag_or_a_command(index, photos, tmp_path):
    blank = np.zeros((99, 99), np.uint8)
    for mistake in (
        lambda: bow.open(tmp_path).search(BOX),
        lambda: bow.open(photos).add(photos),
        lambda: bow.train(BOX, models=tmp_path, k=500_000),
        lambda: bow.train(BOX, models=tmp_path, min_items=3),
        lambda: index.search(blank, metric="cosine"),
        lambda: index.search(BOX, under=tmp_path),
        lambda: index.search(BOX, features="texture", metric="emd"),
        lambda: index.search(BOX, region=(1, 2, 3)),
        lambda: index.pairs(root=tmp_path),
        lambda: bow.distance([1], [2], "mahalanobis"),
    ):
        with pytest.raises(bow.Error) as caught:
            mistake()
        error = pickle.loads(pickle.dumps(caught.value))
        assert str(error) == "; ".join(filter(None, [error.cause, error.remedy]))
        assert "--" not in str(error) and "bow-" not in str(error)


def test_a_wrong_change_leaves_no_index(tmp_path):
    index = bow.open(tmp_path / "models")
    with pytest.raises(bow.UsageError, match="empty"):
        index.add(tmp_path.glob("*.jpg"))
    with pytest.raises(bow.UsageError, match="cannot name"):
        index.add(BOX.read_bytes(), name="../box.png")
    with pytest.raises(bow.PhotoError):
        index.add(b"junk")
    with pytest.raises(TypeError):
        index.remove(None)
    with pytest.raises(bow.NoIndexError):
        index.search(BOX)
    assert not list(tmp_path.iterdir())


def test_a_failed_add_leaves_no_photo_for_a_later_one(photos, tmp_path):
    index = bow.open(tmp_path)
    index.add(photos / "box")
    with pytest.raises(bow.PhotoError):
        index.add([BOX.read_bytes(), b"junk"])
    with pytest.raises(bow.UsageError):
        index.add(BOX.read_bytes(), threads=0)
    assert index.add().added == 0


def test_files_are_written_as_the_commands_write_them(index, photos, tmp_path):
    line = [BIN / "bow-pairs", "--models", index.models, "--root", photos / "graf"]
    assert (
        index.match_list(root=photos / "graf")
        == subprocess.check_output(line, text=True)
        == "graf1.png graf3.png\n"
    )
    assert index.export(tmp_path / "ours") == 9
    command("bow-info", "--json", "--models", index.models, "--export", tmp_path / "theirs")
    assert (tmp_path / "ours").read_bytes() == (tmp_path / "theirs").read_bytes()
    truth = tmp_path / "truth.json"
    truth.write_text('{"graf1.png": {"hard": ["graf3.png"], "junk": ["graf1.png"]}}')
    assert index.evaluate(truth=truth).hard == 100
    figures = index.evaluate(photos / "graf", html=tmp_path / "report.html")
    assert f"<b>{figures.mAP:.1f}</b>mAP" in (tmp_path / "report.html").read_text()


def test_a_table_of_bytes_is_not_guessed_to_be_a_photo():
    with pytest.raises(bow.UsageError, match="astype"):
        bow.distance(np.array([[1, 0, 0], [1, 4, 3]], "u1"), [[2, 0, 0]], "emd")


def test_under_takes_a_list_of_folders(index, photos):
    found = index.search(BOX, under=[photos / "graf", photos / "box"])
    assert {Path(result.path).parent.name for result in found} == {"graf", "box"}


def test_a_rebuild_keeps_removals_and_uploads(photos, tmp_path):
    index = bow.open(tmp_path)
    index.add([photos / "graf", (SAMPLES / "box_in_scene.png").read_bytes()])
    index.remove(photos / "graf/graf1.png")
    assert index.add(rebuild=True).added == 2
    assert index.info().excluded == [str(photos / "graf/graf1.png")]
    assert index.search(BOX)[0].match


def test_a_compact_index_stays_so_until_it_is_rebuilt(photos, tmp_path):
    command("bow-build-index", photos / "graf", "--compact", "--json", "--models", tmp_path)
    index = bow.open(tmp_path)
    index.add(SAMPLES / "box_in_scene.png")
    small = index.info()
    assert small.compact
    assert index.search(BOX)[0].match
    with pytest.raises(bow.UsageError, match="rebuild"):
        index.add(compact=False)
    index.add(compact=False, rebuild=True)
    assert not index.info().compact
    assert index.info().bytes > 2 * small.bytes


def test_duplicates_are_those_of_the_command_and_move_aside_and_back(tmp_path):
    (tmp_path / "photos/backup").mkdir(parents=True)
    for name in ("photos/a.png", "photos/backup/a.png"):
        (tmp_path / name).write_bytes(Path(BOX).read_bytes())
    index = bow.open(tmp_path / "models")
    index.add(tmp_path / "photos")
    (group,) = index.duplicates(protect=tmp_path / "photos/backup", html=tmp_path / "page.html")
    (printed,) = command(
        "bow-duplicates", "--json", "--protect", tmp_path / "photos/backup", "--models", index.models
    )
    assert (group.keep.path, group.others[0].relation) == (printed["keep"]["path"], "identical")
    assert "identical" in group._repr_html_()
    assert "identical" in (tmp_path / "page.html").read_text()
    assert (index.move_duplicates(tmp_path / "aside").moved, len(index)) == (1, 1)
    assert (index.undo_moves(tmp_path / "aside").moved, len(index)) == (1, 2)
