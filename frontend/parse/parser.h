// A recursive-descent parser for C. It builds no tree of its own: as soon as it has read a
// construct it calls the checks in sema/, which return typed nodes.
//
// After an error that leaves nothing to go on with, a Rejection unwinds to the nearest condition,
// statement, member or declaration, and the rest of that is skipped.
#pragma once

#include <functional>
#include <optional>
#include <unordered_set>
#include <vector>

#include "frontend/ast/limits.h"
#include "frontend/preprocess/preprocessor.h"
#include "frontend/sema/declarations.h"
#include "frontend/sema/operators.h"

namespace minicc::c {

class InitializerBuilder;
struct AttributeRow;

/// For __has_attribute.
bool isSupportedAttribute(std::string_view name);

/// A list on top of a stack that nested constructs share, so that it needs no memory of its own.
template <class T>
class StackedList {
 public:
  explicit StackedList(std::vector<T>& stack) : stack_(stack), start_(stack.size()) {}
  StackedList(const StackedList&) = delete;
  StackedList& operator=(const StackedList&) = delete;
  ~StackedList() { stack_.erase(stack_.begin() + start_, stack_.end()); }

  void add(const T& item) { stack_.push_back(item); }
  /// Good until the stack grows.
  std::span<T> items() const { return std::span(stack_).subspan(start_); }

 private:
  std::vector<T>& stack_;
  size_t start_;
};

class Parser {
 public:
  /// The definition lasts until the next one is read, or if it is inline, as long as the Unit.
  using DefinitionSink = std::function<void(const FunctionDefinition&)>;

  Parser(Preprocessor& preprocessor, Context& context, DefinitionSink sink);
  void parseTranslationUnit();

 private:
  /// One step from a declarator's name out towards its specifiers.
  struct Derivation {
    enum Kind : uint8_t { Pointer, Array, Function, Attribute };
    Kind kind;
    Location location;
    Qualifiers qualifiers = 0;
    bool isStatic = false;  ///< `[static 3]`
    // What attributes inside the declarator say of the type so far.
    uint32_t alignment = 0;
    uint64_t flags = 0;
    Expr* length = nullptr;
    const ParameterList* parameters = nullptr;
  };

  enum class Naming : uint8_t { Named, Abstract, Parameter };

  struct TypeName {
    const Type* type;
    Expr* sizes;  ///< see Context::pendingSizes
  };

  struct StatementList {
    Stmt* first = nullptr;
    Stmt* last = nullptr;
    bool hasCode = false;  ///< as written; a declaration may add statements too
    void add(Stmt* statement) {
      if (statement) last = (last ? last->next : first) = statement;
    }
  };

  struct Packing {
    uint32_t alignment;
    const Identifier* name;
  };

  /// One level of recursion, for the lifetime of this object.
  class Nested {
   public:
    explicit Nested(Parser& parser) : depth_(parser.nesting_) {
      if (depth_ == kMaxNesting) parser.refuseNesting();
      ++depth_;
    }
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;
    ~Nested() { --depth_; }

   private:
    uint32_t& depth_;
  };

  // parser.cpp: tokens, recovery and pragmas.
  bool at(TokenKind kind) const { return token_.kind == kind; }
  /// Returns the location of the token that it steps over.
  Location advance();
  const Token& peek();
  bool accept(TokenKind kind) {
    if (!at(kind)) return false;
    advance();
    return true;
  }
  Location expect(TokenKind kind) {
    if (!at(kind)) rejectMissing(kind);
    return advance();
  }
  void expectSemicolon();
  Identifier* expectIdentifier();
  /// One or more adjacent string literals without a prefix.
  std::string expectString();
  [[noreturn]] void rejectMissing(TokenKind kind);
  [[noreturn]] void rejectToken(std::string_view expected);
  [[noreturn]] void refuseNesting() const;
  void skipStatement(int32_t braceDepth);
  /// Skips up to the parenthesis that closes `parenDepth`, or rethrows if there is none in reach.
  void skipToClosingParen(int32_t parenDepth, int32_t braceDepth, bool hasSemicolons = false);
  void skipBalanced();

