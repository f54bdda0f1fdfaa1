import os
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import room
from python_support import BIN, BOX, wait_until

import bow

POINTS = np.random.default_rng(0).integers(0, 256, (100_000, 128), np.uint8)


def test_colmap_reports_parts_progress_and_skips(tmp_path):
    room.photograph_corner(tmp_path / "images", range(3))
    (tmp_path / "images/empty.jpg").touch()
    stages = set()
    report = bow.colmap(
        tmp_path / "images",
        tmp_path / "db.db",
        single_camera=True,
        max_features=500,
        progress=lambda stage, *_: stages.add(stage),
    )
    assert (report.parts, report.verified) == ([[f"view {step}.jpg" for step in range(3)]], 3)
    assert report.reasons == {str(tmp_path / "images/empty.jpg"): "the file is empty"}
    assert {"Extracting", "Matching"} <= stages


def test_progress_comes_on_the_calling_thread_and_reaches_the_end(photos, tmp_path):
    heard = []
    bow.open(tmp_path).add(photos, progress=lambda _, *counts: heard.append((threading.get_ident(), *counts)))
    assert {thread for thread, *_ in heard} == {threading.get_ident()}
    assert (threading.get_ident(), 9, 9) in heard


def test_an_exception_from_progress_stops_the_work_and_keeps_what_is_done(crops, tmp_path):
    index = bow.open(tmp_path)
    with pytest.raises(ZeroDivisionError):
        index.add(crops, threads=1, progress=lambda stage, done, total: total == 300 and done and 1 / 0)
    kept = len(index)
    assert 0 < kept < 300
    assert index.add(crops).added == 300 - kept


def test_ctrl_c_stops_a_call_while_other_threads_run():
    steps = []

    def interrupt():
        wait_until(lambda: steps)
        os.kill(os.getpid(), signal.SIGINT)

    usual = signal.signal(
        signal.SIGINT, signal.default_int_handler
    )  # a background job starts with it ignored
    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        bow.kmeans(POINTS, 1000, iterations=1000, progress=lambda _, done, total: steps.append(done))
    signal.signal(signal.SIGINT, usual)
    assert steps[-1] < 900


@pytest.mark.parametrize("name", ["sift", "search"])
def test_a_brief_call_releases_the_gil(index, name):
    work = bow.sift if name == "sift" else index.search
    pixels = POINTS.reshape(-1, 1000)[:1000]
    started = threading.Event()
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # so this thread runs again only when the other lets go of the GIL
    try:
        with ThreadPoolExecutor(1) as pool:
            job = pool.submit(lambda: (started.set(), work(pixels)))
            turns = 0
            while not job.done():
                turns += started.is_set()
                threading.Event().wait(0.0005)
    finally:
        sys.setswitchinterval(usual)
    job.result()
    assert turns > 2


@pytest.mark.parametrize("order", ["cv2, faiss, bow", "bow, faiss, cv2"])
def test_it_works_beside_opencv_and_faiss(order):
    program = f"""import {order}
grey = cv2.imread({str(BOX)!r}, 0)
theirs = cv2.SIFT_create().detectAndCompute(grey, None)[1]
faiss.Kmeans(128, 4).train(theirs)
print(len(bow.sift(grey, extractor="opencv").descriptors))"""
    assert int(subprocess.check_output([sys.executable, "-c", program])) > 300


def test_a_missing_system_library_gets_the_line_that_installs_it(tmp_path):
    shutil.copytree(Path(bow.__file__).parent, tmp_path / "bow", ignore=shutil.ignore_patterns("__pycache__"))
    (extension,) = (tmp_path / "bow").glob("_core.*.so")
    extension.write_bytes(extension.read_bytes().replace(b"libbow.so", b"libnot.so"))
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    ran = subprocess.run(
        [sys.executable, "-c", "import bow"], env=environment, capture_output=True, text=True
    )
    assert ran.returncode == 1
    assert "bow needs libnot.so" in ran.stderr
    assert "sudo apt-get install libvips42" in ran.stderr.splitlines()[-1]


def test_a_python_that_has_no_extension_is_told_so(tmp_path):
    shutil.copytree(Path(bow.__file__).parent, tmp_path / "bow", ignore=shutil.ignore_patterns("_core.*"))
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    ran = subprocess.run(
        [sys.executable, "-c", "import bow"], env=environment, capture_output=True, text=True
    )
    assert "no extension for Python 3." in ran.stderr.splitlines()[-1]


@pytest.mark.parametrize("packages", ["lib/python3.13/site-packages", "lib/python3/dist-packages", "."])
def test_the_launcher_of_a_wheel_finds_its_command(tmp_path, packages):
    prefix = tmp_path / "odd [a-z]* name"
    (prefix / "bin").mkdir(parents=True)
    (tmp_path / "link").symlink_to(shutil.copy(BIN.parent / "python/bow_launcher", prefix / "bin/bow-search"))
    line = [tmp_path / "link", "--version"]
    assert "install bow-search again" in subprocess.run(line, capture_output=True, text=True).stderr
    (prefix / packages / "bow").mkdir(parents=True)
    (prefix / packages / "bow/bin").symlink_to(BIN)
    assert subprocess.check_output(line, text=True) == f"bow-search {bow.__version__}\n"
