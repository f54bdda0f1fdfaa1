"""Photos of the inside of a box with painted walls, from cameras whose poses are known."""

import functools

import cv2
import numpy as np
from PIL import Image

SIZE = (640, 480)
FOCAL = 600.0
K = np.array([[FOCAL, 0, SIZE[0] / 2], [0, FOCAL, SIZE[1] / 2], [0, 0, 1]])
SIDE = 900


@functools.cache
def wall(seed):
    rng = np.random.default_rng(seed)
    layers = [
        cv2.resize(rng.normal(size=(n, n)), (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)
        for n in (30, 70, 150)
    ]
    return (128 + 30 * sum(layers)).clip(0, 255).astype(np.uint8)


def rotation(yaw):
    return cv2.Rodrigues(np.array([0.0, -yaw, 0.0]))[0]


def view(centre, yaw=0.0, seed=0, flat=False):
    """The box spans -1 to 1 on each axis. With `flat`, only its far wall is there, at thrice the size."""
    x, y = np.meshgrid(np.arange(SIZE[0]) + 0.5, np.arange(SIZE[1]) + 0.5)
    rays = np.stack([x, y, np.ones_like(x)], -1) @ np.linalg.inv(K).T @ rotation(yaw) + 1e-12
    reach = (np.sign(rays) - centre) / rays
    axis = np.full(x.shape, 2) if flat else reach.argmin(-1)
    hits = centre + rays * np.take_along_axis(reach, axis[..., None], -1)
    picture = np.zeros(x.shape, np.uint8)
    for number in range(6):
        shown = (axis == number // 2) & ((hits[..., number // 2] > 0) == number % 2)
        if shown.any():
            places = (np.delete(hits, number // 2, -1) / (3 if flat else 1) + 1) * SIDE / 2
            painted = cv2.remap(wall(6 * seed + number), places.astype(np.float32), None, cv2.INTER_LINEAR)
            picture[shown] = painted[shown]
    return Image.fromarray(picture)


def corner_pose(step):
    """Cameras on a curve, which all look into one corner."""
    return np.array(
        [-0.6 + 0.15 * step, 0.04 * step * (step % 3 - 1), -0.5 - 0.01 * step**2]
    ), 0.85 - 0.06 * step


def photograph_corner(folder, steps, seed=0, **options):
    folder.mkdir(parents=True, exist_ok=True)
    for step in steps:
        view(*corner_pose(step), seed).save(folder / f"view {step}.jpg", quality=92, **options)
