"""bow-duplicates: how files relate, which is kept, and that moving them aside loses nothing."""

import json
import os
import random
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pytest
from media import dng, document, film, scene, shots
from PIL import Image, ImageDraw, ImageFont, ImageOps
from shell import SAMPLES, with_fault, with_mounts


def photo(name="building.jpg"):
    return ImageOps.contain(Image.open(SAMPLES / name).convert("RGB"), (560, 560), Image.Resampling.LANCZOS)


def noisy(picture, seed, sigma=2):
    noise = np.random.default_rng(seed).normal(0, sigma, (picture.height, picture.width, 1))
    return Image.fromarray((np.asarray(picture) + noise).clip(0, 255).astype(np.uint8))


def save(bow, name, picture, age=0, **options):
    path = bow.folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    picture.save(path, **{"quality": 90} | options)
    os.utime(path, (2e9 - age, 2e9 - age))
    return path


def copy(bow, source, name):
    (bow.folder / name).parent.mkdir(parents=True, exist_ok=True)
    return Path(shutil.copy2(bow.folder / source, bow.folder / name))


def groups(bow, *options):
    """The relation of each file to its keeper, by the keeper. A file that would be spared has a star."""
    bow.run("build-index")
    found = map(json.loads, bow.run("duplicates", "--json", *options).stdout.splitlines())
    return {
        os.path.relpath(group["keep"]["path"], bow.folder): {
            os.path.relpath(file["path"], bow.folder): file["relation"] + "*" * ("spared" in file)
            for file in group["others"]
        }
        for group in found
    }


def files_in(folder):
    kept = (
        path
        for path in folder.rglob("*")
        if path.is_file() and not {"models", ".bow-moves"} & set(path.parts)
    )
    return {str(path.relative_to(folder)): path.read_bytes() for path in kept}


def camera(time="2020:01:02 03:04:05"):
    exif = Image.Exif()
    exif[271] = "Example"
    exif.get_ifd(0x8769)[36867] = time
    return exif


def test_each_relation_is_told_and_the_original_is_kept_though_it_is_the_newest(bow):
    original = photo()
    captioned = original.copy()
    ImageDraw.Draw(captioned).text(
        (150, 320), "SUMMER", "white", ImageFont.load_default(44), stroke_width=2, stroke_fill="black"
    )
    versions = {
        "half.jpg": ("copy", ImageOps.scale(original, 0.5)),
        "enlarged.png": ("copy", ImageOps.scale(ImageOps.scale(original, 0.6), 3)),
        "turned.webp": ("copy", ImageOps.scale(original, 0.8).rotate(90, expand=True)),
        "crop.jpg": ("crop", original.crop((90, 60, 470, 330))),
        "mirrored.jpg": ("edit", ImageOps.mirror(original)),
        "bright.jpg": ("edit", original.point(lambda value: 255 * (value / 255) ** 0.6)),
        "framed.jpg": ("edit", ImageOps.expand(original, 40, "black")),
        "captioned.jpg": ("edit", captioned),
    }
    save(bow, "original.jpg", original, quality=95)
    copy(bow, "original.jpg", "the backup.jpg")
    save(bow, "coarse.jpg", original, age=9, quality=40)
    for name, (_, picture) in versions.items():
        save(bow, name, picture, age=9)
    save(bow, "other.jpg", photo("home.jpg"))
    relations = {name: relation for name, (relation, _) in versions.items()}
    assert groups(bow) == {"original.jpg": relations | {"coarse.jpg": "copy", "the backup.jpg": "identical"}}


