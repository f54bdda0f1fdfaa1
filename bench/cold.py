#!/usr/bin/env python3
"""How much longer bow-search takes than a warm query through the library. The two take turns."""

import argparse
import statistics
import subprocess
import timeit
from functools import partial

from common import BIN, bow, print_head, print_row

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("models")
parser.add_argument("query")
options = parser.parse_args()
line = [str(BIN / "bow-search"), options.query, "--models", options.models]
search = partial(subprocess.run, line, stdout=subprocess.DEVNULL, check=True)
rounds = []
for _ in range(20):
    cold = 1000 * statistics.median(timeit.repeat(search, number=1, repeat=5))
    warm = bow("bench-query", *[options.query] * 5, "--models", options.models).figures()["whole"]
    rounds.append((cold, warm, cold - warm))
print_head(("Milliseconds", "Cold", "Warm", "Difference"))
for summary in (min, statistics.median, max):
    print_row(summary.__name__, *map(summary, zip(*rounds, strict=True)))
