// Saves a drawing as SVG, and a graph as DOT. The SVG is traced from the page as it is laid out,
// and holds only shapes and text, so that programs for slides can read it.

/**
 * @typedef {object} PlainGraph
 * @property {{id: string, lines: string[]}[]} nodes
 * @property {{from: string, to: string, label?: string, isDashed?: boolean}[]} edges
 * @property {boolean} [isUndirected]
 */

const SHAPE_STYLES = ["fill", "fill-opacity", "stroke", "stroke-width", "stroke-dasharray"];
const FONT_STYLES = ["font-family", "font-weight", "font-style"];

/** @param {PlainGraph} graph */
function toDot({ nodes, edges, isUndirected }) {
  const escaped = (/** @type {string} */ text) =>
    text.replace(/["\\]/g, "\\$&").replace(/&/g, "&amp;");
  return [
    `${isUndirected ? "graph" : "digraph"} "${escaped(state.record.name)}" {`,
    "  node [shape=box, fontname=monospace];",
    ...nodes.map(({ id, lines }) =>
      `  "${id}" [label="${lines.map(line => `${escaped(line)}\\l`).join("")}"];`),
    ...edges.map(({ from, to, label = "", isDashed }) =>
      `  "${from}" ${isUndirected ? "--" : "->"} "${to}" ` +
      `[label="${escaped(label)}", style=${isDashed ? "dashed" : "solid"}];`),
    "}\n",
  ].join("\n");
}

/** @param {Element} element @param {string[]} names */
function stylesOf(element, names) {
  const style = getComputedStyle(element);
  return Object.fromEntries(names.map(name => [name, style.getPropertyValue(name)]));
}

/** @param {Element} element @param {DOMRect} box @param {number} scale */
function traceBox(element, { x, y, width, height, right, bottom }, scale) {
  const style = getComputedStyle(element);
  const sides = { top: [x, y, right, y], right: [right, y, right, bottom],
                  bottom: [x, bottom, right, bottom], left: [x, y, x, bottom] };
  return [
    style.backgroundColor !== "rgba(0, 0, 0, 0)" &&
      svg("rect", { x, y, width, height, fill: style.backgroundColor }),
    ...Object.entries(sides).map(([side, [x1, y1, x2, y2]]) => {
      const border = (/** @type {string} */ part) =>
        style.getPropertyValue(`border-${side}-${part}`);
      return parseFloat(border("width")) > 0 && svg("line", {
        x1, y1, x2, y2,
        "stroke": border("color"),
        "stroke-width": parseFloat(border("width")) * scale,
        "stroke-dasharray": border("style") === "dashed" && "4 3",
      });
    }),
  ];
}

/**
 * Word by word, since lines wrap, also at a hyphen.
 * @param {Text} node @param {Element} parent @param {number} scale @param {DOMRect} clip
 */
function traceText(node, parent, scale, clip) {
  const style = getComputedStyle(parent);
  const isVertical = style.writingMode.startsWith("vertical");
  const range = document.createRange();
  return [...node.data.matchAll(/[^\s-]+-?|-/g)].flatMap(({ 0: word, index = 0 }) => {
    range.setStart(node, index);
    range.setEnd(node, index + word.length);
    const box = range.getBoundingClientRect();
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    const size = parseFloat(style.fontSize) * scale;
    if (x > clip.right || y > clip.bottom) return [];
    // The outline that keeps a label clear of its arrow becomes a patch under it.
    const patch = style.stroke !== "none" &&
      svg("rect", { x: box.x, y: box.y, width: box.width, height: box.height, fill: style.stroke });
    return [patch, svg("text", {
      ...stylesOf(parent, FONT_STYLES),
      x,
      "y": y + size / 3,
      "fill": parent instanceof SVGElement ? style.fill : style.color,
      "font-size": size,
      "text-anchor": "middle",
      "transform": isVertical && `rotate(90 ${x} ${y})`,
    }, word)];
  });
}

/** @param {Element} element @param {number} scale @param {DOMRect} clip @returns {Child[]} */
function trace(element, scale, clip) {
  if (element.matches("marker, title") || element.getClientRects().length === 0) return [];
  const box = element.getBoundingClientRect();
  const matrix = element instanceof SVGGraphicsElement && element.getScreenCTM();
  const { a, b, c, d, e, f } = matrix || new DOMMatrix().scale(scale);
  if (element instanceof SVGGeometryElement) {
    const shape = /** @type {Element} */ (element.cloneNode());
    return [fill(shape, { ...stylesOf(element, SHAPE_STYLES),
                          transform: `matrix(${[a, b, c, d, e, f]})` }, [])];
  }
  const isHtml = element instanceof HTMLElement;
  const inner = isHtml && /hidden|clip/.test(getComputedStyle(element).overflowX) ? box : clip;
  return [
    ...isHtml ? traceBox(element, box, a) : [],
    ...[...element.childNodes].flatMap(node => node instanceof Text
      ? traceText(node, element, a, inner) : trace(/** @type {Element} */ (node), a, inner)),
  ];
}

/** @param {Element} drawing */
function toSvg(drawing) {
  const MARGIN = 8;
  drawing.classList.add("traced");
  const box = drawing.getBoundingClientRect();
  const frame = { x: box.x - MARGIN, y: box.y - MARGIN,
                  width: box.width + 2 * MARGIN, height: box.height + 2 * MARGIN };
  const head = drawing.querySelector("marker");
  const picture = svg("svg",
    { width: frame.width, height: frame.height, viewBox: Object.values(frame).join(" ") },
    svg("rect", { ...frame, fill: getComputedStyle(document.body).backgroundColor }),
    head && fill(/** @type {Element} */ (head.cloneNode(true)), stylesOf(head, ["fill"]), []),
    trace(drawing, 1, box));
  drawing.classList.remove("traced");
  return new XMLSerializer().serializeToString(picture);
}

/** @param {string} name @param {string} text */
function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  const link = html("a", { href, download: `${state.record.name}-${name}` });
  /** @type {HTMLElement} */ (link).click();
}

/**
 * Buttons for the drawing in the pane or figure with this id.
 * @param {string} id @param {() => PlainGraph} [graph]
 */
function saveButtons(id, graph) {
  const button = (/** @type {string} */ kind, /** @type {() => string} */ text) => html("button", {
    "aria-label": `Save ${id} as ${kind}`,
    "click": () => download(`${id}.${kind.toLowerCase()}`, text()),
  }, `⤓ ${kind}`);
  const drawing = () => all("svg, table, .chart", byId(id))[0];
  return span("save", button("SVG", () => toSvg(drawing())),
    graph !== undefined && button("DOT", () => toDot(graph())));
}