  /// Steps over `__extension__`, which silences -pedantic while the result lives.
  Override<bool> skipExtension() {
    bool isExtension = context_.inExtension;
    while (accept(TokenKind::KwExtension)) isExtension = true;
    return {context_.inExtension, isExtension};
  }
  // pragmas.cpp
  Token obeyPragmas();
  void obeyPack(std::span<const Token> words, Location location);
  void obeyVisibility(std::span<const Token> words, Location location);
  void obeyFloatPragma(std::string_view name);
  void obeyOptionsPragma(std::span<const Token> words);
  void obeySymbolPragma(std::span<const Token> words, Location location);

  // attributes.cpp
  bool atAttribute() {
    return at(TokenKind::KwAttribute) ||
           (at(TokenKind::LeftBracket) && peek().is(TokenKind::LeftBracket));
  }
  void parseAttributes(Attributes& attributes) {
    while (atAttribute()) parseAttributeList(attributes);
  }
  void skipAttributes() {
    Attributes ignored;
    parseAttributes(ignored);
  }
  void parseAttributeList(Attributes& attributes);
  void parseAttribute(Attributes& attributes, bool isStandard);
  void parseAttributeArguments(const AttributeRow& row, Attributes& attributes);
  uint32_t checkAlignment(Expr* value, std::string_view what = "the requested alignment");
  uint16_t parsePriority();
  const Identifier* parseClones();
  uint8_t parsePosition();
  void parseAccess(Attributes& attributes);
  Expr* parseHasAttribute(Location location);
  void addFlags(Attributes& attributes, std::string_view prefix, std::string_view list,
                Location location);
  void obeyFlags(const Identifier* flags, FunctionOptions& options) const;
  FunctionOptions optionsOf(const Global& function) const;
  void parseMode(Attributes& attributes);
  Identifier* expectSectionName();
  Identifier* expectSymbolName();

  // specifiers.cpp
  static bool startsTypeName(const Token& token) {
    if (token.is(TokenKind::Identifier)) return isTypedefName(token.identifier);
    return token.kind >= TokenKind::KwConst && token.kind <= TokenKind::KwAutoType;
  }
  static Qualifiers qualifierOf(TokenKind keyword) {
    return kConst << (static_cast<int>(keyword) - static_cast<int>(TokenKind::KwConst));
  }
  bool atDeclaration();
  bool atUnknownTypeName();
  Specifiers parseSpecifiers(const Attributes& leading = {});
  void requirePlainType(const Specifiers& specifiers, std::string_view what);
  void parseStorageClass(Specifiers& specifiers);
  const Type* parseNamedType(Specifiers& specifiers);
  const Type* parseTypeof();
  const Type* parseUnderlyingType();
  const Type* parseAtomicType();
  void parseAlignas(Attributes& attributes);
  const Type* parseTagged(Specifiers& specifiers);
  void parseMembers(const Type* type, Attributes& attributes);
  void parseMemberDeclaration(StackedList<Member>& members);
  const Type* parseRedefinition(const Type* earlier, Attributes& attributes, Location location);
  void parseEnumerators(const Type* type, Attributes& attributes);

  // declarators.cpp
  Declarator parseDeclarator(const Specifiers& specifiers, Naming naming);
  void completeDeclarator(const Specifiers& specifiers, Declarator& declarator, Naming naming);
  void parseDerivations(Declarator& declarator, Naming naming);
  void parsePointer(Declarator& declarator, Naming naming);
  bool atNestedDeclarator(Naming naming);
  Qualifiers parseQualifiers(Attributes& attributes);
  Derivation parseArraySuffix(Naming naming);
  Derivation parseParameterList(Location location);
  void parseParameterDeclarations(ParameterList& list, StackedList<Local*>& parameters);
  void parseIdentifierList(StackedList<Local*>& parameters);
  Local* addParameter(Identifier* name, const Type* type, Location location);
  void applyInnerAttributes(Declarator& declarator, const Derivation& step);
  void derive(Declarator& declarator, const Derivation& step, bool isParameterItself);
  /// Only a compound literal's type, which is in parentheses, may have an _Alignas.
  TypeName parseTypeName();

  // declarations.cpp
  void parseExternalDeclaration();
  void parseStaticAssert();
  /// `statements` is null at file scope.
  void parseDeclaration(StatementList* statements, const Attributes& leading = {});
  void parseInitDeclarator(const Specifiers& specifiers, Declarator& declarator,
                           StatementList* statements);
  void parseLocalVariable(const Specifiers& specifiers, const Declarator& declarator, Expr* value,
                          StatementList& statements);
  Stmt* parseEmptyInitializer(Local* array);
  void parseStaticVariable(Global& variable, Identifier* name, Expr* value);
  Expr* checkConstexpr(const Declarator& declarator, Expr* value);
  void addPendingSizes(StatementList* statements);
  void parseFunctionDefinition(const Specifiers& specifiers, const Declarator& declarator);
  void parseOldStyleParameters(const ParameterList& list);
  void parseInitializer(InitializerBuilder& builder);
  void parseDesignators(InitializerBuilder& builder);

