// Finds reads of scalar variables that nothing has set, in one walk in the order of execution.
//
// A bit for each variable says that it is unset on *every* path to here. Taking its address counts
// as setting it, and so does a label. There is no iteration: in a loop, what comes before the first
// branch is checked as the first round runs it, and then the variables from outside count as set.
//
//     int sum;  for (...) sum += x;             the first round reads it
//     int last; for (...) { if (i) use(last); last = x; }     nothing is said
#include <vector>

#include "frontend/ast/known_truth.h"
#include "frontend/warnings/checks.h"

namespace minicc::c {

namespace {

/// The first 64 variables of a function that have no initializer.
using Variables = uint64_t;

class ReadFinder {
 public:
  ReadFinder(Context& context, const FunctionDefinition& definition)
      : context_(context), bits_(definition.localCount) {}

  void run(const Stmt* statement) {
    if (!statement) return;
    switch (statement->kind) {
      case StmtKind::Expression: return run(statement->as<ExprStmt>().expr);
      case StmtKind::Declaration: return declare(statement->as<DeclarationStmt>());
      case StmtKind::Block:
        for (const Stmt* each = statement->as<BlockStmt>().first; each; each = each->next)
          run(each);
        return;
      case StmtKind::If: return runIf(&statement->as<IfStmt>());
      case StmtKind::Loop: return runLoop(statement->as<LoopStmt>());
      case StmtKind::Switch:
        run(statement->as<SwitchStmt>().value);
        set(kAll);
        run(statement->as<SwitchStmt>().body);
        return set(kAll);
      case StmtKind::Label:
      case StmtKind::Asm: return set(kAll);
      default:
        if (const Expr* value = statement->as<JumpStmt>().value) run(value);
        return leave();
    }
  }

 private:
  static constexpr Variables kAll = ~Variables{0};

  struct State {
    Variables unset = 0;
    Variables sometimes = 0;  ///< set by only one arm of the latest `if`
    bool isLeft = false;      ///< by a jump
  };

  void set(Variables variables) {
    state_.unset &= ~variables;
    state_.sometimes &= ~variables;
    stored_ |= variables;
    if (variables == kAll) state_.isLeft = false;
  }
  void leave() { state_ = {.isLeft = true}; }
  Variables bitOf(const Expr* expr) const {
    return localOf(expr) ? bits_[localOf(expr)->index] : 0;
  }

  void declare(const DeclarationStmt& declaration) {
    for (const InitializerEntry& entry : declaration.initializer.entries) {
      if (entry.value) run(entry.value);
    }
    if (declaration.variable->kind != DeclKind::Local || state_.isLeft) return;
    const auto& local = static_cast<const Local&>(*declaration.variable);
    if (!declaration.initializer.entries.empty() || declaration.initializer.needsZeroing ||
        local.asmRegister || !local.type->isScalar() || local.type->isComplex() ||
        local.type->has(kVolatile)) {
      return;
    }
    state_.unset |= bits_[local.index] = nextBit_;
    nextBit_ <<= 1;
  }

  void read(const Expr* name) {
    Variables bit = bitOf(name);
    if (((state_.unset | state_.sometimes) & bit) == 0) return;
    const Local& local = *localOf(name);
    if (state_.unset & bit) {
      context_.warn("uninitialized", name->location, local.name, " is used uninitialized");
    } else {
      context_.warn("maybe-uninitialized", name->location, local.name,
                    " may be used uninitialized");
    }
    context_.diagnostics.note(local.location, "it is declared here");
    set(bit);
  }

