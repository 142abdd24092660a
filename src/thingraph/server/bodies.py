"""What the endpoints take: how it is read, and how OpenAPI describes it."""

from typing import Any
from urllib.parse import parse_qs

import msgspec
from fastapi import HTTPException, Request
from msgspec import Struct

from thingraph.document import Document
from thingraph.reading.decoding import decode

_JSON = "application/json"
_REFERENCE = "#/components/schemas/{name}"


class Text(Struct):
    """A text. Without an id, its position in the request is its id."""

    text: str
    id: str | int | None = None


class Label(Struct):
    """The SemEval label of a marked sentence, such as `Cause-Effect(e2,e1)`."""

    id: str
    label: str


async def read_body(request: Request, limit: int) -> bytes:
    """Refuses by the declared length before any of it is read, or else as soon as it passes the limit."""
    content = bytearray()
    if int(request.headers.get("content-length", 0)) <= limit:
        async for chunk in request.stream():
            content += chunk
            if len(content) > limit:
                break
        else:
            return bytes(content)
    raise HTTPException(413, f"the request is over {limit:,} bytes; split it, or raise --max-bytes")


def read_texts(request: Request, body: bytes) -> tuple[list[Document], bool]:
    """The texts, and whether they came as a list."""
    if _media_type(request) == "text/plain":
        return [Document("0", decode(body, "the request"), (), ())], False
    try:
        # JSON is taken under any other type too, since `curl -d` calls it a form.
        given = msgspec.json.decode(body.removeprefix(b"\xef\xbb\xbf"), type=Text | list[Text])
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        expected = 'send {"text": "..."} or a list of those as UTF-8 JSON, or the text itself as text/plain'
        raise HTTPException(422, f"{error}; {expected}") from None
    documents = [
        Document(str(position if each.id is None else each.id), each.text, (), ())
        for position, each in enumerate(given if isinstance(given, list) else [given])
    ]
    return documents, isinstance(given, list)


def read_query(request: Request, body: bytes) -> str:
    """The query, sent in any of the three ways of the SPARQL protocol."""
    text = decode(body, "the request") if body else ""
    fields = {**parse_qs(request.url.query), **parse_qs(text if _is_form(request, text) else "")}
    if "update" in fields or _media_type(request) == "application/sparql-update":
        raise HTTPException(403, "queries are read-only")
    if not (query := fields.get("query", [text])[0]):
        raise HTTPException(422, "send a SPARQL query as `query`, or as the request's body")
    return query


def describe(answer: Any) -> dict[str, Any]:
    """The OpenAPI of an endpoint that takes texts."""
    takes, gives = msgspec.json.schema_components([Text | list[Text], answer], ref_template=_REFERENCE)[0]
    bodies = {_JSON: {"schema": takes}, "text/plain": {"schema": {"type": "string"}}}
    return {
        "requestBody": {"required": True, "content": bodies},
        "responses": {"200": {"content": {_JSON: {"schema": gives}}}},
    }


def schemas() -> dict[str, Any]:
    return msgspec.json.schema_components([Text, Label, Document], ref_template=_REFERENCE)[1]


def _media_type(request: Request) -> str:
    return request.headers.get("content-type", "").partition(";")[0].strip().lower()


def _is_form(request: Request, text: str) -> bool:
    return _media_type(request) == "application/x-www-form-urlencoded" and "=" in text
