"""The page and labels among 100,000 photos: page.py WORK PHOTOS

PHOTOS are real ones. The index is made of collages of their features. Only the first 60 of its photos,
which the first screen shows, have pixels: they are enlarged to 12 megapixels, with a camera's noise.
"""

import statistics
import sys
import time
from pathlib import Path

import numpy as np
from client import Client
from common import bow, photos_in, print_head, print_row, server
from PIL import Image
from playwright.sync_api import sync_playwright

COUNT = 100_000
SHOWN = 60
SCREEN_IS_FULL = """() => {
  const seen = [...document.querySelectorAll('#photos .card')]
    .filter((card) => card.getBoundingClientRect().top < innerHeight);
  return seen.length > 0 && seen.every((card) => card.querySelector('img')?.naturalWidth > 0)
    && performance.now();
}"""
LONGEST_FRAME = """async () => {
  let [longest, last] = [0, await new Promise(requestAnimationFrame)];
  for (let frame = 0; frame < 240; ++frame) {
    scrollBy(0, 100);
    const now = await new Promise(requestAnimationFrame);
    [longest, last] = [Math.max(longest, now - last), now];
  }
  return longest;
}"""


def make_collection(work: Path, photos: Path) -> None:
    models = ("--models", work / "large")
    bow("build-index", photos, "--models", work / "pool")
    bow("bench-scale", "--pool", work / "pool", "--photos", COUNT - SHOWN, *models)
    first = work / "large-photos/0"
    first.mkdir()
    for seed, photo in enumerate(photos_in(photos, SHOWN)):
        pixels = np.asarray(Image.open(photo).convert("RGB").resize((4000, 3000)), np.int16)
        noise = np.random.default_rng(seed).integers(-7, 8, (3000, 4000, 1), np.int16)
        Image.fromarray((pixels + noise).clip(0, 255).astype(np.uint8)).save(
            first / f"{seed}.jpg", quality=92
        )
    rows = (f"{path},{n},{n % 1000},{n % 2}\n" for n, path in enumerate(photos_in(work / "large-photos")))
    (work / "labels.csv").write_text("path,id,product,half\n" + "".join(rows))
    print_row(
        "A build that takes in 100,000 rows of labels",
        1000 * bow("build-index", "--labels", work / "labels.csv", *models).seconds,
    )


def time_page(url: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path="/usr/bin/chromium")
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        times = []
        for _ in range(6):
            page.goto("about:blank")
            page.goto(url)
            times.append(float(page.wait_for_function(SCREEN_IS_FULL).json_value()))
        print_row("First screen of thumbnails: first visit", times[0])
        print_row("Later visits", statistics.median(times[1:]))
        print_row("Longest frame while scrolling", float(page.evaluate(LONGEST_FRAME)))


def time_requests(client: Client, queries: list[Path]) -> None:
    def milliseconds(method: str, route: str, body: bytes | None, **parameters: object) -> float:
        start = time.perf_counter()
        client.succeed(method, route, body, **parameters)
        return 1000 * (time.perf_counter() - start)

    filters: dict[str, dict[str, object]] = {
        "A search": {},
        "where half the photos pass": {"where": "half=0"},
        "where 1,000 pass": {"where": [f"product={number}" for number in range(10)]},
        "where 100 pass": {"where": "product=0"},
    }
    rounds = [
        [milliseconds("POST", "search", query.read_bytes(), **given) for given in filters.values()]
        for query in queries * 3
    ]
    for name, times in zip(filters, zip(*rounds[len(queries) :], strict=True), strict=True):
        print_row(name, statistics.median(times))
    print_row("Filtering by name", milliseconds("GET", "images", None, name="img_0099"))


def main(work: Path, photos: Path) -> None:
    print_head(("", "ms"))
    if not (work / "large").exists():
        make_collection(work, photos)
    with server(work / "large") as (port, _):
        time_page(f"http://127.0.0.1:{port}/")
        time_requests(Client(port), photos_in(photos, 20))


if __name__ == "__main__":
    main(*(Path(name).resolve() for name in sys.argv[1:]))
