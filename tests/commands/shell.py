"""Runs the commands as a user does. BOW_BIN is the folder that holds them."""

import json
import os
import random
import subprocess
from pathlib import Path

import pytest
from PIL import Image

BIN = Path(os.environ.get("BOW_BIN", Path(__file__).parents[2] / "build/bin")).resolve()
SAMPLES = Path("/usr/share/doc/opencv-doc/examples/data")


class Shell:
    def __init__(self, folder):
        self.folder = folder

    def start(self, command, *arguments, through=(), **options):
        return subprocess.Popen(
            [*through, BIN / f"bow-{command}", *arguments],
            cwd=self.folder,
            encoding="utf-8",  # strictly: no output may hold anything else
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options},
        )

    def run(self, command, *arguments, status=0, **options):
        with self.start(command, *arguments, **options) as process:
            try:
                out, err = process.communicate(timeout=120)
            finally:
                process.kill()
        assert process.returncode == status, err
        return subprocess.CompletedProcess(process.args, status, out, err)

    def error(self, command, *arguments, status=1, **options):
        """The one line of a command that fails."""
        done = self.run(command, *arguments, status=status, **options)
        assert not done.stdout
        (line,) = done.stderr.splitlines()
        assert line.startswith(f"bow-{command}: ")
        return line

    def json(self, command, *arguments, **options):
        return json.loads(self.run(command, "--json", *arguments, **options).stdout)

    def results(self, query, *arguments):
        """Every indexed photo by its name within the folder, best first."""
        answer = self.json("search", "--top", "10000", *arguments, "--", query)
        return {os.path.relpath(result["path"], self.folder): result for result in answer["results"]}

    def paint(self, name, seed, size=(96, 72)):
        """Writes a small JPEG that is unlike that of any other seed."""
        cells = (size[0] // 6, size[1] // 6)
        noise = Image.frombytes("RGB", cells, random.Random(seed).randbytes(3 * cells[0] * cells[1]))
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        noise.resize(size, Image.Resampling.BICUBIC).save(path, "JPEG", quality=90)
        return path

    def altered(self, name):
        """A crop of a photo, beside the folder. The file itself would match by its checksum alone."""
        with Image.open(self.folder / name) as photo:
            crop = self.folder.with_name(self.folder.name + "-crop.png")
            photo.crop((photo.width // 16, photo.height // 20, photo.width, photo.height)).save(crop)
        return crop

    def models(self):
        """The bytes of every file in the models folder."""
        return {path: path.read_bytes() for path in (self.folder / "models").rglob("*") if path.is_file()}


def with_mounts(script):
    """A prefix that runs a command after `script`, with mounts that no other process sees."""
    if subprocess.run(["unshare", "-rm", "true"], capture_output=True, check=False).returncode != 0:
        pytest.skip("this system does not allow a private mount namespace")
    return ["unshare", "-rm", "sh", "-ec", script + '; exec "$@"', "sh"]


def without_privilege():
    """A prefix under which even root must heed permissions."""
    return ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []


def with_fault(**settings):
    """A prefix that runs a command with one of the faults of faults.cpp."""
    faults = [f"FAULT_{name.upper()}={value}" for name, value in settings.items()]
    return ["env", f"LD_PRELOAD={BIN.parent / 'lib/libbow-faults.so'}", *faults]
