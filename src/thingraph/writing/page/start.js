// Connects the controls, the text and the drawing.

const byId = id => document.getElementById(id);
const graph = readGraph(), hiddenCategories = new Set();
const view = new Drawing(byId("canvas"), graph, item => choose(item, { fromDrawing: true }));
const HINT = "Click an edge for its evidence, or an entity for its facts. A dashed edge no longer holds.";
let highlighted = [];

// Shows one node or edge, or with none the results of the search.
function choose(item, { fromText = false, fromDrawing = false } = {}) {
  const query = byId("search").value.trim();
  let nodes = [], edges = [], marked = [], quoted = [], details = [note(graph.edges.length ? HINT : "No facts found.")];
  if (item?.edges) {
    [nodes, edges, details] = [[item], item.edges.filter(edge => edge.shown), nodeDetails(item, choose)];
    marked = marksOf(item);
  } else if (item) {
    [edges, details] = [[item], edgeDetails(item)];
    quoted = item.statements.flatMap(({ home, evidence }) => evidence.flatMap(span => spansOf(home, span)));
    const sentences = new Set(quoted);
    marked = [item.from, item.to].flatMap(marksOf).filter(each => sentences.has(each.parentNode));
  } else if (query) {
    ({ nodes, edges } = searchGraph(graph, query));
    nodes = nodes.filter(node => !hiddenCategories.has(node.category));
    details = [note(count(nodes.length + edges.length, "match", "matches")), ...itemRows([...nodes, ...edges], choose)];
    marked = nodes.flatMap(marksOf);
  }
  byId("details").replaceChildren(...details);
  byId("details").scrollTop = 0;

  for (const each of highlighted) each.classList.remove("chosen", "quoted");
  for (const each of marked) each.classList.add("chosen");
  for (const each of quoted) each.classList.add("quoted");
  highlighted = [...marked, ...quoted];
  if (!fromText) scrollToText(quoted[0] ?? marked[0]);

  const ends = [...nodes, ...edges.flatMap(edge => [edge.from, edge.to])];
  view.chosen = item;
  view.lit = item || query ? new Set([...ends, ...edges]) : null;
  if (!fromDrawing && ends.length) view.reveal(ends);
  view.redraw();
}

function applyFilters() {
  const least = byId("score").valueAsNumber, shown = items => items.filter(item => item.shown).length;
  filterGraph(graph, hiddenCategories, least, byId("unconnected").checked);
  const part = (items, ...noun) => (
    (shown(items) < items.length ? `${shown(items).toLocaleString("en")} of ` : "") + count(items.length, ...noun)
  );
  byId("least").value = `≥ ${least.toFixed(2)}`;
  byId("counts").textContent = [
    count(graph.documents.length, "document"), part(graph.nodes, "entity", "entities"), part(graph.edges, "fact"),
  ].join(" · ");
  choose(view.chosen?.shown ? view.chosen : null, { fromText: true, fromDrawing: true });
}

function legendEntry([category, nodes]) {
  const button = element("button", { className: "thing", title: "Show or hide" }, category, note(nodes.length));
  button.setAttribute("aria-pressed", true);
  button.onclick = () => {
    const isShown = hiddenCategories.delete(category);
    if (!isShown) hiddenCategories.add(category);
    button.setAttribute("aria-pressed", isShown);
    for (const each of nodes.flatMap(marksOf)) each.classList.toggle("off", !isShown);
    applyFilters();
  };
  return coloured(button, category);
}

const categories = new Map();
for (const node of graph.nodes) obtain(categories, node.category, () => []).push(node);
byId("legend").append(...[...categories].sort((a, b) => b[1].length - a[1].length).map(legendEntry));
for (const home of graph.documents) byId("texts").append(markedText(home, node => choose(node, { fromText: true })));
if (graph.documents.length === 1) document.title = `${graph.documents[0].id} · thingraph`;

byId("score").min = Math.floor(10 * graph.edges.reduce((least, edge) => Math.min(least, edge.score), 0.9)) / 10;
byId("unconnected").checked = !graph.edges.length || graph.nodes.length <= 20;
byId("score").oninput = applyFilters;
byId("unconnected").onchange = () => { applyFilters(); view.fit(); };
byId("search").oninput = ({ target }) => { choose(null); if (!target.value) view.fit(); };
byId("search").onkeydown = ({ key }) => { if (key === "Enter") byId("details").querySelector("button")?.click(); };
byId("closer").onclick = () => view.zoom(1.5);
byId("further").onclick = () => view.zoom(1 / 1.5);
byId("fit").onclick = () => view.fit();
onkeydown = ({ key }) => { if (key === "Escape") { byId("search").value = ""; choose(null); } };

layOut(graph.nodes, view.canvas.clientWidth / view.canvas.clientHeight || 1.3);
applyFilters();
new ResizeObserver(() => view.fit()).observe(view.canvas);
