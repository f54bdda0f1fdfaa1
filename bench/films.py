"""Video: how often a still is traced to its film and time, and what indexing costs in time and bytes.

The films are cut from pans over PHOTOS. They are indexed together with the clips, of real footage.
"""

import argparse
import io
import json
import random
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from common import bow, fresh, photos_in, print_head, print_row, print_shares, run
from PIL import Image, ImageDraw, ImageFont, ImageOps

RATE = 25
FFMPEG = ("ffmpeg", "-v", "error", "-y")
FONT = "/usr/share/fonts/truetype/liberation/LiberationSans-Bold.ttf"


def pan(photo: Image.Image, size: tuple[int, int], frames: int, rng: random.Random) -> Iterator[Image.Image]:
    """A window that moves and zooms between two random places."""

    def window() -> tuple[float, ...]:
        width = rng.uniform(0.5, 0.95) * min(photo.width, photo.height * size[0] / size[1])
        height = width * size[1] / size[0]
        x, y = rng.uniform(0, photo.width - width), rng.uniform(0, photo.height - height)
        return x, y, x + width, y + height

    first, last = window(), window()
    for frame in range(frames):
        left, top, right, bottom = (
            a + (b - a) * frame / max(frames, RATE) for a, b in zip(first, last, strict=True)
        )
        yield photo.resize(size, Image.Resampling.BILINEAR, (left, top, right, bottom))


