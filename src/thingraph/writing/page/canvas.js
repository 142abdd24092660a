// The view of the graph. It turns the pointer into panning, zooming, dragging and choosing.

// Pixels to a unit of the layout.
const READABLE = 130, CLOSEST = 400;

class Drawing {
  scale = READABLE; left = 0; top = 0;
  // The nodes and edges that stand out, or null for all of them.
  lit = null;
  chosen = null; hovered = null; pending = false;
  // Set by each painting.
  width = 0; height = 0; labels = [];

  constructor(canvas, graph, onChoose) {
    Object.assign(this, { canvas, graph, pen: canvas.getContext("2d") });
    this.listen(onChoose);
  }

  listen(onChoose) {
    const { canvas } = this;
    let grip = null;
    canvas.onpointerdown = event => {
      canvas.setPointerCapture(event.pointerId);
      grip = { x: event.offsetX, y: event.offsetY, item: this.itemAt(event.offsetX, event.offsetY), moved: false };
    };
    canvas.onpointermove = ({ offsetX: x, offsetY: y, isPrimary }) => {
      if (!grip) return this.hover(this.itemAt(x, y));
      const dx = x - grip.x, dy = y - grip.y;
      if (!isPrimary || !grip.moved && Math.hypot(dx, dy) < 4) return;
      Object.assign(grip, { x, y, moved: true });
      if (grip.item?.edges) { grip.item.x += dx / this.scale; grip.item.y += dy / this.scale; }
      else { this.left += dx; this.top += dy; }
      this.redraw();
    };
    canvas.onpointerup = () => { if (grip && !grip.moved) onChoose(grip.item); grip = null; };
    canvas.onpointercancel = () => { grip = null; };
    canvas.onpointerleave = () => this.hover(null);
    canvas.addEventListener("wheel", event => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.04 : 0.002)), event.offsetX, event.offsetY);
    }, { passive: false });
    matchMedia("(prefers-color-scheme: dark)").onchange = () => this.redraw();
  }

  hover(item) {
    if (item === this.hovered) return;
    this.hovered = item;
    this.canvas.style.cursor = item ? "pointer" : "grab";
    this.redraw();
  }

  zoom(factor, x = this.canvas.clientWidth / 2, y = this.canvas.clientHeight / 2) {
    const scale = Math.min(CLOSEST, Math.max(0.5, this.scale * factor));
    this.left = x - (x - this.left) * scale / this.scale;
    this.top = y - (y - this.top) * scale / this.scale;
    this.scale = scale;
    this.redraw();
  }

  fit(nodes = this.graph.nodes.filter(node => node.shown)) {
    const { clientWidth: width, clientHeight: height } = this.canvas, box = boundsOf(nodes);
    if (nodes.length) {
      const [across, down] = [Math.max(width - 150, 50) / box.width, Math.max(height - 90, 50) / box.height];
      this.scale = Math.min(1.4 * READABLE, across, down);
      this.left = width / 2 - (box.left + box.width / 2) * this.scale;
      this.top = height / 2 - 12 - (box.top + box.height / 2) * this.scale;
    }
    this.redraw();
  }

  // Moves the view only if the nodes are out of sight or too small to read.
  reveal(nodes) {
    const hidden = nodes.some(node => !this.isInView(this.point(node), 0));
    if (hidden || this.scale < READABLE / 2.5) this.fit(nodes);
  }

  point(node) { return { x: node.x * this.scale + this.left, y: node.y * this.scale + this.top }; }

  isInView({ x, y }, margin) { return x > -margin && y > -margin && x < this.width + margin && y < this.height + margin; }

  radius(node) {
    return Math.min(17, 4 + 2.6 * Math.sqrt(node.edges.length)) * Math.min(1, 0.22 + this.scale / READABLE);
  }

  // An edge as a quadratic curve on the screen.
  curve({ from, to, bow }) {
    const start = this.point(from), end = this.point(to), dx = end.x - start.x, dy = end.y - start.y;
    const bend = bow * Math.min(0.45, 60 / (Math.hypot(dx, dy) || 1));
    const control = { x: start.x + dx / 2 - dy * bend, y: start.y + dy / 2 + dx * bend };
    const middle = { x: start.x + dx / 2 - dy * bend / 2, y: start.y + dy / 2 + dx * bend / 2 };
    return { start, control, middle, end };
  }

  itemAt(x, y) {
    let found = null, nearest = 4;
    const consider = (item, distance) => { if (distance < nearest) [found, nearest] = [item, distance]; };
    for (const node of this.graph.nodes) {
      const point = this.point(node);
      if (this.isDrawn(node)) consider(node, Math.hypot(point.x - x, point.y - y) - this.radius(node));
    }
    found ??= this.labels.find(box => Math.abs(box.x - x) < box.width / 2 && Math.abs(box.y - y) < 7)?.item;
    if (found) return found;
    nearest = 7;
    for (const edge of this.graph.edges.filter(each => this.isDrawn(each))) {
      const { start, middle, end } = this.curve(edge);
      consider(edge, Math.min(distanceToLine(x, y, start, middle), distanceToLine(x, y, middle, end)));
    }
    return found ?? null;
  }

  isDrawn(item) { return item.shown || this.lit?.has(item); }

  redraw() {
    if (this.pending) return;
    this.pending = true;
    requestAnimationFrame(() => { this.pending = false; paint(this); });
  }
}

function distanceToLine(x, y, a, b) {
  const dx = b.x - a.x, dy = b.y - a.y;
  const along = Math.max(0, Math.min(1, ((x - a.x) * dx + (y - a.y) * dy) / (dx * dx + dy * dy || 1)));
  return Math.hypot(a.x + along * dx - x, a.y + along * dy - y);
}
