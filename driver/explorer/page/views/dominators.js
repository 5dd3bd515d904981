// The dominator tree after a pass, with each block's dominance frontier.

/**
 * For each block, those where its dominance ends, by the walk of Cooper, Harvey and Kennedy.
 * @param {Graph} graph
 */
function dominanceFrontiers(graph) {
  /** @type {Map<number, Set<string>>} */
  const frontiers = new Map([...graph.keys()].map(key => [key, new Set()]));
  for (const { name, predecessors, dominator } of graph.values()) {
    for (let at of predecessors) {
      for (; at >= 0 && at !== dominator; at = graph.get(at)?.dominator ?? -1) {
        frontiers.get(at)?.add(name);
      }
    }
  }
  return frontiers;
}

/** @param {Graph} graph @returns {PlainGraph} */
function dominatorTree(graph) {
  const frontiers = dominanceFrontiers(graph);
  const blocks = [...graph.values()];
  return {
    nodes: blocks.map(({ key, name }) => {
      const frontier = [...frontiers.get(key) ?? []].join(", ");
      return { id: `${key}`, lines: frontier ? [name, `frontier: ${frontier}`] : [name] };
    }),
    edges: blocks.filter(block => block.dominator >= 0)
      .map(block => ({ from: `${block.dominator}`, to: `${block.key}` })),
  };
}

function drawDominators() {
  const version = currentVersion();
  const graph = graphOf(version, false);
  const tree = dominatorTree(graph);
  // Of a large tree: the blocks around the centre, and the nearest of those that dominate them.
  const shown = new Set(neighbourhood(graph, [centreOf(graph, graph)]).keys());
  for (const key of shown) {
    if (shown.size < MAX_BLOCKS_DRAWN) shown.add(graph.get(key)?.dominator ?? -1);
  }
  const boxes = tree.nodes.filter(({ id }) => shown.has(Number(id))).map(({ id, lines }) => ({
    id,
    columns: Math.min(widest(lines.map(text => ({ text }))), MAX_COLUMNS_IN_BOX),
    rows: lines.length,
    content: div("box", blockHeading(/** @type {Block} */ (graph.get(Number(id))), lines[0]),
      lines.slice(1).map(line => div("row comment", line))),
  }));
  const arrows = tree.edges.filter(({ from, to }) => shown.has(+from) && shown.has(+to))
    .map(edge => ({ ...edge, label: "", className: "" }));
  return pane("dominators",
    [...stageHeading("Dominators", version), saveButtons("dominators", () => tree)],
    partNote(boxes.length, graph.size), drawDiagram(boxes, [], arrows));
}

/** @returns {View} */
function dominatorsView() {
  const changesGraph = (/** @type {Version} */ version) => version.changesGraph;
  return {
    title: "Dominators",
    hint: "Every path from the entry to a block goes through those above it. A definition in a " +
          "block may need phis in its frontier.",
    keys: { ...timelineKeys(changesGraph), ...FOLLOWING_KEYS },
    draw: () => [drawTimeline(changesGraph), drawDominators()],
  };
}
