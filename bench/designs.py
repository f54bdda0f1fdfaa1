"""Kinds of picture that are made from a template: letters, forms, maps, sheet music and the like."""

import random
from collections.abc import Callable, Iterator
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, ImageOps

Picture = Image.Image
FONTS = sorted(Path("/usr/share/fonts/truetype/liberation").glob("*-Regular.ttf"))
PROSE = Path("/usr/share/common-licenses/Apache-2.0").read_text().split()


class Pen:
    """Draws one picture. `fixed` gives the same choices for every picture of a design, and `rng` its own."""

    def __init__(self, design: str, picture: str, photos: Iterator[Path]) -> None:
        self.fixed, self.rng, self.photos = random.Random(design), random.Random(picture), photos
        self.font = self.fixed.choice(FONTS)

    def sheet(self, width: int, height: int, colour: str = "white") -> ImageDraw.ImageDraw:
        self.picture = Image.new("RGB", (width, height), colour)
        self.draw = ImageDraw.Draw(self.picture)
        return self.draw

    def photo(self, size: tuple[int, int]) -> Picture:
        return ImageOps.fit(Image.open(next(self.photos)).convert("RGB"), size)

    def write(self, x: float, y: float, size: int, text: str, colour: str = "black") -> None:
        self.draw.text((x, y), text, colour, ImageFont.truetype(self.font, size))

    def emblem(self, x: int, y: int, side: int, rng: random.Random) -> None:
        for _ in range(7):
            corners = [(x + rng.uniform(0, side), y + rng.uniform(0, side)) for _ in range(3)]
            self.draw.polygon(corners, tint(rng), "black")


def words(rng: random.Random, letters: int) -> str:
    return " ".join(rng.choices(PROSE, k=letters))[:letters]


def tint(rng: random.Random) -> str:
    return f"#{rng.getrandbits(24):06x}"


