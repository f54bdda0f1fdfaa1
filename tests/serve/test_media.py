"""Documents and videos through the API."""

import io

import numpy as np
from media import document, film, scene, shots
from PIL import Image


def jpeg(picture):
    file = io.BytesIO()
    picture.save(file, "JPEG", quality=90)
    return file.getvalue()


def test_an_uploaded_book_and_film_are_listed_searched_and_shown_by_page_and_time(start, tmp_path_factory):
    source, server = tmp_path_factory.mktemp("source"), start()
    book = document(source / "book.pdf", [scene(1), scene(2)]).read_bytes()
    clip = film(source / "clip.mp4", shots((3, 1), (4, 1))).read_bytes()
    for name, body in (("book.pdf", book), ("clip.mp4", clip)):
        assert server.call("POST", "/api/images", body, name=name).status == 201
    listed = server.get("/api/images").json["images"]
    assert (listed[0]["pages"], listed[1]["duration"]) == (2, 2)

    for seed, field, value in ((2, "page", 2), (4, "time", 1)):
        result = server.call("POST", "/api/search", jpeg(scene(seed))).json["results"][0]
        assert result[field] == value
        place = {"path": result["path"], field: value}
        shown = Image.open(io.BytesIO(server.get("/api/thumbnail", **place).body))
        assert np.abs(np.asarray(shown, float) - scene(seed)).mean() < 15
        assert server.get("/api/search", **place).json["results"][0][field] == value
        photo = {"photo": result["path"], f"photo-{field}": value}
        points = server.call("POST", "/api/correspondences", jpeg(scene(seed)), **photo).json
        assert len(points["correspondences"]) > 30

    results = server.call("POST", "/api/search", book).json["results"]
    assert sorted((r["query_page"], r["page"]) for r in results if r["match"]) == [(1, 1), (2, 2)]
    assert server.get("/api/thumbnail", path=listed[0]["path"], page=3).status == 404
    refused = server.call("POST", "/api/images", clip[:2000], name="cut.mp4")
    assert (refused.status, "cut off" in refused.json["error"]) == (422, True)
