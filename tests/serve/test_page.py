"""The page, end to end in Debian's Chromium."""

import os
import re

import pytest
from harness import SAMPLES, TOKEN, copy_samples, run, sample
from media import document, film, scene, shots
from PIL import Image
from playwright.sync_api import expect

SEND_FILE = """([kind, bytes]) => {
  const data = new DataTransfer();
  data.items.add(new File([new Uint8Array(bytes)], 'box.png'));
  document.body.dispatchEvent(kind === 'drop'
    ? new DragEvent(kind, {dataTransfer: data, bubbles: true})
    : new ClipboardEvent(kind, {clipboardData: data, bubbles: true}));
}"""


def choose(page, button, *names):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=button).click()
    chooser.value.set_files([SAMPLES / name for name in names])


def test_a_picked_photo_shows_its_match_apart_and_then_the_matched_points(shared, visit):
    page = visit(shared)
    choose(page, "Choose a photo", "box.png")
    expect(page.locator("#verdict")).to_have_text("1 match")
    expect(page.locator("#matches .name")).to_have_text(["scene.png"])
    expect(page.locator("#others .card")).to_have_count(4)
    outline = shared.search(sample("box.png")).json["results"][0]["outline"]
    expect(page.locator("#matches polygon")).to_have_attribute(
        "points", " ".join(f"{x},{y}" for x, y in outline)
    )
    page.locator("#matches .open").click()
    expect(page.locator("#pair image")).to_have_count(2)
    assert page.locator("#pair line").count() >= 10
    page.get_by_role("button", name="Search for this").click()
    expect(page.locator("#query-name")).to_have_text("scene.png")


@pytest.mark.parametrize("kind", ["drop", "paste"])
def test_a_photo_can_be_dropped_or_pasted(shared, visit, kind):
    page = visit(shared)
    page.evaluate(SEND_FILE, [kind, list(sample("box.png"))])
    expect(page.locator("#verdict")).to_have_text("1 match")


def test_no_match_and_a_bad_file_are_said_plainly(shared, visit):
    page = visit(shared)
    choose(page, "Choose a photo", "H1to3p.xml")
    expect(page.locator("#explanation")).to_contain_text("not a JPEG")
    choose(page, "Choose a photo", "messi5.jpg")
    expect(page.locator("#verdict")).to_have_text("No match")
    expect(page.locator("#matches .card")).to_have_count(0)


def test_a_dragged_rectangle_is_searched_in_pixels_of_the_photo(shared, visit):
    page = visit(shared)
    choose(page, "Choose a photo", "graf1.png")
    expect(page.locator("#verdict")).to_have_text("1 match")
    box = page.locator("#stage image").bounding_box()
    page.mouse.move(box["x"] + box["width"] * 0.75, box["y"] + box["height"] * 0.75)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * 0.25, box["y"] + box["height"] * 0.5)
    with page.expect_request(re.compile("region=")) as request:
        page.mouse.up()
    region = re.search("region=([^&]*)", request.value.url)[1].split("%2C")
    assert [int(value) for value in region] == pytest.approx([200, 320, 400, 160], abs=4)
    expect(page.locator("#verdict")).to_have_text("1 match")
    page.get_by_role("button", name="Whole photo").click()
    expect(page.locator("#stage .region")).to_have_attribute("width", "0")


def test_features_and_measures_can_be_switched(shared, visit):
    page = visit(shared)
    choose(page, "Choose a photo", "orange.jpg")
    expect(page.locator("#verdict")).to_have_text("No match")
    page.get_by_text("Other ways to search").click()
    page.get_by_label("colour").check()
    page.get_by_text("Measures and scores").click()
    page.get_by_label("Measure").select_option("emd")
    results = shared.search(sample("orange.jpg"), features="colour", metric="emd").json["results"]
    expect(page.locator("#others .name")).to_have_text([result["path"].split("/")[-1] for result in results])
    shown = page.locator("#others .figures").first
    expect(shown).to_contain_text(f"distance {results[0]['distance']:#.3g}".rstrip("."))


def test_the_keyboard_alone_is_enough(shared, visit):
    page = visit(shared)

    def tab_to(selector, key="Tab"):
        expect(page.locator(selector).first).to_be_visible()
        for _ in range(30):
            page.keyboard.press(key)
            if page.locator(selector + ":focus").count():
                return
        pytest.fail(f"Tab never reaches {selector}")

    tab_to("#photos .open")
    page.keyboard.press("Enter")
    expect(page.locator("#verdict")).to_be_focused()
    tab_to("#stage", "Shift+Tab")
    with page.expect_response(re.compile("region=128%2C96%2C282%2C192")):
        for key in ["ArrowRight", "Shift+ArrowRight", "Enter"]:
            page.keyboard.press(key)
    expect(page.locator("#verdict")).to_have_text("No match")
    tab_to("#matches .open")
    page.keyboard.press("Enter")
    expect(page.locator("#pair rect")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("#matches .open")).to_be_focused()


def test_nothing_overflows_a_phone(shared, visit):
    page = visit(shared, 340, 700)
    expect(page.locator("#photos .name").first).to_have_text("scene.png")
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    choose(page, "Choose a photo", "box.png")
    page.locator("#matches .open").click()
    expect(page.locator("#pair image")).to_have_count(2)
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    query, result = (image.bounding_box() for image in page.locator("#pair image").all())
    assert query["y"] + query["height"] < result["y"]


