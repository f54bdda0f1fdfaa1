"""PDF, TIFF of several pages, camera RAW, and choosing among the kinds."""

import csv
import io
import json
import os
import re
import subprocess
import zlib

import pytest
from media import dng, document, film, one_page_pdf, pdf, scene, shots
from PIL import Image, ImageOps


def best(bow, picture, *options):
    query = bow.folder.with_name(bow.folder.name + "-query.png")
    picture.save(query)
    return bow.json("search", query, *options)["results"][0]


@pytest.mark.parametrize("name", ["book.pdf", "book.tif"])
def test_every_page_is_a_result_in_the_pixels_of_its_scan(bow, name):
    pages = [scene(seed, (600 + 200 * seed, 900)) for seed in range(4)]
    document(bow.folder / name, pages, resolution=200)
    bow.run("build-index")
    assert bow.json("info")["items"] == 4
    for number, page in enumerate(pages, 1):
        result = best(bow, page.crop((100, 200, 500, 600)))
        assert (result["page"], result["width"], result["height"]) == (number, *page.size)
        assert result["outline"][2] == pytest.approx([500, 600], abs=4)


def test_a_drawn_page_is_turned_and_cropped_as_poppler_shows_it(bow):
    picture = scene(1, (400, 300))
    image = (
        b"/Subtype/Image/Width 400/Height 300/ColorSpace/DeviceRGB/BitsPerComponent 8",
        picture.tobytes(),
    )
    page = b"/Rotate 90/CropBox[0 0 432 360]/Resources<</XObject<</I 5 0 R>>>>"
    one_page_pdf(bow.folder / "a.pdf", b"192 0 0 144 48 72 cm /I Do", page, image)
    bow.run("build-index")
    result = best(bow, picture)
    assert (result["page"], result["width"], result["height"]) == (1, 750, 900)  # at 150 dots an inch
    assert [*result["outline"][0], *result["outline"][2]] == pytest.approx([450, 100, 150, 500], abs=4)


@pytest.mark.parametrize(
    ("mode", "entries"), [("RGB", b"/DeviceRGB"), ("L", b"/DeviceGray"), ("L", b"/DeviceGray/Decode[1 0]")]
)
def test_a_scan_that_is_decoded_reduced_keeps_its_colours(bow, mode, entries):
    picture, jpeg = scene(1).convert(mode).resize((2400, 1800)), io.BytesIO()
    picture.save(jpeg, "JPEG")
    image = b"/Subtype/Image/Width 2400/Height 1800/BitsPerComponent 8/Filter/DCTDecode/ColorSpace" + entries
    page = b"/CropBox[0 0 400 300]/Resources<</XObject<</I 5 0 R>>>>"
    one_page_pdf(bow.folder / "a.pdf", b"400 0 0 300 0 0 cm /I Do", page, (image, jpeg.getvalue()))
    bow.run("build-index")
    shown = ImageOps.invert(picture) if b"Decode" in entries else picture
    result = best(bow, shown)
    assert (result["match"], result["width"], "negative" in result) == (True, 2400, False)
    red, green, blue = shown.convert("RGB").split()
    others = Image.merge("RGB", (blue, green, red)) if mode == "RGB" else ImageOps.invert(shown)
    near, far = (best(bow, p, "--features", "colour", "--metric", "l1")["distance"] for p in (shown, others))
    assert near < far / 2


def test_reports_say_where_a_small_match_lies_and_enlarge_it(bow):
    page, picture = Image.new("RGB", (1000, 1200), "white"), scene(1, (240, 180))
    page.paste(picture, (600, 300))
    document(bow.folder / "book.pdf", [scene(2), page], resolution=200)
    bow.run("build-index")
    picture.save(bow.folder / "query.png")
    table = bow.run("search", "query.png", "--csv", "--html", "report.html").stdout
    found, other = csv.DictReader(table.splitlines())
    assert [int(found[column]) for column in "xywh"] == pytest.approx([600, 300, 240, 180], abs=3)
    assert other["x"] == ""
    views = re.findall(r'viewBox="([^"]*)"', (bow.folder / "report.html").read_text())
    assert views[1] == "0 0 1000 1200"
    assert list(map(int, views[2].split())) == pytest.approx([540, 240, 360, 300], abs=5)


