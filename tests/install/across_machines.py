"""across_machines.py NATIVE ARM: each of two builds opens, searches and extends the index of the other."""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from installed import QUERY, SAMPLES, SCENE, photos_in, run

native, arm = (Path(folder).resolve() for folder in sys.argv[1:])
machines = {"x86-64": ([], native), "Arm": (["qemu-aarch64"], arm)}


def bow(machine, command, *arguments, cwd):
    through, folder = machines[machine]
    return run(*through, folder / f"bow-{command}", *arguments, cwd=cwd)


def matches(machine, query, cwd):
    results = json.loads(bow(machine, "search", query, "--json", cwd=cwd))["results"]
    return [Path(result["path"]).name for result in results if result["match"]]


for writer, reader in (("x86-64", "Arm"), ("Arm", "x86-64")):
    with tempfile.TemporaryDirectory() as work:
        photos = photos_in(Path(work, "photos"))
        bow(writer, "build-index", cwd=photos)
        assert json.loads(bow(reader, "info", "--check", "--json", cwd=photos))["images"] == 5
        assert matches(writer, QUERY, photos) == matches(reader, QUERY, photos) == [SCENE]
        shutil.copy(SAMPLES / "left.jpg", photos)
        report = json.loads(bow(reader, "build-index", "--json", cwd=photos))
        assert (report["added"], report["unchanged"]) == (1, 5)
        assert matches(writer, SAMPLES / "right.jpg", photos) == ["left.jpg"]
    print(f"An index written on {writer} works on {reader}.")
