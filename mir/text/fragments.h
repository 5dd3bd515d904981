// Reads pieces of MIR text into a module that is being built in another way. The public library
// takes opcodes and attributes like this, so whatever the text can say, the library can.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "mir/ir/builder.h"
#include "mir/ir/module.h"

namespace minicc {

class SourceManager;
namespace syntax {
class ModuleReader;
}

/// Each function throws a CompileError at a mistake. `$0`, `$1`... stand for the `slots`.
class FragmentReader {
 public:
  FragmentReader(Module& module, SourceManager& sources);
  ~FragmentReader();

  /// Whole lines of a file: functions, data, aliases and so on.
  void readItems(std::string_view text);
  Parameter readParameter(std::string_view text);
  /// `text` is an instruction without its results, operands and successors. A result's type may be
  /// missing if the opcode implies it. Neither edges nor a signature are added.
  Instruction& readInstruction(std::string_view text, Builder& builder,
                               std::span<const Operand> uses, std::span<const Type> results);

  void readAttributes(std::string_view text, Symbol& symbol);
  void readAttributes(std::string_view text, Function& function);
  void readAttributes(std::string_view text, Function& function, BlockId block);
  void readAttributes(std::string_view text, Function& function, SlotId slot,
                      std::span<const SlotId> slots);
  void readAttributes(std::string_view text, Function& function, Instruction& instruction,
                      std::span<const SlotId> slots);

 private:
  syntax::ModuleReader& start(std::string_view text);
  void finish();

  std::unique_ptr<syntax::ModuleReader> reader_;
};

/// Throws a CompileError if the attributes of a symbol do not go together.
void checkSymbols(const Module& module);

}  // namespace minicc
