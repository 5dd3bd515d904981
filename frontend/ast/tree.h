// The typed tree of a function's body.
//
// By the time a node exists it has been checked, and little of C's sugar is left in it: every
// conversion is a node, constants are folded, `a[i]` is `*(a + i * size)`, `p->m` is `(*p).m`, and
// `break` is a goto. An lvalue that stands where a value is wanted is read; no node says so.
//
// Nodes live in an arena that is reused as soon as the function has been lowered. Those of an
// inline function are kept, since it is lowered only if something uses it.
#pragma once

#include <span>
#include <string_view>

#include "frontend/ast/decl.h"

namespace minicc::c {

using Int128 = __int128;
using UInt128 = unsigned __int128;

struct BlockStmt;
struct Expr;
struct ExprStmt;

// clang-format off
enum class ExprKind : uint8_t {
  Integer,       ///< IntegerExpr; also a pointer made from a number
  Real,          ///< RealExpr
  LocalName,     ///< LocalExpr
  GlobalName,    ///< GlobalExpr; also a string or a static compound literal
  MemberAccess,  ///< MemberExpr

  // UnaryExpr
  Dereference, AddressOf, Negate, Complement, LogicalNot, RealPart, ImaginaryPart, Convert,
  Reinterpret,  ///< the same bytes as another type of the same size

  // BinaryExpr. Up to Or they follow the order of their tokens.
  Multiply, Divide, Remainder, Add, Subtract, ShiftLeft, ShiftRight, And, Xor, Or,
  Less, Greater, LessEqual, GreaterEqual, Equal, NotEqual,
  LogicalAnd, LogicalOr,
  Unordered,    ///< either operand is a NaN
  NotAnd,       ///< only in an atomic update
  ExactDivide,  ///< known to leave no remainder
  PointerAdd,   ///< a pointer and a number of bytes
  MakeComplex, Comma, Assign,

  Update,           ///< UpdateExpr
  Conditional,      ///< ConditionalExpr
  Call,             ///< CallExpr
  Primitive,        ///< BuiltinExpr
  CompoundLiteral,  ///< CompoundLiteralExpr
  Statements,       ///< StatementsExpr
};
// clang-format on

constexpr bool isComparison(ExprKind kind) {
  return (kind >= ExprKind::Less && kind <= ExprKind::NotEqual) || kind == ExprKind::Unordered;
}

struct Expr {
  ExprKind kind;
  uint32_t isLvalue : 1;
  uint32_t isNullPointer : 1;  ///< a zero cast to `void *`
  uint32_t hasSideEffects : 1;
  uint32_t isParenthesized : 1;
  uint32_t isWritten : 1;  ///< a binary operator or a cast that stands in the source
  uint32_t height : 19;
  Location location;
  const Type* type;

