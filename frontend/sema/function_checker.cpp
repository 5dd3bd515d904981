#include "frontend/sema/function_checker.h"

#include <algorithm>

#include "frontend/ast/limits.h"
#include "frontend/sema/calls.h"
#include "frontend/sema/conversions.h"

namespace minicc::c {
namespace {

bool isBelow(const Expr* left, const Expr* right) {
  if (left->type->isSigned) return integerOf(left) < integerOf(right);
  return static_cast<UInt128>(integerOf(left)) < static_cast<UInt128>(integerOf(right));
}

bool coversEnumeration(const Expr* value, std::span<const CaseRange> cases) {
  if (value->is(ExprKind::Convert) && !value->type->enumeration) value = operandOf(value);
  const Enumeration* enumeration = value->type->enumeration;
  if (!enumeration) return false;
  auto isCovered = [&](const Enumerator* enumerator) {
    auto next = std::partition_point(cases.begin(), cases.end(), [&](const CaseRange& each) {
      return integerOf(each.high) < enumerator->value;
    });
    return next != cases.end() && integerOf(next->low) <= enumerator->value;
  };
  return std::all_of(enumeration->enumerators.begin(), enumeration->enumerators.end(), isCovered);
}

}  // namespace

FunctionChecker::FunctionChecker(Context& context, Global* function)
    : context_(context),
      arena_(context.build.arena()),
      definition_(*arena_.make<FunctionDefinition>()) {
  definition_.function = function;
  definition_.type = function->type;
  context.function = this;
}

FunctionChecker::~FunctionChecker() {
  for (Identifier* name : boundNames_) name->label = nullptr;
  context_.function = nullptr;
}

/// Callers of an old-style function promote its arguments, unless they have seen a prototype.
const Type* FunctionChecker::oldStylePrototype(const Declarator& declarator) {
  TypeTable& types = context_.types;
  Global& function = *definition_.function;
  std::vector<const Type*> passed;
  for (const Local* parameter : definition_.parameters) {
    const Type* promoted = types.promotedArgument(parameter->type);
    passed.push_back(promoted->kind == parameter->type->kind ? parameter->type : promoted);
  }
  const Type* declared = function.type;
  if (!declared->hasPrototype) {
    const Type* made = types.function(declared->base, passed, false);
    return function.oldStyleType = declared->isMicrosoftAbi ? types.withMicrosoftAbi(made) : made;
  }
  if (declared->parameters.size() != passed.size()) {
    context_.error(declarator.location, "the number of parameters does not match the prototype");
    return declared;
  }
  for (size_t i = 0; i < passed.size(); ++i) {
    const Local* parameter = definition_.parameters[i];
    if (!types.compatibleUnqualified(declared->parameters[i], passed[i]) &&
        !types.compatibleUnqualified(declared->parameters[i], parameter->type)) {
      context_.error(parameter->location, "parameter ", parameter->name,
                     " does not match the prototype");
    }
  }
  return declared;
}

void FunctionChecker::setParameters(const Declarator& declarator) {
  const ParameterList& list = *declarator.parameters;
  const Type* result = declarator.type->base;
  if (!result->isComplete && !result->isVoid()) {
    context_.error(declarator.location, "the return type ", result, " is incomplete");
  }
  if (list.parameters.size() > kMaxParameters) {
    context_.error(declarator.location, "more than ", kMaxParameters,
                   " parameters, which is minicc's limit");
  }
  if (list.hasUnspecifiedLength) {
    context_.error(declarator.location, "'[*]' is not allowed in a function's definition");
  }
  for (const Local* parameter : list.parameters) {
    if (parameter->type->isComplete) continue;
    context_.error(parameter->location, "parameter has the incomplete type ", parameter->type);
  }
  definition_.parameters = list.parameters;
  definition_.type = list.hasPrototype ? declarator.type : oldStylePrototype(declarator);
  if (definition_.type->isMicrosoftAbi && definition_.type->isVariadic)
    context_.error(declarator.location,
                   "defining a variadic function with 'ms_abi' is not supported");
}

Expr* FunctionChecker::nameString(Location location) {
  if (!nameString_) {
    const Type* element = context_.types.qualified(context_.types.charType(), kConst);
    nameString_ =
        globalOf(context_.build.string(definition_.function->name->name(), element, location));
  }
  return context_.build.global(nameString_, nameString_->type, location);
}

JumpScope* FunctionChecker::openScope(JumpScope::Kind kind) {
  return scope = arena_.make<JumpScope>(kind, false, depthOf(scope) + 1, scope);
}

void FunctionChecker::addCleanup(Local* variable, Global* function) {
  TreeBuilder& build = context_.build;
  Location location = variable->location;
  Expr* argument = build.addressOf(build.local(variable, location));
  Expr* callee = build.global(function, function->type, location);
  Expr* call = checkCall(context_, callee, {&argument, 1}, location);
  openScope(JumpScope::Kind::Cleanup)->cleanup = call;
  variable->cleanup = function;
}

void FunctionChecker::noteAlloca() {
  for (JumpScope* around = scope; around && !around->keepsStack; around = around->outer) {
    around->keepsStack = true;
  }
}

Label* FunctionChecker::newLabel(Location location) {
  return arena_.make<Label>(definition_.labelCount++, location, nullptr, scope);
}

void FunctionChecker::declareLocalLabel(Identifier* name, Location location) {
  if (context_.scopes.isInnermost(name->label)) {
    context_.error(location, "duplicate declaration of the label ", name);
  }
  Label* label = namedLabels_.emplace_back(newLabel(location));
  label->name = name;
  context_.scopes.bind(name->label, nullptr, nullptr)->label = label;
}

Label* FunctionChecker::findLabel(Identifier* name, Location location) {
  if (name->label) return name->label->label;
  Label* label = namedLabels_.emplace_back(newLabel(location));
  label->name = name;
  name->label = arena_.make<Binding>();
  boundNames_.push_back(name);
  return name->label->label = label;
}

Label* FunctionChecker::useLabel(Identifier* name, Location location) {
  Label* label = findLabel(name, location);
  if (!std::exchange(label->isUsed, true) && !label->isDefined) label->location = location;
  return label;
}

Stmt* FunctionChecker::place(Label* label, Location location) {
  label->isDefined = true;
  label->location = location;
  label->scope = scope;
  ++definedLabelCount_;
  Stmt* statement = context_.build.statement<LabelStmt>(StmtKind::Label, location, label);
  statement->hasLabel = true;
  return statement;
}

Stmt* FunctionChecker::defineLabel(Identifier* name, Location location) {
  Label* label = findLabel(name, location);
  if (label->isDefined) context_.error(location, "duplicate label ", name);
  return place(label, location);
}

Expr* FunctionChecker::labelAddress(Identifier* name, Location location) {
  context_.noteExtension(location, "addresses of labels");
  Label* label = useLabel(name, location);
  if (!label->address) {
    label->address = context_.unit.addGlobal(name, context_.types.voidType(), location);
    label->address->role = Global::Role::Label;
    addressTakenLabels_.push_back(label);
  }
  TreeBuilder& build = context_.build;
  return build.addressOf(build.global(label->address, label->address->type, location));
}

Stmt* FunctionChecker::defineCase(Expr* low, Expr* high, Location location) {
  Label* label = newLabel(location);
  label->isQuiet = std::exchange(announcesFallthrough, false);
  if (high) context_.noteExtension(location, "ranges of cases");
  if (!currentSwitch) {
    context_.error(location, low ? "case" : "'default'", " label is not within a switch statement");
    return place(label, location);
  }
  checkEntry(currentSwitch->scope, scope, location);
  auto constant = [&](Expr* expr) {
    return context_.build.convert(checkIntegerConstant(context_, expr, "case label"),
                                  currentSwitch->value->type);
  };
  if (low) {
    low = constant(low);
    high = high ? constant(high) : low;
    if (!isBelow(high, low)) currentSwitch->cases.push_back({low, high, label});
  } else if (std::exchange(currentSwitch->defaultLabel, label)) {
    context_.error(location, "multiple default labels in one switch");
  }
  return place(label, location);
}

Stmt* FunctionChecker::finishSwitch(Switch& finished, Stmt* body, Label* exit, Location location) {
  std::vector<CaseRange>& cases = finished.cases;
  std::stable_sort(cases.begin(), cases.end(),
                   [](const CaseRange& a, const CaseRange& b) { return isBelow(a.low, b.low); });
  for (size_t i = 1; i < cases.size(); ++i) {
    if (isBelow(cases[i - 1].high, cases[i].low)) continue;
    const Label* first = cases[i - 1].label;
    const Label* second = cases[i].label;
    if (second->index < first->index) std::swap(first, second);
    context_.error(second->location, "duplicate case value");
    context_.diagnostics.note(first->location, "previously used here");
  }
  bool isComplete = !finished.defaultLabel && coversEnumeration(finished.value, cases);
  return context_.build.statement<SwitchStmt>(StmtKind::Switch, location, finished.value, body,
                                              arena_.copy<CaseRange>(cases), finished.defaultLabel,
                                              exit, isComplete);
}

JumpStmt* FunctionChecker::jump(StmtKind kind, Label* label, Expr* value, Location location) {
  return context_.build.statement<JumpStmt>(kind, location, scope, label, value);
}

JumpStmt* FunctionChecker::checkGoto(Identifier* name, Location location) {
  JumpStmt* statement = jump(StmtKind::Goto, useLabel(name, location), nullptr, location);
  gotos_.push_back(statement);
  return statement;
}

Stmt* FunctionChecker::checkComputedGoto(Expr* address, Location location) {
  context_.noteExtension(location, "computed goto");
  address = rvalue(context_, address);
  if (!address->type->isPointer() && !isNullPointerConstant(address)) {
    context_.reject(location, "a computed goto needs a pointer, not ", address->type);
  }
  address = context_.build.convert(address, context_.types.voidPointer());
  return jump(StmtKind::ComputedGoto, nullptr, address, location);
}

Stmt* FunctionChecker::checkBreak(Location location) {
  if (!breakLabel) context_.reject(location, "'break' is not within a loop or switch");
  return jump(StmtKind::Goto, breakLabel, nullptr, location);
}

Stmt* FunctionChecker::checkContinue(Location location) {
  if (!continueLabel) context_.reject(location, "'continue' is not within a loop");
  return jump(StmtKind::Goto, continueLabel, nullptr, location);
}

Stmt* FunctionChecker::checkReturn(Expr* value, Location location) {
  const Type* result = definition_.type->base;
  WarningName mismatch =
      context_.diagnostics.hasPedanticErrors() ? WarningName("pedantic") : "return-type";
  if (!value) {
    if (!result->isVoid() && context_.language.standard != Standard::C89) {
      context_.warn(mismatch, location, "'return' with no value in a function that returns ",
                    result);
    }
  } else if (result->isVoid()) {
    if (!value->type->isVoid()) {
      context_.warn(mismatch, location, "'return' with a value in a function that returns void");
    }
    value = checkCast(context_, result, value, location);
  } else {
    value = convertForAssignment(context_, value, result, {Purpose::Return}, value->location);
    const Expr* pointer = value->is(ExprKind::Convert) ? operandOf(value) : value;
    definition_.isSuspect |= pointer->is(ExprKind::AddressOf);
  }
  return jump(StmtKind::Return, nullptr, value, location);
}

void FunctionChecker::checkEntry(const JumpScope* from, const JumpScope* to, Location location) {
  for (const JumpScope* shared = commonScope(from, to); to != shared; to = to->outer) {
    if (to->kind == JumpScope::Kind::Cleanup) continue;
    return context_.error(location, "jump into ",
                          to->kind == JumpScope::Kind::StatementExpression
                              ? "a statement expression"
                              : "the scope of an identifier with variably modified type");
  }
}

FunctionDefinition& FunctionChecker::finish(BlockStmt* body) {
  for (const Label* label : namedLabels_) {
    if (label->isDefined || !label->isUsed) continue;
    context_.error(label->location, "label ", label->name, " is used but not defined");
  }
  for (const JumpStmt* each : gotos_) {
    if (each->label->isDefined) checkEntry(each->scope, each->label->scope, each->location);
  }
  definition_.body = body;
  definition_.addressTakenLabels = arena_.copy<Label*>(addressTakenLabels_);
  definition_.localCount = context_.build.localCount();
  return definition_;
}

}  // namespace minicc::c
