// The marked text and the details beneath it. A user's words enter the page only as text nodes.

const LONGEST_LIST = 200;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function coloured(made, category) {
  made.style.setProperty("--colour", /^\w+$/.test(category) ? `var(--${category}, var(--Other))` : "var(--Other)");
  return made;
}

const count = (number, one, many = `${one}s`) => `${number.toLocaleString("en")} ${number === 1 ? one : many}`;

// Cuts the text wherever a mention or a piece of evidence starts or ends. Offsets count code points.
function markedText(home, onChoose) {
  const letters = Array.from(home.text), paragraph = element("p", {});
  const cuts = new Set([0, letters.length, ...[...home.mentions, ...home.spans].flatMap(each => [each.start, each.end])]);
  const edges = [...cuts].sort((a, b) => a - b), mentionAt = [];
  // Of two mentions that overlap, the shorter one is marked.
  for (const mention of home.mentions.sort((a, b) => b.end - b.start - (a.end - a.start))) {
    mention.marks = [];
    for (let offset = mention.start; offset < mention.end; offset++) if (cuts.has(offset)) mentionAt[offset] = mention;
  }
  home.pieces = edges.slice(0, -1).map((start, place) => {
    const text = letters.slice(start, edges[place + 1]).join(""), mention = mentionAt[start];
    const span = paragraph.appendChild(element("span", {}, mention ? mark(mention, text, onChoose) : text));
    return { start, span };
  });
  return element("article", {}, element("h2", {}, home.id), paragraph);
}

function mark({ node, kind, marks }, text, onChoose) {
  const properties = { className: kind, title: `${node.name} · ${node.type}`, onclick: () => onChoose(node) };
  marks.push(coloured(element("mark", properties, text), node.category));
  return marks.at(-1);
}

const marksOf = node => node.mentions.flatMap(mention => mention.marks);

const spansOf = (home, { start, end }) => (
  home.pieces.filter(piece => piece.start >= start && piece.start < end).map(piece => piece.span)
);

// Scrolls the text's own pane, and not a notebook around the page.
function scrollToText(target) {
  if (!target) return;
  const pane = document.getElementById("texts");
  // An article out of sight has no size until it is drawn.
  target.closest("article").style.contentVisibility = "visible";
  const centre = () => {
    const [box, frame] = [target.getBoundingClientRect(), pane.getBoundingClientRect()];
    if (box.top < frame.top || box.bottom > frame.bottom) pane.scrollTop += box.top - frame.top - frame.height / 3;
  };
  centre();
  requestAnimationFrame(() => requestAnimationFrame(centre));
}

const thing = node => coloured(element("span", { className: "thing" }, node.name), node.category);
const fact = edge => [thing(edge.from), " ", element("code", {}, edge.label), " ", thing(edge.to)];
const note = text => element("small", {}, text);
const row = (onclick, ...children) => element("button", { className: "row", onclick }, ...children);

function listOf(items, makeRow) {
  const more = items.length - LONGEST_LIST;
  return [...items.slice(0, LONGEST_LIST).map(makeRow), more > 0 ? note(`and ${more} more`) : ""];
}

function itemRows(items, onChoose) {
  return listOf(items, item => (
    row(() => onChoose(item), ...item.edges ? [thing(item), " ", note(item.type)] : [...fact(item), " ", note(item.score.toFixed(2))])
  ));
}

function nodeDetails(node, onChoose) {
  const aliases = [...node.names].filter(name => name !== node.name);
  const homes = new Set(node.mentions.map(mention => mention.home));
  const mentions = `${count(node.mentions.length, "mention")} in ${count(homes.size, "document")}`;
  const about = [node.type, node.value, mentions, aliases.length && `also ${aliases.join(", ")}`];
  const facts = itemRows(node.edges.filter(edge => edge.shown), onChoose);
  return [element("h2", {}, thing(node)), note(about.filter(Boolean).join(" · ")), ...facts];
}

function edgeDetails(edge) {
  const quotations = listOf(edge.statements, ({ home, score, evidence }) => {
    const sentences = evidence.map(span => spansOf(home, span));
    const words = sentences.map(spans => spans.map(span => span.textContent).join("")).join(" … ");
    const source = note(`${home.id} · score ${score.toFixed(2)}`);
    return row(() => scrollToText(sentences[0]?.[0]), element("blockquote", {}, words), source);
  });
  return [element("h2", {}, ...fact(edge)), ...quotations];
}
