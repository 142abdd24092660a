import pytest

from thingraph import Document, ThingraphError
from thingraph.server.limits import Limits
from thingraph.store import Store

IDS = "SELECT ?id { ?document dcterms:identifier ?id FILTER(?id != 'a+b=c') } ORDER BY ?id"


def add(folder, document_id):
    with Store(folder, write=True) as store:
        store.add([Document(document_id, "", (), ())])


@pytest.fixture
def client(connect, tmp_path):
    add(tmp_path, "first")
    with connect(store=tmp_path, limits=Limits(query_seconds=1)) as client:
        yield client


def ids(response):
    return [row["id"]["value"] for row in response.json()["results"]["bindings"]]


def test_the_sparql_protocol(client):
    direct = client.post("/sparql", content=IDS, headers={"Content-Type": "application/sparql-query"})
    assert direct.headers["content-type"] == "application/sparql-results+json"
    assert ids(direct) == ids(client.post("/sparql", data={"query": IDS})) == ["first"]
    assert (
        client.get("/sparql", params={"query": IDS}, headers={"Accept": "text/csv"}).text == "id\r\nfirst\r\n"
    )
    assert client.post("/sparql", data={"update": "DROP ALL"}).status_code == 403
    assert "read-only" in client.post("/sparql", content="DROP ALL").json()["detail"]
    assert client.get("/sparql").status_code == 422


def test_a_runaway_query_is_stopped_and_the_next_is_answered(client):
    numbers = " ".join(map(str, range(200)))
    tables = " ".join(f"VALUES ?{name} {{ {numbers} }}" for name in "abcde")
    assert client.post("/sparql", content=f"SELECT (COUNT(*) AS ?n) {{ {tables} }}").status_code == 504
    assert ids(client.post("/sparql", content=IDS)) == ["first"]


def test_a_store_can_grow_while_it_is_served(client, tmp_path):
    assert ids(client.post("/sparql", content=IDS)) == ["first"]
    add(tmp_path, "second")
    assert ids(client.post("/sparql", content=IDS)) == ["first", "second"]


def test_a_missing_store_is_refused_at_the_start(connect, tmp_path):
    with pytest.raises(ThingraphError, match="no store is there"):
        connect(store=tmp_path)