@pytest.mark.parametrize("seed", range(3))
def test_one_changed_digit_or_one_moved_thing_is_no_copy(bow, seed):
    rng = random.Random(seed)
    form = Image.new("RGB", (800, 1000), "white")
    font = ImageFont.load_default(20)
    for row in range(20):
        ImageDraw.Draw(form).text(
            (60, 60 + 40 * row), f"Item {rng.getrandbits(60)}   {rng.uniform(1, 999):.2f}", "black", font
        )
    for number, total in enumerate(rng.sample(["138.00", "188.00", "136.00", "138.08"], 2)):
        invoice = form.copy()
        ImageDraw.Draw(invoice).text((500, 920), total, "black", font)
        save(bow, f"invoice{number}.jpg", invoice)
        save(bow, f"invoice{number}-small.jpg", ImageOps.scale(invoice, 0.8), quality=70)
        shot = photo()
        shot.paste(scene(seed, (16, 36)), (200 + 6 * number + 40 * seed, 250))
        save(bow, f"shot{number}.jpg", noisy(shot, number))
    copies = {
        keeper: [name for name, relation in others.items() if relation == "copy"]
        for keeper, others in groups(bow).items()
    }
    assert {keeper: names for keeper, names in copies.items() if names} == {
        f"invoice{n}.jpg": [f"invoice{n}-small.jpg"] for n in (0, 1)
    }


def test_a_sky_has_copies_and_dark_frames_have_none(bow):
    sky = noisy(ImageOps.colorize(Image.linear_gradient("L").resize((800, 600)), "navy", "orange"), 1, 1.5)
    save(bow, "sky.jpg", sky, quality=95)
    save(bow, "sky-small.jpg", ImageOps.scale(sky, 0.4), age=9)
    for seed in range(3):
        save(bow, f"dark{seed}.jpg", noisy(Image.new("RGB", (640, 480), (6, 6, 8)), seed), quality=95)
    assert groups(bow) == {"sky.jpg": {"sky-small.jpg": "copy"}}


