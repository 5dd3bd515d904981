// The list of passes beside the code and the graph, and the keys that step through it.

/** @param {number} stage */
function goToStage(stage) {
  if (stage >= 0 && stage < state.record.stages.length) update({ stage, centre: undefined });
}

/** @param {1 | -1} step @param {(version: Version) => boolean} isWorthStopping */
function stepStage(step, isWorthStopping) {
  const history = historyOf(state.record);
  let stage = state.stage + step;
  while (history[stage] && stage > 0 && !isWorthStopping(history[stage])) stage += step;
  goToStage(stage);
}

/** @param {(version: Version) => boolean} isWorthStopping */
function timelineKeys(isWorthStopping) {
  return {
    "ArrowRight": () => stepStage(1, isWorthStopping),
    "ArrowLeft": () => stepStage(-1, isWorthStopping),
    "Shift+ArrowRight": () => goToStage(state.stage + 1),
    "Shift+ArrowLeft": () => goToStage(state.stage - 1),
    "Home": () => goToStage(0),
    "End": () => goToStage(state.record.stages.length - 1),
    "d": () => update({ showsDifference: !state.showsDifference }),
  };
}

/** @param {Version} version */
function summarize({ counts, stage, changes, changesLiveCode }) {
  return span("counts",
    !changesLiveCode && counts.same < changes.length && span("dead", "dead code"),
    counts.added > 0 && span("added", `+${counts.added}`),
    counts.removed > 0 && span("removed", `−${counts.removed}`),
    counts.moved > 0 && span("moved", `↕${counts.moved}`),
    stage.remarks.length > 0 && span("remarked", `◆${stage.remarks.length}`));
}

/** @param {(version: Version) => boolean} isWorthStopping */
function drawTimeline(isWorthStopping) {
  const entries = historyOf(state.record).map((version, stage) => html("button", {
    "class": stage === 0 || isWorthStopping(version) ? "entry" : "entry quiet",
    "aria-current": stage === state.stage,
    "data-pass": version.stage.pass,
    "title": version.stage.purpose,
    "click": () => goToStage(stage),
  }, span("name", version.stage.pass), summarize(version)));
  return pane("passes", ["Passes", html("kbd", {}, "←"), html("kbd", {}, "→")], entries);
}

/** @param {string} what @param {Version} version */
function stageHeading(what, { stage }) {
  const title = stage.pass === "input" ? `${what} as input` : `${what} after ${stage.pass}`;
  return [title, html("span", { class: "aside", title: stage.purpose }, stage.purpose)];
}
