#include "mir/interpreter/convention.h"

#include <algorithm>

namespace minicc::interpreter {

namespace {

constexpr uint64_t kWord = sizeof(uint64_t);

// A `va_list` has an offset into the save area for each class of register, then two pointers.
constexpr uint64_t kOffsetSize = 4, kStackField = 8, kSaveAreaField = 16;
struct SavedRegisters {
  uint64_t start, stride, end;
};
constexpr SavedRegisters kSaved[kRegisterClassCount] = {{0, 8, 48},
                                                        {48, 16, ArgumentCursor::kSaveAreaSize}};

uint64_t roundUp(uint64_t size, uint64_t unit) { return (size + unit - 1) / unit * unit; }

uint64_t sizeOnStack(const Parameter& parameter) {
  return parameter.aggregate ? roundUp(parameter.aggregate->size, kWord)
                             : roundUp(sizeOf(parameter.type), kWord);
}

uint64_t alignmentOnStack(const Parameter& parameter) {
  return std::max<uint64_t>(
      parameter.aggregate ? parameter.aggregate->alignment : sizeOf(parameter.type), kWord);
}

unsigned countOf(const Passing& passing, unsigned registerClass) {
  return std::ranges::count(passing.pieces(), RegisterClass(registerClass),
                            [](const Passing::Piece& piece) { return classOf(piece.type); });
}

}  // namespace

Transfer Transfer::of(std::initializer_list<Argument> arguments) {
  Transfer transfer;
  for (const Argument& argument : arguments) transfer.add(argument);
  return transfer;
}

void Transfer::add(Argument argument) {
  auto registerClass = unsigned(classOf(argument.type));
  assert(counts_[registerClass] < kMostOfOneClass);
  if (sizeOf(argument.type) < kWord) argument.scalar = argument.scalar.inRegister(argument.type);
  registers_[registerClass][counts_[registerClass]++] = argument;
}

void storePiece(Memory& memory, uint64_t aggregate, const Passing::Piece& piece,
                const Vector& value) {
  if (isVector(piece.type)) return storeWhole(memory, aggregate + piece.offset, piece.type, value);
  memory.store(aggregate + piece.offset, piece.size, value[0]);
}

Passing Processor::passingOf(const Parameter& parameter) const {
  if (parameter.aggregate) return classify(*parameter.aggregate);
  return {Passing::Registers, {{parameter.type, 0, sizeOf(parameter.type)}}, 1};
}

Placer Placer::before(const Signature& signature, const Target& target,
                      const Processor& processor) {
  bool hasPointer = signature.returnsAggregate() &&
                    processor.passingOf(signature.results[0]).where == Passing::Memory;
  return {target, processor, {hasPointer}};
}

Placer Placer::after(const Signature& signature, const Target& target, const Processor& processor) {
  Placer placer = before(signature, target, processor);
  for (const Parameter& parameter : signature.parameters) placer.place(parameter);
  return placer;
}

Placer::Place Placer::place(const Parameter& parameter) {
  Passing passing = processor.passingOf(parameter);
  bool fits = passing.where == Passing::Registers;
  for (unsigned each = 0; each < kRegisterClassCount; ++each) {
    fits &= taken[each] + countOf(passing, each) <= target.argumentRegisters[each].size();
  }
  if (fits) {
    for (const Passing::Piece& piece : passing.pieces()) ++taken[unsigned(classOf(piece.type))];
    return {passing};
  }
  if (parameter.aggregate && parameter.aggregate->isEmpty) return {};
  uint64_t offset = roundUp(stackSize, alignmentOnStack(parameter));
  stackSize = offset + sizeOnStack(parameter);
  return {{Passing::Memory}, offset};
}

void ArgumentCursor::start(const Transfer& arguments, const Placer& named, uint64_t saveArea) {
  for (unsigned each = 0; each < kRegisterClassCount; ++each) {
    auto offsetOf = [&](uint64_t number) {
      return kSaved[each].start + number * kSaved[each].stride;
    };
    memory_->store(list_ + each * kOffsetSize, kOffsetSize, {offsetOf(named.taken[each])});
    std::span<const Argument> given = arguments.inRegisters(RegisterClass(each));
    for (size_t i = named.taken[each]; i < given.size(); ++i) {
      storeWhole(*memory_, saveArea + offsetOf(i), each ? Type::V128 : Type::I64, given[i].whole());
    }
  }
  memory_->store(list_ + kStackField, kWord, {arguments.stack + named.stackSize});
  memory_->store(list_ + kSaveAreaField, kWord, {saveArea});
}

bool ArgumentCursor::hasRegistersFor(const Passing& passing) {
  for (unsigned each = 0; each < kRegisterClassCount; ++each) {
    uint64_t needed = countOf(passing, each) * kSaved[each].stride;
    if (needed == 0) continue;
    Scalar offset = memory_->load(list_ + each * kOffsetSize, kOffsetSize);
    if (offset.defined("the list of arguments") + needed > kSaved[each].end) return false;
  }
  return passing.where == Passing::Registers;
}

Vector ArgumentCursor::nextRegister(Type type) {
  auto registerClass = unsigned(classOf(type));
  uint64_t field = list_ + registerClass * kOffsetSize;
  uint64_t offset = memory_->load(field, kOffsetSize).bits;
  memory_->store(field, kOffsetSize, {offset + kSaved[registerClass].stride});
  uint64_t area = memory_->load(list_ + kSaveAreaField, kWord).defined("the list of arguments");
  return loadWhole(*memory_, area + offset, type);
}

uint64_t ArgumentCursor::skip(const Parameter& parameter) {
  uint64_t address = memory_->load(list_ + kStackField, kWord).defined("the list of arguments");
  if (alignmentOnStack(parameter) > kWord) address = roundUp(address, alignmentOnStack(parameter));
  memory_->store(list_ + kStackField, kWord, {address + sizeOnStack(parameter)});
  return address;
}

Vector ArgumentCursor::nextWhole(Type type) {
  if (hasRegistersFor(processor_->passingOf({type}))) return nextRegister(type);
  return loadWhole(*memory_, skip({type}), type);
}

void ArgumentCursor::next(const Parameter& aggregate, uint64_t to) {
  Passing passing = processor_->passingOf(aggregate);
  if (!hasRegistersFor(passing)) {
    if (!aggregate.aggregate->isEmpty)
      memory_->copy(to, skip(aggregate), aggregate.aggregate->size);
    return;
  }
  for (const Passing::Piece& piece : passing.pieces()) {
    storePiece(*memory_, to, piece, nextRegister(piece.type));
  }
}

}  // namespace minicc::interpreter
