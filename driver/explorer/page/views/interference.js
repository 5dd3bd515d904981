// The interference graph that the allocator faces, with its values around a circle: such a graph is
// too dense for layers. Of a large one it draws a value and its neighbours.

const MAX_VALUES_DRAWN = 28;
/** In the units of drawing.js. */
const VALUE_SPACING = 60;

/** @param {number[][]} pairs @param {boolean} isDashed */
function edgesOf(pairs, isDashed) {
  return pairs.map(([from, to]) => ({ from: `${from}`, to: `${to}`, isDashed }));
}

/** @param {FunctionRecord} record @returns {PlainGraph} */
function interferenceGraph({ interference: { values, edges, affinities }, allocations }) {
  const [{ ranges, lanes }] = allocations.filter(each => each.isChosen);
  const rangesOf = groupBy(ranges, range => range.value);
  const placesOf = (/** @type {number} */ id) =>
    [...new Set(rangesOf.get(id)?.map(range => lanes[range.lane].name))].join(" ");
  return {
    isUndirected: true,
    nodes: [...values].sort((a, b) => a.registerClass - b.registerClass || a.id - b.id)
      .map(({ id, name }) => ({ id: `${id}`, lines: [name, placesOf(id)].filter(Boolean) })),
    edges: [...edgesOf(edges, false), ...edgesOf(affinities, true)],
  };
}

/** @param {PlainGraph} graph */
function chooseValues({ nodes, edges }) {
  if (nodes.length <= MAX_VALUES_DRAWN) return nodes;
  const links = groupBy(edges.flatMap(({ from, to }) => [[from, to], [to, from]]), ([id]) => id);
  const degree = (/** @type {{id: string}} */ node) => links.get(node.id)?.length ?? 0;
  const centre = nodes.find(node => state.selection?.values?.has(Number(node.id))) ??
    nodes.reduce((busiest, node) => degree(node) > degree(busiest) ? node : busiest);
  const near = [...new Set([centre.id, ...links.get(centre.id)?.map(([, id]) => id) ?? []])];
  const shown = new Set(near.slice(0, MAX_VALUES_DRAWN));
  return nodes.filter(node => shown.has(node.id));
}

/** @param {PlainGraph["nodes"]} nodes @param {PlainGraph["edges"]} edges */
function drawCircle(nodes, edges) {
  const radius = Math.max(2, nodes.length / Math.PI / 1.6) * VALUE_SPACING;
  const points = new Map(nodes.map(({ id }, index) => {
    const angle = 2 * Math.PI * index / nodes.length;
    return [id, { x: 1.5 * radius * Math.sin(angle), y: -radius * Math.cos(angle) }];
  }));
  const lines = edges.map(({ from, to, isDashed }) => {
    const [a, b] = [points.get(from), points.get(to)];
    return a !== undefined && b !== undefined && svg("g", {
      "class": isDashed ? "arrow carried affinity" : "arrow", "data-values": `${from} ${to}`,
    }, svg("path", { d: `M${a.x},${a.y} L${b.x},${b.y}` }));
  });
  const frames = nodes.map(({ id, lines }) => {
    const { x = 0, y = 0 } = points.get(id) ?? {};
    const { width, height } = sizeOfBox(widest(lines.map(text => ({ text }))), lines.length);
    return { x: x - width / 2, y: y - height / 2, width, height };
  });
  return diagram(frames, 0, lines, nodes.map(({ id, lines: [name, places] }, index) =>
    svg("foreignObject", frames[index], div("box",
      html("div", { "class": "row heading", "data-value": id }, name),
      places !== undefined && div("row place", places)))));
}

function drawInterference() {
  const { interference, name } = state.record;
  if (interference.values.length === 0) {
    return [html("p", {}, interference.isTooLarge
      ? `The interference graph of ${name} is too large for a page.`
      : `No value of ${name} reached the register allocator in this run.`)];
  }
  const graph = interferenceGraph(state.record);
  const nodes = chooseValues(graph);
  return [pane("interference",
    ["Interference before regalloc", span("aside"), saveButtons("interference", () => graph)],
    nodes.length < graph.nodes.length && html("p", { class: "aside pinned" },
      `${nodes.length} of ${graph.nodes.length} values. Click one to draw its neighbours.`),
    drawCircle(nodes, graph.edges))];
}

/** @returns {View} */
function interferenceView() {
  return {
    title: "Interference",
    hint: "A line joins values that are live at once, and a dashed one values that a move, a phi " +
          "or a tied operand connects. Under each name are the places that the value got.",
    keys: SELECTION_KEYS,
    draw: drawInterference,
    followsSelection: state.record.interference.values.length > MAX_VALUES_DRAWN,
  };
}
