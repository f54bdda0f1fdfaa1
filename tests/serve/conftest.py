import pytest
from harness import Server, copy_samples, run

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
