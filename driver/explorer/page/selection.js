// Selecting a source line or a value lights it up in every view. Views only label their elements:
//
//     data-lines    the source lines that it comes from
//     data-values   the values that it mentions
//     data-value    the values that it stands for
//     data-key      the instruction that it is, or comes from

/** @param {number} id */
function sourceLine(id) {
  return state.record.source[id];
}

/**
 * "line 7", for a line that may be unknown.
 * @param {number} id
 */
function lineName(id) {
  return id < 0 ? "an unknown line" : `line ${sourceLine(id).number}`;
}

/** @param {Focus} selection */
function selectorFor({ line, values }) {
  if (!values) return `[data-lines~="${line}"]`;
  return values.map(id => `[data-values~="${id}"], [data-value~="${id}"]`).join(",");
}

/** @param {Row} row */
function isSelected(row) {
  const { line = -1, values } = state.selection ?? {};
  return values ? valuesOf(row).some(id => values.includes(id)) : row.lines.includes(line);
}

function lightUp() {
  const { selection } = state;
  for (const element of all(".lit")) element.classList.remove("lit", "exact");
  if (!selection) {
    byId("status").replaceChildren(views()[state.view].hint);
    return;
  }
  for (const element of all(selectorFor(selection))) {
    element.classList.add("lit");
    if (element.dataset.key === String(selection.key)) element.classList.add("exact");
  }
  const history = historyOf(state.record);
  const { rows, stage } = currentVersion();
  const emitted = new Set(history[history.length - 1].rows.filter(isSelected).map(row => row.key));
  const inAssembly = state.record.assembly.filter(line => emitted.has(line.key)).length;
  byId("status").replaceChildren(
    html("strong", {}, selection.name),
    `: ${counted(rows.filter(isSelected).length, "line")} of MIR at ${stage.pass}, `,
    `${counted(inAssembly, "line")} of assembly. Esc clears.`);
}

/**
 * Brings the selection into view in each pane.
 * @param {Element | null} [except]
 */
function revealSelection(except) {
  for (const scroller of all(".scroller")) {
    if (scroller === except) continue;
    reveal(scroller.querySelector(".exact") ?? scroller.querySelector(".row.lit"));
  }
}

/** @param {Focus | undefined} selection @param {Element | null} [clickedPane] */
function select(selection, clickedPane) {
  state.selection = selection;
  lightUp();
  revealSelection(clickedPane);
}

/** @param {Element} clicked */
function selectAt(clicked) {
  const element = clicked.closest("[data-value], [data-lines]");
  if (!element || !getSelection()?.isCollapsed) return;
  const [values, lines, key] = ["value", "lines", "key"].map(
    name => element.getAttribute(`data-${name}`)?.split(" ").map(Number));
  const name = element.getAttribute("data-name") ?? element.textContent ?? "";
  const line = lines?.[0] ?? -1;
  select(values ? { name, values } : { name: lineName(line), line, key: key?.[0] },
         element.closest(".scroller"));
}

/** The function's own file first, and each file's lines in order. */
function orderedSource() {
  return [...groupBy(state.record.source, line => line.file).values()]
    .flatMap(lines => lines.sort((a, b) => a.number - b.number));
}

/**
 * Moves to the next or previous line that has code.
 * @param {1 | -1} step
 */
function selectNextLine(step) {
  const withCode = new Set(currentVersion().rows.flatMap(row => row.lines));
  const ids = orderedSource().map(line => line.id);
  if (step < 0) ids.reverse();
  const line = ids.slice(ids.indexOf(state.selection?.line ?? -1) + 1).find(id => withCode.has(id));
  if (line !== undefined) select({ name: lineName(line), line });
}

/** Goes round the values of the selected line. */
function selectNextValue() {
  const { line = -1, name = "" } = state.selection ?? {};
  const rows = currentVersion().rows.filter(row => row.lines.includes(line));
  const values = new Map(rows.flatMap(
    row => (row.text.match(VALUE_NAME) ?? []).map(word => [word, valueId(row, word)])));
  const names = [...values.keys()];
  const next = names[(names.indexOf(name) + 1) % names.length];
  if (next) select({ name: next, line, values: [values.get(next) ?? -1] });
}

const SELECTION_KEYS = {
  ArrowDown: () => selectNextLine(1),
  ArrowUp: () => selectNextLine(-1),
  v: selectNextValue,
};
