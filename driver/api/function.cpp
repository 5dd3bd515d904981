// The public Value and Function. They check only what would break the IR's data structures. Types
// and dominance are left to the verifier, which explains itself better.
#include <algorithm>
#include <array>
#include <atomic>
#include <bit>

#include "driver/api/state.h"
#include "mir/support/text.h"

namespace minicc::api {

namespace {

using enum Opcode;
using Inner = minicc::Condition;

// Each in the order of its public enumeration.
constexpr std::array kTypes = {minicc::Type::I8,  minicc::Type::I16, minicc::Type::I32,
                               minicc::Type::I64, minicc::Type::F32, minicc::Type::F64};
constexpr std::array kBinary = {Add, Sub, Mul,  SDiv, UDiv,       SRem, URem, And,  Or,
                                Xor, Shl, LShr, AShr, PointerAdd, FAdd, FSub, FMul, FDiv};
constexpr std::array kUnary = {Neg, Not, FNeg, FAbs, FSqrt};
constexpr std::array kConversions = {
    SExt,        ZExt,   Trunc, FloatToSigned, FloatToUnsigned, SignedToFloat, UnsignedToFloat,
    FloatResize, Bitcast};
constexpr std::array kConditions = {
    Inner::Eq,  Inner::Ne,  Inner::SLt, Inner::SLe, Inner::SGt, Inner::SGe, Inner::ULt, Inner::ULe,
    Inner::UGt, Inner::UGe, Inner::FEq, Inner::FNe, Inner::FLt, Inner::FLe, Inner::FGt, Inner::FGe};

FunctionState& stateOf(Function* function) { return *static_cast<FunctionState*>(function); }

}  // namespace

minicc::Type translate(Type type) { return lookUp(kTypes, type); }

const minicc::Signature& translate(minicc::Module& module, const Signature& signature,
                                   std::span<const Operand> arguments) {
  std::vector<Parameter> parameters, results;
  for (Type type : signature.parameters) parameters.push_back({translate(type)});
  while (signature.isVariadic && parameters.size() < arguments.size()) {
    parameters.push_back({arguments[parameters.size()].type});
  }
  if (signature.result) results.push_back({translate(*signature.result)});
  return module.keep(minicc::Signature{parameters, results, signature.isVariadic});
}

// Handles

uint64_t newSerial() {
  static std::atomic<uint64_t> last = 0;
  return ++last;
}

Value Access::makeValue(Operand operand, uint64_t owner) {
  Value value;
  std::ranges::copy(std::bit_cast<std::array<uint64_t, 2>>(operand), value.bits_);
  value.owner_ = owner;
  return value;
}

Operand Access::operandOf(Value value) {
  auto operand = std::bit_cast<Operand>(value.bits_);
  if (!operand) throw Error("a Value is used that holds no value");
  return operand;
}

Block Access::makeBlock(BlockId id, uint64_t owner) {
  Block block;
  block.index_ = id.index();
  block.owner_ = owner;
  return block;
}

Value Value::integer(Type type, int64_t number) {
  if (!isInteger(translate(type))) throw Error("Value::integer needs an integer type");
  return Access::makeValue(Operand::ofInteger(translate(type), number), 0);
}

Value Value::floating(Type type, double number) {
  if (!isFloat(translate(type))) throw Error("Value::floating needs F32 or F64");
  return Access::makeValue(Operand::ofFloat(translate(type), number), 0);
}

Type Value::type() const {
  return static_cast<Type>(std::ranges::find(kTypes, Access::operandOf(*this).type) -
                           kTypes.begin());
}

void FunctionState::fail(std::string_view message) const {
  throw Error(concat("in '", builder.function().name(), "': ", message));
}

Operand FunctionState::operand(Value value) const {
  uint64_t owner = Access::ownerOf(value);
  if (owner && owner != serial && owner != moduleSerial) {
    fail("a value belongs to another function or module");
  }
  return Access::operandOf(value);
}

BlockId FunctionState::block(Block block) const {
  if (Access::ownerOf(block) != serial) fail("a block does not belong to this function");
  return Access::idOf(block);
}

Builder& FunctionState::open() {
  const Instruction* last = builder.function().block(builder.block()).last;
  if (last && builder.function().has(*last, Trait::Terminator)) {
    fail("the current block has ended; move to another");
  }
  return builder;
}

Value FunctionState::result(Operand operand) const { return Access::makeValue(operand, serial); }

// Function

Value Function::parameter(size_t index) {
  FunctionState& self = stateOf(this);
  std::span<const Operand> parameters = self.builder.function().parameters().defs();
  if (index >= parameters.size()) self.fail(concat("there is no parameter ", index));
  return self.result(parameters[index]);
}

Value Function::local(uint64_t size, uint32_t alignment) {
  FunctionState& self = stateOf(this);
  checkSize(size, alignment);
  return self.result(Operand::ofSlot(self.builder.function().slots.add({size, alignment})));
}

Block Function::addBlock() {
  FunctionState& self = stateOf(this);
  return Access::makeBlock(self.builder.function().newBlock(), self.serial);
}

void Function::moveTo(Block block) {
  FunctionState& self = stateOf(this);
  self.builder.moveToEnd(self.block(block));
}

void Function::setLocation(uint32_t line, uint32_t column) {
  FunctionState& self = stateOf(this);
  minicc::Function& function = self.builder.function();
  self.builder.location = self.sources.makeLocation(function.module().sourceName, line, column);
  if (!function.location)
    function.location = function.parameters().location = self.builder.location;
}

Value Function::unary(Unary operation, Value x) {
  FunctionState& self = stateOf(this);
  return self.result(self.open().unary(lookUp(kUnary, operation), self.operand(x)));
}

Value Function::binary(Binary operation, Value x, Value y) {
  FunctionState& self = stateOf(this);
  return self.result(
      self.open().binary(lookUp(kBinary, operation), self.operand(x), self.operand(y)));
}

Value Function::convert(Conversion conversion, Type to, Value x) {
  FunctionState& self = stateOf(this);
  return self.result(
      self.open().convert(lookUp(kConversions, conversion), translate(to), self.operand(x)));
}

Value Function::compare(Condition condition, Value x, Value y) {
  FunctionState& self = stateOf(this);
  return self.result(
      self.open().compare(lookUp(kConditions, condition), self.operand(x), self.operand(y)));
}

Value Function::load(Type type, Value address) {
  FunctionState& self = stateOf(this);
  return self.result(self.open().load(translate(type), self.operand(address)));
}

void Function::store(Value x, Value address) {
  FunctionState& self = stateOf(this);
  self.open().store(self.operand(x), self.operand(address));
}

Value Function::call(Value callee, const Signature& signature,
                     const std::vector<Value>& arguments) {
  FunctionState& self = stateOf(this);
  std::vector<Operand> operands;
  operands.reserve(arguments.size());
  for (Value argument : arguments) operands.push_back(self.operand(argument));
  const minicc::Signature& kept = translate(self.builder.function().module(), signature, operands);
  Instruction& call = self.open().call(kept, self.operand(callee), operands);
  return signature.result ? self.result(call.result()) : Value();
}

void Function::jump(Block target) {
  FunctionState& self = stateOf(this);
  self.open().jump(self.block(target));
}

void Function::branch(Condition condition, Value x, Value y, Block ifTrue, Block ifFalse) {
  FunctionState& self = stateOf(this);
  self.open().branch(lookUp(kConditions, condition), self.operand(x), self.operand(y),
                     self.block(ifTrue), self.block(ifFalse));
}

void Function::switchOn(Value x, const std::vector<Case>& cases, Block otherwise) {
  FunctionState& self = stateOf(this);
  std::vector<SwitchCase> translated;
  translated.reserve(cases.size());
  for (const Case& each : cases) translated.push_back({each.number, self.block(each.target)});
  self.open().switchOn(self.operand(x), self.block(otherwise), translated);
}

void Function::returnValue(Value x) {
  FunctionState& self = stateOf(this);
  Operand result = self.operand(x);
  self.open().returnValues({&result, 1});
}

void Function::returnNothing() { stateOf(this).open().returnValues({}); }

}  // namespace minicc::api
