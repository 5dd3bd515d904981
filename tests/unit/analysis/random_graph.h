// Random control-flow graphs, and slow, obvious answers about them.
#pragma once

#include <random>
#include <vector>

#include "mir/ir/builder.h"
#include "mir/ir/module.h"
#include "target-x86/target.h"

namespace minicc {

/// A function `f(i64)` that has only its entry block, still open.
struct Fixture {
  static constexpr Parameter kParameters[] = {{Type::I64}};
  static constexpr Signature kSignature{kParameters};

  Module module{x86::target()};
  Function function{module, module.intern("f", SymbolKind::Function), kSignature};
  Builder builder = Builder::startFunction(function);
  Operand parameter = function.parameters().result();
};

/// Some blocks are unreachable, some edges repeated, and many graphs irreducible.
struct RandomGraph : Fixture {
  explicit RandomGraph(unsigned seed) {
    std::mt19937 random(seed);
    blocks.push_back(function.entry());
    for (unsigned count = 1 + random() % 14; count > 0; --count)
      blocks.push_back(function.newBlock());
    auto anyButEntry = [&] { return blocks[1 + random() % (blocks.size() - 1)]; };
    for (BlockId block : blocks) {
      builder.moveToEnd(block);
      BlockId next = function.block(block).next;
      BlockId first = next && random() % 3 ? next : anyButEntry();
      switch (random() % 8) {
        case 0: builder.returnValues({}); break;
        case 1:
        case 2:
        case 3: builder.jump(first); break;
        default: builder.branch(Condition::SLt, parameter, parameter, first, anyButEntry());
      }
    }
  }

  /// Whether there is a path, perhaps empty, that does not touch `avoided`.
  bool reaches(BlockId from, BlockId to, BlockId avoided = {}) const {
    IdVector<BlockId, uint8_t> isSeen(function.blockCount());
    for (std::vector<BlockId> pending{from}; !pending.empty();) {
      BlockId block = pending.back();
      pending.pop_back();
      if (block == avoided || std::exchange(isSeen[block], true)) continue;
      for (Edge edge : function.block(block).successors) pending.push_back(edge.block);
    }
    return isSeen[to];
  }

  bool isReachable(BlockId block) const { return reaches(function.entry(), block); }
  bool dominates(BlockId dominator, BlockId block) const {
    return isReachable(block) && !reaches(function.entry(), block, dominator);
  }

  std::vector<BlockId> blocks;
};

}  // namespace minicc
