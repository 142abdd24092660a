import pytest


def things(store):
    query = "SELECT DISTINCT ?thing { ?thing schema:name ?name }"
    return len(store.query(query))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Person:Marie Curie", "Person:MARIE CURIE"),
        ("Person:J. K. Rowling", "Person:J.K. Rowling"),
        ("Person:Ludwig van Beethoven", "Person:Ludwig van Beethoven"),
        ("Person:Stephen King", "Person:Stephen King"),
        ("Person:Rene\u0301 Clair", "Person:René Clair"),
        ("Corporation:Acme Inc.", "Organization:The Acme"),
        ("Country:U.S.", "Place:United States"),
        ("City:Warsaw", "Place:Warsaw"),
    ],
)
def test_one_thing_in_two_documents_is_one_node(store, document, first, second):
    store.add([document("a", first), document("b", second)])
    assert things(store) == 1
    assert store.about(first.partition(":")[2])[0].documents == ["a", "b"]


@pytest.mark.parametrize(
    "name",
    [
        "Smith",
        "Mr Smith",
        "Dr. Smith",
        "J. Smith",
        "Smith J.",
        "Smith Jr.",
        "O'Brien",
        "Day-Lewis",
        "van Gogh",
    ],
)
def test_a_bare_surname_joins_no_documents(store, document, name):
    store.add([document("a", f"Person:{name}"), document("b", f"Person:{name}")])
    assert [thing.documents for thing in store.about(name)] in ([["a"], ["b"]], [["b"], ["a"]])


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Person:Marie Curie|Curie", "Person:Pierre Curie|Curie"),
        ("Person:Marie Curie|Curie", "Person:Curie"),
        ("Person:Ann Reed", "Person:Ann Reed Jr."),
        ("Person:Walt Disney", "Corporation:Walt Disney"),
        ("Organization:the Supreme Court", "Organization:the Supreme Court"),
        ("Product:engine", "Product:engine"),
        ("Product:C++", "Product:C#"),
    ],
)
def test_different_things_stay_apart(store, document, first, second):
    store.add([document("a", first), document("b", second)])
    assert things(store) == 2


def test_namesakes_within_a_document_stay_apart(store, document):
    store.add([document("a", ("Person:John Adams", "parent", "Person:John Adams|Adams"))])
    assert things(store) == 2


def test_a_wrong_merge_loses_nothing(store, document):
    store.add(
        [
            document("a", ("Person:John Smith", "birthDate", "Date:1580")),
            document("b", ("Person:JOHN SMITH", "birthDate", "Date:1938")),
        ]
    )
    rows = store.query("""
        SELECT ?id ?name ?born {
          ?own prov:specializationOf ?thing ; tg:ownName ?name ; prov:hadPrimarySource ?document .
          ?fact rdf:subject ?thing ; rdf:object ?born ; prov:hadPrimarySource ?document .
          ?document dcterms:identifier ?id
        } ORDER BY ?id""")
    assert [tuple(row.values()) for row in rows] == [("a", "John Smith", "1580"), ("b", "JOHN SMITH", "1938")]


def test_a_country_has_one_name(store, document):
    store.add([document("a", "Country:UK"), document("b", "Country:Britain")])
    assert store.query("SELECT ?name { ?x schema:name ?name }") == [{"name": "United Kingdom"}]
    assert store.about("u.k.")[0].aliases == ["Britain", "UK"]
