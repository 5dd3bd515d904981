// An allocation as a chart: a lane for each register and spill slot, a bar for each live range,
// the pressure after each instruction, and the reason for each spill. A second allocator's chart
// can stand beside it, with the instructions that they share on the same lines.

/** @typedef {{row?: Row, point?: Point, reason?: string}} ChartLine */
/** @typedef {{allocation: Allocation, lines: ChartLine[], lineOfRow: number[]}} Chart */

const MAX_SLOT_LANES = 8;
/** Up to this many lanes, in all charts together, are wide enough for horizontal names. */
const MAX_WIDE_LANES = 18;
/** A range of more half rows keeps its name in sight while the chart scrolls. */
const LONG_RANGE = 16;
const CLASS_NAMES = ["int", "float"];

/**
 * Pairs of rows, as align() gives them. What the two allocators added at one place is paired too.
 * @param {Row[][]} listings One or two.
 */
function pairRows(listings) {
  const history = historyOf(state.record);
  const input = history[history.findIndex(({ stage }) => stage.pass === "regalloc") - 1];
  const shared = new Set(input.rows.map(row => row.key));
  const [left, right] = listings.map((rows, side) =>
    rows.map(row => shared.has(row.key) || side === 0 ? row : { ...row, key: -Infinity }));
  /** @type {number[][]} */
  const pairs = [];
  let vacancy = 0;  // The first pair with an empty right side that the next row could fill.
  for (const pair of align(left, right ?? [])) {
    if (pair[0] < 0 && vacancy < pairs.length) {
      pairs[vacancy++][1] = pair[1];
    } else {
      pairs.push(pair);
      if (pair[1] >= 0) vacancy = pairs.length;
    }
  }
  return pairs;
}

/** @param {Allocation[]} allocations One or two. */
function makeCharts(allocations) {
  const listings = allocations.map(each => each.listing.map(index => state.record.rows[index]));
  /** @type {Chart[]} */
  const charts = allocations.map(allocation => ({ allocation, lines: [], lineOfRow: [] }));
  for (const pair of pairRows(listings)) {
    const isHeader = pair.some((index, side) => listings[side]?.[index]?.key < 0);
    const points = charts.map(({ allocation }, side) => allocation.points[pair[side]]);
    const reasonCount = Math.max(...points.map(point => point?.reasons.length ?? 0));
    charts.forEach(({ lines, lineOfRow }, side) => {
      const row = listings[side][pair[side]];
      if (row) lineOfRow.push(lines.length);
      if (isHeader) return;
      lines.push({ row, point: points[side] },
                 ...upTo(reasonCount).map(index => ({ reason: points[side]?.reasons[index] })));
    });
  }
  for (const { lines, lineOfRow } of charts) lineOfRow.push(lines.length);
  return charts;
}

/**
 * Every register, and the slots that are used most.
 * @param {Allocation} allocation
 */
function chooseLanes({ lanes, ranges }) {
  const rangesIn = groupBy(ranges, range => range.lane);
  const use = (/** @type {number} */ lane) => rangesIn.get(lane)?.length ?? 0;
  const slots = upTo(lanes.length).filter(lane => lanes[lane].isSlot);
  const hidden = new Set(slots.sort((a, b) => use(b) - use(a)).slice(MAX_SLOT_LANES));
  return upTo(lanes.length).filter(lane => !hidden.has(lane));
}

/** @param {Chart} chart @param {number[]} shownLanes */
function drawRanges({ allocation, lineOfRow }, shownLanes) {
  const height = (/** @type {number} */ halfRows) => lineOfRow[halfRows >> 1] + halfRows % 2 / 2;
  return div("ranges", allocation.ranges.flatMap(({ lane, value, name, from, to }) => {
    const column = shownLanes.indexOf(lane);
    if (column < 0) return [];
    return html("div", {
      "class": allocation.lanes[lane].isSlot ? "range slot" : "range",
      "style": `--lane: ${column}; --top: ${height(from)}; --length: ${height(to) - height(from)}`,
      "title": `${name} in ${allocation.lanes[lane].name}`,
      "data-value": value,
      "data-name": name,
    }, span(to - from > LONG_RANGE ? "pinned" : "", name));
  }));
}

/** @param {number} pressure @param {number} registerCount */
function drawPressure(pressure, registerCount) {
  const isOver = pressure > registerCount;
  return html("span", {
    class: isOver ? "pressure over" : "pressure",
    style: `--full: ${Math.min(100, 100 * pressure / registerCount)}%`,
  }, pressure, isOver && "!");
}

