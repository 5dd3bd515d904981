// The System V calling convention (psABI section 3.2.3), stated once for calls, parameters,
// results and variadic arguments.
#pragma once

#include <span>

#include "mir/ir/signature.h"
#include "target-x86/registers.h"

namespace minicc::x86 {

inline constexpr Register kIntegerArguments[] = {kRdi, kRsi, kRdx, kRcx, kR8, kR9};
inline constexpr Register kIntegerResults[] = {kRax, kRdx};
inline constexpr Register kFloatArguments[] = {xmm(0), xmm(1), xmm(2), xmm(3),
                                               xmm(4), xmm(5), xmm(6), xmm(7)};
inline constexpr Register kFloatResults[] = {xmm(0), xmm(1)};
constexpr unsigned kIntegerArgumentCount = std::size(kIntegerArguments);
constexpr unsigned kFloatArgumentCount = std::size(kFloatArguments);
constexpr unsigned kEightbyte = 8;
/// The stack must be touched this often as it grows, or it could step over its guard page.
constexpr int64_t kPageSize = 4096;

// A `va_list`, and the area into which a variadic function saves its argument registers.
constexpr int64_t kIntegerOffsetField = 0, kFloatOffsetField = 4;
constexpr int64_t kStackAreaField = 8, kSaveAreaField = 16;
constexpr unsigned kSavedFloatSize = 16;
constexpr unsigned kSavedFloatsStart = kIntegerArgumentCount * kEightbyte;
constexpr unsigned kSaveAreaSize = kSavedFloatsStart + kFloatArgumentCount * kSavedFloatSize;

/// The part of a parameter that one register carries.
struct Piece {
  Type type;
  uint32_t offset;
  uint32_t size;  ///< May be less than the type's: a 3-byte structure travels as an I32.
};

/// How a parameter travels if there are registers to spare.
struct Classification {
  enum Where : uint8_t {
    Registers,
    Memory,
    X87,  ///< In memory as an argument, and on the x87 stack as a result.
  };
  Where where = Registers;
  Piece storage[2] = {};
  unsigned pieceCount = 0;

  std::span<const Piece> pieces() const { return {storage, pieceCount}; }
  unsigned count(RegisterClass registerClass) const;
};

Classification classify(const Parameter& parameter);

/// Deals out argument registers and stack space, from left to right.
class ArgumentPlacer {
 public:
  /// A parameter gets registers for all of its pieces or for none.
  bool fitsInRegisters(const Classification& classification) const;
  /// The next register for a scalar, or Register::None.
  Register takeRegister(Type type);
  /// Returns the offset from the first argument on the stack.
  uint64_t takeStack(const Parameter& parameter);

  unsigned integersTaken() const { return integers_; }
  unsigned floatsTaken() const { return floats_; }
  uint64_t stackSize() const { return stackSize_; }
  uint32_t stackAlignment() const { return stackAlignment_; }

 private:
  unsigned integers_ = 0;
  unsigned floats_ = 0;
  uint64_t stackSize_ = 0;
  uint32_t stackAlignment_ = kEightbyte;
};

/// The register of scalar result `index`.
Register resultRegister(std::span<const Parameter> results, unsigned index);

/// How many F80s a function leaves on the x87 stack, once its signature has been lowered.
inline unsigned x87ResultCount(const Signature& signature) {
  return signature.returnsAggregate() ? signature.results[0].aggregate->size / sizeOf(Type::F80)
                                      : 0;
}

constexpr uint64_t alignUp(uint64_t size, uint64_t alignment) {
  return (size + alignment - 1) & ~(alignment - 1);
}

}  // namespace minicc::x86
