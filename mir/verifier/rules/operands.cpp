// Each instruction against its row of the opcode table, and its registers against each other. This
// runs over all code before emission, so the path of a good operand is kept short.

#include "mir/text/syntax.h"

#include <algorithm>
#include "mir/verifier/checks.h"

namespace minicc::verifier {

namespace {

using enum OperandFlag;

constexpr std::string_view kFormNames[] = {"generic", "selected", "allocated", "allocated"};

/// With the slot's own place in the largest frame, an offset still fits in 32 bits.
constexpr int64_t kFarthestFromSlot = 1 << 25;

// The rules of operands that a Variadic row does not cover.
constexpr Flags<Accept> kAnyPlain{Accept::Value, Accept::Immediate, Accept::Symbol, Accept::Slot,
                                  Accept::Undef};
constexpr OperandRule kPhiValue{Accept::Value};
constexpr OperandRule kPhiOperand{kAnyPlain};
constexpr OperandRule kResult{Accept::Value, kRegisterTypes};
constexpr OperandRule kArgument{kAnyPlain, kRegisterTypes};
constexpr OperandRule kInConvention{Accept::Value, kRegisterTypes, Fixed};
constexpr OperandRule kRenamed{{Accept::Value, Accept::SpilledValue, Accept::Undef},
                               kRegisterTypes};
constexpr OperandRule kAsmOperand{kAnyPlain | Accept::Address, kRegisterTypes};

std::string describe(Flags<Accept> accepts) {
  constexpr std::string_view kWords[] = {"a value",    "a 32-bit integer", "a number",
                                         "a symbol",   "a slot",           "undef",
                                         "an address", "a spilled value"};
  std::vector<std::string_view> words;
  for (unsigned bit = 0; bit < std::size(kWords); ++bit) {
    if (accepts.has(Accept(1 << bit))) words.push_back(kWords[bit]);
  }
  return alternatives(words);
}

/// The ways in which a rule may accept this operand.
Flags<Accept> waysToAccept(const Operand& operand) {
  if (operand.isAddress()) return Accept::Address;
  switch (operand.kind) {
    case OperandKind::Value: return operand.is(InSlot) ? Accept::SpilledValue : Accept::Value;
    case OperandKind::Immediate:
      if (!isInteger(operand.type) || !fitsIn32Bits(operand.number)) return Accept::Immediate;
      return {Accept::Immediate, Accept::Immediate32};
    case OperandKind::Symbol: return Accept::Symbol;
    case OperandKind::Slot: return Accept::Slot;
    case OperandKind::Undef: return Accept::Undef;
    default: return {};
  }
}

class InstructionChecker {
 public:
  explicit InstructionChecker(Report& report)
      : report_(report),
        function_(report.function),
        form_(function_.form),
        reserved_(function_.reservedRegisters()) {
    frameUse_.isSlotNamed.assign(function_.slots.size());
  }

  [[gnu::flatten]] FrameUse checkAll() {
    for (BlockId block : function_.blocks()) {
      for (const Instruction* at = function_.block(block).first; at; at = at->next) check(*at);
    }
    IdVector<SlotId, uint8_t> isChecked(unwindingCalls_.empty() ? 0 : function_.slots.size());
    for (const Instruction* call : unwindingCalls_) checkCleanups(*call, isChecked);
    return std::move(frameUse_);
  }

 private:
  void check(const Instruction& instruction) {
    instruction_ = &instruction;
    info_ = &function_.info(instruction);
    faultsBefore_ = report_.faults.size();
    flagsSeen_ = {};
    memoryOperands_ = 0;

    checkOpcode();
    if (!isSound()) return;
    checkOperands(instruction.defs(), true);
    checkOperands(instruction.uses(), false);
    if (!isSound()) return;

    if (memoryOperands_ > 1 && form_ != Form::Generic && !info_->is(Trait::Variadic)) {
      report_.add("memory-operands", instruction, "only one operand may be in memory");
    }
    if (memoryOperands_ != 0 && isFloat(instruction.type) && info_->is(Trait::Conditional) &&
        instruction.use(0).is({Address, InSlot})) {
      report_.add("memory-operands", at(instruction.use(0)),
                  "the first of two floats to compare must be in a register");
    }
    if (flagsSeen_.has(Tied)) checkTies();
    if (form_ >= Form::Allocated && instruction.opcode != Opcode::Rename) checkWrites();
    if (info_->is(Trait::Intrinsic)) checkFeatures();
    checkMeaning(report_, instruction);
    if (info_->meaning == Opcode::Call && function_.siteOf(instruction).cleanup) {
      unwindingCalls_.push_back(&instruction);
    }
  }

