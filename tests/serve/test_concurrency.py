"""Many clients at once. These also run under ThreadSanitizer; docs/http.md says how."""

import contextlib
import select
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

from harness import copy_samples, read_reply, run, sample, wait_until

BOX = sample("box.png")


def together(*jobs):
    with ThreadPoolExecutor(len(jobs)) as pool:
        return [future.result() for future in [pool.submit(job) for job in jobs]]


def test_parallel_searches_answer_as_a_lone_one_does(server):
    options = [{}, {"metric": "cosine"}, {"features": "colour"}, {"mirror": "true"}]
    answers = together(*[lambda given=given: server.search(BOX, **given).json for given in options * 3])
    assert answers == [server.search(BOX, **given).json for given in options] * 3


def test_ids_and_thumbnails_stay_right_while_a_build_and_a_watch_run(indexed, start):
    server = start("--watch")
    scene = str(indexed / "photos/box/scene.png")
    assert server.call("PATCH", "/api/images", path=scene, label="k=v").status == 200

    def read():
        for _ in range(8):
            assert [result["path"] for result in server.search(BOX, where="k=v").json["results"]] == [scene]
            assert server.get("/api/thumbnail", path=scene).status == 200
            assert server.call("GET", "/api/build", headers=server.owner).status == 200

    def write():
        for number in range(4):
            copy_samples(indexed, {f"photos/new/{number}.jpg": "HappyFish.jpg"})
            assert server.call("POST", "/api/build", headers=server.owner).status in (202, 503)
            assert server.call("PUT", "/api/images/a", sample("blox.jpg") + bytes(number)).status in (
                200,
                201,
            )

    together(read, read, write)
    wait_until(lambda: len(server.paths()) == 10)


def test_searches_stay_right_while_the_collection_changes(server):
    scene = str(server.folder / "photos/box/scene.png")
    before = server.paths()
    done = threading.Event()

    def read():
        while True:
            results = server.search(BOX).json["results"]
            assert [result["path"] for result in results if result["match"]] == [scene]
            assert server.get("/api/thumbnail", path=scene).status == 200
            assert server.search(b"junk").status == 422
            if done.is_set():
                return

    def write(client):
        paths = []
        for number in range(6):
            paths.append(
                server.add(f"{client}-{number}.jpg", sample("blox.jpg") + bytes(number)).json["path"]
            )
            assert paths[-1] in server.paths()
        for path in paths[2:]:
            assert server.remove(path).status == 200
            assert path not in server.paths()
        return paths[:2]

    def write_all():
        try:
            return together(lambda: write("a"), lambda: write("b"))
        finally:
            done.set()

    (first, second), *_ = together(write_all, read, read, read)
    assert server.paths() == sorted(before + first + second)


def test_searches_stay_right_while_a_build_changes_the_vocabulary(server):
    copy_samples(server.folder, {"photos/new.jpg": "blox.jpg"})
    run(server.folder, "train", "--k", "500")
    with ThreadPoolExecutor(1) as pool:
        build = pool.submit(run, server.folder, "build-index")
        finished = False
        while not finished:
            finished = build.done()
            assert server.search(BOX).json["results"][0]["path"].endswith("scene.png")
        build.result()
    assert server.get("/api/info").json["words"] == 500


def test_uploads_that_race_for_a_name_are_all_kept(indexed, start):
    servers = [start(), start()]
    photos = [BOX + bytes(number) for number in range(6)]

    def add(number):
        while (reply := servers[number % 2].add("same.png", photos[number])).status == 503:
            pass
        return reply.json["path"]

    paths = together(*[lambda number=number: add(number) for number in range(6)])
    assert [(indexed / path).read_bytes() for path in paths] == photos
    assert set(paths) <= set(servers[0].paths())


def test_overload_gets_503_while_health_still_answers(indexed, start):
    server = start("--threads", "1", "--queue", "1")
    with contextlib.ExitStack() as stack:
        connections = [stack.enter_context(server.begin_post("/api/search", len(BOX))) for _ in range(24)]
        for connection in connections:
            connection.sendall(BOX[:-1])
        # Stopped meanwhile, the server finds all the requests complete at once.
        server.process.send_signal(signal.SIGSTOP)
        for connection in connections:
            connection.sendall(BOX[-1:])
        server.process.send_signal(signal.SIGCONT)
        assert server.get("/api/health").status == 200
        replies = [read_reply(connection) for connection in connections]
    assert {reply.status for reply in replies} == {200, 503}
    assert server.search(BOX).status == 200


def test_sigterm_lets_running_requests_finish(indexed, start):
    server = start("--timeout", "3600")
    with (
        server.connect() as idle,
        server.begin_post("/api/search", len(BOX)) as search,
        server.begin_post("/api/images?name=last.png", len(BOX)) as upload,
    ):
        server.process.terminate()
        wait_until(lambda: select.select([idle], [], [], 0)[0])
        assert idle.recv(1) == b""
        search.sendall(BOX)
        upload.sendall(BOX)
        assert read_reply(search).json["results"][0]["match"]
        path = read_reply(upload).json["path"]
    wait_until(lambda: server.process.poll() is not None)
    assert server.process.returncode == 0
    assert path in start().paths()
