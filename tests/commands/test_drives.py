"""Drives as the system really mounts them."""

from shell import with_fault, with_mounts


def test_a_mount_point_that_is_empty_again_is_an_unplugged_drive(bow):
    bow.paint("photos/a.jpg", 1)
    bow.paint("drive/b.jpg", 2)
    (bow.folder / "photos/usb").mkdir()
    plugged = with_mounts("mount --bind drive photos/usb")
    assert bow.json("build-index", "photos", through=plugged)["added"] == 2
    for _ in range(2):
        assert "kept 1 photo" in bow.run("build-index").stderr
    assert "out of reach" in bow.run("search", "photos/usb/b.jpg").stderr
    assert bow.json("build-index", through=plugged)["unchanged"] == 2


def test_two_drives_take_turns_at_one_mount_point(bow):
    for seed, name in enumerate(["photos/own.jpg", "a/0.jpg", "a/1.jpg", "b/0.jpg"]):
        bow.paint(name, seed, (192, 144))
    (bow.folder / "photos/usb").mkdir()
    a, b = (with_mounts(f"mount --bind {drive} photos/usb") for drive in "ab")
    bow.run("build-index", "photos", through=a)
    assert bow.json("build-index", through=b)["images"] == 4
    bow.paint("photos/usb/stray.jpg", 10)
    for plugged in ((), a, b):
        assert bow.json("build-index", through=plugged)["images"] == 5
    for drive in "ab":
        best = bow.json("search", bow.altered(f"{drive}/0.jpg"))["results"][0]
        assert best["match"] and best["path"].endswith("photos/usb/0.jpg")


def test_other_photos_at_the_path_of_a_removed_drive_are_indexed(bow):
    for seed, name in enumerate(["photos/own.jpg", "a/0.jpg", "b/0.jpg"]):
        bow.paint(name, seed)
    (bow.folder / "photos/usb").mkdir()
    a, b = (with_mounts(f"mount --bind {drive} photos/usb") for drive in "ab")
    bow.run("build-index", "photos", through=a)
    bow.run("build-index", "--remove", "photos/usb")
    assert f"kept out    {bow.folder}/photos/usb" in bow.run("info").stdout
    bow.paint("photos/usb/new.jpg", 10)
    assert [bow.json("build-index", through=plugged)["added"] for plugged in (a, (), b, a)] == [0, 1, 1, 0]


def test_a_folder_that_is_mounted_twice_is_read_once(bow):
    bow.paint("photos/album/a.jpg", 1)
    (bow.folder / "photos/again").mkdir()
    twice = with_mounts("mount --bind photos/album photos/again")
    assert bow.json("build-index", "photos", through=twice)["images"] == 1


def test_folders_that_share_an_inode_number_are_both_read(bow):
    for seed in (1, 2):
        bow.paint(f"subvolume{seed}/a.jpg", seed)
    for _ in range(2):
        assert bow.json("build-index", through=with_fault(inode=256))["images"] == 2
