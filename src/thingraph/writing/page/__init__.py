"""Writes one web page that needs no network: the marked text beside its graph."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from functools import cache
from hashlib import sha256
from importlib.resources import files
from string import Template

import msgspec

from thingraph.document import Document
from thingraph.identity import things_of

_SCRIPTS = ("graph.js", "layout.js", "canvas.js", "paint.js", "panels.js", "start.js")


def write_page(documents: Iterable[Document]) -> Iterator[bytes]:
    before, after = _frame()
    yield before
    for document in documents:
        things = {key: str(thing) for key, thing in things_of(document.entities).items()}
        # Without a "<", no text can close the element that holds it.
        data = msgspec.json.encode([document, things]).replace(b"<", rb"\u003c")
        yield b'<script type="application/json">' + data + b"</script>\n"
    yield after


@cache
def _frame() -> list[bytes]:
    """The page before and after its documents."""
    style, script = _read("page.css"), "\n".join(map(_read, _SCRIPTS))
    policy = f"default-src 'none'; img-src data:; style-src {_digest(style)}; script-src {_digest(script)}"
    page = Template(_read("page.html")).substitute(policy=policy, style=style, script=script)
    return page.encode().split(b"<!-- documents -->\n")


def _read(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _digest(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
