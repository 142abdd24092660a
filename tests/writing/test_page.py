import shutil

import pytest
from msgspec.structs import replace

from thingraph import Document, Entity, Mention, Relation, Span
from thingraph.writing.formats import dumps

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on PATH")


@pytest.fixture(scope="module")
def tab():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM).new_page(offline=True)


@pytest.fixture
def show(tab, tmp_path):
    """Opens HTML from a file. The page must ask for nothing else and report no error."""
    path, events = tmp_path / "page.html", []

    def record(event):
        events.append(getattr(event, "url", event))

    def open_page(html):
        path.write_text(html, encoding="utf-8")
        tab.goto(path.as_uri())
        return tab

    for name in ("request", "pageerror", "console"):
        tab.on(name, record)
    yield open_page
    for name in ("request", "pageerror", "console"):
        tab.remove_listener(name, record)
    assert events == [path.as_uri()]


def settled(page, expression):
    frame = "await new Promise(requestAnimationFrame);"
    return page.evaluate(f"async () => {{ {frame} {frame} return {expression} }}")


def edge_position(page, label):
    return settled(page, f"view.curve(graph.edges.find(edge => edge.label === '{label}')).middle")


def test_the_text_is_whole_with_its_mentions_marked(show, curie):
    page = show(dumps(curie, "html"))
    assert page.text_content("#texts p") == curie.text
    expect(page.locator("mark")).to_have_text(
        ["Marie Curie", "Warsaw", "1867", "Curie", "Sorbonne", "She", "Chopin"]
    )


def test_clicking_an_edge_shows_its_evidence(show, curie):
    page = show(dumps(curie, "html"))
    page.click("canvas", position=edge_position(page, "worksFor (past)"))
    expect(page.locator("#details blockquote")).to_have_text("Curie left the Sorbonne.")
    expect(page.locator("#details")).to_contain_text("curie · score 0.70")
    assert "".join(page.locator(".quoted").all_text_contents()) == "Curie left the Sorbonne."
    page.keyboard.press("Escape")
    expect(page.locator(".quoted")).to_have_count(0)


def test_a_pronoun_leads_to_its_entity_and_on_to_its_facts(show, curie):
    page = show(dumps(curie, "html"))
    page.click("mark.pronoun")
    expect(page.locator("#details h2")).to_have_text("Marie Curie")
    page.click("#details button:has-text('Warsaw')")
    expect(page.locator("#details blockquote")).to_contain_text("born in Warsaw")


def test_search_finds_names_types_and_predicates(show, curie):
    page = show(dumps(curie, "html"))
    for query, found in [("WARSÄW", ["Warsaw"]), ("college", ["Sorbonne"]), ("birth", ["Warsaw", "1867"])]:
        page.fill("#search", query)
        expect(page.locator("#details button")).to_have_count(len(found))
        expect(page.locator("#details button")).to_contain_text(found)


def test_filters_hide_facts_and_entities(show, curie):
    page = show(dumps(curie, "html"))
    page.fill("#score", "0.8")
    page.uncheck("#unconnected")
    expect(page.locator("#counts")).to_contain_text("3 of 5 entities · 2 of 3 facts")
    page.click("#legend button:has-text('Place')")
    expect(page.locator("#counts")).to_contain_text("2 of 5 entities · 1 of 3 facts")
    assert set(settled(page, "view.labels.map(({item}) => item.name ?? item.label)")) == {
        "Marie Curie",
        "birthDate",
        "1867",
    }


def test_dragging_pans_and_fit_comes_back(show, curie):
    page = show(dumps(curie, "html"))
    before = edge_position(page, "birthDate")
    page.drag_and_drop(
        "canvas", "canvas", source_position={"x": 5, "y": 5}, target_position={"x": 45, "y": 5}
    )
    assert edge_position(page, "birthDate")["x"] == pytest.approx(before["x"] + 40)
    page.click("#fit")
    assert edge_position(page, "birthDate") == before


def test_documents_share_a_full_name_but_not_a_surname(show, curie):
    page = show(dumps([curie, replace(curie, id="again")], "html"))
    page.click("canvas", position=edge_position(page, "birthPlace"))
    expect(page.locator("#details blockquote")).to_have_count(2)
    page.fill("#search", "Chopin")
    expect(page.locator("#details button")).to_have_count(2)


def test_markup_in_the_text_stays_text(show, made_of):
    words = "</script><script>console.log(1)</script><!-- documents --><img src=x onerror=\"f('$a')\">&amp;"
    page = show(dumps(made_of(words), "html"))
    page.click("mark")
    page.click("#details button")
    for selector in ("#texts h2", "#texts p", "#details blockquote"):
        assert page.text_content(selector) == words
    expect(page.locator("img")).to_have_count(0)


@pytest.mark.parametrize("documents", [[], [Document("blank", "", (), ())]])
def test_an_empty_page_says_so(show, documents):
    expect(show(dumps(documents, "html")).locator("#details")).to_have_text("No facts found.")


def test_a_fact_among_two_thousand_nodes_can_be_found_and_clicked(show):
    names = [f"Town {number:04}" for number in range(2000)]
    spans = [Span(10 * number, 10 * number + 9) for number in range(2000)]
    entities = tuple(
        Entity(name, name, "City", "Place", (Mention(span.start, span.end, name, "name", 1.0),))
        for name, span in zip(names, spans, strict=True)
    )
    relations = tuple(Relation(names[n], f"in{n}", names[n // 7], 0.9, (spans[n],)) for n in range(1, 2000))
    page = show(dumps(Document("towns", " ".join(names), entities, relations), "html"))
    page.fill("#search", "Town 1999")
    page.press("#search", "Enter")
    page.click("canvas", position=edge_position(page, "in1999"))
    expect(page.locator("#details blockquote")).to_have_text("Town 1999")
    expect(page.locator(".quoted")).to_be_in_viewport()


def test_a_notebook_shows_the_same_page(show, curie):
    frame = show(f'<meta charset="utf-8">{curie._repr_html_()}').frame_locator("iframe")
    frame.get_by_title("Warsaw · City").click()
    expect(frame.locator("#details h2")).to_have_text("Warsaw")
