"""Kills, full disks, rivals and drives that go away."""

import contextlib
import fcntl
import itertools
import os
import random
import resource
import shutil
import signal
import time
from pathlib import Path

import pytest
from shell import BIN, with_fault, with_mounts, without_privilege

PINNED = Path(__file__).parents[1] / "data/format-1"


def wait_for_lock(process):
    """Returns once the build has the lock file open, or has ended."""
    while process.poll() is None:
        with contextlib.suppress(OSError):
            if any(
                os.readlink(fd).endswith("index/lock") for fd in Path(f"/proc/{process.pid}/fd").iterdir()
            ):
                return
        time.sleep(0.001)


def test_200_kills_lose_no_committed_photo(bow):
    albums = {f"album{a}": {f"album{a}/{i}.jpg" for i in range(2)} for a in range(30)}
    for seed, name in enumerate(sorted(set().union(*albums.values()))):
        bow.paint(name, seed)
    bow.paint("query.jpg", 1000)
    bow.run("train", "--k", "16")
    bow.run("build-index", "query.jpg")

    chance = random.Random(1)
    held = {"query.jpg"}
    span = 0.02  # follows the length of a build, so that kills fall all over it
    kills = {"before": 0, "after": 0}
    while sum(kills.values()) < 200:
        # Each album is a segment, so that there are merges all along.
        album = chance.choice(list(albums))
        adding = not albums[album] <= held
        wanted = held | albums[album] if adding else held - albums[album]
        line = [album] if adding else ["--remove", album]
        if not adding and chance.random() < 0.5:  # only a file table changes
            (bow.folder / min(albums[album])).chmod(chance.choice([0o600, 0o644]))
            line, wanted = [album], held
        with bow.start("build-index", *line) as build:
            wait_for_lock(build)
            time.sleep(chance.uniform(0, span))
            build.kill()
        now = set(bow.results("query.jpg", "--no-verify"))
        assert build.returncode in (0, -signal.SIGKILL)
        assert now in ([wanted] if build.returncode == 0 else [held, wanted])
        if build.returncode != 0:
            kills["after" if now == wanted else "before"] += 1
        span *= 0.8 if build.returncode == 0 else 1 if now == wanted else 1.05
        held = now
    assert min(kills.values()) > 0
    assert bow.json("info", "--check")["images"] == len(held)
    assert "damaged" not in bow.run("build-index", *albums).stderr
    files = [name for name in os.listdir(bow.folder / "models/index") if not name.startswith("files-")]
    assert len(files) == bow.json("info")["segments"] + 4  # a lock, a vocabulary, a manifest and its copy


@pytest.mark.parametrize("line", [[], ["--rebuild"], ["--remove", "5.jpg"]], ids=str)
def test_a_kill_at_any_step_of_a_migration_leaves_a_whole_index(bow, line):
    def restore():
        shutil.rmtree(bow.folder / "models", ignore_errors=True)
        shutil.copytree(PINNED, bow.folder, dirs_exist_ok=True)

    restore()
    query = bow.altered("2.jpg")
    before = bow.results(query)
    bow.run("build-index", *line)
    after = bow.results(query)
    formats = set()
    for step in itertools.count(1):
        restore()
        with bow.start("build-index", *line, through=with_fault(kill_at=step)) as build:
            if build.wait() == 0:
                break
        assert bow.results(query) in (before, after)
        formats.add(bow.json("info", "--check")["format"])
        assert "damaged" not in bow.run("build-index", *line).stderr
        assert bow.results(query) == after
    assert formats == {1, 2}


@pytest.mark.parametrize("line", [["build-index"], ["train", "--k", "8"]], ids=str)
def test_a_file_that_crashes_its_decoder_is_named_and_then_passed(bow, line):
    for name, size in [("a.jpg", (96, 72)), ("bad.jpg", (102, 72)), ("c.jpg", (90, 72))]:
        bow.paint(name, 1, size)
    crashing = with_fault(crash_width=102)
    assert "bad.jpg" in bow.run(*line, through=crashing, status=-signal.SIGSEGV).stderr
    for _ in range(2):
        skipped, _ = bow.run(*line, through=crashing).stderr.splitlines()
        assert "bad.jpg: it crashes its decoder" in skipped
    assert bow.json("build-index")["images"] == 3  # the decoder has been mended
    assert not [name for name in os.listdir(bow.folder / "models") if name.startswith(("crashed", "reading"))]


