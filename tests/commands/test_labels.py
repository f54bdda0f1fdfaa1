"""Ids and labels: where they come from, what they outlast, and how they are reported."""

import csv
import io
import random
import shutil
import time

import pytest
from shell import SAMPLES


def labels(bow):
    found = bow.results(bow.paint("../query.jpg", 0), "--no-verify")
    return {
        name: (r.get("id"), r.get("labels", {})) for name, r in found.items() if "id" in r or "labels" in r
    }


@pytest.fixture
def shop(bow):
    for seed, name in enumerate(("a.jpg", "b; c.jpg", "sub/é.jpg", "sub/d.jpg")):
        bow.paint(f"photos/{name}", seed)
    bow.run("build-index", "photos")
    return bow


TABLE = [
    ["Path", "ID", "product", "note"],
    ["photos/a.jpg", "007", "tea", 'says "hi",\nthen'],
    ["b; c.jpg", "", "tea", ""],
    ["sub\\e\u0301.jpg", "x/y", "1,5", ""],
]
LABELS = {
    "photos/a.jpg": ("007", {"product": "tea", "note": 'says "hi",\nthen'}),
    "photos/b; c.jpg": (None, {"product": "tea"}),
    "photos/sub/é.jpg": ("x/y", {"product": "1,5"}),
}


def write_table(bow, table=TABLE, encoding="utf-8", above="", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(table)
    (bow.folder / "labels.csv").write_bytes((above + text.getvalue()).encode(encoding))
    return "labels.csv"


@pytest.mark.parametrize(
    "form",
    [
        {},
        {"encoding": "utf-8-sig", "delimiter": ";", "above": "sep=;\r\nStock, in May;;;\r\n;;;\r\n"},
        {"encoding": "utf-16", "delimiter": "\t"},
        {"quoting": csv.QUOTE_ALL, "lineterminator": "\r"},
    ],
)
def test_a_table_is_read_as_spreadsheets_save_it(shop, form):
    assert shop.json("build-index", "--labels", write_table(shop, **form))["labelled"] == 3
    assert labels(shop) == LABELS


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ([["a.jpg", "tea"]], "no row of headings"),
        ([["path", "id"], ["a.jpg", "1"], ["d.jpg", "1"]], "line 3: line 2 has the id 1 too"),
        ([["path", "id"], ["a.jpg", "1", "2"]], "line 2: it has more cells"),
        ([["path", "x"], ["none.jpg", "1"]], "no row of labels.csv names an indexed file"),
    ],
)
def test_a_bad_table_is_named_and_changes_nothing(shop, table, cause):
    assert cause in shop.run("build-index", "--labels", write_table(shop, table), status=1).stderr
    assert labels(shop) == {}


def test_a_row_for_no_file_or_for_several_is_skipped(shop):
    shop.paint("photos/other/d.jpg", 9)
    table = write_table(shop, [["file", "x"], ["d.jpg", "1"], ["gone.jpg", "2"], ["a.jpg", "3"]])
    said = shop.run("build-index", "--labels", table).stderr
    assert "d.jpg: line 2 of labels.csv names several" in said
    assert "gone.jpg: line 3 of labels.csv names no indexed file" in said
    assert labels(shop) == {"photos/a.jpg": (None, {"x": "3"})}


@pytest.mark.parametrize("seed", range(5))
def test_labels_follow_their_photos_through_any_history(bow, seed):
    chance = random.Random(seed)
    names = {f"photos/{number}.jpg": str(number) for number in range(5)}
    for name, number in names.items():
        bow.paint(name, int(number))
    table = write_table(
        bow, [["path", "id", "n"]] + [[name, number, number] for name, number in names.items()]
    )
    bow.run("build-index", "photos", "--labels", table)
    for step in range(10):
        first, second = chance.sample(sorted(names), 2)
        new = f"photos/{step}/new.jpg"
        (bow.folder / new).parent.mkdir()
        change = chance.choice(
            ["move", "swap", "edit", "copy", "rebuild", "remove", "hide", "lose", "succeed", "fail"]
        )
        if change == "move":
            (bow.folder / first).rename(bow.folder / new)
            names[new] = names.pop(first)
        elif change == "succeed":
            (bow.folder / first).rename(bow.folder / new)
            bow.paint(first, 300 + step)
            names[new] = names.pop(first)
        elif change == "fail":
            bow.run("build-index", "--remove", first, "nothing.jpg", status=1)
            (bow.folder / first).rename(bow.folder / new)
            names[new] = names.pop(first)
        elif change == "swap":
            for source, target in ((first, new), (second, first), (new, second)):
                (bow.folder / source).rename(bow.folder / target)
            names[first], names[second] = names[second], names[first]
        elif change == "edit":
            shutil.copy(bow.folder / first, bow.folder / new)
            bow.paint(first, 100 + step)
        elif change == "copy":
            shutil.copy(bow.folder / first, bow.folder / new)
        elif change == "remove":
            bow.run("build-index", "--remove-id", names[first])
            assert first not in labels(bow)
            bow.paint(first, 400 + step)
            bow.run("build-index", first)
        elif change == "hide":
            contents = (bow.folder / first).read_bytes()
            if sum(path.read_bytes() == contents for path in bow.folder.glob("photos/**/*.jpg")) == 1:
                (bow.folder / first).unlink()
                bow.run("build-index")
                bow.paint(first, 200 + step)
                (bow.folder / new).write_bytes(contents)
                names[new] = names.pop(first)
        elif change == "lose":
            shutil.rmtree(bow.folder / "models/index")
        bow.run("build-index", "photos", *["--rebuild"] * (change == "rebuild"))
        assert labels(bow) == {name: (number, {"n": number}) for name, number in names.items()}, (
            step,
            change,
        )


