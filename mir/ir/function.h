// A function: its blocks, instructions, values and stack slots. edges.h edits its control flow, and
// builder.h is the comfortable way to add instructions.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "mir/ir/block.h"
#include "mir/ir/function_flags.h"
#include "mir/ir/signature.h"
#include "mir/target.h"

namespace minicc {

class Module;
class VariableStates;

enum class Form : uint8_t {
  Generic,    ///< Generic opcodes, in SSA form.
  Selected,   ///< The target's opcodes, in SSA form.
  Allocated,  ///< Every value is in a register or spill slot; there are no phis.
  Framed,     ///< Allocated, and slots have offsets; prologue and epilogues are in place.
};

enum class Inlining : uint8_t { Default, Hinted, Always, Never };

enum class SlotKind : uint8_t {
  Local,
  Spill,
  Incoming,  ///< Arguments on the stack; `offset` counts from the first.
  Outgoing,  ///< The arguments of calls, at the bottom of the frame.
};

/// What a stack protector needs to know of a slot, in rising order of danger.
enum class SlotContents : uint8_t {
  Scalars,
  Array,   ///< It is one, or has one inside.
  Buffer,  ///< The same, and that is an array of characters, long enough to take a string.
};

/// A variable of the source; see debug_info.h. Each inlined copy of a function has its own.
struct VariableInstance {
  Id<struct DebugVariableTag> id = {};
  /// Nothing, or a location in the inlined copy that the variable belongs to.
  Location inlinedIn = {};

  bool operator==(const VariableInstance&) const = default;
};

/// When a slot is in use: from `begin` up to `end`, on a clock that only orders scopes. Two slots
/// of one `depth` whose ranges are disjoint are never in use together. Each level of inlining has
/// depths of its own, since a callee may run in any of its caller's scopes.
struct SlotScope {
  /// Smaller slots gain too little from sharing their memory to be given a scope.
  static constexpr uint64_t kSmallestSlot = 32;

  uint32_t begin = 0;
  uint32_t end = 0;  ///< 0 if the slot is in use throughout the function.
  uint32_t depth = 0;

  explicit operator bool() const { return end != 0; }
};

struct Slot {
  uint64_t size = 0;
  uint32_t alignment = 1;
  SlotKind kind = SlotKind::Local;
  SlotContents contents = SlotContents::Scalars;
  /// From the stack pointer as the prologue leaves it, once the function is Framed. A slot that no
  /// operand names gets no room.
  int64_t offset = 0;
  std::string_view name = {};
  VariableInstance variable = {};  ///< What a debugger finds here, if anything.
  /// A function for an unwinder to call with the pointer that the slot holds. Only the unwinder
  /// reads that, so it is put there by a volatile store, which keeps the slot in the frame.
  SymbolId cleanup = {};
  SlotId outerCleanup = {};  ///< The cleanup that runs next. It has a lower id.
  SlotScope scope = {};
  SlotId nextMerged = {};  ///< For debuggers: the next of the slots that this one stands for.
};

/// What a call says beyond its operands.
struct CallSite {
  const Signature* signature = nullptr;  ///< Needed only in generic code.
  SlotId cleanup = {};                   ///< The first to run if the stack is unwound from here.
  bool isUntracked = false;              ///< The callee may be an Untracked function.
  bool returnsTwice = false;             ///< As `setjmp` does.
  /// The slots that a collector may read and write during the call. The module keeps the list.
  std::span<const SlotId> roots = {};
};

struct Frame {
  /// Set by selection. The frame pointer is then reserved.
  bool usesFramePointer = false;
  // Set when the frame is laid out.
  RegisterSet savedRegisters;  ///< Pushed by the prologue, apart from a frame pointer.
  uint64_t size = 0;           ///< What the prologue then subtracts from the stack pointer.
  uint32_t alignment = 16;
};

/// In `text`, `%N` and `%kN` stand for operand N of the instruction, definitions first.
struct InlineAsm {
  std::string text;
  /// One for each operand: "r", "x", "i", "m" (an Address), a letter that names a register, or the
  /// number of the definition whose register a use shares. "&" comes first in an early clobber.
  std::vector<std::string> constraints;
  RegisterSet clobbers;
};

/// A place in inlined code.
struct InlinedLocation {
  Location source;    ///< In the input, inside `callee`.
  Location callSite;  ///< May itself be inlined.
  SymbolId callee;
};

/// Where a modulo schedule puts an instruction: it starts `stage * II + cycle` into an iteration.
struct Placement {
  int16_t stage = -1;
  int16_t cycle = -1;
};

class Function {
 public:
  /// A function with no blocks. The first block added is the entry; nothing may jump to it.
  Function(Module& module, SymbolId symbol, const Signature& signature);
  ~Function();

