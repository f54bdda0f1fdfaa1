"""The commands as they are typed, and what they say to bad input."""

import json
import os
import pty
import shutil

import pytest
from PIL import Image
from shell import SAMPLES, without_privilege

COMMANDS = ["train", "build-index", "search", "eval", "classify", "pairs", "duplicates", "info"]


def test_three_commands_find_the_same_object(bow):
    for name in ("box_in_scene.png", "graf1.png", "home.jpg", "leuvenA.jpg"):
        shutil.copy(SAMPLES / name, bow.folder)
    shutil.copy(SAMPLES / "leuvenB.jpg", bow.folder / "query.jpg")
    assert "1000 words" in bow.run("train", "--k", "1000").stderr
    built = bow.run("build-index")
    assert built.stdout == ""
    assert built.stderr.startswith("5 added")
    rows = bow.run("search", "query.jpg").stdout.splitlines()[2:]
    assert [row.split()[-1] for row in rows[:2]] == ["query.jpg", "leuvenA.jpg"]
    info = bow.json("info", "--check")
    assert (info["images"], info["words"], info["format"]) == (5, 1000, 2)


def test_the_folders_of_training_are_remembered(bow):
    bow.paint("photos/a.jpg", 1)
    bow.paint("stray.jpg", 2)
    bow.run("train", "photos", "--k", "8", "--models", "m")
    bow.run("build-index", "--models", "m", "--threads", "1")
    assert list(bow.results("stray.jpg", "--models", "m")) == ["photos/a.jpg"]


@pytest.mark.parametrize("command", COMMANDS)
def test_help_ends_with_examples_and_wrong_usage_exits_with_2(bow, command):
    assert f"bow-{command}" in bow.run(command, "--help").stdout.split("Examples:")[1]
    assert "--help" in bow.error(command, "--no-such-option", status=2)


@pytest.mark.parametrize(
    "line",
    [
        ["train", "--k", "0"],
        ["train", "--k", "many"],
        ["train", "--method", "magic"],
        ["build-index", "--threads", "0"],
        ["build-index", "--remove"],
        ["build-index", "--remove", ""],
        ["build-index", "--models", ""],
        ["search"],
        ["search", "a.jpg", "--html=", "notes.txt"],
        ["search", "a.jpg", "--under", ""],
        ["info", "photos"],
    ],
    ids=" ".join,
)
def test_a_bad_value_is_wrong_usage(bow, line):
    bow.error(*line, status=2)
    assert not list(bow.folder.iterdir())


def test_an_empty_or_missing_folder_is_one_line_and_leaves_nothing(bow):
    for command in ("train", "build-index"):
        assert "name a folder that holds some" in bow.error(command)
        assert "nowhere: No such file" in bow.error(command, "nowhere")
    assert "run bow-build-index" in bow.error("search", SAMPLES / "box.png")
    assert "run bow-build-index" in bow.error("info")
    assert "no index" in bow.error("build-index", "--remove", ".")
    assert not list(bow.folder.iterdir())


def test_a_query_that_cannot_be_used_gets_cause_and_remedy(indexed):
    (indexed.folder / "text.jpg").write_text("no photo")
    Image.new("L", (200, 200), 255).save(indexed.folder / "blank.png")
    for query, cause in [
        ("none.jpg", "No such file"),
        ("text.jpg", "not a JPEG"),
        ("blank.png", "no features"),
    ]:
        line = indexed.error("search", query, "--metric", "cosine")
        assert query in line and cause in line and "; " in line


def test_failed_commands_leave_the_models_as_they_were(indexed):
    before = indexed.models()
    assert "lower --k" in indexed.error("train", "--k", "500000")
    indexed.error("build-index", "home.jpg", "typo.jpg")
    indexed.error("build-index", "--remove", "home.jpg", "typo.jpg")
    assert indexed.models() == before


def test_a_folder_of_photos_or_a_file_is_refused_as_models(bow):
    bow.paint("album/a.jpg", 1)
    for command in ("train", "build-index", "info"):
        assert "a folder of its own" in bow.error(command, "--models", "album")
    assert "is a file" in bow.error("build-index", "--models", "album/a.jpg")
    assert os.listdir(bow.folder / "album") == ["a.jpg"]


def test_read_only_models_answer_and_refuse_a_build(indexed):
    for path in [indexed.folder / "models", *(indexed.folder / "models").rglob("*")]:
        path.chmod(0o555)
    indexed.run("search", "home.jpg", through=without_privilege())
    assert "check the permissions" in indexed.error("build-index", through=without_privilege())


def test_results_that_cannot_be_written_are_a_failure(indexed):
    with open("/dev/full", "w") as full:
        assert "cannot write" in indexed.error("search", "home.jpg", stdout=full)


