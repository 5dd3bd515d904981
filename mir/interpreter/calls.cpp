// Calls, returns and frames. The program's calls use a stack of their own, so its recursion is not
// the interpreter's.
//
// Each call of an allocated function has its own registers. What a real callee could do to them is
// stated apart: a call destroys those that its opcode clobbers, and a framed function fails unless
// it leaves the others as it found them.

#include <algorithm>

#include "mir/analysis/tail_position.h"
#include "mir/interpreter/machine.h"
#include "mir/support/text.h"

namespace minicc::interpreter {

namespace {

/// About what the usual native stack of 8 MiB allows small functions.
constexpr size_t kDeepestCall = 200'000;
/// Calls through the library, as from qsort, do use the interpreter's own stack.
constexpr unsigned kDeepestCallBack = 200;
constexpr size_t kFloatStackSize = 8;
constexpr uint64_t kF80Size = sizeOf(Type::F80);
/// What a framed function finds in the registers that it must preserve, plus the register's number.
constexpr uint64_t kCallersValue = 0xca11e45a4ed00000;

/// Reads a transfer's registers in turn.
class Receiver {
 public:
  Receiver(const Transfer& transfer, std::string_view what) : transfer_(transfer), what_(what) {}

  /// As in a native call, the bits that the giver did not supply are undefined.
  Vector take(Type type) {
    std::span<const Argument> given = transfer_.inRegisters(classOf(type));
    size_t turn = taken_[unsigned(classOf(type))]++;
    isShort |= turn >= given.size();
    if (turn >= given.size()) return kArbitraryVector;
    if (isFloat(type) && isFloat(given[turn].type) && type != given[turn].type) {
      throw Failure{concat("the call and the function disagree on the type of ", what_)};
    }
    return given[turn].whole();
  }
  void take(const Passing& passing, Memory& memory, uint64_t address) {
    for (const Passing::Piece& piece : passing.pieces()) {
      storePiece(memory, address, piece, take(piece.type));
    }
  }

  bool isShort = false;

