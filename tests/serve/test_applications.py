"""What a user's own program needs: ids, labels, forms, another origin, and folders that are watched."""

import itertools
import json
import subprocess
import threading
from http.client import HTTPException
from pathlib import Path
from urllib.parse import quote

import pytest
from harness import ENVIRONMENT, SAMPLES, TOKEN, copy_samples, run, sample, wait_until

SITE = "https://shop.example"


def address(own_id):
    return "/api/images/" + quote(own_id, safe="")


@pytest.mark.parametrize("own_id", ["sku-1", "../a/b c+é%41?#", ".", "@eaDir", "x" * 200])
def test_a_photo_is_added_replaced_read_and_removed_by_its_id(start, own_id):
    server = start()
    added = server.call("PUT", address(own_id), sample("home.jpg"), label=["product=tea", "size=1"])
    assert (added.status, added.json["id"]) == (201, own_id)
    for _ in range(2):
        replaced = server.call("PUT", address(own_id), sample("box_in_scene.png"), label="size=2")
        assert (replaced.status, replaced.json["images"]) == (200, 1)
    record = server.get(address(own_id)).json
    assert (record["id"], record["labels"], record["width"]) == (own_id, {"product": "tea", "size": "2"}, 512)
    assert server.call("PUT", address(own_id), b"junk").status == 422
    assert server.call("PUT", address("twin"), sample("box_in_scene.png")).json["images"] == 2
    assert server.call("PATCH", address(own_id), label="size=").status == 200

    (result,) = server.search(sample("box.png"), where="product=tea").json["results"]
    assert (result["id"], result["labels"], result["match"]) == (own_id, {"product": "tea"}, True)
    assert server.call("DELETE", address(own_id)).json["images"] == 1
    assert [server.call(method, address(own_id)).status for method in ("GET", "DELETE", "PATCH")] == [404] * 3
    assert [path.name for path in (server.uploads / "by-id").iterdir()] == ["twin"]
    assert b"product" not in (server.folder / "models/labels.bow").read_bytes()


@pytest.mark.parametrize("own_id", ["", "a\nb", "x" * 201])
def test_a_bad_id_is_refused(shared, own_id):
    assert shared.call("PUT", address(own_id), sample("box.png")).status == 400


def test_replacing_deletes_no_other_photo(server):
    first = server.call("PUT", address("y"), sample("blox.jpg")).json["path"]
    (server.folder / "ids.csv").write_text(f"path,id\n{first},z\n")
    run(server.folder, "build-index", "--labels", "ids.csv")
    assert server.call("PUT", address("y"), sample("HappyFish.jpg")).status == 201
    assert server.get(address("z")).json["path"] == first
    assert server.add("by-id/y/other.jpg", sample("blox.jpg")).status == 400
    run(server.folder, "build-index", "photos/other/home.jpg", "--id", "z")
    assert first not in server.paths()
    assert Path(first).exists()


def test_a_table_labels_uploads_by_id_and_indexes_nothing_else(start, tmp_path):
    server = start()
    for name in ("box.png", "blox.jpg"):
        server.call("PUT", address(name), sample(name))
    (tmp_path / "snapshot.jpg").write_bytes(sample("HappyFish.jpg"))
    (tmp_path / "shop.csv").write_text("ID;shop\nbox.png;north\n")
    run(tmp_path, "build-index", "--labels", "shop.csv")
    assert server.get(address("box.png")).json["labels"] == {"shop": "north"}
    assert len(server.paths()) == 2


def test_a_photo_that_is_cut_off_behind_its_header_leaves_no_trace(server):
    server.call("PUT", address("a"), sample("blox.jpg"))
    before = (server.paths(), sorted(server.uploads.rglob("*")))
    for method, target in (("PUT", address("a")), ("PUT", address("b")), ("POST", "/api/images")):
        refusal = server.call(method, target, sample("home.jpg")[:9000], name="cut.jpg")
        assert refusal.status == 422
        assert "cut off" in refusal.json["error"] and str(server.uploads) not in refusal.json["error"]
    assert (server.paths(), sorted(server.uploads.rglob("*"))) == before
    assert server.get(address("a")).status == 200


def test_a_change_that_would_be_ignored_is_refused(server):
    server.call("PUT", address("a"), sample("blox.jpg"))
    assert "takes no body" in server.call("PATCH", address("a"), b'{"labels": {"a": "b"}}').json["error"]
    assert "use PUT" in server.call("POST", "/api/images", sample("box.png"), id="b").json["error"]
    assert server.search(sample("box.png"), mirror="True").status == 200


def test_an_id_names_its_old_photo_or_its_new_one_after_a_kill(start):
    photos = [sample("blox.jpg"), sample("HappyFish.jpg")]
    server = start()
    server.call("PUT", address("a"), photos[0], label="k=v")
    for attempt in range(12):
        killer = threading.Timer(0.004 * attempt, server.process.kill)
        killer.start()
        with pytest.raises((OSError, HTTPException)):
            for turn in itertools.count(attempt):
                server.call("PUT", address("a"), photos[turn % 2])
        server.kill()
        server = start()
        assert server.get(address("a")).json["labels"] == {"k": "v"}
    run(server.folder, "build-index")
    assert server.call("PUT", address("a"), photos[0]).json["images"] == 1


