// Selecting a source line or a value lights it up in every view. Views only label their elements:
//
//     data-lines    the source lines that it comes from
//     data-values   the values that it mentions
//     data-value    the values that it stands for
//     data-variable the variable of the source that it names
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

/** @param {Element} element @param {string} attribute */
function numbersIn(element, attribute) {
  return element.getAttribute(attribute)?.split(" ").map(Number) ?? [];
}

/** @param {Focus} selection */
function elementsOf({ line, values, variable }) {
  if (!values) return all(`[data-lines~="${line}"]`);
  const isAmong = (/** @type {number[]} */ ids) => ids.some(id => values.has(id));
  const variables = [...variablesOf(state.record)].filter(([, ids]) => isAmong(ids));
  // Variables share values after an assignment, but a click on one means that one.
  const names = new Set(variable ? [variable] : variables.map(([name]) => name));
  return [
    ...["data-value", "data-values"].flatMap(
      attribute => all(`[${attribute}]`).filter(each => isAmong(numbersIn(each, attribute)))),
    ...all("[data-variable]").filter(each => names.has(each.dataset.variable ?? "")),
  ];
}

/** @param {Row} row */
function isSelected(row) {
  const { line = -1, values } = state.selection ?? {};
  return values ? valuesOf(row).some(id => values.has(id)) : row.lines.includes(line);
}

function lightUp() {
  const { selection } = state;
  for (const element of all(".lit")) element.classList.remove("lit", "exact");
  if (!selection) {
    byId("status").replaceChildren(views()[state.view].hint);
    return;
  }
  for (const element of elementsOf(selection)) {
    element.classList.add("lit");
    if (selection.key && element.dataset.key === selection.key) element.classList.add("exact");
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
  if (views()[state.view].followsSelection) draw();
  lightUp();
  revealSelection(clickedPane);
}

/** @param {Element} clicked */
function selectAt(clicked) {
  const element = clicked.closest("[data-value], [data-variable], [data-lines]");
  if (!element || !getSelection()?.isCollapsed) return;
  const { name = element.textContent ?? "", variable, key } =
    /** @type {HTMLElement} */ (element).dataset;
  const ids = variablesOf(state.record).get(variable ?? "") ?? numbersIn(element, "data-value");
  const [line] = numbersIn(element, "data-lines");
  const selection = ids.length > 0
    ? { name, variable, values: new Set(ids) }
    : { name: lineName(line), line, key };
  select(selection, element.closest(".scroller"));
}

/** Each file's lines in order. The function itself comes before what was inlined into it. */
function orderedSource() {
  const { source } = state.record;
  const lines = [...groupBy(source, line => line.file).values()]
    .flatMap(group => group.sort((a, b) => a.number - b.number));
  const start = lines.indexOf(source[0]);
  return [...lines.slice(start), ...lines.slice(0, start)];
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
  if (next) select({ name: next, line, values: new Set([values.get(next) ?? -1]) });
}

const SELECTION_KEYS = {
  ArrowDown: () => selectNextLine(1),
  ArrowUp: () => selectNextLine(-1),
  v: selectNextValue,
};