def copies(photo, count):
    for i in range(count):
        os.link(photo, photo.with_name(f"copy{i:05}.jpg"))


def test_a_long_build_commits_as_it_goes(bow):
    copies(bow.paint("a.jpg", 1, (24, 24)), 10_000)
    with bow.start("build-index") as build:
        while build.poll() is None and not (bow.folder / "models/index/manifest.bow").exists():
            time.sleep(0.002)
        build.kill()
    assert 0 < bow.json("info", "--check")["images"] < 10_000


def test_ctrl_c_commits_and_exits(bow):
    copies(bow.paint("a.jpg", 1, (640, 480)), 2000)
    (bow.folder / "b.jpg").write_text("skipped second, which tells that the first is read")
    with bow.start("build-index") as build:
        assert "b.jpg" in build.stderr.readline()
        build.send_signal(signal.SIGINT)
        assert "run it again" in build.stderr.read()
    assert build.returncode == 1
    assert 0 < bow.json("info", "--check")["images"] < 2000


def test_a_second_writer_is_told_and_readers_go_on(indexed):
    with open(indexed.folder / "models/index/lock") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "another process is writing" in indexed.error("build-index")
        assert len(indexed.results("home.jpg")) == 3


def test_a_write_that_fails_changes_nothing(indexed):
    indexed.paint("new.jpg", 1)
    before = indexed.models()
    for line in (["build-index"], ["build-index", "--remove", "home.jpg"], ["train", "--k", "8"]):
        error = indexed.error(*line, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (64, 64)))
        assert "free some space" in error
        assert indexed.models() == before


def test_a_disk_that_fills_at_any_step_keeps_the_index_whole(bow):
    for i in range(8):
        bow.paint(f"{i}.jpg", i)
    bow.run("train", "--k", "16", "--models", "seed")
    for i in range(7):  # the eighth segment starts a merge
        bow.run("build-index", f"{i}.jpg", "--models", "seed")
    (bow.folder / "disk").mkdir()
    script = f"""mount -t tmpfs -o size=1m none disk
        for pages in 0 1 2 3 4 6 8 12 200; do
          rm -rf disk/*; cp -r seed disk/models
          cat /dev/zero > disk/filler 2> /dev/null || true
          size=$(($(stat -c %s disk/filler) - pages * 4096)); truncate -s $((size > 0 ? size : 0)) disk/filler
          '{BIN}/bow-build-index' 7.jpg --models disk/models || true
          '{BIN}/bow-info' --check --models disk/models | grep photos
        done"""
    done = bow.run("info", "--models", "disk/models", through=with_mounts(script))
    counts = [int(line.split()[1]) for line in done.stdout.splitlines() if line.startswith("photos")]
    assert counts == sorted(counts) and (counts[0], counts[-1]) == (7, 8)
    assert done.stderr.count("No space left on device; free some space") > counts.count(7)  # in merging too


def test_damage_is_named_never_scored_and_repaired(indexed):
    query = indexed.altered("home.jpg")
    expected = indexed.results(query)
    (segment,) = (indexed.folder / "models/index").glob("segment-*")
    data = segment.read_bytes()
    segment.write_bytes(data[:600] + bytes(byte ^ 1 for byte in data[600:]))
    assert segment.name in indexed.error("info", "--check")
    assert "run bow-build-index" in indexed.error("search", "home.jpg")
    assert "repairing" in indexed.run("build-index").stderr
    assert indexed.results(query) == expected


def test_what_cannot_be_read_is_kept(bow):
    for seed, name in enumerate(["a.jpg", "locked/b.jpg", "listed/c.jpg"]):
        bow.paint(name, seed)
    bow.run("build-index")
    for name, mode in [("a.jpg", 0), ("locked", 0), ("listed", 0o444)]:
        (bow.folder / name).chmod(mode)
    said = bow.run("build-index", through=without_privilege()).stderr
    assert said.count("Permission denied") == 3
    assert "The index holds 3 photos" in said
