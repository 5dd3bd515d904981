// Rules for the questions that a program asks of the optimizer: is this a constant, and how much
// room is there at this pointer? A question waits for its answer through inlining, until `settle`.
//
//     slot $name size 8
//     %p = ptradd $name, 3          =>     %n = 5
//     %n = object.size %p, 0

#include <algorithm>

#include "mir/ir/evaluate.h"
#include "passes/analysis/module_facts.h"
#include "passes/fold/folder.h"

namespace minicc {

namespace {

/// The definitions that one question may look at.
constexpr uint32_t kMostSteps = 64;

/// Follows a pointer back to its object, and adds up the offsets on the way.
class RoomFinder {
 public:
  RoomFinder(Function& function, const ModuleFacts* facts, Forwarding& forwarding,
             Instruction& question, int64_t kind, bool isLastChance)
      : function_(function),
        facts_(facts),
        forwarding_(forwarding),
        builder_(function, question),
        position_(&question),
        kind_(kind),
        isLastChance_(isLastChance) {}

  /// The bytes from `pointer + offset` to the end of the object; no operand if that is unknown.
  Operand roomAt(Operand pointer, Operand offset) {
    forwarding_.resolve(pointer);
    if (steps_++ > kMostSteps) return {};
    if (pointer.isSlot() || pointer.isSymbol())
      return leftOf(sizeOfVariable(pointer), compute(Opcode::Add, offset, number(pointer.number)));
    const Instruction* source = function_.definition(pointer);
    if (!source) return {};
    switch (source->opcode) {
      case Opcode::Copy:
      case Opcode::ThreadAddress: return roomAt(source->use(0), offset);
      case Opcode::PointerAdd:
        offset = compute(Opcode::Add, offset, source->use(1));
        return offset ? roomAt(source->use(0), offset) : Operand();
      case Opcode::ObjectWithin: return roomWithin(*source, offset);
      case Opcode::Alloca: return leftOf(source->use(0), offset);
      case Opcode::Call:
        if (!facts_ || facts_->libraryFunctionOf(*source) != LibraryFunction::Allocate) return {};
        if (source->useCount() == 2) return leftOf(source->use(1), offset);
        return leftOf(compute(Opcode::Mul, source->use(1), source->use(2)), offset);
      case Opcode::Select: return roomAtAny(*source, source->uses().subspan(2), offset);
      case Opcode::Phi: return roomAtAny(*source, source->uses(), offset);
      default: return {};
    }
  }

 private:
  static Operand number(int64_t value) { return Operand::ofInteger(Type::I64, value); }

  /// Code for a dynamic size is made only once: if the answer is then unknown, it is dead.
  bool mayEmit() const { return (kind_ & kDynamicSize) && isLastChance_ && merges_.empty(); }

  Operand compute(Opcode opcode, Operand a, Operand b) {
    forwarding_.resolve(a);
    forwarding_.resolve(b);
    if (a.isImmediate() && b.isImmediate()) return *evaluate(opcode, Type::I64, a, b);
    return a && b && mayEmit() ? builder_.binary(opcode, a, b) : Operand();
  }

  /// A pointer outside its object has no room, but one before it may get there round a loop.
  Operand leftOf(Operand size, Operand offset) {
    if ((!merges_.empty() || choices_ != 0) && offset.isImmediate() && offset.number < 0) return {};
    forwarding_.resolve(size);
    Operand rest = compute(Opcode::Sub, size, offset);
    if (rest.isImmediate()) return holds(Condition::UGt, offset, size) ? number(0) : rest;
    if (!rest) return rest;
    rest = builder_.select(Condition::UGt, offset, size, number(0), rest);
    return choices_ != 0 ? unlessBefore(offset, rest) : rest;
  }

  Operand sizeOfVariable(const Operand& address) const {
    if (address.isSlot()) return number(int64_t(function_.slots[address.slot()].size));
    if (!facts_) return {};
    const Symbol& symbol = function_.module().symbol(address.symbol());
    // An empty object marks a place among others, and the linker may choose another than a weak
    // one.
    bool isKnown = symbol.kind == SymbolKind::Data && symbol.isDefined && !symbol.aliasOf &&
                   symbol.size != 0 && symbol.linkage != Linkage::Weak;
    return isKnown ? number(int64_t(symbol.size)) : Operand();
  }

