"""Adding and removing photos, beside builds and across kills."""

import fcntl
import http.client
import os
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from harness import copy_samples, run, sample


def test_it_starts_without_an_index_and_writes_nothing_until_a_photo_comes(start, tmp_path):
    server = start()
    assert server.get("/api/info").json["images"] == 0
    assert server.search(sample("box.png")).json["results"] == []
    assert server.add("junk.jpg", b"junk").status == 422
    assert list(tmp_path.iterdir()) == []
    added = server.add("scene.png", sample("box_in_scene.png"))
    assert (added.status, added.json["images"]) == (201, 1)
    [result] = server.search(sample("box.png")).json["results"]
    assert (result["path"], result["match"]) == (added.json["path"], True)


def test_a_first_build_after_uploads_reads_the_current_folder(start, tmp_path):
    server = start()
    upload = server.add("box.png", sample("box.png")).json["path"]
    copy_samples(tmp_path, {"home.jpg": "home.jpg"})
    run(tmp_path, "build-index")
    assert server.paths() == [str(tmp_path / "home.jpg"), upload]


@pytest.mark.parametrize(
    "upkeep", [["--rebuild"], ["--rebuild", "--compact"], ["--kinds", "photo"], ["--embedding", "none"]]
)
def test_the_upkeep_of_uploads_does_not_read_the_current_folder(start, tmp_path, upkeep):
    server = start()
    upload = server.add("box.png", sample("box.png")).json["path"]
    copy_samples(tmp_path, {"private.jpg": "home.jpg"})
    run(tmp_path, "build-index", *upkeep)
    assert server.paths() == [upload]
    run(tmp_path, "build-index", "--remove", upload)
    run(tmp_path, "build-index", *upkeep)
    assert server.paths() == []


def test_an_upload_never_replaces_another(server):
    first, again, other = (server.add("a.png", sample(name)) for name in ("box.png", "box.png", "blox.jpg"))
    assert [first.status, again.status, other.status] == [201, 200, 201]
    assert first.json["path"] == again.json["path"]
    assert Path(first.json["path"]).read_bytes() == sample("box.png")
    assert Path(other.json["path"]).read_bytes() == sample("blox.jpg")
    assert other.json["images"] == 7


def test_a_name_cannot_leave_the_uploads_folder(server):
    server.add("file.png", sample("box.png"))
    (server.uploads / "link").symlink_to(server.folder / "photos")
    before = sorted(server.folder.rglob("*"))
    outside = str(server.folder / "a.png")
    for name in [
        "../a.png",
        "b/../../a.png",
        outside,
        "..",
        "link/a.png",
        "file.png/a.png",
        "a\r\nB: c",
        "a" * 300,
    ]:
        assert server.add(name, sample("box.png")).status == 400, name
    assert sorted(server.folder.rglob("*")) == before


def test_a_photo_that_the_index_refuses_is_not_kept(server):
    run(server.folder, "build-index", "--kinds", "video")
    assert "of the kind photo" in server.add("shot.png", sample("box.png")).json["error"]
    assert list(server.uploads.iterdir()) == []


def test_removing_deletes_an_upload_but_never_a_users_file(server):
    upload = Path(server.add("boxes/box.png", sample("box.png")).json["path"])
    copy_samples(server.folder, {"own/blox.jpg": "blox.jpg"})
    (server.uploads / "link").symlink_to(server.folder / "own")
    run(server.folder, "build-index")
    own = [server.folder / "photos/other/home.jpg", server.uploads / "link/blox.jpg"]
    assert [server.remove(path).status for path in [upload, *own, upload]] == [200, 200, 200, 404]
    assert [path.exists() for path in [upload, *own]] == [False, True, True]
    run(server.folder, "build-index")
    assert len(server.paths()) == 4


def test_adding_and_removing_leaves_no_growing_trace(server):
    sizes = []
    for number in range(3):
        server.remove(server.add(f"{number}.png", sample("box.png")).json["path"])
        sizes.append(server.get("/api/info").json["bytes"])
    assert len(set(sizes)) == 1


def test_builds_beside_the_server_show_up_and_keep_the_uploads(server):
    upload = server.add("box.png", sample("box.png")).json["path"]
    (server.uploads / ".left-by-a-kill.partial").write_bytes(sample("blox.jpg"))
    copy_samples(server.folder, {"photos/new.jpg": "building.jpg"})
    run(server.folder, "train", "--k", "64")
    run(server.folder, "build-index")
    info = server.get("/api/info").json
    assert (info["images"], info["words"]) == (7, 64)
    assert server.search(sample("box.png")).json["results"][0]["path"] == upload


def test_while_another_process_writes_searches_go_on_and_changes_are_refused(server):
    before = server.paths()
    with open(server.folder / "models/index/lock") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert server.search(sample("box.png")).json["results"][0]["match"]
        refused = server.add("box.png", sample("box.png"))
    assert (refused.status, refused.headers["Retry-After"]) == (503, "1")
    run(server.folder, "build-index")
    assert server.paths() == before


@pytest.mark.parametrize("seed", range(4))
def test_acknowledged_changes_survive_a_kill(start, tmp_path, seed):
    server = start()
    kept, removed, unexpected = [], [], []
    under_way = threading.Event()

    def change():
        try:
            for number in range(10_000):
                kept.append(server.add(f"{number}.png", sample("box.png") + bytes(number)).json["path"])
                if number % 2:
                    path = kept.pop(0)
                    assert server.remove(path).status == 200
                    removed.append(path)
                    under_way.set()
        except (OSError, http.client.HTTPException):
            pass
        except (AssertionError, KeyError) as error:
            unexpected.append(error)
        under_way.set()

    client = threading.Thread(target=change)
    client.start()
    under_way.wait()
    time.sleep(random.Random(seed).uniform(0, 0.4))
    server.kill()
    client.join()
    assert removed
    assert not unexpected
    server = start()
    for check in (["info", "--check"], ["build-index"]):
        assert set(kept) <= set(server.paths())
        assert not set(removed) & set(server.paths())
        run(tmp_path, *check)
    assert set(kept) <= set(server.paths())
    assert not set(removed) & set(server.paths())


def test_a_backup_that_is_copied_over_the_models_gives_errors_and_then_answers(start):
    server = start()
    server.add("scene.png", sample("box_in_scene.png"))
    expected = server.search(sample("box.png")).json
    (segment,) = (server.folder / "models/index").glob("segment-*")
    backup = segment.read_bytes()
    done = threading.Event()

    def overwrite():
        while not done.wait(0.003):
            segment.write_bytes(backup)

    with ThreadPoolExecutor(1) as pool:
        pool.submit(overwrite)
        try:
            replies = [server.search(sample("box.png")) for _ in range(60)]
        finally:
            done.set()
    assert all(reply.json == expected or reply.status in (500, 503) for reply in replies)
    os.truncate(segment, 0)
    assert segment.name in server.search(sample("box.png")).json["error"]
    segment.write_bytes(backup)
    assert server.search(sample("box.png")).json == expected


def test_an_upload_of_an_indexed_photo_is_listed_as_its_duplicate(server):
    upload = server.add("again.jpg", sample("home.jpg")).json["path"]
    (group,) = server.get("/api/duplicates", protect=server.folder / "photos").json["groups"]
    assert [(file["path"], file["relation"]) for file in group["others"]] == [(upload, "identical")]
    assert server.get("/api/duplicates", protect="/etc").status == 404
