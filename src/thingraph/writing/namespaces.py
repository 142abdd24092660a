"""The RDF namespaces, by the prefix that every format and query gives them."""

PREFIXES = {
    # Schema.org's own JSON-LD context expands to http, not https.
    "schema": "http://schema.org/",
    "tg": "urn:thingraph:term:",
    "user": "urn:thingraph:user:",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "prov": "http://www.w3.org/ns/prov#",
    "dcterms": "http://purl.org/dc/terms/",
    "itsrdf": "http://www.w3.org/2005/11/its/rdf#",
    "nif": "http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#",
}