def test_only_a_terminal_gets_a_progress_bar(bow):
    for i in range(40):
        bow.paint(f"{i}.jpg", i, (640, 480))
    ours, theirs = pty.openpty()
    bow.run("build-index", "--threads", "1", stderr=theirs)
    assert b"/s " in os.read(ours, 1 << 16)
    os.close(ours)
    os.close(theirs)
    assert "\r" not in bow.run("build-index", "--models", "other").stderr


ODD_NAMES = [
    "[a,b]",
    "-dash.jpg",
    "bracket.jpg[1]",
    "new\nline.jpg",
    "esc\x1b[31m.jpg",
    'it\'s "quoted", too.jpg',
    "<b>bold<b>&amp;.jpg",
    "{0} %s.jpg",
    "back\\u0000slash.jpg",
    "照片 北京.jpg",
    os.fsdecode(b"latin1-caf\xe9.jpg"),
]


def test_odd_names_survive_every_output(bow):
    for name in ODD_NAMES:
        bow.paint(name, 1, (192, 144))
    bow.run("build-index", "--", *ODD_NAMES)
    assert set(bow.results("[a,b]")) == set(ODD_NAMES)
    answers = bow.run("search", "--json", "--", *ODD_NAMES).stdout.splitlines()
    assert [json.loads(line)["query"] for line in answers] == ODD_NAMES
    labels = bow.run("classify", "--json", "--", *ODD_NAMES).stdout.splitlines()
    assert [json.loads(line)["query"] for line in labels] == ODD_NAMES
    pairs = [json.loads(line) for line in bow.run("pairs", "--json").stdout.splitlines()]
    assert {os.path.basename(pair[end]) for pair in pairs for end in "ab"} == set(ODD_NAMES)

    table = bow.run("search", "./-dash.jpg", "--top", "20", "--html", "[page]").stdout
    assert len(table.splitlines()) == 2 + len(ODD_NAMES)
    assert "\x1b" not in table and "caf\\xe9.jpg" in table.lower()
    page = (bow.folder / "[page]").read_text(encoding="utf-8")
    assert "<b>bold" not in page and "&lt;b&gt;bold" in page

    assert bow.json("build-index", *(f"--remove={name}" for name in ODD_NAMES))["removed"] == len(ODD_NAMES)


def test_odd_names_stay_on_one_line_of_a_message(bow):
    folder = os.fsdecode(b"caf\xe9\n")
    bow.paint(f"{folder}/good.jpg", 1)
    for name in ODD_NAMES:
        (bow.folder / folder / f"{name}.jpg").write_text("no photo")
    assert len(bow.run("build-index", folder).stderr.splitlines()) == len(ODD_NAMES) + 1
    assert bow.json("info")["folders"] == [str(bow.folder / folder)]
    assert "caf\\xe9" in bow.run("info").stdout.lower()
    bow.error("search", f"{folder}/none.jpg")


def test_options_of_the_other_method_are_refused(indexed):
    assert "--method rpforest" in indexed.error("train", "--trees", "3", status=2)
    assert "is for k-means" in indexed.error("train", "--method", "rpforest", "--k", "9", status=2)


def test_no_output_overwrites_a_photo_or_the_index(indexed):
    before = indexed.models()
    for name in ("home.jpg", "models/index/manifest.bow"):
        assert "overwritten" in indexed.error("search", "graf1.png", "--html", name, status=2)
    assert indexed.models() == before


def test_under_may_be_given_several_times(indexed):
    found = indexed.results("home.jpg", "--under", "graf1.png", "--under", "box_in_scene.png")
    assert set(found) == {"graf1.png", "box_in_scene.png"}


def test_a_subfolder_is_told_of_the_index_above_it(indexed):
    assert f"--models {indexed.folder}/models" in indexed.error("info", "--models", "album/models")


def test_a_result_whose_file_has_gone_says_so(indexed):
    (indexed.folder / "graf1.png").unlink()
    assert "graf1.png  (moved" in indexed.run("search", SAMPLES / "graf3.png").stdout


def test_an_evaluation_fails_for_a_named_query_that_cannot_be_used(indexed):
    (indexed.folder / "text.jpg").write_text("no photo")
    assert indexed.json("eval", "home.jpg", "text.jpg", status=1)["queries"] == 2


def test_the_results_page_is_bounded(indexed):
    photo = indexed.paint("queries/0.jpg", 0, (48, 36))
    for i in range(1, 251):
        os.link(photo, photo.with_name(f"{i}.jpg"))
    line = ["queries", "--top", "1", "--features", "colour", "--under", "home.jpg", "--html", "page.html"]
    assert "shows the first 250 queries" in indexed.run("search", *line).stderr
    assert (indexed.folder / "page.html").read_text().count("<h2>") == 250