 private:
  const Transfer& transfer_;
  std::string_view what_;
  size_t taken_[kRegisterClassCount] = {};
};

Argument loadPiece(Memory& memory, uint64_t aggregate, const Passing::Piece& piece) {
  if (isVector(piece.type))
    return Argument::of(loadWhole(memory, aggregate + piece.offset, piece.type), piece.type);
  Scalar scalar = memory.load(aggregate + piece.offset, piece.size);
  if (piece.size < sizeOf(piece.type)) scalar.undefined |= UINT64_MAX << 8 * piece.size;
  return {scalar, piece.type};
}

/// A caller extends a narrow argument to 32 bits.
Argument extended(Argument argument, const Parameter& parameter) {
  if (argument.type >= Type::I32) return argument;
  Opcode extension = parameter.isSigned ? Opcode::SExt : Opcode::ZExt;
  return {compute({extension, argument.type, Type::I32}, argument.scalar), Type::I32};
}

bool needsFrame(const Function& function) {
  const Frame& frame = function.frame;
  return function.form == Form::Framed &&
         (frame.size != 0 || !frame.savedRegisters.empty() || frame.usesFramePointer);
}

size_t placesNeededBy(const Function& function) {
  return function.form >= Form::Allocated ? 2 * kMaxRegisters : function.valueCount();
}

}  // namespace

void FloatStack::push(F80 number) {
  if (numbers_.size() == kFloatStackSize) throw Failure{"the stack of floats overflows"};
  numbers_.push_back(number);
}

F80 FloatStack::pop() {
  if (numbers_.empty()) {
    if (offered_ == 0) throw Failure{"the stack of floats is empty"};
    return 0.75L + offered_--;
  }
  F80 top = numbers_.back();
  numbers_.pop_back();
  return top;
}

void FloatStack::reset(unsigned offered) {
  numbers_.clear();
  offered_ = offered;
}

Location Machine::location() const {
  return stack_.empty() ? Location() : function().sourceOf(instruction().location);
}

void Machine::reset() {
  stack_.clear();
  marks_.clear();
  tables_.clear();
  floatStack = {};
  floor_ = callBackDepth_ = 0;
}

Transfer Machine::run(const Function& function, const Transfer& arguments) {
  if (++callBackDepth_ > kDeepestCallBack) {
    throw Failure{"calls through the library nest too deeply", true};
  }
  size_t outerFloor = std::exchange(floor_, stack_.size());
  enter(function, arguments);
  while (stack_.size() > floor_) step();
  floor_ = outerFloor;
  --callBackDepth_;
  return returned_;
}

Transfer Machine::callBack(uint64_t function, const Transfer& arguments) {
  const Function* body = environment_.bodyAt(function);
  if (!body) throw Failure{"the function to call back is not one that this file defines"};
  return run(*body, arguments);
}

void Machine::call(const Instruction& instruction) {
  uint64_t callee = read(instruction.use(0)).defined("the function to call");
  bool isJump = function().has(instruction, Trait::Terminator);
  if (isJump) checkCallersState();
  if (!isJump && !stack_.back().hasFrame) throw Failure{"the frame is not set up at the call"};
  Transfer arguments = isGeneric(instruction.opcode) ? genericArguments(instruction)
                                                     : selectedArguments(instruction);
  floatStack.reset();
  bool isTail = isJump || (instruction.isTailCall() && isGeneric(instruction.opcode) &&
                           TailPositions(function()).findWorkAfter(instruction).empty());
  if (const Function* body = environment_.bodyAt(callee)) {
    if (isTail) popActivation();
    return enter(*body, arguments);
  }
  if (isJump || (isTail && instruction.next->opcode == Opcode::Return)) releaseSlots();

  size_t depth = stack_.size();
  size_t objectCount = stack_.back().objects.size();
  Transfer results = environment_.callOutside(callee, arguments);
  memory.release(arguments.stack);
  if (stack_.size() == depth) releaseObjects(objectCount);
  // After a longjmp, another call is the current one.
  function().has(this->instruction(), Trait::Terminator) ? leave(results) : deliver(results);
}

Transfer Machine::genericArguments(const Instruction& call) {
  const Signature& signature = function().signatureOf(call);
  Transfer transfer;
  transfer.isVariadic = signature.isVariadic;
  Placer placer = Placer::before(signature, target_, processor_);
  if (placer.taken[0]) transfer.add({read(call.use(1))});
  const Operand* use = call.uses().data() + 1 + signature.returnsAggregate();
  for (const Parameter& parameter : signature.parameters) {
    Argument argument = extended(Argument::of(readWhole(*use++), parameter.type), parameter);
    uint64_t address = parameter.aggregate ? argument.scalar.defined("the address") : 0;
    Placer::Place place = placer.place(parameter);
    for (const Passing::Piece& piece : place.passing.pieces()) {
      transfer.add(parameter.aggregate ? extended(loadPiece(memory, address, piece), parameter)
                                       : argument);
    }
    if (!place.isOnStack()) continue;
    if (!transfer.stack) {
      uint64_t size = Placer::after(signature, target_, processor_).stackSize;
      transfer.stack = memory.allocate(size, Storage::Stack, "the arguments on the stack");
    }
    uint64_t to = transfer.stack + place.stackOffset;
    parameter.aggregate ? memory.copy(to, address, parameter.aggregate->size)
                        : storeWhole(memory, to, argument.type, argument.whole());
  }
  return transfer;
}

Transfer Machine::selectedArguments(const Instruction& call) {
  Transfer transfer;
  for (const Operand& use : call.uses().subspan(1)) {
    if (use.reg != target_.variadicRegister) {
      transfer.add(Argument::of(readWhole(use), use.type));
      continue;
    }
    transfer.isVariadic = true;
    if (read(use).as(Type::I8).defined("the count of floats") <
        transfer.inRegisters(RegisterClass::Float).size()) {
      throw Failure{"the call passes more floats than it announces"};
    }
  }
  Activation& caller = stack_.back();
  if (function().has(call, Trait::Terminator)) {
    transfer.stack = std::exchange(caller.incoming, 0);
    return transfer;
  }
  // The callee owns its arguments. The copying of a large one may itself take a call, which has
  // none.
  const Operand& callee = call.use(0);
  if (callee.isSymbol() && callee.symbol() == function().module().runtime(Runtime::Memcpy))
    return transfer;
  for (uint32_t i = 0; i < caller.slots.size() && !transfer.stack; ++i) {
    if (caller.slots[SlotId(i)] && function().slots[SlotId(i)].kind == SlotKind::Outgoing) {
      transfer.stack = std::exchange(caller.slots[SlotId(i)], 0);
    }
  }
  return transfer;
}

void Machine::enter(const Function& function, const Transfer& arguments) {
  if (stack_.size() == kDeepestCall) {
    throw Failure{concat("calls nest deeper than the interpreter's limit of ", kDeepestCall), true};
  }
  size_t base = stack_.empty() ? 0 : stack_.back().base + placesNeededBy(this->function());
  if (size_t end = base + placesNeededBy(function); end > values_.size()) values_.resize(end);
  bool hasRegisters = function.form >= Form::Allocated;
  stack_.push_back({&function, &function.parameters(), base, hasRegisters, !needsFrame(function),
                    ++callCount_, arguments.stack});
  Activation& callee = stack_.back();
  callee.slots.assign(function.slots.size());
  if (function.signature->isVariadic && !callee.incoming) {
    callee.incoming = memory.allocate(0, Storage::Stack, "the arguments on the stack");
  }
  if (hasRegisters) {
    std::fill_n(&values_[base], kMaxRegisters, kArbitraryVector);
    for (Register reg : target_.calleeSaved) registerOf(reg)[0] = {kCallersValue + indexOf(reg)};
  }
  try {
    function.form == Form::Generic ? receiveParameters(arguments)
                                   : receiveInRegisters(arguments, "an argument");
  } catch (const Failure&) {
    stack_.pop_back();  // so that it is reported at the call
    throw;
  }
  if (watcher) watcher->willExecute(function, function.parameters());
  advance();
}

void Machine::receiveParameters(const Transfer& arguments) {
  Activation& callee = stack_.back();
  const Signature& signature = *function().signature;
  Receiver receiver(arguments, "an argument");
  Placer placer = Placer::before(signature, target_, processor_);
  uint32_t next = 0;
  if (signature.returnsAggregate()) {
    callee.result = placer.taken[0]
                        ? receiver.take(Type::I64)[0].defined("the address of the result")
                        : allocateOnStack(signature.results[0].aggregate->size, "the result");
    define({callee.result}, Type::I64, next++);
  }
  for (const Parameter& parameter : signature.parameters) {
    Placer::Place place = placer.place(parameter);
    Vector value = {Scalar{arguments.stack + place.stackOffset}};
    if (place.isOnStack()) {
      receiver.isShort |= !arguments.stack;
      if (arguments.stack && !parameter.aggregate) {
        value = loadWhole(memory, value[0].bits, parameter.type);
      }
    } else if (parameter.aggregate) {
      // Whole registers are stored, so there is room for them.
      constexpr uint64_t kRoom = sizeof(uint64_t) - 1;
      value[0] = {allocateOnStack((parameter.aggregate->size + kRoom) & ~kRoom, "an argument")};
      receiver.take(place.passing, memory, value[0].bits);
    } else {
      value = receiver.take(parameter.type);
    }
    defineWhole(instruction().def(next++), value);
  }
  if (receiver.isShort) {
    throw Failure{concat("the call gives '", function().name(),
                         "' too few arguments, or some of the wrong type")};
  }
  if (!signature.isVariadic) return;
  callee.variadic = {arguments};
  callee.variadic[0].stack = callee.incoming;
}

/// Each definition of the current instruction takes the next register of its class.
void Machine::receiveInRegisters(const Transfer& transfer, std::string_view what) {
  Receiver receiver(transfer, what);
  for (const Operand& def : instruction().defs()) {
    defineWhole(def, receiver.take(def.type));
  }
}

void Machine::startVariableArguments(uint64_t list) {
  cursorAt(list).start(stack_.back().variadic[0],
                       Placer::after(*function().signature, target_, processor_),
                       allocateOnStack(ArgumentCursor::kSaveAreaSize, "the variable arguments"));
}

ArgumentCursor Machine::cursorAfter(const Transfer& arguments, unsigned namedCount) {
  ArgumentCursor cursor = cursorAt(allocateOnStack(ArgumentCursor::kListSize, "a list"));
  cursor.start(arguments, {target_, processor_, {namedCount}},
               allocateOnStack(ArgumentCursor::kSaveAreaSize, "the variable arguments"));
  return cursor;
}

Transfer Machine::resultsOf(const Instruction& exit) {
  checkCallersState();
  Transfer results;
  for (const Operand& use : exit.uses()) results.add(Argument::of(readWhole(use), use.type));
  uint64_t address = stack_.back().result;
  if (!address) return results;

  const Aggregate& aggregate = *function().signature->results[0].aggregate;
  Passing passing = processor_.classify(aggregate);
  if (passing.where == Passing::Memory) results.add({{address}});
  for (const Passing::Piece& piece : passing.pieces())
    results.add(loadPiece(memory, address, piece));
  for (uint64_t i = aggregate.size / kF80Size; passing.where == Passing::FloatStack && i-- > 0;) {
    floatStack.push(loadF80(memory, address + i * kF80Size));
  }
  return results;
}

void Machine::leave(const Transfer& results) {
  popActivation();
  if (stack_.size() > floor_) return deliver(results);
  returned_ = results;
}

/// Finishes the current instruction, which is a call.
void Machine::deliver(const Transfer& results) {
  const Instruction& call = instruction();
  if (stack_.back().hasRegisters) {
    for (Register reg : function().clobbers(call)) registerOf(reg) = kArbitraryVector;
  }
  receiveInRegisters(results, "the result");
  if (isGeneric(call.opcode) && function().signatureOf(call).returnsAggregate()) {
    const Aggregate& aggregate = *function().signatureOf(call).results[0].aggregate;
    Passing passing = processor_.classify(aggregate);
    uint64_t address = readAddress(call.use(1));
    Receiver(results, "the result").take(passing, memory, address);
    for (uint64_t i = 0; passing.where == Passing::FloatStack && i < aggregate.size / kF80Size;
         ++i) {
      storeF80(memory, address + i * kF80Size, floatStack.pop());
    }
  }
  advance();
}

void Machine::setUpFrame() {
  if (std::exchange(stack_.back().hasFrame, true) && needsFrame(function())) {
    throw Failure{"the frame is set up already"};
  }
  std::copy_n(&registerOf(Register{0}), kMaxRegisters, &registerOf(Register{kMaxRegisters}));
}

void Machine::takeDownFrame() {
  if (!stack_.back().hasFrame) throw Failure{"there is no frame to take down"};
  stack_.back().hasFrame = !needsFrame(function());
  for (Register reg : function().frame.savedRegisters) {
    registerOf(reg) = registerOf(Register(kMaxRegisters + indexOf(reg)));
  }
  releaseSlots();
}

void Machine::checkCallersState() {
  if (function().form != Form::Framed) return;
  if (needsFrame(function()) && stack_.back().hasFrame) throw Failure{"the frame is still set up"};
  for (Register reg : target_.calleeSaved) {
    Scalar found = registerOf(reg)[0];
    if (found.undefined || found.bits != kCallersValue + indexOf(reg)) {
      throw Failure{concat("the caller's ", target_.nameOf(reg), " is not restored")};
    }
  }
}

void Machine::popActivation() {
  releaseSlots();
  releaseObjects(0);
  memory.release(stack_.back().incoming);
  stack_.pop_back();
}

void Machine::releaseSlots() {
  for (uint64_t& slot : stack_.back().slots) memory.release(std::exchange(slot, 0));
}

void Machine::releaseObjects(size_t kept) {
  std::vector<uint64_t>& objects = stack_.back().objects;
  for (; objects.size() > kept; objects.pop_back()) memory.release(objects.back());
}

uint64_t Machine::allocateOnStack(uint64_t size, std::string_view kind) {
  return stack_.back().objects.emplace_back(memory.allocate(size, Storage::Stack, kind));
}

uint64_t Machine::markCall() {
  Mark& mark = marks_.emplace_back(Mark{stack_.size(), stack_.back().serial, &instruction(), {}});
  if (stack_.back().hasRegisters) {
    mark.registers.assign(&registerOf(Register{0}), &registerOf(Register{kMaxRegisters}));
  }
  return marks_.size() - 1;
}

void Machine::returnToCall(uint64_t mark) {
  if (mark >= marks_.size()) throw Failure{"setjmp did not fill the buffer"};
  const auto& [depth, serial, call, registers] = marks_[mark];
  if (depth > stack_.size() || stack_[depth - 1].serial != serial) {
    throw Failure{"the function that called setjmp has returned"};
  }
  if (depth <= floor_) throw Failure{"the interpreter cannot jump out of a library function", true};
  while (stack_.size() > depth) popActivation();
  stack_.back().current = call;
  std::ranges::copy(registers, values_.begin() + ptrdiff_t(stack_.back().base));
}

}  // namespace minicc::interpreter
