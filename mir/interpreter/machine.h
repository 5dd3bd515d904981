// Runs functions of any form: their calls (calls.cpp) and their instructions (execute.cpp).
//
//     Environment ── symbols, and functions without a body ──┐
//     Processor ──── what the target's own opcodes do ───────┼──► Machine ──► Watcher
//     the opcode table ── what the rest mean ────────────────┘
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "mir/interpreter/convention.h"
#include "mir/interpreter/memory.h"
#include "mir/interpreter/vectors.h"
#include "mir/ir/module.h"

namespace minicc::interpreter {

/// The program has called `exit`.
struct Exit {
  int status;
};

/// The program has reached `trap`. Unlike a Failure, that is defined behaviour.
struct Trapped {};

/// All that lies outside the functions that run.
class Environment {
 public:
  virtual ~Environment() = default;
  virtual uint64_t addressOf(SymbolId symbol) = 0;
  /// Null if a call of this address is one for callOutside.
  virtual const Function* bodyAt(uint64_t address) = 0;
  virtual Transfer callOutside(uint64_t address, const Transfer& arguments) = 0;
};

/// Sees a run as it happens, and may end it by throwing a Failure.
class Watcher {
 public:
  virtual ~Watcher() = default;
  virtual void willExecute(const Function& function, const Instruction& instruction) = 0;
  /// The current instruction compares `a` with `b`. One with several cases numbers them.
  virtual void compared(Scalar /*a*/, Scalar /*b*/, uint32_t /*number*/) {}
  /// Where a whole program's loads and stores are to be noted, if anywhere.
  virtual std::vector<Memory::Touch>* journal() { return nullptr; }
};

/// The stack of F80s, on which a target may compute and return them.
class FloatStack {
 public:
  void push(F80 number);
  F80 pop();
  /// Makes up this many results of an outside call, if they are asked for.
  void reset(unsigned offered = 0);

  uint64_t mode = 0x37f;  ///< The control word, as a program finds it.

 private:
  std::vector<F80> numbers_;
  unsigned offered_ = 0;
};

class Machine {
 public:
  Machine(const Target& target, const Processor& processor, Environment& environment)
      : target_(target), processor_(processor), environment_(environment) {}

  Memory memory;
  FloatStack floatStack;
  Watcher* watcher = nullptr;
  Nans nans = Nans::OfTheHost;

  /// Runs a function to its end.
  Transfer run(const Function& function, const Transfer& arguments);
  /// Abandons the calls that a Failure cut short. Their memory stays.
  void reset();
  size_t depth() const { return stack_.size(); }
  const Function& function() const { return *stack_.back().function; }
  const Instruction& instruction() const { return *stack_.back().current; }
  /// The place of the current instruction.
  Location location() const;

  // For the library.

  Transfer callBack(uint64_t function, const Transfer& arguments);
  ArgumentCursor cursorAt(uint64_t list) { return {memory, processor_, list}; }
  /// For what follows the first `namedCount` integers.
  ArgumentCursor cursorAfter(const Transfer& arguments, unsigned namedCount);
  /// setjmp: returns a number that stands for the current call.
  uint64_t markCall();
  /// longjmp: makes that call the current one again.
  void returnToCall(uint64_t mark);

  // For the processor: the parts of the current instruction, and the ways to finish it.

  /// The use at this position, where an index counts as part of its address.
  const Operand& use(unsigned position) const;
  /// A use's value. If it is an address, then the instruction's type is loaded from there.
  Scalar input(unsigned position) { return wholeInput(position, instruction().type)[0]; }
  Vector wholeInput(unsigned position, Type typeInMemory);
  uint64_t readAddress(const Operand& operand);
  Scalar computeAddress(const Operand& operand);
  /// Writes a definition. Of `value`, as much as `type` holds is good.
  void define(Scalar value, Type type, uint32_t index = 0);
  void defineWhole(const Operand& def, const Vector& value);
  /// Whether the instruction's condition holds.
  std::optional<bool> decide(Scalar a, Scalar b);
  void branch(std::optional<bool> outcome);
  /// Defines the result as the third use if `outcome` is true, else as the fourth.
  void select(std::optional<bool> outcome);
  /// Runs the instruction as the generic `opcode`, whose operands it has.
  void executeAs(Opcode opcode);
  void advance() { stack_.back().current = instruction().next; }
  void setUpFrame();
  void takeDownFrame();

 private:
  struct Activation {
    const Function* function;
    const Instruction* current;
    /// Where its values begin in `values_`. Allocated code has the registers there instead, and
    /// then those that its prologue saves.
    size_t base;
    bool hasRegisters;
    bool hasFrame;
    uint64_t serial;
    uint64_t incoming;                      ///< The arguments on the stack.
    uint64_t result = 0;                    ///< The address of an aggregate result.
    IdVector<SlotId, uint64_t> slots = {};  ///< Addresses; 0 until first used.
    std::vector<uint64_t> objects = {};     ///< From `alloca`, and the copies of arguments.
    std::vector<Transfer> variadic = {};    ///< The arguments of a variadic function.
  };
  struct Mark {
    size_t depth;
    uint64_t serial;
    const Instruction* call;
    std::vector<Vector> registers;
  };

  // calls.cpp
  void call(const Instruction& instruction);
  Transfer genericArguments(const Instruction& call);
  Transfer selectedArguments(const Instruction& call);
  void enter(const Function& function, const Transfer& arguments);
  void receiveParameters(const Transfer& arguments);
  void receiveInRegisters(const Transfer& transfer, std::string_view what);
  void startVariableArguments(uint64_t list);
  Transfer resultsOf(const Instruction& exit);
  void leave(const Transfer& results);
  void deliver(const Transfer& results);
  void checkCallersState();
  void popActivation();
  void releaseSlots();
  void releaseObjects(size_t kept);
  uint64_t allocateOnStack(uint64_t size, std::string_view kind);
  Vector& registerOf(Register reg) { return values_[stack_.back().base + indexOf(reg)]; }

  // execute.cpp
  void step();
  Vector readWhole(const Operand& operand);
  Scalar read(const Operand& operand) { return readWhole(operand)[0]; }
  Vector& placeOf(const Operand& value);
  uint64_t addressOf(SlotId slot);
  void computeScalar(Opcode opcode, const Instruction& instruction);
  void computeVector(const Instruction& instruction);
  void allowFusion(const Instruction& sum);
  uint64_t placeTable(const Instruction& table);
  void accessMemory(Opcode opcode, const Instruction& instruction);
  void executeF80(const Instruction& instruction);
  void fetchArgument(const Instruction& instruction);
  uint32_t chooseCase(Opcode opcode, const Instruction& terminator);
  uint32_t chooseLabel();
  void follow(uint32_t successor);

  const Target& target_;
  const Processor& processor_;
  Environment& environment_;
  std::vector<Activation> stack_;
  std::vector<Vector> values_;
  /// The depth of the stack below the innermost `run`.
  size_t floor_ = 0;
  unsigned callBackDepth_ = 0;
  Transfer returned_;
  uint64_t callCount_ = 0;
  std::vector<Mark> marks_;
  std::vector<Vector> inputs_;  ///< Scratch space.
  std::unordered_map<const Instruction*, uint64_t> tables_;
};

}  // namespace minicc::interpreter
