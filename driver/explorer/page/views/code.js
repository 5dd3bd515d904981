// The source, the MIR after one pass, and the final assembly, side by side.

const CHANGE_SIGNS = { same: "", added: "+", removed: "−", moved: "↕" };
const NEXT_PANE = { source: "mir", mir: "assembly", assembly: "source" };

function showNextPane() {
  update({ pane: new Map(Object.entries(NEXT_PANE)).get(state.pane) ?? "mir" });
}

function paneButton() {
  return span("when-narrow", keyButton("Next pane", "p"));
}

/** @param {Change} change */
function drawMirRow({ row, kind }) {
  return html("div", { class: `row ${kind}${row.isDead ? " dead" : ""}`, ...linksOf(row) },
    span("gutter", CHANGE_SIGNS[kind]), mirWords(row));
}

/** @param {Remark} remark */
function drawRemark({ wasDone, line, text }) {
  return html("div", { "class": "row note remark", "data-lines": line >= 0 && line },
    span("verdict", wasDone ? "✔" : "✘"), text);
}

/**
 * Gives each remark to the row of its instruction. One that has only a place in the source goes to
 * the label of the block with code from there. Those that fit no row are under undefined.
 * @param {Remark[]} remarks @param {Change[]} changes
 */
function placeRemarks(remarks, changes) {
  // Of a row that has changed, the later entry is its new form.
  const byKey = new Map(changes.map(change => [change.row.key, change]));
  /** @type {Map<number, Change | undefined>} */
  const labels = new Map();
  let label = changes[0];
  for (const change of changes) {
    if (change.row.block) label = change;
    else if (change.row.place >= 0 && !labels.has(change.row.place)) {
      labels.set(change.row.place, label);
    }
  }
  return groupBy(remarks, ({ key, place }) => key >= 0 ? byKey.get(key) : labels.get(place));
}

/** @param {Version} version */
function drawMir(version) {
  const changes = state.showsDifference
    ? version.changes
    : version.rows.map(row => /** @type {Change} */ ({ row, kind: "same" }));
  /** @type {Map<Change | undefined, Remark[]>} */
  const remarks = placeRemarks(version.stage.remarks, changes);
  const remarksAt = (/** @type {Change=} */ change) => remarks.get(change)?.map(drawRemark) ?? [];
  const rows = changes.flatMap(change => [drawMirRow(change), ...remarksAt(change)]);
  return pane("mir",
    [...stageHeading("MIR", version), keyButton("Diff", "d", state.showsDifference),
     paneButton()],
    listing([...remarksAt(undefined), ...rows]));
}

/** @param {Version} version */
function drawSource(version) {
  const variables = variablesOf(state.record);
  const rowsAt = groupBy(version.rows, row => row.lines[0]);
  const remarked = new Set(version.stage.remarks.map(remark => remark.line));
  const lines = orderedSource();
  let isCommentOpen = false;
  const rows = lines.flatMap((line, index) => {
    const previous = lines[index - 1] ?? { file: line.file, number: line.number - 1 };
    const follows = previous.file === line.file && previous.number + 1 === line.number;
    const startsInComment = follows && isCommentOpen;
    isCommentOpen = endsInComment(line.text, startsInComment);
    const row = html("div", {
      "class": "row",
      "data-lines": line.id,
      "data-values": rowsAt.get(line.id)?.flatMap(valuesOf).join(" "),
    },
    span("gutter number", remarked.has(line.id) && span("remarked", "◆"), line.number),
    sourceWords(line.text, variables, startsInComment));
    return follows ? [row] : [div("row break", line.file), row];
  });
  return pane("source",
    ["Source", span("aside", lines[0]?.file.split("/").pop() ?? ""), paneButton()],
    listing(rows));
}

/** @param {FunctionRecord} record */
function drawAssembly(record) {
  const { assembly, whyNoAssembly } = record;
  const history = historyOf(record);
  const origins = new Map(history[history.length - 1].rows.map(row => [row.key, row]));
  const rows = assembly.map(({ text, key }) => {
    const origin = origins.get(key);
    const spaced = text.replace(/^\t(\S+)\s*/, (_, mnemonic) => `  ${mnemonic.padEnd(6)} `);
    return html("div", { class: "row", ...linksOf(origin) },
      span("gutter"), assemblyWords(spaced, origin));
  });
  return pane("assembly", ["Final assembly", span("aside"), paneButton()],
    whyNoAssembly ? html("p", {}, whyNoAssembly) : listing(rows, widest(assembly) + 8));
}

const assemblyPaneOf = remembering(drawAssembly);

/** The remarks, and the first row of each run of changes. */
function eventsInMir() {
  return all("#mir .remark, #mir .row:is(.added, .removed, .moved):is(:first-child, .same + *)");
}

/** @returns {View} */
function codeView() {
  return {
    title: "Code",
    hint: "Click a line or a value to light it up in all three panes. ← and → step through the " +
          "passes: + added, − removed, ↕ moved, ✔ done, ✘ not done.",
    keys: {
      ...timelineKeys(isEventful),
      ...SELECTION_KEYS,
      n: () => visitNext(eventsInMir()),
      p: showNextPane,
    },
    draw: () => [drawTimeline(isEventful), drawSource(currentVersion()), drawMir(currentVersion()),
                 assemblyPaneOf(state.record)],
    settle: () => reveal(document.querySelector("#mir .lit") ?? eventsInMir()[0]),
  };
}
