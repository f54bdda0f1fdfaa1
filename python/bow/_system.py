"""The system libraries that a wheel leaves to the package manager. The launcher runs this file on its own."""

import ctypes
import os
import signal
import sys

PACKAGE = os.path.dirname(__file__)


def explain(error: Exception) -> str:
    """The loader's message, with the remedy if a library is missing."""
    library, missing, _ = str(error).partition(": cannot open shared object file")
    if not missing:
        return str(error)
    with open(os.path.join(PACKAGE, "packages.txt")) as lines:
        packages = [name for line in lines if line.startswith("run ") for name in line.split()[1:]]
    return f"bow needs {library}. On Debian 12, run: sudo apt-get install {' '.join(packages)}"


def run_command(name: str) -> None:
    """Replace this process with a command, unless the command could not start."""
    libraries = os.path.join(PACKAGE, "lib")
    try:
        for library in os.listdir(libraries):
            if library.startswith("libbow"):
                ctypes.CDLL(os.path.join(libraries, library))
    except OSError as error:
        sys.exit(f"{name}: {explain(error)}")
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the command would inherit that
    os.execv(os.path.join(PACKAGE, "bin", name), [name, *sys.argv[1:]])
