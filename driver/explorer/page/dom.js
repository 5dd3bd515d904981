// Building elements. Text only ever becomes a text node, so no source can turn into markup.

/** @typedef {Node | string | number | null | false} Child */
/** @typedef {Record<string, string | number | boolean | undefined | (() => void)>} Attributes */

/** Rows are laid out only when their run scrolls into view. */
const ROWS_IN_RUN = 64;

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes A function listens to the event of that name.
 * @param {(Child | Child[])[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined && value !== false && value !== "") {
      element.setAttribute(name, String(value));
    }
  }
  for (const child of children.flat()) {
    if (child === null || child === false) continue;
    element.append(child instanceof Node ? child : `${child}`);
  }
  return element;
}

/** @param {string} tag @param {Attributes} attributes @param {(Child | Child[])[]} children */
function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Attributes} attributes @param {(Child | Child[])[]} children */
function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} className @param {(Child | Child[])[]} children */
function div(className, ...children) {
  return html("div", { class: className }, ...children);
}

/** @param {string} className @param {(Child | Child[])[]} children */
function span(className, ...children) {
  return html("span", { class: className }, ...children);
}

/**
 * A button that does what a key does.
 * @param {string} label @param {string} key
 */
function keyButton(label, key, /** @type {boolean=} */ isOn = undefined) {
  const pressed = isOn === undefined ? undefined : String(isOn);
  return html("button", { "data-press": key, "aria-pressed": pressed },
    label, html("kbd", {}, key));
}

/** @param {string} id @param {Child[]} heading @param {(Child | Child[])[]} content */
function pane(id, heading, ...content) {
  return html("section", { class: "pane", id },
    html("h2", {}, heading), div("scroller", ...content));
}

/** @param {HTMLElement[]} rows @param {number} columns How many characters to make room for. */
function listing(rows, columns = 0) {
  const runs = [];
  for (let first = 0; first < rows.length; first += ROWS_IN_RUN) {
    const run = rows.slice(first, first + ROWS_IN_RUN);
    runs.push(html("div", { class: "run", style: `--rows: ${run.length}` }, run));
  }
  return html("div", { class: "listing", style: `--columns: ${columns}` }, runs);
}

/** @param {{text: string}[]} lines */
function widest(lines) {
  return lines.reduce((width, line) => Math.max(width, line.text.replace(/\t/g, "    ").length), 0);
}

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} selector @param {ParentNode} root */
function all(selector, root = document) {
  return /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);
}

/**
 * Scrolls to an element unless it can be seen already.
 * @param {Element | null | undefined} element
 */
function reveal(element) {
  const scroller = element?.closest(".scroller");
  if (!element || !scroller) return;
  const [inner, outer] = [element.getBoundingClientRect(), scroller.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom - outer.height / 10) {
    scroller.scrollTop += inner.top - outer.top - outer.height / 3;
  }
  if (inner.right < outer.left || inner.left > outer.right - outer.width / 8 ||
      (element.matches(".entry") && (inner.left < outer.left || inner.right > outer.right))) {
    scroller.scrollLeft += inner.left - outer.left - outer.width / 3;
  }
}

/**
 * Marks and reveals the one after the one that is marked.
 * @param {HTMLElement[]} elements
 */
function visitNext(elements) {
  const at = elements.findIndex(element => element.classList.contains("visited"));
  elements[at]?.classList.remove("visited");
  const next = elements[(at + 1) % elements.length];
  next?.classList.add("visited");
  reveal(next);
}

/**
 * "1 loop", "2 loops"
 * @param {number} count @param {string} noun
 */
function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number[]} numbers */
function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}

/**
 * 0, 1, ...
 * @param {number} count
 */
function upTo(count) {
  return Array.from({ length: count }, (_, index) => index);
}

/**
 * A function that works out its result for each record only once.
 * @template T
 * @param {(record: FunctionRecord) => T} compute
 */
function remembering(compute) {
  const results = new WeakMap();
  return (/** @type {FunctionRecord} */ record) => {
    if (!results.has(record)) results.set(record, compute(record));
    return /** @type {T} */ (results.get(record));
  };
}

/**
 * @template T, K
 * @param {Iterable<T>} items @param {(item: T) => K} keyOf
 */
function groupBy(items, keyOf) {
  /** @type {Map<K, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(item);
  }
  return groups;
}