  bool is(ExprKind other) const { return kind == other; }
  template <class Node>
  Node& as() {
    return static_cast<Node&>(*this);
  }
  template <class Node>
  const Node& as() const {
    return static_cast<const Node&>(*this);
  }
};

struct IntegerExpr : Expr {
  [[gnu::packed, gnu::aligned(8)]] Int128 value;  ///< extended as its type requires
};

struct RealExpr : Expr {
  [[gnu::packed, gnu::aligned(8)]] long double value;  ///< rounded to its type
};

struct LocalExpr : Expr {
  Local* local;
};

struct GlobalExpr : Expr {
  Global* global;
};

struct MemberExpr : Expr {
  Expr* record;
  const Member* member;
};

struct UnaryExpr : Expr {
  Expr* operand;
};

/// Both operands of arithmetic or of a comparison have one type. The exceptions: a shift's count
/// has the type of its own, and a complex operation may have a real operand.
struct BinaryExpr : Expr {
  Expr* left;
  Expr* right;
};

/// `target op= operand`, `++` and `--`.
struct UpdateExpr : Expr {
  Expr* target;
  Expr* operand;
  const Type* computationType;
  ExprKind operation;
  bool yieldsOldValue;
};

struct ConditionalExpr : Expr {
  Expr* condition;
  Expr* ifTrue;
  Expr* ifFalse;
};

struct CallExpr : Expr {
  Expr* callee;  ///< a pointer to a function
  std::span<Expr*> arguments;
};

struct BuiltinExpr : Expr {
  Builtin builtin;
  std::span<Expr*> arguments;
};

/// One store of an initializer.
struct InitializerEntry {
  uint64_t offset;
  uint64_t size;           ///< a string is cut to it
  const Member* bitField;  ///< null unless the target is one
  Expr* value;             ///< null to make the bytes zero again
};

/// An initializer with its braces and designators resolved. Later entries override earlier ones.
struct Initializer {
  std::span<const InitializerEntry> entries;
  bool needsZeroing = false;     ///< the entries leave some bytes out
  bool cannotSeeObject = false;  ///< so a call may build its result in the object itself
};

struct CompoundLiteralExpr : Expr {
  Local* local;
  Initializer initializer;
};

/// GNU's `({ ... })`.
struct StatementsExpr : Expr {
  BlockStmt* body;
  ExprStmt* result;  ///< the last statement, if that gives the value
};

inline Int128 integerOf(const Expr* expr) { return expr->as<IntegerExpr>().value; }
inline long double realOf(const Expr* expr) { return expr->as<RealExpr>().value; }
inline Expr* operandOf(const Expr* expr) { return expr->as<UnaryExpr>().operand; }
inline Expr* leftOf(const Expr* expr) { return expr->as<BinaryExpr>().left; }
inline Expr* rightOf(const Expr* expr) { return expr->as<BinaryExpr>().right; }

/// Whether `expr` is a conversion that changes no bit.
inline bool keepsBits(const Expr* expr) {
  if (!expr->is(ExprKind::Convert)) return false;
  const Type* from = operandOf(expr)->type->plain;
  const Type* to = expr->type;
  auto isWord = [](const Type* type) { return type->isPointer() || type->isInteger(); };
  return from == to || (isWord(from) && isWord(to) && from->size == to->size && !to->isBool());
}

/// The Global that `expr` names, or null.
inline Global* globalOf(const Expr* expr) {
  return expr->is(ExprKind::GlobalName) ? expr->as<GlobalExpr>().global : nullptr;
}

/// The Global that `pointer` is the plain address of, or null.
inline Global* addressedGlobal(const Expr* pointer) {
  return pointer->is(ExprKind::AddressOf) ? globalOf(operandOf(pointer)) : nullptr;
}

/// The bit-field that `expr` names, or null.
inline const Member* bitFieldOf(const Expr* expr) {
  if (!expr->is(ExprKind::MemberAccess)) return nullptr;
  const Member* member = expr->as<MemberExpr>().member;
  return member->isBitField ? member : nullptr;
}

/// A region that a jump may not enter, or that has work to do when a jump leaves it. The regions
/// form a tree, and null is its root.
struct JumpScope {
  enum class Kind : uint8_t { VariableType, VariableArray, Cleanup, StatementExpression };

