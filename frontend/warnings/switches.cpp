// Switches that leave out an enumerator, and cases that run into the next one.
#include <algorithm>
#include <cctype>

#include "frontend/ast/constant.h"
#include "frontend/warnings/checks.h"

namespace minicc::c {

namespace {

/// How far above a label a comment can excuse it.
constexpr int kMostLinesSearched = 40;
constexpr size_t kMostBytesOfLine = 400;

void checkCoverage(Context& context, const SwitchStmt& statement) {
  const Type* type = beforeConversion(statement.value)->type;
  if (!type->enumeration || statement.coversEnumeration || statement.value->is(ExprKind::Integer) ||
      (statement.defaultLabel && !context.diagnostics.mayWarn("switch-enum"))) {
    return;
  }
  bool isStrict = statement.defaultLabel || !context.diagnostics.mayWarn("switch");
  WarningName warning = isStrict ? WarningName("switch-enum") : "switch";
  if (context.diagnostics.ignores(warning, statement.location)) return;
  for (const Enumerator* enumerator : type->enumeration->enumerators) {
    Int128 value = wrapToBits(enumerator->value, type->bits(), type->isSigned);
    auto next = std::ranges::partition_point(
        statement.cases, [&](const CaseRange& each) { return integerOf(each.high) < value; });
    if (next != statement.cases.end() && integerOf(next->low) <= value) continue;
    context.warn(warning, statement.location, "the switch has no case for ", enumerator->name);
  }
}

const Stmt* lastOf(const BlockStmt& block) {
  const Stmt* last = block.first;
  while (last && last->next) last = last->next;
  return last;
}

/// The statement from whose end control plainly leaves `statement`, or null.
const Stmt* findOpenEnd(const Stmt* statement) {
  if (!statement) return nullptr;
  switch (statement->kind) {
    case StmtKind::Block: {
      const auto& block = statement->as<BlockStmt>();
      for (const Stmt* each = block.first; each; each = each->next) {
        bool goesOn = each->kind == StmtKind::Declaration || !each->next || findOpenEnd(each);
        if (!goesOn) return nullptr;
      }
      return findOpenEnd(lastOf(block));
    }
    case StmtKind::Expression: {
      const Expr* expr = statement->as<ExprStmt>().expr;
      bool goesOn = expr->is(ExprKind::Assign) || expr->is(ExprKind::Update) ||
                    (expr->is(ExprKind::Call) && addressedGlobal(expr->as<CallExpr>().callee) &&
                     !neverReturns(expr->as<CallExpr>()));
      return goesOn ? statement : nullptr;
    }
    case StmtKind::If: {
      const auto& choice = statement->as<IfStmt>();
      if (choice.condition->is(ExprKind::Integer)) return nullptr;
      return !choice.ifFalse || findOpenEnd(choice.ifTrue) ? statement : nullptr;
    }
    default: return nullptr;
  }
}

/// Whether the text from the line of `end` to that of `label` says "fall through" or "no break".
bool hasExcuse(const SourceManager& sources, Location end, Location label) {
  end = sources.fileLocation(end);
  Location line = sources.fileLocation(label);
  std::string letters;
  for (int count = 0; count < kMostLinesSearched; ++count) {
    letters.clear();
    uint32_t column = sources.position(line).column;
    std::string_view before = sources.lineText(line).substr(0, column - 1);
    before.remove_prefix(before.size() - std::min(before.size(), kMostBytesOfLine));
    for (unsigned char c : before) {
      if (std::isalpha(c)) letters += std::tolower(c);
    }
    // The warning's own name is no excuse.
    for (std::string_view words : {"fallthr", "fallsthr", "fallingthr", "nobreak", "dropthr"}) {
      size_t at = letters.find(words);
      if (at != std::string::npos && !std::string_view(letters).substr(0, at).ends_with("implicit"))
        return true;
    }
    uint32_t start = line.index() + 1 - column;
    if (start <= end.index()) return false;
    line = Location(start - 1);
  }
  return true;
}

void checkFallthrough(Context& context, const BlockStmt& body) {
  const Stmt* open = nullptr;
  bool isReached = false;
  for (const Stmt* each = body.first; each; each = each->next) {
    if (each->kind != StmtKind::Label) {
      open = isReached ? findOpenEnd(each) : nullptr;
      isReached = open || (isReached && each->kind == StmtKind::Declaration);
      continue;
    }
    isReached = true;
    const Stmt* end = std::exchange(open, nullptr);
    const Label& label = *each->as<LabelStmt>().label;
    // The comments in a macro are out of sight.
    if (!end || label.name || label.isQuiet || isInMacro(context, label.location)) continue;
    const Stmt* target = each;
    while (target && target->kind == StmtKind::Label) target = target->next;
    while (target && target->kind == StmtKind::Block) target = target->as<BlockStmt>().first;
    // It does no harm to fall into a case that only leaves.
    if (!target || target->kind == StmtKind::Goto || target->kind == StmtKind::Label ||
        (target->kind == StmtKind::Return && !target->as<JumpStmt>().value) ||
        hasExcuse(context.diagnostics.sources(), end->location, label.location)) {
      continue;
    }
    context.warn("implicit-fallthrough", end->location, "this statement may fall through");
    context.diagnostics.note(label.location, "here");
  }
}

}  // namespace

void checkSwitch(Context& context, const SwitchStmt& statement) {
  checkCoverage(context, statement);
  if (statement.body && statement.body->kind == StmtKind::Block &&
      context.diagnostics.mayWarn("implicit-fallthrough"))
    checkFallthrough(context, statement.body->as<BlockStmt>());
}

}  // namespace minicc::c
