#include "passes/pipeliner/expand/expander.h"

#include <algorithm>

#include "mir/ir/builder.h"
#include "mir/ir/edges.h"
#include "mir/support/text.h"

namespace minicc {

Expansion::Expansion(const CountedLoop& loop, const ModuloSchedule& schedule)
    : loop(loop),
      function(loop.function),
      stageCount(schedule.stageCount()),
      pattern(arrangeKernel(loop, schedule)),
      prolog(function.newBlock(function.block(loop.block).previous)),
      kernel(function.newBlock(prolog)),
      epilog(function.newBlock(kernel)) {
  function.block(prolog).name = "prolog";
  function.block(kernel).name = "kernel";
  function.block(epilog).name = "epilog";
  Builder(function, prolog, loop.location()).jump(kernel);
  for (uint32_t successor = 0; successor < 2; ++successor) {
    addEdge(function, kernel, successor == loop.backSuccessor ? kernel : epilog);
  }
}

Operand Expansion::inRegister(const Operand& operand) {
  if (operand.isValue()) return operand;
  for (const auto& [constant, value] : constants_) {
    if (constant == operand) return value;
  }
  Operand value = Builder(function, function.block(prolog).terminator()).copy(operand);
  constants_.emplace_back(operand, value);
  return value;
}

Instruction& Expansion::instantiate(const KernelInstruction& placed) {
  Instruction& copy = function.clone(*loop.body[placed.node]);
  std::ranges::copy(placed.uses, copy.uses().begin());
  function.stages.grow(function.instructionCount(), -1);
  function.stages[copy.id] = int16_t(placed.stage);
  return copy;
}

Instruction& Expansion::addKernelPhi(ValueId like) {
  Operand value = newValueLike(function, like);
  Instruction& phi = function.create(Opcode::Phi, value.type, 1, 2);
  phi.def() = value;
  phi.use(kFromProlog) = phi.use(kFromKernel) = Operand::undef(value.type);
  phi.location = loop.location();
  function.insert(phi, kernel, function.block(kernel).firstNonPhi());
  return phi;
}

void Expansion::append(Instruction& instruction, BlockId block) {
  function.insert(instruction, block, block == prolog ? function.block(prolog).last : nullptr);
}

void Expansion::discard() {
  for (BlockId block : {prolog, kernel, epilog}) removeBlock(function, block);
}

namespace {

/// An operand of the kernel in terms that do not depend on names or on how phis are arranged.
struct Meaning {
  Operand operand;
  int32_t producer = -1;  ///< Its position in the kernel.
  uint32_t result = 0;
  uint32_t age = 0;  ///< In turns of the kernel.

  bool operator==(const Meaning&) const = default;
};

Meaning meaningOf(const Expansion& expansion, const Operand& use) {
  Meaning meaning{use};
  if (!use.isValue()) return meaning;
  meaning.operand.id = 0;
  const Function& function = expansion.function;
  Operand source = use;
  for (uint32_t age = 0; age <= expansion.loop.values.size() + expansion.stageCount; ++age) {
    const Instruction* definition = function.definition(source);
    if (!definition || definition->block != expansion.kernel) {
      // The expanders have their own registers for a constant.
      if (!definition || definition->block != expansion.prolog) meaning.operand.id = source.id;
      return meaning;
    }
    if (definition->isPhi()) {
      source = definition->use(Expansion::kFromKernel);
      continue;
    }
    while (definition->def(meaning.result).id != source.id) ++meaning.result;
    for (; definition && !definition->isPhi(); definition = definition->previous)
      ++meaning.producer;
    meaning.age = age;
    return meaning;
  }
  return meaning;  // phis that only pass values round
}

}  // namespace

std::string findDifference(const Expansion& a, const Expansion& b) {
  const Instruction* x = a.function.block(a.kernel).firstNonPhi();
  const Instruction* y = b.function.block(b.kernel).firstNonPhi();
  for (uint32_t position = 0; x || y; ++position, x = x->next, y = y->next) {
    if (!x || !y || x->opcode != y->opcode || x->operandCount != y->operandCount) {
      return concat("instruction ", position);
    }
    for (uint32_t i = 0; i < x->useCount(); ++i) {
      if (meaningOf(a, x->use(i)) != meaningOf(b, y->use(i))) {
        return concat("operand ", i, " of instruction ", position);
      }
    }
  }
  return {};
}

}  // namespace minicc
