// The state of an interpreted program: its memory, its symbols and its stack of calls.
#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "mir/interpreter/memory.h"
#include "mir/interpreter/vectors.h"
#include "mir/ir/module.h"

namespace minicc::interpreter {

/// The program has called `exit`.
struct Exit {
  int status;
};

struct Argument {
  Scalar scalar;  ///< An aggregate's address.
  Parameter parameter = {};
};

/// Reads variable arguments. They lie in one object, each at a multiple of 8 bytes.
class ArgumentCursor {
 public:
  ArgumentCursor(Memory& memory, uint64_t address) : address(address), memory_(&memory) {}
  /// Continues where a `va_list` stands.
  static ArgumentCursor ofList(Memory& memory, uint64_t list);
  void saveInList(uint64_t list) const;

  /// Returns the address of the next argument, and moves past it.
  uint64_t skip(const Parameter& parameter);
  Scalar next(Type type) { return memory_->load(skip({type}), sizeOf(type)); }

  uint64_t address;

 private:
  Memory* memory_;
};

class Machine {
 public:
  explicit Machine(const Module& module);

  /// Runs the constructors, `main` and the destructors, and returns the exit status.
  int runProgram(std::span<const std::string> arguments);
  /// The place of the current instruction.
  Location location() const;

  // For the library.

  Memory memory;
  /// Runs a function to its end, and returns its first result.
  Scalar callBack(uint64_t function, std::span<const Argument> arguments);
  /// Copies arguments into an object that the current frame owns, for an ArgumentCursor.
  uint64_t pack(std::span<const Argument> arguments);
  /// setjmp: returns a number that stands for the current call.
  uint64_t markCall();
  /// longjmp: makes that call the current one again.
  void returnToCall(uint64_t mark);

 private:
  struct Activation {
    const Function* function;
    const Instruction* current;
    IdVector<ValueId, Scalar> values;
    IdVector<ValueId, Scalar> highHalves = {};  ///< Of vectors; empty until one is defined.
    IdVector<SlotId, uint64_t> slots = {};      ///< Addresses; 0 until first used.
    std::vector<uint64_t> objects = {};         ///< From `alloca`, and the copies of arguments.
    uint64_t variableArguments = 0;
    uint64_t serial = 0;
  };
  struct Mark {
    size_t depth;
    uint64_t serial;
    const Instruction* call;
  };

  // machine.cpp
  void placeSymbols();
  void initialize(const Symbol& data, uint64_t address);
  uint64_t addressOf(SymbolId symbol) const;
  void runAll(std::vector<Initializer> initializers, bool isBackwards);
  int runMain(std::span<const std::string> arguments);
  void call(const Instruction& instruction);
  void enter(const Function& function, std::span<const Argument> arguments, uint64_t resultAddress);
  void leave(const Instruction& instruction);
  void deliver(std::span<const Argument> results);
  void popActivation();
  void releaseObjects(size_t kept);
  uint64_t allocateOnStack(uint64_t size, std::string_view kind);

  // execute.cpp
  void step();
  Scalar read(const Operand& operand);
  uint64_t readAddress(const Operand& operand);
  void define(Scalar scalar);
  Vector readWhole(const Operand& operand);
  void defineWhole(const Vector& value);
  void computeVector(const Instruction& instruction);
  uint64_t placeTable(const Instruction& table);
  void accessMemory(const Instruction& instruction);
  void computeF80(const Instruction& instruction);
  void fetchArgument(const Instruction& instruction);
  uint32_t chooseSuccessor(const Instruction& terminator);
  void follow(Edge edge);

  const Module& module_;
  IdVector<SymbolId, uint64_t> addresses_;
  std::unordered_map<uint64_t, SymbolId> functionsByAddress_;
  IdVector<SymbolId, const Function*> bodies_;
  std::vector<Activation> stack_;
  /// The depth of the stack below the innermost callBack.
  size_t floor_ = 0;
  unsigned callBackDepth_ = 0;
  Scalar returned_;
  uint64_t callCount_ = 0;
  std::vector<Mark> marks_;
  std::vector<Vector> phiInputs_;
  std::unordered_map<const Instruction*, uint64_t> tables_;
};

}  // namespace minicc::interpreter
