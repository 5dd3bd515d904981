// The public Value and Function. They check only what would break the IR's data structures. Types
// and dominance are left to the verifier, which explains itself better.
#include <algorithm>
#include <array>
#include <atomic>
#include <bit>

#include "driver/api/state.h"
#include "mir/ir/edges.h"
#include "mir/support/text.h"

namespace minicc::api {

namespace {

using enum Opcode;
using Inner = minicc::Condition;

// Each in the order of its public enumeration.
constexpr std::array kTypes = {minicc::Type::I8,  minicc::Type::I16,  minicc::Type::I32,
                               minicc::Type::I64, minicc::Type::F32,  minicc::Type::F64,
                               minicc::Type::I64, minicc::Type::V128, minicc::Type::V256};
constexpr std::array kBinary = {Add, Sub, Mul,  SDiv, UDiv,       SRem, URem, And,  Or,
                                Xor, Shl, LShr, AShr, PointerAdd, FAdd, FSub, FMul, FDiv};
constexpr std::array kUnary = {Neg, Not, FNeg, FAbs, FSqrt};
constexpr std::array kConversions = {
    SExt,        ZExt,   Trunc, FloatToSigned, FloatToUnsigned, SignedToFloat, UnsignedToFloat,
    FloatResize, Bitcast};
constexpr std::array kConditions = {
    Inner::Eq,  Inner::Ne,  Inner::SLt, Inner::SLe, Inner::SGt, Inner::SGe, Inner::ULt, Inner::ULe,
    Inner::UGt, Inner::UGe, Inner::FEq, Inner::FNe, Inner::FLt, Inner::FLe, Inner::FGt, Inner::FGe};

/// The bits of the result, and whether they are not all of it.
std::pair<Operand, Operand> computeChecked(Builder& builder, Opcode opcode, bool isSigned,
                                           Operand x, Operand y) {
  constexpr minicc::Type kWide = minicc::Type::I64;
  if (x.type != kWide) {
    Operand wideX = builder.resizeInteger(kWide, x, isSigned);
    Operand whole = builder.binary(opcode, wideX, builder.resizeInteger(kWide, y, isSigned));
    Operand result = builder.convert(Trunc, x.type, whole);
    return {result,
            builder.compare(Inner::Ne, whole, builder.resizeInteger(kWide, result, isSigned))};
  }
  Operand result = builder.binary(opcode, x, y);
  Operand zero = Operand::ofInteger(kWide, 0);
  if (opcode == Mul) {
    Operand high = builder.binary(isSigned ? SMulHigh : UMulHigh, x, y);
    Operand fitting = isSigned ? builder.binary(AShr, result, bitsOf(kWide) - 1) : zero;
    return {result, builder.compare(Inner::Ne, high, fitting)};
  }
  if (!isSigned)
    return {result, builder.compare(Inner::UGt, opcode == Add ? x : y, opcode == Add ? result : x)};
  // Adding a negative number must give less, and adding any other must not.
  Inner isLess = opcode == Add ? Inner::SLt : Inner::SGt;
  if (y.isImmediate())
    return {result, builder.compare(y.number < 0 ? negated(isLess) : isLess, result, x)};
  Operand changed = builder.binary(Xor, x, result);
  Operand unforced = builder.binary(Xor, y, opcode == Add ? result : x);
  return {result, builder.compare(Inner::SLt, builder.binary(And, changed, unforced), zero)};
}

}  // namespace

minicc::Type translate(Type type) { return lookUp(kTypes, type); }

// Handles

uint64_t newSerial() {
  static std::atomic<uint64_t> last = 0;
  return ++last;
}

Value Access::makeValue(Operand operand, uint64_t owner, bool isReference) {
  Value value;
  std::ranges::copy(std::bit_cast<std::array<uint64_t, 2>>(operand), value.bits_);
  value.owner_ = owner | (isReference ? kIsReference : 0);
  return value;
}

Operand Access::operandOf(Value value) {
  auto operand = std::bit_cast<Operand>(value.bits_);
  if (!operand) throw Error("a Value is used that holds no value");
  return operand;
}

Value Value::integer(Type type, int64_t number) {
  if (!isInteger(translate(type))) throw Error("Value::integer needs an integer type");
  return Access::makeValue(Operand::ofInteger(translate(type), number), 0, type == Type::Ref);
}

Value Value::floating(Type type, double number) {
  if (!isFloat(translate(type))) throw Error("Value::floating needs F32 or F64");
  return Access::makeValue(Operand::ofFloat(translate(type), number), 0);
}

Type Value::type() const {
  if (Access::isReference(*this)) return Type::Ref;
  return static_cast<Type>(std::ranges::find(kTypes, Access::operandOf(*this).type) -
                           kTypes.begin());
}

// FunctionState

FunctionState::FunctionState(minicc::Function& function, Access::ModuleState& owner)
    : function(function),
      owner(owner),
      builder(Builder::startFunction(function)),
      position{owner.module.keep(owner.module.sourceName)} {}

void FunctionState::fail(std::string_view message) const {
  throw Error(concat("in '", function.name(), "': ", message));
}

Operand FunctionState::operand(Value value) const {
  uint64_t home = Access::ownerOf(value);
  if (home && home != serial && home != owner.serial) {
    fail("a value belongs to another function or module");
  }
  return Access::operandOf(value);
}

std::vector<Operand> FunctionState::operands(const std::vector<Value>& values) const {
  std::vector<Operand> all;
  all.reserve(values.size());
  for (Value value : values) all.push_back(operand(value));
  return all;
}

BlockId FunctionState::block(Block block) const {
  if (Access::ownerOf(block) != serial) fail("a block does not belong to this function");
  return BlockId(Access::indexOf(block));
}

std::vector<SlotId> FunctionState::slots(const std::vector<Value>& locals) const {
  std::vector<SlotId> all;
  for (Operand local : operands(locals)) {
    if (!local.isSlot() || local.number != 0) fail("a value is not the address of a local");
    all.push_back(local.slot());
  }
  return all;
}

Builder& FunctionState::open() {
  const Instruction* last = function.block(builder.block()).last;
  if (last && function.has(*last, Trait::Terminator)) {
    fail("the current block has ended; move to another");
  }
  return builder;
}

Instruction& FunctionState::last() const {
  if (!function.block(builder.block()).last) fail("the current block is empty");
  return builder.last();
}

void FunctionState::mark(const Operand& place, Type type) {
  if (type != Type::Ref) return;
  function.references.push_back(place);
  if (!place.isValue()) return;
  isReference.resize(function.valueCount());
  isReference[place.id] = true;
}

Value FunctionState::handle(Operand operand) const {
  bool isMarked = operand.isValue() && operand.id < isReference.size() && isReference[operand.id];
  return Access::makeValue(operand, serial, isMarked);
}

Operand FunctionState::newLocalFor(const Parameter& type) {
  Slot slot{sizeOf(type.type), sizeOf(type.type)};
  if (type.aggregate) slot = {type.aggregate->size, type.aggregate->alignment};
  checkSize(slot.size, slot.alignment);
  return Operand::ofSlot(function.slots.add(slot));
}

/// An aggregate result goes to `destination`, or to a new local.
Instruction& FunctionState::addCall(Value callee, const Signature& signature,
                                    const std::vector<Value>& arguments, Operand destination) {
  std::vector<Operand> uses = operands(arguments);
  const minicc::Signature& kept = owner.translate(signature, uses);
  if (kept.returnsAggregate())
    uses.insert(uses.begin(), destination ? destination : newLocalFor(kept.results[0]));
  Instruction& call = open().call(kept, operand(callee), uses);
  for (uint32_t i = 0; i < call.defCount; ++i)
    mark(call.def(i), (i == 0 ? signature.result : signature.secondResult).value_or(Type::I64));
  return call;
}

void FunctionState::finish() {
  for (const auto& [value, incoming] : phiOperands) {
    Instruction& phi = *function.definition(value);
    const minicc::Block& joining = function.blockOf(phi);
    // The verifier reports an operand that stays empty.
    for (uint32_t i = 0; i < phi.useCount(); ++i) {
      auto found = incoming.find(joining.predecessor(i));
      phi.use(i) = found == incoming.end() ? Operand() : found->second;
    }
  }
  if (!descriptionIndex) return;
  while (scope != 0) closeScope();
  description().scopes[0].end = newLocation();
}

// Function

void Function::setAttributes(std::string_view text) {
  FunctionState& self = FunctionState::of(this);
  self.owner.read([&](FragmentReader& reader) { reader.readAttributes(text, self.function); });
}

Value Function::parameter(size_t index) {
  FunctionState& self = FunctionState::of(this);
  size_t count = self.function.signature->parameters.size();
  if (index >= count) self.fail(concat("there is no parameter ", index));
  return self.handle(self.function.parameters().defs().last(count)[index]);
}

Value Function::resultAddress() {
  FunctionState& self = FunctionState::of(this);
  if (!self.function.signature->returnsAggregate()) self.fail("the result is not an aggregate");
  return self.handle(self.function.parameters().result());
}

Value Function::local(uint64_t size, uint32_t alignment) {
  FunctionState& self = FunctionState::of(this);
  checkSize(size, alignment);
  return self.handle(Operand::ofSlot(self.function.slots.add({size, alignment})));
}

Value Function::variable(Type type) {
  FunctionState& self = FunctionState::of(this);
  Operand slot = self.newLocalFor(self.owner.parameterOf(type));
  self.mark(slot, type);
  return self.handle(slot);
}

void Function::setLocalAttributes(Value local, std::string_view text,
                                  const std::vector<Value>& locals) {
  FunctionState& self = FunctionState::of(this);
  self.owner.read([&](FragmentReader& reader) {
    reader.readAttributes(text, self.function, self.slots({local})[0], self.slots(locals));
  });
}

Block Function::addBlock() {
  FunctionState& self = FunctionState::of(this);
  return Access::makeHandle<Block>(self.function.newBlock().index(), self.serial);
}

void Function::moveTo(Block block) {
  FunctionState& self = FunctionState::of(this);
  self.builder.moveToEnd(self.block(block));
}

Block Function::currentBlock() {
  FunctionState& self = FunctionState::of(this);
  return Access::makeHandle<Block>(self.builder.block().index(), self.serial);
}

Value Function::blockAddress(Block block) {
  FunctionState& self = FunctionState::of(this);
  SymbolId& label = self.function.block(self.block(block)).label;
  if (!label) {
    minicc::Module& module = self.owner.module;
    label = withPublicErrors(self.owner.sources, [&] {
      return module.addUnique("minicc.label", SymbolKind::Label, minicc::Linkage::Private);
    });
    module.symbol(label).isDefined = true;
    self.function.labels.push_back(label);
  }
  return self.owner.addressOf(label);
}

void Function::setBlockAttributes(Block block, std::string_view text) {
  FunctionState& self = FunctionState::of(this);
  self.owner.read([&](FragmentReader& reader) {
    reader.readAttributes(text, self.function, self.block(block));
  });
}

Value Function::unary(Unary operation, Value x) {
  FunctionState& self = FunctionState::of(this);
  return self.handle(self.open().unary(lookUp(kUnary, operation), self.operand(x)));
}

Value Function::binary(Binary operation, Value x, Value y) {
  FunctionState& self = FunctionState::of(this);
  return self.handle(
      self.open().binary(lookUp(kBinary, operation), self.operand(x), self.operand(y)));
}

Value Function::convert(Conversion conversion, Type to, Value x) {
  FunctionState& self = FunctionState::of(this);
  Operand result =
      self.open().convert(lookUp(kConversions, conversion), translate(to), self.operand(x));
  self.mark(result, to);
  return self.handle(result);
}

Value Function::compare(Condition condition, Value x, Value y) {
  FunctionState& self = FunctionState::of(this);
  return self.handle(
      self.open().compare(lookUp(kConditions, condition), self.operand(x), self.operand(y)));
}

Value Function::load(Type type, Value address) {
  FunctionState& self = FunctionState::of(this);
  Operand result = self.open().load(translate(type), self.operand(address));
  self.mark(result, type);
  return self.handle(result);
}

void Function::store(Value x, Value address) {
  FunctionState& self = FunctionState::of(this);
  self.open().store(self.operand(x), self.operand(address));
}

Value Function::offset(Value address, int64_t bytes) {
  FunctionState& self = FunctionState::of(this);
  Operand base = self.operand(address);
  if (base.isSlot() || base.isSymbol())
    return Access::makeValue(base.at(bytes).plain(), Access::ownerOf(address));
  return self.handle(self.open().binary(PointerAdd, base, bytes));
}

Value Function::select(Condition condition, Value x, Value y, Value ifTrue, Value ifFalse) {
  FunctionState& self = FunctionState::of(this);
  Operand result = self.open().select(lookUp(kConditions, condition), self.operand(x),
                                      self.operand(y), self.operand(ifTrue), self.operand(ifFalse));
  if (ifTrue.type() == ifFalse.type()) self.mark(result, ifTrue.type());
  return self.handle(result);
}

Checked Function::checked(Binary operation, Signedness signedness, Value x, Value y) {
  FunctionState& self = FunctionState::of(this);
  Opcode opcode = lookUp(kBinary, operation);
  Operand a = self.operand(x), b = self.operand(y);
  if ((opcode != Add && opcode != Sub && opcode != Mul) || !isInteger(a.type) || a.type != b.type)
    self.fail("only Add, Sub and Mul of two integers of one type can be checked");
  auto [result, overflowed] =
      computeChecked(self.open(), opcode, signedness == Signedness::Signed, a, b);
  return {self.handle(result), self.handle(overflowed)};
}

Value Function::reference(Value x) {
  FunctionState& self = FunctionState::of(this);
  if (self.operand(x).type != minicc::Type::I64) self.fail("only an I64 can become a Ref");
  Operand result = self.open().copy(self.operand(x));
  self.mark(result, Type::Ref);
  return self.handle(result);
}

Value Function::phi(Type type) {
  FunctionState& self = FunctionState::of(this);
  if (self.builder.block() == self.function.entry()) self.fail("the entry block can have no phi");
  Operand result = self.builder.phi(self.builder.block(), translate(type)).result();
  self.phiOperands.try_emplace(result.value());
  self.mark(result, type);
  return self.handle(result);
}

void Function::addIncoming(Value phi, Value x, Block from) {
  FunctionState& self = FunctionState::of(this);
  Operand result = self.operand(phi);
  auto found = result.isValue() ? self.phiOperands.find(result.value()) : self.phiOperands.end();
  if (found == self.phiOperands.end()) self.fail("a value is not the result of a phi");
  found->second[self.block(from)] = self.operand(x);
}

Value Function::call(Value callee, const Signature& signature,
                     const std::vector<Value>& arguments) {
  FunctionState& self = FunctionState::of(this);
  Instruction& call = self.addCall(callee, signature, arguments, {});
  if (!signature.result) return {};
  return self.handle(call.defCount != 0 ? call.result() : call.use(1));
}

Value Function::instruction(std::string_view text, const std::vector<Value>& operands,
                            const std::vector<Type>& results,
                            const std::vector<Block>& successors) {
  FunctionState& self = FunctionState::of(this);
  std::vector<Operand> uses = self.operands(operands);
  std::vector<BlockId> targets;
  targets.reserve(successors.size());
  for (Block successor : successors) targets.push_back(self.block(successor));
  if (text.starts_with(genericInfo(JumpTable).name)) {
    for (uint32_t i = 0; i < targets.size(); ++i)
      uses.push_back(Operand::ofCase(minicc::Type::I64, i, i));
  }
  std::vector<Parameter> fetched;
  std::vector<minicc::Type> types;
  for (Type type : results) {
    if (!fetched.emplace_back(self.owner.parameterOf(type)).aggregate)
      types.push_back(fetched.back().type);
  }
  if (types.size() > Instruction::kMaxDefs) self.fail("an instruction has too many results");

  Builder& builder = self.open();
  Instruction& added = self.owner.read([&](FragmentReader& reader) -> Instruction& {
    return reader.readInstruction(text, builder, uses, types);
  });
  if (added.opcode == VaArg)
    self.function.setSignature(added, self.owner.module.keep(minicc::Signature{{}, fetched}));
  if (!targets.empty() && !self.function.has(added, Trait::Terminator))
    self.fail("only a terminator has successors");
  for (BlockId target : targets) addEdge(self.function, added.block, target);
  for (uint32_t i = 0; i < std::min<size_t>(added.defCount, results.size()); ++i)
    self.mark(added.def(i), results[i]);
  return added.defCount != 0 ? self.handle(added.result()) : Value();
}

Value Function::result(size_t index) {
  FunctionState& self = FunctionState::of(this);
  if (index >= self.last().defCount) self.fail(concat("there is no result ", index));
  return self.handle(self.last().def(index).plain());
}

void Function::annotate(std::string_view text, const std::vector<Value>& locals) {
  FunctionState& self = FunctionState::of(this);
  self.owner.read([&](FragmentReader& reader) {
    reader.readAttributes(text, self.function, self.last(), self.slots(locals));
  });
}

void Function::jump(Block target) {
  FunctionState& self = FunctionState::of(this);
  self.open().jump(self.block(target));
}

void Function::branch(Condition condition, Value x, Value y, Block ifTrue, Block ifFalse) {
  FunctionState& self = FunctionState::of(this);
  self.open().branch(lookUp(kConditions, condition), self.operand(x), self.operand(y),
                     self.block(ifTrue), self.block(ifFalse));
}

void Function::switchOn(Value x, const std::vector<Case>& cases, Block otherwise) {
  FunctionState& self = FunctionState::of(this);
  std::vector<SwitchCase> translated;
  translated.reserve(cases.size());
  for (const Case& each : cases) translated.push_back({each.number, self.block(each.target)});
  self.open().switchOn(self.operand(x), self.block(otherwise), translated);
}

void Function::returnValue(Value x) { returnValues({x}); }

void Function::returnValues(const std::vector<Value>& values) {
  FunctionState& self = FunctionState::of(this);
  self.open().returnValues(self.operands(values));
}

void Function::returnNothing() { returnValues({}); }

void Function::tailCall(Value callee, const Signature& signature,
                        const std::vector<Value>& arguments, Tail tail) {
  FunctionState& self = FunctionState::of(this);
  const minicc::Signature& own = *self.function.signature;
  Instruction& call =
      self.addCall(callee, signature, arguments,
                   own.returnsAggregate() ? self.operand(resultAddress()) : Operand());
  call.flags.set(tail == Tail::Required ? InstructionFlag::MustTail : InstructionFlag::Tail);
  self.function.hasTailCalls = true;
  self.builder.returnValues(call.defs().first(std::min<size_t>(call.defCount, own.results.size())));
}

void Function::unreachable() { FunctionState::of(this).open().unreachable(); }

void Function::trap() { FunctionState::of(this).open().add(Trap, minicc::Type::None, {}, {}); }

}  // namespace minicc::api