def cut_film(
    film: Path, photos: Iterator[Path], seconds: int, size: tuple[int, int], *encoding: str
) -> list[float]:
    """Shots last one to six seconds, and every eighth only a few frames. Returns the middles of those."""
    rng = random.Random(film.name)
    source = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", "{}x{}".format(*size), "-r", str(RATE), "-i", "-"]
    short, done = [], 0
    with subprocess.Popen(
        [*FFMPEG, *source, *encoding, "-pix_fmt", "yuv420p", film], stdin=subprocess.PIPE
    ) as encoder:
        while encoder.stdin and done < seconds * RATE:
            frames = rng.randint(1, 8) if rng.random() < 1 / 8 else rng.randint(RATE, 6 * RATE)
            if frames < RATE:
                short.append((done + frames // 2 - 0.25) / RATE)
            for frame in pan(Image.open(next(photos)).convert("RGB"), size, frames, rng):
                encoder.stdin.write(frame.tobytes())
            done += frames
    return short


def seconds_of(video: Path) -> float:
    return float(
        run("ffprobe", "-v", "error", "-show_entries", "format=duration", "-of", "csv=p=0", video).output
    )


def still_at(video: Path, time: float) -> Image.Image:
    frame = [
        *FFMPEG,
        "-ss",
        str(time),
        "-i",
        str(video),
        "-frames:v",
        "1",
        "-c:v",
        "ppm",
        "-f",
        "image2pipe",
        "-",
    ]
    return Image.open(io.BytesIO(subprocess.check_output(frame)))


def cropped(still: Image.Image, rng: random.Random) -> Image.Image:
    x, y = (rng.randint(0, side // 5) for side in still.size)
    return still.crop((x, y, x + still.width * 4 // 5, y + still.height * 4 // 5))


def subtitled(still: Image.Image, rng: random.Random) -> Image.Image:
    words = ["nobody", "told", "me", "that", "we", "would", "leave", "before", "the", "morning"]
    lines = "\n".join(" ".join(rng.choices(words, k=6)) for _ in range(2))
    font = ImageFont.truetype(FONT, still.height // 16)
    place = (still.width / 2, still.height * 0.86)
    ImageDraw.Draw(still).text(place, lines, "white", font, "mm", stroke_width=2, stroke_fill="black")
    return still


def framed(still: Image.Image, rng: random.Random) -> Image.Image:
    """As in a screenshot of a page that plays the video."""
    page = Image.new("RGB", (1600, 1000), rng.choice(("white", "#181818")))
    page.paste(ImageOps.contain(still, (1000, 620)), (60, 110))
    for row in range(10):
        text = f"Episode {rng.randint(1, 99)}, seen {rng.randint(1, 9999)} times"
        ImageDraw.Draw(page).text((1110, 110 + 80 * row), text, "grey", ImageFont.truetype(FONT, 28))
    return page


FORMS: dict[str, Callable[[Image.Image, random.Random], Image.Image]] = {
    "cropped": cropped,
    "subtitled": subtitled,
    "framed": framed,
    "mirrored": lambda still, _: ImageOps.mirror(still),
}


def make_set(work: Path, photos: Path, clips: list[Path]) -> None:
    """Each still is named FORM_KIND_VIDEO_TIME.jpg."""
    for folder in ("videos", "stills", "timed"):
        (work / folder).mkdir(parents=True)
    rng = random.Random(0)
    source = iter(rng.sample(photos_in(photos), 400))
    moments = []
    for number in range(4):
        film = work / f"videos/film{number}.mp4"
        short = cut_film(film, source, 120, (960, 540), "-preset", "veryfast")
        moments += [("short", film, time) for time in short]
        moments += [("pans", film, rng.uniform(0, 119)) for _ in range(25)]
    for clip in clips:
        video = Path(shutil.copy(clip, work / "videos"))
        moments += [("clips", video, rng.uniform(0.2, seconds_of(video) - 0.5)) for _ in range(12)]
    for kind, video, time in moments:
        still = still_at(video, time)
        for name, form in FORMS.items():
            form(still.copy(), rng).save(
                work / f"stills/{name}_{kind}_{video.stem}_{time:.2f}.jpg", quality=80
            )
    cut_film(work / "timed/clean.mp4", source, 40, (1920, 1080), "-preset", "faster")
    grain = ["-vf", "noise=c0s=6:c0f=t", "-preset", "veryfast", "-b:v", "12M", "-bf", "0"]
    run(*FFMPEG, "-i", work / "timed/clean.mp4", *grain, work / "timed/grainy-without-b-frames.mp4")


def index(videos: Path, models: Path) -> float:
    return bow("build-index", videos, "--models", fresh(models)).seconds


def trace_stills(work: Path) -> None:
    index(work / "videos", work / "models")
    outcomes = defaultdict(list)
    for answer in bow("search", work / "stills", "--models", work / "models", "--json").answers():
        form, kind, *video, time = Path(answer["query"]).stem.split("_")
        first = answer["results"][0]
        right = (
            Path(first["path"]).stem == "_".join(video)
            and first["start"] - 1 <= float(time) <= first["end"] + 1
        )
        for group in (form, kind, "all"):
            outcomes[group].append((right, right and first["match"]))
    print_shares(("Stills", "Number", "Right, %", "And a match, %"), outcomes)


def measure_costs(work: Path) -> None:
    models = work / "one"
    print_head(("Video", "Seconds", "Frames kept", "KB", "MB an hour"))
    for video in sorted((work / "videos").iterdir()):
        index(video, models)
        info, seconds = json.loads(bow("info", "--models", models, "--json").output), seconds_of(video)
        print_row(
            video.name, seconds, info["items"], info["bytes"] / 1e3, info["bytes"] * 3600 / seconds / 1e6
        )
    print_head(("Video", "bow, s", "ffmpeg, s", "Ratio"))
    for video in sorted((work / "timed").iterdir()):
        turns = [
            (index(video, models), run(*FFMPEG, "-i", video, "-an", "-f", "null", "-").seconds)
            for _ in range(3)
        ]
        ours, theirs = map(min, zip(*turns, strict=True))
        print_row(video.name, ours, theirs, ours / theirs)


def measure_hours(work: Path, photos: Path, clips: list[Path]) -> None:
    """An edited film in which no photo returns, and each clip that lasts over half a minute, in a loop."""
    folder = work / "hours"
    if not folder.exists():
        folder.mkdir()
        cut_film(folder / "edited.mp4", iter(photos_in(photos)), 3600, (512, 288), "-preset", "ultrafast")
        for clip in (clip for clip in clips if seconds_of(clip) > 30):
            run(*FFMPEG, "-stream_loop", -1, "-i", clip, "-t", 3600, "-an", "-c", "copy", folder / clip.name)
    print_head(("An hour of", "Seconds to index", "Frames kept", "MB"))
    for video in sorted(folder.iterdir()):
        seconds = index(video, work / "one")
        info = json.loads(bow("info", "--models", work / "one", "--json").output)
        print_row(video.name, seconds, info["items"], info["bytes"] / 1e6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="holds the films and stills, which are made once")
    parser.add_argument("photos", type=Path, help="a folder of 400 JPEGs or more")
    parser.add_argument("clips", type=Path, nargs="*")
    parser.add_argument("--hours", type=Path, help="a folder of 1,300 JPEGs or more, for films of an hour")
    arguments = parser.parse_args()
    if not arguments.work.exists():
        make_set(arguments.work, arguments.photos, arguments.clips)
    if arguments.hours:
        measure_hours(arguments.work, arguments.hours, arguments.clips)
    else:
        trace_stills(arguments.work)
        measure_costs(arguments.work)


if __name__ == "__main__":
    main()
