#include "passes/edit/preheader.h"

#include <algorithm>
#include <vector>

#include "mir/ir/builder.h"
#include "mir/ir/edges.h"
#include "passes/edit/block_cloner.h"

namespace minicc {

namespace {

constexpr uint32_t kTallestNest = 8;

/// Leads `entries` through a new block, whose phis merge what they brought to the header's.
BlockId mergeEntries(Function& function, BlockId header, std::span<const Edge> entries) {
  const Block& target = function.block(header);
  BlockId preheader = function.newBlock(target.previous);
  Builder builder(function, preheader, target.first->location);
  for (const Instruction& phi : target.phis()) {
    builder.add(Opcode::Phi, phi.type, {function.newValue(phi.type)}, {});
  }
  builder.jump(header);
  for (Edge entry : entries) redirectToCopy(function, entry.block, entry.index, preheader);

  uint32_t index = function.block(preheader).successors[0].index;
  Instruction* headerPhi = target.first;
  for (Instruction& phi : function.block(preheader).phis()) {
    bool isTrivial = std::ranges::count(phi.uses(), phi.use(0)) == phi.useCount();
    headerPhi->use(index) = isTrivial ? phi.use(0) : phi.result();
    headerPhi = headerPhi->next;
    if (isTrivial) function.erase(phi);
  }
  return preheader;
}

}  // namespace

std::vector<BlockId> latchesOf(const Function& function, const LoopForest& forest,
                               const Loop& loop) {
  std::vector<BlockId> latches;
  for (Edge edge : function.block(loop.header).predecessors) {
    if (forest.contains(loop, edge.block)) latches.push_back(edge.block);
  }
  return latches;
}

BlockId makePreheader(Function& function, BlockId header, std::vector<BlockId> latches) {
  std::ranges::sort(latches);
  std::vector<Edge> entries;
  for (Edge edge : function.block(header).predecessors) {
    if (std::ranges::binary_search(latches, edge.block)) continue;
    const Instruction& terminator = function.block(edge.block).terminator();
    if (function.info(terminator).meaning == Opcode::IndirectJump) return {};
    entries.push_back(edge);
  }
  if (entries.size() > 1) return mergeEntries(function, header, entries);

  Edge entry = entries.front();
  if (function.block(entry.block).terminator().opcode == Opcode::Jump) return entry.block;
  BlockId preheader = splitEdge(function, entry.block, entry.index);
  function.moveBlock(preheader, function.block(header).previous);
  return preheader;
}

std::vector<LoopView> prepareLoops(Function& function, PassContext& context) {
  if (!context.analyses.depthFirstOrder().hasCycles()) return {};
  const LoopForest& forest = context.analyses.loops();
  IdVector<BlockId, BlockId> preheaders(function.blockCount());
  std::vector<uint32_t> heights(forest.size());
  for (const Loop& loop : forest.all()) {
    uint32_t height = heights[loop.id.index()];
    if (loop.parent)
      heights[loop.parent.index()] = std::max(heights[loop.parent.index()], height + 1);
    if (height < kTallestNest)
      preheaders[loop.header] =
          makePreheader(function, loop.header, latchesOf(function, forest, loop));
  }

  std::vector<LoopView> views;
  for (const Loop& loop : context.analyses.loops().all()) {
    if (preheaders[loop.header]) views.emplace_back(function, forest, loop);
  }
  return views;
}

}  // namespace minicc
