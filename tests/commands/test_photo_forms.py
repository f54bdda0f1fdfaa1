"""Photos in the forms that phones and scanners write, and files that only look like them."""

import ctypes
import os
import re
import shutil
import struct
import subprocess
import zlib

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageOps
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
BY_TOOLS = ["heic", "avif", "jxl"]


def vips(folder, *line):
    subprocess.run(["vips", *line], cwd=folder, check=True)


def write_measurements(folder, grey):
    """The picture as instruments record it: on any scale, and with pixels that are no measurement."""
    levels = np.asarray(grey).astype(np.float32)

    def with_marks(samples, mark, dtype, columns):
        marked = samples.astype(dtype)
        marked[:40, columns] = mark
        return marked

    for name, samples in {
        "thermal": (levels * 3 + 30_000).astype(np.uint16),
        "hot-pixels": with_marks(levels * 5, 65_535, np.uint16, slice(7, 8)),
        "blank-border": with_marks(levels * 3 + 30_000, 0, np.uint16, slice(None)),
        "no-data": with_marks(levels / 9, -3e38, np.float32, slice(None)),
        "not-a-number": with_marks(levels / 9, np.nan, np.float32, slice(None)),
        "negative": levels / 8 - 60,
        "faint": levels * 1e-9,
        "signed": (levels * 7 - 1000).astype(np.int32),
    }.items():
        Image.fromarray(samples).save(folder / f"{name}.tif")