  Operand roomWithin(const Instruction& bound, const Operand& offset) {
    bool isMember = bound.use(2).number & kOfMember;
    bool isBefore = offset.isImmediate() && offset.number < 0;
    // A promise is the last resort, since a caller may have broken it.
    if (bound.use(2).number & kDynamicSize) {
      Operand known = roomAt(bound.use(0), offset);
      return known || isBefore || !mayEmit() ? known : leftOf(bound.use(1), offset);
    }
    // A pointer that has left its member was cast to the structure around that.
    bool isPast = offset.isImmediate() && bound.use(1).isImmediate() && offset.number > 0 &&
                  offset.number >= bound.use(1).number;
    bool applies = !isBefore && (!isMember || ((kind_ & kOfMember) && !isPast));
    Operand room = applies ? leftOf(bound.use(1), offset) : Operand();
    return room ? unlessBefore(offset, room) : roomAt(bound.use(0), offset);
  }

  Operand unlessBefore(const Operand& offset, const Operand& room) {
    Operand unknown = number(kind_ & kLowerBound ? 0 : -1);
    if (offset.isImmediate()) return offset.number < 0 ? unknown : room;
    return builder_.select(Condition::SLt, offset, number(0), unknown, room);
  }

  /// The room at a pointer that was chosen is chosen likewise.
  Operand chooseRoom(const Instruction& merge) {
    if (!merge.isPhi()) {
      Operand a = roomAt(merge.use(2), number(0));
      Operand b = a ? roomAt(merge.use(3), number(0)) : a;
      return b ? builder_.select(merge.condition, merge.use(0), merge.use(1), a, b) : b;
    }
    for (auto [outer, room] : phis_) {
      if (outer == &merge) return room;
    }
    Instruction& phi = builder_.phi(merge.block, Type::I64);
    phis_.emplace_back(&merge, phi.result());
    Instruction* outer = position_;
    Operand room = phi.result();
    for (uint32_t i = 0; room && i < phi.useCount(); ++i) {
      position_ = &function_.block(function_.blockOf(merge).predecessor(i)).terminator();
      builder_.moveBefore(*position_);
      room = roomAt(merge.use(i), number(0));
      if (room) phi.use(i) = room;
    }
    builder_.moveBefore(*(position_ = outer));
    phis_.pop_back();
    return room ? phi.result() : room;
  }

  /// Further folding may yet decide between the pointers, so this waits.
  Operand roomAtAny(const Instruction& merge, std::span<const Operand> pointers, Operand offset) {
    if (mayEmit() && (!(kind_ & kOfMember) || offset.isImmediate(0))) {
      ++choices_;
      Operand room = chooseRoom(merge);
      --choices_;
      if (room) return offset.isImmediate(0) ? room : unlessBefore(offset, leftOf(room, offset));
    }
    if (!isLastChance_ || !offset.isImmediate()) return {};
    bool isLowerBound = kind_ & kLowerBound;
    for (auto [outer, outerOffset] : merges_) {
      // A pointer that goes round a loop and only moves forward has the most room at the start.
      if (outer == &merge) return offset.number >= outerOffset ? number(0) : Operand();
    }
    merges_.emplace_back(&merge, offset.number);
    Operand bound = number(isLowerBound ? -1 : 0);
    for (const Operand& pointer : pointers) {
      Operand room = roomAt(pointer, offset);
      if (!room || holds(isLowerBound ? Condition::ULt : Condition::UGt, room, bound)) bound = room;
      if (!room) break;
    }
    merges_.pop_back();
    return bound;
  }

  Function& function_;
  const ModuleFacts* facts_;
  Forwarding& forwarding_;
  Builder builder_;
  Instruction* position_;  ///< The builder's.
  int64_t kind_;
  bool isLastChance_;
  uint32_t steps_ = 0;
  uint32_t choices_ = 0;  ///< How many merges on the way have code that chooses.
  std::vector<std::pair<const Instruction*, Operand>>
      phis_;  ///< Those on the way, with their room.
  std::vector<std::pair<const Instruction*, int64_t>> merges_;  ///< Those on the way, with offsets.
};

}  // namespace

bool Folder::foldQuestion(Instruction& question) {
  const Operand& subject = question.use(0);
  bool isLastChance = !function_.is(FunctionFlag::Unsettled);
  if (question.opcode == ObjectWithin)
    return isLastChance && goal_ != FoldGoal::Settled && replaceWith(subject);
  if (question.opcode == IsConstant)
    return (subject.isImmediate() || isLastChance) && replaceWith(subject.isImmediate());

  int64_t kind = question.use(1).number;
  // The room in the whole object is no lower bound on that in a member.
  if ((kind & kLowerBound) && (kind & kOfMember)) return replaceWith(0);
  Operand room =
      RoomFinder(function_, context_.moduleFacts, forwarding_, question, kind, isLastChance)
          .roomAt(subject, Operand::ofInteger(Type::I64, 0));
  if (room) return replaceWith(room);
  return isLastChance && replaceWith(kind & kLowerBound ? 0 : -1);
}

}  // namespace minicc
