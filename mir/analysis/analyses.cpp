#include "mir/analysis/analyses.h"

namespace minicc {

const DepthFirstOrder& Analyses::depthFirstOrder() {
  if (needsUpdate(order_)) order_.result.compute(*function_);
  return order_.result;
}

const Dominators& Analyses::dominators() {
  if (needsUpdate(dominators_)) dominators_.result.compute(*function_, depthFirstOrder());
  return dominators_.result;
}

const LoopForest& Analyses::loops() {
  if (!needsUpdate(loops_)) return loops_.result;
  // Most graphs are reducible, and then every cycle is a natural loop: no dominators are needed.
  LoopForest& forest = loops_.result;
  forest.findCycles(*function_, depthFirstOrder());
  if (forest.isIrreducible()) forest.findNaturalLoops(*function_, depthFirstOrder(), dominators());
  return forest;
}

const Frequencies& Analyses::frequencies() {
  if (!needsUpdate(frequencies_)) return frequencies_.result;
  if (loops().isIrreducible()) {
    LoopForest cycles;
    cycles.findCycles(*function_, depthFirstOrder());
    frequencies_.result.compute(*function_, cycles);
  } else {
    frequencies_.result.compute(*function_, loops());
  }
  return frequencies_.result;
}

}  // namespace minicc
