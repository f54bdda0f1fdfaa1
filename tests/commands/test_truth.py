"""bow-eval --truth, against figures that are worked out by hand from the search's own ranking."""

import json
from pathlib import Path

import pytest


@pytest.fixture
def ranked(bow):
    """The names of five photos as a search ranks them. The first is the only match."""
    for seed in range(5):
        bow.paint(f"images/{seed}.jpg", seed, (160, 120))
    bow.run("build-index", "images")
    (bow.folder / "queries").mkdir()
    Path(bow.folder / bow.altered("images/0.jpg")).rename(bow.folder / "queries/q.jpg")
    results = bow.json("search", "queries/q.jpg")["results"]
    assert [result["match"] for result in results] == [True] + 4 * [False]
    return [Path(result["path"]).name for result in results]


def figures(bow, truth, *options):
    (bow.folder / "truth.json").write_text(json.dumps(truth), encoding="utf-8-sig")
    return bow.json("eval", "--truth", "truth.json", *options)


def test_the_figures_follow_revisited_oxford(bow, ranked):
    truth = {"q.jpg": {"easy": [ranked[0]], "junk": [ranked[1]], "hard": [f"images/{ranked[3]}"]}}
    found = figures(bow, truth)
    # Without the junk the ranking is right, wrong, right. For `hard`, the easy image goes too.
    assert found["mAP"] == pytest.approx(100 * (1 + (1 / 2 + 2 / 3) / 2) / 2, abs=1e-3)
    assert found["hard"] == 100 * (0 + 1 / 2) / 2
    assert (found["top"], found["top1"], found["confirmed"], found["wrong"]) == (2000, 100, 50, 0)
    assert figures(bow, truth, "queries", "--top", "1")["mAP"] == 50


def test_wrong_matches_and_missing_queries_count(bow, ranked):
    found = figures(bow, {"q.jpg": {"easy": [ranked[1]]}, "lost.jpg": {"easy": [ranked[0]]}})
    assert (found["queries"], found["mAP"], found["top1"], found["wrong"]) == (2, 12.5, 0, 100)
    assert "hard" not in found
    assert "such as lost.jpg" in bow.run("eval", "--truth", "truth.json").stderr
    assert figures(bow, {"q.jpg": {"easy": [ranked[1]], "may_match": [ranked[0]]}})["wrong"] == 0


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"q.jpg": {"easy": ["a"],}}', "line 1"),
        ('{"q.jpg": {"esay": []}}', "'esay'"),
        ('{"q.jpg": {"easy": [1]}}', "must be string"),
        ("[]", "must be object"),
        ("{}", "no query"),
        ('{"other.jpg": {}}', "none of the queries"),
    ],
)
def test_a_bad_truth_file_is_named_with_its_fault(indexed, text, cause):
    (indexed.folder / "truth.json").write_text(text)
    error = indexed.error("eval", "--truth", "truth.json")
    assert "truth.json" in error and cause in error
