#!/usr/bin/env python3
"""Measures ranking and how far a match can be trusted, on the sets that docs/benchmarks.md describes."""

import argparse
import statistics
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from common import bow, group_of, photos_in, print_head, print_row, queries_of, score

SETS = ("objects", "scenes", "covers", "buildings")
STAGES = {
    "TF-IDF cosine": ("--metric", "cosine", "--no-verify"),
    "Signatures": ("--no-verify", "--no-colour"),
    "and geometry": ("--no-colour", "--no-expand"),
    "and colour": ("--no-expand",),
    "and the match graph": (),
}


class Bench:
    """The sets, indexed with one kind of vocabulary: the built-in one, or one trained on each set."""

    def __init__(self, data: Path, work: Path, training: list[str]) -> None:
        self.data, self.work, self.training = data, work, training
        self.search = cache(self.uncached_search)

    def models(self, name: str) -> tuple[str, Path]:
        models = ("--models", self.work / name)
        if not models[1].exists():
            if self.training:
                bow("train", self.data / name / "images", *self.training, *models)
            bow("build-index", self.data / name / "images", *models)
        return models

    def uncached_search(self, name: str, queries: str, *options: str) -> list[Any]:
        return bow(
            "search", queries_of(self.data / queries), "--top", 100, "--json", *self.models(name), *options
        ).answers()

    def ranking(self, stage: str, *options: str) -> None:
        figures = [score(self.data / name, self.search(name, name, *options)) for name in SETS]
        times = bow(
            "bench-query", *photos_in(self.data / "objects", 40), *self.models("objects"), *options
        ).figures()
        print_row(stage, *figures, times["whole"], times["ranking"])

    def halves(self) -> None:
        for half, title in enumerate(("The groups tuned on", "The other groups")):
            print_row(
                title, *[score(self.data / name, self.search(name, name), half) for name in SETS], "", ""
            )

    def matches(self) -> None:
        firsts = [(a["results"][0], group_of(a["query"])) for a in self.search("covers", "covers")]
        print_row(
            "covers: first result right and a match, %",
            100 * statistics.mean(r["match"] and group_of(r["path"]) == g for r, g in firsts),
        )
        for name in ("covers", "scenes"):
            print_row(
                f"unrelated queries with a match in {name}",
                sum(a["results"][0]["match"] for a in self.search(name, "unrelated")),
            )
        right = [
            group_of(r["path"]) == group_of(a["query"])
            for a in self.search("objects", "objects")
            for r in a["results"]
            if r["match"]
        ]
        print_row("objects: matches from another group, %", 100.0 * right.count(False) / len(right))
        named = bow(
            "classify", self.data / "buildings/queries", "--json", *self.models("buildings")
        ).answers()
        print_row(
            "buildings named", f"{sum(a['label'] == group_of(a['query']) for a in named)} of {len(named)}"
        )
        others = bow("classify", self.data / "unrelated", "--json", *self.models("buildings")).answers()
        print_row("unrelated left unknown", f"{sum(a['label'] is None for a in others)} of {len(others)}")
        print_row(
            "objects: KB a photo", bow("info", "--json", *self.models("objects")).answers()[0]["bytes"] / 1e6
        )

    def outlines(self) -> None:
        errors = []
        for answer in self.search("viewpoints", "viewpoints"):
            query = Path(answer["query"])
            width, height = answer["results"][0]["width"], answer["results"][0]["height"]  # the query itself
            for result in answer["results"][1:] if query.stem == "img1" else ():
                if result["match"] and group_of(result["path"]) == group_of(query):
                    truth = np.loadtxt(query.parent / f"H1to{Path(result['path']).stem[-1]}p")
                    corners = (
                        np.array([[0, 0, 1], [width, 0, 1], [width, height, 1], [0, height, 1]]) @ truth.T
                    )
                    gaps = np.linalg.norm(corners[:, :2] / corners[:, 2:] - result["outline"], axis=1)
                    errors += list(100 * gaps / np.hypot(result["width"], result["height"]))
        print_row(
            f"viewpoints: median corner error, % of the diagonal ({len(errors) // 4} of 20 matched)",
            float(np.median(errors)),
        )

    def pairs(self) -> None:
        listed, confirmed = (
            set(bow("pairs", *options, *self.models("objects")).output.splitlines())
            for options in (("--top", 50), ("--top", 1000, "--verify"))
        )
        print_row(
            f"objects: confirmed pairs among the {len(listed)} of --top 50, %",
            100 * len(listed & confirmed) / len(confirmed),
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="Other options go to bow-train; with none, the built-in vocabulary is used.",
    )
    parser.add_argument("data", type=Path, help="the folder of the sets")
    parser.add_argument("--stages", action="store_true", help="also leave out one stage after another")
    parser.add_argument(
        "--trust", action="store_true", help="also measure matches, classes, outlines and pairs"
    )
    options, training = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as work:
        bench = Bench(options.data, Path(work), training)
        print_head(("Search", *SETS, "ms from file", "ms from features"))
        for stage, flags in STAGES.items() if options.stages else [("Default", ())]:
            bench.ranking(stage, *flags)
        bench.halves()
        if options.trust:
            print_head(("What", "Figure"))
            bench.matches()
            bench.outlines()
            bench.pairs()


if __name__ == "__main__":
    main()