  void checkFeatures() {
    bool isWide = std::ranges::count(instruction_->operands(), Type::V256, &Operand::type) != 0;
    Features missing = isWide ? info_->needsForV256 : info_->needs;
    missing.clear(function_.features());
    if (missing.empty()) return;
    report_.add("feature", *instruction_, "'", info_->name, "' needs ", namesOf(missing));
  }

  void checkCleanups(const Instruction& call, IdVector<SlotId, uint8_t>& isChecked) {
    for (SlotId id = function_.siteOf(call).cleanup; id; id = function_.slots[id].outerCleanup) {
      if (std::exchange(isChecked[id], true)) return;
      const Slot& slot = function_.slots[id];
      if (frameUse_.isSlotNamed[id] && slot.cleanup && slot.size >= sizeOf(Type::I64)) continue;
      return report_.add("cleanup", call, "nothing puts the argument of a cleanup in ", id);
    }
  }

  bool isSound() const { return report_.faults.size() == faultsBefore_; }
  Site at(const Operand& operand) const { return {*instruction_, &operand}; }

  bool suitsForm() const {
    if (info_->is(Trait::AnyForm)) return form_ < Form::Allocated || !instruction_->isPhi();
    if (info_->is(Trait::AllocatedOnly)) return form_ >= Form::Allocated;
    return isGeneric(info_->opcode) == (form_ == Form::Generic) || info_->is(Trait::Intrinsic);
  }

  void checkOpcode() {
    const Instruction& instruction = *instruction_;
    if (!suitsForm()) {
      report_.add("form", instruction, "'", info_->name, "' cannot be in ",
                  kFormNames[size_t(form_)], " code");
    } else if (!info_->types.contains(instruction.type)) {
      report_.add("type", instruction, "'", info_->name, "' cannot have type ", instruction.type);
    } else if (info_->is(Trait::Conditional) &&
               comparesFloats(instruction.condition) == isInteger(instruction.type)) {
      report_.add("condition", instruction, "'", nameOf(instruction.condition), "' is for ",
                  isInteger(instruction.type) ? "floats" : "integers");
    }
  }

  /// The rule for operands past those in the table; null if there may be none.
  const OperandRule* furtherRule(bool isDef) const {
    if (!info_->is(Trait::Variadic)) return nullptr;
    switch (info_->meaning) {
      case Opcode::Phi: return isDef ? &kPhiValue : &kPhiOperand;
      case Opcode::Rename: return &kRenamed;
      case Opcode::InlineAsm: return isDef ? &kResult : &kAsmOperand;
      case Opcode::Table:
      case Opcode::VectorBuild:
      case Opcode::VectorPermute: return isDef ? nullptr : &info_->uses[info_->uses.count - 1];
      case Opcode::Switch:
      case Opcode::JumpTable: return nullptr;
      default:
        bool isEntry = info_->opcode == Opcode::Parameters;
        if (isDef ? info_->is(Trait::Terminator) : isEntry) return nullptr;
        return form_ != Form::Generic ? &kInConvention : isDef ? &kResult : &kArgument;
    }
  }

