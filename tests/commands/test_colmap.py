"""bow-colmap, judged by COLMAP itself and by cameras whose poses are known."""

import shutil
import sqlite3
import time
from contextlib import closing

import numpy as np
import pycolmap
import pytest
import room
from PIL import ExifTags, Image
from PIL.TiffImagePlugin import IFDRational

Tag = ExifTags.Base
Kind = pycolmap.TwoViewGeometryConfiguration


def write(bow, *options, database="db.db"):
    return bow.json("colmap", "images", "--database", database, *options)


def rows(bow, query, database="db.db"):
    with closing(sqlite3.connect(bow.folder / database)) as connection:
        return connection.execute(query).fetchall()


def contents(bow, database):
    tables = ("cameras", "images", "frames", "keypoints", "descriptors", "matches", "two_view_geometries")
    return [rows(bow, f"SELECT * FROM {table}", database) for table in tables]


def exif(tags=None, gps=None, **main):
    data = Image.Exif()
    data.update({Tag[name]: value for name, value in main.items()})
    if tags:
        data[ExifTags.IFD.Exif] = {Tag[name]: value for name, value in tags.items()}
    if gps:
        data[ExifTags.IFD.GPSInfo] = gps
    return data


TRUE_LENS = {
    "FocalLength": IFDRational(6),
    "FocalPlaneXResolution": IFDRational(1000),
    "FocalPlaneResolutionUnit": 3,
}


def reconstruct(bow):
    options = pycolmap.IncrementalPipelineOptions(random_seed=0, num_threads=1, multiple_models=False)
    (model,) = pycolmap.incremental_mapping(
        bow.folder / "db.db", bow.folder / "images", bow.folder, options
    ).values()
    return model


def test_the_mapper_finds_the_true_cameras_also_of_a_turned_photo_and_of_later_ones(bow):
    images = bow.folder / "images"
    room.photograph_corner(images, range(3), exif=exif(TRUE_LENS))
    turned = room.view(*room.corner_pose(3)).transpose(Image.Transpose.ROTATE_90)
    turned.save(images / "view 3.jpg", exif=exif(TRUE_LENS, Orientation=6))
    assert write(bow, "--max-features", "900")["parts"] == [[f"view {step}.jpg" for step in range(4)]]
    # COLMAP migrates the database as it opens it.
    pycolmap.Database.open(bow.folder / "db.db").close()
    room.photograph_corner(images, (4, 5), exif=exif(TRUE_LENS))
    report = write(bow, "--max-features", "900")
    assert (report["added"], report["pairs"], report["verified"]) == (2, 15, 15)

    model = reconstruct(bow)
    assert model.num_reg_images() == 6
    assert model.compute_mean_reprojection_error() < 0.4
    found = np.array(
        [model.find_image_with_name(f"view {step}.jpg").projection_center() for step in range(6)]
    )
    true = np.array([room.corner_pose(step)[0] for step in range(6)])
    assert np.abs(pycolmap.estimate_sim3d(found, true) * found - true).max() < 0.01


def test_colmap_matches_its_own_features_with_ours_and_adds_pairs(bow):
    room.photograph_corner(bow.folder / "images", [0])
    assert write(bow)["alone"] == ["view 0.jpg"]
    shutil.copy(bow.folder / "images/view 0.jpg", bow.folder / "images/same.jpg")
    pycolmap.extract_features(bow.folder / "db.db", bow.folder / "images")
    pycolmap.match_exhaustive(bow.folder / "db.db")
    with pycolmap.Database.open(bow.folder / "db.db") as database:
        ours, theirs = database.read_matches(1, 2).T
        gaps = database.read_keypoints(1)[ours] - database.read_keypoints(2)[theirs]
        assert len(gaps) > 0.6 * len(database.read_keypoints(1))
    assert np.abs(np.median(gaps, 0)).max() < 0.03
    assert np.median(np.abs(gaps), 0).max() < 0.15
    assert write(bow)["parts"] == [["same.jpg", "view 0.jpg"]]


