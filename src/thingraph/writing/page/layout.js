// Gives every node an x and a y, the same on every visit. An edge is about one unit long.

const SMALL = 120, PIVOTS = 20, SAMPLES = 10, ROOM_X = 0.95, ROOM_Y = 0.5;

function layOut(nodes, aspect) {
  let seed = 1;
  const random = () => ((seed = Math.imul(seed, 1664525) + 1013904223 | 0) >>> 0) / 2 ** 32;
  const seen = new Set(), islands = [];
  for (const node of nodes) {
    if (seen.has(node)) continue;
    const island = [...hopsFrom(node).keys()];
    for (const member of island) seen.add(member);
    matchDistances(island, random);
    if (island.length > SMALL) gatherClusters(island, random);
    turnFlat(island);
    makeRoom(island);
    islands.push(island);
  }
  pack(islands.sort((a, b) => b.length - a.length), aspect);
}

// The nodes that `start` reaches, each with its distance in edges.
function hopsFrom(start) {
  const hops = new Map([[start, 0]]);
  for (const [node, distance] of hops) {
    for (const { from, to } of node.edges) {
      const other = from === node ? to : from;
      if (!hops.has(other)) hops.set(other, distance + 1);
    }
  }
  return hops;
}

// Moves each node toward its graph distance from each pivot, in ever smaller steps (stress minimisation).
// A large island has only a few pivots, which keeps the cost linear.
function matchDistances(island, random) {
  const stride = island.length > SMALL ? Math.ceil(island.length / PIVOTS) : 1;
  const pivots = island.filter((_, place) => place % stride === 0).map(pivot => {
    const hops = hopsFrom(pivot);
    return { pivot, distances: island.map(node => hops.get(node)) };
  });
  for (const node of island) [node.x, node.y] = [random(), random()];
  for (let step = 4 * pivots[0].distances.at(-1) ** 2; step > 0.02; step *= stride > 1 ? 0.6 : 0.85) {
    for (const each of pivots) each.turn = random();
    for (const { pivot, distances } of pivots.sort((a, b) => a.turn - b.turn)) {
      island.forEach((node, place) => {
        const hops = distances[place], dx = pivot.x - node.x, dy = pivot.y - node.y;
        const distance = Math.sqrt(dx * dx + dy * dy) || 1e-6;
        const move = Math.min(0.7, step / (hops * hops)) * (distance - hops) / distance;
        node.x += dx * move; node.y += dy * move;
      });
    }
  }
}

// Edges pull and a random sample of nodes pushes, hubs the hardest, so that each hub gathers its own.
function gatherClusters(island, random) {
  const size = Math.sqrt(island.length);
  // Flat arrays make the random reads several times faster.
  const xs = Float64Array.from(island, node => node.x * size / 2), ys = Float64Array.from(island, node => node.y * size / 2);
  const places = new Map(island.map((node, place) => [node, place]));
  const neighbours = island.map(node => node.edges.map(({ from, to }) => places.get(from === node ? to : from)));
  const masses = Float64Array.from(neighbours, each => each.length + 1);
  for (let step = 1; step > 0.02; step *= 0.975) {
    neighbours.forEach((others, own) => {
      let x = 0, y = 0;
      for (const other of others) { x += xs[other] - xs[own]; y += ys[other] - ys[own]; }
      for (let sample = 0; sample < SAMPLES; sample++) {
        const other = Math.floor(random() * xs.length), dx = xs[own] - xs[other], dy = ys[own] - ys[other];
        const push = 0.1 * masses[own] * masses[other] * xs.length / SAMPLES / (dx * dx + dy * dy + size);
        x += dx * push; y += dy * push;
      }
      xs[own] += x * step / masses[own]; ys[own] += y * step / masses[own];
    });
  }
  island.forEach((node, place) => { node.x = xs[place]; node.y = ys[place]; });
}

// Lays the island's long axis level, and gives a large island an area that suits its names.
function turnFlat(island) {
  const mean = measure => island.reduce((sum, node) => sum + measure(node), 0) / island.length;
  const x = mean(node => node.x), y = mean(node => node.y);
  const xx = mean(node => (node.x - x) ** 2), yy = mean(node => (node.y - y) ** 2);
  const angle = Math.atan2(2 * mean(node => (node.x - x) * (node.y - y)), xx - yy) / 2;
  const scale = island.length > SMALL ? Math.sqrt(island.length / 3 / (xx + yy)) : 1;
  const cos = Math.cos(angle) * scale, sin = Math.sin(angle) * scale;
  for (const node of island) {
    const dx = node.x - x, dy = node.y - y;
    node.x = (dx * cos + dy * sin) * 1.15;
    node.y = (dy * cos - dx * sin) * 0.9;
  }
}

// Pushes nodes out of the flat ellipse that each other's name needs.
function makeRoom(island) {
  for (let round = 0, crowded = true; crowded && round < 60; round++) {
    crowded = false;
    island.sort((a, b) => a.x - b.x);
    island.forEach((a, place) => {
      for (let next = place + 1, b; (b = island[next]) && b.x - a.x < ROOM_X; next++) {
        const dx = b.x - a.x, dy = b.y - a.y || 1e-3;
        const squared = (dx / ROOM_X) ** 2 + (dy / ROOM_Y) ** 2;
        if (squared > 0.95) continue;
        const push = (1 / Math.sqrt(squared) - 1) / 2;
        a.x -= dx * push; a.y -= dy * push;
        b.x += dx * push; b.y += dy * push;
        crowded = true;
      }
    });
  }
}

function boundsOf(points) {
  const box = { left: Infinity, right: -Infinity, top: Infinity, bottom: -Infinity };
  for (const { x, y } of points) {
    box.left = Math.min(box.left, x); box.right = Math.max(box.right, x);
    box.top = Math.min(box.top, y); box.bottom = Math.max(box.bottom, y);
  }
  return { ...box, width: box.right - box.left, height: box.bottom - box.top };
}

// Drops each island, largest first, where the skyline of those before it is lowest. Lone nodes come last.
function pack(islands, aspect) {
  const COLUMN = 0.25;
  const boxes = islands.map(island => {
    const box = boundsOf(island);
    return { island, box, columns: Math.ceil((box.width + ROOM_X) / COLUMN), height: box.height + 1.3 * ROOM_Y };
  });
  const connected = boxes.filter(each => each.island.length > 1), lone = boxes.slice(connected.length);
  const sizing = connected.length ? connected : lone;
  const area = sizing.reduce((sum, each) => sum + each.columns * COLUMN * each.height, 0);
  const widest = boxes.reduce((most, each) => Math.max(most, each.columns), 0);
  const skyline = new Float64Array(Math.max(widest, Math.ceil(1.1 * Math.sqrt(area * aspect) / COLUMN)));
  for (const { island, box, columns, height } of boxes) {
    let first = 0, top = Infinity;
    for (let column = 0; column + columns <= skyline.length; column++) {
      let level = 0;
      for (let under = column; under < column + columns && level < top; under++) level = Math.max(level, skyline[under]);
      if (level < top) [first, top] = [column, level];
    }
    skyline.fill(top + height, first, first + columns);
    for (const node of island) {
      node.x += first * COLUMN - box.left;
      node.y += top - box.top;
    }
  }
}