  void checkOperands(std::span<const Operand> operands, bool isDef) {
    const OperandRules& rules = isDef ? info_->defs : info_->uses;
    uint32_t position = 0;
    bool hasTooMany = false;
    for (const Operand& operand : operands) {
      if (operand.is(Index)) {
        checkIndex(operand, &operand != operands.data() ? &operand - 1 : nullptr);
        continue;
      }
      const OperandRule* rule = position < rules.count ? &rules[position] : furtherRule(isDef);
      ++position;
      if (rule && form_ == Form::Generic && info_->is(Trait::Intrinsic)) {
        bool isPointer = rule->accepts == Accept::Address;
        checkOperand(operand, {kAnyPlain, isPointer ? Type::I64 : rule->types}, isDef);
      } else if (rule) {
        checkOperand(operand, *rule, isDef);
      } else if (isDef || !syntax::hasCases(*info_)) {  // checkMeaning sees to cases
        hasTooMany = true;
      }
    }
    if (hasTooMany || position < rules.count) {
      report_.add("operand-count", *instruction_, "'", info_->name, "' takes ", int{rules.count},
                  isDef ? " result" : " operand", rules.count == 1 ? "" : "s", ", not ", position);
    }
  }

  void checkOperand(const Operand& operand, const OperandRule& rule, bool isDef) {
    if (!rule.accepts.has(waysToAccept(operand)) || (isDef && !operand.isValue())) {
      if (!operand && !isDef && instruction_->isPhi()) return;  // checkMeaning names the edge
      return report_.add("operand-kind", at(operand), "expected ", describe(rule.accepts), ", not ",
                         operand.isAddress() ? "an address from " : "",
                         operand.is(InSlot) ? "spilled " : "", operand,
                         rule.accepts == Accept::Address ? "; an address is in brackets" : "");
    }
    TypeSet types = operand.isAddress()  ? Type::I64
                    : rule.types.empty() ? instruction_->type
                                         : rule.types;
    if (operand.type == Type::V256 && !function_.features().has(Feature::Avx)) [[unlikely]]
      return report_.add("feature", at(operand), "a v256 needs avx");
    if (!types.contains(operand.type)) {
      return report_.add("width", at(operand), "expected ", types, ", but ", operand, " is ",
                         operand.type);
    }
    if (operand.isAddress()) checkAddress(operand);
    if (rule.flags.has(Index)) checkScale(operand);  // the rule of a number that scales an index
    if (!operand.isValue()) return checkConstant(operand);
    checkValue(operand, isDef);
    if (!operand.isAddress() && (!rule.flags.empty() || operand.is({Tied, EarlyClobber}))) {
      checkConstraints(operand, rule);
    }
  }

  void checkConstant(const Operand& operand) {
    if (operand.reg != Register::None ||
        operand.is({Tied, Fixed, EarlyClobber, Undef, Last, InSlot})) {
      report_.add("flags", at(operand), "only a value can have flags or a register");
    } else if (operand.isSlot()) {
      noteSlot(operand, operand.slot());
    } else if (operand.isSymbol()) {
      checkSymbol(operand);
    } else if (operand.isImmediate() &&
               operand.number != signExtend(operand.number, operand.type)) {
      report_.add("width", at(operand), operand, " is not a constant of type ", operand.type);
    } else if (!operand || operand.kind == OperandKind::Case) {
      report_.add("operand-kind", at(operand), "an address cannot start from ", operand);
    }
  }

  void checkSymbol(const Operand& operand) {
    if (!operand.symbol()) return report_.add("operand-kind", at(operand), "the symbol is missing");
    bool isThreadLocal = function_.module().symbol(operand.symbol()).isThreadLocal;
    if (isThreadLocal && info_->meaning != Opcode::ThreadAddress) {
      report_.add("thread-local", at(operand), "only 'thread.address' can find ", operand);
    } else if (!isThreadLocal && info_->meaning == Opcode::ThreadAddress) {
      report_.add("thread-local", at(operand), operand, " is not thread-local");
    }
  }

  bool noteSlot(const Operand& operand, SlotId slot) {
    if (!function_.slots.contains(slot)) {
      report_.add("slot", at(operand), "there is no slot ", slot);
      return false;
    }
    frameUse_.isSlotNamed[slot] = true;
    return true;
  }

