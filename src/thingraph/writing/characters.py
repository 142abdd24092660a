"""Keeps a user's text harmless and valid wherever it is written."""

import json
import re

import msgspec

from thingraph.document import Document

_SURROGATE = re.compile("[\ud800-\udfff]")
# Escape sequences drive a terminal, and direction overrides reorder what it shows.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA_SIGNS = ("=", "+", "-", "@")


def well_formed(document: Document) -> Document:
    """UTF-8 cannot hold a lone surrogate, so each becomes U+FFFD. No offset moves."""
    try:
        msgspec.json.encode(document)
    except UnicodeEncodeError:
        text = json.dumps(msgspec.to_builtins(document), ensure_ascii=False)
        return msgspec.json.decode(_SURROGATE.sub("\ufffd", text), type=Document)
    return document


def terminal_text(text: str) -> str:
    """The text on one line, with nothing that a terminal would obey."""
    return _CONTROL.sub("\ufffd", " ".join(text.split()))


def spreadsheet_text(text: str) -> str:
    """The text, behind an apostrophe where a spreadsheet would run it as a formula."""
    return "'" + text if text.lstrip().startswith(_FORMULA_SIGNS) else text
