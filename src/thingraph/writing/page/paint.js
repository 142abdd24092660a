// Paints one frame: edges, nodes, and then as many labels as fit.

function paint(view) {
  const { canvas, pen, graph, lit } = view;
  [view.width, view.height] = [canvas.clientWidth, canvas.clientHeight];
  [canvas.width, canvas.height] = [view.width * devicePixelRatio, view.height * devicePixelRatio];
  pen.scale(devicePixelRatio, devicePixelRatio);
  const style = getComputedStyle(canvas), colours = new Map();
  const colour = name => obtain(colours, name, () => style.getPropertyValue(`--${name}`));
  const isPicked = item => item === view.chosen || item === view.hovered;
  const isDim = item => Boolean(lit) && !lit.has(item) && !isPicked(item);
  const fade = item => { pen.globalAlpha = isDim(item) ? (graph.nodes.length > 150 ? 0.14 : 0.55) : 1; };
  const edges = graph.edges.filter(edge => view.isDrawn(edge));
  const nodes = graph.nodes.filter(node => view.isDrawn(node) && view.isInView(view.point(node), 80));

  for (const edge of edges) {
    fade(edge);
    pen.strokeStyle = pen.fillStyle = colour(isPicked(edge) ? "accent" : lit?.has(edge) ? "faint" : "edge");
    pen.lineWidth = isPicked(edge) ? 2.2 : Math.min(1.3, 0.35 + view.scale / READABLE);
    paintEdge(view, edge);
  }
  pen.setLineDash([]);
  for (const node of nodes) {
    const { x, y } = view.point(node), radius = view.radius(node);
    fade(node);
    pen.fillStyle = colour(node.category) || colour("Other");
    pen.beginPath();
    pen.arc(x, y, radius, 0, 7);
    pen.fill();
    if (!isPicked(node)) continue;
    [pen.strokeStyle, pen.lineWidth] = [pen.fillStyle, 2];
    pen.beginPath();
    pen.arc(x, y, radius + 3.5, 0, 7);
    pen.stroke();
  }

  Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round", lineWidth: 4 });
  pen.strokeStyle = colour("stage");
  const isClose = view.scale > READABLE / 2.5, claim = spaceClaimer();
  const isWhole = edge => view.isInView(view.point(edge.from), 60) && view.isInView(view.point(edge.to), 60);
  const named = [...nodes, ...edges.filter(edge => isPicked(edge) || isClose && (lit?.has(edge) || isWhole(edge)))];
  const ranks = [isPicked, item => !isPicked(item) && !isDim(item), item => isClose && isDim(item)];
  view.labels = [];
  // Up close, no label covers a node.
  if (isClose) for (const node of nodes.filter(each => !isDim(each))) claim(view.point(node), 12, -4);
  for (const item of ranks.flatMap(rank => named.filter(rank))) {
    const isNode = Boolean(item.edges), font = `${isNode ? "500 12.5" : "11"}px ${style.fontFamily}`;
    const text = shortened(isNode ? item.name : item.label);
    if (item.labelWidth === undefined) { pen.font = font; item.labelWidth = pen.measureText(text).width; }
    const places = isNode ? placesBeside(view, item) : placesAlong(view, item);
    const place = places.find(each => view.isInView(each, 0) && claim(each, item.labelWidth, isClose ? 0 : 14));
    if (!place) continue;
    fade(item);
    if (isDim(item)) pen.globalAlpha += 0.15;
    pen.font = font;
    pen.fillStyle = colour(isNode || isPicked(item) ? "ink" : "faint");
    pen.strokeText(text, place.x, place.y);
    pen.fillText(text, place.x, place.y);
    view.labels.push({ ...place, width: item.labelWidth, item });
  }
}

function paintEdge(view, edge) {
  const { pen } = view, { start, control, end } = view.curve(edge);
  const angle = Math.atan2(end.y - control.y, end.x - control.x), cos = Math.cos(angle), sin = Math.sin(angle);
  const gap = view.radius(edge.to) + 2, x = end.x - cos * gap, y = end.y - sin * gap;
  const head = view.scale > READABLE / 4 ? 7 : 0;
  pen.setLineDash(edge.past ? [5, 4] : []);
  pen.beginPath();
  pen.moveTo(start.x, start.y);
  if (edge.bow) pen.quadraticCurveTo(control.x, control.y, x - cos * head, y - sin * head);
  else pen.lineTo(x - cos * head, y - sin * head);
  pen.stroke();
  if (!head) return;
  pen.beginPath();
  pen.moveTo(x, y);
  for (const side of [-0.5, 0.5]) pen.lineTo(x - head * (cos + side * sin), y - head * (sin - side * cos));
  pen.fill();
}

// Above or below the node, on the side that fewer of its edges leave from.
function placesBeside(view, node) {
  const { x, y } = view.point(node), gap = view.radius(node) + 11;
  const pull = node.edges.reduce((sum, { from, to }) => sum + Math.sign(from.y + to.y - 2 * node.y), 0);
  return (pull > 0 ? [-gap, gap] : [gap, -gap]).map(offset => ({ x, y: y + offset }));
}

function placesAlong(view, edge) {
  const { start, middle, end } = view.curve(edge);
  if (Math.abs(end.x - start.x) < edge.labelWidth + 30 && Math.abs(end.y - start.y) < 45 && !view.lit?.has(edge)) return [];
  return [0, 0.12, -0.12, 0.22, -0.22].map(shift => (
    { x: middle.x + (end.x - start.x) * shift, y: middle.y + (end.y - start.y) * shift }
  ));
}

// Returns a function that takes a label's cells of a coarse grid, and says whether they were free.
function spaceClaimer() {
  const CELL = 4, taken = new Set();
  return ({ x, y }, width, margin) => {
    const cells = [];
    for (let row = (y - 6 - margin) / CELL | 0; row * CELL <= y + 6 + margin; row++) {
      for (let column = (x - width / 2 - margin) / CELL | 0; column * CELL <= x + width / 2 + margin; column++) {
        if (taken.has(row * 4096 + column)) return false;
        cells.push(row * 4096 + column);
      }
    }
    for (const cell of cells) taken.add(cell);
    return true;
  };
}

function shortened(text) {
  return text.length > 32 ? `${[...text].slice(0, 30).join("")}…` : text;
}
