// The source, the MIR after one pass, and the final assembly, side by side.

const CHANGE_SIGNS = { same: "", added: "+", removed: "−", moved: "↕" };

/** @param {Change} change */
function drawMirRow({ row, kind }) {
  return html("div", { class: `row ${kind}`, ...linksOf(row) },
    span("gutter", CHANGE_SIGNS[kind]), mirWords(row));
}

/** @param {Remark} remark */
function drawRemark({ wasDone, line, text }) {
  return html("div", { "class": "row note remark", "data-lines": line >= 0 && line },
    span("verdict", wasDone ? "✔" : "✘"), text);
}

/**
 * Gives each remark to the row that it most likely speaks of: one at the same column, or else on
 * the same line, and a changed one before others. Those that fit no row are under undefined.
 * @param {Remark[]} remarks @param {Change[]} changes
 */
function placeRemarks(remarks, changes) {
  const byPlace = groupBy(changes, change => change.row.place);
  const byLine = groupBy(changes, change => change.row.lines[0]);
  return groupBy(remarks, ({ place, line, wasDone }) => {
    const near = (place >= 0 && byPlace.get(place)) || byLine.get(line) || [];
    return near.find(change => wasDone && change.kind !== "same") ?? near[0];
  });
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
    [...stageHeading("MIR", version), keyButton("Diff", "d", state.showsDifference)],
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
  return pane("source", ["Source", span("aside", lines[0]?.file.split("/").pop() ?? "")],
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
  return pane("assembly", ["Final assembly"],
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
    keys: { ...timelineKeys(isEventful), ...SELECTION_KEYS, n: () => visitNext(eventsInMir()) },
    draw: () => [drawTimeline(isEventful), drawSource(currentVersion()), drawMir(currentVersion()),
                 assemblyPaneOf(state.record)],
    settle: () => reveal(document.querySelector("#mir .lit") ?? eventsInMir()[0]),
  };
}