def test_a_collage_is_not_the_original_of_its_photos(bow):
    collage = Image.new("RGB", (1160, 800), "white")
    for place, name in enumerate(("building.jpg", "home.jpg", "fruits.jpg", "graf1.png")):
        save(bow, f"{place}.jpg", ImageOps.fit(photo(name), (560, 380)))
        collage.paste(Image.open(bow.folder / f"{place}.jpg"), (10 + place % 2 * 580, 10 + place // 2 * 400))
    save(bow, "collage.jpg", collage)
    assert groups(bow) == {}


def test_two_exposure_times_or_an_animation_rule_out_a_copy(bow):
    for second in (5, 6):
        save(bow, f"burst{second}.jpg", photo(), exif=camera(f"2020:01:02 03:04:0{second}"))
    save(bow, "still.png", scene(1))
    save(bow, "animated.png", scene(1), save_all=True, append_images=[scene(2)])
    assert groups(bow) == {}


def test_of_equal_pictures_the_keeper_has_camera_data_or_is_the_oldest(bow):
    save(bow, "stripped.jpg", photo(), age=9)
    save(bow, "tagged.jpg", photo(), exif=camera())
    save(bow, "new.png", scene(1), compress_level=1)
    save(bow, "old.png", scene(1), age=9)
    assert groups(bow) == {"tagged.jpg": {"stripped.jpg": "copy"}, "old.png": {"new.png": "copy"}}


def test_a_heic_is_kept_before_the_larger_jpeg_made_from_it(bow, tmp_path_factory):
    source = tmp_path_factory.mktemp("source") / "a.png"
    photo().save(source)
    subprocess.run(["heif-enc", "-q", "55", source, "-o", bow.folder / "a.heic"], check=True)
    subprocess.run(["vips", "copy", bow.folder / "a.heic", f"{bow.folder}/a.jpg[Q=95]"], check=True)
    os.utime(bow.folder / "a.jpg", (1e9, 1e9))
    assert groups(bow) == {"a.heic": {"a.jpg": "copy"}}


def test_a_protected_file_is_the_keeper_and_a_better_one_stays_too(bow):
    save(bow, "loose/large.jpg", photo())
    save(bow, "album/small.jpg", ImageOps.scale(photo(), 0.5))
    copy(bow, "album/small.jpg", "album/small again.jpg")
    copy(bow, "album/small.jpg", "a.jpg")
    assert groups(bow, "--protect", "album") == {
        "album/small.jpg": {
            "a.jpg": "identical",
            "album/small again.jpg": "identical*",
            "loose/large.jpg": "copy*",
        }
    }
    assert groups(bow, "--under", "album") == {"album/small.jpg": {"album/small again.jpg": "identical"}}
    assert "albun" in bow.error("duplicates", "--protect", "albun")


def test_links_are_no_duplicates_and_are_not_left_dangling(bow):
    save(bow, "a.jpg", scene(1))
    (bow.folder / "soft.jpg").symlink_to("a.jpg")
    os.link(bow.folder / "a.jpg", bow.folder / "hard.jpg")
    assert groups(bow) == {}
    save(bow, "larger.png", scene(2, (640, 480)))
    save(bow, "target.jpg", ImageOps.scale(scene(2, (640, 480)), 0.5))
    (bow.folder / "link.jpg").symlink_to("target.jpg")
    assert groups(bow) == {"larger.png": {"target.jpg": "copy*"}}


def test_videos_and_documents_are_duplicates_by_their_bytes_alone(bow):
    film(bow.folder / "a.mp4", shots((1, 0.2)))
    film(bow.folder / "other.mkv", shots((1, 0.2)))
    document(bow.folder / "a.pdf", [scene(1), scene(2)])
    for name in ("a.mp4", "a.pdf"):
        copy(bow, name, f"backup/{name}")
    assert groups(bow) == {"a.mp4": {"backup/a.mp4": "identical"}, "a.pdf": {"backup/a.pdf": "identical"}}


@pytest.fixture
def library(bow):
    """Three photos and five sidecars are to be moved."""
    for seed in (1, 2):
        save(bow, f"camera/{seed}.jpg", scene(seed), age=9)
    copy(bow, "camera/1.jpg", "old backup/2019/1.jpg")
    save(bow, "old backup/<b>2.jpg", ImageOps.scale(scene(2), 0.7))
    copy(bow, "camera/2.jpg", "old backup/2019/other.jpg")
    sidecars = ("1.xmp", "1.AAE", "1.jpg.json", "1.jpg.pp3", "other.jpg.xmp")
    for name in (*(f"old backup/2019/{name}" for name in sidecars), "camera/1.xmp"):
        (bow.folder / name).write_text(name)
    save(bow, "crop.jpg", scene(1).crop((30, 20, 290, 220)))
    bow.run("build-index")
    return bow


def test_moving_keeps_the_folders_and_the_sidecars_and_undoing_restores_all(library):
    before = files_in(library.folder)
    assert "would take 3 files and free" in library.run("duplicates", "--html", "../page.html").stdout
    assert "&lt;b&gt;2.jpg" in (library.folder.parent / "page.html").read_text()
    assert "Moved 8 files" in library.run("duplicates", "--move-to", "aside").stderr
    assert files_in(library.folder) == {
        "aside/" * name.startswith("old") + name: data for name, data in before.items()
    }
    assert library.json("info")["images"] == library.json("build-index")["images"] == 3
    assert "Moved 8 files" in library.run("duplicates", "--undo", "aside").stderr
    assert files_in(library.folder) == before
    assert library.json("info")["images"] == 6
    assert list((library.folder / "aside").iterdir()) == []


def test_the_sidecars_of_takeout_iphones_and_macs_go_with_their_file(bow):
    save(bow, "camera/a.jpg", scene(1), age=9)
    for name in ("IMG_1.JPG", "b(1).jpg"):
        copy(bow, "camera/a.jpg", f"backup/{name}")
    theirs = {"IMG_O1.AAE", "._IMG_1.JPG", "b.jpg(1).json", "b.jpg.supplemental-metadata(1).json"}
    others = {"IMG_O2.AAE", "b.jpg.json", "b.jpg(2).json"}
    for name in theirs | others:
        (bow.folder / "backup" / name).write_text(name)
    bow.run("build-index")
    assert "4 sidecars went along" in bow.run("duplicates", "--move-to", "aside").stderr
    assert {path.name for path in (bow.folder / "backup").iterdir()} == others


def test_nothing_is_overwritten_by_a_second_run_or_by_undoing(library):
    library.run("duplicates", "--move-to", "aside")
    again = save(library, "old backup/2019/1.jpg", ImageOps.scale(scene(1), 0.5)).read_bytes()
    library.run("build-index")
    library.run("duplicates", "--move-to", "aside")
    assert files_in(library.folder)["aside/again-2/old backup/2019/1.jpg"] == again
    before = sorted(files_in(library.folder).values())
    assert "another file has taken its place" in library.run("duplicates", "--undo", "aside", status=1).stderr
    assert sorted(files_in(library.folder).values()) == before
    (library.folder / "old backup/2019/1.jpg").rename(library.folder / "renamed.jpg")
    library.run("duplicates", "--undo", "aside")
    assert files_in(library.folder / "aside") == {}


def test_a_changed_file_and_the_copy_of_a_missing_keeper_stay(library):
    (library.folder / "camera/1.jpg").unlink()
    save(library, "old backup/<b>2.jpg", scene(9))
    assert "out of reach or changed" in library.run("duplicates", "--move-to", "aside").stderr
    assert sorted(files_in(library.folder / "aside")) == [
        "old backup/2019/other.jpg",
        "old backup/2019/other.jpg.xmp",
    ]
    assert "holds indexed files" in library.error(
        "duplicates", "--json", "--under", "camera", "--move-to", "camera", status=2
    )


def test_a_raw_and_its_jpeg_go_together_or_stay(bow):
    for seed in (1, 2):
        save(bow, f"camera/{seed}.jpg", scene(seed), age=9)
        dng(bow.folder / f"camera/{seed}.dng", scene(seed), scene(seed))
        copy(bow, f"camera/{seed}.jpg", f"the backup/{seed}.jpg")
    copy(bow, "camera/1.dng", "the backup/1.dng")
    dng(bow.folder / "the backup/2.dng", scene(3), scene(3))
    assert groups(bow) == {
        "camera/1.dng": {"the backup/1.dng": "identical"},
        "camera/1.jpg": {"the backup/1.jpg": "identical"},
        "camera/2.jpg": {"the backup/2.jpg": "identical*"},
    }
    bow.run("duplicates", "--move-to", "aside")
    assert sorted(files_in(bow.folder / "aside")) == ["the backup/1.dng", "the backup/1.jpg"]


def is_killed(bow, step, *arguments):
    with bow.start("duplicates", *arguments, through=with_fault(kill_at=step)) as process:
        error = process.communicate(timeout=60)[1]
    assert process.returncode in (0, -9), error
    return process.returncode == -9


@pytest.mark.parametrize("other_drive", [False, True])
@pytest.mark.parametrize("killed", ["--move-to", "--undo"])
def test_a_kill_at_any_step_loses_nothing_and_undoing_restores_all(library, other_drive, killed):
    before = files_in(library.folder)
    with tempfile.TemporaryDirectory(dir="/dev/shm" if other_drive else library.folder.parent) as aside:
        for step in range(1, 1000):
            if killed == "--undo":
                library.run("duplicates", "--move-to", aside)
            was_killed = is_killed(library, step, killed, aside)
            both = files_in(Path(aside)) | files_in(library.folder)
            assert {name: both[name] for name in before} == before
            library.run("duplicates", "--undo", aside)
            assert (files_in(library.folder), os.listdir(aside)) == (before, [])
            if not was_killed:
                break
    print("kills:", step - 1)
    assert step > 10
    assert library.json("info")["images"] == 6


def test_a_full_disk_leaves_each_file_whole_in_one_place(library):
    before = files_in(library.folder)
    (library.folder / "small").mkdir()
    move_and_undo = '"$@" --move-to small; echo $?; "$@" --undo small'
    through = [*with_mounts("mount -t tmpfs -o size=80k none small"), "sh", "-c", move_and_undo, "sh"]
    done = library.run("duplicates", "--json", through=through)
    assert "No space left" in done.stderr
    assert done.stdout.splitlines()[-1] == "1"
    assert files_in(library.folder) == before


def test_a_build_analyses_identical_files_once(bow):
    save(bow, "0.jpg", scene(1, (333, 240)))
    for number in range(1, 5):
        copy(bow, "0.jpg", f"{number}.jpg")
    assert (
        bow.run("build-index", "--threads", "1", through=with_fault(name_decoded=1)).stderr.count("decoding")
        == 1
    )
    assert sum(result["match"] for result in bow.results(bow.altered("0.jpg")).values()) == 5
