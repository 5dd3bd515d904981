// Runs one function on one input, and plays the part of everything else.
#pragma once

#include "mir/validator/outside_memory.h"

namespace minicc::validator {

/// Learns how far a run gets in the function under test.
class Guide {
 public:
  virtual ~Guide() = default;
  virtual void entered(BlockId block) = 0;
  virtual void compared(const Instruction& instruction, uint32_t number, uint64_t a,
                        uint64_t b) = 0;
};

class World final : interpreter::Environment, interpreter::Watcher {
 public:
  World(const Target& target, const interpreter::Processor& processor);

  /// Fills `run.outcome`. The arguments and results are those of `signature`.
  void run(const Run& run, const Signature& signature, Guide* guide);

 private:
  using Transfer = interpreter::Transfer;

  uint64_t addressOf(SymbolId symbol) override { return run_.setting->addressOf(symbol); }
  const Function* bodyAt(uint64_t address) override;
  Transfer callOutside(uint64_t address, const Transfer& arguments) override;
  void willExecute(const Function& function, const Instruction& instruction) override;
  void compared(Scalar a, Scalar b, uint32_t number) override;

  Transfer makeArguments(const Signature& signature);
  Transfer makeResults(uint64_t epoch);
  Transfer callPure(uint64_t address, const Transfer& arguments);
  void showResults(const Signature& signature, const Transfer& results);
  void show(size_t turn, const interpreter::Argument& argument);
  void show(RegisterClass registerClass, size_t turn, Scalar value);
  void showObject(const Memory::Object& object, uint64_t name);
  void finishEvent(Event event);
  void exposeTarget(size_t sighting);

  const interpreter::Processor& processor_;
  Run run_;
  Guide* guide_ = nullptr;
  interpreter::Machine machine_;
  OutsideMemory outside_;
  std::vector<uint64_t> exposed_;  ///< The names of the objects that the current event shows.
};

}  // namespace minicc::validator
