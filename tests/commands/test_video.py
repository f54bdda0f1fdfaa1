"""Video: what is read, how it is shown, and which stretches a still finds."""

import base64
import csv
import io
import json
import os
import random
import re
import signal
import subprocess
import time

import numpy as np
import pytest
from media import as_ffmpeg_shows, ffmpeg, film, scene, shots
from PIL import Image, ImageOps
from shell import BIN


def search(bow, picture, *options):
    query = bow.folder.with_name(bow.folder.name + "-still.png")
    picture.save(query)
    return bow.json("search", query, *options)["results"]


def stretches(bow, picture):
    found = [result for result in search(bow, picture, "--top", "50") if result["match"]]
    assert all(result["start"] <= result["time"] <= result["end"] for result in found)
    return sorted((result["start"], result["end"]) for result in found)


def near(*pairs):
    return [pytest.approx(pair, abs=0.05) for pair in pairs]


def shown_by_bow(bow, picture):
    """The thumbnail of the best result, from the page that --html writes."""
    page = bow.folder.with_name(bow.folder.name + ".html")
    search(bow, picture, "--top", "1", "--html", page)
    return Image.open(io.BytesIO(base64.b64decode(re.findall(r'base64,([^"]+)', page.read_text())[-1])))


def difference(a, b):
    return np.abs(
        np.asarray(a.resize((40, 30), Image.Resampling.BOX), float) - b.resize((40, 30), Image.Resampling.BOX)
    ).mean()


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mp4", ()),
        ("a.MOV", ("-c:v", "libx265", "-x265-params", "log-level=none", "-pix_fmt", "yuv420p10le")),
        ("a.mkv", ()),
        ("a.webm", ("-deadline", "realtime")),
        ("a.avi", ("-q:v", "3")),
        ("motion-jpeg.avi", ("-c:v", "mjpeg", "-pix_fmt", "yuvj422p", "-q:v", "3")),
        ("a.mts", ("-c:v", "libx264", "-flags", "+ildct")),
        ("a.mpg", ("-q:v", "3")),
        ("no-extension", ("-f", "mp4")),
        ("variable-rate.mkv", ("-vf", "mpdecimate=max=10", "-vsync", "vfr")),
    ],
)
def test_each_container_gives_the_time_and_the_picture_of_a_shot(bow, name, options):
    film(bow.folder / name, shots((1, 1), (2, 1.2), (3, 1)), *options)
    assert "note" not in bow.run("build-index").stderr
    assert stretches(bow, scene(2)) == [
        pytest.approx((1.1, 2.3), abs=0.11)
    ]  # a cut may be placed a little late
    assert difference(shown_by_bow(bow, scene(2)), scene(2)) < 4
    info = bow.json("info")
    assert (info["images"], info["items"]) == (1, 3)


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_video_is_turned_and_stretched_as_a_player_shows_it(bow, tmp_path_factory, degrees):
    flat = film(tmp_path_factory.mktemp("source") / "a.mp4", shots((1, 0.4)), "-vf", "setsar=4/3")
    ffmpeg("-i", flat, "-c", "copy", "-metadata:s:v", f"rotate={degrees}", bow.folder / "a.mp4")
    bow.run("build-index")
    shown = as_ffmpeg_shows(bow.folder / "a.mp4", 0)
    (result,) = search(bow, shown)
    assert result["width"] / result["height"] == pytest.approx(shown.width / shown.height, rel=0.01)
    assert result["outline"][0] == pytest.approx([0, 0], abs=4)


@pytest.mark.parametrize("transfer", ["smpte2084", "arib-std-b67"])
def test_high_dynamic_range_is_shown_with_its_colours(bow, transfer):
    source = "tin=iec61966-2-1:pin=bt709:min=gbr:rin=full"
    convert = (
        f"format=gbrp,zscale={source}:t={transfer}:p=bt2020:m=bt2020nc:r=limited:npl=203,format=yuv420p10le"
    )
    marks = ("-color_trc", transfer, "-color_primaries", "bt2020", "-colorspace", "bt2020nc")
    film(bow.folder / "a.mkv", shots((1, 0.2)), "-vf", convert, "-pix_fmt", "yuv420p10le", *marks)
    bow.run("build-index")
    assert (
        difference(shown_by_bow(bow, scene(1)), scene(1))
        < 7
        < difference(as_ffmpeg_shows(bow.folder / "a.mkv", 0), scene(1))
    )


def test_times_follow_an_edit_list(bow, tmp_path_factory):
    whole = film(
        tmp_path_factory.mktemp("source") / "a.mp4", shots((1, 1), (2, 1), (3, 1)), "-sc_threshold", "0"
    )
    ffmpeg("-ss", 1.4, "-i", whole, "-c", "copy", bow.folder / "trimmed.mp4")
    bow.run("build-index")
    assert [stretches(bow, scene(seed)) for seed in (1, 2, 3)] == [[], near((0, 0.6)), near((0.6, 1.6))]


