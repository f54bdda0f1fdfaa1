"""Photos in the forms that phones and scanners write, and files that only look like them."""

import os
import struct
import subprocess
import zlib

import pytest
from PIL import Image, ImageOps
from shell import SAMPLES

WIDTH, HEIGHT = 400, 300
TURN = Image.Transpose
# What is stored, so that a viewer that applies the orientation shows the photo upright.
STORED = {
    2: TURN.FLIP_LEFT_RIGHT,
    3: TURN.ROTATE_180,
    4: TURN.FLIP_TOP_BOTTOM,
    5: TURN.TRANSPOSE,
    6: TURN.ROTATE_90,
    7: TURN.TRANSVERSE,
    8: TURN.ROTATE_270,
}
PLAIN = ["jpg", "png", "webp", "tif", "gif", "bmp", "ppm", "jp2"]
BY_VIPS = ["heic", "avif", "jxl"]


@pytest.fixture(scope="module")
def forms(tmp_path_factory):
    folder = tmp_path_factory.mktemp("forms").resolve()
    photo = Image.open(SAMPLES / "leuvenA.jpg").resize((WIDTH, HEIGHT))
    photo.info.clear()
    grey = photo.convert("L")
    for extension in PLAIN:
        photo.save(folder / f"plain.{extension}")
    for extension in BY_VIPS:
        subprocess.run(["vips", "copy", "plain.png", f"plain.{extension}"], cwd=folder, check=True)
    for orientation, turn in STORED.items():
        exif = Image.Exif()
        exif[0x112] = orientation
        for extension in ["jpg", "png", "webp", "tif"] if orientation == 6 else ["jpg"]:
            photo.transpose(turn).save(folder / f"exif{orientation}.{extension}", exif=exif)
    photo.save(folder / "progressive.jpg", progressive=True)
    photo.save(folder / "png-bytes.jpg", "PNG")
    photo.save(folder / "no-extension", "JPEG")
    photo.save(folder / "tiff-without-extension", "TIFF", compression="tiff_lzw")
    photo.save(folder / "animated.gif", save_all=True, append_images=[ImageOps.flip(photo)])
    photo.save(
        folder / "pages.tif", save_all=True, append_images=[ImageOps.flip(photo)], compression="tiff_lzw"
    )
    photo.resize((8 * WIDTH, 8 * HEIGHT)).save(folder / "large.jpg")
    for name, mode in [("cmyk.jpg", "CMYK"), ("cmyk.tif", "CMYK"), ("palette.png", "P"), ("grey.pgm", "L")]:
        photo.convert(mode).save(folder / name)
    for name, factor in [("16bit.png", 257), ("16bit.pgm", 257), ("12in16bit.tif", 16)]:
        grey.convert("I").point(lambda value, factor=factor: value * factor).convert("I;16").save(
            folder / name
        )
    grey.convert("F").point(lambda value: value / 255).save(folder / "float.tif")
    grey.convert("I").point(lambda value: value * 70_000).save(folder / "32bit.tif")
    subprocess.run(["vips", "cast", "plain.png", "float-to-255.tif", "float"], cwd=folder, check=True)
    ink = Image.new("RGB", photo.size)  # black all over, with the picture in its alpha alone
    ink.putalpha(ImageOps.invert(grey))
    ink.save(folder / "ink.png")
    ink.convert("LA").save(folder / "grey-ink.png")
    photo.crop((40, 30, 280, 210)).save(folder / "part.png")
    return folder


def test_every_form_matches_with_its_outline_in_place(bow, forms):
    names = set(os.listdir(forms))
    assert bow.json("build-index", forms)["added"] == len(names)
    results = bow.json("search", forms / "part.png", "--top", "100")["results"]
    assert len(results) == len(names)
    for result in results:
        name = os.path.basename(result["path"])
        assert result["match"], name
        if name != "part.png":
            scale = 8 if name == "large.jpg" else 1
            corners = [value / scale for corner in result["outline"] for value in corner]
            assert corners == pytest.approx([40, 30, 280, 30, 280, 210, 40, 210], abs=6), name


