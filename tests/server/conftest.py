import pytest
from fastapi.testclient import TestClient

from thingraph.server.app import create_app


@pytest.fixture
def connect(extractor):
    """A client of a server with these options. It opens no socket."""
    return lambda **options: TestClient(create_app(extractor, **options), base_url="http://127.0.0.1:8000")


@pytest.fixture
def client(connect):
    with connect() as client:
        yield client