def test_joined_recordings_play_on(bow, tmp_path_factory):
    parts = [
        film(tmp_path_factory.mktemp("part") / "a.mts", shots((seed, 1.2)), "-c:v", "libx264")
        for seed in (1, 2)
    ]
    (bow.folder / "a.mts").write_bytes(b"".join(part.read_bytes() for part in parts))
    bow.run("build-index")
    assert stretches(bow, scene(2)) == near((1.2, 2.4))
    assert difference(shown_by_bow(bow, scene(2)), scene(2)) < 4


@pytest.mark.parametrize("seed", range(3))
def test_every_shot_is_found_each_time_that_it_is_shown_however_short(bow, seed):
    rng, plan, expected, frame = random.Random(seed), [], {}, 0
    while len(plan) < 14:
        picture, frames = (
            rng.choice([n for n in range(7) if not plan or n != plan[-1][0]]),
            rng.choice((1, 2, 5, 30)),
        )
        plan.append((picture, frames / 25))
        expected.setdefault(picture, []).append((frame / 25, (frame + frames) / 25))
        frame += frames
    film(bow.folder / "a.mp4", shots(*plan))
    bow.run("build-index")
    assert bow.json("info")["items"] == len(expected)
    for picture, spans in expected.items():
        assert stretches(bow, scene(picture)) == near(*spans)


def test_a_pan_is_covered_by_few_frames_and_a_still_finds_its_part(bow):
    wall = scene(1, (1520, 240))
    frames = [wall.crop((4 * frame, 0, 4 * frame + 320, 240)) for frame in range(300)]
    film(bow.folder / "a.mp4", frames)
    bow.run("build-index")
    assert 4 <= bow.json("info")["items"] <= 12
    for frame in range(0, 300, 37):
        first, *rest = search(bow, ImageOps.mirror(frames[frame]))
        assert first["mirrored"]
        assert first["start"] <= frame / 25 <= first["end"] < first["start"] + 9
        assert not any(result["match"] for result in rest)


def test_a_still_camera_keeps_one_frame_and_is_one_stretch(bow):
    frames = [scene(1) for _ in range(200)]
    for number, frame in enumerate(frames):
        frame.paste(scene(2, (30, 60)), (number * 7 % 300, 150))
    film(bow.folder / "a.mp4", frames)
    bow.run("build-index")
    assert bow.json("info")["items"] == 1
    assert stretches(bow, frames[140]) == near((0, 8))


def test_the_index_does_not_depend_on_the_threads(bow):
    wall = scene(1, (800, 240))
    film(bow.folder / "a.mp4", [wall.crop((4 * frame, 0, 4 * frame + 320, 240)) for frame in range(100)])
    answers = []
    for threads in ("1", "2"):
        bow.run("build-index", "--rebuild", "--threads", threads)
        answers.append(search(bow, wall))
    assert answers[0] == answers[1]


def test_a_live_photo_is_listed_without_its_clip_unless_only_that_matches(bow):
    scene(1).save(bow.folder / "IMG_1.JPG")
    film(bow.folder / "IMG_1.MOV", shots((1, 2), (2, 1)))
    film(bow.folder / "other.mov", shots((1, 1)))
    bow.run("build-index")
    assert sorted(os.path.basename(result["path"]) for result in search(bow, scene(1))) == [
        "IMG_1.JPG",
        "other.mov",
    ]
    assert stretches(bow, scene(2)) == near((2, 3))


def test_a_clip_as_the_query_finds_its_stretch_of_the_film(bow, tmp_path_factory):
    film(bow.folder / "a.mp4", shots((1, 1), (2, 1), (3, 1), (4, 1)))
    clip = film(tmp_path_factory.mktemp("query") / "clip.mkv", shots((2, 0.6), (3, 0.6)))
    bow.run("build-index")
    first, *rest = bow.json("search", clip)["results"]
    assert [(first["start"], first["end"])] == near((1, 3))
    assert "query_time" in first
    assert not any(result["match"] for result in rest)
    answer = bow.json("search", clip, "--time", "0.8")
    assert (answer["time"], answer["results"][0]["start"]) == (0.8, 2)
    assert bow.json("search", clip, "--time", "0:00.8") == answer
    assert "ends at 1.2 seconds" in bow.error("search", clip, "--time", "1:00:00")
    assert "from 0 to 60" in bow.error("search", clip, "--time", "0:75", status=2)
    row = next(csv.DictReader(bow.run("search", clip, "--csv").stdout.splitlines()))
    assert all(float(row[field]) == first[field] for field in ("time", "start", "end", "query_time"))
    assert "ends at 1.2 seconds" in bow.error("search", clip, "--time", "9")
    assert "at 0:02 (0:02 to 0:03)" in bow.run("search", clip, "--time", "0.8").stdout


