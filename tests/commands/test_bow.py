"""The command that lists and runs the others, its completion, and the bounds on threads."""

import os
import re
import resource
import subprocess
import time

import pytest
from media import scene
from shell import BIN, with_mounts

ON_PATH = os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}"}


def run(*line, cwd=None):
    return subprocess.run(line, cwd=cwd, env=ON_PATH, capture_output=True, text=True, check=False)


def test_it_lists_every_command_and_runs_each():
    listed = set(re.findall(r"^  ([a-z-]+)  ", run("bow").stdout, re.M)) - {"completion"}
    assert listed == {path.name[4:] for path in BIN.glob("bow-*") if not path.name.startswith("bow-bench")}
    for name in listed:
        own = run(f"bow-{name}", "--help")
        assert own.returncode == 0
        assert run("bow", name, "--help").stdout == run("bow", "help", name).stdout == own.stdout


def test_it_passes_on_arguments_and_the_exit_status_also_through_a_link(bow):
    bow.paint("a b.jpg", 1)
    (bow.folder / "link").symlink_to(BIN / "bow")
    assert run("./link", "build-index", "a b.jpg", cwd=bow.folder).returncode == 0
    assert "1 match" in run("./link", "search", "a b.jpg", cwd=bow.folder).stdout
    assert run("./link", "search", "none.jpg", cwd=bow.folder).returncode == 1
    for wrong in (["../bin/bow-search"], ["completion", "fish"]):
        assert run("bow", *wrong).returncode == 2


@pytest.mark.parametrize(
    ("words", "expected"),
    [("bow se", "search serve"), ("bow search --he", "--help"), ("bow-build-index --reb", "--rebuild")],
)
def test_bash_completes_commands_and_options(words, expected):
    script = (
        f"source <(bow completion bash); COMP_WORDS=({words}); COMP_CWORD={words.count(' ')}; "
        'complete -p "${COMP_WORDS[0]}" >/dev/null && _bow; echo "${COMPREPLY[*]}"'
    )
    assert run("bash", "-c", script).stdout.strip() == expected


@pytest.mark.parametrize(
    ("typed", "completed"), [("bow dup", "bow duplicates"), ("bow-search --htm", "bow-search --html")]
)
def test_zsh_completes_commands_and_options(typed, completed, tmp_path):
    script = """
        zmodload zsh/zpty; zpty shell zsh -fi
        zpty -w shell 'autoload compinit; compinit -uD; source <(bow completion zsh)'
        zpty -w shell 'save() { print -r -- $BUFFER >line; exit }; zle -N save; bindkey "^X" save'
        zpty -w shell 'echo rea""dy'
        zpty -r shell seen '*ready*'; zpty -w -n shell "$1"$'\\t\\C-x'; zpty -r shell
    """
    run("timeout", "60", "zsh", "-fc", script, "zsh", typed, cwd=tmp_path)
    assert (tmp_path / "line").read_text().strip() == completed


def test_the_default_threads_follow_a_cpu_quota(indexed):
    # It serves both versions of control groups.
    limited = with_mounts(
        "mount -t tmpfs none /sys/fs/cgroup; (cd /sys/fs/cgroup; mkdir cpu; "
        "echo 50000 100000 | tee cpu.max >cpu/cpu.max)"
    )
    indexed.run("eval", "--html", "report.html", through=limited)
    assert "on 1 thread<" in (indexed.folder / "report.html").read_text()


@pytest.mark.parametrize("extension", ["heic", "avif"])
def test_one_thread_bounds_the_codecs(bow, extension):
    scene(1).resize((1600, 1200)).save(bow.folder / "source.png")
    codec = ["--avif", "-p", "speed=9"] if extension == "avif" else ["-p", "preset=ultrafast"]
    assert run("heif-enc", *codec, "-o", f"a.{extension}", "source.png", cwd=bow.folder).returncode == 0
    bow.run("build-index", "source.png")

    def processor_seconds():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    used, started = processor_seconds(), time.monotonic()
    # Where OpenCV brings OpenBLAS, its threads spin for a moment as it loads, before bow can stop them.
    bow.run("search", *[f"a.{extension}"] * 8, "--threads", "1", through=["env", "OPENBLAS_NUM_THREADS=1"])
    # A slow machine only lowers the left side.
    assert (processor_seconds() - used) / (time.monotonic() - started) < 1.1