  // statements.cpp
  BlockStmt* parseBlock();
  /// Reads a block in the current scope. Returns its last statement if that is an expression.
  ExprStmt* parseBlockItems(StatementList& statements);
  bool parseBlockItem(StatementList& statements);
  BlockStmt* finishBlock(const StatementList& statements, JumpScope* outerScope, Location location);
  bool atLabel();
  Stmt* parseLabel();
  Stmt* parseStatement();
  Stmt* parseUnlabeledStatement();
  Stmt* parseJump();
  Expr* parseCondition(bool isSwitch = false);
  Stmt* parseIf();
  Stmt* parseSwitch();
  LoopStmt* parseLoopBody(Location location);
  Stmt* parseWhile();
  Stmt* parseDo();
  void parseForStart(StatementList& statements);
  Stmt* parseFor();
  std::string_view expectAssembly();
  Stmt* parseAsm();
  void parseAsmOperands(std::vector<AsmOperand>& operands, bool areOutputs);
  Stmt* expressionStatement(Expr* expr, Location location);

  // expressions.cpp
  Expr* parseExpression();
  Expr* parseAssignment();
  Expr* parseConditional() { return parseConditionalAfter(parseUnary()); }
  Expr* parseConditionalAfter(Expr* first);
  Expr* parseBinaryAfter(Expr* left, int lowestPrecedence);
  Expr* parseUnary();
  Expr* parsePrefixOperator();
  Expr* parseSizeof();
  TypeName parseParenthesizedType();
  Expr* parseParenthesized();
  Expr* parseCompoundLiteral(TypeName name, Location location, bool isStatic = false);
  Expr* parseStoredLiteral(Location location);
  Expr* parseStatementExpression(Location location);
  Expr* parsePostfixAfter(Expr* expr);
  Expr* parseCall(Expr* callee);
  Expr* parseConstantExpression();
  Int128 parseIntegerConstant(std::string_view what);

  // primaries.cpp
  Expr* parseName();
  Expr* parseGlobalName(const Binding& binding, Location location);
  Expr* parseUndeclaredName(Identifier* name, Location location);
  Expr* parseNumber();
  Expr* parseCharacter();
  Expr* parseKeywordConstant();
  Expr* parseString();
  Expr* parseGeneric();
  Expr* parseSpecialBuiltin(Builtin builtin, Location location);
  Expr* parseOffsetof(Location location);

  Preprocessor& preprocessor_;
  Context& context_;
  TreeBuilder& build_;
  TypeTable& types_;
  DefinitionSink sink_;

  Token token_;
  Token lookahead_;
  bool hasLookahead_ = false;
  Location previousLocation_;
  int32_t braceDepth_ = 0;  ///< of the tokens before `token_`
  int32_t parenDepth_ = 0;
  uint32_t nesting_ = 0;

  Arena declarationArena_;  ///< reused for each external declaration
  Arena elementArena_;      ///< reused for each element of an initializer at file scope
  const InitializerBuilder* reusesElementArena_ = nullptr;
  ParameterList* openParameters_ = nullptr;
  bool inMember_ = false;
  uint32_t packing_ = 0;
  std::vector<Packing> packingStack_;
  Attributes pragmaAttributes_;  ///< What `#pragma GCC optimize` and `target` give to functions.
  std::vector<const Identifier*> optionsStack_;
  bool accessesFloatEnvironment_ = false;
  bool forbidsContraction_ = false;
  /// Undeclared names that have had their message in this external declaration.
  std::unordered_set<const Identifier*> reportedNames_;
  /// Names that are undeclared because their declarators were faulty.
  std::unordered_set<const Identifier*> rejectedNames_;

  std::vector<Derivation> derivations_;
  std::vector<Local*> parameters_;
  std::vector<Member> members_;
  std::vector<Enumerator*> enumerators_;
  std::vector<Expr*> arguments_;
  std::vector<Token> strings_;
};

/// "hidden" and so on.
std::optional<DefaultVisibility> findVisibility(std::string_view name);

}  // namespace minicc::c