def test_a_document_as_the_query_means_its_pages(bow, tmp_path_factory):
    for seed in range(3):
        scene(seed).save(bow.folder / f"{seed}.jpg")
    book = document(tmp_path_factory.mktemp("query") / "book.pdf", [scene(2), scene(9), scene(0)])
    bow.run("build-index")

    def matches(answer):
        return sorted(
            (os.path.basename(r["path"]), r.get("query_page")) for r in answer["results"] if r["match"]
        )

    answers = list(map(json.loads, bow.run("search", book, "--json").stdout.splitlines()))
    assert [(a["page"], matches(a)) for a in answers] == [
        (1, [("2.jpg", None)]),
        (2, []),
        (3, [("0.jpg", None)]),
    ]
    assert matches(bow.json("search", book, "--merge-pages")) == [("0.jpg", 3), ("2.jpg", 1)]
    assert bow.json("search", book, "--page", "3") == answers[2]
    assert "it has only 3 pages" in bow.error("search", book, "--page", "4")


def test_an_indexed_page_matches_itself_and_not_the_rest_of_its_file(bow):
    document(bow.folder / "book.pdf", [scene(1), Image.new("RGB", (320, 240), "white"), scene(3)])
    bow.run("build-index")
    for page in (1, 2, 3):
        results = bow.json("search", "book.pdf", "--page", str(page))["results"]
        assert [result["page"] for result in results if result["match"]] == [page]


@pytest.mark.parametrize("options", ["", ",subifd"])
def test_the_levels_of_a_pyramid_are_no_pages(bow, tmp_path_factory, options):
    source = tmp_path_factory.mktemp("source") / "a.png"
    scene(1, (900, 700)).save(source)
    subprocess.run(["vips", "copy", source, f"{bow.folder}/a.tif[tile,pyramid{options}]"], check=True)
    bow.run("build-index")
    assert bow.json("info")["items"] == 1
    assert "page" not in best(bow, scene(1, (900, 700)))


