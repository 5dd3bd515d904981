// What the reader has chosen. All but the selection is in the address too, so that a link, a reload
// or Back comes to the same picture.

/** @type {PageRecord} */
const page = JSON.parse(byId("record").textContent ?? "");
const recorded = page.functions.filter(record => record.stages.length > 0);

/**
 * @typedef {object} View
 * @property {string} title
 * @property {string} hint For the status line, while nothing is selected.
 * @property {() => Child[]} draw
 * @property {Record<string, () => void>} keys
 * @property {boolean} [followsSelection] What is selected decides what is drawn.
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
  /** The one that Code shows on a narrow screen. */
  pane: "mir",
  filter: "",
  theme: "",
  /** The size of text, in pixels. */
  size: "",
  /** What was wrong with the address. */
  notice: "",
};
const FIRST_CHOICES = { ...state };
/** The choices that go into the address as they are. */
const WORDS = /** @type {const} */ (["allocator", "rival", "pane", "filter", "theme", "size"]);

function currentVersion() {
  return historyOf(state.record)[state.stage];
}

/**
 * Several files may each have a function of one name.
 * @param {string | null} name
 */
function functionsNamed(name) {
  return recorded.filter(record => record.name === name);
}

/** The part of the address that Back returns to. */
function placeInAddress() {
  const { record, view, loop } = state;
  const copy = functionsNamed(record.name).indexOf(record);
  return {
    function: record.name,
    ...copy > 0 && { copy: `${copy + 1}` },
    view,
    pass: currentVersion().stage.pass,
    ...record.loops.length > 1 && { loop: `${loop + 1}` },
  };
}

function addressOfState() {
  const { showsDifference, showsInstructions } = state;
  return `#${new URLSearchParams({
    ...placeInAddress(),
    ...Object.fromEntries(WORDS.filter(name => state[name] !== FIRST_CHOICES[name])
      .map(name => [name, state[name]])),
    ...!showsDifference && { diff: "false" },
    ...showsInstructions !== undefined && { code: `${showsInstructions}` },
  })}`;
}

/** @param {Partial<typeof state>} changes */
function update(changes) {
  const before = JSON.stringify(placeInAddress());
  Object.assign(state, { notice: "" }, changes);
  const hasMoved = JSON.stringify(placeInAddress()) !== before;
  history[hasMoved ? "pushState" : "replaceState"](null, "", addressOfState());
  draw();
}

/** @param {FunctionRecord} record @param {string | null} pass */
function stageNamed(record, pass) {
  return record.stages.findIndex(stage => stage.pass === pass);
}

/**
 * Stays at the same pass, if the other function has it.
 * @param {FunctionRecord | undefined} record
 */
function openFunction(record, pass = currentVersion().stage.pass, view = state.view) {
  if (!record) return;
  update({ ...freshChoices(record), stage: Math.max(0, stageNamed(record, pass)), view });
}

/** @param {string} name */
function explainAbsence(name) {
  return page.functions.some(record => record.name === name && record.stages.length === 0)
    ? `This page has no room for ${name}. Run minicc again with --function=${name}.`
    : `This page has no function named ${name}.`;
}

function followAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const [name, view, pass, loop, code] =
    ["function", "view", "pass", "loop", "code"].map(key => address.get(key));
  const named = functionsNamed(name)[Number(address.get("copy") ?? 1) - 1];
  const record = named ?? FIRST_CHOICES.record;
  const hasView = view !== null && Object.keys(views()).includes(view);
  const hasLoop = record.loops[Number(loop) - 1] !== undefined;
  const isLost = name !== null && !named;
  const notices = [
    pass !== null && stageNamed(record, pass) < 0 && `No pass named ${pass} ran on ${record.name}.`,
    view !== null && !hasView && `There is no view named ${view}.`,
    loop !== null && !hasLoop && `${record.name} has no loop ${loop}.`,
  ];
  Object.assign(state, {
    ...freshChoices(record),
    ...record === state.record && { selection: state.selection },
    ...Object.fromEntries(WORDS.map(word => [word, address.get(word) ?? FIRST_CHOICES[word]])),
    ...hasLoop && { loop: Number(loop) - 1 },
    stage: Math.max(0, stageNamed(record, pass)),
    view: isLost ? "functions" : hasView ? view : FIRST_CHOICES.view,
    showsDifference: address.get("diff") !== "false",
    showsInstructions: code === null ? undefined : code === "true",
    notice: isLost ? explainAbsence(name) : notices.filter(Boolean).join(" "),
  });
  draw();
}
