// Alias analysis reads generic code, but loops are scheduled after selection. So each access in a
// loop of one block notes the object that its address is based on.
//
//     store %x, [%p]       =>      store %x, [%p] base restrict 1
//
// Linear in the size of the function.

#include <map>
#include <optional>

#include "passes/analysis/alias_analysis.h"
#include "passes/analysis/speculation.h"
#include "passes/pipeliner/counted_loop.h"
#include "passes/pipeliner/pipeliner.h"

namespace minicc {

namespace {

/// Only a loop that stores, and that the pipeliner may take, has dependences to disprove.
bool mayNeedBases(const Function& function, BlockId id) {
  if (!CountedLoop::isOwnSuccessor(function, id)) return false;
  bool writes = false;
  for (const Instruction& instruction : function.block(id).body()) {
    if (instruction.opcode == Opcode::Call) return false;
    writes |= function.writesMemory(instruction);
  }
  return writes;
}

}  // namespace

void annotateBases(Function& function, PassContext& context) {
  constexpr uint32_t kMostBases = (1 << 12) - 1;
  std::optional<AliasAnalysis> aliases;
  std::map<std::pair<Origin::Kind, uint32_t>, uint32_t> numbers;
  for (BlockId block : function.blocks()) {
    if (!mayNeedBases(function, block)) continue;
    if (!aliases) aliases.emplace(function, context);
    for (Instruction& instruction : function.block(block).body()) {
      if (!isLoadOrStore(instruction)) continue;
      Origin origin = aliases->originOf(*instruction.address());
      MemoryAccess access = instruction.access();
      access.baseKind = BaseKind::Unknown;
      access.base = 0;
      if (origin.kind >= Origin::Parameter && numbers.size() < kMostBases) {
        access.baseKind = origin.kind == Origin::Parameter  ? BaseKind::Parameter
                          : origin.kind == Origin::Restrict ? BaseKind::Restrict
                                                            : BaseKind::Object;
        access.base =
            numbers.try_emplace({origin.kind, origin.id}, numbers.size() + 1).first->second;
      }
      instruction.setAccess(access);
    }
  }
}

}  // namespace minicc
