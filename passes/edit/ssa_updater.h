// The one SSA updater. It is told where a variable is defined and where it is read, and gives each
// read its value, with phis where definitions meet. ssa_updater.cpp explains how.
//
// A pass that duplicates code treats values as variables that may be assigned more than once:
//
//     copy.def() = ssa.redefine(original.def());    // for each definition that it copies
//     ...                                           // any edits of blocks and edges
//     ssa.repairUses();
//
// In between, a use of either value means "whichever of the two was defined last".
#pragma once

#include <vector>

#include "mir/ir/variable_states.h"

namespace minicc {

using VariableId = Id<struct VariableTag>;

struct AddedPhi {
  VariableId variable;
  const Instruction* phi;
};

/// Names a value, for the text form, unless it has a name.
void suggestName(Function& function, ValueId value, std::string_view name);
/// A new value of the same type as `model`, and of the same name if it has one.
Operand newValueLike(Function& function, ValueId model);

class SsaUpdater {
 public:
  explicit SsaUpdater(Function& function) : function_(&function) {}

  // For passes that duplicate code.

  /// `def` with a new value, which is another definition of the same variable.
  Operand redefine(const Operand& def);
  /// Whether `use` names a variable, so that the instruction that defines it may not be the one
  /// that reaches it.
  bool isRedefined(const Operand& use) const { return bool(variableOf(use)); }
  /// Points each use of a redefined value at the definition that reaches it, in one sweep of the
  /// function. Then it does what `finish` does.
  uint32_t repairUses();

  // For passes that have variables of their own. They walk the blocks in any order, each once and
  // from its start, and report what they meet.

  /// `name` is given to the variable's phis.
  VariableId addVariable(Type type, std::string_view name = {}) {
    return variables_.add({.type = type, .name = name});
  }
  void define(VariableId variable, BlockId block, Operand value);
  /// The last definition reported, if it is in `block`; else no operand.
  Operand localValue(VariableId variable, BlockId block) const {
    uint32_t last = variables_[variable].lastDefinition;
    return last != kNone && definitions_[last].block == block ? definitions_[last].value
                                                              : Operand();
  }
  /// `finish` will substitute into `use` the value that the variable has on entry to `block`.
  void requestOnEntry(VariableId variable, BlockId block, Operand& use);
  /// Answers the requests, and forgets all variables. A path with no definition gives undef.
  /// Returns the number of phis added, and lists them in `added` if that is not null.
  uint32_t finish(std::vector<AddedPhi>* added = nullptr);

 private:
  class Search;
  static constexpr uint32_t kNone = UINT32_MAX;

  // A variable's definitions and requests are lists, newest first, within two shared vectors.
  struct Variable {
    Type type;
    std::string_view name;
    uint32_t lastDefinition = kNone;
    uint32_t lastRequest = kNone;
    uint32_t lastWish = kNone;  ///< A request for a debugger's sake, which may not cause a phi.
  };
  struct Definition {
    Operand value;
    BlockId block;
    uint32_t previous;
  };
  struct Request {
    Operand* use;
    BlockId block;
    uint32_t previous;
  };

  VariableId variableOf(const Operand& operand) const {
    bool isKnown = operand.isValue() && variableOf_.contains(operand.value());
    return isKnown ? variableOf_[operand.value()] : VariableId();
  }
  void repair(Operand& use, BlockId block);
  StateId repairState(StateId state, BlockId block);

  Function* function_;
  IdVector<VariableId, Variable> variables_;
  IdVector<ValueId, VariableId> variableOf_;
  std::vector<Definition> definitions_;
  std::vector<Request> requests_;
};

}  // namespace minicc