def test_a_cut_off_file_of_any_format_is_skipped_and_named(bow, forms):
    bow.paint("good.jpg", 1)
    for name in ["progressive.jpg", "grey.pgm", *(f"plain.{extension}" for extension in PLAIN + BY_VIPS)]:
        data = (forms / name).read_bytes()
        for size in (20, len(data) // 2, len(data) * 9 // 10):
            (bow.folder / f"{size}-{name}").write_bytes(data[:size])
    cut = set(os.listdir(bow.folder)) - {"good.jpg"}
    *skipped, _ = bow.run("build-index").stderr.splitlines()
    assert {os.path.basename(line.split(": ")[0]) for line in skipped} == cut


def test_junk_stops_neither_training_nor_indexing(bow):
    bow.paint("good.jpg", 1)
    for name, data in [
        ("empty.jpg", b""),
        ("shot.NEF", b"II*\0"),
        ("._good.jpg", b"\0\5"),
        ("Thumbs.db", b"\xd0"),
    ]:
        (bow.folder / name).write_bytes(data)
    (bow.folder / "drawing.png").write_text('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>')
    for size in [(1, 1), (1, 5000), (5000, 2)]:
        Image.new("RGB", size).save(bow.folder / f"{size}.png")
    os.mkfifo(bow.folder / "pipe.jpg")
    (bow.folder / "dangling.jpg").symlink_to("none.jpg")
    (bow.folder / "itself.jpg").symlink_to("itself.jpg")
    (bow.folder / "loop").symlink_to(".")
    for line in (["train", "--k", "8"], ["build-index"], ["build-index"]):
        *skipped, _ = said = bow.run(*line).stderr.splitlines()
        names = {os.path.basename(line.split(": ")[0]) for line in skipped}
        assert names == {"empty.jpg", "shot.NEF", "drawing.png", "dangling.jpg", "itself.jpg"}
        assert any("RAW is not supported" in line for line in said)
    assert bow.results(bow.altered("good.jpg"))["good.jpg"]["match"]


def png_that_claims(width, height):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT" + zlib.compress(bytes(99))) + chunk(b"IEND")


def peak_megabytes(shell, *line):
    with shell.start(*line) as process:
        return os.wait4(process.pid, 0)[2].ru_maxrss / 1024


def test_photos_past_the_limits_are_refused_unread(indexed):
    (indexed.folder / "vast.png").write_bytes(png_that_claims(20_001, 20_000))
    (indexed.folder / "limit.png").write_bytes(png_that_claims(20_000, 20_000))
    with open(indexed.paint("heavy.jpg", 1), "r+b") as sparse:
        sparse.truncate(2**30 + 1)
    assert "past the limit of 400 megapixels" in indexed.error("search", "vast.png")
    assert "cut off" in indexed.error("search", "limit.png")
    assert "past the limit of 1 GB" in indexed.error("search", "heavy.jpg")
    assert indexed.json("build-index")["skipped"] == 3
    assert peak_megabytes(indexed, "build-index") < 800


def test_further_pages_are_named(bow, forms):
    assert "pages.tif has 2 pages" in bow.run("build-index", forms / "pages.tif").stderr


def test_a_large_webp_needs_no_temporary_file(bow, forms):
    bow.run("build-index", forms / "plain.webp", through=["env", "TMPDIR=/none", "VIPS_DISC_THRESHOLD=1k"])
    assert bow.json("info")["images"] == 1


def test_colours_are_those_of_the_profile(bow, forms):
    subprocess.run(["vips", "icc_transform", forms / "plain.png", "p3.png", "p3"], cwd=bow.folder, check=True)
    subprocess.run(["vips", "copy", "p3.png", "bare.png[strip]"], cwd=bow.folder, check=True)
    tagged, bare = (
        float(bow.run("distance", forms / "plain.png", name, "--metric", "l1").stdout)
        for name in ("p3.png", "bare.png")
    )
    assert tagged < bare / 2
