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
parser.add_argument("--other", nargs="*", default=[], help="the bin folders of other builds, to start cold")
options = parser.parse_args()


def cold(folder: object) -> float:
    line = [f"{folder}/bow-search", options.query, "--models", options.models]
    search = partial(subprocess.run, line, stdout=subprocess.DEVNULL, check=True)
    return 1000 * statistics.median(timeit.repeat(search, number=1, repeat=5))


rounds = []
for _ in range(20):
    warm = bow("bench-query", *[options.query] * 5, "--models", options.models).figures()["whole"]
    rounds.append((warm, *(cold(folder) - warm for folder in (BIN, *options.other))))
print_head(("Milliseconds", "Warm", "Cold, beyond that", *options.other))
for summary in (min, statistics.median, max):
    print_row(summary.__name__, *map(summary, zip(*rounds, strict=True)))
