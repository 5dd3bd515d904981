// Collects the faults that the verifier's checks find, and puts operands into words for them.
#pragma once

#include <memory>

#include "mir/support/text.h"
#include "mir/text/printer.h"
#include "mir/verifier/verifier.h"

namespace minicc::verifier {

/// Where a fault is.
struct Site {
  Site() = default;
  Site(BlockId block) : block(block) {}
  Site(const Instruction& instruction, const Operand* operand = nullptr,
       const Instruction* culprit = nullptr)
      : block(instruction.block), instruction(&instruction), operand(operand), culprit(culprit) {}

  BlockId block;
  const Instruction* instruction = nullptr;
  const Operand* operand = nullptr;
  const Instruction* culprit = nullptr;
};

class Report {
 public:
  explicit Report(const Function& function) : function(function) {}

  /// The parts are words, numbers, types, registers, ids and operands. Naming things is slow, so it
  /// waits until there is a fault.
  template <class... Parts>
  [[gnu::cold, gnu::noinline]] void add(std::string_view rule, Site site, const Parts&... parts) {
    faults.push_back({rule, concat(inWords(parts)...), site.block, site.instruction, site.operand,
                      site.culprit});
  }

  const Function& function;
  std::vector<Fault> faults;

 private:
  template <class Part>
  static const Part& inWords(const Part& part) {
    return part;  // NOLINT(bugprone-return-const-ref-from-parameter): used within the expression
  }
  static std::string_view inWords(Type type) { return nameOf(type); }
  static std::string inWords(TypeSet types);
  std::string_view inWords(Register reg) const;
  std::string inWords(ValueId value) { return printer().value(value); }
  std::string inWords(BlockId block) { return printer().block(block); }
  std::string inWords(SlotId slot) { return printer().slot(slot); }
  std::string inWords(SymbolId symbol) const;
  std::string inWords(const Operand& operand);
  const FunctionPrinter& printer();

  std::unique_ptr<FunctionPrinter> printer_;
};

/// "a, b or c"
std::string alternatives(std::span<const std::string_view> words);

}  // namespace minicc::verifier
