// The walk over a function that calls the other checks, and the checks of statements and variables.
#include "frontend/warnings/warnings.h"

#include <unordered_set>
#include <vector>

#include "frontend/warnings/checks.h"

namespace minicc::c {

namespace {

bool excusesItsVariables(const Type* type) {
  return type->holdsVolatile() || type->marks.has(Mark::MaybeUnused) ||
         (type->isRecord() && type->record->isMaybeUnused);
}

bool isExcused(const Global& global) {
  using A = Attributes;
  return global.isMentioned || global.isConstexpr || excusesItsVariables(global.type) ||
         global.attributes.has(A::kMaybeUnused | A::kUsed | A::kConstructor | A::kDestructor) ||
         global.attributes.alias || global.attributes.asmName;
}

class Review {
 public:
  Review(Context& context, const FunctionDefinition& definition)
      : context_(context), stores_(definition.localCount) {}

  void reviewFunction(const FunctionDefinition& definition) {
    checkDeclared(*definition.function);
    for (const Local* parameter : definition.parameters) {
      if (!parameter->name) continue;
      checkShadowing(*parameter);
      if (parameter->mentions == 0 && !parameter->isMaybeUnused)
        context_.warn("unused-parameter", parameter->location, "unused parameter ",
                      parameter->name);
    }
    review(definition.body);
    for (const Local* local : variables_) {
      if (local->mentions == 0) {
        context_.warn("unused-variable", local->location, "unused variable ", local->name);
      } else if (local->mentions == stores_[local->index]) {
        context_.warn("unused-but-set-variable", local->location, "variable ", local->name,
                      " is set but not used");
      }
    }
  }

 private:
  void review(const Expr* expr, bool isAddressed = false) {
    using enum ExprKind;
    if (expr->kind <= GlobalName) return;
    if (expr->isWritten) checkOperation(context_, expr, mayRun_);
    switch (expr->kind) {
      case AddressOf: return review(operandOf(expr), true);
      case MemberAccess: return review(expr->as<MemberExpr>().record, isAddressed);
      case Statements:
        return reviewBlock(*expr->as<StatementsExpr>().body, expr->as<StatementsExpr>().result);
      case Call: checkArguments(context_, expr->as<CallExpr>(), mayRun_); break;
      case Conditional: checkTruthValue(context_, expr->as<ConditionalExpr>().condition); break;
      case Dereference:
        if (mayRun_ && !isAddressed) checkIndex(context_, expr);
        break;
      default: break;
    }
    forEachOperand(expr, [this](const Expr* operand) { review(operand); });
  }

  void reviewDropped(const Expr* expr) {
    checkDroppedValue(context_, expr);
    if (const Local* target = expr->is(ExprKind::Assign) ? localOf(leftOf(expr)) : nullptr)
      ++stores_[target->index];
    review(expr);
  }

  void reviewCondition(const Expr* condition) {
    checkTruthValue(context_, condition);
    review(condition);
  }

  void review(const Stmt* statement) {
    if (!statement) return;
    switch (statement->kind) {
      case StmtKind::Expression: return reviewDropped(statement->as<ExprStmt>().expr);
      case StmtKind::Declaration: return reviewDeclaration(statement->as<DeclarationStmt>());
      case StmtKind::Block: return reviewBlock(statement->as<BlockStmt>(), nullptr);
      case StmtKind::If: return reviewIf(&statement->as<IfStmt>());
      case StmtKind::Loop: {
        const auto& loop = statement->as<LoopStmt>();
        if (loop.condition) reviewCondition(loop.condition);
        if (loop.step) reviewDropped(loop.step);
        return review(loop.body);
      }
      case StmtKind::Switch: {
        const auto& choice = statement->as<SwitchStmt>();
        review(choice.value);
        checkSwitch(context_, choice);
        Override mayRun(mayRun_, mayRun_ && !choice.value->is(ExprKind::Integer));
        return review(choice.body);
      }
      case StmtKind::Label:
        if (const Label& label = *statement->as<LabelStmt>().label;
            label.name && !label.isUsed && !label.isQuiet)
          context_.warn("unused-label", label.location, "label ", label.name, " is not used");
        return;
      case StmtKind::Return:
        if (const Expr* value = statement->as<JumpStmt>().value) {
          checkReturnedValue(context_, value);
          review(value);
        }
        return;
      default: return;
    }
  }

  void reviewBlock(const BlockStmt& block, const ExprStmt* result) {
    for (const Stmt* each = block.first; each; each = each->next) {
      each == result ? review(result->expr) : review(each);
      if (each->next && context_.diagnostics.mayWarn("misleading-indentation"))
        checkIndentation(each);
    }
  }

  void reviewIf(const IfStmt* arm) {
    Override outer(mayRun_, mayRun_);
    for (;; arm = &arm->ifFalse->as<IfStmt>()) {
      reviewCondition(arm->condition);
      const Stmt* body = arm->ifTrue;
      if (!body && !arm->ifFalse)
        context_.warn("empty-body", arm->bodyLocation,
                      "suggest braces around the empty body of this 'if'");
      if (body && !arm->ifFalse && body->kind == StmtKind::If && body->as<IfStmt>().ifFalse)
        context_.warn("dangling-else", arm->location,
                      "suggest braces to avoid an ambiguous 'else'");
      std::optional<bool> truth = context_.build.constantTruth(arm->condition);
      {
        Override mayRun(mayRun_, mayRun_ && truth != false);
        review(body);
      }
      mayRun_ &= truth != true;
      if (!arm->ifFalse || arm->ifFalse->kind != StmtKind::If) return review(arm->ifFalse);
    }
  }

