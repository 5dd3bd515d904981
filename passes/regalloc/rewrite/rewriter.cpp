#include "passes/regalloc/rewrite/rewriter.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace minicc::regalloc {

namespace {

constexpr Interval kEverywhere{0, kNoPoint};
/// Slots are as wide as a register, so that values of any width can share them.
constexpr uint32_t kSmallestSlot = 8;
/// One store at the definition is less code than several at evictions, so it wins a near tie.
constexpr float kDefinitionDiscount = 0.9F;

Operand withSlot(Operand operand, uint32_t slot) {
  operand.number = slot;
  operand.reg = Register::None;
  operand.flags = OperandFlag::InSlot;
  return operand;
}

bool isInMemory(const Operand& operand) {
  return operand.is({OperandFlag::Address, OperandFlag::InSlot});
}

}  // namespace

Rewriter::Rewriter(Function& function, PassContext& context, const RegisterPool& pool,
                   GlobalAssignment* global, StorePolicy policy)
    : function(function),
      context(context),
      pool(pool),
      global(global),
      policy(policy),

      values_(function.valueCount()),
      webSlots_(global ? global->webs.size() : 0, kNoSlot) {
  if (context.remarks.areOn() || context.explanations) reasons_.emplace(function, context, global);
}

uint32_t Rewriter::slotOf(ValueId value) {
  WebId web = global ? global->webs.of(value) : WebId();
  uint32_t& slot = web ? webSlots_[web] : values_[value].slot;
  if (slot == kNoSlot) {
    slot = slots_.size();
    Interval extent = web      ? global->webs.extent(web)
                      : global ? global->intervals.intervalOf(value)
                               : Interval();
    slots_.push_back({extent, kSmallestSlot});
  }
  slots_[slot].size = std::max(slots_[slot].size, sizeOf(function.typeOf(value)));
  return slot;
}

Operand Rewriter::inSlot(ValueId value) {
  uint32_t slot = slotOf(value);
  if (!global) slots_[slot].extent = kEverywhere;
  return withSlot(inRegister(value, Register::None), slot);
}

Operand Rewriter::inMemory(ValueId value, Point point) {
  if (const Operand* constant = constantOf(function, value)) return *constant;
  ValueState& state = values_[value];
  if (state.lastRead == 0) readValues_.push_back(value);
  state.lastRead = std::max(state.lastRead, point);
  return withSlot(inRegister(value, Register::None), slotOf(value));
}

Operand Rewriter::inTemporary(const Operand& named, uint32_t index) {
  if (index == temporaries_.size()) {
    temporaries_.push_back(slots_.size());
    slots_.push_back({kEverywhere, kSmallestSlot});
  }
  SpillSlot& slot = slots_[temporaries_[index]];
  slot.size = std::max(slot.size, sizeOf(named.type));
  return withSlot(named, temporaries_[index]);
}

bool Rewriter::shareSlot(ValueId first, ValueId second) const {
  return first == second || (global && global->webs.of(first) == global->webs.of(second));
}

Instruction& Rewriter::insert(Opcode opcode, Type type, std::span<const Operand> defs,
                              std::span<const Operand> uses, Instruction& before) {
  // The definitions are hidden while it is inserted, so that Function::definition goes on finding
  // the instruction that computes each value.
  Instruction& instruction = function.create(opcode, type, 0, defs.size() + uses.size());
  instruction.location = before.location;
  function.insertBefore(instruction, before);
  instruction.defCount = defs.size();
  std::copy(uses.begin(), uses.end(),
            std::copy(defs.begin(), defs.end(), instruction.firstOperand));
  for (Operand& operand : instruction.operands()) {
    if (operand.is(OperandFlag::InSlot)) slotOperands_.push_back(&operand);
  }
  return instruction;
}

Instruction* Rewriter::move(const Operand& to, const Operand& from, Instruction& before) {
  Opcode opcode = Opcode::Copy;
  if (to.is(OperandFlag::InSlot)) {
    opcode = Opcode::Spill;
    ++counts_.spills;
  } else if (from.is(OperandFlag::InSlot)) {
    opcode = Opcode::Reload;
    ++counts_.reloads;
  } else if (from.reg == to.reg) {
    return nullptr;
  } else {
    ++(from.isValue() ? counts_.copies : counts_.constants);
  }
  Instruction& instruction = insert(opcode, to.type, {&to, 1}, {&from, 1}, before);
  bool isSpillCode = to.reg == Register::None || from.reg == Register::None;
  if (reasons_ && isSpillCode) reasons_->noteSpillCode(instruction, to.value());
  return &instruction;
}