/** @param {Chart} chart @param {number[]} shownLanes @param {number[]} classes */
function drawChartLines({ allocation, lines }, shownLanes, classes) {
  return lines.map(({ row, point, reason }) => {
    if (reason) return html("div", { class: "row reason", title: reason }, `└ ${reason}`);
    if (!row || !point) return div("row");
    const clobbers = point.clobberedLanes.map(lane => html("span", {
      class: "clobber", style: `--lane: ${shownLanes.indexOf(lane)}`,
    }, "×"));
    const pressures = classes.map(
      each => drawPressure(point.pressure[each], allocation.registerCounts[each]));
    return html("div", { class: row.block ? "row opens" : "row", ...linksOf(row) },
      clobbers, span("pressures", pressures), !row.block && "  ", mirWords(abridged(row)));
  });
}

/** @param {Allocation} allocation */
function drawCosts({ costs }) {
  return costs.map(({ kind, count, weight }) => html("span", {
    class: "cost", title: "In the code, and in brackets an estimate of how many run in one call",
  }, html("strong", {}, count), ` ${kind} `, span("aside", `(${Number(weight.toPrecision(2))})`)));
}

/** @param {Chart} chart @param {"allocator" | "rival"} side @param {string} fit */
function drawChart(chart, side, fit) {
  const { allocation } = chart;
  const heading = [drawAllocatorChoice(side, allocation), ...drawCosts(allocation),
                   side === "allocator" && keyButton("Compare", "c", state.rival !== ""),
                   !allocation.failure && saveButtons(side)];
  if (allocation.failure) return pane(side, heading, html("p", {}, allocation.failure));

  const shownLanes = chooseLanes(allocation);
  const hiddenCount = allocation.lanes.length - shownLanes.length;
  const classes = upTo(CLASS_NAMES.length)
    .filter(each => each === 0 || allocation.points.some(point => point.pressure[each] > 0));
  const laneNames = shownLanes.map(lane => {
    const { name, isCalleeSaved } = allocation.lanes[lane];
    return span("lane", name, isCalleeSaved && "*");
  });
  const limits = classes.map(each => span("pressure",
    CLASS_NAMES[each], html("br"), `of ${allocation.registerCounts[each]}`));
  const columns = widest(chart.lines.map(line => ({ text: line.row?.text ?? line.reason ?? "" })));
  return pane(side, heading, html("div", {
    class: `chart ${fit}`,
    style: `--lanes: ${shownLanes.length}; --classes: ${classes.length}; --text: ${columns + 4}`,
  },
  div("lanes", laneNames, span("pressures", limits),
    hiddenCount > 0 && span("aside", `${counted(hiddenCount, "more slot")} not drawn`)),
  div("plot",
    listing(drawChartLines(chart, shownLanes, classes)),
    drawRanges(chart, shownLanes))));
}

/** @param {"allocator" | "rival"} side @param {Allocation} shown */
function drawAllocatorChoice(side, shown) {
  const choice = /** @type {HTMLSelectElement} */ (html("select", {
    "aria-label": "Allocator", "change": () => update({ [side]: choice.value }),
  }, state.record.allocations.map(({ allocator, isChosen }) => html("option",
    { value: allocator, selected: allocator === shown.allocator },
    allocator, isChosen && " (used)"))));
  return choice;
}

function shownAllocations() {
  const { allocations } = state.record;
  const named = (/** @type {string} */ name) => allocations.filter(each => each.allocator === name);
  const [first] = [...named(state.allocator), ...allocations.filter(each => each.isChosen)];
  return first ? [first, ...named(state.rival)] : [];
}

/** Goes through the other allocators, and then back to none. */
function compareWithNext() {
  const others = state.record.allocations.filter(each => each !== shownAllocations()[0])
    .map(each => each.allocator);
  update({ rival: others[others.indexOf(state.rival) + 1] ?? "" });
}

function drawAllocations() {
  const allocations = shownAllocations();
  if (allocations.length === 0) {
    return [html("p", {}, `No registers were allocated for ${state.record.name} in this run. `,
      state.record.whyNoAssembly)];
  }
  const isWide = allocations.flatMap(chooseLanes).length <= MAX_WIDE_LANES;
  const fit = isWide ? "wide" : allocations.length > 1 ? "crowded" : "";
  return makeCharts(allocations)
    .map((chart, index) => drawChart(chart, index === 0 ? "allocator" : "rival", fit));
}

function scrollTogether() {
  const scrollers = all("#view .scroller");
  for (const leader of scrollers) {
    leader.addEventListener("scroll", () => {
      for (const follower of scrollers) follower.scrollTop = leader.scrollTop;
    });
  }
}

/** @returns {View} */
function registersView() {
  return {
    title: "Registers",
    hint: "A bar is a value that waits in a register, or striped, in a slot. × is a clobber, * a " +
          "callee-saved register, and ! more live values than registers. n finds the next spill.",
    keys: { ...SELECTION_KEYS, c: compareWithNext, n: () => visitNext(all("#allocator .reason")) },
    draw: drawAllocations,
    settle: scrollTogether,
  };
}