  void checkAddress(const Operand& base) {
    ++memoryOperands_;
    if (form_ == Form::Generic) {
      if (base.kind != OperandKind::Literal) return;
      report_.add("address", at(base), "a literal cannot be in generic code");
    } else if (base.isImmediate() || base.isUndef() || base.is(InSlot)) {
      report_.add("address", at(base), "after selection, ", base, " must be in a register");
    } else if (base.kind == OperandKind::Literal) {
      if (function_.writesMemory(*instruction_) && !info_->is(Trait::Opaque)) {
        report_.add("address", at(base), "a literal cannot be written");
      }
    } else if (info_->is(Trait::AlignedMemory)) {
      report_.add("address", at(base), "without AVX, the memory would have to be aligned");
    } else if (base.isSlot() &&
               (base.number > kFarthestFromSlot || base.number < -kFarthestFromSlot)) {
      report_.add("address", at(base), "the offset from a slot is over ", kFarthestFromSlot,
                  " bytes");
    } else if (!fitsIn32Bits(base.number)) {
      report_.add("address", at(base), "the offset does not fit in 32 bits");
    } else if (base.isSymbol() && base.symbol() &&
               !function_.module().symbol(base.symbol()).isDirect) {
      report_.add("address", at(base), base, " may be in another library; 'copy' gets its address");
    }
  }

  void checkScale(const Operand& operand) {
    constexpr uint64_t kLargestScale = 8;
    if (auto scale = uint64_t(operand.number); !std::has_single_bit(scale) || scale > kLargestScale)
      report_.add("address", at(operand), "the scale must be 1, 2, 4 or 8");
  }

  void checkIndex(const Operand& index, const Operand* base) {
    if (form_ == Form::Generic) {
      report_.add("address", at(index), "an address in generic code cannot have an index");
    } else if (!base || !base->isAddress() || !(base->isValue() || base->isSlot())) {
      report_.add("address", at(index), "an index must be added to a value or a slot");
    } else if (!index.isValue() || index.type != Type::I64 || index.is({InSlot, Address})) {
      report_.add("address", at(index), "an index must be an i64 value, in a register");
    } else {
      checkScale(index);
      checkValue(index, false);
    }
  }

  void checkValue(const Operand& operand, bool isDef) {
    if (operand.id >= function_.valueCount()) {
      return report_.add("operand-kind", at(operand), "there is no value ", operand);
    }
    flagsSeen_.set(operand.flags);
    if (operand.number != 0 && !operand.is({Address, Index, InSlot})) {
      report_.add("flags", at(operand), operand, " has an offset, but is not an address");
    }
    if (operand.is(isDef ? Undef : EarlyClobber)) {
      report_.add("flags", at(operand),
                  isDef ? "a result cannot be 'undef'" : "a use cannot be 'early'");
    }
    if (form_ >= Form::Allocated) return checkPlace(operand);

    Type type = function_.typeOf(operand.value());
    bool readsLowPart = form_ == Form::Selected && !isDef && operand.type < type &&
                        classOf(operand.type) == classOf(type);
    if (operand.type != type && !readsLowPart) {
      report_.add("width", at(operand), operand, " is ", type, ", not ", operand.type);
    }
    bool hasRegister = operand.reg != Register::None;
    if (operand.is({Last, InSlot}) || hasRegister != operand.is(Fixed) ||
        (form_ == Form::Generic && operand.is({Tied, Fixed, EarlyClobber, Undef}))) {
      report_.add("flags", at(operand), operand, " has a flag or a place that cannot be in ",
                  kFormNames[size_t(form_)], " code");
    } else if (hasRegister) {
      checkRegister(operand);
    }
  }

  void checkPlace(const Operand& operand) {
    if (!operand.is(InSlot)) {
      if (operand.reg != Register::None) return checkRegister(operand);
      return report_.add("unallocated", at(operand), operand, " is in no register and no slot");
    }
    ++memoryOperands_;
    if (operand.reg != Register::None || operand.is({Tied, Fixed, Last})) {
      report_.add("flags", at(operand), operand, " is in a slot, but has the flags of a register");
    } else if (!operand.isAddress() && noteSlot(operand, operand.spillSlot()) &&
               function_.slots[operand.spillSlot()].size < sizeOf(operand.type)) {
      report_.add("slot", at(operand), operand.spillSlot(), " is too small for ", operand.type);
    }
  }

