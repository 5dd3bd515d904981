// Draws the chosen view, and hands out keys and clicks.

const ZOOM_STEP = 1.1;

/** @returns {Record<string, View>} */
function views() {
  return {
    code: codeView(),
    graph: graphView(),
    loops: loopsView(),
    registers: registersView(),
    functions: functionsView(),
  };
}

const functionChoice = /** @type {HTMLSelectElement} */ (byId("function"));

function drawTabs() {
  byId("tabs").replaceChildren(...Object.entries(views()).map(
    ([name, { title }], index) => keyButton(title, `${index + 1}`, name === state.view)));
  functionChoice.selectedIndex = recorded.indexOf(state.record);
}

/** Each pane stays scrolled to where it was, until the function changes. */
function draw() {
  const main = byId("view");
  const isSameFunction = main.dataset.function === state.record.name;
  const positions = new Map(all(".scroller").map(
    each => [each.parentElement?.id, { top: each.scrollTop, left: each.scrollLeft }]));
  const view = views()[state.view];
  main.replaceChildren();
  fill(main, { "data-function": state.record.name }, view.draw());
  for (const each of isSameFunction ? all(".scroller") : []) {
    each.scrollTo(positions.get(each.parentElement?.id));
  }
  drawTabs();
  lightUp();
  revealSelection();
  reveal(main.querySelector("[aria-current]"));
  view.settle?.();
  document.title = `${state.record.name} · ${page.title} · minicc`;
}

/** @param {number} factor */
function zoom(factor) {
  const root = document.documentElement;
  root.style.fontSize = `${parseFloat(getComputedStyle(root).fontSize) * factor}px`;
}

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme
    ? style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

/** @param {string} key @returns {(() => void) | undefined} */
function actionFor(key) {
  const viewKeys = Object.keys(views()).map((view, index) => [index + 1, () => update({ view })]);
  return {
    ...Object.fromEntries(viewKeys),
    "[": () => openFunction(recorded[recorded.indexOf(state.record) - 1]),
    "]": () => openFunction(recorded[recorded.indexOf(state.record) + 1]),
    "+": () => zoom(ZOOM_STEP),
    "=": () => zoom(ZOOM_STEP),
    "-": () => zoom(1 / ZOOM_STEP),
    "t": switchTheme,
    "?": () => /** @type {HTMLDialogElement} */ (byId("help")).showModal(),
    "Escape": () => select(undefined),
    ...views()[state.view].keys,
  }[key];
}

document.addEventListener("keydown", event => {
  const isTaken = /** @type {Element} */ (event.target).closest("input, select, dialog[open]");
  if (isTaken || event.ctrlKey || event.altKey || event.metaKey) return;
  const action = (event.shiftKey && actionFor(`Shift+${event.key}`)) || actionFor(event.key);
  if (!action) return;
  event.preventDefault();
  action();
});

document.addEventListener("click", event => {
  const target = /** @type {Element} */ (event.target);
  const key = target.closest("[data-press]")?.getAttribute("data-press");
  if (key) actionFor(key)?.();
  else selectAt(target);
});

fill(functionChoice, {
  change: () => {
    functionChoice.blur();  // Or it would keep the arrow keys.
    const view = state.view === "functions" ? "code" : state.view;
    openFunction(recorded[functionChoice.selectedIndex], undefined, view);
  },
}, recorded.map(record => html("option", {}, record.name)));
window.addEventListener("hashchange", followAddress);
followAddress();