def test_each_bad_document_is_named_with_its_cause_and_the_rest_is_indexed(bow):
    good = document(bow.folder / "good.pdf", [scene(1)])
    for name, password in (("locked.pdf", "secret"), ("only-restricted.pdf", "")):
        subprocess.run(
            [
                "qpdf",
                "--warning-exit-0",
                "--encrypt",
                password,
                "owner",
                "256",
                "--",
                good,
                bow.folder / name,
            ],
            check=True,
        )
    (bow.folder / "cut.pdf").write_bytes(good.read_bytes()[:2000])
    tiff = document(bow.folder / "cut.tif", [scene(seed) for seed in (2, 3, 4)])
    tiff.write_bytes(tiff.read_bytes()[:-100_000])
    kids = b" ".join(b"%d 0 R" % number for number in range(3, 10_004))
    tree = (b"<</Type/Catalog/Pages 2 0 R>>", b"<</Type/Pages/Count 10001/Kids[%b]>>" % kids)
    pdf(bow.folder / "long.pdf", *tree, *[b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]>>"] * 10_001)
    image = (
        b"/Subtype/Image/Width 40000/Height 40000/ColorSpace/DeviceGray/BitsPerComponent 8/Filter/FlateDecode"
    )
    resources = b"/Resources<</XObject<</I 5 0 R>>>>"
    one_page_pdf(
        bow.folder / "bomb.pdf", b"480 0 0 360 0 0 cm /I Do", resources, (image, zlib.compress(bytes(9999)))
    )
    (bow.folder / "cut.dng").write_bytes(
        dng(bow.folder / "cut.dng", scene(5), scene(5)).read_bytes()[:50_000]
    )
    done = bow.run("build-index", through=["prlimit", "--as=2000000000", "--cpu=20"])
    for said in (
        "locked.pdf: it is encrypted with a password",
        "cut.pdf: it is cut off or damaged",
        "cut.tif is indexed in part: page 3 cannot be read: it is cut off or damaged",
        "long.pdf: it is past the limit of 10000 pages",
        "bomb.pdf: an image in it is past the limit of 400 megapixels",
        "cut.dng: it is cut off or damaged",
    ):
        assert said in done.stderr
    info = bow.json("info")
    assert (info["images"], info["items"]) == (3, 4)


@pytest.mark.parametrize(("orientation", "turn"), [(1, 0), (3, 180), (6, 270), (8, 90)])
@pytest.mark.parametrize("preview_size", [(1200, 800), (150, 100)])
def test_a_raw_is_upright_and_is_its_preview_if_that_is_large_enough(bow, orientation, turn, preview_size):
    sensor, preview = (scene(seed, (600, 400)).resize((1800, 1200)) for seed in (1, 2))
    dng(bow.folder / "a.dng", sensor, preview.resize(preview_size), orientation)
    bow.run("build-index")
    shown = (preview if preview_size[0] > 1000 else sensor).rotate(turn, expand=True)
    result = best(bow, shown)
    assert (result["match"], result["width"], result["height"]) == (True, *shown.size)
    assert result["outline"][0] == pytest.approx([0, 0], abs=10)


def test_a_raw_is_known_by_its_bytes(bow):
    dng(bow.folder / "nameless", scene(1).resize((960, 720)), scene(1).resize((80, 60)))
    bow.run("build-index")
    assert best(bow, scene(1))["width"] == 960


@pytest.fixture
def mixed(bow):
    """Two photos, and a file of each other kind, which all show the same."""
    for name in ("a.jpg", "b.png"):
        scene(1).save(bow.folder / name)
    dng(bow.folder / "c.dng", scene(1), scene(1))
    document(bow.folder / "d.tif", [scene(1), scene(2)])
    film(bow.folder / "e.mp4", shots((1, 0.2)))
    return bow


def test_kinds_are_remembered_and_the_index_follows_them(mixed):
    def indexed():
        return sorted(mixed.results("a.jpg"))

    assert mixed.json("build-index", "--kinds", "photo,video")["other_files"] == 2
    mixed.run("build-index")
    assert (indexed(), mixed.json("info")["kinds"]) == (["a.jpg", "b.png", "e.mp4"], ["photo", "video"])
    assert "does not read files of the kind raw" in mixed.run("build-index", "c.dng").stderr
    assert mixed.json("build-index", "--kinds", "raw,document")["removed"] == 3
    assert indexed() == ["c.dng", "d.tif"]
    assert "photo, raw, document" in mixed.error("build-index", "--kinds", "films", status=2)


def test_a_match_list_names_photos_only(mixed):
    mixed.run("build-index")
    done = mixed.run("pairs")
    assert (done.stdout, "left out 3 files" in done.stderr) == ("a.jpg b.png\n", True)


def test_pages_and_times_survive_renaming_copying_and_merging(mixed):
    mixed.run("build-index")
    (mixed.folder / "d.tif").rename(mixed.folder / "book.tif")
    for number in range(9):
        (mixed.folder / f"copy{number}.mp4").write_bytes((mixed.folder / "e.mp4").read_bytes())
        mixed.run("build-index")
    assert mixed.json("info")["segments"] < 8
    results = mixed.results("a.jpg")
    assert [results[f"copy{number}.mp4"]["end"] for number in range(9)] == [0.2] * 9
    assert best(mixed, scene(2))["page"] == 2


def test_training_evaluating_and_exporting_take_every_kind(mixed):
    mixed.run("train", "--k", "64", "c.dng", "d.tif", "e.mp4")
    mixed.run("build-index", ".")
    assert mixed.json("eval")["mAP"] == 100
    assert "5 histograms" in mixed.run("info", "--export", mixed.folder.parent / "words").stderr
