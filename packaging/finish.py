"""Add the licences of its libraries to a repaired wheel, and make the archive from the same files.

It stops at a library that docs/licences.md does not list, so nothing is bundled before its terms are read.
"""

import argparse
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1]
# Debian's packages of what is compiled into bow's own files.
COMPILED_IN = ["libboost1.74-dev", "libcli11-dev", "libsqlitecpp-dev", "nlohmann-json3-dev"]
# The libraries of packaging/build-codecs, by the start of their files' names.
OWN_BUILDS = {
    "libtiff": "tiff",
    "libexpat": "expat",
    "libheif": "libheif",
    "libvips": "vips",
    "libav": "ffmpeg",
    "libsw": "ffmpeg",
}


@dataclass(frozen=True, order=True)
class Component:
    name: str  # of its source package
    version: str
    notices: Path  # a file or a folder


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def from_debian(package: str) -> Component:
    name, version = output("dpkg-query", "-Wf", "${source:Package} ${source:Version}", package).split()
    return Component(name, version, Path("/usr/share/doc", package.split(":")[0], "copyright"))


def from_pypi(name: str) -> Component:
    package = distribution(name)
    notices = Path(str(package.locate_file(f"{name}-{package.version}.dist-info/licenses")))
    return Component(name, package.version, notices)


def from_own_build(folder: Path) -> Component:
    (changelog,) = folder.glob("*/debian/changelog")
    version = output("dpkg-parsechangelog", "-l", changelog, "-S", "Version").strip()
    return Component(folder.name, version, changelog.with_name("copyright"))


def component_of(library: Path, work: Path) -> Component:
    name = re.sub(r"-[0-9a-f]{8}(?=[.-])", "", library.name)  # auditwheel adds a hash
    if name.startswith("libpdfium"):
        return from_pypi("pypdfium2")
    for start, source in OWN_BUILDS.items():
        if name.startswith(start):
            return from_own_build(work / "codecs" / source)
    return from_debian(
        output("dpkg", "--search", f"*/{sysconfig.get_config_var('MULTIARCH')}*/{name}").split(": ")[0]
    )


def listed_licences() -> dict[str, str]:
    page = (SOURCE / "docs/licences.md").read_text()
    return dict(re.findall(r"^\|[^|]+\| `([^`]+)` \| ([^|]+) \|$", page, re.M))


def write_notices(components: list[Component], folder: Path) -> None:
    for component in components:
        if component.notices.is_dir():
            shutil.copytree(component.notices, folder / component.name)
        else:
            shutil.copy(component.notices, folder / f"{component.name}.txt")
    # Debian's notices refer to these for the full texts.
    shutil.copytree("/usr/share/common-licenses", folder / "common-licenses")
    shutil.copytree(
        SOURCE / "models", folder / "vocabulary", ignore=shutil.ignore_patterns("*.bow", "*.cpp", "remake")
    )
    shutil.copy(SOURCE / "docs/licences.md", folder / "README.md")
    (folder / "versions.txt").write_text("".join(f"{each.name} {each.version}\n" for each in components))


def make_archive(unpacked: Path, licences: Path, dist: Path) -> None:
    top = unpacked.with_name(f"bow-{unpacked.name.partition('-')[2]}-linux-{platform.machine()}")
    for folder in ("bow/bin", "bow/lib", "bow_search.libs"):
        shutil.copytree(unpacked / folder, top / "lib" / folder)
    (top / "bin").mkdir()
    for program in (top / "lib/bow/bin").iterdir():
        (top / "bin" / program.name).symlink_to(f"../lib/bow/bin/{program.name}")
    shutil.copytree(licences, top / "licences")
    shutil.copytree(SOURCE / "docs", top / "docs")
    for name in ("README.md", "CHANGELOG.md", "LICENSE"):
        shutil.copy(SOURCE / name, top)
    output("tar", "--owner=0", "--group=0", "-C", top.parent, "-czf", dist / f"{top.name}.tar.gz", top.name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("wheel", "work", "dist"):
        parser.add_argument(name, type=Path)
    options = parser.parse_args()
    output("wheel", "unpack", "--dest", options.work / "wheels/unpacked", options.wheel)
    (unpacked,) = (options.work / "wheels/unpacked").iterdir()

    found = [component_of(library, options.work) for library in (unpacked / "bow_search.libs").iterdir()]
    found += [*map(from_debian, COMPILED_IN), from_pypi("pybind11")]
    components = list({each.name: each for each in sorted(found)}.values())
    licences = listed_licences()
    if differing := licences.keys() ^ {each.name for each in components}:
        sys.exit(f"docs/licences.md and the wheel differ in: {', '.join(sorted(differing))}")
    (folder,) = unpacked.glob("*.dist-info/licenses")
    write_notices(components, folder)
    (options.work / "lgpl-sources.txt").write_text(
        "".join(f"{each.name}={each.version}\n" for each in components if "GPL" in licences[each.name])
    )

    options.dist.mkdir(exist_ok=True)
    output("wheel", "pack", "--dest-dir", options.dist, unpacked)
    make_archive(unpacked, folder, options.dist)


if __name__ == "__main__":
    main()
