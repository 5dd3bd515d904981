// Each loop as the modulo scheduler saw it: what bounds the initiation interval (II), the schedule,
// and how iterations overlap. Instructions go by letters, so that the tables stay small.

/** Of a larger dependence graph, only the critical cycle is drawn. */
const MAX_DEPENDENCES_DRAWN = 160;
/** A longer overlap gets a row for each stage instead of each cycle. */
const MAX_CYCLES_DRAWN = 45;
/** A reservation table of more columns, as for a real processor, goes below the other figures. */
const MAX_NARROW_RESOURCES = 5;

/**
 * A to Z, then A2 and so on.
 * @param {number} index
 */
function letterOf(index) {
  return String.fromCharCode(65 + index % 26) + (index < 26 ? "" : Math.floor(index / 26) + 1);
}

/** @param {Loop} loop @param {number} index */
function stageOf(loop, index) {
  return Math.floor(loop.operations[index].start / loop.initiationInterval);
}

/**
 * Clicking one marks the same instruction in every figure.
 * @param {Loop} loop @param {number} index
 */
function chip(loop, index) {
  const { text, line } = loop.operations[index];
  const shade = loop.initiationInterval > 0 ? `stage${stageOf(loop, index) % 4}` : "";
  return html("span", {
    "class": `chip ${shade}`,
    "title": text,
    "data-lines": line >= 0 && line,
    "data-key": `operation ${index}`,
  }, letterOf(index));
}

/**
 * @param {string} id @param {string} title @param {string} caption @param {Child} content
 * @param {() => PlainGraph} [graph]
 */
function figure(id, title, caption, content, graph) {
  return html("figure", { id }, html("h3", {}, title, content !== false && saveButtons(id, graph)),
    html("figcaption", {}, caption), content);
}

/** @param {string} tag @param {(Child | Child[])[]} cells */
function tableRow(tag, cells) {
  return html("tr", {}, cells.map(cell => html(tag, {}, cell)));
}

/**
 * How much of each resource one iteration takes, for those that it uses.
 * @param {Loop} loop
 */
function demands(loop) {
  const each = loop.resources.map((resource, index) => {
    const amounts = loop.operations.map(({ uses }) =>
      sum(uses.filter(use => use.resource === index).map(use => use.cycles * use.units)));
    const total = sum(amounts);
    return { ...resource, index, amounts, total, cycles: Math.ceil(total / resource.units) };
  });
  const most = Math.max(...each.map(({ total, units }) => total / units));
  // The model of a real processor has many names for the same ports.
  const alike = groupBy(each, ({ units, amounts }) => `${units} ${amounts}`);
  return [...alike.values()].filter(([{ total }]) => total > 0)
    .map(([first]) => ({ ...first, isBusiest: first.total / first.units === most }));
}

/** @param {Loop} loop */
function drawBounds(loop) {
  const { resourceBound, recurrenceBound, initiationInterval, whyNotShorter } = loop;
  const least = Math.max(resourceBound, recurrenceBound);
  // If II is above both bounds, then neither is what holds it there.
  const isAtBound = initiationInterval <= least;
  /** @param {string} name @param {number} value @param {boolean} binds @param {string} reason */
  const card = (name, value, binds, reason) => div(binds ? "card binding" : "card",
    div("figure", `${name} = ${value}`,
      binds && span("badge", isAtBound ? "▲ bounds II" : "▲ above both bounds")), reason);

  const busiest = demands(loop).find(demand => demand.isBusiest);
  const cycle = loop.dependences.filter(dependence => dependence.isCritical);
  const latency = sum(cycle.map(dependence => dependence.latency));
  const distance = sum(cycle.map(dependence => dependence.distance));
  return div("cards",
    card("Resource bound", resourceBound, isAtBound && resourceBound === least, busiest
      ? `An iteration has ${counted(busiest.total, "cycle")} of work for ` +
        `${busiest.units === 1 ? `the ${busiest.name}` : counted(busiest.units, busiest.name)}.`
      : ""),
    card("Recurrence bound", recurrenceBound,
      isAtBound && recurrenceBound === least && cycle.length > 0, cycle.length > 0
      ? `The cycle through ${cycle.map(each => letterOf(each.from)).sort().join(", ")} takes ` +
        `${counted(latency, "cycle")} and spans ${counted(distance, "iteration")}.`
      : "No cycle of dependences takes more than a cycle for each iteration."),
    initiationInterval > 0 && card("II", initiationInterval, !isAtBound,
      `An iteration ${loop.wasPipelined ? "starts" : "would start"} every ` +
      `${counted(initiationInterval, "cycle")}.` +
      (isAtBound ? "" : ` It is no less because ${whyNotShorter || "the input says so"}.`)));
}

