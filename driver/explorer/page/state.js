// What the reader has chosen. The function, the view and the pass are in the address too, so that a
// link or a reload comes back to them.

/** @type {PageRecord} */
const page = JSON.parse(byId("record").textContent ?? "");
const recorded = page.functions.filter(record => record.stages.length > 0);

/**
 * @typedef {object} View
 * @property {string} title
 * @property {string} hint For the status line, while nothing is selected.
 * @property {() => Child[]} draw
 * @property {Record<string, () => void>} keys
 * @property {() => void} [settle] Called once the drawing is in the page.
 */
/**
 * @typedef {object} Focus What the reader has selected: a source line or some values.
 * @property {string} name
 * @property {number} [line]
 * @property {string} [key] The instruction through which the line was selected.
 * @property {Set<number>} [values]
 * @property {string} [variable] The one through which the values were selected.
 */

/**
 * The choices that belong to one function.
 * @param {FunctionRecord} record
 */
function freshChoices(record) {
  return {
    record,
    stage: 0,
    loop: Math.max(0, record.loops.findIndex(loop => loop.wasPipelined)),
    /** @type {Focus | undefined} */
    selection: undefined,
    /** @type {number | undefined} The block around which a large graph is drawn. */
    centre: undefined,
    /** @type {boolean | undefined} Until it is chosen, small graphs show their instructions. */
    showsInstructions: undefined,
  };
}

const state = {
  ...freshChoices(recorded.find(record => record.assembly.length > 0) ?? recorded[0]),
  view: recorded.length < page.functions.length ? "functions" : "code",
  showsDifference: true,
  /** The allocator on the left, by default the one that made the code; and the one on the right. */
  allocator: "",
  rival: "",
};

function currentVersion() {
  return historyOf(state.record)[state.stage];
}

/** @param {Partial<typeof state>} changes */
function update(changes) {
  Object.assign(state, changes);
  const address = new URLSearchParams({
    function: state.record.name,
    view: state.view,
    pass: currentVersion().stage.pass,
  });
  history.replaceState(null, "", `#${address}`);
  draw();
}

/**
 * Stays at the same pass, if the other function has it.
 * @param {FunctionRecord | undefined} record
 */
function openFunction(record, pass = currentVersion().stage.pass, view = state.view) {
  if (!record) return;
  const stage = Math.max(0, record.stages.findIndex(each => each.pass === pass));
  update({ ...freshChoices(record), stage, view });
}

function followAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const view = address.get("view") ?? "";
  openFunction(
    recorded.find(record => record.name === address.get("function")) ?? state.record,
    address.get("pass") ?? "",
    Object.keys(views()).includes(view) ? view : state.view);
}
