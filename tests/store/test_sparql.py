import csv
import io
import json
import socketserver
import threading

import pyoxigraph
import pytest

from thingraph import InputError


@pytest.fixture(scope="module")
def listener():
    """A loopback endpoint that counts its callers and hangs up."""

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            server.calls += 1

    with socketserver.TCPServer(("127.0.0.1", 0), Handler) as server:
        server.calls, server.url = 0, f"http://127.0.0.1:{server.server_address[1]}/"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_the_engine_alone_would_connect(listener):
    with pytest.raises((OSError, RuntimeError)):
        list(pyoxigraph.Store().query(f"SELECT * {{ SERVICE <{listener.url}> {{ ?s ?p ?o }} }}"))
    assert listener.calls


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * { SERVICE <URL> { ?s ?p ?o } }",
        "ASK { sErViCe silent <URL> {} }",
        "ASK { SERVICE# a comment\n<URL>{} }",
        "PREFIX : <URL> ASK { SERVICE:x {} }",
        "PREFIX : <URL> PREFIX service: <URL> ASK { service:x {} }",
        "ASK { ?s ?p 1SERVICESILENT<URL>{} }",
        "ASK { FILTER(1<2)SERVICE#>\n<URL>{} }",
        "ASK { FILTER NOT EXISTS { SERVICE <URL> {} } }",
        r"ASK { \u0053ERVICE <URL> {} }",
        "LOAD <URL>",
    ],
)
def test_no_query_opens_a_connection(store, listener, query):
    calls = listener.calls
    with pytest.raises(InputError):
        store.query(query.replace("URL", listener.url))
    assert listener.calls == calls


def test_from_names_a_graph_and_fetches_nothing(store, listener):
    calls = listener.calls
    assert store.query(f"SELECT * FROM <{listener.url}> {{ ?s ?p ?o }}") == []
    assert listener.calls == calls


def test_the_word_service_is_allowed_elsewhere(store, document):
    store.add([document("a", "Organization:National Health Service")])
    query = """PREFIX service: <http://schema.org/>  # a SERVICE
        SELECT ?service { ?x service:name ?service FILTER(?service = "National Health Service") }"""
    assert store.query(query) == [{"service": "National Health Service"}]


@pytest.mark.parametrize(
    "update", ["DROP ALL", "DELETE WHERE { ?s ?p ?o }", "INSERT DATA { tg:a tg:b tg:c }"]
)
def test_updates_are_refused(store, document, update):
    store.add([document("a", "City:Leeds")])
    with pytest.raises(InputError, match="read-only"):
        store.query(update)
    assert "a" in store


def test_a_syntax_error_is_one_short_line_with_its_place(store):
    with pytest.raises(InputError, match=r"^[^\n]{0,80}at 2:[^\n]{0,80}$"):
        store.query("SELECT * {\n ?s ?p }")


def answer(store, query, form):
    output = io.BytesIO()
    store.write_answer(query, form, output)
    return output.getvalue().decode()


def test_every_form_keeps_text_as_text(store, document):
    name = '=SUM(1), "A"\x1b[2J'
    store.add([document("a", f"Corporation:{name}")])
    query = "SELECT ?name ?none (-1 AS ?number) { ?x schema:name ?name }"
    assert list(csv.reader(io.StringIO(answer(store, query, "csv")))) == [
        ["name", "none", "number"],
        ["'" + name, "", "-1"],
    ]
    assert json.loads(answer(store, query, "json"))["results"]["bindings"][0]["name"]["value"] == name
    assert "=SUM(1)" in answer(store, query, "table") and "\x1b" not in answer(store, query, "table")


def test_a_graph_answer_is_rows_or_rdf(store, document):
    store.add([document("a", "City:Leeds")])
    query = "CONSTRUCT WHERE { ?x schema:name ?name }"
    assert answer(store, query, "table").split()[-2:] == ["schema:name", "Leeds"]
    assert json.loads(answer(store, query, "json"))[0]["http://schema.org/name"] == [{"@value": "Leeds"}]