  Module& module() const { return *module_; }
  const Target& target() const { return *target_; }
  std::string_view name() const;
  Arena& arena() { return arena_; }
  bool is(FunctionFlags any) const { return flags.has(any); }
  /// The instructions beyond SSE2 that it may use.
  Features features() const { return features_; }
  /// Only until instructions are selected.
  void setFeatures(Features features);

  SymbolId symbol;
  const Signature* signature;
  Location location;
  Form form = Form::Generic;
  Inlining inlining = Inlining::Default;
  FunctionFlags flags;
  bool hasTailCalls = false;  ///< Some call may be marked as one.
  Frame frame;
  IdVector<SlotId, Slot> slots;
  /// Every symbol that was made a block's label. It stays defined if its block is removed.
  std::vector<SymbolId> labels;
  std::vector<CallSite> callSites;
  /// The values and slots that hold references for a collector, until calls have got their roots.
  std::vector<Operand> references;
  std::vector<InlineAsm> inlineAsms;
  std::vector<InlinedLocation> inlinedLocations;
  // These three tables are as short as they can be, and usually empty.
  IdVector<ValueId, std::string_view> valueNames;
  IdVector<InstructionId, Placement> placements;
  /// The stage, or -1, of each instruction of an expanded schedule. Only comments depend on it.
  IdVector<InstructionId, int16_t> stages;
  /// Null unless a slot that held a variable for debuggers has been promoted.
  std::unique_ptr<VariableStates> variableStates;

  // Values.

  Operand newValue(Type type) { return Operand::ofValue(values_.add({nullptr, type}), type); }
  uint32_t valueCount() const { return values_.size(); }
  Type typeOf(ValueId value) const { return values_[value].type; }
  void setType(ValueId value, Type type) { values_[value].type = type; }
  /// In SSA form: the instruction that defines `value`, or null if there is none.
  Instruction* definition(ValueId value) const { return values_[value].definition; }
  /// The instruction that defines a Value operand; null for any other operand.
  Instruction* definition(const Operand& operand) const {
    return operand.isValue() ? definition(operand.value()) : nullptr;
  }
  /// Call this after changing the definitions of an instruction that is in a block.
  void noteDefinitions(Instruction& instruction) {
    for (const Operand& def : instruction.defs()) values_[def.value()].definition = &instruction;
  }

  // Blocks.

  /// Adds an empty block after `after`, or at the end.
  BlockId newBlock(BlockId after = {});
  /// Changes the order of emission: puts `block` after `after`.
  void moveBlock(BlockId block, BlockId after);
  /// Erases the instructions of a block that has no edges left, and takes it out of the order.
  void discardBlock(BlockId block);
  Block& block(BlockId id) const { return *blocks_[id]; }
  Block& blockOf(const Instruction& instruction) const { return block(instruction.block); }
  BlockId entry() const { return firstBlock_; }
  BlockId lastBlock() const { return lastBlock_; }
  /// The size of a side table: removed blocks keep their ids.
  uint32_t blockCount() const { return blocks_.size(); }
  /// Changes whenever a block or an edge does, so that analyses know when they are stale.
  uint32_t graphVersion() const { return graphVersion_; }
  void noteGraphChange() { ++graphVersion_; }

  /// The blocks in order of emission. A loop over them may remove any, and visits those that it
  /// adds after the current one.
  struct BlockRange {
    const Function* function;
    BlockId at;
    BlockId operator*() const { return at; }
    void operator++() {
      do at = function->block(at).next;
      while (at && function->block(at).isRemoved);
    }
    bool operator==(const BlockRange& other) const { return at == other.at; }
    BlockRange begin() const { return *this; }
    BlockRange end() const { return {function, {}}; }
  };
  BlockRange blocks() const { return {this, firstBlock_}; }

  // Instructions.

  /// A new instruction, in no block yet, whose operands are for the caller to fill in.
  Instruction& create(Opcode opcode, Type type, uint32_t defCount, uint32_t useCount);
  /// A copy, in no block yet, that defines the same values until the caller gives it new ones.
  Instruction& clone(const Instruction& original);
  /// Puts an instruction into `block` before `before`, or at the end if that is null.
  void insert(Instruction& instruction, BlockId block, Instruction* before);
  void append(Instruction& instruction, BlockId block) { insert(instruction, block, nullptr); }
  void insertBefore(Instruction& instruction, Instruction& before) {
    insert(instruction, before.block, &before);
  }
  void insertAfter(Instruction& instruction, Instruction& after) {
    insert(instruction, after.block, after.next);
  }
  /// Takes an instruction out of its block; it may be inserted again. Edges are not touched.
  void erase(Instruction& instruction);
  void moveBefore(Instruction& instruction, Instruction& before) {
    erase(instruction);
    insertBefore(instruction, before);
  }
  /// Gives an instruction another opcode and other uses. The rest stays.
  void rewrite(Instruction& instruction, Opcode opcode, std::initializer_list<Operand> uses);
  /// Changes the number of operands, and keeps those that fit. New ones are for the caller to fill.
  void resize(Instruction& instruction, uint32_t operandCount);
  /// The size of a side table: erased instructions keep their ids.
  uint32_t instructionCount() const { return instructionCount_; }
  /// The `parameters` instruction.
  Instruction& parameters() const { return *block(entry()).first; }

