"use strict";
// Joins the page's documents into one graph. Entities that are the same thing share a node.

const obtain = (map, key, make) => map.get(key) ?? map.set(key, make()).get(key);

function readGraph() {
  const documents = [], nodes = new Map(), edges = new Map(), between = new Map();

  for (const holder of document.querySelectorAll('script[type="application/json"]')) {
    const [source, things] = JSON.parse(holder.textContent);
    const thingOf = new Map(Object.entries(things)), nodeOf = new Map();
    const home = { id: source.id, text: source.text, mentions: [], spans: [] };
    documents.push(home);

    for (const { id, name, type, category, value, mentions } of source.entities) {
      const node = obtain(nodes, thingOf.get(id) ?? `${documents.length} ${id}`, () => (
        { index: nodes.size, name, type, category, value, names: new Set(), mentions: [], edges: [], x: 0.5, y: 0.5 }
      ));
      nodeOf.set(id, node);
      if (node.type === category) node.type = type;
      node.names.add(name);
      for (const mention of mentions) {
        if (mention.kind === "name") node.names.add(mention.text.replace(/\s+/g, " "));
        node.mentions.push(Object.assign(mention, { node, home }));
        home.mentions.push(mention);
      }
    }

    for (const { subject, predicate, object, score, evidence, past = false } of source.relations) {
      const from = nodeOf.get(subject), to = nodeOf.get(object);
      const edge = obtain(edges, `${from.index} ${to.index} ${past} ${predicate}`, () => (
        { from, to, past, label: past ? `${predicate} (past)` : predicate, score, statements: [] }
      ));
      edge.score = Math.max(edge.score, score);
      edge.statements.push({ home, score, evidence });
      home.spans.push(...evidence);
    }
  }

  for (const edge of edges.values()) {
    edge.from.edges.push(edge);
    edge.to.edges.push(edge);
    obtain(between, [edge.from.index, edge.to.index].sort().join(), () => []).push(edge);
  }
  // Edges between the same two nodes bow apart.
  for (const parallel of between.values()) {
    parallel.forEach((edge, place) => {
      edge.bow = (place - (parallel.length - 1) / 2) * (edge.from.index < edge.to.index ? 1 : -1);
    });
  }
  const byDegree = [...nodes.values()].sort((a, b) => b.edges.length - a.edges.length);
  return { documents, nodes: byDegree, edges: [...edges.values()] };
}

// Sets `shown` on every node and edge.
function filterGraph({ nodes, edges }, hiddenCategories, leastScore, showsUnconnected) {
  const allowed = node => !hiddenCategories.has(node.category);
  for (const edge of edges) edge.shown = edge.score >= leastScore && allowed(edge.from) && allowed(edge.to);
  for (const node of nodes) node.shown = allowed(node) && (showsUnconnected || node.edges.some(edge => edge.shown));
}

// Ignores letter case and accents.
function searchGraph({ nodes, edges }, query) {
  const plain = text => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const wanted = plain(query);
  return {
    nodes: nodes.filter(node => (node.words ??= plain([...node.names, node.type].join("\n"))).includes(wanted)),
    edges: edges.filter(edge => edge.shown && edge.label.toLowerCase().includes(wanted)),
  };
}