def test_photos_can_be_added_to_an_empty_server_with_a_token_and_removed(start, visit):
    server = start("--token", TOKEN)
    page = visit(server)
    for token in ("a-wrong-one", TOKEN):
        expect(page.locator("#token")).to_have_value("")
        page.locator("#token").fill(token)
        page.keyboard.press("Enter")
    expect(page.locator("#collection-title")).to_have_text("No photos yet")
    choose(page, "Add photos", "box.png", "H1to3p.xml", "home.jpg")
    expect(page.get_by_role("alert")).to_contain_text("Added 2 photos. cannot add H1to3p.xml")
    expect(page.locator("#photos img[src]")).to_have_count(2)
    for answer in ("Cancel", "Remove"):
        page.get_by_label("Remove box.png").first.click()
        page.locator("#confirm").get_by_role("button", name=answer).click()
    expect(page.locator("#photos .name")).to_have_text(["home.jpg"])
    assert os.listdir(server.uploads) == ["home.jpg"]


def test_a_long_collection_scrolls_with_few_cards_and_keeps_its_place(start, tmp_path, visit):
    copy_samples(tmp_path, {f"{number:03}.jpg": "HappyFish.jpg" for number in range(450)})
    run(tmp_path, "build-index")
    page = visit(start())
    expect(page.locator("#photos .name").first).to_have_text("000.jpg")
    page.evaluate("scrollTo(0, 1e9)")
    last = page.locator("#photos").get_by_text("449.jpg")
    expect(last).to_be_in_viewport()
    assert page.locator("#photos .card").count() < 60
    last.click()
    expect(page.locator("#query-name")).to_have_text("449.jpg")
    page.go_back()
    expect(last).to_be_in_viewport()


def test_any_file_name_stays_text_and_works(start, tmp_path, visit):
    markup = "<b onclick=\"alert('x')\">a+b&c=%41#? 💀.png"
    copy_samples(tmp_path, {markup: "box.png", os.fsdecode(b"caf\xe9.png"): "box_in_scene.png"})
    run(tmp_path, "build-index")
    page = visit(start())
    expect(page.locator("#photos .name")).to_have_text([markup, "caf\\xe9.png"])
    expect(page.locator("#photos img[src]")).to_have_count(2)
    page.locator("#photos .open").last.click()
    expect(page.locator("#verdict")).to_have_text("1 match")
    page.locator("#matches .open").last.click()
    expect(page.locator("#compare-title")).to_have_text(markup)
    expect(page.locator("#pair image")).to_have_count(2)
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Collection").click()
    page.get_by_label("Remove caf").click()
    page.locator("#confirm").get_by_role("button", name="Remove").click()
    expect(page.locator("#photos .name")).to_have_text([markup])


def test_a_result_in_a_film_or_a_book_is_named_and_opened_at_its_place(tmp_path, start, visit):
    box = Image.open(SAMPLES / "box.png").convert("RGB").resize((320, 240))
    (tmp_path / "photos").mkdir()
    film(tmp_path / "photos/film.mp4", shots((1, 2)) + [box] * 25)
    document(tmp_path / "photos/book.pdf", [scene(2), box])
    run(tmp_path, "build-index", "photos")
    page = visit(start())
    expect(page.locator("#photos .quiet")).to_have_text(["2 pages", "Video, 0:03"])
    choose(page, "Choose a photo", "box.png")
    expect(page.locator("#verdict")).to_have_text("2 matches")
    for place in ("Page 2", "At 0:02"):
        page.locator("#matches").get_by_text(place).click()
        expect(page.locator("#lines line").first).to_be_attached()
        page.keyboard.press("Escape")


def test_the_page_of_a_document_can_be_chosen_as_the_query(shared, tmp_path_factory, visit):
    box = Image.open(SAMPLES / "box.png").convert("RGB")
    book = document(tmp_path_factory.mktemp("query") / "book.pdf", [scene(2), box])
    page = visit(shared)
    choose(page, "Choose a photo", book)
    expect(page.locator("#matches")).to_contain_text("Found by page 2 of the query")
    for number, verdict in (("1", "No match"), ("2", "1 match")):
        page.get_by_label("Page", exact=True).fill(number)
        page.keyboard.press("Enter")
        expect(page.locator("#query-name")).to_have_text(f"book.pdf, page {number}")
        expect(page.locator("#verdict")).to_have_text(verdict)


def test_a_chosen_keeper_outlasts_a_reload_and_a_live_photo_moves_with_its_clip(start, tmp_path, visit):
    for folder in ("a", "b"):
        copy_samples(tmp_path, {f"{folder}/live.jpg": "blox.jpg", f"{folder}/other.png": "box.png"})
    (tmp_path / "b/live.mov").write_bytes(film(tmp_path / "a/live.mov", shots((1, 1))).read_bytes())
    run(tmp_path, "build-index")
    server = start()
    page = visit(server, url=server.owner_url)
    title = page.locator("#duplicates-title")
    page.get_by_role("button", name="Duplicates").click()
    expect(title).to_have_text("Group 1 of 3")
    page.keyboard.press("m")
    expect(title).to_have_text("Group 1 of 1")
    assert os.listdir(tmp_path / "b") == ["other.png"]
    page.keyboard.press("k")
    keeper = page.locator("#group .match .open")
    expect(keeper).to_have_attribute("title", str(tmp_path / "b/other.png"))
    page.reload()
    expect(keeper).to_have_attribute("title", str(tmp_path / "b/other.png"))