def test_labels_move_with_the_whole_collection(shop):
    shop.run("build-index", "--labels", write_table(shop))
    shop.folder = shop.folder.rename(shop.folder.with_name(shop.folder.name + "-moved"))
    assert labels(shop) == LABELS


def test_one_bad_file_does_not_cost_the_others_their_labels(shop):
    (shop.folder / "bad.jpg").write_text("no photo")
    assert shop.json("build-index", "photos/a.jpg", "bad.jpg", "--label", "k=v")["skipped"] == 1
    assert labels(shop) == {"photos/a.jpg": (None, {"k": "v"})}


def test_where_wants_one_value_of_every_key(shop):
    shop.run("build-index", "--labels", write_table(shop))
    shop.run("build-index", "photos/sub", "--label", "shelf=2")

    def found(*conditions):
        return set(shop.results("photos/a.jpg", *(f"--where={condition}" for condition in conditions)))

    assert found("product=tea") == {"photos/a.jpg", "photos/b; c.jpg"}
    assert found("product=tea", "product=1,5") == set(LABELS)
    assert found("product=tea", "product=1,5", "shelf=2") == found("id=x/y") == {"photos/sub/é.jpg"}
    assert found("product=") == found("colour=red") == set()
    assert "KEY=VALUE" in shop.error("search", "photos/a.jpg", "--where", "tea", status=2)


def test_csv_keeps_names_as_text_and_classifying_votes_by_a_label(indexed):
    indexed.run(
        "build-index",
        "box_in_scene.png",
        "--id",
        "@SUM(A1)",
        "--label",
        "x=1",
        "--label",
        "product=+biscuits",
    )
    query = shutil.copy(SAMPLES / "box.png", indexed.folder / '=cmd|"x",1.png').name
    rows = list(csv.DictReader(io.StringIO(indexed.run("search", query, "--csv").stdout)))
    assert len(rows) == 3
    assert (rows[0]["query"], rows[0]["id"], rows[0]["match"]) == ("'" + query, "'@SUM(A1)", "true")
    assert rows[0]["labels"] == "product=+biscuits | x=1"
    assert indexed.json("classify", query, "--by", "product")["label"] == "+biscuits"
    assert (
        "unknown (best guess: +biscuits)"
        in indexed.run("classify", SAMPLES / "messi5.jpg", "--by", "product").stdout
    )


@pytest.mark.parametrize("command", ["search", "classify"])
def test_json_and_csv_exclude_each_other(bow, command):
    assert "exclude each other" in bow.error(command, "a.jpg", "--csv", "--json", status=2)


def test_damaged_labels_are_named_and_never_overwritten(shop):
    shop.run("build-index", "--labels", write_table(shop))
    file = shop.folder / "models/labels.bow"
    file.write_bytes(damaged := file.read_bytes()[:-1] + b"?")
    for command in (("search", "photos/a.jpg"), ("build-index",), ("info", "--check")):
        assert "labels.bow is damaged" in shop.run(*command, status=1).stderr
    assert file.read_bytes() == damaged


def test_reports_tell_nothing_above_the_indexed_folder(shop):
    shutil.copy(shop.folder / "photos/a.jpg", shop.folder / "photos/sub/copy.jpg")
    shop.run("build-index")
    for command in (("search", shop.folder / "photos/a.jpg"), ("duplicates",), ("eval",)):
        shop.run(*command, "--html", "page.html")
        page = (shop.folder / "page.html").read_text()
        assert shop.folder.name not in page
        assert command == ("eval",) or "photos/sub" in page


def test_watch_follows_the_folders_until_it_is_stopped(shop):
    with shop.start("build-index", "--watch") as process:
        try:
            assert "unchanged" in process.stderr.readline()
            assert "Watching" in process.stderr.readline()
            shop.paint("photos/new/e.jpg", 9)
            (shop.folder / "photos/a.jpg").unlink()
            deadline = time.monotonic() + 60
            while {"photos/a.jpg", "photos/new/e.jpg"} & set(shop.results("photos/sub/d.jpg")) != {
                "photos/new/e.jpg"
            }:
                assert time.monotonic() < deadline
        finally:
            process.terminate()
            process.communicate()  # It may still be writing its summary.
    assert process.returncode == 0


def test_a_table_names_the_file_that_it_leaves_without_an_id(shop):
    shop.run("build-index", "--labels", write_table(shop, [["path", "id"], ["a.jpg", "1"], ["d.jpg", "2"]]))
    swap = write_table(shop, [["path", "id"], ["a.jpg", "2"], ["d.jpg", "1"]])
    assert "without one" not in shop.run("build-index", "--labels", swap).stderr
    move = write_table(shop, [["path", "id"], ["b; c.jpg", "1"]])
    assert "d.jpg stays in the index without one" in shop.run("build-index", "--labels", move).stderr
