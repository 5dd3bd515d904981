// Rewrites calls of builtins into ordinary expressions and a few primitives. This file has those
// about the program, the stack and memory.
#include "frontend/sema/builtins/builtins.h"

#include <bit>
#include <climits>

#include "frontend/ast/constant.h"
#include "frontend/sema/conversions.h"
#include "frontend/sema/function_checker.h"
#include "mir/support/prefix_map.h"

namespace minicc::c {
namespace {

/// How many frames up __builtin_frame_address may look; each takes a load.
constexpr int kMaxFrameLevel = 0xffff;

/// The numbers are gcc's.
int typeClass(const Type* type) {
  if (type->isVoid()) return 0;
  if (type->isInteger()) return 1;
  if (type->isPointer()) return 5;
  if (type->isFloating()) return 8;
  if (type->isComplex()) return 9;
  return type->is(TypeKind::Struct) ? 12 : 13;
}

Int128 constantArgument(const BuiltinCall& call, size_t index, int highest) {
  const Expr* argument = call.arguments[index];
  if (!argument->is(ExprKind::Integer) || integerOf(argument) < 0 ||
      integerOf(argument) > highest) {
    call.rejectArgument(index, "a constant from 0 to ", highest);
  }
  return integerOf(argument);
}

Expr* rewriteSourcePlace(const BuiltinCall& call) {
  Context& context = call.context;
  SourcePosition position = context.diagnostics.sources().position(call.location);
  if (call.function.builtin == Builtin::Line) {
    return context.build.integer(position.line, call.type->base, call.location);
  }
  std::string text = mapPrefix(position.file, context.language.prefixMaps);
  if (call.function.builtin == Builtin::Function) {
    text = context.function ? context.function->definition().function->name->name() : "";
  }
  return rvalue(context, context.build.string(text, call.type->base->base, call.location));
}

Expr* rewriteStringFunction(const BuiltinCall& call) {
  auto first = readConstantString(call.arguments.front());
  auto last = readConstantString(call.arguments.back());
  if (!first || !last) return rewriteLibraryCall(call);
  Int128 result = first->size();
  if (call.function.builtin == Builtin::Strcmp) result = (*first > *last) - (*first < *last);
  return call.context.build.integer(result, call.type->base, call.location);
}

Expr* rewriteMemoryFunction(const BuiltinCall& call) {
  std::span<Expr*> arguments = call.arguments;
  if (!arguments[2]->is(ExprKind::Integer) || integerOf(arguments[2]) > INT32_MAX) return nullptr;
  Builtin builtin = call.function.builtin;
  // One load and one store are right even if the two places overlap.
  if (builtin == Builtin::Memmove && !isWordSize(integerOf(arguments[2]))) return nullptr;
  return call.context.build.builtin(builtin == Builtin::Memset ? builtin : Builtin::Memcpy,
                                    call.type->base, {arguments[0], arguments[1], arguments[2]},
                                    call.location);
}

Expr* rewriteVariadic(const BuiltinCall& call) {
  TreeBuilder& build = call.context.build;
  const Type* list = call.context.types.pointerTo(call.context.vaListTag);
  auto tag = [&](size_t index) {
    return build.dereference(build.convert(call.arguments[index], list), call.location);
  };
  if (call.function.builtin == Builtin::VaCopy) {
    return build.cast(build.assign(tag(0), tag(1), call.location), call.type->base, call.location);
  }
  FunctionDefinition& definition = call.enclosingFunction().definition();
  if (!definition.type->isVariadic) {
    call.context.reject(call.location, call.function.name,
                        " is used in a function with fixed arguments");
  }
  if (call.function.builtin == Builtin::VaStart) {
    if (call.context.language.standard < Standard::C23) call.requireArguments(2);
    definition.readsArguments = true;
    return build.builtin(Builtin::VaStart, call.type->base, {call.arguments[0]}, call.location);
  }
  if (!definition.isKept)
    call.context.reject(call.location, call.function.name,
                        " is used in a function that is not inline");
  definition.forwardsArguments = true;
  return build.builtin(call.function.builtin, call.type->base, {}, call.location);
}

/// The barrier is made as wide as the function, which costs only speed.
Expr* rewriteBarrier(const BuiltinCall& call) {
  call.requireArguments(1);
  if (call.context.function) {
    FunctionOptions& options = call.context.function->definition().options;
    options.contracts = false;
    options.flags.clear(FunctionFlag::ReordersFloats);
  }
  return call.context.build.cast(call.arguments[0], call.arguments[0]->type, call.location);
}

Expr* rewriteAlloca(const BuiltinCall& call) {
  TreeBuilder& build = call.context.build;
  const Type* sizeType = call.context.types.sizeType();
  // A program's own declaration of `alloca` may have no prototype.
  if (call.type->parameters.size() < 2) call.requireArguments(1);
  if (!call.arguments[0]->type->isInteger()) call.rejectArgument(0, "an integer");
  call.enclosingFunction().noteAlloca();
  auto allocate = [&](Expr* size) {
    return build.builtin(Builtin::Alloca, call.type->base, {size}, call.location);
  };
  Expr* size = build.convert(call.arguments[0], sizeType);
  if (call.arguments.size() == 1) return allocate(size);

  auto bits = static_cast<uint32_t>(constantArgument(call, 1, INT32_MAX));
  if (bits < CHAR_BIT || !std::has_single_bit(bits))
    call.rejectArgument(1, "a power of 2, in bits");
  Int128 slack = bits / CHAR_BIT - 1;
  Expr* start = build.convert(allocate(build.binary(ExprKind::Add, size, slack)), sizeType);
  start = build.binary(ExprKind::And, build.binary(ExprKind::Add, start, slack), ~slack);
  return build.convert(start, call.type->base);
}

}  // namespace

void BuiltinCall::requireArguments(size_t count) const {
  if (arguments.size() == count) return;
  context.reject(location, "too ", arguments.size() < count ? "few" : "many",
                 " arguments to function ", function.name);
}

FunctionChecker& BuiltinCall::enclosingFunction() const {
  if (!context.function) context.reject(location, function.name, " is used outside a function");
  return *context.function;
}

Expr* BuiltinCall::afterArguments(size_t first, Expr* result) const {
  for (size_t i = arguments.size(); i-- > first;) {
    if (arguments[i]->hasSideEffects) result = context.build.sequence(arguments[i], result);
  }
  return result;
}

Expr* rewriteBuiltinCall(const BuiltinCall& call) {
  using enum Builtin;
  TreeBuilder& build = call.context.build;
  std::span<Expr*> arguments = call.arguments;
  Builtin builtin = call.function.builtin;
  const Type* result = call.type->base;
  Location location = call.location;
  if (builtin >= kFirstAtomicBuiltin) return rewriteAtomicBuiltin(call);
  if (builtin >= kFirstFloatingBuiltin) return rewriteFloatingBuiltin(call);
  if (builtin >= kFirstIntegerBuiltin) return rewriteIntegerBuiltin(call);
  switch (builtin) {
    case ConstantP: return rewriteConstantP(call);
    case ClassifyType:
      call.requireArguments(1);
      return build.integer(typeClass(arguments[0]->type), result, location);
    case ObjectSize:
    case DynamicObjectSize: return rewriteObjectSize(call, constantArgument(call, 1, 3));
    case Checked: return rewriteCheckedFunction(call);
    case FirstArgument:
      if (isTypeGeneric(call.type)) return rewriteBarrier(call);
      return call.afterArguments(1, build.cast(arguments[0], result, location));
    case Nothing: return call.afterArguments(0, build.zero(result, location));
    case Line:
    case File:
    case Function: return rewriteSourcePlace(call);
    case Strlen:
    case Strcmp: return rewriteStringFunction(call);
    case Memcpy:
    case Memmove:
    case Memset: return rewriteMemoryFunction(call);
    case VaStart:
    case VaCopy:
    case VaArgPack:
    case VaArgPackLength: return rewriteVariadic(call);
    case Expect:
      if (isConstantNumber(arguments[0]) || !isConstantNumber(arguments[1])) {
        return call.afterArguments(1, build.cast(arguments[0], result, location));
      }
      return build.builtin(Expect, result, {arguments[0], arguments[1]}, location);
    case Alloca: return rewriteAlloca(call);
    case Pause:
    case UnwindInit:
    case ReadTimeStamp:
    case SetJump:
    case LongJump: return rewriteMachineBuiltin(call);
    case Library: return rewriteLibraryCall(call);
    case Prefetch:
    case CpuInit:
    case CpuIs:
    case CpuSupports:
    case Shuffle:
    case ShuffleVector:
    case Intrinsic: return rewriteVectorBuiltin(call);
    case FrameAddress:
    case ReturnAddress:
      constantArgument(call, 0, kMaxFrameLevel);
      return build.builtin(builtin, result, {arguments[0]}, location);
    case Unreachable:
    case Trap: return build.builtin(builtin, result, {}, location);
    default: call.context.reject(location, call.function.name, " must be called directly");
  }
}

Expr* checkVaArg(Context& context, Expr* list, const Type* type, Location location) {
  list = rvalue(context, list);
  if (!list->type->isPointer() || list->type->base->plain != context.vaListTag) {
    context.reject(location, "the first argument of 'va_arg' is not a 'va_list'");
  }
  if (!type->isComplete || type->isArray()) {
    context.reject(location, "'va_arg' cannot fetch the type ", type);
  }
  const Type* passed = context.types.promotedArgument(type);
  if (passed->kind != type->kind) {
    context.warn("varargs", location, type, " is promoted to ", passed,
                 " when passed through '...'");
  }
  return context.build.convert(context.build.builtin(Builtin::VaArg, passed, {list}, location),
                               type);
}

}  // namespace minicc::c
