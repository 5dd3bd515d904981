// What the statements of one function share: labels, the targets of break and continue, the cases
// of a switch, and the regions that a jump may not enter.
#pragma once

#include <vector>

#include "frontend/sema/declarations.h"

namespace minicc::c {

class FunctionChecker {
 public:
  /// A switch whose body is being read.
  struct Switch {
    Expr* value;
    JumpScope* scope;
    std::vector<CaseRange> cases = {};
    Label* defaultLabel = nullptr;
  };

  /// Makes this the context's function for its lifetime.
  FunctionChecker(Context& context, Global* function);
  FunctionChecker(const FunctionChecker&) = delete;
  FunctionChecker& operator=(const FunctionChecker&) = delete;
  ~FunctionChecker();

  // The parser sets these around the statements that they apply to.
  JumpScope* scope = nullptr;
  Label* breakLabel = nullptr;
  Label* continueLabel = nullptr;
  Switch* currentSwitch = nullptr;

  bool announcesFallthrough = false;  ///< to the next case
  /// Checks the parameters, once those of an old-style definition have their types.
  void setParameters(const Declarator& declarator);
  FunctionDefinition& definition() { return definition_; }
  /// `__func__`
  Expr* nameString(Location location);

  JumpScope* openScope(JumpScope::Kind kind);
  void addCleanup(Local* variable, Global* function);
  void noteAlloca();

  Label* newLabel(Location location);
  /// Grows with each named label and each case.
  uint32_t definedLabelCount() const { return definedLabelCount_; }
  void declareLocalLabel(Identifier* name, Location location);
  Stmt* defineLabel(Identifier* name, Location location);
  Expr* labelAddress(Identifier* name, Location location);
  /// `low` is null for `default`; `high` is null unless the case is a range.
  Stmt* defineCase(Expr* low, Expr* high, Location location);
  Stmt* finishSwitch(Switch& finished, Stmt* body, Label* exit, Location location);

  JumpStmt* checkGoto(Identifier* name, Location location);
  Stmt* checkComputedGoto(Expr* address, Location location);
  Stmt* checkBreak(Location location);
  Stmt* checkContinue(Location location);
  Stmt* checkReturn(Expr* value, Location location);

  FunctionDefinition& finish(BlockStmt* body);

 private:
  Label* findLabel(Identifier* name, Location location);
  Label* useLabel(Identifier* name, Location location);
  Stmt* place(Label* label, Location location);
  JumpStmt* jump(StmtKind kind, Label* label, Expr* value, Location location);
  void checkEntry(const JumpScope* from, const JumpScope* to, Location location);
  const Type* oldStylePrototype(const Declarator& declarator);

  Context& context_;
  Arena& arena_;
  FunctionDefinition& definition_;
  Global* nameString_ = nullptr;
  uint32_t definedLabelCount_ = 0;
  std::vector<Identifier*> boundNames_;
  std::vector<Label*> namedLabels_;
  std::vector<Label*> addressTakenLabels_;
  std::vector<const JumpStmt*> gotos_;
};

}  // namespace minicc::c
