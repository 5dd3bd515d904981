// Makes the nodes of the tree, and folds constants as it goes, so that a constant expression is
// always a single leaf. It checks nothing: its operands must already have the right types.
#pragma once

#include <initializer_list>
#include <optional>

#include "frontend/ast/tree.h"
#include "frontend/ast/unit.h"

namespace minicc::c {

/// How much of an expression is computed as it is built.
enum class Folding : uint8_t {
  Plain,
  /// The same, where a constant is needed now: no question is left to the optimizer.
  Immediate,
  /// Also reads `const` variables, as gcc and clang do in a case label and the like.
  Constant,
  /// A static initializer must be computed now, so it also folds addresses, and what would
  /// otherwise be left to raise a floating-point exception.
  Static,
};

class TreeBuilder {
 public:
  explicit TreeBuilder(Unit& unit) : unit_(unit), types_(unit.types) {}

  /// Starts an external declaration, whose nodes go to `arena`.
  void begin(Arena& arena) {
    arena_ = &arena;
    localCount_ = 0;
  }
  /// Where new nodes go.
  Arena*& arenaPointer() { return arena_; }
  Arena& arena() { return *arena_; }
  uint32_t localCount() const { return localCount_; }

  Folding folding = Folding::Plain;
  bool inStaticInitializer() const { return folding == Folding::Static; }
  bool readsConstants() const { return folding >= Folding::Constant; }
  /// Whether readIfConstant() can do anything.
  bool mayReadConstants() const { return readsConstants() || hasConstexpr; }
  bool hasConstexpr = false;
  /// The function may test exception flags or change the rounding mode.
  bool hasFloatEnvironment = false;

  Local* newLocal(const Identifier* name, const Type* type, Location location) {
    return arena_->make<Local>(Decl{DeclKind::Local, location, name, type}, localCount_++);
  }

  template <class Node, class... Fields>
  Node* statement(StmtKind kind, Location location, Fields... fields) {
    return arena_->make<Node>(Stmt{kind, false, location, nullptr}, fields...);
  }

  /// Wraps `value` to fit `type`.
  Expr* integer(Int128 value, const Type* type, Location location);
  Expr* truth(bool value, Location location) { return integer(value, types_.intType(), location); }
  Expr* real(long double value, const Type* type, Location location);
  /// A RealExpr cannot hold a _Float128, so such a constant is its bits, reinterpreted.
  Expr* quadruple(__float128 value, Location location);
  Expr* zero(const Type* type, Location location) { return convert(truth(false, location), type); }
  /// `bytes` lacks the final zero.
  Expr* string(std::string_view bytes, const Type* element, Location location);
  Expr* local(Local* local, Location location);
  Expr* global(Global* global, const Type* type, Location location);
  Expr* member(Expr* record, const Member* member, const Type* type, Location location);

  Expr* dereference(Expr* pointer, Location location);
  Expr* addressOf(Expr* lvalue, const Type* pointerType, Location location);
  Expr* addressOf(Expr* lvalue) {
    return addressOf(lvalue, types_.pointerTo(lvalue->type), lvalue->location);
  }
  /// Makes no node if `expr` has the type already.
  Expr* convert(Expr* expr, const Type* type) {
    return expr->type->plain == type->plain ? expr : cast(expr, type, expr->location);
  }
  /// Like convert(), but the result is never an lvalue.
  Expr* cast(Expr* expr, const Type* type, Location location);
  Expr* reinterpret(Expr* expr, const Type* type);
  /// Negate, Complement, LogicalNot, RealPart or ImaginaryPart.
  Expr* unary(ExprKind kind, Expr* operand, Location location);
  /// Any BinaryExpr but an assignment. The result's type follows from the operands'.
  Expr* binary(ExprKind kind, Expr* left, Expr* right, Location location);
  /// `left`, and a constant of its type.
  Expr* binary(ExprKind kind, Expr* left, Int128 right) {
    return binary(kind, left, integer(right, left->type, left->location), left->location);
  }
  Expr* assign(Expr* target, Expr* value, Location location);
  Expr* update(ExprKind operation, Expr* target, Expr* operand, const Type* computationType,
               bool yieldsOldValue, Location location);
  Expr* conditional(Expr* condition, Expr* ifTrue, Expr* ifFalse, Location location);
  /// Evaluates `first`, which may be null, for its effects.
  Expr* sequence(Expr* first, Expr* second) {
    return first ? binary(ExprKind::Comma, first, second, second->location) : second;
  }
  Expr* call(Expr* callee, std::span<Expr* const> arguments, Location location);
  Expr* builtin(Builtin builtin, const Type* type, std::span<Expr* const> arguments,
                Location location);
  Expr* builtin(Builtin which, const Type* type, std::initializer_list<Expr*> arguments,
                Location location) {
    return builtin(which, type, std::span(arguments), location);
  }
  Expr* compoundLiteral(Local* local, Initializer initializer);
  Expr* statements(BlockStmt* body, ExprStmt* result, Location location);

  /// Returns an expression that can be used many times for `value`. Unless `value` is a constant,
  /// that is a temporary, and the assignment to it is appended to `setup`.
  Expr* share(Expr* value, Expr*& setup);

  /// Whether a scalar is nonzero, if that is known.
  std::optional<bool> constantTruth(const Expr* expr) const;
  /// The value of a `constexpr` object, or where it must be known, of a constant one; otherwise
  /// `lvalue` itself.
  Expr* readIfConstant(Expr* lvalue);

 private:
  template <class Node, class... Fields>
  Node* make(ExprKind kind, const Type* type, Location location, Fields... fields) {
    return arena_->make<Node>(Expr{kind, 0, 0, 0, 0, 0, 0, location, type}, fields...);
  }
  Expr* makeUnary(ExprKind kind, const Type* type, Expr* operand, Location location);
  Expr* makeBinary(ExprKind kind, const Type* type, Expr* left, Expr* right, Location location);
  static void adopt(Expr* parent, const Expr* child);
  static Expr* markLvalue(Expr* expr);

  // In fold.cpp. Each returns null if it cannot fold.
  bool mayFoldReal(long double result, bool isExact, long double a, long double b) const;
  Expr* foldCast(Expr* expr, const Type* type, Location location);
  Expr* foldUnary(ExprKind kind, Expr* operand, Location location);
  Expr* foldBinary(ExprKind kind, const Type* type, Expr* left, Expr* right, Location location);
  Expr* foldQuadruples(ExprKind kind, __float128 a, __float128 b, Location location);
  Expr* foldLogical(ExprKind kind, Expr* left, Expr* right, Location location);
  Expr* foldComplex(ExprKind kind, Expr* left, Expr* right, Location location);
  Expr* foldAddresses(ExprKind kind, const Type* type, Expr* left, Expr* right, Location location);

  Unit& unit_;
  TypeTable& types_;
  Arena* arena_ = nullptr;
  uint32_t localCount_ = 0;
};

inline bool isConstantNumber(const Expr* expr) {
  if (expr->kind <= ExprKind::Real) return true;
  return expr->is(ExprKind::MakeComplex) && leftOf(expr)->kind <= ExprKind::Real &&
         rightOf(expr)->kind <= ExprKind::Real;
}

inline bool isQuadruple(const Expr* expr) {
  return expr->is(ExprKind::Reinterpret) && expr->type->is(TypeKind::Float128) &&
         operandOf(expr)->is(ExprKind::Integer);
}

inline bool isString(const Expr* expr) {
  return globalOf(expr) && globalOf(expr)->role == Global::Role::String;
}

}  // namespace minicc::c
