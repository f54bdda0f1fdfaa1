"""Makes videos, documents and camera RAW for the tests."""

import io
import random
import struct
import subprocess

import numpy as np
from PIL import Image, ImageDraw


def scene(seed, size=(320, 240)):
    """Overlapping shapes, unlike those of any other seed."""
    rng = random.Random(seed)
    picture = Image.new("RGB", size, "grey")
    draw = ImageDraw.Draw(picture)
    for _ in range(size[0] * size[1] // 250):
        x, y, reach = rng.randrange(size[0]), rng.randrange(size[1]), rng.randint(3, 16)
        box = (x - reach, y - rng.randint(3, 16), x + reach, y + rng.randint(3, 16))
        rng.choice((draw.ellipse, draw.rectangle))(box, tuple(rng.choices(range(256), k=3)))
    return picture


def ffmpeg(*arguments, **options):
    command = ["ffmpeg", "-v", "error", "-y", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, **options).stdout


def film(path, frames, *options):
    """Encodes pictures at 25 a second."""
    size = "{}x{}".format(*frames[0].size)
    source = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", size, "-r", 25, "-i", "-"]
    ffmpeg(
        *source, "-pix_fmt", "yuv420p", *options, path, input=b"".join(frame.tobytes() for frame in frames)
    )
    return path


def shots(*seeds_and_seconds):
    return [picture for seed, seconds in seeds_and_seconds for picture in [scene(seed)] * round(25 * seconds)]


def as_ffmpeg_shows(path, time):
    shown = ["-vf", "scale=iw*sar:ih", "-frames:v", 1, "-c:v", "ppm", "-f", "image2pipe", "-"]
    return Image.open(io.BytesIO(ffmpeg("-i", path, "-ss", time, *shown)))


def document(path, pages, **options):
    """A PDF or a TIFF, by its extension."""
    pages[0].save(path, save_all=True, append_images=pages[1:], **options)
    return path


def pdf(path, *objects):
    """Objects count from 1, starting with the catalogue. A pair is a dictionary and its stream."""
    text, offsets = b"%PDF-1.4\n", []
    for number, entry in enumerate(objects, 1):
        offsets.append(len(text))
        body = (
            b"<<%b/Length %d>>stream\n%b\nendstream" % (entry[0], len(entry[1]), entry[1])
            if isinstance(entry, tuple)
            else entry
        )
        text += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    table = b"".join(b"%010d 00000 n \n" % offset for offset in offsets)
    count = len(objects) + 1
    trailer = b"trailer<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (count, len(text))
    path.write_bytes(text + b"xref\n0 %d\n0000000000 65535 f \n" % count + table + trailer)
    return path


def one_page_pdf(path, drawing, page=b"", *resources):
    """The resources are objects from number 5 on."""
    tree = (b"<</Type/Catalog/Pages 2 0 R>>", b"<</Type/Pages/Count 1/Kids[3 0 R]>>")
    entry = b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 480 360]/Contents 4 0 R%b>>" % page
    return pdf(path, *tree, entry, (b"", drawing), *resources)


def _directory(tags, at):
    """A TIFF directory at that offset. Each tag has a type and a list of numbers."""
    codes = {1: "B", 2: "B", 3: "H", 4: "I", 10: "i"}
    entries, values = b"", b""
    for tag, (kind, numbers) in sorted(tags.items()):
        data = struct.pack(f"<{len(numbers)}{codes[kind]}", *numbers)
        place = struct.pack("<I", at + 6 + 12 * len(tags) + len(values))
        entries += struct.pack("<HHI", tag, kind, len(numbers) // (2 if kind == 10 else 1))
        entries += data.ljust(4, b"\0") if len(data) <= 4 else place
        values += data if len(data) > 4 else b""
    return struct.pack("<H", len(tags)) + entries + bytes(4) + values


def dng(path, sensor, preview, orientation=1):
    """A DNG whose sensor saw one picture, with another as its JPEG preview."""
    light = (np.asarray(sensor) / 255) ** 2.2 * 65535
    mosaic = light[:, :, 1].copy()
    mosaic[::2, ::2], mosaic[1::2, 1::2] = light[::2, ::2, 0], light[1::2, 1::2, 2]
    raw, jpeg = mosaic.astype("<u2").tobytes(), io.BytesIO()
    preview.save(jpeg, "JPEG", quality=90)

    def image(picture, offset, size, bits, compression, photometric):
        fields = {256: picture.width, 257: picture.height, 273: offset, 278: picture.height, 279: size}
        forms = {258: bits, 259: [compression], 262: [photometric], 277: [len(bits)]}
        return {tag: (4, [n]) for tag, n in fields.items()} | {tag: (3, n) for tag, n in forms.items()}

    from_xyz = (32406, -15372, -4986, -9689, 18758, 415, 557, -2040, 10570)
    first = image(preview, 2048 + len(raw), jpeg.tell(), [8, 8, 8], 7, 6) | {
        254: (4, [1]),
        271: (2, b"Example\0"),
        272: (2, b"Camera\0"),
        274: (3, [orientation]),
        330: (4, [1024]),
        50706: (1, [1, 4, 0, 0]),
        50721: (10, [part for number in from_xyz for part in (number, 10000)]),
    }
    second = image(sensor, 2048, len(raw), [16], 1, 32803) | {
        254: (4, [0]),
        33421: (3, [2, 2]),
        33422: (1, [0, 1, 1, 2]),
    }
    head = (b"II*\0\x08\0\0\0" + _directory(first, 8)).ljust(1024, b"\0") + _directory(second, 1024).ljust(
        1024, b"\0"
    )
    path.write_bytes(head + raw + jpeg.getvalue())
    return path