  void reviewDeclaration(const DeclarationStmt& declaration) {
    if (declaration.variable->kind == DeclKind::Global) {
      if (const auto& variable = static_cast<const Global&>(*declaration.variable);
          !isExcused(variable))
        context_.warn("unused-variable", variable.location, "unused variable ", variable.name);
      return;
    }
    const auto& local = static_cast<const Local&>(*declaration.variable);
    checkShadowing(local);
    if (!local.isMaybeUnused && !local.asmRegister && !excusesItsVariables(local.type))
      variables_.push_back(&local);
    const Expr* previous = nullptr;  // The elements of a range share their value.
    for (const InitializerEntry& entry : declaration.initializer.entries) {
      if (entry.value && std::exchange(previous, entry.value) != entry.value) review(entry.value);
    }
  }

  void checkDeclared(const Global& function) {
    if (!function.type->hasPrototype)
      context_.warn("strict-prototypes", function.location, "the definition of ", function.name,
                    " is not a prototype");
    if (function.linkage != Linkage::External || function.isInline ||
        function.name->name() == "main")
      return;
    if (function.lacksPrototype && context_.diagnostics.mayWarn("missing-prototypes")) {
      context_.warn("missing-prototypes", function.location, "no previous prototype for ",
                    function.name);
    } else if (function.lacksDeclaration) {
      context_.warn("missing-declarations", function.location, "no previous declaration for ",
                    function.name);
    }
  }

  void checkShadowing(const Local& local) {
    const Decl* older = local.shadowed;
    if (!older || !context_.diagnostics.mayWarn("shadow") || !older->location ||
        (older->kind == DeclKind::Global && older->type->isFunction()) ||
        context_.diagnostics.sources().isInSystemHeader(older->location)) {
      return;
    }
    context_.warn("shadow", local.location, "the declaration of ", local.name, " shadows another");
    context_.diagnostics.note(older->location, "the shadowed declaration is here");
  }

  /// Looks for a statement that is indented as if the `if` or the loop before it governed it.
  void checkIndentation(const Stmt* guard) {
    const Stmt* next = guard->next;
    // A `for` is a block that ends with the loop.
    if (guard->kind == StmtKind::Block) {
      const Stmt* last = guard->as<BlockStmt>().first;
      while (last && last->next) last = last->next;
      if (!last || last->location != guard->location) return;
      guard = last;
    }
    const Stmt* body = nullptr;
    if (guard->kind == StmtKind::If && !guard->as<IfStmt>().ifFalse)
      body = guard->as<IfStmt>().ifTrue;
    if (guard->kind == StmtKind::Loop && guard->as<LoopStmt>().testsFirst)
      body = guard->as<LoopStmt>().body;
    if (!body || body->kind == StmtKind::Block || next->kind == StmtKind::Label ||
        isInMacro(context_, guard->location) || isInMacro(context_, body->location) ||
        isInMacro(context_, next->location)) {
      return;
    }
    const SourceManager& sources = context_.diagnostics.sources();
    if (sources.isRenumbered(guard->location)) return;  // A program laid this text out.
    SourcePosition first = sources.position(body->location),
                   second = sources.position(next->location);
    if (second.line != first.line + 1 || second.column != first.column) return;
    auto indentation = [&](const Stmt* statement) {
      std::string_view line = sources.lineText(statement->location);
      return line.substr(0, line.find_first_not_of(" \t"));
    };
    std::string_view outer = indentation(guard), inner = indentation(body);
    if (inner.size() + 1 != first.column || inner != indentation(next) || inner == outer ||
        !inner.starts_with(outer)) {
      return;
    }
    context_.warn("misleading-indentation", guard->location, "this clause does not guard...");
    context_.diagnostics.note(next->location, "...this statement, which is indented as if it did");
  }

  Context& context_;
  std::vector<uint32_t> stores_;  ///< by Local::index: the statements that only assign to it
  std::vector<const Local*> variables_;
  bool mayRun_ = true;
};

}  // namespace

void warnAboutFunction(Context& context, const FunctionDefinition& definition) {
  const Diagnostics& diagnostics = context.diagnostics;
  if ((!definition.isSuspect && !diagnostics.mayWarnOfMore()) ||
      diagnostics.sources().isInSystemHeader(definition.body->location)) {
    return;
  }
  Review(context, definition).reviewFunction(definition);
  if (diagnostics.mayWarn("uninitialized")) findUninitializedReads(context, definition);
}

void warnAboutUnusedGlobals(Context& context) {
  if (!context.diagnostics.mayWarnOfMore()) return;
  std::unordered_set<const Identifier*> aliased;
  for (const Global* global : context.unit.globals) {
    if (global->attributes.alias) aliased.insert(global->attributes.alias);
  }
  for (const Global* global : context.unit.globals) {
    if (global->linkage != Linkage::Internal || global->isInline || isExcused(*global) ||
        aliased.contains(global->name)) {
      continue;
    }
    if (global->isFunction()) {
      context.warn("unused-function", global->location, global->name,
                   global->isDefined ? " is defined but not used"
                                     : " is declared 'static' but never defined");
    } else if (!global->isReadOnly()) {
      context.warn("unused-variable", global->location, global->name, " is defined but not used");
    } else if (!context.diagnostics.sources().includedFrom(global->location) &&
               !isInMacro(context, global->location)) {
      context.warn("unused-const-variable", global->location, global->name,
                   " is defined but not used");
    }
  }
}

}  // namespace minicc::c
