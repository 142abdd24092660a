"""Takes the prose out of HTML, and of Markdown and Word, which go through HTML."""

import re
from collections import Counter
from collections.abc import Iterator
from io import BufferedReader

from thingraph.errors import InputError
from thingraph.reading.decoding import to_text
from thingraph.reading.limits import DOCUMENT_BYTES, NESTING_LEVELS, check_nesting
from thingraph.reading.records import Columns, Record
from thingraph.reading.streams import read_archive, read_whole

# A tag that nests. Comments, scripts and SVG's closed shapes match too, to be passed over.
_TAG = re.compile(
    r"""<(?: !--.*?(?:-->|\Z)
           | (?:script|style)\b.*?(?:</(?:script|style)|\Z)
           | (?:circle|ellipse|line|path|polygon|polyline|rect|stop|use)\b[^<>]*+(?<=/)>
           | (/?)([a-z][a-z0-9-]*+)(?=[\s/>]) )""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_SELF_CLOSING = frozenset(
    "a area base br col dd dt embed hr img input li link meta option p param source td th tr wbr".split()
)
_FOOTNOTE_MARKS = ["sup.reference", 'sup:has(> a[href^="#"])', 'a[href^="#footnote-ref"]', "a.headerlink"]
_BANNER = "header:not(article header, main header, section header)"
_TABLE_ROW = re.compile(r"^([^\n\t]*+\t.*)$", re.MULTILINE)
_FRONT_MATTER = re.compile(
    r"\A(---|\+\+\+)[ \t]*\r?[\r\n][\w-]+ ?[:=].*?[\r\n]\1[ \t]*(?![^\r\n])", re.DOTALL
)
_LEAST_ARTICLE_SHARE = 0.75
_OLD_OFFICE_MARK = b"\xd0\xcf\x11\xe0"


def read_html(stream: BufferedReader, _: Columns) -> Iterator[Record]:
    from resiliparse.parse.encoding import detect_encoding

    content = read_whole(stream)
    declared = detect_encoding(content, from_html_meta=True) if b"charset" in content[:1024] else "utf-8"
    html = to_text(content, declared or "utf-8")
    yield Record(_article_text(html) or html_text(html))


def read_markdown(stream: BufferedReader, _: Columns) -> Iterator[Record]:
    from markdown_it import MarkdownIt

    # Indented text is more often prose than code. Past `maxNesting` the parser would drop text in silence.
    parser = MarkdownIt("commonmark", {"maxNesting": NESTING_LEVELS["Markdown"] + 2})
    parser.enable(["table", "strikethrough"]).disable("code")
    tokens = parser.parse(_FRONT_MATTER.sub("", to_text(read_whole(stream))).replace("\xa0", " "))
    check_nesting(max((token.level for token in tokens), default=0), "Markdown")
    # An open "<script>" or "<title>" within a sentence would hide all the text after it.
    for tag in (child for token in tokens for child in token.children or () if child.type == "html_inline"):
        tag.content = " " if tag.content.startswith("<br") else ""
    prose = [token for token in tokens if token.type != "fence"]
    yield Record(html_text(parser.renderer.render(prose, parser.options, {})))


def read_word(stream: BufferedReader, _: Columns) -> Iterator[Record]:
    import mammoth

    archive = read_archive(stream, DOCUMENT_BYTES)
    if archive.getvalue().startswith(_OLD_OFFICE_MARK):
        raise InputError("a Word 97-2003 file; save it as .docx")
    yield Record(html_text(mammoth.convert_to_html(archive, convert_image=lambda _: []).value))


def html_text(html: str) -> str:
    """All the visible text."""
    _check_depth(html)
    return _text(html, main_content=False, skipped=["s", "del"])


def _article_text(html: str) -> str:
    from resiliparse.parse.html import HTMLTree

    _check_depth(html)
    body = HTMLTree.parse(html).body
    if body is None:
        return ""
    mains = body.query_selector_all("main, [role=main]")
    main = mains[0] if len(mains) == 1 else body
    text = _main_text(main.html)
    articles = main.query_selector_all("article")
    article = _main_text(articles[0].html) if len(articles) == 1 else ""
    # A short one is a teaser beside the real text.
    return article if len(article) > _LEAST_ARTICLE_SHARE * len(text) else text


def _main_text(html: str) -> str:
    # The extractor takes any list near the top of the tree for a menu. Deeper down it looks at its links.
    return _text("<div>" * 4 + html, main_content=True, skipped=["del", _BANNER])


def _text(html: str, *, main_content: bool, skipped: list[str]) -> str:
    from resiliparse.extract.html2text import extract_plain_text

    text = extract_plain_text(
        html, main_content=main_content, alt_texts=False, skip_elements=[*skipped, *_FOOTNOTE_MARKS]
    )
    # A blank line keeps a table's rows from reading as one wrapped sentence.
    return re.sub(r"\n{3,}", "\n\n", _TABLE_ROW.sub("\n\\1\n", text)).strip()


def _check_depth(html: str) -> None:
    """Parsing takes time in the square of the depth, so the depth is estimated from the tags before it."""
    open_tags: Counter[str] = Counter()
    depth = 0
    for tag in _TAG.finditer(html):
        name = (tag[2] or "").lower()
        if name and name not in _SELF_CLOSING and (not tag[1] or open_tags[name]):
            step = -1 if tag[1] else 1
            open_tags[name] += step
            depth += step
            check_nesting(depth, "HTML")
