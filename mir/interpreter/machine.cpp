// Symbols, calls and the start and end of a program. The program's calls use a stack of their own,
// so its recursion is not the interpreter's.

#include "mir/interpreter/machine.h"

#include <algorithm>
#include <cstdio>

#include "mir/interpreter/interpreter.h"
#include "mir/interpreter/library.h"
#include "mir/support/error.h"
#include "mir/support/text.h"

namespace minicc {

int interpret(const Module& module, std::span<const std::string> arguments) {
  for (const auto& function : module.functions) {
    if (function->form == Form::Generic) continue;
    throw CompileError{function->location, "only generic MIR can be interpreted"};
  }
  interpreter::Machine machine(module);
  try {
    int status = machine.runProgram(arguments);
    std::fflush(stdout);
    return status;
  } catch (interpreter::Failure& failure) {
    std::fflush(stdout);
    throw CompileError{machine.location(), std::move(failure.message)};
  }
}

namespace interpreter {

namespace {

/// About what the usual native stack of 8 MiB allows small functions.
constexpr size_t kDeepestCall = 200'000;
/// Calls through the library, as from qsort, do use the interpreter's own stack.
constexpr unsigned kDeepestCallBack = 200;

constexpr uint64_t kWord = sizeof(uint64_t);
// A System V va_list has two counters of used registers, then a pointer to arguments on the stack.
// Here the registers are always used up, so code that reads a list by itself finds the same.
constexpr uint64_t kRegistersUsedUp = 48 | uint64_t{176} << 32;

uint64_t roundUp(uint64_t size, uint64_t unit) { return (size + unit - 1) / unit * unit; }

/// As a native call would do: the bits that the giver did not supply are undefined.
Scalar pass(const Argument& given, const Parameter& taken, std::string_view what) {
  Type type = given.parameter.type;
  if (!given.parameter.aggregate != !taken.aggregate ||
      (type != taken.type && (isFloat(type) || isFloat(taken.type)))) {
    throw Failure{concat("the call and the function disagree on the type of ", what)};
  }
  return Scalar{given.scalar.bits, given.scalar.undefined | ~zeroExtend(-1, type)}.as(taken.type);
}

}  // namespace

ArgumentCursor ArgumentCursor::ofList(Memory& memory, uint64_t list) {
  return {memory, memory.load(list + kWord, kWord).defined("the list of arguments")};
}

void ArgumentCursor::saveInList(uint64_t list) const {
  memory_->store(list, kWord, {kRegistersUsedUp});
  memory_->store(list + kWord, kWord, {address});
}

uint64_t ArgumentCursor::skip(const Parameter& parameter) {
  const Aggregate* aggregate = parameter.aggregate;
  if (aggregate) address = roundUp(address, aggregate->alignment);
  return std::exchange(address, address + (aggregate ? roundUp(aggregate->size, kWord) : kWord));
}

Machine::Machine(const Module& module)
    : module_(module), addresses_(module.symbolCount()), bodies_(module.symbolCount()) {
  for (const auto& function : module.functions) bodies_[function->symbol] = function.get();
}

Location Machine::location() const {
  if (stack_.empty()) return {};
  return stack_.back().function->sourceOf(stack_.back().current->location);
}

void Machine::placeSymbols() {
  // Labels are close together, since data may hold their differences in a few bytes.
  uint64_t nextLabel = memory.allocate(0, Storage::Elsewhere, "a label");
  for (uint32_t i = 0; i < module_.symbolCount(); ++i) {
    const Symbol& symbol = module_.symbol(SymbolId(i));
    uint64_t& address = addresses_[SymbolId(i)];
    if (symbol.aliasOf || (symbol.linkage == Linkage::Weak && !symbol.isDefined)) continue;
    if (symbol.kind == SymbolKind::Label) {
      address = nextLabel++;
    } else if (symbol.kind == SymbolKind::Data && symbol.isDefined) {
      address = memory.allocate(symbol.size, Storage::Static, "@", symbol.name);
    } else if (symbol.kind == SymbolKind::Data) {
      address = placeLibraryData(memory, symbol.name);
    } else {
      address = memory.allocate(0, Storage::Elsewhere, "@", symbol.name);
      functionsByAddress_[address] = SymbolId(i);
    }
  }
  for (uint32_t i = 0; i < module_.symbolCount(); ++i) {
    const Symbol& symbol = module_.symbol(SymbolId(i));
    if (symbol.kind != SymbolKind::Data || !symbol.isDefined || symbol.aliasOf) continue;
    initialize(symbol, addresses_[SymbolId(i)]);
  }
}

void Machine::initialize(const Symbol& data, uint64_t address) {
  memory.fill(address, {}, data.size);
  memory.write(address, {reinterpret_cast<const char*>(data.bytes.data()), data.bytes.size()});
  for (const Relocation& relocation : data.relocations) {
    uint64_t origin = relocation.relativeTo ? addressOf(relocation.relativeTo) : 0;
    memory.store(address + relocation.offset, relocation.size,
                 {addressOf(relocation.symbol) + relocation.addend - origin});
  }
  if (data.isConstant) memory.makeConstant(address);
}

uint64_t Machine::addressOf(SymbolId symbol) const {
  while (SymbolId original = module_.symbol(symbol).aliasOf) symbol = original;
  return addresses_[symbol];
}

int Machine::runProgram(std::span<const std::string> arguments) {
  placeSymbols();
  int status = 0;
  try {
    runAll(module_.constructors, false);
    status = runMain(arguments);
  } catch (const Exit& exit) {
    status = exit.status;
  }
  try {
    runAll(module_.destructors, true);
  } catch (const Exit& exit) {
    status = exit.status;
  }
  return status & UINT8_MAX;
}

void Machine::runAll(std::vector<Initializer> initializers, bool isBackwards) {
  std::ranges::stable_sort(initializers, {}, &Initializer::priority);
  if (isBackwards) std::ranges::reverse(initializers);
  for (const Initializer& each : initializers) callBack(addressOf(each.function), {});
}

int Machine::runMain(std::span<const std::string> arguments) {
  SymbolId main = module_.find("main");
  if (!main || !bodies_[main]) throw Failure{"there is no function 'main' to interpret"};
  uint64_t list = memory.allocate(kWord * (arguments.size() + 1), Storage::Static, "argv");
  uint64_t entry = list;
  for (const std::string& argument : arguments) {
    uint64_t copy = memory.allocate(argument.size() + 1, Storage::Static, "a program argument");
    memory.write(copy, {argument.c_str(), argument.size() + 1});
    memory.store(std::exchange(entry, entry + kWord), kWord, {copy});
  }
  memory.store(entry, kWord, {});  // ends the arguments, and is an empty environment
  const Argument passed[] = {{{arguments.size()}}, {{list}}, {{entry}}};
  Scalar status = callBack(addressOf(main), passed).as(Type::I8);
  if (!status.undefined) return int(status.bits);
  throw CompileError{bodies_[main]->location, "the exit status depends on an undefined value"};
}

Scalar Machine::callBack(uint64_t function, std::span<const Argument> arguments) {
  auto entry = functionsByAddress_.find(function);
  if (entry == functionsByAddress_.end() || !bodies_[entry->second]) {
    throw Failure{"the function to call back is not one that this file defines"};
  }
  if (++callBackDepth_ > kDeepestCallBack)
    throw Failure{"calls through the library nest too deeply"};
  size_t outerFloor = std::exchange(floor_, stack_.size());
  enter(*bodies_[entry->second], arguments, 0);
  while (stack_.size() > floor_) step();
  floor_ = outerFloor;
  --callBackDepth_;
  return returned_;
}

void Machine::call(const Instruction& instruction) {
  const Signature& signature = stack_.back().function->signatureOf(instruction);
  auto entry = functionsByAddress_.find(read(instruction.use(0)).defined("the function to call"));
  if (entry == functionsByAddress_.end()) throw Failure{"what is called is not a function"};
  uint32_t next = 1;
  uint64_t resultAddress = signature.returnsAggregate() ? readAddress(instruction.use(next++)) : 0;
  std::vector<Argument> arguments;
  for (const Parameter& parameter : signature.parameters) {
    arguments.push_back({read(instruction.use(next++)), parameter});
  }
  if (const Function* body = bodies_[entry->second]) return enter(*body, arguments, resultAddress);

  size_t depth = stack_.size();
  size_t objectCount = stack_.back().objects.size();
  Argument result = callLibrary(*this, module_.symbol(entry->second).name, arguments);
  if (stack_.size() == depth) releaseObjects(objectCount);
  deliver({&result, 1});
}

void Machine::enter(const Function& function, std::span<const Argument> arguments,
                    uint64_t resultAddress) {
  const Signature& signature = *function.signature;
  if (stack_.size() == kDeepestCall) {
    throw Failure{concat("calls nest deeper than the interpreter's limit of ", kDeepestCall)};
  }
  if (arguments.size() < signature.parameters.size()) {
    throw Failure{concat("the call gives '", function.name(), "' too few arguments")};
  }
  if (signature.returnsAggregate() != (resultAddress != 0)) {
    throw Failure{"the call and the function disagree on the type of the result"};
  }

  // The new activation is pushed last, so that a failure is reported at the call.
  Activation callee{&function, function.parameters().next,
                    IdVector<ValueId, Scalar>(function.valueCount())};
  callee.slots.assign(function.slots.size());
  callee.serial = ++callCount_;
  const Operand* def = function.parameters().firstOperand;
  if (resultAddress) callee.values[def++->value()] = {resultAddress};
  for (size_t i = 0; i < signature.parameters.size(); ++i) {
    Scalar value = pass(arguments[i], signature.parameters[i], "an argument");
    if (const Aggregate* aggregate = signature.parameters[i].aggregate) {
      callee.objects.push_back(memory.allocate(aggregate->size, Storage::Stack, "an argument"));
      memory.copy(callee.objects.back(), value.defined("the address"), aggregate->size);
      value = {callee.objects.back()};
    }
    callee.values[def++->value()] = value;
  }
  stack_.push_back(std::move(callee));
  if (signature.isVariadic) {
    stack_.back().variableArguments = pack(arguments.subspan(signature.parameters.size()));
  }
}

uint64_t Machine::pack(std::span<const Argument> arguments) {
  ArgumentCursor cursor(memory, 0);
  for (const Argument& argument : arguments) cursor.skip(argument.parameter);
  uint64_t start = cursor.address = allocateOnStack(cursor.address, "the variable arguments");
  for (const auto& [scalar, parameter] : arguments) {
    if (parameter.aggregate) {
      memory.copy(cursor.skip(parameter), scalar.defined("the address"), parameter.aggregate->size);
    } else {
      memory.store(cursor.skip(parameter), sizeOf(parameter.type), scalar);
    }
  }
  return start;
}

void Machine::leave(const Instruction& instruction) {
  std::vector<Argument> results;
  for (const Operand& use : instruction.uses()) results.push_back({read(use), {use.type}});
  popActivation();
  if (stack_.size() > floor_) return deliver(results);
  returned_ = results.empty() ? Scalar() : results[0].scalar;
}

/// Finishes the current instruction, which is a call.
void Machine::deliver(std::span<const Argument> results) {
  Activation& caller = stack_.back();
  for (uint32_t i = 0; i < caller.current->defCount; ++i) {
    const Operand& def = caller.current->def(i);
    caller.values[def.value()] = i < results.size() ? pass(results[i], {def.type}, "the result")
                                                    : Scalar::arbitrary(def.type);
  }
  caller.current = caller.current->next;
}

void Machine::popActivation() {
  releaseObjects(0);
  for (uint64_t slot : stack_.back().slots) memory.release(slot);
  stack_.pop_back();
}

void Machine::releaseObjects(size_t kept) {
  std::vector<uint64_t>& objects = stack_.back().objects;
  for (; objects.size() > kept; objects.pop_back()) memory.release(objects.back());
}

uint64_t Machine::allocateOnStack(uint64_t size, std::string_view kind) {
  return stack_.back().objects.emplace_back(memory.allocate(size, Storage::Stack, kind));
}

uint64_t Machine::markCall() {
  marks_.push_back({stack_.size(), stack_.back().serial, stack_.back().current});
  return marks_.size() - 1;
}

void Machine::returnToCall(uint64_t mark) {
  if (mark >= marks_.size()) throw Failure{"setjmp did not fill the buffer"};
  auto [depth, serial, call] = marks_[mark];
  if (depth > stack_.size() || stack_[depth - 1].serial != serial) {
    throw Failure{"the function that called setjmp has returned"};
  }
  if (depth <= floor_) throw Failure{"the interpreter cannot jump out of a library function"};
  while (stack_.size() > depth) popActivation();
  stack_.back().current = call;
}

}  // namespace interpreter

}  // namespace minicc
