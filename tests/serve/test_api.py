"""Answers: the same as the commands give, and as the OpenAPI document describes."""

import io
import json
import re
import subprocess
from functools import partial

import jsonschema
import openapi_spec_validator
import pytest
from harness import ENVIRONMENT, ROOT, SAMPLES, copy_samples, run, sample
from PIL import Image

METHODS = ["get", "post", "put", "patch", "delete"]


def resolved(document, node):
    if "$ref" not in node:
        return node
    _, _, kind, name = node["$ref"].split("/")
    return document["components"][kind][name]


def check_against(document, method, route, reply):
    responses = document["paths"][route][method]["responses"]
    described = resolved(document, responses.get(str(reply.status)) or responses[f"{reply.status // 100}XX"])
    assert all(header in reply.headers for header in described.get("headers", {}))
    if schema := described["content"][reply.headers["Content-Type"].split(";")[0]].get("schema"):
        jsonschema.validate(reply.json, schema | {"components": document["components"]})


def test_every_operation_answers_as_the_openapi_document_says(server):
    document = server.get("/api/openapi.json").json
    openapi_spec_validator.validate(document)
    scene = str(server.folder / "photos/box/scene.png")
    values = {"path": scene, "photo": scene, "name": "box.png", "size": 64, "offset": 1, "limit": 2, "top": 2}
    values |= {
        "region": "0,0,300,200",
        "metric": "l1",
        "p": 2,
        "features": "colour",
        "page": 1,
        "photo-page": 1,
    }
    values["under"] = values["protect"] = server.folder / "photos"
    values |= {
        "keep": scene,
        "file": scene,
        "label": "a=b",
        "where": "a=b",
        "by": "a",
        "format": "csv",
        "version": "0",
    }
    values |= {"remove": server.folder / "photos/other", "id": "7"}
    copy_samples(server.folder, {"photos/copy.png": "box_in_scene.png"})
    run(server.folder, "build-index")
    (server.folder / "aside").mkdir()
    operations = [(m, route) for route, item in document["paths"].items() for m in item if m in METHODS]
    # Each of these can succeed only once, and the first takes away what the others need.
    operations.sort(key=lambda operation: operation == ("delete", "/api/images"))
    once = {"removeImage", "removeImageById", "undoMoves", "startBuild"}
    for method, route in operations:
        item = document["paths"][route]
        parameters = [
            resolved(document, p) for p in item.get("parameters", []) + item[method].get("parameters", [])
        ]
        parameters = [p for p in parameters if p["in"] == "query"]
        call = partial(server.call, method.upper(), route.format(**values), headers=server.owner)
        values["folder"] = server.folder / ("aside" if "duplicates" in route else "photos")
        body = sample("box.png") if "requestBody" in item[method] else None
        required = {p["name"]: values[p["name"]] for p in parameters if p.get("required")}
        every = {
            p["name"]: "true" if p["schema"]["type"] == "boolean" else values[p["name"]]
            for p in parameters
            if not p["name"].endswith("time")  # only a video has one
        }
        for given in [every | {"nonsense": 1}, {}] if required else []:
            reply = call(body, **given)
            assert reply.status == 400
            check_against(document, method, route, reply)
        for given in [required, every] if item[method]["operationId"] not in once else [required]:
            reply = call(body, **given)
            assert reply.status in (200, 201, 202), (method, route, reply.body)
            check_against(document, method, route, reply)


def test_no_operation_is_missing_from_the_openapi_document(shared):
    paths = shared.get("/api/openapi.json").json["paths"]
    sources = "".join(file.read_text() for file in (ROOT / "tools/serve").glob("*.[ch]*"))
    assert set(re.findall(r'"(/api/[\w./{}]+)"', sources)) == set(paths)
    for route, item in paths.items():
        for method in set(METHODS) - set(item):
            reply = shared.call(method.upper(), route)
            assert reply.status == 405
            assert set(reply.headers["Allow"].lower().split(", ")) == set(item) & set(METHODS)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"top": "2", "mirror": "true"},
        {"region": "20,20,250,180"},
        {"metric": "cosine"},
        {"no-verify": "true"},
        {"features": "colour:2,texture", "metric": "chi2"},
    ],
)
def test_search_answers_as_bow_search_does(shared, options):
    flags = [f"--{name}={value}" for name, value in options.items()]
    posted, indexed = SAMPLES / "box.png", shared.folder / "photos/box/scene.png"
    expected = run(shared.folder, "search", posted, indexed, "--json", *flags).stdout.encode()
    first = shared.search(posted.read_bytes(), name=posted, **options)
    assert first.body + shared.get("/api/search", path=indexed, **options).body == expected