  void checkRegister(const Operand& operand) {
    if (indexOf(operand.reg) >= kMaxRegisters ||
        !function_.target().registersOf(classOf(operand.type)).contains(operand.reg)) {
      report_.add("register-class", at(operand), operand.reg, " cannot hold ", operand.type);
    } else if (reserved_.contains(operand.reg)) {
      report_.add("reserved", at(operand), operand.reg, " is reserved");
    }
  }

  void checkConstraints(const Operand& operand, const OperandRule& rule) {
    bool isFree = info_->opcode == Opcode::InlineAsm;
    if (rule.flags.has(Fixed) && rule.reg == Register::None && !operand.is(Fixed)) {
      report_.add("fixed", at(operand), operand, " needs its register of the calling convention");
    } else if (rule.reg != Register::None && (!operand.is(Fixed) || operand.reg != rule.reg)) {
      report_.add("fixed", at(operand), operand, " must be fixed to ", rule.reg);
    }
    if (!isFree && rule.flags.has(Tied) != operand.is(Tied)) {
      report_.add("tied", at(operand), operand, operand.is(Tied) ? " cannot" : " must", " be tied");
    }
    if (rule.flags.has(EarlyClobber) && !operand.is(EarlyClobber)) {
      report_.add("early-clobber", at(operand), operand, " must be marked as an early clobber");
    }
  }

  void checkTies() {
    auto nextTied = [](std::span<const Operand>& rest) -> const Operand* {
      while (!rest.empty() && !rest[0].is(Tied)) rest = rest.subspan(1);
      return rest.empty() ? nullptr : std::exchange(rest, rest.subspan(1)).data();
    };
    std::span<const Operand> defs = instruction_->defs();
    std::span<const Operand> uses = instruction_->uses();
    for (;;) {
      const Operand* def = nextTied(defs);
      const Operand* use = nextTied(uses);
      if (!def && !use) return;
      if (!def || !use || use->is({Address, Index}) || classOf(def->type) != classOf(use->type)) {
        const Operand& lone = use ? *use : *def;
        return report_.add("tied", at(lone), lone, " has nothing of its kind to be tied to");
      }
      if (form_ >= Form::Allocated && def->reg != use->reg) {
        report_.add("tied", at(*use), *use, " must be in ", def->reg, ", since ", *def,
                    " replaces it");
      }
    }
  }

  void checkWrites() {
    RegisterSet written;
    for (const Operand& def : instruction_->defs()) {
      if (def.reg == Register::None) continue;
      if (written.contains(def.reg)) {
        report_.add("double-write", at(def), "two results are in ", def.reg);
      }
      written.insert(def.reg);
      if (!def.is(EarlyClobber)) continue;
      for (const Operand& use : instruction_->uses()) {
        if (use.reg != def.reg || use.is(Undef) || (use.is(Tied) && def.is(Tied))) continue;
        report_.add("early-clobber", at(use), def, " overwrites ", use.reg, " before ", use,
                    " is read");
      }
    }
    frameUse_.written |= written;
    if (info_->is(Trait::Call) && !frameUse_.firstCall) frameUse_.firstCall = instruction_;
  }

  Report& report_;
  const Function& function_;
  Form form_;
  RegisterSet reserved_;
  FrameUse frameUse_;
  std::vector<const Instruction*> unwindingCalls_;

  // About the current instruction.
  const Instruction* instruction_ = nullptr;
  const OpcodeInfo* info_ = nullptr;
  size_t faultsBefore_ = 0;
  OperandFlags flagsSeen_;
  unsigned memoryOperands_ = 0;
};

}  // namespace

FrameUse checkInstructions(Report& report) { return InstructionChecker(report).checkAll(); }

}  // namespace minicc::verifier
