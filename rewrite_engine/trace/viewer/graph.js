// Draws a small dataflow graph in layers, with each op below its operands.

const NODE_HEIGHT = 34, LAYER_HEIGHT = 56, NODE_GAP = 14, CHARACTER_WIDTH = 6.7, LABEL_LENGTH = 30;

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const shortened = (text) => (text.length > LABEL_LENGTH ? `${text.slice(0, LABEL_LENGTH - 1)}…` : text);
const mean = (numbers) => numbers.reduce((sum, number) => sum + number, 0) / numbers.length;

/** Give each node a layer: below its inputs, and then as close above its users as it can be. */
function layered(nodes, edges) {
  const forward = edges.filter(({ from, to }) => nodes.indexOf(from) < nodes.indexOf(to));
  for (const node of nodes) {
    node.layer = Math.max(0, ...forward.filter(({ to }) => to === node).map(({ from }) => from.layer + 1));
  }
  for (const node of [...nodes].reverse()) {
    const below = forward.filter(({ from }) => from === node).map(({ to }) => to.layer - 1);
    if (below.length) node.layer = Math.min(...below);
  }
  const layers = [];
  const add = (node) => (layers[node.layer] ??= []).push(node);
  nodes.forEach(add);
  // An edge that skips layers takes a narrow place in each, so that it passes between the nodes.
  for (const edge of edges) {
    edge.route = [edge.from];
    for (let layer = edge.from.layer + 1; layer < edge.to.layer; layer++) edge.route.push({ layer, width: 2 });
    edge.route.slice(1).forEach(add);
    edge.route.push(edge.to);
  }
  return layers.filter(Boolean);
}

/** Put a layer's nodes as near to where they want to be as their widths allow. */
function pack(layer) {
  layer.sort((a, b) => a.wanted - b.wanted);
  let left = -Infinity;
  for (const node of layer) {
    node.x = Math.max(node.wanted, left + node.width / 2);
    left = node.x + node.width / 2 + NODE_GAP;
  }
  const shift = mean(layer.map((node) => node.wanted - node.x));
  for (const node of layer) node.x += shift;
}

/** Sweep up and down, drawing each node towards its neighbours, and operands into their order. */
function place(layers, edges) {
  const links = edges.flatMap(({ route, side }) => route.slice(1).map((to, i) => ({ from: route[i], to, side })));
  const sweep = (order, pulls) => {
    for (const layer of order) {
      for (const node of layer) node.wanted = pulls(node).length ? mean(pulls(node)) : (node.x ?? 0);
      pack(layer);
    }
  };
  const toUsers = (node) => links.filter(({ from }) => from === node).map(({ to, side }) => (to.x ?? 0) + side);
  const toInputs = (node) => links.filter(({ to }) => to === node).map(({ from }) => from.x);
  sweep([...layers].reverse(), toUsers);
  sweep(layers, toInputs);
  for (let round = 0; round < 8; round++) {
    sweep(round % 2 ? layers : [...layers].reverse(), (node) => [...toUsers(node), ...toInputs(node)]);
  }
  sweep([...layers].reverse(), toUsers);
}

/** Lay out each connected part by itself, and set the parts side by side. */
function placeParts(layers, edges, nodes) {
  let right = 0;
  for (const seed of nodes) {
    if (seed.x !== undefined) continue;
    const part = new Set([seed]);
    for (const node of part) {
      for (const { route } of edges) if (route.includes(node)) route.forEach((other) => part.add(other));
    }
    const own = layers.map((layer) => layer.filter((node) => part.has(node))).filter((layer) => layer.length);
    place(own, edges.filter(({ to }) => part.has(to)));
    const shift = right - Math.min(...[...part].map((node) => node.x - node.width / 2));
    for (const node of part) node.x += shift;
    right = Math.max(...[...part].map((node) => node.x + node.width / 2)) + NODE_GAP;
  }
  return right - NODE_GAP;
}

function edgeShape({ route, side, to }) {
  const top = (node) => node.layer * LAYER_HEIGHT;
  const end = to.x + side * to.width * 0.7;
  const [start, last] = [[route[0].x, top(route[0]) + NODE_HEIGHT], [end, top(to) - 5]];
  // The curve leaves and arrives upright, and rounds off the places in between.
  const bends = route.slice(1, -1).map((node) => [node.x, top(node) + NODE_HEIGHT / 2]);
  const guides = [[start[0], start[1] + 8], ...bends, [end, last[1] - 8]];
  const halfway = (a, b) => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];
  const curves = guides.map((guide, i) => `Q${guide} ${guides[i + 1] ? halfway(guide, guides[i + 1]) : last}`);
  const path = `M${start}${curves.join("")}`;
  const tip = shape("path", { class: "tip", d: `M${end} ${top(to)}l-3.5 -6h7z` });
  return shape("g", {}, shape("path", { class: "edge", d: path }), tip);
}

function nodeShape({ x, layer, width, title, detail, text, marks, round }) {
  return shape(
    "g",
    { class: `node ${marks}`, transform: `translate(${x} ${layer * LAYER_HEIGHT})` },
    shape("title", {}, text),
    shape("rect", { x: -width / 2, width, height: NODE_HEIGHT, rx: round ? NODE_HEIGHT / 2 : 6 }),
    shape("text", { y: detail ? 14 : 21 }, shortened(title)),
    shape("text", { y: 27 }, shortened(detail)),
  );
}

/** `nodes` come in program order. An edge's `side` runs from -0.5 for a first operand to 0.5 for a last. */
function drawGraph(nodes, edges) {
  if (!nodes.length) return "";
  for (const node of nodes) {
    const characters = Math.max(shortened(node.title).length, shortened(node.detail).length * 0.92);
    node.width = Math.max(56, characters * CHARACTER_WIDTH + 18);
  }
  const width = placeParts(layered(nodes, edges), edges, nodes) + 4;
  const height = Math.max(...nodes.map((node) => node.layer)) * LAYER_HEIGHT + NODE_HEIGHT + 4;
  const style = `width:100%;max-width:${width * 1.1}px;min-width:${width * 0.7}px`;
  const frame = { viewBox: `-2 -2 ${width} ${height}`, style, role: "img" };
  return shape("svg", frame, ...edges.map(edgeShape), ...nodes.map(nodeShape));
}
