"""The cluster, on a real `dask scheduler` and `dask worker` processes on loopback."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from media import document, film, scene, shots
from python_support import BOX, command, wait_until
from tiny_model import tiny_model

import bow
import bow.cluster
from bow import _tasks

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
TRAINING = {"k": 64, "seed": 5}


class Processes:
    def __init__(self, folder):
        self.folder = folder
        self.all = []
        file = folder / "scheduler.json"
        self.start("scheduler", "--port", "0", "--scheduler-file", file)
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def start(self, *arguments):
        with open(self.folder / "log", "a") as log:
            dask = [sys.executable, "-m", "dask"]
            self.all.append(subprocess.Popen([*dask, *arguments, *LOOPBACK], stderr=log))

    def start_worker(self):
        self.start("worker", self.address, "--nthreads", "1", "--no-nanny", "--local-directory", self.folder)


@pytest.fixture(scope="module")
def processes(tmp_path_factory):
    processes = Processes(tmp_path_factory.mktemp("dask"))
    processes.start_worker()
    processes.start_worker()
    yield processes
    for process in processes.all:
        process.kill()
        process.wait()


@pytest.fixture
def cluster(processes):
    with bow.cluster.Cluster(processes.address) as cluster:
        cluster.client.wait_for_workers(2, timeout=60)
        yield cluster


@pytest.fixture(scope="module")
def alone(crops, tmp_path_factory):
    """What one machine makes of the same photos."""
    index = bow.open(tmp_path_factory.mktemp("alone"))
    index.add(crops)
    return index


def assert_same_index(index, alone, crops):
    assert len(index) == len(alone) == 300
    queries = sorted(crops.iterdir())[::100]
    assert index.search_all(queries, top=1000) == alone.search_all(queries, top=1000)
    command("bow-info", "--check", "--json", "--models", index.models)


class Stages(dict):
    """The last progress of each stage."""

    def __call__(self, stage, done, total):
        self[stage] = (done, total)


def test_workers_sample_the_vocabulary_of_one_machine(cluster, crops, tmp_path):
    report = cluster.train(crops, models=tmp_path / "a", **TRAINING)
    assert report == bow.train(crops, models=tmp_path / "b", **TRAINING)
    assert (tmp_path / "a/vocabulary.bow").read_bytes() == (tmp_path / "b/vocabulary.bow").read_bytes()


def test_workers_index_and_rank_as_one_machine_does(cluster, alone, crops, tmp_path, caplog):
    index = cluster.open(tmp_path)
    stages = Stages()
    assert index.add(crops, progress=stages).added == 300
    assert stages.pop("Indexing on workers") == (300, 300)
    assert (300, 300) not in stages.values()  # so the client did not read them again
    assert index.info().segments > 1
    assert_same_index(index, alone, crops)
    assert all(cluster.client.run(lambda: _tasks._index.cache_info().currsize).values())
    assert index.add(crops).unchanged == 300

    index.remove(sorted(crops.iterdir())[:20])
    query = crops / "0001.jpg"
    assert index.search(query, mirror=True) == bow.open(tmp_path).search(query, mirror=True)
    assert not caplog.records


def test_workers_index_books_and_films_and_a_cut_off_one_is_named(cluster, tmp_path, caplog):
    files = tmp_path / "files"
    files.mkdir()
    book = document(files / "book.pdf", [scene(1), scene(2)])
    clip = film(files / "clip.mkv", shots((2, 2), (3, 2), (4, 2)))
    (files / "cut.mkv").write_bytes(clip.read_bytes()[: clip.stat().st_size // 2])
    scene(5).save(files / "unwanted.jpg")
    index = cluster.open(tmp_path / "models")
    assert index.add(files, kinds=["document", "video"]).added == 3
    assert "cut.mkv is indexed in part: it is cut off" in caplog.text
    found = {Path(result.path).name: result for result in index.search(scene(2)).matches}
    assert (found["book.pdf"].page, found["clip.mkv"].start, found["clip.mkv"].end) == (2, 0, 2)
    assert "clip.mkv, at 0:00" in found["clip.mkv"]._repr_html_()
    assert [(answer.page, len(answer.matches)) for answer in index.search_all(book)] == [(1, 1), (2, 3)]
    assert {result.query_page for result in index.search(book.read_bytes()).matches} == {1, 2}


def test_workers_embed_as_one_machine_does(cluster, photos, tmp_path):
    model = tiny_model(tmp_path / "tiny.onnx")
    cluster.client.run(os.putenv, "BOW_ONNXRUNTIME", os.environ["BOW_ONNXRUNTIME"])
    indexes = cluster.open(tmp_path / "a"), bow.open(tmp_path / "b")
    for index in indexes:
        assert index.add(photos, embedding=model, embedding_mean=(0.5, 0.5, 0.5)).embedded == 0
        assert index.info().embedding == str(model)
    for options in ({}, {"features": "embedding"}):
        assert indexes[0].search(BOX, **options) == indexes[1].search(BOX, **options)


def test_a_commit_during_a_search_does_not_mix_two_indexes(cluster, photos, tmp_path):
    index = cluster.open(tmp_path)
    index.add(photos)
    expected = index.search(BOX)
    held = index._latest()
    bow.open(tmp_path).remove(photos / "other")
    index._latest = lambda: held
    assert index.search(BOX) == expected


def test_a_killed_worker_loses_nothing_and_adds_nothing_twice(cluster, processes, alone, crops, tmp_path):
    victim = processes.all[-1]
    stages = Stages()

    def kill_one(*progress):
        stages(*progress)
        if "Indexing on workers" in stages and victim.poll() is None:
            victim.kill()
            victim.wait()
            processes.start_worker()

    index = cluster.open(tmp_path)
    assert index.add(crops, progress=kill_one).added == 300
    assert victim.returncode == -9
    assert stages["Indexing on workers"] == (300, 300)
    assert_same_index(index, alone, crops)


def test_an_interrupted_build_resumes(cluster, alone, crops, tmp_path):
    def interrupt(stage, done, total):
        if stage == "Indexing on workers":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cluster.open(tmp_path).add(crops, progress=interrupt)
    assert len(bow.open(tmp_path)) == 0
    stages = Stages()
    index = cluster.open(tmp_path)
    assert index.add(crops, progress=stages).added == 300
    assert 0 < stages["Indexing on workers"][1] < 300
    assert_same_index(index, alone, crops)


def test_a_worker_without_the_shared_storage_says_so(tmp_path):
    with pytest.raises(bow.Error, match="cannot see"):
        _tasks.stage([str(BOX)], str(tmp_path / "elsewhere"), "build")


def test_without_a_scheduler_it_starts_its_own(photos, tmp_path):
    (tmp_path / "junk.jpg").write_text("junk")
    with bow.cluster.Cluster(workers=1) as cluster:
        index = cluster.open(tmp_path / "models")
        report = index.add([photos, tmp_path / "junk.jpg"])
        assert (report.added, [Path(path).name for path in report.reasons]) == (9, ["junk.jpg"])
        assert index.classify(BOX).label == "box"


def test_a_compact_index_equals_one_machines(cluster, photos, tmp_path):
    spread, single = cluster.open(tmp_path / "spread"), bow.open(tmp_path / "single")
    for index in (spread, single):
        index.add(photos, compact=True)
    assert spread.info().compact
    assert spread.search(BOX) == single.search(BOX)