/** @param {Loop} loop */
function drawOperations(loop) {
  const interval = loop.initiationInterval;
  // A row that reads the same knows which values the names stand for.
  const namesIn = new Map(state.record.rows.map(row => [row.text.trim(), row.names]));
  const rows = loop.operations.map(({ text, latency, start }, index) => tableRow("td", [
    chip(loop, index),
    span("code",
      mirWords(abridged({ key: -1, text, lines: [], place: -1, names: namesIn.get(text) }))),
    latency,
    ...interval > 0 ? [stageOf(loop, index), start % interval] : [],
  ]));
  const heading = ["", "Instruction", "Latency", ...interval > 0 ? ["Stage", "Cycle"] : []];
  return figure("operations", "One iteration", "Click a letter to find it in every figure.",
    html("table", {}, tableRow("th", heading), rows));
}

/** @param {Loop} loop */
function drawDependences(loop) {
  const isWhole = loop.dependences.length <= MAX_DEPENDENCES_DRAWN;
  const shown = loop.dependences.filter(dependence => isWhole || dependence.isCritical);
  const critical = new Set(shown.filter(each => each.isCritical).map(each => each.from));
  const boxes = upTo(loop.operations.length).filter(index => isWhole || critical.has(index))
    .map(index => {
      const opcode = loop.operations[index].text.replace(/^.*? = /, "").split(" ")[0];
      const name = opcode.replace(/^x86\./, "");
      const content = div(critical.has(index) ? "box critical" : "box",
        div("row", chip(loop, index), ` ${name}`));
      return { id: `${index}`, columns: name.length + 4, rows: 1, content };
    });
  /** @param {Dependence} dependence */
  const arrowOf = ({ from, to, latency, distance, isThroughMemory, isCritical }) => ({
    from: `${from}`,
    to: `${to}`,
    label: `${latency}${distance > 0 ? ` ↻${distance}` : ""}${isThroughMemory ? " mem" : ""}`,
    className: `${distance > 0 ? "carried" : ""} ${isCritical ? "critical" : ""}`,
    isDashed: distance > 0,
  });
  const nodes = loop.operations.map(({ text }, index) =>
    ({ id: `${index}`, lines: [`${letterOf(index)}: ${text}`] }));
  return figure("dependences", "Dependence graph",
    "Arrows show latencies. A dashed ↻n reaches n iterations ahead. The thick cycle sets the " +
    `recurrence bound${isWhole ? "" : `; the rest, of ${loop.dependences.length}, is not drawn`}.`,
    boxes.length > 0 && drawDiagram(boxes, [], shown.map(arrowOf), 0),
    () => ({ nodes, edges: loop.dependences.map(arrowOf) }));
}

/** @param {Loop} loop */
function drawReservations(loop) {
  const interval = loop.initiationInterval;
  const used = demands(loop);
  /** @type {HTMLElement[][][]} By cycle, then by resource. */
  const table = upTo(interval).map(() => loop.resources.map(() => []));
  loop.operations.forEach(({ uses, start }, index) => {
    for (const { resource, cycles, units } of uses) {
      for (const held of upTo(cycles * units)) {
        table[(start + held % cycles) % interval][resource].push(chip(loop, index));
      }
    }
  });
  const columns = used.map(({ isBusiest }) => html("col", { class: isBusiest && "binding" }));
  return figure("reservations", "Modulo reservation table",
    `The busy units of the ${loop.machine} machine. ▲ sets the resource bound.`,
    html("table", { class: "grid" },
      html("colgroup", {}, html("col"), columns),
      tableRow("th", ["Cycle", ...used.map(({ name, units, isBusiest }) =>
        [name, html("br"), `×${units}${isBusiest ? " ▲" : ""}`])]),
      table.map((cells, cycle) =>
        tableRow("td", [cycle, ...used.map(({ index }) => cells[index])])),
      tableRow("th", ["Needs", ...used.map(({ total, units, cycles }) =>
        `⌈${total}/${units}⌉ = ${cycles}`)])));
}

