"""Three people's jobs on the page, from start to end.

BOW_SCREENSHOTS names a folder for a picture of each step.
"""

import csv
import os
import re
import shutil

import pytest
from harness import SAMPLES, copy_samples, run
from media import document, film, scene, shots
from PIL import Image
from playwright.sync_api import expect

pytestmark = pytest.mark.parametrize("screen", [(1280, 800), (375, 720)], ids=["desk", "phone"])


@pytest.fixture
def look(request, screen):
    """Holds that nothing sticks out at the side."""

    def at(page, step):
        assert page.evaluate("document.documentElement.scrollWidth") <= screen[0]
        if folder := os.environ.get("BOW_SCREENSHOTS"):
            page.wait_for_timeout(500)
            page.screenshot(path=f"{folder}/{request.node.callspec.id}-{step}.png")

    return at


def press(page, name):
    page.get_by_role("button", name=name).click()


def search_for(page, file):
    with page.expect_file_chooser() as chooser:
        press(page, "Choose a photo")
    chooser.value.set_files(file)


def test_an_archivist_traces_a_picture_through_a_sheet_a_book_and_a_film(
    tmp_path, start, visit, screen, look
):
    picture = Image.open(SAMPLES / "graf1.png").resize((320, 240))
    copy_samples(tmp_path, {"archive/prints/mural.png": "graf1.png", "archive/prints/house.jpg": "home.jpg"})
    sheet = scene(5, (1400, 1100))
    sheet.paste(picture, (900, 200))
    sheet.save(tmp_path / "archive/sheet.jpg", quality=92)
    document(tmp_path / "archive/book.pdf", [scene(2), picture])
    film(tmp_path / "archive/film.mp4", shots((1, 2)) + [picture] * 25 + shots((2, 2)))
    run(tmp_path, "build-index", "archive")
    server = start()
    page = visit(server, *screen)
    page.locator("#subfolders").get_by_text("archive").click()
    page.locator("#subfolders").get_by_text("prints").click()
    expect(page.locator("#trail button")).to_have_text(["All folders", "archive", "prints"])
    page.get_by_label("Filter by name").fill("MUR")
    expect(page.locator("#photos .name")).to_have_text(["mural.png"])
    look(page, "collection")
    page.locator("#photos .open").click()
    expect(page.locator("#verdict")).to_have_text("3 matches")
    on_sheet = page.locator("#matches .open", has_text="sheet.jpg")
    expect(on_sheet).to_contain_text(re.compile("Enlarged.*archive.*1400 . 1100"))
    look(page, "results")

    on_sheet.click()
    page.get_by_label("Overlay").check()
    expect(page.locator("#warped")).to_be_visible()
    beneath, warped = (page.locator(layer).bounding_box() for layer in ("#beneath", "#warped"))
    scale = beneath["width"] / 1400
    place = [warped["x"] - beneath["x"], warped["y"] - beneath["y"], warped["width"], warped["height"]]
    assert [value / scale for value in place] == pytest.approx([900, 200, 320, 240], abs=4)
    look(page, "overlay")
    press(page, "Flick")
    expect(page.locator("#warped")).to_be_hidden()
    press(page, "Zoom in")
    assert page.locator("#beneath").bounding_box()["width"] == pytest.approx(1.5 * beneath["width"], rel=0.01)
    press(page, "Close")

    page.locator("#matches .open", has_text="film.mp4").click()
    expect(page.locator("#lines line").first).to_be_attached()
    look(page, "pair")
    page.get_by_label("Video").check()
    expect(page.locator("#clock")).to_have_text("0:02")
    press(page, "+1 s")
    expect(page.locator("#clock")).to_have_text("0:03")
    press(page, "Play")
    expect(page.locator("#clock")).to_have_text(re.compile("0:0[45]"))
    press(page, "Close")

    press(page, "Enlarge to pick a detail")
    page.locator("#detail").get_by_label("Zoom in").click()
    pane = page.locator("#detail .pane").bounding_box()
    x, y = pane["x"] + pane["width"] / 2, pane["y"] + pane["height"] / 2
    reach = page.locator("#detail image").bounding_box()["width"] / 800
    page.mouse.move(x - 200 * reach, y - 150 * reach)
    page.mouse.down()
    page.mouse.move(x + 200 * reach, y + 150 * reach)
    page.mouse.up()
    look(page, "detail")
    press(page, "Search for it")
    expect(page.locator("#whole")).to_be_visible()
    colleague = visit(server, *screen, url=page.url)
    expect(colleague.locator("#verdict")).to_have_text("3 matches")
    region = [
        int(colleague.locator("#stage .region").get_attribute(name)) for name in ("x", "y", "width", "height")
    ]
    assert region == pytest.approx([200, 170, 400, 300], abs=12)
    page.go_back()
    expect(page.locator("#whole")).to_be_hidden()
    page.go_back()
    page.reload()
    expect(page.locator("#photos .name")).to_have_text(["mural.png"])


