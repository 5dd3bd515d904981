// Validation runs two versions of a function on the same generated inputs, and compares what the
// outside sees of them. It is a test, not a proof: a difference is real, but silence shows little
// about code that no input reached.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "mir/ir/module.h"

namespace minicc {

namespace interpreter {
class Processor;
}

/// An input on which two versions differ, and what each of them does.
struct Difference {
  std::string input;  ///< Each line begins with a line break.
  std::string before;
  std::string after;

  /// Some indented lines, in which the two versions go by these names.
  std::string describe(std::string_view first, std::string_view second) const;
};

struct ValidationCounts {
  uint64_t functions = 0;  ///< That were compared at least once.
  uint64_t exercisedFunctions = 0;
  uint64_t comparisons = 0;  ///< Pairs of versions.
  uint64_t blocks = 0;       ///< Of the later version of each pair.
  uint64_t exercisedBlocks = 0;
  uint64_t inputs = 0;  ///< On which something was compared.
  uint64_t droppedInputs = 0;

  std::string describe() const;
};

/// Follows the functions of a complete module through changes.
class Validator {
 public:
  Validator(const Module& module, const interpreter::Processor& processor);
  ~Validator();

  /// Takes a copy of a verified function as it is at first.
  void begin(const Function& function);
  /// Compares the function, which must be verified too, with its last copy, and takes a new one.
  /// `isReadOnly` tells which variables the change could take to keep their initial contents.
  std::optional<Difference> check(const Function& function,
                                  const std::function<bool(SymbolId)>& isReadOnly);
  bool hasChanged(const Function& function) const;
  /// The function will not be checked again.
  void end(const Function& function);
  const ValidationCounts& counts() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Compares the functions of one name in two verified modules.
class ModuleComparer {
 public:
  ModuleComparer(const Module& original, const Module& edited,
                 const interpreter::Processor& processor);
  ~ModuleComparer();

  std::optional<Difference> compare(const Function& original, const Function& edited);
  /// The first variable or constant that both modules define, but with different contents.
  const Symbol* findChangedData() const;
  const ValidationCounts& counts() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace minicc
