// How arguments and results travel. Every call goes by the target's calling convention, whatever
// the forms of the two functions, so a function can call one that is further down the pipeline.
#pragma once

#include <initializer_list>
#include <span>

#include "mir/interpreter/memory.h"
#include "mir/interpreter/vectors.h"
#include "mir/ir/instruction.h"
#include "mir/ir/signature.h"
#include "mir/target.h"

namespace minicc::interpreter {

class Machine;

/// What one register carries.
struct Argument {
  Scalar scalar;
  Type type = Type::I64;
  std::array<Scalar, 3> upper = {kArbitraryVector[1], kArbitraryVector[2], kArbitraryVector[3]};

  static Argument of(const Vector& value, Type type) {
    if (!isVector(type)) return {value[0], type};
    return {value[0], type, {value[1], value[2], value[3]}};
  }
  Vector whole() const { return {scalar, upper[0], upper[1], upper[2]}; }
};

/// The arguments of one call, or its results.
class Transfer {
 public:
  static Transfer of(std::initializer_list<Argument> arguments);
  /// Takes the next register of its class.
  void add(Argument argument);
  std::span<const Argument> inRegisters(RegisterClass registerClass) const {
    return {registers_[unsigned(registerClass)], counts_[unsigned(registerClass)]};
  }
  Scalar firstInteger() const {
    return counts_[0] ? registers_[0][0].scalar : Scalar::arbitrary(Type::I64);
  }

  uint64_t stack = 0;  ///< An object with the arguments that got no register, if there are any.
  bool isVariadic = false;

 private:
  static constexpr unsigned kMostOfOneClass = 8;
  Argument registers_[kRegisterClassCount][kMostOfOneClass];
  uint8_t counts_[kRegisterClassCount] = {};
};

/// How a parameter or result travels if there are registers to spare.
struct Passing {
  enum Where : uint8_t { Registers, Memory, FloatStack };
  struct Piece {
    Type type;
    uint32_t offset;
    uint32_t size;
  };
  Where where = Registers;
  Piece storage[2] = {};
  unsigned pieceCount = 0;

  std::span<const Piece> pieces() const { return {storage, pieceCount}; }
};

void storePiece(Memory& memory, uint64_t aggregate, const Passing::Piece& piece,
                const Vector& value);

/// What the interpreter must be told of a target.
class Processor {
 public:
  virtual ~Processor() = default;
  virtual Passing classify(const Aggregate& aggregate) const = 0;
  /// Runs an instruction of the target, and goes on to the next. Returns false, having done
  /// nothing, if the `meaning` in its opcode's row says all.
  virtual bool execute(Machine& machine, const Instruction& instruction) const = 0;

  Passing passingOf(const Parameter& parameter) const;
};

/// Deals out argument registers and stack space, from left to right.
struct Placer {
  const Target& target;
  const Processor& processor;
  unsigned taken[kRegisterClassCount] = {};
  uint64_t stackSize = 0;

  struct Place {
    Passing passing;
    uint64_t stackOffset = 0;
    bool isOnStack() const { return passing.where != Passing::Registers; }
  };
  /// Begins with the pointer to a result that travels in memory, if `signature` has one.
  static Placer before(const Signature& signature, const Target& target,
                       const Processor& processor);
  static Placer after(const Signature& signature, const Target& target, const Processor& processor);
  Place place(const Parameter& parameter);
};

/// Reads variable arguments through a System V `va_list`.
class ArgumentCursor {
 public:
  static constexpr uint64_t kListSize = 24;
  static constexpr uint64_t kSaveAreaSize = 176;

  ArgumentCursor(Memory& memory, const Processor& processor, uint64_t list)
      : memory_(&memory), processor_(&processor), list_(list) {}
  /// Fills the list, and `saveArea` with the registers that follow the `named` arguments.
  void start(const Transfer& arguments, const Placer& named, uint64_t saveArea);

  Scalar next(Type type) { return nextWhole(type)[0]; }
  Vector nextWhole(Type type);
  void next(const Parameter& aggregate, uint64_t to);
  /// Returns the address of the next argument on the stack, and moves past it.
  uint64_t skip(const Parameter& parameter);

 private:
  bool hasRegistersFor(const Passing& passing);
  Vector nextRegister(Type type);

  Memory* memory_;
  const Processor* processor_;
  uint64_t list_;
};

}  // namespace minicc::interpreter
