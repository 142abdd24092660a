"""Reads e-mail: the subject and the body of each message."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from email import message_from_bytes, policy
from email.message import EmailMessage
from functools import partial
from io import BufferedReader
from typing import cast

from resiliparse.parse.encoding import map_encoding_to_html5

from thingraph.errors import InputError
from thingraph.reading.decoding import UTF_16_MARKS, to_text
from thingraph.reading.limits import DOCUMENT_BYTES, check_size
from thingraph.reading.markup import html_text
from thingraph.reading.records import Columns, Record
from thingraph.reading.streams import read_whole

# Mailboxes do not always escape a line of prose that starts with "From", so the time is looked for too.
_MESSAGE_START = re.compile(rb"From \S+ .{0,40}\d\d:\d\d")
# In a reply they would stand inside the names that a line break splits.
_QUOTE_MARKS = re.compile(r"^(?:> ?)++", re.MULTILINE)


def read_message(stream: BufferedReader, _: Columns) -> Iterator[Record]:
    yield _record(read_whole(stream))


def read_mailbox(stream: BufferedReader, _: Columns) -> Iterator[Record]:
    for number, content in enumerate(_messages(stream), 1):
        try:
            yield _record(content)._replace(row=number)
        except InputError as error:
            yield Record(error, row=number)
        # The standard library's parser fails on some malformed headers, in no one way.
        except Exception as error:
            yield Record(InputError(f"a damaged message ({type(error).__name__})"), row=number)


def _messages(stream: BufferedReader) -> Iterator[bytes]:
    message = bytearray()
    chunks = iter(partial(stream.readline, DOCUMENT_BYTES + 1), b"")
    for line in (line for chunk in chunks for line in chunk.splitlines(keepends=True)):
        if _MESSAGE_START.match(line) and message.strip():
            yield bytes(message)
            message.clear()
        message += line
        check_size(len(message), DOCUMENT_BYTES)
    yield bytes(message)


def _record(content: bytes) -> Record:
    if content.startswith((BOM_UTF8, *UTF_16_MARKS)):
        content = to_text(content).encode()
    message = message_from_bytes(content.lstrip(), policy=policy.default)
    attachments: list[str] = []
    text = "\n\n".join(filter(None, map(str.strip, _texts(message, attachments))))
    return Record(text, warning=f"attachments are not read: {', '.join(attachments)}" if attachments else "")


def _texts(part: EmailMessage, attachments: list[str]) -> Iterator[str]:
    yield str(part["subject"] or "")
    kind = part.get_content_type()
    if part.is_multipart():
        children = cast(list[EmailMessage], part.get_payload())
        if kind == "multipart/alternative":
            # Each says the same, and the plainest comes first.
            versions = ("\n\n".join(_texts(child, attachments)) for child in children)
            yield next(filter(str.strip, versions), "")
        else:
            for child in children:
                yield from _texts(child, attachments)
    elif part.is_attachment() or not kind.startswith(("text/plain", "text/html", "multipart/")):
        if kind.partition("/")[0] != "image" and "signature" not in kind:
            attachments.append(part.get_filename() or kind)
    else:
        charset = map_encoding_to_html5(part.get_content_charset("ascii")) or "utf-8"
        text = to_text(cast(bytes, part.get_payload(decode=True)), charset)
        yield html_text(text) if kind == "text/html" else _QUOTE_MARKS.sub("", text.replace("\r\n", "\n"))
