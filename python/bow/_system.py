"""Why the extension cannot be loaded."""

import os
import sys


def explain(error: ImportError) -> str:
    """The loader's message, with the remedy if a library or the extension itself is missing."""
    if error.name == "bow":
        version = ".".join(map(str, sys.version_info[:2]))
        return f"this build of bow has no extension for Python {version}; install it from its source"
    library, missing, _ = str(error).partition(": cannot open shared object file")
    if not missing:
        return str(error)
    with open(os.path.join(os.path.dirname(__file__), "packages.txt")) as lines:
        packages = [name for line in lines if line.startswith("run ") for name in line.split()[1:]]
    return f"bow needs {library}. On Debian 12, run: sudo apt-get install {' '.join(packages)}"