def test_matches_agree_with_brute_force(bow):
    room.photograph_corner(bow.folder / "images", (0, 2))
    write(bow)
    first, second = (
        np.frombuffer(data, np.uint8).reshape(-1, 128).astype(np.float32)
        for (data,) in rows(bow, "SELECT data FROM descriptors")
    )
    squared = (first**2).sum(1)[:, None] + (second**2).sum(1) - 2 * first @ second.T

    def distinct(table):
        two = np.partition(table, 1)[:, :2]
        return {(i, int(table[i].argmin())) for i in np.flatnonzero(two[:, 0] < 0.64 * two[:, 1]).tolist()}

    exact = distinct(squared) & {(i, j) for j, i in distinct(squared.T)}
    found = set(
        map(
            tuple,
            np.frombuffer(rows(bow, "SELECT data FROM matches")[0][0], np.uint32).reshape(-1, 2).tolist(),
        )
    )
    assert len(exact) > 500
    assert len(found & exact) > 0.95 * max(len(exact), len(found))


@pytest.mark.parametrize(
    ("second", "flat", "lens", "expected"),
    [
        (room.corner_pose(4), False, TRUE_LENS, Kind.CALIBRATED),
        (room.corner_pose(4), False, None, Kind.UNCALIBRATED),
        (room.corner_pose(4), True, TRUE_LENS, Kind.PLANAR),
        (room.corner_pose(4), True, None, Kind.PLANAR),
        ((room.corner_pose(1)[0], 0.5), False, TRUE_LENS, Kind.PANORAMIC),
        ((room.corner_pose(1)[0], 0.5), False, None, Kind.PANORAMIC),
    ],
)
def test_each_kind_of_pair_is_told_and_its_matrices_fit(bow, second, flat, lens, expected):
    (bow.folder / "images").mkdir()
    for name, pose in enumerate((room.corner_pose(1), second)):
        room.view(*pose, flat=flat).save(bow.folder / f"images/{name}.jpg", quality=92, exif=exif(lens))
    write(bow)
    with pycolmap.Database.open(bow.folder / "db.db") as database:
        geometry = database.read_two_view_geometry(1, 2)
        a, b = (
            np.insert(database.read_keypoints(i + 1)[geometry.inlier_matches[:, i], :2], 2, 1, 1)
            for i in (0, 1)
        )
    assert geometry.config == expected
    if expected in (Kind.PLANAR, Kind.PANORAMIC):
        mapped = a @ geometry.H.T
        assert np.median(np.abs(mapped / mapped[:, 2:] - b)) < 1
        return
    inverse = np.linalg.inv(room.K)
    for matrix in [geometry.F] + ([inverse.T @ geometry.E @ inverse] if lens else []):
        lines = a @ matrix.T
        assert np.median(np.abs((lines * b).sum(1)) / np.hypot(*lines.T[:2])) < 1


