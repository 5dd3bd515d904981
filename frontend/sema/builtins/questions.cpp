// The builtins that ask what the compiler knows: whether a value is constant, and how much room a
// pointer has. What the tree shows is answered at once. When optimizing, the rest is left to the
// passes, which answer after inlining. `_FORTIFY_SOURCE` is made of these.
#include <algorithm>

#include "frontend/sema/builtins/builtins.h"
#include "frontend/sema/calls.h"
#include "frontend/sema/function_checker.h"
#include "mir/ir/opcode.h"

namespace minicc::c {
namespace {

using enum ExprKind;

bool canWait(const Context& context, const Expr* subject) {
  return context.language.optimizes() && context.function &&
         context.build.folding == Folding::Plain && !subject->hasSideEffects;
}

Expr* askIfConstant(Context& context, Expr* value, Location location) {
  TreeBuilder& build = context.build;
  bool isLiteral = value->is(AddressOf) && isString(operandOf(value));
  if (isConstantNumber(value) || isLiteral) return build.truth(true, location);
  if (!value->type->isReal() || !isWordSize(value->type->size) || !canWait(context, value) ||
      context.language.function.level == Level::Default) {
    return build.truth(false, location);
  }
  return build.builtin(Builtin::ConstantP, context.types.intType(), {value}, location);
}

/// Programs allocate more than the type says for an array at the end of a structure.
bool mayBeFlexible(const Expr* member, unsigned strictness) {
  const Type* type = member->type;
  if (!type->isArray()) return type->size == 0;
  if (!type->isComplete) return true;
  if (strictness > 0 && type->length + strictness > 2) return false;
  if (type->size == 0) return true;
  for (; member->is(MemberAccess); member = member->as<MemberExpr>().record) {
    const Type* record = member->as<MemberExpr>().record->type;
    bool isLast = member->as<MemberExpr>().member == &record->record->members.back();
    if (!isLast && !record->is(TypeKind::Union)) return false;
  }
  return true;
}

/// The innermost member, if `ofMember`, or else the variable, that a pointer plainly points into.
struct Target {
  const Expr* object = nullptr;
  Int128 offset = 0;

