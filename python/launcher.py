#!python
"""Start the command of this file's name. A wheel keeps the commands inside its package."""

import os
import runpy
import sys
from importlib.util import find_spec

# Importing the package would load NumPy, which takes longer than a search.
package = find_spec("bow")
if package is None or package.origin is None:
    sys.exit("the Python package bow is missing; install it again")
system = runpy.run_path(os.path.join(os.path.dirname(package.origin), "_system.py"))
system["run_command"](os.path.basename(os.path.realpath(__file__)))