def write_netpbm(folder, photo):
    grey = np.asarray(photo.convert("L")).astype(int)
    size = b"%d %d" % photo.size
    for maximum in (7, 100, 1000):
        samples = (grey * maximum // 255).astype(">u2" if maximum > 255 else "u1")
        (folder / f"to-{maximum}.pgm").write_bytes(b"P5 %s %d\n%s" % (size, maximum, samples.tobytes()))
    text = " ".join(map(str, np.asarray(photo).ravel())).encode()
    (folder / "text.ppm").write_bytes(b"P3\n# a\n# b\n\n%s # c\n255\n%s" % (size, text))


@pytest.fixture(scope="module")
def forms(tmp_path_factory):
    folder = tmp_path_factory.mktemp("forms").resolve()
    photo = Image.open(SAMPLES / "leuvenA.jpg").resize((WIDTH, HEIGHT))
    photo.info.clear()
    grey = photo.convert("L")
    for extension in PLAIN:
        photo.save(folder / f"plain.{extension}")
    vips(folder, "copy", "plain.png", "plain.jxl")
    # libvips 8.14 cannot write through libheif 1.19.
    for line in (["-o", "plain.heic"], ["--avif", "-o", "plain.avif"]):
        subprocess.run(["heif-enc", *line, "plain.png"], cwd=folder, check=True)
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
    for mode in ("P", "L"):
        photo.convert(mode).save(folder / f"{mode}.bmp")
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
    chalk = Image.new("RGB", photo.size, "white")
    chalk.putalpha(grey)
    chalk.save(folder / "chalk.png")
    chalk.save(folder / "chalk.bmp")
    chalk.save(folder / "chalk.webp", lossless=True)
    chalk.convert("LA").save(folder / "grey-chalk.png")
    vips(folder, "colourspace", "chalk.png", "16bit-chalk.png", "rgb16")
    vips(folder, "cast", "chalk.png", "float-chalk.tif", "float")
    write_measurements(folder, grey)
    write_netpbm(folder, photo)
    photo.convert("RGBA").save(folder / "opaque.png")
    for space in ("labq", "labs", "lab", "scrgb"):
        vips(folder, "colourspace", "plain.png", f"{space}.tif", space)
    vips(folder, "bandjoin_const", "labs.tif", "labs-alpha.tif", "--", "-1")
    vips(folder, "bandjoin_const", "cmyk.tif", "cmyk-alpha.tif", "255")
    for name in ("plain.jpg", "progressive.jpg"):
        (folder / f"endless-{name}").write_bytes((folder / name).read_bytes()[:-2])
    still = (folder / "plain.avif").read_bytes()
    (folder / "sequence.avif").write_bytes(still.replace(b"ftypavif", b"ftypavis", 1))
    photo.crop((40, 30, 280, 210)).save(folder / "part.png")
    return folder


def test_every_form_matches_with_its_outline_in_place(bow, forms):
    names = set(os.listdir(forms))
    assert bow.json("build-index", forms)["added"] == len(names)
    results = bow.json("search", forms / "part.png", "--top", "100")["results"]
    results = [result for result in results if result.get("page", 1) == 1]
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
    for name in ["progressive.jpg", "grey.pgm", *(f"plain.{extension}" for extension in PLAIN + BY_TOOLS)]:
        data = (forms / name).read_bytes()
        for size in (20, len(data) // 2, len(data) * 9 // 10):
            (bow.folder / f"{size}-{name}").write_bytes(data[:size])
    cut = set(os.listdir(bow.folder)) - {"good.jpg"}
    # Debian 13's libjxl prints lines of its own.
    *skipped, _ = [line for line in bow.run("build-index").stderr.splitlines() if "lib/jxl/" not in line]
    assert {os.path.basename(line.split(": ")[0]) for line in skipped} == cut
    assert [line for line in skipped if "cut off or damaged" not in line] == []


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
        assert any("shot.NEF: it is cut off" in line for line in said)
    assert bow.results(bow.altered("good.jpg"))["good.jpg"]["match"]


def png_that_claims(width, height, bits=8):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, bits, 0, 0, 0, 0)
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


def test_floats_with_a_profile_get_its_gamma_once(bow, forms):
    profile = bow.folder / "srgb.icc"
    profile.write_bytes(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    vips(bow.folder, "linear", forms / "plain.png", "unit.v", str(1 / 255), "0")
    vips(bow.folder, "tiffsave", "unit.v", "tagged.tif", "--profile", profile)
    vips(bow.folder, "tiffsave", "unit.v", "light.tif")
    tagged, light = (
        float(bow.run("distance", forms / "plain.png", name, "--metric", "l1").stdout)
        for name in ("tagged.tif", "light.tif")
    )
    assert tagged < light / 20


def boxes_of(data):
    """The boxes of an ISO media file, or of a box's contents, by their types."""
    boxes = {}
    while data:
        size = int.from_bytes(data[:4], "big")
        boxes[data[4:8]], data = data[8:size], data[size:]
    return boxes


def packed(boxes):
    return b"".join(struct.pack(">I", 8 + len(body)) + kind + body for kind, body in boxes.items())


def test_heic_from_ios_18_matches_or_names_the_old_libheif(bow, forms):
    subprocess.run(
        ["heif-enc", "--thumb", "99", "-o", "old.heic", forms / "exif2.jpg"], cwd=bow.folder, check=True
    )
    data = (bow.folder / "old.heic").read_bytes()
    meta = boxes_of(boxes_of(data)[b"meta"][4:])
    links = boxes_of(meta[b"iref"][4:])
    # The Exif item describes a second image too. The new index goes last, so that no offset moves.
    links[b"cdsc"] = links[b"cdsc"][:2] + b"\0\2" + links[b"cdsc"][4:] + links[b"thmb"][:2]
    meta[b"iref"] = bytes(4) + packed(links)
    index = packed({b"meta": bytes(4) + packed(meta)})
    (bow.folder / "new.heic").write_bytes(data.replace(b"meta", b"free", 1) + index)
    said = bow.run("build-index").stderr
    if ctypes.CDLL("libheif.so.1").heif_get_version_number() >= 0x01120000:
        assert bow.results(forms / "part.png")["new.heic"]["match"]
    else:
        assert "install libheif 1.18 or later" in said
        assert "damaged" not in said


def test_a_variant_that_libvips_lacks_is_not_called_damaged(bow, forms):
    with Image.open(forms / "plain.png") as photo:
        halves = (np.asarray(photo.convert("L")) / 255).astype(np.float16)
    sample_format = 339
    Image.fromarray(halves.view(np.uint16)).save(bow.folder / "half.tif", tiffinfo={sample_format: 3})
    bow.paint("good.jpg", 1)
    said = bow.run("build-index").stderr
    assert "cannot decode this variant" in said or bow.results(forms / "part.png")["half.tif"]["match"]


def test_formats_that_are_not_read_are_named(bow):
    files = {
        "logo.svg": (b"<!-- drawn -->", "SVG"),
        "layers.PSD": (b"8BPS\0\1", "PSD"),
        "texture.tga": (bytes(18), "TGA"),
        "render.exr": (b"v/1\1", "OpenEXR"),
        "sky.hdr": (b"#?RADIANCE\n", "Radiance HDR"),
        "site.ico": (b"\0\0\1\0", "ICO"),
        "work.xcf": (b"gimp xcf v011", "XCF"),
        "figure": (b"%!PS-Adobe-3.0 EPSF-3.0", "EPS"),
        "IM0001": (bytes(128) + b"DICM\2\0", "DICOM"),
        "sprite.jpg": (b"qoif\0\0", "QOI"),
        "shot.jxr": (b"II\xbc\1", "JPEG XR"),
    }
    for name, (data, _) in files.items():
        (bow.folder / name).write_bytes(data)
    (bow.folder / "page.html").write_text("<!doctype html><svg></svg>")
    bow.paint("really-a-jpeg.psd", 1)
    *skipped, summary = bow.run("build-index").stderr.splitlines()
    reasons = {os.path.basename(line.split(": ")[0]): line for line in skipped}
    assert reasons.keys() == files.keys()
    for name, (_, kind) in files.items():
        assert f"the {kind} format is not supported" in reasons[name]
    assert summary.startswith("1 added")


@pytest.mark.parametrize("extension", ["jxl", "jp2"])
def test_untrusted_decoders_can_be_blocked(bow, forms, extension):
    for name in (f"plain.{extension}", "plain.heic"):
        shutil.copy(forms / name, bow.folder)
    skipped, summary = bow.run("build-index", through=["env", "VIPS_BLOCK_UNTRUSTED=1"]).stderr.splitlines()
    assert f"plain.{extension}" in skipped
    assert "is blocked" in skipped
    assert summary.startswith("1 added")


def test_the_reason_for_a_bad_png_is_that_of_its_decoder(indexed):
    (indexed.folder / "bad.png").write_bytes(png_that_claims(9, 9, bits=7))
    assert re.search("Invalid IHDR data|invalid bit depth", indexed.error("search", "bad.png"))


def test_pillow_images_keep_samples_that_are_not_bytes(forms):
    library = pytest.importorskip("bow")
    for name in ("signed.tif", "negative.tif", "labq.tif", "chalk.png"):
        with Image.open(forms / name) as photo:
            assert np.array_equal(library.sift(photo).descriptors, library.sift(forms / name).descriptors), (
                name
            )