  Kind kind;
  bool keepsStack = false;  ///< an alloca inside must outlive the array
  uint32_t depth;
  JumpScope* outer;
  Local* savedStack = nullptr;
  Expr* cleanup = nullptr;
};

inline uint32_t depthOf(const JumpScope* scope) { return scope ? scope->depth : 0; }

/// The innermost region around both.
inline const JumpScope* commonScope(const JumpScope* a, const JumpScope* b) {
  if (!a || !b) return nullptr;
  while (a != b) {
    const JumpScope*& deeper = depthOf(a) > depthOf(b) ? a : b;
    deeper = deeper->outer;
  }
  return a;
}

/// A target of jumps: a named label, a case, or where break or continue go.
struct Label {
  uint32_t index;       ///< dense within a function
  Location location{};  ///< of the definition, or until then of the first use
  const Identifier* name = nullptr;
  JumpScope* scope = nullptr;
  Global* address = nullptr;  ///< set by `&&label`
  bool isDefined = false;
  bool isUsed = false;
  bool isQuiet = false;  ///< has the attribute `unused`, or follows `fallthrough`
};

enum class StmtKind : uint8_t {
  Expression,    ///< ExprStmt
  Declaration,   ///< DeclarationStmt
  Block,         ///< BlockStmt
  If,            ///< IfStmt
  Loop,          ///< LoopStmt
  Switch,        ///< SwitchStmt
  Label,         ///< LabelStmt
  Goto,          ///< JumpStmt
  ComputedGoto,  ///< JumpStmt
  Return,        ///< JumpStmt
  Asm,           ///< AsmStmt
};

/// Where a statement may be empty, it is a null pointer.
struct Stmt {
  StmtKind kind;
  bool hasLabel;  ///< a jump from outside may land inside
  Location location;
  Stmt* next;  ///< in its block

  template <class Node>
  const Node& as() const {
    return static_cast<const Node&>(*this);
  }
};

struct ExprStmt : Stmt {
  Expr* expr;
};

struct DeclarationStmt : Stmt {
  Decl* variable;  ///< a Local; or, for debug information, a static Global
  Initializer initializer;
  JumpScope* arrayScope;  ///< what a variable-length array opens
};

struct BlockStmt : Stmt {
  Stmt* first;
  JumpScope* outerScope;
  JumpScope* innerScope;  ///< as it is at the closing brace
  Location end;
};

struct IfStmt : Stmt {
  Expr* condition;
  Stmt* ifTrue;
  Stmt* ifFalse;
  Location bodyLocation;  ///< for an empty `ifTrue` too
};

struct LoopStmt : Stmt {
  Expr* condition;  ///< null for an endless loop
  Expr* step;
  Stmt* body;
  Label* breakLabel;
  Label* continueLabel;
  bool testsFirst;
};

struct CaseRange {
  Expr* low;
  Expr* high;
  Label* label;
};

struct SwitchStmt : Stmt {
  Expr* value;
  Stmt* body;
  std::span<const CaseRange> cases;  ///< by rising value
  Label* defaultLabel;               ///< null if there is none
  Label* breakLabel;
  bool coversEnumeration;
};

struct LabelStmt : Stmt {
  Label* label;
};

struct JumpStmt : Stmt {
  JumpScope* scope;
  Label* label;  ///< of a goto
  Expr* value;   ///< the address to go to, or the value to return
  bool mustBeTailCall = false;
};

struct AsmOperand {
  const Identifier* name;
  std::string_view constraint;
  Expr* expr;
};

struct AsmStmt : Stmt {
  std::string_view text;
  std::span<const AsmOperand> operands;  ///< the outputs, then the inputs
  std::span<const std::string_view> clobbers;
  std::span<const JumpStmt* const> jumps;  ///< to the labels of `asm goto`
  uint32_t outputCount;
  bool isBasic;  ///< has no colon, so % means nothing
};

struct FunctionDefinition {
  Global* function = nullptr;
  const Type* type = nullptr;  ///< with a prototype that says how callers pass each parameter
  std::span<Local* const> parameters;
  BlockStmt* body = nullptr;
  std::span<Label* const> addressTakenLabels;
  FunctionOptions options;
  uint32_t localCount = 0;
  uint32_t labelCount = 0;
  bool isKept = false;             ///< the tree lasts as long as the Unit
  bool callsReturnsTwice = false;  ///< __builtin_setjmp, which leaves no call to tell by
  bool forwardsArguments = false;  ///< a wrapper that needs __builtin_va_arg_pack
  bool readsArguments = false;     ///< va_start
  bool isSuspect = false;          ///< it may deserve a warning that is on by default
};

}  // namespace minicc::c
