// Which values stand for each variable of the source, in any pass. A value does if it is named
// after the variable, is stored in or loaded from its slot, or is a pass's copy of one that does.

const SLOT_ACCESS = /^ *(?:(%[\w.]+) = load \w+|store \w+ (%[\w.]+),) \[\$([\w.]+)\]/;
const DEFINITION = /^ *(%[\w.]+)(?::\w+)? = (\S+)/;

/**
 * For each value, those that the same operation at the same place in the source defines.
 * @param {Row[]} rows
 */
function findCopies(rows) {
  const definitions = rows.flatMap(row => {
    const [, name, opcode] = row.text.match(DEFINITION) ?? [];
    const isTraceable = name && opcode !== "phi" && row.place >= 0;
    return isTraceable ? { id: valueId(row, name), origin: `${row.place} ${opcode}` } : [];
  });
  const byOrigin = groupBy(definitions, definition => definition.origin);
  const byValue = groupBy(definitions, definition => definition.id);
  return (/** @type {number} */ id) => [...new Set(byValue.get(id)?.map(each => each.origin))]
    .flatMap(origin => byOrigin.get(origin) ?? []).map(each => each.id);
}

/** @param {FunctionRecord} record */
function findVariables({ rows }) {
  const mentions = rows.flatMap(row => {
    const [, loaded, stored, slot] = row.text.match(SLOT_ACCESS) ?? [];
    const named = Object.entries(row.names ?? {})
      .map(([name, id]) => ({ name: name.slice(1), id }));
    return slot ? [...named, { name: slot, id: valueId(row, loaded ?? stored) }] : named;
  });
  const copiesOf = findCopies(rows);
  const groups = groupBy(mentions, ({ name }) => name.replace(/\.\d+$/, ""));
  return new Map([...groups].map(([name, group]) => {
    const ids = [...new Set(group.map(mention => mention.id))];
    return [name, [...new Set([...ids, ...ids.flatMap(copiesOf)])]];
  }));
}

const variablesOf = remembering(findVariables);
