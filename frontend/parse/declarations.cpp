// Declarations, initializers and function definitions.
#include <algorithm>

#include "frontend/parse/parser.h"
#include "frontend/sema/builtins/builtins.h"
#include "frontend/sema/calls.h"
#include "frontend/sema/conversions.h"
#include "frontend/sema/function_checker.h"
#include "frontend/sema/initializer_builder.h"

namespace minicc::c {

using K = TokenKind;

namespace {

void requireInitializable(Context& context, const Decl& variable) {
  const Type* type = variable.type;
  if (type->isVariableLength() || (type->isArray() && type->base->isVariableLength())) {
    context.reject(variable.location, "the variable-sized ", variable.name,
                   " cannot be initialized");
  }
  if (!type->isComplete && !type->isArray()) {
    context.reject(variable.location, variable.name, " has an initializer but the incomplete type ",
                   type);
  }
}

}  // namespace

void Parser::parseExternalDeclaration() {
  auto extension = skipExtension();
  if (at(K::Semicolon))
    return context_.noteExtension(advance(), "a ';' outside of any declaration");
  // Most likely the body of a function whose head has had its message.
  if (at(K::LeftBrace) && context_.diagnostics.hasErrors()) throw Rejection();
  if (at(K::KwStaticAssert)) return parseStaticAssert();
  if (!at(K::KwAsm)) return parseDeclaration(nullptr);
  Location location = advance();
  expect(K::LeftParen);
  context_.unit.assembly.push_back({expectAssembly(), location});
  expect(K::RightParen);
  expectSemicolon();
}

void Parser::parseStaticAssert() {
  Location location = advance();
  context_.noteExtension(location, "'_Static_assert'", Standard::C11);
  expect(K::LeftParen);
  bool holds = parseIntegerConstant("the condition of a static assertion") != 0;
  std::string message;
  if (accept(K::Comma)) {
    if (!at(K::String)) rejectToken("a string literal");
    for (message = ":"; at(K::String); advance()) append(message, ' ', token_.spelling());
  }
  expect(K::RightParen);
  if (!holds) context_.error(location, "static assertion failed", message);
  expectSemicolon();
}

void Parser::parseDeclaration(StatementList* statements, const Attributes& leading) {
  Specifiers specifiers = parseSpecifiers(leading);
  if (at(K::Semicolon)) {
    if (specifiers.isInline || specifiers.isNoReturn || specifiers.isAutoType ||
        (!statements && specifiers.storage >= Storage::Auto)) {
      context_.error(specifiers.location,
                     "this kind of specifier is not allowed in an empty declaration");
    }
    addPendingSizes(statements);
    advance();
    return;
  }
  if (specifiers.isConstexpr) {
    if (specifiers.storage == Storage::Typedef || specifiers.storage == Storage::Extern ||
        specifiers.isThreadLocal)
      context_.reject(specifiers.location, "'constexpr' cannot go with this storage class");
    // Nothing can change such an object, so one copy serves every call of a function.
    specifiers.storage = Storage::Static;
  }
  if (specifiers.isInline && !statements) {
    // The body of an inline function is kept until something uses it.
    build_.arenaPointer() = &context_.unit.arena;
  }
  for (bool isFirst = true;; isFirst = false) {
    Declarator declarator = parseDeclarator(specifiers, Naming::Named);
    const ParameterList* list = declarator.parameters;
    bool hasNamesOnly = list && !list->hasPrototype && !list->parameters.empty();
    if (list && isFirst && (at(K::LeftBrace) || (hasNamesOnly && atDeclaration()))) {
      if (statements) throw CompileError{declarator.location, "nested functions are not supported"};
      return parseFunctionDefinition(specifiers, declarator);
    }
    parseInitDeclarator(specifiers, declarator, statements);
    if (!accept(K::Comma)) break;
    if (specifiers.isAutoType)
      context_.reject(token_.location, "'__auto_type' declares only one name");
  }
  expectSemicolon();
}

void Parser::addPendingSizes(StatementList* statements) {
  Expr* sizes = std::exchange(context_.pendingSizes, nullptr);
  if (sizes && statements) statements->add(expressionStatement(sizes, sizes->location));
}

void Parser::parseInitDeclarator(const Specifiers& specifiers, Declarator& declarator,
                                 StatementList* statements) {
  bool isTypedef = specifiers.storage == Storage::Typedef;
  bool isObject = !isTypedef && !declarator.type->isFunction();
  bool isAutomatic = statements && isObject && specifiers.storage != Storage::Static &&
                     specifiers.storage != Storage::Extern;
  if (at(K::Equal) && !isObject) {
    context_.reject(declarator.location, isTypedef ? "the typedef " : "the function ",
                    declarator.name, " is initialized like a variable");
  }
  addPendingSizes(statements);
  // With __auto_type the initializer is read first, for its type.
  Expr* value = nullptr;
  if (specifiers.isConstexpr) {
    if (!at(K::Equal) || declarator.type->has(kVolatile | kAtomic))
      context_.reject(declarator.location, "the constexpr ", declarator.name,
                      " needs an initializer, and cannot be volatile or atomic");
    build_.hasConstexpr = true;
  }
  if (specifiers.isAutoType) {
    Override isStatic(build_.folding, isAutomatic ? Folding::Plain : Folding::Static);
    expect(K::Equal);
    value = rvalue(context_, parseAssignment());
    if (bitFieldOf(value)) context_.reject(value->location, "'__auto_type' applied to a bit-field");
    declarator.type = types_.qualified(value->type->plain, specifiers.type->qualifiers);
  }
  if (specifiers.isConstexpr) {
    declarator.type = types_.qualified(declarator.type, kConst);
    value = checkConstexpr(declarator, value);
  }
  if (statements && declarator.type->isVariablyModified) {
    context_.function->openScope(JumpScope::Kind::VariableType);
  }

  if (isTypedef) return declareTypedef(context_, specifiers, declarator);
  if (isAutomatic) return parseLocalVariable(specifiers, declarator, value, *statements);
  bool hasInitializer = value || at(K::Equal);
  Global* global = declareGlobal(context_, specifiers, declarator, hasInitializer);
  global->isConstexpr = specifiers.isConstexpr;
  if (global->isFunction() && !global->attributes.options)
    global->attributes.options = pragmaAttributes_.options;
  if (hasInitializer) parseStaticVariable(*global, declarator.name, value);
  if (hasInitializer || global->linkage == Linkage::None) requireStorage(context_, *global);
  if (statements && global->linkage == Linkage::None) {
    statements->add(build_.statement<DeclarationStmt>(StmtKind::Declaration, declarator.location,
                                                      global, Initializer(), nullptr));
  }
}

/// Reads the initializer of a scalar, unless that is `value`. The conversion must not change it.
Expr* Parser::checkConstexpr(const Declarator& declarator, Expr* value) {
  if (value || !declarator.type->isScalar() || peek().is(K::LeftBrace)) return value;
  Override isStatic(build_.folding, Folding::Static);
  advance();
  value = rvalue(context_, parseAssignment());
  const Type* type = declarator.type;
  bool isExact = value->is(ExprKind::Integer) && integerOf(value) == 0;
  if (type->isArithmetic() && value->type->isArithmetic()) {
    Expr* kept = build_.convert(value, type);
    if (!type->isInteger()) {
      Expr* back = build_.convert(kept, value->type);
      isExact = !build_
                     .constantTruth(
                         checkBinary(context_, ExprKind::Subtract, back, value, value->location))
                     .value_or(false) ||
                value->type->size <= type->size;
    } else if (value->is(ExprKind::Integer)) {
      isExact = integerOf(kept) == integerOf(value);
    }
  }
  if (!isExact)
    context_.error(value->location, "the initializer of a constexpr is not a constant of ",
                   type->plain);
  return value;
}

void Parser::parseLocalVariable(const Specifiers& specifiers, const Declarator& declarator,
                                Expr* value, StatementList& statements) {
  Local* local = declareLocal(context_, specifiers, declarator);
  Initializer initializer;
  Stmt* zeroing = nullptr;
  if (local->type->isVariableLength() && accept(K::Equal)) {
    zeroing = parseEmptyInitializer(local);
  } else if (value || accept(K::Equal)) {
    requireInitializable(context_, *local);
    if (!at(K::LeftBrace) && local->type->isScalar()) {
      if (!value) value = parseAssignment();
      value = convertForAssignment(context_, value, local->type, {Purpose::Initialization},
                                   value->location);
      if (local->type->qualifiers == kConst && isConstantNumber(value))
        local->constantValue = value;
      initializer.entries = {
          build_.arena().make<InitializerEntry>(0U, local->type->size, nullptr, value), 1};
    } else {
      InitializerBuilder builder(context_, local->type, false);
      value ? builder.addValue(value) : parseInitializer(builder);
      declarator.name->ordinary->type = local->type = builder.finishType();
      initializer = builder.finishAutomatic();
      initializer.cannotSeeObject = local->mentions == 0;
    }
  }
  requireStorage(context_, *local);

  FunctionChecker& function = *context_.function;
  JumpScope* arrayScope = nullptr;
  if (local->type->isVariableLength()) {
    arrayScope = function.openScope(JumpScope::Kind::VariableArray);
    arrayScope->savedStack = build_.newLocal(nullptr, types_.voidPointer(), local->location);
  }
  statements.add(build_.statement<DeclarationStmt>(StmtKind::Declaration, local->location, local,
                                                   initializer, arrayScope));
  statements.add(zeroing);
  if (declarator.attributes.cleanup) function.addCleanup(local, declarator.attributes.cleanup);
}

/// `{}` is the only initializer that a variable-length array can have.
Stmt* Parser::parseEmptyInitializer(Local* array) {
  if (!at(K::LeftBrace) || !peek().is(K::RightBrace)) requireInitializable(context_, *array);
  Location location = advance();
  context_.noteExtension(advance(), "empty initializers", Standard::C23);
  Identifier* name = context_.identifiers.intern("__builtin_memset");
  Expr* callee =
      parseGlobalName(name->ordinary ? *name->ordinary : *declareBuiltin(context_, name), location);
  Expr* arguments[] = {
      build_.convert(build_.addressOf(build_.local(array, location)), types_.voidPointer()),
      build_.truth(false, location), checkSizeofType(context_, array->type, location)};
  return expressionStatement(checkCall(context_, callee, arguments, location), location);
}

void Parser::parseStaticVariable(Global& variable, Identifier* name, Expr* value) {
  requireInitializable(context_, variable);
  Override isStatic(build_.folding, Folding::Static);
  InitializerBuilder builder(context_, variable.type, true);
  variable.hasInitializer = variable.isBeingInitialized = true;
  if (value) {
    builder.addValue(value);
  } else {
    advance();
    Override reusing(reusesElementArena_, context_.scopes.atFileScope() ? &builder : nullptr);
    parseInitializer(builder);
  }
  variable.isBeingInitialized = false;
  name->ordinary->type = variable.type = builder.finishType();
  variable.data = builder.finishStatic();
}

void Parser::parseInitializer(InitializerBuilder& builder) {
  if (!at(K::LeftBrace)) {
    if (reusesElementArena_ != &builder) return builder.addValue(parseAssignment());
    // The value goes straight into the object's bytes, so its tree can be forgotten at once.
    Override scratch(build_.arenaPointer(), &elementArena_);
    elementArena_.reset();
    return builder.addValue(parseAssignment());
  }
  Nested nested(*this);
  builder.openBrace(advance());
  if (at(K::RightBrace))
    context_.noteExtension(token_.location, "empty initializers", Standard::C23);
  while (!at(K::RightBrace)) {
    parseDesignators(builder);
    parseInitializer(builder);
    if (!accept(K::Comma)) break;
  }
  builder.closeBrace(expect(K::RightBrace));
}

void Parser::parseDesignators(InitializerBuilder& builder) {
  if (at(K::Identifier) && peek().is(K::Colon)) {
    // GNU's old form, `member: value`.
    builder.beginDesignation();
    Identifier* name = expectIdentifier();
    return builder.designate(name, advance());
  }
  if (!at(K::Dot) && !at(K::LeftBracket)) return;
  context_.noteExtension(token_.location, "designators", Standard::C99);
  builder.beginDesignation();
  Override plain(build_.folding, Folding::Plain);
  bool needsEqual = at(K::Dot);
  for (bool isFirst = true; at(K::Dot) || at(K::LeftBracket); isFirst = false) {
    if (!isFirst) needsEqual = true;
    if (accept(K::Dot)) {
      Location location = token_.location;
      builder.designate(expectIdentifier(), location);
      continue;
    }
    Location location = advance();
    Int128 first = parseIntegerConstant("an array index in an initializer");
    if (at(K::Ellipsis)) context_.noteExtension(location, "ranges of elements");
    Int128 last = accept(K::Ellipsis) ? parseIntegerConstant("the end of a range") : first;
    expect(K::RightBracket);
    builder.designate(first, last, location);
  }
  if (!accept(K::Equal) && needsEqual) rejectMissing(K::Equal);
}

void Parser::parseFunctionDefinition(const Specifiers& specifiers, const Declarator& declarator) {
  if (specifiers.storage == Storage::Typedef) {
    context_.reject(declarator.location, "a function's definition cannot be a typedef");
  }
  FunctionChecker checker(context_, declareGlobal(context_, specifiers, declarator, true));
  const Global& function = *checker.definition().function;
  if (function.attributes.has(Attributes::kSimd) && function.linkage == Linkage::External) {
    context_.error(declarator.location, "the attribute 'simd' is not supported on a definition");
  }
  checker.definition().options = optionsOf(function);
  build_.hasFloatEnvironment =
      checker.definition().options.flags.has(FunctionFlag::FloatEnvironment);
  // Unoptimized code obeys <fenv.h> without being told to.
  if (checker.definition().options.level == Level::Default &&
      context_.identifiers.intern("fesetround")->ordinary) {
    checker.definition().options.flags.set(FunctionFlag::FloatEnvironment);
  }
  checker.definition().isKept = specifiers.isInline;
  const ParameterList& list = *declarator.parameters;
  Scopes::Scope scope(context_.scopes);
  for (const Binding* binding = list.bindings; binding; binding = binding->previousInScope) {
    context_.scopes.bind(*binding->slot, binding->type, binding->decl);
  }
  context_.pendingSizes = list.sizes;
  if (!list.hasPrototype) parseOldStyleParameters(list);
  checker.setParameters(declarator);

  StatementList statements;
  addPendingSizes(&statements);
  Location location = token_.location;
  parseBlockItems(statements);
  const FunctionDefinition& definition = checker.finish(finishBlock(statements, nullptr, location));
  if (!context_.diagnostics.hasFaults()) sink_(definition);
}

void Parser::parseOldStyleParameters(const ParameterList& list) {
  std::vector<const Decl*> declared;
  while (!at(K::LeftBrace)) {
    if (!atDeclaration()) rejectMissing(K::LeftBrace);
    Specifiers specifiers = parseSpecifiers();
    if (accept(K::Semicolon)) continue;
    do {
      Declarator declarator = parseDeclarator(specifiers, Naming::Parameter);
      if (!declarator.name) rejectToken("a parameter's name");
      Binding* binding = declarator.name->ordinary;
      if (!context_.scopes.isInnermost(binding) || binding->decl->kind != DeclKind::Local) {
        context_.error(declarator.location, declarator.name, " is not a parameter");
      } else if (std::find(declared.begin(), declared.end(), binding->decl) != declared.end()) {
        context_.error(declarator.location, "redeclaration of ", declarator.name);
      } else {
        declared.push_back(binding->decl);
        binding->type = binding->decl->type = checkParameterType(context_, specifiers, declarator);
        binding->decl->location = declarator.location;
        static_cast<Local*>(binding->decl)->isMaybeUnused =
            declarator.attributes.has(Attributes::kMaybeUnused);
      }
    } while (accept(K::Comma));
    expectSemicolon();
  }
  if (declared.size() < list.parameters.size() && context_.language.standard != Standard::C89) {
    context_.warn("implicit-int", token_.location, "the type of a parameter defaults to 'int'");
  }
}

}  // namespace minicc::c