def test_a_shared_stamp_connects_nothing(bow):
    (bow.folder / "images").mkdir()
    for seed in (1, 2):
        picture = room.view(*room.corner_pose(0), seed)
        picture.paste(Image.fromarray(room.wall(99)[:140:2, :800:2]), (200, 410))
        picture.save(bow.folder / f"images/{seed}.png")
    done = bow.run("colmap", "images", "--database", "db.db")
    assert "left alone: 1.png\nleft alone: 2.png" in done.stderr
    assert rows(bow, "SELECT config FROM two_view_geometries") == [(int(Kind.WATERMARK),)]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"--camera-model": "OPENCV"},
        {"--camera-model": "FOV", "--single-camera": None},
        {"--camera-model": "OPENCV", "--camera-params": "610.5, 612,318,243.25,-0.1,0.02,1e-3,0"},
    ],
)
def test_cameras_and_positions_are_those_of_colmap(bow, options):
    south_west = {
        1: "S",
        2: (33.0, 51.0, IFDRational(3579, 100)),
        3: "W",
        4: (70.0, 12.0, 9.0),
        5: b"\1",
        6: 12.5,
    }
    north_east = south_west | {1: "N", 3: "E", 5: b"\0"}
    phone = {"FocalLength": IFDRational(42, 10), "FocalLengthIn35mmFilm": 26}
    forms = [
        exif(phone, south_west, Make="A", Model="B"),
        exif(TRUE_LENS, Make="A", Model="C"),
        exif(phone, north_east, Make="A", Model="B", Orientation=6),
        exif(phone | {"FocalLengthIn35mmFilm": 52}, Make="A", Model="B"),
        exif(phone),
        exif(),
        exif(),
    ]
    words = [word for option in options.items() for word in option if word]
    for number, form in enumerate(forms):
        path = bow.paint(f"images/{number}.jpg", number)
        Image.open(path).save(path, exif=form)
        if number == 1:
            write(bow, *words)
            pycolmap.Database.open(bow.folder / "db.db").close()
    write(bow, *words)
    pycolmap.extract_features(
        bow.folder / "theirs.db",
        bow.folder / "images",
        camera_mode=pycolmap.CameraMode.SINGLE
        if options.keys() & {"--single-camera", "--camera-params"}
        else pycolmap.CameraMode.AUTO,
        reader_options={
            "camera_model": options.get("--camera-model", "SIMPLE_RADIAL"),
            "camera_params": options.get("--camera-params", ""),
        },
    )

    def described(name):
        with pycolmap.Database.open(bow.folder / name) as database:
            images = sorted(database.read_all_images(), key=lambda image: image.name)
            ids = [image.camera_id for image in images]
            places = {prior.corr_data_id.id: prior.position for prior in database.read_all_pose_priors()}
            return [
                [
                    ids.index(image.camera_id),
                    int(camera.model),
                    camera.width,
                    camera.has_prior_focal_length,
                    *camera.params,
                    *np.nan_to_num(places.get(image.image_id, np.zeros(3))),
                ]
                for image, camera in zip(images, map(database.read_camera, ids), strict=True)
            ]

    np.testing.assert_allclose(described("db.db"), described("theirs.db"), rtol=1e-5)


def test_a_calibration_with_its_principal_point_off_centre_gives_the_true_essential_matrix(bow):
    (bow.folder / "images").mkdir()
    for step in (1, 4):
        room.view(*room.corner_pose(step)).crop((160, 0, 640, 400)).save(bow.folder / f"images/{step}.png")
    write(bow, "--camera-model", "SIMPLE_PINHOLE", "--camera-params", "600,160,240")
    with pycolmap.Database.open(bow.folder / "db.db") as database:
        geometry = database.read_two_view_geometry(1, 2)
    (first, first_yaw), (second, second_yaw) = room.corner_pose(1), room.corner_pose(4)
    true = (
        room.rotation(second_yaw)
        @ np.cross(np.eye(3), np.subtract(first, second))
        @ room.rotation(first_yaw).T
    )
    assert geometry.config == Kind.CALIBRATED
    assert abs(np.sum(true * geometry.E)) > 0.995 * np.linalg.norm(true) * np.linalg.norm(geometry.E)


def test_what_colmap_cannot_read_is_skipped_and_named(bow):
    good = bow.paint("images/good.jpg", 0)
    for extension in ("png", "tif", "bmp", "ppm", "webp", "gif", "jp2", "pdf"):
        Image.open(good).save(good.with_suffix(f".{extension}"))
    good.with_name("cut.jpg").write_bytes(good.read_bytes()[:900])
    shutil.copy(good, good.with_name("back\\slash.jpg"))
    Image.new("L", (3, 2)).save(good.with_name("tiny.png"))
    done = bow.run("colmap", "images", "--database", "db.db")
    kept = {name for (name,) in rows(bow, "SELECT name FROM images")}
    assert kept == {"good.jpg", "good.png", "good.tif", "good.bmp", "good.ppm", "tiny.png"}
    for path in good.parent.iterdir():
        assert pycolmap.Bitmap.read(path, True) is not None if path.name in kept else str(path) in done.stderr
    assert "good.webp: COLMAP cannot read WebP" in done.stderr
    assert (
        "single camera has 96x72"
        in bow.run("colmap", "images", "--database", "one.db", "--single-camera").stderr
    )


