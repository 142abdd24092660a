"""Shows a document in a notebook."""

from html import escape

from thingraph.document import Document
from thingraph.writing.formats import dumps


def notebook_html(document: Document) -> str:
    """The page in a frame that cannot reach the notebook, or the table of labelled words."""
    if document.words is not None:
        return f"<pre>{escape(dumps(document, 'table'))}</pre>"
    style = "width: 100%; height: 560px; border: 1px solid #8884; border-radius: 8px"
    page = escape(dumps(document, "html"))
    return f'<iframe title="thingraph" sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'