def test_a_shop_owner_finds_every_product_on_a_shelf(tmp_path, start, visit, screen, look):
    server = start()
    shelf = Image.new("RGB", (1800, 900), "grey")
    for number in range(15):
        scene(number).save(tmp_path / "pack.jpg")
        server.call(
            "PUT",
            f"/api/images/sku-{number}",
            (tmp_path / "pack.jpg").read_bytes(),
            label=f"name==Tea {number}",
        )
        shelf.paste(scene(number), (20 + 360 * (number % 5), 30 + 300 * (number // 5)))
    shelf.save(tmp_path / "shelf.jpg", quality=92)
    page = visit(server, *screen)
    search_for(page, tmp_path / "shelf.jpg")
    expect(page.locator("#verdict")).to_have_text("15 matches")
    expect(page.locator("#stage polygon")).to_have_count(15)
    look(page, "shelf")
    seventh = page.locator("#matches .open", has_text="sku-7")
    expect(seventh).to_contain_text("name: =Tea 7")
    number = seventh.locator(".badge").inner_text().split()[-1]
    mark = page.locator("#stage text").get_by_text(number, exact=True)
    assert [float(mark.get_attribute(axis)) for axis in "xy"] == pytest.approx([900, 450], abs=50)
    with page.expect_download() as download:
        press(page, "Save as CSV")
    with open(download.value.path(), encoding="utf-8-sig") as table:
        assert {row["id"] for row in csv.DictReader(table)} == {f"sku-{number}" for number in range(15)}


def test_somebody_cleans_up_a_library_without_a_terminal(tmp_path, start, visit, screen, look):
    photos = tmp_path / "Pictures"
    copy_samples(
        photos, {"a/house.jpg": "home.jpg", "b/fruit.jpg": "fruits.jpg", "c/town.jpg": "building.jpg"}
    )
    Image.open(photos / "a/house.jpg").resize((384, 288), Image.Resampling.LANCZOS).save(
        photos / "a/mail.jpg", quality=90
    )
    for name in ("b/fruit.jpg", "c/town.jpg"):
        shutil.copy(photos / name, photos / name.replace(".", " again."))

    def files():
        return sorted(path.name for path in photos.glob("?/*.jpg"))

    before = files()
    server = start(environment={"HOME": str(tmp_path)})
    stranger = visit(server, *screen)
    press(stranger, "Folders")
    expect(stranger.get_by_role("alert")).to_contain_text("only whoever started the server")

    page = visit(server, *screen, url=server.owner_url)
    expect(page.locator("#collection-title")).to_have_text("No photos yet")
    assert "key" not in page.url
    press(page, "Folders")
    press(page, "Pictures")
    expect(page.get_by_label("Folder", exact=True)).to_have_value(str(photos))
    look(page, "folders")
    press(page, "Add this folder")
    expect(page.get_by_role("alert")).to_contain_text("6 added")
    expect(page.locator("#collection-title")).to_have_text("6 photos")

    title, names = page.locator("#duplicates-title"), page.locator("#group .name")
    press(page, "Duplicates")
    expect(title).to_have_text("Group 1 of 3")
    expect(names).to_have_text(["house.jpg", "mail.jpg"])
    page.keyboard.press("k")
    expect(names).to_have_text(["mail.jpg", "house.jpg"])
    expect(page.locator("#group")).to_contain_text("though it is larger")
    look(page, "duplicates")
    page.keyboard.press("m")
    expect(title).to_have_text("Group 1 of 2")
    assert files() == [name for name in before if name != "house.jpg"]
    page.keyboard.press("ArrowDown")
    expect(names).to_have_text(["town.jpg", "town again.jpg"])
    page.keyboard.press("x")
    expect(title).to_have_text("Group 1 of 1")
    page.reload()
    expect(names).to_have_text(["fruit.jpg", "fruit again.jpg"])
    press(page, "Move all copies aside")
    page.locator("#confirmed").click()
    expect(title).to_have_text("No duplicates")
    assert files() == ["fruit.jpg", "mail.jpg", "town again.jpg", "town.jpg"]
    page.keyboard.press("u")
    press(page, "Put back")
    expect(title).to_have_text("Group 1 of 2")
    assert files() == before

    copy_samples(photos, {"d/new.jpg": "blox.jpg"})
    press(page, "Folders")
    press(page, "Look for new and changed files")
    expect(page.get_by_role("alert")).to_contain_text("1 added")
