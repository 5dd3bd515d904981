#include "passes/edit/returns.h"

#include <vector>

#include "mir/ir/builder.h"

namespace minicc {

void joinReturns(Function& function, std::span<const BlockId> blocks) {
  const Instruction& model = function.block(blocks.back()).terminator();
  BlockId join = function.newBlock(blocks.back());
  Builder builder(function, join, function.withoutState(model.location));
  std::vector<Operand> results;
  for (const Operand& result : model.uses()) {
    results.push_back(function.newValue(result.type));
    builder.add(Opcode::Phi, result.type, {results.back()}, {});
  }
  builder.returnValues(results);
  for (BlockId block : blocks) {
    Instruction& exit = function.block(block).terminator();
    function.erase(exit);
    Builder(function, block, exit.location).jump(join);
    const Operand* result = exit.uses().data();
    for (Instruction& phi : function.block(join).phis()) phi.uses().back() = *result++;
  }
}

}  // namespace minicc