@pytest.mark.parametrize(
    ("name", "options"), [("a.mp4", ("-movflags", "faststart")), ("a.mkv", ()), ("a.avi", ()), ("a.mts", ())]
)
def test_what_can_be_read_of_a_cut_off_video_is_indexed(bow, name, options):
    video = film(
        bow.folder / name, shots(*((seed, 1) for seed in range(8))), "-c:v", "libx264", "-bf", 0, *options
    )
    video.write_bytes(video.read_bytes()[: video.stat().st_size // 2 | 1])
    assert re.search(
        rf"{name} is indexed in part: it is cut off, and was read up to 0:0[345]",
        bow.run("build-index").stderr,
    )
    assert stretches(bow, scene(1)) == near((1, 2))


def test_each_bad_video_is_named_with_its_cause_and_the_rest_is_indexed(bow):
    good = film(bow.folder / "good.mp4", shots((1, 0.4)))
    ffmpeg("-f", "lavfi", "-i", "sine=duration=1", bow.folder / "sound.mp4")
    ffmpeg("-f", "lavfi", "-i", "sine=duration=1", bow.folder / "song.m4a")
    avi = film(bow.folder / "codec.avi", shots((2, 0.2)))
    avi.write_bytes(avi.read_bytes().replace(b"FMP4", b"QQQQ"))
    film(bow.folder / "long.mkv", shots((3, 0.08)), "-vf", "setpts=N*90000/TB", "-vsync", "vfr")
    huge = film(bow.folder / "huge.avi", shots((4, 0.04)), "-c:v", "rawvideo")
    huge.write_bytes(huge.read_bytes().replace(b"\x40\1\0\0\xf0\0\0\0", b"\x10\x27\0\0\x10\x27\0\0"))
    (bow.folder / "no-index.mp4").write_bytes(good.read_bytes()[:3000])
    (bow.folder / "empty.mov").touch()
    (bow.folder / "text.avi").write_text("not a video\n" * 50)
    done = bow.run("build-index", "--json", through=["prlimit", "--as=2000000000", "--cpu=20"])
    assert (json.loads(done.stdout)["images"], json.loads(done.stdout)["other_files"]) == (1, 1)
    for name, cause in {
        "sound.mp4": "it has no video track",
        "codec.avi": "its codec QQQQ is unknown",
        "long.mkv": "at 25.0 hours it is past the limit of 24",
        "huge.avi": "at 10000x10000 its frames are past the limit of 70 megapixels",
        "no-index.mp4": "it is cut off or damaged",
        "empty.mov": "the file is empty",
        "text.avi": "it is cut off or damaged",
    }.items():
        assert f"/{name}: {cause}" in done.stderr


@pytest.mark.parametrize(
    "playlist",
    [
        "ffconcat version 1.0\nfile 'secret'\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nsecret\n#EXT-X-ENDLIST\n",
    ],
)
def test_a_playlist_cannot_open_another_file(bow, playlist):
    os.mkfifo(bow.folder / "secret")  # opening it would wait for ever
    (bow.folder / "a.mp4").write_text(playlist)
    assert "a.mp4: it is " in bow.run("build-index", "a.mp4", status=1, through=["timeout", "20"]).stderr


def test_a_video_past_a_gigabyte_is_read_in_little_memory(bow):
    video = film(bow.folder / "a.mp4", shots((1, 1)))
    padding = 1_100_000_000
    with video.open("ab") as file:
        file.write(padding.to_bytes(4, "big") + b"free")
        file.truncate(file.tell() + padding - 8)
    bow.run("build-index", "--threads", "1", through=["prlimit", "--as=1000000000"])
    assert stretches(bow, scene(1)) == near((0, 1))


def test_an_interrupted_video_is_left_out_whole(bow, tmp_path_factory):
    part = film(tmp_path_factory.mktemp("source") / "a.mp4", shots(*((seed, 0.08) for seed in range(25))))
    scene(99).save(bow.folder / "a.jpg")
    bow.run("build-index")
    ffmpeg("-stream_loop", 200, "-i", part, "-c", "copy", bow.folder / "long.mp4")
    with bow.start("build-index") as build:
        while not any(bow.folder.glob("models/reading-*")) and build.poll() is None:
            time.sleep(0.01)
        build.send_signal(signal.SIGINT)
        assert "interrupted" in build.communicate(timeout=20)[1]
    assert bow.json("info")["items"] == 1


def test_a_search_for_a_photo_loads_no_decoder_of_another_kind(bow):
    film(bow.folder / "a.mp4", shots((1, 1)))
    scene(1).save(bow.folder / "still.jpg")
    bow.run("build-index")

    def loaded(query):
        command = [BIN / "bow-search", query]
        log = subprocess.run(
            command, cwd=bow.folder, env={"LD_DEBUG": "files"}, capture_output=True, text=True, check=True
        ).stderr
        return set(re.findall(r"libavcodec|libpoppler|libraw", log))

    assert (loaded("still.jpg"), loaded("a.mp4")) == (set(), {"libavcodec"})
