"""The same two sentences, saved in every format."""

import gzip
import io
import json
import sys
from email.message import EmailMessage

import docx
import pytest
import xlsxwriter
from arro3.core import Array, DataType, Table
from arro3.io import write_parquet
from fpdf import FPDF
from PIL import Image

from thingraph import InputError, Source
from thingraph.reading.inputs import read

FIRST, SECOND = "José Ibáñez was born in Málaga, Spain.", "He works for Nestlé."
RECORDS = [{"id": "a", "text": FIRST}, {"id": "b", "text": SECOND}]
PAGE = f"""<!DOCTYPE html><html><head><title>Site</title><script>var menu = 1</script></head><body>
<header><h1>The Daily Site</h1></header><nav><a href="/">Home</a></nav>
<div><a href="/a">News</a> | <a href="/b">Sport</a></div>
<article><p>José <b>Ibáñez</b> was born\n in <a href="/">M&aacute;laga</a>,
Spain.<sup><a href="#n">1</a></sup>
</p><p>{SECOND}</p></article><aside>Read more</aside><footer>Copyright</footer></body></html>"""


def pdf(*pages, password=None):
    document = FPDF()
    document.set_font("helvetica")
    if password:
        document.set_encryption("owner", password)
    for page in pages:
        document.add_page()
        document.multi_cell(0, text=page) if isinstance(page, str) else document.image(page)
    return bytes(document.output())


def word(*paragraphs):
    document, content = docx.Document(), io.BytesIO()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(content)
    return content.getvalue()


def excel(*sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as workbook:
        for rows in sheets:
            sheet = workbook.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return content.getvalue()


def parquet(ids, texts, id_type):
    content = io.BytesIO()
    columns = {"image": Array([b"\0"] * len(ids), DataType.binary()), "ID": Array(ids, id_type)}
    write_parquet(Table.from_pydict(columns | {"Text": Array(texts, DataType.string())}), content)
    return content.getvalue()


def mail(subject, body, **options):
    message = EmailMessage()
    message["Return-Path"], message["Subject"] = "<a@example.org>", subject
    message.set_content(body, **options)
    return message


def mailbox(*bodies):
    return b"".join(
        b"From a@example.org Mon Jan  4 10:00:00 2021\n" + bytes(mail("", body)) for body in bodies
    )


WHOLE, ROWS = [f"{FIRST}\n\n{SECOND}"], [FIRST, SECOND]
FILES = {
    "a.txt": (WHOLE[0].encode(), WHOLE),
    "a.md": (
        f"---\ntitle: x\n---\nJosé **Ibáñez** was born\nin [Málaga](http://example.org), Spain.\n\n"
        f"```\ncode()\n```\n\n## {SECOND}".encode(),
        WHOLE,
    ),
    "a.html": (PAGE.encode(), WHOLE),
    "a.pdf": (pdf(FIRST, SECOND), ROWS),
    "a.docx": (word(FIRST, SECOND), WHOLE),
    "a.eml": (bytes(mail(FIRST, SECOND, cte="base64")), WHOLE),
    "a.mbox": (mailbox(FIRST, SECOND), ROWS),
    "a.csv": (f'id,text\na,"{FIRST}"\nb,{SECOND}\n'.encode(), ROWS),
    "a.tsv": (f"id\ttext\na\t{FIRST}\nb\t{SECOND}\n".encode(), ROWS),
    "a.xlsx": (excel([["id", "text"], ["a", FIRST], ["b", SECOND]]), ROWS),
    "a.jsonl": ("\n".join(map(json.dumps, RECORDS)).encode(), ROWS),
    "a.json": (json.dumps(RECORDS, indent=2).encode(), ROWS),
    "a.parquet": (parquet(["a", "b"], ROWS, DataType.string()), ROWS),
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_text_plain_or_gzipped(name, texts):
    content, expected = FILES[name]
    assert texts(name, content) == expected
    assert texts(name.upper() + ".gz", gzip.compress(content)) == expected


@pytest.mark.parametrize("name", [name for name in FILES if name not in ("a.md", "a.csv", "a.tsv")])
def test_standard_input_is_known_by_its_content(name, monkeypatch):
    content, expected = FILES[name]
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(content))))
    assert [document.text for document in read("-")] == expected


@pytest.mark.parametrize("end", [b"\r\n", b"\r"])
@pytest.mark.parametrize("name", ["a.md", "a.html", "a.mbox", "a.jsonl"])
def test_line_ends_change_nothing(name, end, texts):
    content, expected = FILES[name]
    assert texts(name, content.replace(b"\n", end)) == expected


def test_a_named_format_overrides_the_extension(texts):
    assert texts("a.txt", FILES["a.csv"][0], format="csv") == ROWS