/** @param {Loop} loop */
function drawOverlap(loop) {
  const interval = loop.initiationInterval;
  const indices = upTo(loop.operations.length);
  const stageCount = Math.max(...indices.map(index => stageOf(loop, index))) + 1;
  const cyclesInRow = (2 * stageCount - 1) * interval <= MAX_CYCLES_DRAWN ? 1 : interval;
  const rowsInStage = interval / cyclesInRow;
  const byRow = groupBy(indices, index => Math.floor(loop.operations[index].start / cyclesInRow));

  /** @param {number} row @param {number} iteration */
  const cell = (row, iteration) => {
    const own = row - iteration * rowsInStage;
    const stage = Math.floor(own / rowsInStage);
    if (stage < 0 || stage >= stageCount) return html("td");
    const isFirst = own % rowsInStage === 0;
    return html("td", { class: `stage${stage % 4} ${isFirst ? "opens" : ""}` },
      isFirst && span("tag", `stage ${stage}`),
      byRow.get(own)?.map(index => chip(loop, index)) ?? []);
  };
  /** @param {string} name @param {number} firstStage @param {number} stages */
  const part = (name, firstStage, stages) => html("tbody", { class: name },
    upTo(stages * rowsInStage).map(offset => {
      const row = firstStage * rowsInStage + offset;
      const first = row * cyclesInRow;
      return html("tr", {},
        offset === 0 && html("th", { rowspan: stages * rowsInStage }, name),
        html("th", {}, cyclesInRow > 1 ? `${first}–${first + cyclesInRow - 1}` : first),
        upTo(stageCount).map(iteration => cell(row, iteration)));
    }));
  const iterations = upTo(stageCount).map(iteration => `Iteration ${iteration}`);
  return figure("overlap", `How iterations ${loop.wasPipelined ? "" : "would "}overlap`,
    "The kernel, which repeats, runs one stage of each iteration in flight.",
    html("table", { class: "overlap" },
      html("thead", {}, tableRow("th", ["", "Cycle", ...iterations])),
      part("prolog", 0, stageCount - 1),
      part("kernel", stageCount - 1, 1),
      part("epilog", stageCount, stageCount - 1)));
}

/** @param {Loop} loop */
function drawFigures(loop) {
  const problem = [drawOperations(loop), drawDependences(loop)];
  if (loop.initiationInterval === 0) return [...problem, drawIterations(loop)];
  const [reservations, overlap] = [drawReservations(loop), drawOverlap(loop)];
  return demands(loop).length <= MAX_NARROW_RESOURCES
    ? [div("stack", problem), div("stack", drawIterations(loop), reservations), overlap]
    : [...problem, drawIterations(loop), overlap, reservations];
}

/** @param {Loop} loop */
function drawLoop(loop) {
  const isAnalysed = loop.operations.length > 0;
  return pane("loop",
    [`The loop at ${lineName(loop.line)}`,
     span("aside code", sourceLine(loop.line)?.text.trim() ?? "")],
    drawRemark({ wasDone: loop.wasPipelined, line: -1, place: -1, key: -1, text: loop.verdict }),
    isAnalysed && loop.resourceBound > 0 && drawBounds(loop),
    isAnalysed && div("figures", drawFigures(loop)));
}

/** @param {number} loop */
function goToLoop(loop) {
  if (state.record.loops[loop]) update({ loop, selection: undefined });
}

/** @returns {View} */
function loopsView() {
  const { loops } = state.record;
  const entry = (/** @type {Loop} */ loop, /** @type {number} */ index) => html("button", {
    "class": "entry", "aria-current": index === state.loop, "click": () => goToLoop(index),
  },
  span("name", `${lineName(loop.line)} · ${loop.header}`),
  span("counts", loop.wasPipelined ? `✔ II ${loop.initiationInterval}` : "✘"));
  return {
    title: "Loops",
    hint: "↑ and ↓ choose a loop. II, the initiation interval, is the number of cycles from the " +
          "start of one iteration to the start of the next.",
    keys: { ArrowDown: () => goToLoop(state.loop + 1), ArrowUp: () => goToLoop(state.loop - 1) },
    draw: () => loops.length === 0
      ? [html("p", {}, `No loop of ${state.record.name} reached the modulo scheduler.`)]
      : [pane("loops", ["Loops", html("kbd", {}, "↑"), html("kbd", {}, "↓")], loops.map(entry)),
         drawLoop(loops[state.loop])],
  };
}
