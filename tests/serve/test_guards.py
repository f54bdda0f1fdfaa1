"""Who may use the server, and how much."""

import contextlib
import http.client
import select

import pytest
from harness import TOKEN, copy_samples, read_reply, run, sample

LIMIT = 64 << 20


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--host", "0.0.0.0"], "needs a token"),
        (["--host", "::"], "needs a token"),
        (["--token", "short"], "16"),
    ],
)
def test_an_unsafe_start_is_refused(tmp_path, arguments, cause):
    done = run(tmp_path, "serve", "--port", "0", *arguments, check=False)
    assert done.returncode == 2
    assert cause in done.stderr


def test_two_servers_cannot_share_a_port(shared, tmp_path):
    done = run(tmp_path, "serve", "--port", str(shared.port), check=False)
    assert done.returncode == 1
    assert "choose another --port" in done.stderr


def test_with_a_token_only_the_page_and_health_are_open(start):
    server = start(environment={"BOW_TOKEN": TOKEN})
    assert [server.get(route).status for route in ("/", "/api/health")] == [200, 200]
    for wrong in ["", "Bearer", "Bearer ", TOKEN, f"Bearer {TOKEN[:-1]}", f"Bearer {TOKEN}{TOKEN}"]:
        assert server.get("/api/info", headers={"Authorization": wrong}).status == 401
    assert server.add("box.png", sample("box.png")).status == 401
    right = {"Authorization": f"Bearer {TOKEN}", "Host": "photos.example"}
    assert server.get("/api/info", headers=right).json["images"] == 0
    assert server.get("/api/info", headers=right | {"Origin": "http://other.example"}).status == 403


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "localhost.other.example:8080"},
        {"Host": "127.0.0.1.other.example"},
        {"Host": ""},
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Host": "localhost:2", "Origin": "http://localhost:3"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_site_can_neither_read_nor_change(shared, headers):
    assert shared.get("/api/images", headers=headers).status == 403
    assert shared.call("POST", "/api/images", sample("box.png"), headers).status == 403
    assert len(shared.paths()) == 5


@pytest.mark.parametrize("host", ["localhost", "localhost:9000", "127.0.0.1:9000", "[::1]:9000", "[::1]"])
def test_its_own_page_is_let_in_under_any_loopback_name(shared, host):
    assert shared.get("/api/info", headers={"Host": host, "Origin": f"http://{host}"}).status == 200


def test_answers_tell_nothing_of_files_outside_the_index(server):
    copy_samples(server.folder, {"private/secret.jpg": "building.jpg"})
    (server.folder / "link").symlink_to("photos")
    for name in [
        "private/secret.jpg",
        "photos/../private/secret.jpg",
        "link/other/home.jpg",
        "missing/a.jpg",
        "photos",
    ]:
        path = server.folder / name
        replies = [server.get(f"/api/{route}", path=path) for route in ("thumbnail", "search", "classify")]
        for reply in [*replies, server.remove(path)]:
            assert reply.status == 404
            assert reply.json["error"].startswith(f"{path} is not in the index")
    for name in ["private", "link", "missing"]:
        assert server.search(sample("box.png"), under=server.folder / name).status == 404
    assert server.get("/../private/secret.jpg").status == 404


def test_a_file_that_took_a_photos_place_is_not_served(server):
    copy_samples(server.folder, {"secret.jpg": "building.jpg"})
    path = server.folder / "photos/other/home.jpg"
    path.unlink()
    path.symlink_to(server.folder / "secret.jpg")
    for route in ("/api/thumbnail", "/api/search"):
        assert "changed since" in server.get(route, path=path).json["error"]


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize(("size", "status"), [(LIMIT, 422), (LIMIT + 1, 413)])
def test_a_body_past_the_limit_is_refused(shared, chunked, size, status):
    body = b"x" * size
    chunks = (body[at : at + (1 << 20)] for at in range(0, size, 1 << 20))
    reply = shared.search(chunks if chunked else body)
    assert reply.status == status
    assert reply.json["error"]


def test_a_body_may_be_chunked_or_typed_as_curl_types_it(shared):
    photo = sample("box.png")
    expected = shared.search(photo).json
    assert shared.search(iter([photo[:999], photo[999:]])).json == expected
    assert (
        shared.search(photo, headers={"Content-Type": "application/x-www-form-urlencoded"}).json == expected
    )
    assert shared.search(photo, headers={"Content-Type": "multipart/form-data; boundary=x"}).status == 400


@pytest.mark.parametrize(
    ("request_bytes", "status"),
    [
        (b"hello there\r\n\r\n", 400),
        (b"POST /api/search HTTP/1.1\r\nHost: localhost\r\nContent-Length: -1\r\n\r\n", 400),
        (b"POST /api/search HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n", 400),
        (b"POST /api/search HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9999999999\r\n\r\n", 413),
        (b"GET / HTTP/1.1\r\nHost: localhost\r\nCookie: " + b"a" * 40_000 + b"\r\n\r\n", 431),
    ],
    ids=["line", "length", "chunk", "announced", "header"],
)
def test_what_the_parser_refuses_gets_json_too(shared, request_bytes, status):
    with shared.connect() as connection:
        connection.sendall(request_bytes)
        reply = read_reply(connection)
    assert reply.status == status
    assert reply.json["error"]


def test_one_connection_carries_many_requests(shared):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", shared.port)) as connection:
        for method in ["GET", "HEAD"] * 10:
            connection.request(method, "/api/info")
            response = connection.getresponse()
            assert (response.status, response.will_close, bool(response.read())) == (
                200,
                False,
                method == "GET",
            )


def test_a_client_of_http_1_0_is_told_that_its_connection_stays_open(shared):
    with shared.connect() as connection:
        for _ in range(2):
            connection.sendall(b"GET /api/info HTTP/1.0\r\nHost: localhost\r\nConnection: keep-alive\r\n\r\n")
            assert read_reply(connection).headers["Connection"] == "keep-alive"


@pytest.mark.parametrize("head", [b"Slow: ", b"Content-Length: 99999\r\n\r\n"])
@pytest.mark.parametrize("trickle", [b"", b"x"])
def test_a_slow_client_times_out(start, head, trickle):
    with start("--timeout", "0.3").connect() as connection:
        connection.sendall(b"POST /api/search HTTP/1.1\r\nHost: localhost\r\n" + head)
        for _ in range(600):
            if select.select([connection], [], [], 0.05)[0]:
                break
            connection.sendall(trickle)
        else:
            pytest.fail("the server waited for half a minute")
        assert read_reply(connection).status == 408


def test_slow_clients_hold_up_no_one_and_too_many_get_503(start):
    server = start("--timeout", "3600")
    with contextlib.ExitStack() as stack:
        for _ in range(500):
            stack.enter_context(server.connect()).sendall(b"POST /api/sea")
        assert server.search(sample("box.png")).status == 200
        for _ in range(12):
            stack.enter_context(server.connect())
        assert server.get("/api/info").status == 503
