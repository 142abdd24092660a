import json
import re
from concurrent.futures import ThreadPoolExecutor

import msgspec
import pyoxigraph
import pytest

from thingraph import Document
from thingraph.server.limits import Limits

CURIE = "Marie Curie was born in Warsaw in 1867."
MARKED = "The <e1>fire</e1> was caused by a <e2>spark</e2>."


def as_json(document):
    return json.loads(msgspec.json.encode(document))


def test_extract_answers_as_the_library_does(client, extractor):
    expected = as_json(extractor.extract(CURIE))
    assert expected["entities"]
    assert client.post("/extract", json={"text": CURIE}).json() == expected
    plain = client.post("/extract", content=CURIE.encode("utf-16"), headers={"Content-Type": "text/plain"})
    assert plain.json() == expected


def test_a_list_keeps_its_order_ids_and_blanks(client):
    documents = client.post("/extract", json=[{"id": 7, "text": CURIE}, {"text": ""}]).json()
    assert [(each["id"], bool(each["entities"])) for each in documents] == [("7", True), ("1", False)]
    assert client.post("/extract", json=[]).json() == []


def test_extract_writes_other_formats(client):
    response = client.post("/extract?format=turtle", json={"text": CURIE})
    assert response.headers["content-type"].startswith("text/turtle")
    values = {quad.object.value for quad in pyoxigraph.parse(response.content, pyoxigraph.RdfFormat.TURTLE)}
    assert "Marie Curie" in values
    assert "turtle" in client.post("/extract?format=pdf", json={"text": CURIE}).json()["detail"]


def test_label_gives_words_and_a_tree_when_asked(client, extractor):
    for tree in (False, True):
        response = client.post("/label", params={"tree": tree}, json={"text": CURIE})
        assert response.json() == as_json(extractor.label(CURIE, tree=tree))


def test_relate_takes_sentences_or_semeval_lines(client):
    [first] = client.post("/relate", json={"id": "a", "text": MARKED}).json()
    assert first["id"] == "a"
    assert re.fullmatch(r"Other|\w+-\w+\(e\d,e\d\)", first["label"])
    lines = client.post(
        "/relate", content=f'8\t"{MARKED}"\n9\t"{MARKED}"', headers={"Content-Type": "text/plain"}
    )
    assert lines.json() == [first | {"id": "8"}, first | {"id": "9"}]
    assert client.post("/relate", json={"text": CURIE}).status_code == 422


@pytest.mark.parametrize(
    "body", [b"", b"{", b'{"txt": "a"}', b'{"text": 1}', b'{"text": "\xff"}', b'{"text": "\\ud800"}']
)
def test_a_bad_body_is_told_what_to_send(client, body):
    response = client.post("/extract", content=body)
    assert response.status_code == 422
    assert '{"text": "..."}' in response.json()["detail"]


def test_an_oversized_request_is_refused_with_or_without_a_length(connect):
    client = connect(limits=Limits(request_bytes=100))
    for content in (b" " * 101, iter([b" " * 60] * 2)):
        response = client.post("/extract", content=content)
        assert response.status_code == 413
        assert "100 bytes" in response.json()["detail"]


def test_many_clients_each_get_their_own_answer(client, extractor):
    texts = [Document(str(year), CURIE.replace("1867", str(year)), (), ()) for year in range(1800, 1864)]
    with ThreadPoolExecutor(32) as pool:
        answers = pool.map(lambda each: client.post("/extract", json=as_json(each)).json(), texts)
        assert list(answers) == [as_json(each) for each in extractor.extract_many(texts)]


def test_openapi_describes_every_endpoint_and_its_references_resolve(client):
    response = client.get("/openapi.json")
    assert set(response.json()["paths"]) == {"/extract", "/label", "/relate", "/health"}
    references = set(re.findall(r'#/components/schemas/(\w+)"', response.text))
    assert {"Text", "Document", "Relation"} <= references <= set(response.json()["components"]["schemas"])


def test_the_page_loads_nothing_from_elsewhere(client):
    page = client.get("/")
    assert "<textarea" in page.text
    assert not re.search(r"https?://", page.text)
    assert "default-src 'none'" in page.headers["content-security-policy"]
