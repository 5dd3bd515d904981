// Writes MIR as the text that docs/mir.md describes, and that reader.h reads back.
#pragma once

#include <string>
#include <vector>

#include "mir/ir/module.h"

namespace minicc {

class SourceManager;

/// The number on the first line of the text.
constexpr int kMirVersion = 1;

struct PrintOptions {
  /// If set, functions and instructions are printed with their source locations.
  const SourceManager* locations = nullptr;
};

/// The text of a module up to its first function: the version, then its symbols and data. The
/// module must be complete.
std::string printModuleHeader(const Module& module);
/// Starts with an empty line. Reads the attributes of the function's symbol, so the module must be
/// complete. A function that breaks the verifier's rules can be printed too.
std::string printFunction(const Function& function, PrintOptions options = {});
/// The header, then `module.functions`.
std::string printModule(const Module& module, PrintOptions options = {});

/// Prints the parts of a function one at a time, for messages and for the explorer. Make a new one
/// after changing the function; that costs a walk over its names.
class FunctionPrinter {
 public:
  /// Where an operand is in the text of its instruction.
  struct Extent {
    uint32_t begin = 0;
    uint32_t end = 0;
  };

  explicit FunctionPrinter(const Function& function, PrintOptions options = {});

  /// "%sum" or "%7": a value's name if it has one, else its id.
  std::string value(ValueId value) const;
  /// "loop" or "b3"
  std::string block(BlockId block) const;
  /// "$buffer" or "$2"
  std::string slot(SlotId slot) const;
  /// One line, with no indentation or line ending. `extents` gets an entry for each operand.
  std::string instruction(const Instruction& instruction,
                          std::vector<Extent>* extents = nullptr) const;
  /// The line that starts a block.
  std::string blockHeader(BlockId block) const;
  /// The lines before the first block: the signature, the frame and the slots.
  std::string header() const;
  /// Whether header() names the parameters, so that their instruction needs no line of its own.
  bool headerNamesParameters() const;

 private:
  class Line;
  bool isReference(const Operand& place) const;

  std::string signature() const;
  std::string frame() const;

  const Function& function_;
  PrintOptions options_;
  std::vector<Operand> references_;  ///< Sorted.
  // Names made unique. An empty one stands for the id.
  IdVector<ValueId, std::string> valueNames_;
  IdVector<BlockId, std::string> blockNames_;
  IdVector<SlotId, std::string> slotNames_;
  IdVector<SlotId, uint8_t> isSlotUsed_;
  IdVector<BlockId, uint32_t> blockPositions_;
};

}  // namespace minicc