  void run(const Expr* expr) {
    using enum ExprKind;
    if ((state_.unset | state_.sometimes | carried_) == 0) return;
    switch (expr->kind) {
      case LocalName: return read(expr);
      case Assign:
        if (bitOf(leftOf(expr)) != bitOf(rightOf(expr)) || !bitOf(leftOf(expr))) run(rightOf(expr));
        return localOf(leftOf(expr)) ? set(bitOf(leftOf(expr))) : run(leftOf(expr));
      case Convert:
        if (!expr->type->isVoid()) return run(operandOf(expr));
        [[fallthrough]];
      case AddressOf:
        return localOf(operandOf(expr)) ? set(bitOf(operandOf(expr))) : run(operandOf(expr));
      case LogicalAnd: return choose(leftOf(expr), [&] { run(rightOf(expr)); }, [] {});
      case LogicalOr: return choose(leftOf(expr), [] {}, [&] { run(rightOf(expr)); });
      case Conditional: {
        const auto& choice = expr->as<ConditionalExpr>();
        return choose(choice.condition, [&] { run(choice.ifTrue); }, [&] { run(choice.ifFalse); });
      }
      case Statements: return run(expr->as<StatementsExpr>().body);
      case Primitive: {
        Builtin builtin = expr->as<BuiltinExpr>().builtin;
        if (builtin == Builtin::Unreachable || builtin == Builtin::Trap) return leave();
        if (builtin == Builtin::ConstantP || builtin == Builtin::ObjectSize) return;
        break;
      }
      default: break;
    }
    forEachOperand(expr, [this](const Expr* operand) { run(operand); });
    if (expr->is(Call) && neverReturns(expr->as<CallExpr>())) leave();
  }

  /// Runs the two arms of a branch, and joins them. Returns what just one of them leaves unset.
  Variables branch(const Expr* condition, const auto& ifTrue, const auto& ifFalse) {
    run(condition);
    std::optional<bool> truth = context_.build.constantTruth(condition);
    if (!truth) truth = knownTruth(condition);
    State before = {state_.unset & ~carried_, 0, state_.isLeft};
    truth == false ? leave() : void(state_ = before);
    ifTrue();
    State first = state_;
    truth == true ? leave() : void(state_ = before);
    ifFalse();
    if (state_.isLeft) state_ = first;
    if (first.isLeft) first = state_;
    Variables onlyOnce = (first.unset ^ state_.unset) & before.unset;
    state_ = {first.unset & state_.unset, 0, state_.isLeft};
    return onlyOnce;
  }
  void choose(const Expr* condition, const auto& ifTrue, const auto& ifFalse) {
    branch(condition, ifTrue, ifFalse);
  }

  void runIf(const IfStmt* statement) {
    if (!statement->ifFalse || statement->ifFalse->kind != StmtKind::If) {
      Variables onlyOnce = branch(
          statement->condition, [&] { run(statement->ifTrue); }, [&] { run(statement->ifFalse); });
      if (!isInMacro(context_, statement->location)) state_.sometimes = onlyOnce;
      return;
    }
    // A chain of `else if` can be too long for recursion. After it, little is known.
    for (const Stmt* arm = statement; arm;) {
      const auto* choice = arm->kind == StmtKind::If ? &arm->as<IfStmt>() : nullptr;
      if (!choice) run(arm);
      if (choice) branch(choice->condition, [&] { run(choice->ifTrue), leave(); }, [] {});
      arm = choice ? choice->ifFalse : nullptr;
    }
    set(kAll);
  }

  void runLoop(const LoopStmt& loop) {
    Variables outer = std::exchange(stored_, 0);
    State before = state_;
    state_ = {state_.unset & ~carried_, 0, state_.isLeft};
    {
      Override carried(carried_, carried_ | before.unset);
      if (loop.condition && loop.testsFirst) run(loop.condition);
      if (loop.condition && loop.testsFirst &&
          context_.build.constantTruth(loop.condition) == false)
        leave();
      run(loop.body);
      state_.sometimes = 0;
      if (loop.step) run(loop.step);
      if (loop.condition && !loop.testsFirst) run(loop.condition);
    }
    bool surelyEnds = loop.condition && !loop.condition->is(ExprKind::Integer);
    state_ = {surelyEnds ? before.unset & ~stored_ : 0, 0, before.isLeft && stored_ != kAll};
    stored_ |= outer;
  }

  Context& context_;
  std::vector<Variables> bits_;  ///< by Local::index
  Variables nextBit_ = 1;
  State state_;
  Variables carried_ = 0;  ///< what an earlier round of the loops around may have set
  Variables stored_ = 0;   ///< since the start of the innermost loop
};

}  // namespace

void findUninitializedReads(Context& context, const FunctionDefinition& definition) {
  ReadFinder(context, definition).run(definition.body);
}

}  // namespace minicc::c