def test_info_and_classify_answer_as_the_commands_do(shared):
    assert shared.get("/api/info").json == json.loads(run(shared.folder, "info", "--json").stdout)
    query = SAMPLES / "leuvenB.jpg"
    found = shared.call("POST", "/api/classify", query.read_bytes(), name=query).json
    assert found == json.loads(run(shared.folder, "classify", query, "--json").stdout)
    assert found["label"] == "street"


def test_under_limits_the_results_to_a_folder(shared):
    results = shared.search(sample("box.png"), under=shared.folder / "photos/other").json["results"]
    assert sorted(result["path"].split("/")[-1] for result in results) == ["fruits.jpg", "home.jpg"]


def test_correspondences_of_a_crop_differ_by_its_offset(shared):
    crop = io.BytesIO()
    Image.open(SAMPLES / "graf1.png").crop((200, 100, 600, 500)).save(crop, "JPEG", quality=95)
    reply = shared.call(
        "POST", "/api/correspondences", crop.getvalue(), photo=shared.folder / "photos/wall/graf1.png"
    )
    pairs = [(pair["query"], pair["photo"]) for pair in reply.json["correspondences"]]
    close = [abs(x + 200 - u) + abs(y + 100 - v) < 6 for (x, y), (u, v) in pairs]
    assert sum(close) > max(30, 0.9 * len(pairs))


def test_pages_add_up_to_the_sorted_collection(shared):
    pages = [shared.get("/api/images", offset=offset, limit=2).json for offset in (0, 2, 4, 6)]
    paths = [image["path"] for page in pages for image in page["images"]]
    assert paths == sorted(str(path) for path in shared.folder.glob("photos/*/*"))
    assert {page["total"] for page in pages} == {5}


def test_a_thumbnail_is_upright_bounded_and_without_exif(start):
    server = start()
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "Private camera"
    photo = io.BytesIO()
    Image.open(SAMPLES / "graf1.png").resize((1500, 300)).save(photo, "JPEG", exif=exif)
    reply = server.get(server.add("turned.jpg", photo.getvalue()).headers["Location"] + "&size=100")
    assert (reply.headers["Photo-Width"], reply.headers["Photo-Height"]) == ("300", "1500")
    assert Image.open(io.BytesIO(reply.body)).size == (20, 100)
    assert b"Private camera" not in reply.body


def test_a_thumbnail_is_not_sent_twice(shared):
    path = shared.paths()[0]
    cached = {"If-None-Match": shared.get("/api/thumbnail", path=path).headers["ETag"]}
    assert shared.get("/api/thumbnail", path=path, headers=cached).status == 304
    assert shared.get("/api/thumbnail", path=path, headers=cached, size=64).status == 200


@pytest.mark.parametrize(
    ("route", "body", "status", "cause"),
    [
        ("/api/search?top=0", b"", 400, "top"),
        ("/api/search?html=out.html", b"", 400, "no option 'html'"),
        ("/api/search?path=box.png", b"", 400, "no option 'path'"),
        ("/api/search?top=%zz", b"", 400, "bad escape"),
        ("/api/images?name=a%00.png", b"", 400, "NUL"),
        ("/api/search", b"", 422, "empty"),
        ("/api/search", b"plain text", 422, "not a JPEG"),
        ("/api/search?region=900,900,5,5", sample("box.png"), 422, "outside"),
        ("/api/images?name=cut.jpg", sample("home.jpg")[:9000], 422, "cut off"),
        ("/api/thumbnail", b"plain text", 422, "not a JPEG"),
        ("/api/nothing", b"", 404, "nothing at"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_errors_are_json_with_the_cause(shared, route, body, status, cause):
    reply = shared.call("POST", route, body)
    assert reply.status == status
    assert cause in reply.json["error"]


def test_every_curl_example_in_the_docs_runs(server):
    copy_samples(server.folder, {"query.jpg": "leuvenB.jpg", "photo.jpg": "building.jpg"})
    copy_samples(server.folder, {"front.jpg": "home.jpg", "back.jpg": "fruits.jpg"})
    copy_samples(server.folder, {"snapshot.jpg": "home.jpg", "shelf.jpg": "fruits.jpg"})
    text = "".join(page.read_text() for page in [*ROOT.glob("README.md"), *ROOT.glob("docs/*.md")])
    examples = re.findall(r"^ *(curl (?:.*\\\n)*.*)", text, re.MULTILINE)
    assert len(examples) >= 8
    for example in examples:
        command, count = re.subn(r"(localhost|127\.0\.0\.1):8080", f"127.0.0.1:{server.port}", example)
        assert count == 1, example
        script = 'set -eo pipefail; curl() { command curl -q --fail-with-body "$@"; }; ' + command
        done = subprocess.run(
            ["bash", "-c", script], cwd=server.folder, env=ENVIRONMENT, capture_output=True, check=False
        )
        assert done.returncode == 0, (example, done.stdout, done.stderr)
