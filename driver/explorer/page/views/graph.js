// The control-flow graph with its loops, before and after a pass. Of a large graph it draws the
// neighbourhood of one block: the whole could not be read, and would take dagre many seconds.

/**
 * @typedef {BlockFacts & {key: number, name: string, rows: Row[], predecessors: number[]}} Block
 */
/** @typedef {Map<number, Block>} Graph */

const MAX_BLOCKS_DRAWN = 32;
const NEIGHBOURHOOD_SIZE = 16;
/** In a neighbourhood, so that one large switch does not take up all of it. */
const MAX_FAN = 3;
const MAX_ARROWS_DRAWN = 90;
const MAX_ROWS_IN_BOX = 12;
const MAX_COLUMNS_IN_BOX = 56;
/** Two graphs that are this much wider than high go one above the other. */
const WIDE_SHAPE = 2;
/** Up to this size a graph starts with its instructions shown. */
const SMALL_FUNCTION_ROWS = 70;

/**
 * @param {Version} version
 * @param {boolean} isAsEmitted A copied indirect jump then leads straight to its targets.
 */
function graphOf({ rows }, isAsEmitted) {
  /** @type {Graph} */
  const graph = new Map();
  /** @type {Block | undefined} */
  let current;
  for (const row of rows) {
    if (row.block) {
      const name = row.text.split(":")[0];
      current = { ...row.block, key: row.key, name, rows: [], predecessors: [] };
      graph.set(row.key, current);
    } else {
      current?.rows.push(row);
    }
  }
  for (const block of graph.values()) {
    if (isAsEmitted && block.hasCopiedJump) {
      block.successors = graph.get(block.successors[0])?.successors ?? [];
    }
    const { key, successors } = block;
    for (const successor of new Set(successors)) graph.get(successor)?.predecessors.push(key);
  }
  return graph;
}

/** @param {Block | undefined} block */
function neighboursOf(block) {
  return block ? [...block.successors.slice(0, MAX_FAN), ...block.predecessors.slice(0, MAX_FAN)]
    : [];
}

/**
 * The blocks nearest to the seeds, in the function's order.
 * @param {Graph} graph @param {number[]} seeds
 */
function neighbourhood(graph, seeds) {
  if (graph.size <= MAX_BLOCKS_DRAWN) return graph;
  const present = seeds.filter(key => graph.has(key));
  const reached = new Set(present.length > 0 ? present : [...graph.keys()].slice(0, 1));
  for (const key of reached) {
    for (const next of neighboursOf(graph.get(key))) {
      if (reached.size < NEIGHBOURHOOD_SIZE) reached.add(next);
    }
  }
  return new Map([...graph].filter(([key]) => reached.has(key)));
}

/**
 * The headers of the loops around a block, outermost first.
 * @param {Graph} graph @param {Block} block
 */
function loopsAround(graph, block) {
  const headers = [];
  for (let at = block.loop; at >= 0; at = graph.get(at)?.outerLoop ?? -1) headers.unshift(at);
  return headers;
}

/**
 * What a pass did to a block.
 * @param {Block} block @param {Graph} other @param {string} ifAbsent
 */
function fateOf(block, other, ifAbsent) {
  const twin = other.get(block.key);
  if (!twin) return ifAbsent;
  return `${[...twin.successors].sort()}` === `${[...block.successors].sort()}` ? "" : "rewired";
}

function showsInstructions() {
  return state.showsInstructions ?? currentVersion().rows.length <= SMALL_FUNCTION_ROWS;
}

/** @param {Block} block @param {string} title */
function blockHeading(block, title) {
  return html("div", {
    "class": "row heading",
    "data-block": block.key,
    "data-lines": [...new Set(block.rows.flatMap(row => row.lines))].join(" "),
    "click": () => centreOn(block.key),
  }, title);
}

/** @param {number} drawn @param {number} total */
function partNote(drawn, total) {
  return drawn < total && html("p", { class: "aside pinned" },
    `${drawn} of ${total} blocks. Click a name to draw the blocks around it.`);
}

/**
 * @param {Block} block @param {string} fate @param {number} hiddenCount
 * @param {Map<Row, Change["kind"]>} kinds What the pass did to each row.
 * @returns {Box}
 */
function blockBox(block, fate, hiddenCount, kinds) {
  const lines = block.rows.flatMap(row => row.lines);
  const title = lines.length > 0 ? `${block.name} · ${lineName(lines[0])}` : block.name;
  const note = [fate, block.hasCopiedJump && "own indirect jump",
                hiddenCount && `+${counted(hiddenCount, "edge")}`].filter(Boolean).join(", ");
  const rows = showsInstructions() ? block.rows.map(abridged) : [];
  const drawn = rows.map((row, index) => fill(
    drawMirRow({ row, kind: kinds.get(block.rows[index]) ?? "same" }), { title: row.text }, []));
  const excess = drawn.length - MAX_ROWS_IN_BOX + 1;
  if (excess > 1) drawn.splice(MAX_ROWS_IN_BOX - 2, excess, div("row comment", `⋮ ${excess} more`));
  if (note) drawn.unshift(div("row fate", note));
  return {
    id: `${block.key}`,
    group: block.loop >= 0 ? `loop ${block.loop}` : undefined,
    columns: Math.max(title.length, note.length, Math.min(widest(rows) + 2, MAX_COLUMNS_IN_BOX)),
    rows: drawn.length + 1,
    content: div(`box ${fate}`, blockHeading(block, title), drawn),
  };
}

