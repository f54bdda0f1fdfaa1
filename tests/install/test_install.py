"""`cmake --install` of the build under test. scripts/check-install proves the routes that compile anew."""

import os
from pathlib import Path

import pytest
from installed import SCENE, SOURCE, code_blocks, matches_by_commands, matches_by_program, run

BIN = Path(os.environ.get("BOW_BIN", SOURCE / "build/bin")).resolve()


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    run("cmake", "--install", BIN.parent, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved here")


def test_the_commands_run_after_their_tree_is_moved(prefix, tmp_path):
    built = {path.name for path in BIN.glob("bow-*") if not path.name.startswith("bow-bench")}
    assert {path.name for path in (prefix / "bin").iterdir()} == built
    assert str(prefix) in run("ldd", prefix / "bin/bow-search")
    assert matches_by_commands(prefix / "bin", tmp_path / "photos") == [SCENE]


def test_the_documented_program_builds_with_find_package(prefix, tmp_path):
    cmake_lists = code_blocks("library.md", "cmake")[0]
    assert matches_by_program(cmake_lists, tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}") == [SCENE]