  /// Moves the blocks and instructions together in memory, in the order of emission, and frees what
  /// was erased. Ids stay good, but no reference does. Returns the number of instructions.
  uint32_t compact();

  // What instructions do.

  const OpcodeInfo& info(const Instruction& instruction) const {
    return opcodes_[size_t(instruction.opcode)];
  }
  bool has(const Instruction& instruction, Traits any) const { return info(instruction).is(any); }
  bool readsMemory(const Instruction& instruction) const;
  bool writesMemory(const Instruction& instruction) const;
  /// Whether it may raise a floating-point exception, on operands that are not signaling NaNs.
  bool mayRaise(const Instruction& instruction) const;
  /// Whether it must stay even if nothing uses its results.
  bool hasSideEffects(const Instruction& instruction) const;
  RegisterSet clobbers(const Instruction& instruction) const {
    return instruction.opcode == Opcode::InlineAsm ? inlineAsmOf(instruction).clobbers
                                                   : info(instruction).clobbers;
  }
  /// Registers that no value may be given.
  RegisterSet reservedRegisters() const {
    RegisterSet reserved = target_->stackPointer;
    return frame.usesFramePointer ? reserved | target_->framePointer : reserved;
  }

  /// Of a generic Call or VaArg.
  const Signature& signatureOf(const Instruction& call) const {
    return *callSites[call.detail].signature;
  }
  void setSignature(Instruction& call, const Signature& callSignature) {
    setSite(call, {&callSignature});
  }
  /// Of those, and of a selected call. Copies of an instruction share it.
  CallSite siteOf(const Instruction& call) const {
    return call.detail < callSites.size() ? callSites[call.detail] : CallSite();
  }
  bool marksReturnsTwice() const { return std::ranges::any_of(callSites, &CallSite::returnsTwice); }
  /// Whether only the required passes may run. The second return of a call follows an edge that
  /// the graph lacks, which can be allowed for only if it is known which calls those are.
  bool isLeftUnoptimized() const {
    return is(FunctionFlag::Unoptimized) ||
           (is(FunctionFlag::CallsReturnsTwice) && !marksReturnsTwice());
  }
  void setSite(Instruction& call, CallSite site) {
    call.detail = callSites.size();
    callSites.push_back(site);
  }
  const InlineAsm& inlineAsmOf(const Instruction& instruction) const {
    return inlineAsms[instruction.detail];
  }

  // Locations.

  Location addInlinedLocation(InlinedLocation inlined) {
    inlinedLocations.push_back(inlined);
    return Location(kFirstInlined + inlinedLocations.size() - 1);
  }
  /// Null for a location that is not in inlined code.
  const InlinedLocation* inlinedAt(Location at) const {
    return inlinedAt(withoutState(at), inlinedLocations);
  }
  /// The same for a location without a state, and a table that has outlived its function.
  static const InlinedLocation* inlinedAt(Location at, std::span<const InlinedLocation> table) {
    return at && at.index() >= kFirstInlined ? &table[at.index() - kFirstInlined] : nullptr;
  }
  /// An instruction's location as a place in the input, which the SourceManager understands.
  Location sourceOf(Location at) const {
    const InlinedLocation* inlined = inlinedAt(at);
    return inlined ? inlined->source : withoutState(at);
  }
  /// A location may also tell the values of variables; see variable_states.h.
  static constexpr uint32_t kFirstWithState = 3U << 30;
  static bool hasState(Location at) { return at && at.index() >= kFirstWithState; }
  Location withoutState(Location at) const;

 private:
  static constexpr uint32_t kFirstInlined = 1U << 31;
  struct ValueInfo {
    Instruction* definition;
    Type type;
  };

  void link(BlockId block, BlockId after);
  void unlink(BlockId block);

  Module* module_;
  const Target* target_;
  const OpcodeInfo* opcodes_;
  Features features_;
  Arena arena_;
  IdVector<ValueId, ValueInfo> values_;
  IdVector<BlockId, Block*> blocks_;
  BlockId firstBlock_;
  BlockId lastBlock_;
  uint32_t instructionCount_ = 0;
  uint32_t graphVersion_ = 0;
};

}  // namespace minicc