@pytest.mark.parametrize(
    ("name", "id", "page", "row"),
    [
        ("a.txt", "a.txt", None, None),
        ("a.pdf", "a.pdf#2", 2, None),
        ("a.mbox", "a.mbox:2", None, 2),
        ("a.csv", "b", None, 3),
        ("a.xlsx", "b", None, 3),
        ("a.jsonl", "b", None, 2),
        ("a.parquet", "b", None, 2),
    ],
)
def test_a_document_says_where_it_came_from(name, id, page, row, results):
    last = results(name, FILES[name][0])[-1]
    assert (last.id, last.source) == (id, Source(name, page, row))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("scan.pdf", pdf(Image.new("L", (9, 9))), "probably a scan"),
        ("locked.pdf", pdf(FIRST, password="secret"), "locked with a password"),
        ("cut.pdf", pdf(FIRST)[:200], "damaged, or no PDF file"),
        ("cut.docx", word(FIRST)[:500], "damaged, or no Word file"),
        ("cut.xlsx", FILES["a.xlsx"][0][:500], "damaged, or no Excel file"),
        ("cut.parquet", FILES["a.parquet"][0][:-9], "damaged, or no Parquet file"),
        ("cut.txt.gz", gzip.compress(FIRST.encode())[:-9], "gzip data is damaged"),
        ("old.doc", b"\xd0\xcf\x11\xe0" + bytes(600), "save it as .docx"),
        (
            "locked.xlsx",
            b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"),
            "locked with a password",
        ),
        ("letter.rtf", rb"{\rtf1 Hello}", "an RTF file"),
        ("photo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "a binary file (image/png)"),
        ("bytes.txt", bytes(range(256)), "a binary file"),
        ("empty.txt", b"", "is empty"),
        ("blank.txt", b" \n", "is empty"),
        ("script.html", b"<script>show()</script>", "holds no text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_says_what_it_is(name, content, cause, results):
    [fault] = results(name, content)
    assert isinstance(fault, InputError)
    assert str(fault).startswith(f"{name}: ") and cause in str(fault)


def test_a_scanned_page_among_others_is_named(texts, caplog):
    assert texts("a.pdf", pdf(FIRST, Image.new("L", (9, 9)), "", SECOND)) == ROWS
    [warning] = caplog.messages
    assert warning.startswith("a.pdf, page 2: a picture")


def test_words_that_a_pdf_hyphenates_are_joined(texts):
    assert texts("a.pdf", pdf("The foun-\nder was Jean-\nPaul Sartre.")) == [
        "The founder was Jean-Paul Sartre."
    ]


def test_an_article_keeps_its_short_lists_and_its_rows_stay_apart(texts):
    html = "<p>Staff:</p><ul><li>Ada</li><li>Alan</li></ul><table><tr><td>A<td>B<tr><td>C<td>D</table>"
    assert texts("a.html", html) == ["Staff:\n\n  • Ada\n  • Alan\n\nA\t\tB\n\nC\t\tD"]


def test_a_page_is_read_in_the_encoding_that_it_declares(texts):
    assert texts("a.html", '<meta charset="iso-8859-2"><p>Łódź'.encode("iso-8859-2")) == ["Łódź"]


def test_a_tag_in_markdown_hides_nothing(texts):
    assert texts("a.md", f"The <script> tag\n\n    {SECOND}") == [f"The tag\n\n{SECOND}"]


def test_mail_is_read_once_and_its_attachments_are_named(texts, caplog):
    message = mail("Re", "> José\n> Ibáñez wrote.", charset="iso-8859-1")
    message.add_alternative("<p>José Ibáñez wrote.</p>", subtype="html")
    message.add_attachment(b"%PDF-", "application", "pdf", filename="report.pdf")
    assert texts("a.eml", bytes(message)) == ["Re\n\nJosé\nIbáñez wrote."]
    assert caplog.messages == ["a.eml: attachments are not read: report.pdf"]


def test_a_damaged_message_costs_no_other(texts):
    start = b"From a@example.org Mon Jan  4 10:00:00 2021\n"
    fault, *rest = texts("a.mbox", start + b"Subject: x\n\n\x81\n" + mailbox(FIRST, SECOND))
    assert fault.startswith("! a.mbox, row 1: not text") and rest == ROWS
    malformed = start + b"Content-Disposition: attachment; filename*\n\nx\n"
    assert texts("a.mbox", malformed + mailbox(FIRST, SECOND))[1:] == ROWS


def test_a_teaser_is_not_taken_for_the_article(texts):
    [text] = texts("a.html", f"<p>{FIRST}</p><article><p>{SECOND}</p></article>")
    assert FIRST in text


def test_drawings_comments_and_scripts_are_no_nesting(texts):
    clutter = "<svg><path d='M0'/></svg><!-- <div> --><script>show('<div>')</script>" * 3000
    assert texts("a.html", f"{clutter}<p>{FIRST}") == [FIRST]


def test_mail_in_html_alone_is_read(texts):
    assert texts("a.eml", bytes(mail(FIRST, f"<div>{SECOND}</div>", subtype="html"))) == WHOLE


def test_every_sheet_with_texts_is_read(results, caplog):
    titled = [[], ["", "Staff list"], [], ["", "ID", "Text"], ["", 7, FIRST]]
    documents = results("a.xlsx", excel([["year", "sum"], [2020, 1.5]], titled, [], [["Body"], [SECOND]]))
    assert [(each.id, each.text, each.source.row) for each in documents] == [
        ("7", FIRST, 5),
        ("a.xlsx#4:2", SECOND, 2),
    ]
    assert "sheet 'Sheet1' is left out" in caplog.text


def test_parquet_keeps_whole_number_ids_and_gaps(results):
    documents = results("a.parquet", parquet([1, 2], [None, FIRST], DataType.int64()))
    assert [(each.id, each.text) for each in documents] == [("1", ""), ("2", FIRST)]
