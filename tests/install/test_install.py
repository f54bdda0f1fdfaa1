"""`cmake --install` of the build under test. scripts/check-install proves the routes that compile anew."""

import os
import re
from pathlib import Path

import pytest
from installed import (
    QUERY,
    SCENE,
    SOURCE,
    code_blocks,
    matches_by_commands,
    matches_by_program,
    photos_in,
    run,
)

BIN = Path(os.environ.get("BOW_BIN", SOURCE / "build/bin")).resolve()


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    run("cmake", "--install", BIN.parent, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved here")


def test_the_commands_run_after_their_tree_is_moved(prefix, tmp_path):
    built = {path.name for path in BIN.glob("bow*") if not path.name.startswith("bow-bench")}
    assert {path.name for path in (prefix / "bin").iterdir()} == built
    assert str(prefix) in run("ldd", prefix / "bin/bow-search")
    assert matches_by_commands(prefix / "bin", tmp_path / "photos") == [SCENE]


def test_the_documented_program_builds_with_find_package(prefix, tmp_path):
    cmake_lists = code_blocks("library.md", "cmake")[0]
    assert matches_by_program(cmake_lists, tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}") == [SCENE]


def test_the_headers_are_few_and_need_only_each_other_and_the_standard_library(prefix, tmp_path):
    headers = [path.relative_to(prefix / "include") for path in (prefix / "include").rglob("*.h")]
    assert len(headers) <= 40
    for header in headers:
        for name in re.findall(r"#include (.*)", (prefix / "include" / header).read_text()):
            assert re.fullmatch(r"<\w+>", name) or Path(name.strip('"')) in headers, f"{header}: {name}"


def test_what_is_particular_to_linux_stays_in_one_folder():
    linux = re.compile(
        r'<(linux/\w+|sys/(prctl|xattr|sysmacros|inotify|epoll)|mntent|malloc|sched|link)\.h>|"/(proc|sys)/|\.so\b'
        r"|\b(statx|renameat2|pipe2|O_TMPFILE|O_PATH|MADV_HUGEPAGE|st_[mc]tim)\b"
    )
    folders = ("base", "extract", "vocab", "invindex", "search", "tools", "python")
    sources = [
        path for name in folders for path in (SOURCE / name).rglob("*") if path.suffix in (".h", ".cpp")
    ]
    assert {path.parent for path in sources if linux.search(path.read_text())} == {SOURCE / "base/os"}


def test_the_library_exports_only_what_its_headers_declare(prefix):
    declared = "".join(path.read_text() for path in (prefix / "include").rglob("*.h"))
    (library,) = prefix.rglob("libbow.so")
    symbols = run("nm", "--dynamic", "--defined-only", "--demangle", "--format=just-symbols", library)
    for symbol in symbols.splitlines():
        name = re.match(r"(?:[a-z ]+ for )?bow::(\w+)", symbol)
        assert name and re.search(rf"BOW_API [^;(]*\b{name[1]}\b", declared), symbol


def test_a_program_can_use_every_name_in_the_manual(prefix, tmp_path):
    (library,) = prefix.rglob("libbow.so")
    source = Path(__file__).with_name("every_name.cpp")
    link = [library, f"-Wl,-rpath,{library.parent}"]
    run("c++", "-std=c++20", "-I", prefix / "include", source, *link, "-o", tmp_path / "program")
    lines = run(tmp_path / "program", photos_in(tmp_path / "photos"), QUERY, cwd=tmp_path).splitlines()
    assert [Path(line).name for line in lines] == [SCENE] * 3 + ["photos", "7", "5"]
