// What each pass changed. An instruction keeps its key from pass to pass, so two listings are
// matched by the longest run of keys that is in the same order in both.

/** @typedef {{row: Row, kind: "same" | "added" | "removed" | "moved"}} Change */
/**
 * @typedef {object} Version A function as one pass left it.
 * @property {Stage} stage
 * @property {Row[]} rows
 * @property {Change[]} changes
 * @property {Record<Change["kind"], number>} counts
 * @property {boolean} changesGraph
 * @property {boolean} changesLiveCode Not only instructions that nothing needs.
 */

/**
 * The indices of a longest increasing subsequence, by patience sorting. It skips negative numbers.
 * @param {number[]} numbers
 */
function longestIncreasing(numbers) {
  /** @type {number[]} */
  const tops = [];
  const previous = numbers.map((number, index) => {
    if (number < 0) return -1;
    let [low, high] = [0, tops.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (numbers[tops[middle]] < number) low = middle + 1;
      else high = middle;
    }
    tops[low] = index;
    return tops[low - 1] ?? -1;
  });
  const indices = [];
  for (let at = tops[tops.length - 1] ?? -1; at >= 0; at = previous[at]) indices.push(at);
  return indices.reverse();
}

/**
 * Sets two listings side by side: pairs of indices, with -1 where one side has no row.
 * @param {Row[]} left @param {Row[]} right
 */
function align(left, right) {
  const leftIndex = new Map(left.map((row, index) => [row.key, index]));
  const partners = right.map(row => leftIndex.get(row.key) ?? -1);
  const pairs = [];
  let [nextLeft, nextRight] = [0, 0];
  for (const anchor of [...longestIncreasing(partners), right.length]) {
    while (nextLeft < (partners[anchor] ?? left.length)) pairs.push([nextLeft++, -1]);
    while (nextRight < anchor) pairs.push([-1, nextRight++]);
    if (anchor < right.length) pairs.push([nextLeft++, nextRight++]);
  }
  return pairs;
}

/**
 * `%sum.1` becomes `%sum` once that name is free, which is no change.
 * @param {Row} a @param {Row} b
 */
function readsTheSame(a, b) {
  const byIds = (/** @type {Row} */ row) =>
    row.text.replace(VALUE_NAME, name => `%${valueId(row, name)}`);
  return a.text === b.text || byIds(a) === byIds(b);
}

/** @param {Row[]} before @param {Row[]} after */
function difference(before, after) {
  const [old, current] = [before, after].map(rows => new Map(rows.map(row => [row.key, row])));
  const survives = (/** @type {Row} */ row, /** @type {Map<number, Row>} */ others) => {
    const other = others.get(row.key);
    return other !== undefined && readsTheSame(row, other);
  };
  /** @type {Change[]} */
  const changes = [];
  for (const [left, right] of align(before, after)) {
    if (left >= 0 && !survives(before[left], current)) {
      changes.push({ row: before[left], kind: "removed" });
    }
    if (right < 0) continue;
    const kind = !survives(after[right], old) ? "added" : left < 0 ? "moved" : "same";
    changes.push({ row: after[right], kind });
  }
  return changes;
}

/** @param {Row[]} rows */
function shapeOfGraph(rows) {
  const blocks = rows.filter(row => row.block).sort((a, b) => a.key - b.key);
  return blocks.map(({ key, block }) =>
    `${key}>${[...block?.successors ?? []].sort()} ${block?.hasCopiedJump}`).join(" ");
}

/**
 * One version for each stage.
 * @param {FunctionRecord} record
 */
function compareStages(record) {
  /** @type {Version[]} */
  const history = [];
  for (const stage of record.stages) {
    const listed = stage.listing.map(index => record.rows[index]);
    const before = history[history.length - 1]?.rows ?? listed;
    const rows = listed.length > 0 ? listed : before;
    /** @type {Change[]} */
    const changes =
      rows === before ? rows.map(row => ({ row, kind: "same" })) : difference(before, rows);
    const counts = { same: 0, added: 0, removed: 0, moved: 0 };
    for (const change of changes) ++counts[change.kind];
    const changesGraph = rows !== before && shapeOfGraph(rows) !== shapeOfGraph(before);
    const changesLiveCode = changes.some(({ kind, row }) => kind !== "same" && !row.isDead);
    history.push({ stage, rows, changes, counts, changesGraph, changesLiveCode });
  }
  return history;
}

const historyOf = remembering(compareStages);

/** @param {Version} version */
function isEventful({ stage, changesLiveCode }) {
  return changesLiveCode || stage.remarks.length > 0 || stage.pass === "input";
}
