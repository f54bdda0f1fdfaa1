"""every_format.py FOLDER: writes one picture in each format of the manual, and crop.jpg beside FOLDER."""

import subprocess
import sys
from pathlib import Path

from media import dng, ffmpeg, scene

folder = Path(sys.argv[1])
folder.mkdir(parents=True)
picture = scene(1, (704, 576))
picture.crop((60, 40, 640, 520)).save(folder.with_name("crop.jpg"))
for extension in ("jpg", "png", "webp", "tif", "gif", "bmp", "ppm", "jp2", "pdf"):
    picture.save(folder / f"a.{extension}")
dng(folder / "a.dng", picture, picture)
for line in (
    "vips copy a.png a.jxl",
    "vips colourspace a.png a.pfm scrgb",
    "heif-enc -o a.heic a.png",
    "heif-enc --avif -p speed=9 -o a.avif a.png",
):
    subprocess.run(line.split(), cwd=folder, check=True)
for name, codec in {
    "h264.mp4": "libx264",
    "hevc.mov": "libx265 -x265-params log-level=none",
    "prores.mov": "prores",
    "av1.mkv": "libaom-av1 -cpu-used 8",
    "vp9.webm": "libvpx-vp9",
    "mjpeg.avi": "mjpeg",
    "h264.mts": "libx264",
    "mpeg2.mpg": "mpeg2video",
    "wmv2.wmv": "wmv2",
    "flv.flv": "flv",
    "h263.3gp": "h263",
    "theora.ogv": "libtheora -q:v 7",
}.items():
    ffmpeg("-loop", 1, "-i", folder / "a.png", "-t", 1, "-c:v", *codec.split(), folder / name)
