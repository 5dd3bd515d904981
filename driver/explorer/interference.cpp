// In SSA form, two values are live at once exactly if one is live at the other's definition. So a
// walk up each block, from what is live out of it, finds every edge once.

#include "driver/explorer/interference.h"

#include <set>

#include "mir/analysis/liveness.h"
#include "mir/text/printer.h"

namespace minicc {

namespace {

/// The edges can grow as the square of the function, and these already take a megabyte.
constexpr size_t kMostEdges = 100'000;

}  // namespace

record::Interference findInterference(const Function& function) {
  record::Interference graph;
  FunctionPrinter printer(function);
  Liveness liveness(function);
  auto classOfValue = [&](ValueId value) { return unsigned(classOf(function.typeOf(value))); };
  auto isRead = [](const Operand& use) { return use.isValue() && !use.is(OperandFlag::Undef); };
  for (BlockId block : function.blocks()) {
    std::set<ValueId> live(liveness.liveOut(block).begin(), liveness.liveOut(block).end());
    for (const Instruction& instruction : function.block(block).reversed()) {
      for (const Operand& def : instruction.defs()) live.insert(def.value());
      for (const Operand& def : instruction.defs()) {
        live.erase(def.value());
        graph.values.push_back({def.id, printer.value(def.value()), classOfValue(def.value())});
        for (ValueId other : live) {
          if (classOfValue(other) == classOfValue(def.value()))
            graph.edges.push_back({def.id, other.index()});
        }
      }
      if (graph.edges.size() > kMostEdges) return {.isTooLarge = true};
      bool isMove = instruction.isPhi() || instruction.opcode == Opcode::Copy;
      for (const Operand& use : instruction.uses()) {
        if (!isRead(use)) continue;
        if (!instruction.isPhi()) live.insert(use.value());
        if (isMove || use.is(OperandFlag::Tied))
          graph.affinities.push_back({instruction.def().id, use.id});
      }
    }
  }
  return graph;
}

}  // namespace minicc