def test_other_files_options_and_folders_are_refused_and_nothing_changes(bow):
    bow.paint("images/a.jpg", 0)
    bow.paint("other/b.jpg", 1)
    pycolmap.Database.open(bow.folder / "theirs.db").close()
    (bow.folder / "notes.txt").write_text("notes")
    for name in ("theirs.db", "notes.txt"):
        before = (bow.folder / name).read_bytes()
        assert f"{name} is not a database that bow wrote" in bow.error("colmap", "images", "--database", name)
        assert (bow.folder / name).read_bytes() == before
    write(bow)
    before = contents(bow, "db.db")
    assert "none of the photos" in bow.error("colmap", "other", "--database", "db.db")
    assert "SIMPLE_RADIAL" in bow.error(
        "colmap", "images", "--database", "db.db", "--single-camera", status=2
    )
    assert "PINHOLE" in bow.error("colmap", "images", "--database", "new.db", "--camera-model", "x", status=2)
    for wrong in ("600,320,240", "0,320,240,0"):
        refusal = bow.error("colmap", "images", "--database", "new.db", "--camera-params", wrong, status=2)
        assert "4 numbers for SIMPLE_RADIAL" in refusal
    with pycolmap.Database.open(bow.folder / "db.db"):
        assert "another program has db.db open" in bow.error("colmap", "images", "--database", "db.db")
    assert [len(table) for table in contents(bow, "db.db")] == [len(table) for table in before]
    assert not (bow.folder / "new.db").exists()


def test_a_changed_photo_is_read_again_and_a_touched_one_is_not(bow):
    room.photograph_corner(bow.folder / "images", range(3))
    write(bow, "--max-features", "500")
    (bow.folder / "images/view 0.jpg").touch()
    room.photograph_corner(bow.folder / "images", [2], seed=1)
    report = write(bow, "--max-features", "500")
    assert (report["added"], report["pairs"], report["verified"], report["alone"]) == (
        1,
        3,
        1,
        ["view 2.jpg"],
    )
    assert rows(bow, "SELECT count(*) FROM cameras UNION SELECT count(*) FROM frames") == [(3,)]


def test_retrieval_closes_a_loop_and_neither_kills_nor_threads_change_the_result(bow):
    (bow.folder / "images").mkdir()
    frames = 24
    for frame in range(frames):
        turn = 2 * np.pi * frame / frames
        room.view(0.3 * np.array([np.cos(turn), 0, np.sin(turn)]), turn).save(
            bow.folder / f"images/{frame:02}.jpg"
        )
    room.photograph_corner(bow.folder / "images", range(3), seed=1)
    options = ("--top", "3", "--max-features", "800")
    start = time.monotonic()
    report = write(bow, *options, "--threads", "1")
    whole = time.monotonic() - start
    assert list(map(len, report["parts"])) == [frames, 3]
    assert report["pairs"] < 5 * 27
    assert rows(bow, f"SELECT rows > 50 FROM two_view_geometries WHERE pair_id = 2147483647 + {frames}") == [
        (1,)
    ]

    for attempt in range(1, 30):
        with bow.start("colmap", "images", "--database", "killed.db", *options) as process:
            time.sleep(whole * attempt / 40)
            process.kill()
        if process.returncode == 0:
            break
    assert write(bow, *options, database="killed.db") | {"added": 27} == report
    assert contents(bow, "killed.db") == contents(bow, "db.db")
    assert sorted(path.name for path in bow.folder.iterdir()) == ["db.db", "images", "killed.db"]
