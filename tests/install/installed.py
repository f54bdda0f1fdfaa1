"""The main job, run by an installed bow: find a box in a scene among other photos."""

import json
import re
import shutil
import subprocess
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
SAMPLES = Path("/usr/share/doc/opencv-doc/examples/data")
QUERY = SAMPLES / "box.png"
SCENE = "box_in_scene.png"


def run(*command: str | Path, cwd: Path | None = None) -> str:
    """Its standard output. Failing, it raises with all that the command printed."""
    ran = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    if ran.returncode != 0:
        raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{ran.stdout}{ran.stderr}")
    return ran.stdout


def photos_in(folder: Path) -> Path:
    folder.mkdir(parents=True)
    for name in (SCENE, "graf1.png", "leuvenA.jpg", "baboon.jpg", "home.jpg"):
        shutil.copy(SAMPLES / name, folder)
    return folder


def code_blocks(page: str, language: str) -> list[str]:
    return re.findall(rf"^```{language}\n(.*?)^```", (SOURCE / "docs" / page).read_text(), re.M | re.S)


def matches_by_commands(bin_folder: Path, work: Path) -> list[str]:
    photos = photos_in(work)
    run(bin_folder / "bow-train", "--k", "200", cwd=photos)
    run(bin_folder / "bow-build-index", cwd=photos)
    answer = json.loads(run(bin_folder / "bow-search", QUERY, "--json", cwd=photos))
    return [Path(result["path"]).name for result in answer["results"] if result["match"]]


def matches_by_program(cmake_lists: str, work: Path, *settings: str) -> list[str]:
    """Builds and runs the program of docs/library.md."""
    photos = photos_in(work / "photos")
    (work / "main.cpp").write_text(code_blocks("library.md", "cpp")[0])
    (work / "CMakeLists.txt").write_text(cmake_lists)
    run("cmake", "-S", work, "-B", work / "build", *settings)
    run("cmake", "--build", work / "build")
    lines = run(work / "build/finder", photos, QUERY, cwd=work).splitlines()
    return [Path(line.rpartition(" ")[0]).name for line in lines]