def test_forms_work_as_curl_sends_them(server):
    def send(route, *fields):
        words = [word for field in fields for word in ("-F", field)]
        done = subprocess.run(
            ["curl", "-qs", *words, server.url + route], env=ENVIRONMENT, capture_output=True, check=True
        )
        return json.loads(done.stdout)

    box = f"@{SAMPLES / 'box.png'}"
    assert (
        send("api/search", "top=2", f"anything={box}")
        == server.search(sample("box.png"), top=2, name="box.png").json
    )
    added = send("api/images", f'file={box};filename="a; name=b.png"', "label=k=v", "label=l=w")
    assert added["path"] == str(server.uploads / "a; name=b.png")
    assert server.get("/api/images", where=["k=v", "l=w"]).json["total"] == 1
    assert "several files" in send("api/search", f"a={box}", f"b={box}")["error"]
    assert "nonsense" in send("api/search", f"a={box}", "nonsense=1")["error"]


def test_one_named_site_may_call_but_never_as_the_owner(indexed, start):
    server = start("--allow-origin", SITE + "/", "--token", TOKEN)
    foreign = {"Origin": SITE, "Sec-Fetch-Site": "cross-site"}
    allowed = foreign | {"Authorization": f"Bearer {TOKEN}"}
    for method, route, headers, status in [
        ("OPTIONS", address("a"), foreign, 200),
        ("GET", "/api/info", allowed, 200),
        ("GET", "/api/info", foreign, 401),
        ("GET", "/api/nothing", allowed, 404),
        ("GET", "/api/disk", allowed | server.owner, 403),
    ]:
        reply = server.call(method, route, headers=headers)
        assert (reply.status, reply.headers["Access-Control-Allow-Origin"]) == (status, SITE)
    for other in (SITE + ".evil.example", "http://shop.example", "null"):
        for method in ("GET", "OPTIONS"):
            reply = server.call(method, "/api/info", headers=allowed | {"Origin": other})
            assert (reply.status, reply.headers["Access-Control-Allow-Origin"]) == (403, None)
    assert run(indexed, "serve", "--allow-origin", "*", check=False).returncode == 2


@pytest.mark.parametrize(
    "request_line",
    [
        "GET /api/disk",
        "GET /api/build",
        "POST /api/build",
        "DELETE /api/build",
        "POST /api/duplicates/move",
        "POST /api/duplicates/undo",
    ],
)
def test_the_disk_is_for_the_owner_alone(shared, request_line):
    wrong = {"Owner-Key": "0" * 32}
    for headers in (
        {},
        {"Owner-Key": ""},
        wrong,
        shared.owner | {"Origin": SITE},
        shared.owner | {"Host": "evil.example"},
    ):
        assert shared.call(*request_line.split(), headers=headers, folder=shared.folder).status == 403


def test_the_collection_is_listed_by_folder_and_by_name(shared):
    photos = str(shared.folder / "photos")
    assert shared.get("/api/folders").json == {"folders": [{"path": photos, "images": 5}]}
    inner = shared.get("/api/folders", under=photos).json["folders"]
    assert [(folder["path"][len(photos) :], folder["images"]) for folder in inner] == [
        ("/box", 1),
        ("/other", 2),
        ("/street", 1),
        ("/wall", 1),
    ]
    assert [
        image["path"]
        for image in shared.get("/api/images", under=photos + "/other", name="JPG ho").json["images"]
    ] == [photos + "/other/home.jpg"]
    assert shared.get("/api/folders", under="/etc").status == 404


def test_a_listing_is_paged_and_follows_every_change(server):
    def listed(**parameters):
        reply = server.get("/api/images", where="k=v", **parameters).json
        return reply["total"], [image["path"] for image in reply["images"]]

    first, second = server.paths()[:2]
    assert listed() == (0, [])
    for path in (first, second):
        server.call("PATCH", "/api/images", path=path, label="k=v")
    assert [listed(offset=offset, limit=1) for offset in range(3)] == [(2, [first]), (2, [second]), (2, [])]
    assert listed(name="scene") == (1, [first])
    server.remove(first)
    assert listed() == (1, [second])


def test_a_watching_server_follows_its_folders(indexed, start):
    server = start("--watch")
    copy_samples(indexed, {"photos/new/box.png": "box.png"})
    (indexed / "photos/other/home.jpg").unlink()
    wait_until(
        lambda: {path.rpartition("/")[2] for path in server.paths()} & {"box.png", "home.jpg"} == {"box.png"}
    )
    assert server.add("late.jpg", sample("blox.jpg")).status == 201


def test_stopping_when_no_build_runs_loses_no_change(indexed, start):
    server = start("--watch")
    wait_until(lambda: "report" in server.get("/api/build", headers=server.owner).json)
    assert server.call("DELETE", "/api/build", headers=server.owner).status == 200
    copy_samples(indexed, {"photos/box.png": "box.png"})
    wait_until(lambda: len(server.paths()) == 6)
