#!/usr/bin/env python3
"""Fits the weights of search/verify/model.h on half of some sets, and shows their reliability on the rest.

SETS holds the sets that docs/benchmarks.md describes, and those that drawn.py writes. Indexes stay in WORK.
"""

import argparse
import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from common import bow, group_of, photos_in, print_head, print_row, queries_of
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, log_expit

Floats = NDArray[np.float64]
TERMS = ("not_chance", "same_picture", "not_repeats", "not_template")

# The results that are examined for each query.
PHOTOS = {"oxford": 250, "night": 20, "sidestep": 20, "logos": 40, "objects": 10, "scenes": 8, "covers": 6}
PHOTOS |= {"buildings": 12, "groceries": 6, "unrelated": 24}
DRAWN = (
    "letters",
    "slides",
    "tables",
    "receipts",
    "chats",
    "posts",
    "watermarks",
    "broadcasts",
    "barcodes",
    "tiles",
    "games",
)
FITTED = PHOTOS | dict.fromkeys((*DRAWN, "copies", "plates", "manuals", "sequences"), 32)
HELD_OUT = dict.fromkeys(("music", "maps", "wallpapers", "text", "frames", "printed"), 32)

# Many a query has no match in a large collection, so each of those pairs counts this many times.
UNRELATED_WEIGHT = 5
# A drawn picture has one right partner among a dozen that look like it, so that one counts more.
DRAWN_RIGHT_WEIGHT = 4


RIDGE = 0.002


@dataclass
class Pair:
    name: str
    right: bool
    fitted: bool
    signals: dict[str, Any]

    @property
    def weight(self) -> float:
        if self.right and self.name not in PHOTOS:
            return DRAWN_RIGHT_WEIGHT
        return UNRELATED_WEIGHT if self.name == "unrelated" else 1


def halves_of(truth: dict[str, dict[str, list[str]]]) -> dict[str, int]:
    """Queries that have most of their right images in common are one group. A half is every second group."""
    groups: list[set[str]] = []
    halves = {}
    for query, labels in truth.items():
        right = {*labels["easy"], *labels["hard"]} or {query}
        group = next((g for g in groups if 2 * len(g & right) > len(g | right)), None)
        if group is None:
            groups.append(group := right)
        halves[query] = groups.index(group) % 2
    return halves


def pairs_of(sets: Path, work: Path, name: str, top: int) -> Iterator[Pair]:
    folder, models = sets / name, ("--models", work / name)
    indexed = ("distractors", "oxford") if name == "unrelated" else (name,)
    bow("build-index", *(sets / part / "images" for part in indexed), *models)
    queries = photos_in(queries_of(folder), 1000 if name == "unrelated" else 600)
    truth = json.loads((folder / "truth.json").read_text()) if (folder / "truth.json").exists() else {}
    groups = sorted({query.name if name == "unrelated" else group_of(query) for query in queries})
    halves = halves_of(truth) or {group: number % 2 for number, group in enumerate(groups)}
    for signals in bow("bench-verdict", *queries, "--top", top, *models).answers():
        query, photo = Path(signals["query"]), Path(signals["photo"])
        right = name != "unrelated" and group_of(query) == group_of(photo)
        if labels := truth.get(query.name):
            right = photo.name in labels["easy"] + labels["hard"]
            # A shelf or a courtyard shows its neighbours too, and a flipped copy needs a flipped query.
            unclear = photo.name in labels["junk"] + labels.get("may_match", [])
            flipped = photo.name.startswith("mirror") or (name == "copies" and "flipped" in query.name)
            if unclear or flipped or (name in ("groceries", "sequences") and not right):
                continue
        half = halves.get(query.name, halves.get(group_of(query)))
        yield Pair(name, right, name in FITTED and half == 0, signals)


class Model:
    def __init__(self, pairs: list[Pair]) -> None:
        self.signals = [np.array([pair.signals[term] for pair in pairs]) for term in TERMS]
        self.right = np.array([pair.right for pair in pairs])
        self.weights = np.array([pair.weight for pair in pairs])

    def split(self, parameters: Floats) -> list[Floats]:
        return np.split(parameters, np.cumsum([signals.shape[1] for signals in self.signals])[:-1])

    def loss(self, parameters: Floats) -> tuple[float, Floats]:
        """The negative log likelihood with a slight ridge, and its gradient."""
        odds = zip(self.signals, self.split(parameters), strict=True)
        chance, same, repeats, template = (signals @ weights for signals, weights in odds)
        view = -np.logaddexp(-repeats, -template)
        subject = np.logaddexp(same, view)
        log_p = log_expit(chance) + log_expit(subject) - 1e-4  # a few labels are wrong
        slope = self.weights * np.where(self.right, -1, 1 / np.expm1(-log_p))
        by_same, by_view = (expit(-subject) * np.exp(z - subject) for z in (same, view))
        slopes = expit(-chance), by_same, by_view * np.exp(view - repeats), by_view * np.exp(view - template)
        gradient = np.concatenate([(slope * s) @ x for s, x in zip(slopes, self.signals, strict=True)])
        likelihood = self.weights @ np.where(self.right, log_p, np.log(-np.expm1(log_p)))
        return RIDGE * parameters @ parameters - likelihood, 2 * RIDGE * parameters + gradient

    def fit(self) -> list[Floats]:
        # A start that gives each term its role keeps two of them from trading places.
        start = np.array([-14, 4, 7, 2, -25, -3, -20, -35, -2, 35, -18, -9, 0, 25, -10, -10, 5], float)
        return self.split(minimize(self.loss, start, jac=True).x)


def report(pairs: list[Pair]) -> None:
    """It is the library's own probabilities that are judged, so rebuild it after a change of the weights."""
    print_head(("Probability", "Pairs", "Mean probability, %", "Right, %"))
    for low, high in pairwise((0, 0.1, 0.3, 0.5, 0.7, 0.85, 0.95, 0.99, 1.01)):
        some = [pair for pair in pairs if low <= pair.signals["probability"] < high]
        columns = [[pair.signals["probability"] for pair in some], [pair.right for pair in some]]
        means = np.average(columns, axis=1, weights=[pair.weight for pair in some])
        print_row(f"{low} to {min(high, 1)}", len(some), *(f"{100 * mean:.1f}" for mean in means))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path)
    parser.add_argument("work", type=Path)
    options = parser.parse_args()
    pairs = [
        pair
        for name, top in (FITTED | HELD_OUT).items()
        for pair in pairs_of(options.sets, options.work, name, top)
    ]
    for term, weights in zip(TERMS, Model([pair for pair in pairs if pair.fitted]).fit(), strict=True):
        print(f"{term} = {{{', '.join(f'{weight:.2f}F' for weight in weights)}}};")
    report([pair for pair in pairs if not pair.fitted])


if __name__ == "__main__":
    main()
