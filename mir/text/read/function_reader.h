// Reads one function. Blocks and values may be named before they are defined, so edges, phis and
// the types of such values are settled at the closing brace.
#pragma once

#include <memory>
#include <optional>

#include "mir/text/read/module_reader.h"

namespace minicc {
class FragmentReader;
}

namespace minicc::syntax {

class FunctionReader {
 public:
  explicit FunctionReader(ModuleReader& reader) : reader_(reader), scanner_(reader.scanner) {}

  /// Starts after the word `function`.
  std::unique_ptr<Function> read();

 private:
  friend FragmentReader;
  /// What a fragment of an instruction leaves out.
  struct Given {
    std::span<const Operand> uses;
    std::span<const Type> results;
    Location location;
  };
  /// `done`, or `done#1` for the second edge between two blocks.
  struct EdgeName {
    const Token* block = nullptr;
    uint32_t rank = 0;
  };
  /// An operand whose type may not be known yet.
  struct ParsedOperand {
    Operand operand;
    Number number = {};           ///< Of an Immediate, Case or Literal.
    EdgeName edge = {};           ///< Of a Case, or of a phi's operand.
    const Token* name = nullptr;  ///< Of a Value.
    bool isReference = false;
  };
  struct PendingTerminator {
    Instruction* instruction;
    std::vector<EdgeName> successors;  ///< A Case operand holds an index into this.
  };
  struct PendingPhi {
    Instruction* instruction;
    std::vector<ParsedOperand> operands;
  };
  struct PendingCall {
    Instruction* instruction;
    std::vector<Parameter> parameters;
    std::vector<Parameter> results;
    bool isVariadic;
    bool isError;
    std::string diagnostic;
  };

  // fragments.cpp
  FunctionReader(ModuleReader& reader, Function& function, std::span<const SlotId> slots = {});
  void takeGivenOperands(const OpcodeInfo& info, const Token& opcode);

  // function.cpp
  void readSignature();
  void readAttributes();
  void readFeatures();
  void readLine();
  void readFrame();
  void readSlot();
  void readSlotAttributes(Slot& slot, SlotId id);
  SlotId readSlotUse();
  SlotId readCleanupUse();
  std::span<const SlotId> readRoots();
  SymbolId readLabel();
  void readBlockAttributes(Block& block);
  void checkBlockIsFilled() const;
  void startBlock(const Token* name);
  Location readLocation();
  ValueId valueNamed(const Token& name);
  void noteType(const Operand& def);
  BlockId blockNamed(const Token& name) const;
  void addParameters();
  void addEdges(const PendingTerminator& terminator);
  void fillPhi(const PendingPhi& phi);
  void settleTypes();

  // instruction.cpp
  void readInstruction();
  const OpcodeInfo& readOpcode();
  const OpcodeInfo* readOldSpelling(std::string_view name);
  Condition readCondition();
  Type readType(const OpcodeInfo& info);
  void readUses(const OpcodeInfo& info);
  void readPhiOperands();
  void readCall(Opcode opcode);
  void readInlineAsm();
  void readClobbers();
  bool seesOperand() const;
  EdgeName readEdgeName();
  ParsedOperand readOperand(bool isCallee = false);
  ParsedOperand readBareOperand(bool isCallee = false);
  void readAddress();
  Type knownType(const ParsedOperand& parsed) const;
  void blameUntypedUse() const;
  Type inferType(const Instruction& instruction, const Token& opcode) const;
  void fillDefs(Instruction& instruction, const Token& start);
  void fillUses(Instruction& instruction);
  Operand settle(const ParsedOperand& parsed, const Instruction& instruction, bool isDef,
                 uint32_t index) const;
  void readInstructionAttributes(Instruction& instruction, MemoryAccess access, CallSite site);
  bool acceptAccessAttribute(MemoryAccess& access);

  ModuleReader& reader_;
  Scanner& scanner_;
  Function* function_ = nullptr;
  std::optional<Given> given_;
  BlockId block_;
  const Token* blockName_ = nullptr;
  std::vector<Operand> parameters_;
  std::unordered_map<std::string_view, ValueId> values_;
  std::unordered_map<std::string_view, BlockId> blocks_;
  std::unordered_map<std::string_view, SlotId> slots_;
  std::vector<PendingTerminator> terminators_;
  std::vector<PendingPhi> phis_;
  std::vector<PendingCall> calls_;

  // The parts of the current instruction.
  std::vector<ParsedOperand> defs_;
  std::vector<ParsedOperand> uses_;
  std::vector<EdgeName> successors_;
};

}  // namespace minicc::syntax