/** @param {Graph} graph @param {Block} block @returns {Arrow[]} */
function arrowsFrom(graph, block) {
  const isBranch = block.successors.length === 2 && /branch/.test(block.rows.at(-1)?.text ?? "");
  const around = loopsAround(graph, block);
  return [...new Set(block.successors)].map((to, index) => ({
    from: `${block.key}`,
    to: `${to}`,
    label: isBranch ? ["yes", "no"][index] : "",
    className: block.hasCopiedJump ? "copied" : around.includes(to) ? "carried" : "",
  }));
}

/**
 * The whole of it, however large.
 * @param {Graph} graph @returns {PlainGraph}
 */
function plainGraph(graph) {
  const blocks = [...graph.values()];
  return {
    nodes: blocks.map(({ key, name, rows }) => ({
      id: `${key}`, lines: [`${name}:`, ...showsInstructions() ? rows.map(row => row.text) : []],
    })),
    edges: blocks.flatMap(block => arrowsFrom(graph, block))
      .map(arrow => ({ ...arrow, isDashed: arrow.className === "carried" })),
  };
}

/**
 * @param {Graph} graph @param {Graph} other The graph on the pass's other side.
 * @param {string} ifAbsent @param {number} centre
 */
function drawGraph(graph, other, ifAbsent, centre) {
  const part = neighbourhood(graph, graph.has(centre) ? [centre] : neighboursOf(other.get(centre)));
  const blocks = [...part.values()];
  const arrows = blocks.flatMap(block => arrowsFrom(graph, block))
    .filter(arrow => part.has(Number(arrow.to))).slice(0, MAX_ARROWS_DRAWN);
  const ends = groupBy(arrows.flatMap(arrow => [arrow.from, arrow.to]), Number);
  const changes = state.showsDifference ? currentVersion().changes : [];
  const kinds = new Map(changes.map(change => [change.row, change.kind]));
  const boxes = blocks.map(block => {
    const edgeCount = new Set(block.successors).size + block.predecessors.length;
    const hiddenCount = edgeCount - (ends.get(block.key)?.length ?? 0);
    return blockBox(block, fateOf(block, other, ifAbsent), hiddenCount, kinds);
  });
  const groups = [...new Set(blocks.flatMap(block => loopsAround(graph, block)))].map(header => {
    const { outerLoop = -1, name = "" } = graph.get(header) ?? {};
    const group = outerLoop >= 0 ? `loop ${outerLoop}` : undefined;
    return { id: `loop ${header}`, group, label: `↻ ${name}` };
  });
  return [partNote(part.size, graph.size), drawDiagram(boxes, groups, arrows)];
}

function graphsOfStage() {
  const history = historyOf(state.record);
  return [history[Math.max(0, state.stage - 1)], currentVersion()]
    .map(version => graphOf(version, true));
}

/** @param {Graph} before @param {Graph} after */
function changedBlocks(before, after) {
  return [...[...after.values()].filter(block => fateOf(block, before, "new")),
          ...[...before.values()].filter(block => !after.has(block.key))].map(block => block.key);
}

/** @param {Graph} before @param {Graph} after */
function centreOf(before, after) {
  return state.centre ?? [...after.values()].find(block => block.rows.some(isSelected))?.key ??
    changedBlocks(before, after)[0] ?? [...after.keys()][0];
}

/** @param {number | undefined} centre */
function centreOn(centre) {
  if (graphsOfStage().some(graph => graph.size > MAX_BLOCKS_DRAWN)) update({ centre });
}

/** @param {1 | -1} step */
function followLine(step) {
  selectNextLine(step);
  centreOn(undefined);
}

const FOLLOWING_KEYS = { ArrowDown: () => followLine(1), ArrowUp: () => followLine(-1) };

function drawGraphs() {
  const version = currentVersion();
  const [before, after] = graphsOfStage();
  const centre = centreOf(before, after);
  const compares = version.changesGraph && state.showsDifference;
  const pair = div("pair",
    compares && pane("before",
      [`Graph before ${version.stage.pass}`, span("aside"),
       saveButtons("before", () => plainGraph(before))],
      drawGraph(before, after, "removed", centre)),
    pane("after",
      [...stageHeading("Graph", version), keyButton("Code", "i", showsInstructions()),
       keyButton("Diff", "d", state.showsDifference),
       saveButtons("after", () => plainGraph(after))],
      drawGraph(after, compares ? before : after, "new", centre),
      after.size <= MAX_BLOCKS_DRAWN && version.stage.remarks.map(drawRemark)));
  const shape = pair.querySelector("svg")?.viewBox.baseVal;
  pair.classList.toggle("stacked", shape !== undefined && shape.width > WIDE_SHAPE * shape.height);
  return pair;
}

/** @returns {View} */
function graphView() {
  const changesGraph = (/** @type {Version} */ version) => version.changesGraph;
  return {
    title: "Graph",
    hint: "← and → step through the passes that change the graph. A shaded frame is a loop, and " +
          "a dashed arrow goes back to its header.",
    keys: {
      ...timelineKeys(changesGraph),
      ...SELECTION_KEYS,
      ...FOLLOWING_KEYS,
      i: () => update({ showsInstructions: !showsInstructions() }),
      n: () => {
        const [before, after] = graphsOfStage();
        const changed = changedBlocks(before, after);
        const next = changed.indexOf(centreOf(before, after)) + 1;
        update({ centre: changed[next % changed.length] });
      },
    },
    draw: () => [drawTimeline(changesGraph), drawGraphs()],
    settle: () => {
      const [before, after] = graphsOfStage();
      if (after.size <= MAX_BLOCKS_DRAWN && state.centre === undefined) return;
      for (const heading of all(`[data-block="${centreOf(before, after)}"]`)) {
        heading.classList.add("visited");
        reveal(heading);
      }
    },
  };
}