  Int128 room() const {
    const Global* global = globalOf(object);
    Int128 size = std::max(object->type->size, global ? global->data.extent : 0);
    return offset < 0 || offset > size ? 0 : size - offset;
  }
};

bool hasKnownSize(const Expr* object) {
  const Type* type = object->type;
  const Global* global = globalOf(object);
  if ((!global && !object->is(LocalName)) || type->isFunction() || !type->isComplete ||
      type->isVariableLength() || type->size == 0) {
    return false;
  }
  // Another file may have initialized a flexible member.
  return !global || global->isDefined || !type->isRecord() ||
         type->record->members.back().type->size != 0;
}

Target targetOf(const Context& context, const Expr* pointer, bool ofMember) {
  for (Int128 offset = 0; pointer->type->isPointer();) {
    if (pointer->is(Convert)) {
      pointer = operandOf(pointer);
    } else if (pointer->is(PointerAdd) && rightOf(pointer)->is(Integer)) {
      offset += static_cast<int64_t>(integerOf(rightOf(pointer)));
      pointer = leftOf(pointer);
    } else if (pointer->is(AddressOf)) {
      const Expr* place = operandOf(pointer);
      for (; place->is(MemberAccess); place = place->as<MemberExpr>().record) {
        bool isInside = offset >= 0 && offset <= place->type->size;
        // No member around a flexible one bounds it either.
        if (mayBeFlexible(place, context.language.flexibleStrictness)) ofMember = false;
        if (ofMember && isInside) return {place, offset};
        offset += place->as<MemberExpr>().member->offset;
      }
      if (hasKnownSize(place)) return {place, offset};
      if (!place->is(Dereference)) break;
      pointer = operandOf(place);
    } else {
      break;
    }
  }
  return {};
}

/// The callers of an inline function may know more than it does.
void noteQuestion(Context& context) {
  Global& function = *context.function->definition().function;
  context.unit.asksObjectSizes = true;
  if (function.isInline) function.asksObjectSize = true;
}

/// They are asked for a member's bounds only if `pointer` is plainly a parameter. A function that
/// does more with one may cast it to the structure around the member.
void noteQuestionOfMember(Context& context, const Expr* pointer) {
  while (pointer->is(PointerAdd) || (pointer->is(Convert) && !pointer->isWritten))
    pointer = pointer->is(Convert) ? operandOf(pointer) : leftOf(pointer);
  FunctionDefinition& definition = context.function->definition();
  for (size_t i = 0; i < definition.parameters.size() && i < Global::kMostMemberArguments; ++i) {
    const Local* parameter = definition.parameters[i];
    if (pointer->is(LocalName) && pointer->as<LocalExpr>().local == parameter &&
        !parameter->isAssigned)
      definition.function->memberArguments |= 1U << i;
  }
}

}  // namespace

Expr* rewriteConstantP(const BuiltinCall& call) {
  call.requireArguments(1);
  return askIfConstant(call.context, call.arguments[0], call.location);
}

Expr* rewriteObjectSize(const BuiltinCall& call, int kind) {
  Context& context = call.context;
  TreeBuilder& build = context.build;
  Expr* pointer = call.arguments[0];
  const Type* type = call.type->base;
  Target target = pointer->hasSideEffects ? Target() : targetOf(context, pointer, kind & kOfMember);
  if (target.object) return build.integer(target.room(), type, call.location);
  if (!canWait(context, pointer))
    return build.integer(kind & kLowerBound ? 0 : -1, type, call.location);
  noteQuestion(context);
  if (kind & kOfMember) noteQuestionOfMember(context, pointer);
  if (call.function.builtin == Builtin::DynamicObjectSize) kind |= kDynamicSize;
  return build.builtin(Builtin::ObjectSize, type,
                       {pointer, build.integer(kind, context.types.intType(), call.location)},
                       call.location);
}

void noteObjectSizes(Context& context, const Global& callee, std::span<Expr*> arguments) {
  if (!context.function) return;
  TreeBuilder& build = context.build;
  noteQuestion(context);
  uint32_t memberArguments = callee.memberArguments;
  for (Expr*& argument : arguments) {
    bool ofMember = std::exchange(memberArguments, memberArguments >> 1) & 1;
    if (ofMember) noteQuestionOfMember(context, argument);
    Target target = targetOf(context, argument, ofMember);
    if (!target.object || target.object->is(LocalName)) continue;
    // The passes see for themselves how large the variables of this file are.
    const Global* global = globalOf(target.object);
    if (global && (global->isDefined || global->isTentative)) continue;
    Location location = argument->location;
    Expr* room = build.integer(target.room(), context.types.sizeType(), location);
    argument = build.builtin(Builtin::ObjectWithin, argument->type,
                             {argument, room, build.truth(!global, location)}, location);
  }
}

/// `__memcpy_chk(to, from, n, room)` is `memcpy(to, from, n)` if `n <= room` is known to hold.
Expr* rewriteCheckedFunction(const BuiltinCall& call) {
  Context& context = call.context;
  TreeBuilder& build = context.build;
  if (!context.function) return nullptr;
  std::string_view name = call.function.name->name();
  name.remove_suffix(std::string_view("_chk").size());
  name.remove_prefix(name.rfind('_') + 1);
  Identifier* plainName = context.identifiers.intern(concat("__builtin_", name));
  const Binding* binding =
      plainName->ordinary ? plainName->ordinary : declareBuiltin(context, plainName);
  if (!isBuiltinBinding(binding)) return nullptr;

  Expr* setup = nullptr;
  std::vector<Expr*> arguments;
  for (Expr* argument : call.arguments) arguments.push_back(build.share(argument, setup));
  Expr* room = arguments.back();
  Expr* unlimited = build.integer(-1, room->type, call.location);
  // Only the strings tell how much `strcpy` and `strcat` write.
  Expr* length = arguments.size() == 3 || name == "strncat" ? unlimited : arguments[2];
  if (room->is(Integer) && integerOf(room) == integerOf(unlimited)) length = room;
  Expr* fits = build.binary(LessEqual, length, room, call.location);
  Expr* isSafe =
      build.binary(LogicalAnd, askIfConstant(context, fits, call.location), fits, call.location);

  Expr* checker = build.global(const_cast<Global*>(&call.function), call.type, call.location);
  Expr* checked = build.call(build.addressOf(checker), arguments, call.location);
  arguments.pop_back();
  Expr* plain = build.global(static_cast<Global*>(binding->decl), binding->type, call.location);
  plain = checkCall(context, plain, arguments, call.location);
  return build.sequence(setup, build.conditional(isSafe, plain, checked, call.location));
}

}  // namespace minicc::c
