// Draws a directed graph, which dagre lays out. Boxes hold ordinary rows, so they can be selected.

/** @typedef {{id: string, group?: string, columns: number, rows: number, content: Node}} Box */
/** @typedef {{id: string, group?: string, label: string}} Group */
/** @typedef {{from: string, to: string, label: string, className: string}} Arrow */

// In the drawing's own units, in which text is 14 high; style.css has the same.
const FONT_SIZE = 14;
const CHARACTER_WIDTH = 8.5;
const ROW_HEIGHT = 21;
const BOX_PADDING = 20;
const SELF_LOOP_REACH = 34;
/** A drawing shrinks to fit its pane, but only while it can be read. */
const SMALLEST_SCALE = 0.7;

/** @param {number} columns @param {number} rows */
function sizeOfBox(columns, rows) {
  return { width: columns * CHARACTER_WIDTH + BOX_PADDING, height: rows * ROW_HEIGHT + 4 };
}

/**
 * A drawing that is large enough for all of the frames.
 * @param {{x: number, y: number, width: number, height: number}[]} frames
 * @param {number} smallestScale @param {(Child | Child[])[]} parts
 */
function diagram(frames, smallestScale, ...parts) {
  const [left, top] = [Math.min(...frames.map(each => each.x)),
                       Math.min(...frames.map(each => each.y))];
  const width = Math.max(...frames.map(each => each.x + each.width)) - left;
  const height = Math.max(...frames.map(each => each.y + each.height)) - top;
  const size = width / FONT_SIZE;
  return svg("svg", {
    class: "diagram",
    viewBox: `${left} ${top} ${width} ${height}`,
    style: `width: ${size}rem; min-width: ${size * smallestScale}rem`,
  }, ...parts);
}

/** @param {Box[]} boxes @param {Group[]} groups @param {Arrow[]} arrows */
function layOut(boxes, groups, arrows) {
  const graph = new dagre.graphlib.Graph({ compound: true, multigraph: true });
  graph.setGraph({ nodesep: 22, ranksep: 30, edgesep: 14, marginx: 14, marginy: 14 });
  for (const { id } of groups) graph.setNode(id, {});
  for (const { id, columns, rows } of boxes) graph.setNode(id, sizeOfBox(columns, rows));
  for (const { id, group } of [...groups, ...boxes]) {
    if (group) graph.setParent(id, group);
  }
  arrows.forEach(({ from, to, label }, index) => {
    const width = label.length * CHARACTER_WIDTH + (from === to ? SELF_LOOP_REACH : 0);
    graph.setEdge(from, to, { width, height: label ? FONT_SIZE : 0, labelpos: "c" }, `${index}`);
  });
  dagre.layout(graph);
  return graph;
}

/**
 * A line through the points, with its corners rounded.
 * @param {dagre.Point[]} points
 */
function curveThrough(points) {
  const corners = points.slice(1, -1).map((corner, index) => {
    const next = points[index + 2];
    const isLast = index + 3 === points.length;
    const end = isLast ? next : { x: (corner.x + next.x) / 2, y: (corner.y + next.y) / 2 };
    return `Q${corner.x},${corner.y} ${end.x},${end.y}`;
  });
  return `M${points[0].x},${points[0].y} ${corners.join(" ")}`;
}

/** @param {dagre.graphlib.Graph} graph @param {Arrow} arrow @param {number} index */
function drawArrow(graph, { from, to, label, className }, index) {
  let { points, x, y } = graph.edge(from, to, `${index}`);
  if (from === to) {  // dagre leaves room for these, but routes them badly.
    const box = graph.node(from);
    const [side, rise] = [box.x + box.width / 2, Math.min(box.height / 3, 24)];
    const far = side + SELF_LOOP_REACH * 0.8;
    points = [{ x: side, y: box.y + rise }, { x: far, y: box.y + rise },
              { x: far, y: box.y - rise }, { x: side, y: box.y - rise }];
    [x, y] = [side + SELF_LOOP_REACH + label.length * CHARACTER_WIDTH / 2, box.y];
  }
  return svg("g", { class: `arrow ${className}` },
    svg("path", { "d": curveThrough(points), "marker-end": "url(#head)" }),
    label !== "" && svg("text", { x, y }, label));
}

/** @param {Box[]} boxes @param {Group[]} groups Outer ones first. @param {Arrow[]} arrows */
function drawDiagram(boxes, groups, arrows, smallestScale = SMALLEST_SCALE) {
  const graph = layOut(boxes, groups, arrows);
  const frameOf = (/** @type {string} */ id) => {
    const { x, y, width, height } = graph.node(id);
    return { x: x - width / 2, y: y - height / 2, width, height };
  };
  const head = svg("marker", {
    id: "head", viewBox: "0 0 10 10", refX: 9, refY: 5, orient: "auto",
    markerUnits: "userSpaceOnUse", markerWidth: 11, markerHeight: 11,
  }, svg("path", { d: "M0,1 L10,5 L0,9 z" }));
  // dagre's own size leaves out some of the arrows that lead back.
  const bends = arrows
    .flatMap(({ from, to }, index) => from === to ? [] : graph.edge(from, to, `${index}`).points)
    .map(point => ({ ...point, width: 4, height: 4 }));
  const loops = arrows.filter(({ from, to }) => from === to).map(({ from, label }) => ({
    ...frameOf(from),
    width: frameOf(from).width + SELF_LOOP_REACH + label.length * CHARACTER_WIDTH,
  }));
  return diagram([{ x: 0, y: 0, ...graph.graph() }, ...bends, ...loops], smallestScale,
    head,
    groups.map(({ id, label }) => svg("g", { class: "group" },
      svg("rect", { ...frameOf(id), rx: 10 }),
      svg("text", { x: frameOf(id).x + 6, y: frameOf(id).y + 12 }, label))),
    arrows.map((arrow, index) => drawArrow(graph, arrow, index)),
    boxes.map(({ id, content }) => svg("foreignObject", frameOf(id), content)));
}