def letters(pen: Pen) -> Picture:
    pen.sheet(1200, 1700)
    size = pen.fixed.randint(22, 32)
    pen.emblem(90, 50, pen.fixed.randint(100, 220), pen.fixed)
    pen.write(330, 70, 60, words(pen.fixed, 22))
    for y in (160, 200, 1600):
        pen.write(330, y, 26, words(pen.fixed, 48))
    for line in range(pen.rng.randint(10, 24)):
        pen.write(90, 340 + 1.5 * size * line, size, words(pen.rng, 1700 // size))
    return pen.picture


def slides(pen: Pen) -> Picture:
    pen.sheet(1440, 810, pen.fixed.choice(["white", "#dde6f0"]))
    size = pen.fixed.randint(36, 60)
    if pen.fixed.random() < 0.5:
        pen.emblem(1260, 640, 150, pen.fixed)
    for line in range(pen.rng.randint(4, 7)):
        pen.write(70, 60 + 1.6 * size * line, size, "• " + words(pen.rng, pen.rng.randint(20, 2000 // size)))
    return pen.picture


def tables(pen: Pen) -> Picture:
    draw = pen.sheet(1200, 1600)
    pen.write(80, 70, 56, words(pen.fixed, 28))
    step, filled = pen.fixed.randint(60, 90), pen.rng.randint(6, 13)
    for row in range(14):
        y = 240 + step * row
        for left, right in ((80, 620), (620, 860), (860, 1120)):
            draw.rectangle((left, y, right, y + step), outline="black", width=2)
            cell = (
                words(pen.rng, pen.rng.randint(12, 28)) if left == 80 else f"{pen.rng.uniform(0, 9999):.2f}"
            )
            if row < filled:
                pen.write(left + 12, y + 16, 28, cell if row else words(pen.fixed, 12))
    return pen.picture


def receipts(pen: Pen) -> Picture:
    """A form that is mostly heading and ruling, with a few entries."""
    draw, step = pen.sheet(1200, 1700), pen.fixed.randint(70, 90)
    pen.write(90, 80, 62, words(pen.fixed, pen.fixed.randint(20, 30)))
    filled = pen.rng.randint(5, 10)
    for row in range(14):
        y, rng = 280 + step * row, pen.rng if row else pen.fixed
        draw.rectangle((90, y, 1110, y + step), outline="black", width=2)
        cells = (words(rng, rng.randint(12, 26)), str(rng.randrange(100)), f"{rng.uniform(0, 999):.2f}")
        for x, cell in zip((100, 680, 900), cells if row <= filled else (), strict=False):
            pen.write(x, y + 20, 28, cell)
    return pen.picture


def printed(photo: Picture, pen: Pen) -> Picture:
    """The middle of the photo, on a page of text."""
    pen.sheet(1200, 1700)
    for y in range(80, 1620, 40):
        pen.write(80, y, 28, words(pen.rng, 64))
    plate = ImageOps.expand(ImageOps.fit(photo, (pen.rng.randint(380, 560), 380)), 16, "white")
    pen.picture.paste(plate, (pen.rng.randint(80, 500), pen.rng.randint(80, 1200)))
    return pen.picture


def chats(pen: Pen) -> Picture:
    draw = pen.sheet(900, 1900, pen.fixed.choice(["#ece5dd", "#c8d8e8"]))
    draw.rectangle((0, 0, 900, 190), tint(pen.fixed))
    pen.emblem(20, 60, 110, pen.fixed)
    pen.write(150, 90, 48, words(pen.fixed, 24), "white")
    pen.write(40, 1790, 44, words(pen.fixed, 32))
    y = 220
    while y < 1550:
        left, lines = pen.rng.choice([20, 240]), pen.rng.randint(1, 3)
        draw.rounded_rectangle((left, y, left + 640, y + 50 * lines + 30), 20, "white")
        for line in range(lines):
            pen.write(left + 20, y + 14 + 50 * line, 36, words(pen.rng, pen.rng.randint(10, 27)))
        y += 50 * lines + 55
    return pen.picture


def posts(pen: Pen) -> Picture:
    """A photo among the buttons of an app."""
    pen.sheet(760, 1500)
    top, height = pen.fixed.randint(180, 300), pen.fixed.randint(560, 860)
    pen.emblem(20, 30, 110, pen.fixed)
    pen.write(150, 60, 46, words(pen.fixed, 22))
    pen.picture.paste(pen.photo((760, height)), (0, top))
    for y in range(top + height + 30, 1440, pen.fixed.randint(55, 90)):
        pen.write(20, y, 36, words(pen.fixed, pen.fixed.randint(14, 34)))
    return pen.picture


def watermarked(photo: Picture, pen: Pen) -> Picture:
    pen.sheet(960, 640, "black")
    size, x, y = pen.fixed.randint(50, 120), pen.fixed.randint(20, 150), pen.fixed.randint(60, 380)
    for line in range(2):
        pen.write(x, y + size * line, size, words(pen.fixed, 13), pen.fixed.choice(["#777", "#aaa", "white"]))
    marked = ImageOps.fit(photo, pen.picture.size)
    marked.paste("white", mask=pen.picture.convert("L"))
    return marked


def watermarks(pen: Pen) -> Picture:
    return watermarked(pen.photo((960, 640)), pen)


def broadcasts(pen: Pen) -> Picture:
    """A picture between bars, with a channel's emblem and ticker."""
    pen.sheet(1280, 720, "black")
    width = pen.fixed.choice([400, 540, 960])
    pen.picture.paste(pen.photo((width, 720)), (640 - width // 2, 0))
    pen.emblem(30, 30, 110, pen.fixed)
    pen.write(30, 650, 40, words(pen.fixed, pen.fixed.randint(12, 40)), "white")
    return pen.picture


def maps(pen: Pen) -> Picture:
    draw, rng = pen.sheet(1200, 900, "#f2efe6"), pen.rng
    names = [words(pen.fixed, 9) for _ in range(60)]
    for _ in range(70):
        x, y = rng.uniform(0, 1200), rng.uniform(0, 900)
        draw.rectangle((x, y, x + rng.uniform(15, 70), y + rng.uniform(15, 70)), rng.choice(["#cdb", "#ccc"]))
        road = [(x + 90 * k * (x % 2 - 1) + rng.gauss(0, 15), y + 90 * k * (y % 2 - 1)) for k in range(6)]
        draw.line(road, rng.choice(["#e94", "#888", "#69c"]), 4)
        pen.write(x, y, 16, rng.choice(names))
    draw.rectangle((930, 620, 1190, 890), "white", "black")
    for row in range(6):
        pen.emblem(940, 630 + 42 * row, 36, pen.fixed)
        pen.write(985, 636 + 42 * row, 22, words(pen.fixed, 14))
    return pen.picture


def music(pen: Pen) -> Picture:
    draw, gap = pen.sheet(1200, 1600), pen.fixed.randint(11, 16)
    for top in range(120, 1450, 12 * gap):
        for line in range(5):
            draw.line((60, top + gap * line, 1140, top + gap * line), "black", 2)
        pen.write(62, top - gap, 5 * gap, "&")
        for x in range(150, 1120, 3 * gap):
            y = top + gap * pen.rng.randint(-1, 9) / 2
            draw.ellipse((x, y, x + 1.4 * gap, y + gap), pen.rng.choice(["black", "black", None]), "black", 2)
            draw.line((x + 1.4 * gap, y + gap / 2, x + 1.4 * gap, y - 3 * gap), "black", 2)
    return pen.picture


def barcodes(pen: Pen) -> Picture:
    draw, module = pen.sheet(1000, 700), pen.fixed.randint(10, 14)
    pen.write(40, 30, 44, words(pen.fixed, 24))
    for x in range(40, 520, 5):
        if pen.rng.random() < 0.5:
            draw.rectangle((x, 200, x + 4, 480), "black")
    pen.write(60, 490, 52, f"{pen.rng.randrange(10**13):013}")
    for row in range(29):
        for column in range(29):
            ring = min(max(abs(row - r), abs(column - c)) for r, c in ((3, 3), (3, 25), (25, 3)))
            if ring in (0, 1, 3) or (ring > 4 and pen.rng.random() < 0.5):
                x, y = 570 + module * column, 180 + module * row
                draw.rectangle((x, y, x + module - 1, y + module - 1), "black")
    return pen.picture


def lay_tiles(pen: Pen, kinds: int, side: int, height: int) -> None:
    seeds = [pen.fixed.random() for _ in range(kinds)]
    for y in range(0, height, side):
        for x in range(0, pen.picture.width, side):
            pen.emblem(x, y, side, random.Random(pen.rng.choice(seeds)))


def games(pen: Pen) -> Picture:
    """Levels that are built from the same few sprites, above one status bar."""
    draw = pen.sheet(1280, 720, "#7ab")
    lay_tiles(pen, 12, pen.fixed.choice([48, 64, 80]), 600)
    draw.rectangle((0, 600, 1280, 720), "#222")
    pen.write(20, 635, 44, f"{words(pen.fixed, 36)} {pen.rng.randrange(99999)}", "white")
    return pen.picture


def tiles(pen: Pen) -> Picture:
    """Floors that are laid from the same six tiles."""
    pen.sheet(1000, 800, "#ddd")
    lay_tiles(pen, 6, pen.fixed.choice([80, 100, 125]), 800)
    return pen.picture


def wallpapers(pen: Pen) -> Picture:
    """Different motifs on the same lattice."""
    pen.sheet(1000, 800, "#eed")
    side, motif = pen.fixed.choice([90, 120, 160]), pen.rng.random()
    for y in range(0, 800, side):
        for x in range(0, 1000, side):
            pen.draw.ellipse((x, y, x + side, y + side), outline="#864", width=3)
            pen.emblem(x + side // 6, y + side // 6, side * 2 // 3, random.Random(motif))
    return pen.picture


DESIGNS: dict[str, Callable[[Pen], Picture]] = {
    design.__name__: design
    for design in (
        *(letters, slides, tables, receipts, chats, posts, watermarks, broadcasts),
        *(maps, music, barcodes, games, tiles, wallpapers),
    )
}
