// Every function of the compilation, with the command for those that the page has no room for.

/** @param {FunctionRecord} record */
function drawFunctionEntry(record) {
  const { name, position, size, stages, loops, allocations } = record;
  if (stages.length === 0) {
    return tableRow("td", [span("code", name), position, size, "", "",
                           span("aside code", `not in this page: --function=${name}`)]);
  }
  const open = () => openFunction(record, "input", "code");
  const pipelined = loops.filter(loop => loop.wasPipelined).length;
  return tableRow("td", [
    html("button", { class: "link code", click: open }, name),
    position,
    size,
    loops.length > 0 && `${pipelined} of ${loops.length}`,
    allocations.find(each => each.isChosen)?.costs[0].count ?? "",
    record.whyNoAssembly && span("aside", "not emitted"),
  ]);
}

function drawFunctions() {
  const rows = page.functions.map(drawFunctionEntry);
  const count = html("span", { role: "status" });
  const applyFilter = () => {
    const wanted = state.filter.trim().toLowerCase();
    rows.forEach((row, index) => {
      row.hidden = !page.functions[index].name.toLowerCase().includes(wanted);
    });
    const shown = rows.filter(row => !row.hidden).length;
    count.replaceChildren(`${wanted ? `${shown} of ` : ""}${counted(rows.length, "function")}`);
  };
  const filter = /** @type {HTMLInputElement} */ (html("input", {
    "type": "search",
    "placeholder": "Filter by name",
    "aria-label": "Filter by name",
    "value": state.filter,
    "input": () => {  // Drawing anew would disturb the typing.
      state.filter = filter.value;
      history.replaceState(null, "", addressOfState());
      applyFilter();
    },
  }));
  const form = html("form", {}, filter);
  form.addEventListener("submit", event => {
    event.preventDefault();
    all("#functions tr:not([hidden]) button")[0]?.click();
  });
  applyFilter();
  const heading = ["Function", "Defined at", "Instructions", "Loops pipelined", "Spills", ""];
  return [pane("functions", [count, form],
    recorded.length < rows.length && html("p", {},
      `This page has room for ${recorded.length} of them. For another, run minicc again with `,
      html("code", {}, "--function=NAME"), "."),
    html("table", {}, tableRow("th", heading), rows))];
}

/** @returns {View} */
function functionsView() {
  return {
    title: "Functions",
    hint: "Click a name to open it. / goes to the filter, where Enter opens the first match.",
    keys: {},
    draw: drawFunctions,
  };
}
