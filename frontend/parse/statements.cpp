// Statements (C17 6.8). Runs of labels and chains of `else if` are read in loops, so their length
// does not count as nesting.
#include "frontend/lex/characters.h"
#include "frontend/parse/parser.h"
#include "frontend/sema/conversions.h"
#include "frontend/sema/function_checker.h"

namespace minicc::c {

using K = TokenKind;

namespace {

/// Returns `statement`. Of the attributes before it, only `musttail` does anything.
Stmt* withAttributes(Stmt* statement, const Attributes& attributes, Location location,
                     auto& context) {
  if (!attributes.has(Attributes::kMustTail)) return statement;
  if (!statement || statement->kind != StmtKind::Return) {
    context.error(location, "the attribute 'musttail' belongs on a return statement");
  } else {
    static_cast<JumpStmt*>(statement)->mustBeTailCall = true;
  }
  return statement;
}

}  // namespace

Stmt* Parser::expressionStatement(Expr* expr, Location location) {
  return build_.statement<ExprStmt>(StmtKind::Expression, location, rvalue(context_, expr));
}

BlockStmt* Parser::finishBlock(const StatementList& statements, JumpScope* outerScope,
                               Location location) {
  JumpScope* innerScope = std::exchange(context_.function->scope, outerScope);
  return build_.statement<BlockStmt>(StmtKind::Block, location, statements.first, outerScope,
                                     innerScope, previousLocation_);
}

BlockStmt* Parser::parseBlock() {
  Scopes::Scope scope(context_.scopes);
  JumpScope* outerScope = context_.function->scope;
  Location location = token_.location;
  StatementList statements;
  parseBlockItems(statements);
  return finishBlock(statements, outerScope, location);
}

ExprStmt* Parser::parseBlockItems(StatementList& statements) {
  expect(K::LeftBrace);
  bool endsWithExpression = false;
  for (int32_t depth = braceDepth_; !at(K::RightBrace);) {
    if (at(K::EndOfFile)) rejectMissing(K::RightBrace);
    if (accept(K::Semicolon)) continue;
    try {
      endsWithExpression = parseBlockItem(statements);
    } catch (const Rejection&) {
      context_.pendingSizes = nullptr;
      skipStatement(depth);
    }
  }
  advance();
  return endsWithExpression ? static_cast<ExprStmt*>(statements.last) : nullptr;
}

/// Returns whether the item is an expression.
bool Parser::parseBlockItem(StatementList& statements) {
  auto extension = skipExtension();
  Attributes attributes;
  Location start = token_.location;
  parseAttributes(attributes);
  if (at(K::RightBrace)) return false;  // The attributes were a label's.
  if (atLabel()) {
    statements.add(parseLabel());
  } else if (atDeclaration()) {
    withAttributes(nullptr, attributes, start, context_);
    if (statements.hasCode && !context_.inExtension) {
      context_.warn("declaration-after-statement", token_.location,
                    "a declaration follows a statement");
      context_.noteExtension(token_.location, "declarations after statements", Standard::C99);
    }
    parseDeclaration(&statements, attributes);
  } else if (at(K::KwStaticAssert)) {
    parseStaticAssert();
  } else if (accept(K::KwLabel)) {
    do {
      Location location = token_.location;
      context_.function->declareLocalLabel(expectIdentifier(), location);
    } while (accept(K::Comma));
    expectSemicolon();
  } else {
    Stmt* statement = withAttributes(parseUnlabeledStatement(), attributes, start, context_);
    statements.add(statement);
    statements.hasCode = true;
    return statement && statement->kind == StmtKind::Expression;
  }
  return false;
}

bool Parser::atLabel() {
  return at(K::KwCase) || at(K::KwDefault) || (at(K::Identifier) && peek().is(K::Colon));
}

Stmt* Parser::parseLabel() {
  FunctionChecker& function = *context_.function;
  Location location = token_.location;
  if (at(K::Identifier)) {
    Identifier* name = expectIdentifier();
    advance();
    Stmt* statement = function.defineLabel(name, location);
    statement->as<LabelStmt>().label->isQuiet = atAttribute();
    return statement;
  }
  Expr* low = nullptr;
  Expr* high = nullptr;
  if (!accept(K::KwDefault)) {
    advance();
    low = parseConstantExpression();
    if (accept(K::Ellipsis)) high = parseConstantExpression();
  }
  expect(K::Colon);
  return function.defineCase(low, high, location);
}

/// The body of an if, a loop or a switch.
Stmt* Parser::parseStatement() {
  Scopes::Scope scope(context_.scopes);
  if (!atAttribute() && !atLabel()) return parseUnlabeledStatement();
  Attributes attributes;
  parseAttributes(attributes);
  Location location = token_.location;
  if (!atLabel()) return withAttributes(parseUnlabeledStatement(), attributes, location, context_);
  StatementList statements;
  for (; atLabel(); parseAttributes(attributes)) statements.add(parseLabel());
  statements.add(withAttributes(parseUnlabeledStatement(), attributes, location, context_));
  Stmt* block = finishBlock(statements, context_.function->scope, location);
  block->hasLabel = true;
  return block;
}

Stmt* Parser::parseUnlabeledStatement() {
  Nested nested(*this);
  uint32_t labelsBefore = context_.function->definedLabelCount();
  Stmt* statement = nullptr;
  switch (token_.kind) {
    case K::Semicolon: advance(); return nullptr;
    case K::LeftBrace: statement = parseBlock(); break;
    case K::KwIf: statement = parseIf(); break;
    case K::KwSwitch: statement = parseSwitch(); break;
    case K::KwWhile: statement = parseWhile(); break;
    case K::KwDo: statement = parseDo(); break;
    case K::KwFor: statement = parseFor(); break;
    case K::KwAsm: statement = parseAsm(); break;
    case K::KwGoto:
    case K::KwContinue:
    case K::KwBreak:
    case K::KwReturn:
      statement = parseJump();
      expectSemicolon();
      break;
    case K::KwElse: context_.reject(advance(), "'else' without a previous 'if'");
    default: {
      Location location = token_.location;
      statement = expressionStatement(parseExpression(), location);
      expectSemicolon();
    }
  }
  statement->hasLabel = context_.function->definedLabelCount() != labelsBefore;
  return statement;
}

Stmt* Parser::parseJump() {
  FunctionChecker& function = *context_.function;
  TokenKind keyword = token_.kind;
  Location location = advance();
  if (keyword == K::KwBreak) return function.checkBreak(location);
  if (keyword == K::KwContinue) return function.checkContinue(location);
  if (keyword == K::KwReturn) {
    return function.checkReturn(at(K::Semicolon) ? nullptr : parseExpression(), location);
  }
  if (accept(K::Star)) return function.checkComputedGoto(parseExpression(), location);
  return function.checkGoto(expectIdentifier(), location);
}

/// `(expression)`. After a fault in it, the statement that it governs is still read and checked.
Expr* Parser::parseCondition(bool isSwitch) {
  Location location = expect(K::LeftParen);
  int32_t parenDepth = parenDepth_;
  int32_t braceDepth = braceDepth_;
  Expr* value = nullptr;
  try {
    value = checkCondition(context_, parseExpression());
    if (isSwitch && !value->type->isInteger()) {
      context_.reject(value->location, "a switch needs an integer, not ", value->type);
    }
  } catch (const Rejection&) {
    skipToClosingParen(parenDepth, braceDepth);
    value = build_.zero(types_.longType(), location);
  }
  expect(K::RightParen);
  return value;
}

Stmt* Parser::parseIf() {
  Scopes::Scope scope(context_.scopes);
  uint32_t labelsBefore = context_.function->definedLabelCount();
  Stmt* first = nullptr;
  Stmt** next = &first;
  bool hasElse = false;
  do {
    Location location = advance();
    Expr* condition = parseCondition();
    Location body = token_.location;
    Stmt* ifTrue = parseStatement();
    auto* arm = build_.statement<IfStmt>(StmtKind::If, location, condition, ifTrue, nullptr, body);
    *next = arm;
    next = &arm->ifFalse;
    hasElse = accept(K::KwElse);
  } while (hasElse && at(K::KwIf));
  if (hasElse) *next = parseStatement();
  if (context_.function->definedLabelCount() == labelsBefore) return first;
  for (Stmt* arm = first; arm && arm->kind == StmtKind::If;
       arm = static_cast<IfStmt*>(arm)->ifFalse) {
    arm->hasLabel = true;
  }
  return first;
}

Stmt* Parser::parseSwitch() {
  FunctionChecker& function = *context_.function;
  Scopes::Scope scope(context_.scopes);
  Location location = advance();
  FunctionChecker::Switch cases{promote(context_, parseCondition(true)), function.scope};
  Override current(function.currentSwitch, &cases);
  Override exit(function.breakLabel, function.newLabel(location));
  Stmt* body = parseStatement();
  return function.finishSwitch(cases, body, function.breakLabel, location);
}

/// A loop that has no condition yet.
LoopStmt* Parser::parseLoopBody(Location location) {
  FunctionChecker& function = *context_.function;
  Override exit(function.breakLabel, function.newLabel(location));
  Override next(function.continueLabel, function.newLabel(location));
  uint32_t labelsBefore = function.definedLabelCount();
  Stmt* body = parseStatement();
  auto* loop = build_.statement<LoopStmt>(StmtKind::Loop, location, nullptr, nullptr, body,
                                          function.breakLabel, function.continueLabel, true);
  loop->hasLabel = function.definedLabelCount() != labelsBefore;
  return loop;
}

Stmt* Parser::parseWhile() {
  Scopes::Scope scope(context_.scopes);
  Location location = advance();
  Expr* condition = parseCondition();
  LoopStmt* loop = parseLoopBody(location);
  loop->condition = condition;
  return loop;
}

Stmt* Parser::parseDo() {
  Scopes::Scope scope(context_.scopes);
  LoopStmt* loop = parseLoopBody(advance());
  expect(K::KwWhile);
  loop->condition = parseCondition();
  loop->testsFirst = false;
  expectSemicolon();
  return loop;
}

void Parser::parseForStart(StatementList& statements) {
  auto extension = skipExtension();
  if (at(K::KwStaticAssert)) return parseStaticAssert();
  Location location = token_.location;
  if (!atDeclaration() && !atAttribute()) {
    if (!at(K::Semicolon)) statements.add(expressionStatement(parseExpression(), location));
    expect(K::Semicolon);
    return;
  }
  if (context_.language.standard == Standard::C89) {
    context_.error(location, "a declaration in 'for' needs C99 or later");
  }
  parseDeclaration(&statements);
  if (context_.language.standard >= Standard::C23) return;
  for (Binding* each = context_.scopes.innermostBindings(); each; each = each->previousInScope) {
    if (each->decl && each->decl->kind == DeclKind::Local) continue;
    return context_.error(location, "a 'for' loop may declare only automatic variables");
  }
}

Stmt* Parser::parseFor() {
  Scopes::Scope scope(context_.scopes);
  JumpScope* outerScope = context_.function->scope;
  Location location = advance();
  expect(K::LeftParen);
  int32_t parenDepth = parenDepth_;
  int32_t braceDepth = braceDepth_;
  StatementList statements;
  Expr* condition = nullptr;
  Expr* step = nullptr;
  try {
    parseForStart(statements);
    if (!at(K::Semicolon)) condition = checkCondition(context_, parseExpression());
    expect(K::Semicolon);
    if (!at(K::RightParen)) step = rvalue(context_, parseExpression());
  } catch (const Rejection&) {
    skipToClosingParen(parenDepth, braceDepth, true);
  }
  expect(K::RightParen);
  LoopStmt* loop = parseLoopBody(location);
  loop->condition = condition;
  loop->step = step;
  statements.add(loop);
  return finishBlock(statements, outerScope, location);
}

/// Unoptimized code may name its statics in the text, so the words are noted.
std::string_view Parser::expectAssembly() {
  std::string_view text = context_.unit.arena.copy(expectString());
  auto isInWord = [](char c) { return isLetter(c) || isDigit(c) || c == '_'; };
  for (auto at = text.begin(); context_.language.function.level < Level::O1 && at != text.end();) {
    auto start = std::find_if(at, text.end(), isInWord);
    at = std::find_if_not(start, text.end(), isInWord);
    context_.unit.wordsOfAssembly.emplace(start, at);
  }
  return text;
}

Stmt* Parser::parseAsm() {
  Location location = advance();
  bool isGoto = false;
  for (; at(K::KwVolatile) || at(K::KwInline) || at(K::KwGoto); advance()) isGoto |= at(K::KwGoto);
  expect(K::LeftParen);
  Arena& arena = build_.arena();
  std::string_view text = expectAssembly();
  bool isBasic = !at(K::Colon);
  std::vector<AsmOperand> operands;
  std::vector<std::string_view> clobbers;
  if (accept(K::Colon)) parseAsmOperands(operands, true);
  auto outputCount = static_cast<uint32_t>(operands.size());
  if (accept(K::Colon)) parseAsmOperands(operands, false);
  if (accept(K::Colon) && at(K::String)) {
    do clobbers.push_back(arena.copy(expectString()));
    while (accept(K::Comma));
  }
  std::vector<const JumpStmt*> jumps;
  if (isGoto) {
    expect(K::Colon);
    do {
      Location place = token_.location;
      jumps.push_back(context_.function->checkGoto(expectIdentifier(), place));
    } while (accept(K::Comma));
  }
  expect(K::RightParen);
  expectSemicolon();
  return build_.statement<AsmStmt>(StmtKind::Asm, location, text, arena.copy<AsmOperand>(operands),
                                   arena.copy<std::string_view>(clobbers),
                                   arena.copy<const JumpStmt*>(jumps), outputCount, isBasic);
}

void Parser::parseAsmOperands(std::vector<AsmOperand>& operands, bool areOutputs) {
  if (at(K::Colon) || at(K::RightParen)) return;
  do {
    const Identifier* name = nullptr;
    if (accept(K::LeftBracket)) {
      name = expectIdentifier();
      expect(K::RightBracket);
    }
    std::string_view constraint = build_.arena().copy(expectString());
    Location location = expect(K::LeftParen);
    Expr* expr = parseExpression();
    expect(K::RightParen);
    if ((constraint.find_first_of("=+") != std::string_view::npos) != areOutputs) {
      context_.reject(location, "the constraint of an output, and of no input, has '=' or '+'");
    }
    bool isOnlyMemory = constraint.find_first_not_of("=+&moV") == std::string_view::npos;
    if (isOnlyMemory) refuseRegisterAddress(context_, expr, location);
    for (const AsmOperand& earlier : operands) {
      if (name && earlier.name == name)
        context_.error(location, "duplicate asm operand name ", name);
    }
    while (areOutputs && keepsBits(expr)) expr = operandOf(expr);  // An old extension of gcc's.
    if (areOutputs && !expr->type->isArray())
      requireModifiable(context_, expr, "asm output", location);
    if (isOnlyMemory && !expr->isLvalue) {
      context_.reject(location, "an asm operand in memory must be an lvalue");
    }
    if (!areOutputs && !isOnlyMemory) expr = rvalue(context_, expr);
    operands.push_back({name, constraint, expr});
  } while (accept(K::Comma));
}

}  // namespace minicc::c
