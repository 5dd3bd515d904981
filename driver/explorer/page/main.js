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
    dominators: dominatorsView(),
    interference: interferenceView(),
  };
}

const functionChoice = /** @type {HTMLSelectElement} */ (byId("function"));

function drawTabs() {
  byId("tabs").replaceChildren(...Object.entries(views()).map(
    ([name, { title }], index) => keyButton(title, `${index + 1}`, name === state.view)));
  functionChoice.selectedIndex = recorded.indexOf(state.record);
}

/**
 * What tells a control from the others, in one drawing and the next.
 * @param {Element} control
 */
function identityOf(control) {
  const name = ["data-press", "data-pass", "aria-label"].map(each => control.getAttribute(each));
  return `${control.closest("section, nav")?.id} ${name.find(Boolean) ?? control.textContent}`;
}

/**
 * If drawing has replaced the control that had the focus, its successor or the view's tab gets it.
 * @param {Element | null} focused @param {string | null} identity
 */
function restoreFocus(focused, identity) {
  if (focused?.isConnected) return;
  const heir = focused?.matches(".entry") ? all(".entry[aria-current]")[0]
    : all("button, select, input").find(control => identityOf(control) === identity);
  (heir ?? all("#tabs [aria-pressed=true]")[0]).focus({ preventScroll: true });
}

/** Each pane stays scrolled to where it was, until the function changes. */
function draw() {
  const { style } = document.documentElement;
  style.colorScheme = state.theme;
  style.fontSize = Number(state.size) > 0 ? `${state.size}px` : "";
  byId("notice").replaceChildren(state.notice);
  const focused = document.activeElement;
  const identity = focused && identityOf(focused);
  const main = byId("view");
  const isSameFunction = main.dataset.function === state.record.name;
  const positions = new Map(all(".scroller").map(
    each => [each.parentElement?.id, { top: each.scrollTop, left: each.scrollLeft }]));
  const view = views()[state.view];
  main.replaceChildren();
  fill(main, { "data-function": state.record.name, "data-pane": state.pane }, view.draw());
  for (const each of isSameFunction ? all(".scroller") : []) {
    each.scrollTo(positions.get(each.parentElement?.id));
  }
  drawTabs();
  restoreFocus(focused, identity);
  lightUp();
  revealSelection();
  reveal(main.querySelector("[aria-current]"));
  view.settle?.();
  document.title = `${state.record.name} · ${page.title} · minicc`;
}

/** @param {number} factor */
function zoom(factor) {
  const size = parseFloat(getComputedStyle(document.documentElement).fontSize) * factor;
  update({ size: `${Number(size.toFixed(1))}` });
}

function switchTheme() {
  const isDark =
    state.theme ? state.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  update({ theme: isDark ? "light" : "dark" });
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
    "/": () => {
      update({ view: "functions" });
      all("#functions input")[0].focus();
    },
    "?": () => /** @type {HTMLDialogElement} */ (byId("help")).showModal(),
    "Escape": () => select(undefined),
    ...views()[state.view].keys,
  }[key];
}

document.addEventListener("keydown", event => {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.key === "Escape" && target.matches("input, select")) {
    event.preventDefault();  // which would empty the filter
    all("#tabs [aria-pressed=true]")[0].focus();
  }
  const isTaken = target.closest("input, dialog[open]") ||
    (target.matches("select") && /^(Arrow(Up|Down)|Home|End)$/.test(event.key));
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
    const view = state.view === "functions" ? "code" : state.view;
    openFunction(recorded[functionChoice.selectedIndex], undefined, view);
  },
}, recorded.map(record => html("option", {}, record.name)));
window.addEventListener("popstate", followAddress);
followAddress();
