import pytest
from harness import Server, copy_samples, run
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=20_000)

PHOTOS = {
    "photos/box/scene.png": "box_in_scene.png",
    "photos/wall/graf1.png": "graf1.png",
    "photos/street/leuven.jpg": "leuvenA.jpg",
    "photos/other/fruits.jpg": "fruits.jpg",
    "photos/other/home.jpg": "home.jpg",
}


def index_photos(folder):
    copy_samples(folder, PHOTOS)
    run(folder, "build-index", "photos")
    return folder


@pytest.fixture(scope="session")
def shared(tmp_path_factory):
    """A server for the tests that change nothing."""
    server = Server(index_photos(tmp_path_factory.mktemp("shared")))
    yield server
    server.stop()


@pytest.fixture
def start(tmp_path):
    """Starts servers in the test's own folder."""
    servers = []

    def start_one(*arguments, **options):
        servers.append(Server(tmp_path, *arguments, **options))
        return servers[-1]

    yield start_one
    for server in servers:
        server.stop()


@pytest.fixture
def indexed(tmp_path):
    return index_photos(tmp_path)


@pytest.fixture
def server(indexed, start):
    return start()


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path="/usr/bin/chromium")


@pytest.fixture
def visit(browser):
    """Opens the page of a server, and holds it to no script error and no request to anywhere else."""
    faults = []
    contexts = []

    def open_page(server, width=1280, height=800, url=None):
        contexts.append(browser.new_context(viewport={"width": width, "height": height}))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        page.on(
            "request", lambda r: r.url.removeprefix("blob:").startswith(server.url) or faults.append(r.url)
        )
        page.goto(url or server.url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
