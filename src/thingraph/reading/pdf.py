"""Reads a PDF's text layer, one document a page."""

import re
from collections.abc import Iterator
from contextlib import closing
from io import BufferedReader
from threading import Lock
from typing import Any

from thingraph.errors import InputError
from thingraph.reading.records import Columns, Record
from thingraph.reading.streams import random_access

# PDFium puts one of these where a line ended in a hyphen. Before a capital it is a real one: "Jean-Paul".
_LINE_END_HYPHEN = re.compile(r"[\x02\ufffe](?:\r\n)?(?=(.?))", re.DOTALL)
_SCAN = "no text layer, so probably a scan; run OCR on it first"
# PDFium must not run in two threads at once, even on different files.
_PDFIUM = Lock()


def read_pdf(stream: BufferedReader, _: Columns) -> Iterator[Record]:
    import pypdfium2

    with _PDFIUM:
        try:
            pdf = pypdfium2.PdfDocument(random_access(stream))
        except pypdfium2.PdfiumError as error:
            if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
                raise InputError("a PDF that is locked with a password") from error
            raise
        with closing(pdf):
            pages = [_read_page(pdf, index)._replace(page=index + 1) for index in range(len(pdf))]
    if not any(page.text for page in pages):
        raise InputError(f"a PDF with {_SCAN}")
    yield from (page for page in pages if page.text or page.warning)


def _read_page(pdf: Any, index: int) -> Record:
    import pypdfium2

    try:
        with closing(pdf[index]) as page:
            text: str = page.get_textpage().get_text_range().strip()
            if not text and any(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])):
                return Record(None, warning=f"a picture with {_SCAN}")
    except pypdfium2.PdfiumError:
        return Record(InputError("the page is damaged"))
    text = _LINE_END_HYPHEN.sub(lambda mark: "" if mark[1].islower() else "-", text)
    return Record(text.replace("\r\n", "\n") or None)
