// Alias analysis reads generic code, but loops are scheduled after selection. So each access in a
// loop of one block notes the object that its address is based on.
//
//     store %x, [%p]       =>      store %x, [%p] base restrict 1
//
// Linear in the size of the function.

#include <map>

#include "passes/analysis/alias_analysis.h"
#include "passes/analysis/speculation.h"
#include "passes/pipeliner/pipeliner.h"

namespace minicc {

void annotateBases(Function& function, PassContext& context) {
  const LoopForest& loops = context.analyses.loops();
  if (loops.empty()) return;
  constexpr uint32_t kMostBases = (1 << 12) - 1;
  AliasAnalysis aliases(function, context);
  std::map<std::pair<Origin::Kind, uint32_t>, uint32_t> numbers;
  for (const Loop& loop : loops.all()) {
    if (loop.blocks.size() != 1) continue;
    for (Instruction& instruction : function.block(loop.header).body()) {
      if (!isLoadOrStore(instruction)) continue;
      Origin origin = aliases.originOf(*instruction.address());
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