bool Rewriter::fold(Instruction& instruction, Operand& use, Point point) {
  const OperandRules& rules = function.info(instruction).uses;
  auto position = unsigned(&use - instruction.uses().data());
  // A narrow operation may read 32 bits, which would stall on the narrower store before it.
  if (position >= rules.count || !rules[position].accepts.has(Accept::SpilledValue) ||
      use.type < Type::I32 || std::ranges::any_of(instruction.uses(), isInMemory)) {
    return false;
  }
  bool isFloatCompare = isFloat(use.type) && function.has(instruction, Trait::Conditional);
  if (isFloatCompare && position != 1) return false;

  if (const Operand* constant = constantOf(function, use.value())) {
    bool isLiteral = constant->isImmediate() && !isInteger(use.type);
    if (!isLiteral || !rules[position].accepts.has(Accept::Address)) return false;
    use = Operand::ofLiteral(constant->number);
    return true;
  }
  trace(instruction, "reads ", use.value(), " straight from its slot");
  use = inMemory(use.value(), point).withType(use.type);
  slotOperands_.push_back(&use);
  ++counts_.folded;
  if (reasons_) reasons_->noteSpillCode(instruction, use.value());
  return true;
}

void Rewriter::renameIfIdentity(Instruction& copy) {
  if (copy.def().reg != copy.use(0).reg) {
    counts_.copies += copy.use(0).isValue();
    return;
  }
  if (copy.use(0).is(OperandFlag::Undef)) copy.use(0) = Operand::undef(copy.type);
  copy.opcode = Opcode::Rename;
  copy.type = Type::None;
  for (Operand& operand : copy.operands()) operand.flags = {};
}

void Rewriter::store(ValueId value, Register reg, Instruction& before) {
  expectStore(value, global->frequencies.of(before.block));
  evictionStores_.push_back(move(inSlot(value), inRegister(value, reg), before));
}

bool Rewriter::isStoredAtDefinition(ValueId value) const {
  if (policy != StorePolicy::Cheaper) return policy == StorePolicy::AtDefinition;
  float frequency = global->frequencies.of(function.definition(value)->block);
  return kDefinitionDiscount * frequency <= values_[value].storeCost;
}

void Rewriter::storeAtDefinition(ValueId value) {
  Instruction& definition = *function.definition(value);
  Operand& def = *std::ranges::find(definition.defs(), value.index(), &Operand::id);
  if (def.reg == Register::None) return;  // a phi that arrives in its slot
  if (!definition.next) refuseInstruction(function, definition, "its result would need a spill");

  Operand from = inRegister(value, def.reg);
  from.flags = def.flags & OperandFlag::Last;
  def.flags.clear(OperandFlag::Last);
  move(withSlot(from, slotOf(value)), from, *definition.next)->location = definition.location;
}

// A linear scan: each slot in order of its start takes over one whose time is past.
void Rewriter::shareSlots() {
  if (!global) {
    for (ValueId value : readValues_) {
      const ValueState& state = values_[value];
      bool isLocal = state.lastRead != kNoPoint && !function.is(FunctionFlag::CallsReturnsTwice);
      slots_[state.slot].extent.include(isLocal ? Interval{state.definedAt, state.lastRead + 1}
                                                : kEverywhere);
    }
  }
  std::vector<uint32_t> order(slots_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](uint32_t i) { return std::pair(slots_[i].extent.start, i); });

  using Reservation = std::pair<Point, SlotId>;  // until when, and of what
  std::vector<Reservation> heaps[3];             // by size
  std::vector<SlotId> shared(slots_.size());
  for (uint32_t i : order) {
    auto [extent, size] = slots_[i];
    std::vector<Reservation>& heap = heaps[std::countr_zero(size / kSmallestSlot)];
    if (!heap.empty() && heap.front().first <= extent.start) {
      shared[i] = heap.front().second;
      std::ranges::pop_heap(heap, std::greater());
      heap.pop_back();
    } else {
      // It is too late to ask for a frame that is aligned to more.
      uint32_t alignment = std::min(size, sizeOf(Type::V128));
      shared[i] =
          function.slots.add({.size = size, .alignment = alignment, .kind = SlotKind::Spill});
    }
    heap.emplace_back(extent.end, shared[i]);
    std::ranges::push_heap(heap, std::greater());
  }
  for (Operand* operand : slotOperands_) operand->number = shared[operand->number].index();
}

void Rewriter::finish() {
  for (Instruction* store : evictionStores_) {
    ValueId value = store->def().value();
    if (values_[value].lastRead != 0 && !isStoredAtDefinition(value)) continue;
    discard(*store);
    --counts_.spills;
  }
  for (ValueId value : readValues_) {
    if (isStoredAtDefinition(value)) storeAtDefinition(value);
  }
  if (!slots_.empty()) shareSlots();
  for (Instruction* instruction : discarded_) function.erase(*instruction);
  if (reasons_) reasons_->publish();
  if (reasons_) reasons_->remark();
  reportCounts();
}

void Rewriter::refuseForLackOfRegisters(const Instruction& instruction, Type type) const {
  refuseInstruction(function, instruction,
                    concat("it needs more ", isInteger(type) ? "integer" : "floating-point",
                           " registers than the ", pool.of(type).size(), " available"));
}

void Rewriter::reportCounts() {
  context.count("spills", counts_.spills);
  context.count("reloads", counts_.reloads + counts_.folded);
  context.count("memory operands folded", counts_.folded);
  context.count("copies", counts_.copies);
  context.count("constants materialized", counts_.constants);
}

}  // namespace minicc::regalloc
