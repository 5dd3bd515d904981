#include "target-x86/abi/convention.h"

#include <algorithm>

#include "mir/ir/eightbyte_class.h"

namespace minicc::x86 {

namespace {

using Class = EightbyteClass;

Piece pieceOf(const Aggregate& aggregate, uint32_t offset, Class eightbyte) {
  uint32_t size = std::min<uint64_t>(aggregate.size - offset, kEightbyte);
  if (eightbyte == Class::Integer) return {integerOfSize(std::bit_ceil(size)), offset, size};
  return {size <= sizeOf(Type::F32) ? Type::F32 : Type::F64, offset, size};
}

Classification classifyAggregate(const Aggregate& aggregate) {
  if (aggregate.isInMemory) return {Classification::Memory};
  if (aggregate.fields.size() == 1 && isVector(aggregate.fields[0].type) &&
      sizeOf(aggregate.fields[0].type) == aggregate.size) {
    return classify({aggregate.fields[0].type});
  }
  if (aggregate.size > uint64_t{2} * kEightbyte) {
    bool isComplexF80 =
        aggregate.isComplex && !aggregate.fields.empty() && aggregate.fields[0].type == Type::F80;
    return {isComplexF80 ? Classification::X87 : Classification::Memory};
  }

  Class classes[2] = {};
  for (const Field& field : aggregate.fields) {
    unsigned size = sizeOf(field.type);
    // MIR has no narrower float, so an F32 at the end may stand for a half of that size.
    if (field.type == Type::F32 && field.offset + size / 2 == aggregate.size) size /= 2;
    if (field.offset % size != 0 || field.offset + size > aggregate.size) {
      return {Classification::Memory};
    }
    Class& eightbyte = classes[field.offset / kEightbyte];
    if (field.type == Type::F80) {
      eightbyte = merge(eightbyte, Class::X87);
      classes[1] = merge(classes[1], Class::X87Up);
    } else if (field.type == Type::V128) {
      eightbyte = merge(eightbyte, Class::Sse);
      classes[1] = merge(classes[1], Class::SseUp);
    } else {
      eightbyte = merge(eightbyte, isInteger(field.type) ? Class::Integer : Class::Sse);
    }
  }
  if (classes[0] == Class::X87 && classes[1] == Class::X87Up) return {Classification::X87};
  if (classes[0] >= Class::X87 || classes[1] >= Class::X87) return {Classification::Memory};

  if (classes[0] == Class::Sse && classes[1] == Class::SseUp) return classify({Type::V128});
  Classification result;
  for (unsigned i = 0; i < 2; ++i) {
    if (classes[i] == Class::None) continue;
    result.storage[result.pieceCount++] = pieceOf(aggregate, i * kEightbyte, classes[i]);
  }
  return result;
}

}  // namespace

unsigned Classification::count(RegisterClass registerClass) const {
  unsigned total = 0;
  for (const Piece& piece : pieces()) total += classOf(piece.type) == registerClass;
  return total;
}

Classification classify(const Parameter& parameter) {
  if (!parameter.aggregate) {
    return {Classification::Registers, {{parameter.type, 0, sizeOf(parameter.type)}}, 1};
  }
  Classification result = classifyAggregate(*parameter.aggregate);
  bool isLeftOut = parameter.aggregate->isEmpty && result.where != Classification::Registers;
  return isLeftOut ? Classification() : result;
}

bool ArgumentPlacer::fitsInRegisters(const Classification& classification) const {
  return classification.where == Classification::Registers &&
         integers_ + classification.count(RegisterClass::Integer) <= kIntegerArgumentCount &&
         floats_ + classification.count(RegisterClass::Float) <= kFloatArgumentCount;
}

Register ArgumentPlacer::takeRegister(Type type) {
  if (classOf(type) == RegisterClass::Float)
    return floats_ < kFloatArgumentCount ? kFloatArguments[floats_++] : Register::None;
  return integers_ < kIntegerArgumentCount ? kIntegerArguments[integers_++] : Register::None;
}

uint64_t ArgumentPlacer::takeStack(const Parameter& parameter) {
  const Aggregate* aggregate = parameter.aggregate;
  uint32_t alignment =
      std::max(aggregate ? aggregate->alignment : sizeOf(parameter.type), kEightbyte);
  uint64_t offset = alignUp(stackSize_, alignment);
  stackSize_ = offset + alignUp(aggregate ? aggregate->size : sizeOf(parameter.type), kEightbyte);
  stackAlignment_ = std::max(stackAlignment_, alignment);
  return offset;
}

Register resultRegister(std::span<const Parameter> results, unsigned index) {
  bool isFloatResult = !isInteger(results[index].type);
  unsigned position = index == 1 && isInteger(results[0].type) != isFloatResult;
  return isFloatResult ? kFloatResults[position] : kIntegerResults[position];
}

}  // namespace minicc::x86
