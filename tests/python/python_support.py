"""Photos and commands for the tests of the Python package."""

import json
import os
import subprocess
import time
from pathlib import Path

from PIL import Image

SAMPLES = Path("/usr/share/doc/opencv-doc/examples/data")
BIN = Path(os.environ.get("BOW_BIN", Path(__file__).parents[2] / "build/bin")).resolve()
BOX = SAMPLES / "box.png"
CLASSES = {
    "box": ["box_in_scene.png"],
    "graf": ["graf1.png", "graf3.png"],
    "leuven": ["leuvenA.jpg", "leuvenB.jpg"],
    "other": ["baboon.jpg", "butterfly.jpg", "home.jpg", "messi5.jpg"],
}


def command(name, *arguments):
    """The output of a command, as a list of its lines of JSON."""
    output = subprocess.check_output([BIN / name, *map(str, arguments)])
    return [json.loads(line) for line in output.splitlines()]


def write_crops(folder, count):
    """Small photos, all different, many of which overlap."""
    folder.mkdir()
    names = ["graf1.png", "leuvenA.jpg", "baboon.jpg", "starry_night.jpg"]
    sources = [Image.open(SAMPLES / name).convert("RGB") for name in names]
    for i in range(count):
        left, top = i * 7 % 251, i * 13 % 241
        sources[i % 4].crop((left, top, left + 256, top + 192)).save(folder / f"{i:04}.jpg")
    return folder


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.005)
